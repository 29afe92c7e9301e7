//! Queues a game's public news for its webhook, if it has one.

use anyhow::{Error, Result};

use super::clock::deadline;
use super::{Paper, Sitting, mailing};
use crate::letter::Kind;
use crate::render::Block;
use crate::store::Queued;

/// `reports` is the step whose results it gives, so that an undo can withdraw it.
pub fn post(sitting: &mut Sitting, headline: String, reports: Option<u32>) -> Result<()> {
    if sitting.office().store.webhook(sitting.id)?.is_none() {
        return Ok(());
    }
    // It only names the news in the outbox, and keeps each game's in order.
    let label = format!("{}@webhook.invalid", sitting.game.name).parse().map_err(Error::msg)?;
    let envelope = mailing::envelope(sitting, &label, Kind::Webhook, &Paper { subject: headline, ..Paper::default() });
    let Block::Text(markdown) = deadline::block(sitting) else { return Ok(()) };
    sitting.tray.batch.letters.push(Queued { envelope, markdown, pictures: Vec::new(), reports });
    Ok(())
}
