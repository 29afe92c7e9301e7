//! Taking a step back, to run it again with the same dice or to reopen it with new ones.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result};
use serde_json::Value;

use crate::engine::{Seat, Seed, Table, Viewer, facts, words};
use crate::letter::{Address, without_addresses};
use crate::office::record::{Bulletin, Origin, Phase, Stage, StepEntry, Turn};
use crate::office::{Sitting, demand};
use crate::render::{Block, Correction};
use crate::store::EntryKind;

const MOST_CHANGES_LISTED: usize = 30;

/// The first run of a step that is being run again.
pub struct Rerun {
    reason: String,
    first_run: Box<dyn Table>,
}

impl Rerun {
    pub(super) fn of(sitting: &Sitting) -> Result<Option<Self>> {
        let Stage::Correction { reason, first_run, .. } = &sitting.game.turn.stage else { return Ok(None) };
        let first_run = sitting.rules.clone().load(first_run).map_err(Error::msg)?;
        Ok(Some(Self { reason: reason.clone(), first_run }))
    }

    pub(super) fn correction(&self, table: &dyn Table, viewer: &Viewer) -> Correction {
        let (before, after) = (self.first_run.facts(viewer), table.facts(viewer));
        let before: BTreeMap<String, &Value> = facts::leaves(&before).into_iter().collect();
        let differs = |(path, now): (String, &Value)| {
            let was = before.get(&path).filter(|was| **was != now)?;
            Some(format!("{path} is {}, not {}.", facts::plain(now), facts::plain(was)))
        };
        let mut changes: Vec<String> = facts::leaves(&after).into_iter().filter_map(differs).collect();
        match changes.len().checked_sub(MOST_CHANGES_LISTED) {
            _ if changes.is_empty() => changes.push("Nothing that you can see came out differently.".into()),
            Some(more @ 1..) => drop(changes.splice(MOST_CHANGES_LISTED.., [format!("And {more} more.")])),
            _ => {}
        }
        Correction { reason: format!("The GM's reason: {}", self.reason), changes }
    }
}

