//! From the inbox table to the office.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Result, anyhow};
use chrono::{DateTime, Utc};

use super::Daemon;
use crate::channel::forum::markup;
use crate::channel::mail::read::{self, Unreadable};
use crate::letter::forum::Post;
use crate::office::Office;
use crate::store::{self, Part, Time, Untaken};

const WAIT_FOR_DATABASE: Duration = Duration::from_secs(5);

impl Daemon<'_> {
    pub(super) async fn keep_taking(&self) {
        let mut ear = self.bells.inbox.ear();
        loop {
            match self.take_all().await {
                Ok(()) => {
                    self.look().await;
                    ear.rung().await;
                }
                Err(_) => tokio::time::sleep(WAIT_FOR_DATABASE).await,
            }
        }
    }

    pub(super) async fn take_all(&self) -> Result<()> {
        self.take_up_to(DateTime::<Utc>::MAX_UTC).await
    }

    /// Takes, in order, each stored message that came by then.
    pub(super) async fn take_up_to(&self, by: Time) -> Result<()> {
        let taken = async {
            loop {
                let trusted = self.config.trusted_server.clone();
                if !self.counter.call(move |office| take_next(office, trusted.as_deref(), by)).await? {
                    return Ok(());
                }
                self.bells.outbox.ring();
            }
        };
        self.note(Part::Inbox, taken.await).await
    }
}

/// Says whether there was one. A message that cannot be taken is set aside, unless the fault is the database's.
fn take_next(office: &Office, trusted: Option<&str>, by: Time) -> Result<bool> {
    let Some(message) = office.store().next_untaken(by)? else { return Ok(false) };
    let taken = catch_unwind(AssertUnwindSafe(|| take(office, &message, trusted)));
    match taken.unwrap_or_else(|_| Err(anyhow!("It met a bug in Turnpost. Please report that."))) {
        Ok(()) => (),
        Err(error) if store::is_unavailable(&error) => return Err(error),
        Err(error) => {
            // Its sender is told only of what they can mend.
            let head = error.is::<Unreadable>().then(|| read::head(&message.raw)).flatten();
            office.quarantine(message.id, head.as_ref(), &format!("{error:#}"), Utc::now())?;
        }
    }
    Ok(true)
}

fn take(office: &Office, message: &Untaken, trusted: Option<&str>) -> Result<()> {
    if message.post {
        let post: Post = serde_json::from_slice(&message.raw)?;
        return office.take_post(message.id, &post, &markup::written(&post.text), Utc::now());
    }
    let letter = if message.oversize { Err(Unreadable::TooLarge) } else { read::read(&message.raw, trusted) };
    office.take(message.id, &letter?, Utc::now())
}
