//! The week, item by item (manual, section 5). Each file beside this one holds a mechanic, and says who hears of it.

mod bargains;
mod checks;
mod crews;
mod days;
mod economy;
mod fights;
mod headquarters;
mod infiltration;
mod intruders;
mod journeys;
mod plots;
mod reckoning;
mod spying;
mod telling;

use std::collections::{BTreeMap, BTreeSet};

use self::checks::Guard;
use self::crews::Crew;
use self::fights::Sidekick;
use self::infiltration::Unrest;
use super::events::{Event, When};
use super::orders::{Deed, Order, Rank, Task, Timing};
use super::plan::Plan;
use super::rulings::{Answer, Terms};
use super::settings::Settings;
use super::sight::Sight;
use super::state::{City, Phase};
use crate::engine::{Dice, Log, Numbered, Orders, Seat, Viewer};

/// All that lasts only until the week's end.
struct Week<'a> {
    settings: &'a Settings,
    city: &'a mut City,
    dice: &'a mut Dice,
    log: &'a mut Log<Event>,
    when: When,
    /// What the GM allowed, by label.
    terms: BTreeMap<&'a str, Terms>,
    crews: Vec<Crew<'a>>,
    guards: Vec<Guard<'a>>,
    /// Today's.
    sidekicks: Vec<Sidekick<'a>>,
    unrest: Vec<Unrest<'a>>,
    /// Seats that were captured this week. Their orders stay lapsed even if they are freed again.
    lapsed: BTreeSet<Seat>,
    lost_hqs: BTreeSet<Seat>,
    /// Rewards and refunds, less beatings.
    extra_actions: BTreeMap<Seat, i64>,
}

/// Runs the week, or holds its orders if the GM must first rule on any (manual, section 5).
pub fn resolve(
    settings: &Settings,
    city: &mut City,
    orders: &Orders<Order>,
    dice: &mut Dice,
    log: &mut Log<Event>,
) -> Result<(), String> {
    if city.phase == Phase::Orders {
        let players = orders.iter().filter(|(seat, _)| !seat.is_gm());
        let tasks = players.map(|(seat, orders)| tasks(settings, city, seat, orders));
        city.held = tasks.collect::<Result<Vec<_>, _>>()?.concat();
        if city.held.iter().any(|task| task.action.deed.needs_ruling()) {
            city.phase = Phase::Rulings;
            return Ok(());
        }
    }
    let tasks = std::mem::take(&mut city.held);
    let answers: Vec<&Answer> = orders.values().flatten().filter_map(|filed| filed.order.answer()).collect();
    let mut week = Week {
        settings,
        city,
        dice,
        log,
        when: When::Start,
        terms: BTreeMap::new(),
        crews: Vec::new(),
        guards: Vec::new(),
        sidekicks: Vec::new(),
        unrest: Vec::new(),
        lapsed: BTreeSet::new(),
        lost_hqs: BTreeSet::new(),
        extra_actions: BTreeMap::new(),
    };
    let allowed: Vec<&Task> = tasks.iter().filter(|task| week.apply_ruling(task, &answers)).collect();
    week.run(&allowed)
}

fn tasks(settings: &Settings, city: &City, seat: &Seat, orders: &[Numbered<Order>]) -> Result<Vec<Task>, String> {
    let known = Sight::new(&settings.map, city, &Viewer::of(seat)).known();
    let mut plan = Plan::new(settings, &known, seat)?;
    for Numbered { label, line, order, .. } in orders {
        if let Order::Action(action) = order {
            let task = Task { label: label.clone(), line: line.clone(), ..plan.judge(action)? };
            plan.tasks.push(task);
        }
    }
    Ok(plan.tasks)
}

impl<'a> Week<'a> {
    /// The tasks come by seat, then as written.
    fn run(&mut self, tasks: &[&'a Task]) -> Result<(), String> {
        let timed = |timing| tasks.iter().copied().filter(move |task| task.timing == timing);
        self.city.seats.values_mut().for_each(|gang| gang.spied.clear());
        timed(Timing::Start).filter(|task| task.rank() != Rank::Last).try_for_each(|task| self.act(task))?;
        tasks.iter().try_for_each(|task| self.set_crew_aside(task))?;

        self.guards = timed(Timing::Standing).map(Guard::new).collect();
        timed(Timing::Start).filter(|task| task.rank() == Rank::Last).try_for_each(|task| self.act(task))?;
        self.do_favours()?;

        for timing in tasks.iter().map(|task| task.timing).collect::<BTreeSet<_>>() {
            if let Timing::Day(day) = timing {
                self.day(day, timed(timing).collect())?;
            }
        }

        self.when = When::End;
        self.sweep()?;
        self.stand_down();
        self.return_crews()?;
        self.settle_unrest()?;
        self.reckon()
    }

    /// Carries out an order that has met no obstacle.
    fn act(&mut self, task: &'a Task) -> Result<(), String> {
        match &task.action.deed {
            Deed::Send { heads, from, to } => self.send(task, *heads, from, to),
            Deed::Release(captive) => self.release(task, captive),
            Deed::Move(territory) => self.done(task, format!("You are in {territory}."), "arrived"),
            Deed::Draw { from, by_henchmen } => self.draw(task, from, *by_henchmen),
            Deed::Trade { amount, sold, bought } => self.trade(task, *amount, *sold, *bought),
            Deed::Recruit => self.recruit(task),
            Deed::Consolidate { power, within } => self.consolidate(task, *power, within),
            Deed::Hq(territory) => self.set_up_hq(task, territory),
            Deed::Flee { to, drama } => self.flee(task, to, *drama),
            Deed::Attack { target, from } => self.attack(task, target, from),
            Deed::Assault(rival) => self.assault(task, rival),
            Deed::Assist { ally, at } => self.assist(task, ally, at),
            Deed::Plot(territory) => self.plot(task, territory),
            Deed::Scheme { skill, .. } => self.scheme(task, *skill),
            Deed::Sway { boss, .. } => self.sway(task, boss),
            Deed::Bargain { rival, .. } => self.bargain(task, rival),
            Deed::Spy(_) => self.spy_here(task, ""),
            Deed::Flush { intruder, to } => self.flush(task, intruder, to),
            Deed::Capture(intruder) => self.capture(task, intruder),
            Deed::Infiltrate(territory) => self.infiltrate(task, territory),
            Deed::Base { heads, from } => self.open_base(task, *heads, from),
            Deed::Mischief(mischief) => self.make_mischief(task, *mischief),
            Deed::Extract { to, loud } => self.extract(task, to, *loud),
            Deed::Defend(_) | Deed::DefendHq | Deed::Counterspy(_) | Deed::Ambush(_) | Deed::Resist => Ok(()),
        }
    }

    fn add_actions(&mut self, seat: &Seat, points: i64) {
        *self.extra_actions.entry(seat.clone()).or_default() += points;
    }
}
