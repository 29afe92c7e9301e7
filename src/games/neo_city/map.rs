//! The districts, and which reach which (3).

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::purse::Purse;
use super::roster::Specialist;
use super::settings::Settings;
use crate::engine::{require, settings, words};

const LONGEST_SIDE: usize = 12;

/// The map as settings give it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub rows: Vec<Vec<String>>,
    suburbs: Vec<String>,
    specials: Vec<String>,
    closed: Vec<String>,
    pub avenues: Vec<Avenue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Avenue {
    pub name: String,
    pub after: Line,
}

/// Counting from 1.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Line {
    Column(usize),
    Row(usize),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Yields {
    suburb: Purse,
    apartments: Purse,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Special {
    funds: i64,
    thugs: i64,
    #[serde(default)]
    pub hire: BTreeMap<Specialist, i64>,
    #[serde(default)]
    pub launder: i64,
    #[serde(default)]
    pub hire_thugs: i64,
}

pub enum Class {
    Suburb,
    Apartments,
    Special(Special),
    Closed,
}

pub struct District {
    pub name: Arc<str>,
    /// Its place in [`Map::districts`].
    pub index: usize,
    pub class: Class,
    pub yields: Purse,
    pub cell: Cell,
    /// The indices of the districts that its owner can reach from it.
    pub reaches: Vec<usize>,
}

/// Counting from 0, and ordered as the map is read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

pub struct Map {
    /// In the order of their names, as a city's are.
    pub districts: Vec<Arc<District>>,
}

impl District {
    pub fn special(&self) -> Option<&Special> {
        match &self.class {
            Class::Special(special) => Some(special),
            _ => None,
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.class, Class::Closed)
    }
}

impl PartialEq for District {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl fmt::Display for District {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Serialize for District {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl Avenue {
    fn borders(&self, cell: Cell) -> bool {
        match self.after {
            Line::Column(column) => (cell.column..=cell.column + 1).contains(&column),
            Line::Row(row) => (cell.row..=cell.row + 1).contains(&row),
        }
    }
}

impl Layout {
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn cells(&self) -> impl Iterator<Item = (&str, Cell)> {
        let cells = self.rows.iter().enumerate().flat_map(|(row, names)| {
            names.iter().enumerate().map(move |(column, name)| (name.as_str(), Cell { row, column }))
        });
        cells.filter(|(name, _)| !name.is_empty())
    }

    fn connects(&self, from: Cell, to: Cell) -> bool {
        from.row.abs_diff(to.row) + from.column.abs_diff(to.column) <= 1
            || self.avenues.iter().any(|avenue| avenue.borders(from) && avenue.borders(to))
    }

    fn check(&self) -> Result<(), String> {
        let (height, width) = (self.rows.len(), self.width());
        require!(height.max(width) <= LONGEST_SIDE, "map.rows can have at most {LONGEST_SIDE} rows and columns.");
        let names = || self.cells().map(|(name, _)| name);
        settings::check_names("map.rows", names())?;
        let listed = || self.suburbs.iter().chain(&self.specials).chain(&self.closed).map(String::as_str);
        settings::check_names("map.suburbs, specials and closed", listed())?;
        for name in listed() {
            require!(names().any(|known| known == name), "map.rows: {}", words::unknown("district", name, names()));
        }
        for Avenue { name, after } in &self.avenues {
            let (line, count, noun) = match *after {
                Line::Column(column) => (column, width, "column"),
                Line::Row(row) => (row, height, "row"),
            };
            require!(line <= count, "map.avenues: {name} runs after {noun} {line}, but the map has only {count}.");
        }
        Ok(())
    }
}

impl Map {
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let layout = &settings.map;
        layout.check()?;
        let mut cells: Vec<(&str, Cell)> = layout.cells().collect();
        cells.sort();
        let district = |(index, &(name, cell)): (usize, &(&str, Cell))| {
            let (class, yields) = classify(settings, name)?;
            let reached = cells.iter().enumerate().filter(|(_, (_, other))| layout.connects(cell, *other));
            let reaches = reached.map(|(index, _)| index).collect();
            Ok(Arc::new(District { name: name.into(), index, class, yields, cell, reaches }))
        };
        let map = Self { districts: cells.iter().enumerate().map(district).collect::<Result<_, String>>()? };
        require!(map.homes().len() >= 2, "map.rows needs at least two apartment districts, to serve as homes.");
        Ok(map)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.districts.iter().map(|district| &*district.name)
    }

    /// By its exact name.
    pub fn district(&self, name: &str) -> Result<&Arc<District>, String> {
        let index = self.districts.binary_search_by(|district| (*district.name).cmp(name));
        let found = index.ok().and_then(|index| self.districts.get(index));
        found.ok_or_else(|| words::unknown("district", name, self.names()))
    }

    /// The apartment districts, as the map is read.
    pub fn homes(&self) -> Vec<&Arc<District>> {
        let mut homes: Vec<_> = self.districts.iter().filter(|home| matches!(home.class, Class::Apartments)).collect();
        homes.sort_by_key(|home| home.cell);
        homes
    }
}

fn classify(settings: &Settings, name: &str) -> Result<(Class, Purse), String> {
    let is_in = |list: &[String]| list.iter().any(|listed| listed == name);
    if is_in(&settings.map.specials) {
        let missing = || format!("map.specials: give {name} its funds and thugs under [specials].");
        let special = settings.specials.get(name).ok_or_else(missing)?;
        Ok((Class::Special(special.clone()), Purse { funds: special.funds, thugs: special.thugs }))
    } else if is_in(&settings.map.suburbs) {
        Ok((Class::Suburb, settings.yields.suburb))
    } else if is_in(&settings.map.closed) {
        Ok((Class::Closed, Purse::EMPTY))
    } else {
        Ok((Class::Apartments, settings.yields.apartments))
    }
}
