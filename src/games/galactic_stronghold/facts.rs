//! Who sees what (8), and the facts that a GM reads and sets (9).

use serde_json::Value;

use super::state::{Galaxy, World};
use crate::engine::facts::Change;
use crate::engine::{Viewer, facts, require};

impl World {
    /// A world's stats are secret only while it has an owner.
    pub fn shows_stats_to(&self, viewer: &Viewer) -> bool {
        self.owner.as_ref().is_none_or(|owner| viewer.is_privy_to(owner))
    }
}

impl Galaxy {
    pub fn facts(&self, viewer: &Viewer) -> Value {
        let all = self.all_facts();
        let mut known = Value::Null;
        facts::show(&mut known, &all, "", &["day", "over", "winners", "alliances", "routes"]);
        for seat in self.seats.keys() {
            let group = format!("seats.{seat}");
            facts::show(&mut known, &all, &group, &["role", "licence", "preference", "jailed", "resigned", "out"]);
            facts::show(&mut known, &all, &group, &["declarations", "planets", "population"]);
            if viewer.is_privy_to(seat) {
                facts::show(&mut known, &all, &group, &["exp", "offers"]);
            }
        }
        for (name, world) in &self.worlds {
            let group = format!("worlds.{}", self.fact_name(name));
            facts::show(&mut known, &all, &group, &["name", "kind", "status", "owner", "population", "multi"]);
            if world.shows_stats_to(viewer) {
                facts::show(&mut known, &all, &group, &["military", "trading", "police", "caravans"]);
            }
        }
        known
    }

    fn all_facts(&self) -> Value {
        let mut all = facts::json(&self.by_fact_names());
        for seat in self.seats.keys() {
            facts::put(&mut all, &format!("seats.{seat}.planets"), self.planets(seat));
            facts::put(&mut all, &format!("seats.{seat}.population"), self.population(seat));
        }
        for name in self.worlds.keys() {
            facts::put(&mut all, &format!("worlds.{}.name", self.fact_name(name)), name);
        }
        all
    }

    pub fn with(&self, changes: &[Change]) -> Result<Self, String> {
        Ok(facts::patch(&self.by_fact_names(), changes)?.by_own_names())
    }

    /// The galaxy with everything that is secret from the viewer wiped.
    pub fn as_known_to(&self, viewer: &Viewer) -> Self {
        let mut known = self.clone();
        for (_, player) in known.seats.iter_mut().filter(|(seat, _)| !viewer.is_privy_to(seat)) {
            player.exp = 0;
            player.offers.clear();
        }
        for world in known.worlds.values_mut().filter(|world| !world.shows_stats_to(viewer)) {
            (world.military, world.trading, world.police, world.caravans) = (0, 0, 0, 0);
        }
        known
    }

    /// A GM sets one fact at a time, so this asks only that every name be known.
    pub fn validate(&self) -> Result<(), String> {
        require!(self.day > 0, "day starts at 1.");
        let owners = self.worlds.values().filter_map(|world| world.owner.as_ref());
        let allies = self.alliances.iter().flat_map(|alliance| alliance.ends());
        let offerers = self.seats.values().flat_map(|player| &player.offers);
        owners.chain(allies).chain(offerers).chain(&self.winners).try_for_each(|seat| self.player(seat).map(drop))?;
        for (seat, player) in &self.seats {
            require!(!player.offers.contains(seat), "{seat} cannot have an offer from itself.");
        }
        let declared = self.seats.values().flat_map(|player| &player.declarations);
        self.routes
            .iter()
            .flat_map(|route| route.ends())
            .chain(declared)
            .try_for_each(|name| self.world(name).map(drop))
    }
}
