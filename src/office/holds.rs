//! Keeps what waits for someone's `yes`, and lets it lapse.

use anyhow::Result;
use chrono::TimeDelta;

use super::mailing::{self, Ties};
use super::record::{Hold, Reason};
use super::{Sitting, wording};
use crate::engine::Seat;
use crate::letter::Kind;
use crate::store::{InboxStatus, Settlement};

const LONGEST_HOLD: TimeDelta = TimeDelta::days(30);
const MOST_FOR_A_SEAT: usize = 12;
const MOST_FOR_NEWCOMERS: usize = 200;

/// Numbers a hold and keeps it, making room if need be.
pub fn keep(sitting: &mut Sitting, hold: Hold) -> Hold {
    let stale = sitting.now() - LONGEST_HOLD;
    let most = if hold.seat.is_some() { MOST_FOR_A_SEAT } else { MOST_FOR_NEWCOMERS };
    // Only like makes room for like, so that forged mail cannot crowd out what the player has been asked about.
    let kind = |hold: &Hold| (hold.seat.clone(), hold.unasked, hold.reason == Reason::Suggestion);
    let mut alike = sitting.game.holds.iter().rev().filter(|other| kind(other) == kind(&hold));
    let crowding = alike.nth(most - 1).map(|other| other.number);
    lapse(sitting, "it was never confirmed", |other| other.since < stale || Some(other.number) == crowding);
    sitting.game.held += 1;
    let hold = Hold { number: sitting.game.held, ..hold };
    sitting.game.holds.push(hold.clone());
    hold
}

pub fn lapse(sitting: &mut Sitting, why: &str, lapses: impl Fn(&Hold) -> bool) {
    release(sitting, InboxStatus::Dropped, why, lapses);
}

pub fn release(sitting: &mut Sitting, status: InboxStatus, why: &str, released: impl Fn(&Hold) -> bool) {
    for hold in sitting.game.holds.extract_if(.., |hold| released(hold)) {
        let notable = hold.seat.is_some() && status != InboxStatus::Accepted;
        let why = format!("held: {why}");
        let settlement =
            hold.message.map(|id| Settlement { id, fate: status, why, sender: None, erase: false, notable });
        sitting.tray.batch.released.extend(settlement);
    }
}

/// A step that awaited this seat has run. Says whether held orders would have counted in it.
pub fn overtake(sitting: &mut Sitting, seat: &Seat) -> bool {
    let is_seats = |hold: &Hold| hold.has_orders() && hold.seat.as_ref() == Some(seat);
    let unconfirmed = sitting.game.holds.iter().any(|hold| is_seats(hold) && sitting.game.is_pending(hold));
    lapse(sitting, "it was never confirmed", |hold| is_seats(hold) && hold.overtaken);
    for hold in sitting.game.holds.iter_mut().filter(|hold| is_seats(hold)) {
        hold.overtaken = true;
    }
    unconfirmed
}

/// Puts a hold's question in a mail that answers none.
pub fn ask(sitting: &mut Sitting, hold: &Hold, kind: Kind) -> Result<()> {
    let mut paper = wording::question(sitting, hold, None, &[])?;
    if kind == Kind::Reminder {
        paper.subject = mailing::subject(sitting, "Reminder: your orders are not filed yet. Reply confirm");
    }
    let ties = Ties { hold: Some(hold.number), ..Ties::default() };
    mailing::send(sitting, &hold.address, hold.seat.as_ref(), kind, &paper, ties);
    Ok(())
}
