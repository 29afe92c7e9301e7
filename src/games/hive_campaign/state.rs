//! The campaign, in the shape of its facts (9).

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::map::Hex;
use super::results::{Outcome, Report};
use super::roster::Roster;
use super::sites::Site;
use crate::engine::facts::blank;
use crate::engine::{Seat, words};

#[derive(Clone, Serialize, Deserialize)]
pub struct Campaign {
    pub round: u32,
    /// The last D66, which governs this round.
    pub event: u32,
    pub phase: Phase,
    pub hexes: BTreeMap<Hex, Territory>,
    pub seats: BTreeMap<Seat, Gang>,
    /// Each is named after the first of its two gangs.
    pub battles: BTreeMap<Seat, Battle>,
}

/// The step that is open (4.1).
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Place,
    Challenge,
    Choose,
    Battle,
    Verdict,
    Income,
    #[serde(rename = "")]
    Over,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Territory {
    #[serde(with = "blank")]
    pub owner: Option<Seat>,
    #[serde(with = "blank")]
    pub kind: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gang {
    #[serde(with = "blank")]
    pub home: Option<Hex>,
    pub outlaw: bool,
    pub resigned: bool,
    pub contacts: Vec<Contact>,
    #[serde(with = "blank")]
    pub last_opponent: Option<Seat>,
    #[serde(with = "blank")]
    pub result: Option<Report>,
    #[serde(flatten)]
    pub roster: Roster,
    pub downed: u32,
    pub to_place: u32,
    pub byes: u32,
    pub credits: i64,
    pub gross: i64,
    pub profit: i64,
    pub starving: u32,
}

/// As a fact it is `Settlement/kind`. Contacts sort in name order.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Contact {
    pub settlement: String,
    pub kind: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Battle {
    pub rival: Seat,
    pub roll: u32,
    #[serde(with = "blank")]
    pub chooser: Option<Seat>,
    pub grudge: bool,
    #[serde(with = "blank")]
    pub site: Option<Site>,
    #[serde(with = "blank")]
    pub scenario: Option<String>,
    #[serde(with = "blank")]
    pub outcome: Option<Outcome>,
    #[serde(with = "blank")]
    pub winner: Option<Seat>,
    pub capture: bool,
}

/// A battle with its name, as one of its two gangs sees it.
#[derive(Clone, Copy)]
pub struct Engagement<'a> {
    pub name: &'a Seat,
    pub battle: &'a Battle,
    pub opponent: &'a Seat,
}

impl Campaign {
    pub fn gang(&self, seat: &Seat) -> Result<&Gang, String> {
        self.seats.get(seat).ok_or_else(|| words::unknown("gang", seat.as_str(), self.seats.keys().map(Seat::as_str)))
    }

    pub fn gang_mut(&mut self, seat: &Seat) -> Result<&mut Gang, String> {
        self.seats.get_mut(seat).ok_or_else(|| words::unknown("gang", seat.as_str(), []))
    }

    /// The gangs that have not resigned, in name order.
    pub fn active(&self) -> impl Iterator<Item = (&Seat, &Gang)> {
        self.seats.iter().filter(|(_, gang)| !gang.resigned)
    }

    pub fn rating(&self, seat: &Seat) -> u32 {
        self.seats.get(seat).map_or(0, |gang| gang.roster.rating)
    }

    pub fn owner(&self, hex: Hex) -> Option<&Seat> {
        self.hexes.get(&hex)?.owner.as_ref()
    }

    pub fn set_owner(&mut self, hex: Hex, owner: Option<&Seat>) {
        self.hexes.entry(hex).and_modify(|territory| territory.owner = owner.cloned());
    }

    pub fn kind_at(&self, hex: Hex) -> Option<&str> {
        self.hexes.get(&hex)?.kind.as_deref()
    }

    pub fn is_unowned(&self, hex: Hex) -> bool {
        self.hexes.get(&hex).is_some_and(|territory| territory.owner.is_none())
    }

    pub fn is_home(&self, hex: Hex) -> bool {
        self.seats.values().any(|gang| gang.home == Some(hex))
    }

    /// In map order.
    pub fn territories(&self, seat: &Seat) -> impl Iterator<Item = Hex> {
        self.hexes.iter().filter(move |(_, territory)| territory.owner.as_ref() == Some(seat)).map(|(hex, _)| *hex)
    }

    /// The unowned territories that are adjacent to one of the gang's own.
    pub fn frontier(&self, seat: &Seat) -> BTreeSet<Hex> {
        self.territories(seat).flat_map(Hex::neighbours).filter(|hex| self.is_unowned(*hex)).collect()
    }

    pub fn engagement(&self, seat: &Seat) -> Option<Engagement<'_>> {
        let (name, battle) = self.battles.iter().find(|(name, battle)| *name == seat || battle.rival == *seat)?;
        Some(Engagement { name, battle, opponent: if name == seat { &battle.rival } else { name } })
    }

    pub fn battle_mut(&mut self, name: &Seat) -> Result<&mut Battle, String> {
        self.battles.get_mut(name).ok_or_else(|| words::unknown("battle", name.as_str(), []))
    }
}

impl Gang {
    /// In name order.
    pub fn contacts_in(&self, settlement: &str) -> Vec<Contact> {
        let mut found: Vec<Contact> =
            self.contacts.iter().filter(|its| its.settlement == settlement).cloned().collect();
        found.sort();
        found
    }

    pub fn gain(&mut self, contact: Contact) {
        self.contacts.push(contact);
        self.contacts.sort();
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Ord for Contact {
    fn cmp(&self, other: &Self) -> Ordering {
        let name = |contact: &Self| (contact.to_string().to_lowercase(), contact.to_string());
        name(self).cmp(&name(other))
    }
}

impl PartialOrd for Contact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Contact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.settlement, self.kind)
    }
}

impl From<Contact> for String {
    fn from(contact: Contact) -> Self {
        contact.to_string()
    }
}

impl TryFrom<String> for Contact {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parts =
            text.split_once('/').ok_or_else(|| format!("'{text}' is not a contact, written Settlement/kind"))?;
        Ok(Self { settlement: parts.0.into(), kind: parts.1.into() })
    }
}
