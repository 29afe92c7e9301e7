//! From the outbox to the mail server, over a few lines at once.

mod attempt;
mod parcel;
mod rates;
mod returned;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use chrono::{TimeDelta, Utc};
use futures_util::future::join_all;
use tokio::time::{Instant, timeout_at};
use tracing::{error, warn};

pub use rates::misfits;
pub use returned::{is_quota_bounce, take_quota_bounce};

use super::{Daemon, Mode};
use crate::channel::mail::{Blame, SendError, Transport};
use crate::daemon::WAIT_FOR_DATABASE;
use crate::letter::Address;
use crate::render::{Block, Notice};
use crate::store::{LONGEST_WAIT, Lanes, Outgoing, Part, Store, Wanted};
use parcel::Packer;
use rates::{Rates, Room};

/// Microsoft allows three connections. One is kept for replies, so that they wait behind no picture.
const LINES: [Lanes; 3] = [Lanes::All, Lanes::All, Lanes::Replies];
const TIME_TO_FINISH: Duration = Duration::from_secs(10);
/// A connection with nothing to carry is closed after this long.
const KEPT_OPEN: Duration = Duration::from_secs(20);
const SPECTATORS_WAIT: TimeDelta = TimeDelta::days(7);

pub struct Sending<'a> {
    daemon: &'a Daemon<'a>,
    transport: Transport,
    packer: Packer<'a>,
    /// Those to whom a mail is on its way. This is its lease: only the holder of the lock sends, so it can be in memory.
    leased: RefCell<Vec<Address>>,
    /// Those whose mail has been refused for no clear reason, since any last went.
    refused: RefCell<BTreeSet<Address>>,
    rates: Rates,
    /// The latest mail to be tried got a 5xx, and no other has shown that it was alone in that.
    is_in_doubt: Cell<bool>,
    stopping: Cell<bool>,
}

enum Claim {
    Mail(Box<Outgoing>),
    Nothing,
    DayIsSpent,
}

impl<'a> Sending<'a> {
    pub async fn open(daemon: &'a Daemon<'a>) -> Result<Self> {
        // Whoever starts us may have just mended the password.
        daemon.books.call(|store| store.end_pauses()).await?;
        Ok(Self {
            daemon,
            transport: Transport::open(daemon.config)?,
            packer: Packer::new(daemon)?,
            leased: RefCell::default(),
            refused: RefCell::default(),
            rates: Rates::default(),
            is_in_doubt: Cell::new(false),
            stopping: Cell::new(false),
        })
    }

    /// Sends until `stop` returns, and then lets the mail that is on its way arrive.
    pub async fn run(&self, stop: impl Future<Output = ()>) {
        let stop = async {
            stop.await;
            self.stopping.set(true);
            self.daemon.bells.outbox.ring();
            tokio::time::sleep(TIME_TO_FINISH).await;
        };
        let lines = join_all(LINES.map(|lanes| self.keep_sending(lanes)));
        tokio::select! { _ = lines => (), () = stop => () }
    }

    /// Sends all that may go now. It is an error if the server would take nothing.
    pub async fn flush(&self) -> Result<()> {
        let lines = LINES.map(|_| async {
            let mut line = self.transport.clone();
            let sent = self.send_all(&mut line, Lanes::All).await;
            line.close().await;
            sent
        });
        join_all(lines).await.into_iter().collect::<Result<Vec<_>>>()?;
        let health = self.daemon.books.read(|store| store.health(Part::Sending)).await?;
        if health.paused.is_some() || health.failing.is_some() && self.is_in_doubt.get() {
            bail!("{} The mail waits in the outbox.", health.why);
        }
        Ok(())
    }

    async fn keep_sending(&self, lanes: Lanes) {
        let (mut line, mut ear) = (self.transport.clone(), self.daemon.bells.outbox.ear());
        let mut last_used = None;
        while !self.stopping.get() {
            match self.send_all(&mut line, lanes).await {
                Ok(0) => (),
                Ok(_) => last_used = Some(Instant::now()),
                Err(error) => {
                    error!("The outbox is stuck: {error:#}");
                    tokio::time::sleep(WAIT_FOR_DATABASE).await;
                }
            }
            let Some(used) = last_used else {
                ear.rung().await;
                continue;
            };
            if timeout_at(used + KEPT_OPEN, ear.rung()).await.is_err() {
                line.close().await;
                last_used = None;
            }
        }
        line.close().await;
    }

