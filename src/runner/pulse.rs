//! Tells a thread that waits for a child, which has a time limit, from a thread that is stuck.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct Pulse {
    began: Instant,
    /// When the job last looked in on a child.
    last_beat: Arc<Mutex<Option<Instant>>>,
}

thread_local! {
    static CURRENT: RefCell<Option<Pulse>> = const { RefCell::new(None) };
}

impl Pulse {
    pub fn start() -> Self {
        Self { began: Instant::now(), last_beat: Arc::default() }
    }

    /// Does a job on this thread, beating while the job waits for a child.
    pub fn during<T>(&self, job: impl FnOnce() -> T) -> T {
        CURRENT.set(Some(self.clone()));
        let result = job();
        CURRENT.set(None);
        result
    }

    pub fn has_waited_for_a_child(&self) -> bool {
        self.last_beat().is_some()
    }

    pub fn silence(&self) -> Duration {
        self.last_beat().unwrap_or(self.began).elapsed()
    }

    fn last_beat(&self) -> MutexGuard<'_, Option<Instant>> {
        self.last_beat.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn beat() {
    CURRENT.with_borrow(|pulse| {
        if let Some(pulse) = pulse {
            *pulse.last_beat() = Some(Instant::now());
        }
    });
}
