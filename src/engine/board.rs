//! A game's map as data. Grids, hex maps and networks share this shape, and so share their drawing.

use serde::{Deserialize, Serialize};

use super::Seat;

/// `[x, y]`, with y downwards, in units of the distance between the centres of two touching places.
pub type Point = [f32; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Board {
    pub title: String,
    pub shape: Shape,
    pub places: Vec<Place>,
    pub links: Vec<Link>,
    pub lanes: Vec<Lane>,
    pub captions: Vec<Caption>,
    /// Every seat, always in the same order, so that each keeps its colour and symbol.
    pub factions: Vec<Faction>,
    pub key: Key,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Squares that touch.
    #[default]
    Grid,
    /// Flat-topped hexagons that touch: the next column is 0.866 across and 0.5 up or down.
    Hex,
    /// Places that stand apart, at least 1 from each other, joined by links.
    Network,
}

impl Shape {
    /// Whether the places at two points share a side.
    pub fn touches(self, [x, y]: Point, [other_x, other_y]: Point) -> bool {
        self != Self::Network && (x - other_x).hypot(y - other_y) < 1.1
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// Unique on the board.
    pub name: String,
    pub at: Point,
    pub owner: Option<Seat>,
    pub ground: Ground,
    /// The part of a network that it lies in, such as a borough. Each is drawn on a tint of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// Up to three very short lines under the name.
    pub lines: Vec<String>,
    /// Seats that are present without owning it.
    pub tokens: Vec<Seat>,
    /// A word or two that stands out, such as "HQ" or "bombed".
    pub badge: Option<String>,
    /// Set by [`Board::mark_changes_since`], and by a game for changes other than of owner.
    pub changed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    #[default]
    Plain,
    Minor,
    Special,
    /// Nobody can own or enter it.
    Closed,
    /// The viewer knows little about it.
    Fogged,
}

/// A line between two places, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub from: String,
    pub to: String,
    #[serde(default)]
    pub tie: Tie,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tie {
    #[default]
    Border,
    Route,
    Friendly,
    /// Drawn as an arrow.
    Hostile,
}

/// A named road along the edges of places.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub name: String,
    pub from: Point,
    pub to: Point,
}

/// A heading on the map, centred on its point: a level or a borough.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    pub text: String,
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Faction {
    pub seat: Seat,
    pub name: String,
    /// A colour's English name. Without one, a seat named for a colour gets that, and the rest get what is free.
    #[serde(default)]
    pub color: Option<String>,
}

/// The game's own words for what is drawn. The picture's key shows only what is named here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Key {
    pub grounds: Vec<(Ground, String)>,
    pub ties: Vec<(Tie, String)>,
    pub token: Option<String>,
    /// Such as what the figures under a name mean.
    pub notes: Vec<String>,
}

impl Board {
    pub fn mark_changes_since(&mut self, earlier: &Self) {
        for place in &mut self.places {
            let was = earlier.places.iter().find(|was| was.name == place.name);
            place.changed |= was.is_some_and(|was| was.owner != place.owner);
        }
    }
}
