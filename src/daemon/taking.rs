//! From the inbox table to the office. Each game's mail is taken in order, and so is each sender's; mail for other
//! games goes past a message that is slow.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow};
use chrono::{DateTime, Utc};
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::lanes::{Jobs, Lanes};
use super::{Daemon, Mode, sending};
use crate::channel::forum::markup;
use crate::channel::mail::read::{self, Unreadable};
use crate::config::Config;
use crate::daemon::WAIT_FOR_DATABASE;
use crate::letter::forum::Post;
use crate::letter::{Address, Incoming};
use crate::office::Office;
use crate::render;
use crate::store::{self, GameId, InboxId, Part, Time, Untaken};

const MOST_CRASHES: u32 = 2;
const PAUSE_AFTER_CRASH: Duration = Duration::from_secs(3);

pub struct Taking {
    lanes: Lanes<Claim>,
    /// The messages that wait for an earlier one, in order. Whoever holds the lock picks the next message.
    queue: Mutex<Vec<Claim>>,
    not_before: OnceLock<Instant>,
}

/// A message that has been picked up, and what it needs to itself.
#[derive(Clone, PartialEq)]
pub struct Claim {
    pub message: InboxId,
    pub game: Option<GameId>,
    sender: Option<Address>,
    /// It was in hand at a crash. Such messages are taken one at a time, so that only the guilty one is blamed again.
    suspect: bool,
}

impl Claim {
    fn waits_for(&self, earlier: &Self) -> bool {
        let same_game = self.game.is_some() && self.game == earlier.game;
        let same_sender = self.sender.is_some() && self.sender == earlier.sender;
        same_game || same_sender || self.suspect && earlier.suspect
    }
}

enum Content {
    Mail(Box<Incoming>),
    /// With what its author newly wrote.
    Post(Post, Box<Incoming>),
    /// It is to be quarantined. With its headers, its sender can be told.
    Unfit {
        why: String,
        head: Option<Box<Incoming>>,
    },
}

impl Taking {
    pub fn new(config: &Config, mode: Mode) -> Self {
        Self {
            lanes: Lanes::new("taking a message", config, mode),
            queue: Mutex::default(),
            not_before: OnceLock::new(),
        }
    }

    /// So that a daemon which is dying over and over for some other reason does not blame a message.
    pub fn pause_after_crash(&self) {
        self.not_before.get_or_init(|| Instant::now() + PAUSE_AFTER_CRASH);
    }

    pub fn is_busy_with(&self, game: GameId) -> bool {
        self.lanes.running().iter().any(|claim| claim.game == Some(game))
    }
}

impl Daemon<'_> {
    pub(super) async fn keep_taking(&self) {
        let mut came = self.bells.inbox.ear();
        loop {
            match self.take_up_to(DateTime::<Utc>::MAX_UTC).await {
                Ok(unfinished) => {
                    self.bells.deadline.ring();
                    tokio::select! {
                        () = came.rung() => (),
                        () = self.taking.lanes.await_one(), if !unfinished.is_empty() => (),
                    }
                }
                Err(_) => tokio::time::sleep(WAIT_FOR_DATABASE).await,
            }
        }
    }

    /// Takes every stored message, and waits for the slow ones.
    pub(super) async fn take_all(&self) -> Result<()> {
        self.take_while(async |_| Ok(true)).await
    }

    /// Takes every stored message, and waits for the slow ones for as long as they matter.
    pub(super) async fn take_while(&self, matter: impl AsyncFn(&[Claim]) -> Result<bool>) -> Result<()> {
        loop {
            let unfinished = self.take_up_to(DateTime::<Utc>::MAX_UTC).await?;
            if unfinished.is_empty() || !matter(&unfinished).await? {
                return Ok(());
            }
            self.taking.lanes.await_one().await;
        }
    }

    /// Takes each stored message that came by then, and gives those that are slow or that wait for one that is.
    pub(super) async fn take_up_to(&self, by: Time) -> Result<Vec<Claim>> {
        let mut unfinished = None;
        let taken = async {
            while unfinished.is_none() {
                unfinished = self.take_next(by).await?;
            }
            Ok(())
        };
        self.note(Part::Inbox, taken.await).await?;
        Ok(unfinished.unwrap_or_default())
    }

    /// Starts on one message or, if there is none to start on, gives those that are unfinished.
    async fn take_next(&self, by: Time) -> Result<Option<Vec<Claim>>> {
        if let Some(start) = self.taking.not_before.get().filter(|start| Instant::now() < **start) {
            tokio::time::sleep_until(*start).await;
        }
        let mut queue = self.taking.queue.lock().await;
        let Jobs { running, finished } = self.taking.lanes.collect();
        if !finished.is_empty() {
            self.bells.outbox.ring();
        }
        finished.into_iter().try_for_each(|(_, outcome)| outcome)?;
        let free = free_to_start(&queue, &running);
        let mut ahead = [running, queue.clone()].concat();
        let passed_over: Vec<InboxId> =
            ahead.iter().map(|claim| claim.message).filter(|id| !free.contains(id)).collect();
        let trusted = self.config.trusted_server.clone();
        // Only the holder of the lock can tell a crash from another process's work in hand.
        let counts_crashes = self.mode != Mode::Errand;
        let picking = self.counter.call(move |office| {
            let Some(message) = office.store().next_untaken(by, &passed_over)? else { return Ok(None) };
            if counts_crashes {
                office.store().note_in_hand(message.id)?;
            }
            pick_up(office, &message, trusted.as_deref()).map(Some)
        });
        let Some((claim, content)) = picking.await? else {
            // Another process has taken these, or they came too late for this round.
            queue.retain(|claim| !free.contains(&claim.message));
            return Ok(free.is_empty().then_some(ahead));
        };
        // A message that has had its turn in the queue waits for none that joined after it.
        if let Some(place) = ahead.iter().position(|queued| queued.message == claim.message) {
            ahead.truncate(place);
            queue.retain(|queued| queued.message != claim.message);
        }
        let Claim { message: id, game, .. } = claim;
        if ahead.iter().any(|earlier| claim.waits_for(earlier)) {
            queue.push(claim);
            self.counter.call(move |office| office.store().note_put_down(id)).await?;
        } else {
            self.taking.lanes.start(claim, move |office| take(office, id, game, content)).await;
        }
        Ok(None)
    }
}

