//! Checks, and the standing orders that add to them (manual, section 4).

use std::fmt;

use super::Week;
use crate::engine::Seat;
use crate::engine::words::Worded;
use crate::games::fallen_sons::orders::{Deed, Task};
use crate::games::fallen_sons::terms::{Skill, take};

/// A total, with the parts that it is made of. Only its own side is told the parts.
#[derive(Default)]
pub struct Tally(Vec<(&'static str, i64)>);

impl Tally {
    pub fn plus(mut self, part: &'static str, amount: u64) -> Self {
        self.0.extend((amount > 0).then_some((part, amount.cast_signed())));
        self
    }

    pub fn minus(mut self, part: &'static str, amount: u64) -> Self {
        self.0.extend((amount > 0).then_some((part, -amount.cast_signed())));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn total(&self) -> i64 {
        self.0.iter().map(|(_, amount)| amount).sum()
    }

    pub fn reaches(&self, difficulty: u64) -> bool {
        self.total() >= difficulty.cast_signed()
    }

    pub fn beats(&self, other: &Self) -> bool {
        self.total() > other.total()
    }

    /// Both totals, as this side is told them.
    pub fn against(&self, other: &Self) -> String {
        format!("Your total was {self}, and theirs {}.", other.total())
    }

    /// By how much it is the higher.
    pub fn margin(&self, other: &Self) -> u64 {
        (self.total() - other.total()).max(0).cast_unsigned()
    }
}

/// "15 (die 7, combat 4, henchmen 4)".
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.0.iter().map(|(part, amount)| format!("{part} {amount}")).collect();
        match parts.is_empty() {
            true => f.write_str("0"),
            false => write!(f, "{} ({})", self.total(), parts.join(", ")),
        }
    }
}

/// A standing order in force.
pub struct Guard<'a> {
    pub task: &'a Task,
    /// The power and supplies that it paid at its first check.
    paid: Option<[u64; 2]>,
}

impl<'a> Guard<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self { task, paid: None }
    }
}

impl<'a> Week<'a> {
    /// Every die is secret: even its label would say who did what.
    pub(super) fn roll(&mut self, label: String, faces: u32) -> u64 {
        self.dice.roll_secretly(label, faces).into()
    }

    /// A plain check, by a seat or by neutrals.
    pub(super) fn check(&mut self, label: String, seat: Option<&Seat>, skill: Skill) -> Tally {
        let gang = seat.and_then(|seat| self.city.seats.get(seat));
        let level = gang.map_or(self.settings.neutral_skill, |gang| gang.skill(skill));
        Tally::default().plus("die", self.roll(label, self.settings.check_die)).plus(skill.word(), level)
    }

    /// An order's own check, with its crew and all that it pays.
    pub(super) fn own_check(&mut self, task: &Task, skill: Skill) -> Result<Tally, String> {
        let stake = stake(self.pay(task)?);
        Ok(self.check(task.label.clone(), Some(&task.seat), skill).plus("crew", self.crew_of(task)).and(stake))
    }

    /// The check that opposes an order.
    pub(super) fn foe_check(&mut self, label: &str, foe: Option<&Seat>, skill: Skill) -> Tally {
        self.check(format!("{label}.foe"), foe, skill)
    }

    fn pay(&mut self, task: &Task) -> Result<[u64; 2], String> {
        let gang = self.city.gang_mut(&task.seat)?;
        Ok([take(&mut gang.power, task.action.power), take(&mut gang.supplies, task.action.supplies)])
    }

    pub(super) fn guard(&self, seat: &Seat, deed: &Deed) -> Option<&'a Task> {
        self.guards.iter().map(|guard| guard.task).find(|task| task.seat == *seat && task.action.deed == *deed)
    }

    /// What a standing order adds to a check. It pays only the first time.
    pub(super) fn stake_of(&mut self, task: &Task) -> Result<Tally, String> {
        let is_it = |guard: &Guard| guard.task.label == task.label;
        let earlier = self.guards.iter().find(|guard| is_it(guard)).and_then(|guard| guard.paid);
        let paid = earlier.map_or_else(|| self.pay(task), Ok)?;
        self.guards.iter_mut().filter(|guard| is_it(guard)).for_each(|guard| guard.paid = Some(paid));
        Ok(stake(paid))
    }

    /// Ends those of a seat's standing orders that pass the test.
    pub(super) fn lapse(&mut self, seat: &Seat, test: impl Fn(&Deed) -> bool) {
        self.guards.retain(|guard| guard.task.seat != *seat || !test(&guard.task.action.deed));
    }

    /// Accounts for the standing orders that were never called on.
    pub(super) fn stand_down(&mut self) {
        for Guard { task, .. } in std::mem::take(&mut self.guards).into_iter().filter(|guard| guard.paid.is_none()) {
            match task.action.deed {
                Deed::Defend(_) | Deed::DefendHq => self.report(task, "No attack came."),
                Deed::Ambush(_) => self.report(task, "Your ambush was never sprung."),
                Deed::Resist => self.report(task, "There was nothing to resist."),
                _ => {}
            }
        }
    }
}

fn stake([power, supplies]: [u64; 2]) -> Tally {
    Tally::default().plus("power", power).plus("supplies", supplies)
}
