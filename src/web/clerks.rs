//! The threads on which requests meet the office. They have offices of their own, so no mail waits for a page.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Context;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::trouble::Trouble;
use crate::config::Config;
use crate::office::Office;

/// However many requests come, they take no more of the processors than this.
const AT_ONCE: usize = 2;
/// A job that takes longer, as a GM's script may, lets the next one begin.
const PATIENCE: Duration = Duration::from_millis(250);
const MOST_WITH_SLOW_ONES: usize = 24;
const MOST_KEPT: usize = 4;

pub struct Clerks {
    config: Arc<Config>,
    idle: Arc<Mutex<Vec<Office>>>,
    turns: Semaphore,
    threads: Arc<Semaphore>,
}

impl Clerks {
    pub fn new(config: &Config) -> Self {
        Self {
            config: Arc::new(config.clone()),
            idle: Arc::default(),
            turns: Semaphore::new(AT_ONCE),
            threads: Arc::new(Semaphore::new(MOST_WITH_SLOW_ONES)),
        }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Office) -> Result<T, Trouble> + Send + 'static,
    ) -> Result<T, Trouble> {
        let turn = self.turns.acquire().await;
        let thread = self.threads.clone().try_acquire_owned().map_err(|_| Trouble::Busy)?;
        let config = self.config.clone();
        let idle = self.idle.clone();
        let mut task = tokio::task::spawn_blocking(move || {
            let _thread = thread;
            let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
            let kept = idle().pop();
            let office = kept.map_or_else(|| Office::open(&config).map(Office::with_clock), Ok)?;
            let outcome = job(&office);
            let mut idle = idle();
            if idle.len() < MOST_KEPT {
                idle.push(office);
            }
            outcome
        });
        let quickly = timeout(PATIENCE, &mut task).await;
        drop(turn);
        let finished = match quickly {
            Ok(finished) => finished,
            Err(_) => task.await,
        };
        finished.context("Turnpost has a bug")?
    }
}
