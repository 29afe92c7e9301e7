//! Welcomes, sheets and digests, and their pictures.

use anyhow::Result;
use rusqlite::{Row, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::texts::MARKDOWN;
use super::{GameId, Store, Time, json, time, word};
use crate::engine::Seat;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredDocument {
    /// `None` for a digest.
    pub seat: Option<Seat>,
    /// The last step that it reports; 0 for a welcome.
    pub step: u32,
    pub at: Time,
    pub subject: String,
    /// The ids of its pictures.
    pub pictures: Vec<String>,
    pub markdown: String,
}

/// Enough of a document to list it, and to tell it from one that took its place.
#[derive(Clone, Debug, Serialize)]
pub struct DocumentHead {
    pub step: u32,
    pub at: Time,
    pub subject: String,
    pub bytes: u32,
}

fn select(rest: &str) -> String {
    format!("SELECT nullif(seat, ''), step, at, subject, pictures, {MARKDOWN} FROM documents {rest}")
}

fn document(row: &Row) -> rusqlite::Result<StoredDocument> {
    Ok(StoredDocument {
        seat: word(row, 0)?,
        step: row.get(1)?,
        at: time(row, 2)?,
        subject: row.get(3)?,
        pictures: json(row, 4)?,
        markdown: row.get(5)?,
    })
}

fn column(seat: Option<&Seat>) -> &str {
    seat.map_or("", Seat::as_str)
}

impl Store {
    /// A seat's sheet or the digest: the one that covers a step, or else the latest.
    pub fn document(&self, game: GameId, seat: Option<&Seat>, step: Option<u32>) -> Result<Option<StoredDocument>> {
        let covering = &select("WHERE game = ? AND seat = ? AND step >= ? ORDER BY step LIMIT 1");
        let latest = &select("WHERE game = ? AND seat = ? ORDER BY step DESC LIMIT 1");
        match step {
            Some(step) => self.one(covering, params![game.0, column(seat), step], document),
            None => self.one(latest, params![game.0, column(seat)], document),
        }
    }

    /// All of a seat's sheets, or all the digests, oldest first.
    pub fn documents(&self, game: GameId, seat: Option<&Seat>) -> Result<Vec<StoredDocument>> {
        self.all(&select("WHERE game = ? AND seat = ? ORDER BY step"), params![game.0, column(seat)], document)
    }

    pub fn all_documents(&self, game: GameId) -> Result<impl Iterator<Item = Result<StoredDocument>>> {
        let list = "SELECT rowid FROM documents WHERE game = ? ORDER BY seat, step";
        self.each::<i64, _>(game, list, select("WHERE rowid = ?"), document)
    }

    /// The ids of the pictures in a game's documents.
    pub fn pictures_of(&self, game: GameId) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT value FROM documents, json_each(pictures) WHERE game = ? ORDER BY 1";
        self.all(sql, [game.0], |row| row.get(0))
    }

    /// Oldest first. It reads none of their text.
    pub fn digest_heads(&self, game: GameId) -> Result<Vec<DocumentHead>> {
        let sql = "SELECT step, at, subject, length(packed) FROM documents JOIN texts ON id = text_id
                   WHERE game = ? AND seat = '' ORDER BY step";
        self.all(sql, [game.0], |row| {
            Ok(DocumentHead { step: row.get(0)?, at: time(row, 1)?, subject: row.get(2)?, bytes: row.get(3)? })
        })
    }

    pub(super) fn keep_document(&self, game: GameId, document: &StoredDocument) -> Result<()> {
        let StoredDocument { seat, step, at, subject, pictures, markdown } = document;
        let pictures = serde_json::to_string(pictures)?;
        let seat = column(seat.as_ref());
        // A REPLACE would not release the old text.
        self.run("DELETE FROM documents WHERE game = ? AND seat = ? AND step = ?", params![game.0, seat, step])?;
        self.run(
            "INSERT INTO documents (game, seat, step, at, subject, pictures, text_id) VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![game.0, seat, step, at.timestamp(), subject, pictures, self.keep_text(markdown)?],
        )?;
        Ok(())
    }

    pub(super) fn discard_documents(&self, game: GameId, from_step: u32) -> Result<()> {
        self.run("DELETE FROM documents WHERE game = ? AND step >= ?", params![game.0, from_step]).map(drop)
    }

    pub fn picture<P: DeserializeOwned>(&self, id: &str) -> Result<Option<P>> {
        self.one("SELECT unpack(packed) FROM pictures WHERE id = ?", [id], |row| json(row, 0))
    }

    pub(super) fn keep_picture(&self, id: &str, picture: &str) -> Result<()> {
        let sql = "INSERT INTO pictures (id, packed) SELECT ?1, pack(?2)
                   WHERE NOT EXISTS (SELECT 1 FROM pictures WHERE id = ?1)";
        self.run(sql, [id, picture]).map(drop)
    }
}
