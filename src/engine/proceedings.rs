//! What can happen while a step is open. Most games have none of it, so every method has a default.

use std::collections::BTreeMap;

use super::grammar::Manner;
use super::{Event, Filing, Seat, Table};

pub(super) const NO_ORDERS_AT_ONCE: &str = "This game has no orders that run at once.";

pub trait Proceedings {
    /// Who really has something to send, if that is secret. The step then awaits every seat that is not out, so that
    /// nothing which is made from it can tell them apart.
    fn actors(&self) -> Option<Vec<Seat>> {
        None
    }

    /// Whether the order in which orders arrive can change what they do.
    fn heeds_arrival(&self) -> bool {
        false
    }

    /// An order in canonical form, and how it is taken.
    fn manner(&self, line: &str) -> Result<(String, Manner), String> {
        Ok((line.into(), Manner::Sealed))
    }

    /// Whether one open order takes the place of another that the same seat sent before it.
    fn supersedes(&self, _later: &str, _earlier: &str) -> bool {
        false
    }

    /// The public count of the open orders on file. `None` in a step that has none.
    fn tally(&self, _filing: &Filing) -> Option<Tally> {
        None
    }

    /// Whether these orders close the step here and now.
    fn closes(&self, _filing: &Filing) -> bool {
        false
    }

    /// Whom a seat may write to now, where the rules have a say in that.
    fn speech(&self, _seat: &Seat) -> Option<Speech> {
        None
    }

    /// The names of the groups that can be written to.
    fn channels(&self) -> &[String] {
        &[]
    }

    /// Carries out an order of the GM's that does not wait for the step.
    fn intervene(&mut self, _line: &str) -> Result<Vec<Event>, String> {
        Err(NO_ORDERS_AT_ONCE.into())
    }

    /// What the winners are called together, such as "the town".
    fn team(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// Such as "Vote count".
    pub title: String,
    pub lines: Vec<TallyLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TallyLine {
    pub text: String,
    /// Those whose orders it counts. They are listed after it, each with a link to its post.
    pub seats: Vec<Seat>,
}

/// Whom a seat may write to, beside the GM.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// Whether it may speak in public.
    pub say: bool,
    /// The seats that it may write to in private. `None` for any.
    pub press: Option<Vec<Seat>>,
    /// The groups that it may write to, and who hears each.
    pub channels: BTreeMap<String, Vec<Seat>>,
    /// What it is told when it may not.
    pub why: String,
}

impl Speech {
    pub fn may_press(&self, reader: &Seat) -> bool {
        self.press.as_ref().is_none_or(|readers| readers.contains(reader))
    }
}

impl dyn Table + '_ {
    /// Those of whom the open step wants anything. Only the GM may be told who they are.
    pub fn wanted(&self) -> Vec<Seat> {
        self.actors().unwrap_or_else(|| self.step().awaiting)
    }

    /// Only that seat and the GM may be told.
    pub fn wants(&self, seat: &Seat) -> bool {
        self.wanted().contains(seat)
    }

    pub fn has_open_orders(&self) -> bool {
        self.rules().grammar().has(Manner::Open)
    }

    pub fn takes_as(&self, manner: Manner, line: &str) -> bool {
        self.manner(line).is_ok_and(|(_, found)| found == manner)
    }

    pub fn is_open_order(&self, line: &str) -> bool {
        self.takes_as(Manner::Open, line)
    }
}

/// Files each seat's orders in the sequence given, until they close the step. Gives the seat whose orders did.
pub fn file_in_turn(table: &dyn Table, sent: Vec<(Seat, Vec<String>)>) -> (Filing, Option<Seat>) {
    let mut filing = Filing::new();
    let mut arrivals = 1..;
    for (seat, lines) in sent {
        let mut orders = super::Filed::in_order(lines);
        if table.heeds_arrival() {
            orders.iter_mut().zip(&mut arrivals).for_each(|(order, arrival)| order.arrival = arrival);
        }
        filing.insert(seat.clone(), orders);
        if table.closes(&filing) {
            return (filing, Some(seat));
        }
    }
    (filing, None)
}
