//! Taking a step back, to run it again with the same dice or to reopen it with new ones.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result};
use serde_json::Value;

use crate::engine::{Seat, Seed, Table, Viewer, facts, words};
use crate::letter::without_addresses;
use crate::office::clock::deadline;
use crate::office::record::{Bulletin, Origin, Phase, Stage, StepEntry, Turn};
use crate::office::{Actor, Decided, Refusal, Sitting, demand, mailing, orders, seating};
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
        let reason = format!("The GM's reason: {}", self.reason);
        let (Ok(first_run), Ok(model)) = (self.first_run.model(), table.model()) else {
            return Correction { reason, changes: vec!["Use this report and its files in place of the first.".into()] };
        };
        let before = first_run.facts(viewer);
        let after = model.facts(viewer);
        let before: BTreeMap<String, &Value> = facts::leaves(&before).into_iter().collect();
        let differs = |(path, now): (String, &Value)| {
            let was = before.get(&path).filter(|was| **was != now)?;
            Some(format!(
                "{}: now {} (it was {}).",
                words::capitalised(&facts::called(&path)),
                facts::spoken(now),
                facts::spoken(was)
            ))
        };
        let mut changes: Vec<String> = facts::leaves(&after).into_iter().filter_map(differs).collect();
        match changes.len().checked_sub(MOST_CHANGES_LISTED) {
            _ if changes.is_empty() => changes.push("Nothing that you can see came out differently.".into()),
            Some(more @ 1..) => drop(changes.splice(MOST_CHANGES_LISTED.., [format!("And {more} more.")])),
            _ => {}
        }
        Correction { reason, changes }
    }
}

pub fn undo(sitting: &mut Sitting, reason: &str, gm: &Actor) -> Decided<()> {
    let step = sitting.game.last_step();
    demand!(step > 0, Refusal::NothingToUndo);
    let batch = &sitting.tray.batch;
    demand!(batch.undo.is_none() && batch.journal.iter().all(|row| row.state.is_none()), Refusal::UndoNotAlone);
    let (entry, first_run) = sitting.steps_from(step)?.pop().context("The step is missing from the journal")?;
    let StepEntry { turn, chapter, origin, rulebook, bulletin, reported, misses, .. } = entry;
    let ran = matches!(origin, Origin::Orders);
    sitting.rules = sitting.office().rules(&rulebook)?;
    let table = sitting.rules.clone().load(&state_before(sitting, step, ran)?).map_err(Error::msg)?;
    sitting.replace_table(table)?;

    let game = &mut sitting.game;
    let reason = without_addresses(if reason.trim().is_empty() { "none was given." } else { reason.trim() });
    let was_paused = match game.turn.stage {
        Stage::Correction { was_paused, .. } => was_paused,
        _ => game.phase == Phase::Paused,
    };
    let stage = Stage::Correction { reason: reason.clone(), first_run: first_run.unwrap_or_default(), was_paused };
    let prologue = if ran { turn.prologue.clone() } else { Vec::new() };
    let following = std::mem::replace(&mut game.turn, Turn { stage, early: None, prologue, ..turn });
    if game.phase != Phase::Over {
        game.shelved.push(Turn { prologue: Vec::new(), ..following });
    }
    game.phase = Phase::Paused;
    game.ended = None;
    game.rulebook = rulebook;
    for player in &mut game.players {
        player.misses = player.misses.min(misses.get(&player.seat).copied().unwrap_or(0));
        player.removed.take_if(|during| *during > step || *during == step && !ran);
    }
    take_back_reports(sitting, step, bulletin, &reported);
    sitting.record(gm, format!("Undid {}. Reason: {reason}", chapter.title))?;
    let note = format!("The GM took back {}, with any facts set or seats removed after it.", chapter.title);
    sitting.game.bulletin.note(note);
    seating::seat_again(sitting, gm)
}

/// The state from which a step ran or, if an intervention ended the game, the state before that.
fn state_before(sitting: &Sitting, step: u32, ran: bool) -> Result<String> {
    let journal = sitting.office().store.journal(sitting.id)?;
    for row in journal.rev() {
        let row = row?;
        let is_earlier = row.step < step || ran && row.step == step && row.kind != EntryKind::Step;
        if let Some(state) = row.state.filter(|_| is_earlier && !row.undone) {
            return Ok(state);
        }
    }
    anyhow::bail!("The journal has no earlier state")
}

/// What the step's digest carried goes back in the bulletin, ahead of what has come since.
fn take_back_reports(sitting: &mut Sitting, step: u32, mut bulletin: Bulletin, reported: &BTreeMap<Seat, u32>) {
    sitting.tray.batch.undo = Some(step);
    for player in &mut sitting.game.players {
        player.reported = reported.get(&player.seat).copied().unwrap_or(0).min(player.reported);
    }
    let since = &mut sitting.game.bulletin;
    if since.since >= step {
        bulletin.press.append(&mut since.press);
        bulletin.story.append(&mut since.story);
        bulletin.notes.append(&mut since.notes);
        *since = bulletin;
    }
}

/// Gives a closed step back to the players. They or the GM have seen its dice, so it gets new ones.
pub fn reopen(sitting: &mut Sitting, gm: &Actor) -> Decided<()> {
    let title = sitting.live_table()?.step().title;
    demand!(!sitting.game.turn.is_open(), Refusal::AlreadyOpen(title));
    demand!(!sitting.game.turn.floor.is_decided(), Refusal::StillDecided(title));
    let game = &mut sitting.game;
    let why = match &game.turn.stage {
        Stage::Correction { reason, .. } => format!("Please forget its results. The GM's reason: {reason}"),
        _ => "Its results had not been sent.".into(),
    };
    for turn in game.shelved.iter_mut().chain([&mut game.turn]).filter(|turn| !turn.is_open()) {
        turn.stage = Stage::Open;
        turn.seed = Seed::draw(&mut rand::rng());
        turn.early = None;
        turn.slips.values_mut().for_each(|slip| slip.unanswer());
    }
    for player in &mut game.players {
        player.asked.take_if(|asked| asked.step >= game.turn.number);
    }
    game.phase = Phase::Running;
    game.turn.opened = sitting.tray.now;
    game.bulletin.note(format!("The GM reopened {title}, with new dice."));
    deadline::set(sitting, deadline::fresh(sitting));
    sitting.record(gm, format!("Reopened {title}, with a new seed."))?;
    let blocks = vec![
        Block::Text(format!("The GM has reopened {title}. {why}")),
        Block::Text("Your orders for it are still on file, and you can change them by replying.".into()),
        deadline::block(sitting),
        Block::Text("It will be played with new dice, from a seed with this hash:".into()),
        Block::Copy(vec![sitting.game.turn.seed.hash()]),
    ];
    Ok(mailing::tell_players(sitting, &format!("{title} is open again"), blocks)?)
}

/// Checks again the orders that were sent for the open step before the one before it was corrected.
pub(super) fn keep_shelved_orders(sitting: &mut Sitting) {
    let title = sitting.title();
    let struck = orders::check_again(sitting);
    let game = &mut sitting.game;
    for (seat, slip) in &mut game.turn.slips {
        // They were written on other results, so they must not hurry the step.
        slip.unanswer();
        let Some(player) = game.players.iter_mut().find(|player| player.seat == *seat) else { continue };
        if !slip.orders.is_empty() {
            player.notes.push(format!("Still on file for {title}: {}.", words::list(slip.lines())));
        }
        let struck = struck.get(seat).into_iter().flatten();
        player.notes.extend(struck.map(|order| format!("No longer on file: {}. {}", order.line, order.why)));
    }
}
