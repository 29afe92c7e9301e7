//! Funds and Thugs together: a stock, a price or a yield.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Purse {
    pub funds: i64,
    pub thugs: i64,
}

impl Purse {
    pub const EMPTY: Self = Self { funds: 0, thugs: 0 };

    pub fn funds(funds: i64) -> Self {
        Self { funds, thugs: 0 }
    }

    pub fn thugs(thugs: i64) -> Self {
        Self { funds: 0, thugs }
    }

    /// What this lacks to pay a cost.
    pub fn shortfall(self, cost: Self) -> Self {
        Self { funds: (cost.funds - self.funds).max(0), thugs: (cost.thugs - self.thugs).max(0) }
    }

    /// For a table: "4F 3T", "2T" or "free".
    pub fn brief(self) -> String {
        match (self.funds, self.thugs) {
            (0, 0) => "free".into(),
            (funds, 0) => format!("{funds}F"),
            (0, thugs) => format!("{thugs}T"),
            (funds, thugs) => format!("{funds}F {thugs}T"),
        }
    }

    /// Both figures, even if they are 0.
    pub fn in_full(self) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{} and {}", counted(self.funds, "Fund"), counted(self.thugs, "Thug")))
    }
}

fn counted(number: i64, noun: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{number} {noun}{}", if number == 1 { "" } else { "s" }))
}

impl fmt::Display for Purse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.funds, self.thugs) {
            (0, 0) => f.write_str("nothing"),
            (funds, 0) => counted(funds, "Fund").fmt(f),
            (0, thugs) => counted(thugs, "Thug").fmt(f),
            _ => self.in_full().fmt(f),
        }
    }
}

impl Add for Purse {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { funds: self.funds + other.funds, thugs: self.thugs + other.thugs }
    }
}

impl Sub for Purse {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { funds: self.funds - other.funds, thugs: self.thugs - other.thugs }
    }
}

impl Neg for Purse {
    type Output = Self;

    fn neg(self) -> Self {
        Self::EMPTY - self
    }
}

impl Mul<i64> for Purse {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        Self { funds: self.funds * times, thugs: self.thugs * times }
    }
}
