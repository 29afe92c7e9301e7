//! Discourse: a thread and a conversation are both topics.

mod wire;

use chrono::{DateTime, Utc};
use reqwest::multipart::Form;
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::http::{self, Http};
use super::{Error, Forum, Lengths, Listed, Posted, Result, found, visible};
use crate::config;
use crate::letter::forum::{Member, Place};
use wire::{Chunk, Created, Mailbox, Post, Profile, Topic, TopicList, Uploaded};

const POSTS_A_CHUNK: usize = 20;
/// Discourse's default. Its API does not tell a member the site's own.
const LONGEST_POST: usize = 32_000;
const PRIVATE: &str = "private_message";
const GREETING: &str = "Your receipts and private sheets will come here. Reply here to send orders.";
const PADDING_ADVICE: &str = "This forum refuses a very short post, such as 'confirm' or 'pass' alone. \
                              Add '(padding for the forum)' after it, which the game ignores.";

pub struct Discourse {
    http: Http,
    settings: config::Forum,
}

impl Discourse {
    pub fn new(settings: &config::Forum) -> anyhow::Result<Self> {
        Ok(Self { http: Http::new(settings)?, settings: settings.clone() })
    }

    async fn signed<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let key = http::secret("", &self.settings.token.reveal().await?)?;
        self.http.json(request.header("Api-Key", key).header("Api-Username", &self.settings.username)).await
    }

    fn get(&self, route: &str) -> RequestBuilder {
        self.http.request(Method::GET, route, None)
    }

    fn get_for(&self, route: &str, name: &str) -> RequestBuilder {
        self.http.request(Method::GET, route, Some(&format!("{name}.json")))
    }

    async fn topic(&self, topic: u64) -> Result<Topic> {
        self.signed(self.get(&format!("t/{topic}.json"))).await
    }

    async fn mailbox(&self, route: &str, page: u32) -> Result<TopicList> {
        let request = self.get_for(route, &self.settings.username).query(&[("page", page)]);
        Ok(self.signed::<Mailbox>(request).await?.topic_list)
    }

    async fn create(&self, post: Value) -> Result<Created> {
        self.http.turn_to_post().await;
        self.signed(self.http.request(Method::POST, "posts.json", None).json(&post)).await
    }
}

fn title(member: &Member) -> String {
    format!("Orders and sheets for {}", member.name)
}

impl Forum for Discourse {
    async fn account(&self) -> Result<Member> {
        match self.signed::<Profile>(self.get("session/current.json")).await {
            // A bad key gets 403, and so does a good one under the wrong name.
            Err(Error::Refused(_)) => Err(Error::Token),
            profile => profile?.user.member().ok_or(Error::Token),
        }
    }

    async fn lengths(&self) -> Result<Lengths> {
        let longest = self.settings.longest_post.unwrap_or(LONGEST_POST);
        Ok(Lengths { post: longest, message: longest })
    }

    async fn member(&self, name: &str) -> Result<Option<Member>> {
        Ok(found(self.signed::<Profile>(self.get_for("u", name)).await)?.and_then(|profile| profile.user.member()))
    }

    async fn conversations(&self, since: DateTime<Utc>) -> Result<Vec<u64>> {
        let mut active = Vec::new();
        for page in 0.. {
            let list = self.mailbox("topics/private-messages", page).await?;
            let before = active.len();
            active.extend(list.topics.iter().filter(|topic| topic.bumped_at >= since).map(|topic| topic.id));
            if active.len() - before < list.per_page.max(1) {
                break;
            }
        }
        Ok(active)
    }

    async fn posts(&self, place: Place, since: DateTime<Utc>, known: Option<u64>) -> Result<Vec<Listed>> {
        let topic = place.number();
        let stream = self.topic(topic).await?.post_stream;
        let mut posts = stream.posts;
        let first = stream.stream.iter().position(|id| Some(*id) == known).unwrap_or(0).max(posts.len());
        for ids in stream.stream.get(first..).unwrap_or_default().rchunks(POSTS_A_CHUNK) {
            let ids: Vec<_> = ids.iter().map(|id| ("post_ids[]", id)).collect();
            let chunk: Chunk = self.signed(self.get(&format!("t/{topic}/posts.json")).query(&ids)).await?;
            let far_enough = chunk.post_stream.posts.iter().any(|post| post.created_at < since);
            posts.extend(chunk.post_stream.posts);
            if far_enough {
                break;
            }
        }
        Ok(posts.into_iter().filter_map(Post::listed).collect())
    }

    async fn source(&self, _: Place, post: u64) -> Result<Option<String>> {
        Ok(found(self.signed::<Post>(self.get(&format!("posts/{post}.json"))).await)?.and_then(Post::source))
    }

    async fn readers(&self, conversation: u64) -> Result<Option<Vec<u64>>> {
        let topic = visible(self.topic(conversation).await)?.filter(|topic| {
            topic.archetype == PRIVATE && topic.details.allowed_groups.is_empty() && !topic.closed && !topic.archived
        });
        Ok(topic
            .and_then(|topic| topic.details.allowed_users.into_iter().map(|user| Some(user.member()?.id)).collect()))
    }

    async fn conversation_with(&self, member: &Member) -> Result<Option<u64>> {
        let sent = self.mailbox("topics/private-messages-sent", 0).await?.topics;
        Ok(sent.iter().find(|topic| topic.title.eq_ignore_ascii_case(&title(member))).map(|topic| topic.id))
    }

    async fn open(&self, member: &Member) -> Result<u64> {
        // A message is addressed by name, and names change hands.
        let name = &member.name;
        if self.member(name).await?.is_none_or(|holder| holder.id != member.id) {
            return Err(Error::Refused(format!("{name} has a new name. Ask them to write to this account.")));
        }
        let raw = format!("Hello, {name}. {GREETING}");
        let post = json!({"title": title(member), "raw": raw, "archetype": PRIVATE, "target_recipients": name});
        let held = || Error::Refused(format!("the first message to {name} waits for a moderator."));
        let created = self.create(post).await;
        if matches!(created, Err(Error::Refused(_))) {
            // The fault may be this account's, and not the member's.
            self.try_messages().await?;
        }
        created?.topic_id.ok_or_else(held)
    }

    async fn post(&self, place: Place, text: &str) -> Result<Posted> {
        let created = self.create(json!({"topic_id": place.number(), "raw": text})).await?;
        Ok(created.topic_id.map_or(Posted::Held, |_| Posted::Shown))
    }

    async fn may_post(&self, thread: u64) -> Result<bool> {
        Ok(self.topic(thread).await?.details.can_create_post)
    }

    async fn try_messages(&self) -> Result<()> {
        let own = self.signed::<Profile>(self.get("session/current.json")).await?.user;
        if own.may_send_messages() { Ok(()) } else { Err(Error::NoMessages) }
    }

    fn padding_advice(&self) -> Option<&'static str> {
        Some(PADDING_ADVICE)
    }

    async fn try_uploads(&self) -> Result<()> {
        Ok(())
    }

    async fn upload(&self, file_name: &str, png: Vec<u8>) -> Result<String> {
        let form = Form::new().text("upload_type", "composer").text("synchronous", "true");
        let form = form.part("file", http::picture(file_name, png)?);
        let request = self.http.request(Method::POST, "uploads.json", None).multipart(form);
        Ok(self.signed::<Uploaded>(request).await?.short_url)
    }
}
