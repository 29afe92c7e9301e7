//! The forum's side of the outbox.

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::letter::Address;
use crate::letter::forum::Place;
use crate::store::delivery::outgoing;
use crate::store::texts::MARKDOWN;
use crate::store::{GameId, LONGEST_WAIT, OutboxId, Outgoing, Store, Time, json};

/// What is left to post of a letter. It is cut up only once, so that a retry is the same post.
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    pub parts: Vec<String>,
    pub posted: usize,
    /// Where and when the next part was tried with no answer, so that it may be there.
    pub unanswered: Option<(Place, Time)>,
}

/// Letters for pasted games are left to the GM. Those with no game can go once this forum has had one.
const POSTABLE: &str = "outbox INDEXED BY outbox_lanes
    WHERE state = 'queued' AND recipient > 'forum:' AND recipient < 'forum;'
      AND iif(game IS NULL, ?1 IS (SELECT forum FROM installation),
              game IN (SELECT game FROM forum_threads WHERE site = ?1))";

impl Store {
    /// Replies first, then the oldest, but none before an earlier one in its lane.
    pub fn next_to_post(&self, site: &str, now: Time) -> Result<Option<Outgoing>> {
        let sql = format!(
            "SELECT id, envelope, {MARKDOWN}, pictures, attempts FROM outbox
             WHERE id IN (SELECT min(id) FROM {POSTABLE} GROUP BY recipient, lane, game)
               AND next_try NOT BETWEEN ?2 + 1 AND ?3
             ORDER BY attempts > 0, lane != 'reply', id LIMIT 1"
        );
        self.one(&sql, params![site, now.timestamp(), (now + LONGEST_WAIT).timestamp()], outgoing)
    }

    /// Why the oldest letter that has met trouble is still waiting.
    pub fn posting_trouble(&self, site: &str) -> Result<Option<String>> {
        self.one(&format!("SELECT why FROM {POSTABLE} AND why != '' ORDER BY id LIMIT 1"), [site], |row| row.get(0))
    }

    pub fn progress(&self, letter: OutboxId) -> Result<Option<Progress>> {
        self.one("SELECT progress FROM forum_progress WHERE letter = ?", [letter.0], |row| json(row, 0))
    }

    /// Says whether the letter is still to go, since an undo can withdraw it between two parts.
    pub fn keep_progress(&self, letter: OutboxId, progress: &Progress) -> Result<bool> {
        let sql = "INSERT OR REPLACE INTO forum_progress SELECT id, ? FROM outbox WHERE id = ? AND state = 'queued'";
        Ok(self.run(sql, params![serde_json::to_string(progress)?, letter.0])? > 0)
    }

    pub fn forget_progress(&self, letter: OutboxId) -> Result<()> {
        self.run("DELETE FROM forum_progress WHERE letter = ?", [letter.0]).map(drop)
    }

    pub(super) fn withdraw_from_thread(&self, game: GameId) -> Result<()> {
        let sql = "UPDATE outbox SET state = 'withdrawn' WHERE state = 'queued' AND game = ? AND recipient = ?";
        self.run(sql, params![game.0, Address::thread().as_str()]).map(drop)
    }
}
