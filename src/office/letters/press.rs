//! Passes on a player's own words.

use anyhow::Result;

use super::Call;
use super::request::Reader;
use crate::engine::{Seat, words};
use crate::letter::{Kind, without_addresses};
use crate::office::record::Phase;
use crate::office::tray::Cap;
use crate::office::{Sitting, demand, refusal};
use crate::render::{Block, Notice, Press};

const MOST_SAID_IN_A_DIGEST: usize = 5;

impl Sitting<'_> {
    /// Press, a piece for the digest, or a word to the GM.
    pub(super) fn pass_on(&mut self, call: &Call, to: &Reader, anonymous: bool, text: &str) -> Result<Notice> {
        let (seat, name, policy) = (&call.seat, self.game.name.clone(), &self.game.policy);
        demand!(!anonymous || policy.anonymous, "This game allows no anonymous press, so your text was not sent.");
        demand!(
            self.tray.spend(Cap::Relays(&name, seat))?,
            "You have written too much this hour, so your text was not sent."
        );
        let from = (!anonymous).then(|| if seat.is_gm() { "The GM".into() } else { seat.to_string() });
        let done = match to {
            Reader::Seat(name) if !Seat::new(name).is_gm() => self.press(seat, from, name, text)?,
            Reader::Digest => self.say(from, text)?,
            Reader::Seat(_) | Reader::Gm => {
                demand!(!self.gms().is_empty(), "This game's GM has no address, so your text was not sent.");
                let answer = format!("To answer, reply with 'press {seat}' and your words below it.");
                self.tell_gms(&format!("{seat} writes to you"), vec![Block::Quote(text.into()), Block::Text(answer)])?;
                "Sent to the GM:".into()
            }
        };
        let mut blocks = vec![Block::Text(done), Block::Quote(text.into())];
        let lines: Vec<String> = text.lines().map(String::from).collect();
        let table = self.table().ok().filter(|_| !self.rules.is_verbatim());
        if let Some(order) = table.and_then(|table| table.read(&lines).orders().into_iter().next()) {
            blocks.push(Block::Text(format!("'{order}' was part of that text, and is not filed. Orders go above it.")));
            return Ok(Notice { subject: "Your text was passed on, but an order in it is not filed".into(), blocks });
        }
        Ok(Notice { subject: "Your text was passed on".into(), blocks })
    }

    fn press(&mut self, seat: &Seat, from: Option<String>, to: &str, text: &str) -> Result<String> {
        demand!(self.game.policy.press || seat.is_gm(), "Press is turned off in this game, so your text was not sent.");
        let to = self.player_named(to).map_err(|why| refusal(format!("Your text was not sent. {why}")))?.seat.clone();
        demand!(self.game.is_manned(&to), "Nobody plays {to} just now, so your text was not sent.");
        let how = match &from {
            Some(_) if seat.is_gm() => "To answer, reply with 'gm' on the first line and your words below it.".into(),
            Some(_) => format!("To answer, reply with 'press {seat}' on the first line and your words below it."),
            None => "Its writer gave no name, so it cannot be answered.".into(),
        };
        let subject = from.map_or_else(|| "Anonymous press".into(), |from| format!("Press from {from}"));
        let subject = if seat.is_gm() { "A private word from the GM".into() } else { subject };
        self.tell(&to, Kind::Press, &subject, vec![Block::Quote(text.into()), Block::Text(how)])?;
        Ok(format!("Sent to {to}:"))
    }

    fn say(&mut self, from: Option<String>, text: &str) -> Result<String> {
        const LONGEST: usize = 2000;
        let (policy, press) = (&self.game.policy, &self.game.bulletin.press);
        demand!(policy.say, "Writing in the digest is turned off in this game, so your text will not appear.");
        demand!(self.game.phase != Phase::Over, "The game is over, so there will be no further digest.");
        demand!(
            text.chars().count() <= LONGEST,
            "A piece for the digest can have {LONGEST} characters. Yours will not appear."
        );
        let full = press.iter().filter(|piece| piece.from == from).count() >= MOST_SAID_IN_A_DIGEST;
        demand!(
            !full,
            "The next digest has {} like yours already, so it will not appear.",
            words::count(MOST_SAID_IN_A_DIGEST, "piece")
        );
        self.game.bulletin.press.push(Press { from, text: without_addresses(text) });
        Ok("This will be in the next digest:".into())
    }
}
