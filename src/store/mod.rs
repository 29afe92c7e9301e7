//! The one SQLite file: its schema, its migrations and all the SQL.

mod batch;
mod catalogue;
mod crashes;
mod delivery;
mod documents;
mod erasing;
mod files;
mod forum;
mod games;
mod health;
mod inbox;
mod intake;
mod journal;
mod keys;
mod letter_copies;
mod outbox;
mod precedence;
mod prune;
mod refusals;
mod replies;
mod restoration;
mod sessions;
mod setback;
mod texts;
mod webhooks;
mod whole;

use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use rusqlite::types::{FromSql, ToSql, Type};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, Transaction, TransactionBehavior};
use serde::de::DeserializeOwned;

pub use batch::{Add, Batch, Commit};
pub use catalogue::Stretch;
pub use delivery::{Delivery, LONGEST_WAIT, Lanes, OutboxId, Outgoing, Route, Unsent, Wanted};
pub use documents::{DocumentHead, StoredDocument};
pub use erasing::FORGOTTEN;
pub use files::{ENGINE, FileReader, FileUse, NOBODY, PackedFile};
pub use forum::{Progress, Sighting, Thread};
pub use games::{GameId, GameUpdate, RulebookUse};
pub use health::{Health, Part};
pub use inbox::{Arrival, InboxId, InboxStatus, Settlement};
pub use intake::{Cursor, Fetched, Listed, Untaken, Withheld};
pub use journal::{EntryKind, JournalRow};
pub use keys::KeyRecord;
pub use letter_copies::LetterCopy;
pub use outbox::Queued;
pub use restoration::HeldMail;
use restoration::Outside;
pub use sessions::{Pass, PassRecord};
pub use whole::{carry_mail_over, copy_backup};

pub type Time = DateTime<Utc>;

pub const FILE_NAME: &str = "turnpost.db";

/// Each takes the file from one format to the next. Released ones are never edited.
const MIGRATIONS: [&str; 2] = [include_str!("schema.sql"), include_str!("format-2.sql")];

const MILLISECONDS_FOR_LOCK: i32 = 20_000;

pub struct Store {
    db: Connection,
    state: PathBuf,
}

impl Drop for Store {
    fn drop(&mut self) {
        if self.db.total_changes() > 0 {
            self.write_count();
        }
    }
}

impl Store {
    /// Opens the database in the state folder, making both if need be.
    pub fn open(state: &Path) -> Result<Self> {
        let path = state.join(FILE_NAME);
        let open = || {
            std::fs::DirBuilder::new().recursive(true).mode(0o700).create(state)?;
            whole::refuse_empty(&path)?;
            let outside = Outside::of(state);
            let mut store = Self { db: Connection::open(&path)?, state: state.into() };
            store.prepare(&outside)?;
            anyhow::Ok(store)
        };
        open().with_context(|| format!("Cannot open {}", path.display()))
    }

    fn prepare(&mut self, outside: &Outside) -> Result<()> {
        self.db.busy_handler(Some(wait_for_lock))?;
        self.db.set_prepared_statement_cache_capacity(64);
        let is_new = format(&self.db)? == 0;
        let was_live = self.db.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0))? == "wal";
        // A mail with a password in it is erased, and must not linger in free pages.
        self.db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
        )?;
        migrate(&self.db)?;
        if is_new { self.count_on(outside) } else { self.notice_restoration(outside, was_live) }
    }

    /// Takes the write lock at once, since a reader that later writes can fail without waiting.
    fn begin(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?)
    }

    /// Reads all that `read` asks for as it stood at one moment.
    pub fn at_one_moment<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _snapshot = self.db.unchecked_transaction()?;
        read()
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

    /// The rows whose keys `list` selects, each read by `select` only as it is asked for. A long game's would not all
    /// fit in memory.
    fn each<K: FromSql + ToSql, T>(
        &self,
        game: GameId,
        list: &str,
        select: String,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<impl DoubleEndedIterator<Item = Result<T>> + ExactSizeIterator + use<'_, K, T>> {
        let keys: Vec<K> = self.all(list, [game.0], |row| row.get(0))?;
        Ok(keys.into_iter().map(move |key| self.one(&select, [key], read)?.context("The game has changed meanwhile.")))
    }
}

fn format(db: &Connection) -> Result<usize> {
    let format = db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    ensure!(
        format <= MIGRATIONS.len(),
        "it was written by a newer Turnpost (format {format}; this one knows up to {}). Upgrade Turnpost.",
        MIGRATIONS.len()
    );
    Ok(format)
}

fn migrate(db: &Connection) -> Result<()> {
    texts::add_functions(db)?;
    if format(db)? == MIGRATIONS.len() {
        return Ok(());
    }
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    for migration in MIGRATIONS.iter().skip(format(db)?) {
        db.execute_batch(migration)?;
    }
    db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

/// SQLite's own waits grow to a tenth of a second, in which a receipt would lose its turn to a long run of deadlines.
fn wait_for_lock(waits: i32) -> bool {
    std::thread::sleep(Duration::from_millis(1));
    waits < MILLISECONDS_FOR_LOCK
}

fn time(row: &Row, column: usize) -> rusqlite::Result<Time> {
    Ok(DateTime::from_timestamp(row.get(column)?, 0).unwrap_or_default())
}

fn time_if_any(row: &Row, column: usize) -> rusqlite::Result<Option<Time>> {
    Ok(row.get::<_, Option<i64>>(column)?.and_then(|seconds| DateTime::from_timestamp(seconds, 0)))
}

/// Whether an error comes from the state of the disk or the file, and not from what was being written.
pub fn is_unavailable(error: &anyhow::Error) -> bool {
    let code = error.chain().find_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code());
    code.is_some_and(|code| !matches!(code, ErrorCode::ConstraintViolation | ErrorCode::TooBig | ErrorCode::Unknown))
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
