//! Something that waits for one person to reply `yes`.

use serde::{Deserialize, Serialize};

use super::Letter;
use crate::engine::Seat;
use crate::letter::{Address, Topic};
use crate::store::{InboxId, Time};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hold {
    pub number: u32,
    pub reason: Reason,
    /// Who is asked.
    pub address: Address,
    pub seat: Option<Seat>,
    /// The message, if this installation has it.
    pub message: Option<InboxId>,
    /// What it said, without any password.
    pub lines: Vec<String>,
    pub written: Time,
    pub since: Time,
    /// It has orders in it, which the deadline can overtake.
    pub urgent: bool,
    pub reminded: bool,
    /// A step that awaited the seat has run without it.
    pub overtaken: bool,
    /// A cap kept its question from being put.
    #[serde(default)]
    pub unasked: bool,
    /// Its question was put a second time, after a reply that did not answer it.
    #[serde(default)]
    pub nudged: bool,
    /// What the mail that it answered was about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<Topic>,
    /// For a suggestion: the letters that would go.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub letters: Vec<Letter>,
    /// The marks of the message's files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
}

impl Hold {
    /// With nothing in it yet.
    pub fn new(reason: Reason, address: &Address, seat: Option<Seat>, now: Time) -> Self {
        Self {
            number: 0,
            reason,
            address: address.clone(),
            seat,
            message: None,
            lines: Vec::new(),
            written: now,
            since: now,
            urgent: false,
            reminded: false,
            overtaken: false,
            unasked: false,
            nudged: false,
            topic: None,
            letters: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Whether confirming it may file orders, which matters once a step has closed.
    pub fn has_orders(&self) -> bool {
        self.urgent || self.reason == Reason::Suggestion && !self.lines.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Nothing showed that the seat's player wrote it.
    Unproven,
    /// The receiving server doubted its sender.
    FailedCheck,
    /// It had the seat's key, but came from this address.
    Elsewhere(Address),
    /// It was written for the step of this title.
    Late(String),
    /// It named this game, and may have been meant for another.
    GameInDoubt(String),
    /// Part of a message was unclear, and this is what it most likely meant.
    Suggestion,
    Resignation,
    /// The seat's vote on a draw.
    Draw,
    /// A newcomer's `join` or `subscribe`.
    Newcomer,
    /// This seat is free for whoever takes it first.
    Offer(Seat),
}
