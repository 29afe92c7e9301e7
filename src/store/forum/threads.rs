//! Each game's thread, and how far it has been read.

use anyhow::Result;
use rusqlite::{Row, params};

use super::number;
use crate::store::{GameId, Store, Time, time, time_if_any};

#[derive(Clone, Debug)]
pub struct Thread {
    pub game: GameId,
    pub name: String,
    pub number: u64,
    /// Posts from before this are left alone.
    pub linked: Time,
    /// All that was posted by then, in it or in private, is in the inbox.
    pub read: Time,
    /// Since when it cannot be read.
    pub failing: Option<Time>,
    /// The latest long stretch of that.
    pub outage: Option<(Time, Time)>,
    /// When the clock must next attend to its game.
    pub wake: Option<Time>,
    pub over: bool,
}

const THREADS: &str = "SELECT game, name, number, linked, read, failing, outage_began, outage_ended, wake, ended
                       FROM forum_threads JOIN games ON id = game WHERE site = ?";

fn thread(row: &Row) -> rusqlite::Result<Thread> {
    Ok(Thread {
        game: GameId(row.get(0)?),
        name: row.get(1)?,
        number: number(row, 2)?,
        linked: time(row, 3)?,
        read: time(row, 4)?,
        failing: time_if_any(row, 5)?,
        outage: time_if_any(row, 6)?.zip(time_if_any(row, 7)?),
        wake: time_if_any(row, 8)?,
        over: time_if_any(row, 9)?.is_some(),
    })
}

impl Store {
    pub fn thread(&self, site: &str, game: GameId) -> Result<Option<Thread>> {
        self.one(&format!("{THREADS} AND game = ?"), params![site, game.0], thread)
    }

    /// Those of games that are not over.
    pub fn live_threads(&self, site: &str) -> Result<Vec<Thread>> {
        self.all(&format!("{THREADS} AND ended IS NULL ORDER BY game"), [site], thread)
    }

    /// The game that a thread was last linked to.
    pub fn game_in_thread(&self, number: u64) -> Result<Option<GameId>> {
        let sql = "SELECT game FROM forum_threads WHERE number = ? ORDER BY linked DESC, game DESC LIMIT 1";
        self.one(sql, [number.cast_signed()], |row| row.get(0).map(GameId))
    }

    /// All that was known of any other forum is forgotten, since its numbers mean other people here.
    pub fn link_thread(&self, site: &str, game: GameId, number: u64, now: Time) -> Result<()> {
        let transaction = self.begin()?;
        self.run("DELETE FROM forum_threads WHERE site != ?", [site])?;
        if self.run("UPDATE installation SET forum = ?1 WHERE forum IS NOT ?1", [site])? > 0 {
            self.db.execute_batch("DELETE FROM forum_members; DELETE FROM forum_posts; DELETE FROM forum_progress")?;
        }
        self.run(
            "INSERT INTO forum_threads (game, site, number, linked, read) VALUES (?1, ?2, ?3, ?4, ?4 - 1)
             ON CONFLICT DO UPDATE SET number = ?3, linked = iif(number = ?3, linked, ?4)",
            params![game.0, site, number.cast_signed(), now.timestamp()],
        )?;
        Ok(transaction.commit()?)
    }

    /// Says whether the game had a thread.
    pub fn unlink_thread(&self, game: GameId) -> Result<bool> {
        let transaction = self.begin()?;
        let had = self.run("DELETE FROM forum_threads WHERE game = ?", [game.0])? > 0;
        self.withdraw_from_thread(game)?;
        transaction.commit()?;
        Ok(had)
    }

    /// `outage` is when the trouble that this ends began, if it was long.
    pub fn note_thread_read(&self, game: GameId, read: Time, outage: Option<Time>) -> Result<()> {
        let sql = "UPDATE forum_threads SET read = ?2, failing = NULL, outage_began = coalesce(?3, outage_began),
                   outage_ended = iif(?3 IS NULL, outage_ended, ?2) WHERE game = ?1";
        self.run(sql, params![game.0, read.timestamp(), outage.map(|began| began.timestamp())]).map(drop)
    }

    pub fn note_thread_failing(&self, game: GameId, now: Time) -> Result<()> {
        let sql = "UPDATE forum_threads SET failing = ? WHERE game = ? AND failing IS NULL";
        self.run(sql, [now.timestamp(), game.0]).map(drop)
    }
}
