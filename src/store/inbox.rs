//! Every message that came, stored before anything is done with it.

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{GameId, Store, Time, time};
use crate::letter::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InboxId(pub(super) i64);

#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// When the mailbox received it.
    pub received: Time,
    pub junk: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InboxStatus {
    /// Not yet taken.
    New,
    /// It came after its game's deadline. Once the step has run or the deadline has moved, it is `New` again:
    /// so whoever attends to a game must then look for new messages.
    Waiting,
    Accepted,
    Held,
    Refused,
    Dropped,
    Quarantined,
}

impl InboxStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Waiting => "waiting",
            Self::Accepted => "accepted",
            Self::Held => "held",
            Self::Refused => "refused",
            Self::Dropped => "dropped",
            Self::Quarantined => "quarantined",
        }
    }
}

/// What became of a message, and why.
#[derive(Clone, Debug)]
pub struct Settlement {
    pub id: InboxId,
    pub fate: InboxStatus,
    pub why: String,
    pub sender: Option<Address>,
    /// Its text is not kept, since it holds a password or its files are stored.
    pub erase: bool,
    /// A player sent it and it came to nothing, so plain `inbox` and `game show` list it.
    pub notable: bool,
}

impl Store {
    /// Stores a message, unless one with this identity has come before.
    pub fn receive(&self, identity: &str, raw: &[u8], arrival: Arrival) -> Result<Option<InboxId>> {
        self.one(
            "INSERT INTO inbox (identity, received, junk, fate, raw) VALUES (?, ?, ?, 'new', ?)
             ON CONFLICT DO NOTHING RETURNING id",
            params![identity, arrival.received.timestamp(), arrival.junk, raw],
            |row| row.get(0).map(InboxId),
        )
    }

    /// How a message arrived, if it has yet to be taken.
    pub fn untaken(&self, id: InboxId) -> Result<Option<Arrival>> {
        self.one("SELECT received, junk FROM inbox WHERE id = ? AND fate = 'new'", [id.0], |row| {
            Ok(Arrival { received: time(row, 0)?, junk: row.get(1)? })
        })
    }

    pub(super) fn settle(&self, settlement: &Settlement, game: Option<GameId>) -> Result<()> {
        let Settlement { id, fate, why, sender, erase, notable } = settlement;
        self.run(
            "UPDATE inbox SET fate = ?, why = ?, sender = coalesce(?, sender), game = ?, raw = iif(?, NULL, raw),
             notable = ? WHERE id = ?",
            params![
                fate.as_str(),
                why,
                sender.as_ref().map(Address::as_str),
                game.map(|game| game.0),
                erase,
                notable,
                id.0
            ],
        )?;
        Ok(())
    }

    pub(super) fn retake_waiting(&self, game: GameId) -> Result<()> {
        self.run("UPDATE inbox SET fate = 'new' WHERE fate = 'waiting' AND game = ?", [game.0]).map(drop)
    }
}
