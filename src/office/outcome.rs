//! What came of a request, as data. Each of its lines and files has one fate, and a door words them.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::TimeDelta;

use super::orders::{Draft, Struck, Weighed};
use super::record::{Hold, Letter, MailWishes, Wish};
use super::request::{Doubt, Reply, Unread};
use super::{Paper, Refusal};
use crate::engine::grammar::Attempt;
use crate::engine::{Entrant, Seat, Table};
use crate::letter::Address;
use crate::render::Opening;
use crate::store::{StoredDocument, Time};

#[derive(Default)]
pub struct Outcome {
    pub entries: Vec<Entry>,
    /// Where the sender's orders stand, if the request bore on them or had nothing else in it.
    pub on_file: Option<OnFile>,
    /// What a reply of `yes` would do.
    pub suggestion: Option<Hold>,
}

/// What a page needs to know of an outcome, beside its words.
#[derive(Clone, Copy, Default)]
pub struct Gist {
    pub went_well: bool,
    pub is_only_of_orders: bool,
    /// A letter in it has gone.
    pub was_passed_on: bool,
}

pub struct Entry {
    pub part: Part,
    /// As it was written. For a file, its name.
    pub text: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Order,
    Command,
    SignUp,
    Directive,
    Letter,
    Prose,
    File,
}

pub enum Fate {
    /// An order that is on file or, in a check, would be.
    Filed,
    Done(Done),
    PassedOn(Relay),
    Held(Wait),
    Refused(Refusal),
    /// It may have been meant for the game, and could not be taken.
    Unread(Unread),
    /// Words that asked for nothing.
    Talk,
}

pub enum Relay {
    /// `order` is one that its text had in it, and that is not filed.
    Letter {
        letter: Letter,
        order: Option<String>,
    },
    ToGm,
    /// With the GM's next mail.
    ToGmLater,
}

/// Why something waits for its sender's word.
pub enum Wait {
    Letter(Letter, Doubt),
    /// A name in it is no seat's, but is close to one. The text says which.
    Misaddressed(String),
    /// The deadline would come this much sooner.
    Shortens(TimeDelta),
    /// It may tell a blind GM a secret.
    BlindGm,
    /// It has a question of its own, in a separate mail.
    Resignation(Hold),
}

/// What a command or a directive did.
pub enum Done {
    /// A line that only said how to take the rest, such as `add` or `game NAME`.
    Noted,
    PlayerHelp,
    PlayerStatus(Seat),
    Count,
    /// These three are sent as they are, each in a mail of its own.
    Manual(Paper),
    /// The map, or the dice.
    Lookup(Paper),
    Reports {
        digest: Option<StoredDocument>,
        sheet: Option<StoredDocument>,
    },
    /// The door sends it, in a mail of its own.
    SignInLink,
    PasswordSet,
    PasswordChanged,
    Declined,
    Away {
        seat: Seat,
        from: Option<Time>,
        until: Time,
    },
    Back,
    Planned(Seat, Planned),
    SideNamed(String),
    ZoneSet(Seat),
    MailSet(MailWishes),
    Voted(Vote),
    AddressAdded(Address),
    AddressRemoved {
        address: Address,
        first: Address,
    },
    /// `unknown` is what was not understood of the sign-up.
    Joined {
        placed: Placed,
        unknown: Vec<String>,
        start: Start,
    },
    InAlready(Seat),
    TookOver(Seat),
    Subscribed,
    Unsubscribed,
    Resigned,

