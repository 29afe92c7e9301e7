//! The week's end: stocks, upkeep, desertion, and the next turn or the end of the game (manual, sections 5 and 11).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::events::News;
use crate::games::fallen_sons::state::Phase;
use crate::games::fallen_sons::terms::{Post, Prize, henchmen};

impl Week<'_> {
    pub(super) fn reckon(&mut self) -> Result<(), String> {
        self.city.territories.values_mut().for_each(|territory| territory.stock += territory.regen);
        let seats: Vec<Seat> = self.city.seats.keys().cloned().collect();
        seats.iter().try_for_each(|seat| self.pay_upkeep(seat))?;
        let contenders: Vec<Seat> =
            self.city.seats.iter().filter(|(_, gang)| !gang.resigned).map(|(seat, _)| seat.clone()).collect();
        let has_enough = |seat: &&Seat| self.city.territories_of(seat).count() as u64 >= self.settings.win_territories;
        let conquerors: Vec<Seat> = contenders.iter().filter(has_enough).cloned().collect();
        match (conquerors.is_empty(), self.city.turn < self.settings.turns) {
            (true, true) => return self.open_next_turn(),
            (true, false) => self.end(contenders, false),
            (false, _) => self.end(conquerors, true),
        }
        Ok(())
    }

    fn pay_upkeep(&mut self, seat: &Seat) -> Result<(), String> {
        let paid = self.deprive(Some(seat), Prize::Supplies, self.city.upkeep(self.settings, seat));
        let gang = self.city.gang(seat)?;
        let (left, excess) = (gang.supplies, self.city.henchmen(seat).saturating_sub(gang.cap(self.settings)));
        self.tell(seat, format!("Upkeep took {}, leaving {left}.", Prize::Supplies.count(paid)));
        if excess > 0 {
            self.desert(seat, excess)?;
            self.alarm(seat, format!("{} deserted for want of supplies.", henchmen(excess)));
        }
        Ok(())
    }

    fn desert(&mut self, seat: &Seat, excess: u64) -> Result<(), String> {
        let excess = excess - self.city.withdraw(seat, &Post::Reserve, excess)?;
        let mut places: Vec<_> = self.city.territories_of(seat).chain(self.city.positions_of(seat)).cloned().collect();
        places.sort();
        let posts: Vec<Post> = places.into_iter().map(Post::Garrison).chain([Post::Base]).collect();
        let mut heads: Vec<u64> = posts.iter().map(|post| self.city.heads(seat, post)).collect();
        level_down(&mut heads, excess);
        for (post, left) in posts.iter().zip(heads) {
            *self.city.heads_mut(seat, post)? = left;
        }
        Ok(())
    }

    fn open_next_turn(&mut self) -> Result<(), String> {
        self.city.turn += 1;
        self.city.phase = Phase::Orders;
        for (seat, gang) in &mut self.city.seats {
            let extra = self.extra_actions.get(seat).copied().unwrap_or(0);
            gang.actions = self.settings.action_points.saturating_add_signed(extra);
        }
        let turn = self.city.turn;
        self.free_those(|gang| (1..=turn).contains(&gang.free_turn))
    }

    fn end(&mut self, mut contenders: Vec<Seat>, by_conquest: bool) {
        let merit = |seat: &Seat| (self.city.score(self.settings, seat), self.city.henchmen(seat));
        let best = contenders.iter().map(merit).max().unwrap_or_default();
        contenders.retain(|seat| merit(seat) == best);
        self.announce(News::Over { winners: &contenders, score: best.0, by_conquest });
        (self.city.phase, self.city.winners) = (Phase::Over, contenders);
    }
}

/// As if taking one at a time from the largest, and from the first among equals, but in a few rounds.
fn level_down(heads: &mut [u64], mut excess: u64) {
    while let Some(most) = heads.iter().copied().max().filter(|most| *most > 0 && excess > 0) {
        let next = heads.iter().copied().filter(|heads| *heads < most).max().unwrap_or(0);
        let equals = heads.iter().filter(|heads| **heads == most).count() as u64;
        let each = (excess / equals).clamp(1, most - next);
        for heads in heads.iter_mut().filter(|heads| **heads == most) {
            let gone = each.min(excess);
            (*heads, excess) = (*heads - gone, excess - gone);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn desertion_is_as_if_one_at_a_time(start in prop::collection::vec(0..20u64, 1..6), excess in 0..60u64) {
            let (mut quick, mut slow) = (start.clone(), start);
            super::level_down(&mut quick, excess);
            for _ in 0..excess {
                let largest = slow.iter_mut().rev().max().unwrap();
                *largest = largest.saturating_sub(1);
            }
            prop_assert_eq!(quick, slow);
        }
    }
}
