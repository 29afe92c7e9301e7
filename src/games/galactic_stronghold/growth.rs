//! Upgrades, recruits, caravans and the licence, and their prices (3.5).

use super::day::Day;
use super::events::Event;
use super::names::WorldName;
use super::orders::{Deed, Purchase, Stat};
use super::plan::Plan;
use super::settings::Settings;
use super::state::{Galaxy, Kind, World};
use crate::engine::{Seat, require, words};

impl Kind {
    pub fn can_raise(self, stat: Stat) -> bool {
        !matches!((self, stat), (Self::Warring | Self::Camp, Stat::Police) | (Self::Camp, Stat::Trading))
    }
}

impl World {
    pub fn level(&self, stat: Stat) -> u32 {
        match stat {
            Stat::Military => self.military,
            Stat::Trading => self.trading,
            Stat::Police => self.police,
        }
    }

    fn raise(&mut self, stat: Stat, levels: u32) {
        self.multi |= stat != Stat::Police && self.level(stat) == 0;
        let level = match stat {
            Stat::Military => &mut self.military,
            Stat::Trading => &mut self.trading,
            Stat::Police => &mut self.police,
        };
        *level = level.saturating_add(levels);
    }
}

impl Settings {
    pub fn price(&self, world: &World, purchase: Purchase) -> u32 {
        match purchase {
            Purchase::Upgrade(stat, levels) => {
                let now = u128::from(world.level(stat));
                let price =
                    self.price_from_nothing(stat, now + u128::from(levels)) - self.price_from_nothing(stat, now);
                price.try_into().unwrap_or(u32::MAX)
            }
            Purchase::People(people) => (people / self.recruit_people).saturating_mul(self.recruit_cost),
            Purchase::Caravan => self.caravan_cost,
            Purchase::Licence => self.licence_cost,
        }
    }

    /// What levels 1 to `level` cost together.
    fn price_from_nothing(&self, stat: Stat, level: u128) -> u128 {
        let width = u128::from(self.point_band);
        let (full_bands, rest) = (level / width, level % width);
        let bands_summed = width * full_bands * (full_bands + 1) / 2 + rest * (full_bands + 1);
        match stat {
            _ if level == 0 => 0,
            Stat::Police => u128::from(self.first_police_cost) + u128::from(self.police_cost) * (level - 1),
            _ => u128::from(self.first_point_cost) + u128::from(self.point_cost) * (bands_summed - 1),
        }
    }

    pub fn caravan_limit(&self, world: &World) -> u32 {
        if world.trading == 0 { 0 } else { (world.trading / self.caravan_step).saturating_add(1) }
    }
}

impl Galaxy {
    /// Hands over a purchase, and says what came of it.
    fn deliver(&mut self, seat: &Seat, name: &WorldName, purchase: Purchase) -> Result<String, String> {
        let world = self.world_mut(name)?;
        Ok(match purchase {
            Purchase::Upgrade(stat, levels) => {
                let was_multi = world.multi;
                world.raise(stat, levels);
                let change = if world.multi == was_multi { "" } else { " and is multi-functional" };
                format!("{name} has {stat} {}{change}", world.level(stat))
            }
            Purchase::People(people) => {
                world.population = world.population.saturating_add(people);
                format!("{name} has {} people", world.population)
            }
            Purchase::Caravan => {
                world.caravans = world.caravans.saturating_add(1);
                format!("{name} has {}", words::count(world.caravans, "caravan"))
            }
            Purchase::Licence => {
                self.player_mut(seat)?.licence = true;
                "you have a licence to attack trading planets".into()
            }
        })
    }
}

impl Plan<'_> {
    pub fn buy(&mut self, name: &WorldName, purchase: Purchase) -> Result<String, String> {
        let world = self.galaxy.world(name)?;
        match purchase {
            Purchase::Upgrade(stat, _) => {
                require!(world.kind.can_raise(stat), "{name} is a {}, which cannot raise {stat}.", world.kind);
            }
            Purchase::Caravan => require!(
                world.caravans < self.settings.caravan_limit(world),
                "{name} has all the caravans that trading {} allows. More take a higher trading stat.",
                world.trading
            ),
            Purchase::Licence => require!(!self.me()?.licence, "You already have a licence, and it lasts all game."),
            Purchase::People(_) => {}
        }
        let cost = self.pay(self.settings.price(world, purchase))?;
        Ok(format!("{cost}; then {}", self.galaxy.deliver(self.seat, name, purchase)?))
    }
}

impl Day<'_> {
    pub fn make_purchases(&mut self) -> Result<(), String> {
        for given in self.orders {
            let Deed::Buy(purchase) = *given.deed else { continue };
            let cost = self.settings.price(self.galaxy.world(&given.world)?, purchase);
            self.pay(given.seat, cost)?;
            let result = self.galaxy.deliver(given.seat, &given.world, purchase)?;
            self.log.private(given.seat, Event::Bought { seat: given.seat.clone(), cost, result });
            if purchase == Purchase::Licence {
                self.log.public(Event::Licensed { seat: given.seat.clone() });
            }
        }
        Ok(())
    }
}
