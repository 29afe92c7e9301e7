//! What a message's headers say of the earlier mail that its body may hold.

use super::head::addresses_in;
use super::shape;
use crate::engine::grammar::fold;
use crate::letter::{Address, Incoming};

const FORWARD_PREFIXES: &str = "fw fwd wg tr rv enc i pd vb vl doorst ilt пересл 转发 轉寄 転送 전달";

#[derive(Default)]
pub struct Thread {
    pub is_forward: bool,
    /// It answers or forwards earlier mail.
    pub follows: bool,
    /// The subject of the mail that is answered or forwarded, folded.
    topic: Option<String>,
    sender: Option<Address>,
    /// Folded.
    sender_name: String,
    recipients: Vec<Address>,
}

/// The "Re" of a subject, in any language, and the rest.
pub fn prefixed(subject: &str) -> Option<(String, &str)> {
    const LONGEST_PREFIX: usize = 6;
    let (prefix, rest) = subject.split_once([':', '：'])?;
    let prefix = fold(prefix.rsplit(']').next().unwrap_or(prefix));
    (prefix.chars().count() <= LONGEST_PREFIX && prefix.chars().all(char::is_alphabetic)).then_some((prefix, rest))
}

impl Thread {
    pub fn of(letter: &Incoming, sender_name: &str) -> Self {
        const SHORTEST_TOPIC: usize = 4;
        let (prefix, topic) = prefixed(&letter.subject).unwrap_or_default();
        Self {
            is_forward: FORWARD_PREFIXES.split(' ').any(|known| known == prefix),
            follows: !prefix.is_empty() || !letter.references.is_empty(),
            topic: Some(fold(topic)).filter(|topic| topic.len() >= SHORTEST_TOPIC),
            sender: letter.from.clone(),
            sender_name: fold(sender_name),
            recipients: letter.recipients.clone(),
        }
    }

    pub fn is_topic(&self, text: &str) -> bool {
        self.topic.as_ref().is_some_and(|topic| fold(text).ends_with(topic))
    }

    pub fn is_sender_name(&self, text: &str) -> bool {
        !self.sender_name.is_empty() && fold(text) == self.sender_name
    }

    /// Whether the first address in the text is one that this message goes to.
    pub fn names_recipient_first(&self, text: &str) -> bool {
        addresses_in(text).next().is_some_and(|first| self.recipients.iter().any(|to| to.reaches(&first)))
    }

    /// Whether the line is a name and an address in brackets, and not the sender's.
    pub fn is_anothers_mailbox(&self, line: &str) -> bool {
        let is_own = |sender: &Address| line.to_lowercase().contains(sender.as_str());
        line.ends_with('>') && shape::has_mailbox(line) && !self.sender.as_ref().is_some_and(is_own)
    }
}
