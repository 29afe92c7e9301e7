//! What a reader can fetch beyond their reports: the map, and the dice.

use anyhow::Result;

use super::record::Phase;
use super::turn::reports;
use super::{Actor, Decided, Paper, Refusal, Sitting, demand};
use crate::engine::{Secrecy, Viewer};
use crate::render::{Chapter, Report};

/// How many steps `dice` goes back.
const LATEST_STEPS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Latest,
    WholeGame,
}

pub fn map(sitting: &mut Sitting, actor: &Actor) -> Decided<Paper> {
    demand!(!sitting.is_hosted(), Refusal::EnginesOwn("map"));
    let seat = actor.seat().filter(|seat| !seat.is_gm() && actor.may_see(seat, sitting));
    let report = reports::present(sitting, &**sitting.table()?, seat.map_or(Viewer::Public, Viewer::Seat));
    let paper = sitting.tray.paper(sitting.office().templates.atlas(&report))?;
    Ok(Paper { subject: "The map".into(), ..paper })
}

pub fn dice(sitting: &mut Sitting, reach: Reach) -> Decided<Paper> {
    demand!(!sitting.is_hosted(), Refusal::EnginesOwn("dice"));
    let mut chapters = provable(sitting, 0)?;
    let earlier = if reach == Reach::Latest { chapters.len().saturating_sub(LATEST_STEPS) } else { 0 };
    chapters.drain(..earlier);
    let mut report = Report { chapters: &chapters, ..reports::present(sitting, &**sitting.table()?, Viewer::Public) };
    report.notes.extend((earlier > 0).then(|| "These are the latest. Reply 'dice all' for the whole game.".into()));
    let paper = sitting.tray.paper(sitting.office().templates.dice(&report))?;
    Ok(Paper { subject: "The dice".into(), ..paper })
}

/// What follows the kept copy of a digest: the rolls of the steps after `since`, and any seeds that were secret till now.
pub fn rolls_since(sitting: &mut Sitting, since: u32) -> Result<Paper> {
    let unseals = sitting.game.phase == Phase::Over && sitting.rules.about().secrecy == Secrecy::Hidden;
    let chapters = provable(sitting, if unseals { 0 } else { since + 1 })?;
    let report = Report { chapters: &chapters, ..reports::present(sitting, &**sitting.table()?, Viewer::Public) };
    sitting.tray.paper(sitting.office().templates.rolls(&report))
}

/// The steps from `first` on that have a roll or a seed to show.
pub fn provable(sitting: &Sitting, first: u32) -> Result<Vec<Chapter>> {
    let is_open = sitting.rules.about().secrecy == Secrecy::Open;
    let is_over = sitting.game.phase == Phase::Over;
    let has_proof = |chapter: &Chapter| is_open || chapter.rolls.iter().any(|roll| roll.public || is_over);
    // The GM's step may have taken over the seed of the players' step before it, and that seed is still secret.
    let is_spent = |chapter: &Chapter| is_over || chapter.seed != sitting.game.turn.seed;
    let chapters = sitting.steps_from(first)?.into_iter().map(|(entry, _)| entry.chapter);
    Ok(chapters.filter(|chapter| has_proof(chapter) && is_spent(chapter)).collect())
}
