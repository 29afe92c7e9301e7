//! Finding what is new, edited or gone in one place. Neither a time nor a position is a safe cursor, since posts are
//! approved late and purged, so every post of the open step is compared with how it last looked.

use anyhow::Result;
use chrono::Utc;
use sha2::{Digest, Sha256};

use super::Outpost;
use crate::channel::forum::api::{self, Forum, Listed};
use crate::letter::forum::{Change, Place, Post};
use crate::store::{Sighting, Time};

#[derive(Clone, Copy)]
pub struct Scope {
    /// Posts from before this are left alone.
    pub floor: Time,
    /// How far back to look.
    pub since: Time,
    /// When a change counts as made, if the forum does not say.
    pub undated: Time,
    /// Whether an edit can change an order. If none can, what has been read need not be read again.
    pub heeds_edits: bool,
}

impl Scope {
    /// One that serves both.
    pub fn with(self, other: Self) -> Self {
        Self {
            floor: self.floor.min(other.floor),
            since: self.since.min(other.since),
            undated: self.undated.max(other.undated),
            heeds_edits: self.heeds_edits || other.heeds_edits,
        }
    }
}

pub fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

impl Outpost<'_> {
    /// Stores each post that differs. `own` is the game's account, whose posts are no orders.
    pub(super) async fn compare(&self, place: Place, mut listed: Vec<Listed>, scope: Scope, own: u64) -> Result<()> {
        let books = &self.daemon.books;
        listed.retain(|post| post.author.id != own);
        listed.sort_by_key(|post| (post.written, post.id));
        for post in &listed {
            match books.read(|store| store.sighting(place, post.id)).await? {
                None if post.deleted || post.written < scope.floor => (),
                known => self.compare_post(place, post, known, scope).await?,
            }
        }
        let mut missing = books.read(|store| store.sightings(scope.since)).await?;
        missing.retain(|it| it.place == place && it.source.is_some() && listed.iter().all(|post| post.id != it.id));
        for seen in missing {
            // It may only have been hidden, or have slipped between two pages.
            match self.forum.source(place, seen.id).await {
                Ok(None) => {
                    let gone = Sighting { look: String::new(), ..seen };
                    self.keep_version(gone, Change::Deleted, None, scope.undated, false).await?;
                }
                Ok(Some(_)) | Err(api::Error::Refused(_)) => (),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    async fn compare_post(&self, place: Place, post: &Listed, known: Option<Sighting>, scope: Scope) -> Result<()> {
        let look = hash(&format!("{:?} {} {}", post.changed, post.deleted, post.html));
        if known.as_ref().is_some_and(|known| known.look == look) {
            return Ok(());
        }
        let text = if post.deleted { None } else { self.forum.source(place, post.id).await? };
        let (id, author, written) = (post.id, post.author.clone(), post.written.min(Utc::now()));
        let seen = match known {
            Some(known) => Sighting { look, author, ..known },
            None if text.is_none() => return Ok(()),
            None => {
                Sighting { place, id, author, written, version: 0, dated: written, look, source: None, position: None }
            }
        };
        if seen.source == text.as_deref().map(hash) {
            return self.daemon.books.call(move |store| store.keep_sighting(&seen, None)).await;
        }
        let change = match text {
            None => Change::Deleted,
            Some(_) if post.changed_by_other => Change::Altered,
            Some(_) if seen.version == 0 => Change::New,
            Some(_) => Change::Edited,
        };
        // A post that is restored still bears the time of its last edit.
        let stated = post.changed.filter(|changed| *changed > seen.dated);
        let dated = stated.unwrap_or(if seen.version == 0 { written } else { scope.undated });
        self.keep_version(seen, change, text, dated, post.changed.is_some()).await
    }

    async fn keep_version(
        &self,
        last: Sighting,
        change: Change,
        text: Option<String>,
        dated: Time,
        is_edited: bool,
    ) -> Result<()> {
        let (source, dated) = (text.as_deref().map(hash), dated.min(Utc::now()).max(last.dated));
        let seen = Sighting { version: last.version + 1, dated, source, ..last };
        let Sighting { place, id, author, written, .. } = seen.clone();
        let post = Post { place, id, author, written, change, is_edited, text: text.unwrap_or_default() };
        self.daemon.books.call(move |store| store.keep_sighting(&seen, Some(&post))).await
    }
}
