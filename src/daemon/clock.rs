//! Attends to each game whose time has come, once the mail that came in time has been taken.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use chrono::Utc;

use super::lanes::Lanes;
use super::{Daemon, outage};
use crate::office::{Office, Watch};
use crate::store::{GameId, InboxId, Part, Time};

const SHORTEST_REST: Duration = Duration::from_millis(500);
const LONGEST_REST: Duration = Duration::from_secs(30);

pub struct Clock<'a> {
    daemon: &'a Daemon<'a>,
    lanes: Lanes<Visit>,
    /// Games that were still due after being attended to. They wait a little longer each time, and hold up no other.
    resting: BTreeMap<GameId, Rest>,
}

/// How far the mail has been taken.
#[derive(Clone)]
pub struct Drained {
    pub at: Time,
    /// The messages from before then that are unfinished. None is for a game that is to be attended to.
    pub unfinished: Vec<InboxId>,
}

/// One attendance to one game.
#[derive(Clone, PartialEq)]
struct Visit {
    game: GameId,
    began: Time,
    /// All the game's mail that had come by then has been taken.
    drained: Option<Time>,
}

struct Rest {
    since: Instant,
    length: Duration,
    failed: bool,
}

impl<'a> Clock<'a> {
    pub fn new(daemon: &'a Daemon<'a>) -> Self {
        Self { daemon, lanes: Lanes::new("running a turn", daemon.config, daemon.mode), resting: BTreeMap::new() }
    }

    pub async fn run(mut self) {
        let mut rung = self.daemon.bells.deadline.ear();
        let mut finished = self.lanes.ear();
        loop {
            // Failures are on record by now, and the games are still due.
            if self.round().await.is_err() {
                tokio::time::sleep(SHORTEST_REST).await;
            }
            tokio::select! { () = rung.rung() => (), () = finished.rung() => () }
        }
    }

    async fn round(&mut self) -> Result<()> {
        self.collect().await?;
        let mut due = self.due().await?;
        if due.is_empty() {
            return Ok(());
        }
        let drained = self.drain(&mut due).await;
        self.attend(due, drained).await;
        self.collect().await
    }

    /// Leaves out a game that is resting, or that a slow job has in hand.
    pub async fn due(&self) -> Result<Vec<GameId>> {
        let mut due = self.daemon.books.read(|store| store.games_due(Utc::now())).await?;
        let running = self.lanes.running();
        due.retain(|game| self.resting.get(game).is_none_or(|rest| rest.since.elapsed() >= rest.length));
        due.retain(|game| running.iter().all(|visit| visit.game != *game) && !self.daemon.taking.is_busy_with(*game));
        Ok(due)
    }

    /// Takes the mail that has come, and leaves out the games whose own is not yet finished. While the mailbox is down
    /// this waits for the next try at it, which paces the clock too.
    async fn drain(&self, due: &mut Vec<GameId>) -> Option<Drained> {
        let asked = Utc::now();
        let mut sweeps = self.daemon.swept.subscribe();
        self.daemon.bells.sweep.ring();
        sweeps.changed().await.ok()?;
        let under_way_already = sweeps.borrow_and_update().is_some_and(|began| began < asked);
        if under_way_already {
            sweeps.changed().await.ok()?;
        }
        let swept = (*sweeps.borrow())?;
        let unfinished = self.daemon.take_up_to(swept).await.ok()?;
        due.retain(|game| unfinished.iter().all(|claim| claim.game != Some(*game)));
        Some(Drained { at: swept, unfinished: unfinished.iter().map(|claim| claim.message).collect() })
    }

    /// A slow game is left running.
    pub async fn attend(&self, due: Vec<GameId>, drained: Option<Drained>) {
        let limit = self.daemon.config.limits.outage;
        let began = Utc::now();
        for game in due {
            let visit = Visit { game, began, drained: drained.as_ref().map(|drained| drained.at) };
            let drained = drained.clone();
            self.lanes.start(visit, move |office| attend(office, game, drained, limit)).await;
            self.daemon.bells.outbox.ring();
        }
    }

    /// Waits for the slow games too, and returns the first error.
    pub async fn finish(&mut self) -> Result<()> {
        let mut finished = self.lanes.ear();
        while !self.lanes.running().is_empty() {
            finished.rung().await;
        }
        self.collect().await
    }

    /// Notes how the finished visits went, and returns the first error.
    async fn collect(&mut self) -> Result<()> {
        let finished = self.lanes.collect().finished;
        // A game that fell due during the sweep has only to wait for the next one.
        let settled = finished.iter().map(|(visit, _)| visit.drained.unwrap_or(visit.began).min(visit.began)).max();
        let Some(settled) = settled else { return Ok(()) };
        let mut outcome = Ok(());
        for (Visit { game, drained, .. }, attended) in finished {
            if drained.is_some() || attended.is_err() {
                let length = self.resting.get(&game).map_or(SHORTEST_REST, |rest| LONGEST_REST.min(rest.length * 2));
                self.resting.insert(game, Rest { since: Instant::now(), length, failed: attended.is_err() });
            }
            outcome = outcome.and(attended);
        }
        let still_due = self.daemon.books.read(|store| store.games_due(settled)).await?;
        let still_due = BTreeSet::from_iter(still_due);
        self.resting.retain(|game, _| still_due.contains(game));
        self.daemon.look().await;
        if outcome.is_ok() && self.resting.values().any(|rest| rest.failed) {
            return Ok(());
        }
        self.daemon.note(Part::Deadlines, outcome).await
    }
}

fn attend(office: &Office, game: GameId, drained: Option<Drained>, limit: Duration) -> Result<()> {
    let now = Utc::now();
    let watch = Watch {
        drained: drained.as_ref().map(|drained| drained.at),
        elsewhere: drained.map(|drained| drained.unfinished).unwrap_or_default(),
        outage: outage::latest(office.store(), limit, now)?,
    };
    let attended = office.attend(game, &watch, now).and_then(|()| match office.run_frozen(game, now)? {
        Some(ran) => office.commit_run(game, &ran, Utc::now()),
        None => office.send_previews(game, now),
    });
    attended.with_context(|| {
        let name = office.store().games().ok().and_then(|games| games.into_iter().find(|(id, _)| *id == game));
        format!("Cannot run the game {}", name.map(|(_, name)| name).unwrap_or_default())
    })
}
