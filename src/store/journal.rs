//! Each game's history, in order. Rows are added and marked undone, never changed or removed.

use anyhow::Result;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::{GameId, Store, Time, json, time, word};
use crate::engine::Standing;
use crate::engine::series::thinned;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// The set-up, as step 0, or a step that ran.
    Step,
    Intervention,
    Letter,
}

impl EntryKind {
    fn as_str(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Intervention => "intervention",
            Self::Letter => "letter",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JournalRow {
    /// The step that ran, or that was open.
    pub step: u32,
    pub kind: EntryKind,
    pub at: Time,
    pub undone: bool,
    /// After a step whose scores belong on the chart.
    pub standings: Option<Vec<Standing>>,
    /// The office's JSON.
    pub entry: String,
    /// The state that it left, if it changed the state.
    pub state: Option<String>,
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT step, kind, at, undone, coalesce(standings, 'null'), unpack(entry), unpack(state) FROM journal ",
            $rest
        )
    };
}

fn journal_row(row: &Row) -> rusqlite::Result<JournalRow> {
    Ok(JournalRow {
        step: row.get(0)?,
        kind: word(row, 1)?,
        at: time(row, 2)?,
        undone: row.get(3)?,
        standings: json(row, 4)?,
        entry: row.get(5)?,
        state: row.get(6)?,
    })
}

impl Store {
    pub fn journal(
        &self,
        game: GameId,
    ) -> Result<impl DoubleEndedIterator<Item = Result<JournalRow>> + ExactSizeIterator> {
        let list = "SELECT id FROM journal WHERE game = ? ORDER BY id";
        self.each::<i64, _>(game, list, select!("WHERE id = ?").into(), journal_row)
    }

    /// The steps that stand, from this one on.
    pub fn steps_from(&self, game: GameId, step: u32) -> Result<Vec<JournalRow>> {
        let sql = select!("WHERE game = ? AND kind = 'step' AND step >= ? AND NOT undone ORDER BY step");
        self.all(sql, params![game.0, step], journal_row)
    }

    /// The scores up to a step, at as many steps as a chart can show.
    pub fn scores(&self, game: GameId, up_to: u32) -> Result<Vec<(u32, Vec<Standing>)>> {
        let sql = "SELECT id FROM journal INDEXED BY journal_scored
                   WHERE game = ? AND step <= ? AND kind = 'step' AND standings IS NOT NULL AND NOT undone ORDER BY step";
        let ids: Vec<i64> = self.all(sql, params![game.0, up_to], |row| row.get(0))?;
        let sql = "SELECT step, standings FROM journal WHERE id = ?";
        let read = |id| self.one(sql, [id], |row| Ok((row.get(0)?, json(row, 1)?))).transpose();
        thinned(&ids).filter_map(read).collect()
    }

    pub(super) fn append(&self, game: GameId, row: &JournalRow) -> Result<()> {
        let standings = row.standings.as_ref().map(serde_json::to_string).transpose()?;
        self.run(
            "INSERT INTO journal (game, step, kind, at, undone, standings, entry, state)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, pack(?7), pack(?8))",
            params![
                game.0,
                row.step,
                row.kind.as_str(),
                row.at.timestamp(),
                row.undone,
                standings,
                row.entry,
                row.state
            ],
        )?;
        Ok(())
    }

    /// Marks a step as undone, and every change to the state since.
    pub(super) fn strike_from_journal(&self, game: GameId, step: u32) -> Result<()> {
        self.run(
            "UPDATE journal SET undone = 1
             WHERE game = ?1 AND state IS NOT NULL AND (step > ?2 OR step = ?2 AND kind = 'step')",
            params![game.0, step],
        )?;
        Ok(())
    }
}
