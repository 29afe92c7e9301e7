//! Welcomes, sheets and digests, and their pictures.

use anyhow::Result;
use rusqlite::{Row, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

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

macro_rules! select {
    ($rest:literal) => {
        concat!("SELECT nullif(seat, ''), step, at, subject, pictures, markdown FROM documents ", $rest)
    };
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
        let covering = select!("WHERE game = ? AND seat = ? AND step >= ? ORDER BY step LIMIT 1");
        let latest = select!("WHERE game = ? AND seat = ? ORDER BY step DESC LIMIT 1");
        match step {
            Some(step) => self.one(covering, params![game.0, column(seat), step], document),
            None => self.one(latest, params![game.0, column(seat)], document),
        }
    }

    /// All of a seat's sheets, or all the digests, oldest first.
    pub fn documents(&self, game: GameId, seat: Option<&Seat>) -> Result<Vec<StoredDocument>> {
        self.all(select!("WHERE game = ? AND seat = ? ORDER BY step"), params![game.0, column(seat)], document)
    }

    /// Oldest first. It reads none of their text.
    pub fn digest_heads(&self, game: GameId) -> Result<Vec<DocumentHead>> {
        let sql = "SELECT step, at, subject, octet_length(markdown) FROM documents
                   WHERE game = ? AND seat = '' ORDER BY step";
        self.all(sql, [game.0], |row| {
            Ok(DocumentHead { step: row.get(0)?, at: time(row, 1)?, subject: row.get(2)?, bytes: row.get(3)? })
        })
    }

    pub(super) fn keep_document(&self, game: GameId, document: &StoredDocument) -> Result<()> {
        let StoredDocument { seat, step, at, subject, pictures, markdown } = document;
        let pictures = serde_json::to_string(pictures)?;
        self.run(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![game.0, column(seat.as_ref()), step, at.timestamp(), subject, pictures, markdown],
        )?;
        Ok(())
    }

    pub(super) fn discard_documents(&self, game: GameId, from_step: u32) -> Result<()> {
        self.run("DELETE FROM documents WHERE game = ? AND step >= ?", params![game.0, from_step]).map(drop)
    }

    pub fn picture<P: DeserializeOwned>(&self, id: &str) -> Result<Option<P>> {
        self.one("SELECT picture FROM pictures WHERE id = ?", [id], |row| json(row, 0))
    }

    pub(super) fn keep_picture(&self, id: &str, picture: &str) -> Result<()> {
        self.run("INSERT OR IGNORE INTO pictures (id, picture) VALUES (?, ?)", [id, picture]).map(drop)
    }

    pub fn png(&self, id: &str) -> Result<Option<Vec<u8>>> {
        self.one("SELECT png FROM pictures WHERE id = ? AND png IS NOT NULL", [id], |row| row.get(0))
    }

    pub fn keep_png(&self, id: &str, png: &[u8]) -> Result<()> {
        self.run("UPDATE pictures SET png = ? WHERE id = ?", params![png, id]).map(drop)
    }
}
