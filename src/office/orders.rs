//! Filing a seat's orders.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Sitting;
use super::record::Slip;
use crate::engine::{Checked, Filed, Seat, Table, Verdict};
use crate::letter::MessageId;
use crate::render::ReceiptLine;
use crate::store::Time;

/// Far more than any game takes in a step.
const MOST_ORDERS: usize = 200;
/// Of a seat's drafts in one step, the latest are kept in case a post is edited.
const MOST_DRAFTS: usize = 60;

/// What a message wants done with its sender's orders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// Everything in it that may be an order.
    pub lines: Vec<String>,
    pub add: bool,
    /// Only to see what would be filed.
    pub check: bool,
    pub cancel: bool,
    pub pass: bool,
    pub ready: Option<bool>,
}

/// A draft, weighed against the table and what is on file.
pub struct Weighed {
    /// What would then be on file.
    pub slip: Slip,
    /// How many of the draft's own orders are in it.
    pub accepted: usize,
    pub faults: Vec<ReceiptLine>,
    pub dropped: Vec<String>,
    pub ignored: Vec<String>,
    /// The good orders of a message that a later one overtook.
    pub overtaken: Option<Vec<String>>,
    /// The good orders that a faulty line kept off the file, where the rules take all of a message or nothing.
    pub withheld: Vec<String>,
}

impl Draft {
    /// Whether it has anything but orders to say about them.
    pub fn has_command(&self) -> bool {
        self.cancel || self.pass || self.ready.is_some()
    }
}

impl Sitting<'_> {
    pub fn weigh(&self, seat: &Seat, draft: &Draft, written: Time) -> Result<Weighed> {
        let (table, earlier) = (self.live_table()?, self.game.turn.slip(seat));
        let mut reading = table.read(&draft.lines);
        let mut faults = Vec::new();
        if let Some(first) = reading.attempts.get(MOST_ORDERS) {
            faults
                .push(fault(&first.text, format!("A message may hold {MOST_ORDERS} orders. The rest were not read.")));
            reading.attempts.truncate(MOST_ORDERS);
        }
        let clears = draft.cancel || draft.pass;
        let kept = if clears { Vec::new() } else { earlier.lines() };
        let (lines, verdicts) = merge(table, seat, kept, &reading.orders(), draft.add);
        let mut verdicts = verdicts.into_iter();
        let mut good = Vec::new();
        for attempt in &reading.attempts {
            match attempt.order.clone().map(|line| (line, verdicts.next())) {
                Ok((_, Some(Verdict::Refused(why)))) | Err(why) => faults.push(fault(&attempt.text, why)),
                Ok((line, _)) => good.push(line),
            }
        }
        let spoilt = !faults.is_empty() && !draft.check && table.rules().is_all_or_nothing();
        let withheld = if spoilt { std::mem::take(&mut good) } else { Vec::new() };
        let changes = clears && !spoilt || !good.is_empty();
        let mut weighed = Weighed {
            slip: earlier.clone(),
            accepted: good.len(),
            faults,
            dropped: Vec::new(),
            ignored: reading.ignored,
            overtaken: None,
            withheld,
        };
        // Orders from the future were filed before the clock jumped back, and must not bar all others until then.
        let overtaken = earlier.written.is_some_and(|later| written < later && later <= self.now());
        if changes && !draft.check && overtaken {
            return Ok(Weighed { accepted: 0, overtaken: Some(good), ..weighed });
        }
        let slip = &mut weighed.slip;
        if changes {
            weighed.dropped = without(earlier.lines(), &lines);
            slip.answers = table.check(seat, &lines).answers;
            (slip.passed, slip.written) = (draft.pass && lines.is_empty(), Some(written));
            slip.orders =
                if self.game.turn.dice_seen() { renumber(lines, &earlier.orders) } else { Filed::in_order(lines) };
        }
        if changes || draft.has_command() || !reading.attempts.is_empty() {
            slip.faulty = !weighed.faults.is_empty();
            slip.ready = draft.ready.unwrap_or(slip.ready && !draft.cancel) && !slip.faulty;
        }
        Ok(weighed)
    }

    /// Files the slip that a message's draft has led to.
    pub fn file(&mut self, seat: &Seat, mut slip: Slip, draft: &Draft, message: Option<MessageId>) -> Result<()> {
        if self.has_thread {
            slip.drafts.push((message, draft.clone()));
            slip.drafts.drain(..slip.drafts.len().saturating_sub(MOST_DRAFTS));
        }
        self.put_on_file(seat, slip)
    }

    pub fn put_on_file(&mut self, seat: &Seat, slip: Slip) -> Result<()> {
        self.game.turn.slips.insert(seat.clone(), slip);
        if self.awaited()?.contains(seat) { self.reconsider_early() } else { Ok(()) }
    }

    /// Strikes from the file every order that a change to the table has made impossible, and gives them.
    pub fn check_again(&mut self) -> Result<BTreeMap<Seat, Vec<ReceiptLine>>> {
        let mut struck = BTreeMap::<Seat, Vec<ReceiptLine>>::new();
        let mut slips = self.game.turn.slips.clone();
        for (seat, slip) in &mut slips {
            let checked = self.table()?.check(seat, &slip.lines());
            let mut verdicts = checked.lines.into_iter();
            slip.orders.retain(|_| match verdicts.next() {
                Some((line, Verdict::Refused(why))) => {
                    struck.entry(seat.clone()).or_default().push(fault(&line, why));
                    false
                }
                _ => true,
            });
            slip.answers = checked.answers;
            if struck.contains_key(seat) {
                (slip.faulty, slip.ready) = (true, false);
            }
        }
        self.game.turn.slips = slips;
        Ok(struck)
    }
}

