//! Orders as types (6), and as a player would write them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::rulings::Answer;
use super::terms::{Commodity, Mischief, Place, Post, Skill};
use crate::engine::Seat;

pub enum Order {
    Action(Action),
    Answer(Answer),
}

/// A player's order, with its options.
#[derive(Clone, Serialize, Deserialize)]
pub struct Action {
    pub deed: Deed,
    /// The force of a fight, or a crew.
    pub with: Option<u64>,
    pub power: u64,
    pub supplies: u64,
    pub day: Option<u64>,
    pub via: Vec<Place>,
    pub safe: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    Send {
        heads: u64,
        from: Post,
        to: Place,
    },
    Release(Seat),
    Defend(Place),
    DefendHq,
    Counterspy(Place),
    Ambush(Seat),
    Resist,
    Move(Place),
    Draw {
        from: Place,
        by_henchmen: bool,
    },
    Trade {
        amount: u64,
        sold: Commodity,
        bought: Commodity,
    },
    Recruit,
    Consolidate {
        power: u64,
        within: Place,
    },
    Hq(Place),
    Flee {
        to: Place,
        drama: bool,
    },
    Attack {
        target: Place,
        from: Post,
    },
    Assault(Seat),
    Assist {
        ally: Seat,
        at: Place,
    },
    Plot(Place),
    Scheme {
        within: Place,
        skill: Skill,
        text: String,
    },
    /// A bargain with the boss of a territory's locals.
    Sway {
        boss: Place,
        text: String,
    },
    Bargain {
        rival: Seat,
        text: String,
    },
    Spy(Place),
    Flush {
        intruder: Seat,
        to: Place,
    },
    Capture(Seat),
    Infiltrate(Place),
    Base {
        heads: u64,
        from: Post,
    },
    Mischief(Mischief),
    Extract {
        to: Place,
        loud: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Timing {
    Start,
    Standing,
    Day(u64),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    First,
    AsWritten,
    Last,
}

/// An accepted order, with all that is fixed as the turn opens.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub seat: Seat,
    /// Such as `red.2`.
    pub label: String,
    pub line: String,
    pub action: Action,
    pub timing: Timing,
    /// The territory that the character must go to.
    pub place: Option<Place>,
    pub cost: u64,
}

impl Order {
    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Self::Answer(answer) => Some(answer),
            Self::Action(_) => None,
        }
    }
}

impl From<Deed> for Action {
    fn from(deed: Deed) -> Self {
        Self { deed, with: None, power: 0, supplies: 0, day: None, via: Vec::new(), safe: false }
    }
}

impl Task {
    /// Among orders of the same timing: assists go before the rest, and a flight after the other start orders (manual, section 5).
    pub fn rank(&self) -> Rank {
        match self.action.deed {
            Deed::Assist { .. } => Rank::First,
            Deed::Flee { drama: true, .. } => Rank::Last,
            _ => Rank::AsWritten,
        }
    }
}

impl Deed {
    /// `None` for a dated order.
    pub fn undated(&self) -> Option<Timing> {
        match self {
            Self::Send { .. } | Self::Release(_) | Self::Flee { drama: true, .. } => Some(Timing::Start),
            Self::Defend(_) | Self::DefendHq | Self::Counterspy(_) | Self::Ambush(_) | Self::Resist => {
                Some(Timing::Standing)
            }
            _ => None,
        }
    }

    pub fn needs_ruling(&self) -> bool {
        matches!(self, Self::Scheme { .. } | Self::Sway { .. } | Self::Bargain { .. })
    }

    pub fn takes_crew(&self) -> bool {
        matches!(self, Self::Plot(_) | Self::Scheme { .. } | Self::Capture(_))
    }

    /// The other seat that the order names.
    pub fn rival(&self) -> Option<&Seat> {
        match self {
            Self::Release(seat) | Self::Ambush(seat) | Self::Assault(seat) | Self::Capture(seat) => Some(seat),
            Self::Assist { ally: seat, .. } | Self::Bargain { rival: seat, .. } => Some(seat),
            Self::Flush { intruder, .. } => Some(intruder),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Scheme { text, .. } | Self::Sway { text, .. } | Self::Bargain { text, .. } => Some(text),
            _ => None,
        }
    }
}

impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |given: &bool, word| if *given { word } else { "" };
        match self {
            Self::Send { heads, from, to } => write!(f, "send {heads} from {from} to {to}"),
            Self::Release(seat) => write!(f, "release {seat}"),
            Self::Defend(place) => write!(f, "defend {place}"),
            Self::DefendHq => write!(f, "defend hq"),
            Self::Counterspy(territory) => write!(f, "counterspy {territory}"),
            Self::Ambush(seat) => write!(f, "ambush {seat}"),
            Self::Resist => write!(f, "resist"),
            Self::Move(territory) => write!(f, "move {territory}"),
            Self::Draw { from, by_henchmen } => write!(f, "draw {from}{}", word(by_henchmen, " by henchmen")),
            Self::Trade { amount, sold, bought } => write!(f, "trade {amount} {sold} for {bought}"),
            Self::Recruit => write!(f, "recruit"),
            Self::Consolidate { power, within } => write!(f, "consolidate {power} in {within}"),
            Self::Hq(territory) => write!(f, "hq {territory}"),
            Self::Flee { to, drama } => write!(f, "flee to {to}{}", word(drama, " drama")),
            Self::Attack { target, from } => write!(f, "attack {target} from {from}"),
            Self::Assault(seat) => write!(f, "assault {seat}"),
            Self::Assist { ally, at } => write!(f, "assist {ally} at {at}"),
            Self::Plot(territory) => write!(f, "plot {territory}"),
            Self::Scheme { within, skill, .. } => write!(f, "scheme {within} using {skill}"),
            Self::Sway { boss, .. } => write!(f, "bargain with {boss}"),
            Self::Bargain { rival, .. } => write!(f, "bargain with {rival}"),
            Self::Spy(territory) => write!(f, "spy {territory}"),
            Self::Flush { intruder, to } => write!(f, "flush {intruder} to {to}"),
            Self::Capture(seat) => write!(f, "capture {seat}"),
            Self::Infiltrate(territory) => write!(f, "infiltrate {territory}"),
            Self::Base { heads: 0, .. } => write!(f, "base"),
            Self::Base { heads, from } => write!(f, "base {heads} from {from}"),
            Self::Mischief(Mischief::Sow) => write!(f, "sow discord"),
            Self::Mischief(mischief) => write!(f, "{mischief}"),
            Self::Extract { to, loud } => write!(f, "extract to {to}{}", word(loud, " loud")),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.deed)?;
        let amounts = [
            ("with", self.with.unwrap_or(0)),
            ("power", self.power),
            ("supplies", self.supplies),
            ("day", self.day.unwrap_or(0)),
        ];
        for (option, amount) in amounts.iter().filter(|(_, amount)| *amount > 0) {
            write!(f, " {option} {amount}")?;
        }
        for (index, stop) in self.via.iter().enumerate() {
            write!(f, "{} {stop}", if index == 0 { " via" } else { "" })?;
        }
        f.write_str(if self.safe { " safe" } else { "" })?;
        self.deed.text().iter().try_for_each(|text| write!(f, ": {text}"))
    }
}
