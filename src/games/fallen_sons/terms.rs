//! The game's small nouns: places, goods, skills, rewards and favours (4).

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::engine::words::Worded;
use crate::engine::{Seat, facts, words};

/// The name of a territory or a tactical position. It matches and sorts as a seat's does, ignoring case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Place(Seat);

impl Place {
    pub fn new(name: &str) -> Self {
        Self(Seat::new(name))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Commodity {
    Supplies,
    Power,
    Henchmen,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Skill {
    Combat,
    Speed,
    Stealth,
    Awareness,
    Social,
    Subterfuge,
}

/// What a reward is paid in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Prize {
    Supplies,
    Power,
    Henchmen,
    Drama,
    Renown,
    Actions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mischief {
    Sow,
    Convert,
    Sabotage,
    Spoil,
    Raid,
    Steal,
}

impl Worded for Commodity {
    const NOUN: &str = "commodity";
}

impl Worded for Skill {
    const NOUN: &str = "skill";
}

impl Worded for Prize {
    const NOUN: &str = "reward";
}

impl Worded for Mischief {
    const NOUN: &str = "order";
}

impl From<Commodity> for Prize {
    fn from(commodity: Commodity) -> Self {
        match commodity {
            Commodity::Supplies => Self::Supplies,
            Commodity::Power => Self::Power,
            Commodity::Henchmen => Self::Henchmen,
        }
    }
}

impl Prize {
    /// As a sentence has it: "1 henchman", "8 supplies".
    pub fn count(self, amount: u64) -> String {
        match self {
            Self::Supplies => words::count_of(amount, "supply", "supplies"),
            Self::Henchmen => henchmen(amount),
            Self::Power | Self::Renown => format!("{amount} {self}"),
            Self::Drama => words::count(amount, "drama point"),
            Self::Actions => format!("{amount} extra AP next turn"),
        }
    }
}

pub fn henchmen(heads: u64) -> String {
    words::count_of(heads, "henchman", "henchmen")
}

/// As a fact or a setting it is `"8 supplies"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Reward {
    pub amount: u64,
    pub prize: Prize,
}

impl Reward {
    pub fn in_words(self) -> String {
        self.prize.count(self.amount)
    }
}

impl fmt::Display for Reward {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.amount, self.prize)
    }
}

impl From<Reward> for String {
    fn from(reward: Reward) -> Self {
        reward.to_string()
    }
}

impl TryFrom<String> for Reward {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let faulty = || format!("'{text}' is not a reward, such as \"8 supplies\", of 1 to a million");
        let (amount, prize) = text.trim().split_once(' ').ok_or_else(faulty)?;
        let amount = amount.parse().ok().filter(|amount| (1..=facts::LARGEST_NUMBER as u64).contains(amount));
        Ok(Self { amount: amount.ok_or_else(faulty)?, prize: Prize::read(prize.trim())? })
    }
}

/// What a boss can be brought to do. As a fact it is `"2 power"`, `"attack Rookery"` or `"spy Rookery"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Service {
    Give(Reward),
    Attack(Place),
    Spy(Place),
}

impl Service {
    /// To follow "will".
    pub fn in_words(&self) -> String {
        match self {
            Self::Give(reward) => format!("give you {}", reward.in_words()),
            Self::Attack(target) => format!("attack {target}"),
            Self::Spy(target) => format!("spy on {target}"),
        }
    }
}

impl From<Service> for String {
    fn from(service: Service) -> Self {
        match service {
            Service::Give(reward) => reward.to_string(),
            Service::Attack(target) => format!("attack {target}"),
            Service::Spy(target) => format!("spy {target}"),
        }
    }
}

impl TryFrom<String> for Service {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim().split_once(' ') {
            Some(("attack", target)) => Ok(Self::Attack(Place::new(target.trim()))),
            Some(("spy", target)) => Ok(Self::Spy(Place::new(target.trim()))),
            _ => text.try_into().map(Self::Give),
        }
    }
}

/// Where henchmen can be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Post {
    Garrison(Place),
    Base,
    Reserve,
}

impl Post {
    pub fn in_words(&self) -> String {
        match self {
            Self::Garrison(place) => place.to_string(),
            Self::Base | Self::Reserve => format!("your {self}"),
        }
    }
}

impl fmt::Display for Post {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Garrison(place) => place.fmt(f),
            Self::Base => f.write_str("base"),
            Self::Reserve => f.write_str("reserve"),
        }
    }
}

/// Takes up to `wanted` out of a stock, and says how much that was (manual, section 4).
pub fn take(stock: &mut u64, wanted: u64) -> u64 {
    let taken = wanted.min(*stock);
    *stock -= taken;
    taken
}
