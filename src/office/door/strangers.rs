//! Mail that belongs to no game, or to nobody in it. Its From may be forged, so little is said, and none of its text.

use anyhow::Result;

use super::handling::Handling;
use super::message::Message;
use super::route::MOST_GAMES_LISTED;
use super::sender::Proof;
use super::{Settled, answer, confirm, screen, settled};
use crate::engine::words;
use crate::games::Rulebook;
use crate::letter::{Address, Authentication, Envelope, Kind, Nature};
use crate::office::caps::{Allowance, Cap};
use crate::office::record::{Admission, Phase, Reason};
use crate::office::request::{Command, Request};
use crate::office::{Office, Paper, Tray, seating, wording};
use crate::render::{Block, Notice};
use crate::store::{GameId, InboxStatus};

const MOST_LINES_RETURNED: usize = 60;
/// Of a sign-up that is kept until it is confirmed.
const MOST_LINES_KEPT: usize = 40;
const LONGEST_LINE_KEPT: usize = 400;

/// `games` are those that it may be for.
pub fn answer_with_no_game(message: &Message, tray: &mut Tray, from: &Address, games: &[GameId]) -> Result<Settled> {
    match games {
        [_, _, ..] if message.letter.nature != Nature::Message => settled(InboxStatus::Dropped, screen::ROBOT),
        [_, _, ..] => ask_which(message, tray, from, games),
        _ => answer(message, tray, from, message.call.as_ref()),
    }
}

/// Someone who replies to our own mail, and has no seat, is told what they can write.
pub fn answer_in_game(Handling { sitting, message, sender, .. }: &mut Handling) -> Result<Settled> {
    let is_known = sender.proof == Some(Proof::Key) && sitting.game.is_onlooker(&sender.address);
    answer(message, &mut sitting.tray, &sender.address, message.call.as_ref().or(is_known.then_some(&Command::Help)))
}

fn ask_which(message: &Message, tray: &mut Tray, from: &Address, games: &[GameId]) -> Result<Settled> {
    let line = |id: &GameId| Ok(format!("game {}", tray.office.record(*id)?.name));
    let lines = games.iter().take(MOST_GAMES_LISTED as usize).map(line).collect::<Result<_>>()?;
    let lead = match message.game_lines.len() {
        0 => "You are in several games, and your message did not say which it was for.",
        1 => "You are in several games, and your message named none of them.",
        _ => "Your message named more than one game, and each game needs a message of its own.",
    };
    let advice = "Nothing has been filed. Send it again as a reply to that game's sheet, or with one of these lines at \
                  its top:";
    let mut blocks = vec![Block::Text(format!("{lead} {advice}")), Block::Copy(lines)];
    if message.letter.authentication != Authentication::Fail {
        let written = message.lines.iter().take(MOST_LINES_RETURNED).cloned().collect();
        blocks.extend([Block::Text("You wrote:".into()), Block::Copy(written)]);
    }
    let allowance = Cap::Confirmations(from).spend(tray)?;
    let paper = tray.notice(&Notice { subject: "Not filed: which game is this for?".into(), blocks })?;
    send(message, tray, from, paper, allowance)?;
    settled(InboxStatus::Refused, "its sender is in several games, and it does not say which it is for")
}

pub fn ask_newcomer(handling: &mut Handling) -> Result<Settled> {
    let Handling { sitting, message, sender, request, .. } = handling;
    if let Some(why) = silence(message) {
        report_turned_away(&mut sitting.tray, &sender.address, why)?;
        return settled(InboxStatus::Dropped, format!("it is from a stranger, and {why}"));
    }
    let game = &sitting.game;
    let joins = request.has(|command| matches!(command, Command::Join(_)));
    if game.phase == Phase::Over || joins && game.policy.join == Admission::Closed {
        answer::notice(handling, "No sign-ups", vec![Block::Text("That game is over, or takes no sign-ups.".into())])?;
        return settled(InboxStatus::Refused, "the game takes no sign-ups");
    }
    let mut request = std::mem::take(request);
    request.lines.retain(|line| !line.is_empty() && line.len() <= LONGEST_LINE_KEPT);
    request.lines.truncate(MOST_LINES_KEPT);
    let request = Request { unread: Vec::new(), ..request };
    confirm::hold_request(handling, Reason::Newcomer, &request, "its sender is a newcomer")
}

