//! Orders composed for a seat, by a bot or as an example. Each is judged as a player's would be.

use super::names::WorldName;
use super::orders::{Deed, Order};
use super::plan::Plan;
use super::settings::Settings;
use super::state::Galaxy;
use crate::engine::Seat;

#[derive(Clone)]
pub struct Draft<'a> {
    pub plan: Plan<'a>,
    orders: Vec<Order>,
}

impl<'a> Draft<'a> {
    pub fn new(settings: &'a Settings, known: &Galaxy, seat: &'a Seat) -> Result<Self, String> {
        Ok(Self { plan: Plan::new(settings, known, seat)?, orders: Vec::new() })
    }

    /// Adds an order if it would be accepted. Orders that are not a world's go through the capital.
    pub fn add(&mut self, deed: Deed, world: &WorldName) -> bool {
        let unsaid = matches!(deed, Deed::Raid(_) | Deed::Protect(_) | Deed::Visit(_))
            || self.plan.galaxy.capital(self.plan.seat) == Some(world);
        let order = Order { deed, world: (!unsaid).then(|| world.clone()) };
        let accepted = self.plan.add(&order).is_ok();
        self.orders.extend(accepted.then_some(order));
        accepted
    }

    /// Adds the first of these that would be accepted.
    pub fn first(&mut self, deeds: impl IntoIterator<Item = Deed>, world: &WorldName) -> bool {
        deeds.into_iter().any(|deed| self.add(deed, world))
    }

    /// Keeps what `steps` adds only if it succeeds.
    pub fn all_or_nothing(&mut self, steps: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut trial = self.clone();
        let succeeded = steps(&mut trial);
        if succeeded {
            *self = trial;
        }
        succeeded
    }

    /// Sends a world's caravans along its routes, and opens new ones for any caravans that are left.
    pub fn trade<'w>(&mut self, from: &WorldName, partners: impl Iterator<Item = &'w WorldName>) {
        let (known, seat) = (&self.plan.galaxy, self.plan.seat);
        let Ok(world) = known.world(from) else { return };
        let mut partners: Vec<_> =
            partners.filter(|to| known.world(to).is_ok_and(|to| known.is_allys(seat, to))).collect();
        partners.sort_by_key(|to| !self.plan.has_route(from, to));
        partners.truncate(if self.plan.actions(from).next().is_none() { world.caravans as usize } else { 0 });
        // An escort from a planet with no military only adds to the dead.
        let escorts = [world.military > 0, false];
        for to in partners {
            self.add(Deed::OpenRoute(to.clone()), from);
            self.first(escorts.map(|escorted| Deed::Trade { with: to.clone(), escorted }), from);
        }
    }

    /// Passes if there is nothing else to do.
    pub fn finish(mut self) -> Vec<String> {
        if self.orders.iter().all(|order| order.deed.is_answer()) {
            self.orders.push(Order { deed: Deed::Pass, world: None });
        }
        self.orders.iter().map(Order::to_string).collect()
    }
}
