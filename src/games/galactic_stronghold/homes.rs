//! Worlds' own names (2.2). Facts, and orders if their writer likes, call a first world by the seat that began there.

use super::names::{Route, WorldName};
use super::orders::{Deed, Order};
use super::settings::Settings;
use super::state::Galaxy;
use crate::engine::Seat;
use crate::engine::grammar::fold;

impl Galaxy {
    /// Gives the first worlds the names that nothing else has. Until now they are named after their seats.
    pub fn christened(mut self, settings: &Settings) -> Self {
        let is_free = |name: &&WorldName| self.worlds.keys().all(|taken| fold(taken.as_str()) != fold(name.as_str()));
        for (player, name) in self.seats.values_mut().zip(settings.refinements.world_names.iter().filter(is_free)) {
            player.home = Some(name.clone());
        }
        self.by_own_names()
    }

    fn own_name(&self, name: &WorldName) -> WorldName {
        self.home(&Seat::new(name.as_str()))
    }

    pub fn fact_name(&self, name: &WorldName) -> WorldName {
        let founder = self.seats.iter().find(|(_, player)| player.home.as_ref() == Some(name));
        founder.map_or_else(|| name.clone(), |(seat, _)| WorldName::after(seat))
    }

    pub fn by_own_names(&self) -> Self {
        self.renamed(|name| self.own_name(name))
    }

    pub fn by_fact_names(&self) -> Self {
        self.renamed(|name| self.fact_name(name))
    }

    fn renamed(&self, rename: impl Fn(&WorldName) -> WorldName) -> Self {
        let mut galaxy = self.clone();
        galaxy.worlds = self.worlds.iter().map(|(name, world)| (rename(name), world.clone())).collect();
        galaxy.routes = self.routes.iter().map(|route| renamed_route(route, &rename)).collect();
        for player in galaxy.seats.values_mut() {
            player.declarations = player.declarations.iter().map(&rename).collect();
        }
        galaxy
    }
}

fn renamed_route(route: &Route, rename: impl Fn(&WorldName) -> WorldName) -> Route {
    let [one, other] = route.ends();
    Route::of(&rename(one), &rename(other))
}

impl Order {
    pub fn by_own_names(&self, galaxy: &Galaxy) -> Self {
        let mut order = self.clone();
        order.world = self.world.as_ref().map(|name| galaxy.own_name(name));
        match &mut order.deed {
            Deed::Declare(name)
            | Deed::OpenRoute(name)
            | Deed::Trade { with: name, .. }
            | Deed::Colonise(name)
            | Deed::Claim(name, _)
            | Deed::Attack(name)
            | Deed::Visit(name) => *name = galaxy.own_name(name),
            Deed::Raid(route) | Deed::Protect(route) => *route = renamed_route(route, |name| galaxy.own_name(name)),
            Deed::Pass | Deed::Buy(_) | Deed::Ally(_) | Deed::Accept(_) | Deed::Decline(_) => {}
        }
        order
    }
}
