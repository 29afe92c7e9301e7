//! A message that a channel has read.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{Address, MessageId, ReplyKey};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    /// A person wrote it.
    #[default]
    Message,
    /// An auto-reply, list mail, a delay warning or Turnpost's own mail: never answered.
    Automatic,
    /// Delivery failed for good.
    Bounce,
}

/// What the trusted receiving server made of the From address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Authentication {
    /// No server is trusted, or it gave no verdict.
    #[default]
    Unknown,
    /// DMARC passed, or DKIM did for the From address's domain.
    Pass,
    Fail,
}

#[derive(Clone, Debug, Default)]
pub struct Incoming {
    pub nature: Nature,
    /// `None` if the message has no single usable From.
    pub from: Option<Address>,
    /// To and Cc.
    pub recipients: Vec<Address>,
    /// Where the receiving server says that it was sent: Delivered-To and its like.
    pub delivered_to: Vec<Address>,
    pub subject: String,
    pub written: Option<DateTime<Utc>>,
    pub id: Option<MessageId>,
    /// The messages that it answers, the nearest first. For a bounce, the ids of the mail that failed.
    pub references: Vec<MessageId>,
    pub authentication: Authentication,
    /// Only what the sender newly wrote. A blank line stands where a quote was cut out.
    pub lines: Vec<String>,
    /// The same of each attached text file.
    pub attachments: Vec<Vec<String>>,
    /// For a bounce: the addresses that it says failed.
    pub bounced: Vec<Address>,
}

impl Incoming {
    /// The lines to read orders from: the body's, or if it holds none, those of the first attached file that does.
    pub fn order_lines(&self, holds_orders: impl Fn(&[String]) -> bool) -> &[String] {
        if self.attachments.is_empty() || holds_orders(&self.lines) {
            return &self.lines;
        }
        self.attachments.iter().find(|lines| holds_orders(lines)).unwrap_or(&self.lines)
    }

    /// Every reply key that came back with it, the one for the mail that it answers first.
    pub fn keys(&self) -> Vec<ReplyKey> {
        let tags = self.recipients.iter().chain(&self.delivered_to).filter_map(Address::tag);
        let ids = self.references.iter().map(MessageId::as_str);
        // Address books remember an old tagged address, so the thread is the better witness.
        let mut keys: Vec<ReplyKey> = ids.chain(tags).filter_map(ReplyKey::leading).collect();
        keys.dedup();
        keys
    }
}
