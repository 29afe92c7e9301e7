//! Plays and fight orders (6.2): what they cost, whose they are, and how they are written.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::city::District;
use super::pieces::{Barrels, Crew, Liquor, Mob};
use crate::engine::Seat;

/// What a queue can hold.
#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    Play(Play),
    Fight(FightOrder),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Play {
    Go(Trip),
    Unload(District, Load),
    Trade(District, Amount),
    Loan,
    Repay,
    Rat,
    Bribe,
    Recruit(u32),
    Secure(District),
    Rise(District),
    Extort,
    Collect,
    LayLow,
    Crown,
    /// That seat's Kth newest Heat marker.
    Consigliere(Seat, u32),
    Peddle(District, Amount),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum FightOrder {
    Fire,
    Hit,
    /// With the liquor that is taken first.
    Plunder(Liquor),
    Torch,
    Advance(District, Load),
    FallBack,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trip {
    pub way: Way,
    pub from: District,
    pub to: District,
    pub runners: Amount,
    pub boss: bool,
    pub load: Load,
    pub takeover: bool,
    pub quiet: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Way {
    Move,
    Stealth,
    Skiff,
    Tunnel,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Amount {
    Exactly(u32),
    All,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub moonshine: Amount,
    pub rum: Amount,
}

impl Amount {
    pub const NONE: Self = Self::Exactly(0);

    pub fn of(self, there: u32) -> u32 {
        match self {
            Self::Exactly(number) => number,
            Self::All => there,
        }
    }
}

impl Load {
    pub const NONE: Self = Self { moonshine: Amount::NONE, rum: Amount::NONE };
    pub const ALL: Self = Self { moonshine: Amount::All, rum: Amount::All };

    pub fn of(self, there: Barrels) -> Barrels {
        Barrels { moonshine: self.moonshine.of(there.moonshine), rum: self.rum.of(there.rum) }
    }
}

impl From<Barrels> for Load {
    fn from(barrels: Barrels) -> Self {
        Self { moonshine: Amount::Exactly(barrels.moonshine), rum: Amount::Exactly(barrels.rum) }
    }
}

impl Trip {
    pub fn new(way: Way, from: District, to: District, crew: Crew, barrels: Barrels) -> Self {
        let runners = Amount::Exactly(crew.runners);
        Self { way, from, to, runners, boss: crew.boss, load: barrels.into(), takeover: false, quiet: false }
    }

    pub fn crew(&self, there: Crew) -> Crew {
        Crew { runners: self.runners.of(there.runners), boss: self.boss }
    }
}

impl Play {
    pub fn cost(&self) -> u32 {
        match self {
            Self::LayLow => 0,
            Self::Unload(..) | Self::Rat | Self::Bribe | Self::Rise(_) | Self::Extort | Self::Crown => 2,
            _ => 1,
        }
    }

    /// The mob whose signature it is.
    pub fn signature(&self) -> Option<Mob> {
        match self {
            Self::Consigliere(..) => Some(Mob::Sicilians),
            Self::Go(Trip { way: Way::Stealth | Way::Tunnel, .. }) => Some(Mob::Vipers),
            Self::Go(Trip { way: Way::Skiff, .. }) => Some(Mob::Knights),
            Self::Peddle(..) => Some(Mob::Irish),
            _ => None,
        }
    }
}

impl FightOrder {
    pub fn cost(self) -> u32 {
        match self {
            Self::FallBack => 0,
            Self::Hit => 2,
            _ => 1,
        }
    }

    pub fn signature(self) -> Option<Mob> {
        match self {
            Self::Hit => Some(Mob::Sicilians),
            Self::Torch => Some(Mob::Knights),
            Self::Plunder(_) => Some(Mob::Irish),
            _ => None,
        }
    }
}

impl Action {
    pub fn is_fight_order(&self) -> bool {
        matches!(self, Self::Fight(_))
    }

    pub fn cost(&self) -> u32 {
        match self {
            Self::Play(play) => play.cost(),
            Self::Fight(order) => order.cost(),
        }
    }

    pub fn signature(&self) -> Option<Mob> {
        match self {
            Self::Play(play) => play.signature(),
            Self::Fight(order) => order.signature(),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(number) => number.fmt(f),
            Self::All => f.write_str("all"),
        }
    }
}

/// An option of an order, unless it has the value that leaving it out would give.
fn count(name: &str, amount: Amount, omitted: Amount) -> String {
    if amount == omitted { String::new() } else { format!(" {name}={amount}") }
}

fn barrels(load: Load, omitted: Amount) -> String {
    count("moonshine", load.moonshine, omitted) + count("rum", load.rum, omitted).as_str()
}

impl fmt::Display for Trip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = |given, word| if given { word } else { "" };
        self.way.serialize(&mut *f)?;
        write!(f, " {} {}{}", self.from, self.to, count("runners", self.runners, Amount::NONE))?;
        write!(f, "{}{}", flag(self.boss, " boss"), barrels(self.load, Amount::NONE))?;
        write!(f, "{}{}", flag(self.takeover, " takeover"), flag(self.quiet, " quiet"))
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Go(trip) => trip.fmt(f),
            Self::Unload(district, load) => write!(f, "unload {district}{}", barrels(*load, Amount::NONE)),
            Self::Trade(district, amount) => write!(f, "trade {district} {amount}"),
            Self::Loan => f.write_str("beg loan"),
            Self::Repay => f.write_str("beg repay"),
            Self::Rat => f.write_str("rat"),
            Self::Bribe => f.write_str("bribe"),
            Self::Recruit(runners) => write!(f, "recruit {runners}"),
            Self::Secure(district) => write!(f, "secure {district}"),
            Self::Rise(district) => write!(f, "rise {district}"),
            Self::Extort => f.write_str("extort"),
            Self::Collect => f.write_str("collect"),
            Self::LayLow => f.write_str("laylow"),
            Self::Crown => f.write_str("crown"),
            Self::Consigliere(seat, 1) => write!(f, "consigliere {seat}"),
            Self::Consigliere(seat, newest) => write!(f, "consigliere {seat} {newest}"),
            Self::Peddle(district, amount) => write!(f, "peddle {district} {amount}"),
        }
    }
}

impl fmt::Display for FightOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fire => f.write_str("fire"),
            Self::Hit => f.write_str("hit"),
            Self::Plunder(Liquor::Rum) => f.write_str("plunder"),
            Self::Plunder(Liquor::Moonshine) => f.write_str("plunder moonshine"),
            Self::Torch => f.write_str("torch"),
            Self::Advance(district, load) => write!(f, "advance {district}{}", barrels(*load, Amount::All)),
            Self::FallBack => f.write_str("fallback"),
        }
    }
}
