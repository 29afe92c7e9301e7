//! Attends to each game whose time has come, once the mail that came in time has been taken.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use chrono::Utc;

use super::{Daemon, outage};
use crate::office::{Office, Watch};
use crate::store::{GameId, Part, Time};

const SHORTEST_REST: Duration = Duration::from_millis(500);
const LONGEST_REST: Duration = Duration::from_secs(30);

pub struct Clock<'a> {
    daemon: &'a Daemon<'a>,
    /// Games that were still due after being attended to. They wait a little longer each time, and hold up no other.
    resting: BTreeMap<GameId, Rest>,
}

struct Rest {
    since: Instant,
    length: Duration,
    failed: bool,
}

impl<'a> Clock<'a> {
    pub fn new(daemon: &'a Daemon<'a>) -> Self {
        Self { daemon, resting: BTreeMap::new() }
    }

    pub async fn run(mut self) {
        let mut ear = self.daemon.bells.deadline.ear();
        loop {
            // Failures are on record by now, and the games are still due.
            if self.round().await.is_err() {
                tokio::time::sleep(SHORTEST_REST).await;
            }
            ear.rung().await;
        }
    }

    async fn round(&mut self) -> Result<()> {
        let due = self.due().await?;
        if due.is_empty() {
            return Ok(());
        }
        let drained = self.drain().await;
        self.attend(due, drained).await
    }

    pub async fn due(&self) -> Result<Vec<GameId>> {
        let mut due = self.daemon.back_room.glance(|office| office.due(Utc::now())).await?;
        due.retain(|game| self.resting.get(game).is_none_or(|rest| rest.since.elapsed() >= rest.length));
        Ok(due)
    }

    /// While the mailbox is down this waits for the next try at it, which paces the clock too.
    async fn drain(&self) -> Option<Time> {
        let (asked, mut sweeps) = (Utc::now(), self.daemon.swept.subscribe());
        self.daemon.bells.sweep.ring();
        sweeps.changed().await.ok()?;
        let under_way_already = sweeps.borrow_and_update().is_some_and(|began| began < asked);
        if under_way_already {
            sweeps.changed().await.ok()?;
        }
        let swept = (*sweeps.borrow())?;
        self.daemon.take_up_to(swept).await.ok().map(|()| swept)
    }

    /// Returns the first error, after trying every game.
    pub async fn attend(&mut self, due: Vec<GameId>, drained: Option<Time>) -> Result<()> {
        let Daemon { config, back_room, bells, .. } = self.daemon;
        let (limit, began) = (config.limits.outage, Utc::now());
        let mut outcome = Ok(());
        for game in due {
            let attended = back_room.call(move |office| attend(office, game, drained, limit)).await;
            if drained.is_some() || attended.is_err() {
                let length = self.resting.get(&game).map_or(SHORTEST_REST, |rest| LONGEST_REST.min(rest.length * 2));
                self.resting.insert(game, Rest { since: Instant::now(), length, failed: attended.is_err() });
            }
            outcome = outcome.and(attended);
            bells.outbox.ring();
        }
        // A game that fell due during the sweep has only to wait for the next one.
        let settled = drained.unwrap_or(began).min(began);
        let still_due: BTreeSet<_> = back_room.glance(|office| office.due(settled)).await?.into_iter().collect();
        self.resting.retain(|game, _| still_due.contains(game));
        self.daemon.look().await;
        if outcome.is_ok() && self.resting.values().any(|rest| rest.failed) {
            return Ok(());
        }
        self.daemon.note(Part::Deadlines, outcome).await
    }
}

fn attend(office: &Office, game: GameId, drained: Option<Time>, limit: Duration) -> Result<()> {
    let now = Utc::now();
    let watch = Watch { drained, outage: outage::latest(office.store(), limit, now)? };
    office.attend(game, &watch, now).with_context(|| {
        let name = office.store().games().ok().and_then(|games| games.into_iter().find(|(id, _)| *id == game));
        format!("Cannot run the game {}", name.map(|(_, name)| name).unwrap_or_default())
    })
}
