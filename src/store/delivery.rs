//! The sender's side of the outbox. Only the holder of the daemon's lock sends, so a row needs no lease in the file.

use anyhow::Result;
use chrono::TimeDelta;
use rusqlite::params;
use serde::Serialize;

use super::texts::MARKDOWN;
use super::{Part, Store, Time, json, time, time_if_any};
use crate::letter::{Address, Envelope, Kind};

/// No wait is set longer than this. One that seems to be was set before the clock jumped back, and is over.
pub const LONGEST_WAIT: TimeDelta = TimeDelta::hours(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutboxId(pub(super) i64);

pub struct Outgoing {
    pub id: OutboxId,
    pub envelope: Envelope,
    pub markdown: String,
    pub pictures: Vec<String>,
    pub attempts: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Mail,
    Forum,
    Webhook,
}

/// Which kinds of mail there is room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    All,
    /// All but spectators' digests.
    Players,
    Replies,
    /// Welcomes, sheets, digests and reminders.
    Reports,
}

pub struct Wanted<'a> {
    pub lanes: Lanes,
    /// Those to whom something is on its way: the next must not overtake it.
    pub busy: &'a [Address],
}

pub enum Delivery {
    Sent,
    Deferred {
        until: Time,
        why: String,
    },
    /// It was refused, and so might any mail be.
    InDoubt {
        until: Time,
        why: String,
    },
    /// It is refused while other mail goes, and its recipient's later mail is to pass it.
    SetAside {
        until: Time,
        why: String,
    },
    Failed {
        why: String,
    },
}

/// How many people a live game mails.
pub struct Readership {
    pub name: String,
    /// With its own GMs, and those who ask to join.
    pub players: u32,
    pub spectators: u32,
}

/// A line of `turnpost outbox`.
#[derive(Serialize)]
pub struct Unsent {
    pub id: i64,
    pub queued: Time,
    pub to: Address,
    pub kind: Kind,
    pub game: Option<String>,
    pub step: Option<u32>,
    /// `queued` or `failed`.
    pub status: String,
    pub attempts: u32,
    pub next_try: Option<Time>,
    pub why: String,
}

pub(super) fn outgoing(row: &rusqlite::Row) -> rusqlite::Result<Outgoing> {
    Ok(Outgoing {
        id: OutboxId(row.get(0)?),
        envelope: json(row, 1)?,
        markdown: row.get(2)?,
        pictures: json(row, 3)?,
        attempts: row.get(4)?,
    })
}

