//! The city between two steps. It is saved in the shape of its facts (13).

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::orders::Task;
use super::settings::Settings;
use super::terms::{Commodity, Place, Post, Reward, Service, Skill, take};
use crate::engine::facts::blank;
use crate::engine::{Seat, words};

#[derive(Clone, Serialize, Deserialize)]
pub struct City {
    pub turn: u64,
    pub phase: Phase,
    pub winners: Vec<Seat>,
    pub seats: BTreeMap<Seat, Gang>,
    pub territories: BTreeMap<Place, Territory>,
    pub positions: BTreeMap<Place, Garrison>,
    /// The week's orders, while they wait for the GM's rulings. They are not facts.
    pub held: Vec<Task>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Orders,
    Rulings,
    Over,
}

/// A seat's character and stores.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gang {
    #[serde(with = "blank")]
    pub home: Option<Place>,
    /// Nowhere while it is a captive.
    #[serde(with = "blank")]
    pub at: Option<Place>,
    #[serde(with = "blank")]
    pub hq: Option<Place>,
    pub supplies: u64,
    pub power: u64,
    pub drama: u64,
    pub renown: u64,
    pub actions: u64,
    pub reserve: u64,
    pub skills: BTreeMap<Skill, u64>,
    pub spied: BTreeSet<Place>,
    pub infiltrating: bool,
    pub tested: bool,
    pub exposed: bool,
    pub haul: Haul,
    pub base: Base,
    #[serde(with = "blank")]
    pub captor: Option<Seat>,
    pub free_turn: u64,
    pub resigned: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Haul {
    pub supplies: u64,
    pub power: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Base {
    #[serde(with = "blank")]
    pub at: Option<Place>,
    pub henchmen: u64,
    pub seen_by: BTreeSet<Seat>,
}

/// Who holds a territory or a position, and with how many.
#[derive(Clone, Serialize, Deserialize)]
pub struct Garrison {
    #[serde(with = "blank")]
    pub owner: Option<Seat>,
    pub henchmen: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Territory {
    #[serde(flatten)]
    pub garrison: Garrison,
    pub commodity: Commodity,
    pub stock: u64,
    pub regen: u64,
    pub fort: u64,
    pub plot: Plot,
    pub favour: Favour,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plot {
    pub title: String,
    #[serde(with = "blank")]
    pub skill: Option<Skill>,
    pub difficulty: u64,
    #[serde(with = "blank")]
    pub reward: Option<Reward>,
    pub open: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Favour {
    #[serde(with = "blank")]
    pub seat: Option<Seat>,
    #[serde(with = "blank")]
    pub deed: Option<Service>,
}

impl Plot {
    /// A plot that a GM has made may name no skill.
    pub fn skill(&self) -> Skill {
        self.skill.unwrap_or(Skill::Subterfuge)
    }
}

impl Gang {
    pub fn skill(&self, skill: Skill) -> u64 {
        self.skills.get(&skill).copied().unwrap_or(0)
    }

    pub fn has_command(&self) -> bool {
        self.hq.is_some() || self.base.at.is_some()
    }

    pub fn is_awaited(&self) -> bool {
        self.captor.is_none() && !self.resigned
    }

    pub fn stands_in(&self, territory: &Place) -> bool {
        self.at.as_ref() == Some(territory)
    }

    pub fn has_base_in(&self, territory: &Place) -> bool {
        self.base.at.as_ref() == Some(territory)
    }

    pub fn cap(&self, settings: &Settings) -> u64 {
        self.supplies.saturating_mul(settings.cap_ratio)
    }

    /// Moves the character, which ends any infiltration and exposure (manual, sections 4 and 9).
    pub fn put(&mut self, territory: Option<&Place>) {
        self.at = territory.cloned();
        (self.infiltrating, self.tested, self.exposed, self.haul) = (false, false, false, Haul::default());
    }

    pub fn send_home(&mut self) {
        self.put(self.hq.clone().or(self.home.clone()).as_ref());
    }

    pub fn close_base(&mut self) {
        self.reserve += std::mem::take(&mut self.base).henchmen;
    }
}

impl City {
    pub fn gang(&self, seat: &Seat) -> Result<&Gang, String> {
        self.seats.get(seat).ok_or_else(|| words::unknown("seat", seat.as_str(), self.seats.keys().map(Seat::as_str)))
    }

    pub fn gang_mut(&mut self, seat: &Seat) -> Result<&mut Gang, String> {
        self.seats.get_mut(seat).ok_or_else(|| format!("No seat '{seat}'."))
    }

    pub fn territory(&self, name: &Place) -> Result<&Territory, String> {
        let known = self.territories.keys().map(Place::as_str);
        self.territories.get(name).ok_or_else(|| words::unknown("territory", name.as_str(), known))
    }

    pub fn territory_mut(&mut self, name: &Place) -> Result<&mut Territory, String> {
        self.territories.get_mut(name).ok_or_else(|| format!("No territory '{name}'."))
    }

    pub fn garrisons(&self) -> impl Iterator<Item = (&Place, &Garrison)> {
        self.territories.iter().map(|(name, territory)| (name, &territory.garrison)).chain(&self.positions)
    }

    pub fn garrison(&self, place: &Place) -> Option<&Garrison> {
        self.territories.get(place).map(|territory| &territory.garrison).or_else(|| self.positions.get(place))
    }

    pub fn garrison_mut(&mut self, place: &Place) -> Result<&mut Garrison, String> {
        let of_territory = self.territories.get_mut(place).map(|territory| &mut territory.garrison);
        of_territory.or(self.positions.get_mut(place)).ok_or_else(|| format!("No place '{place}'."))
    }

    pub fn owner(&self, place: &Place) -> Option<&Seat> {
        self.garrison(place)?.owner.as_ref()
    }

    pub fn owns(&self, seat: &Seat, place: &Place) -> bool {
        self.owner(place) == Some(seat)
    }

    /// The owner of a place, unless that is nobody or this seat.
    pub fn rival_in(&self, seat: &Seat, place: &Place) -> Option<&Seat> {
        self.owner(place).filter(|owner| *owner != seat)
    }

    pub fn territories_of<'a>(&'a self, seat: &'a Seat) -> impl Iterator<Item = &'a Place> {
        self.territories.iter().filter(|(_, it)| it.garrison.owner.as_ref() == Some(seat)).map(|(name, _)| name)
    }

    pub fn positions_of<'a>(&'a self, seat: &'a Seat) -> impl Iterator<Item = &'a Place> {
        self.positions.keys().filter(|name| self.owns(seat, name))
    }

    pub fn has_foothold(&self, seat: &Seat, territory: &Place) -> bool {
        self.owns(seat, territory) || self.gang(seat).is_ok_and(|gang| gang.infiltrating && gang.stands_in(territory))
    }

    /// Where `intruder` stands, if it is exposed to `owner` (manual, section 9).
    pub fn exposed_to(&self, intruder: &Seat, owner: &Seat) -> Option<&Place> {
        let gang = self.seats.get(intruder).filter(|gang| gang.exposed)?;
        gang.at.as_ref().filter(|at| self.rival_in(intruder, at) == Some(owner))
    }

    /// How many are at a post of the seat's: none if it is not the seat's.
    pub fn heads(&self, seat: &Seat, post: &Post) -> u64 {
        let heads = match post {
            Post::Garrison(place) => self.garrison(place).filter(|_| self.owns(seat, place)).map(|it| it.henchmen),
            Post::Base => self.seats.get(seat).map(|gang| gang.base.henchmen),
            Post::Reserve => self.seats.get(seat).map(|gang| gang.reserve),
        };
        heads.unwrap_or(0)
    }

    pub fn heads_mut(&mut self, seat: &Seat, post: &Post) -> Result<&mut u64, String> {
        Ok(match post {
            Post::Garrison(place) => &mut self.garrison_mut(place)?.henchmen,
            Post::Base => &mut self.gang_mut(seat)?.base.henchmen,
            Post::Reserve => &mut self.gang_mut(seat)?.reserve,
        })
    }

    /// Takes up to `wanted` henchmen away from a post of the seat's, and says how many came.
    pub fn withdraw(&mut self, seat: &Seat, post: &Post, wanted: u64) -> Result<u64, String> {
        let wanted = wanted.min(self.heads(seat, post));
        Ok(take(self.heads_mut(seat, post)?, wanted))
    }

    pub fn shift(&mut self, seat: &Seat, from: &Post, to: &Post, wanted: u64) -> Result<u64, String> {
        let moved = self.withdraw(seat, from, wanted)?;
        *self.heads_mut(seat, to)? += moved;
        Ok(moved)
    }

    /// The seat's garrison in a territory, or else its base there.
    pub fn post_in(&self, seat: &Seat, territory: &Place) -> Option<Post> {
        match self.owns(seat, territory) {
            true => Some(Post::Garrison(territory.clone())),
            false => self.seats.get(seat)?.has_base_in(territory).then_some(Post::Base),
        }
    }

    /// All of a seat's henchmen. Between weeks there are no crews.
    pub fn henchmen(&self, seat: &Seat) -> u64 {
        let own = self.garrisons().filter(|(_, garrison)| garrison.owner.as_ref() == Some(seat));
        let garrisoned: u64 = own.map(|(_, garrison)| garrison.henchmen).sum();
        garrisoned + self.heads(seat, &Post::Base) + self.heads(seat, &Post::Reserve)
    }

    pub fn upkeep(&self, settings: &Settings, seat: &Seat) -> u64 {
        settings.upkeep_base + settings.upkeep_territory * self.territories_of(seat).count() as u64
    }

    /// How many would desert if the week ended now.
    pub fn unfed(&self, settings: &Settings, seat: &Seat) -> u64 {
        let left = self.seats.get(seat).map_or(0, |gang| gang.supplies.saturating_sub(self.upkeep(settings, seat)));
        self.henchmen(seat).saturating_sub(left.saturating_mul(settings.cap_ratio))
    }

    /// The territory of the seat's HQ, if it is the seat's own and has no garrison.
    pub fn unguarded_hq(&self, seat: &Seat) -> Option<&Place> {
        let hq = self.seats.get(seat)?.hq.as_ref()?;
        self.garrison(hq).filter(|garrison| garrison.henchmen == 0 && self.owns(seat, hq)).map(|_| hq)
    }

    pub fn score(&self, settings: &Settings, seat: &Seat) -> u64 {
        settings.score_territory * self.territories_of(seat).count() as u64
            + settings.score_position * self.positions_of(seat).count() as u64
            + self.seats.get(seat).map_or(0, |gang| gang.renown)
    }

    /// The schemes and bargains that wait for the GM.
    pub fn questions(&self) -> impl Iterator<Item = &Task> {
        self.held.iter().filter(|task| self.phase == Phase::Rulings && task.action.deed.needs_ruling())
    }
}
