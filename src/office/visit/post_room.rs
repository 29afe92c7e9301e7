//! The installation's mail that has come to nothing, for its own GMs.

use anyhow::Result;
use serde::Serialize;

use crate::letter::Address;
use crate::office::Office;
use crate::store::{InboxStatus, Listed, Time, Unsent};

/// The shell lists them all.
const MOST_LISTED: usize = 50;

#[derive(Serialize)]
pub struct PostRoom {
    /// Each newest first.
    held: Vec<Listed>,
    failed: Vec<Unsent>,
}

impl Office {
    /// `None` for anyone else. Mail that is simply on its way is left out, since it may tell who has sent orders.
    pub fn post_room(&self, gm: &Address, now: Time) -> Result<Option<PostRoom>> {
        if !self.config.gm.contains(gm) {
            return Ok(None);
        }
        let is_secret = |game: &Option<String>| {
            let visit = game.as_ref().and_then(|game| self.visit(game, Some(gm), now).ok()??.as_gm());
            visit.is_some_and(|visit| visit.may_not_know_who_acts())
        };
        let held = self.store.list_inbox(false)?.into_iter().rev();
        let held = held.filter(|mail| mail.status != InboxStatus::New && !is_secret(&mail.game));
        let failed = self.store.list_outbox()?.into_iter().rev();
        let failed = failed.filter(|mail| !mail.why.is_empty() && !is_secret(&mail.game));
        Ok(Some(PostRoom { held: held.take(MOST_LISTED).collect(), failed: failed.take(MOST_LISTED).collect() }))
    }
}
