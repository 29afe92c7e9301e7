//! Alliances, declarations of war and trade routes (3.4, 3.6).

use super::day::{Day, Given};
use super::events::Event;
use super::names::{Alliance, Route, WorldName};
use super::orders::Deed;
use super::plan::Plan;
use super::settings::Settings;
use super::state::{Galaxy, Kind, Status, World};
use crate::engine::{Seat, require};

impl Settings {
    pub fn declaration_cost(&self, planet: &World) -> u32 {
        if planet.kind == Kind::Trading { self.declare_trading_cost } else { self.declare_warring_cost }
    }
}

impl Galaxy {
    fn check_offer(&self, seat: &Seat, other: &Seat) -> Result<(), String> {
        require!(seat != other, "You cannot ally with yourself.");
        require!(!self.player(other)?.out, "{other} is out of the game.");
        require!(!self.allied(seat, other), "You and {other} are already allies.");
        Ok(())
    }

    fn take_offer(&mut self, seat: &Seat, other: &Seat) -> Result<(), String> {
        require!(!self.player(other)?.out, "{other} is out of the game.");
        require!(self.player_mut(seat)?.offers.remove(other), "You have no offer from {other} to answer today.");
        Ok(())
    }

    /// The owner of a planet that `seat` could make war on.
    pub fn enemy_at(&self, seat: &Seat, planet: &WorldName) -> Result<Seat, String> {
        let owner = self.inhabited_planet(planet)?.owner.clone().ok_or_else(|| format!("Nobody owns {planet}."))?;
        require!(owner != *seat, "{planet} is your own planet.");
        Ok(owner)
    }

    pub fn inhabited_planet(&self, name: &WorldName) -> Result<&World, String> {
        let world = self.world(name)?;
        require!(world.kind.is_planet(), "{name} is a {}, not a planet.", world.kind);
        require!(world.status == Status::Inhabited, "{name} is {}: nobody lives there.", world.status);
        Ok(world)
    }

    /// Says whether the declaration ended an alliance, and which routes it closed.
    fn declare(&mut self, seat: &Seat, planet: &WorldName, owner: &Seat) -> Result<(bool, Vec<Route>), String> {
        self.player_mut(seat)?.declarations.insert(planet.clone());
        let worlds = &self.worlds;
        let reaches =
            |route: &Route, seat| route.ends().iter().filter_map(|end| worlds.get(end)).any(|end| end.belongs_to(seat));
        let closed = self.routes.extract_if(.., |route| reaches(route, seat) && reaches(route, owner)).collect();
        Ok((self.alliances.remove(&Alliance::of(seat, owner)), closed))
    }

    fn check_route(&self, seat: &Seat, from: &WorldName, to: &WorldName) -> Result<(), String> {
        let (source, end) = (self.world(from)?, self.world(to)?);
        require!(source.trading > 0, "{from} has trading 0. A route needs a world with trading 1 or more.");
        if end.status == Status::Empty {
            require!(source.can_colonise(), "{to} is empty. Only a trading planet with police can open a route to it.");
            return Ok(());
        }
        require!(end.kind != Kind::Camp, "{to} is a guerilla camp. A route leads to a planet or the fleet.");
        let owner = end.owner.as_ref().ok_or_else(|| format!("{to} is {}: nobody lives there.", end.status))?;
        require!(owner != seat, "{to} is your own. A route leads to an ally's world.");
        require!(self.allied(seat, owner), "A route leads to an ally's world, and {owner} is not your ally.");
        Ok(())
    }
}

