//! Reading one folder from where its cursor stands.

use anyhow::{Result, ensure};
use chrono::Utc;
use tokio::time::Instant;

use super::commands::{Bodies, Listed};
use super::login::Dialer;
use super::wire::{Refused, Wire};
use crate::channel::mail::fetched::fetched;
use crate::channel::mail::mailbox::{HAUL_BYTES, HAUL_MESSAGES, Haul, Keep};
use crate::channel::mail::net;
use crate::store::{Arrival, Cursor, Time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Inbox,
    Junk,
    /// The provider made it for mail to one tagged address.
    Tagged,
}

pub struct Folder {
    pub name: String,
    pub role: Role,
    pub cursor: Cursor,
    /// When next to ask for the messages that were set aside.
    pub retry: Instant,
    /// Why it could not be read last time.
    pub fault: Option<String>,
}

/// A folder, and all that it takes to read it once.
pub struct Reading<'a, K> {
    pub folder: &'a mut Folder,
    pub wire: &'a mut Wire,
    pub dialer: &'a Dialer,
    pub keep: &'a mut K,
    /// Mail that arrived before this is left alone.
    pub since: Time,
    /// The mailbox has been failing for a while, so waiting is unlikely to mend it.
    pub out_of_patience: bool,
}

impl<K: Keep> Reading<'_, K> {
    /// Unless it is `thorough`, it trusts the server to have announced new mail in a folder that is open.
    pub async fn sweep(&mut self, thorough: bool) -> Result<()> {
        let is_open = self.wire.selected.as_ref() == Some(&self.folder.name);
        let may_hold_news = if thorough || !is_open { self.select().await? > 0 } else { self.wire.stirred };
        self.wire.stirred = false;
        if may_hold_news {
            self.take_new().await?;
        }
        self.retry_set_aside().await
    }

    /// Says how many messages it has.
    async fn select(&mut self) -> Result<u32> {
        let selection = self.wire.select(&self.folder.name).await?;
        let cursor = &mut self.folder.cursor;
        if selection.validity != cursor.validity {
            // The old numbers mean nothing now. What is read again is known by its identity.
            *cursor = Cursor { validity: selection.validity, ..Cursor::start(cursor.folder.clone()) };
        }
        Ok(selection.count)
    }

    async fn take_new(&mut self) -> Result<()> {
        let mut listed = self.list(self.folder.cursor.uid).await?;
        let Some(last) = listed.last().map(|message| message.uid) else { return Ok(()) };
        listed.retain(|message| message.received.is_none_or(|received| received >= self.since));
        for batch in batches(&listed) {
            let mut bodies = Bodies::new();
            self.try_fetch(batch, &mut bodies).await?;
            let missing: Vec<_> = batch.iter().map(|it| it.uid).filter(|uid| !bodies.contains_key(uid)).collect();
            let mut cursor = Cursor { uid: batch.last().map_or(last, |it| it.uid), ..self.folder.cursor.clone() };
            if !missing.is_empty() {
                self.store(batch, std::mem::take(&mut bodies), None).await?;
                cursor.withheld.extend(self.insist_on(missing).await?);
            }
            self.store(batch, bodies, Some(cursor)).await?;
        }
        if self.folder.cursor.uid < last {
            self.store(&[], Bodies::new(), Some(Cursor { uid: last, ..self.folder.cursor.clone() })).await?;
        }
        Ok(())
    }

    /// Commits messages, and with them the cursor if it is to move.
    pub async fn store(&mut self, listed: &[Listed], mut bodies: Bodies, cursor: Option<Cursor>) -> Result<()> {
        let junk = self.folder.role == Role::Junk;
        let messages = listed.iter().filter_map(|message| {
            let arrival = Arrival { received: message.received?.min(Utc::now()), junk };
            Some(fetched(bodies.remove(&message.uid)?, message.size, arrival))
        });
        let haul = Haul { folder: self.folder.name.clone(), messages: messages.collect(), cursor: cursor.clone() };
        (self.keep)(haul).await?;
        if let Some(cursor) = cursor {
            self.folder.cursor = cursor;
        }
        Ok(())
    }

    /// Gives the reason why any may be missing from `bodies`. It is an error only if the server cannot be had again.
    pub async fn try_fetch(&mut self, messages: &[Listed], bodies: &mut Bodies) -> Result<String> {
        let described: Vec<_> = messages.iter().filter(|message| message.received.is_some()).copied().collect();
        if described.is_empty() {
            return Ok("the server lists it, and fails when asked about it".into());
        }
        match self.wire.fetch(&described, bodies).await {
            Ok(()) => Ok("the server said OK, and sent nothing".into()),
            Err(error) => self.recover_from(&error).await.map(|()| net::cause(&error)),
        }
    }

    /// One message can make a server hang, hang up or talk nonsense.
    pub async fn recover_from(&mut self, error: &anyhow::Error) -> Result<()> {
        if !error.is::<Refused>() {
            *self.wire = self.dialer.dial().await?;
            let selection = self.wire.select(&self.folder.name).await?;
            ensure!(selection.validity == self.folder.cursor.validity, "the server has renumbered its messages");
        }
        Ok(())
    }
}

/// Runs of messages small enough to fetch and commit together. A large message goes alone.
fn batches(listed: &[Listed]) -> impl Iterator<Item = &[Listed]> {
    let small = |message: &Listed| message.size <= HAUL_BYTES / HAUL_MESSAGES as u64;
    listed.chunk_by(move |one, next| small(one) && small(next)).flat_map(|run| run.chunks(HAUL_MESSAGES))
}
