//! Sending caravans, and their arrival (3.2, 4.3).

use super::day::{Day, Given};
use super::events::Event;
use super::names::{Route, WorldName};
use super::orders::Deed;
use super::plan::Plan;
use super::state::Status;
use crate::engine::require;

pub struct Caravan<'a> {
    pub given: &'a Given<'a>,
    pub to: &'a WorldName,
    pub route: Route,
    pub escorted: bool,
}

impl Plan<'_> {
    pub fn trade(&self, from: &WorldName, to: &WorldName, escorted: bool) -> Result<String, String> {
        require!(self.galaxy.world(to)?.status != Status::Empty, "{to} is empty: there is nobody to trade with.");
        self.check_caravan(from, to, escorted)?;
        Ok(format!("free; a caravan from {from} earns {} Exp if it arrives", self.settings.trade_award))
    }

    pub fn check_caravan(&self, from: &WorldName, to: &WorldName, escorted: bool) -> Result<(), String> {
        let world = self.galaxy.world(from)?;
        let sent: Vec<(&WorldName, bool)> = self.actions(from).filter_map(Deed::caravan).collect();
        require!(
            self.has_route(from, to),
            "No route joins {from} and {to}. Put this first: open route to {to} from {from}"
        );
        require!(sent.iter().all(|(earlier, _)| *earlier != to), "{from} is already sending a caravan to {to} today.");
        require!(
            sent.len() < world.caravans as usize,
            "{from} has no spare caravan. Put this first: buy caravan on {from}"
        );
        if escorted {
            require!(world.police > 0, "{from} has no police for an escort. Leave out 'escorted'.");
            require!(
                sent.iter().all(|(_, escorted)| !escorted),
                "The police of {from} can escort only one caravan a day."
            );
        }
        Ok(())
    }
}

impl<'a> Day<'a> {
    /// Gives the `colonise` orders whose caravans arrived.
    pub fn run_caravans(&mut self) -> Result<Vec<&'a Given<'a>>, String> {
        let mut caravans = self.set_out();
        self.run_raids(&mut caravans)?;
        let mut colonists = Vec::new();
        for Caravan { given, to, .. } in caravans {
            if matches!(given.deed, Deed::Colonise(_)) {
                colonists.push(given);
            } else {
                self.award(given.seat, self.settings.trade_award);
                self.log.public(Event::Traded { seat: given.seat.clone(), from: given.world.clone(), to: to.clone() });
            }
        }
        Ok(colonists)
    }

    fn set_out(&mut self) -> Vec<Caravan<'a>> {
        let mut caravans = Vec::new();
        for given in self.orders {
            let Some((to, escorted)) = given.deed.caravan() else { continue };
            let route = Route::of(&given.world, to);
            if self.galaxy.routes.contains(&route) {
                caravans.push(Caravan { given, to, route, escorted });
            } else {
                self.fail(given, format!("The route between {route} is closed. The caravan stayed at home."));
            }
        }
        caravans
    }
}
