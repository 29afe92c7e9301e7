//! The orders that roll against the target number, and what they do (6.2 and 6.3).

use super::events::{Act, Outcome};
use super::ledger::Cause;
use super::orders::Order;
use super::roster::Specialist;
use super::turn::Turn;
use crate::engine::Seat;

impl Turn<'_> {
    pub fn roll_actions(&mut self, acts: &mut [Act]) {
        for act in acts.iter_mut() {
            act.throw = act.terms.roll.clone().map(|modifiers| self.throw(act, "", modifiers));
            if act.throw.as_ref().is_some_and(|throw| throw.total < self.settings.target) {
                act.outcome = Outcome::Failed;
                self.charge(&act.seat, act.cause(), act.terms.failure_notoriety);
            } else {
                self.charge(&act.seat, act.cause(), act.terms.notoriety);
                self.credit(&act.seat, act.cause(), act.terms.loot);
                act.outcome = self.carry_out(act).unwrap_or(Outcome::Moot);
            }
        }
        // Deaths apply before hires.
        for act in acts.iter_mut().filter(|act| !act.failed()) {
            if let Order::Hire(specialist) = act.order {
                act.outcome = self.hire(&act.seat, specialist).unwrap_or(Outcome::Moot);
            }
        }
    }

    /// None if it changes nothing.
    fn carry_out(&mut self, act: &Act) -> Option<Outcome> {
        let changed = match &act.order {
            Order::Influence(district) => self.city.turf_mut(district).influence.insert(act.seat.clone()),
            Order::Assassinate(victim, specialist) => {
                self.incriminate(act, Cause::Bereaved);
                let roster = &mut self.city.seats.get_mut(victim)?.specialists;
                let lived = roster.has(*specialist);
                roster.lose(*specialist);
                lived
            }
            Order::TipOff(_) => {
                self.incriminate(act, Cause::TippedOff);
                true
            }
            Order::Expand => {
                let (expand, gang) = (&self.settings.expand, self.city.seats.get_mut(&act.seat)?);
                let before = gang.actions;
                gang.actions = (before + expand.actions_gained).min(expand.most_actions);
                gang.actions > before
            }
            Order::Bomb(district) => {
                self.incriminate(act, Cause::Bombed(district.name.clone()));
                !std::mem::replace(&mut self.city.turf_mut(district).bombed, true)
            }
            _ => true,
        };
        changed.then_some(Outcome::Done)
    }

    fn incriminate(&mut self, act: &Act, cause: Cause) {
        if let Some(victim) = &act.terms.victim {
            self.charge(victim, cause, act.terms.victim_notoriety);
        }
    }

    /// None if the seat by now holds as good a one.
    fn hire(&mut self, seat: &Seat, specialist: Specialist) -> Option<Outcome> {
        let roster = &mut self.city.seats.get_mut(seat)?.specialists;
        let outcome = match roster.peer(specialist) {
            Some(peer) if self.settings.level(peer) >= self.settings.level(specialist) => return None,
            Some(junior) => Outcome::Replaced { junior },
            None => Outcome::Done,
        };
        roster.take_on(specialist);
        Some(outcome)
    }

    /// After all loot is in, so that a seat's own loot can be stolen.
    pub fn settle_losses(&mut self, acts: &[Act]) {
        for act in acts {
            match (&act.order, &act.terms.victim) {
                _ if act.failed() => self.credit(&act.seat, act.cause(), -act.terms.failure_loss),
                (Order::Raid(district), Some(owner)) => {
                    self.credit(owner, Cause::Raided(district.name.clone()), -act.terms.loot);
                }
                _ => {}
            }
        }
    }
}
