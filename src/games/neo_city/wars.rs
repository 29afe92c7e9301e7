//! Turf wars (6.5), and how a defender's idle Thugs are allotted (6.6).

use std::sync::Arc;

use super::events::{Act, Outcome, Spoils};
use super::ledger::Cause;
use super::map::District;
use super::orders::Order;
use super::purse::Purse;
use super::rolls::{Modifiers, Source};
use super::settings::Settings;
use super::state::Gang;
use super::turn::Turn;
use crate::engine::Seat;
use crate::engine::grammar::fold;

impl Settings {
    pub fn attack(&self, gang: &Gang, thugs: i64) -> Modifiers {
        Modifiers::of(&self.war.attack, gang).with(Source::Thugs, thugs)
    }

    /// Before any Thugs are allotted.
    pub fn defence(&self, gang: &Gang, district: &District) -> Modifiers {
        let home = if gang.lives_in(district) { self.war.home_defence } else { 0 };
        Modifiers::of(&self.war.defence, gang).with(Source::Home, home)
    }
}

/// One war against a defender.
struct Front<'a> {
    act: &'a mut Act,
    district: Arc<District>,
    attack: Modifiers,
    defence: Modifiers,
}

impl Turn<'_> {
    pub fn fight_wars(&mut self, acts: &mut [Act]) {
        for (seat, gang) in self.opened.living() {
            let against = acts.iter_mut().filter(|act| act.terms.victim.as_ref() == Some(seat));
            let mut fronts: Vec<Front> = against.filter_map(|act| self.front(act, gang)).collect();
            if !fronts.is_empty() {
                let rank = |front: &Front| (!gang.lives_in(&front.district), fold(&front.district.name));
                fronts.sort_by_cached_key(|front| (rank(front), front.act.seat.clone()));
                self.charge(seat, Cause::Defence, self.settings.war_notoriety(gang));
                self.defend(seat, &mut fronts);
            }
        }
    }

    fn front<'a>(&self, act: &'a mut Act, defender: &Gang) -> Option<Front<'a>> {
        let Order::War(district, thugs) = &act.order else { return None };
        let attack = self.settings.attack(self.opened.seats.get(&act.seat)?, *thugs);
        Some(Front { district: district.clone(), defence: self.settings.defence(defender, district), attack, act })
    }

    /// The fronts come in the order that breaks ties, which keeps each district's together.
    fn defend(&mut self, seat: &Seat, fronts: &mut [Front]) {
        let war = &self.settings.war;
        let idle = self.city.seats.get(seat).map_or(0, |gang| gang.thugs);
        let margins: Vec<i64> = fronts.iter().map(|front| front.defence.total() - front.attack.total()).collect();
        let mut allotted = allot(&margins, idle, war.hopeless_deficit).into_iter();
        for fronts in fronts.chunk_by_mut(|one, other| one.district == other.district) {
            let mut battles = Vec::new();
            for (front, thugs) in fronts.iter().zip(&mut allotted) {
                let attack = self.throw(front.act, "", front.attack.clone());
                let defence = self.throw(front.act, ".defence", front.defence.clone().with(Source::Thugs, thugs));
                let losses = (thugs / war.loss_divisor).min(war.most_losses);
                self.credit(seat, Cause::Defence, -Purse::thugs(losses));
                battles.push((attack, defence, losses));
            }
            let margins: Vec<i64> = battles.iter().map(|(attack, defence, _)| attack.total - defence.total).collect();
            for (front, (attack, defence, losses)) in fronts.iter_mut().zip(battles) {
                let spoils = spoils(attack.total - defence.total, &margins);
                match spoils {
                    Spoils::Taken => self.city.turf_mut(&front.district).owner = Some(front.act.seat.clone()),
                    Spoils::Disputed => self.city.turf_mut(&front.district).owner = None,
                    Spoils::Repelled | Spoils::Outdone => {}
                }
                front.act.throw = Some(attack);
                front.act.outcome = Outcome::Fought { defence, losses, spoils };
            }
        }
    }
}

/// For one attacker's margin, among those of all who attacked the district.
fn spoils(margin: i64, margins: &[i64]) -> Spoils {
    match margins.iter().filter(|other| **other >= margin).count() {
        _ if margin <= 0 => Spoils::Repelled,
        _ if margins.iter().any(|other| *other > margin) => Spoils::Outdone,
        1 => Spoils::Taken,
        _ => Spoils::Disputed,
    }
}

/// Each war's Thugs, given its defence bonus minus its attack bonus. Ties go to the earlier war.
///
/// The result is that of handing them out one at a time, but whole rounds are dealt at once, as there may be millions.
fn allot(margins: &[i64], idle: i64, hopeless_deficit: i64) -> Vec<i64> {
    let can_be_saved = |margin: i64| margin + idle > -hopeless_deficit;
    let all_lost = !margins.iter().copied().any(can_be_saved);
    let mut levels: Vec<Option<i64>> =
        margins.iter().map(|margin| (all_lost || can_be_saved(*margin)).then_some(*margin)).collect();
    let mut left = idle;
    while let Some(lowest) = levels.iter().flatten().copied().min().filter(|_| left > 0) {
        let tied = levels.iter().flatten().filter(|level| **level == lowest).count() as i64;
        let gap = levels.iter().flatten().map(|level| level - lowest).filter(|gap| *gap > 0).min();
        let each = (left / tied).clamp(1, gap.unwrap_or(i64::MAX));
        for level in levels.iter_mut().flatten().filter(|level| **level == lowest) {
            let given = each.min(left);
            *level += given;
            left -= given;
        }
    }
    levels.iter().zip(margins).map(|(level, margin)| level.map_or(0, |level| level - margin)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::allot;

    fn one_at_a_time(margins: &[i64], idle: i64) -> Vec<i64> {
        let mut wars: Vec<usize> = (0..margins.len()).filter(|war| margins[*war] + idle > -6).collect();
        if wars.is_empty() {
            wars = (0..margins.len()).collect();
        }
        let mut allotted = vec![0; margins.len()];
        for _ in 0..idle {
            let neediest = *wars.iter().min_by_key(|war| margins[**war] + allotted[**war]).unwrap();
            allotted[neediest] += 1;
        }
        allotted
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whole_rounds_allot_as_single_thugs_would(margins in prop::collection::vec(-25..8i64, 1..6), idle in 0..30i64) {
            prop_assert_eq!(allot(&margins, idle, 6), one_at_a_time(&margins, idle));
        }
    }
}
