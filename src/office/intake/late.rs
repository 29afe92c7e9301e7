//! Orders that come after the step that they were written for has closed.

use anyhow::Result;
use chrono::TimeDelta;

use super::hearing::Hearing;
use super::{Source, Verdict, verdict};
use crate::engine::Seat;
use crate::letter::Kind;
use crate::office::Sitting;
use crate::office::letters::{Call, Command, Request};
use crate::office::record::Reason;
use crate::office::tray::Cap;
use crate::render::Block;
use crate::store::{InboxStatus, Time};

/// Mail written this soon after a step closed was meant for that step, unless steps are short.
const JUST_MISSED: TimeDelta = TimeDelta::hours(2);

impl Hearing<'_> {
    /// Orders that came after the open step closed wait until it has run, or until its deadline moves.
    pub fn step_closed(&mut self) -> Result<Option<Verdict>> {
        let game = &self.sitting.game;
        let confirms = self.says(&Command::Confirm) && self.asked_hold().is_some_and(|hold| hold.urgent);
        if self.sitting.live_table().is_err() || !(self.files() || confirms) || self.mail.source == Source::Paste {
            return Ok(None);
        }
        let received = self.mail.arrival.received;
        if game.is_ticking() && game.turn.closes().is_some_and(|closes| received > closes) && !self.has_directives {
            return verdict(InboxStatus::Waiting, "it came after the deadline, and waits for the step to run");
        }
        if game.turn.is_open() || self.seat.as_ref().is_some_and(Seat::is_gm) {
            return Ok(None);
        }
        self.revoke_shared_keys();
        let text = "Nothing has been filed. Your message is kept, and you will get its receipt when the game goes on.";
        let blocks = vec![self.sitting.deadline_block(), Block::Text(text.into())];
        let paper = self.sitting.notice(&format!("Not filed yet: {} is closed", self.sitting.title()), blocks)?;
        self.sitting.reply(&self.call(), Kind::Notice, paper, Cap::Unproven(self.from))?;
        verdict(InboxStatus::Waiting, "the step is with the GM")
    }

    pub fn too_late(&mut self) -> Result<Option<Verdict>> {
        let call = self.call();
        let missed =
            if self.files() && !self.has_directives { self.sitting.missed(&call, Some(call.written))? } else { None };
        let Some(missed) = missed else { return Ok(None) };
        if !self.request.commands.is_empty() || call.sets_password && !call.remarks.is_empty() {
            self.sitting.serve(&call, &Request { commands: self.request.commands.clone(), ..Request::default() })?;
            self.remarks.clear();
        }
        let why = format!("it was written for {missed}");
        let (hold, name) = (
            self.hold_of(Reason::Late(missed), self.from, self.request.filing.clone()),
            self.sitting.game.name.clone(),
        );
        self.hold_and_ask(hold, Cap::Acts(&name, &call.seat), &why)
    }
}

impl Sitting<'_> {
    /// The title of the step that a message's orders were meant for, if that is not the open one.
    /// `written` is `None` where no lapse of time could make them right for a later step.
    pub(super) fn missed(&self, call: &Call, written: Option<Time>) -> Result<Option<String>> {
        let turn = &self.game.turn;
        if self.live_table().is_err()
            || call.step == Some(turn.number) && !(call.superseded && self.hangs_on(&call.seat)?)
        {
            return Ok(None);
        }
        let asked = self.game.player(&call.seat).and_then(|player| player.asked.as_ref());
        let window = turn.deadline.map_or(JUST_MISSED, |deadline| ((deadline - turn.opened) / 4).min(JUST_MISSED));
        let before = |time: Time| written.is_none_or(|written| written < time);
        let just_missed = asked.filter(|asked| match call.step {
            Some(step) => step <= asked.step && before(asked.closed + window),
            None => before(asked.closed),
        });
        let out_of_turn = call.step.is_some_and(|step| step > turn.number)
            || self.hangs_on(&call.seat)? && (call.step.is_some() || turn.number > 1 && before(turn.opened));
        Ok(just_missed.map(|asked| asked.title.clone()).or_else(|| out_of_turn.then(|| "an earlier step".into())))
    }
}
