//! An outbox row made into a mail, with its pictures.

use anyhow::{Context, Result};
use tracing::warn;

use crate::channel::mail::Sender;
use crate::daemon::Daemon;
use crate::daemon::blocking::aside;
use crate::engine::Enclosure;
use crate::render::{self, Picture};
use crate::store::{self, Outgoing};

pub struct Packer<'a> {
    daemon: &'a Daemon<'a>,
    sender: Sender,
}

impl<'a> Packer<'a> {
    pub fn new(daemon: &'a Daemon<'a>) -> Result<Self> {
        // With no address there are no servers either, and this only ever stands in a Maildir.
        let address = daemon.config.address.clone().map_or_else(|| "turnpost@localhost".parse(), Ok);
        let sender =
            Sender { address: address.map_err(anyhow::Error::msg)?, plus_addressing: daemon.config.plus_addressing };
        Ok(Self { daemon, sender })
    }

    pub async fn pack(&self, mail: &Outgoing) -> Result<Vec<u8>> {
        let mut pictures = Vec::new();
        for id in &mail.pictures {
            // The text says all that a picture shows.
            match self.png(id).await {
                Ok(png) => pictures.push((id.clone(), png)),
                Err(error) => warn!("A mail goes without its picture: {error:#}"),
            }
        }
        let mut files = Vec::new();
        for file in render::files_in(&mail.markdown) {
            let hash = file.hash.clone();
            match self.daemon.books.call(move |store| store.file(&hash)).await {
                Ok(bytes) => files.push((file, bytes)),
                Err(error) if store::is_unavailable(&error) => return Err(error),
                Err(error) => warn!("A mail goes without one of its files: {error:#}"),
            }
        }
        let is_lost = |file: &Enclosure| files.iter().all(|(found, _)| found != file);
        let words =
            |file: &Enclosure| is_lost(file).then(|| format!("[File: {file}, which was lost. Please tell the GM]"));
        let markdown = render::leave_out_files(&mail.markdown, words);
        let sender = self.sender.clone();
        let envelope = mail.envelope.clone();
        aside(move || {
            Ok(sender.compose(&envelope, &render::mail_body(envelope.game.as_deref(), &markdown, &pictures, files)))
        })
        .await
    }

    async fn png(&self, id: &str) -> Result<Vec<u8>> {
        let picture = self.daemon.books.read(|store| store.picture::<Picture>(id)).await?;
        aside(move || picture.context("it is not in the database")?.png()).await
    }
}
