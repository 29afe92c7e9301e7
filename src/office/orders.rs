//! Weighs a seat's orders against the table and what is on file, and files them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::clock::deadline;
use super::floor::filing::{drop_second_thoughts, is_superseded, outlasting, stamp};
use super::record::Slip;
use super::{Refusal, Sitting};
use crate::engine::grammar::{Attempt, Reading};
use crate::engine::{Checked, Filed, Seat, Table, Verdict, words};
use crate::letter::MessageId;
use crate::store::Time;

/// Far more than any game takes in a step.
const MOST_ORDERS: usize = 200;
/// Of a seat's drafts in one step, the latest are kept in case a post is edited.
const MOST_DRAFTS: usize = 60;
/// How far back a seat's last turn is looked for, past steps that were the GM's.
const STEPS_IN_A_TURN: u32 = 4;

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
    /// The orders of the seat's last turn come before those in `lines`.
    #[serde(default)]
    pub same_again: bool,
}

/// A draft, with what the grammar made of its lines.
#[derive(Clone, Debug, Default)]
pub struct Orders {
    pub draft: Draft,
    pub reading: Reading,
    /// More orders may stand in a letter of the same message, which is as bad as a faulty line.
    pub incomplete: bool,
}

/// What one attempt at an order came to.
#[derive(Clone, Debug)]
pub struct Judged {
    pub attempt: Attempt,
    /// The canonical order, or why it is refused.
    pub order: Result<String, String>,
}

/// What becomes of a draft's good orders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Filed,
    /// Its writer asked only for a check.
    Tried,
    /// A message that was written later got here first.
    Overtaken,
    /// It has a faulty line, and the rules take all of a message or nothing.
    Withheld,
}

#[derive(Clone)]
pub struct Weighed {
    /// What would then be on file, and the rules' word on that.
    pub slip: Slip,
    pub checked: Checked,
    pub judged: Vec<Judged>,
    pub effect: Effect,
    /// Earlier orders that are no longer in the slip.
    pub dropped: Vec<String>,
}

impl Draft {
    /// Whether it has anything but orders to say about them.
    pub fn has_command(&self) -> bool {
        self.cancel || self.pass || self.same_again || self.ready.is_some()
    }
}

impl Orders {
    pub fn read(table: &dyn Table, writer: &Seat, draft: Draft) -> Self {
        Self { reading: table.read_from(writer, &draft.lines), draft, incomplete: false }
    }

    /// Joins on those of a later message.
    pub fn extend(&mut self, later: Self) {
        let draft = &mut self.draft;
        draft.lines.push(String::new());
        draft.lines.extend(later.draft.lines);
        draft.add |= later.draft.add;
        draft.check |= later.draft.check;
        draft.cancel |= later.draft.cancel;
        draft.pass |= later.draft.pass;
        draft.same_again |= later.draft.same_again;
        draft.ready = later.draft.ready.or(draft.ready);
        self.reading.attempts.extend(later.reading.attempts);
        self.reading.ignored.extend(later.reading.ignored);
        self.incomplete |= later.incomplete;
    }

    /// Whether they would do anything about what is on file.
    pub fn any(&self) -> bool {
        self.draft.has_command() || !self.reading.attempts.is_empty()
    }

    /// The same, but for lines that may well be talk.
    pub fn are_clear(&self) -> bool {
        self.draft.has_command() || self.reading.has_attempts()
    }
}

impl Weighed {
    pub fn good(&self) -> Vec<String> {
        self.judged.iter().filter_map(|judged| judged.order.clone().ok()).collect()
    }

    /// How many of the draft's own orders are in the slip.
    pub fn accepted(&self) -> usize {
        if matches!(self.effect, Effect::Filed | Effect::Tried) { self.judged.len() - self.faults() } else { 0 }
    }

    pub fn faults(&self) -> usize {
        self.judged.iter().filter(|judged| judged.order.is_err()).count()
    }
}

