//! Idle workers, kept a while so that a run of calls starts one process and compiles once.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::worker::{self, Worker};
use super::{Code, Guest, Stop, memo};

/// Each with the time of its last answer.
static IDLE: Mutex<Vec<(Instant, Worker)>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<(Instant, Worker)>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// No call waits for another: if every worker is busy, one more is started.
pub fn ask<C: Code>(guest: &Guest<C>, call: &str) -> Result<Vec<u8>, Stop> {
    if cfg!(test) {
        return worker::ask_a_thread(guest, call);
    }
    let ask = |mut worker: Worker| {
        let answer = worker.ask(guest, call)?;
        idle().push((Instant::now(), worker));
        Ok(answer)
    };
    match take_idle(guest).map(ask) {
        // It may have been killed as it waited, or filled by what other code left behind.
        None | Some(Err(Stop::Crashed(_) | Stop::Memory(_))) => {
            ask(Worker::start::<C>().map_err(|error| Stop::Unstarted(error.to_string()))?)
        }
        Some(outcome) => outcome,
    }
}

fn take_idle<C: Code>(guest: &Guest<C>) -> Option<Worker> {
    let mut idle = idle();
    let with_the_code = idle.iter().rposition(|(_, worker)| worker.holds == Some(guest.hash));
    let place = with_the_code.or_else(|| idle.iter().rposition(|(_, worker)| worker.kind == C::KIND))?;
    Some(idle.remove(place).1)
}

/// Ends the workers that have had nothing to do for so long, and forgets answers that are as old.
pub fn dismiss_idle(for_at_least: Duration) {
    let dismissed: Vec<_> = idle().extract_if(.., |(since, _)| since.elapsed() >= for_at_least).collect();
    drop(dismissed);
    memo::forget_if_unused(for_at_least);
}
