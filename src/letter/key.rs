//! Reply keys, and the message ids that carry them.

use std::fmt;

use rand::RngExt;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "tp-";
/// Lower case only, since some servers fold the case of an address.
const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
/// 100 bits.
const LENGTH: usize = 20;

fn random_word() -> String {
    let mut rng = rand::rng();
    (0..LENGTH).map(|_| char::from(ALPHABET[rng.random_range(0..ALPHABET.len())])).collect()
}

/// The unguessable mark of one private mail. A reply carries it back with no effort from the player.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ReplyKey(String);

impl ReplyKey {
    pub fn draw() -> Self {
        Self(format!("{PREFIX}{}", random_word()))
    }

    /// The key that a plus tag or a message id starts with.
    pub fn leading(text: &str) -> Option<Self> {
        let key = text.get(..PREFIX.len() + LENGTH)?.to_ascii_lowercase();
        key.strip_prefix(PREFIX)?.bytes().all(|byte| ALPHABET.contains(&byte)).then_some(Self(key))
    }

    /// For headers and the database only: never for a subject, a body or a log.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for ReplyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ReplyKey(..)")
    }
}

/// A server may quote a tagged address or a message id, or name a folder after one.
pub fn without_keys(text: &str) -> String {
    let hidden = |word: &str| match ReplyKey::leading(word) {
        Some(key) => format!("tp-…{}", &word[key.expose().len()..]),
        None => word.into(),
    };
    text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '-').map(hidden).collect()
}

/// A message id without its angle brackets, safe to copy into a header. It may hold a key, so it is never logged.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MessageId(String);

impl MessageId {
    pub fn parse(id: &str) -> Option<Self> {
        let safe = id.bytes().all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'<' | b'>'));
        (safe && (1..=250).contains(&id.len())).then(|| Self(id.into()))
    }

    /// For a private mail.
    pub fn keyed(key: &ReplyKey, domain: &str) -> Self {
        Self(format!("{}@{domain}", key.0))
    }

    /// For a private mail's References, where the key survives a provider that replaces the Message-ID.
    pub fn keyed_reference(key: &ReplyKey, domain: &str) -> Self {
        Self(format!("{}.ref@{domain}", key.0))
    }

    /// For mail that proves nothing, such as a digest.
    pub fn plain(domain: &str) -> Self {
        Self(format!("turnpost.{}@{domain}", random_word()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for MessageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MessageId(..)")
    }
}
