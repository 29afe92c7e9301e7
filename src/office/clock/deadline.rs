//! When the open step closes: its deadline, running early, and absences.

use anyhow::Result;
use chrono::{DurationRound, TimeDelta};

use crate::engine::{Close, Seat};
use crate::office::record::when::{self, Span};
use crate::office::record::{Answer, Phase};
use crate::office::{Sitting, demand, refusal};
use crate::render::{Block, Opening};
use crate::store::Time;

/// Players read deadlines to the minute.
pub fn rounded_up(time: Time) -> Time {
    time.duration_round_up(TimeDelta::minutes(1)).unwrap_or(time)
}

impl Sitting<'_> {
    /// Those whom the open step awaits, and who could answer.
    pub fn awaited(&self) -> Result<Vec<Seat>> {
        Ok(self.table()?.step().awaiting.into_iter().filter(|seat| self.game.is_manned(seat)).collect())
    }

    /// The deadline that the open step would have if it opened now.
    pub fn fresh_deadline(&self) -> Result<Option<Time>> {
        let (now, step) = (self.now(), self.table()?.step());
        let returns = step.awaiting.iter().filter_map(|seat| self.game.player(seat)?.away_until);
        let back = returns.max().unwrap_or(now);
        Ok(match step.limit.filter(|_| self.game.policy.time_limits) {
            Some(limit) => Some((now + Span::from(limit).0).max(back)),
            None => self.game.policy.scheduled(now, back),
        })
    }

    pub fn set_deadline(&mut self, deadline: Option<Time>) {
        let (now, turn) = (self.now(), &mut self.game.turn);
        (turn.deadline, turn.chosen, turn.announced, turn.reminded) = (deadline, false, now, now);
        self.tray.batch.retake_waiting = true;
    }

    /// Sets the deadline, and tells the players.
    pub fn move_deadline(&mut self, deadline: Option<Time>, why: &str) -> Result<()> {
        self.set_deadline(deadline);
        let standing = Block::Text("Orders on file still stand, and you can change them until then.".into());
        let blocks = vec![Block::Text(why.into()), self.deadline_block(), standing];
        self.tell_players(&format!("New deadline for {}", self.title()), blocks)
    }

    pub fn deadline_block(&self) -> Block {
        let (title, early) = (self.title(), self.game.turn.early);
        Block::Text(match (self.game.phase, self.game.deadline()) {
            (Phase::Forming, _) => "The game has not started yet.".into(),
            (Phase::Over, _) => "The game is over.".into(),
            _ if !self.game.turn.is_open() => format!("{title} is closed, and with the GM."),
            (Phase::Paused, _) => format!("The game is paused, so {title} has no deadline for now."),
            _ if let Some(early) = early.filter(|_| early == self.game.turn.closes()) => {
                format!("Nobody is left to wait for, so {title} runs early: {}.", self.game.tell_time(early))
            }
            (_, Some(deadline)) => format!("The deadline for {title} is {}.", self.game.tell_time(deadline)),
            (_, None) => format!("{title} has no fixed deadline."),
        })
    }

    pub fn opening(&self) -> Result<Opening> {
        let step = self.table()?.step();
        Ok(Opening {
            number: self.game.turn.number,
            title: step.title,
            deadline: self.game.turn.closes().filter(|_| self.game.is_ticking()).map(|time| self.game.tell_time(time)),
            runs_when_answered: step.close == Close::WhenAnswered && self.game.is_ticking(),
            seed_hash: self.game.turn.seed.hash(),
        })
    }

    /// Sets or clears the time at which the step runs early. Each change of orders starts the cooling-off again.
    pub fn reconsider_early(&mut self) -> Result<()> {
        let (step, awaited) = (self.table()?.step(), self.awaited()?);
        let slips: Vec<_> = awaited.iter().map(|seat| self.game.turn.slip(seat)).collect();
        let answered = slips.iter().all(|slip| matches!(slip.answer(), Answer::Given | Answer::Passed));
        let ready = self.game.policy.early && !slips.is_empty() && slips.iter().all(|slip| slip.ready);
        let early = answered && (ready || step.close == Close::WhenAnswered) && !self.game.seats().is_empty();
        let wait = if awaited.len() > 1 { self.game.policy.cooling_off.0 } else { TimeDelta::zero() };
        self.game.turn.early = early.then(|| self.now() + wait);
        self.tray.batch.retake_waiting |= self.game.is_ticking();
        Ok(())
    }

    /// Whether a good answer from this seat would run the step there and then.
    pub fn hangs_on(&self, seat: &Seat) -> Result<bool> {
        let alone = self.awaited()? == std::slice::from_ref(seat);
        Ok(alone && self.game.is_ticking() && self.table()?.step().close == Close::WhenAnswered)
    }

    /// Grants a player's absence, and says what came of it.
    pub fn grant_absence(&mut self, seat: &Seat, typed: &str) -> Result<String> {
        self.live_table()?;
        let (now, cap) = (self.now(), self.game.policy.absence);
        demand!(!cap.0.is_zero(), "This game allows no absences. To ask the GM, write 'gm' and your message below it.");
        let until = when::absence(typed, now, self.game.policy.timezone).filter(|until| *until > now);
        let until = until.ok_or_else(|| refusal("Say how long, as in 'away 5 days' or 'away until 2027-01-10'."))?;
        let player = self.game.player_mut(seat).ok_or_else(|| refusal("Only a player can be away."))?;
        let longer = (until - player.away_until.unwrap_or(now).max(now)).num_seconds().max(0);
        let left = Span(TimeDelta::hours((cap.0.num_seconds() - player.away_seconds).max(0) / 3600));
        demand!(
            player.away_seconds + longer <= cap.0.num_seconds(),
            "That is too long. Each player may be away for {cap} in all, and you have {left} left."
        );
        player.away_seconds += longer;
        player.away_until = player.away_until.max(Some(until));
        let back = self.game.tell_time(until);
        self.record(None, format!("{seat} is away until {back}."))?;
        let awaited = self.awaited()?.contains(seat);
        if awaited && self.game.turn.is_open() && self.game.turn.deadline.is_some_and(|deadline| deadline < until) {
            let deadline = self.fresh_deadline()?.max(Some(until));
            self.move_deadline(deadline, &format!("{seat} is away, and the game will wait."))?;
            self.game.bulletin.note(format!("The deadline for {} was moved, as {seat} was away.", self.title()));
        }
        Ok(format!("You are away until {back}. No deadline of yours will fall before then."))
    }
}
