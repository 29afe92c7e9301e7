//! The day's phases, in order (3.7).

use std::collections::{BTreeMap, BTreeSet};

use super::earnings::Takings;
use super::events::Event;
use super::names::WorldName;
use super::orders::{Deed, Order};
use super::settings::Settings;
use super::state::Galaxy;
use crate::engine::{Log, Orders, Seat};

/// An accepted order. Its world is settled at dawn, so that a planet claimed today cannot take its place.
pub struct Given<'a> {
    pub seat: &'a Seat,
    pub world: WorldName,
    pub deed: &'a Deed,
    line: &'a str,
}

pub struct Day<'a> {
    pub settings: &'a Settings,
    pub galaxy: &'a mut Galaxy,
    pub log: &'a mut Log<Event>,
    /// By seat name, then as written.
    pub orders: &'a [Given<'a>],
    pub takings: BTreeMap<Seat, Takings>,
    /// Tallied during the fighting, and subtracted after it.
    pub deaths: BTreeMap<WorldName, u32>,
    pub expelled: BTreeSet<Seat>,
}

pub fn resolve(
    settings: &Settings,
    galaxy: &mut Galaxy,
    orders: &Orders<Order>,
    log: &mut Log<Event>,
) -> Result<(), String> {
    let filed = orders.iter().flat_map(|(seat, orders)| orders.iter().map(move |order| (seat, order)));
    let named: Vec<_> = filed.map(|(seat, filed)| (seat, filed.order.by_own_names(galaxy), &filed.line)).collect();
    let mut given = Vec::new();
    for (seat, order, line) in &named {
        given.push(Given { seat, world: order.acting_world(galaxy, seat)?, deed: &order.deed, line });
    }
    let (takings, deaths, expelled) = Default::default();
    Day { settings, galaxy, log, orders: &given, takings, deaths, expelled }.run()
}

impl Day<'_> {
    fn run(mut self) -> Result<(), String> {
        self.let_the_resigned_go()?;
        self.answer_offers()?;
        self.make_purchases()?;
        self.declare_wars()?;
        self.make_offers_and_routes()?;
        let colonists = self.run_caravans()?;
        self.settle_claims(colonists)?;
        self.fight_battles()?;
        self.bury_the_dead()?;
        self.put_out_the_fallen()?;
        self.pay_earnings();
        self.check_the_end();
        Ok(())
    }

    pub fn pay(&mut self, seat: &Seat, cost: u32) -> Result<(), String> {
        let player = self.galaxy.player_mut(seat)?;
        player.exp = player.exp.saturating_sub(cost);
        let takings = self.takings(seat);
        takings.spent = takings.spent.saturating_add(cost);
        Ok(())
    }

    /// A failed order costs nothing, and only its sender hears of it.
    pub fn fail(&mut self, given: &Given, why: String) {
        self.log.private(given.seat, Event::Failed { seat: given.seat.clone(), order: given.line.into(), why });
    }

    pub fn unless_failed<T>(&mut self, given: &Given, checked: Result<T, String>) -> Option<T> {
        checked.map_err(|why| self.fail(given, why)).ok()
    }

    /// Tallies deaths, and gives how many people there were to die.
    pub fn kill(&mut self, name: &WorldName, people: u64) -> Result<u32, String> {
        let dead = self.deaths.entry(name.clone()).or_default();
        let living = self.galaxy.world(name)?.population.saturating_sub(*dead);
        let killed = u32::try_from(people).map_or(living, |people| people.min(living));
        *dead += killed;
        Ok(killed)
    }
}

/// So many deaths for each point of a margin.
pub fn toll(each: u32, points: u64) -> u64 {
    points.saturating_mul(each.into())
}
