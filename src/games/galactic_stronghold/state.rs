//! The galaxy: seats, worlds, alliances and routes. It serialises in the shape of its facts (9).

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::names::{Alliance, Route, WorldName};
use super::settings::Start;
use crate::engine::{Seat, facts, words};

#[derive(Clone, Serialize, Deserialize)]
pub struct Galaxy {
    pub day: u32,
    pub over: bool,
    pub winners: Vec<Seat>,
    pub alliances: BTreeSet<Alliance>,
    pub routes: BTreeSet<Route>,
    pub seats: BTreeMap<Seat, Player>,
    pub worlds: BTreeMap<WorldName, World>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Player {
    pub role: Role,
    pub exp: u32,
    pub licence: bool,
    pub preference: bool,
    pub jailed: bool,
    pub resigned: bool,
    pub out: bool,
    pub declarations: BTreeSet<WorldName>,
    /// The seats whose offer of alliance this one may answer today.
    pub offers: BTreeSet<Seat>,
    /// Its first world, unless that is named after the seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub home: Option<WorldName>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub kind: Kind,
    pub status: Status,
    #[serde(with = "facts::blank")]
    pub owner: Option<Seat>,
    pub military: u32,
    pub trading: u32,
    pub police: u32,
    pub population: u32,
    pub caravans: u32,
    pub multi: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Warring,
    Trading,
    Guerilla,
    Taskforce,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Warring,
    Trading,
    Camp,
    Fleet,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Inhabited,
    Empty,
    Abandoned,
    Destroyed,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Warring, Self::Trading, Self::Guerilla, Self::Taskforce];

    pub fn kind(self) -> Kind {
        match self {
            Self::Warring => Kind::Warring,
            Self::Trading => Kind::Trading,
            Self::Guerilla => Kind::Camp,
            Self::Taskforce => Kind::Fleet,
        }
    }
}

impl Kind {
    pub fn is_planet(self) -> bool {
        matches!(self, Self::Warring | Self::Trading)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warring => "warring planet",
            Self::Trading => "trading planet",
            Self::Camp => "guerilla camp",
            Self::Fleet => "task force fleet",
        })
    }
}

impl Player {
    pub fn is_awaited(&self) -> bool {
        !(self.out || self.resigned || self.jailed)
    }
}

impl World {
    /// With no owner, and every number 0.
    pub fn bare(kind: Kind, status: Status) -> Self {
        Self { kind, status, owner: None, military: 0, trading: 0, police: 0, population: 0, caravans: 0, multi: false }
    }

    pub fn founded(kind: Kind, owner: &Seat, start: &Start) -> Self {
        let &Start { military, trading, police, population, caravans, .. } = start;
        let owner = Some(owner.clone());
        Self { kind, status: Status::Inhabited, owner, military, trading, police, population, caravans, multi: false }
    }

    pub fn belongs_to(&self, seat: &Seat) -> bool {
        self.owner.as_ref() == Some(seat)
    }

    /// Whether it takes a licence to attack it (6.1).
    pub fn is_protected(&self) -> bool {
        self.kind == Kind::Trading && !self.multi
    }

    pub fn is_inhabited_planet(&self) -> bool {
        self.kind.is_planet() && self.status == Status::Inhabited
    }
}

impl Galaxy {
    pub fn player(&self, seat: &Seat) -> Result<&Player, String> {
        self.seats.get(seat).ok_or_else(|| words::unknown("seat", seat.as_str(), self.seats.keys().map(Seat::as_str)))
    }

    pub fn player_mut(&mut self, seat: &Seat) -> Result<&mut Player, String> {
        self.seats.get_mut(seat).ok_or_else(|| words::unknown("seat", seat.as_str(), []))
    }

    pub fn world(&self, name: &WorldName) -> Result<&World, String> {
        let names = || self.worlds.keys().map(WorldName::as_str);
        self.worlds.get(name).ok_or_else(|| words::unknown("world", name.as_str(), names()))
    }

    pub fn world_mut(&mut self, name: &WorldName) -> Result<&mut World, String> {
        self.worlds.get_mut(name).ok_or_else(|| words::unknown("world", name.as_str(), []))
    }

    pub fn worlds_of(&self, seat: &Seat) -> impl Iterator<Item = (&WorldName, &World)> {
        self.worlds.iter().filter(move |(_, world)| world.belongs_to(seat))
    }

    /// The world that a seat began with, whoever has it now.
    pub fn home(&self, seat: &Seat) -> WorldName {
        self.seats.get(seat).and_then(|player| player.home.clone()).unwrap_or_else(|| WorldName::after(seat))
    }

    /// The world that acts when an order names none (3.4).
    pub fn capital(&self, seat: &Seat) -> Option<&WorldName> {
        let names = || self.worlds_of(seat).map(|(name, _)| name);
        names().find(|name| **name == self.home(seat)).or_else(|| names().next())
    }

    pub fn planets(&self, seat: &Seat) -> usize {
        self.worlds_of(seat).filter(|(_, world)| world.kind.is_planet()).count()
    }

    pub fn population(&self, seat: &Seat) -> u64 {
        self.worlds_of(seat).map(|(_, world)| u64::from(world.population)).sum()
    }

    pub fn allied(&self, one: &Seat, other: &Seat) -> bool {
        self.alliances.contains(&Alliance::of(one, other))
    }

    pub fn is_allys(&self, seat: &Seat, world: &World) -> bool {
        world.owner.as_ref().is_some_and(|owner| self.allied(seat, owner))
    }

    /// The worlds that an open route joins to this one.
    pub fn routes_from(&self, name: &WorldName) -> impl Iterator<Item = &WorldName> {
        self.routes.iter().filter_map(move |route| route.beyond(name))
    }
}
