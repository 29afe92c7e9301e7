//! The database as a file: its soundness, copies of it, and what lingers in its log.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use chrono::Utc;
use rusqlite::{Connection, OpenFlags};

use super::restoration::COPIED;
use super::{FILE_NAME, Store};

/// In a larger file, a look at its soundness takes in only the games.
const CHECKED_WHOLE: i64 = 256 << 20;
const REMEDY: &str = "Put a backup in its place with `turnpost restore FILE`.";

/// SQLite would take an empty file for a new database, and so pass off a failed copy as a new installation.
pub(super) fn refuse_empty(path: &Path) -> Result<()> {
    // Another process may have made it this instant.
    for _ in 0..40 {
        if !path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    bail!("it is empty (0 bytes), as after a failed copy. {REMEDY} To start with no games, delete it.")
}

/// Copies a backup to an empty file, once it has proved to be a sound database of Turnpost's.
pub fn copy_backup(backup: &Path, to: &Path) -> Result<()> {
    let db = Connection::open_with_flags(backup, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    ensure!(db.table_exists(None, "installation")?, "it is not a backup of Turnpost's.");
    super::format(&db)?;
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "it is damaged ({verdict}). Try an earlier one.");
    db.execute("VACUUM INTO ?", [to.to_string_lossy()])?;
    let copy = Connection::open(to)?;
    super::migrate(&copy)?;
    copy.execute(&format!("UPDATE installation SET copied = {COPIED}"), [])?;
    Ok(())
}

/// Adds the mail that only the database being replaced has, since a mail alias or a Maildir will not give it again.
/// Says how many messages that was.
pub fn carry_mail_over(replaced: &Path, to: &Path) -> Result<usize> {
    let copy = Connection::open(to)?;
    copy.execute("ATTACH ? AS replaced", [replaced.to_string_lossy()])?;
    let transaction = copy.unchecked_transaction()?;
    copy.execute_batch(
        "INSERT OR IGNORE INTO main.inbox (identity, received, junk, fate, why, sender)
             SELECT identity, received, junk, fate, why, sender FROM replaced.inbox WHERE fate = 'dropped' AND NOT post;
         INSERT OR IGNORE INTO main.retired_keys SELECT key FROM replaced.keys",
    )?;
    let sql = "INSERT OR IGNORE INTO main.inbox (identity, received, junk, oversize, fate, raw)
               SELECT identity, received, junk, oversize, 'new', raw FROM replaced.inbox
               WHERE raw IS NOT NULL AND NOT post ORDER BY id";
    let carried = copy.execute(sql, [])?;
    transaction.commit()?;
    Ok(carried)
}

impl Store {
    /// Writes a consistent copy, while others go on using the database. It is marked as one.
    pub fn back_up(&self, to: &Path) -> Result<()> {
        let began = Utc::now();
        self.db.execute("VACUUM INTO ?", [to.to_string_lossy()])?;
        Connection::open(to)?.execute("UPDATE installation SET copied = ?", [began.timestamp()])?;
        Ok(())
    }

    /// Fails if the file or a game in it is damaged. It only reads.
    pub fn check_soundness(&self) -> Result<()> {
        let damage = self.find_damage().unwrap_or_else(|error| Some(error.to_string()));
        damage.map_or(Ok(()), |damage| bail!("The database is damaged ({damage}). {REMEDY}"))
    }

    fn find_damage(&self) -> Result<Option<String>> {
        let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let size: i64 = self.db.query_row(size, [], |row| row.get(0))?;
        let check = if size <= CHECKED_WHOLE { "PRAGMA quick_check(1)" } else { "PRAGMA quick_check(games)" };
        let verdict: String = self.db.query_row(check, [], |row| row.get(0))?;
        if verdict != "ok" {
            return Ok(Some(verdict.replace('\n', " ")));
        }
        let sql = "SELECT name FROM games WHERE CASE
                       WHEN NOT json_valid(record) OR NOT json_valid(coalesce(state, '0')) THEN 1
                       ELSE NOT EXISTS (SELECT 1 FROM rulebooks WHERE hash = record ->> 'rulebook')
                   END";
        let name: Option<String> = self.one(sql, [], |row| row.get(0))?;
        Ok(name.map(|name| format!("the record of the game {name} cannot be read")))
    }

    /// Empties the write-ahead log if a message has been erased, since the log still has its text. It waits for no
    /// reader: a later call tries again.
    pub fn scrub_log(&self) -> Result<()> {
        let erased: Option<i64> = self.one("SELECT erased FROM installation WHERE erased > 0", [], |row| row.get(0))?;
        let Some(erased) = erased else { return Ok(()) };
        let impatient = Connection::open(self.state.join(FILE_NAME))?;
        impatient.busy_timeout(Duration::from_millis(50))?;
        let was_busy: bool = impatient.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if !was_busy {
            self.run("UPDATE installation SET erased = 0 WHERE erased = ?", [erased])?;
        }
        Ok(())
    }

    /// What tells this installation from any other.
    pub fn installation_id(&self) -> Result<String> {
        self.one("SELECT id FROM installation", [], |row| row.get(0))?.context("The database is damaged.")
    }
}
