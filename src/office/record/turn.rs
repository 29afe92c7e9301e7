//! The open step: its seed, its clock, and what each seat has sent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Floor;
use crate::engine::{Event, Filed, Filing, Seat, Seed};
use crate::letter::{Address, MessageId};
use crate::office::orders::Draft;
use crate::office::turn::Trigger;
use crate::office::turn::review::Shown;
use crate::store::Time;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub number: u32,
    pub seed: Seed,
    pub stage: Stage,
    pub opened: Time,
    pub deadline: Option<Time>,
    /// The GM chose it, and not the schedule.
    pub chosen: bool,
    /// When players were last told the deadline.
    pub announced: Time,
    /// Reminders that were due up to this time have been sent.
    pub reminded: Time,
    /// Set while everyone is ready, or has answered.
    pub early: Option<Time>,
    pub graced: bool,
    pub slips: BTreeMap<Seat, Slip>,
    /// What the GM's removal of a seat brought about, to be told with this step.
    pub prologue: Vec<Event>,
    #[serde(default, skip_serializing_if = "Floor::is_empty")]
    pub floor: Floor,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frozen: Option<Frozen>,
    /// The deadline that players had before an outage extended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extended_from: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<Shown>,
    /// The GMs who wait for an outside engine's preview, and since when.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub previews: BTreeMap<Address, Time>,
}

/// The step is closed to players, and is being run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frozen {
    /// When the clock is to run it.
    pub due: Time,
    pub trigger: Option<Trigger>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Open,
    /// Its deadline has come, and it waits for the GM to paste in the forum's posts.
    Pasting,
    /// Closed to players, until the GM approves its results.
    Review,
    /// It ran and was undone. Players have seen its dice, so only the GM may change its orders.
    Correction {
        reason: String,
        /// The state that it left the first time.
        first_run: String,
        /// Whether the game was paused before the undo.
        was_paused: bool,
    },
}

/// What one seat has sent for the open step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Slip {
    pub orders: Vec<Filed>,
    /// When the message that last changed them was written.
    pub written: Option<Time>,
    /// The orders answer what the step asks of this seat.
    pub answers: bool,
    pub passed: bool,
    pub ready: bool,
    /// The last message had a faulty line.
    pub faulty: bool,
    /// In a game with a thread, the drafts that led to this and their messages, since a post can be taken back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drafts: Vec<(Option<MessageId>, Draft)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Silent,
    /// Something came, but it had a faulty line.
    Faulty,
    /// Orders are on file, but not the ones that the step asks for.
    Partial,
    Passed,
    Given,
}

impl Slip {
    pub fn answer(&self) -> Answer {
        match (self.orders.is_empty(), self.passed || self.ready) {
            _ if self.faulty => Answer::Faulty,
            (true, true) => Answer::Passed,
            (true, false) => Answer::Silent,
            (false, false) if !self.answers => Answer::Partial,
            (false, _) => Answer::Given,
        }
    }

    /// Its orders stand, but no longer hurry the step.
    pub fn unanswer(&mut self) {
        self.ready = false;
        self.answers = false;
    }

    pub fn lines(&self) -> Vec<String> {
        Filed::lines(&self.orders)
    }
}

impl Turn {
    pub fn new(number: u32, now: Time) -> Self {
        Self {
            number,
            seed: Seed::draw(&mut rand::rng()),
            stage: Stage::Open,
            opened: now,
            deadline: None,
            chosen: false,
            announced: now,
            reminded: now,
            early: None,
            graced: false,
            slips: BTreeMap::new(),
            prologue: Vec::new(),
            floor: Floor::default(),
            frozen: None,
            extended_from: None,
            shown: None,
            previews: BTreeMap::new(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.stage == Stage::Open && self.frozen.is_none()
    }

    /// Whether anyone has been shown what its dice do.
    pub fn dice_seen(&self) -> bool {
        matches!(self.stage, Stage::Review | Stage::Correction { .. })
    }

    pub fn slip(&self, seat: &Seat) -> Slip {
        self.slips.get(seat).cloned().unwrap_or_default()
    }

    pub fn filing(&self) -> Filing {
        let filed = self.slips.iter().filter(|(_, slip)| !slip.orders.is_empty());
        filed.map(|(seat, slip)| (seat.clone(), slip.orders.clone())).collect()
    }

    /// The arrival of the last order to have come, or 0.
    pub fn last_arrival(&self) -> u32 {
        self.slips.values().flat_map(|slip| &slip.orders).map(|order| order.arrival).max().unwrap_or(0)
    }

    /// When the clock would close it.
    pub fn closes(&self) -> Option<Time> {
        self.deadline.into_iter().chain(self.early).min()
    }
}
