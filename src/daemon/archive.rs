//! Keeps the public archive current, if the configuration names a folder for it.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Daemon;
use super::blocking::aside;
use crate::office::Office;
use crate::store::Part;

const BETWEEN_LOOKS: Duration = Duration::from_secs(3);
const AFTER_FAILURE: Duration = Duration::from_mins(5);

impl Daemon<'_> {
    pub(super) async fn keep_publishing(&self) {
        let mut published = None;
        while self.config.site.is_some() {
            let revisions = self.books.read(|store| store.revisions()).await.ok();
            if revisions != published {
                match self.publish().await {
                    Ok(()) => published = revisions,
                    Err(_) => tokio::time::sleep(AFTER_FAILURE).await,
                }
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    /// At an office of its own, so that drawing pictures holds up no receipt and no deadline.
    pub(super) async fn publish(&self) -> Result<()> {
        let Some(site) = self.config.site.clone() else { return Ok(()) };
        let config = self.config.clone();
        let published = aside(move || Office::open(&config)?.publish(&site, &|_, _| ())).await;
        self.note(Part::Site, published.context("The public archive is not up to date")).await
    }
}
