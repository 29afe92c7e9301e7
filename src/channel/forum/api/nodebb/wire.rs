//! NodeBB's answers.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::Value;

use crate::channel::forum::api::Listed;
use crate::letter::forum::Member;

/// What NodeBB may give as a number, a string, a flag, a user or null. `None` stands for zero, and for the web
/// addresses that are the ids of other sites' members.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "Value")]
pub struct Number(pub Option<u64>);

impl From<Value> for Number {
    fn from(value: Value) -> Self {
        let number = match value.get("uid").unwrap_or(&value) {
            Value::String(digits) => digits.parse().ok(),
            Value::Bool(flag) => Some(u64::from(*flag)),
            other => other.as_u64(),
        };
        Self(number.filter(|number| *number > 0))
    }
}

impl Number {
    pub fn time(self) -> Option<DateTime<Utc>> {
        DateTime::from_timestamp_millis(self.0?.try_into().ok()?)
    }
}

/// What every route under `/api/v3` wraps its answer in.
#[derive(Deserialize)]
pub struct Wrapped<T> {
    pub response: T,
}

#[derive(Deserialize)]
pub struct User {
    pub uid: Number,
    #[serde(default)]
    username: String,
}

impl User {
    pub fn member(self) -> Option<Member> {
        Some(Member { id: self.uid.0?, name: self.username })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub maximum_post_length: usize,
    pub maximum_chat_message_length: usize,
    #[serde(rename = "csrf_token", default)]
    pub csrf_token: Value,
}

/// A post, or a chat message.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Post {
    #[serde(alias = "mid")]
    pub pid: Number,
    #[serde(alias = "fromUser")]
    user: Option<User>,
    pub content: String,
    pub timestamp: Number,
    edited: Number,
    editor: Number,
    deleted: Number,
    system: Number,
    #[serde(skip)]
    pub position: Option<usize>,
}

impl Post {
    pub fn listed(self) -> Option<Listed> {
        let author = self.user?.member().filter(|_| self.system.0.is_none())?;
        let deleted = self.deleted.0.is_some();
        Some(Listed {
            id: self.pid.0?,
            written: self.timestamp.time()?,
            // No time is kept for a deletion.
            changed: self.edited.time().filter(|_| !deleted),
            changed_by_other: self.editor.0.is_some_and(|editor| editor != author.id),
            author,
            deleted,
            html: self.content,
            position: self.position,
        })
    }
}

#[derive(Deserialize)]
pub struct Topic {
    pub posts: Vec<Post>,
    pub pagination: Pagination,
    #[serde(default)]
    pub privileges: Privileges,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Privileges {
    /// It allows for a lock.
    #[serde(rename = "topics:reply")]
    pub reply: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pagination {
    pub page_count: u32,
}

#[derive(Deserialize)]
pub struct Messages {
    pub messages: Vec<Post>,
}

#[derive(Deserialize)]
pub struct Rooms {
    pub rooms: Vec<Room>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Room {
    pub room_id: Number,
    pub public: Number,
    pub user_count: usize,
    pub users: Vec<User>,
    pub teaser: Option<Post>,
}

#[derive(Deserialize)]
pub struct Uploaded {
    pub images: (Image,),
}

#[derive(Deserialize)]
pub struct Image {
    pub url: String,
}
