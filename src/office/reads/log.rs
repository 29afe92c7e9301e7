//! The journal in words.

use anyhow::Result;

use crate::engine::{Seat, enclosure};
use crate::office::record::{Intervention, LetterEntry, StepEntry};
use crate::office::{Actor, Office, Sitting};
use crate::render::{Format, convert};
use crate::store::{EntryKind, GameId, JournalRow, Time};

impl Office {
    /// An entry a paragraph. With a seat, others' messages are left out.
    pub fn log(&self, game: GameId, actor: &Actor, seat: Option<&str>) -> Result<Vec<String>> {
        let sitting = self.read(game)?;
        let seat = seat.map(|seat| sitting.seat_named(seat)).transpose()?;
        entries(&sitting, &actor.as_gm(&sitting)?, seat.as_ref())
    }
}

pub fn entries(sitting: &Sitting, gm: &Actor, seat: Option<&Seat>) -> Result<Vec<String>> {
    let rows = sitting.office().store.journal(sitting.id)?;
    rows.filter_map(|row| row.and_then(|row| entry(sitting, gm, &row, seat)).transpose()).collect()
}

fn entry(sitting: &Sitting, gm: &Actor, row: &JournalRow, only: Option<&Seat>) -> Result<Option<String>> {
    let undone = if row.undone { " (undone)" } else { "" };
    let text = match row.kind {
        EntryKind::Step => format!("{} ran{undone}", serde_json::from_str::<StepEntry>(&row.entry)?.chapter.title),
        EntryKind::Intervention => {
            let Intervention { by, what, secret, .. } = serde_json::from_str(&row.entry)?;
            let by = by.map_or_else(String::new, |by| format!(" [{by}]"));
            let what = if secret && gm.is_blind(&sitting.game) { "A change that may be secret." } else { &what };
            format!("{what}{by}{undone}")
        }
        EntryKind::Letter => {
            let letter: LetterEntry = serde_json::from_str(&row.entry)?;
            if only.is_some_and(|only| *only != letter.seat) {
                return Ok(None);
            }
            // That a seat wrote at all may show that it acts.
            if !gm.may_see(&letter.seat, sitting) && letter.is_secret {
                return Ok(None);
            }
            message(sitting, gm, letter)
        }
    };
    let text = enclosure::spelt_out(&text);
    Ok(Some(format!("{}  step {}  {text}", stamp(sitting, row.at), row.step)))
}

fn message(sitting: &Sitting, gm: &Actor, letter: LetterEntry) -> String {
    let LetterEntry { from, seat, received, lines, fate, why, receipt, .. } = letter;
    let mut text = format!("from {seat} <{from}>, received {}: {}", stamp(sitting, received), fate.as_str());
    if gm.may_see(&seat, sitting) {
        text.push_str(&format!(" ({why})"));
        text.extend(lines.iter().map(|line| format!("\n  > {line}")));
        let answer = receipt.map(|(subject, body)| format!("{subject}\n{}", convert(&body, Format::Text, &|_| None)));
        text.extend(answer.iter().flat_map(|answer| answer.lines()).map(|line| format!("\n  | {line}")));
    }
    text
}

fn stamp(sitting: &Sitting, time: Time) -> String {
    time.with_timezone(&sitting.game.policy.timezone).format("%Y-%m-%d %H:%M:%S %Z").to_string()
}
