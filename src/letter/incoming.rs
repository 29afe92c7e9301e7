//! A message that a channel has read.

use chrono::{DateTime, Utc};
use encoding_rs::{Encoding, UTF_8};
use serde::Serialize;

use super::{Address, MessageId, ReplyKey};
use crate::engine::Typed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    /// A person wrote it.
    #[default]
    Message,
    /// An auto-reply, a delay warning or Turnpost's own mail: never answered.
    Automatic,
    /// It has only such signs of a robot as a relay or an odd address can give to a person's mail. Its text is read.
    #[serde(rename = "automatic")]
    Bulk,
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

/// A file that came with a message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attachment {
    /// As the sender gave it, on one line and without any folder.
    pub name: String,
    /// Such as `image/png` or `text/plain; charset=windows-1252`.
    pub media_type: String,
    pub bytes: Vec<u8>,
    /// For a picture among the text, how many of the message's `lines` stand above it.
    pub shown_at: Option<usize>,
    /// What is newly written in it, if it is a text file that may hold orders.
    pub lines: Option<Vec<String>>,
}

impl Attachment {
    /// By the character set that it names, or else as UTF-8. `None` if it is no text.
    pub fn text(&self) -> Option<String> {
        let named = self.media_type.split_once("charset=").and_then(|(_, label)| Encoding::for_label(label.as_bytes()));
        let text = named.unwrap_or(UTF_8).decode(&self.bytes).0;
        (!text.contains('\0')).then(|| text.into())
    }

    /// Whether it is the message itself, sealed or packed by the sender's mail program.
    pub fn is_wrapper(&self) -> bool {
        let is_sealed = ["pkcs7-mime", "pgp-encrypted", "ms-tnef"].iter().any(|kind| self.media_type.ends_with(kind));
        is_sealed || ["smime.p7m", "encrypted.asc", "winmail.dat"].contains(&&*self.name.to_lowercase())
    }
}

/// Why a mail came back, as the server put it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// One line. Empty if the bounce gives none.
    pub reason: String,
    /// Such as `5.2.2`, or `552` where the server gives only that.
    pub status: Option<String>,
}

/// Whether some of the text could not be decoded.
pub fn is_garbled(lines: &[String]) -> bool {
    lines.iter().any(|line| line.contains(char::REPLACEMENT_CHARACTER))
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
    /// For a post: the same lines, with the marks that tell a vote from talk about one.
    pub marked: Vec<String>,
    /// Every line as it was typed, for an outside engine's orders. Empty for a post.
    pub typed: Vec<Typed>,
    /// Its files may be those of the mail that it forwards.
    pub is_forward: bool,
    /// Some of `lines` could not be decoded.
    pub garbled: bool,
    /// What the sender seems to have typed inside the quote, or in a quote of their own. It is never read as orders.
    pub quoted: Vec<String>,
    /// Our own mail as this one quotes it. Only the mail that was sent can show what was typed into it.
    pub echo: Vec<String>,
    /// All that the sender attached. A detached signature, a logo or a picture in the quote is not among them.
    pub files: Vec<Attachment>,
    /// For a bounce: the addresses that it says failed.
    pub bounced: Vec<Address>,
    /// For a bounce.
    pub failure: Failure,
}

impl Incoming {
    /// The lines to read orders from: the body's, or if it holds none, those of the first attached file that does.
    pub fn order_lines(&self, holds_orders: impl Fn(&[String]) -> bool) -> &[String] {
        if self.text_files().next().is_none() || holds_orders(&self.lines) {
            return &self.lines;
        }
        self.text_files().find(|lines| holds_orders(lines)).unwrap_or(&self.lines)
    }

    /// The lines of each attached text file.
    pub fn text_files(&self) -> impl Iterator<Item = &[String]> {
        self.files.iter().filter_map(|file| file.lines.as_deref())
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