/// The queued messages that have nothing left to wait for, and are to be picked up again.
fn free_to_start(queue: &[Claim], running: &[Claim]) -> Vec<InboxId> {
    let is_free =
        |(place, claim): &(usize, &Claim)| !running.iter().chain(&queue[..*place]).any(|it| claim.waits_for(it));
    queue.iter().enumerate().filter(is_free).map(|(_, claim)| claim.message).collect()
}

/// Reads a message, and finds whose it is. No GM's code runs here.
fn pick_up(office: &Office, message: &Untaken, trusted: Option<&str>) -> Result<(Claim, Content)> {
    let mut claim = Claim { message: message.id, game: None, sender: None, suspect: message.crashes > 0 };
    let head = || read::head(&message.raw).map(Box::new);
    if message.crashes >= MOST_CRASHES {
        let why = "Turnpost crashed or was killed twice while it was working on this message.".into();
        // After one more crash, even its headers are not to be trusted.
        let head = (message.crashes == MOST_CRASHES && !message.post).then(head).flatten();
        return Ok((claim, Content::Unfit { why, head }));
    }
    let read = without_panic(|| {
        if message.post {
            let post: Post = serde_json::from_slice(&message.raw)?;
            let written = markup::read(&post.text);
            claim.game = office.game_of_post(&post, &written.lines)?;
            return Ok(Content::Post(post, Box::new(written)));
        }
        let mut letter = if message.oversize { Err(Unreadable::TooLarge) } else { read::read(&message.raw, trusted) }?;
        letter.quoted.extend(typed_into_our_mail(office, &letter)?);
        claim.game = office.game_of_mail(message.id, &letter)?;
        claim.sender = letter.from.clone();
        Ok(Content::Mail(Box::new(letter)))
    });
    let content = match read {
        Ok(content) => content,
        Err(error) if store::is_unavailable(&error) => return Err(error),
        // Its sender is told only of what they can mend.
        Err(error) => Content::Unfit { why: format!("{error:#}"), head: error.is::<Unreadable>().then(head).flatten() },
    };
    Ok((claim, content))
}

/// What a reply's quote holds that the mail which it answers did not.
fn typed_into_our_mail(office: &Office, letter: &Incoming) -> Result<Vec<String>> {
    let Some(answered) = letter.references.first().filter(|_| !letter.echo.is_empty()) else { return Ok(Vec::new()) };
    let Some((envelope, markdown)) = office.store().mail_with_id(answered)? else { return Ok(Vec::new()) };
    Ok(read::typed_into(&letter.echo, &render::mail_body(envelope.game.as_deref(), &markdown, &[], Vec::new())))
}

/// A message that cannot be taken is set aside, unless the fault is the database's.
fn take(office: &Office, id: InboxId, game: Option<GameId>, content: Content) -> Result<()> {
    let now = Utc::now();
    let letter = match &content {
        Content::Mail(letter) | Content::Unfit { head: Some(letter), .. } => Some(&**letter),
        Content::Post(..) | Content::Unfit { head: None, .. } => None,
    };
    if office.hold_if_lost(id, letter, game, now)? {
        return Ok(());
    }
    let taken = match content {
        Content::Mail(letter) if sending::is_quota_bounce(&letter) => {
            sending::take_quota_bounce(office, id, &letter, now)
        }
        Content::Mail(letter) => without_panic(|| {
            office.notice_other_installation(&letter, now)?;
            office.take(id, &letter, now)
        }),
        Content::Post(post, written) => without_panic(|| office.take_post(id, &post, &written, now)),
        Content::Unfit { why, head } => return office.quarantine(id, head.as_deref(), &why, now),
    };
    match taken {
        Err(error) if !store::is_unavailable(&error) => office.quarantine(id, None, &format!("{error:#}"), now),
        taken => taken.and_then(|()| office.store().scrub_log()),
    }
}

fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("It met a bug in Turnpost. Please report that.")))
}
