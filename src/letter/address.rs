//! Where a person is reached.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const FORUM: &str = "forum:";
const LONGEST: usize = 254;

/// A mail address, or `forum:NAME`. It is kept in lower case, and is safe to put in a header.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Address(String);

impl Address {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn forum_name(&self) -> Option<&str> {
        self.0.strip_prefix(FORUM)
    }

    /// Stands for a game's thread. No forum lets a member have such a name.
    pub fn thread() -> Self {
        Self(format!("{FORUM}#thread"))
    }

    pub fn domain(&self) -> &str {
        self.0.rsplit_once('@').map_or("", |(_, domain)| domain)
    }

    fn local_part(&self) -> &str {
        self.0.rsplit_once('@').map_or(&self.0, |(local, _)| local)
    }

    /// What follows the `+` in `name+tag@domain`.
    pub fn tag(&self) -> Option<&str> {
        self.local_part().split_once('+').map(|(_, tag)| tag)
    }

    pub fn tagged(&self, tag: &str) -> Self {
        Self(format!("{}+{tag}@{}", self.local_part(), self.domain()))
    }

    /// Whether two addresses differ at most in their tags.
    pub fn shares_mailbox(&self, other: &Self) -> bool {
        let untagged = |address: &Self| address.local_part().split('+').next().map(String::from);
        self == other
            || self.forum_name().is_none() && self.domain() == other.domain() && untagged(self) == untagged(other)
    }

    /// Whether mail to this address lands in `mailbox`: it is that address, with or without a tag.
    pub fn reaches(&self, mailbox: &Self) -> bool {
        let tag = self.local_part().strip_prefix(mailbox.local_part());
        self.domain() == mailbox.domain() && tag.is_some_and(|tag| tag.is_empty() || tag.starts_with('+'))
    }
}

/// Someone's text for the digest, which must be safe to publish. An address may also hold a key.
pub fn without_addresses(text: &str) -> String {
    let hidden = |word: &str| match word.split_once('@') {
        Some((local, domain)) if local.ends_with(char::is_alphanumeric) && domain.contains('.') => {
            word.replace(word.trim_end(), "(an address)")
        }
        _ => word.into(),
    };
    text.split_inclusive(char::is_whitespace).map(hidden).collect()
}

impl FromStr for Address {
    type Err = String;

    /// Also takes `Ann <ann@example.org>`, as people copy it from a mail client.
    fn from_str(typed: &str) -> Result<Self, String> {
        let typed = typed.trim();
        let bracketed = typed.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
        let address = bracketed.map_or(typed, |(_, inside)| inside).to_lowercase();
        let plain = |part: &str| {
            !part.is_empty() && !part.contains(|c: char| c.is_whitespace() || "<>()[]\\,;:@\"".contains(c))
        };
        let well_formed = match address.strip_prefix(FORUM) {
            Some(name) => !name.trim().is_empty(),
            None => address.split_once('@').is_some_and(|(local, domain)| plain(local) && plain(domain)),
        };
        if well_formed && address.len() <= LONGEST && !address.contains(char::is_control) {
            return Ok(Self(address));
        }
        Err(format!("'{}' is not an address. Write it as name@example.org.", typed.escape_debug()))
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_mailbox_and_its_tags_reach_it() {
        let mailbox: Address = "Turns <Turns@Example.org>".parse().unwrap();
        let reaches = |typed: &str| typed.parse::<Address>().unwrap().reaches(&mailbox);
        assert!(reaches("turns@example.org") && reaches("turns+x@example.org"));
        assert!(!reaches("turnstile@example.org") && !reaches("turns@example.com"));
    }

    #[test]
    fn nothing_that_could_break_a_header_is_an_address() {
        for typed in ["", "ann", "a@b@c", "a@b\r\nBcc: c@d", "a b@c", "a@b, c@d", "forum:"] {
            assert!(typed.parse::<Address>().is_err(), "{typed:?}");
        }
    }
}