/// It changes nothing.
pub fn weigh(sitting: &Sitting, seat: &Seat, orders: &Orders, written: Time) -> Result<Weighed, Refusal> {
    let table = &**sitting.live_table()?;
    let draft = &orders.draft;
    let earlier = sitting.game.turn.slip(seat);
    let clears = draft.cancel || draft.pass;
    let kept = if clears { Vec::new() } else { still_standing(table, earlier.lines(), orders) };
    let repeated = if draft.same_again { last_orders(sitting, seat) } else { Vec::new() };
    let attempts = repeated.into_iter().chain(orders.reading.attempts.iter().cloned()).take(MOST_ORDERS + 1);
    let (judged, merged) = judge(table, seat, &kept, attempts.collect(), draft.add && !draft.same_again);

    let has_bad_order = judged.iter().any(|judged| judged.order.is_err());
    let is_faulty = orders.incomplete || has_bad_order;
    let has_news = clears || judged.iter().any(|judged| judged.order.is_ok());
    // Orders from the future were filed before the clock jumped back, and must not bar all others until then.
    let is_overtaken = earlier.written.is_some_and(|later| written < later && later <= sitting.now());
    let effect = match () {
        _ if draft.check => Effect::Tried,
        _ if has_news && is_faulty && table.rules().is_all_or_nothing() => Effect::Withheld,
        _ if has_news && has_bad_order && sitting.is_hosted() => Effect::Withheld,
        _ if has_news && is_overtaken => Effect::Overtaken,
        _ => Effect::Filed,
    };

    let sent: Vec<String> = judged.iter().filter_map(|judged| judged.order.clone().ok()).collect();
    let mut slip = earlier.clone();
    let changes = has_news && matches!(effect, Effect::Filed | Effect::Tried);
    let mut checked = match merged.filter(|_| changes) {
        Some(merged) => merged,
        None => table.recheck(seat, &if changes { kept } else { earlier.lines() }),
    };
    pass_on_warnings(&judged, &mut checked);
    if changes {
        let lines = checked.accepted();
        slip.answers = checked.answers;
        slip.passed = draft.pass && lines.is_empty();
        slip.written = Some(written);
        slip.orders =
            if sitting.game.turn.dice_seen() { renumber(lines, &earlier.orders) } else { Filed::in_order(lines) };
        stamp(sitting, table, &mut slip.orders, &earlier.orders, &sent);
    }
    if orders.any() && effect != Effect::Overtaken {
        slip.faulty = is_faulty;
        slip.ready = draft.ready.unwrap_or(slip.ready && !draft.cancel) && !is_faulty;
    }
    // An engine's orders are always replaced whole, which is no news.
    let mut dropped = if sitting.is_hosted() { Vec::new() } else { without(earlier.lines(), &slip.lines()) };
    dropped.retain(|line| !is_superseded(table, line, &sent));
    Ok(Weighed { dropped, slip, checked, judged, effect })
}

/// Puts the reader's warning on an order beside the game's.
fn pass_on_warnings(judged: &[Judged], checked: &mut Checked) {
    let warned = judged.iter().filter_map(|it| it.order.as_ref().ok().zip(it.attempt.warning.as_ref()));
    let warned: BTreeMap<&String, &String> = warned.collect();
    for (line, verdict) in &mut checked.lines {
        if let (Verdict::Accepted { warning, .. }, Some(news)) = (verdict, warned.get(line)) {
            *warning = Some(warning.take().map_or_else(|| news.to_string(), |own| format!("{own} {news}")));
        }
    }
}

/// Free texts add up, but the same text twice says no more than once.
fn still_standing(table: &dyn Table, on_file: Vec<String>, orders: &Orders) -> Vec<String> {
    if table.rules().is_verbatim() { without(on_file, &orders.reading.orders()) } else { on_file }
}

/// What "same as last turn" stands for: the seat's orders in the latest step in which it could have had any.
fn last_orders(sitting: &Sitting, seat: &Seat) -> Vec<Attempt> {
    let fault = |why: &str, suggestions| vec![Attempt::faulty("same as last turn", why, suggestions)];
    let Ok(steps) = sitting.steps_from(sitting.game.turn.number.saturating_sub(STEPS_IN_A_TURN)) else {
        return fault("Your last orders could not be looked up. Please write them out.", Vec::new());
    };
    let mut turns = steps.iter().rev().map(|(entry, _)| &entry.turn);
    // A step in which the GM alone wrote is nobody's turn.
    let last = turns.find(|turn| turn.slips.is_empty() || turn.slips.keys().any(|seat| !seat.is_gm()));
    let lines = last.map(|turn| turn.slip(seat).lines()).unwrap_or_default();
    if lines.is_empty() {
        return fault("You had no orders last turn, so there are none to repeat.", Vec::new());
    }
    if sitting.rules.is_all_or_nothing() {
        return fault(&format!("Orders here run at once. Did you mean {}?", words::list(&lines)), lines);
    }
    lines.into_iter().map(|line| Attempt::new(line.clone(), Ok(line))).collect()
}

