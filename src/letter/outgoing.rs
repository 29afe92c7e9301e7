//! A message on its way out.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Address, MessageId, ReplyKey};

/// The value of `X-Turnpost-Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Welcome,
    Receipt,
    Confirm,
    Sheet,
    Digest,
    Reminder,
    Notice,
    Press,
    /// No mail, but news for a chat channel. Its text is plain.
    Webhook,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Welcome => "welcome",
            Self::Receipt => "receipt",
            Self::Confirm => "confirm",
            Self::Sheet => "sheet",
            Self::Digest => "digest",
            Self::Reminder => "reminder",
            Self::Notice => "notice",
            Self::Press => "press",
            Self::Webhook => "webhook",
        }
    }
}

/// Everything about a message but its body. It is fixed when the message is queued, so a retry is the same message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Envelope {
    pub to: Address,
    pub kind: Kind,
    pub game: Option<String>,
    pub step: Option<u32>,
    pub subject: String,
    pub date: DateTime<Utc>,
    pub id: MessageId,
    pub key: Option<ReplyKey>,
    /// The message that this answers.
    pub in_reply_to: Option<MessageId>,
    /// An id that all the mail of one conversation refers to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<MessageId>,
    /// For a calendar entry: when its reader's orders are due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<DateTime<Utc>>,
    /// For a spectator's digest: the subject of a mail that ends the subscription.
    pub unsubscribe: Option<String>,
}

/// A mail's body, ready to compose.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub text: String,
    pub html: String,
    pub images: Vec<Image>,
    pub files: Vec<File>,
}

/// Someone's file, as they sent it.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    /// For a picture that the HTML shows.
    pub content_id: Option<String>,
}

/// A PNG that the HTML refers to as `cid:{content_id}`.
#[derive(Clone, Debug)]
pub struct Image {
    pub content_id: String,
    pub file_name: String,
    pub png: Vec<u8>,
}
