//! Mobs, crews, barrels and money, and the words for them.

use std::fmt;
use std::ops::{AddAssign, SubAssign};

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::engine::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mob {
    Sicilians,
    Vipers,
    Knights,
    Irish,
}

impl Mob {
    /// The designer's.
    pub fn color(self) -> &'static str {
        match self {
            Self::Sicilians => "yellow",
            Self::Vipers => "red",
            Self::Knights => "blue",
            Self::Irish => "green",
        }
    }

    pub const ALL: [Self; 4] = [Self::Sicilians, Self::Vipers, Self::Knights, Self::Irish];

    /// Its trait (2.2) and its signature orders.
    pub fn gifts(self) -> &'static str {
        match self {
            Self::Sicilians => {
                "You are Untouchable: no Squad enters your Safehouse's District. Only you have 'hit' and 'consigliere'."
            }
            Self::Vipers => "You have Whispers: you see the top Job of the deck. Only you have 'stealth' and 'tunnel'.",
            Self::Knights => {
                "You have Network: each trade brings a free barrel of Rum. Only you have 'skiff' and 'torch'."
            }
            Self::Irish => "You have Firepower: one more die on 'fire'. Only you have 'plunder' and 'peddle'.",
        }
    }
}

impl fmt::Display for Mob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

/// One seat's Mobsters in one place.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crew {
    pub runners: u32,
    pub boss: bool,
}

impl Crew {
    pub fn size(self) -> u32 {
        self.runners + u32::from(self.boss)
    }

    pub fn is_empty(self) -> bool {
        self.size() == 0
    }

    pub fn muscle(self, settings: &Settings) -> u32 {
        self.size().div_ceil(2).min(settings.muscle_cap)
    }

    /// Who falls to so many losses: Runners first, the Boss last.
    pub fn losses(self, losses: u32) -> Self {
        Self { runners: losses.min(self.runners), boss: self.boss && losses > self.runners }
    }

    pub fn without(self, gone: Self) -> Self {
        Self { runners: self.runners.saturating_sub(gone.runners), boss: self.boss && !gone.boss }
    }

    fn parts(self) -> impl Iterator<Item = String> {
        let runners = (self.runners > 0).then(|| words::count(self.runners, "Runner"));
        self.boss.then(|| "the Boss".to_owned()).into_iter().chain(runners)
    }

    /// "the Boss, 2 Runners and 3 Rum".
    pub fn with(self, barrels: Barrels) -> String {
        words::list(self.parts().chain(barrels.parts()))
    }
}

impl fmt::Display for Crew {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() { f.write_str("nobody") } else { f.write_str(&words::list(self.parts())) }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Barrels {
    pub moonshine: u32,
    pub rum: u32,
}

impl Barrels {
    pub fn of_moonshine(moonshine: u32) -> Self {
        Self { moonshine, rum: 0 }
    }

    pub fn total(self) -> u32 {
        self.moonshine + self.rum
    }

    pub fn is_empty(self) -> bool {
        self.total() == 0
    }

    pub fn covers(self, wanted: Self) -> bool {
        self.moonshine >= wanted.moonshine && self.rum >= wanted.rum
    }

    /// Up to `most` of these barrels, one kind before the other.
    pub fn up_to(self, most: u32, first: Liquor) -> Self {
        let moonshine = match first {
            Liquor::Moonshine => most.min(self.moonshine),
            Liquor::Rum => most.saturating_sub(self.rum).min(self.moonshine),
        };
        Self { moonshine, rum: (most - moonshine).min(self.rum) }
    }

    /// What a Speakeasy pays for them.
    pub fn worth(self, settings: &Settings) -> u64 {
        u64::from(self.moonshine) * settings.moonshine_price + u64::from(self.rum) * settings.rum_price
    }

    fn parts(self) -> impl Iterator<Item = String> {
        let kinds = [(self.moonshine, "Moonshine"), (self.rum, "Rum")];
        kinds.into_iter().filter(|(number, _)| *number > 0).map(|(number, kind)| format!("{number} {kind}"))
    }
}

impl AddAssign for Barrels {
    fn add_assign(&mut self, more: Self) {
        self.moonshine += more.moonshine;
        self.rum += more.rum;
    }
}

impl SubAssign for Barrels {
    fn sub_assign(&mut self, fewer: Self) {
        self.moonshine = self.moonshine.saturating_sub(fewer.moonshine);
        self.rum = self.rum.saturating_sub(fewer.rum);
    }
}

impl fmt::Display for Barrels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() { f.write_str("no barrels") } else { f.write_str(&words::list(self.parts())) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Liquor {
    Moonshine,
    Rum,
}

/// "$1,500".
pub fn dollars(sum: u64) -> String {
    match sum {
        0..1000 => format!("${sum}"),
        _ => format!("{},{:03}", dollars(sum / 1000), sum % 1000),
    }
}

pub fn markers(number: u32) -> String {
    words::count(number, "marker")
}
