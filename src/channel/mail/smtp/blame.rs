//! Whose fault it is that a mail did not go. A reply's code alone does not say: a wrong password, a spent quota and
//! an unknown recipient are all "permanent". Only what RFC 3463 makes sure is judged here. The sender tells the rest
//! apart by whether other mail goes.

use crate::letter::{Address, without_keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The server cannot be had, or takes no mail just now.
    Server,
    /// The login or the sender was refused, or the quota is spent. Trying again soon would only annoy the provider.
    Account,
    /// The connection broke in the midst of this mail, which may or may not be the cause.
    Interrupted,
    /// A 4xx that may be about this mail or about all.
    UnclearForNow,
    /// A 5xx that may be about this mail or about all.
    Unclear,
    /// This mail is too large.
    Message,
    /// This recipient cannot have it yet.
    RecipientForNow,
    /// This recipient cannot have it.
    Recipient,
}

#[derive(Debug)]
pub struct SendError {
    pub blame: Blame,
    pub why: String,
}

impl SendError {
    pub fn new(blame: Blame, why: impl std::fmt::Display) -> Self {
        Self { blame, why: without_keys(&format!("{why:#}")) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Sender,
    Recipient,
    Message,
}

/// A server's reason, in a reply or in a bounce.
struct Reason {
    /// The subject and the detail of its enhanced status code: `(1, 1)` for 5.1.1.
    status: Option<(u16, u16)>,
    /// In lower case, with a space on either side of each word.
    words: String,
}

impl Reason {
    fn read(text: &str) -> Self {
        let text = text.to_lowercase();
        // An address may be made of any words.
        let prose = text.split_whitespace().filter(|word| !word.contains('@'));
        let words: Vec<_> = prose.flat_map(|word| word.split(|c: char| !c.is_alphanumeric())).collect();
        let status = text.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(enhanced_status);
        Self { status, words: format!(" {} ", words.join(" ")) }
    }

    /// Each sign matches from the start of a word.
    fn says(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.words.contains(&format!(" {sign}")))
    }

    /// A bad sender's address, Microsoft's daily limit, and the congestion by which Gmail means a spent quota.
    fn has_account_status(&self) -> bool {
        matches!(self.status, Some((1, 7 | 8 | 90) | (4, 5)))
    }

    /// The mailbox or its domain does not exist, is malformed, has moved or takes no mail.
    fn has_address_status(&self) -> bool {
        matches!(self.status, Some((1, 1 | 2 | 3 | 6 | 10)))
    }

    /// A mailbox is disabled or full. Some providers say that of the sender's own.
    fn has_mailbox_status(&self) -> bool {
        matches!(self.status, Some((2, 1 | 2)))
    }

    fn speaks_of_sending(&self) -> bool {
        self.says(&["sender", "sending", "submission", "outgoing", "outbound", "your account", "your mailbox"])
    }

    /// For servers with no enhanced codes, such as Exim.
    fn says_nobody_is_there(&self) -> bool {
        let absent = self.says(&["unknown", "no such", "not exist", "not found", "unrouteable"]);
        matches!(self.status, None | Some((0 | 1, 0)))
            && absent
            && self.says(&["user", "recipient", "mailbox", "address"])
    }
}

fn enhanced_status(word: &str) -> Option<(u16, u16)> {
    match word.trim_matches('.').split('.').collect::<Vec<_>>()[..] {
        ["4" | "5", subject, detail] => Some((subject.parse().ok()?, detail.parse().ok()?)),
        _ => None,
    }
}

fn names(text: &str, address: &Address) -> bool {
    let mut words = text.split(|c: char| c.is_whitespace() || "<>()[],;:\"'".contains(c));
    words.any(|word| word.trim_end_matches('.').eq_ignore_ascii_case(address.as_str()))
}

pub(super) fn blame(stage: Stage, code: u16, text: &str, from: &Address) -> Blame {
    let reason = Reason::read(text);
    let for_good = code >= 500;
    // Many servers keep their objections to the sender until RCPT.
    let may_be_about_us = names(text, from) || reason.speaks_of_sending();
    let about_their_mailbox =
        stage == Stage::Recipient && (reason.has_mailbox_status() || reason.says_nobody_is_there());
    let about_them = !may_be_about_us && (reason.has_address_status() || about_their_mailbox);
    match stage {
        _ if matches!(code, 530 | 534 | 535 | 538) || reason.has_account_status() => Blame::Account,
        Stage::Sender if for_good => Blame::Account,
        Stage::Sender => Blame::Server,
        _ if about_them && for_good => Blame::Recipient,
        _ if about_them => Blame::RecipientForNow,
        Stage::Message if for_good && reason.status == Some((3, 4)) => Blame::Message,
        _ if for_good => Blame::Unclear,
        _ => Blame::UnclearForNow,
    }
}

/// Whether a bounce's reason is that our own account may send no more, so that the same mail can go later.
pub fn bounce_blames_account(text: &str) -> bool {
    let reason = Reason::read(text);
    let too_large = matches!(reason.status, Some((2, 3) | (3, 4))) || reason.says(&["size", "too large", "too big"]);
    let about_receiving = reason.says(&["receiving", "inbound", "incoming", "recipient s ", "hop"]);
    if reason.has_account_status() {
        return true;
    }
    if reason.has_address_status() || too_large || about_receiving {
        return false;
    }
    let rate = reason.says(&["limit", "too many", "throttl", "max ", "maximum", "allowance"]);
    let stopped = reason.says(&["quota", "suspend", "restrict", "disabled", "unusual", "exceed"]);
    let period = reason.says(&["daily", "hourly", "per day", "per hour", "24 hours", "today"]);
    let about_a_mailbox = reason.has_mailbox_status() || reason.says(&["mailbox", "inbox", "storage", "disk"]);
    (rate || stopped) && (reason.speaks_of_sending() || period) || rate && !about_a_mailbox
}

#[cfg(test)]
mod tests {
    use super::Blame::*;
    use super::*;

