//! The facts that a GM reads and sets (13), and those of them that a viewer may know.

use serde_json::{Value, json};

use super::settings::Settings;
use super::sight::Sight;
use super::state::{City, Gang};
use super::terms::{Place, Service};
use crate::engine::{Seat, Viewer, facts, require};

/// Keeps only these of a group's facts.
fn only(group: &Value, shown: impl IntoIterator<Item = (bool, &'static [&'static str])>) -> Value {
    let mut kept = json!({});
    for path in shown.into_iter().filter(|(is_shown, _)| *is_shown).flat_map(|(_, paths)| paths) {
        facts::put(&mut kept, path, facts::get(group, path));
    }
    kept
}

impl City {
    pub fn facts(&self, settings: &Settings, viewer: &Viewer) -> Value {
        let sight = Sight::new(&settings.map, self, viewer);
        let mut known = json!({ "turn": self.turn, "phase": self.phase, "winners": self.winners, "positions": {} });
        if sight.is_total {
            facts::put(&mut known, "questions", self.questions().map(|task| &task.label).collect::<Vec<_>>());
        }
        for (seat, gang) in &self.seats {
            facts::put(&mut known, &format!("seats.{seat}"), self.gang_facts(settings, &sight, seat, gang));
        }
        for (name, territory) in &self.territories {
            let shown: [(_, &[_]); 3] = [
                (true, &["owner", "commodity", "stock", "regen", "fort"]),
                (sight.inside(name), &["henchmen", "plot"]),
                (sight.favour(&territory.favour), &["favour"]),
            ];
            facts::put(&mut known, &format!("territories.{name}"), only(&facts::json(territory), shown));
        }
        for (name, position) in &self.positions {
            let shown: [(_, &[_]); 2] = [(true, &["owner"]), (sight.garrison(name), &["henchmen"])];
            facts::put(&mut known, &format!("positions.{name}"), only(&facts::json(position), shown));
        }
        known
    }

    fn gang_facts(&self, settings: &Settings, sight: &Sight, seat: &Seat, gang: &Gang) -> Value {
        let mut all = facts::json(gang);
        facts::put(&mut all, "henchmen", self.henchmen(seat));
        facts::put(&mut all, "cap", gang.cap(settings));
        facts::put(&mut all, "score", self.score(settings, seat));
        if sight.is_privy_to(seat) {
            for secret in ["exposed", "tested", "base.seen_by"].iter().filter(|_| !sight.is_total) {
                facts::hide(&mut all, secret);
            }
            return all;
        }
        let shown: [(_, &[_]); 5] = [
            (true, &["home", "captor", "free_turn", "resigned"]),
            (sight.hq(seat, gang), &["hq"]),
            (sight.stores(seat), &["henchmen", "power", "supplies"]),
            (sight.intruder(seat), &["at", "exposed", "infiltrating"]),
            (sight.base(seat, gang), &["base.at", "base.henchmen"]),
        ];
        only(&all, shown)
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
