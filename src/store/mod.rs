//! The one SQLite file: its schema, its migrations and all the SQL.

mod batch;
mod documents;
mod games;
mod inbox;
mod journal;
mod keys;
mod outbox;
mod replies;

use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior};
use serde::de::DeserializeOwned;

pub use batch::{Batch, Commit};
pub use documents::StoredDocument;
pub use games::{GameId, GameRow, GameUpdate};
pub use inbox::{Arrival, Fate, InboxId, Settlement};
pub use journal::{EntryKind, JournalRow};
pub use keys::KeyRecord;
pub use outbox::Queued;

pub type Time = DateTime<Utc>;

pub const FILE_NAME: &str = "turnpost.db";

/// Each takes the file from one format to the next. Released ones are never edited.
const MIGRATIONS: [&str; 1] = [include_str!("schema.sql")];

const LONGEST_WAIT_FOR_LOCK: Duration = Duration::from_secs(20);

pub struct Store {
    db: Connection,
}

impl Store {
    /// Opens the database in the state folder, making both if need be.
    pub fn open(state: &Path) -> Result<Self> {
        let path = state.join(FILE_NAME);
        let open = || {
            std::fs::DirBuilder::new().recursive(true).mode(0o700).create(state)?;
            let store = Self { db: Connection::open(&path)? };
            store.prepare()?;
            anyhow::Ok(store)
        };
        open().with_context(|| format!("Cannot open {}", path.display()))
    }

    fn prepare(&self) -> Result<()> {
        self.db.busy_timeout(LONGEST_WAIT_FOR_LOCK)?;
        self.db.set_prepared_statement_cache_capacity(64);
        let format = self.format()?;
        // A mail with a password in it is erased, and must not linger in free pages.
        self.db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
        )?;
        if format < MIGRATIONS.len() {
            let transaction = self.begin()?;
            for migration in MIGRATIONS.iter().skip(self.format()?) {
                self.db.execute_batch(migration)?;
            }
            self.db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            transaction.commit()?;
        }
        Ok(())
    }

    fn format(&self) -> Result<usize> {
        let format = self.db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
        ensure!(
            format <= MIGRATIONS.len(),
            "it was written by a newer Turnpost (format {format}; this one knows up to {}). Upgrade Turnpost.",
            MIGRATIONS.len()
        );
        Ok(format)
    }

    /// Takes the write lock at once, since a reader that later writes can fail without waiting.
    fn begin(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?)
    }

    /// Writes a consistent copy, while others go on using the database.
    pub fn back_up(&self, to: &Path) -> Result<()> {
        self.db.execute("VACUUM INTO ?", [to.to_string_lossy()])?;
        Ok(())
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.db.prepare_cached(sql)?.execute(params)?)
    }

    fn one<T>(&self, sql: &str, params: impl Params, read: fn(&Row) -> rusqlite::Result<T>) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: fn(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }
}

fn time(row: &Row, column: usize) -> rusqlite::Result<Time> {
    Ok(DateTime::from_timestamp(row.get(column)?, 0).unwrap_or_default())
}

fn decoded<T>(column: usize, parsed: serde_json::Result<T>) -> rusqlite::Result<T> {
    parsed.map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

/// A column of JSON.
fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    decoded(column, serde_json::from_str(row.get_ref(column)?.as_str()?))
}

/// A column of text, or NULL, as a type that serialises to a string.
fn word<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    decoded(column, serde_json::from_value(row.get::<_, Option<String>>(column)?.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_from_a_newer_release_is_refused() {
        let state = tempfile::tempdir().unwrap();
        Store::open(state.path()).unwrap().db.pragma_update(None, "user_version", 99).unwrap();
        let error = Store::open(state.path()).err().unwrap();
        assert!(format!("{error:#}").contains("newer Turnpost"));
    }
}
