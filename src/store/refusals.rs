//! Mail that a server would not take or has sent back, and what the GM has been told of it.

use anyhow::Result;
use chrono::TimeDelta;
use rusqlite::params;

use super::{InboxId, LONGEST_WAIT, OutboxId, Part, Store, Time};
use crate::letter::{Address, MessageId, ReplyKey};

impl Store {
    /// A mail whose try began then has gone. Those that had been refused by then are tried again at once, to see
    /// whether they are alone in that.
    pub fn single_out_refused(&self, began: Time) -> Result<()> {
        // Nearly always there is none, and looking takes no write lock.
        if self.one("SELECT 1 FROM outbox WHERE doubted <= ?", [began.timestamp_millis()], |_| Ok(()))?.is_none() {
            return Ok(());
        }
        let sql = "UPDATE outbox SET doubted = NULL, singled_out = 1, next_try = 0 WHERE doubted <= ?";
        self.run(sql, [began.timestamp_millis()]).map(drop)
    }

    /// Whether other mail has gone since this one, or one that waits for the same person, was refused.
    pub fn is_singled_out(&self, id: OutboxId) -> Result<bool> {
        let sql = "SELECT 1 FROM outbox WHERE state = 'queued' AND singled_out
                   AND recipient = (SELECT recipient FROM outbox WHERE id = ?)";
        Ok(self.one(sql, [id.0], |_| Ok(()))?.is_some())
    }

    /// Whether players' mail is ready to go to anyone but these.
    pub fn has_mail_for_others(&self, these: &[Address], now: Time) -> Result<bool> {
        let sql = "SELECT 1 FROM outbox WHERE first AND rank < 2 AND next_try <= ? AND recipient NOT LIKE 'forum:%'
                   AND recipient NOT IN (SELECT value FROM json_each(?))";
        Ok(self.one(sql, params![now.timestamp(), serde_json::to_string(these)?], |_| Ok(()))?.is_some())
    }

    /// Mail that is in doubt is ready when the pause ends, so that there is always some to try.
    pub fn pause_sending(&self, until: Time) -> Result<()> {
        self.run("UPDATE outbox SET next_try = 0 WHERE doubted IS NOT NULL AND next_try != 0", [])?;
        self.pause(Part::Sending, until)
    }

    /// Gives a mail a lane of its own, where nothing waits behind it.
    pub(super) fn set_aside(&self, id: OutboxId) -> Result<()> {
        // The triggers that keep `first` follow a change of state.
        if self.run("UPDATE outbox SET state = 'failed' WHERE id = ? AND state = 'queued'", [id.0])? > 0 {
            self.run("UPDATE outbox SET state = 'queued', lane = 'aside ' || id WHERE id = ?", [id.0])?;
        }
        Ok(())
    }

    /// Whether any mail that waits was refused with none gone since, or sent back by our own provider.
    pub fn has_refused_mail(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM outbox WHERE state = 'queued' AND (doubted IS NOT NULL OR returned > 0)";
        Ok(self.one(sql, [], |_| Ok(()))?.is_some())
    }

    /// The mail of the last fortnight that has one of these ids or keys, and how often it has been sent back.
    pub fn sent_mail(&self, ids: &[MessageId], keys: &[ReplyKey], now: Time) -> Result<Option<(OutboxId, u32)>> {
        self.one(
            "SELECT id, returned FROM outbox WHERE state IN ('sent', 'queued') AND queued > ?
                AND (envelope ->> 'id' IN (SELECT value FROM json_each(?))
                     OR envelope ->> 'key' IN (SELECT value FROM json_each(?)))
             ORDER BY id DESC LIMIT 1",
            params![(now - TimeDelta::days(14)).timestamp(), serde_json::to_string(ids)?, serde_json::to_string(keys)?],
            |row| Ok((OutboxId(row.get(0)?), row.get(1)?)),
        )
    }

    /// Unless its reader has left the game since, or its step has been undone.
    pub fn send_again(&self, mail: OutboxId, why: &str, from: Time) -> Result<()> {
        let sql = "UPDATE outbox SET state = 'queued', returned = returned + 1, next_try = ?, why = ?
                   WHERE id = ? AND state = 'sent'
                     AND (game IS NULL OR envelope ->> 'key' IS NULL
                          OR EXISTS (SELECT 1 FROM keys WHERE key = envelope ->> 'key'))
                     AND (reports IS NULL OR EXISTS (
                          SELECT 1 FROM documents WHERE game = outbox.game AND step = reports AND at <= queued))";
        self.run(sql, params![from.timestamp(), why, mail.0]).map(drop)
    }

    pub fn readers_of_returned_mail(&self) -> Result<u32> {
        let sql = "SELECT count(DISTINCT recipient) FROM outbox WHERE state = 'queued' AND returned > 0";
        Ok(self.one(sql, [], |row| row.get(0))?.unwrap_or(0))
    }

    pub fn drop_bounce(&self, id: InboxId, why: &str) -> Result<()> {
        self.run("UPDATE inbox SET fate = 'dropped', why = 'bounce: ' || ? WHERE id = ?", params![why, id.0]).map(drop)
    }

    /// Says whether the GM has had no warning on this topic for so long.
    pub fn warning_is_due(&self, topic: &str, every: TimeDelta, now: Time) -> Result<bool> {
        let sql = "SELECT 1 FROM warnings WHERE topic = ? AND at BETWEEN ? AND ?";
        let bounds = params![topic, (now - every).timestamp(), (now + LONGEST_WAIT).timestamp()];
        Ok(self.one(sql, bounds, |_| Ok(()))?.is_none())
    }

    pub fn note_warned(&self, topic: &str, now: Time) -> Result<()> {
        self.run("DELETE FROM warnings WHERE at < ?", [(now - TimeDelta::days(31)).timestamp()])?;
        self.run("INSERT OR REPLACE INTO warnings VALUES (?, ?)", params![topic, now.timestamp()]).map(drop)
    }

    /// How many mails have failed for good.
    pub fn failed_mails(&self) -> Result<u32> {
        Ok(self.one("SELECT count(*) FROM outbox WHERE state = 'failed'", [], |row| row.get(0))?.unwrap_or(0))
    }

    /// The GMs and the people in live games to whom mail is set aside, or has failed with none gone since.
    pub fn unreached(&self, gms: &[Address]) -> Result<Vec<String>> {
        self.all(
            "SELECT DISTINCT recipient FROM outbox AS unsent
             WHERE state IN ('queued', 'failed') AND rank < 2
               AND (state = 'queued' AND lane LIKE 'aside %' OR state = 'failed' AND NOT EXISTS (
                    SELECT 1 FROM outbox WHERE id > unsent.id AND state = 'sent' AND recipient = unsent.recipient))
               AND (recipient IN (SELECT value FROM json_each(?)) OR EXISTS (
                    SELECT 1 FROM members JOIN games ON games.id = members.game
                    WHERE address = recipient AND ended IS NULL))
             ORDER BY 1",
            [serde_json::to_string(gms)?],
            |row| row.get(0),
        )
    }
}
