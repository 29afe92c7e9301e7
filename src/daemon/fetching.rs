//! From the mailbox to the inbox table.

use std::time::Duration;

use anyhow::Result;
use chrono::Utc;
use tokio::time::{Instant, sleep, sleep_until};

use super::desk::Ear;
use super::{Daemon, Mode, outage};
use crate::channel::mail::{Haul, Mailbox, Sweep};
use crate::store::{Part, Time};

const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_mins(2);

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
            if self.sweep_all().await.is_ok() {
                failing = None;
                // Servers drop idle connections as a matter of course. It is trouble only if the next one fails.
                if let Err(error) = self.follow(&mut asked).await {
                    tracing::info!("Connecting again: {error:#}");
                    self.mailbox = None;
                    sleep(SHORTEST_WAIT).await;
                }
            } else {
                let so_far = failing.get_or_insert_with(Instant::now).elapsed();
                sleep((so_far / 5).clamp(SHORTEST_WAIT, LONGEST_WAIT)).await;
            }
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
                let (cursors, since) = books.glance(|store| Ok((store.cursors()?, store.created()?))).await?;
                closed.insert(Mailbox::open(config, &cursors, since).await?)
            }
        };
        let began = Utc::now();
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
        loop {
            tokio::select! {
                biased;
                () = asked.rung() => return Ok(()),
                () = sleep_until(next) => return Ok(()),
                heard = mailbox.listen() => heard?,
            }
            sweep(self.daemon, mailbox, Sweep::Announced).await?;
        }
    }
}

async fn sweep(daemon: &Daemon<'_>, mailbox: &mut Mailbox, sweep: Sweep) -> Result<()> {
    let keep = async |haul: Haul| {
        daemon.books.call(move |store| store.receive_all(&haul.messages, haul.cursor.as_ref())).await?;
        daemon.bells.inbox.ring();
        Ok(())
    };
    mailbox.sweep(sweep, keep).await
}
