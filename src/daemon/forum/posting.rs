//! From the outbox to the forum, a letter at a time.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use chrono::{TimeDelta, Utc};
use tracing::{error, info, warn};

use super::Outpost;
use super::parts::reference;
use crate::channel::forum::api::{self, Error, Forum, Posted};
use crate::daemon::WAIT_FOR_DATABASE;
use crate::letter::forum::{Member, Place};
use crate::letter::{Address, Kind};
use crate::render::{Block, Notice};
use crate::store::{Delivery, LONGEST_WAIT, Outgoing, Part, Progress, Route, Time};

/// When this many letters in a row must wait, so would the rest.
const TOO_MANY_PUT_OFF: u32 = 3;
/// Together they outlast NodeBB's longest delay, which is two minutes.
const TRIES_IF_TOO_SOON: u32 = 12;
const WAIT_IF_TOO_SOON: TimeDelta = TimeDelta::seconds(11);
/// How far the forum's clock may be behind ours, when a post is looked for.
const SKEW: TimeDelta = TimeDelta::hours(1);

enum Reader {
    Thread(u64),
    Member(Member),
}

impl Outpost<'_> {
    pub(super) async fn keep_posting(&self) {
        let mut ear = self.daemon.bells.outbox.ear();
        loop {
            if let Err(error) = self.post_all().await {
                error!("The forum's outbox is stuck: {error:#}");
                tokio::time::sleep(WAIT_FOR_DATABASE).await;
            }
            let _on_record = self.note_trouble().await;
            ear.rung().await;
        }
    }

    /// Posts all that may go now. It is an error if anything has met trouble and still waits.
    pub async fn flush(&self) -> Result<()> {
        self.post_all().await?;
        self.note_trouble().await
    }

    async fn note_trouble(&self) -> Result<()> {
        let trouble = self.daemon.books.read(|store| store.posting_trouble(self.settings.site())).await?;
        self.daemon.note(Part::Posting, trouble.map_or(Ok(()), |why| Err(anyhow!(why)))).await
    }

    async fn post_all(&self) -> Result<()> {
        let (books, mut put_off) = (&self.daemon.books, 0);
        while put_off < TOO_MANY_PUT_OFF
            && let Some(letter) = books.read(|store| store.next_to_post(self.settings.site(), Utc::now())).await?
        {
            let (id, delivery) = (letter.id, self.judge(&letter, self.post(&letter).await).await);
            let Some(delivery) = delivery else { continue };
            put_off = if matches!(delivery, Delivery::Deferred { .. }) { put_off + 1 } else { 0 };
            let recording = books.call(move |store| {
                let sent = matches!(delivery, Delivery::Sent);
                store.record_deliveries(Route::Forum, &[(id, delivery)], Utc::now())?;
                if sent { store.forget_progress(id) } else { Ok(()) }
            });
            recording.await?;
        }
        Ok(())
    }

    /// `None` for a letter that was withdrawn on its way.
    async fn judge(&self, letter: &Outgoing, posted: api::Result<bool>) -> Option<Delivery> {
        let (to, kind) = (letter.envelope.to.clone(), letter.envelope.kind.as_str());
        let backoff = TimeDelta::seconds(5 << letter.attempts.min(20)).min(TimeDelta::minutes(10));
        let (wait, why) = match posted {
            Ok(false) => return None,
            Ok(true) => {
                info!("Posted a {kind} to {to}");
                return Some(Delivery::Sent);
            }
            // To be told to slow down is no trouble.
            Err(Error::Busy(pause)) if pause < Duration::from_mins(5) => {
                (TimeDelta::from_std(pause).unwrap_or_default() + TimeDelta::seconds(1), String::new())
            }
            Err(error @ Error::Busy(_)) => (LONGEST_WAIT / 2, error.to_string()),
            Err(Error::PerhapsTooSoon(_)) if letter.attempts < TRIES_IF_TOO_SOON => (WAIT_IF_TOO_SOON, String::new()),
            // A member who takes no messages is like an address that bounces. A locked thread can be opened again.
            Err(error @ (Error::Refused(_) | Error::PerhapsTooSoon(_) | Error::Missing(_))) if !is_public(letter) => {
                warn!("A {kind} cannot be sent to {to}. {error}");
                self.daemon.report_undeliverable(to, error.to_string()).await;
                return Some(Delivery::Failed { why: error.to_string() });
            }
            Err(error) => (backoff, error.to_string()),
        };
        info!("A {kind} to {to} must wait. {why}");
        Some(Delivery::Deferred { until: Utc::now() + wait, why })
    }

    /// Says whether all of it went.
    async fn post(&self, letter: &Outgoing) -> api::Result<bool> {
        let own = self.forum.account().await?.id;
        let reader = self.reader(letter).await?;
        let mut progress = match self.daemon.books.read(|store| store.progress(letter.id)).await? {
            Some(progress) => progress,
            None => Progress { parts: self.parts(letter, is_public(letter)).await?, posted: 0, unanswered: None },
        };
        if let Some((place, tried)) = progress.unanswered.take() {
            progress.posted +=
                usize::from(self.is_there(&reference(letter, progress.posted), place, tried, own).await?);
            self.keep(letter, &progress).await?;
        }
        while let Some(part) = progress.parts.get(progress.posted).cloned() {
            let place = match &reader {
                Reader::Thread(number) => Place::Thread(*number),
                Reader::Member(member) => Place::Conversation(self.alone_with(member, own).await?),
            };
            if !self.keep(letter, &Progress { unanswered: Some((place, Utc::now())), ..progress.clone() }).await? {
                return Ok(false);
            }
            let answer = self.forum.post(place, &part).await;
            if !matches!(answer, Err(Error::Failed(_))) {
                progress.posted += usize::from(answer.is_ok());
                self.keep(letter, &progress).await?;
            }
            if answer? == Posted::Held && progress.posted == progress.parts.len() {
                self.tell_of_hold(letter, place).await;
            }
        }
        Ok(true)
    }

    /// Such a post counts as made, since another would only join it in the queue.
    async fn tell_of_hold(&self, letter: &Outgoing, place: Place) {
        let text = format!(
            "A {} in {place} will not show until a moderator approves it. To spare the game's account that in \
             future, have it made a moderator of the category.",
            letter.envelope.kind.as_str()
        );
        warn!("{text}");
        // Word to a GM on the forum might be held too, without end.
        if letter.envelope.game.is_some() {
            let notice = Notice { subject: "A post waits for a moderator".into(), blocks: vec![Block::Text(text)] };
            let telling = self.daemon.counter.call(move |office| office.tell_gm(notice, Utc::now()));
            telling.await.unwrap_or_else(|error| warn!("Cannot tell the GM: {error:#}"));
        }
    }

    async fn keep(&self, letter: &Outgoing, progress: &Progress) -> Result<bool> {
        let (id, progress) = (letter.id, progress.clone());
        self.daemon.books.call(move |store| store.keep_progress(id, &progress)).await
    }

    async fn is_there(&self, reference: &str, place: Place, tried: Time, own: u64) -> api::Result<bool> {
        let posts = api::visible(self.forum.posts(place, tried - SKEW, None).await)?.unwrap_or_default();
        Ok(posts.iter().any(|post| post.author.id == own && post.html.contains(reference)))
    }

    async fn reader(&self, letter: &Outgoing) -> api::Result<Reader> {
        let (books, to) = (&self.daemon.books, letter.envelope.to.clone());
        if is_public(letter) {
            let thread = books.read(|store| {
                let game = store.game_named(letter.envelope.game.as_deref().unwrap_or_default())?;
                store.thread(self.settings.site(), game.context("The game is gone.")?)
            });
            return Ok(Reader::Thread(thread.await?.context("The game has no thread.")?.number));
        }
        if books.read(|store| store.member(&to)).await?.is_none()
            && let Some(member) = self.forum.look_up(&to).await?
        {
            let to = to.clone();
            books.call(move |store| store.tie(&to, &member)).await?;
        }
        let unknown = || Error::Refused(format!("it has no member called {}.", to.forum_name().unwrap_or_default()));
        books.read(|store| store.member(&to)).await?.map(Reader::Member).ok_or_else(unknown)
    }

    /// A conversation that only this member and the game can read just now. Members can invite others at any time.
    async fn alone_with(&self, member: &Member, own: u64) -> api::Result<u64> {
        let (books, id) = (&self.daemon.books, member.id);
        let is_private = async |conversation| {
            let readers = self.forum.readers(conversation).await?.unwrap_or_default();
            Ok::<_, Error>(readers.contains(&id) && readers.iter().all(|reader| [id, own].contains(reader)))
        };
        if let Some(last) = books.read(|store| store.conversation(id)).await?
            && is_private(last).await?
        {
            return Ok(last);
        }
        let conversation = match self.forum.conversation_with(member).await? {
            Some(other) if is_private(other).await? => other,
            _ => {
                let opened = self.forum.open(member).await?;
                let shared = || Error::Refused(format!("no conversation with {} is private.", member.name));
                is_private(opened).await?.then_some(opened).ok_or_else(shared)?
            }
        };
        books.call(move |store| store.keep_conversation(id, conversation)).await?;
        Ok(conversation)
    }
}

/// Nothing but a digest ever goes in a thread, however it is addressed.
fn is_public(letter: &Outgoing) -> bool {
    letter.envelope.kind == Kind::Digest && letter.envelope.to == Address::thread()
}
