//! One day: assists, initiative, and each dated order from ambush to ruin (manual, section 5).

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Week;
use crate::engine::{Seat, Story, require, words};
use crate::games::fallen_sons::events::{Topic, When};
use crate::games::fallen_sons::orders::{Deed, Rank, Task};
use crate::games::fallen_sons::terms::Skill;

impl<'a> Week<'a> {
    pub(super) fn day(&mut self, day: u64, tasks: Vec<&'a Task>) -> Result<(), String> {
        self.when = When::Day(day);
        let (assists, others): (Vec<&Task>, Vec<&Task>) = tasks.iter().partition(|task| task.rank() == Rank::First);
        assists.into_iter().try_for_each(|task| self.attempt(task))?;
        let seats: BTreeSet<&Seat> = others.iter().map(|task| &task.seat).collect();
        let (lapsed, active): (Vec<&Seat>, Vec<&Seat>) = seats.iter().partition(|seat| self.lapsed.contains(seat));
        for seat in self.initiative(day, active).into_iter().chain(lapsed) {
            others.iter().filter(|task| task.seat == *seat).try_for_each(|task| self.attempt(task))?;
        }
        for sidekick in std::mem::take(&mut self.sidekicks) {
            if !sidekick.counted && !self.lapsed.contains(&sidekick.task.seat) {
                self.ruin(sidekick.task, "There was no fight for you to join.")?;
            }
        }
        Ok(())
    }

    fn initiative(&mut self, day: u64, seats: Vec<&'a Seat>) -> Vec<&'a Seat> {
        if seats.len() < 2 {
            return seats;
        }
        let roll = |seat| (seat, self.check(format!("init.{day}.{seat}"), Some(seat), Skill::Speed).total());
        let mut rolled: Vec<(&Seat, i64)> = seats.into_iter().map(roll).collect();
        rolled.sort_by_key(|(_, total)| Reverse(*total));
        let listed = words::list(rolled.iter().map(|(seat, total)| format!("{seat} {total}")));
        self.log.gm(self.event(Topic::Initiative, Story::new(format!("Initiative on day {day}: {listed}."))));
        rolled.into_iter().map(|(seat, _)| seat).collect()
    }

    fn attempt(&mut self, task: &'a Task) -> Result<(), String> {
        if self.lapsed.contains(&task.seat) {
            self.report(task, "It lapsed when you were captured.");
            return Ok(());
        }
        if self.spring_ambush(task)? {
            return Ok(());
        }
        match self.travel(task).and_then(|()| self.obstacle(task)) {
            Ok(()) => self.act(task),
            Err(why) => self.ruin(task, &why),
        }
    }

    fn obstacle(&self, task: &Task) -> Result<(), String> {
        // A new HQ is not the one that the order meant.
        let is_too_late = matches!(task.action.deed, Deed::Flee { .. }) && self.lost_hqs.contains(&task.seat);
        require!(!is_too_late, "That HQ is already gone.");
        self.city.obstacle(&self.settings.map, task)
    }

    fn ruin(&mut self, task: &Task, why: &str) -> Result<(), String> {
        let ruined = format!("Ruined. {why}");
        let abroad = self.city.gang(&task.seat)?.at.as_ref().is_some_and(|at| !self.city.owns(&task.seat, at));
        if abroad && !matches!(task.action.deed, Deed::Move(_)) {
            return self.spy_here(task, &format!("{ruined} You turned to spying instead. "));
        }
        self.report(task, ruined);
        Ok(())
    }
}
