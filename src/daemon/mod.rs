//! The daemon: loops that fetch mail, take it, keep the deadlines and send what is queued. The database is all that
//! passes between them, and a bell only tells a loop to look there.

mod archive;
mod blocking;
mod clock;
mod fetching;
mod forum;
mod lanes;
mod liveness;
mod lock;
mod outage;
mod sending;
mod service;
mod survey;
mod taking;
mod trouble;
mod upkeep;
mod webhooks;

use anyhow::{Context, Result};
use chrono::Utc;
use futures_util::future::OptionFuture;
use tokio::sync::watch;
use tracing::{info, warn};

pub use lock::{is_running, take as lock_out};
pub use sending::misfits;
pub use service::start_log;
pub use survey::{survey, unsent};

use crate::channel::next_beat;
use crate::config::Config;
use crate::office::Office;
use crate::store::{Fetched, GameId, Store, Time};
use blocking::{Bell, Blocking};
use clock::{Clock, Drained};
use fetching::Fetcher;
use forum::Outpost;
use sending::Sending;
use taking::Taking;

/// Before a loop tries again, when the database has failed it.
const WAIT_FOR_DATABASE: std::time::Duration = std::time::Duration::from_secs(5);
/// A step can release waiting mail that lets the next one run. Anything past this many is left for the next run.
const MOST_ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Daemon,
    Once,
    /// A command that fetches mail for its own ends, which is no sign that anything is running.
    Errand,
}

struct Daemon<'a> {
    config: &'a Config,
    mode: Mode,
    /// For the queues and the record of health.
    books: Blocking<Store>,
    /// For short business, in which no script runs.
    counter: Blocking<Office>,
    taking: Taking,
    bells: Bells,
    /// When the latest thorough sweep began, or `None` if the mailbox has failed since.
    swept: watch::Sender<Option<Time>>,
}

#[derive(Default)]
struct Bells {
    sweep: Bell,
    inbox: Bell,
    deadline: Bell,
    outbox: Bell,
}

/// Runs until SIGTERM or SIGINT. `open_beside` is called once the lock is held, and gives work to do beside the loops.
pub fn run<F: Future<Output = ()>>(config: &Config, open_beside: impl FnOnce() -> Result<F>) -> Result<()> {
    let daemon = Daemon::open(config, Mode::Daemon)?;
    daemon.in_charge(async { daemon.serve(open_beside()?).await })
}

/// Does all that is due. A part that fails holds up no other, and its error is returned at the end.
pub fn once(config: &Config) -> Result<()> {
    let daemon = Daemon::open(config, Mode::Once)?;
    daemon.in_charge(daemon.catch_up())
}

/// Fetches and takes all that has come for a game, by mail or on its forum, whether or not a daemon is running.
pub fn drain(config: &Config, game: GameId) -> Result<()> {
    let daemon = Daemon::open(config, Mode::Errand)?;
    block_on(async {
        Fetcher::new(&daemon).sweep_all().await?;
        if let Some(outpost) = Outpost::open(&daemon)? {
            outpost.read_for(game).await?;
        }
        daemon.take_while(async |slow| Ok(slow.iter().any(|claim| claim.game == Some(game)))).await
    })
}

/// Stores a message and takes it. Once it is stored nothing is an error, lest a mail server bounce what we hold.
pub fn deliver(config: &Config, message: Fetched) -> Result<()> {
    let daemon = Daemon::open(config, Mode::Errand)?;
    block_on(async {
        let identity = message.identity.clone();
        daemon.books.call(move |store| store.receive_all(&[message], None)).await?;
        let taken = daemon.take_while(async |_| daemon.books.read(|store| store.is_untaken(&identity)).await).await;
        taken.unwrap_or_else(|error| warn!("The message is stored, but not yet taken: {error:#}"));
        Ok(())
    })
}

/// One thread does for the network, since all other work is done on others.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("Cannot start the runtime")?;
    let outcome = runtime.block_on(work);
    // A slow job is not waited for. It has committed nothing, and will be done again.
    runtime.shutdown_background();
    outcome
}

