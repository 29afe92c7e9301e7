//! What a private mail is about, where that changes the meaning of a plain reply to it.

use serde::{Deserialize, Serialize};

use super::MessageId;
use crate::engine::Seat;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// The GM's word to all. Talk in a reply goes to the GM at once.
    Announcement,
    /// A batch of public talk. Talk in a reply is public too.
    Batch,
    /// A letter to one of the rules' groups. A reply goes to whoever is in that by then.
    Channel { name: String, thread: MessageId },
    /// Someone's letter. A reply is a letter too.
    Letter {
        /// Its writer and its other readers.
        with: Vec<Seat>,
        /// An id that every mail of the conversation refers to, so that mail programs keep them together.
        thread: MessageId,
        /// Its writer, and the id of their own message.
        source: Option<(Seat, MessageId)>,
    },
}

impl Topic {
    pub fn thread(&self) -> Option<&MessageId> {
        match self {
            Self::Announcement | Self::Batch => None,
            Self::Letter { thread, .. } | Self::Channel { thread, .. } => Some(thread),
        }
    }
}