    GmHelp,
    GmStatus,
    Started,
    Paused,
    Resumed,
    DeadlineSet {
        title: String,
        deadline: Option<Time>,
        earlier_by: Option<TimeDelta>,
    },
    /// A document for the GM, such as a preview.
    Shown(Paper),
    Nudged(Vec<Seat>),
    /// Who was reminded would show a blind GM who acts.
    NudgedBlind,
    Ended(Vec<Seat>),
    Shared {
        address: Address,
        seat: Seat,
    },
    Unshared {
        address: Address,
        seat: Seat,
    },
    Closed {
        title: String,
        next: Closed,
    },
    Undone(String),
    Reopened,
    Altered(Altered),
    FiledFor(Box<Outcome>),
    /// The game is blind, so only the seat has seen the receipt.
    FiledBlind(Seat),
    Announced,
    StoryAdded,
    PolicySet {
        values: Vec<(&'static str, String)>,
        from_next_step: bool,
    },
    Seated {
        address: Address,
        seat: Seat,
        start: Start,
    },
    Replaced {
        address: Address,
        seat: Seat,
    },
    Accepted {
        address: Address,
        placed: Placed,
        start: Start,
    },
    TurnedDown(Address),
    /// From this name.
    Renamed(String),
    Deleted,
    GmAdded(Address),
    GmRemoved(Address),
}

/// What was not kept of orders for later.
pub struct Planned {
    pub faults: Vec<Attempt>,
}

pub enum Vote {
    Counted {
        reply: Reply,
        proposes: bool,
    },
    /// It was the last vote.
    Carried,
    Lost,
}

/// Where a sign-up has left someone.
#[derive(Clone)]
pub enum Placed {
    Seated(Entrant),
    /// They had a seat, and have chosen again.
    Changed(Entrant),
    Waiting,
    WithGm(Wish),
}

/// Whether the last seat to be taken started the game.
#[derive(Clone, PartialEq)]
pub enum Start {
    NotYet,
    Started,
    Failed(Refusal),
}

/// What followed the closing of a step.
pub enum Closed {
    /// An outside engine is running it.
    Running,
    InReview,
    AsksGm,
    Ran,
}

/// A change to the rules' state, or to who is in the game.
pub struct Altered {
    pub what: String,
    pub ended_game: bool,
    /// The orders that it made impossible, as far as the GM may see them.
    pub struck: BTreeMap<Seat, Vec<Struck>>,
}

/// A seat's orders just after a request. It keeps the table, since a directive below them may run the step.
#[derive(Clone)]
pub struct OnFile {
    pub seat: Seat,
    pub table: Arc<dyn Table>,
    pub opening: Opening,
    pub draft: Draft,
    pub weighed: Weighed,
    pub is_awaited: bool,
}

impl Outcome {
    pub fn of(part: Part, text: &str, fate: Fate) -> Self {
        Self { entries: vec![Entry { part, text: text.into(), fate }], ..Self::default() }
    }

    pub fn add(&mut self, part: Part, text: &str, fate: Fate) {
        self.entries.push(Entry { part, text: text.into(), fate });
    }

    pub fn any(&self, fate: impl Fn(&Fate) -> bool) -> bool {
        self.entries.iter().any(|entry| fate(&entry.fate))
    }

    pub fn gist(&self) -> Gist {
        let is_of_orders = |entry: &Entry| entry.part == Part::Order || matches!(entry.fate, Fate::Done(Done::Noted));
        let is_empty = |on_file: &OnFile| on_file.weighed.judged.is_empty() && !on_file.draft.has_command();
        Gist {
            went_well: !self.is_amiss() && !self.on_file.as_ref().is_some_and(is_empty),
            is_only_of_orders: self.on_file.is_some() && self.entries.iter().all(is_of_orders),
            was_passed_on: self.any(|fate| matches!(fate, Fate::PassedOn(Relay::Letter { .. }))),
        }
    }

    pub fn is_refused(&self) -> bool {
        self.any(|fate| matches!(fate, Fate::Refused(_)))
    }

    /// Whether anything that looked like an attempt was passed over.
    pub fn is_amiss(&self) -> bool {
        self.any(Fate::is_amiss)
    }
}

impl Done {
    /// Whether it only answered a question.
    pub fn only_tells(&self) -> bool {
        use Done::*;
        matches!(
            self,
            PlayerHelp
                | PlayerStatus(_)
                | Count
                | Manual(_)
                | Lookup(_)
                | Reports { .. }
                | SignInLink
                | GmHelp
                | GmStatus
        )
    }
}

impl Altered {
    /// This and then another, as one.
    pub fn and(mut self, later: Self) -> Self {
        for (seat, orders) in later.struck {
            self.struck.entry(seat).or_default().extend(orders);
        }
        Self { what: format!("{} {}", self.what, later.what), ended_game: later.ended_game, ..self }
    }

    /// One that neither ended the game nor struck an order.
    pub fn quietly(what: String) -> Self {
        Self { what, ended_game: false, struck: BTreeMap::new() }
    }
}

impl Fate {
    pub fn is_amiss(&self) -> bool {
        match self {
            Self::Held(Wait::Resignation(_)) | Self::Filed | Self::Talk => false,
            Self::Held(_) | Self::Refused(_) | Self::Unread(_) => true,
            Self::PassedOn(delivery) => matches!(delivery, Relay::Letter { order: Some(_), .. }),
            Self::Done(Done::Planned(_, planned)) => !planned.faults.is_empty(),
            Self::Done(Done::FiledFor(outcome)) => outcome.is_amiss(),
            Self::Done(Done::Joined { unknown, start, .. }) => !unknown.is_empty() || matches!(start, Start::Failed(_)),
            Self::Done(Done::Seated { start, .. } | Done::Accepted { start, .. }) => matches!(start, Start::Failed(_)),
            Self::Done(_) => false,
        }
    }
}
