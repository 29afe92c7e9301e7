//! The order of resolution (6), and the bookkeeping that its phases share.

use std::collections::BTreeMap;

use super::NeoCity;
use super::events::{Act, Event, Outcome};
use super::ledger::{Cause, Ledger};
use super::orders::Order;
use super::purse::Purse;
use super::rolls::{Modifiers, Throw};
use super::settings::Settings;
use super::state::City;
use crate::engine::{Dice, Log, Orders, Seat};

pub struct Turn<'a> {
    pub game: &'a NeoCity,
    pub settings: &'a Settings,
    /// Every modifier, price and condition is judged on this.
    pub opened: &'a City,
    pub city: &'a mut City,
    pub dice: &'a mut Dice,
    pub log: &'a mut Log<Event>,
    pub ledgers: BTreeMap<Seat, Ledger>,
    /// The stem of each act's dice labels.
    labels: Vec<&'a str>,
}

pub fn resolve(game: &NeoCity, city: &mut City, orders: &Orders<Order>, dice: &mut Dice, log: &mut Log<Event>) {
    let opened = &city.clone();
    let ledgers = opened.living().map(|(seat, gang)| (seat.clone(), Ledger::open(gang))).collect();
    let mut turn = Turn { game, settings: &game.settings, opened, city, dice, log, ledgers, labels: Vec::new() };
    let mut acts = turn.pay(orders);
    turn.roll_actions(&mut acts);
    turn.settle_losses(&acts);
    turn.settle_claims(&mut acts);
    turn.fight_wars(&mut acts);
    for act in acts.iter().filter(|act| act.order.is_action()) {
        turn.log.public(Event::Act(act.clone()));
    }
    turn.apply_notoriety();
    turn.put_out_the_fallen();
    turn.settle_deals(&mut acts);
    for act in acts {
        turn.log.private(&act.seat.clone(), Event::Result(act));
    }
    turn.upkeep();
    for (seat, ledger) in turn.ledgers {
        turn.log.private(&seat.clone(), Event::Ledger { seat, ledger });
    }
}

impl<'a> Turn<'a> {
    /// 6.1.
    fn pay(&mut self, orders: &'a Orders<Order>) -> Vec<Act> {
        let mut acts = Vec::new();
        for (seat, orders) in orders {
            let Some(position) = self.game.position(self.opened, seat) else { continue };
            for numbered in orders {
                let act = Act {
                    seat: position.seat.clone(),
                    line: numbered.line.as_str().into(),
                    order: numbered.order.clone(),
                    throw: None,
                    outcome: Outcome::Done,
                    terms: position.terms(&numbered.order),
                    index: acts.len(),
                };
                self.credit(seat, act.cause(), act.terms.payout - act.terms.cost);
                self.labels.push(&numbered.label);
                acts.push(act);
            }
        }
        self.city.districts.values_mut().for_each(|turf| turf.bombed = false);
        acts
    }

    /// Rolls the die whose label is the act's, with this ending.
    pub fn throw(&mut self, act: &Act, ending: &str, modifiers: Modifiers) -> Throw {
        let label = [self.labels.get(act.index).copied().unwrap_or_default(), ending].concat();
        Throw::new(self.dice.roll(label, self.settings.die), modifiers)
    }

    /// Adds to a seat's Funds and Thugs, or takes from them, stopping at 0.
    pub fn credit(&mut self, seat: &Seat, cause: Cause, change: Purse) {
        if let (Some(gang), Some(ledger)) = (self.city.seats.get_mut(seat), self.ledgers.get_mut(seat)) {
            let before = gang.purse();
            gang.funds = (gang.funds + change.funds).max(0);
            gang.thugs = (gang.thugs + change.thugs).max(0);
            ledger.record(cause, gang.purse() - before, 0);
        }
    }

    /// Enters a change of Notoriety. It takes effect with the next [`Turn::apply_notoriety`].
    pub fn charge(&mut self, seat: &Seat, cause: Cause, notoriety: i64) {
        if let Some(ledger) = self.ledgers.get_mut(seat) {
            ledger.record(cause, Purse::EMPTY, notoriety);
        }
    }
}
