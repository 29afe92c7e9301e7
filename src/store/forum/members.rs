//! Whom each `forum:` address stands for. Names change hands, so an address is tied to a number once and for good.

use anyhow::{Error, Result};
use rusqlite::params;

use super::number;
use crate::letter::Address;
use crate::letter::forum::Member;
use crate::store::{Store, word};

impl Store {
    pub fn member(&self, address: &Address) -> Result<Option<Member>> {
        let sql = "SELECT id, name FROM forum_members WHERE address = ?";
        self.one(sql, [address.as_str()], |row| Ok(Member { id: number(row, 0)?, name: row.get(1)? }))
    }

    /// Ties an address to a member, unless it stands for someone already.
    pub fn tie(&self, address: &Address, member: &Member) -> Result<()> {
        let sql = "INSERT INTO forum_members (address, id, name) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        self.run(sql, params![address.as_str(), member.id.cast_signed(), member.name]).map(drop)
    }

    /// The addresses that stand for a member, the oldest first. A stranger is given their name or, if that was
    /// someone else's before, their name and number.
    pub fn introduce(&self, member: &Member) -> Result<Vec<Address>> {
        let id = member.id.cast_signed();
        self.run("UPDATE forum_members SET name = ?1 WHERE id = ?2 AND name != ?1", params![member.name, id])?;
        let known =
            || self.all("SELECT address FROM forum_members WHERE id = ? ORDER BY rowid", [id], |row| word(row, 0));
        for label in [member.name.clone(), format!("{}#{}", member.name, member.id)] {
            if known()?.is_empty() {
                self.tie(&format!("forum:{label}").parse().map_err(Error::msg)?, member)?;
            }
        }
        known()
    }

    /// Every `forum:` address that has a part in a live game with a thread.
    pub fn forum_addresses(&self) -> Result<Vec<Address>> {
        let sql = "SELECT DISTINCT address FROM forum_threads JOIN games ON id = game JOIN members USING (game)
                   WHERE ended IS NULL AND address LIKE 'forum:%' ORDER BY address";
        self.all(sql, [], |row| word(row, 0))
    }

    /// Where a member and the game last spoke in private.
    pub fn conversation(&self, member: u64) -> Result<Option<u64>> {
        let sql = "SELECT conversation FROM forum_members WHERE id = ? AND conversation IS NOT NULL";
        self.one(sql, [member.cast_signed()], |row| number(row, 0))
    }

    pub fn keep_conversation(&self, member: u64, conversation: u64) -> Result<()> {
        let sql = "UPDATE forum_members SET conversation = ?1 WHERE id = ?2 AND conversation IS NOT ?1";
        self.run(sql, [conversation.cast_signed(), member.cast_signed()]).map(drop)
    }
}
