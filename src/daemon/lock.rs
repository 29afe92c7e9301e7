//! The lock that keeps a second daemon out. It is on the state folder itself, and goes with the process that holds it.

use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::liveness;
use crate::config::Config;

pub fn take(config: &Config) -> Result<File> {
    let cannot = || format!("Cannot lock {}", config.state.display());
    let folder = File::open(&config.state).with_context(cannot)?;
    // `is_running` holds it for an instant.
    for _ in 0..20 {
        match folder.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(25)),
            Err(error) => return Err(error).with_context(cannot),
            Ok(()) => {
                liveness::forget(config);
                return Ok(folder);
            }
        }
    }
    bail!(
        "Another daemon is already running on {}. Leave the work to it, or stop it first.",
        config.database().display()
    )
}

pub fn is_running(config: &Config) -> bool {
    File::open(&config.state).is_ok_and(|folder| matches!(folder.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
