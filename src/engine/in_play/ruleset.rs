//! The [`Ruleset`] of any [`Rules`].

use std::sync::Arc;

use super::{CalledOff, Hosted, InPlay};
use crate::engine::grammar::{Grammar, Occasion, Reading};
use crate::engine::table::{Bots, Ruleset, Table, Unmodelled};
use crate::engine::{About, BotRng, Dice, Entrant, Event, Log, Options, Rules};

impl<R: Rules> Ruleset for Hosted<R> {
    fn about(&self) -> &About {
        &self.about
    }

    fn manual(&self) -> String {
        self.rules.manual().replace("<!-- orders -->", &self.grammar.table())
    }

    fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    fn template(&self, document: &str) -> Option<&str> {
        self.rules.template(document)
    }

    fn is_all_or_nothing(&self) -> bool {
        self.rules.is_all_or_nothing()
    }

    fn takes_newcomers(&self) -> bool {
        self.rules.takes_newcomers()
    }

    fn is_verbatim(&self) -> bool {
        self.rules.verbatim("").is_some()
    }

    fn is_retold(&self) -> bool {
        self.rules.is_retold()
    }

    fn caution(&self, seats: usize) -> Option<String> {
        self.rules.caution(seats)
    }

    fn read(&self, lines: &[String]) -> Reading {
        self.read_with(&self.vocabulary, Occasion::default(), lines)
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        self.about.check_room(entrants.len())?;
        self.rules.admit(entrants)
    }

    fn bots(&self) -> Result<&dyn Bots, Unmodelled> {
        Ok(self)
    }

    fn start(self: Arc<Self>, entrants: &[Entrant], dice: &mut Dice) -> Result<(Box<dyn Table>, Vec<Event>), String> {
        self.about.check_enough(entrants.len())?;
        self.admit(entrants)?;
        let mut log = Log::default();
        let state = self.rules.start(entrants, dice, &mut log)?;
        let table = InPlay::new(self, state);
        let events = table.told(log);
        Ok((Box::new(table), events))
    }

    fn load(self: Arc<Self>, saved: &str) -> Result<Box<dyn Table>, String> {
        let damaged = |error| format!("The saved game is damaged: {error}.");
        if !saved.starts_with("{\"called_off\":") {
            return Ok(Box::new(InPlay::new(self, serde_json::from_str(saved).map_err(damaged)?)));
        }
        let CalledOff { called_off, state } = serde_json::from_str(saved).map_err(damaged)?;
        Ok(Box::new(InPlay { called_off: Some(called_off), ..InPlay::new(self, state) }))
    }
}

impl<R: Rules> Bots for Hosted<R> {
    fn options(&self, seated: &[Entrant], rng: &mut BotRng) -> Options {
        self.rules.bot_options(seated, rng)
    }
}
