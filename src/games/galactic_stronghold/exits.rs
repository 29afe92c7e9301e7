//! Destruction, going out, and the end (3.7, phases 1, 6 and 8; 7).

use super::day::Day;
use super::events::{Event, Exit};
use super::names::WorldName;
use super::state::{Galaxy, Player, Status, World};
use crate::engine::Seat;

impl Galaxy {
    fn still_in(&self, chosen: impl Fn(&Seat, &Player) -> bool) -> Vec<Seat> {
        let seats = self.seats.iter().filter(|(seat, player)| !player.out && chosen(seat, player));
        seats.map(|(seat, _)| seat.clone()).collect()
    }

    fn worlds_where(&self, chosen: impl Fn(&World) -> bool) -> Vec<WorldName> {
        self.worlds.iter().filter(|(_, world)| chosen(world)).map(|(name, _)| name.clone()).collect()
    }
}

impl Day<'_> {
    /// Their orders never reach the day, since a resigned seat's are refused.
    pub fn let_the_resigned_go(&mut self) -> Result<(), String> {
        self.galaxy.still_in(|_, player| player.resigned).iter().try_for_each(|seat| self.put_out(seat, Exit::Resigned))
    }

    pub fn bury_the_dead(&mut self) -> Result<(), String> {
        for (name, dead) in &self.deaths {
            let world = self.galaxy.world_mut(name)?;
            world.population = world.population.saturating_sub(*dead);
        }
        let lifeless = self.galaxy.worlds_where(|world| world.status == Status::Inhabited && world.population == 0);
        lifeless.iter().try_for_each(|name| self.destroy(name))
    }

    pub fn put_out_the_fallen(&mut self) -> Result<(), String> {
        std::mem::take(&mut self.expelled).iter().try_for_each(|seat| self.put_out(seat, Exit::Expelled))?;
        let homeless = self.galaxy.still_in(|seat, _| self.galaxy.capital(seat).is_none());
        homeless.iter().try_for_each(|seat| self.put_out(seat, Exit::Conquered))
    }

    fn put_out(&mut self, seat: &Seat, why: Exit) -> Result<(), String> {
        self.galaxy.player_mut(seat)?.out = true;
        self.galaxy.alliances.retain(|alliance| !alliance.has(seat));
        self.galaxy.seats.values_mut().for_each(|player| player.offers.retain(|from| from != seat));
        self.log.public(Event::Out { seat: seat.clone(), why });
        for name in self.galaxy.worlds_where(|world| world.belongs_to(seat)) {
            let world = self.galaxy.world_mut(&name)?;
            if !world.kind.is_planet() {
                self.destroy(&name)?;
                continue;
            }
            (world.status, world.owner, world.population) = (Status::Abandoned, None, 0);
            self.log.public(Event::Abandoned { planet: name.clone() });
            self.close_routes(&name);
        }
        Ok(())
    }

    fn destroy(&mut self, name: &WorldName) -> Result<(), String> {
        let world = self.galaxy.world_mut(name)?;
        let World { kind: was, owner, .. } = std::mem::replace(world, World::bare(world.kind, Status::Destroyed));
        self.log.public(Event::Destroyed { world: name.clone(), was, owner });
        self.close_routes(name);
        Ok(())
    }

    /// A route stays open only until either end changes status.
    pub fn close_routes(&mut self, name: &WorldName) {
        for route in self.galaxy.routes.extract_if(.., |route| route.has(name)) {
            self.log.public(Event::RouteClosed { route });
        }
    }

    pub fn check_the_end(&mut self) {
        let galaxy = &*self.galaxy;
        let holders = galaxy.seats.keys().filter(|seat| galaxy.planets(seat) > 0).count();
        if holders > 1 && galaxy.day < self.settings.days {
            self.galaxy.day += 1;
            return;
        }
        let rank = |seat: &Seat, player: &Player| (galaxy.planets(seat), galaxy.population(seat), player.exp);
        let best = galaxy.seats.iter().filter(|(_, player)| !player.out).map(|(seat, player)| rank(seat, player)).max();
        let winners = galaxy.still_in(|seat, player| Some(rank(seat, player)) == best);
        self.log.public(Event::Ended { winners: winners.clone(), conquest: holders == 1 });
        (self.galaxy.over, self.galaxy.winners) = (true, winners);
    }
}
