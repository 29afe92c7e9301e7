//! Stretches in which players could not play, which the office weighs before it runs an overdue step.

use std::time::Duration;

use anyhow::Result;
use chrono::TimeDelta;
use tracing::{info, warn};

use super::Mode;
use crate::store::{Part, Store, Time};

/// A daemon that was down, a mailbox that was and a clock that jumped all show as one thing: a long gap between two
/// sweeps. `new_run` is given for a process's first.
pub fn note_sweep(store: &Store, limit: Duration, new_run: Option<Mode>, now: Time) -> Result<()> {
    let health = store.health(Part::Mailbox)?;
    let last = health.worked.map_or_else(|| store.created(), Ok)?;
    // Runs from cron are meant to have gaps between them, so only one that is longer than the last counts.
    let usual = if new_run == Some(Mode::Once) { store.rhythm()? } else { TimeDelta::zero() };
    if exceeds(now - last - usual, limit) {
        warn!("No mail was read from {} until now. Deadlines in that time are extended", last.format("%F %R UTC"));
        store.add_outage(last, now)?;
    }
    match new_run {
        Some(Mode::Daemon) => store.set_rhythm(TimeDelta::zero())?,
        Some(_) if health.failing.is_none() => store.set_rhythm((now - last).max(TimeDelta::seconds(1)))?,
        _ => (),
    }
    if health.failing.is_some() {
        info!("The mailbox can be read again");
    }
    store.note_working(Part::Mailbox, now)
}

/// Records how long no mail has gone out, if that is too long.
pub fn note_stoppage(store: &Store, limit: Duration, now: Time) -> Result<()> {
    match store.health(Part::Sending)?.failing {
        Some(since) if exceeds(now - since, limit) => store.add_outage(since, now),
        _ => Ok(()),
    }
}

/// The latest outage, which may not be over.
pub fn latest(store: &Store, limit: Duration, now: Time) -> Result<Option<(Time, Time)>> {
    note_stoppage(store, limit, now)?;
    // One that ends in the future was the work of a wrong clock, and would swallow every deadline until then.
    Ok(store.outage()?.filter(|(_, ended)| *ended <= now))
}

pub fn exceeds(span: TimeDelta, limit: Duration) -> bool {
    span.to_std().is_ok_and(|span| span > limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_mins(30);

    struct Trial {
        store: Store,
        _state: tempfile::TempDir,
    }

    impl Trial {
        fn new() -> Self {
            let state = tempfile::tempdir().unwrap();
            Self { store: Store::open(state.path()).unwrap(), _state: state }
        }

        fn at(&self, minute: i64) -> Time {
            self.store.created().unwrap() + TimeDelta::minutes(minute)
        }

        /// Sweeps at each minute, and gives the outage that is then in force.
        fn sweep(&self, new_run: Option<Mode>, minutes: &[i64]) -> Option<(Time, Time)> {
            minutes.iter().for_each(|minute| note_sweep(&self.store, LIMIT, new_run, self.at(*minute)).unwrap());
            latest(&self.store, LIMIT, self.at(*minutes.last().unwrap())).unwrap()
        }
    }

    #[test]
    fn a_restart_is_an_outage_only_after_a_long_gap() {
        let trial = Trial::new();
        assert_eq!(trial.sweep(Some(Mode::Daemon), &[0, 29, 58]), None);
        assert_eq!(trial.sweep(Some(Mode::Daemon), &[90]), Some((trial.at(58), trial.at(90))));
    }

    #[test]
    fn hourly_runs_from_cron_are_no_outage_until_one_is_missed() {
        let trial = Trial::new();
        let first_hour = Some((trial.at(0), trial.at(60)));
        assert_eq!(trial.sweep(Some(Mode::Once), &[0, 60, 120, 181, 240]), first_hour);
        assert_eq!(trial.sweep(Some(Mode::Once), &[360]), Some((trial.at(240), trial.at(360))));
    }

    #[test]
    fn a_clock_that_jumps_and_comes_back_leaves_no_outage_behind() {
        let trial = Trial::new();
        assert_eq!(trial.sweep(None, &[1, 500_000]), Some((trial.at(1), trial.at(500_000))));
        assert_eq!(trial.sweep(None, &[3]), None);
    }

    #[test]
    fn mail_that_cannot_go_out_is_an_outage_while_it_lasts() {
        let trial = Trial::new();
        trial.store.note_failing(Part::Sending, "refused", trial.at(5)).unwrap();
        assert_eq!(trial.sweep(None, &[10, 30]), None);
        assert_eq!(trial.sweep(None, &[50]), Some((trial.at(5), trial.at(50))));
    }
}
