//! The rolls that anyone may know of, each held against its seed.

use anyhow::Result;
use serde::Serialize;

use super::Visit;
use crate::engine::{Roll, Seed, Viewer};
use crate::office::lookups;
use crate::office::turn::reports;
use crate::render::{self, SeenChapter};

#[derive(Serialize)]
pub struct Proof {
    title: String,
    seal: String,
    /// `None` while it is secret.
    seed: Option<Seed>,
    rolls: Vec<Roll>,
    /// The labels of the rolls that do not follow from the seed.
    false_rolls: Vec<String>,
}

impl Visit<'_> {
    /// Newest first.
    pub fn dice(&self) -> Result<Vec<Proof>> {
        let Ok(table) = self.sitting.table() else { return Ok(Vec::new()) };
        let report = reports::present(&self.sitting, &**table, Viewer::Public);
        let chapters = lookups::provable(&self.sitting, 0)?;
        let seen = render::seen_chapters(&report, chapters.iter().rev());
        Ok(seen.into_iter().filter(|chapter| !chapter.rolls.is_empty()).map(Proof::of).collect())
    }
}

impl Proof {
    fn of(SeenChapter { title, rolls, seed, seed_hash, .. }: SeenChapter) -> Self {
        let is_false = |roll: &&&Roll| seed.is_some_and(|seed| seed.face(&roll.label, roll.faces) != roll.face);
        Self {
            title: title.into(),
            seal: seed_hash,
            seed,
            false_rolls: rolls.iter().filter(is_false).map(|roll| roll.label.clone()).collect(),
            rolls: rolls.into_iter().cloned().collect(),
        }
    }

    /// How many of its rolls can be checked, and how many of those are false.
    pub fn tally(&self) -> (usize, usize) {
        (self.seed.map_or(0, |_| self.rolls.len()), self.false_rolls.len())
    }
}
