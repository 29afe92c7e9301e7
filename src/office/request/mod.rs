//! What a message asks for, parsed once.

mod assent;
mod command;
mod directive;
mod doubt;
mod gist;
mod instruction;
mod open_orders;
mod opening;
mod parser;
mod password;
mod plan;
mod preference;
pub mod sign_up;
pub mod talk;
#[cfg(test)]
mod tests;
mod text;

pub use assent::Reply;
pub use command::Command;
pub use directive::Directive;
pub use doubt::Doubt;
pub use instruction::Instruction;
pub use open_orders::{is_for_the_game_alone, runs_at_once};
pub use opening::may_open_text;
pub use parser::{Answering, Context, Voice, Writer};
pub use password::{Password, take_passwords};
pub use plan::{Plan, When};
pub use preference::Preference;
pub use text::split_verb;

use super::orders::Orders;
use super::{Refusal, Sent};
use crate::letter::MessageId;
use crate::store::{InboxId, Time};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub origin: Origin,
    /// All that was written, without any password.
    pub lines: Vec<String>,
    /// Its answer to the question in the mail that it replies to.
    pub reply: Option<Reply>,
    /// Its sender has been shown what it would do, and has said yes.
    pub is_confirmed: bool,
    /// In the order written. Letters are among them.
    pub commands: Vec<Written<Command>>,
    pub instructions: Vec<Instruction>,
    pub orders: Orders,
    /// The lines that the orders were read from, with `add`, `ready` and their like.
    pub filing: Vec<String>,
    /// Lines that say which game it is for, or that answer a question.
    pub headings: Vec<String>,
    /// What may have been meant for the game, and cannot be taken.
    pub unread: Vec<Unread>,
    /// The files that go with its texts, which hold their marks.
    pub enclosures: Vec<Sent>,
    /// Why nothing in it may be done.
    pub obstacle: Option<Refusal>,
    /// Lines below `end` that are no orders.
    pub postscript: Vec<String>,
}

/// Something parsed, with the lines that it was parsed from.
#[derive(Clone, Debug, PartialEq)]
pub struct Written<T> {
    pub text: String,
    pub meaning: T,
}

/// What the door knows of a message, beside its words.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub written: Time,
    pub message: Option<MessageId>,
    pub inbox: Option<InboxId>,
    /// The step that was open when the mail that it answers was sent.
    pub step: Option<u32>,
    pub trust: Trust,
    pub talk: talk::Route,
    /// It was posted in the game's thread, at this web address if that is known.
    pub is_public: bool,
    pub link: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Trust {
    /// Anyone could have sent it, so it may only ask.
    #[default]
    Unproven,
    Proven,
    /// It also shows that its sender gets mail at the address that they wrote from.
    Reachable,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unread {
    /// An attached file, by name.
    File(String),
    /// A file that was to go with a text, and cannot.
    Unsent { name: String, why: String },
    /// A line with characters that could not be decoded. What was left of it was read.
    Garbled(String),
    /// An order that was typed inside the quoted mail.
    InQuote(String),
    /// An order below `end`.
    BelowEnd(String),
    /// One of an outside engine's orders that a mail program seems to have broken. It was taken as it came.
    Wrapped(String),
}

impl Request {
    pub fn has(&self, command: impl Fn(&Command) -> bool) -> bool {
        self.commands.iter().any(|written| command(&written.meaning))
    }

    /// Whether it would change what is on file.
    pub fn files(&self) -> bool {
        !self.orders.draft.check && self.orders.any()
    }

    /// Whether it would change anything beside its sender's orders.
    pub fn commands_act(&self) -> bool {
        self.has(|command| !command.only_asks()) || self.instructions.iter().any(|it| !it.only_asks())
    }

    /// Whether there is anything in it but talk.
    pub fn has_business(&self) -> bool {
        self.orders.any() || !self.commands.is_empty() || !self.instructions.is_empty()
    }

    /// The lines that are neither orders nor commands.
    pub fn talk(&self) -> &[String] {
        &self.orders.reading.ignored
    }

    /// Parts the orders from all else in it.
    pub fn split_off_orders(&mut self) -> Self {
        let orders = std::mem::take(&mut self.orders);
        let is_in_letter = |sent: &Sent| {
            self.has(|command| matches!(command, Command::Write(letter, _) if letter.text.contains(&sent.file.hash)))
        };
        let is_in_orders = |sent: &Sent| orders.draft.lines.iter().any(|line| line.contains(&sent.file.hash));
        let enclosures =
            self.enclosures.iter().filter(|sent| is_in_orders(sent) || !is_in_letter(sent)).cloned().collect();
        Self {
            origin: self.origin.clone(),
            lines: std::mem::take(&mut self.filing),
            orders,
            enclosures,
            ..Self::default()
        }
    }

    /// Joins on the message that confirmed this one. Orders that it only repeats count once.
    pub fn followed_by(mut self, mut later: Self) -> Self {
        let earlier = self.orders.reading.orders();
        let repeats = |order: &Result<String, String>| order.as_ref().is_ok_and(|order| earlier.contains(order));
        later.orders.reading.attempts.retain(|attempt| !repeats(&attempt.order));
        if !later.orders.any() {
            later.origin.written = self.origin.written;
        }
        if later.orders.draft.cancel || later.orders.draft.pass {
            self.orders = Orders::default();
        }
        self.orders.extend(later.orders);
        self.commands.extend(later.commands);
        self.instructions.extend(later.instructions);
        self.filing.extend(later.filing);
        self.unread.extend(later.unread);
        self.enclosures.extend(later.enclosures);
        self.obstacle = self.obstacle.or(later.obstacle);
        Self { origin: later.origin, headings: later.headings, postscript: later.postscript, reply: None, ..self }
    }
}
