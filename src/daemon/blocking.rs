//! How the loops get blocking work done, and wake each other.

use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::sync::{Mutex, watch};

use super::liveness;
use crate::runner::Pulse;

/// Something that blocks, such as a database connection. It does one job at a time, in the order asked.
pub struct Blocking<T>(Arc<Mutex<T>>);

impl<T: Send + 'static> Blocking<T> {
    pub fn new(inner: T) -> Self {
        Self(Arc::new(Mutex::new(inner)))
    }

    pub async fn call<R: Send + 'static>(&self, job: impl FnOnce(&mut T) -> Result<R> + Send + 'static) -> Result<R> {
        let mut inner = self.0.clone().lock_owned().await;
        aside(move || liveness::watched("working on the database", Pulse::start(), || job(&mut inner))).await
    }

    /// For a read so short that changing threads would be most of its cost.
    pub async fn read<R>(&self, read: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        read(&*self.0.lock().await)
    }
}

/// Runs a job on another thread, where a panic is only an error.
pub async fn aside<R: Send + 'static>(job: impl FnOnce() -> Result<R> + Send + 'static) -> Result<R> {
    tokio::task::spawn_blocking(job).await.context("Turnpost has a bug")?
}

#[derive(Default)]
pub struct Bell(watch::Sender<()>);

/// It misses no ring, even one that comes while its owner is busy.
pub struct Ear(watch::Receiver<()>);

impl Bell {
    pub fn ring(&self) {
        self.0.send_replace(());
    }

    pub fn ear(&self) -> Ear {
        Ear(self.0.subscribe())
    }
}

impl Ear {
    pub async fn rung(&mut self) {
        // The bells outlive the loops.
        let _ = self.0.changed().await;
    }
}
