//! The `[board]` of `game.toml`: its places, which of them touch, and its picture.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use toml::{Spanned, Table};

use crate::engine::board::{Board, Link, Place, Point, Shape};
use crate::engine::{facts, require, settings, words};
use crate::games::manifest::{Flaw, at};

const MOST_PLACES: usize = 1000;
const FURTHEST: f32 = 100.0;
/// From one column of hexagons to the next.
const HEX_STEP: f32 = 0.866;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    title: Option<String>,
    shape: Shape,
    places: BTreeMap<String, Spanned<Site>>,
}

#[derive(Deserialize)]
struct Site {
    at: Point,
    #[serde(default)]
    links: Vec<String>,
    /// The GM's own facts about it, as the game starts.
    #[serde(flatten)]
    facts: Table,
}

impl Chart {
    pub fn check(&self) -> Result<(), Flaw> {
        for (count, (name, site)) in (1..).zip(&self.places) {
            self.check_site(count, name, site.get_ref()).map_err(at(site))?;
        }
        let start = self.places.values().next().map(Spanned::span).unwrap_or_default();
        settings::check_names("board.places", self.names()).map_err(|why| (start, why))
    }

    fn check_site(&self, count: usize, name: &str, site: &Site) -> Result<(), String> {
        require!(count <= MOST_PLACES, "A board has at most {MOST_PLACES} places.");
        require!(site.at.iter().all(|n| n.abs() <= FURTHEST), "Keep `at` between -{FURTHEST} and {FURTHEST}.");
        let whole = site.at.iter().all(|n| n.fract() == 0.0);
        require!(whole || self.shape == Shape::Network, "On this board, `at` is a whole column and row.");
        for (other, _) in self.sites().filter(|(other, there)| *other != name && there.at == site.at) {
            require!(other > name, "{name} and {other} are at the same spot. Move one.");
        }
        for link in &site.links {
            require!(self.places.contains_key(link), "{}", words::unknown("place", link, self.names()));
        }
        Ok(())
    }

    fn sites(&self) -> impl Iterator<Item = (&str, &Site)> {
        self.places.iter().map(|(name, site)| (name.as_str(), site.get_ref()))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    /// `game.places`, before the script's set-up.
    pub fn starting_facts(&self) -> Value {
        self.sites().map(|(name, site)| (name, facts::json(&site.facts))).collect()
    }

    pub fn neighbours(&self) -> BTreeMap<String, Vec<String>> {
        let around = |(name, site): (&str, &Site)| {
            let linked = |other: &str, there: &Site| {
                site.links.iter().any(|link| link == other) || there.links.iter().any(|link| link == name)
            };
            let near = self.sites().filter(|(other, there)| linked(other, there) || self.touch(site, there));
            (name.to_owned(), near.map(|(other, _)| other.to_owned()).filter(|other| other != name).collect())
        };
        self.sites().map(around).collect()
    }

    fn touch(&self, one: &Site, other: &Site) -> bool {
        self.shape.touches(self.centre(one), self.centre(other))
    }

    /// Odd columns of hexagons sit half a row lower.
    fn centre(&self, site: &Site) -> Point {
        match (self.shape, site.at) {
            (Shape::Hex, [column, row]) => [column * HEX_STEP, row + column.rem_euclid(2.0) / 2.0],
            (_, at) => at,
        }
    }

    /// The board with nothing on it.
    pub fn bare(&self) -> Board {
        let place =
            |(name, site): (&str, &Site)| Place { name: name.into(), at: self.centre(site), ..Place::default() };
        let mut pairs: Vec<(&str, &str)> = Vec::new();
        for (name, site) in self.sites() {
            pairs.extend(site.links.iter().map(|link| (name.min(link), name.max(link))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let link = |(from, to): (&str, &str)| Link { from: from.into(), to: to.into(), ..Link::default() };
        Board {
            title: self.title.clone().unwrap_or_else(|| "The board".into()),
            shape: self.shape,
            places: self.sites().map(place).collect(),
            links: pairs.into_iter().map(link).collect(),
            ..Board::default()
        }
    }
}
