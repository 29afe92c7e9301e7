//! Who writes on a forum, and where.

use std::fmt;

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
