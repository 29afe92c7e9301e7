//! Which game a message is for.

use anyhow::Result;

use super::message::Message;
use crate::engine::words;
use crate::letter::Address;
use crate::office::Office;
use crate::office::record::is_name_part;
use crate::office::request::Command;
use crate::store::GameId;

const MOST_SUBJECT_WORDS: usize = 20;
pub const MOST_GAMES_LISTED: u32 = 30;

pub enum Route {
    /// If this is only the likeliest game, it comes with the name that the message gave.
    Game(GameId, Option<String>),
    /// The games that it may be for, of which there may be none.
    Unclear(Vec<GameId>),
}

/// By the game that a newcomer names, then a `game` line, the key, the subject, and the sender's only game.
pub fn find(office: &Office, message: &Message, from: &Address) -> Result<Route> {
    let by_key = message.keys.first().map(|(game, _)| *game);
    if let Some(game) = named(office, message.call.as_ref().and_then(Command::game))? {
        // Orders for the sender's own game matter more than a sign-up beside them.
        let own = by_key.filter(|own| *own != game).map(|own| office.read(own)).transpose()?;
        let own = own.filter(|own| own.game.seat_of(from).is_some());
        let own = own.filter(|own| own.table().is_ok_and(|table| table.read(&message.lines).has_attempts()));
        return Ok(Route::Game(own.map_or(game, |own| own.id), None));
    }
    if let Some(route) = by_game_lines(office, message, from, by_key)? {
        return Ok(route);
    }
    if let Some(game) = by_key {
        return Ok(Route::Game(game, None));
    }
    let candidates = candidates(office, message, from)?;
    let Some(&only) = candidates.first().filter(|_| candidates.len() == 1) else {
        let signs_up = message.call.as_ref().is_some_and(Command::signs_up);
        return Ok(Route::Unclear(if signs_up { Vec::new() } else { own_games(office, message, from)? }));
    };
    let unknown = message.game_lines.iter().find(|(_, is_first)| *is_first).map(|(name, _)| name.clone());
    Ok(Route::Game(only, unknown))
}

fn named(office: &Office, name: Option<&str>) -> Result<Option<GameId>> {
    name.map_or(Ok(None), |name| office.store.game_named(name))
}

/// A line that names another game than the key's, or none that is here, leaves the game in doubt.
fn by_game_lines(office: &Office, message: &Message, from: &Address, by_key: Option<GameId>) -> Result<Option<Route>> {
    if message.game_lines.is_empty() {
        return Ok(None);
    }
    let own = own_games(office, message, from)?;
    let names: Vec<String> = own.iter().map(|id| Ok(office.record(*id)?.name)).collect::<Result<_>>()?;
    let mut meant: Vec<(GameId, Option<String>)> = Vec::new();
    for (typed, is_first) in &message.game_lines {
        let nearest = words::nearest(typed, names.iter().map(String::as_str));
        let game = match (named(office, Some(typed))?, named(office, nearest)?) {
            (Some(game), _) => {
                // Someone else's key, or one from a game that has ended, says less than the sender's own words.
                let contradicts = by_key.is_some_and(|key| key != game && own.contains(&key));
                if contradicts && !own.contains(&game) {
                    by_key.map(|key| (key, Some(typed.clone())))
                } else {
                    Some((game, contradicts.then(|| typed.clone())))
                }
            }
            (None, Some(game)) => Some((game, (by_key != Some(game)).then(|| typed.clone()))),
            (None, None) => by_key.filter(|_| *is_first).map(|key| (key, Some(typed.clone()))),
        };
        meant.extend(game.filter(|(game, _)| meant.iter().all(|(other, _)| other != game)));
    }
    Ok(match meant.len() {
        0 | 1 => meant.pop().map(|(game, doubt)| Route::Game(game, doubt)),
        _ => Some(Route::Unclear(meant.into_iter().map(|(game, _)| game).collect())).filter(|_| !own.is_empty()),
    })
}

fn candidates(office: &Office, message: &Message, from: &Address) -> Result<Vec<GameId>> {
    let own = own_games(office, message, from)?;
    let subject = &message.letter.subject;
    let mut by_subject = Vec::new();
    for word in subject.split(|c| !is_name_part(c)).filter(|word| !word.is_empty()).take(MOST_SUBJECT_WORDS) {
        let may_name_any = subject.contains(&format!("[{word}]")) || office.config.gm.contains(from);
        by_subject.extend(office.store.game_named(word)?.filter(|game| may_name_any || own.contains(game)));
    }
    by_subject.dedup();
    Ok(match message.call.as_ref().filter(|call| call.signs_up()) {
        _ if !by_subject.is_empty() => by_subject,
        Some(call) if call.game().is_none() => office.store.listed_games(2)?,
        // If it names a game that is not here, from a player it may be a sentence.
        _ => own,
    })
}

/// The games that the sender plays or runs or, if they ask to unsubscribe, watches.
fn own_games(office: &Office, message: &Message, from: &Address) -> Result<Vec<GameId>> {
    let mut games = Vec::new();
    for id in office.store.games_of(from)? {
        let game = office.record(id)?;
        let plays = game.seat_of(from).is_some() || game.co_gms.contains(from);
        games.extend((plays || message.unsubscribes()).then_some(id));
    }
    if games.is_empty() && office.config.gm.contains(from) {
        return office.store.live_games(MOST_GAMES_LISTED);
    }
    Ok(games)
}
