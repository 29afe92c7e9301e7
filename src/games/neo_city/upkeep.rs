//! The upkeep that opens each later turn (8), and the end of the game (9).

use std::sync::Arc;

use super::events::Event;
use super::ledger::Cause;
use super::purse::Purse;
use super::turn::Turn;
use crate::engine::Seat;
use crate::engine::grammar::fold;

impl Turn<'_> {
    pub fn upkeep(&mut self) {
        let living: Vec<Seat> = self.city.living().map(|(seat, _)| seat.clone()).collect();
        for seat in &living {
            self.relieve(seat, Cause::Fading, self.settings.upkeep.notoriety_fades);
            self.crack_down(seat);
        }
        // After every crackdown, as a deal pays for the partner's districts too.
        for seat in &living {
            self.pay_income(seat);
        }
        self.city.over = self.city.turn >= self.settings.turns || living.len() <= 1;
        if !self.city.over {
            living.iter().for_each(|seat| self.report_penalty(seat));
        }
        self.city.turn += 1;
        self.rank(living.len());
    }

    fn notoriety(&self, seat: &Seat) -> i64 {
        self.city.seats.get(seat).map_or(0, |gang| gang.notoriety)
    }

    fn relieve(&mut self, seat: &Seat, cause: Cause, relief: i64) {
        self.charge(seat, cause, -relief.min(self.notoriety(seat)));
        self.apply_notoriety();
    }

    fn crack_down(&mut self, seat: &Seat) {
        if self.notoriety(seat) < self.settings.notoriety.crackdowns_from {
            return;
        }
        let face = self.dice.roll(format!("{seat}.crackdown"), self.settings.die);
        let lost = (face <= self.settings.upkeep.crackdown_on).then(|| self.pick_district(seat)).flatten();
        if let Some(turf) = lost.as_ref().and_then(|name| self.city.districts.get_mut(name)) {
            turf.owner = None;
            self.relieve(seat, Cause::Crackdown, self.settings.upkeep.crackdown_relief);
        }
        self.log.public(Event::Crackdown { seat: seat.clone(), face, lost });
    }

    fn pick_district(&mut self, seat: &Seat) -> Option<Arc<str>> {
        let position = self.game.position(self.city, seat)?;
        let exposed = position.owned.iter().filter(|(district, _)| !position.gang.lives_in(district));
        let mut exposed: Vec<Arc<str>> = exposed.map(|(district, _)| district.name.clone()).collect();
        exposed.sort_by_cached_key(|name| fold(name));
        match exposed.as_slice() {
            [only] => Some(only.clone()),
            several => self.dice.draw(format!("{seat}.crackdown.district"), several).cloned(),
        }
    }

    fn pay_income(&mut self, seat: &Seat) {
        let Some(position) = self.game.position(self.city, seat) else { return };
        let (income, kind) = (position.income(), position.gang.kind);
        let bombed = position.owned.iter().filter(|(_, turf)| turf.bombed);
        let lost = bombed.fold(Purse::EMPTY, |sum, (district, _)| sum + district.yields);
        self.credit(seat, Cause::Districts, income.districts);
        self.credit(seat, Cause::BombedIncome, -lost);
        self.credit(seat, Cause::TypeBonus(kind.title()), income.bonus);
        self.credit(seat, Cause::Deal, income.deal);
    }

    fn report_penalty(&mut self, seat: &Seat) {
        let (before, notoriety) = (self.opened.seats.get(seat).map_or(0, |gang| gang.notoriety), self.notoriety(seat));
        let crossed = self.settings.penalties().into_iter().filter(|(from, _)| before < *from && *from <= notoriety);
        if let Some((_, penalty)) = crossed.max_by_key(|(from, _)| *from) {
            self.log.public(Event::Watched { seat: seat.clone(), notoriety, penalty });
        }
    }

    fn rank(&mut self, survivors: usize) {
        let (leaders, score) = self.game.leaders(self.city);
        if self.city.over {
            self.city.winners = leaders.clone();
            self.log.public(Event::Ended { winners: leaders, score, survivors });
        } else if let ([seat], [overtaken]) = (leaders.as_slice(), self.game.leaders(self.opened).0.as_slice())
            && seat != overtaken
        {
            self.log.public(Event::Leads { seat: seat.clone(), score, overtaken: overtaken.clone() });
        }
    }
}
