//! Moves a whole game between installations, as one JSON object. Its long lists are written and read a piece at a
//! time, so that a game of any length fits in memory.

mod export;
mod import;
mod pieces;

use anyhow::Result;

use crate::office::record::{Alteration, Intervention, StepEntry};
use crate::store::{EntryKind, JournalRow};

const FORMAT: u32 = 2;

/// The hash of the rulebook that an entry ran under, or brought in.
fn rulebook_of(row: &JournalRow) -> Result<Option<String>> {
    Ok(match row.kind {
        EntryKind::Step => Some(serde_json::from_str::<StepEntry>(&row.entry)?.rulebook),
        EntryKind::Intervention => match serde_json::from_str::<Intervention>(&row.entry)?.change {
            Some(Alteration::Rules(hash)) => Some(hash),
            _ => None,
        },
        EntryKind::Letter => None,
    })
}
