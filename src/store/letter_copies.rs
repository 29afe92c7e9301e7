//! Each reader's own copy of press and other letters, from which the web page shows conversations.

use anyhow::Result;
use rusqlite::params;

use super::{GameId, Store, Time, json, time, word};
use crate::engine::Seat;
use crate::letter::Address;

#[derive(Clone, Debug)]
pub struct LetterCopy {
    /// Whose copy it is.
    pub address: Address,
    pub seat: Seat,
    pub at: Time,
    /// `None` if it was anonymous.
    pub writer: Option<Seat>,
    pub is_own: bool,
    /// The names of the others in its conversation as far as this reader was told, or else its channel's.
    pub company: Vec<String>,
    pub text: String,
    /// Who wrote it, so that it can be erased with them. It is stored, and never read back.
    pub author: Option<Address>,
}

impl Store {
    pub(super) fn keep_copy(&self, game: GameId, copy: &LetterCopy) -> Result<()> {
        let LetterCopy { address, seat, at, writer, is_own, company, text, author } = copy;
        let writer = writer.as_ref().map(Seat::as_str);
        let author = author.as_ref().map(Address::as_str);
        let company = serde_json::to_string(company)?;
        self.run(
            "INSERT INTO letter_copies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![game.0, address.as_str(), seat.as_str(), at.timestamp(), writer, is_own, company, text, author],
        )?;
        Ok(())
    }

    /// The latest that were kept for any of these addresses in a seat, newest first.
    pub fn letter_copies(&self, game: GameId, seat: &Seat, own: &[Address], most: u32) -> Result<Vec<LetterCopy>> {
        let sql = "SELECT address, seat, at, writer, is_own, company, text FROM letter_copies
                   WHERE game = ? AND seat = ? AND address IN (SELECT value FROM json_each(?))
                   ORDER BY rowid DESC LIMIT ?";
        self.all(sql, params![game.0, seat.as_str(), serde_json::to_string(own)?, most], |row| {
            Ok(LetterCopy {
                address: word(row, 0)?,
                seat: word(row, 1)?,
                at: time(row, 2)?,
                writer: word(row, 3)?,
                is_own: row.get(4)?,
                company: json(row, 5)?,
                text: row.get(6)?,
                author: None,
            })
        })
    }

    pub fn count_letters_to(&self, game: GameId, seat: &Seat, own: &[Address]) -> Result<u32> {
        let sql = "SELECT count(*) FROM letter_copies
                   WHERE game = ? AND seat = ? AND address IN (SELECT value FROM json_each(?)) AND NOT is_own";
        let count = self.one(sql, params![game.0, seat.as_str(), serde_json::to_string(own)?], |row| row.get(0))?;
        Ok(count.unwrap_or(0))
    }

    pub(super) fn discard_copies(&self, game: GameId, address: &Address) -> Result<()> {
        let sql = "DELETE FROM letter_copies WHERE game = ? AND address = ?";
        self.run(sql, params![game.0, address.as_str()]).map(drop)
    }
}
