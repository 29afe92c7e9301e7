//! From the mailbox to the inbox table.

use std::time::Duration;

use anyhow::{Result, anyhow};
use chrono::Utc;
use tokio::time::{Instant, sleep, sleep_until};

use super::blocking::Ear;
use super::{Daemon, Mode, outage};
use crate::channel::mail::{Haul, Mailbox, Sweep, TurnedAway};
use crate::store::{Part, Time};

const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_mins(2);
/// Providers lock an account whose login is refused too often.
const SHORTEST_WAIT_FOR_LOGIN: Duration = Duration::from_secs(20);
const LONGEST_WAIT_FOR_LOGIN: Duration = Duration::from_mins(15);
const BETWEEN_QUICK_SWEEPS: Duration = Duration::from_secs(10);
/// How long a mailbox's only message may fail before that is put down to the message.
const PATIENCE_WITH_ONE_MESSAGE: Duration = Duration::from_secs(20);

pub struct Fetcher<'a> {
    daemon: &'a Daemon<'a>,
    mailbox: Option<Mailbox>,
    has_swept: bool,
}

impl<'a> Fetcher<'a> {
    pub fn new(daemon: &'a Daemon<'a>) -> Self {
        Self { daemon, mailbox: None, has_swept: false }
    }

    pub async fn run(mut self) {
        let mut asked = self.daemon.bells.sweep.ear();
        let mut failing: Option<Instant> = None;
        loop {
            let Err(error) = self.sweep_all().await else {
                failing = None;
                // Servers drop idle connections as a matter of course. It is trouble only if the next one fails.
                if let Err(error) = self.follow(&mut asked).await {
                    tracing::info!("Connecting again: {error:#}");
                    self.mailbox = None;
                    sleep(SHORTEST_WAIT).await;
                }
                continue;
            };
            let so_far = failing.get_or_insert_with(Instant::now).elapsed();
            if error.is::<TurnedAway>() {
                self.pause(so_far.clamp(SHORTEST_WAIT_FOR_LOGIN, LONGEST_WAIT_FOR_LOGIN)).await;
            } else {
                sleep((so_far / 3).clamp(SHORTEST_WAIT, LONGEST_WAIT)).await;
            }
        }
    }

    /// `inbox retry` ends it.
    async fn pause(&self, length: Duration) {
        let books = &self.daemon.books;
        let end = Instant::now() + length;
        let is_on_record = books.call(move |store| store.pause(Part::Mailbox, Utc::now() + length)).await.is_ok();
        while Instant::now() < end {
            sleep(2 * SHORTEST_WAIT).await;
            // The clock waits for word of a sweep, and has reminders to send meanwhile.
            self.daemon.swept.send_replace(None);
            let health = books.read(|store| store.health(Part::Mailbox)).await;
            if is_on_record && health.is_ok_and(|health| health.paused.is_none()) {
                return;
            }
        }
    }

    pub async fn close(self) {
        if let Some(mailbox) = self.mailbox {
            mailbox.close().await;
        }
    }

    /// Stores all that the mailbox had received by the time returned.
    pub async fn sweep_all(&mut self) -> Result<Time> {
        let swept = self.sweep_and_note().await;
        if let Err(error) = &swept {
            self.mailbox = None;
            self.daemon.note_failing(Part::Mailbox, error).await;
        }
        self.daemon.swept.send_replace(swept.as_ref().ok().copied());
        swept
    }

    async fn sweep_and_note(&mut self) -> Result<Time> {
        let Daemon { config, books, mode, .. } = self.daemon;
        let mailbox = match &mut self.mailbox {
            Some(mailbox) => mailbox,
            closed => {
                let (cursors, since) = books.read(|store| Ok((store.cursors()?, store.created()?))).await?;
                closed.insert(Mailbox::open(config, cursors, since).await?)
            }
        };
        let began = Utc::now();
        let failing = books.read(|store| store.health(Part::Mailbox)).await?.failing;
        mailbox.set_out_of_patience(
            failing.is_some_and(|since| outage::exceeds(began - since, PATIENCE_WITH_ONE_MESSAGE)),
        );
        sweep(self.daemon, mailbox, Sweep::Thorough).await?;
        if *mode != Mode::Errand {
            let (limit, new_run) = (config.limits.outage, (!self.has_swept).then_some(*mode));
            books.call(move |store| outage::note_sweep(store, limit, new_run, began)).await?;
            self.has_swept = true;
        }
        Ok(began)
    }

    /// Fetches mail as it is announced, until a thorough sweep is due or asked for.
    async fn follow(&mut self, asked: &mut Ear) -> Result<()> {
        let Some(mailbox) = &mut self.mailbox else { return Ok(()) };
        // The gap between two sweeps must never look like an outage.
        let interval = mailbox.poll_interval().min(self.daemon.config.limits.outage / 2).max(SHORTEST_WAIT);
        let next = Instant::now() + interval;
        let mut next_quick = Instant::now() + BETWEEN_QUICK_SWEEPS;
        loop {
            let kind = tokio::select! {
                biased;
                () = asked.rung() => return Ok(()),
                () = sleep_until(next) => return Ok(()),
                () = sleep_until(next_quick) => Sweep::Quick,
                heard = mailbox.listen() => heard.map(|()| Sweep::Announced)?,
            };
            sweep(self.daemon, mailbox, kind).await?;
            if kind == Sweep::Quick {
                next_quick = Instant::now() + BETWEEN_QUICK_SWEEPS;
            }
        }
    }
}

async fn sweep(daemon: &Daemon<'_>, mailbox: &mut Mailbox, sweep: Sweep) -> Result<()> {
    let keep = async |haul: Haul| {
        daemon.books.call(move |store| store.receive_all(&haul.messages, haul.cursor.as_ref())).await?;
        daemon.bells.inbox.ring();
        Ok(())
    };
    mailbox.sweep(sweep, keep).await?;
    note_unread(daemon, mailbox.unread()).await
}

/// The GM is told again whenever there is more.
async fn note_unread(daemon: &Daemon<'_>, unread: Vec<String>) -> Result<()> {
    if daemon.mode == Mode::Errand {
        return Ok(());
    }
    if unread.is_empty() {
        return daemon.note(Part::Unread, Ok(())).await;
    }
    let before = daemon.books.read(|store| store.health(Part::Unread)).await?;
    daemon.note_failing(Part::Unread, &anyhow!(unread.join("\n"))).await;
    if before.told && unread.len() > before.why.lines().count() {
        daemon.books.call(|store| store.note_told(Part::Unread, false)).await?;
    }
    Ok(())
}
