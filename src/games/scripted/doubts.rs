//! Slips that a game can run with, and that its writer would want to hear of.

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use serde_json::Value;

use super::folder::{self, SCRIPT};
use super::state::State;
use crate::engine::{BotRng, Dice, Seed, play, words};
use crate::games::Rulebook;

const MOST_STEPS: usize = 200;
const MOST_PATHS: usize = 5;

impl Rulebook {
    /// Warnings of a script's functions that look misspelt.
    pub fn misspelt_functions(&self) -> Vec<String> {
        super::compile(self).map(|script| script.misspelt_entries()).unwrap_or_default()
    }

    /// Warnings from a game between bots: of an `awaiting` that gives away a secret, and of paths from `reveal` that
    /// lead to no fact at any step. At any one step a path may rightly lead nowhere, as its fact may be yet to come.
    pub fn slips_in_play(&self, seats: Option<usize>) -> Result<Vec<String>, String> {
        let Some(script) = self.files.get(SCRIPT) else { return Ok(Vec::new()) };
        let rules = self.open()?;
        let scripted = super::load(self)?;
        let mut leak = None;
        let rng = &mut BotRng::seed_from_u64(1);
        let entrants = play::entrants(&*rules, seats.unwrap_or(rules.about().usual_seats), rng)?;
        let (mut table, _) = rules.start(&entrants, &mut Dice::seeded(Seed::draw(rng)))?;
        let mut paths = Paths::default();
        for _ in 0..MOST_STEPS {
            let state = serde_json::from_str(&table.save()?).map_err(|error| error.to_string())?;
            paths.follow_all(&state);
            leak = leak.or_else(|| scripted.leak_in_awaiting(&state));
            if table.winners().is_some() {
                break;
            }
            let filing = play::orders(&*table, rng)?;
            table.advance(&filing, &mut Dice::seeded(Seed::draw(rng)))?;
        }
        let idle = paths.dead_ends.iter().filter(|(path, _)| !paths.sound.contains(*path));
        Ok(idle.take(MOST_PATHS).map(|(path, end)| end.warning(script, path)).chain(leak).collect())
    }
}

#[derive(Default)]
struct Paths {
    sound: BTreeSet<String>,
    dead_ends: BTreeMap<String, DeadEnd>,
}

/// Where a path stops.
struct DeadEnd {
    missing: String,
    /// The key that is there, and is most like it.
    nearest: Option<String>,
}

impl Paths {
    fn follow_all(&mut self, state: &State) {
        for path in state.private.values().chain([&state.public]).flat_map(|sight| &sight.0) {
            match dead_end(&state.game, path) {
                Some(end) => drop(self.dead_ends.insert(path.clone(), end)),
                None => drop(self.sound.insert(path.clone())),
            }
        }
    }
}

fn dead_end(game: &Value, path: &str) -> Option<DeadEnd> {
    let mut reached = vec![game];
    for part in path.split('.') {
        let entries: Vec<_> = reached.iter().filter_map(|value| value.as_object()).flatten().collect();
        // A map that is still empty says nothing of how its keys will be spelt.
        if entries.is_empty() && reached.iter().any(|value| value.is_object()) {
            return None;
        }
        reached = entries.iter().filter(|(key, _)| part == "*" || *key == part).map(|(_, value)| *value).collect();
        if reached.is_empty() {
            let nearest = words::nearest(part, entries.iter().map(|(key, _)| key.as_str())).map(String::from);
            return Some(DeadEnd { missing: part.into(), nearest });
        }
    }
    None
}

impl DeadEnd {
    fn warning(&self, script: &str, path: &str) -> String {
        let Self { missing, nearest } = self;
        let start = script.find("fn reveal").unwrap_or(0);
        let within = script[start..].find(path).or_else(|| script[start..].find(missing)).unwrap_or(0);
        let meant = nearest.as_ref().map(|key| format!(" Did you mean {key}?")).unwrap_or_default();
        let why =
            format!("`reveal` names {path}, which showed nothing in a whole game: there is no '{missing}'.{meant}");
        folder::fault(SCRIPT, script, start + within, &why)
    }
}
