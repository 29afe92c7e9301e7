//! Bots' deals. They make only one kind, whose breach they can read off the board.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::super::choices::Chair;
use super::super::handshakes::{Charge, Claim};
use super::super::state::Kingdom;
use crate::engine::{BotRng, Seat};

const TERMS: &str = "We each keep out of the other's home Borough today";

fn trespasses(kingdom: &Kingdom, seat: &Seat, on: &Seat) -> bool {
    kingdom[seat].turf().any(|district| district.borough() == kingdom[on].home)
}

pub fn verdicts(kingdom: &Kingdom) -> Vec<String> {
    let verdict = |Charge { deal, accuser, accused, .. }| {
        format!("{} {deal} {accused}", if trespasses(kingdom, &accused, &accuser) { "uphold" } else { "dismiss" })
    };
    kingdom.charges(Claim::Denied).into_iter().map(verdict).collect()
}

impl Chair<'_> {
    pub fn talk(self, rng: &mut BotRng) -> Vec<String> {
        let Self { settings, kingdom, seat, me } = self;
        let mut orders = Vec::new();
        for (rival, player) in kingdom.rivals(seat) {
            let offered = player.offers.get(seat).is_some_and(|terms| terms == TERMS);
            let keepable = !trespasses(kingdom, seat, rival) || rng.random_ratio(1, 3);
            orders.extend((offered && keepable).then(|| format!("shake {rival} {TERMS}")));
        }
        if orders.is_empty() && rng.random_ratio(1, 30) {
            let partners = kingdom.rivals(seat).filter(|(rival, _)| !trespasses(kingdom, seat, rival));
            if let Some((rival, _)) = partners.choose(rng) {
                orders.push(format!("shake {rival} {TERMS}"));
                let sweetener = settings.collect_rate;
                orders.extend((me.cash > 10 * sweetener).then(|| format!("pay {rival} {sweetener}")));
            }
        }
        for (number, _) in kingdom.deals.iter().filter(|(_, deal)| deal.day == kingdom.claims_day()) {
            let accused = kingdom.vet_accusation(seat, *number);
            let aggrieved = accused.is_ok_and(|accused| trespasses(kingdom, accused, seat) || rng.random_ratio(1, 20));
            orders.extend(aggrieved.then(|| format!("accuse {number}")));
        }
        orders
    }

    pub fn pleads(self, rng: &mut BotRng) -> Vec<String> {
        let plea = |Charge { deal, accuser, accused, .. }| {
            let owns_up = trespasses(self.kingdom, &accused, &accuser) && rng.random_ratio(1, 2);
            format!("{} {deal}", if owns_up { "concede" } else { "deny" })
        };
        self.kingdom.charges_against(self.seat).into_iter().map(plea).collect()
    }
}
