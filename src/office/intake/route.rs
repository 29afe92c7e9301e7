//! Which game a message is for.

use anyhow::Result;

use super::{Mail, Verdict};
use crate::engine::words;
use crate::games::Rulebook;
use crate::letter::{Address, Authentication, Envelope, Kind};
use crate::office::desk::is_name_part;
use crate::office::letters::{self, Command};
use crate::office::record::{Admission, Phase};
use crate::office::tray::Cap;
use crate::office::{Office, Paper, Tray};
use crate::render::{Block, Notice};
use crate::store::{GameId, InboxStatus};

const MOST_SUBJECT_WORDS: usize = 20;
const MOST_LINES_RETURNED: usize = 60;
const MOST_GAMES_LISTED: u32 = 30;

/// By the game that a newcomer names, then the key, a `game` line, the subject, and the sender's only game.
pub fn game(office: &Office, mail: &Mail) -> Result<Option<GameId>> {
    let Some(from) = &mail.letter.from else { return Ok(None) };
    let named = |name: Option<&str>| name.map_or(Ok(None), |name| office.store.game_named(name));
    let (by_key, by_line) = (mail.keys.first().map(|(game, _)| *game), named(mail.request.game.as_deref())?);
    if let Some(game) = named(mail.request.commands.iter().find_map(Command::game))? {
        // Orders for the sender's own game matter more than a sign-up beside them.
        let own = by_key.map(|key| office.look(key)).transpose()?;
        let own = own.filter(|own| own.game.seat_of(from).is_some() && own.has_orders(&mail.request));
        return Ok(Some(own.map_or(game, |own| own.id)));
    }
    // Someone else's key, or one from a game that has ended, says less than the sender's own words.
    let stale = |game| Ok::<_, anyhow::Error>(!office.store.games_of(from)?.contains(&game));
    match (by_key, by_line) {
        (Some(key), Some(line)) if key != line && stale(key)? => return Ok(Some(line)),
        (Some(game), _) | (None, Some(game)) => return Ok(Some(game)),
        (None, None) => {}
    }
    let (own, is_gm) = (games_of(office, mail, from)?, office.config.gm.contains(from));
    let mut by_subject = Vec::new();
    for word in mail.letter.subject.split(|c| !is_name_part(c)).filter(|word| !word.is_empty()).take(MOST_SUBJECT_WORDS)
    {
        let tagged = mail.letter.subject.contains(&format!("[{word}]"));
        by_subject.extend(office.store.game_named(word)?.filter(|game| own.contains(game) || is_gm || tagged));
    }
    by_subject.dedup();
    let joins =
        mail.request.commands.iter().find(|command| matches!(command, Command::Join(_) | Command::Subscribe(_)));
    let candidates = match joins {
        _ if !by_subject.is_empty() => by_subject,
        // It names no game that is here, so from a player it may be a sentence.
        Some(command) if command.game().is_some() => own,
        Some(_) => office.store.live_games(2)?,
        None if own.is_empty() && is_gm => office.store.live_games(2)?,
        None => own,
    };
    Ok(if let [only] = candidates[..] { Some(only) } else { None })
}

/// The games that the sender plays or runs or, if they ask to unsubscribe, watches.
fn games_of(office: &Office, mail: &Mail, from: &Address) -> Result<Vec<GameId>> {
    let unsubscribes = mail.request.commands.iter().any(|command| matches!(command, Command::Unsubscribe(_)));
    let mut games = Vec::new();
    for id in office.store.games_of(from)? {
        let game = office.look(id)?.game;
        let plays = game.seat_of(from).is_some() || game.co_gms.contains(from);
        games.extend((plays || unsubscribes).then_some(id));
    }
    Ok(games)
}

pub fn answer_with_no_game(mail: &Mail, tray: &mut Tray) -> Result<Verdict> {
    let Some(from) = &mail.letter.from else { return Ok(Verdict(InboxStatus::Dropped, "it has no sender".into())) };
    let (office, commands) = (tray.office, &mail.request.commands);
    let mut own = games_of(office, mail, from)?;
    if own.is_empty() && office.config.gm.contains(from) {
        own = office.store.live_games(MOST_GAMES_LISTED)?;
    }
    let newcomer = commands.iter().any(|command| matches!(command, Command::Join(_) | Command::Subscribe(_)));
    if own.len() > 1 && !newcomer {
        return ask_which(mail, tray, from, &own);
    }
    answer_stranger(mail, tray, from)
}

