//! Making and breaking deals (6.8).

use super::events::{Act, Event, Outcome};
use super::orders::Order;
use super::turn::Turn;
use crate::engine::Seat;

impl Turn<'_> {
    pub fn settle_deals(&mut self, acts: &mut [Act]) {
        let offers = acts.iter().filter(|act| matches!(act.order, Order::Deal(_)));
        let offers: Vec<(Seat, Order)> = offers.map(|act| (act.seat.clone(), act.order.clone())).collect();
        for act in acts.iter_mut().filter(|act| !act.order.is_action()) {
            act.outcome = match &act.order {
                Order::Deal(partner) if offers.contains(&(partner.clone(), Order::Deal(act.seat.clone()))) => {
                    self.strike_deal(&act.seat, partner)
                }
                Order::Deal(_) => Outcome::Lapsed,
                _ => self.break_deal(&act.seat),
            };
            self.log.public(Event::Act(act.clone()));
        }
    }

    fn strike_deal(&mut self, seat: &Seat, partner: &Seat) -> Outcome {
        if !self.city.is_alive(seat) || !self.city.is_alive(partner) {
            return Outcome::Failed;
        }
        self.city.strike_deal(seat, partner);
        Outcome::Done
    }

    /// A deal that ended when a partner went out is not a broken one.
    fn break_deal(&mut self, seat: &Seat) -> Outcome {
        let Some(partner) = self.city.end_deal(seat) else {
            return Outcome::Moot;
        };
        for (one, other) in [(seat, &partner), (&partner, seat)] {
            if let Some(gang) = self.city.seats.get_mut(one) {
                gang.broken_deals.insert(other.clone());
            }
        }
        Outcome::Done
    }
}
