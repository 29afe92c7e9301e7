//! Orders on file, and what checking makes of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Seat;

/// An order on file. Its number names its dice, and survives a correction to the orders around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filed {
    pub number: u32,
    /// In canonical form.
    pub line: String,
    /// Its place among all the step's orders by when they came, from 1. It is 0 where that makes no difference.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub arrival: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Filed {
    pub fn new(number: u32, line: String) -> Self {
        Self { number, line, arrival: 0 }
    }

    pub fn in_order(lines: impl IntoIterator<Item = String>) -> Vec<Self> {
        (1..).zip(lines).map(|(number, line)| Self::new(number, line)).collect()
    }

    pub fn lines(orders: &[Self]) -> Vec<String> {
        orders.iter().map(|order| order.line.clone()).collect()
    }
}

/// Every seat's orders for one step.
pub type Filing = BTreeMap<Seat, Vec<Filed>>;

/// An accepted order, as a game resolves it.
#[derive(Clone, Debug)]
pub struct Numbered<O> {
    /// Such as `red.2`: the stem of its dice labels.
    pub label: String,
    /// In canonical form.
    pub line: String,
    pub order: O,
    pub arrival: u32,
}

impl<O> Numbered<O> {
    pub(super) fn new(seat: &Seat, filed: &Filed, order: O) -> Self {
        Self { label: format!("{seat}.{}", filed.number), line: filed.line.clone(), order, arrival: filed.arrival }
    }
}

/// Each seat's accepted orders, as written. A silent seat has no entry.
pub type Orders<O> = BTreeMap<Seat, Vec<Numbered<O>>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The note gives the cost and the odds: "costs 5 F; succeeds 1 time in 3".
    Accepted { note: String, warning: Option<String> },
    /// Why, and how to mend it.
    Refused(String),
}

impl Verdict {
    pub fn accepted(note: impl Into<String>) -> Self {
        Self::Accepted { note: note.into(), warning: None }
    }

    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted { .. })
    }
}

impl From<Result<String, String>> for Verdict {
    fn from(judged: Result<String, String>) -> Self {
        judged.map_or_else(Self::Refused, Self::accepted)
    }
}

/// A game's judgement of one seat's orders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Review {
    /// One for each order, in order.
    pub verdicts: Vec<Verdict>,
    /// What is left after the accepted ones, a sentence an entry.
    pub summary: Vec<String>,
}

/// A [`Review`] of lines of text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    /// Each line, in canonical form if it could be read.
    pub lines: Vec<(String, Verdict)>,
    pub summary: Vec<String>,
    /// Whether the accepted lines answer what the step asks of this seat.
    pub answers: bool,
    /// For the GM alone: why an outside engine's checker gave no verdict.
    pub fault: Option<String>,
}

impl Checked {
    pub fn accepted(&self) -> Vec<String> {
        let accepted = self.lines.iter().filter(|(_, verdict)| verdict.is_accepted());
        accepted.map(|(line, _)| line.clone()).collect()
    }
}
