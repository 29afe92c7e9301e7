//! Attacks and sidekicks (manual, section 8).

use super::Week;
use super::checks::Tally;
use crate::engine::Seat;
use crate::games::fallen_sons::events::News;
use crate::games::fallen_sons::map::Map;
use crate::games::fallen_sons::orders::{Deed, Task};
use crate::games::fallen_sons::state::{City, Favour, Garrison};
use crate::games::fallen_sons::terms::{Place, Post, Skill, henchmen, take};

pub struct Sidekick<'a> {
    pub task: &'a Task,
    ally: &'a Seat,
    at: &'a Place,
    pub counted: bool,
}

/// One side of a fight.
pub struct Side {
    pub tally: Tally,
    /// The henchmen who fight, and afterwards those who are left.
    pub heads: u64,
    lost: u64,
}

pub struct Fight {
    pub attack: Side,
    pub defence: Side,
    pub is_won: bool,
}

impl Side {
    pub fn new(tally: Tally, heads: u64) -> Self {
        Self { tally: tally.plus("henchmen", heads), heads, lost: 0 }
    }

    /// The figures as this side is told them.
    pub fn account(&self, enemy: &Self) -> String {
        let totals = self.tally.against(&enemy.tally);
        match (self.lost, enemy.lost) {
            (0, 0) => format!("{totals} Nobody fell."),
            (ours, theirs) => format!("{totals} You lost {}, and they lost {theirs}.", henchmen(ours)),
        }
    }
}

impl City {
    /// Hands a place to a seat or to the locals. The old garrison's survivors are the caller's affair.
    fn hand_over(&mut self, place: &Place, owner: Option<&Seat>, henchmen: u64) -> Result<(), String> {
        *self.garrison_mut(place)? = Garrison { owner: owner.cloned(), henchmen };
        if let Some(territory) = self.territories.get_mut(place) {
            territory.favour = Favour::default();
        }
        for gang in self.seats.values_mut().filter(|gang| gang.stands_in(place)) {
            (gang.exposed, gang.tested) = (false, false);
        }
        Ok(())
    }

    /// A winning force moves in with its character.
    pub fn occupy(&mut self, map: &Map, seat: &Seat, target: &Place, force: u64) -> Result<(), String> {
        self.hand_over(target, Some(seat), force)?;
        let gang = self.gang_mut(seat)?;
        gang.put(Some(map.territory_of(target)));
        gang.close_base();
        Ok(())
    }
}

impl<'a> Week<'a> {
    pub(super) fn assist(&mut self, task: &'a Task, ally: &'a Seat, at: &'a Place) -> Result<(), String> {
        self.sidekicks.push(Sidekick { task, ally, at, counted: false });
        self.done(task, format!("You stood ready at {at}."), &format!("stood ready to help {ally}"))
    }

    /// An order's force, which leaves its post to fight for `place`, and one task for each seat that is its sidekick.
    pub(super) fn muster(&mut self, task: &Task, from: &Post, place: &Place) -> Result<(Side, Vec<&'a Task>), String> {
        let territory = self.settings.map.territory_of(place);
        let mut helpers: Vec<&Task> = Vec::new();
        for sidekick in self.sidekicks.iter_mut().filter(|it| *it.ally == task.seat && it.at == place) {
            let seat = &sidekick.task.seat;
            if self.city.gang(seat)?.stands_in(territory) && !self.lapsed.contains(seat) {
                sidekick.counted = true;
                helpers.push(sidekick.task);
            }
        }
        helpers.dedup_by_key(|helper| helper.seat.clone());
        let help = self.settings.sidekick_bonus * helpers.len() as u64;
        let tally = self.own_check(task, Skill::Combat)?.plus("sidekicks", help);
        let force = self.city.withdraw(&task.seat, from, task.action.with.unwrap_or(u64::MAX))?;
        Ok((Side::new(tally, force), helpers))
    }

    /// What a `defend` order adds against the attack with this label.
    pub(super) fn defence_check(&mut self, label: &str, seat: Option<&Seat>, order: &Deed) -> Result<Tally, String> {
        let Some(guard) = seat.and_then(|seat| self.guard(seat, order)) else { return Ok(Tally::default()) };
        Ok(self.foe_check(label, seat, Skill::Combat).and(self.stake_of(guard)?))
    }

    pub(super) fn fight(&mut self, label: &str, mut attack: Side, mut defence: Side) -> Fight {
        let is_won = attack.tally.beats(&defence.tally);
        let (winner, loser) = if is_won { (&mut attack, &mut defence) } else { (&mut defence, &mut attack) };
        winner.lost = take(&mut winner.heads, self.roll(format!("{label}.winner"), self.settings.winner_die));
        loser.lost = take(&mut loser.heads, self.roll(format!("{label}.loser"), self.settings.loser_die));
        Fight { attack, defence, is_won }
    }

