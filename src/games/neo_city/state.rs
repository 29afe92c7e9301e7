//! The state, which serialises in the shape of its facts (11).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::map::District;
use super::purse::Purse;
use super::roster::{Asset, Roster, Type};
use crate::engine::{Seat, facts, words};

#[derive(Clone, Serialize, Deserialize)]
pub struct City {
    pub turn: i64,
    pub over: bool,
    pub winners: Vec<Seat>,
    pub seats: BTreeMap<Seat, Gang>,
    pub districts: BTreeMap<Arc<str>, Turf>,
}

/// A seat's organisation.
#[derive(Clone, Serialize, Deserialize)]
pub struct Gang {
    pub name: Arc<str>,
    #[serde(rename = "type")]
    pub kind: Type,
    pub color: Arc<str>,
    pub home: Arc<str>,
    pub funds: i64,
    pub thugs: i64,
    pub notoriety: i64,
    pub actions: i64,
    pub specialists: Roster,
    #[serde(with = "facts::blank")]
    pub deal: Option<Seat>,
    pub broken_deals: BTreeSet<Seat>,
    pub alive: bool,
}

/// Who holds a district.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Turf {
    #[serde(with = "facts::blank")]
    pub owner: Option<Seat>,
    pub influence: BTreeSet<Seat>,
    pub bombed: bool,
}

impl Gang {
    pub fn purse(&self) -> Purse {
        Purse { funds: self.funds, thugs: self.thugs }
    }

    pub fn has(&self, asset: Asset) -> bool {
        match asset {
            Asset::Specialist(specialist) => self.specialists.has(specialist),
            Asset::Type(kind) => self.kind == kind,
        }
    }

    pub fn lives_in(&self, district: &District) -> bool {
        self.home == district.name
    }
}

impl Turf {
    pub fn is_owned_by(&self, seat: &Seat) -> bool {
        self.owner.as_ref() == Some(seat)
    }
}

impl City {
    pub fn gang(&self, seat: &Seat) -> Result<&Gang, String> {
        let unknown = || words::unknown("seat", seat.as_str(), self.seats.keys().map(Seat::as_str));
        self.seats.get(seat).ok_or_else(unknown)
    }

    /// What reports call a seat.
    pub fn name<'a>(&'a self, seat: &'a Seat) -> &'a str {
        self.seats.get(seat).map_or(seat.as_str(), |gang| &gang.name)
    }

    pub fn living(&self) -> impl Iterator<Item = (&Seat, &Gang)> {
        self.seats.iter().filter(|(_, gang)| gang.alive)
    }

    pub fn is_alive(&self, seat: &Seat) -> bool {
        self.seats.get(seat).is_some_and(|gang| gang.alive)
    }

    pub fn turf(&self, district: &District) -> &Turf {
        static VACANT: Turf = Turf { owner: None, influence: BTreeSet::new(), bombed: false };
        self.districts.get(&district.name).unwrap_or(&VACANT)
    }

    pub fn turf_mut(&mut self, district: &District) -> &mut Turf {
        self.districts.entry(district.name.clone()).or_default()
    }

    pub fn owner(&self, district: &District) -> Option<(&Seat, &Gang)> {
        self.seats.get_key_value(self.turf(district).owner.as_ref()?)
    }

    pub fn count_districts(&self, seat: &Seat) -> usize {
        self.districts.values().filter(|turf| turf.is_owned_by(seat)).count()
    }

    pub fn holds_home(&self, seat: &Seat, gang: &Gang) -> bool {
        self.districts.get(&gang.home).is_some_and(|turf| turf.is_owned_by(seat))
    }

    /// Ends a seat's deal on both sides, and gives the partner.
    pub fn end_deal(&mut self, seat: &Seat) -> Option<Seat> {
        for gang in self.seats.values_mut() {
            gang.deal.take_if(|partner| partner == seat);
        }
        self.seats.get_mut(seat)?.deal.take()
    }

    pub fn strike_deal(&mut self, one: &Seat, other: &Seat) {
        for (seat, partner) in [(one, other), (other, one)] {
            if let Some(gang) = self.seats.get_mut(seat) {
                gang.deal = Some(partner.clone());
            }
        }
    }

    /// Puts a seat out (6.7), and gives the districts that it leaves unowned.
    pub fn put_out(&mut self, seat: &Seat) -> Vec<Arc<str>> {
        self.end_deal(seat);
        if let Some(gang) = self.seats.get_mut(seat) {
            gang.alive = false;
        }
        let mut freed = Vec::new();
        for (name, turf) in &mut self.districts {
            turf.influence.remove(seat);
            freed.extend(turf.owner.take_if(|owner| owner == seat).map(|_| name.clone()));
        }
        freed
    }
}
