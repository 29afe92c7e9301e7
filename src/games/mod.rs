//! The games. Each is a folder and, but for the script `mafia`, one line in [`GAMES`]; nothing else names one.

mod fallen_sons;
pub mod freeform;
mod galactic_stronghold;
mod hive_campaign;
mod mafia;
mod manifest;
mod moonshine_kingdom;
mod neo_city;
pub mod outside;
mod scripted;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::engine::{Ruleset, facts, settings, words};
pub use scripted::{FILES, SCRIPT, STARTER, Source as ScriptSource};

const GAMES: &[Game] = &[
    neo_city::GAME,
    galactic_stronghold::GAME,
    hive_campaign::GAME,
    fallen_sons::GAME,
    moonshine_kingdom::GAME,
    freeform::GAME,
];

struct Game {
    id: &'static str,
    /// The text of `config/rules/ID.toml`.
    settings: &'static str,
    /// The tables that house rules replace whole: see [`settings::overlay`].
    whole: &'static [&'static str],
    /// From the full settings.
    open: fn(&str) -> Result<Arc<dyn Ruleset>, String>,
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.id).chain([mafia::ID])
}

fn find(id: &str) -> Result<&'static Game, String> {
    let found = GAMES.iter().find(|game| game.id.eq_ignore_ascii_case(id));
    found.ok_or_else(|| words::unknown("rules", id, ids()))
}

/// All that defines a game's rules. A running game keeps its own copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rulebook {
    pub id: String,
    /// Every setting, as TOML.
    pub settings: String,
    /// A GM's own game: the files of its folder, by name.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// The whole folder, if an outside engine plays the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<outside::Folder>,
}

impl Rulebook {
    pub fn built_in(id: &str) -> Result<Self, String> {
        if id.eq_ignore_ascii_case(mafia::ID) {
            return Ok(mafia::rulebook());
        }
        let game = find(id)?;
        Ok(Self { id: game.id.into(), settings: game.settings.into(), files: BTreeMap::new(), engine: None })
    }

    /// A GM's own game, from those of [`FILES`] that its folder holds.
    pub fn of_folder(files: BTreeMap<String, String>) -> Result<Self, String> {
        scripted::rulebook(files)
    }

    /// Whether the rules are Rust code. A script that comes with Turnpost is kept and run like a GM's own.
    pub fn is_built_in(&self) -> bool {
        self.files.is_empty()
    }

    /// As the specification has it, which is what rule cases are written for.
    pub fn without_refinements(mut self) -> Result<Self, String> {
        if self.is_built_in() {
            let mut table: toml::Table = self.settings.parse().map_err(|error| settings::explain(&error))?;
            table.remove(settings::REFINEMENTS);
            self.settings = table.to_string();
        }
        Ok(self)
    }

    /// Lays house rules over the settings.
    pub fn amend(&mut self, house: toml::Table) -> Result<(), String> {
        let mut table = self.settings.parse().map_err(|error| settings::explain(&error))?;
        let whole = if self.is_built_in() { find(&self.id)?.whole } else { &[] };
        settings::overlay(&mut table, house, whole);
        self.settings = table.to_string();
        Ok(())
    }

    /// As the successor of a game's present rules. The files of a game that was moved in stay with it.
    pub fn in_place_of(mut self, present: &Self) -> Result<Self, String> {
        match (&mut self.engine, &present.engine) {
            (Some(new), Some(old)) => new.adopted.clone_from(&old.adopted),
            (None, None) => {}
            _ => return Err("One has an outside engine, and the other has none.".into()),
        }
        Ok(self)
    }

    pub fn hash(&self) -> String {
        hex::encode(Sha256::digest(facts::json(self).to_string()))
    }

    /// An outside engine that is opened so can be read about, but not run.
    pub fn open(&self) -> Result<Arc<dyn Ruleset>, String> {
        self.open_at(&Arc::default())
    }

    pub fn open_at(&self, depot: &Arc<outside::Depot>) -> Result<Arc<dyn Ruleset>, String> {
        match &self.engine {
            Some(_) => Ok(outside::Engine::open(self, depot)?),
            None if self.is_built_in() => (find(&self.id)?.open)(&self.settings),
            None => scripted::open(self),
        }
    }
}

#[cfg(test)]
mod phrases;

#[cfg(test)]
fn under_house_rules(id: &str, house: &str) -> Result<Arc<dyn Ruleset>, String> {
    let mut rulebook = Rulebook::built_in(id)?;
    rulebook.amend(house.parse().unwrap())?;
    rulebook.open()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::contract::secrecy::{Coverage, Disclosures};
    use crate::engine::grammar::RESERVED;
    use crate::engine::{Audience, Event, contract};

    fn each() -> impl Iterator<Item = Arc<dyn Ruleset>> {
        let wanted = std::env::var("TURNPOST_RULES").ok();
        let ids = ids().filter(move |id| wanted.as_ref().is_none_or(|wanted| wanted.contains(id)));
        ids.map(|id| Rulebook::built_in(id).unwrap().open().unwrap())
    }

    /// The events by which each game's manual lets a bystander learn what the facts do not show.
    fn disclosures(id: &str) -> Disclosures {
        fn is_of(event: &Event, kinds: &[&str]) -> bool {
            kinds.iter().any(|kind| event.detail["kind"] == *kind)
        }
        match id {
            "neo-city" => |event| is_of(event, &["act"]),
            "galactic-stronghold" => {
                |event| is_of(event, &["route_opened", "declared", "traded", "battle", "ambushed", "fleet_fought"])
            }
            "hive-campaign" => |event| is_of(event, &["disputed"]),
            "fallen-sons" => |event| event.detail["topic"] == "intelligence" && event.audience != Audience::Public,
            "moonshine-kingdom" => {
                |event| is_of(event, &["drafted", "blowback", "mash", "laid_low", "held_fire", "withdrew"])
            }
            _ => |_| false,
        }
    }

    fn keeps_the_contract(id: &str) {
        let rules = Rulebook::built_in(id).unwrap().open().unwrap();
        let mut coverage = contract::holds_disclosing(&rules, disclosures(id));
        contract::vary_by_questions(&rules, disclosures(id), &mut coverage);
        let Coverage { met, varied } = coverage;
        assert_eq!(met.difference(&varied).collect::<Vec<_>>(), [""; 0], "these secrets were never varied");
        assert_eq!(met.is_empty(), id == "neo-city", "only Neo-City has no secrets, but {id} has {met:?}");
    }

    #[test]
    fn every_game_keeps_the_contract_with_each_kind_of_its_secrets_varied() {
        std::thread::scope(|scope| {
            for id in each().map(|rules| rules.about().id.clone()) {
                std::thread::Builder::new()
                    .name(id.clone())
                    .spawn_scoped(scope, move || keeps_the_contract(&id))
                    .unwrap();
            }
        });
    }

    #[test]
    fn every_games_bots_use_every_order() {
        for id in each().map(|rules| rules.about().id.clone()) {
            // Without its fort a home often falls, which is what calls for the orders about an HQ.
            let rules = Rulebook::built_in(&id).unwrap().without_refinements().unwrap().open().unwrap();
            assert_eq!(contract::unused_forms(&rules, 60), [""; 0], "{id}");
        }
    }

    #[test]
    fn no_game_takes_a_word_of_the_daemons() {
        each().for_each(|rules| assert!(!RESERVED.iter().any(|word| rules.grammar().clashes_with(word))));
    }
}
