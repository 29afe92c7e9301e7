//! The chores that nobody waits for: checking templates, warning the GM and pruning.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use chrono::Utc;
use tracing::warn;

use super::Daemon;
use super::blocking::aside;
use crate::render::Templates;
use crate::runner;
use crate::store::Part;

const BETWEEN_ROUNDS: Duration = Duration::from_secs(5);
const BETWEEN_PRUNINGS: Duration = Duration::from_hours(1);
const WORKER_KEPT: Duration = Duration::from_mins(1);
const AFTER_FAILURE: Duration = Duration::from_secs(30);

impl Daemon<'_> {
    pub(super) async fn keep_house(&self) {
        self.check_templates().await;
        let mut pruned: Option<Instant> = None;
        let mut reviewed = None;
        loop {
            runner::dismiss_idle(WORKER_KEPT);
            let mut outcome = self.tell_of_trouble().await.and(self.tidy().await);
            outcome = outcome.and(self.review_quota(&mut reviewed).await);
            if pruned.is_none_or(|pruned| pruned.elapsed() > BETWEEN_PRUNINGS) {
                pruned = Some(Instant::now());
                outcome = outcome.and(self.prune().await);
            }
            let failed = outcome.inspect_err(|error| warn!("Upkeep failed: {error:#}")).is_err();
            tokio::time::sleep(if failed { AFTER_FAILURE } else { BETWEEN_ROUNDS }).await;
        }
    }

    pub(super) async fn tidy_once(&self) -> Result<()> {
        self.tell_of_trouble().await?;
        self.review_quota(&mut None).await?;
        self.prune().await?;
        self.tidy().await
    }

    async fn tidy(&self) -> Result<()> {
        let tidying = self.counter.call(|office| {
            office.store().write_count();
            office.sweep_after_engines();
            office.mend_future_times(Utc::now())?;
            office.list_held_mail(Utc::now())?;
            office.store().scrub_log()
        });
        tidying.await
    }

    /// A faulty template stops nothing, since the built-in one takes its place.
    pub(super) async fn check_templates(&self) {
        let folder = self.config.templates.clone();
        let checked = aside(move || {
            let faults = Templates::load(folder.as_deref()).faults();
            ensure!(faults.is_empty(), faults.join("\n"));
            Ok(())
        });
        let _on_record = self.note(Part::Templates, checked.await).await;
    }

    async fn prune(&self) -> Result<()> {
        let now = Utc::now();
        let before = now - self.config.limits.keep_mail;
        while self.books.call(move |store| store.prune(before, now)).await? {}
        Ok(())
    }
}
