//! Something that waits for one person to reply `confirm`.

use serde::{Deserialize, Serialize};

use crate::engine::Seat;
use crate::letter::Address;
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Nothing showed that the seat's player wrote it.
    Unproven,
    /// It had the seat's key, but came from this address.
    Elsewhere(Address),
    /// It was written for the step of this title.
    Late(String),
    Resignation,
    /// A newcomer's `join` or `subscribe`.
    Newcomer,
    /// This seat is free for whoever takes it first.
    Offer(Seat),
}