impl Store {
    /// By rank, and then the oldest. While mail is in doubt the least tried goes first, as that can settle it.
    pub fn next_outgoing(&self, wanted: &Wanted, now: Time) -> Result<Option<Outgoing>> {
        let (lowest_rank, lane) = match wanted.lanes {
            Lanes::All => (2, None),
            Lanes::Players => (1, None),
            Lanes::Replies => (0, None),
            Lanes::Reports => (1, Some("report")),
        };
        let in_doubt = self.one("SELECT 1 FROM outbox WHERE doubted IS NOT NULL", [], |_| Ok(()))?.is_some();
        self.one(
            &format!(
                "SELECT id, envelope, {MARKDOWN}, pictures, attempts FROM outbox WHERE id = (
                    SELECT id FROM outbox INDEXED BY outbox_heads
                    WHERE first AND rank <= ?1 AND next_try NOT BETWEEN ?2 + 1 AND ?3 AND lane = coalesce(?4, lane)
                        AND recipient NOT LIKE 'forum:%' AND recipient NOT IN (SELECT value FROM json_each(?5))
                    ORDER BY {} LIMIT 1)",
                if in_doubt { "attempts, rank, id" } else { "rank, id" }
            ),
            params![
                lowest_rank,
                now.timestamp(),
                (now + LONGEST_WAIT).timestamp(),
                lane,
                serde_json::to_string(wanted.busy)?
            ],
            outgoing,
        )
    }

    /// All that waits for one reader in one game, oldest first.
    pub fn queued_for(&self, game: super::GameId, reader: &Address) -> Result<Vec<Outgoing>> {
        let sql = &format!(
            "SELECT id, envelope, {MARKDOWN}, pictures, attempts FROM outbox
             WHERE state = 'queued' AND game = ? AND recipient = ? ORDER BY id"
        );
        self.all(sql, params![game.0, reader.as_str()], outgoing)
    }

    /// A mail that was withdrawn on its way stays withdrawn, unless it went.
    pub fn record_deliveries(&self, route: Route, deliveries: &[(OutboxId, Delivery)], now: Time) -> Result<()> {
        let transaction = self.begin()?;
        for (id, delivery) in deliveries {
            match delivery {
                Delivery::Sent => {
                    self.run("UPDATE outbox SET state = 'sent', why = '', doubted = NULL WHERE id = ?", [id.0])?;
                }
                Delivery::Deferred { until, why } => self.defer(*id, *until, why, None)?,
                Delivery::InDoubt { until, why } => self.defer(*id, *until, why, Some(now))?,
                Delivery::SetAside { until, why } => {
                    self.defer(*id, *until, why, None)?;
                    self.set_aside(*id)?;
                }
                Delivery::Failed { why } => {
                    let sql = "UPDATE outbox SET state = 'failed', attempts = attempts + 1, next_try = 0, why = ?,
                               doubted = NULL WHERE id = ? AND state = 'queued'";
                    self.run(sql, params![why, id.0])?;
                }
            }
            if route == Route::Mail && matches!(delivery, Delivery::Sent) {
                self.run("INSERT INTO sends VALUES (?)", [now.timestamp()])?;
                self.note_working(Part::Sending, now)?;
            }
        }
        Ok(transaction.commit()?)
    }

    fn defer(&self, id: OutboxId, until: Time, why: &str, doubted: Option<Time>) -> Result<()> {
        let sql = "UPDATE outbox SET attempts = attempts + 1, next_try = ?, why = ?, doubted = ? WHERE id = ?";
        self.run(sql, params![until.timestamp(), why, doubted.map(|time| time.timestamp_millis()), id.0]).map(drop)
    }

    /// How many mails went in the span that ends now.
    pub fn sent_in(&self, span: TimeDelta, now: Time) -> Result<u32> {
        let bounds = [(now - span).timestamp(), now.timestamp()];
        let count = self.one("SELECT count(*) FROM sends WHERE at BETWEEN ? AND ?", bounds, |row| row.get(0))?;
        Ok(count.unwrap_or(0))
    }

    pub fn readerships(&self) -> Result<Vec<Readership>> {
        let sql = "SELECT name, (SELECT count(*) FROM members WHERE game = games.id AND address NOT LIKE 'forum:%'),
                       (SELECT count(*) FROM json_each(record, '$.spectators') WHERE value NOT LIKE 'forum:%')
                   FROM games WHERE ended IS NULL";
        self.all(sql, [], |row| {
            let members: u32 = row.get(1)?;
            let spectators = row.get(2)?;
            Ok(Readership { name: row.get(0)?, players: members.saturating_sub(spectators), spectators })
        })
    }

    /// Withdraws spectators' digests that have found no room since then, so that they get news and not history.
    pub fn lapse_spectators_mail(&self, before: Time) -> Result<usize> {
        let sql = "UPDATE outbox SET state = 'withdrawn'
                   WHERE state = 'queued' AND rank = 2 AND queued < ? AND recipient NOT LIKE 'forum:%'";
        self.run(sql, [before.timestamp()])
    }

    /// When the longest-waiting mail was queued. Spectators' digests are meant to wait, and do not count.
    pub fn oldest_queued(&self) -> Result<Option<Time>> {
        let sql = "SELECT min(queued) FROM outbox WHERE first AND rank < 2 AND recipient NOT LIKE 'forum:%'";
        Ok(self.one(sql, [], |row| time_if_any(row, 0))?.flatten())
    }

    pub fn list_outbox(&self) -> Result<Vec<Unsent>> {
        self.all(
            "SELECT id, queued, envelope, state, attempts, nullif(next_try, 0), why FROM outbox
             WHERE state IN ('queued', 'failed') ORDER BY id",
            [],
            |row| {
                let Envelope { to, kind, game, step, .. } = json(row, 2)?;
                Ok(Unsent {
                    id: row.get(0)?,
                    queued: time(row, 1)?,
                    to,
                    kind,
                    game,
                    step,
                    status: row.get(3)?,
                    attempts: row.get(4)?,
                    next_try: time_if_any(row, 5)?,
                    why: row.get(6)?,
                })
            },
        )
    }

    /// Ends every wait, gives failed mail another chance, and says how much is now queued. Failed mail to someone
    /// who has since left its game stays failed.
    pub fn retry_outbox(&self) -> Result<usize> {
        self.end_pauses()?;
        self.run(
            "UPDATE outbox SET state = 'queued', attempts = 0, returned = 0, next_try = 0
             WHERE state = 'queued' OR state = 'failed' AND (game IS NULL OR envelope ->> 'key' IS NULL
                OR EXISTS (SELECT 1 FROM keys WHERE key = envelope ->> 'key'))",
            [],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::letter::MessageId;
    use crate::store::Queued;

    const NOW: Time = Time::UNIX_EPOCH;

    fn queue(store: &Store, to: &str, kind: Kind) {
        let envelope = Envelope {
            to: to.parse().unwrap(),
            kind,
            game: None,
            step: None,
            subject: String::new(),
            date: NOW,
            id: MessageId::plain("example.org"),
            key: None,
            in_reply_to: None,
            thread: None,
            deadline: None,
            unsubscribe: None,
        };
        store.queue(&Queued { envelope, markdown: String::new(), pictures: Vec::new(), reports: None }, None).unwrap();
    }

    /// Gives the next mail this delivery, and says which it was.
    fn next(store: &Store, delivery: Delivery, now: Time) -> Option<String> {
        let mail = store.next_outgoing(&Wanted { lanes: Lanes::All, busy: &[] }, now).unwrap()?;
        store.record_deliveries(Route::Mail, &[(mail.id, delivery)], now).unwrap();
        Some(format!("{} {}", mail.envelope.kind.as_str(), mail.envelope.to))
    }

    #[test]
    fn replies_go_first_and_a_sheet_waits_for_its_own_digest_only() {
        let state = tempfile::tempdir().unwrap();
        let store = Store::open(state.path()).unwrap();
        for to in ["forum:ann", "red@x", "blue@x"] {
            queue(&store, to, Kind::Digest);
            queue(&store, to, Kind::Sheet);
        }
        queue(&store, "blue@x", Kind::Receipt);
        let later = NOW + TimeDelta::minutes(1);
        let send_all = |now| std::iter::from_fn(|| next(&store, Delivery::Sent, now)).collect::<Vec<_>>();

        assert_eq!(next(&store, Delivery::Sent, NOW).unwrap(), "receipt blue@x");
        assert_eq!(next(&store, Delivery::Deferred { until: later, why: "busy".into() }, NOW).unwrap(), "digest red@x");
        assert_eq!(send_all(NOW), ["digest blue@x", "sheet blue@x"]);
        assert_eq!(send_all(later), ["digest red@x", "sheet red@x"]);
    }
}
