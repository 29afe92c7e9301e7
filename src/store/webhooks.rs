//! Each game's webhook, and its side of the outbox. A URL is a secret, and so is not in the game's record or export.

use anyhow::Result;
use rusqlite::params;

use super::delivery::outgoing;
use super::texts::MARKDOWN;
use super::{GameId, LONGEST_WAIT, Outgoing, Store, Time};

/// Below all mail, so that the mail's sender never asks for it.
pub(super) const RANK: u8 = 3;

impl Store {
    pub fn webhook(&self, game: GameId) -> Result<Option<String>> {
        self.one("SELECT url FROM webhooks WHERE game = ?", [game.0], |row| row.get(0))
    }

    /// News that was waiting for the old one is withdrawn.
    pub fn set_webhook(&self, game: GameId, url: Option<&str>) -> Result<()> {
        let transaction = self.begin()?;
        let sql = "UPDATE outbox SET state = 'withdrawn' WHERE state IN ('queued', 'failed') AND game = ? AND rank = ?";
        self.run(sql, params![game.0, RANK])?;
        self.run("DELETE FROM webhooks WHERE game = ?", [game.0])?;
        self.run("INSERT INTO webhooks SELECT ?1, ?2 WHERE ?2 IS NOT NULL", params![game.0, url])?;
        Ok(transaction.commit()?)
    }

    /// The oldest news that may go now, with its URL.
    pub fn next_for_webhook(&self, now: Time) -> Result<Option<(Outgoing, String)>> {
        let sql = &format!(
            "SELECT id, envelope, {MARKDOWN}, pictures, attempts, url
                   FROM outbox INDEXED BY outbox_heads JOIN webhooks USING (game)
                   WHERE first AND rank = ?1 AND next_try NOT BETWEEN ?2 + 1 AND ?3 ORDER BY id LIMIT 1"
        );
        let bounds = params![RANK, now.timestamp(), (now + LONGEST_WAIT).timestamp()];
        self.one(sql, bounds, |row| Ok((outgoing(row)?, row.get(5)?)))
    }
}