/// Each attempt's verdict and, if any is good, the orders that would then be on file.
fn judge(
    table: &dyn Table,
    seat: &Seat,
    kept: &[String],
    mut attempts: Vec<Attempt>,
    add: bool,
) -> (Vec<Judged>, Option<Checked>) {
    if let Some(first) = attempts.get_mut(MOST_ORDERS) {
        first.order = Err(format!("A message may hold {MOST_ORDERS} orders. The rest were not read."));
    }
    let new: Vec<String> = attempts.iter().filter_map(|attempt| attempt.order.clone().ok()).collect();
    let (verdicts, merged) = merge(table, seat, kept, &new, add);
    let mut verdicts = verdicts.into_iter();
    let judge = |attempt: Attempt| {
        let order = attempt.order.clone().and_then(|line| match verdicts.next() {
            Some(Verdict::Refused(why)) => Err(why),
            _ => Ok(line),
        });
        Judged { attempt, order }
    };
    (attempts.into_iter().map(judge).collect(), merged)
}

/// The verdict on each of `new` and, if any is good, what stands once they have joined or displaced `earlier`.
fn merge(
    table: &dyn Table,
    seat: &Seat,
    earlier: &[String],
    new: &[String],
    add: bool,
) -> (Vec<Verdict>, Option<Checked>) {
    if new.is_empty() {
        return (Vec::new(), None);
    }
    let beside = |displacing: &[String]| {
        let kept = outlasting(table, earlier, displacing, add);
        let checked = table.check(seat, &[&kept, new].concat());
        let own = Checked { lines: checked.lines.iter().skip(kept.len()).cloned().collect(), ..Checked::default() };
        (checked, own)
    };
    let (mut checked, mut own) = beside(new);
    // A refused order must displace nothing.
    if !earlier.is_empty() && (1..new.len()).contains(&own.accepted().len()) {
        (checked, own) = beside(&own.accepted());
    }
    checked.lines.retain(|(_, verdict)| verdict.is_accepted());
    drop_second_thoughts(table, &mut checked.lines);
    let merged = (!own.accepted().is_empty()).then_some(checked);
    (own.lines.into_iter().map(|(_, verdict)| verdict).collect(), merged)
}

/// Files the slip that a message's draft has led to.
pub fn file(sitting: &mut Sitting, seat: &Seat, mut slip: Slip, draft: &Draft, message: Option<MessageId>) {
    if sitting.has_thread {
        slip.drafts.push((message, draft.clone()));
        slip.drafts.drain(..slip.drafts.len().saturating_sub(MOST_DRAFTS));
    }
    put_on_file(sitting, seat, slip);
}

pub fn put_on_file(sitting: &mut Sitting, seat: &Seat, slip: Slip) {
    sitting.game.turn.slips.insert(seat.clone(), slip);
    if sitting.awaited().contains(seat) {
        deadline::reconsider_early(sitting);
    }
}

/// An order that was on file, and why it no longer can be.
pub struct Struck {
    pub line: String,
    pub why: String,
}

impl std::fmt::Display for Struck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.line, self.why)
    }
}

/// Strikes from the file every order that a change to the table has made impossible, and gives them.
pub fn check_again(sitting: &mut Sitting) -> BTreeMap<Seat, Vec<Struck>> {
    let mut struck = BTreeMap::<Seat, Vec<Struck>>::new();
    let Ok(table) = sitting.table().cloned() else { return struck };
    for (seat, slip) in &mut sitting.game.turn.slips {
        let checked = table.recheck(seat, &slip.lines());
        let mut verdicts = checked.lines.into_iter();
        slip.orders.retain(|_| match verdicts.next() {
            Some((line, Verdict::Refused(why))) => {
                struck.entry(seat.clone()).or_default().push(Struck { line, why });
                false
            }
            _ => true,
        });
        slip.answers = checked.answers;
        if struck.contains_key(seat) {
            slip.faulty = true;
            slip.ready = false;
        }
    }
    struck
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
    let numbered = |(line, kept): (String, &Option<u32>)| Filed::new(kept.or_else(|| free.next()).unwrap_or(0), line);
    lines.into_iter().zip(&kept).map(numbered).collect()
}
