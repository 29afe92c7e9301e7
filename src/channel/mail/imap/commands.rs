//! The commands that read a mailbox.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use async_imap::imap_proto::{AttributeValue, MailboxDatum, NameAttribute, Response, ResponseCode, StatusAttribute};
use chrono::{DateTime, Utc};

use super::wire::{Wire, quoted};
use crate::channel::mail::fetched::{HEAD, LARGEST_MESSAGE};
use crate::store::Time;

/// A folder that can be opened.
pub struct Entry {
    pub name: String,
    pub is_marked_junk: bool,
    /// It holds copies of other folders' mail, or of what is sent.
    pub holds_copies: bool,
    /// Its UIDVALIDITY and its next UID, if the server lists those.
    pub extent: Option<(u32, u32)>,
}

pub struct Selection {
    pub count: u32,
    pub validity: u32,
}

/// What is known of a message before it is fetched.
#[derive(Clone, Copy)]
pub struct Listed {
    pub uid: u32,
    pub size: u64,
    /// By the server's clock alone, lest one of ours that has jumped back make new mail pass for old.
    /// `None` if the server has the message, and will say nothing of it.
    pub received: Option<Time>,
}

pub type Found = BTreeMap<u32, Listed>;
pub type Bodies = BTreeMap<u32, Vec<u8>>;

impl Wire {
    pub async fn folders(&mut self) -> Result<Vec<Entry>> {
        let status = if self.offers("LIST-STATUS") { " RETURN (STATUS (UIDVALIDITY UIDNEXT))" } else { "" };
        let mut entries: Vec<Entry> = Vec::new();
        let command = format!("LIST \"\" \"*\"{status}");
        let listing = self.command(&command, |said| match said {
            Response::MailboxData(MailboxDatum::List(folder)) => {
                let is = |attribute| folder.name_attributes.contains(&attribute);
                if !is(NameAttribute::NoSelect) && !is(NameAttribute::Extension("\\NonExistent".into())) {
                    entries.push(Entry {
                        name: folder.name.to_string(),
                        is_marked_junk: is(NameAttribute::Junk),
                        holds_copies: [NameAttribute::All, NameAttribute::Sent].into_iter().any(is),
                        extent: None,
                    });
                }
            }
            Response::MailboxData(MailboxDatum::Status { mailbox, status }) => {
                if let Some(entry) = entries.last_mut().filter(|entry| entry.name == *mailbox) {
                    entry.extent = extent(status);
                }
            }
            _ => (),
        });
        listing.await?;
        Ok(entries)
    }

    /// Opens a folder afresh, which makes any server show all that it has.
    pub async fn select(&mut self, name: &str) -> Result<Selection> {
        let mut count = 0;
        let mut validity = None;
        // A SELECT that fails leaves no folder open.
        self.selected = None;
        let command = format!("SELECT {}", quoted(name));
        let selecting = self.command(&command, |said| match said {
            Response::MailboxData(MailboxDatum::Exists(exists)) => count = *exists,
            Response::Data { outcome, .. } => {
                if let Some(ResponseCode::UidValidity(given)) = outcome.code {
                    validity = Some(given);
                }
            }
            _ => (),
        });
        selecting.await?;
        self.selected = Some(name.into());
        Ok(Selection { count, validity: validity.context("the server gave no UIDVALIDITY")? })
    }

    /// The UIDs past one.
    pub async fn search(&mut self, after: u32) -> Result<Vec<u32>> {
        let mut uids = Vec::new();
        let command = format!("UID SEARCH UID {}:*", after.saturating_add(1));
        let searching = self.command(&command, |said| {
            if let Response::MailboxData(MailboxDatum::Search(given)) = said {
                uids.extend(given.iter().filter(|uid| **uid > after));
            }
        });
        searching.await?;
        uids.sort_unstable();
        Ok(uids)
    }

    /// Adds to `found` each message that the server describes, even if it then fails.
    pub async fn describe(&mut self, uids: &str, found: &mut Found) -> Result<()> {
        let command = format!("UID FETCH {uids} (UID RFC822.SIZE INTERNALDATE)");
        let describing = self.command(&command, |said| {
            let Some((uid, attributes)) = about_a_message(said) else { return };
            // A server may split its answer, and may slip in word of a changed flag.
            let blank = || Listed { uid, size: 0, received: Some(Utc::now()) };
            for attribute in attributes {
                match attribute {
                    AttributeValue::Rfc822Size(size) => found.entry(uid).or_insert_with(blank).size = (*size).into(),
                    AttributeValue::InternalDate(date) => {
                        let message = found.entry(uid).or_insert_with(blank);
                        message.received = internal_date(date).or(message.received);
                    }
                    _ => (),
                }
            }
        });
        describing.await
    }

    /// Adds to `bodies` each that the server hands over, even if it then fails.
    pub async fn fetch(&mut self, messages: &[Listed], bodies: &mut Bodies) -> Result<()> {
        let bytes: u64 = messages.iter().map(|message| message.size).sum();
        let part = if bytes > LARGEST_MESSAGE { format!("<0.{HEAD}>") } else { String::new() };
        let uids = messages.iter().map(|message| message.uid.to_string()).collect::<Vec<_>>().join(",");
        let command = format!("UID FETCH {uids} (UID BODY.PEEK[]{part})");
        let is_whole = |uid, raw: &[u8]| !raw.is_empty() || messages.iter().any(|it| it.uid == uid && it.size == 0);
        let fetching = self.download(&command, bytes.min(LARGEST_MESSAGE), |said| {
            if let Some((uid, raw)) = section(said).filter(|(uid, raw)| is_whole(*uid, raw)) {
                bodies.insert(uid, raw.to_vec());
            }
        });
        fetching.await
    }

    /// A message's From header, which a server may have at hand when the rest is not.
    pub async fn sender_line(&mut self, uid: u32) -> Result<Vec<u8>> {
        let mut line = Vec::new();
        let command = format!("UID FETCH {uid} (UID BODY.PEEK[HEADER.FIELDS (FROM)])");
        self.command(&command, |said| line.extend(section(said).map_or(&[][..], |(_, raw)| raw))).await?;
        Ok(line)
    }
}

fn extent(status: &[StatusAttribute]) -> Option<(u32, u32)> {
    match status {
        [StatusAttribute::UidValidity(validity), StatusAttribute::UidNext(next)]
        | [StatusAttribute::UidNext(next), StatusAttribute::UidValidity(validity)] => Some((*validity, *next)),
        _ => None,
    }
}

fn about_a_message<'a, 'b>(said: &'a Response<'b>) -> Option<(u32, &'a [AttributeValue<'b>])> {
    let Response::Fetch(_, attributes) = said else { return None };
    attributes.iter().find_map(|attribute| match attribute {
        AttributeValue::Uid(uid) => Some((*uid, attributes.as_slice())),
        _ => None,
    })
}

fn section<'a>(said: &'a Response) -> Option<(u32, &'a [u8])> {
    let (uid, attributes) = about_a_message(said)?;
    attributes.iter().find_map(|attribute| match attribute {
        AttributeValue::BodySection { data: Some(raw), .. } => Some((uid, raw.as_ref())),
        _ => None,
    })
}

fn internal_date(given: &str) -> Option<Time> {
    DateTime::parse_from_str(given.trim(), "%d-%b-%Y %H:%M:%S %z").ok().map(|date| date.to_utc())
}
