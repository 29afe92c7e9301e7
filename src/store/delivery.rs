//! The sender's side of the outbox. Only the holder of the daemon's lock sends, so a row needs no lease in the file.

use anyhow::Result;
use chrono::TimeDelta;
use rusqlite::params;
use serde::Serialize;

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
}

/// Which kinds of mail there is room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    All,
    Replies,
    /// Welcomes, sheets, digests and reminders.
    Reports,
}

pub struct Wanted<'a> {
    pub route: Route,
    pub lanes: Lanes,
    /// Those to whom something is on its way: the next must not overtake it.
    pub busy: &'a [Address],
}

pub enum Outcome {
    Sent,
    Deferred { until: Time, why: String },
    Failed { why: String },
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
    /// Replies first, then the oldest. The comparison with `<=` keeps a search for replies off the rest of the index.
    pub fn next_outgoing(&self, wanted: &Wanted, now: Time) -> Result<Option<Outgoing>> {
        let lane = match wanted.lanes {
            Lanes::All => None,
            Lanes::Replies => Some("reply"),
            Lanes::Reports => Some("report"),
        };
        self.one(
            "SELECT id, envelope, markdown, pictures, attempts FROM outbox INDEXED BY outbox_heads
             WHERE first AND next_try NOT BETWEEN ?1 + 1 AND ?2 AND (recipient LIKE 'forum:%') = ?3
               AND lane = coalesce(?4, lane) AND (lane != 'reply') <= (?4 IS NOT 'reply')
               AND recipient NOT IN (SELECT value FROM json_each(?5))
             ORDER BY lane != 'reply', id LIMIT 1",
            params![
                now.timestamp(),
                (now + LONGEST_WAIT).timestamp(),
                wanted.route == Route::Forum,
                lane,
                serde_json::to_string(wanted.busy)?
            ],
            outgoing,
        )
    }

    /// All that waits for one reader in one game, oldest first.
    pub fn queued_for(&self, game: super::GameId, reader: &Address) -> Result<Vec<Outgoing>> {
        let sql = "SELECT id, envelope, markdown, pictures, attempts FROM outbox
                   WHERE state = 'queued' AND game = ? AND recipient = ? ORDER BY id";
        self.all(sql, params![game.0, reader.as_str()], outgoing)
    }

    /// A mail that was withdrawn on its way stays withdrawn, unless it went.
    pub fn record_outcomes(&self, route: Route, outcomes: &[(OutboxId, Outcome)], now: Time) -> Result<()> {
        let transaction = self.begin()?;
        for (OutboxId(id), outcome) in outcomes {
            match outcome {
                Outcome::Sent => self.run("UPDATE outbox SET state = 'sent', why = '' WHERE id = ?", [id]),
                Outcome::Deferred { until, why } => self.run(
                    "UPDATE outbox SET attempts = attempts + 1, next_try = ?, why = ? WHERE id = ?",
                    params![until.timestamp(), why, id],
                ),
                Outcome::Failed { why } => self.run(
                    "UPDATE outbox SET state = 'failed', attempts = attempts + 1, next_try = 0, why = ?
                     WHERE id = ? AND state = 'queued'",
                    params![why, id],
                ),
            }?;
            if route == Route::Mail && matches!(outcome, Outcome::Sent) {
                self.run("INSERT INTO sends VALUES (?)", [now.timestamp()])?;
                self.note_working(Part::Sending, now)?;
            }
        }
        Ok(transaction.commit()?)
    }

    /// How many mails went in the span that ends now.
    pub fn sent_in(&self, span: TimeDelta, now: Time) -> Result<u32> {
        let bounds = [(now - span).timestamp(), now.timestamp()];
        let count = self.one("SELECT count(*) FROM sends WHERE at BETWEEN ? AND ?", bounds, |row| row.get(0))?;
        Ok(count.unwrap_or(0))
    }

    /// How many people have a part in games that are not over, counted up to a number.
    pub fn live_members(&self, most: u32) -> Result<u32> {
        let sql = "SELECT count(*) FROM
                   (SELECT 1 FROM games CROSS JOIN members ON game = id WHERE ended IS NULL LIMIT ?)";
        Ok(self.one(sql, [most], |row| row.get(0))?.unwrap_or(0))
    }

    /// When the longest-waiting mail was queued.
    pub fn oldest_queued(&self) -> Result<Option<Time>> {
        let sql = "SELECT min(queued) FROM outbox WHERE first AND recipient NOT LIKE 'forum:%'";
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
            "UPDATE outbox SET state = 'queued', attempts = 0, next_try = 0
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
            unsubscribe: None,
        };
        store.queue(&Queued { envelope, markdown: String::new(), pictures: Vec::new(), reports: None }, None).unwrap();
    }

    /// Gives the next mail this outcome, and says which it was.
    fn next(store: &Store, outcome: Outcome, now: Time) -> Option<String> {
        let mail = store.next_outgoing(&Wanted { route: Route::Mail, lanes: Lanes::All, busy: &[] }, now).unwrap()?;
        store.record_outcomes(Route::Mail, &[(mail.id, outcome)], now).unwrap();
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
        let send_all = |now| std::iter::from_fn(|| next(&store, Outcome::Sent, now)).collect::<Vec<_>>();

        assert_eq!(next(&store, Outcome::Sent, NOW).unwrap(), "receipt blue@x");
        assert_eq!(next(&store, Outcome::Deferred { until: later, why: "busy".into() }, NOW).unwrap(), "digest red@x");
        assert_eq!(send_all(NOW), ["digest blue@x", "sheet blue@x"]);
        assert_eq!(send_all(later), ["digest red@x", "sheet red@x"]);
    }
}
