//! Spying, counter-spying and exposure (manual, section 9).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::orders::{Deed, Task};
use crate::games::fallen_sons::terms::{Place, Skill, henchmen};

impl Week<'_> {
    /// Spies where the character stands, by order or because an order was ruined. `preface` opens the report.
    pub(super) fn spy_here(&mut self, task: &Task, preface: &str) -> Result<(), String> {
        let (seat, here) = (&task.seat, self.here(task)?);
        let is_foiled = self.counterspy_against(seat, &here).is_some();
        let result = self.spy(seat, &here, &task.label, &format!("the order '{}'", task.action.deed))?;
        self.report(task, format!("{preface}{result}"));
        if is_foiled && !self.city.gang(seat)?.infiltrating {
            self.expose(seat)?;
        }
        Ok(())
    }

    /// The owner whose counter-spies are waiting.
    fn counterspy_against(&self, seat: &Seat, territory: &Place) -> Option<Seat> {
        let owner = self.city.rival_in(seat, territory)?;
        self.guard(owner, &Deed::Counterspy(territory.clone())).map(|_| owner.clone())
    }

    /// Says how it went. `errand` is what a counter-spy would learn of it.
    pub(super) fn spy(&mut self, seat: &Seat, territory: &Place, label: &str, errand: &str) -> Result<String, String> {
        if self.city.owns(seat, territory) {
            return Ok(format!("{territory} is yours, so there was nothing to learn."));
        }
        if let Some(owner) = self.counterspy_against(seat, territory) {
            self.inform(&owner, format!("Your counter-spies foiled {seat}'s spying on {territory}, under {errand}."));
            return Ok(format!("Counter-spies in {territory} foiled it."));
        }
        self.overhear(&[territory], &[seat], "another spy was at work");
        self.city.gang_mut(seat)?.spied.insert(territory.clone());
        self.look_for_bases(seat, territory, label)?;
        Ok(format!("You have eyes in {territory} for the rest of the week: see Intelligence."))
    }

    /// Says whether any was found.
    fn look_for_bases(&mut self, seat: &Seat, territory: &Place, label: &str) -> Result<bool, String> {
        let there = self.city.seats.iter().filter(|(other, gang)| *other != seat && gang.has_base_in(territory));
        let unseen = there.filter(|(_, gang)| !gang.base.seen_by.contains(seat));
        let mut found = false;
        for other in unseen.map(|(other, _)| other.clone()).collect::<Vec<_>>() {
            if self.roll(format!("{label}.base.{other}"), self.settings.spot_die) >= self.settings.spot_from {
                let base = &mut self.city.gang_mut(&other)?.base;
                base.seen_by.insert(seat.clone());
                let heads = henchmen(base.henchmen);
                self.inform(seat, format!("You found {other}'s forward base in {territory}, with {heads}."));
                found = true;
            }
        }
        Ok(found)
    }

    pub(super) fn sweep(&mut self) -> Result<(), String> {
        for task in self.guards.iter().map(|guard| guard.task).collect::<Vec<_>>() {
            if let Deed::Counterspy(territory) = &task.action.deed {
                let found = self.look_for_bases(&task.seat, territory, &task.label)? | self.hunt(task, territory)?;
                // A sweep that missed someone must read like one that had nobody to find.
                self.report(
                    task,
                    if found { "The sweep paid off: see Intelligence." } else { "The sweep found nothing new." },
                );
            }
        }
        Ok(())
    }

    /// Says whether any infiltrator was exposed.
    fn hunt(&mut self, task: &Task, territory: &Place) -> Result<bool, String> {
        let there = self.city.seats.iter().filter(|(other, gang)| **other != task.seat && gang.stands_in(territory));
        let hidden = there.filter(|(_, gang)| gang.infiltrating && !gang.tested && !gang.exposed);
        let mut found = false;
        for other in hidden.map(|(other, _)| other.clone()).collect::<Vec<_>>() {
            let find = self.check(format!("{}.find.{other}", task.label), Some(&task.seat), Skill::Awareness);
            let hide = self.check(format!("{}.hide.{other}", task.label), Some(&other), Skill::Stealth);
            self.city.gang_mut(&other)?.tested = true;
            if find.and(self.stake_of(task)?).beats(&hide) {
                self.expose(&other)?;
                found = true;
            }
        }
        Ok(found)
    }

    /// Exposes a character, if it stands in another seat's territory. Only the owner is told.
    pub(super) fn expose(&mut self, seat: &Seat) -> Result<(), String> {
        let gang = self.city.gang(seat)?;
        let Some(at) = gang.at.clone().filter(|_| !gang.exposed) else { return Ok(()) };
        if let Some(owner) = self.city.rival_in(seat, &at).cloned() {
            self.city.gang_mut(seat)?.exposed = true;
            self.inform(&owner, format!("{seat} was exposed to you in {at}."));
        }
        Ok(())
    }
}
