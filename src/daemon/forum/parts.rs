//! A letter made into posts that fit, each with a reference by which it can be found again.

use std::collections::BTreeMap;
use std::time::Duration;

use tracing::warn;

use super::Outpost;
use super::comparing::hash;
use crate::channel::forum::api::{self, Forum};
use crate::channel::forum::split;
use crate::config::forum::SHORTEST_LIMIT;
use crate::engine::Enclosure;
use crate::letter::Kind;
use crate::render::{self, Format, Urls};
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
        let urls = if public { self.upload(letter).await? } else { BTreeMap::new() };
        let url = |file: &Enclosure| urls.get(&file.hash).cloned();
        let words = |file: &Enclosure| url(file).is_none().then(|| format!("[File: {file}. Ask the GM for it]"));
        let mut titled = render::titled(&letter.envelope.subject, &render::leave_out_files(&letter.markdown, words));
        let invites_short_answer = matches!(letter.envelope.kind, Kind::Welcome | Kind::Confirm | Kind::Reminder);
        if let Some(advice) = self.forum.padding_advice().filter(|_| invites_short_answer) {
            titled = format!("{titled}\n\n{advice}");
        }
        let urls = Urls { picture: &|id| urls.get(id).cloned(), file: &url };
        let text = render::convert_with(&titled, Format::Markdown, urls);
        let parts = split(&text, limit - ROOM_FOR_FOOTER);
        let footed = |(at, part): (usize, &String)| match (parts.len(), reference(letter, at)) {
            (1, reference) => format!("{part}\n\n*Ref. {reference}*"),
            (count, reference) => format!("{part}\n\n*Part {} of {count}, ref. {reference}*", at + 1),
        };
        Ok(parts.iter().enumerate().map(footed).collect())
    }

    /// The text says all that a picture shows, so one that fails is left out.
    async fn upload(&self, letter: &Outgoing) -> api::Result<BTreeMap<String, String>> {
        let mut urls = BTreeMap::new();
        let drawn = letter.pictures.iter().map(|id| (id.clone(), None));
        let sent = render::files_in(&letter.markdown).into_iter().filter(Enclosure::is_picture);
        for (id, file) in drawn.chain(sent.map(|file| (file.hash.clone(), Some(file)))).collect::<Vec<_>>() {
            match self.upload_one(id.clone(), file).await {
                Ok(url) => urls.extend([(id.clone(), url)]),
                Err(busy @ api::Error::Busy(pause)) if pause <= WORTH_WAITING => return Err(busy),
                Err(error) => warn!("A digest goes to the forum without its picture. {error}"),
            }
        }
        Ok(urls)
    }

    async fn upload_one(&self, id: String, file: Option<Enclosure>) -> api::Result<String> {
        let file_name = file.as_ref().map_or_else(|| format!("{id}.png"), |file| file.name.clone());
        let png = self
            .daemon
            .counter
            .call(move |office| file.map_or_else(|| office.png(&id), |file| office.file(&file)))
            .await?;
        self.forum.upload(&file_name, png).await
    }
}
