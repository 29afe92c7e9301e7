//! Every message to be sent. Nothing else talks to the outside.

use anyhow::Result;
use rusqlite::params;

use super::texts::MARKDOWN;
use super::{GameId, Store, json};
use crate::letter::{Address, Envelope, Kind, MessageId};

#[derive(Clone, Debug)]
pub struct Queued {
    pub envelope: Envelope,
    pub markdown: String,
    /// The ids of its pictures.
    pub pictures: Vec<String>,
    /// The step whose results it gives, for a sheet or a digest.
    pub reports: Option<u32>,
}

impl Store {
    pub(super) fn queue(&self, letter: &Queued, game: Option<GameId>) -> Result<()> {
        let Queued { envelope, markdown, pictures, reports } = letter;
        let (lane, rank) = lane(envelope);
        self.run(
            "INSERT INTO outbox (recipient, game, reports, queued, lane, rank, envelope, pictures, text_id)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                envelope.to.as_str(),
                game.map(|game| game.0),
                reports,
                envelope.date.timestamp(),
                lane,
                rank,
                serde_json::to_string(envelope)?,
                serde_json::to_string(pictures)?,
                self.keep_text(markdown)?
            ],
        )?;
        Ok(())
    }

    /// The envelope and Markdown of a mail of ours, while it is kept.
    pub fn mail_with_id(&self, id: &MessageId) -> Result<Option<(Envelope, String)>> {
        let sql =
            &format!("SELECT envelope, {MARKDOWN} FROM outbox WHERE envelope ->> 'id' = ? AND text_id IS NOT NULL");
        self.one(sql, [id.as_str()], |row| Ok((json(row, 0)?, row.get(1)?)))
    }

    pub(super) fn withdraw_all(&self, game: GameId, reader: &Address) -> Result<()> {
        let sql =
            "UPDATE outbox SET state = 'withdrawn' WHERE state IN ('queued', 'failed') AND game = ? AND recipient = ?";
        self.run(sql, params![game.0, reader.as_str()]).map(drop)
    }

    pub(super) fn withdraw_reports(&self, game: GameId, from_step: u32) -> Result<()> {
        let sql = "UPDATE outbox SET state = 'withdrawn'
                   WHERE state IN ('queued', 'failed') AND game = ? AND reports >= ?";
        self.run(sql, params![game.0, from_step]).map(drop)
    }
}

/// A lane and its rank. Replies go first, since someone is waiting for each. Reports have room kept for them in the
/// day's quota, and spectators get what is left.
fn lane(envelope: &Envelope) -> (&'static str, u8) {
    match envelope.kind {
        _ if envelope.unsubscribe.is_some() => ("spectator", 2),
        Kind::Webhook => ("webhook", super::webhooks::RANK),
        Kind::Receipt | Kind::Confirm => ("reply", 0),
        // Even a sheet that answers a mail, which must not overtake its digest.
        Kind::Welcome | Kind::Reminder | Kind::Sheet | Kind::Digest => ("report", 1),
        Kind::Notice | Kind::Press if envelope.in_reply_to.is_some() => ("reply", 0),
        Kind::Notice | Kind::Press => ("other", 1),
    }
}
