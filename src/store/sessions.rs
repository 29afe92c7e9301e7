//! Sign-in links and sessions. Only the hash of each token is kept.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Time, time, word};
use crate::letter::Address;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    /// It can be exchanged for a session, once.
    Link,
    Session,
}

#[derive(Clone, Debug)]
pub struct PassRecord {
    pub hash: String,
    pub kind: Pass,
    pub address: Address,
    pub expires: Time,
}

impl Store {
    pub(super) fn keep_pass(&self, pass: &PassRecord, now: Time) -> Result<()> {
        let PassRecord { hash, kind, address, expires } = pass;
        self.run("DELETE FROM passes WHERE expires <= ?", [now.timestamp()])?;
        let row = params![hash, *kind == Pass::Link, address.as_str(), now.timestamp(), expires.timestamp()];
        self.run("INSERT INTO passes VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }

    pub fn pass_holder(&self, kind: Pass, hash: &str, now: Time) -> Result<Option<Address>> {
        let sql = "SELECT address FROM passes WHERE hash = ? AND is_link = ? AND expires > ?";
        self.one(sql, params![hash, kind == Pass::Link, now.timestamp()], |row| word(row, 0))
    }

    /// Turns a link into a session in one statement, so that only one of two who race can win. Says whether it did.
    pub fn redeem_link(&self, link: &str, session: &str, expires: Time, now: Time) -> Result<bool> {
        let sql = "UPDATE passes SET hash = ?2, is_link = 0, issued = ?3, expires = ?4
                   WHERE hash = ?1 AND is_link AND expires > ?3";
        Ok(self.run(sql, params![link, session, now.timestamp(), expires.timestamp()])? > 0)
    }

    /// When each of someone's sessions began, newest first.
    pub fn sessions(&self, address: &Address, now: Time) -> Result<Vec<Time>> {
        let sql = "SELECT issued FROM passes WHERE address = ? AND NOT is_link AND expires > ? ORDER BY issued DESC";
        self.all(sql, params![address.as_str(), now.timestamp()], |row| time(row, 0))
    }

    pub fn end_pass(&self, hash: &str) -> Result<()> {
        self.run("DELETE FROM passes WHERE hash = ?", [hash]).map(drop)
    }

    /// Ends all of someone's sessions and links, and says how many there were.
    pub fn end_passes(&self, address: &Address) -> Result<usize> {
        self.run("DELETE FROM passes WHERE address = ?", [address.as_str()])
    }
}
