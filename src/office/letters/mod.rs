//! What people can write beside orders, and what comes of it.

mod gm;
mod help;
mod instruction;
mod player;
mod press;
mod request;
#[cfg(test)]
mod tests;

pub use help::for_stranger;
pub use request::{Command, Request, take_passwords};

use anyhow::Result;

use super::sitting::Ties;
use super::tray::Cap;
use super::{Paper, Refusal, Sitting};
use crate::engine::Seat;
use crate::letter::{Address, Kind, MessageId};
use crate::render::{Block, Notice};
use crate::store::Time;

const REFUSED: &str = "Problem: not done";

/// A message whose sender is known, as it is acted on.
#[derive(Clone)]
pub struct Call {
    pub seat: Seat,
    /// One of the seat's own addresses.
    pub from: Address,
    pub message: Option<MessageId>,
    pub written: Time,
    /// The step that its key names.
    pub step: Option<u32>,
    /// A corrected sheet has been sent since the mail that it answers.
    pub superseded: bool,
    pub proven: bool,
    /// It shows that its sender gets mail at `from`.
    pub reachable: bool,
    pub sets_password: bool,
    /// What intake has to say about it, to go at the head of the answer.
    pub remarks: Vec<String>,
}

impl Sitting<'_> {
    /// Answers a message unless the cap is spent, and gives the answer if it went.
    pub fn reply(&mut self, call: &Call, kind: Kind, mut paper: Paper, cap: Cap) -> Result<Option<Paper>> {
        let cap = if call.proven { cap } else { Cap::Unproven(&call.from) };
        if !self.tray.spend(cap)? {
            return Ok(None);
        }
        if self.tray.room(cap)? == 0 {
            let text = "You have been sent many answers, so the next may not come. Your orders are still filed.";
            paper = paper.above(self.notice("", vec![Block::Text(text.into())])?);
        }
        self.send(
            &call.from,
            Some(&call.seat),
            kind,
            &paper,
            Ties { answers: call.message.clone(), ..Ties::default() },
        );
        Ok(Some(paper))
    }
}

/// Turns a refusal into its answer.
pub fn or_refused(answer: Result<Notice>) -> Result<Notice> {
    answer.or_else(|error| {
        let Refusal(why) = error.downcast()?;
        Ok(Notice { subject: REFUSED.into(), blocks: vec![Block::Text(why)] })
    })
}
