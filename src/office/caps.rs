//! Limits on how much mail anyone can make the office send. They hold back answers, and never orders.

use anyhow::Result;
use chrono::TimeDelta;

use super::Tray;
use crate::config::Config;
use crate::engine::Seat;
use crate::letter::Address;

/// Each is counted apart, so that forged or robotic mail cannot use up a player's receipts.
#[derive(Clone, Copy, Debug)]
pub enum Cap<'a> {
    /// For a proven GM, and for whatever a GM pastes in.
    Unlimited,
    /// Answers to proven mail that does something, by game and seat.
    Acts(&'a str, &'a Seat),
    /// Press and letters to the GM, by game and seat.
    Relays(&'a str, &'a Seat),
    /// Answers to mail whose every order is faulty.
    Faults(&'a Address),
    /// Answers to `help`, `status` and their like.
    Questions(&'a Address),
    /// Answers to mail with nothing in it to act on.
    Chatter(&'a Address),
    /// Requests to confirm mail that nothing proved.
    Confirmations(&'a Address),
    /// All other answers to such mail.
    Unproven(&'a Address),
    /// Wrong passwords.
    Guesses(&'a Address),
    /// Sign-in links asked for on the web page, by the hour and by the day.
    Links(&'a Address),
    DaysLinks(&'a Address),
    Stranger(&'a Address),
    AllStrangers,
    /// Word to the GM that this stranger was turned away.
    TurnedAway(&'a Address),
    /// Word to the GM that a stranger who gets no more answers today asks to be forgotten.
    Erasure(&'a Address),
    /// Word to the GM of one kind of trouble.
    Trouble(&'a str),
    /// Word to the GM of something that may be trouble, and that anyone's mail can suggest.
    Suspicion(&'a str),
}

/// What a cap had left for one more answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Allowance {
    Spent,
    Last,
    More,
}

struct Terms {
    /// In the store.
    name: String,
    most: u32,
    period: TimeDelta,
}

impl Cap<'_> {
    fn terms(self, config: &Config) -> Option<Terms> {
        let hourly = |name| Terms { name, most: config.limits.replies_per_hour, period: TimeDelta::hours(1) };
        let daily = |name, most| Terms { name, most, period: TimeDelta::days(1) };
        let usual = config.limits.other_replies_per_day;
        Some(match self {
            Self::Unlimited => return None,
            Self::Acts(game, seat) => hourly(format!("acts {game} {seat}")),
            Self::Relays(game, seat) => hourly(format!("relays {game} {seat}")),
            Self::Faults(address) => daily(format!("faults {address}"), usual.saturating_mul(2)),
            Self::Questions(address) => daily(format!("questions {address}"), usual),
            Self::Chatter(address) => daily(format!("chatter {address}"), usual.div_ceil(2)),
            Self::Confirmations(address) => daily(format!("confirmations {address}"), usual),
            Self::Unproven(address) => daily(format!("unproven {address}"), usual),
            Self::Guesses(address) => daily(format!("guesses {address}"), 20),
            Self::Links(address) => Terms { most: 5, ..hourly(format!("links {address}")) },
            Self::DaysLinks(address) => daily(format!("day's links {address}"), usual),
            Self::Stranger(address) => daily(format!("stranger {address}"), usual.div_ceil(2)),
            Self::AllStrangers => daily("strangers".into(), usual.saturating_mul(10)),
            Self::TurnedAway(address) => daily(format!("turned away {address}"), 1),
            Self::Erasure(address) => daily(format!("erasure {address}"), 1),
            Self::Suspicion(kind) => daily(format!("suspicion {kind}"), 1),
            Self::Trouble(kind) => daily(format!("trouble {kind}"), 3),
        })
    }

    pub fn allowance(self, tray: &Tray) -> Result<Allowance> {
        let Some(Terms { name, most, period }) = self.terms(&tray.office.config) else { return Ok(Allowance::More) };
        let pending = tray.batch.replies.iter().filter(|counted| **counted == name).count() as u32;
        let used = tray.office.store.replies_since(&name, tray.now - period)? + pending;
        Ok(match most.saturating_sub(used) {
            0 => Allowance::Spent,
            1 => Allowance::Last,
            _ => Allowance::More,
        })
    }

    /// Counts one against this cap, unless it is spent.
    pub fn spend(self, tray: &mut Tray) -> Result<Allowance> {
        let allowance = self.allowance(tray)?;
        if allowance != Allowance::Spent {
            tray.batch.replies.extend(self.terms(&tray.office.config).map(|terms| terms.name));
        }
        Ok(allowance)
    }

    /// As [`Self::spend`], where the last one needs no warning.
    pub fn allows(self, tray: &mut Tray) -> Result<bool> {
        Ok(self.spend(tray)? != Allowance::Spent)
    }

    pub fn is_counted_in(self, tray: &Tray) -> bool {
        self.terms(&tray.office.config).is_some_and(|terms| tray.batch.replies.contains(&terms.name))
    }
}
