//! Hexes, levels and settlements (2).

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::engine::require;

/// The most that one picture can show.
const MOST_HEXES: usize = 1000;
/// The columns of a level that lists no positions of its own, each with its first and last row.
const USUAL_COLUMNS: [(u8, u8); 5] = [(1, 3), (1, 4), (1, 5), (2, 5), (3, 5)];

/// Such as `1C3`. Hexes sort in map order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Hex {
    pub level: u8,
    pub position: Position,
}

/// Such as `C3`. Column A is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Position {
    pub column: u8,
    pub row: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// Names the table that its territories draw from.
    pub r#type: String,
    #[serde(default = "usual_positions")]
    pub hexes: BTreeSet<Position>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settlement {
    pub name: String,
    pub hexes: [Hex; 3],
}

fn usual_positions() -> BTreeSet<Position> {
    let columns = (0..).zip(USUAL_COLUMNS);
    columns.flat_map(|(column, (first, last))| (first..=last).map(move |row| Position { column, row })).collect()
}

impl Hex {
    /// The hexes that would be adjacent, whether or not the map has them (2.2).
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        let steps = [(0, 0, -1), (0, 0, 1), (0, -1, -1), (0, -1, 0), (0, 1, 0), (0, 1, 1), (-1, 0, 0), (1, 0, 0)];
        steps.into_iter().filter_map(move |(down, across, along)| {
            let Position { column, row } = self.position;
            let position = Position { column: column.checked_add_signed(across)?, row: row.checked_add_signed(along)? };
            Some(Self { level: self.level.checked_add_signed(down)?, position })
        })
    }

    pub fn touches(self, other: Self) -> bool {
        self.neighbours().any(|neighbour| neighbour == other)
    }
}

impl Settings {
    /// Every hex, settlements' included, in map order.
    pub fn hexes(&self) -> impl Iterator<Item = (Hex, &Level)> {
        let levels = (1..=u8::MAX).zip(&self.levels);
        levels.flat_map(|(level, floor)| floor.hexes.iter().map(move |&position| (Hex { level, position }, floor)))
    }

    pub fn territories(&self) -> impl Iterator<Item = (Hex, &Level)> {
        self.hexes().filter(|(hex, _)| self.settlement_at(*hex).is_none())
    }

    pub fn settlement_at(&self, hex: Hex) -> Option<&Settlement> {
        self.settlements.iter().find(|settlement| settlement.hexes.contains(&hex))
    }

    /// Refuses a hex that is off the map, or part of a settlement.
    pub fn territory(&self, hex: Hex) -> Result<Hex, String> {
        require!(self.hexes().any(|(known, _)| known == hex), "The map has no hex {hex}.");
        match self.settlement_at(hex) {
            Some(Settlement { name, .. }) => {
                Err(format!("{hex} is no territory: it is part of the settlement {name}."))
            }
            None => Ok(hex),
        }
    }

    pub fn check_map(&self) -> Result<(), String> {
        require!((1..=99).contains(&self.levels.len()), "levels needs from 1 to 99 entries.");
        require!(self.hexes().count() <= MOST_HEXES, "levels: a map can have at most {MOST_HEXES} hexes.");
        require!(!self.settlements.is_empty(), "settlements needs at least one entry.");
        let mut free: BTreeSet<Hex> = self.hexes().map(|(hex, _)| hex).collect();
        for Settlement { name, hexes: hexes @ [a, b, c] } in &self.settlements {
            for hex in hexes {
                require!(free.remove(hex), "settlements: {name} needs {hex}, which is off the map or already used.");
            }
            let together = a.touches(*b) && b.touches(*c) && c.touches(*a);
            require!(together, "settlements: each of the three hexes of {name} must touch the other two.");
        }
        require!(free.len() >= 2, "levels: the map needs at least two territories, for the gangs' homes.");
        Ok(())
    }
}

impl FromStr for Hex {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (level, position) = text.split_at_checked(text.find(|c: char| !c.is_ascii_digit())?)?;
            Some(Self { level: level.parse().ok()?, position: position.to_owned().try_into().ok()? })
        };
        read().ok_or_else(|| format!("'{text}' is not a hex. Write its level, column and row, such as 1C3."))
    }
}

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl TryFrom<String> for Position {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let read = || {
            let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
            Some(Self { column: letter.to_ascii_uppercase() - b'A', row: text.get(1..)?.parse().ok()? })
        };
        read().ok_or_else(|| format!("'{text}' is not a position. Write its column and row, such as C3."))
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.level, char::from(b'A' + self.position.column), self.position.row)
    }
}

impl From<Hex> for String {
    fn from(hex: Hex) -> Self {
        hex.to_string()
    }
}
