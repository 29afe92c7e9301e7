//! Free orders (6.4), and the standing orders that answer for a seat (5.3).

use std::fmt;

use serde::{Deserialize, Serialize};

use super::city::{District, PerDistrict};
use super::events::{Dealing, Hustle};
use super::orders::{Free, Order};
use super::pieces::dollars;
use super::plays::FightOrder;
use super::run::Run;
use super::standoff::Stand;
use super::state::{Blank, Kingdom};
use crate::engine::{Numbered, Seat, require};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stance {
    Ambush,
    Hold,
    Fold,
    Ask,
}

impl fmt::Display for Stance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StandingOrders {
    pub defend: Stance,
    pub defend_at: PerDistrict<Blank<Stance>>,
    pub volleys: u32,
    pub min: u32,
    pub flee: Vec<District>,
}

impl Default for StandingOrders {
    fn default() -> Self {
        Self { defend: Stance::Ask, defend_at: PerDistrict::default(), volleys: 0, min: 1, flee: Vec::new() }
    }
}

impl StandingOrders {
    /// `None` if the seat wants to be asked.
    pub fn stand_at(&self, district: District) -> Option<Stand> {
        match self.defend_at[district].0.unwrap_or(self.defend) {
            Stance::Ambush => Some(Stand::Ambush),
            Stance::Hold => Some(Stand::Hold),
            Stance::Fold => Some(Stand::Fold(None)),
            Stance::Ask => None,
        }
    }

    /// As orders, leaving out what has never been changed.
    pub fn lines(&self) -> Vec<String> {
        let general = (self.defend != Stance::Ask).then(|| format!("defend {}", self.defend));
        let local = District::all().filter_map(|at| Some(format!("defend {} {at}", self.defend_at[at].0?)));
        let attack = (self.volleys > 0).then(|| format!("attack {} min={}", self.volleys, self.min));
        let flee = (!self.flee.is_empty()).then(|| ranked("flee", &self.flee));
        general.into_iter().chain(local).chain(attack).chain(flee).collect()
    }
}

/// An order that is a verb and a ranked list.
pub fn ranked(verb: &str, items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().fold(verb.to_owned(), |line, item| format!("{line} {item}"))
}

impl Kingdom {
    /// What the Invader's `attack` order says to do now. `None` if it wants to be asked.
    pub fn standing_fight_order(&self) -> Option<FightOrder> {
        let fight = self.fight.as_ref()?;
        let StandingOrders { volleys, min, .. } = self[&fight.invader].standing;
        let fires = fight.volleys < volleys && fight.crew.size() >= min;
        (volleys > 0).then_some(if fires { FightOrder::Fire } else { FightOrder::FallBack })
    }

    pub fn vet_payment(&self, seat: &Seat, sum: u64) -> Result<(), String> {
        require!(sum <= self[seat].cash, "You have only {}.", dollars(self[seat].cash));
        Ok(())
    }
}

impl Run<'_> {
    pub fn apply_free_orders(&mut self, seat: &Seat, written: &[Numbered<Order>]) {
        for Numbered { line, order, .. } in written {
            if let Order::Free(free) = order
                && let Err(why) = self.apply(seat, free)
            {
                let failed = Hustle::Failed { seat: seat.clone(), line: line.clone(), why, dropped: Vec::new() };
                self.log.private(seat, failed.into());
            }
        }
    }

    fn apply(&mut self, seat: &Seat, free: &Free) -> Result<(), String> {
        let standing = &mut self.kingdom[seat].standing;
        match free {
            Free::Defend(stance, Some(district)) => standing.defend_at[*district] = Blank(Some(*stance)),
            Free::Defend(stance, None) => (standing.defend, standing.defend_at) = (*stance, PerDistrict::default()),
            Free::Attack { volleys, min } => (standing.volleys, standing.min) = (*volleys, *min),
            Free::Flee(districts) => standing.flee.clone_from(districts),
            Free::Unqueue => self.kingdom[seat].queue.clear(),
            Free::Pay(to, sum) => {
                self.kingdom.vet_payment(seat, *sum)?;
                self.kingdom[seat].cash -= sum;
                self.kingdom[to].cash += sum;
                self.tell(Dealing::Paid { seat: seat.clone(), to: to.clone(), sum: *sum });
            }
            Free::Shake(with, terms) => self.shake(seat, with, terms)?,
            Free::Accuse(deal) => self.accuse(seat, *deal),
        }
        Ok(())
    }
}
