//! Keeps two processes from running one game's engine. The lock goes with its process, however that ends.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::office::Sitting;

fn path(state: &Path, game: &str) -> PathBuf {
    state.join(format!("engine-{}.lock", game.to_lowercase()))
}

/// `None` if it is taken.
pub fn take(sitting: &Sitting) -> Result<Option<File>> {
    let path = path(&sitting.office().config.state, &sitting.game.name);
    // Another user may have made it.
    let opened = File::open(&path).or_else(|_| File::create(&path));
    let lock = opened.with_context(|| format!("Cannot open {}", path.display()))?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

pub fn is_engine_running(state: &Path, game: &str) -> bool {
    File::open(path(state, game)).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
