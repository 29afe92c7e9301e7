//! Takes a request's orders for a seat.

use crate::engine::Seat;
use crate::office::clock::deadline;
use crate::office::orders::{self, Effect, Judged, Orders};
use crate::office::outcome::{Fate, OnFile, Outcome, Part};
use crate::office::request::{Request, Trust};
use crate::office::{Actor, Refusal, Sitting, floor, hosting, partners, vacancies};
use crate::store::Time;

pub(super) fn take(
    sitting: &mut Sitting,
    actor: &Actor,
    seat: &Seat,
    request: &Request,
    outcome: &mut Outcome,
) -> anyhow::Result<()> {
    let origin = &request.origin;
    let on_file = match try_out(sitting, seat, &request.orders, origin.written) {
        Ok(on_file) => on_file,
        Err(refusal) if request.orders.reading.has_attempts() => {
            for attempt in &request.orders.reading.attempts {
                outcome.add(Part::Order, &attempt.text, Fate::Refused(refusal.clone()));
            }
            return Ok(());
        }
        Err(refusal) => {
            if request.orders.any() {
                outcome.add(Part::Order, "", Fate::Refused(refusal));
            }
            return Ok(());
        }
    };
    if request.files() && origin.trust > Trust::Unproven {
        let earlier = sitting.game.turn.slip(seat);
        if earlier.orders != on_file.weighed.slip.orders || earlier.passed != on_file.weighed.slip.passed {
            partners::tell_of_orders(sitting, actor, &on_file)?;
        }
        orders::file(sitting, seat, on_file.weighed.slip.clone(), &on_file.draft, origin.message.clone());
        floor::filing::note_source(sitting, seat, &on_file.weighed, origin);
        vacancies::welcome_back(sitting, seat);
    }
    if let Some(fault) = &on_file.weighed.checked.fault {
        hosting::gm::report_checker(sitting, seat, fault)?;
    }
    // Filing may have brought the step's close forward.
    let opening = deadline::opening(sitting, &*on_file.table, Some(seat));
    account_for(OnFile { opening, ..on_file }, outcome);
    Ok(())
}

/// What orders would come to. It changes nothing.
pub fn try_out(sitting: &Sitting, seat: &Seat, orders: &Orders, written: Time) -> Result<OnFile, Refusal> {
    let table = sitting.live_table()?.clone();
    Ok(OnFile {
        weighed: orders::weigh(sitting, seat, orders, written)?,
        opening: deadline::opening(sitting, &*table, Some(seat)),
        is_awaited: sitting.wanted().contains(seat),
        draft: orders.draft.clone(),
        seat: seat.clone(),
        table,
    })
}

/// Gives each order its fate.
pub fn account_for(on_file: OnFile, outcome: &mut Outcome) {
    for Judged { attempt, order } in &on_file.weighed.judged {
        let fate = match (order, on_file.weighed.effect) {
            (Err(why), _) => Fate::Refused(Refusal::Rules(why.clone())),
            (Ok(_), Effect::Filed | Effect::Tried) => Fate::Filed,
            (Ok(_), Effect::Overtaken) => Fate::Refused(Refusal::Overtaken),
            (Ok(_), Effect::Withheld) => Fate::Refused(Refusal::BesideFault),
        };
        outcome.add(Part::Order, &attempt.text, fate);
    }
    outcome.on_file = Some(on_file);
}

/// The message that would file what faulty lines most likely meant, with `more`. It is empty if there is none.
pub(super) fn likeliest(on_file: Option<&OnFile>, more: Vec<String>) -> Vec<String> {
    let Some(OnFile { weighed, draft, table, .. }) = on_file else { return more };
    let faults = || weighed.judged.iter().filter(|judged| judged.order.is_err());
    let mends_all = faults().all(|judged| !judged.attempt.suggestions.is_empty());
    let mended =
        |judged: &Judged| judged.order.clone().map_or_else(|_| judged.attempt.suggestions.clone(), |it| vec![it]);
    let mut lines: Vec<String> = match weighed.effect {
        Effect::Overtaken | Effect::Tried => return Vec::new(),
        _ if table.rules().is_all_or_nothing() && !mends_all => return Vec::new(),
        Effect::Withheld => weighed.judged.iter().flat_map(mended).collect(),
        Effect::Filed => faults().flat_map(mended).collect(),
    };
    lines.extend(more);
    if lines.is_empty() {
        return lines;
    }
    if draft.add || weighed.accepted() > 0 {
        lines.insert(0, "add".into());
    }
    if draft.ready == Some(true) && mends_all {
        lines.push("ready".into());
    }
    lines
}
