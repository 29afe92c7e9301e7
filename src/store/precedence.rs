//! Mail with a live key is taken first, so that no flood of junk keeps a player waiting.

use anyhow::Result;
use rusqlite::params;

use super::{InboxId, Store, Time};
use crate::letter::ReplyKey;

/// A thread carries one key for each mail in it, but only the nearest matter.
const MOST_KEYS: usize = 8;

const SEATS_KEY: u8 = 1;
const OTHER_KEY: u8 = 2;

struct InLine {
    id: i64,
    sender: Option<String>,
    precedence: u8,
}

impl Store {
    /// The value of the column `precedence` for a message with these keys.
    pub(super) fn precedence(&self, keys: &[ReplyKey]) -> Result<u8> {
        for key in keys.iter().take(MOST_KEYS) {
            if let Some((_, record)) = self.key(key)?.filter(|(_, record)| !record.revoked) {
                return Ok(if record.seat.is_some() { SEATS_KEY } else { OTHER_KEY });
            }
        }
        Ok(0)
    }

    /// The id of the next message to take, of those that came by then and are not passed over. A keyed message waits
    /// for its sender's earlier ones, which go first in its stead. A GM's may close a step, so it also waits for
    /// every player's.
    pub(super) fn next_in_line(&self, by: Time, passed_over: &[InboxId]) -> Result<Option<i64>> {
        let passed_over = serde_json::to_string(passed_over)?;
        let earliest = |index: &str, condition: &str, sender: Option<String>| {
            let sql = format!(
                "SELECT id, sender, precedence FROM inbox INDEXED BY {index}
                 WHERE fate = 'new' AND received <= ?1 AND id NOT IN (SELECT value FROM json_each(?2)) AND {condition}
                 ORDER BY received, id LIMIT 1"
            );
            let values = params![by.timestamp(), passed_over, sender];
            self.one(&sql, &values[..2 + usize::from(condition.contains("?3"))], |row| {
                Ok(InLine { id: row.get(0)?, sender: row.get(1)?, precedence: row.get(2)? })
            })
        };
        let next = match earliest("inbox_keyed", "precedence > 0", None)? {
            None => earliest("inbox_new", "true", None)?,
            Some(InLine { sender, precedence: SEATS_KEY, .. }) => {
                earliest("inbox_new_by_sender", "sender IS ?3", sender)?
            }
            // Posts have no sender until they are taken.
            Some(InLine { sender, .. }) => {
                earliest("inbox_new", "(post OR sender IS ?3 OR sender IN (SELECT address FROM members))", sender)?
            }
        };
        Ok(next.map(|message| message.id))
    }
}
