//! Modifiers, rolls and odds.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::roster::{Asset, Bonuses};
use super::settings::Settings;
use super::state::Gang;

#[derive(Clone)]
pub enum Source {
    Own(Asset),
    /// The target's owner's.
    Guard(Asset),
    Special(Arc<str>),
    Rumours,
    Thugs,
    Home,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(asset) => f.write_str(asset.name()),
            Self::Guard(asset) => write!(f, "the owner's {}", asset.name()),
            Self::Special(district) => f.write_str(district),
            Self::Rumours => f.write_str("bad rumours"),
            Self::Thugs => f.write_str("Thugs"),
            Self::Home => f.write_str("home"),
        }
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What is added to a die, and why.
#[derive(Clone, Default, Serialize)]
pub struct Modifiers(Vec<(Source, i64)>);

impl Modifiers {
    pub fn of(bonuses: &Bonuses, gang: &Gang) -> Self {
        bonuses.held_by(gang).fold(Self::default(), |all, (asset, amount)| all.with(Source::Own(asset), amount))
    }

    pub fn with(mut self, source: Source, amount: i64) -> Self {
        if amount != 0 {
            self.0.push((source, amount));
        }
        self
    }

    pub fn total(&self) -> i64 {
        self.0.iter().map(|(_, amount)| amount).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// "Captain +2, the owner's Hacker -1".
impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joints = std::iter::once("").chain(std::iter::repeat(", "));
        joints.zip(&self.0).try_for_each(|(joint, (source, amount))| write!(f, "{joint}{source} {amount:+}"))
    }
}

#[derive(Clone, Serialize)]
pub struct Throw {
    pub face: i64,
    pub modifiers: Modifiers,
    pub total: i64,
}

impl Throw {
    pub fn new(face: u32, modifiers: Modifiers) -> Self {
        Self { face: face.into(), total: i64::from(face) + modifiers.total(), modifiers }
    }
}

/// What follows "rolled": "4", or "4 (Captain +2) for a total of 6".
impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.modifiers.is_empty() {
            true => self.total.fmt(f),
            false => write!(f, "{} ({}) for a total of {}", self.face, self.modifiers, self.total),
        }
    }
}

/// From 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Chance(pub f64);

impl Chance {
    pub const NONE: Self = Self(0.0);
    pub const SURE: Self = Self(1.0);
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", (self.0 * 100.0).round() as i64)
    }
}

impl Settings {
    /// The lowest face that succeeds.
    pub fn face_needed(&self, modifiers: &Modifiers) -> i64 {
        self.target - modifiers.total()
    }

    pub fn chance(&self, modifiers: &Modifiers) -> Chance {
        let faces = i64::from(self.die);
        Chance((faces + 1 - self.face_needed(modifiers)).clamp(0, faces) as f64 / faces as f64)
    }

    /// The chance that an attack is higher than the defence, when its bonus leads by so much.
    pub fn war_chance(&self, lead: i64) -> Chance {
        let faces = i64::from(self.die);
        let wins: i64 = (1..=faces).map(|face| (face + lead - 1).clamp(0, faces)).sum();
        Chance(wins as f64 / (faces * faces) as f64)
    }
}
