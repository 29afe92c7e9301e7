//! The daemon's side of the inbox: storing what was fetched, and finding what has yet to be taken.

use anyhow::{Context, Result};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::{Arrival, GameId, InboxId, InboxStatus, Store, Time, json, time, word};
use crate::letter::{Address, ReplyKey};

/// A message as the mailbox gave it.
pub struct Fetched {
    pub identity: String,
    /// By these it is given its place in line.
    pub sender: Option<Address>,
    pub keys: Vec<ReplyKey>,
    pub raw: Vec<u8>,
    pub arrival: Arrival,
    /// It is too large to read, and `raw` is only its head.
    pub oversize: bool,
}

/// How far an IMAP folder has been read.
#[derive(Clone, Debug)]
pub struct Cursor {
    /// The account and the folder's name.
    pub folder: String,
    pub validity: u32,
    pub uid: u32,
    /// The messages before that which the server has yet to hand over, in order.
    pub withheld: Vec<Withheld>,
}

impl Cursor {
    pub fn start(folder: String) -> Self {
        Self { folder, validity: 0, uid: 0, withheld: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Withheld {
    pub uid: u32,
    pub since: Time,
    /// A sentence that names it, and says what the server said.
    pub about: String,
}

pub struct Untaken {
    pub id: InboxId,
    pub raw: Vec<u8>,
    pub oversize: bool,
    /// It is from a forum, and `raw` is a `Post` as JSON.
    pub post: bool,
    /// How often the daemon has died with it in hand.
    pub crashes: u32,
}

/// A line of `turnpost inbox`.
#[derive(Serialize)]
pub struct Listed {
    pub id: i64,
    pub received: Time,
    pub from: Option<Address>,
    pub game: Option<String>,
    pub status: InboxStatus,
    pub why: String,
}

/// In seconds: two weeks.
const NOTABLE_FOR: u32 = 14 * 86_400;

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT inbox.id, received, sender, games.name, fate, why FROM inbox LEFT JOIN games ON games.id = game ",
            $rest
        )
    };
}

fn listed(row: &Row) -> rusqlite::Result<Listed> {
    Ok(Listed {
        id: row.get(0)?,
        received: time(row, 1)?,
        from: word(row, 2)?,
        game: row.get(3)?,
        status: word(row, 4)?,
        why: row.get(5)?,
    })
}

impl Store {
    /// When the database was made.
    pub fn created(&self) -> Result<Time> {
        self.one("SELECT created FROM installation", [], |row| time(row, 0))?.context("The database is damaged.")
    }

    pub fn cursors(&self) -> Result<Vec<Cursor>> {
        self.all("SELECT folder, validity, uid, withheld FROM cursors", [], |row| {
            Ok(Cursor { folder: row.get(0)?, validity: row.get(1)?, uid: row.get(2)?, withheld: json(row, 3)? })
        })
    }

    /// Stores the messages that have not come before, and moves the cursor past them in the same commit.
    pub fn receive_all(&self, messages: &[Fetched], cursor: Option<&Cursor>) -> Result<()> {
        let transaction = self.begin()?;
        for Fetched { identity, sender, keys, raw, arrival, oversize } in messages {
            let Some(id) = self.receive(identity, raw, *arrival)? else { continue };
            self.run(
                "UPDATE inbox SET oversize = ?, sender = ?, precedence = ? WHERE id = ?",
                params![oversize, sender.as_ref().map(Address::as_str), self.precedence(keys)?, id.0],
            )?;
        }
        if let Some(Cursor { folder, validity, uid, withheld }) = cursor {
            let row = params![folder, validity, uid, serde_json::to_string(withheld)?];
            self.run("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?)", row)?;
        }
        Ok(transaction.commit()?)
    }

    /// The next mail to take, of any that came by a given time and is not passed over.
    pub fn next_untaken(&self, by: Time, passed_over: &[InboxId]) -> Result<Option<Untaken>> {
        self.one(
            "SELECT id, coalesce(raw, x''), oversize, post, coalesce(crashes, 0)
             FROM inbox LEFT JOIN attempts ON message = id WHERE id = ? AND fate = 'new'",
            [self.next_in_line(by, passed_over)?],
            |row| {
                Ok(Untaken {
                    id: InboxId(row.get(0)?),
                    raw: row.get(1)?,
                    oversize: row.get(2)?,
                    post: row.get(3)?,
                    crashes: row.get(4)?,
                })
            },
        )
    }

    pub fn is_untaken(&self, identity: &str) -> Result<bool> {
        Ok(self.one("SELECT 1 FROM inbox WHERE identity = ? AND fate = 'new'", [identity], |_| Ok(()))?.is_some())
    }

    /// What is not settled, and players' mail that lately came to nothing; or with `all`, everything. Oldest first.
    pub fn list_inbox(&self, all: bool) -> Result<Vec<Listed>> {
        let sql = select!(
            "WHERE ? OR fate IN ('new', 'waiting', 'held', 'quarantined') OR notable AND received > unixepoch() - ?
             ORDER BY received, inbox.id"
        );
        self.all(sql, params![all, NOTABLE_FOR], listed)
    }

    /// The latest of a game's members' mail that is held, or that lately came to nothing. Oldest first.
    pub fn stray_mail(&self, game: GameId) -> Result<Vec<Listed>> {
        let sql = select!(
            "WHERE inbox.id IN (
                 SELECT id FROM inbox WHERE fate IN ('waiting', 'held') AND game = ?1
                 UNION SELECT id FROM members JOIN inbox ON sender = address
                 WHERE members.game = ?1 AND notable AND received > unixepoch() - ?2 AND coalesce(inbox.game, ?1) = ?1
                 ORDER BY id DESC LIMIT 20)
             ORDER BY received, inbox.id"
        );
        self.all(sql, params![game.0, NOTABLE_FOR], listed)
    }

    /// Puts quarantined messages back in line, and says how many.
    pub fn retry_inbox(&self) -> Result<usize> {
        let sql = "UPDATE inbox SET fate = 'new' WHERE fate = 'quarantined' AND raw IS NOT NULL AND NOT oversize";
        self.run(sql, [])
    }
}
