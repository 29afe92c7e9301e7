//! A seat's week as it would go if every roll were won and nobody else acted: the source of a receipt's warnings.

use crate::engine::{Seat, require, words};
use crate::games::fallen_sons::orders::{Deed, Task, Timing};
use crate::games::fallen_sons::settings::Settings;
use crate::games::fallen_sons::state::City;
use crate::games::fallen_sons::terms::{Place, Post, Prize, Skill, henchmen};

#[derive(Clone)]
pub struct Forecast<'a> {
    settings: &'a Settings,
    known: &'a City,
    /// It starts as the seat knows it.
    pub city: City,
}

impl<'a> Forecast<'a> {
    pub fn new(settings: &'a Settings, known: &'a City, seat: &Seat) -> Self {
        let mut city = known.clone();
        let spied = known.gang(seat).map(|gang| gang.spied.clone()).unwrap_or_default();
        // A plot that is out of sight may be open.
        for (name, territory) in &mut city.territories {
            territory.plot.open |= !known.has_foothold(seat, name) && !spied.contains(name);
        }
        Self { settings, known, city }
    }

    /// Carries out the next task in the week's order. Gives what is worth knowing about it, or why it would fail.
    pub fn advance(&mut self, task: &Task) -> Result<String, String> {
        let mut notes = Vec::new();
        if let Timing::Day(_) = task.timing {
            let stops = self.city.route(&self.settings.map, task)?;
            if let Some(end) = stops.last() {
                notes.push(self.journey(task, &stops));
                self.city.gang_mut(&task.seat)?.put(Some(end));
            }
            self.city.obstacle(&self.settings.map, task)?;
        }
        if task.action.with.is_some() && task.action.deed.takes_crew() && self.crew_post(task).is_none() {
            notes.push(
                "It gets no crew: that must come from a garrison or base of yours there as the week opens.".into(),
            );
        }
        notes.extend(self.prospect(task)?);
        self.succeed(task)?;
        Ok(notes.join(" "))
    }

    fn journey(&self, task: &Task, stops: &[&Place]) -> String {
        let risks = self.city.watched(task, stops);
        let risk = match (risks.is_empty(), task.action.safe) {
            (true, _) => String::new(),
            (false, true) => format!(", paying {} power to pass unseen", self.settings.safe_cost),
            (false, false) => format!(", and may be seen or halted in {}", words::list(risks)),
        };
        format!("You travel to {}{risk}.", words::list(&task.place))
    }

    fn crew_post(&self, task: &Task) -> Option<Post> {
        self.known.post_in(&task.seat, task.place.as_ref()?)
    }

    /// The odds, where the seat can work them out.
    fn prospect(&self, task: &Task) -> Result<Option<String>, String> {
        let Task { seat, action, .. } = task;
        let gang = self.city.gang(seat)?;
        let power = action.power.min(gang.power);
        let some_of = |post: &Post| self.city.heads(seat, post).min(action.with.unwrap_or(u64::MAX));
        let strength = |post: &Post| {
            let (force, die) = (some_of(post), self.settings.check_die);
            let sure = gang.skill(Skill::Combat) + power + force;
            format!("With {} as things stand, you total {sure} plus a d{die}.", henchmen(force))
        };
        Ok(match &action.deed {
            Deed::Attack { from, .. } => Some(strength(from)),
            Deed::Assault(_) => task.place.clone().map(|place| strength(&Post::Garrison(place))),
            Deed::Plot(territory) => {
                let plot = &self.city.territory(territory)?.plot;
                let crew = action.with.and(self.crew_post(task)).map_or(0, |post| some_of(&post));
                let odds = self.settings.odds(gang.skill(plot.skill()) + power + crew, plot.difficulty);
                (!plot.title.is_empty()).then(|| format!("{} succeeds {odds}.", plot.title))
            }
            Deed::Trade { amount, sold, bought } => {
                let [pay, get] = self.settings.lot(*sold, *bought)?;
                let (paid, got) = (Prize::from(*sold).count(amount / pay * pay), amount / pay * get);
                let limit = match Prize::from(*bought) {
                    Prize::Henchmen => " You get no more than the supplies left after paying can support.",
                    _ => "",
                };
                Some(format!("Pays up to {paid} for {}.{limit}", Prize::from(*bought).count(got)))
            }
            deed if deed.needs_ruling() => Some("The GM rules on it before the week runs.".into()),
            _ => None,
        })
    }

    fn succeed(&mut self, task: &Task) -> Result<(), String> {
        let Task { seat, action, .. } = task;
        let city = &mut self.city;
        match &action.deed {
            Deed::Send { heads, from, to } => {
                let moved = city.shift(seat, from, &Post::Garrison(to.clone()), *heads)?;
                require!(moved == *heads, "There will be only {} in {} to send.", henchmen(moved), from.in_words());
            }
            Deed::Attack { target, from } => {
                let force = city.withdraw(seat, from, action.with.unwrap_or(u64::MAX))?;
                city.occupy(&self.settings.map, seat, target, force)?;
            }
            Deed::Recruit => drop(city.enlist(seat, self.settings.recruits.min(city.room(self.settings, seat, 0)?))?),
            Deed::Trade { amount, sold, bought } => {
                city.trade(self.settings, seat, *amount, [*sold, *bought], 0).map(|_| ())?
            }
            Deed::Flee { to, .. } => city.flee(seat, to)?,
            Deed::Hq(territory) => city.gang_mut(seat)?.hq = Some(territory.clone()),
            Deed::Infiltrate(_) => city.gang_mut(seat)?.infiltrating = true,
            Deed::Base { heads, from } => drop(city.open_base(self.settings, seat, from, *heads)?),
            Deed::Extract { to, .. } => city.gang_mut(seat)?.put(Some(to)),
            _ => {}
        }
        Ok(())
    }
}
