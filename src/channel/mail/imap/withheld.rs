//! Messages that the server lists, and will not hand over.
//!
//! If it hands over no other either, the folder is failing, and no turn may run without its mail. If it does, the
//! message is set aside and asked for again from time to time, and all else goes on.

use std::time::Duration;

use anyhow::{Result, bail};
use chrono::Utc;
use tokio::time::{Instant, sleep};

use super::commands::{Bodies, Listed};
use super::folder::{Reading, Role};
use crate::channel::mail::mailbox::Keep;
use crate::channel::mail::read;
use crate::store::{Cursor, Withheld};

/// Before each further try. Microsoft and Gmail can list a message a moment before they have its text.
const PAUSES: [Duration; 3] = [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(2)];
/// How far back to look for other messages to try the server with, and how many to try.
const LOOK_BACK: u32 = 50;
const MOST_WITNESSES: usize = 3;
const SHORTEST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_mins(10);

impl<K: Keep> Reading<'_, K> {
    /// Asks for each by itself, stores those that come, and gives those that are to be set aside.
    pub async fn insist_on(&mut self, uids: Vec<u32>) -> Result<Vec<Withheld>> {
        // One that is no longer listed has been deleted.
        let nearby = self.list(uids.first().map_or(0, |first| first.saturating_sub(LOOK_BACK))).await?;
        let (mut wanted, mut witnesses): (Vec<_>, Vec<_>) = nearby.into_iter().partition(|it| uids.contains(&it.uid));
        witnesses.retain(|other| self.folder.cursor.withheld.iter().all(|aside| aside.uid != other.uid));
        witnesses.sort_by_key(|other| (other.received.is_none(), other.size));
        witnesses.truncate(MOST_WITNESSES);
        let mut missing = Vec::new();
        // Spam is not worth keeping the inbox waiting for.
        for pause in PAUSES.into_iter().take(if self.folder.role == Role::Junk { 1 } else { PAUSES.len() }) {
            sleep(pause).await;
            missing = self.ask_singly(&wanted, &mut witnesses).await?;
            wanted = missing.iter().map(|(message, _)| *message).collect();
            if wanted.is_empty() {
                break;
            }
        }
        // Only time can tell a mailbox's one bad message from a failing server.
        let may_go_on = missing.len() == 1 && (self.folder.role == Role::Junk || self.out_of_patience);
        if let Some((_, why)) = missing.first().filter(|_| witnesses.is_empty() && !may_go_on) {
            bail!("{why}");
        }
        let mut withheld = Vec::new();
        for (message, why) in missing {
            withheld.push(Withheld { uid: message.uid, since: Utc::now(), about: self.name(message, &why).await? });
        }
        Ok(withheld)
    }

    /// Gives those that did not come, each with why.
    async fn ask_singly(&mut self, wanted: &[Listed], witnesses: &mut Vec<Listed>) -> Result<Vec<(Listed, String)>> {
        let mut missing = Vec::new();
        for message in wanted {
            let mut bodies = Bodies::new();
            let why = self.try_fetch(&[*message], &mut bodies).await?;
            if bodies.contains_key(&message.uid) {
                self.store(&[*message], bodies, None).await?;
                witnesses.insert(0, *message);
                witnesses.truncate(MOST_WITNESSES);
            } else if witnesses.is_empty() || self.hands_over_any(witnesses).await? {
                missing.push((*message, why));
            } else {
                bail!("{why}");
            }
        }
        Ok(missing)
    }

    async fn hands_over_any(&mut self, messages: &[Listed]) -> Result<bool> {
        let mut bodies = Bodies::new();
        for message in messages {
            if bodies.is_empty() {
                self.try_fetch(&[*message], &mut bodies).await?;
            }
        }
        Ok(!bodies.is_empty())
    }

    /// Says whether the folder has any message that has been passed. It is an error if none of the newest comes.
    pub async fn try_newest(&mut self) -> Result<bool> {
        let last = self.folder.cursor.uid;
        let newest = if last == 0 { Vec::new() } else { self.list(last.saturating_sub(MOST_WITNESSES as u32)).await? };
        let mut why = None;
        for message in newest.iter().rev() {
            let mut bodies = Bodies::new();
            why = Some(self.try_fetch(&[*message], &mut bodies).await?);
            if !bodies.is_empty() {
                return Ok(true);
            }
        }
        why.map_or(Ok(false), |why| bail!("it lists messages, and hands over none: {why}"))
    }

    /// Enough for the GM to find it by. Its subject is left out, as it may hold orders.
    async fn name(&mut self, message: Listed, why: &str) -> Result<String> {
        let sender = match self.wire.sender_line(message.uid).await {
            Ok(line) => read::head(&line).and_then(|head| head.from),
            Err(error) => self.recover_from(&error).await.map(|()| None)?,
        };
        let from = sender.map(|sender| format!(", from {sender}")).unwrap_or_default();
        let received = message.received.map(|time| time.format(", received %F %R UTC").to_string()).unwrap_or_default();
        Ok(format!("Message UID {} in {}{from}{received}, cannot be fetched: {why}.", message.uid, self.folder.name))
    }

    /// The longer they have been withheld, the less often.
    pub async fn retry_set_aside(&mut self) -> Result<()> {
        let withheld = self.folder.cursor.withheld.clone();
        let (Some(first), Some(latest)) = (withheld.first(), withheld.last()) else { return Ok(()) };
        if Instant::now() < self.folder.retry {
            return Ok(());
        }
        let age = (Utc::now() - latest.since).to_std().unwrap_or_default();
        self.folder.retry = Instant::now() + (age / 5).clamp(SHORTEST_WAIT, LONGEST_WAIT);
        let listed = self.list(first.uid.saturating_sub(1)).await?;
        for aside in withheld.iter().map(|aside| aside.uid) {
            let mut message = Vec::from_iter(listed.iter().find(|message| message.uid == aside).copied());
            message.retain(|message| message.received.is_none_or(|received| received >= self.since));
            let mut bodies = Bodies::new();
            self.try_fetch(&message, &mut bodies).await?;
            if message.is_empty() || bodies.contains_key(&aside) {
                let mut cursor: Cursor = self.folder.cursor.clone();
                cursor.withheld.retain(|other| other.uid != aside);
                self.store(&message, bodies, Some(cursor)).await?;
            }
        }
        Ok(())
    }
}
