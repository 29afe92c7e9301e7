//! Reminders, for those who need one.

use anyhow::Result;
use chrono::SubsecRound;

use crate::engine::{Seat, Viewer};
use crate::letter::Kind;
use crate::office::Sitting;
use crate::office::record::{Answer, Game, Hold};
use crate::render::Block;
use crate::store::Time;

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
        let deadline = self.turn.deadline.filter(|_| !hold.reminded && self.is_pending(hold))?;
        let last = self.policy.reminders.iter().map(|lead| deadline - lead.0).max();
        let halfway = (hold.since + (deadline - hold.since) / 2).trunc_subsecs(0);
        Some(last.filter(|last| *last > hold.since).unwrap_or(halfway))
    }

    /// Whether held orders would still be the seat's latest for this step.
    pub fn is_pending(&self, hold: &Hold) -> bool {
        let on_file = hold.seat.as_ref().and_then(|seat| self.turn.slips.get(seat)?.written);
        let last = self.holds.iter().rfind(|other| other.urgent && other.seat == hold.seat);
        let is_last = last.is_some_and(|last| last.number == hold.number);
        is_last && !hold.overtaken && on_file.is_none_or(|written| written < hold.written)
    }
}

impl Sitting<'_> {
    pub(super) fn remind(&mut self) -> Result<()> {
        let now = self.now();
        let is_due = |time: Option<Time>| time.is_some_and(|time| time <= now);
        let holds: Vec<Hold> =
            self.game.holds.iter().filter(|hold| is_due(self.game.reminder_for(hold))).cloned().collect();
        for hold in &holds {
            self.game.holds.iter_mut().filter(|kept| kept.number == hold.number).for_each(|kept| kept.reminded = true);
            self.ask_to_confirm(hold, Kind::Reminder, None)?;
        }
        if is_due(self.game.next_lead()) {
            self.game.turn.reminded = now;
            let mut seats = self.awaited()?;
            seats.retain(|seat| !holds.iter().any(|hold| hold.seat.as_ref() == Some(seat)));
            seats.iter().try_for_each(|seat| self.remind_seat(seat, "Reminder"))?;
        }
        Ok(())
    }

    /// It is too late for them, and the clock must not be woken for them again.
    pub(super) fn forgo_reminders(&mut self) {
        self.game.turn.reminded = self.now();
        self.game.holds.iter_mut().for_each(|hold| hold.reminded = true);
    }

    pub fn remind_seat(&mut self, seat: &Seat, call: &str) -> Result<()> {
        let (title, slip) = (self.title(), self.game.turn.slip(seat));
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
        let briefing = self.table()?.outlook(&Viewer::of(seat)).briefing;
        let mut blocks = vec![Block::Text(lead), self.deadline_block(), Block::Text(briefing.wanted)];
        if !slip.orders.is_empty() {
            blocks.extend([Block::Heading("On file".into()), Block::Copy(slip.lines())]);
        } else if !briefing.examples.is_empty() {
            blocks.push(Block::Text("Just reply to this message. For example, you could send:".into()));
            blocks.push(Block::Copy(briefing.examples));
        }
        blocks.push(Block::Text(briefing.silence));
        blocks.push(Block::Text("If you mean to do nothing, reply 'pass'.".into()));
        self.tell(seat, Kind::Reminder, &format!("{call}: {state} for {title}"), blocks)
    }
}