fn ask_which(mail: &Mail, tray: &mut Tray, from: &Address, games: &[GameId]) -> Result<Verdict> {
    let lines = games
        .iter()
        .take(MOST_GAMES_LISTED as usize)
        .map(|id| Ok(format!("game {}", tray.office.look(*id)?.game.name)));
    let lead = "You are in several games, and your message did not say which it was for. Nothing has been filed. \
                Send it again as a reply to that game's sheet, or with one of these lines at its top:";
    let mut blocks = vec![Block::Text(lead.into()), Block::Copy(lines.collect::<Result<_>>()?)];
    if mail.letter.authentication != Authentication::Fail {
        blocks.extend([
            Block::Text("You wrote:".into()),
            Block::Copy(mail.lines.iter().take(MOST_LINES_RETURNED).cloned().collect()),
        ]);
    }
    if tray.spend(Cap::Unproven(from))? {
        let paper = tray.notice(&Notice { subject: "Not filed: which game is this for?".into(), blocks })?;
        answer(mail, tray, from, &paper);
    }
    Ok(Verdict(InboxStatus::Refused, "its sender is in several games, and it names none".into()))
}

/// Why a stranger gets no answer whatever they ask. Their From may be forged, and belong to someone else.
pub fn silence(mail: &Mail) -> Option<Verdict> {
    let why = match mail.letter.authentication {
        _ if mail.arrival.junk => "it is from a stranger, and was in the junk folder",
        Authentication::Fail => "it is from a stranger, and failed the server's check of its sender",
        _ => return None,
    };
    Some(Verdict(InboxStatus::Dropped, why.into()))
}

/// Only for a recognised command, and never with a word of their own text.
pub fn answer_stranger(mail: &Mail, tray: &mut Tray, from: &Address) -> Result<Verdict> {
    let recognised = |command: &&Command| {
        matches!(command, Command::Help | Command::Rules(_) | Command::Join(_) | Command::Subscribe(_))
    };
    let Some(command) = mail.request.commands.iter().find(recognised) else {
        return Ok(Verdict(InboxStatus::Dropped, "it is from a stranger, and has no command for one".into()));
    };
    if let Some(verdict) = silence(mail) {
        return Ok(verdict);
    }
    if !tray.spend_on_stranger(from)? {
        return Ok(Verdict(InboxStatus::Dropped, "strangers have had all their answers for today".into()));
    }
    let (subject, lead) = match command {
        Command::Help => {
            ("What you can write", "This address runs games by mail. Write one of these on a line of its own:")
        }
        _ => ("No such game", "Your message names no game that is here. These are the things that you can write:"),
    };
    let manual = match command {
        Command::Rules(name) => manual(tray.office, name.as_deref().or(mail.request.game.as_deref()))?,
        _ => None,
    };
    let paper = match manual {
        Some(manual) => manual,
        None => tray.notice(&Notice {
            subject: subject.into(),
            blocks: letters::for_stranger(lead, open_games(tray.office)?),
        })?,
    };
    answer(mail, tray, from, &paper);
    Ok(Verdict(InboxStatus::Accepted, "a stranger was answered".into()))
}

fn answer(mail: &Mail, tray: &mut Tray, to: &Address, paper: &Paper) {
    let envelope = Envelope { in_reply_to: mail.letter.id.clone(), ..tray.envelope(to, Kind::Notice, paper) };
    tray.send(envelope, paper, None);
}

/// The manual of a game, of a set of rules, or of the only game that there is.
fn manual(office: &Office, name: Option<&str>) -> Result<Option<Paper>> {
    let games = match name {
        Some(name) => Vec::from_iter(office.store.game_named(name)?),
        None => office.store.live_games(2)?,
    };
    let rules = match games[..] {
        [game] => Some(office.look(game)?.rules),
        _ => name.and_then(|id| Rulebook::built_in(id).ok()?.open().ok()),
    };
    Ok(rules.map(|rules| Paper::manual(&*rules)))
}

fn open_games(office: &Office) -> Result<Vec<String>> {
    let mut open = Vec::new();
    for id in office.store.live_games(MOST_GAMES_LISTED)? {
        let sitting = office.look(id)?;
        let game = &sitting.game;
        if game.phase == Phase::Forming && game.policy.join != Admission::Closed && sitting.has_room() {
            let free = words::count(sitting.room() - game.players.len(), "seat");
            open.push(format!("{}: {}, {free} free", game.name, sitting.rules.about().title));
        }
    }
    Ok(open)
}
