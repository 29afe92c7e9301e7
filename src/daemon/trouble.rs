//! What is failing: kept on record, logged when it changes, and told to the GM once.

use std::time::Duration;

use anyhow::{Error, Result};
use chrono::{TimeDelta, Utc};
use tracing::{error, info, warn};

use super::{Daemon, Mode, outage};
use crate::letter::Address;
use crate::render::{Block, Notice};
use crate::store::{Health, Part, Store, Time};

/// Servers have hiccups that nobody needs to hear of.
const WORTH_TELLING: Duration = Duration::from_mins(5);

impl Daemon<'_> {
    /// Puts an outcome on record, if it is news, and hands it back.
    pub(super) async fn note(&self, part: Part, outcome: Result<()>) -> Result<()> {
        match &outcome {
            Err(error) => self.note_failing(part, error).await,
            Ok(()) if self.books.read(|store| store.health(part)).await?.failing.is_some() => {
                info!("Cleared: {}", headline(part));
                self.books.call(move |store| store.note_working(part, Utc::now())).await?;
            }
            Ok(()) => (),
        }
        outcome
    }

    pub(super) async fn note_failing(&self, part: Part, error: &Error) {
        // A command may lack a password that the service has, and reports its own errors.
        if self.mode == Mode::Errand {
            return;
        }
        let why = format!("{error:#}");
        if self.books.read(|store| store.health(part)).await.is_ok_and(|health| health.why == why) {
            return;
        }
        warn!("Trouble: {}. {why}", headline(part));
        if let Err(error) = self.books.call(move |store| store.note_failing(part, &why, Utc::now())).await {
            error!("Cannot write to {}: {error:#}", self.config.database().display());
        }
    }

    /// Tells the GM, unless they have heard of this topic lately.
    pub(super) async fn warn_gm(&self, topic: String, every: TimeDelta, notice: Notice) -> Result<()> {
        if !self.books.read(|store| store.warning_is_due(&topic, every, Utc::now())).await? {
            return Ok(());
        }
        warn!("{}", notice.subject);
        let telling = self.counter.call(move |office| {
            office.tell_gm(notice, Utc::now())?;
            office.store().note_warned(&topic, Utc::now())
        });
        telling.await
    }

    pub(super) async fn report_undeliverable(&self, to: Address, why: String) {
        let telling = self.counter.call(move |office| office.undeliverable(&to, &why, Utc::now()));
        telling.await.unwrap_or_else(|error| warn!("Cannot tell the GM: {error:#}"));
    }

    /// Says whether there was anything to tell.
    pub(super) async fn tell_of_trouble(&self) -> Result<bool> {
        let mut told = false;
        for part in Part::ALL {
            let health = self.health(part).await?;
            let patience = if matches!(part, Part::Templates | Part::Unread) { Duration::ZERO } else { WORTH_TELLING };
            let Some(notice) = news(part, &health, patience.min(self.config.limits.outage), Utc::now()) else {
                continue;
            };
            let telling = self.counter.call(move |office| {
                office.tell_gm(notice, Utc::now())?;
                office.store().note_told(part, !health.told)
            });
            telling.await?;
            told = true;
        }
        Ok(told)
    }

    /// A failure is also over when its work has gone, as when the GM pauses the game that would not run.
    async fn health(&self, part: Part) -> Result<Health> {
        let is_moot = |store: &Store| match part {
            Part::Sending => Ok(store.oldest_queued()?.is_none()),
            Part::Deadlines => Ok(!store.pending(Utc::now())?.deadline),
            Part::Site => Ok(self.config.site.is_none()),
            Part::Forum | Part::Posting => Ok(self.config.forum.is_none()),
            _ => Ok(false),
        };
        let health = self.books.read(|store| store.health(part)).await?;
        if health.failing.is_none() || !self.books.read(is_moot).await? {
            return Ok(health);
        }
        self.note(part, Ok(())).await?;
        Ok(Health { failing: None, ..health })
    }
}

fn news(part: Part, health: &Health, patience: Duration, now: Time) -> Option<Notice> {
    let headline = headline(part);
    let (subject, blocks) = match health.failing {
        Some(since) if !health.told && outage::exceeds(now - since, patience) => (
            format!("Turnpost has trouble: {headline}"),
            vec![
                Block::Text(format!("Since {}, {headline}.", since.format("%A %-d %B, %R UTC"))),
                Block::Quote(health.why.clone()),
                Block::Text(format!("{} You will be told when this has cleared.", meanwhile(part))),
                Block::Text("To try everything and see what to mend, run:".into()),
                Block::Copy(vec!["turnpost doctor".into()]),
            ],
        ),
        None if health.told => (
            format!("Turnpost's trouble has cleared: {}", recovery(part)),
            vec![Block::Text(format!("You were told that {headline}. That has cleared, and you need do nothing."))],
        ),
        _ => return None,
    };
    Some(Notice { subject, blocks })
}

fn headline(part: Part) -> &'static str {
    match part {
        Part::Mailbox => "the mailbox cannot be read",
        Part::Unread => "some mail cannot be fetched",
        Part::Sending => "mail cannot be sent",
        Part::Inbox => "mail cannot be taken in",
        Part::Deadlines => "a turn cannot be run",
        Part::Templates => "a template has a fault",
        Part::Site => "the site cannot be written",
        Part::Forum => "the forum cannot be read",
        Part::Posting => "the forum cannot be posted to",
    }
}

fn meanwhile(part: Part) -> &'static str {
    match part {
        Part::Posting => "Nothing is lost: it waits in the outbox, and the games go on.",
        Part::Mailbox | Part::Inbox | Part::Forum => "No orders are lost, and no turn will run without them.",
        Part::Unread => {
            "Other mail is read, and turns run without this. Turnpost keeps asking for it. Look at it in the \
             mailbox: if it is a player's, ask them to send it again, and then delete it."
        }
        Part::Sending => "No mail is lost: it waits in the outbox.",
        Part::Deadlines => "It will be tried again, and other games go on.",
        Part::Templates => "The built-in one is used instead. Mend the file, and restart Turnpost.",
        Part::Site => "The games go on.",
    }
}

fn recovery(part: Part) -> &'static str {
    match part {
        Part::Mailbox => "the mailbox can be read",
        Part::Unread => "all mail is fetched",
        Part::Sending => "mail is going out",
        Part::Inbox => "mail is being taken in",
        Part::Deadlines => "turns are running",
        Part::Templates => "the templates are sound",
        Part::Site => "the site is up to date",
        Part::Forum => "the forum can be read",
        Part::Posting => "posts are going out",
    }
}