impl<'a> Daemon<'a> {
    fn open(config: &'a Config, mode: Mode) -> Result<Self> {
        Ok(Self {
            config,
            mode,
            books: Blocking::new(Store::open(&config.state)?),
            counter: Blocking::new(Office::open(config)?),
            taking: Taking::new(config, mode),
            bells: Bells::default(),
            swept: watch::Sender::new(None),
        })
    }

    /// Holds the lock for the work. Only a crash leaves a message noted as in hand.
    fn in_charge(&self, work: impl Future<Output = Result<()>>) -> Result<()> {
        let _lock = lock::take(self.config)?;
        block_on(async {
            if self.books.call(|store| store.count_crashes()).await? {
                self.taking.pause_after_crash();
            }
            let mended = self.counter.call(|office| office.mend_future_times(Utc::now())).await;
            mended.unwrap_or_else(|error| warn!("Upkeep failed: {error:#}"));
            let outcome = work.await;
            liveness::forget(self.config);
            outcome.and(self.counter.call(|office| office.store().note_all_put_down()).await)
        })
    }

    async fn serve(&self, beside: impl Future<Output = ()>) -> Result<()> {
        let stop = service::stop_signal()?;
        let (sending, outpost) = (Sending::open(self).await?, Outpost::open(self)?);
        service::ready();
        info!("Turnpost {} is running on {}", env!("CARGO_PKG_VERSION"), self.config.database().display());
        let loops = async {
            tokio::join!(
                Fetcher::new(self).run(),
                OptionFuture::from(outpost.as_ref().map(Outpost::run)),
                self.keep_taking(),
                Clock::new(self).run(),
                self.keep_house(),
                self.keep_publishing(),
                self.keep_posting_news(),
                beside,
                self.keep_looking(),
                liveness::keep_reporting(self.config),
            )
        };
        // These may be dropped anywhere, as each commit stands alone. Only a mail on its way is worth waiting for.
        let until_stopped = async {
            tokio::select! { _ = loops => (), () = stop => () }
            service::stopping();
        };
        sending.run(until_stopped).await;
        info!("Stopped");
        Ok(())
    }

    async fn catch_up(&self) -> Result<()> {
        let (sending, outpost) = (Sending::open(self).await?, Outpost::open(self)?);
        self.check_templates().await;
        let (mut fetcher, mut clock) = (Fetcher::new(self), Clock::new(self));
        let mut faults = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let swept = fetcher.sweep_all().await.map_err(|error| faults.push(error)).ok();
            if let Some(outpost) = &outpost {
                faults.extend(outpost.read_if_wanted().await.err());
            }
            let taken = self.take_all().await.map_err(|error| faults.push(error));
            let due = clock.due().await?;
            if due.is_empty() {
                break;
            }
            let drained = swept.filter(|_| taken.is_ok()).map(|at| Drained { at, unfinished: Vec::new() });
            clock.attend(due, drained).await;
            faults.extend(clock.finish().await.err());
            if swept.is_none() {
                break;
            }
        }
        fetcher.close().await;
        faults.extend(self.post_news().await.err());
        faults.extend(self.tidy_once().await.err());
        faults.extend(sending.flush().await.err());
        if let Some(outpost) = &outpost {
            faults.extend(outpost.flush().await.err());
        }
        // Word that sending works again can be written only once it has, and so can word of a post that failed.
        if self.tell_of_trouble().await? || outpost.is_some() {
            faults.extend(sending.flush().await.err());
        }
        faults.extend(self.publish().await.err());
        faults.into_iter().next().map_or(Ok(()), Err)
    }

    async fn keep_looking(&self) {
        loop {
            self.look().await;
            next_beat().await;
        }
    }

    /// Rings for each loop that has work waiting. If the database fails, the loop that is rung reports that.
    async fn look(&self) {
        let Ok(pending) = self.books.read(|store| store.pending(Utc::now())).await else {
            return self.bells.inbox.ring();
        };
        let Bells { inbox, deadline, outbox, .. } = &self.bells;
        for (waiting, bell) in [(pending.inbox, inbox), (pending.deadline, deadline), (pending.outbox, outbox)] {
            if waiting {
                bell.ring();
            }
        }
    }
}
