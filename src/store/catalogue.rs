//! Lists of games and of their documents, for the web page. None reads a game's state or a document's text.

use anyhow::Result;
use rusqlite::{Row, params};

use super::{GameId, Store, Time, time, word};
use crate::engine::Seat;
use crate::letter::Address;

/// One page of a list.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub skip: u32,
    pub most: u32,
}

pub struct Heading {
    pub step: u32,
    pub at: Time,
    pub subject: String,
}

fn game_id(row: &Row) -> rusqlite::Result<GameId> {
    row.get(0).map(GameId)
}

impl Store {
    /// The games that strangers may see, newest first: those that have ended, or else the others.
    pub fn public_games(&self, ended: bool, stretch: Stretch) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM games WHERE (ended IS NOT NULL) = ? AND record ->> '$.policy.listed' IS NOT false
                   ORDER BY id DESC LIMIT ? OFFSET ?";
        self.all(sql, params![ended, stretch.most, stretch.skip], game_id)
    }

    /// Those that the clock will not move on come first, and those that have ended last. `member` keeps to one
    /// person's games.
    pub fn games_by_urgency(&self, member: Option<&Address>, stretch: Stretch) -> Result<Vec<GameId>> {
        let order = "ORDER BY ended IS NOT NULL, ended DESC, wake, id DESC LIMIT ?1 OFFSET ?2";
        let Stretch { skip, most } = stretch;
        match member {
            None => self.all(&format!("SELECT id FROM games {order}"), [most, skip], game_id),
            Some(member) => {
                let sql = format!("SELECT id FROM members JOIN games ON id = game WHERE address = ?3 {order}");
                self.all(&sql, params![most, skip, member.as_str()], game_id)
            }
        }
    }

    /// The latest of a seat's sheets, or of the digests, newest first.
    pub fn headings(&self, game: GameId, seat: Option<&Seat>, most: u32) -> Result<Vec<Heading>> {
        let sql = "SELECT step, at, subject FROM documents WHERE game = ? AND seat = ? ORDER BY step DESC LIMIT ?";
        self.all(sql, params![game.0, seat.map_or("", Seat::as_str), most], |row| {
            Ok(Heading { step: row.get(0)?, at: time(row, 1)?, subject: row.get(2)? })
        })
    }

    /// The seats whose documents show a picture. `None` stands for the digest.
    pub fn readers_of_picture(&self, game: GameId, picture: &str) -> Result<Vec<Option<Seat>>> {
        let sql = "SELECT DISTINCT nullif(seat, '') FROM documents, json_each(pictures) WHERE game = ? AND value = ?";
        self.all(sql, params![game.0, picture], |row| word(row, 0))
    }
}
