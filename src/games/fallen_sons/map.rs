//! The plan of the city: what borders what, and what each territory starts with (3).

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::grammar::is_keyword;
use super::terms::{Commodity, Place, Reward, Skill};
use crate::engine::board::Point;
use crate::engine::{Seat, require, settings, words};

const MOST_TERRITORIES: usize = 200;

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Map(pub BTreeMap<Place, Site>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    pub commodity: Commodity,
    pub stock: u64,
    #[serde(default)]
    pub regen: u64,
    pub locals: u64,
    #[serde(default)]
    pub neighbours: BTreeSet<Place>,
    pub position: Option<Place>,
    pub plot: Option<Opportunity>,
    pub at: Option<Point>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opportunity {
    pub title: String,
    pub skill: Skill,
    pub difficulty: u64,
    pub reward: Reward,
}

impl Map {
    /// Checks the names, and lists each border on both sides in the map's own spelling.
    pub fn complete(&mut self) -> Result<(), String> {
        require!(self.0.len() <= MOST_TERRITORIES, "map can have at most {MOST_TERRITORIES} territories.");
        settings::check_names("map", self.places().map(Place::as_str))?;
        for place in self.places() {
            let usable = Seat::parse(place.as_str()).is_ok() && !is_keyword(place.as_str());
            require!(usable, "map: '{place}' cannot be a name. Use one word that orders do not use for anything else.");
        }
        let mut borders = Vec::new();
        for (name, site) in &self.0 {
            require!(site.at.iter().flatten().all(|it| it.is_finite()), "map.{name}.at must be two numbers.");
            for neighbour in &site.neighbours {
                let known = self.territories().map(Place::as_str);
                let unknown = || format!("map.{name}: {}", words::unknown("territory", neighbour.as_str(), known));
                let (neighbour, _) = self.0.get_key_value(neighbour).ok_or_else(unknown)?;
                require!(neighbour != name, "map.{name}: a territory cannot be its own neighbour.");
                borders.extend([(name.clone(), neighbour.clone()), (neighbour.clone(), name.clone())]);
            }
        }
        for (name, site) in &mut self.0 {
            site.neighbours = borders.iter().filter(|(from, _)| from == name).map(|(_, to)| to.clone()).collect();
        }
        Ok(())
    }

    pub fn territories(&self) -> impl Iterator<Item = &Place> {
        self.0.keys()
    }

    pub fn positions(&self) -> impl Iterator<Item = &Place> {
        self.0.values().filter_map(|site| site.position.as_ref())
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.territories().chain(self.positions())
    }

    pub fn position_in(&self, territory: &Place) -> Option<&Place> {
        self.0.get(territory)?.position.as_ref()
    }

    /// The place itself, or the territory that a position is in.
    pub fn territory_of<'a>(&'a self, place: &'a Place) -> &'a Place {
        let around = self.0.iter().find(|(_, site)| site.position.as_ref() == Some(place));
        around.map_or(place, |(territory, _)| territory)
    }

    pub fn neighbours<'a>(&'a self, territory: &Place) -> impl Iterator<Item = &'a Place> + use<'a> {
        self.0.get(territory).into_iter().flat_map(|site| &site.neighbours)
    }

    /// A position borders its own territory and nothing else.
    pub fn bordering<'a>(&'a self, place: &'a Place) -> Vec<&'a Place> {
        match self.0.get(place) {
            Some(site) => site.neighbours.iter().chain(&site.position).collect(),
            None => vec![self.territory_of(place)],
        }
    }

    /// Refuses a place that does not border another.
    pub fn check_border(&self, place: &Place, other: &Place) -> Result<(), String> {
        let around = self.bordering(other);
        require!(around.contains(&place), "{place} does not border {other}, which borders {}.", words::list(around));
        Ok(())
    }

    /// Every place that borders this one, or that a chain of `open` territories joins to it (manual, section 4).
    pub fn linked<'a>(&'a self, from: &'a Place, open: impl Fn(&Place) -> bool) -> BTreeSet<&'a Place> {
        let (mut reached, mut frontier) = (BTreeSet::new(), vec![from]);
        while let Some(place) = frontier.pop() {
            for next in self.bordering(place) {
                if reached.insert(next) && self.0.contains_key(next) && open(next) {
                    frontier.push(next);
                }
            }
        }
        reached
    }
}
