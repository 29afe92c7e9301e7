//! How the daemon is faring, kept so that a restart forgets no outage and repeats no warning.

use anyhow::Result;
use chrono::TimeDelta;
use rusqlite::params;

use super::{LONGEST_WAIT, Store, Time, time, time_if_any};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Mailbox,
    /// Folders and messages that cannot be read, while the rest of the mailbox can.
    Unread,
    Sending,
    /// Taking in the mail that has been fetched.
    Inbox,
    Deadlines,
    Templates,
    Site,
    /// Reading the forum.
    Forum,
    Posting,
}

impl Part {
    pub const ALL: [Self; 9] = [
        Self::Mailbox,
        Self::Unread,
        Self::Sending,
        Self::Inbox,
        Self::Deadlines,
        Self::Templates,
        Self::Site,
        Self::Forum,
        Self::Posting,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Mailbox => "mailbox",
            Self::Unread => "unread",
            Self::Sending => "sending",
            Self::Inbox => "inbox",
            Self::Deadlines => "deadlines",
            Self::Templates => "templates",
            Self::Site => "site",
            Self::Forum => "forum",
            Self::Posting => "posting",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Health {
    /// When it last did its job.
    pub worked: Option<Time>,
    /// Since when it has not.
    pub failing: Option<Time>,
    pub why: String,
    /// The GM has been told of this failure.
    pub told: bool,
    /// It is not to be tried before then.
    pub paused: Option<Time>,
}

/// What is waiting for the daemon.
pub struct Pending {
    pub inbox: bool,
    pub deadline: bool,
    pub outbox: bool,
}

impl Store {
    pub fn health(&self, part: Part) -> Result<Health> {
        let sql = "SELECT worked, failing, why, told, paused FROM health WHERE part = ?";
        let health = self.one(sql, [part.as_str()], |row| {
            Ok(Health {
                worked: time_if_any(row, 0)?,
                failing: time_if_any(row, 1)?,
                why: row.get(2)?,
                told: row.get(3)?,
                paused: time_if_any(row, 4)?,
            })
        });
        Ok(health?.unwrap_or_default())
    }

    pub fn note_working(&self, part: Part, now: Time) -> Result<()> {
        let sql = "INSERT INTO health (part, worked) VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET worked = ?2, failing = NULL, why = '', paused = NULL";
        self.run(sql, params![part.as_str(), now.timestamp()]).map(drop)
    }

    pub fn note_failing(&self, part: Part, why: &str, now: Time) -> Result<()> {
        let sql = "INSERT INTO health (part, failing, why) VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET failing = min(coalesce(failing, ?2), ?2), why = ?3";
        self.run(sql, params![part.as_str(), now.timestamp(), why]).map(drop)
    }

    pub fn note_told(&self, part: Part, told: bool) -> Result<()> {
        self.run("UPDATE health SET told = ? WHERE part = ?", params![told, part.as_str()]).map(drop)
    }

    /// For a part that is failing.
    pub fn pause(&self, part: Part, until: Time) -> Result<()> {
        self.run("UPDATE health SET paused = ? WHERE part = ?", params![until.timestamp(), part.as_str()]).map(drop)
    }

    pub fn end_pauses(&self) -> Result<()> {
        self.run("UPDATE outbox SET next_try = 0 WHERE doubted IS NOT NULL", [])?;
        self.run("UPDATE health SET paused = NULL WHERE paused IS NOT NULL", []).map(drop)
    }

    /// When the latest outage began and ended.
    pub fn outage(&self) -> Result<Option<(Time, Time)>> {
        self.one("SELECT began, ended FROM outage", [], |row| Ok((time(row, 0)?, time(row, 1)?)))
    }

    /// One that overlaps the last is joined to it.
    pub fn add_outage(&self, began: Time, ended: Time) -> Result<()> {
        let sql = "INSERT INTO outage VALUES (1, ?1, ?2)
                   ON CONFLICT DO UPDATE SET began = iif(ended BETWEEN ?1 AND ?2, min(began, ?1), ?1), ended = ?2";
        self.run(sql, [began.timestamp(), ended.timestamp()]).map(drop)
    }

    /// How long before the last `run --once` the one before it came. Zero if a daemon has run since.
    pub fn rhythm(&self) -> Result<TimeDelta> {
        Ok(TimeDelta::seconds(self.one("SELECT rhythm FROM installation", [], |row| row.get(0))?.unwrap_or(0)))
    }

    pub fn set_rhythm(&self, gap: TimeDelta) -> Result<()> {
        self.run("UPDATE installation SET rhythm = ?1 WHERE rhythm != ?1", [gap.num_seconds()]).map(drop)
    }

    /// One look at three indexes: all that an idle daemon does.
    pub fn pending(&self, now: Time) -> Result<Pending> {
        let mut query = self.db.prepare_cached(
            "SELECT EXISTS (SELECT 1 FROM inbox WHERE fate = 'new'),
                    EXISTS (SELECT 1 FROM games WHERE wake <= ?1),
                    EXISTS (SELECT 1 FROM outbox WHERE first AND next_try NOT BETWEEN ?1 + 1 AND ?2)",
        )?;
        Ok(query.query_row([now.timestamp(), (now + LONGEST_WAIT).timestamp()], |row| {
            Ok(Pending { inbox: row.get(0)?, deadline: row.get(1)?, outbox: row.get(2)? })
        })?)
    }

    /// Fails if the file is damaged, or cannot be written.
    pub fn examine(&self) -> Result<()> {
        self.check_soundness()?;
        self.run("UPDATE installation SET created = created", []).map(drop)
    }
}
