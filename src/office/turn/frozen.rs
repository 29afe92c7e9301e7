//! A step that runs a GM's code closes in two commits: one freezes its orders, and one puts its result in place. In
//! between it runs with no lock held, and the game's mail is answered.

use std::fs::File;
use std::time::Instant;

use anyhow::{Context, Result};
use chrono::TimeDelta;
use serde::Serialize;

use super::{Run, Trigger};
use crate::engine::{Event, Filing, Seat, Seed, enclosure, facts};
use crate::letter::Kind;
use crate::office::hosting::lock;
use crate::office::record::Frozen;
use crate::office::{Office, Refusal, Sitting, mailing};
use crate::render::Block;
use crate::store::{GameId, Time};

/// How long the clock leaves a step to the command that froze it, which may have been killed.
const LEFT_TO_COMMAND: TimeDelta = TimeDelta::minutes(15);

/// What a frozen step came to.
pub struct Ran {
    inputs: Inputs,
    result: Result<Run, Refusal>,
    /// Held until the result is in place.
    _lock: Option<File>,
}

/// All that a step's result depends on. Only the GM can change these once it is frozen.
#[derive(PartialEq, Serialize)]
pub(super) struct Inputs {
    rulebook: String,
    state: Option<String>,
    number: u32,
    seed: Seed,
    filing: Filing,
    prologue: Vec<Event>,
}

impl Inputs {
    pub(super) fn hash(&self) -> String {
        enclosure::hash(facts::json(self).to_string().as_bytes())
    }

    pub(super) fn of(sitting: &Sitting) -> Self {
        let turn = &sitting.game.turn;
        Self {
            rulebook: sitting.game.rulebook.clone(),
            state: sitting.table().ok().and_then(|table| table.save().ok()),
            number: turn.number,
            seed: turn.seed,
            filing: turn.filing(),
            prologue: turn.prologue.clone(),
        }
    }
}

impl Ran {
    pub(super) fn result(&self) -> Result<Run, Refusal> {
        self.result.clone()
    }

    fn of(sitting: &Sitting, lock: Option<File>) -> Self {
        Self { inputs: Inputs::of(sitting), result: super::run(sitting, sitting.game.turn.seed), _lock: lock }
    }
}

impl Office {
    /// Runs a game's step, if it is frozen and is the clock's to run. It changes nothing, and may take long.
    pub fn run_frozen(&self, game: GameId, now: Time) -> Result<Option<Ran>> {
        let is_due = |sitting: &Sitting| sitting.game.turn.frozen.as_ref().is_some_and(|frozen| frozen.due <= now);
        let sitting = self.read(game)?;
        if !is_due(&sitting) || !sitting.is_hosted() {
            return Ok(is_due(&sitting).then(|| Ran::of(&sitting, None)));
        }
        let Some(lock) = lock::take(&sitting)? else { return Ok(None) };
        // Whoever had the lock may have finished the step.
        let sitting = self.read(game)?;
        Ok(is_due(&sitting).then(|| Ran::of(&sitting, Some(lock))))
    }

    /// Has an outside engine run the step that `close` freezes. If this process is killed, the daemon runs it.
    pub(in crate::office) fn run_engine(
        &self,
        game: GameId,
        now: Time,
        close: impl Fn(&mut Sitting) -> Result<()>,
    ) -> Result<()> {
        let began = Instant::now();
        let sitting = self.read(game)?;
        let lock = lock::take(&sitting)?.ok_or_else(|| Refusal::Running(sitting.title()))?;
        self.change(game, now, |sitting| {
            thaw(sitting);
            close(sitting)
        })?;
        let ran = Ran::of(&self.read(game)?, Some(lock));
        self.commit_run(game, &ran, now + began.elapsed())?;
        ran.result.map(drop).context("Nothing was changed or sent, and the game is paused")
    }

    /// The second commit. If the GM has changed the step meanwhile it stays frozen, to be run again.
    pub fn commit_run(&self, game: GameId, ran: &Ran, now: Time) -> Result<()> {
        self.change(game, now, |sitting| {
            if Inputs::of(sitting) != ran.inputs {
                return Ok(());
            }
            let Some(frozen) = sitting.game.turn.frozen.take() else { return Ok(()) };
            let waiting = frozen.trigger.as_ref().map(|trigger| trigger.seat.clone());
            super::pause_if_refused(sitting, |sitting| super::close_with(sitting, frozen.trigger, Some(ran)))?;
            match waiting.filter(|_| sitting.game.turn.number == ran.inputs.number) {
                Some(seat) => acknowledge(sitting, &seat),
                None => Ok(()),
            }
        })
    }

    /// Does a command's work with the step frozen, if it runs a GM's code. The work's own sitting must [`thaw`] it.
    pub(in crate::office) fn while_frozen<T>(
        &self,
        game: GameId,
        step: Option<u32>,
        now: Time,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let own = Frozen { due: now + LEFT_TO_COMMAND, trigger: None };
        let has_frozen = self.change(game, now, |sitting| {
            let turn = &sitting.game.turn;
            let is_meant = sitting.is_live() && turn.is_open() && step.is_none_or(|step| step == turn.number);
            let freezes = is_meant && runs_apart(sitting)?;
            if freezes {
                sitting.game.turn.frozen = Some(own.clone());
            }
            Ok(freezes)
        })?;
        let outcome = work();
        if has_frozen && outcome.is_err() {
            self.change(game, now, |sitting| {
                thaw(sitting);
                Ok(())
            })?;
        }
        outcome
    }
}

/// For a player whose sheet was to be their one answer, when the step has failed or gone to the GM instead.
fn acknowledge(sitting: &mut Sitting, seat: &Seat) -> Result<()> {
    let title = sitting.title();
    let blocks = vec![
        Block::Text(format!("Your orders for {title} are on file. It waits for the GM, who has been told.")),
        Block::List(sitting.game.turn.slip(seat).lines()),
    ];
    mailing::tell(sitting, seat, Kind::Notice, &format!("{title} waits for the GM"), blocks)
}

/// Whether the step is frozen for an outside engine. Whatever changed it now would make the engine start again.
pub fn is_with_engine(sitting: &Sitting) -> bool {
    sitting.is_hosted() && sitting.game.turn.frozen.is_some()
}

/// The first commit of a step that the GM has closed. An outside engine never runs one within a message.
pub fn freeze_for_engine(sitting: &mut Sitting) {
    sitting.game.turn.frozen = Some(Frozen { due: sitting.now(), trigger: None });
}

fn runs_apart(sitting: &Sitting) -> Result<bool> {
    Ok(!sitting.office().store.rulebook(&sitting.game.rulebook)?.is_built_in())
}

/// The first commit, where a clock is there to make the second. Says whether the step was frozen.
pub(super) fn freeze(sitting: &mut Sitting, trigger: Option<&Trigger>) -> Result<bool> {
    let freezes = sitting.office().has_clock && runs_apart(sitting)?;
    if freezes {
        sitting.game.turn.frozen = Some(Frozen { due: sitting.now(), trigger: trigger.cloned() });
    }
    Ok(freezes)
}

/// The step is no longer about to run, and mail that waited for it is taken again.
pub fn thaw(sitting: &mut Sitting) {
    if sitting.game.turn.frozen.take().is_some() {
        sitting.tray.batch.retake_waiting = true;
    }
}
