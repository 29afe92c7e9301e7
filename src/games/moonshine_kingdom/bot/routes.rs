//! How a bot gets its Mobsters and barrels where it wants them.

use std::cmp::Reverse;

use super::super::choices::Chair;
use super::super::city::{District, PerDistrict, Venue};
use super::super::pieces::{Barrels, Crew, Liquor};
use super::super::plays::{Play, Trip, Way};

/// Further than any two Districts lie apart.
const FAR: u32 = 20;
pub const RUNNER: Crew = Crew { runners: 1, boss: false };

/// The moves from each District to the nearest goal, by Safe Districts.
pub struct Distances(PerDistrict<Option<u32>>);

impl Distances {
    pub fn from(&self, district: District) -> u32 {
        self.0[district].unwrap_or(FAR)
    }

    /// The District one move nearer, if there is one.
    pub fn next(&self, district: District) -> Option<District> {
        district.connected().find(|next| self.from(*next) + 1 == self.from(district))
    }
}

impl Chair<'_> {
    pub fn distances(self, goals: &[District]) -> Distances {
        let mut moves = PerDistrict::<Option<u32>>::default();
        let mut frontier = goals.to_vec();
        let mut unreached: Vec<District> =
            District::all().filter(|next| !goals.contains(next) && self.kingdom.is_safe(self.seat, *next)).collect();
        for distance in 0..FAR {
            frontier.iter().for_each(|district| moves[*district] = Some(distance));
            frontier = unreached.extract_if(.., |next| frontier.iter().any(|near| near.connects(*next))).collect();
            if frontier.is_empty() {
                break;
            }
        }
        Distances(moves)
    }

    /// A Speakeasy that it Controls.
    pub fn is_outlet(self, district: District) -> bool {
        district.venue() == Venue::Speakeasy && self.me.controls(district)
    }

    pub fn stock(self, district: District) -> Barrels {
        if self.me.controls(district) { self.kingdom.districts[district] } else { Barrels::default() }
    }

    pub fn all_stock(self) -> Barrels {
        let mut all = Barrels::default();
        self.me.turf().for_each(|district| all += self.stock(district));
        all
    }

    pub fn trip(self, way: Way, from: District, to: District, crew: Crew, barrels: Barrels) -> Option<Play> {
        Some(Play::Go(Trip::new(way, from, to, crew, barrels))).filter(|play| self.may(play))
    }

    /// Takes a District's barrels one move towards a goal, with a Runner to keep them its own.
    pub fn carry(self, from: District, goals: &[District]) -> Option<Play> {
        let (stock, most) = (self.stock(from), self.settings.signature_limit);
        let dug = |to: &District| self.trip(Way::Tunnel, from, *to, Crew::default(), stock.up_to(most, Liquor::Rum));
        goals.iter().filter(|to| !from.connects(**to)).find_map(dug).or_else(|| {
            let to = self.distances(goals).next(from)?;
            let escort = if self.me.controls(to) { Crew::default() } else { self.me.crew(from).losses(1) };
            (self.me.controls(to) || !escort.is_empty()).then(|| self.trip(Way::Move, from, to, escort, stock))?
        })
    }

    /// Brings more barrels to one of these Districts.
    pub fn gather(self, goals: &[District], counted: impl Fn(Barrels) -> u32) -> Option<Play> {
        let fullest =
            goals.iter().filter(|goal| counted(self.stock(**goal)) > 0).max_by_key(|goal| counted(self.stock(**goal)));
        let goals = fullest.map_or(goals, std::slice::from_ref);
        let mut sources: Vec<District> =
            self.me.turf().filter(|from| !goals.contains(from) && counted(self.stock(*from)) > 0).collect();
        sources.sort_by_key(|from| Reverse(counted(self.stock(*from))));
        sources.into_iter().find_map(|from| self.carry(from, goals))
    }

    /// Sends the nearest Runner towards one of these Districts.
    pub fn scout(self, goals: &[District]) -> Option<Play> {
        let distances = self.distances(goals);
        let crews = self.me.turf().filter(|from| self.me.runners[*from] > 0 && !goals.contains(from));
        let from = crews.min_by_key(|from| (distances.from(*from), Reverse(self.me.runners[*from])))?;
        self.march(from, RUNNER, goals)
    }

    pub fn march(self, from: District, crew: Crew, goals: &[District]) -> Option<Play> {
        let sailed = goals.iter().find_map(|to| self.trip(Way::Skiff, from, *to, crew, Barrels::default()));
        sailed.or_else(|| self.trip(Way::Move, from, self.distances(goals).next(from)?, crew, Barrels::default()))
    }
}
