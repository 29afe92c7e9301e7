//! Claims, and the fight when several seats claim one district (6.4).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::events::{Act, Outcome};
use super::orders::Order;
use super::turn::Turn;
use crate::engine::Seat;

impl Turn<'_> {
    pub fn settle_claims(&mut self, acts: &mut [Act]) {
        let mut claimed: BTreeMap<usize, Vec<&mut Act>> = BTreeMap::new();
        for act in acts.iter_mut() {
            if let Order::Claim(district) = &act.order {
                claimed.entry(district.index).or_default().push(act);
            }
        }
        for (index, mut claims) in claimed {
            let winner = match claims.as_slice() {
                [only] => Some(only.seat.clone()),
                _ => self.contest(&mut claims),
            };
            if let (Some(_), Some(district)) = (&winner, self.game.map.districts.get(index)) {
                let turf = self.city.turf_mut(district);
                turf.owner = winner;
                turf.influence.clear();
            }
        }
        for act in acts.iter_mut().filter(|act| !act.failed()) {
            if matches!(&act.order, Order::Influence(district) if self.city.turf(district).owner.is_some()) {
                act.outcome = Outcome::Forestalled;
            }
        }
    }

    fn contest(&mut self, claims: &mut [&mut Act]) -> Option<Seat> {
        let mut bids = Vec::new();
        for act in claims.iter_mut() {
            let gang = self.opened.seats.get(&act.seat)?;
            let throw = self.throw(act, "", self.settings.attack(gang, act.terms.cost.thugs));
            self.charge(&act.seat, act.cause(), self.settings.war_notoriety(gang));
            bids.push((act.seat.clone(), throw.total));
            act.throw = Some(throw);
        }
        bids.sort_by_key(|(_, total)| Reverse(*total));
        let winner = match bids.as_slice() {
            [(seat, best), (_, next), ..] if best > next => Some(seat.clone()),
            _ => None,
        };
        for act in claims {
            act.outcome = Outcome::Contested { bids: bids.clone(), winner: winner.clone() };
        }
        winner
    }
}
