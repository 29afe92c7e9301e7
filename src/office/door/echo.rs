//! Ends the exchange with an automatic responder that has no telling headers.

use anyhow::Result;
use chrono::TimeDelta;
use sha2::{Digest, Sha256};

use super::handling::Handling;
use super::message::{Message, Source};
use super::sender::Sender;
use super::{Settled, answer, settled};
use crate::letter::Address;
use crate::office::record::Echo;
use crate::office::request::{Command, Request};
use crate::office::{Actor, Sitting};
use crate::render::Block;
use crate::store::InboxStatus;

/// A responder answers within this, even if both ends poll.
const STRAIGHT_BACK: TimeDelta = TimeDelta::hours(1);

/// This message as its sender's last, if it is only prose. People do repeat their orders and commands.
pub fn of(sitting: &Sitting, message: &Message, sender: &Sender, request: &Request) -> Option<Echo> {
    let is_plain_reply = |command: &Command| matches!(command, Command::Write(letter, _) if letter.thread.is_some());
    let has_orders =
        (!sitting.rules.is_verbatim() || sitting.is_hosted()) && !request.orders.reading.orders().is_empty();
    let has_commands = request.has(|command| !is_plain_reply(command)) || !request.instructions.is_empty();
    let is_prose = !has_orders && !has_commands && !request.orders.draft.has_command() && request.reply.is_none();
    let is_mail = message.post.is_none() && message.source != Source::Paste;
    if !is_prose || !is_mail || matches!(sender.actor, Actor::Stranger(_)) || !message.letter.files.is_empty() {
        return None;
    }
    // A responder's dates and ticket numbers change.
    let words = hash(&request.lines.concat().chars().filter(|c| c.is_alphabetic()).collect::<String>());
    let key = message.keys.first().map(|(_, key)| hash(key.key.expose()));
    let at = message.arrival.received;
    let answers_our_answer = |last: &&Echo| key.is_none() || last.key != key;
    let last =
        sitting.game.echoes.get(&sender.address).filter(|last| last.words == words && at - last.at < STRAIGHT_BACK);
    let repeats = last.map_or(0, |last| last.repeats + u32::from(answers_our_answer(&last)));
    Some(Echo { words, key, at, repeats })
}

fn hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

pub fn remember(sitting: &mut Sitting, address: &Address, echo: Option<Echo>) {
    let stale = sitting.now() - STRAIGHT_BACK;
    let echoes = &mut sitting.game.echoes;
    echoes.retain(|other, last| other != address && last.at > stale);
    echoes.extend(echo.map(|echo| (address.clone(), echo)));
}

pub fn end(handling: &mut Handling) -> Result<Settled> {
    let text = "The same words have come straight back from your address three times, as they would from an automatic \
                reply. They were not filed or passed on this time, and this is the last answer that they will get. \
                Anything else that you write is taken as usual: reply 'status' to see what is on file.";
    answer::notice(handling, "Not filed: the same words keep coming back", vec![Block::Text(text.into())])?;
    settled(
        InboxStatus::Refused,
        "the same words keep coming straight back, so its sender was told that no more are read",
    )
}
