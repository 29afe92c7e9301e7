//! Henchmen on the move: sending, crews and gains (manual, section 4).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::orders::Task;
use crate::games::fallen_sons::settings::Settings;
use crate::games::fallen_sons::state::City;
use crate::games::fallen_sons::terms::{Place, Post, henchmen};

pub struct Crew<'a> {
    task: &'a Task,
    territory: &'a Place,
    from: Post,
    heads: u64,
}

impl<'a> Week<'a> {
    pub(super) fn send(&mut self, task: &Task, heads: u64, from: &Post, to: &Place) -> Result<(), String> {
        let moved = self.city.shift(&task.seat, from, &Post::Garrison(to.clone()), heads)?;
        self.report(task, format!("{} moved.", henchmen(moved)));
        Ok(())
    }

    pub(super) fn set_crew_aside(&mut self, task: &'a Task) -> Result<(), String> {
        let wanted = task.action.with.filter(|_| task.action.deed.takes_crew());
        if let Some((wanted, territory)) = wanted.zip(task.place.as_ref())
            && let Some(from) = self.city.post_in(&task.seat, territory)
        {
            let heads = self.city.withdraw(&task.seat, &from, wanted)?;
            self.crews.push(Crew { task, territory, from, heads });
        }
        Ok(())
    }

    pub(super) fn crew_of(&self, task: &Task) -> u64 {
        self.crews.iter().find(|crew| crew.task.label == task.label).map_or(0, |crew| crew.heads)
    }

    pub(super) fn return_crews(&mut self) -> Result<(), String> {
        for Crew { task, territory, from, heads } in std::mem::take(&mut self.crews) {
            let is_held = match from {
                Post::Base => self.city.gang(&task.seat)?.has_base_in(territory),
                _ => self.city.owns(&task.seat, territory),
            };
            *self.city.heads_mut(&task.seat, if is_held { &from } else { &Post::Reserve })? += heads;
            if !is_held && heads > 0 {
                self.report(task, format!("Its crew of {heads} had nowhere to return to, and joined your reserve."));
            }
        }
        Ok(())
    }

    /// The seat's henchmen who are in crews.
    pub(super) fn away(&self, seat: &Seat) -> u64 {
        self.crews.iter().filter(|crew| crew.task.seat == *seat).map(|crew| crew.heads).sum()
    }
}

impl City {
    /// What is left under the cap, with so many `away` in crews.
    pub fn room(&self, settings: &Settings, seat: &Seat, away: u64) -> Result<u64, String> {
        Ok(self.gang(seat)?.cap(settings).saturating_sub(self.henchmen(seat) + away))
    }

    /// New henchmen join where the character stands.
    pub fn enlist(&mut self, seat: &Seat, heads: u64) -> Result<Post, String> {
        let post = self.gang(seat)?.at.as_ref().and_then(|at| self.post_in(seat, at)).unwrap_or(Post::Reserve);
        *self.heads_mut(seat, &post)? += heads;
        Ok(post)
    }
}
