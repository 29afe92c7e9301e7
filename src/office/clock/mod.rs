//! What time alone brings about: reminders, digests and deadlines.

mod deadline;
mod reminders;

use anyhow::Result;
use chrono::TimeDelta;

use super::record::when::Span;
use super::record::{Answer, Game};
use super::{Office, Sitting};
use crate::render::Block;
use crate::store::{GameId, InboxId, Time};

/// An outage that ended this shortly before a deadline still left nobody time to act.
const NO_TIME: TimeDelta = TimeDelta::minutes(5);

/// What the daemon knows of the world outside.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// All mail that had come by then has been taken.
    pub drained: Option<Time>,
    /// All but these, which are for other games.
    pub elsewhere: Vec<InboxId>,
    /// The latest long stretch in which players could not play, or over which the clock jumped.
    pub outage: Option<(Time, Time)>,
}

impl Office {
    /// Does what is due in one game. It runs one step at most.
    pub fn attend(&self, game: GameId, watch: &Watch, now: Time) -> Result<()> {
        let watch = self.with_forum(game, watch.clone())?;
        self.sit(game, now, |sitting| sitting.attend(&watch))
    }
}

impl Game {
    /// When the clock must next attend to it.
    pub fn wake(&self) -> Option<Time> {
        let times = [self.turn.closes(), self.next_reminder(), self.bulletin.due];
        times.into_iter().flatten().min().filter(|_| self.is_ticking())
    }
}

impl Sitting<'_> {
    fn attend(&mut self, watch: &Watch) -> Result<()> {
        if !self.game.is_ticking() {
            return Ok(());
        }
        let now = self.now();
        match self.game.turn.closes().filter(|closes| *closes <= now) {
            Some(closes) if watch.drained.is_some_and(|drained| drained >= closes) => self.reach_close(watch)?,
            Some(_) => self.forgo_reminders(),
            None => self.remind()?,
        }
        if self.game.is_ticking() && self.game.bulletin.due.is_some_and(|due| due <= now) {
            self.send_digest(None)?;
        }
        Ok(())
    }

    fn reach_close(&mut self, watch: &Watch) -> Result<()> {
        let early = self.game.turn.early.is_some_and(|early| early <= self.now());
        if !early && let Some(lost) = self.time_lost(watch, self.office().store.rhythm()?) {
            return self.make_up_for(lost);
        }
        if !early && (self.wait_for_paste()? || self.grant_grace()?) {
            return Ok(());
        }
        self.close_or_pause(None)
    }

    /// How long an outage that ran into the deadline lasted. To be long overdue is one, whatever the cause,
    /// once the usual time between runs from cron is allowed for.
    fn time_lost(&self, watch: &Watch, rhythm: TimeDelta) -> Option<TimeDelta> {
        let (turn, limit) = (&self.game.turn, Span::from(self.office().config.limits.outage).0);
        let deadline = turn.deadline?;
        let reaching = watch.outage.filter(|(_, ended)| *ended >= deadline - NO_TIME);
        let outage = reaching.map(|(began, ended)| ended - began.max(turn.announced));
        outage.into_iter().chain([self.now() - deadline - rhythm]).max().filter(|lost| *lost > limit)
    }

    fn make_up_for(&mut self, lost: TimeDelta) -> Result<()> {
        let deadline = deadline::rounded_up(self.now() + lost.clamp(TimeDelta::hours(1), TimeDelta::days(1)));
        let means = if self.has_thread { "forum or mail" } else { "mail" };
        let why = &format!("The game's {means} was out of action around the deadline, so nothing has been run.");
        self.move_deadline(Some(deadline), why)?;
        let news = format!("The deadline for {} was extended after an outage.", self.title());
        self.record(None, &news)?;
        let blocks = vec![Block::Text(why.into()), self.deadline_block(), Block::Text("You need do nothing.".into())];
        self.tell_gms("Deadline extended after an outage", blocks)?;
        self.game.bulletin.note(news);
        Ok(())
    }

    /// Waits once more, if the GM allows that and someone has nothing on file.
    fn grant_grace(&mut self) -> Result<bool> {
        let grace = self.game.policy.grace.0;
        let mut missing = self.awaited()?;
        missing.retain(|seat| {
            let slip = self.game.turn.slip(seat);
            !seat.is_gm() && slip.orders.is_empty() && slip.answer() != Answer::Passed
        });
        if grace.is_zero() || self.game.turn.graced || missing.is_empty() {
            return Ok(false);
        }
        self.set_deadline(Some(self.now() + grace));
        self.game.turn.graced = true;
        missing.iter().try_for_each(|seat| self.remind_seat(seat, "Last call"))?;
        Ok(true)
    }
}
