//! Counts replies against their caps, none of which looks back more than a day.

use anyhow::Result;
use chrono::TimeDelta;
use rusqlite::params;

use super::{Store, Time};

impl Store {
    pub fn replies_since(&self, cap: &str, since: Time) -> Result<u32> {
        let sql = "SELECT count(*) FROM replies WHERE cap = ? AND at > ?";
        Ok(self.one(sql, params![cap, since.timestamp()], |row| row.get(0))?.unwrap_or(0))
    }

    pub(super) fn count_reply(&self, cap: &str, now: Time) -> Result<()> {
        self.run("DELETE FROM replies WHERE at < ?", [(now - TimeDelta::days(1)).timestamp()])?;
        self.run("INSERT INTO replies VALUES (?, ?)", params![cap, now.timestamp()]).map(drop)
    }
}