    fn ours() -> Address {
        "turns@example.org".parse().unwrap()
    }

    #[test]
    fn only_what_is_surely_about_the_recipient_drops_a_mail() {
        let (mail, rcpt, data) = (Stage::Sender, Stage::Recipient, Stage::Message);
        for (stage, code, text, expected) in [
            (rcpt, 550, "5.1.1 <sender@example.net>: Recipient address rejected: User unknown", Recipient),
            (rcpt, 550, "5.1.1 <returns@example.org> is not here", Recipient),
            (rcpt, 552, "5.2.2 Mailbox over quota", Recipient),
            (rcpt, 550, "Unrouteable address", Recipient),
            (data, 550, "5.1.10 RESOLVER.ADR.RecipientNotFound", Recipient),
            (rcpt, 450, "4.2.1 This user is getting too many messages", RecipientForNow),
            (data, 552, "5.3.4 Message too big", Message),
            (rcpt, 451, "4.3.0 Try again later", UnclearForNow),
            (rcpt, 421, "4.3.2 Shutting down", UnclearForNow),
            (rcpt, 550, "5.1.1 <turns@example.org>: User unknown", Unclear),
            (rcpt, 550, "Unrouteable address. Sender verify failed", Unclear),
            (rcpt, 554, "5.7.1 <red@example.net>: Relay access denied", Unclear),
            (rcpt, 554, "5.7.1 Reached address outgoing limits", Unclear),
            (rcpt, 550, "Request failed; Mailbox unavailable", Unclear),
            (data, 554, "5.2.2 mailbox full; STOREDRV.Submission.Exception", Unclear),
            (data, 550, "5.2.251 Throttled", Unclear),
            (data, 554, "6.6.0 Error sending message for delivery", Unclear),
            (mail, 451, "4.3.0 Try again later", Server),
            (mail, 553, "5.7.1 Not yours", Account),
            (rcpt, 530, "5.7.0 Log in first", Account),
            (data, 550, "5.4.5 Daily user sending limit exceeded", Account),
        ] {
            assert_eq!(blame(stage, code, text, &ours()), expected, "{code} {text}");
        }
    }

    #[test]
    fn a_bounce_is_ours_only_if_it_speaks_of_a_limit_on_sending() {
        for (text, expected) in [
            ("You have reached a limit for sending mail. Your message was not sent.", true),
            ("Domain example.org has exceeded the max emails per hour (100/100 (100%)) allowed.", true),
            ("550 5.1.8 Access denied, bad outbound sender", true),
            ("554 5.2.2 The sender's submission quota was exceeded", true),
            ("Daily quota used up", true),
            ("552 5.2.2 The recipient's inbox is out of storage space: limit reached", false),
            ("552 5.2.2 Quota exceeded (mailbox for user is full)", false),
            ("550 5.2.1 The user is receiving mail at a rate over the limit", false),
            ("552 5.3.4 Message size exceeds fixed limit", false),
            ("554 5.4.6 Too many hops", false),
            ("retry timeout exceeded", false),
            ("550 5.1.1 <limit@example.net>: no such user (from 10.5.4.5)", false),
            ("550 5.7.1 Rejected as spam", false),
        ] {
            assert_eq!(bounce_blames_account(text), expected, "{text}");
        }
    }
}
