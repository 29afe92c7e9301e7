//! Reading one folder from where its cursor stands.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use async_imap::imap_proto::{AttributeValue, MailboxDatum, Response, ResponseCode};
use chrono::{DateTime, Utc};

use super::wire::Wire;
use crate::channel::mail::fetched::{HEAD, LARGEST_MESSAGE, fetched};
use crate::channel::mail::mailbox::{HAUL_BYTES, HAUL_MESSAGES, Haul, Sweep};
use crate::channel::mail::net::{PATIENCE, patience_for};
use crate::config::Server;
use crate::store::{Arrival, Cursor, Fetched, Time};

pub struct Folder {
    pub wire: Wire,
    pub name: String,
    cursor: Cursor,
    since: Time,
}

/// What is known of a message before it is fetched.
#[derive(Clone, Copy)]
struct Listed {
    uid: u32,
    size: u64,
    /// By the server's clock alone, lest one of ours that has jumped back make new mail pass for old.
    received: Time,
}

impl Folder {
    pub fn new(wire: Wire, server: &Server, name: &str, cursors: &[Cursor], since: Time) -> Self {
        // Gmail gives every account's inbox the same UIDVALIDITY, so a cursor must name its account.
        let username = server.login.as_ref().map_or("", |login| &login.username);
        let folder = format!("{username}@{}/{name}", server.host);
        let known = cursors.iter().find(|cursor| cursor.folder == folder).cloned();
        Self { wire, name: name.into(), cursor: known.unwrap_or(Cursor { folder, validity: 0, uid: 0 }), since }
    }

    pub async fn sweep(&mut self, sweep: Sweep, keep: &mut impl AsyncFnMut(Haul) -> Result<()>) -> Result<()> {
        let may_hold_news = match sweep {
            Sweep::Thorough => self.select().await? > 0,
            Sweep::Announced => self.wire.stirred,
        };
        self.wire.stirred = false;
        if !may_hold_news {
            return Ok(());
        }
        let listed = self.list().await?;
        let Some(last) = listed.last().map(|message| message.uid) else { return Ok(()) };
        let wanted: Vec<_> = listed.into_iter().filter(|message| message.received >= self.since).collect();
        for batch in batches(&wanted) {
            let messages = self.fetch(batch).await?;
            self.advance(batch.last().map_or(last, |message| message.uid), messages, keep).await?;
        }
        if self.cursor.uid < last {
            self.advance(last, Vec::new(), keep).await?;
        }
        Ok(())
    }

    async fn advance(
        &mut self,
        uid: u32,
        messages: Vec<Fetched>,
        keep: &mut impl AsyncFnMut(Haul) -> Result<()>,
    ) -> Result<()> {
        keep(Haul { messages, cursor: Some(Cursor { uid, ..self.cursor.clone() }) }).await?;
        self.cursor.uid = uid;
        Ok(())
    }

    /// Opens the folder afresh, which makes any server show all that it has, and says how many messages that is.
    async fn select(&mut self) -> Result<u32> {
        let (mut count, mut validity) = (0, None);
        let command = format!("SELECT \"{}\"", self.name.replace('\\', "\\\\").replace('"', "\\\""));
        let selecting = self.wire.command(&command, PATIENCE, |said| match said {
            Response::MailboxData(MailboxDatum::Exists(exists)) => count = *exists,
            Response::Data { outcome, .. } => {
                if let Some(ResponseCode::UidValidity(given)) = outcome.code {
                    validity = Some(given);
                }
            }
            _ => (),
        });
        selecting.await?;
        let validity = validity.context("the server gave no UIDVALIDITY")?;
        if validity != self.cursor.validity {
            // The old numbers mean nothing now. What is read again is known by its identity.
            (self.cursor.validity, self.cursor.uid) = (validity, 0);
        }
        Ok(count)
    }

    /// The messages past the cursor, in order.
    async fn list(&mut self) -> Result<Vec<Listed>> {
        let after = self.cursor.uid;
        let mut found: BTreeMap<u32, (Option<u32>, Option<Time>)> = BTreeMap::new();
        let command = format!("UID FETCH {}:* (UID RFC822.SIZE INTERNALDATE)", after.saturating_add(1));
        let listing = self.wire.command(&command, PATIENCE, |said| {
            // `N:*` takes in the last message even when that is below N.
            let Some((uid, attributes)) = about_a_message(said).filter(|(uid, _)| *uid > after) else { return };
            let (size, received) = found.entry(uid).or_default();
            for attribute in attributes {
                match attribute {
                    AttributeValue::Rfc822Size(given) => *size = Some(*given),
                    AttributeValue::InternalDate(given) => *received = internal_date(given),
                    _ => (),
                }
            }
        });
        listing.await?;
        let now = Utc::now();
        let listed = found.into_iter().map(|(uid, (size, received))| Listed {
            uid,
            size: size.unwrap_or(0).into(),
            received: received.unwrap_or(now),
        });
        Ok(listed.collect())
    }

    /// A message that the server leaves out of a successful answer has been deleted since it was listed.
    async fn fetch(&mut self, batch: &[Listed]) -> Result<Vec<Fetched>> {
        let bytes: u64 = batch.iter().map(|message| message.size).sum();
        let part = if bytes > LARGEST_MESSAGE { format!("<0.{HEAD}>") } else { String::new() };
        let uids = batch.iter().map(|message| message.uid.to_string()).collect::<Vec<_>>().join(",");
        let mut bodies: BTreeMap<u32, Vec<u8>> = BTreeMap::new();
        let command = format!("UID FETCH {uids} (UID BODY.PEEK[]{part})");
        let fetching = self.wire.command(&command, patience_for(bytes.min(LARGEST_MESSAGE)), |said| {
            let Some((uid, attributes)) = about_a_message(said) else { return };
            for attribute in attributes {
                if let AttributeValue::BodySection { data: Some(raw), .. } = attribute {
                    bodies.insert(uid, raw.to_vec());
                }
            }
        });
        fetching.await?;
        let (junk, now) = (self.name != "INBOX", Utc::now());
        let messages = batch.iter().filter_map(|&Listed { uid, size, received }| {
            Some(fetched(bodies.remove(&uid)?, size, Arrival { received: received.min(now), junk }))
        });
        Ok(messages.collect())
    }
}

fn about_a_message<'a, 'b>(said: &'a Response<'b>) -> Option<(u32, &'a [AttributeValue<'b>])> {
    let Response::Fetch(_, attributes) = said else { return None };
    attributes.iter().find_map(|attribute| match attribute {
        AttributeValue::Uid(uid) => Some((*uid, attributes.as_slice())),
        _ => None,
    })
}

fn internal_date(given: &str) -> Option<Time> {
    DateTime::parse_from_str(given.trim(), "%d-%b-%Y %H:%M:%S %z").ok().map(|date| date.to_utc())
}

/// Runs of messages small enough to fetch and commit together. A large message goes alone.
fn batches(listed: &[Listed]) -> impl Iterator<Item = &[Listed]> {
    let small = |message: &Listed| message.size <= HAUL_BYTES / HAUL_MESSAGES as u64;
    listed.chunk_by(move |one, next| small(one) && small(next)).flat_map(|run| run.chunks(HAUL_MESSAGES))
}
