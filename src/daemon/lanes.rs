//! Jobs at the office that a GM's code can make slow. They run one after another, but one that takes long is left to
//! finish in a lane of its own while the next begins.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::blocking::{Bell, Ear, aside};
use super::{Mode, liveness};
use crate::config::Config;
use crate::office::Office;
use crate::runner::Pulse;

/// For a job that runs a GM's code. Others get longer, since more lanes would only fight for the processors.
const PATIENCE: Duration = Duration::from_millis(100);
const LONGEST_PATIENCE: Duration = Duration::from_secs(1);
const MOST_LANES: usize = 32;

/// `K` says what a job is about.
pub struct Lanes<K>(Arc<Shared<K>>);

struct Shared<K> {
    /// What the jobs do, as in "taking a message".
    purpose: &'static str,
    config: Config,
    mode: Mode,
    jobs: Mutex<Jobs<K>>,
    spare: Mutex<Option<Office>>,
    finished: Bell,
}

pub struct Jobs<K> {
    pub running: Vec<K>,
    pub finished: Vec<(K, Result<()>)>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<K: Clone + PartialEq + Send + 'static> Lanes<K> {
    pub fn new(purpose: &'static str, config: &Config, mode: Mode) -> Self {
        let jobs = Mutex::new(Jobs { running: Vec::new(), finished: Vec::new() });
        Self(Arc::new(Shared {
            purpose,
            config: config.clone(),
            mode,
            jobs,
            spare: Mutex::new(None),
            finished: Bell::default(),
        }))
    }

    /// Returns when the job has finished or has proved slow. [`Self::collect`] gives its outcome.
    pub async fn start(&self, about: K, job: impl FnOnce(&Office) -> Result<()> + Send + 'static) {
        let mut ear = self.ear();
        while self.running().len() >= MOST_LANES {
            ear.rung().await;
        }
        locked(&self.0.jobs).running.push(about.clone());
        let shared = self.0.clone();
        let pulse = Pulse::start();
        let watched = pulse.clone();
        let mut task = tokio::spawn(async move {
            let working = shared.clone();
            let outcome =
                aside(move || liveness::watched(working.purpose, watched, || working.at_an_office(job))).await;
            let mut jobs = locked(&shared.jobs);
            jobs.running.retain(|other| *other != about);
            jobs.finished.push((about, outcome));
            shared.finished.ring();
        });
        while tokio::time::timeout(PATIENCE, &mut task).await.is_err() {
            if pulse.has_waited_for_a_child() || pulse.silence() >= LONGEST_PATIENCE {
                break;
            }
        }
    }

    pub fn running(&self) -> Vec<K> {
        locked(&self.0.jobs).running.clone()
    }

    /// What is running, and what has finished since this was last asked.
    pub fn collect(&self) -> Jobs<K> {
        let mut jobs = locked(&self.0.jobs);
        Jobs { running: jobs.running.clone(), finished: std::mem::take(&mut jobs.finished) }
    }

    /// Returns when there is an outcome to collect, or no job to wait for.
    pub async fn await_one(&self) {
        let mut ear = self.ear();
        let has_outcome = !locked(&self.0.jobs).finished.is_empty();
        if !has_outcome && !self.running().is_empty() {
            ear.rung().await;
        }
    }

    /// It hears each job finish.
    pub fn ear(&self) -> Ear {
        self.0.finished.ear()
    }
}

impl<K> Shared<K> {
    /// A command keeps no deadlines, so it runs a step to the end itself.
    fn open_office(&self) -> Result<Office> {
        let office = Office::open(&self.config)?;
        Ok(if self.mode == Mode::Errand { office } else { office.with_clock() })
    }

    fn at_an_office(&self, job: impl FnOnce(&Office) -> Result<()>) -> Result<()> {
        let spare = locked(&self.spare).take();
        let office = spare.map_or_else(|| self.open_office(), Ok)?;
        let outcome = job(&office);
        locked(&self.spare).get_or_insert(office);
        outcome
    }
}
