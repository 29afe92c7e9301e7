//! A letter made into posts that fit, each with a reference by which it can be found again.

use std::collections::BTreeMap;
use std::time::Duration;

use tracing::warn;

use super::Outpost;
use super::comparing::hash;
use crate::channel::forum::api::{self, Forum};
use crate::channel::forum::split;
use crate::config::forum::SHORTEST_LIMIT;
use crate::letter::Kind;
use crate::render::{self, Format};
use crate::store::Outgoing;

const REFERENCE_LENGTH: usize = 10;
const ROOM_FOR_FOOTER: usize = 50;
/// How long a digest waits for its map, if the forum asks for a pause.
const WORTH_WAITING: Duration = Duration::from_mins(1);

/// A hash, since a letter's id holds its reply key.
pub fn reference(letter: &Outgoing, part: usize) -> String {
    hash(&format!("{} {part}", letter.envelope.id.as_str())).chars().take(REFERENCE_LENGTH).collect()
}

impl Outpost<'_> {
    pub(super) async fn parts(&self, letter: &Outgoing, public: bool) -> api::Result<Vec<String>> {
        let lengths = self.forum.lengths().await?;
        let limit = if public { lengths.post } else { lengths.message }.max(SHORTEST_LIMIT);
        // Anyone who has an upload's address can fetch it, so a private letter goes without its pictures.
        let urls = if public { self.upload(&letter.pictures).await? } else { BTreeMap::new() };
        let mut titled = render::titled(&letter.envelope.subject, &letter.markdown);
        let invites_short_answer = matches!(letter.envelope.kind, Kind::Welcome | Kind::Confirm | Kind::Reminder);
        if let Some(advice) = self.forum.padding_advice().filter(|_| invites_short_answer) {
            titled = format!("{titled}\n\n{advice}");
        }
        let text = render::convert(&titled, Format::Markdown, &|id| urls.get(id).cloned());
        let parts = split(&text, limit - ROOM_FOR_FOOTER);
        let footed = |(at, part): (usize, &String)| match (parts.len(), reference(letter, at)) {
            (1, reference) => format!("{part}\n\n*Ref. {reference}*"),
            (count, reference) => format!("{part}\n\n*Part {} of {count}, ref. {reference}*", at + 1),
        };
        Ok(parts.iter().enumerate().map(footed).collect())
    }

    /// The text says all that a picture shows, so one that fails is left out.
    async fn upload(&self, pictures: &[String]) -> api::Result<BTreeMap<String, String>> {
        let mut urls = BTreeMap::new();
        for id in pictures {
            match self.upload_one(id.clone()).await {
                Ok(url) => urls.extend([(id.clone(), url)]),
                Err(busy @ api::Error::Busy(pause)) if pause <= WORTH_WAITING => return Err(busy),
                Err(error) => warn!("A digest goes to the forum without its picture. {error}"),
            }
        }
        Ok(urls)
    }

    async fn upload_one(&self, id: String) -> api::Result<String> {
        let file_name = format!("{id}.png");
        let png = self.daemon.counter.call(move |office| office.png(&id)).await?;
        self.forum.upload(&file_name, png).await
    }
}
