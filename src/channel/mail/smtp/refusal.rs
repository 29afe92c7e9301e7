//! Whose fault it is that a mail did not go. A reply's code alone does not say: a wrong password and a spent quota
//! are both "permanent", yet neither is a reason to drop a mail.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The server cannot be had, or takes no mail just now.
    Server,
    /// The login or the sender was refused, or the quota is spent. Trying again soon would only annoy the provider.
    Account,
    /// The server failed in the midst of this mail, which may or may not be the cause.
    Interrupted,
    /// This recipient cannot have it yet.
    Deferred,
    /// This recipient cannot have it.
    Rejected,
}

#[derive(Debug)]
pub struct Refusal {
    pub fault: Fault,
    pub why: String,
}

impl Refusal {
    pub fn new(fault: Fault, why: impl std::fmt::Display) -> Self {
        Self { fault, why: format!("{why:#}") }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Sender,
    Recipient,
    Message,
}

/// Signs that a reply is about our account, at whatever stage it comes: many servers hold such news until RCPT.
const ABOUT_THE_ACCOUNT: [&str; 11] = [
    "5.4.5",
    "sending limit",
    "sending quota",
    "relay limit",
    "daily limit",
    "submissionquotaexceeded",
    "outboundspam",
    "sendasdenied",
    "sender address rejected",
    "too many messages",
    "authentication required",
];

pub(super) fn blame(stage: Stage, code: u16, text: &str) -> Fault {
    let text = text.to_ascii_lowercase();
    let for_good = code >= 500;
    let about_their_mailbox = text.starts_with("4.2.");
    match stage {
        _ if matches!(code, 530 | 534 | 535) => Fault::Account,
        _ if !about_their_mailbox && ABOUT_THE_ACCOUNT.iter().any(|sign| text.contains(sign)) => Fault::Account,
        Stage::Sender if for_good => Fault::Account,
        Stage::Sender => Fault::Server,
        _ if for_good => Fault::Rejected,
        _ if code == 421 => Fault::Interrupted,
        Stage::Message if !about_their_mailbox => Fault::Interrupted,
        Stage::Recipient | Stage::Message => Fault::Deferred,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_refusal_of_the_recipient_or_the_message_drops_a_mail() {
        for (stage, code, text, fault) in [
            (Stage::Recipient, 550, "5.1.1 User unknown", Fault::Rejected),
            (Stage::Recipient, 552, "5.2.2 Mailbox over quota", Fault::Rejected),
            (Stage::Message, 552, "5.3.4 Message too big", Fault::Rejected),
            (Stage::Recipient, 451, "4.3.0 Try again later", Fault::Deferred),
            (Stage::Recipient, 450, "4.2.1 This user is getting too many messages", Fault::Deferred),
            (Stage::Message, 451, "4.3.0 Local error", Fault::Interrupted),
            (Stage::Recipient, 421, "4.3.2 Shutting down", Fault::Interrupted),
            (Stage::Sender, 451, "4.3.0 Try again later", Fault::Server),
            (Stage::Sender, 553, "5.7.1 Not yours", Fault::Account),
            (Stage::Recipient, 530, "5.7.0 Log in first", Fault::Account),
            (Stage::Recipient, 553, "5.7.1 Sender address rejected: not owned by user", Fault::Account),
            (Stage::Message, 550, "5.4.5 Daily user sending limit exceeded", Fault::Account),
            (
                Stage::Message,
                554,
                "5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
                Fault::Account,
            ),
        ] {
            assert_eq!(blame(stage, code, text), fault, "{code} {text}");
        }
    }
}