impl Sitting<'_> {
    pub fn undo(&mut self, reason: &str, gm: Option<&Address>) -> Result<()> {
        let (step, batch) = (self.last_step(), &self.tray.batch);
        demand!(step > 0, "No step has run yet, so there is nothing to undo.");
        let settled = batch.undo.is_none() && batch.journal.iter().all(|row| row.state.is_none());
        demand!(settled, "Send 'undo' in a message of its own.");
        let (entry, first_run) = self.steps_from(step)?.pop().context("The step is missing from the journal")?;
        let StepEntry { turn, chapter, origin, rulebook, bulletin, reported, misses, .. } = entry;
        let ran = matches!(origin, Origin::Orders);
        self.rules = self.office().rules(&rulebook)?;
        self.lay(self.rules.clone().load(&self.state_before(step, ran)?).map_err(Error::msg)?)?;
        let reason = without_addresses(if reason.trim().is_empty() { "none was given." } else { reason.trim() });
        let was_paused = match self.game.turn.stage {
            Stage::Correction { was_paused, .. } => was_paused,
            _ => self.game.phase == Phase::Paused,
        };
        let stage = Stage::Correction { reason: reason.clone(), first_run: first_run.unwrap_or_default(), was_paused };
        let prologue = if ran { turn.prologue.clone() } else { Vec::new() };
        let following = std::mem::replace(&mut self.game.turn, Turn { stage, early: None, prologue, ..turn });
        if self.game.phase != Phase::Over {
            self.game.shelved.push(Turn { prologue: Vec::new(), ..following });
        }
        (self.game.phase, self.game.ended, self.game.rulebook) = (Phase::Paused, None, rulebook);
        self.take_back_reports(step, bulletin, &reported);
        for player in &mut self.game.players {
            player.misses = player.misses.min(misses.get(&player.seat).copied().unwrap_or(0));
            player.removed.take_if(|during| *during > step || *during == step && !ran);
        }
        self.record(gm, format!("Undid {}. Reason: {reason}", chapter.title))?;
        self.game
            .bulletin
            .note(format!("The GM took back {}, with any facts set or seats removed after it.", chapter.title));
        Ok(())
    }

    /// The state from which a step ran or, if an intervention ended the game, the state before that.
    fn state_before(&self, step: u32, ran: bool) -> Result<String> {
        let journal = self.office().store.journal(self.id)?;
        let earlier =
            journal.into_iter().filter(|row| row.step < step || ran && row.step == step && row.kind != EntryKind::Step);
        earlier
            .filter(|row| !row.undone)
            .filter_map(|row| row.state)
            .next_back()
            .context("The journal has no earlier state")
    }

    /// What the step's digest carried goes back in the bulletin, ahead of what has come since.
    fn take_back_reports(&mut self, step: u32, mut bulletin: Bulletin, reported: &BTreeMap<Seat, u32>) {
        self.tray.batch.undo = Some(step);
        for player in &mut self.game.players {
            player.reported = reported.get(&player.seat).copied().unwrap_or(0).min(player.reported);
        }
        let since = std::mem::take(&mut self.game.bulletin);
        if since.since >= step {
            bulletin.press.extend(since.press);
            bulletin.story.extend(since.story);
            bulletin.notes.extend(since.notes);
            self.game.bulletin = bulletin;
        } else {
            self.game.bulletin = since;
        }
    }

    /// Gives a closed step back to the players. They or the GM have seen its dice, so it gets new ones.
    pub fn reopen(&mut self, gm: Option<&Address>) -> Result<()> {
        let title = self.live_table()?.step().title;
        demand!(!self.game.turn.is_open(), "{title} is open already. To go back a step, undo it first.");
        let why = match &self.game.turn.stage {
            Stage::Correction { reason, .. } => format!("Please forget its results. The GM's reason: {reason}"),
            _ => "Its results had not been sent.".into(),
        };
        let seen = self.game.shelved.iter_mut().chain([&mut self.game.turn]).filter(|turn| !turn.is_open());
        for turn in seen {
            (turn.stage, turn.seed, turn.early) = (Stage::Open, Seed::draw(&mut rand::rng()), None);
            turn.slips.values_mut().for_each(|slip| (slip.ready, slip.answers) = (false, false));
        }
        let number = self.game.turn.number;
        self.game.players.iter_mut().for_each(|player| drop(player.asked.take_if(|asked| asked.step >= number)));
        (self.game.phase, self.game.turn.opened) = (Phase::Running, self.now());
        self.set_deadline(self.fresh_deadline()?);
        self.record(gm, format!("Reopened {title}, with a new seed."))?;
        self.game.bulletin.note(format!("The GM reopened {title}, with new dice."));
        let blocks = vec![
            Block::Text(format!("The GM has reopened {title}. {why}")),
            Block::Text("Your orders for it are still on file, and you can change them by replying.".into()),
            self.deadline_block(),
            Block::Text("It will be played with new dice, from a seed with this hash:".into()),
            Block::Copy(vec![self.game.turn.seed.hash()]),
        ];
        self.tell_players(&format!("{title} is open again"), blocks)
    }

    /// Checks again the orders that were sent for the open step before the one before it was corrected.
    pub(super) fn keep_shelved_orders(&mut self) -> Result<()> {
        let title = self.title();
        let struck = self.check_again()?;
        for (seat, slip) in &mut self.game.turn.slips {
            // They were written on other results, so they must not hurry the step.
            (slip.ready, slip.answers) = (false, false);
            let Some(player) = self.game.players.iter_mut().find(|player| player.seat == *seat) else { continue };
            if !slip.orders.is_empty() {
                player.notes.push(format!("Still on file for {title}: {}.", words::list(slip.lines())));
            }
            let struck = struck.get(seat).into_iter().flatten();
            player.notes.extend(struck.map(|line| format!("No longer on file: {}. {}", line.line, line.note)));
        }
        Ok(())
    }
}
