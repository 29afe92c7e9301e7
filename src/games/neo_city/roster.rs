//! Types of organisation (2), specialists (4), and the tables of what each adds.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::state::Gang;
use crate::engine::grammar::fold;
use crate::engine::words;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Type {
    Family,
    Pwmc,
    Syndicate,
    Vigilantes,
    Megachurch,
}

impl Type {
    pub const ALL: [Self; 5] = [Self::Family, Self::Pwmc, Self::Syndicate, Self::Vigilantes, Self::Megachurch];

    /// By its key, or as a creation sheet has it: "The Family", "Post-War Military Contractors (PWMC)".
    pub fn named(typed: &str) -> Result<Self, String> {
        let key = fold(typed);
        match key.strip_prefix("the").unwrap_or(&key).trim_end_matches('s') {
            "family" => Ok(Self::Family),
            "syndicate" => Ok(Self::Syndicate),
            "vigilante" => Ok(Self::Vigilantes),
            "megachurch" => Ok(Self::Megachurch),
            key if key.contains("pwmc") || key.ends_with("militarycontractor") => Ok(Self::Pwmc),
            _ => Err(words::unknown("type", typed, ["family", "pwmc", "syndicate", "vigilantes", "megachurch"])),
        }
    }

    pub fn full_title(self) -> &'static str {
        if self == Self::Pwmc { "Post-War Military Contractors (PWMC)" } else { self.title() }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Family => "Family",
            Self::Pwmc => "PWMC",
            Self::Syndicate => "Syndicate",
            Self::Vigilantes => "Vigilantes",
            Self::Megachurch => "Megachurch",
        }
    }
}

impl TryFrom<String> for Type {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        Self::named(&typed)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Specialist {
    Accountant,
    Banker,
    Recruiter,
    Captain,
    Policeman,
    PoliceChief,
    Lawyer,
    Judge,
    CommunityMember,
    Hacker,
    Hitman,
    RightHandMan,
}

/// A seat holds at most one specialist of each.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Money,
    Thugs,
    Police,
    Justice,
    Only(Specialist),
}

impl Specialist {
    pub const ALL: [Self; 12] = [
        Self::Accountant,
        Self::Banker,
        Self::Recruiter,
        Self::Captain,
        Self::Policeman,
        Self::PoliceChief,
        Self::Lawyer,
        Self::Judge,
        Self::CommunityMember,
        Self::Hacker,
        Self::Hitman,
        Self::RightHandMan,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Accountant => "Accountant",
            Self::Banker => "Banker",
            Self::Recruiter => "Recruiter",
            Self::Captain => "Captain",
            Self::Policeman => "Corrupt Policeman",
            Self::PoliceChief => "Corrupt Police Chief",
            Self::Lawyer => "Lawyer",
            Self::Judge => "Judge",
            Self::CommunityMember => "Community Member",
            Self::Hacker => "Hacker",
            Self::Hitman => "Hitman",
            Self::RightHandMan => "Right-Hand-Man",
        }
    }

    pub fn named(typed: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|specialist| specialist.name().eq_ignore_ascii_case(typed));
        found.ok_or_else(|| words::unknown("specialist", typed, Self::ALL.map(Self::name)))
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Accountant | Self::Banker => Kind::Money,
            Self::Recruiter | Self::Captain => Kind::Thugs,
            Self::Policeman | Self::PoliceChief => Kind::Police,
            Self::Lawyer | Self::Judge => Kind::Justice,
            _ => Kind::Only(self),
        }
    }

    /// "an Accountant", "a Judge".
    pub fn with_article(self) -> String {
        format!("{} {self}", if self == Self::Accountant { "an" } else { "a" })
    }
}

impl fmt::Display for Specialist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl From<Specialist> for &str {
    fn from(specialist: Specialist) -> Self {
        specialist.name()
    }
}

impl TryFrom<String> for Specialist {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        Self::named(&typed)
    }
}

/// A seat's specialists.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Roster(Vec<Specialist>);

impl Roster {
    pub fn iter(&self) -> impl Iterator<Item = Specialist> {
        self.0.iter().copied()
    }

    pub fn size(&self) -> i64 {
        self.0.len() as i64
    }

    pub fn has(&self, specialist: Specialist) -> bool {
        self.0.contains(&specialist)
    }

    /// Whoever holds the slot that this specialist would take.
    pub fn peer(&self, specialist: Specialist) -> Option<Specialist> {
        self.iter().find(|held| held.kind() == specialist.kind())
    }

    pub fn take_on(&mut self, specialist: Specialist) {
        self.0.retain(|held| held.kind() != specialist.kind());
        self.0.push(specialist);
    }

    pub fn lose(&mut self, specialist: Specialist) {
        self.0.retain(|held| *held != specialist);
    }
}

/// What can give a seat a bonus.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub enum Asset {
    Specialist(Specialist),
    Type(Type),
}

impl Asset {
    pub fn name(self) -> &'static str {
        match self {
            Self::Specialist(specialist) => specialist.name(),
            Self::Type(kind) => kind.title(),
        }
    }
}

impl TryFrom<String> for Asset {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let asset = Type::named(&typed).map(Self::Type).or_else(|_| Specialist::named(&typed).map(Self::Specialist))?;
        // House rules merge by key, so a second spelling would stand beside the first and not replace it.
        let spelling = match asset {
            Self::Specialist(specialist) => specialist.name().to_owned(),
            Self::Type(kind) => kind.title().to_lowercase(),
        };
        if typed == spelling { Ok(asset) } else { Err(format!("Write '{typed}' as '{spelling}'.")) }
    }
}

/// What each specialist or type adds to one figure.
#[derive(Deserialize)]
pub struct Bonuses(BTreeMap<Asset, i64>);

impl Bonuses {
    pub fn held_by(&self, gang: &Gang) -> impl Iterator<Item = (Asset, i64)> {
        self.0.iter().map(|(asset, amount)| (*asset, *amount)).filter(|(asset, _)| gang.has(*asset))
    }

    pub fn total(&self, gang: &Gang) -> i64 {
        self.held_by(gang).map(|(_, amount)| amount).sum()
    }

    pub fn of(&self, asset: Asset) -> i64 {
        self.0.get(&asset).copied().unwrap_or(0)
    }
}
