//! What comes of a try at sending a mail.
//!
//! Most refusals do not say whether they are about one mail or about all. Such a mail is in doubt, and the next ones
//! settle it: if another goes, it is singled out; if they are refused too, sending has stopped.

use anyhow::{Result, anyhow};
use chrono::{TimeDelta, Utc};
use tracing::{info, warn};

use super::Sending;
use crate::channel::mail::{Blame, SendError};
use crate::daemon::outage;
use crate::render::{Block, Notice};
use crate::store::{Delivery, LONGEST_WAIT, Outgoing, Part, Route, Time};

/// About five days of tries, which is when mail servers give up too.
const MOST_ATTEMPTS: u32 = 130;
/// About eight minutes, for which a passing refusal may hold up its recipient's later mail.
const ATTEMPTS_IN_LINE: u32 = 8;
/// When mail to this many people in a row is refused, the fault is not theirs.
const TOO_MANY_REFUSED: usize = 3;

#[derive(Debug, PartialEq)]
enum Consequence {
    /// No mail can go, through no fault of this one.
    Stop,
    Doubt,
    /// This mail must wait, and other people's need not.
    Wait,
    /// It must wait, and not even its recipient's later mail need.
    StepAside,
    GiveUp,
}

fn consequence(blame: Blame, attempts: u32, singled_out: bool) -> Consequence {
    match blame {
        Blame::Server | Blame::Account => Consequence::Stop,
        Blame::Recipient => Consequence::GiveUp,
        Blame::Unclear | Blame::UnclearForNow | Blame::Interrupted if !singled_out => Consequence::Doubt,
        _ if attempts >= MOST_ATTEMPTS => Consequence::GiveUp,
        Blame::Unclear | Blame::Message => Consequence::StepAside,
        Blame::UnclearForNow | Blame::Interrupted if attempts >= ATTEMPTS_IN_LINE => Consequence::StepAside,
        Blame::UnclearForNow | Blame::Interrupted | Blame::RecipientForNow => Consequence::Wait,
    }
}

impl Sending<'_> {
    pub(super) async fn record_sent(&self, mail: &Outgoing, began: Time) -> Result<()> {
        let (id, limit) = (mail.id, self.daemon.config.limits.outage);
        let recording = self.daemon.books.call(move |store| {
            outage::note_stoppage(store, limit, Utc::now())?;
            store.record_deliveries(Route::Mail, &[(id, Delivery::Sent)], Utc::now())?;
            store.single_out_refused(began)
        });
        recording.await?;
        info!("Sent a {} to {}", mail.envelope.kind.as_str(), mail.envelope.to);
        self.refused.borrow_mut().clear();
        Ok(())
    }

    pub(super) async fn record_unsent(&self, mail: &Outgoing, error: &SendError) -> Result<()> {
        let singled_out = self.daemon.books.read(|store| store.is_singled_out(mail.id)).await?;
        let until = Utc::now() + TimeDelta::seconds(2 << mail.attempts.min(20)).min(LONGEST_WAIT);
        let why = error.why.clone();
        match consequence(error.blame, mail.attempts, singled_out) {
            Consequence::Stop => self.pause(error).await,
            Consequence::Doubt => {
                self.record(mail, Delivery::InDoubt { until, why }).await?;
                self.weigh_doubt(mail, error).await
            }
            Consequence::Wait => self.record(mail, Delivery::Deferred { until, why }).await,
            Consequence::StepAside => {
                self.tell_of_refusal(mail, &why).await?;
                self.record(mail, Delivery::SetAside { until, why }).await
            }
            Consequence::GiveUp => {
                self.daemon.report_undeliverable(mail.envelope.to.clone(), why.clone()).await;
                self.record(mail, Delivery::Failed { why }).await
            }
        }
    }

    async fn record(&self, mail: &Outgoing, delivery: Delivery) -> Result<()> {
        let (id, to, kind) = (mail.id, &mail.envelope.to, mail.envelope.kind.as_str());
        match &delivery {
            Delivery::Sent => (),
            Delivery::Failed { why } => warn!("A {kind} cannot be sent to {to}. {why}"),
            Delivery::Deferred { why, .. } | Delivery::InDoubt { why, .. } | Delivery::SetAside { why, .. } => {
                info!("A {kind} to {to} must wait. {why}");
            }
        }
        self.daemon.books.call(move |store| store.record_deliveries(Route::Mail, &[(id, delivery)], Utc::now())).await
    }

    async fn weigh_doubt(&self, mail: &Outgoing, error: &SendError) -> Result<()> {
        self.refused.borrow_mut().insert(mail.envelope.to.clone());
        let refused = Vec::from_iter(self.refused.borrow().iter().cloned());
        let all_are_refused = refused.len() >= TOO_MANY_REFUSED;
        if all_are_refused && error.blame != Blame::Interrupted {
            return self.pause(error).await;
        }
        if all_are_refused || error.blame == Blame::Unclear {
            self.daemon.note_failing(Part::Sending, &anyhow!("{}", error.why)).await;
        }
        // With no other mail to settle the doubt, word to the GM will.
        let gm_is_untried = self.daemon.config.gm.iter().any(|gm| !refused.contains(gm));
        if error.blame == Blame::Unclear
            && gm_is_untried
            && !self.daemon.books.read(|store| store.has_mail_for_others(&refused, Utc::now())).await?
        {
            self.tell_of_refusal(mail, &error.why).await?;
        }
        Ok(())
    }

    async fn tell_of_refusal(&self, mail: &Outgoing, why: &str) -> Result<()> {
        let to = &mail.envelope.to;
        let advice = "Nothing is lost: the mail is kept, and tried again for five days. It holds up no other mail. \
                      Check that the address is right. To see whether the mail still waits, run:";
        let blocks = vec![
            Block::Text(format!("The mail server would not take a {} for {to}.", mail.envelope.kind.as_str())),
            Block::Quote(why.into()),
            Block::Text(advice.into()),
            Block::Copy(vec!["turnpost outbox".into()]),
        ];
        let notice = Notice { subject: format!("Mail to {to} was refused"), blocks };
        self.daemon.warn_gm(format!("refused {to}"), TimeDelta::days(5), notice).await
    }

    /// The longer the trouble has lasted, the longer the pause.
    async fn pause(&self, error: &SendError) -> Result<()> {
        self.daemon.note_failing(Part::Sending, &anyhow!("{}", error.why)).await;
        let (shortest, longest) = match error.blame {
            Blame::Account => (TimeDelta::seconds(30), TimeDelta::minutes(30)),
            Blame::Unclear => (TimeDelta::seconds(10), TimeDelta::minutes(30)),
            _ => (TimeDelta::seconds(2), TimeDelta::minutes(2)),
        };
        let pausing = self.daemon.books.call(move |store| {
            let now = Utc::now();
            let so_far = now - store.health(Part::Sending)?.failing.unwrap_or(now);
            store.pause_sending(now + (so_far / 5).clamp(shortest, longest))
        });
        pausing.await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mail_is_never_given_up_while_no_other_goes() {
        for blame in [Blame::Unclear, Blame::UnclearForNow, Blame::Interrupted] {
            assert_eq!(consequence(blame, 10_000, false), Consequence::Doubt);
            assert_eq!(consequence(blame, ATTEMPTS_IN_LINE, true), Consequence::StepAside);
            assert_eq!(consequence(blame, MOST_ATTEMPTS, true), Consequence::GiveUp);
        }
    }
}
