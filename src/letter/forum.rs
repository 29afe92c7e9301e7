//! Who writes on a forum, and where.

use std::fmt;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

/// A member is known by number, since names change hands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: u64,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Thread(u64),
    /// Private messages.
    Conversation(u64),
}

/// One version of a post or private message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Post {
    pub place: Place,
    pub id: u64,
    pub author: Member,
    /// When its first version was.
    pub written: DateTime<Utc>,
    pub change: Change,
    /// Even its first version to be seen is not the one that was written.
    #[serde(default)]
    pub is_edited: bool,
    pub text: String,
}

/// How a version of a post came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    New,
    Edited,
    /// Someone other than its author may have edited it.
    Altered,
    Deleted,
}

impl Place {
    pub fn number(self) -> u64 {
        match self {
            Self::Thread(number) | Self::Conversation(number) => number,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Thread(number) => write!(f, "thread {number}"),
            Self::Conversation(number) => write!(f, "conversation {number}"),
        }
    }
}
