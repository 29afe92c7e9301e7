//! The law, the fleet's visits and battles between planets (6).

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::day::{Day, Given, toll};
use super::events::{Event, Outcome};
use super::names::WorldName;
use super::orders::Deed;
use super::plan::Plan;
use super::settings::Settings;
use super::state::{Galaxy, Kind, World};
use crate::engine::{Seat, require};

/// What the law makes of an attack (6.1).
#[derive(PartialEq)]
pub enum Law {
    Lawful,
    Undeclared,
    Unlicensed,
}

impl Settings {
    fn visit_bonus(&self, fleet: &World) -> u64 {
        u64::from(self.visit_base) + fleet.fleet_strength() / u64::from(self.visit_divisor)
    }
}

impl Galaxy {
    pub fn law(&self, seat: &Seat, planet: &WorldName) -> Result<Law, String> {
        let (player, target) = (self.player(seat)?, self.world(planet)?);
        Ok(if target.is_protected() && !player.licence {
            Law::Unlicensed
        } else if player.declarations.contains(planet) {
            Law::Lawful
        } else {
            Law::Undeclared
        })
    }

    fn defender(&self, seat: &Seat, planet: &WorldName) -> Result<Seat, String> {
        let owner = self.enemy_at(seat, planet)?;
        require!(!self.allied(seat, &owner), "{owner} is your ally. A declaration of war on {planet} would end that.");
        Ok(owner)
    }
}

impl Plan<'_> {
    pub fn attack(&self, from: &WorldName, planet: &WorldName) -> Result<String, String> {
        let World { kind, military, .. } = self.galaxy.world(from)?;
        require!(
            kind.is_planet(),
            "{from} is a {kind}, and only planets attack. If you own one, add 'from' and its name."
        );
        require!(*military > 0, "{from} has military 0. Put this first: upgrade military on {from}");
        self.galaxy.defender(self.seat, planet)?;
        Ok(format!("free; {from} attacks {planet} with military {military}, plus any that you buy in a later line"))
    }

    pub fn attack_warning(&self, planet: &WorldName) -> Option<String> {
        let Settings { licence_cost, fine, .. } = self.settings;
        let cost = self.settings.declaration_cost(self.galaxy.world(planet).ok()?);
        let declaration = format!("'declare war on {planet}' ({cost} Exp)");
        match self.galaxy.law(self.seat, planet).ok()? {
            Law::Lawful => None,
            Law::Undeclared => Some(format!(
                "You will be FINED {fine} Exp and JAILED for a day: you have not declared war on {planet}. To attack \
                 lawfully, send your orders again with {declaration} first."
            )),
            Law::Unlicensed => Some(format!(
                "You will be EXPELLED FROM THE GAME: {planet} is a trading planet, and you have no licence. Send your \
                 orders again without this attack. A lawful one needs 'buy licence' ({licence_cost} Exp) and {declaration}."
            )),
        }
    }

    pub fn visit(&self, fleet: &WorldName, planet: &WorldName) -> Result<String, String> {
        self.galaxy.inhabited_planet(planet)?;
        Ok(format!(
            "free; adds {} to the defence of {planet} today",
            self.settings.visit_bonus(self.galaxy.world(fleet)?)
        ))
    }
}

impl<'a> Day<'a> {
    pub fn fight_battles(&mut self) -> Result<(), String> {
        let bonuses = self.make_visits()?;
        for given in self.orders {
            let Deed::Attack(planet) = given.deed else { continue };
            let Some(defender) = self.unless_failed(given, self.galaxy.defender(given.seat, planet)) else { continue };
            let (law, seat) = (self.galaxy.law(given.seat, planet)?, given.seat.clone());
            if law == Law::Unlicensed {
                self.expelled.insert(seat.clone());
                self.log.public(Event::Unlicensed { seat, planet: planet.clone(), defender });
                continue;
            }
            self.battle(given, planet, defender, bonuses.get(planet).copied().unwrap_or(0))?;
            if law == Law::Undeclared {
                self.takings(&seat).offences += 1;
                self.log.public(Event::Fined { seat, planet: planet.clone(), fine: self.settings.fine });
            }
        }
        Ok(())
    }

    /// Gives what each visited planet adds to its defence.
    fn make_visits(&mut self) -> Result<BTreeMap<&'a WorldName, u64>, String> {
        let mut bonuses: BTreeMap<_, u64> = BTreeMap::new();
        for given in self.orders {
            let Deed::Visit(planet) = given.deed else { continue };
            if self.unless_failed(given, self.galaxy.inhabited_planet(planet).map(drop)).is_some() {
                let bonus = bonuses.entry(planet).or_default();
                *bonus = bonus.saturating_add(self.settings.visit_bonus(self.galaxy.world(&given.world)?));
                self.log.private(given.seat, Event::Visited { seat: given.seat.clone(), planet: planet.clone() });
            }
        }
        Ok(bonuses)
    }

    fn battle(&mut self, given: &Given, planet: &WorldName, defender: Seat, bonus: u64) -> Result<(), String> {
        let (settings, target) = (self.settings, self.galaxy.world(planet)?);
        let attack = u64::from(self.galaxy.world(&given.world)?.military);
        let defence = bonus.saturating_add(target.military.into());
        let kills = if target.kind == Kind::Trading { settings.trading_kills } else { settings.battle_kills };
        let (outcome, deaths) = match attack.cmp(&defence) {
            Ordering::Greater => {
                self.award(given.seat, settings.battle_award);
                (Outcome::Won, self.kill(planet, toll(kills, attack - defence))?)
            }
            Ordering::Equal => (Outcome::Tied, self.kill(&given.world, settings.tie_loss.into())?),
            Ordering::Less => {
                self.award(&defender, settings.battle_award);
                (Outcome::Lost, self.kill(&given.world, toll(settings.repulse_kills, defence - attack))?)
            }
        };
        let (seat, from, planet) = (given.seat.clone(), given.world.clone(), planet.clone());
        self.log.public(Event::Battle { seat, from, planet, defender, outcome, deaths });
        Ok(())
    }
}
