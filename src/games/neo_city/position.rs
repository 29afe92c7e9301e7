//! One seat's place in the city: its districts, reach (3), income (8.3) and score (9).

use std::sync::Arc;

use super::NeoCity;
use super::map::{District, Special};
use super::purse::Purse;
use super::settings::Settings;
use super::state::{City, Gang, Turf};
use crate::engine::Seat;

pub struct Position<'a> {
    pub game: &'a NeoCity,
    pub settings: &'a Settings,
    pub city: &'a City,
    pub seat: &'a Seat,
    pub gang: &'a Gang,
    pub owned: Vec<(&'a Arc<District>, &'a Turf)>,
}

/// What an upkeep pays.
pub struct Income {
    pub districts: Purse,
    pub bonus: Purse,
    pub deal: Purse,
}

impl Income {
    pub fn total(&self) -> Purse {
        self.districts + self.bonus + self.deal
    }
}

impl NeoCity {
    pub fn turfs<'a>(&'a self, city: &'a City) -> impl Iterator<Item = (&'a Arc<District>, &'a Turf)> {
        self.map.districts.iter().zip(city.districts.values())
    }

    pub fn position<'a>(&'a self, city: &'a City, seat: &Seat) -> Option<Position<'a>> {
        let (seat, gang) = city.seats.get_key_value(seat)?;
        let owned = self.turfs(city).filter(|(_, turf)| turf.is_owned_by(seat)).collect();
        Some(Position { game: self, settings: &self.settings, city, seat, gang, owned })
    }

    pub fn positions<'a>(&'a self, city: &'a City) -> impl Iterator<Item = Position<'a>> {
        city.seats.keys().filter_map(|seat| self.position(city, seat))
    }

    /// The living seats with the highest score, and that score.
    pub fn leaders(&self, city: &City) -> (Vec<Seat>, f64) {
        let living = self.positions(city).filter(|position| position.gang.alive);
        let scores: Vec<(&Seat, f64)> = living.map(|position| (position.seat, position.score())).collect();
        let best = scores.iter().map(|(_, score)| *score).reduce(f64::max).unwrap_or(0.0);
        (scores.into_iter().filter(|(_, score)| *score == best).map(|(seat, _)| seat.clone()).collect(), best)
    }
}

impl<'a> Position<'a> {
    pub fn reaches(&self, district: &District) -> bool {
        self.owned.iter().any(|(own, _)| own.reaches.binary_search(&district.index).is_ok())
    }

    /// The districts of others, or of nobody, that its orders can name.
    pub fn targets(&self) -> impl Iterator<Item = (&'a Arc<District>, &'a Turf)> {
        self.game
            .turfs(self.city)
            .filter(|(district, turf)| !turf.is_owned_by(self.seat) && !district.is_closed() && self.reaches(district))
    }

    pub fn influenced(&self) -> impl Iterator<Item = &'a Arc<District>> {
        self.game.turfs(self.city).filter(|(_, turf)| turf.influence.contains(self.seat)).map(|(district, _)| district)
    }

    /// Its special districts whose effect is on.
    pub fn specials(&self) -> impl Iterator<Item = (&'a District, &'a Special)> {
        let working = self.owned.iter().filter(|(_, turf)| !turf.bombed);
        working.filter_map(|&(district, _)| Some((&**district, district.special()?)))
    }

    pub fn slots(&self) -> i64 {
        self.settings.specialists.slots + self.settings.specialists.more_slots.total(self.gang)
    }

    pub fn is_partner(&self, seat: &Seat) -> bool {
        self.gang.deal.as_ref() == Some(seat)
    }

    pub fn rivals(&self) -> impl Iterator<Item = (&'a Seat, &'a Gang)> {
        self.city.living().filter(|(seat, _)| *seat != self.seat)
    }

    /// What a deal with this seat pays each partner at an upkeep.
    pub fn dividend(&self, partner: &Seat) -> Purse {
        let together = self.owned.len() + self.city.count_districts(partner);
        Purse::funds(together as i64 / self.settings.upkeep.deal_divisor)
    }

    /// With every district paying, bombed or not.
    pub fn income(&self) -> Income {
        let upkeep = &self.settings.upkeep;
        Income {
            districts: self.owned.iter().fold(Purse::EMPTY, |sum, (district, _)| sum + district.yields),
            bonus: Purse { funds: upkeep.funds.total(self.gang), thugs: upkeep.thugs.total(self.gang) },
            deal: self.gang.deal.as_ref().map_or(Purse::EMPTY, |partner| self.dividend(partner)),
        }
    }

    pub fn points_for(&self, district: &District) -> i64 {
        if district.special().is_some() { self.settings.score.special } else { self.settings.score.district }
    }

    pub fn score(&self) -> f64 {
        let (score, gang) = (&self.settings.score, self.gang);
        let districts: i64 = self.owned.iter().map(|(district, _)| self.points_for(district)).sum();
        let stock = gang.funds * score.funds + gang.thugs * score.thugs + gang.specialists.size() * score.specialist;
        // One division, so that equal scores are equal to the last bit.
        let divisor = score.notoriety_divisor as f64;
        ((stock + districts) as f64 * divisor - gang.notoriety as f64) / divisor
    }
}
