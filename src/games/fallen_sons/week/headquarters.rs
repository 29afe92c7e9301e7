//! Setting up an HQ, storming one and fleeing one (manual, section 8).

use super::Week;
use super::fights::Side;
use crate::engine::Seat;
use crate::games::fallen_sons::orders::{Deed, Task};
use crate::games::fallen_sons::state::City;
use crate::games::fallen_sons::terms::{Place, Post, Prize, take};

impl City {
    pub fn flee(&mut self, seat: &Seat, to: &Place) -> Result<(), String> {
        let is_abroad = !self.owns(seat, to);
        let gang = self.gang_mut(seat)?;
        let abandoned = gang.hq.take();
        gang.put(Some(to));
        gang.infiltrating = is_abroad;
        for post in abandoned.map(Post::Garrison).iter().chain([&Post::Reserve]).filter(|_| !is_abroad) {
            self.shift(seat, post, &Post::Garrison(to.clone()), u64::MAX)?;
        }
        Ok(())
    }
}

impl Week<'_> {
    pub(super) fn set_up_hq(&mut self, task: &Task, territory: &Place) -> Result<(), String> {
        self.city.gang_mut(&task.seat)?.hq = Some(territory.clone());
        self.done(task, format!("Your HQ is now in {territory}."), "set up an HQ")
    }

    pub(super) fn flee(&mut self, task: &Task, to: &Place, drama: bool) -> Result<(), String> {
        let seat = &task.seat;
        let gang = self.city.gang_mut(seat)?;
        take(&mut gang.drama, drama.into());
        if let Some(hq) = gang.hq.clone() {
            self.overhear(&[&hq], &[seat], &format!("{seat}'s HQ was abandoned"));
        }
        self.city.flee(seat, to)?;
        let how = match self.city.owns(seat, to) {
            true => "with your reserve and any garrison of yours at the HQ",
            false => "alone, and are infiltrating it",
        };
        self.done(task, format!("You abandoned your HQ. You are in {to} {how}."), "arrived")?;
        self.lose_hq(seat)
    }

    pub(super) fn assault(&mut self, task: &Task, rival: &Seat) -> Result<(), String> {
        let (seat, here) = (&task.seat, self.here(task)?);
        let from = Post::Garrison(here.clone());
        let (attack, helpers) = self.muster(task, &from, &here)?;
        let tally = self.defence_check(&task.label, Some(rival), &Deed::DefendHq)?;
        let defence = Side::new(tally, self.city.gang(rival)?.reserve);
        let fight = self.fight(&task.label, attack, defence);
        *self.city.heads_mut(seat, &from)? += fight.attack.heads;
        self.city.gang_mut(rival)?.reserve = fight.defence.heads;
        self.tell_sidekicks(&helpers, &fight);
        let result = if fight.is_won { "destroyed it" } else { "was beaten" };
        self.overhear(&[&here], &[seat, rival], &format!("{seat} stormed {rival}'s HQ and {result}"));
        let (ours, theirs) = (fight.attack.account(&fight.defence), fight.defence.account(&fight.attack));
        if !fight.is_won {
            self.report(task, format!("You were beaten back. {ours}"));
            self.alarm(rival, format!("Your HQ held against {seat}'s assault. {theirs}"));
            return Ok(());
        }
        let loot = self.loot(seat, rival)?;
        self.report(task, format!("You destroyed {rival}'s HQ, and looted {loot}. {ours}"));
        self.alarm(rival, format!("{seat} destroyed your HQ, and looted {loot}. {theirs}"));
        self.lose_hq(rival)?;
        if self.city.gang(rival)?.stands_in(&here) && self.city.gang(seat)?.hq.is_some() {
            self.imprison(rival, seat)?;
        }
        Ok(())
    }

    fn loot(&mut self, seat: &Seat, rival: &Seat) -> Result<String, String> {
        let gang = self.city.gang(rival)?;
        let [supplies, power] =
            [gang.supplies, gang.power].map(|it| it.saturating_mul(self.settings.loot_percent) / 100);
        let supplies = self.seize(seat, rival, Prize::Supplies, supplies)?;
        Ok(format!("{supplies} and {}", self.seize(seat, rival, Prize::Power, power)?))
    }

    fn lose_hq(&mut self, seat: &Seat) -> Result<(), String> {
        self.city.gang_mut(seat)?.hq = None;
        self.lost_hqs.insert(seat.clone());
        self.lapse(seat, |deed| *deed == Deed::DefendHq);
        self.free_those(|gang| gang.captor.as_ref() == Some(seat))
    }
}
