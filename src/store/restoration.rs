//! Noticing that the database is a copy from an earlier time, and holding back the mail that came since.
//!
//! A backup carries a mark. Any other copy is behind the count of changes that is kept in a file beside it.

use std::fs::{self, OpenOptions};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use chrono::{SubsecRound, TimeDelta, Utc};
use rusqlite::params;

use super::{FILE_NAME, GameId, InboxId, Store, Time, time, word};
use crate::letter::Address;

const COUNT_FILE: &str = "changes";
/// When a copy was made or, if it has no mark, its last sign of life.
pub(super) const COPIED: &str = "coalesce(copied,
    max(created, coalesce((SELECT max(worked) FROM health), 0), coalesce((SELECT max(at) FROM journal), 0)))";
const HELD: &str = "restore: it came after the backup was made. See `turnpost inbox release --help`";

pub struct HeldMail {
    pub id: i64,
    pub received: Time,
    pub from: Option<Address>,
    pub game: Option<String>,
    pub subject: String,
}

/// What can be seen of a database before it is opened.
pub(super) struct Outside {
    counted: i64,
    /// When the file was put there or last changed.
    placed: Option<Time>,
}

impl Outside {
    pub fn of(state: &Path) -> Self {
        let placed = state.join(FILE_NAME).metadata().ok().and_then(|file| Time::from_timestamp(file.ctime(), 0));
        Self { counted: counted(state), placed }
    }
}

fn counted(state: &Path) -> i64 {
    fs::read_to_string(state.join(COUNT_FILE)).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
}

impl Store {
    /// A new database starts from what any before it had counted, so as not to be behind.
    pub(super) fn count_on(&self, outside: &Outside) -> Result<()> {
        self.run("UPDATE installation SET changes = ?1 WHERE changes < ?1", [outside.counted]).map(drop)
    }

    /// `was_live` is whether the file was in WAL mode, as no backup is.
    pub(super) fn notice_restoration(&self, outside: &Outside, was_live: bool) -> Result<()> {
        let is_copy = || {
            let sql = "SELECT 1 FROM installation WHERE copied IS NOT NULL OR changes < ?";
            anyhow::Ok(self.one(sql, [outside.counted], |_| Ok(()))?.is_some())
        };
        if was_live && !is_copy()? {
            return Ok(());
        }
        let transaction = self.begin()?;
        if is_copy()? {
            self.note_restoration(next_second(), true)?;
            self.run("UPDATE installation SET copied = NULL, changes = max(changes, ?) + 1", [outside.counted])?;
        } else if let Some(placed) = outside.placed.filter(|_| !was_live) {
            // A backup by the first release has no mark, and may only be moving house. Its games play on unless mail
            // turns up that came before it was put in place.
            self.note_restoration(placed.min(Utc::now()), false)?;
        }
        Ok(transaction.commit()?)
    }

    fn note_restoration(&self, restored: Time, is_certain: bool) -> Result<()> {
        let sql = format!(
            "INSERT OR REPLACE INTO restoration
             SELECT 1, {COPIED}, ?1, iif(?2, 0, coalesce((SELECT max(id) FROM inbox), 0)), ?2, 0 FROM installation"
        );
        self.run(&sql, params![restored.timestamp(), is_certain]).map(drop)
    }

    /// Brings the count beside the database up to date. It is only a safeguard, so it may fail.
    pub fn write_count(&self) {
        let write = || {
            let changes: i64 = self.one("SELECT changes FROM installation", [], |row| row.get(0))?.unwrap_or(0);
            if changes > counted(&self.state) {
                let file =
                    OpenOptions::new().write(true).create(true).truncate(false).open(self.state.join(COUNT_FILE))?;
                file.write_all_at(format!("{changes:20}\n").as_bytes(), 0)?;
            }
            anyhow::Ok(())
        };
        let _unwritten = write();
    }

    /// When the copy was made, if the games and the GM have yet to hear that it was restored.
    pub fn unannounced_restoration(&self) -> Result<Option<Time>> {
        self.one("SELECT copied FROM restoration WHERE certain AND NOT announced", [], |row| time(row, 0))
    }

