//! From the outbox to the mail server, over a few lines at once.

mod parcel;
mod rates;
mod verdict;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use chrono::Utc;
use futures_util::future::join_all;
use tracing::error;

use super::{Daemon, Mode};
use crate::channel::mail::{Fault, Refusal, Transport};
use crate::letter::Address;
use crate::store::{LONGEST_WAIT, Lanes, Outgoing, Part, Route, Store, Wanted};
use parcel::Packer;
use rates::Room;
use verdict::Verdict;

/// Microsoft allows three connections. One is kept for replies, so that they wait behind no picture.
const LINES: [Lanes; 3] = [Lanes::All, Lanes::All, Lanes::Replies];
const TIME_TO_FINISH: Duration = Duration::from_secs(10);
const WAIT_FOR_DATABASE: Duration = Duration::from_secs(5);
/// When mail to this many people in a row is put off, the fault is the server's and not theirs.
const TOO_MANY_PUT_OFF: usize = 3;

pub struct Sending<'a> {
    daemon: &'a Daemon<'a>,
    transport: Transport,
    packer: Packer<'a>,
    /// Those to whom a mail is on its way. This is its lease: only the holder of the lock sends, so it can be in memory.
    leased: RefCell<Vec<Address>>,
    /// Those whose mail was put off at its first try, since any last went.
    put_off: RefCell<Vec<Address>>,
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
            put_off: RefCell::default(),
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
        let lines = LINES.map(|_| async { self.send_all(&mut self.transport.clone(), Lanes::All).await });
        join_all(lines).await.into_iter().collect::<Result<()>>()?;
        let health = self.daemon.books.glance(|store| store.health(Part::Sending)).await?;
        if health.paused.is_some() {
            bail!("{} The mail waits in the outbox.", health.why);
        }
        Ok(())
    }

    async fn keep_sending(&self, lanes: Lanes) {
        let (mut line, mut ear) = (self.transport.clone(), self.daemon.bells.outbox.ear());
        loop {
            if let Err(error) = self.send_all(&mut line, lanes).await {
                error!("The outbox is stuck: {error:#}");
                tokio::time::sleep(WAIT_FOR_DATABASE).await;
            }
            if self.stopping.get() {
                return;
            }
            ear.rung().await;
        }
    }

    async fn send_all(&self, line: &mut Transport, lanes: Lanes) -> Result<()> {
        while !self.stopping.get() {
            match self.daemon.books.glance(|store| self.claim(store, lanes)).await? {
                Claim::Mail(mail) => {
                    let carried = self.carry(line, &mail).await;
                    self.leased.borrow_mut().retain(|to| *to != mail.envelope.to);
                    carried?;
                }
                Claim::Nothing => break,
                Claim::DayIsSpent => {
                    let spent = anyhow!("As many mails have gone in the last day as sends_per_day allows.");
                    self.daemon.note_failing(Part::Sending, &spent).await;
                    break;
                }
            }
        }
        Ok(())
    }

    fn claim(&self, store: &Store, lanes: Lanes) -> Result<Claim> {
        let (now, health, mut leased) = (Utc::now(), store.health(Part::Sending)?, self.leased.borrow_mut());
        let paused = health.paused.is_some_and(|until| now < until && until <= now + LONGEST_WAIT);
        // One mail is enough to find out whether a failing server has recovered.
        if paused || health.failing.is_some() && !leased.is_empty() {
            return Ok(Claim::Nothing);
        }
        let room = rates::room(store, self.daemon.config, leased.len(), now)?;
        let lanes = match room {
            Room::Plenty | Room::NoneToday => lanes,
            Room::ForReports if lanes == Lanes::All => Lanes::Reports,
            Room::ForReports | Room::NoneThisMinute => return Ok(Claim::Nothing),
        };
        Ok(match store.next_outgoing(&Wanted { route: Route::Mail, lanes, busy: &leased }, now)? {
            Some(_) if room == Room::NoneToday && leased.is_empty() => Claim::DayIsSpent,
            Some(mail) if room != Room::NoneToday => {
                leased.push(mail.envelope.to.clone());
                Claim::Mail(mail.into())
            }
            _ => Claim::Nothing,
        })
    }

    async fn carry(&self, line: &mut Transport, mail: &Outgoing) -> Result<()> {
        let sent = match self.packer.pack(mail).await {
            Ok(message) => line.send(self.packer.from(), &mail.envelope.to, message).await,
            Err(error) => Err(Refusal::new(Fault::Deferred, error)),
        };
        let verdict = Verdict::new(mail, sent, Utc::now());
        self.watch_for_pattern(mail, &verdict).await;
        // Going on without a record of this would send the mail again and again.
        while let Err(error) = verdict.record(self.daemon, mail).await {
            if self.daemon.mode == Mode::Once {
                return Err(error);
            }
            error!("Cannot record what became of a mail: {error:#}");
            tokio::time::sleep(WAIT_FOR_DATABASE).await;
        }
        Ok(())
    }

    async fn watch_for_pattern(&self, mail: &Outgoing, verdict: &Verdict) {
        let to = &mail.envelope.to;
        match verdict {
            Verdict::Sent => self.put_off.borrow_mut().clear(),
            Verdict::PutOff { why, .. } if mail.attempts == 0 && !self.put_off.borrow().contains(to) => {
                self.put_off.borrow_mut().push(to.clone());
                if self.put_off.borrow().len() >= TOO_MANY_PUT_OFF {
                    self.daemon.note_failing(Part::Sending, &anyhow!("{why}")).await;
                }
            }
            _ => (),
        }
    }
}
