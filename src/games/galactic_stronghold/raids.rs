//! Guerillas against the fleet, escorts and caravans (4.1 to 4.3).

use std::cmp::{Ordering, Reverse};

use super::caravans::Caravan;
use super::day::{Day, Given, toll};
use super::events::{Event, Outcome};
use super::names::Route;
use super::orders::Deed;
use super::state::World;

struct Raid<'a> {
    given: &'a Given<'a>,
    route: &'a Route,
    military: u64,
}

impl World {
    /// What a fleet pits against raiders.
    pub fn fleet_strength(&self) -> u64 {
        u64::from(self.military) * u64::from(self.police)
    }
}

impl Day<'_> {
    /// Leaves the caravans that are still on their routes.
    pub fn run_raids(&mut self, caravans: &mut Vec<Caravan>) -> Result<(), String> {
        let mut raids = Vec::new();
        for given in self.orders {
            match given.deed {
                Deed::Raid(route) => {
                    raids.push(Raid { given, route, military: self.galaxy.world(&given.world)?.military.into() })
                }
                Deed::Protect(route) => {
                    self.log.private(given.seat, Event::Guarded { seat: given.seat.clone(), route: route.clone() })
                }
                _ => {}
            }
        }
        raids.sort_by_key(|raid| (Reverse(raid.military), raid.given.seat));
        for raid in &raids {
            let outcomes = self.run_raid(raid, caravans)?;
            if outcomes.is_empty() {
                self.fail(raid.given, "Your raiders met nobody.".into());
            } else if outcomes.contains(&Outcome::Won) {
                self.award(raid.given.seat, self.settings.raid_award);
            }
        }
        Ok(())
    }

    /// Gives the outcome of each meeting, for the raiders.
    fn run_raid(&mut self, raid: &Raid, caravans: &mut Vec<Caravan>) -> Result<Vec<Outcome>, String> {
        let mut outcomes = Vec::new();
        for guard in
            self.orders.iter().filter(|given| matches!(given.deed, Deed::Protect(route) if route == raid.route))
        {
            outcomes.push(self.fight_fleet(raid, guard)?);
            if outcomes.last() != Some(&Outcome::Won) {
                return Ok(outcomes);
            }
        }
        for caravan in std::mem::take(caravans) {
            let met = (caravan.route == *raid.route).then(|| self.ambush(raid, &caravan)).transpose()?;
            outcomes.extend(met);
            if matches!(met, None | Some(Outcome::Lost)) {
                caravans.push(caravan);
            }
        }
        Ok(outcomes)
    }

    fn fight_fleet(&mut self, raid: &Raid, guard: &Given) -> Result<Outcome, String> {
        let strength = self.galaxy.world(&guard.world)?.fleet_strength();
        let (outcome, deaths) = match raid.military.cmp(&strength) {
            Ordering::Greater => (Outcome::Won, self.kill(&guard.world, self.settings.taskforce_loss.into())?),
            Ordering::Equal => (Outcome::Tied, self.kill(&guard.world, self.settings.taskforce_tie_loss.into())?),
            Ordering::Less => {
                self.award(guard.seat, self.settings.taskforce_award);
                let deaths = toll(self.settings.taskforce_kills, strength - raid.military);
                (Outcome::Lost, self.kill(&raid.given.world, deaths)?)
            }
        };
        let (seat, guard, route) = (raid.given.seat.clone(), guard.seat.clone(), raid.route.clone());
        self.log.public(Event::FleetFought { seat, guard, route, outcome, deaths });
        Ok(outcome)
    }

    fn ambush(&mut self, raid: &Raid, caravan: &Caravan) -> Result<Outcome, String> {
        let &Caravan { given: sent, to, escorted, .. } = caravan;
        let (outcome, deaths) = if escorted {
            self.fight_escort(raid, sent)?
        } else {
            (Outcome::Won, self.kill(&sent.world, toll(self.settings.raid_kills, raid.military))?)
        };
        if outcome == Outcome::Won {
            let world = self.galaxy.world_mut(&sent.world)?;
            world.caravans = world.caravans.saturating_sub(1);
        }
        let (seat, sender, from) = (raid.given.seat.clone(), sent.seat.clone(), sent.world.clone());
        self.log.public(Event::Ambushed { seat, sender, from, to: to.clone(), escorted, outcome, deaths });
        if outcome != Outcome::Lost && matches!(sent.deed, Deed::Colonise(_)) {
            self.fail(sent, "The caravan did not arrive.".into());
        }
        Ok(outcome)
    }

    fn fight_escort(&mut self, raid: &Raid, sent: &Given) -> Result<(Outcome, u32), String> {
        // G / (police + 1) against M is compared as G against M x (police + 1), which keeps it exact.
        let world = self.galaxy.world(&sent.world)?;
        let divisor = u64::from(world.police) + 1;
        let defence = u64::from(world.military) * divisor;
        Ok(match raid.military.cmp(&defence) {
            Ordering::Greater => {
                let deaths = toll(self.settings.escort_kills, raid.military - defence) / divisor;
                (Outcome::Won, self.kill(&sent.world, deaths)?)
            }
            Ordering::Equal => (Outcome::Tied, 0),
            Ordering::Less => {
                self.award(sent.seat, self.settings.escort_award);
                (Outcome::Lost, self.kill(&raid.given.world, self.settings.escort_raider_loss.into())?)
            }
        })
    }
}
