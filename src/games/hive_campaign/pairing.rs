//! Challenges, the bye and the pairing (4.3, 5.1).

use std::cmp::Reverse;

use super::news::News;
use super::orders::Order;
use super::review::Sender;
use super::round::Round;
use super::state::Campaign;
use crate::engine::{Seat, require};

struct Pairing<'a> {
    campaign: &'a Campaign,
    /// Highest rating first, then by name.
    unpaired: Vec<&'a Seat>,
    pairs: Vec<[Seat; 2]>,
}

impl<'a> Pairing<'a> {
    fn new(campaign: &'a Campaign) -> Self {
        let mut unpaired: Vec<&Seat> = campaign.active().map(|(seat, _)| seat).collect();
        unpaired.sort_by_key(|seat| Reverse(campaign.rating(seat)));
        Self { campaign, unpaired, pairs: Vec::new() }
    }

    fn pair_if_free(&mut self, one: &Seat, other: &Seat) {
        if self.unpaired.contains(&one) && self.unpaired.contains(&other) {
            self.unpaired.retain(|seat| *seat != one && *seat != other);
            self.pairs.push([one.min(other).clone(), one.max(other).clone()]);
        }
    }

    fn grant(&mut self, challenges: &[(&Seat, &Seat)]) {
        let mut by_rank = challenges.to_vec();
        by_rank.sort_by_key(|&(from, to)| (!challenges.contains(&(to, from)), self.campaign.rating(from), from));
        by_rank.into_iter().for_each(|(from, to)| self.pair_if_free(from, to));
    }

    fn give_bye(&mut self) -> Option<Seat> {
        let claim =
            |seat: &&'a Seat| (self.campaign.gang(seat).map_or(0, |gang| gang.byes), self.campaign.rating(seat), *seat);
        let bye = self.unpaired.iter().copied().min_by_key(claim).filter(|_| self.unpaired.len() % 2 == 1)?;
        self.unpaired.retain(|seat| *seat != bye);
        Some(bye.clone())
    }

    fn pair_the_rest(&mut self) {
        while let [highest, next, ..] = self.unpaired[..] {
            let last = self.campaign.gang(highest).ok().and_then(|gang| gang.last_opponent.as_ref());
            let fresh = self.unpaired.iter().skip(1).copied().find(|seat| Some(*seat) != last);
            self.pair_if_free(highest, fresh.unwrap_or(next));
        }
    }
}

impl Sender<'_> {
    pub fn challenge(&self, other: &Seat) -> Result<String, String> {
        require!(other != self.seat, "You cannot challenge your own gang.");
        require!(!self.campaign.gang(other)?.resigned, "{other} has left the campaign.");
        Ok(format!("certain if {other} challenges you too; otherwise the lowest-rated challengers are served first"))
    }
}

impl Round<'_> {
    pub fn clear_last_round(&mut self) {
        self.campaign.battles.clear();
        for (seat, gang) in &mut self.campaign.seats {
            (gang.downed, gang.result) = (0, None);
            if !gang.resigned {
                continue;
            }
            (gang.home, gang.contacts) = (None, Vec::new());
            let mut hexes = Vec::new();
            for (hex, territory) in &mut self.campaign.hexes {
                hexes.extend(territory.owner.take_if(|owner| owner == seat).map(|_| *hex));
            }
            if !hexes.is_empty() {
                self.log.public(News::Vacated { seat: seat.clone(), hexes });
            }
        }
    }

    pub fn pair_gangs(&mut self) {
        let challenges = self.orders.iter().filter_map(|&(seat, order)| match order {
            Order::Challenge(other) => Some((seat, other)),
            _ => None,
        });
        let challenges: Vec<(&Seat, &Seat)> = challenges.collect();
        let mut pairing = Pairing::new(self.campaign);
        pairing.grant(&challenges);
        let bye = pairing.give_bye();
        pairing.pair_the_rest();
        let mut pairs = pairing.pairs;
        pairs.sort();
        pairs.into_iter().for_each(|pair| self.roll_battle(pair));
        self.record_opponents(bye);
        challenges.into_iter().for_each(|(seat, other)| self.tell_if_unmet(seat, other));
    }

    fn record_opponents(&mut self, bye: Option<Seat>) {
        let opponent = |seat| Some(self.campaign.engagement(seat)?.opponent.clone());
        let opponents: Vec<Option<Seat>> = self.campaign.seats.keys().map(opponent).collect();
        for ((seat, gang), opponent) in self.campaign.seats.iter_mut().zip(opponents) {
            gang.last_opponent = opponent;
            if bye.as_ref() == Some(seat) {
                gang.byes = gang.byes.saturating_add(1);
                self.log.public(News::Bye { seat: seat.clone() });
            }
        }
    }

    fn tell_if_unmet(&mut self, seat: &Seat, other: &Seat) {
        if self.campaign.engagement(seat).is_none_or(|engagement| engagement.opponent != other) {
            self.log.private(seat, News::ChallengeFailed { seat: seat.clone(), other: other.clone() });
        }
    }
}
