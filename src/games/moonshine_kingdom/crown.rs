//! Respect, Influence and the end of the game (11), and resigning (2.2).

use std::cmp::Reverse;

use super::city::Venue;
use super::events::{Ending, Event};
use super::run::Run;
use super::settings::Settings;
use super::standing::StandingOrders;
use super::state::{Kingdom, Phase};
use crate::engine::{Log, Seat, require, words};

impl Kingdom {
    pub fn respect(&self, settings: &Settings, seat: &Seat) -> i64 {
        let player = &self[seat];
        let earned: i64 = player.done.iter().map(|job| i64::from(job.respect())).sum();
        let rat = if self.rat.as_ref() == Some(seat) { settings.rat_penalty } else { 0 };
        earned - i64::from(rat) - i64::from(player.welshers) * i64::from(settings.welsher_penalty)
    }

    pub fn influence(&self, seat: &Seat) -> u32 {
        let player = &self[seat];
        player.ledger + player.reserves + player.jobs.iter().map(|job| job.stake()).sum::<u32>() + self.heat_of(seat)
    }

    pub fn has_nod(&self, settings: &Settings, seat: &Seat) -> bool {
        self.influence(seat) >= settings.ceiling()
    }

    /// What a seat still needs for the Crown.
    pub fn lacks(&self, settings: &Settings, seat: &Seat) -> Vec<String> {
        let player = &self[seat];
        let influence = settings.ceiling().saturating_sub(self.influence(seat));
        let respect = i64::from(settings.crown_respect) - self.respect(settings, seat);
        let in_society = player.boss.is_some_and(|boss| boss.venue() == Venue::Society);
        let lacks = [
            (influence > 0).then(|| format!("{influence} more Influence for the Nod")),
            (respect > 0).then(|| format!("{respect} more Respect")),
            (player.marks > 0).then(|| format!("{} repaid", words::count(player.marks, "Mark"))),
            (!in_society).then(|| "your Boss in High Society".to_owned()),
        ];
        lacks.into_iter().flatten().collect()
    }

    pub fn vet_crown(&self, settings: &Settings, seat: &Seat) -> Result<(), String> {
        let lacks = self.lacks(settings, seat);
        require!(lacks.is_empty(), "You still need {}.", words::list(lacks));
        Ok(())
    }

    /// Best first (11.2). The last tie goes by `order`, which after Sunset is the order of Laying Low.
    pub fn ranking(&self, settings: &Settings) -> Vec<&Seat> {
        let mut ranking: Vec<&Seat> = self.order.iter().collect();
        ranking.sort_by_cached_key(|seat| {
            let player = &self[*seat];
            let merit = (self.respect(settings, seat), Reverse(player.marks), self.influence(seat), player.cash);
            (self.winner.as_ref() != Some(*seat), player.resigned, Reverse(merit))
        });
        ranking
    }

    fn end(&mut self, winner: Option<Seat>) {
        (self.phase, self.turn, self.winner) = (Phase::Over, None, winner);
    }

    /// From now on it takes every default, so nothing may be left to answer for it.
    pub fn resign(&mut self, seat: &Seat, log: &mut Log<Event>) {
        let Some(player) = self.seats.get_mut(seat).filter(|player| !player.resigned) else { return };
        player.resigned = true;
        player.queue.clear();
        player.offers.clear();
        player.standing = StandingOrders::default();
        log.public(Ending::Resigned { seat: seat.clone() }.into());
        if self.phase != Phase::Over && self.seats.values().all(|player| player.resigned) {
            self.end(None);
        }
    }
}

impl Run<'_> {
    pub fn crown(&mut self, seat: &Seat) {
        self.kingdom.end(Some(seat.clone()));
        self.tell(Ending::Crowned { seat: seat.clone(), day: self.kingdom.day });
    }

    pub fn end_on_respect(&mut self) {
        let best = self.kingdom.ranking(self.settings).into_iter().find(|seat| !self.kingdom[seat].resigned).cloned();
        if let Some(seat) = &best {
            let respect = self.kingdom.respect(self.settings, seat);
            self.tell(Ending::Outlasted { seat: seat.clone(), day: self.kingdom.day, respect });
        }
        self.kingdom.end(best);
    }
}
