//! When the forum is read, which parts of it, and what a failure holds up.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use chrono::{TimeDelta, Utc};

use super::Outpost;
use super::comparing::Scope;
use crate::channel::forum::api::{Forum, Listed, visible};
use crate::channel::next_beat;
use crate::daemon::{Mode, outage};
use crate::letter::forum::Place;
use crate::store::{GameId, Part, Sighting, Store, Thread, Time};

/// The forum's clock may be this far behind ours.
const SKEW: TimeDelta = TimeDelta::minutes(10);
/// A daemon reads the forum within this long of a deadline, so a deletion that it finds then came before it.
const PROMPT: TimeDelta = TimeDelta::seconds(10);
/// Between tries at a failing forum while a deadline waits for it, if polls are rarer.
const BETWEEN_TRIES: Duration = Duration::from_secs(15);

impl Outpost<'_> {
    pub(super) async fn keep_reading(&self) {
        loop {
            let _on_record = self.read_if_wanted().await;
            next_beat().await;
        }
    }

    /// Reads if it is time for a poll, or if a game's clock waits for that.
    pub async fn read_if_wanted(&self) -> Result<()> {
        let (now, poll) = (Utc::now(), self.settings.poll);
        let threads = self.daemon.books.read(|store| store.live_threads(self.settings.site())).await?;
        let awaited =
            threads.iter().any(|it| it.wake.is_some_and(|wake| it.read <= wake && wake.timestamp() < now.timestamp()));
        let interval = match self.last_read.get() {
            Some((_, true)) if awaited => Duration::ZERO,
            _ if awaited => poll.min(BETWEEN_TRIES),
            _ => poll,
        };
        let too_soon = |(began, _): (Time, bool)| (now - began).to_std().is_ok_and(|since| since < interval);
        if self.last_read.get().is_some_and(too_soon) {
            return Ok(());
        }
        let outcome = self.read(&threads, now).await;
        self.last_read.set(Some((now, outcome.is_ok())));
        self.daemon.note(Part::Forum, outcome).await
    }

    /// Reads one game's thread, if it has one, and the private messages.
    pub async fn read_for(&self, game: GameId) -> Result<()> {
        let thread = self.daemon.books.read(|store| store.thread(self.settings.site(), game)).await?;
        self.read(thread.filter(|thread| !thread.over).as_slice(), Utc::now()).await
    }

    /// Returns the first error. A thread that cannot be read holds up only its own game.
    async fn read(&self, threads: &[Thread], began: Time) -> Result<()> {
        let mut scopes = Vec::new();
        for thread in threads {
            scopes.push(self.scope(thread, began).await?);
        }
        let for_messages = |(scope, thread): (&Scope, &Thread)| match scope.heeds_edits {
            true => *scope,
            false => Scope { since: thread.read - SKEW, ..*scope },
        };
        let Some(widest) = scopes.iter().zip(threads).map(for_messages).reduce(Scope::with) else { return Ok(()) };
        let own = self.read_conversations(widest).await;
        let mut outcome = Ok(());
        for (thread, scope) in threads.iter().zip(scopes) {
            let read = match &own {
                Ok(own) => self.read_thread(thread, scope, *own).await,
                Err(error) => Err(anyhow!("{error:#}")),
            };
            self.note_thread(thread, read.is_ok(), began).await?;
            outcome = outcome.and(read);
        }
        outcome
    }

    async fn scope(&self, thread: &Thread, began: Time) -> Result<Scope> {
        let watching = self.daemon.mode == Mode::Daemon && self.last_read.get().is_some() && thread.failing.is_none();
        let game = thread.game;
        let (opened, heeds_edits) = self.daemon.counter.call(move |office| office.opened(game)).await?;
        Ok(Scope {
            floor: thread.linked,
            since: opened.min(thread.read) - SKEW,
            heeds_edits,
            undated: if watching { thread.read.max(began - PROMPT).min(began) } else { began },
        })
    }

    async fn read_thread(&self, thread: &Thread, mut scope: Scope, own: u64) -> Result<()> {
        let place = Place::Thread(thread.number);
        let list = async |known| {
            let listed = self.forum.posts(place, scope.since, known).await;
            listed.with_context(|| format!("The thread of {}", thread.name))
        };
        if scope.heeds_edits {
            return self.compare(place, list(None).await?, scope, own).await;
        }
        let last = self.daemon.books.read(|store| store.last_sighting(place)).await?;
        let mut listed = list(last.as_ref().map(|last| last.id)).await?;
        match last.filter(|last| has_moved(last, &listed)) {
            Some(_) => listed = list(None).await?,
            // No post is looked for among those that were not listed.
            None => scope.since = Time::MAX_UTC,
        }
        let positions: Vec<_> = listed.iter().map(|post| (post.id, post.position)).collect();
        self.compare(place, listed, scope, own).await?;
        self.daemon.books.call(move |store| note_position(store, place, &positions)).await
    }

    /// Gives the number of the game's own account.
    async fn read_conversations(&self, scope: Scope) -> Result<u64> {
        let own = self.forum.account().await?.id;
        self.tie_addresses().await?;
        let mut places = BTreeSet::from_iter(self.forum.conversations(scope.since).await?);
        // A conversation whose last message is deleted no longer looks recent.
        for seen in self.daemon.books.read(|store| store.sightings(scope.since)).await? {
            places.extend(matches!(seen.place, Place::Conversation(_)).then(|| seen.place.number()));
        }
        for place in places.into_iter().map(Place::Conversation) {
            if let Some(listed) = visible(self.forum.posts(place, scope.since, None).await)? {
                self.compare(place, listed, scope, own).await?;
            }
        }
        Ok(own)
    }

    /// Learns the numbers of those whom the GM has seated by name, before any of them can change it.
    async fn tie_addresses(&self) -> Result<()> {
        let books = &self.daemon.books;
        for address in books.read(|store| store.forum_addresses()).await? {
            if books.read(|store| store.member(&address)).await?.is_none()
                && let Some(member) = visible(self.forum.look_up(&address).await)?.flatten()
            {
                books.call(move |store| store.tie(&address, &member)).await?;
            }
        }
        Ok(())
    }

    async fn note_thread(&self, thread: &Thread, read: bool, began: Time) -> Result<()> {
        let (game, limit) = (thread.game, self.daemon.config.limits.outage);
        let outage = thread.failing.filter(|since| outage::exceeds(began - *since, limit));
        match (read, self.daemon.mode) {
            (true, _) => self.daemon.books.call(move |store| store.note_thread_read(game, began, outage)).await,
            // A command may lack the token that the service has.
            (false, Mode::Errand) => Ok(()),
            (false, _) => self.daemon.books.call(move |store| store.note_thread_failing(game, began)).await,
        }
    }
}

/// Whether a post was approved or purged above the last one to be read, or that one is gone.
fn has_moved(last: &Sighting, listed: &[Listed]) -> bool {
    let now = listed.iter().find(|post| post.id == last.id);
    last.position.is_some() && now.is_none_or(|post| post.position != last.position)
}

/// Notes where the last post to be read stands, once all above it have been.
fn note_position(store: &Store, place: Place, positions: &[(u64, Option<usize>)]) -> Result<()> {
    let Some(last) = store.last_sighting(place)? else { return Ok(()) };
    match positions.iter().find(|(id, position)| *id == last.id && *position != last.position) {
        Some((_, position)) => store.keep_sighting(&Sighting { position: *position, ..last }, None),
        None => Ok(()),
    }
}