    /// When the latest restoration was noticed.
    pub fn restored_at(&self) -> Result<Time> {
        Ok(self.one("SELECT restored FROM restoration", [], |row| time(row, 0))?.unwrap_or_default())
    }

    pub fn note_restoration_announced(&self) -> Result<()> {
        // The copy may hold sessions that have since been ended.
        self.run("DELETE FROM passes", [])?;
        self.run("UPDATE restoration SET announced = 1", []).map(drop)
    }

    /// Holds a message if the installation may have acted on it before the restoration, and says whether it did.
    /// Mail that is delivered again has only its Date to tell by.
    pub fn hold_if_lost(
        &self,
        id: InboxId,
        written: Option<Time>,
        from: Option<&Address>,
        subject: &str,
        game: Option<GameId>,
    ) -> Result<bool> {
        // A message that has a reason has been dealt with before, and is being tried again on purpose.
        let sql = "SELECT 1 FROM inbox, restoration
                   WHERE inbox.id = ?1 AND fate = 'new' AND why = '' AND inbox.id > after_message
                       AND (received < restored OR certain AND ?2 >= copied AND ?2 < restored)";
        if self.one(sql, params![id.0, written.map(|time| time.timestamp())], |_| Ok(()))?.is_none() {
            return Ok(false);
        }
        let transaction = self.begin()?;
        self.run(
            "UPDATE inbox SET fate = 'held', why = ?, sender = ?, game = ? WHERE id = ?",
            params![HELD, from.map(Address::as_str), game.map(|game| game.0), id.0],
        )?;
        self.run("INSERT OR IGNORE INTO restoration_holds VALUES (?, ?, 0)", params![id.0, subject])?;
        self.run("UPDATE restoration SET certain = 1", [])?;
        transaction.commit()?;
        Ok(true)
    }

    /// The held mail that the GM has not been told of, once no more is waiting to be looked at.
    pub fn unlisted_holds(&self) -> Result<Vec<HeldMail>> {
        self.all(
            "SELECT inbox.id, received, sender, games.name, subject
             FROM restoration_holds CROSS JOIN inbox ON inbox.id = message LEFT JOIN games ON games.id = game
             WHERE NOT listed AND NOT EXISTS
                 (SELECT 1 FROM restoration, inbox WHERE fate = 'new' AND received < restored)
             ORDER BY received, inbox.id",
            [],
            |row| {
                Ok(HeldMail {
                    id: row.get(0)?,
                    received: time(row, 1)?,
                    from: word(row, 2)?,
                    game: row.get(3)?,
                    subject: row.get(4)?,
                })
            },
        )
    }

    pub fn note_holds_listed(&self, up_to: i64) -> Result<()> {
        self.run("UPDATE restoration_holds SET listed = 1 WHERE message <= ?", [up_to]).map(drop)
    }

    pub fn restoration_holds(&self) -> Result<Vec<i64>> {
        self.all("SELECT message FROM restoration_holds", [], |row| row.get(0))
    }

    /// Puts held messages back in line.
    pub fn release_holds(&self, messages: &[i64]) -> Result<()> {
        self.end_holds(messages, "UPDATE inbox SET fate = 'new', why = 'restore: the GM released it' WHERE id = ?")
    }

    /// Their text goes too, since it may hold a password.
    pub fn discard_holds(&self, messages: &[i64]) -> Result<()> {
        let sql = "UPDATE inbox SET fate = 'dropped', why = 'restore: the GM discarded it', raw = NULL WHERE id = ?";
        self.end_holds(messages, sql)
    }

    fn end_holds(&self, messages: &[i64], update: &str) -> Result<()> {
        let transaction = self.begin()?;
        for message in messages {
            if self.run("DELETE FROM restoration_holds WHERE message = ?", [message])? > 0 {
                self.run(update, [message])?;
            }
        }
        Ok(transaction.commit()?)
    }
}

/// Waits for the next whole second. Mail is timed in seconds, and none that comes after may look as if it came before.
fn next_second() -> Time {
    let now = Utc::now();
    let next = now.trunc_subsecs(0) + TimeDelta::seconds(1);
    // A file's time can lag the clock by a tick.
    std::thread::sleep((next - now).to_std().unwrap_or_default() + Duration::from_millis(20));
    next
}