impl Plan<'_> {
    pub fn offer(&mut self, other: &Seat) -> Result<String, String> {
        self.galaxy.check_offer(self.seat, other)?;
        require!(!self.has(&Deed::Ally(other.clone())), "You have already made {other} an offer today.");
        let cost = self.pay(self.settings.offer_cost)?;
        Ok(format!(
            "{cost}; {other} may answer tomorrow, and you get {} back unless they accept",
            self.settings.offer_refund
        ))
    }

    pub fn accept(&mut self, other: &Seat) -> Result<String, String> {
        self.galaxy.take_offer(self.seat, other)?;
        self.galaxy.alliances.insert(Alliance::of(self.seat, other));
        Ok(format!("free; you and {other} become allies"))
    }

    pub fn decline(&mut self, other: &Seat) -> Result<String, String> {
        self.galaxy.take_offer(self.seat, other)?;
        Ok(format!("free; {other} is told, and gets {} Exp back", self.settings.offer_refund))
    }

    pub fn declare(&mut self, planet: &WorldName) -> Result<String, String> {
        let owner = self.galaxy.enemy_at(self.seat, planet)?;
        require!(
            !self.me()?.declarations.contains(planet) || self.galaxy.allied(self.seat, &owner),
            "You have already declared war on {planet}, and that lasts all game."
        );
        let cost = self.pay(self.settings.declaration_cost(self.galaxy.world(planet)?))?;
        Ok(match self.galaxy.declare(self.seat, planet, &owner)? {
            (true, _) => format!("{cost}; ends your alliance with {owner}, and closes every route between you"),
            (false, _) => format!("{cost}; lasts all game"),
        })
    }

    pub fn has_route(&self, from: &WorldName, to: &WorldName) -> bool {
        self.galaxy.routes.contains(&Route::of(from, to))
    }

    pub fn open_route(&mut self, from: &WorldName, to: &WorldName) -> Result<String, String> {
        require!(!self.has_route(from, to), "The route between {from} and {to} is already open.");
        self.galaxy.check_route(self.seat, from, to)?;
        let cost = self.pay(self.settings.route_cost)?;
        self.galaxy.routes.insert(Route::of(from, to));
        Ok(format!("{cost}; joins {from} and {to} from today"))
    }
}

impl Day<'_> {
    pub fn answer_offers(&mut self) -> Result<(), String> {
        for given in self.orders {
            let (Deed::Accept(other) | Deed::Decline(other)) = given.deed else { continue };
            if let Err(why) = self.galaxy.take_offer(given.seat, other) {
                self.fail(given, why);
            } else if matches!(given.deed, Deed::Decline(_)) {
                self.refund(other, given.seat, false);
            } else if self.galaxy.alliances.insert(Alliance::of(given.seat, other)) {
                self.log.public(Event::Allied { seat: given.seat.clone(), with: other.clone() });
            }
        }
        let seats = self.galaxy.seats.iter_mut();
        let unanswered: Vec<_> =
            seats.map(|(seat, player)| (seat.clone(), std::mem::take(&mut player.offers))).collect();
        for (seat, offers) in unanswered {
            offers.iter().for_each(|other| self.refund(other, &seat, true));
        }
        Ok(())
    }

    fn refund(&mut self, from: &Seat, to: &Seat, lapsed: bool) {
        let refund = self.settings.offer_refund;
        let takings = self.takings(from);
        takings.refunds = takings.refunds.saturating_add(refund);
        self.log.shared([from.clone(), to.clone()], Event::Declined { from: from.clone(), to: to.clone(), lapsed });
    }

    pub fn declare_wars(&mut self) -> Result<(), String> {
        for given in self.orders {
            let Deed::Declare(planet) = given.deed else { continue };
            let Some(owner) = self.unless_failed(given, self.galaxy.enemy_at(given.seat, planet)) else { continue };
            self.pay(given.seat, self.settings.declaration_cost(self.galaxy.world(planet)?))?;
            let (betrayal, closed) = self.galaxy.declare(given.seat, planet, &owner)?;
            self.log.public(Event::Declared { seat: given.seat.clone(), planet: planet.clone(), owner, betrayal });
            closed.into_iter().for_each(|route| self.log.public(Event::RouteClosed { route }));
        }
        Ok(())
    }

    pub fn make_offers_and_routes(&mut self) -> Result<(), String> {
        self.orders.iter().try_for_each(|given| match given.deed {
            Deed::Ally(other) => self.offer(given, other),
            Deed::OpenRoute(to) => self.open_route(given, to),
            _ => Ok(()),
        })
    }

    fn offer(&mut self, given: &Given, other: &Seat) -> Result<(), String> {
        if self.unless_failed(given, self.galaxy.check_offer(given.seat, other)).is_some() {
            self.pay(given.seat, self.settings.offer_cost)?;
            self.galaxy.player_mut(other)?.offers.insert(given.seat.clone());
            let (from, to) = (given.seat.clone(), other.clone());
            self.log.shared([from.clone(), to.clone()], Event::Offered { from, to });
        }
        Ok(())
    }

    fn open_route(&mut self, given: &Given, to: &WorldName) -> Result<(), String> {
        if self.unless_failed(given, self.galaxy.check_route(given.seat, &given.world, to)).is_some() {
            self.pay(given.seat, self.settings.route_cost)?;
            let route = Route::of(&given.world, to);
            let opened = Event::RouteOpened { seat: given.seat.clone(), route: route.clone() };
            // Both ends may pay for the same route, but it is news only once.
            if self.galaxy.routes.insert(route) {
                self.log.public(opened)
            } else {
                self.log.private(given.seat, opened)
            }
        }
        Ok(())
    }
}
