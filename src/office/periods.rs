//! Finds the step that someone means by a number or a title.

use anyhow::Result;

use super::record::Period;
use super::{Decided, Office, Refusal, Sitting};
use crate::store::GameId;

/// Which step a title means, where several have it.
#[derive(Clone, Copy, PartialEq)]
pub enum Tense {
    Open,
    /// The last that has run.
    Past,
}

pub fn open(sitting: &Sitting) -> Period {
    Period::of(&sitting.title(), sitting.game.turn.number)
}

pub fn step_named(sitting: &Sitting, named: &Period, tense: Tense) -> Decided<u32> {
    let open = open(sitting);
    // "Turn 4" serves for "Day 4".
    let is_meant = |period: &Period| period.number == named.number && [&period.unit, "turn"].contains(&&*named.unit);
    if named.unit == "step" {
        return Ok(named.number);
    }
    if tense == Tense::Open && is_meant(&open) {
        return Ok(sitting.game.turn.number);
    }
    let mut past = sitting.steps_from(1)?.into_iter().map(|(entry, _)| entry.chapter).rev();
    let found = past.find(|chapter| is_meant(&Period::of(&chapter.title, chapter.number)));
    Ok(found.ok_or_else(|| Refusal::NoSuchPeriod { named: named.to_string(), open: sitting.title() })?.number)
}

impl Office {
    pub fn step_named(&self, game: GameId, named: Option<&Period>, tense: Tense) -> Result<Option<u32>> {
        let sitting = self.read(game)?;
        Ok(named.map(|named| step_named(&sitting, named, tense)).transpose()?)
    }
}
