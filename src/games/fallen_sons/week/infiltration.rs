//! Infiltration, forward bases, mischief and extraction (manual, section 9).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::orders::Task;
use crate::games::fallen_sons::settings::Settings;
use crate::games::fallen_sons::state::{Base, City};
use crate::games::fallen_sons::terms::{Mischief, Place, Post, Prize, Skill, henchmen, take};

/// Henchmen who will leave a garrison at the week's end.
pub struct Unrest<'a> {
    task: &'a Task,
    territory: Place,
    heads: u64,
    converts: bool,
}

impl City {
    /// Says how many henchmen came.
    pub fn open_base(&mut self, settings: &Settings, seat: &Seat, from: &Post, wanted: u64) -> Result<u64, String> {
        let affordable = self.gang(seat)?.power.checked_div(settings.base_cost).unwrap_or(wanted);
        let henchmen = self.withdraw(seat, from, wanted.min(affordable))?;
        let gang = self.gang_mut(seat)?;
        take(&mut gang.power, henchmen * settings.base_cost);
        gang.base = Base { at: gang.at.clone(), henchmen, ..Base::default() };
        Ok(henchmen)
    }
}

impl<'a> Week<'a> {
    pub(super) fn infiltrate(&mut self, task: &Task, territory: &Place) -> Result<(), String> {
        self.city.gang_mut(&task.seat)?.infiltrating = true;
        self.done(task, format!("You are under cover in {territory}."), "went to ground")
    }

    pub(super) fn open_base(&mut self, task: &Task, heads: u64, from: &Post) -> Result<(), String> {
        let came = self.city.open_base(self.settings, &task.seat, from, heads)?;
        let (here, paid) = (self.here(task)?, came * self.settings.base_cost);
        self.report(task, format!("Your forward base in {here} opened with {}, for {paid} power.", henchmen(came)));
        Ok(())
    }

    pub(super) fn make_mischief(&mut self, task: &'a Task, mischief: Mischief) -> Result<(), String> {
        let here = self.here(task)?;
        let owner = self.city.owner(&here).cloned();
        let (skill, counter, aim) = match mischief {
            Mischief::Sow | Mischief::Convert => (Skill::Social, Skill::Social, "turn the garrison"),
            Mischief::Sabotage | Mischief::Raid => (Skill::Subterfuge, Skill::Awareness, "get at the munitions"),
            Mischief::Spoil | Mischief::Steal => (Skill::Subterfuge, Skill::Awareness, "get at the supplies"),
        };
        let attempt = self.own_check(task, skill)?;
        let vigilance = self.foe_check(&task.label, owner.as_ref(), counter);
        let what = match attempt.margin(&vigilance) {
            0 => format!("tried to {aim}, and failed"),
            margin if skill == Skill::Social => self.stir(task, here, margin, mischief == Mischief::Convert),
            _ => self.rob(task, &here, owner.as_ref(), mischief)?,
        };
        self.disturb(task, &what)?;
        self.done(task, format!("You {what}. {}", attempt.against(&vigilance)), &what)
    }

    fn stir(&mut self, task: &'a Task, territory: Place, margin: u64, converts: bool) -> String {
        let degrees = 1..=margin.div_ceil(self.settings.degree);
        let heads =
            degrees.map(|die| self.roll(format!("{}.amount.{die}", task.label), self.settings.discord_die)).sum();
        self.unrest.push(Unrest { task, territory, heads, converts });
        format!("talked as many as {} into leaving at the week's end", henchmen(heads))
    }

    fn rob(&mut self, task: &Task, here: &Place, owner: Option<&Seat>, mischief: Mischief) -> Result<String, String> {
        let amount = self.roll(format!("{}.amount", task.label), self.settings.theft_die);
        let prize =
            if matches!(mischief, Mischief::Sabotage | Mischief::Raid) { Prize::Power } else { Prize::Supplies };
        let fort = &mut self.city.territory_mut(here)?.fort;
        let (taken, source) = match prize == Prize::Power && *fort > 0 {
            true => (take(fort, amount), "the fort"),
            false => (self.deprive(owner, prize, amount), "the stores"),
        };
        let keeps = matches!(mischief, Mischief::Raid | Mischief::Steal);
        if keeps {
            self.plunder(&task.seat, prize, taken)?;
        }
        Ok(format!("{} {} from {source}", if keeps { "stole" } else { "destroyed" }, prize.count(taken)))
    }

    /// Unrest does not outlast a change of owner.
    pub(super) fn calm(&mut self, territory: &Place) {
        self.unrest.retain(|unrest| unrest.territory != *territory);
    }

    pub(super) fn settle_unrest(&mut self) -> Result<(), String> {
        for Unrest { task, territory, heads, converts } in std::mem::take(&mut self.unrest) {
            let left = take(&mut self.city.garrison_mut(&territory)?.henchmen, heads);
            let news = format!("{} left the garrison of {territory}.", henchmen(left));
            if let Some(owner) = self.city.rival_in(&task.seat, &territory).cloned() {
                self.alarm(&owner, news.clone());
            }
            let gain = converts.then(|| self.gain(&task.seat, Prize::Henchmen, left)).transpose()?;
            let gained = gain.map(|gain| format!(" You gained {}.", gain.words)).unwrap_or_default();
            self.report(task, format!("{news}{gained}"));
        }
        Ok(())
    }

    pub(super) fn extract(&mut self, task: &Task, to: &Place, loud: bool) -> Result<(), String> {
        let is_exposed = self.city.gang(&task.seat)?.exposed;
        let difficulty = if is_exposed { self.settings.hard } else { self.settings.standard };
        let attempt = self.own_check(task, if loud { Skill::Combat } else { Skill::Stealth })?;
        // The difficulty goes untold, since it would say whether the character is exposed.
        if attempt.reaches(difficulty) {
            self.done(task, format!("You got away to {to}, with a check of {attempt}."), "got away")?;
            self.city.gang_mut(&task.seat)?.put(Some(to));
            return Ok(());
        }
        let text = format!("Your check of {attempt} was not enough. You are still infiltrating {}.", self.here(task)?);
        self.done(task, text, "tried to get away, and failed")?;
        self.expose(&task.seat)
    }
}