    /// Says how many mails it tried.
    async fn send_all(&self, line: &mut Transport, lanes: Lanes) -> Result<usize> {
        let mut tried = 0;
        while !self.stopping.get() {
            match self.daemon.books.read(|store| self.claim(store, lanes)).await? {
                Claim::Mail(mail) => {
                    let carried = self.carry(line, &mail).await;
                    self.leased.borrow_mut().retain(|to| *to != mail.envelope.to);
                    carried?;
                    tried += 1;
                }
                Claim::Nothing => break,
                Claim::DayIsSpent => {
                    let spent = anyhow!("As many mails have gone in the last day as sends_per_day allows.");
                    self.daemon.note_failing(Part::Sending, &spent).await;
                    break;
                }
            }
        }
        Ok(tried)
    }

    fn claim(&self, store: &Store, lanes: Lanes) -> Result<Claim> {
        let (now, health, mut leased) = (Utc::now(), store.health(Part::Sending)?, self.leased.borrow_mut());
        let paused = health.paused.is_some_and(|until| now < until && until <= now + LONGEST_WAIT);
        // One mail is enough to find out whether a failing server has recovered.
        if paused || health.failing.is_some() && !leased.is_empty() {
            return Ok(Claim::Nothing);
        }
        let room = self.rates.room(store, &self.daemon.config.limits, leased.len(), now)?;
        let lanes = match room {
            Room::ForPlayers | Room::NoneToday if lanes == Lanes::All => Lanes::Players,
            Room::Plenty | Room::ForPlayers | Room::NoneToday => lanes,
            Room::ForReports if lanes == Lanes::All => Lanes::Reports,
            Room::ForReports | Room::NoneThisMinute => return Ok(Claim::Nothing),
        };
        Ok(match store.next_outgoing(&Wanted { lanes, busy: &leased }, now)? {
            Some(_) if room == Room::NoneToday && leased.is_empty() => Claim::DayIsSpent,
            Some(mail) if room != Room::NoneToday => {
                leased.push(mail.envelope.to.clone());
                Claim::Mail(mail.into())
            }
            _ => Claim::Nothing,
        })
    }

    async fn carry(&self, line: &mut Transport, mail: &Outgoing) -> Result<()> {
        let began = Utc::now();
        let sent = match self.packer.pack(mail).await {
            Ok(message) => line.send(&mail.envelope.to, message).await,
            Err(error) => Err(SendError::new(Blame::Message, error)),
        };
        self.is_in_doubt.set(sent.as_ref().is_err_and(|error| error.blame == Blame::Unclear));
        loop {
            let recorded = match &sent {
                Ok(()) => self.record_sent(mail, began).await,
                Err(error) => self.record_unsent(mail, error).await,
            };
            match recorded {
                // Going on without a record of this would send the mail again and again.
                Err(error) if self.daemon.mode != Mode::Once => {
                    error!("Cannot record what became of a mail: {error:#}")
                }
                done => return done,
            }
            tokio::time::sleep(WAIT_FOR_DATABASE).await;
        }
    }
}

impl Daemon<'_> {
    /// Tells the GM of each game that has outgrown `sends_per_day`, and drops what spectators no longer want.
    /// `reviewed` remembers how the games stood, so that an idle daemon does not read them.
    pub(super) async fn review_quota(&self, reviewed: &mut Option<i64>) -> Result<()> {
        if self.config.limits.sends_per_day.is_none() {
            return Ok(());
        }
        let revisions = self.books.read(|store| store.revisions()).await?;
        if reviewed.replace(revisions) == Some(revisions) {
            return Ok(());
        }
        let limits = self.config.limits.clone();
        for (game, why) in self.books.call(move |store| misfits(store, &limits)).await? {
            let advice = "If your provider allows more, raise sends_per_day in [limits] and restart Turnpost. \
                          Otherwise send through one that does, or point spectators to the public archive.";
            let blocks = vec![Block::Text(why), Block::Text(advice.into())];
            let notice = Notice { subject: format!("{game} does not fit in the day's quota of mail"), blocks };
            self.warn_gm(format!("quota {game}"), TimeDelta::days(30), notice).await?;
        }
        let lapsed = self.books.call(|store| store.lapse_spectators_mail(Utc::now() - SPECTATORS_WAIT)).await?;
        if lapsed > 0 {
            warn!("{lapsed} digests for spectators found no room in sends_per_day for a week, and are dropped");
        }
        Ok(())
    }
}
