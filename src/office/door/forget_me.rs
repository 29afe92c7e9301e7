//! Passes on an ex-player's request to be erased. Only the GM can do that, so nothing else follows from it.

use anyhow::Result;

use super::message::Message;
use super::{Settled, settled, strangers};
use crate::engine::grammar::fold;
use crate::letter::{Address, Nature};
use crate::office::caps::{Allowance, Cap};
use crate::office::record::Phase;
use crate::office::{Office, Tray};
use crate::render::{Block, Notice};
use crate::store::InboxStatus;

const VERBS: [&str; 7] = ["forget", "erase", "erasure", "delete", "deletion", "remove", "wipe"];
const THINGS: [&str; 9] = ["data", "address", "details", "information", "info", "email", "emails", "mail", "account"];
const MOST_LINES: usize = 20;

/// Someone with a seat in a live game is heard by that game's GM, as for anything else that they write.
pub fn is_asked(office: &Office, message: &Message, from: &Address) -> Result<bool> {
    let mut lines = [&message.letter.subject].into_iter().chain(&message.lines).take(MOST_LINES);
    if message.letter.nature != Nature::Message || office.config.gm.contains(from) || !lines.any(|line| asks(line)) {
        return Ok(false);
    }
    for id in office.store.games_of(from)? {
        let game = office.record(id)?;
        if game.phase != Phase::Over && (game.seat_of(from).is_some() || game.co_gms.contains(from)) {
            return Ok(false);
        }
    }
    Ok(!message.unsubscribes() && (!message.keys.is_empty() || office.store.has_played(from)?))
}

fn asks(line: &str) -> bool {
    let words: Vec<String> = line.split_whitespace().map(fold).collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let is_bare = words.windows(2).any(|pair| VERBS[..4].contains(&&*pair[0]) && pair[1] == "me");
    is_bare || has(&["gdpr", "forgotten"]) && has(&["gdpr", "be"]) || has(&VERBS) && has(&["my", "me"]) && has(&THINGS)
}

pub fn pass_on(message: &Message, tray: &mut Tray, from: &Address) -> Result<Settled> {
    let allowance = Cap::Stranger(from).spend(tray)?;
    if allowance == Allowance::Spent && !Cap::Erasure(from).allows(tray)? {
        return settled(InboxStatus::Dropped, "its sender has had all their answers for today");
    }
    let proof = match message.keys.iter().any(|(_, key)| key.address == *from) {
        true => "It is a reply to a mail that was sent to them.",
        false => "Nothing shows that they wrote it themselves.",
    };
    let blocks = vec![
        Block::Text(format!("{from} asks to be forgotten. {proof}")),
        Block::Quote(message.lines.iter().take(MOST_LINES).cloned().collect::<Vec<_>>().join("\n")),
        Block::Text("This erases their address and their mail, and leaves their seat's moves:".into()),
        Block::Copy(vec![format!("turnpost player forget {}", shell_word(from.as_str()))]),
    ];
    tray.tell_gm(&Notice { subject: "Someone asks to be forgotten".into(), blocks })?;
    let text = "Your request has gone to the GM, who can erase your address and your mail. Once that is done you will hear \
                nothing more from here. The moves that you made stay in the game's record, under your seat's name.";
    let paper =
        tray.notice(&Notice { subject: "Your request went to the GM".into(), blocks: vec![Block::Text(text.into())] })?;
    if allowance != Allowance::Spent {
        strangers::send(message, tray, from, paper, allowance)?;
    }
    settled(InboxStatus::Accepted, "its sender asks to be forgotten, and the GM was told")
}

/// An address may hold marks that mean something to a shell.
fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "@.+_-:".contains(c)) && !text.starts_with('-');
    if is_plain { text.into() } else { format!("-- '{}'", text.replace('\'', "'\\''")) }
}
