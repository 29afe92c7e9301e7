//! A seat's accounts for one turn, from its opening balance to its closing one.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::purse::Purse;
use super::state::Gang;

#[derive(Clone, PartialEq)]
pub enum Cause {
    /// By its place among the turn's acts, so that a repeated line has its own entry.
    Order(usize, Arc<str>),
    Raided(Arc<str>),
    Bombed(Arc<str>),
    Bereaved,
    TippedOff,
    Defence,
    NotorietyFloor,
    Fading,
    Crackdown,
    Districts,
    BombedIncome,
    TypeBonus(&'static str),
    Deal,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Order(_, line) => f.write_str(line),
            Self::Raided(district) => write!(f, "Raid on {district}"),
            Self::Bombed(district) => write!(f, "Bomb in {district}"),
            Self::Bereaved => f.write_str("Specialist killed"),
            Self::TippedOff => f.write_str("Police tipped off"),
            Self::Defence => f.write_str("Defending your turf"),
            Self::NotorietyFloor => f.write_str("Notoriety stops at 0"),
            Self::Fading => f.write_str("Notoriety fades"),
            Self::Crackdown => f.write_str("Crackdown"),
            Self::Districts => f.write_str("Districts' income"),
            Self::BombedIncome => f.write_str("Income lost to bombs"),
            Self::TypeBonus(kind) => write!(f, "{kind} bonus"),
            Self::Deal => f.write_str("Your deal"),
        }
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Balance {
    #[serde(flatten)]
    pub purse: Purse,
    pub notoriety: i64,
}

#[derive(Serialize)]
pub struct Entry {
    what: Cause,
    #[serde(flatten)]
    change: Balance,
}

#[derive(Serialize)]
pub struct Ledger {
    pub opening: Balance,
    entries: Vec<Entry>,
    pub closing: Balance,
}

impl Ledger {
    pub fn open(gang: &Gang) -> Self {
        let opening = Balance { purse: gang.purse(), notoriety: gang.notoriety };
        Self { opening, entries: Vec::new(), closing: opening }
    }

    pub fn record(&mut self, what: Cause, purse: Purse, notoriety: i64) {
        let add = |balance: &mut Balance| {
            *balance = Balance { purse: balance.purse + purse, notoriety: balance.notoriety + notoriety };
        };
        add(&mut self.closing);
        match self.entries.iter_mut().find(|entry| entry.what == what) {
            Some(entry) => add(&mut entry.change),
            None if purse == Purse::EMPTY && notoriety == 0 => {}
            None => self.entries.push(Entry { what, change: Balance { purse, notoriety } }),
        }
    }
}
