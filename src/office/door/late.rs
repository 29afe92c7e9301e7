//! Orders that come after the step that they were written for has run.

use anyhow::{Context, Result};
use chrono::TimeDelta;

use super::handling::Handling;
use super::sender::Sender;
use super::{Settled, confirm};
use crate::office::clock::deadline;
use crate::office::record::Reason;
use crate::office::request::Request;
use crate::office::{Sitting, orders};
use crate::store::Time;

/// Mail written this soon after a step closed was meant for that step, unless steps are short.
const JUST_MISSED: TimeDelta = TimeDelta::hours(2);

/// The title of the step that a request's orders were meant for, if that is not the open one.
pub fn missed_by(sitting: &Sitting, sender: &Sender, request: &Request) -> Option<String> {
    let may_be_late = request.files() && request.instructions.is_empty();
    may_be_late.then(|| missed_step(sitting, sender, Some(request.origin.written))).flatten()
}

/// `written` is `None` where no lapse of time could make the orders right for a later step.
pub fn missed_step(sitting: &Sitting, sender: &Sender, written: Option<Time>) -> Option<String> {
    // A form names its step, and one for another step never gets this far.
    let may_be_late = sitting.is_live() && sender.proof != Some(super::sender::Proof::Session);
    let seat = sender.actor.ordering_seat(sitting).filter(|_| may_be_late)?;
    let turn = &sitting.game.turn;
    let player = sitting.game.player(&seat);
    let replied = sender.key.as_ref().map(|key| key.step);
    let runs_at_once = deadline::waits_only_for(sitting, &seat);
    let was_corrected = sender.key.as_ref().zip(player).is_some_and(|(key, player)| key.sheets < player.sheets);
    if replied == Some(turn.number) && !(was_corrected && runs_at_once) {
        return None;
    }
    let window = turn.deadline.map_or(JUST_MISSED, |deadline| ((deadline - turn.opened) / 4).min(JUST_MISSED));
    let is_before = |time: Time| written.is_none_or(|written| written < time);
    let just_missed = player.and_then(|player| player.asked.as_ref()).filter(|asked| match replied {
        Some(step) => step <= asked.step && is_before(asked.closed + window),
        None => is_before(asked.closed),
    });
    let answers_undone_step = replied.is_some_and(|step| step > turn.number);
    let is_from_earlier_step = replied.is_some() || turn.number > 1 && is_before(turn.opened);
    let is_out_of_turn = answers_undone_step || runs_at_once && is_from_earlier_step;
    just_missed.map(|asked| asked.title.clone()).or_else(|| is_out_of_turn.then(|| "an earlier step".into()))
}

/// Whether the open step would take any of the orders. If not, there is nothing to confirm.
pub fn could_be_filed(sitting: &Sitting, sender: &Sender, request: &Request) -> bool {
    let weigh = |seat| orders::weigh(sitting, &seat, &request.orders, sitting.now()).ok();
    let weighed = sender.actor.ordering_seat(sitting).and_then(weigh);
    request.orders.draft.has_command() || weighed.is_some_and(|weighed| !weighed.good().is_empty())
}

pub fn hold(handling: &mut Handling) -> Result<Settled> {
    let request = std::mem::take(&mut handling.request);
    let missed = missed_by(&handling.sitting, &handling.sender, &request).context("It is not late")?;
    let why = format!("it was written for {missed}");
    hold_for(handling, request, missed, &why)
}

/// Holds a request's orders, and does the rest of it now.
pub fn hold_for(handling: &mut Handling, mut request: Request, missed: String, why: &str) -> Result<Settled> {
    let mut orders = request.split_off_orders();
    if request.has_business() {
        handling.serve(&request, why)?;
    } else {
        orders.unread = request.unread;
    }
    confirm::hold_request(handling, Reason::Late(missed), &orders, why)
}
