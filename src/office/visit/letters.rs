//! Press, as conversations.

use anyhow::Result;
use serde::Serialize;

use super::Visit;
use crate::engine::{Seat, Speech, words};
use crate::office::floor::{self, count, speech};
use crate::store::LetterCopy;

/// Older ones are in their readers' mail.
const MOST_SHOWN: u32 = 300;

#[derive(Serialize)]
pub struct Correspondence {
    /// The one with the latest letter first.
    conversations: Vec<Conversation>,
    /// Whom this actor can write to.
    readers: Vec<Reader>,
    may_say: bool,
    may_be_anonymous: bool,
    /// What the game's rules say of talking just now.
    rule: Option<String>,
}

#[derive(Serialize)]
struct Reader {
    name: String,
    label: String,
}

#[derive(Serialize)]
struct Conversation {
    /// Empty for anonymous letters, which cannot be answered.
    company: Vec<String>,
    title: String,
    /// Oldest first.
    letters: Vec<Letter>,
}

#[derive(Serialize)]
struct Letter {
    writer: Option<Seat>,
    is_own: bool,
    date: String,
    text: String,
}

impl Visit<'_> {
    /// `None` for someone with no seat.
    pub fn correspondence(&self) -> Result<Option<Correspondence>> {
        let Some(seat) = self.actor.seat() else { return Ok(None) };
        let game = &self.sitting.game;
        let mut conversations: Vec<Conversation> = Vec::new();
        for LetterCopy { at, writer, is_own, company, text, .. } in self.copies(MOST_SHOWN)? {
            let company = if is_own || writer.is_some() { company } else { Vec::new() };
            let letter = Letter { writer, is_own, date: self.tell_time(at), text };
            match conversations.iter_mut().find(|conversation| conversation.company == company) {
                Some(conversation) => conversation.letters.insert(0, letter),
                None => {
                    let title = words::list(company.iter().map(|name| Seat::new(name).in_sentence().to_owned()));
                    conversations.push(Conversation { company, title, letters: vec![letter] });
                }
            }
        }
        let speech = speech::of(&self.sitting, &seat);
        Ok(Some(Correspondence {
            conversations,
            readers: self.readers(&seat, speech.as_ref()),
            may_say: self.may_say(),
            may_be_anonymous: game.policy.anonymous,
            rule: speech.map(|speech| speech.why),
        }))
    }

    fn readers(&self, writer: &Seat, speech: Option<&Speech>) -> Vec<Reader> {
        let game = &self.sitting.game;
        let may_press = |seat: &Seat| writer.is_gm() || game.policy.press && speech.is_none_or(|it| it.may_press(seat));
        let seats = game.seats().into_iter().filter(may_press).chain((!self.sitting.gms().is_empty()).then(Seat::gm));
        let seats = seats
            .filter(|seat| seat != writer)
            .map(|seat| Reader { name: seat.to_string(), label: seat.in_sentence().into() });
        let channels = speech.iter().flat_map(|speech| speech.channels.keys());
        channels.map(|name| Reader { name: name.clone(), label: format!("the group '{name}'") }).chain(seats).collect()
    }

    pub fn may_say(&self) -> bool {
        let game = &self.sitting.game;
        let is_allowed = self.actor.seat().is_some_and(|seat| speech::may_say(&self.sitting, &seat));
        is_allowed && game.policy.say && game.not_over().is_ok()
    }

    /// The Markdown of the open step's public count and talk, in a game that has them.
    pub fn floor(&self) -> Result<Option<String>> {
        if floor::table(&self.sitting).is_none() {
            return Ok(None);
        }
        let blocks = count::overview(&self.sitting, self.actor.seat().as_ref());
        (!blocks.is_empty()).then(|| Ok(self.sitting.clone().tray.passage(blocks)?.markdown)).transpose()
    }

    pub(super) fn copies(&self, most: u32) -> Result<Vec<LetterCopy>> {
        let Some(seat) = self.actor.seat() else { return Ok(Vec::new()) };
        let own = self.actor.addresses(&self.sitting.game);
        self.sitting.office().store.letter_copies(self.sitting.id, &seat, &own, most)
    }

    /// How many have come for this actor.
    pub fn count_letters(&self) -> Result<u32> {
        let Some(seat) = self.actor.seat() else { return Ok(0) };
        let own = self.actor.addresses(&self.sitting.game);
        self.sitting.office().store.count_letters_to(self.sitting.id, &seat, &own)
    }
}
