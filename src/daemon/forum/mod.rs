//! The daemon on a forum: one loop reads posts into the inbox, and another posts what is in the outbox.

mod comparing;
mod parts;
mod posting;
mod reading;

use std::cell::Cell;

use anyhow::Result;

use super::Daemon;
use crate::channel::forum::api::Client;
use crate::config;
use crate::store::Time;

pub struct Outpost<'a> {
    daemon: &'a Daemon<'a>,
    settings: &'a config::Forum,
    forum: Client,
    /// When this process last began to read, and whether all could be read.
    last_read: Cell<Option<(Time, bool)>>,
}

impl<'a> Outpost<'a> {
    /// `None` if no forum is configured.
    pub fn open(daemon: &'a Daemon<'a>) -> Result<Option<Self>> {
        let Some(settings) = &daemon.config.forum else { return Ok(None) };
        Ok(Some(Self { daemon, settings, forum: Client::new(settings)?, last_read: Cell::default() }))
    }

    /// It may be dropped anywhere: a post that was on its way is looked for before it is made again.
    pub async fn run(&self) {
        tokio::join!(self.keep_reading(), self.keep_posting());
    }
}
