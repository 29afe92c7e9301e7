//! What can happen in a turn. `news` tells it to the city, and `results` to the seat that gave the order.

use std::sync::Arc;

use serde::Serialize;

use super::ledger::{Cause, Ledger};
use super::notoriety::Penalty;
use super::orders::Order;
use super::rolls::Throw;
use super::roster::Specialist;
use super::terms::Terms;
use crate::engine::Seat;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// An order, as the city hears of it.
    Act(Act),
    /// The same for its own seat, with every modifier.
    Result(Act),
    Ledger {
        seat: Seat,
        ledger: Ledger,
    },
    Out {
        seat: Seat,
        why: Exit,
        freed: Vec<Arc<str>>,
        partner: Option<Seat>,
    },
    /// A seat's Notoriety has brought a new penalty.
    Watched {
        seat: Seat,
        notoriety: i64,
        penalty: Penalty,
    },
    Crackdown {
        seat: Seat,
        face: u32,
        lost: Option<Arc<str>>,
    },
    Leads {
        seat: Seat,
        score: f64,
        overtaken: Seat,
    },
    Ended {
        winners: Vec<Seat>,
        score: f64,
        survivors: usize,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    HomeLost { home: Arc<str>, to: Option<Seat> },
    Arrested,
    Removed,
}

/// An accepted order, and what came of it.
#[derive(Clone, Serialize)]
pub struct Act {
    pub seat: Seat,
    pub line: Arc<str>,
    pub order: Order,
    pub throw: Option<Throw>,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(skip)]
    pub terms: Terms,
    /// Its place among the turn's acts.
    #[serde(skip)]
    pub index: usize,
}

#[derive(Clone, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Done,
    Failed,
    /// It succeeded, but another order had already done as much.
    Moot,
    /// Influence in a district that was claimed in the same turn.
    Forestalled,
    Replaced {
        junior: Specialist,
    },
    /// A claim that others made too. The bids are each claimant's total, highest first.
    Contested {
        bids: Vec<(Seat, i64)>,
        winner: Option<Seat>,
    },
    Fought {
        defence: Throw,
        losses: i64,
        spoils: Spoils,
    },
    /// An offer of a deal that was not returned.
    Lapsed,
}

/// What became of the district after one war.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Spoils {
    Repelled,
    Taken,
    /// Another attacker won by more.
    Outdone,
    /// Another attacker won by as much, so nobody has it.
    Disputed,
}

impl Act {
    pub fn cause(&self) -> Cause {
        Cause::Order(self.index, self.line.clone())
    }

    pub fn failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed)
    }
}
