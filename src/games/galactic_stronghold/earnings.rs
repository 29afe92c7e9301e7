//! Income, awards, refunds, fines and jail (3.7, phase 7).

use super::day::Day;
use super::events::Event;
use super::orders::Deed;
use crate::engine::Seat;

/// What a seat's day has brought it so far.
#[derive(Default)]
pub struct Takings {
    pub spent: u32,
    awards: u32,
    pub refunds: u32,
    pub offences: u32,
    pub outbid: bool,
}

impl Day<'_> {
    pub fn takings(&mut self, seat: &Seat) -> &mut Takings {
        self.takings.entry(seat.clone()).or_default()
    }

    pub fn award(&mut self, seat: &Seat, exp: u32) {
        let takings = self.takings(seat);
        takings.awards = takings.awards.saturating_add(exp);
    }

    pub fn pay_earnings(&mut self) {
        for (seat, player) in &mut self.galaxy.seats {
            let Takings { spent, awards, refunds, offences, outbid } = self.takings.remove(seat).unwrap_or_default();
            let passed = self.orders.iter().any(|given| given.seat == seat && *given.deed == Deed::Pass);
            let income = match player.jailed {
                true => 0,
                false if passed || outbid => self.settings.pass_income,
                false => self.settings.income,
            };
            player.jailed = offences > 0 && !player.out;
            if !player.out {
                let earned = [income, awards, refunds].into_iter().fold(player.exp, u32::saturating_add);
                let fines = offences.saturating_mul(self.settings.fine).min(earned);
                player.exp = earned - fines;
                let exp = player.exp;
                self.log
                    .private(seat, Event::Earned { seat: seat.clone(), spent, income, awards, refunds, fines, exp });
            }
        }
    }
}
