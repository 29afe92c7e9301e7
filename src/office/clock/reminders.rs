//! Reminders, for those who need one.

use anyhow::Result;
use chrono::{SubsecRound, TimeDelta};

use super::deadline;
use crate::engine::{Seat, Viewer};
use crate::letter::Kind;
use crate::office::record::{Answer, Game, Hold};
use crate::office::{Sitting, holds, mailing};
use crate::render::Block;
use crate::store::Time;

/// How long held orders wait for their question, when a cap kept it from being put at once.
const ASKING_DELAY: TimeDelta = TimeDelta::hours(1);

impl Game {
    pub(super) fn next_reminder(&self) -> Option<Time> {
        self.holds.iter().filter_map(|hold| self.reminder_for(hold)).chain(self.next_lead()).min()
    }

    fn next_lead(&self) -> Option<Time> {
        let deadline = self.turn.deadline?;
        self.policy.reminders.iter().map(|lead| deadline - lead.0).filter(|time| *time > self.turn.reminded).min()
    }

    /// Held orders are recalled with the last reminder or, if they came after it, halfway to the deadline.
    fn reminder_for(&self, hold: &Hold) -> Option<Time> {
        if hold.reminded || !self.is_pending(hold) {
            return None;
        }
        let unasked = hold.unasked.then(|| hold.since + ASKING_DELAY);
        let Some(deadline) = self.turn.deadline else { return unasked };
        let last = self.policy.reminders.iter().map(|lead| deadline - lead.0).max();
        let halfway = (hold.since + (deadline - hold.since) / 2).trunc_subsecs(0);
        let usual = last.filter(|last| *last > hold.since).unwrap_or(halfway);
        Some(unasked.map_or(usual, |unasked| unasked.min(usual)))
    }

    /// Whether held orders would still be the seat's latest for this step.
    pub fn is_pending(&self, hold: &Hold) -> bool {
        let on_file = hold.seat.as_ref().and_then(|seat| self.turn.slips.get(seat)?.written);
        let last = self.holds.iter().rfind(|other| other.urgent && other.seat == hold.seat);
        let is_last = last.is_some_and(|last| last.number == hold.number);
        is_last && !hold.overtaken && on_file.is_none_or(|written| written < hold.written)
    }
}

pub(super) fn send_due(sitting: &mut Sitting) -> Result<()> {
    let now = sitting.now();
    let is_due = |time: Option<Time>| time.is_some_and(|time| time <= now);
    let due = sitting.game.holds.iter().filter(|hold| is_due(sitting.game.reminder_for(hold)));
    let due: Vec<Hold> = due.cloned().collect();
    for hold in &due {
        if let Some(kept) = sitting.game.hold_mut(hold.number) {
            kept.reminded = true;
            kept.unasked = false;
        }
        holds::ask(sitting, hold, Kind::Reminder)?;
    }
    if is_due(sitting.game.next_lead()) {
        sitting.game.turn.reminded = now;
        for seat in sitting.wanted().iter().filter(|seat| due.iter().all(|hold| hold.seat.as_ref() != Some(seat))) {
            remind(sitting, seat, "Reminder")?;
        }
    }
    Ok(())
}

/// It is too late for reminders, and the clock must not be woken for them again.
pub(super) fn forgo(sitting: &mut Sitting) {
    sitting.game.turn.reminded = sitting.now();
    for hold in &mut sitting.game.holds {
        hold.reminded = true;
    }
}

/// Reminds a seat that has not answered the open step. `call` opens the subject.
pub fn remind(sitting: &mut Sitting, seat: &Seat, call: &str) -> Result<()> {
    let title = sitting.title();
    let slip = sitting.game.turn.slip(seat);
    let (state, lead) = match slip.answer() {
        Answer::Given | Answer::Passed => return Ok(()),
        Answer::Silent => ("no orders yet", format!("You have no orders on file for {title}.")),
        Answer::Partial => ("an answer is still wanted", format!("Your orders on file do not answer {title}.")),
        Answer::Faulty => (
            "your orders need mending",
            "A line in your last message was not accepted. Send your orders again, or reply 'ready' if you are \
             content as things stand."
                .into(),
        ),
    };
    let briefing = sitting.table()?.outlook(&Viewer::of(seat)).briefing;
    let mut blocks = vec![Block::Text(lead), deadline::block_for(sitting, Some(seat)), Block::Text(briefing.wanted)];
    if !slip.orders.is_empty() {
        blocks.extend([Block::Heading("On file".into()), Block::Copy(slip.lines())]);
    } else if !briefing.examples.is_empty() {
        blocks.push(Block::Text("Just reply to this message. For example, you could send:".into()));
        blocks.push(Block::Copy(briefing.examples));
    }
    match sitting.game.player(seat).map(|player| &player.plans.standing).filter(|standing| !standing.is_empty()) {
        Some(standing) if slip.answer() == Answer::Silent => {
            blocks.extend([
                Block::Text("If you send nothing, your standing orders run:".into()),
                Block::Copy(standing.clone()),
            ]);
        }
        _ => blocks.push(Block::Text(briefing.silence)),
    }
    blocks.push(Block::Text("If you mean to do nothing, reply 'pass'.".into()));
    mailing::tell(sitting, seat, Kind::Reminder, &format!("{call}: {state} for {title}"), blocks)
}
