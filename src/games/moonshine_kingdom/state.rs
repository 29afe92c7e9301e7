//! The state of a game. It serialises in the shape of its facts (14).

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::city::{Borough, District, PerDistrict};
use super::fight::Fight;
use super::handshakes::Deal;
use super::jobs::Job;
use super::pieces::{Barrels, Crew, Mob};
use super::plays::Action;
use super::settings::Settings;
use super::standing::StandingOrders;
use crate::engine::Seat;
use crate::engine::facts::blank;

#[derive(Clone, Serialize, Deserialize)]
pub struct Kingdom {
    pub day: u32,
    pub phase: Phase,
    #[serde(with = "blank")]
    pub turn: Option<Seat>,
    pub order: Vec<Seat>,
    /// Those who have Laid Low today.
    pub next_order: Vec<Seat>,
    pub mash: u32,
    pub pool: Vec<u32>,
    /// Oldest first.
    pub heat: Vec<Seat>,
    #[serde(with = "blank")]
    pub rat: Option<Seat>,
    pub fails: u32,
    #[serde(with = "blank")]
    pub winner: Option<Seat>,
    pub squads: BTreeMap<Borough, Blank<District>>,
    pub districts: PerDistrict<Barrels>,
    pub seats: BTreeMap<Seat, Player>,
    pub jobs: Piles,
    pub fight: Option<Fight>,
    /// By number, from 1.
    pub deals: BTreeMap<u32, Deal>,
    /// The Jobs whose deeds the Play under way has done, whoever holds them.
    pub deeds: Vec<Job>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Shadows,
    Play,
    Standoff,
    Pinned,
    Claim,
    Verdict,
    Over,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Player {
    pub mob: Mob,
    pub home: Borough,
    pub cash: u64,
    pub ledger: u32,
    pub reserves: u32,
    pub marks: u32,
    pub welshers: u32,
    /// An invading Boss is not here but in the [`Fight`].
    #[serde(with = "blank")]
    pub boss: Option<District>,
    #[serde(with = "blank")]
    pub safehouse: Option<District>,
    pub runners: PerDistrict<u32>,
    pub jobs: Vec<Job>,
    pub done: Vec<Job>,
    pub extorted: bool,
    pub plays: u32,
    pub queue: Vec<Queued>,
    /// The terms that it has offered to each other seat.
    pub offers: BTreeMap<Seat, String>,
    pub standing: StandingOrders,
    pub resigned: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Queued {
    pub line: String,
    pub action: Action,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Piles {
    pub market: Vec<Job>,
    /// Top first.
    pub deck: Vec<Job>,
    pub discards: Vec<Job>,
}

/// An optional value inside a group of facts, where "none" is written `""`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent, bound = "T: Serialize + DeserializeOwned")]
pub struct Blank<T>(#[serde(with = "blank")] pub Option<T>);

impl<T> Default for Blank<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// Seats come from the state itself or from its vocabulary, and `validate` refuses a state that names another.
impl Index<&Seat> for Kingdom {
    type Output = Player;

    fn index(&self, seat: &Seat) -> &Player {
        &self.seats[seat]
    }
}

impl IndexMut<&Seat> for Kingdom {
    fn index_mut(&mut self, seat: &Seat) -> &mut Player {
        self.seats.get_mut(seat).expect("a seat of this game")
    }
}

impl Player {
    pub fn crew(&self, district: District) -> Crew {
        Crew { runners: self.runners[district], boss: self.boss == Some(district) }
    }

    pub fn controls(&self, district: District) -> bool {
        self.runners[district] > 0 || self.boss == Some(district) || self.safehouse == Some(district)
    }

    /// The Districts that it Controls, in table order.
    pub fn turf(&self) -> impl Iterator<Item = District> + Clone {
        District::all().filter(|district| self.controls(*district))
    }

    pub fn place(&mut self, district: District, crew: Crew) {
        self.runners[district] += crew.runners;
        if crew.boss {
            self.boss = Some(district);
        }
    }

    pub fn lift(&mut self, district: District, crew: Crew) {
        self.runners[district] = self.runners[district].saturating_sub(crew.runners);
        if crew.boss {
            self.boss = None;
        }
    }

    /// Moves markers from Reserves to the Ledger, while it has room, and says how many.
    pub fn fund(&mut self, most: u32, settings: &Settings) -> u32 {
        let moved = most.min(self.reserves).min(settings.ledger_size.saturating_sub(self.ledger));
        self.reserves -= moved;
        self.ledger += moved;
        moved
    }

    pub fn spend(&mut self, markers: u32) {
        let spent = markers.min(self.ledger);
        self.ledger -= spent;
        self.reserves += spent;
    }

    pub fn drop_leading_fight_orders(&mut self) {
        let leading = self.queue.iter().take_while(|queued| queued.action.is_fight_order()).count();
        self.queue.drain(..leading);
    }
}

/// Control (4.2), and the supplies (1).
impl Kingdom {
    pub fn holder(&self, district: District) -> Option<(&Seat, &Player)> {
        self.seats.iter().find(|(_, player)| player.controls(district))
    }

    pub fn owner(&self, district: District) -> Option<&Seat> {
        self.holder(district).map(|(seat, _)| seat)
    }

    pub fn rival_at(&self, seat: &Seat, district: District) -> Option<&Seat> {
        self.owner(district).filter(|owner| *owner != seat)
    }

    pub fn rivals(&self, seat: &Seat) -> impl Iterator<Item = (&Seat, &Player)> {
        self.seats.iter().filter(move |(other, _)| *other != seat)
    }

    /// The Mobsters of whoever Controls it.
    pub fn garrison(&self, district: District) -> Crew {
        self.holder(district).map(|(_, player)| player.crew(district)).unwrap_or_default()
    }

    pub fn has_squad(&self, district: District) -> bool {
        self.squads.values().any(|squad| squad.0 == Some(district))
    }

    pub fn is_empty(&self, district: District) -> bool {
        self.owner(district).is_none() && !self.has_squad(district)
    }

    pub fn is_safe(&self, seat: &Seat, district: District) -> bool {
        self.rival_at(seat, district).is_none() && !self.has_squad(district)
    }

    pub fn is_hostile(&self, seat: &Seat, district: District) -> bool {
        self.rival_at(seat, district).is_some() && !self.garrison(district).is_empty()
    }

    pub fn require_safe(&self, seat: &Seat, district: District) -> Result<(), String> {
        match self.rival_at(seat, district) {
            Some(rival) => Err(format!("{district} is not Safe: {rival} Controls it.")),
            None if self.has_squad(district) => Err(format!("{district} is not Safe: a Police Squad is there.")),
            None => Ok(()),
        }
    }

    pub fn require_control(&self, seat: &Seat, district: District) -> Result<(), String> {
        if self[seat].controls(district) { Ok(()) } else { Err(format!("You do not Control {district}.")) }
    }

    pub fn has_laid_low(&self, seat: &Seat) -> bool {
        self.next_order.contains(seat)
    }

    /// The seat's Mobsters that are held apart in a fight.
    pub fn invading(&self, seat: &Seat) -> Crew {
        self.fight.as_ref().filter(|fight| fight.invader == *seat).map(|fight| fight.crew).unwrap_or_default()
    }

    pub fn runners_in_play(&self, seat: &Seat) -> u32 {
        self[seat].runners.values().sum::<u32>() + self.invading(seat).runners
    }

    pub fn barrels_in_play(&self) -> Barrels {
        let mut all = self.fight.as_ref().map(|fight| fight.held).unwrap_or_default();
        self.districts.values().for_each(|barrels| all += *barrels);
        all
    }

    pub fn marks_in_play(&self) -> u32 {
        self.seats.values().map(|player| player.marks).sum()
    }

    pub fn spare_runners(&self, settings: &Settings, seat: &Seat) -> u32 {
        settings.runner_limit.saturating_sub(self.runners_in_play(seat))
    }

    pub fn spare_barrels(&self, settings: &Settings) -> Barrels {
        let mut supply = Barrels { moonshine: settings.moonshine_limit, rum: settings.rum_limit };
        supply -= self.barrels_in_play();
        supply
    }

    pub fn spare_marks(&self, settings: &Settings) -> u32 {
        settings.mark_limit.saturating_sub(self.marks_in_play())
    }
}