/// Why a stranger gets no answer, whatever they ask.
fn silence(message: &Message) -> Option<&'static str> {
    match message.letter.authentication {
        _ if message.arrival.junk => Some("was in the junk folder"),
        Authentication::Fail => Some("failed the server's check of its sender"),
        _ => None,
    }
}

/// Counts an answer to a stranger, and tells the GM if there was none left.
pub fn spend(tray: &mut Tray, address: &Address) -> Result<Allowance> {
    let allowance = match Cap::Stranger(address).spend(tray)? {
        Allowance::Spent => Allowance::Spent,
        own => own.min(Cap::AllStrangers.spend(tray)?),
    };
    if allowance == Allowance::Spent {
        report_turned_away(tray, address, "came when strangers had had all their answers for the day")?;
    }
    Ok(allowance)
}

fn report_turned_away(tray: &mut Tray, address: &Address, why: &str) -> Result<()> {
    if !Cap::TurnedAway(address).allows(tray)? || !Cap::Trouble("strangers").allows(tray)? {
        return Ok(());
    }
    let advice = "If it was a real person, write to them yourself, or seat them with `turnpost player add`. You are told \
                  of at most three such messages a day, and `turnpost inbox --all` lists them all.";
    let blocks =
        vec![Block::Text(format!("A message from {address} got no answer. It {why}.")), Block::Text(advice.into())];
    tray.tell_gm(&Notice { subject: "A stranger was turned away".into(), blocks })
}

/// Only for a command that a stranger may give.
fn answer(message: &Message, tray: &mut Tray, from: &Address, call: Option<&Command>) -> Result<Settled> {
    let Some(call) = call.filter(|call| !matches!(call, Command::Unsubscribe(_))) else {
        return settled(InboxStatus::Dropped, "it is from a stranger, and has no command for one");
    };
    if let Some(why) = silence(message) {
        return settled(InboxStatus::Dropped, format!("it is from a stranger, and {why}"));
    }
    if message.letter.nature != Nature::Message {
        return settled(InboxStatus::Dropped, screen::ROBOT);
    }
    let allowance = spend(tray, from)?;
    if allowance == Allowance::Spent {
        return settled(InboxStatus::Dropped, "strangers have had all their answers for today");
    }
    let (subject, lead) = match call {
        Command::Help => {
            ("What you can write", "This address runs games by mail. Write one of these on a line of its own:")
        }
        _ => ("No such game", "Your message names no game that is here. These are the things that you can write:"),
    };
    let named = message.game_lines.first().map(|(name, _)| name.as_str());
    let manual = if let Command::Rules(name) = call { manual(tray.office, name.as_deref().or(named))? } else { None };
    let paper = match manual {
        Some(manual) => manual,
        None => {
            let blocks = wording::help_for_stranger(lead, open_games(tray.office)?);
            tray.notice(&Notice { subject: subject.into(), blocks })?
        }
    };
    send(message, tray, from, paper, allowance)?;
    settled(InboxStatus::Accepted, "a stranger was answered")
}

pub fn send(message: &Message, tray: &mut Tray, to: &Address, mut paper: Paper, allowance: Allowance) -> Result<()> {
    match allowance {
        Allowance::Spent => return Ok(()),
        Allowance::Last => paper = paper.above(tray.passage(vec![answer::last_answer()])?),
        Allowance::More => {}
    }
    let envelope = Envelope { in_reply_to: message.letter.id.clone(), ..tray.envelope(to, Kind::Notice, &paper) };
    tray.send(envelope, &paper, None);
    Ok(())
}

/// The manual of a game, of a set of rules, or of the only game that there is.
fn manual(office: &Office, name: Option<&str>) -> Result<Option<Paper>> {
    let games = match name {
        Some(name) => Vec::from_iter(office.store.game_named(name)?),
        None => office.store.listed_games(2)?,
    };
    let rules = match games[..] {
        [game] => Some(office.read(game)?.rules),
        _ => name.and_then(|id| Rulebook::built_in(id).ok()?.open().ok()),
    };
    Ok(rules.map(|rules| Paper::players_manual(&*rules)))
}

fn open_games(office: &Office) -> Result<Vec<String>> {
    let mut open = Vec::new();
    for id in office.store.listed_games(MOST_GAMES_LISTED)? {
        let sitting = office.read(id)?;
        let game = &sitting.game;
        if game.policy.join != Admission::Closed && seating::has_room(&sitting) {
            let free = words::count(seating::room(&sitting) - game.players.len(), "seat");
            open.push(format!("{}: {}, {free} free", game.name, sitting.rules.about().title));
        }
    }
    Ok(open)
}
