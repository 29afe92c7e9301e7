//! The entries of a game's journal.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Bulletin, Turn};
use crate::engine::facts::Change;
use crate::engine::{Entrant, Seat};
use crate::letter::Address;
use crate::render::Chapter;
use crate::store::{InboxStatus, Time};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepEntry {
    pub chapter: Chapter,
    pub origin: Origin,
    /// The hash of the rulebook, and the version of the rules' code, that it ran under.
    pub rulebook: String,
    pub version: u32,
    /// These four are as they stood just before, for an undo.
    pub turn: Turn,
    pub bulletin: Bulletin,
    pub reported: BTreeMap<Seat, u32>,
    #[serde(default)]
    pub misses: BTreeMap<Seat, u32>,
    /// The seats that had no player as it ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vacant: Vec<Seat>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    SetUp(Vec<Entrant>),
    Orders,
    /// The GM's intervention ended the game, and no orders ran.
    Intervention,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intervention {
    /// `None` for the command line or the clock.
    pub by: Option<Address>,
    pub what: String,
    /// A blind GM must not read it.
    pub secret: bool,
    pub change: Option<Alteration>,
}

impl Intervention {
    pub fn plain(what: impl Into<String>) -> Self {
        Self { by: None, what: what.into(), secret: false, change: None }
    }
}

/// A change to the rules' state between steps, which `verify` repeats.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alteration {
    Set(Change),
    Join(Entrant),
    Remove(Seat),
    /// One of the GM's that ran at once.
    Order(String),
    /// With its winners.
    End(Vec<Seat>),
    /// The hash of the new rulebook.
    Rules(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LetterEntry {
    pub from: Address,
    pub seat: Seat,
    pub received: Time,
    /// What was newly written, without any password.
    pub lines: Vec<String>,
    pub fate: InboxStatus,
    pub why: String,
    /// The subject and Markdown of the answer.
    pub receipt: Option<(String, String)>,
    /// It came in a game where who acts, or who writes to whom, is secret.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_secret: bool,
}
