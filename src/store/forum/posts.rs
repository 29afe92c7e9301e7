//! How each post last looked. Every version that differs goes into the inbox.

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::letter::forum::{Member, Place, Post};
use crate::store::{Arrival, GameId, Store, Time, json};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sighting {
    pub place: Place,
    pub id: u64,
    pub author: Member,
    pub written: Time,
    /// From 1.
    pub version: u32,
    /// When this version came about.
    pub dated: Time,
    /// Hashes of how it was listed and of its source, which a deleted post lacks.
    pub look: String,
    pub source: Option<String>,
    /// Where in its thread it last stood, on a forum where that can change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
}

impl Store {
    pub fn sighting(&self, place: Place, id: u64) -> Result<Option<Sighting>> {
        let sql = "SELECT sighting FROM forum_posts WHERE place = ? AND id = ?";
        self.one(sql, params![place.to_string(), id.cast_signed()], |row| json(row, 0))
    }

    /// Of the latest post there that has not been deleted.
    pub fn last_sighting(&self, place: Place) -> Result<Option<Sighting>> {
        let sql = "SELECT sighting FROM forum_posts WHERE +place = ? AND sighting ->> 'source' IS NOT NULL
                   ORDER BY written DESC, id DESC LIMIT 1";
        self.one(sql, [place.to_string()], |row| json(row, 0))
    }

    /// Of the posts written since then.
    pub fn sightings(&self, since: Time) -> Result<Vec<Sighting>> {
        self.all("SELECT sighting FROM forum_posts WHERE written >= ?", [since.timestamp()], |row| json(row, 0))
    }

    /// Keeps a sighting and, in the same commit, the new version that it shows. If another process has stored that
    /// version meanwhile, nothing is done.
    pub fn keep_sighting(&self, seen: &Sighting, version: Option<&Post>) -> Result<()> {
        let transaction = self.begin()?;
        let stored = self.sighting(seen.place, seen.id)?.map_or(0, |stored| stored.version);
        if stored + u32::from(version.is_some()) != seen.version {
            return Ok(());
        }
        let mut message = None;
        if let Some(post) = version {
            let identity = format!("{} post {} of {} version {}", seen.place, seen.id, seen.written, seen.version);
            let arrival = Arrival { received: seen.dated, junk: false };
            message = self.receive(&identity, &serde_json::to_vec(post)?, arrival)?.map(|id| id.0);
            self.run("UPDATE inbox SET post = 1 WHERE id = ?", [message])?;
        }
        let (place, id, written) = (seen.place.to_string(), seen.id.cast_signed(), seen.written.timestamp());
        self.run(
            "INSERT INTO forum_posts VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET sighting = ?5",
            params![place, id, written, message, serde_json::to_string(seen)?],
        )?;
        Ok(transaction.commit()?)
    }

    /// The game that a post's first version went to.
    pub fn game_of_post(&self, post: &Post) -> Result<Option<GameId>> {
        let sql = "SELECT game FROM forum_posts JOIN inbox ON inbox.id = message
                   WHERE place = ? AND forum_posts.id = ? AND game IS NOT NULL";
        self.one(sql, params![post.place.to_string(), post.id.cast_signed()], |row| row.get(0).map(GameId))
    }
}
