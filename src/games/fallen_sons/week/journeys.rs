//! Journeys, and being seen on the way (7).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::orders::{Deed, Task};
use crate::games::fallen_sons::state::City;
use crate::games::fallen_sons::terms::{Place, Prize, Skill};

impl City {
    /// The stops of a route that call for a contest.
    pub fn watched<'s>(&self, task: &Task, stops: &[&'s Place]) -> Vec<&'s Place> {
        let is_move = matches!(task.action.deed, Deed::Move(_));
        let passed = stops.iter().copied().filter(|stop| is_move || Some(*stop) != task.place.as_ref());
        passed.filter(|stop| self.rival_in(&task.seat, stop).is_some()).collect()
    }
}

impl Week<'_> {
    /// Takes the character to the order's place, or says why it did not get there.
    pub(super) fn travel(&mut self, task: &Task) -> Result<(), String> {
        let stops = self.city.route(&self.settings.map, task)?;
        let (mut watched, fare) = (self.city.watched(task, &stops), self.settings.safe_cost);
        if task.action.safe && !watched.is_empty() && self.city.gang(&task.seat)?.power >= fare {
            self.deprive(Some(&task.seat), Prize::Power, fare);
            self.report(task, format!("You paid {fare} power for a safe journey."));
            watched.clear();
        }
        for stop in stops {
            self.city.gang_mut(&task.seat)?.put(Some(stop));
            if let Some(owner) = self.city.owner(stop).filter(|_| watched.contains(&stop)).cloned() {
                self.slip_past(task, stop, &owner)?;
            }
        }
        Ok(())
    }

    fn slip_past(&mut self, task: &Task, stop: &Place, owner: &Seat) -> Result<(), String> {
        let (seat, gang) = (&task.seat, self.city.gang(&task.seat)?);
        let skill = if gang.skill(Skill::Speed) > gang.skill(Skill::Stealth) { Skill::Speed } else { Skill::Stealth };
        let label = format!("{}.via.{stop}", task.label);
        let traveller = self.check(label.clone(), Some(seat), skill);
        let lookout = self.foe_check(&label, Some(owner), Skill::Awareness);
        if lookout.margin(&traveller) >= self.settings.degree {
            self.inform(owner, format!("Your lookouts halted {seat} in {stop}."));
            self.expose(seat)?;
            return Err(format!("{owner}'s lookouts halted you in {stop}."));
        }
        if !traveller.beats(&lookout) {
            self.inform(owner, format!("Your lookouts saw {seat} come through {stop}."));
        }
        Ok(())
    }
}
