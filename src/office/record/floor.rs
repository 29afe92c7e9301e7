//! What has been ordered and said in public during the open step, and who has yet to be shown it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::engine::Seat;
use crate::store::Time;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Floor {
    /// The arrival of the order that closed the step, if one has.
    pub closing_order: Option<u32>,
    /// Each seat's open orders, as they were last noticed.
    pub standing: BTreeMap<Seat, Vec<String>>,
    /// The web address of the post that they came in.
    pub links: BTreeMap<Seat, String>,
    /// The seats whose last try at an open order was unclear, each with its post's address.
    pub unclear: BTreeMap<Seat, Option<String>>,
    /// The seats that have spoken, and those that have been told that they may not.
    pub spoke: BTreeSet<Seat>,
    pub warned: BTreeSet<Seat>,
    /// All that someone has yet to be shown, and the latest of the rest.
    pub remarks: Vec<Remark>,
    pub thread: Cadence,
    pub mail: Cadence,
    /// When a count was last posted because someone asked.
    pub answered: Option<Time>,
    /// A checksum of each pasted post that had an order, so that a day can be pasted again as it grows.
    pub pasted: Vec<u32>,
}

/// When news last went one way, and when it is next to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cadence {
    pub last: Option<Time>,
    pub due: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// `None` if anonymous.
    pub from: Option<Seat>,
    pub said: Said,
    /// Whether those on the forum, and those who play by mail, have been shown it.
    pub is_posted: bool,
    pub is_mailed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Said {
    Talk(String),
    /// The seat's open orders from then on.
    Orders(Vec<String>),
}

impl Floor {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_decided(&self) -> bool {
        self.closing_order.is_some()
    }

    pub fn next_due(&self) -> Option<Time> {
        self.thread.due.into_iter().chain(self.mail.due).min()
    }
}

impl Cadence {
    pub fn no_later_than(&mut self, time: Time) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }

    pub fn is_due(&self, now: Time) -> bool {
        self.due.is_some_and(|due| due <= now)
    }

    pub fn went(now: Time) -> Self {
        Self { last: Some(now), due: None }
    }
}
