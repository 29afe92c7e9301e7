//! Games, who belongs to them, and their rulebooks.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rusqlite::{Row, params};

use super::{Store, Time, json};
use crate::games::Rulebook;
use crate::letter::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameId(pub(super) i64);

pub struct GameRow {
    pub revision: i64,
    pub record: String,
    pub state: Option<String>,
}

#[derive(Clone)]
pub struct GameUpdate {
    /// The game and revision that were read; `None` for a new game.
    pub read: Option<(GameId, i64)>,
    /// Its record and state are as they were read, so its revision stays too.
    pub unchanged: bool,
    pub name: String,
    pub wake: Option<Time>,
    pub ended: Option<Time>,
    pub record: String,
    /// `None` if it is unchanged.
    pub state: Option<String>,
    /// `None` if they are unchanged.
    pub members: Option<BTreeSet<Address>>,
}

pub struct RulebookUse {
    pub hash: String,
    pub id: String,
    /// The name of the newest game that has it.
    pub game: String,
}

fn game_id(row: &Row) -> rusqlite::Result<GameId> {
    row.get(0).map(GameId)
}

impl Store {
    pub fn game(&self, id: GameId) -> Result<GameRow> {
        let read = |row: &Row| Ok(GameRow { revision: row.get(0)?, record: row.get(1)?, state: row.get(2)? });
        self.one("SELECT revision, record, state FROM games WHERE id = ?", [id.0], read)?.context("No such game.")
    }

    pub fn game_named(&self, name: &str) -> Result<Option<GameId>> {
        self.one("SELECT id FROM games WHERE name = ?", [name], game_id)
    }

    /// Every game, by name.
    pub fn games(&self) -> Result<Vec<(GameId, String)>> {
        self.all("SELECT id, name FROM games ORDER BY name", [], |row| Ok((game_id(row)?, row.get(1)?)))
    }

    /// The games that have not ended, newest first, up to a number.
    pub fn live_games(&self, most: u32) -> Result<Vec<GameId>> {
        self.all("SELECT id FROM games WHERE ended IS NULL ORDER BY id DESC LIMIT ?", [most], game_id)
    }

    /// Those of them that strangers may hear of.
    pub fn listed_games(&self, most: u32) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM games WHERE ended IS NULL AND record ->> '$.policy.listed' IS NOT false
                   ORDER BY id DESC LIMIT ?";
        self.all(sql, [most], game_id)
    }

    pub fn is_listed(&self, game: GameId) -> Result<bool> {
        let sql = "SELECT record ->> '$.policy.listed' IS NOT false FROM games WHERE id = ?";
        Ok(self.one(sql, [game.0], |row| row.get(0))?.unwrap_or(false))
    }

    /// The games that an address belongs to and that have not ended, newest first; or else the last that did.
    pub fn games_of(&self, address: &Address) -> Result<Vec<GameId>> {
        let live =
            "SELECT game FROM members JOIN games ON id = game WHERE address = ? AND ended IS NULL ORDER BY 1 DESC";
        let last = "SELECT game FROM members WHERE address = ? ORDER BY game DESC LIMIT 1";
        let games = self.all(live, [address.as_str()], game_id)?;
        if games.is_empty() { self.all(last, [address.as_str()], game_id) } else { Ok(games) }
    }

    pub fn games_due(&self, now: Time) -> Result<Vec<GameId>> {
        self.all("SELECT id FROM games WHERE wake <= ? ORDER BY wake", [now.timestamp()], game_id)
    }

    /// A number that grows whenever any game changes.
    pub fn revisions(&self) -> Result<i64> {
        Ok(self.one("SELECT coalesce(sum(revision), 0) FROM games", [], |row| row.get(0))?.unwrap_or(0))
    }

    #[cfg(test)]
    pub fn next_wake(&self) -> Result<Option<Time>> {
        self.one("SELECT wake FROM games WHERE wake IS NOT NULL ORDER BY wake LIMIT 1", [], |row| super::time(row, 0))
    }

    /// `None` if the game has changed since it was read, or a new game's name is taken.
    pub(super) fn save_game(&self, game: &GameUpdate) -> Result<Option<GameId>> {
        let [wake, ended] = [game.wake, game.ended].map(|time| time.map(|time| time.timestamp()));
        let saved = match game.read {
            Some((id, revision)) if game.unchanged => self.one(
                "UPDATE games SET wake = ? WHERE id = ? AND revision = ? RETURNING id",
                params![wake, id.0, revision],
                game_id,
            ),
            Some((id, revision)) => self.one(
                "UPDATE games SET revision = revision + 1, wake = ?, ended = ?, record = ?, state = coalesce(?, state)
                 WHERE id = ? AND revision = ? RETURNING id",
                params![wake, ended, game.record, game.state, id.0, revision],
                game_id,
            ),
            None => self.one(
                "INSERT INTO games (name, revision, wake, ended, record, state) VALUES (?, 1, ?, ?, ?, ?)
                 ON CONFLICT DO NOTHING RETURNING id",
                params![game.name, wake, ended, game.record, game.state],
                game_id,
            ),
        }?;
        if let (Some(id), Some(members)) = (saved, &game.members) {
            self.run("DELETE FROM members WHERE game = ?", [id.0])?;
            for address in members {
                self.run("INSERT INTO members VALUES (?, ?)", params![address.as_str(), id.0])?;
            }
        }
        Ok(saved)
    }

    /// Stored reports have the name in their subjects.
    pub(super) fn rename_game(&self, game: GameId, name: &str) -> Result<()> {
        self.run(
            "UPDATE documents SET subject = '[' || ?2 || substr(subject, instr(subject, ']'))
             WHERE game = ?1 AND subject LIKE '[%]%'",
            params![game.0, name],
        )?;
        self.run("UPDATE games SET name = ?2 WHERE id = ?1", params![game.0, name]).map(drop)
    }

    pub fn rulebook(&self, hash: &str) -> Result<Rulebook> {
        let found = self.one("SELECT rulebook FROM rulebooks WHERE hash = ?", [hash], |row| json(row, 0))?;
        found.context("The game's copy of its rules is missing from the database.")
    }

    pub fn rulebook_of(&self, game: &str) -> Result<Option<Rulebook>> {
        let sql = "SELECT rulebook FROM games JOIN rulebooks ON hash = record ->> 'rulebook' WHERE name = ?";
        self.one(sql, [game], |row| json(row, 0))
    }

    /// The rulebooks that games were lately made with, newest first.
    pub fn rulebooks_in_use(&self, most: u32) -> Result<Vec<RulebookUse>> {
        let sql = "SELECT hash, rulebook ->> 'id', name FROM rulebooks JOIN (
                       SELECT record ->> 'rulebook' AS hash, name, max(id) AS newest FROM games GROUP BY hash
                   ) USING (hash) ORDER BY newest DESC LIMIT ?";
        self.all(sql, [most], |row| Ok(RulebookUse { hash: row.get(0)?, id: row.get(1)?, game: row.get(2)? }))
    }

    pub(super) fn keep_rulebook(&self, rulebook: &Rulebook) -> Result<()> {
        self.run("INSERT OR IGNORE INTO rulebooks VALUES (?, ?)", [rulebook.hash(), serde_json::to_string(rulebook)?])?;
        Ok(())
    }
}
