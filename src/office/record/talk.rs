//! Players' own words, where they must be kept for a while.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::engine::Seat;
use crate::letter::{Address, MessageId};
use crate::store::Time;

/// Text for other people: press, a piece for the digest, or a word to the GM.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub to: Vec<Reader>,
    pub anonymous: bool,
    pub text: String,
    /// For a reply: its conversation, and the message that it answers with that message's writer.
    pub thread: Option<MessageId>,
    pub answers: Option<(Seat, MessageId)>,
    /// The channel whose hearers `to` lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
}

impl Letter {
    pub fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.to.iter().filter_map(|reader| if let Reader::Seat(seat) = reader { Some(seat) } else { None })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reader {
    /// A player's or the GM's.
    Seat(Seat),
    /// Every other player.
    All,
    Digest,
    /// One of the rules' groups, by name.
    Channel(String),
    /// A name that is no seat's.
    Unknown(String),
}

/// Small talk that waits for the GM's next mail.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Aside {
    pub seat: Seat,
    pub text: String,
    /// The part of it that a blind GM may read.
    pub harmless: String,
    /// The GMs who have been sent it.
    pub told: BTreeSet<Address>,
}

/// An address's last message, to tell when a machine sends the same words back to every answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Echo {
    /// Hashes of its words, and of the key that it carried.
    pub words: String,
    pub key: Option<String>,
    pub at: Time,
    /// How many times in a row those words have come back.
    pub repeats: u32,
}
