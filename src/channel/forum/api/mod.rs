//! The one interface to forums that a program may use, and its clients.

mod client;
mod discourse;
mod http;
mod nodebb;

use std::time::Duration;

use chrono::{DateTime, Utc};

pub use client::Client;

use crate::letter::forum::{Member, Place};

/// One post or private message, as a list shows it.
#[derive(Clone, Debug)]
pub struct Listed {
    pub id: u64,
    pub author: Member,
    pub written: DateTime<Utc>,
    /// When it was last edited or, where the forum says, deleted.
    pub changed: Option<DateTime<Utc>>,
    /// A moderator edited it last, or anyone may.
    pub changed_by_other: bool,
    pub deleted: bool,
    /// As the page shows it. This tells that a post has changed, but only its source tells what it says.
    pub html: String,
    /// Its place in its thread, on a forum where a post that is approved late lands among older ones.
    pub position: Option<usize>,
}

/// The longest texts that a forum takes, in UTF-16 units.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub post: usize,
    pub message: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posted {
    Shown,
    /// Nobody can see it until a moderator approves it.
    Held,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The forum does not accept the token. Ask its administrator for a new one, and put it in [forum].")]
    Token,
    #[error("The forum asks for a pause of {} seconds.", .0.as_secs())]
    Busy(Duration),
    #[error("The forum has nothing at {0}, or hides it from this account.")]
    Missing(String),
    #[error("The forum refused: {0}")]
    Refused(String),
    /// It may only have been too soon after the last post.
    #[error("The forum refused: {0}")]
    PerhapsTooSoon(String),
    #[error(
        "The forum lets this account send no private messages, so no player can get a receipt or a sheet. Ask its \
         administrator to raise the account to trust level 2, or to add it to `personal message enabled groups`."
    )]
    NoMessages,
    /// If this follows a post, the post may have been made.
    #[error("{0:#}")]
    Failed(#[from] anyhow::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

/// For a request to which "there is none" is an answer.
fn found<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(Error::Missing(_)) => Ok(None),
        answer => answer.map(Some),
    }
}

/// For what a member can take out of this account's sight, as by putting it out of a conversation.
pub fn visible<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(Error::Refused(_)) => Ok(None),
        answer => found(answer),
    }
}

pub trait Forum {
    /// Whose the token is. Ask before reading, since a forum may serve a bad token as it would a guest.
    async fn account(&self) -> Result<Member>;

    async fn lengths(&self) -> Result<Lengths>;

    /// The member who has this name now, in any case.
    async fn member(&self, name: &str) -> Result<Option<Member>>;

    /// Every conversation with a message since then, and perhaps some more.
    async fn conversations(&self, since: DateTime<Utc>) -> Result<Vec<u64>>;

    /// Every post by a member since then, and perhaps some more. A thread is read no further back than `known`.
    async fn posts(&self, place: Place, since: DateTime<Utc>, known: Option<u64>) -> Result<Vec<Listed>>;

    /// A post as its author typed it, or `None` if it is gone.
    async fn source(&self, place: Place, post: u64) -> Result<Option<String>>;

    /// The members of a conversation, or `None` if others can read it too or it takes no more messages.
    async fn readers(&self, conversation: u64) -> Result<Option<Vec<u64>>>;

    /// The conversation that `open` last began with a member.
    async fn conversation_with(&self, member: &Member) -> Result<Option<u64>>;

    /// Begins a conversation, with nothing secret in it.
    async fn open(&self, member: &Member) -> Result<u64>;

    async fn post(&self, place: Place, text: &str) -> Result<Posted>;

    /// Whether this account may reply in a thread.
    async fn may_post(&self, thread: u64) -> Result<bool>;

    /// Fails if this account may begin no conversation with anyone.
    async fn try_messages(&self) -> Result<()>;

    /// What to tell members, if the forum is likely to refuse a command as too short.
    fn padding_advice(&self) -> Option<&'static str>;

    /// Tries whatever an upload needs besides the token, and uploads nothing.
    async fn try_uploads(&self) -> Result<()>;

    /// Where a post can show this picture from. Anyone who has that address can fetch it.
    async fn upload(&self, file_name: &str, png: Vec<u8>) -> Result<String>;
}
