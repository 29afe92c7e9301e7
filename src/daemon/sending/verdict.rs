//! What comes of a try at sending a mail.

use anyhow::{Result, anyhow};
use chrono::{TimeDelta, Utc};
use tracing::{info, warn};

use crate::channel::mail::{Fault, Refusal};
use crate::daemon::{Daemon, outage};
use crate::store::{LONGEST_WAIT, Outcome, Outgoing, Part, Route, Time};

/// About five days of tries, which is when mail servers give up too.
const MOST_ATTEMPTS: u32 = 130;

pub enum Verdict {
    Sent,
    /// This mail must wait, and others need not.
    PutOff {
        until: Time,
        why: String,
    },
    GivenUp {
        why: String,
    },
    /// No mail can go, through no fault of this one.
    Stopped(Refusal),
}

impl Verdict {
    pub fn new(mail: &Outgoing, sent: Result<(), Refusal>, now: Time) -> Self {
        let Err(refusal) = sent else { return Self::Sent };
        match refusal.fault {
            Fault::Server | Fault::Account => Self::Stopped(refusal),
            Fault::Deferred | Fault::Interrupted if mail.attempts < MOST_ATTEMPTS => {
                let wait = TimeDelta::seconds(2 << mail.attempts.min(20));
                Self::PutOff { until: now + wait.min(LONGEST_WAIT), why: refusal.why }
            }
            _ => Self::GivenUp { why: refusal.why },
        }
    }

    pub async fn record(&self, daemon: &Daemon<'_>, mail: &Outgoing) -> Result<()> {
        let (id, to, kind) = (mail.id, mail.envelope.to.clone(), mail.envelope.kind.as_str());
        let outcome = match self {
            Self::Stopped(refusal) => return pause(daemon, refusal).await,
            Self::Sent => {
                info!("Sent a {kind} to {to}");
                Outcome::Sent
            }
            Self::PutOff { until, why } => {
                info!("A {kind} to {to} must wait. {why}");
                Outcome::Deferred { until: *until, why: why.clone() }
            }
            Self::GivenUp { why } => {
                warn!("A {kind} cannot be sent to {to}. {why}");
                let cause = why.clone();
                let telling = daemon.counter.call(move |office| office.undeliverable(&to, &cause, Utc::now()));
                telling.await.unwrap_or_else(|error| warn!("Cannot tell the GM: {error:#}"));
                Outcome::Failed { why: why.clone() }
            }
        };
        let limit = daemon.config.limits.outage;
        let recording = daemon.books.call(move |store| {
            if matches!(outcome, Outcome::Sent) {
                outage::note_stoppage(store, limit, Utc::now())?;
            }
            store.record_outcomes(Route::Mail, &[(id, outcome)], Utc::now())
        });
        recording.await
    }
}

/// The longer the trouble has lasted, the longer the pause.
async fn pause(daemon: &Daemon<'_>, refusal: &Refusal) -> Result<()> {
    daemon.note_failing(Part::Sending, &anyhow!("{}", refusal.why)).await;
    let (shortest, longest) = match refusal.fault {
        Fault::Account => (TimeDelta::seconds(30), TimeDelta::minutes(30)),
        _ => (TimeDelta::seconds(2), TimeDelta::minutes(2)),
    };
    let pausing = daemon.books.call(move |store| {
        let now = Utc::now();
        let so_far = now - store.health(Part::Sending)?.failing.unwrap_or(now);
        store.pause(Part::Sending, now + (so_far / 5).clamp(shortest, longest))
    });
    pausing.await
}
