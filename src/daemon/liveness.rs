//! Whether the daemon is getting on with its work, for `status` and for systemd's watchdog.
//!
//! It is told through a small file and not through the database, which may be the very thing that is stuck.

use std::fs;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use tracing::{error, info};

use super::service;
use crate::config::Config;
use crate::runner::Pulse;
use crate::store::Time;

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);
/// A daemon whose last report is older than this has stopped altogether.
const STALE: TimeDelta = TimeDelta::seconds(20);
/// No job takes this long, apart from its waits for a child process.
const STUCK: Duration = Duration::from_secs(45);

/// The jobs in hand, each with what it is doing.
static JOBS: Mutex<Vec<(ThreadId, &str, Pulse)>> = Mutex::new(Vec::new());

fn jobs() -> MutexGuard<'static, Vec<(ThreadId, &'static str, Pulse)>> {
    JOBS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes this thread's job off the list, even after a panic.
struct Finishing;

impl Drop for Finishing {
    fn drop(&mut self) {
        jobs().retain(|(thread, ..)| *thread != thread::current().id());
    }
}

/// Does a job that must not hang. `purpose` reads as in "taking a message".
pub fn watched<T>(purpose: &'static str, pulse: Pulse, job: impl FnOnce() -> T) -> T {
    jobs().push((thread::current().id(), purpose, pulse.clone()));
    let _finishing = Finishing;
    pulse.during(job)
}

#[derive(Serialize, Deserialize)]
struct Report {
    at: Time,
    /// What it is stuck at.
    stuck: Option<String>,
}

fn file(config: &Config) -> PathBuf {
    config.state.join("heartbeat")
}

/// Reports for as long as the loops are being driven, and feeds the watchdog while no job is stuck.
pub async fn keep_reporting(config: &Config) {
    let watchdog = service::watchdog_interval();
    let interval = watchdog.map_or(BETWEEN_REPORTS, |interval| interval.min(BETWEEN_REPORTS));
    let patience = watchdog.map_or(STUCK, |interval| STUCK.min(interval * 4));
    let mut was_stuck = None;
    loop {
        let stuck = jobs().iter().find(|(.., pulse)| pulse.silence() > patience).map(|(_, purpose, _)| *purpose);
        match stuck {
            Some(purpose) if was_stuck.is_none() => error!("Trouble: the daemon is stuck {purpose}"),
            None if was_stuck.is_some() => info!("Cleared: the daemon is no longer stuck"),
            _ => (),
        }
        was_stuck = stuck;
        if stuck.is_none() && watchdog.is_some() {
            service::alive();
        }
        let report = serde_json::json!(Report { at: Utc::now(), stuck: stuck.map(String::from) });
        // If the disk is full, whatever else meets that says so.
        let _unwritten = overwrite(config, &report.to_string());
        tokio::time::sleep(interval).await;
    }
}

/// In place and at one length, so that no reader finds it empty and the disk is not hurried.
fn overwrite(config: &Config, report: &str) -> std::io::Result<()> {
    let file = fs::OpenOptions::new().write(true).create(true).truncate(false).open(file(config))?;
    file.write_all_at(format!("{report:127}\n").as_bytes(), 0)
}

/// Whoever takes the lock must not be judged by the last holder's report.
pub fn forget(config: &Config) {
    let _absent = fs::remove_file(file(config));
}

/// Why the running daemon is not getting on, if it is not.
pub fn stuck(config: &Config, now: Time) -> Option<String> {
    let report: Report = serde_json::from_slice(&fs::read(file(config)).ok()?).ok()?;
    let silence = now - report.at;
    if silence > STALE {
        return Some(format!(
            "The daemon is stuck: it has done nothing for {} seconds. Restart it.",
            silence.num_seconds()
        ));
    }
    report.stuck.map(|purpose| format!("The daemon is stuck {purpose}. See its log, and restart it."))
}
