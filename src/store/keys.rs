//! Reply keys: what each private mail was about, and to whom it went.

use anyhow::Result;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::{GameId, Store, Time, json, time, word};
use crate::engine::Seat;
use crate::letter::{Address, ReplyKey, Topic};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyRecord {
    pub key: ReplyKey,
    pub address: Address,
    /// `None` for someone with no seat yet.
    pub seat: Option<Seat>,
    /// The step that was open.
    pub step: u32,
    /// How many sheets the seat had been sent. A key ages by these.
    pub sheets: u32,
    /// The one held message that a reply can confirm.
    pub hold: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<Topic>,
    pub issued: Time,
    pub revoked: bool,
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT key, address, seat, step, sheets, hold, issued, revoked, game, coalesce(topic, 'null') FROM keys ",
            $rest
        )
    };
}

fn record(row: &Row) -> rusqlite::Result<KeyRecord> {
    Ok(KeyRecord {
        key: word(row, 0)?,
        address: word(row, 1)?,
        seat: word(row, 2)?,
        step: row.get(3)?,
        sheets: row.get(4)?,
        hold: row.get(5)?,
        topic: json(row, 9)?,
        issued: time(row, 6)?,
        revoked: row.get(7)?,
    })
}

impl Store {
    /// Whether this installation made the key, even if it has since been forgotten.
    pub fn has_issued(&self, key: &ReplyKey) -> Result<bool> {
        let sql = "SELECT 1 FROM keys WHERE key = ?1 UNION ALL SELECT 1 FROM retired_keys WHERE key = ?1";
        Ok(self.one(sql, [key.expose()], |_| Ok(()))?.is_some())
    }

    pub fn key(&self, key: &ReplyKey) -> Result<Option<(GameId, KeyRecord)>> {
        self.one(select!("WHERE key = ?"), [key.expose()], |row| Ok((GameId(row.get(8)?), record(row)?)))
    }

    pub fn keys(&self, game: GameId) -> Result<impl Iterator<Item = Result<KeyRecord>>> {
        self.each::<String, _>(game, "SELECT key FROM keys WHERE game = ?", select!("WHERE key = ?").into(), record)
    }

    pub(super) fn keep_key(&self, game: GameId, record: &KeyRecord) -> Result<()> {
        let KeyRecord { key, address, seat, step, sheets, hold, topic, issued, revoked } = record;
        let topic = topic.as_ref().map(serde_json::to_string).transpose()?;
        let seat = seat.as_ref().map(Seat::as_str);
        self.run(
            "INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                key.expose(),
                game.0,
                address.as_str(),
                seat,
                step,
                sheets,
                hold,
                issued.timestamp(),
                revoked,
                topic
            ],
        )?;
        Ok(())
    }

    pub(super) fn revoke_key(&self, key: &ReplyKey) -> Result<()> {
        self.run("UPDATE keys SET revoked = 1 WHERE key = ?", [key.expose()]).map(drop)
    }

    pub(super) fn forget_keys(&self, game: GameId, address: &Address) -> Result<()> {
        self.run("DELETE FROM keys WHERE game = ? AND address = ?", params![game.0, address.as_str()]).map(drop)
    }
}
