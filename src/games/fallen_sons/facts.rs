//! The facts that a GM reads and sets (13), and those of them that a viewer may know.

use serde_json::{Value, json};

use super::settings::Settings;
use super::sight::Sight;
use super::state::City;
use super::terms::{Place, Service};
use crate::engine::{Seat, Viewer, facts, require};

/// What a gang knows of itself: all but what others have found out about it.
#[rustfmt::skip]
const OWN: [&str; 17] = [
    "at", "hq", "supplies", "power", "drama", "renown", "actions", "reserve", "skills", "spied", "infiltrating", "haul",
    "base.at", "base.henchmen", "henchmen", "cap", "score",
];

impl City {
    pub fn facts(&self, settings: &Settings, viewer: &Viewer) -> Value {
        let all = self.all_facts(settings);
        let sight = Sight::new(&settings.map, self, viewer);
        if sight.is_total {
            return all;
        }
        let mut known = json!({ "turn": self.turn, "phase": self.phase, "winners": self.winners, "positions": {} });
        let mut show = |group: String, lists: &[(bool, &[&str])]| {
            for (_, names) in lists.iter().filter(|(is_shown, _)| *is_shown) {
                facts::show(&mut known, &all, &group, names);
            }
        };
        for (seat, gang) in &self.seats {
            let lists: [(_, &[_]); 6] = [
                (true, &["home", "captor", "free_turn", "resigned"]),
                (sight.is_privy_to(seat), &OWN),
                (sight.hq(seat, gang), &["hq"]),
                (sight.stores(seat), &["henchmen", "power", "supplies"]),
                (sight.intruder(seat), &["at", "exposed", "infiltrating"]),
                (sight.base(seat, gang), &["base.at", "base.henchmen"]),
            ];
            show(format!("seats.{seat}"), &lists);
        }
        for (name, territory) in &self.territories {
            let lists: [(_, &[_]); 3] = [
                (true, &["owner", "commodity", "stock", "regen", "fort"]),
                (sight.inside(name), &["henchmen", "plot"]),
                (sight.favour(&territory.favour), &["favour"]),
            ];
            show(format!("territories.{name}"), &lists);
        }
        for name in self.positions.keys() {
            show(format!("positions.{name}"), &[(true, &["owner"]), (sight.garrison(name), &["henchmen"])]);
        }
        known
    }

    fn all_facts(&self, settings: &Settings) -> Value {
        let mut all = facts::json(self);
        facts::hide(&mut all, "held");
        facts::put(&mut all, "questions", self.questions().map(|task| &task.label).collect::<Vec<_>>());
        for (seat, gang) in &self.seats {
            facts::put(&mut all, &format!("seats.{seat}.henchmen"), self.henchmen(seat));
            facts::put(&mut all, &format!("seats.{seat}.cap"), gang.cap(settings));
            facts::put(&mut all, &format!("seats.{seat}.score"), self.score(settings, seat));
        }
        all
    }

    /// A GM sets one fact at a time, so this asks only that every name be known, and spelt as the game spells it.
    pub fn validate(&self) -> Result<(), String> {
        require!(self.turn > 0, "turn starts at 1.");
        for seat in self.seats_named() {
            self.gang(seat)?;
            let spelt = self.seats.keys().find(|known| *known == seat).unwrap_or(seat);
            require!(spelt.as_str() == seat.as_str(), "Write '{seat}' as {spelt}.");
        }
        for territory in self.territories_named() {
            self.territory(territory)?;
            let spelt = self.territories.keys().find(|known| *known == territory).unwrap_or(territory);
            require!(spelt.as_str() == territory.as_str(), "Write '{territory}' as {spelt}.");
        }
        for (seat, gang) in &self.seats {
            require!(gang.home.is_some(), "{seat} needs a home, to be sent back to.");
            require!(gang.captor.as_ref() != Some(seat), "{seat} cannot be its own captor.");
        }
        Ok(())
    }

    fn seats_named(&self) -> impl Iterator<Item = &Seat> {
        let owners = self.garrisons().filter_map(|(_, garrison)| garrison.owner.as_ref());
        let owed = self.territories.values().filter_map(|territory| territory.favour.seat.as_ref());
        let watchers = self.seats.values().flat_map(|gang| gang.captor.iter().chain(&gang.base.seen_by));
        owners.chain(owed).chain(watchers).chain(&self.winners)
    }

    fn territories_named(&self) -> impl Iterator<Item = &Place> {
        let haunts = self
            .seats
            .values()
            .flat_map(|gang| [&gang.home, &gang.at, &gang.hq, &gang.base.at].into_iter().flatten().chain(&gang.spied));
        haunts.chain(self.territories.values().filter_map(|territory| match &territory.favour.deed {
            Some(Service::Attack(target) | Service::Spy(target)) => Some(target),
            _ => None,
        }))
    }
}
