//! Discourse's answers. Its own robots have ids below zero, and are nobody's players.

use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::channel::forum::api::Listed;
use crate::letter::forum::Member;

/// The other types are staff whispers and notes such as "invited blue".
const REGULAR: u8 = 1;

#[derive(Deserialize)]
pub struct Profile {
    #[serde(alias = "current_user")]
    pub user: User,
}

#[derive(Deserialize)]
pub struct User {
    id: i64,
    username: String,
    can_send_private_messages: Option<bool>,
    trust_level: Option<u8>,
    #[serde(default)]
    staff: bool,
}

impl User {
    /// Of the account itself. Older versions give only the trust level.
    pub fn may_send_messages(&self) -> bool {
        self.can_send_private_messages.unwrap_or(self.staff || self.trust_level != Some(0))
    }

    pub fn member(self) -> Option<Member> {
        Some(Member { id: self.id.try_into().ok()?, name: self.username })
    }
}

#[derive(Deserialize)]
pub struct Post {
    id: u64,
    user_id: Option<i64>,
    username: Option<String>,
    post_type: u8,
    pub created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
    deleted_at: Option<DateTime<Utc>>,
    user_deleted: bool,
    hidden: bool,
    wiki: bool,
    cooked: String,
    raw: Option<String>,
}

impl Post {
    fn is_deleted(&self) -> bool {
        self.user_deleted || self.deleted_at.is_some()
    }

    /// A post that flags have hidden shows a placeholder, which must not pass for an edit.
    pub fn listed(self) -> Option<Listed> {
        (self.post_type == REGULAR && !self.hidden).then_some(())?;
        Some(Listed {
            id: self.id,
            deleted: self.is_deleted(),
            author: Member { id: self.user_id?.try_into().ok()?, name: self.username? },
            written: self.created_at,
            changed: self.deleted_at.or(Some(self.updated_at)).filter(|changed| *changed > self.created_at),
            changed_by_other: self.wiki,
            html: self.cooked,
            position: None,
        })
    }

    pub fn source(self) -> Option<String> {
        (!self.is_deleted()).then(|| self.raw.unwrap_or_default())
    }
}

#[derive(Deserialize)]
pub struct Topic {
    pub post_stream: Stream,
    pub archetype: String,
    pub closed: bool,
    pub archived: bool,
    pub details: Details,
}

#[derive(Deserialize)]
pub struct Stream {
    /// The first few.
    pub posts: Vec<Post>,
    /// The ids of all.
    pub stream: Vec<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub can_create_post: bool,
    pub allowed_users: Vec<User>,
    pub allowed_groups: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub post_stream: ChunkPosts,
}

#[derive(Deserialize)]
pub struct ChunkPosts {
    pub posts: Vec<Post>,
}

#[derive(Deserialize)]
pub struct Mailbox {
    pub topic_list: TopicList,
}

#[derive(Deserialize)]
pub struct TopicList {
    pub topics: Vec<Summary>,
    pub per_page: usize,
}

#[derive(Deserialize)]
pub struct Summary {
    pub id: u64,
    pub title: String,
    pub bumped_at: DateTime<Utc>,
}

#[derive(Deserialize)]
pub struct Created {
    /// Missing if the post is held for a moderator.
    pub topic_id: Option<u64>,
}

#[derive(Deserialize)]
pub struct Uploaded {
    pub short_url: String,
}