    pub(super) fn tell_sidekicks(&mut self, helpers: &[&Task], fight: &Fight) {
        let Fight { attack, defence, is_won } = fight;
        let (result, totals) =
            (if *is_won { "won" } else { "lost" }, [&attack.tally, &defence.tally].map(Tally::total));
        let text = format!(
            "Your side {result}, with {} against {}. It lost {}, and the defence lost {}.",
            totals[0],
            totals[1],
            henchmen(attack.lost),
            defence.lost
        );
        helpers.iter().for_each(|helper| self.report(helper, text.clone()));
    }

    /// Fights for a place, tells its owner, and on a win clears the old owner out. The caller moves the winner in.
    fn storm(&mut self, label: &str, attacker: &str, attack: Side, target: &Place) -> Result<Fight, String> {
        let Garrison { owner, henchmen: heads } = self.city.garrison_mut(target)?.clone();
        let fort = self.city.territories.get(target).map_or(0, |territory| territory.fort);
        let position = self.settings.map.position_in(target).and_then(|position| self.city.owner(position));
        let cover = if owner.is_some() && position == owner.as_ref() { self.settings.position_bonus } else { 0 };
        let tally = self.defence_check(label, owner.as_ref(), &Deed::Defend(target.clone()))?;
        let fight = self.fight(label, attack, Side::new(tally.plus("fort", fort).plus("position", cover), heads));
        let survivors = fight.defence.heads;
        self.city.garrison_mut(target)?.henchmen = survivors;
        let Some(owner) = owner else { return Ok(fight) };
        let account = fight.defence.account(&fight.attack);
        if !fight.is_won {
            self.alarm(&owner, format!("You held {target} against {attacker}. {account}"));
            return Ok(fight);
        }
        let fled =
            if survivors > 0 { format!(" Your reserve gained the {survivors} who survived.") } else { String::new() };
        self.alarm(&owner, format!("You lost {target} to {attacker}. {account}{fled}"));
        self.city.gang_mut(&owner)?.reserve += survivors;
        self.lapse(&owner, |deed| matches!(deed, Deed::Defend(place) | Deed::Counterspy(place) if place == target));
        Ok(fight)
    }

    fn announce_conquest(&mut self, place: &Place, by: Option<&Seat>, from: Option<&Seat>) {
        self.calm(place);
        let is_position = self.city.positions.contains_key(place);
        let holds = by.map_or(0, |by| self.city.territories_of(by).count());
        self.announce(News::Taken { place, is_position, by, from, holds });
    }

    pub(super) fn attack(&mut self, task: &Task, target: &Place, from: &Post) -> Result<(), String> {
        let (seat, map) = (&task.seat, &self.settings.map);
        let (here, alias, owner) = (self.here(task)?, self.alias(seat), self.city.owner(target).cloned());
        let (attack, helpers) = self.muster(task, from, target)?;
        let fight = self.storm(&task.label, seat.as_str(), attack, target)?;
        let account = fight.attack.account(&fight.defence);
        self.tell_sidekicks(&helpers, &fight);
        let what = format!("{alias} attacked {target} and {}", if fight.is_won { "took it" } else { "was beaten" });
        self.overhear(&[map.territory_of(target), &here], &[seat, owner.as_ref().unwrap_or(seat)], &what);
        if !fight.is_won {
            *self.city.heads_mut(seat, from)? += fight.attack.heads;
            self.report(task, format!("You were beaten back. {account}"));
            return Ok(());
        }
        let base = if self.city.gang(seat)?.base.at.is_some() { " Your forward base closed." } else { "" };
        self.city.occupy(map, seat, target, fight.attack.heads)?;
        self.report(
            task,
            format!("You took {target}, and moved in with {}. {account}{base}", henchmen(fight.attack.heads)),
        );
        self.announce_conquest(target, Some(seat), owner.as_ref());
        Ok(())
    }

    /// All of a neutral territory's locals attack a seat's territory, as a favour. Says whether they won.
    pub(super) fn uprising(&mut self, label: &str, from: &Place, target: &Place) -> Result<bool, String> {
        let owner = self.city.owner(target).cloned();
        let locals = std::mem::take(&mut self.city.garrison_mut(from)?.henchmen);
        let attack = Side::new(self.check(label.into(), None, Skill::Combat), locals);
        let attacker = format!("the locals of {from}");
        let Fight { attack, is_won, .. } = self.storm(label, &attacker, attack, target)?;
        let what = format!("{attacker} attacked {target} and {}", if is_won { "took it" } else { "were beaten" });
        self.overhear(&[target, from], owner.as_ref().as_slice(), &what);
        if is_won {
            self.city.hand_over(target, None, attack.heads)?;
            self.announce_conquest(target, None, owner.as_ref());
        } else {
            self.city.garrison_mut(from)?.henchmen = attack.heads;
        }
        Ok(is_won)
    }
}
