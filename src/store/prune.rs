//! Forgetting old mail, so that the file grows only by the games' records.

use anyhow::Result;
use chrono::TimeDelta;

use super::{Store, Time};

impl Store {
    /// Drops some of the mail whose game ended before `before` or, if it has no game, that came or was queued before
    /// then. It does little at a time, so as not to hold the write lock, and says whether there may be more.
    pub fn prune(&self, before: Time, now: Time) -> Result<bool> {
        let before = [before.timestamp()];
        // A message's identity stays, so that a rescan of the mailbox repeats nothing.
        let received = self.run(
            "UPDATE inbox SET raw = NULL WHERE id IN (
                SELECT id FROM inbox INDEXED BY inbox_kept WHERE raw IS NOT NULL AND fate != 'new'
                    AND game IS NULL AND received < ?1
                UNION ALL
                SELECT id FROM inbox INDEXED BY inbox_kept WHERE raw IS NOT NULL AND fate != 'new'
                    AND game IN (SELECT id FROM games WHERE ended < ?1)
                LIMIT 200)",
            before,
        )?;
        let sent = self.run(
            "DELETE FROM outbox WHERE id IN (
                SELECT id FROM outbox WHERE state != 'queued'
                    AND (game IS NULL AND queued < ?1 OR game IN (SELECT id FROM games WHERE ended < ?1))
                LIMIT 200)",
            before,
        )?;
        let copies = self.run(
            "DELETE FROM letter_copies WHERE rowid IN (
                 SELECT rowid FROM letter_copies WHERE game IN (SELECT id FROM games WHERE ended < ?1) LIMIT 200)",
            before,
        )?;
        self.run("DELETE FROM sends WHERE at < ?", [(now - TimeDelta::days(1)).timestamp()])?;
        Ok(received + sent + copies > 0)
    }
}
