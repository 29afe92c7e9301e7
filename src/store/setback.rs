//! Times that a clock which was ahead has left in the future.

use anyhow::Result;
use chrono::TimeDelta;

use super::{GameId, Store, Time};

/// Each would otherwise make mail wait, or be passed over, until that time came.
const TIMES: [(&str, &str); 9] = [
    ("installation", "created"),
    ("restoration", "restored"),
    ("inbox", "received"),
    ("outbox", "queued"),
    ("replies", "at"),
    ("sends", "at"),
    ("health", "worked"),
    ("forum_threads", "read"),
    ("forum_threads", "linked"),
];

impl Store {
    /// The latest time at which anything was committed.
    pub fn latest_commit(&self) -> Result<Time> {
        let sql = "SELECT max(committed, created) FROM installation";
        Ok(self.one(sql, [], |row| super::time(row, 0))?.unwrap_or_default())
    }

    pub(super) fn note_commit(&self, game: Option<GameId>, now: Time) -> Result<()> {
        self.run("UPDATE installation SET committed = ?1 WHERE committed < ?1", [now.timestamp()])?;
        let sql = "INSERT INTO game_times SELECT ?1, ?2 WHERE ?1 IS NOT NULL
                   ON CONFLICT DO UPDATE SET committed = ?2 WHERE committed < ?2";
        self.run(sql, (game.map(|game| game.0), now.timestamp())).map(drop)
    }

    pub fn games_changed_after(&self, time: Time) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM game_times JOIN games ON id = game WHERE committed > ? AND ended IS NULL";
        self.all(sql, [time.timestamp()], |row| row.get(0).map(GameId))
    }

    /// Makes `now` of every time that is more than `slight` ahead of it. The games must have been mended first.
    pub fn bring_back_times(&self, now: Time, slight: TimeDelta) -> Result<()> {
        let transaction = self.begin()?;
        for (table, column) in TIMES.into_iter().chain([("installation", "committed"), ("game_times", "committed")]) {
            let sql = format!("UPDATE {table} SET {column} = ? WHERE {column} > ?");
            self.db.execute(&sql, [now.timestamp(), (now + slight).timestamp()])?;
        }
        Ok(transaction.commit()?)
    }
}