fn fault(line: &str, note: String) -> ReceiptLine {
    ReceiptLine { line: line.into(), note, warning: None }
}

/// The orders that would be on file once `new` has joined or displaced `earlier`, and the verdict on each new one.
fn merge(
    table: &dyn Table,
    seat: &Seat,
    earlier: Vec<String>,
    new: &[String],
    add: bool,
) -> (Vec<String>, Vec<Verdict>) {
    let beside = |displacing: &[String]| {
        let kept = if add { earlier.clone() } else { table.outlasting(&earlier, displacing) };
        let checked = table.check(seat, &[&kept, new].concat());
        let own = Checked { lines: checked.lines.iter().skip(kept.len()).cloned().collect(), ..Checked::default() };
        (checked.accepted(), own)
    };
    let (mut lines, mut own) = beside(new);
    // A refused order must displace nothing.
    if (1..new.len()).contains(&own.accepted().len()) {
        (lines, own) = beside(&own.accepted());
    }
    if own.accepted().is_empty() {
        lines = earlier;
    }
    (lines, own.lines.into_iter().map(|(_, verdict)| verdict).collect())
}

/// What is left of `lines` when each of `taken` has been taken out once.
pub fn without(mut lines: Vec<String>, taken: &[String]) -> Vec<String> {
    for line in taken {
        if let Some(at) = lines.iter().position(|kept| kept == line) {
            lines.remove(at);
        }
    }
    lines
}

/// Orders that stay keep their numbers, and so their dice. New ones take the lowest numbers left.
fn renumber(lines: Vec<String>, earlier: &[Filed]) -> Vec<Filed> {
    let mut unclaimed = earlier.to_vec();
    let mut claim = |line: &String| Some(unclaimed.remove(unclaimed.iter().position(|old| old.line == *line)?).number);
    let kept: Vec<Option<u32>> = lines.iter().map(&mut claim).collect();
    let mut free = (1..).filter(|number| !kept.contains(&Some(*number)));
    let numbered =
        |(line, kept): (String, &Option<u32>)| Filed { number: kept.or_else(|| free.next()).unwrap_or(0), line };
    lines.into_iter().zip(&kept).map(numbered).collect()
}
