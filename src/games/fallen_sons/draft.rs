//! Builds a set of orders that will all be accepted, and that look set to work. For examples and bots.

use super::orders::{Action, Deed};
use super::plan::{Forecast, Plan};
use super::settings::Settings;
use super::state::{City, Gang};
use crate::engine::Seat;

pub struct Draft<'a> {
    pub plan: Plan<'a>,
    forecast: Forecast<'a>,
}

impl<'a> Draft<'a> {
    pub fn new(settings: &'a Settings, known: &'a City, seat: &'a Seat) -> Result<Self, String> {
        Ok(Self { plan: Plan::new(settings, known, seat)?, forecast: Forecast::new(settings, known, seat) })
    }

    /// The city as it should be after the orders so far.
    pub fn city(&self) -> &City {
        &self.forecast.city
    }

    pub fn gang(&self) -> &Gang {
        self.city().gang(self.plan.seat).unwrap_or(self.plan.gang)
    }

    /// Adds an order, with a route to its place, unless it would be refused or fail. Add them in the week's order.
    pub fn add(&mut self, action: impl Into<Action>) -> bool {
        let action = self.routed(action.into());
        let Ok(task) = self.plan.judge(&action) else { return false };
        let mut forecast = self.forecast.clone();
        let works = forecast.advance(&task).is_ok();
        if works {
            self.forecast = forecast;
            self.plan.tasks.push(task);
        }
        works
    }

    /// Adds the first that will do.
    pub fn first(&mut self, actions: impl IntoIterator<Item = impl Into<Action>>) -> bool {
        actions.into_iter().any(|action| self.add(action))
    }

    fn routed(&self, action: Action) -> Action {
        let (map, seat) = (&self.plan.settings.map, self.plan.seat);
        let place = self.plan.place(&action.deed).ok().flatten().map(|place| map.territory_of(place));
        let way = self.gang().at.as_ref().zip(place).and_then(|(from, to)| self.city().way(map, seat, from, to));
        let via = way.unwrap_or_default();
        Action { safe: via.iter().any(|stop| self.city().rival_in(seat, stop).is_some()), via, ..action }
    }

    /// With nothing better to do, a free order still tells the game that this seat has answered.
    pub fn finish(mut self) -> Vec<String> {
        if self.plan.tasks.is_empty() {
            self.add(Deed::Resist);
        }
        self.plan.tasks.iter().map(|task| task.action.to_string()).collect()
    }
}
