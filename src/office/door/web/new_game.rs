//! Making a game on the web page. Its rules are built in, or are those of a game that is already here, so that the page
//! never names a folder or a program.

use anyhow::Result;
use serde::Serialize;

use super::Answer;
use super::gm::answer;
use crate::games::{self, Rulebook};
use crate::letter::Address;
use crate::office::{Founding, Office, Refusal, demand};
use crate::store::{RulebookUse, Time};

/// Before a game's name, it stands for that game's rules.
const AS_IN: &str = "as-in:";
const MOST_COPIES_OFFERED: u32 = 50;

#[derive(Serialize)]
pub struct RulesChoice {
    value: String,
    label: String,
}

impl Office {
    pub fn rules_choices(&self) -> Result<Vec<RulesChoice>> {
        let built_in: Vec<Rulebook> = games::ids().filter_map(|id| Rulebook::built_in(id).ok()).collect();
        let titled = |rulebook: &Rulebook| {
            Some(RulesChoice { value: rulebook.id.clone(), label: rulebook.open().ok()?.about().title.clone() })
        };
        let hashes: Vec<String> = built_in.iter().map(Rulebook::hash).collect();
        let others = self.store.rulebooks_in_use(MOST_COPIES_OFFERED)?.into_iter();
        let copies = others.filter(|used| !hashes.contains(&used.hash)).map(|RulebookUse { id, game, .. }| {
            RulesChoice { value: format!("{AS_IN}{game}"), label: format!("{id}, as in {game}") }
        });
        Ok(built_in.iter().filter_map(titled).chain(copies).collect())
    }

    /// `rules` is the value of a [`RulesChoice`].
    pub fn found_as(
        &self,
        gm: &Address,
        name: &str,
        rules: &str,
        policy: Vec<(String, String)>,
        now: Time,
    ) -> Result<Answer> {
        let found = || {
            demand!(self.config.gm.contains(gm), Refusal::NotGm);
            self.found(Founding { name: name.into(), rulebook: self.chosen_rules(rules)?, policy }, now)?;
            Ok(Answer::done("The game is made", "Seat its players, or let them ask to join. Then start it.").paper)
        };
        answer(found())
    }

    fn chosen_rules(&self, rules: &str) -> Result<Rulebook> {
        let Some(game) = rules.strip_prefix(AS_IN) else {
            return Ok(Rulebook::built_in(rules).map_err(Refusal::Misread)?);
        };
        let gone = || Refusal::Misread(format!("There is no game called {game} to take the rules from."));
        let rulebook = self.store.rulebook_of(game)?.ok_or_else(gone)?;
        let _errand = self.host.errand();
        let engine = rulebook.engine.as_ref().map(|folder| folder.afresh(&self.host.depot));
        Ok(Rulebook { engine: engine.transpose().map_err(Refusal::Rules)?, ..rulebook })
    }
}
