//! A game that an outside engine plays, through an adapter. `docs/engines.md` has the contract.

mod adapter;
mod depot;
mod folder;
mod intake;
mod manifest;
mod output;
mod patch;
mod post;
mod record;
mod starters;
mod state;
mod table;
mod tree;
mod workplace;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use self::depot::{Depot, Vault};
pub use self::folder::{Folder, is_for_an_engine, rulebook};
pub use self::intake::is_text;
use self::manifest::Manifest;
pub use self::output::Told;
pub use self::record::Outcome;
pub use self::starters::{STARTER, Shipped};
use self::table::Hosted;
use super::Rulebook;
use super::manifest::{self as common, Choice, MANIFEST};
use crate::engine::grammar::{Grammar, Reading};
use crate::engine::{About, Bots, Dice, Entrant, Event, Intake, Ruleset, Secrecy, Table, Unmodelled, require};

/// No game's id has an underscore.
const TEMPLATES: &str = "outside_engine";
/// The join option that holds the marks of a newcomer's files.
pub const JOIN_FILES: &str = "files";

pub struct Engine {
    about: About,
    manifest: Manifest,
    rulebook: Rulebook,
    folder: Folder,
    /// It has no forms.
    grammar: Grammar,
    depot: Arc<Depot>,
}

impl Engine {
    pub fn open(rulebook: &Rulebook, depot: &Arc<Depot>) -> Result<Arc<Self>, String> {
        let text = rulebook.files.get(MANIFEST).ok_or("The rules have no game.toml.")?;
        let mut manifest = Manifest::read(text)?;
        common::settle(&mut manifest.settings, &rulebook.settings)?;
        Ok(Arc::new(Self {
            about: manifest.about(),
            manifest,
            rulebook: rulebook.clone(),
            folder: rulebook.engine.clone().ok_or("These rules have no engine.")?,
            grammar: Grammar::new(Vec::new())?,
            depot: depot.clone(),
        }))
    }

    pub fn settings(&self) -> &toml::Table {
        &self.manifest.settings
    }

    /// The words of the adapter's command.
    pub fn command(&self) -> &[String] {
        self.manifest.engine.command.get_ref()
    }

    pub fn example(&self) -> Option<&str> {
        self.manifest.engine.example.as_deref()
    }

    /// Whether the same step, run again, is said to leave the same files.
    pub fn is_repeatable(&self) -> bool {
        self.manifest.engine.repeatable
    }

    /// Any number of players may leave a unique option at its default.
    fn admit_choices(&self, option: &Choice, entrants: &[Entrant]) -> Result<(), String> {
        let key = option.key.get_ref();
        let default = option.choices.first().map_or("", String::as_str);
        let mut taken = BTreeSet::new();
        for entrant in entrants {
            let value = option.chosen_by(entrant)?;
            let is_exclusive = self.manifest.engine.unique.contains(key) && value != default;
            require!(!is_exclusive || taken.insert(value), "Another player has the {key} {value}. Choose another.");
        }
        Ok(())
    }

    fn file(&self, hash: &str) -> Result<Arc<[u8]>, String> {
        self.folder.unstored.get(hash).cloned().map_or_else(|| self.depot.file(hash), Ok)
    }
}

impl Ruleset for Engine {
    fn about(&self) -> &About {
        &self.about
    }

    fn manual(&self) -> String {
        let plain = || format!("# {}\n\n{}\n", self.about.title, self.about.summary);
        common::fill(self.settings(), &self.rulebook.files.get("manual.md").cloned().unwrap_or_else(plain))
    }

    fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    fn template(&self, document: &str) -> Option<&str> {
        self.rulebook.files.get(&format!("{document}.md")).map(String::as_str)
    }

    fn template_folder(&self) -> &str {
        TEMPLATES
    }

    fn intake(&self) -> Option<&dyn Intake> {
        Some(self)
    }

    fn is_verbatim(&self) -> bool {
        !self.has_markers()
    }

    fn is_all_or_nothing(&self) -> bool {
        false
    }

    fn takes_newcomers(&self) -> bool {
        self.manifest.engine.late_join
    }

    fn is_retold(&self) -> bool {
        false
    }

    fn read(&self, lines: &[String]) -> Reading {
        self.read_orders(lines)
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        self.about.check_room(entrants.len())?;
        self.manifest.options.iter().try_for_each(|option| self.admit_choices(option, entrants))
    }

    fn caution(&self, _seats: usize) -> Option<String> {
        None
    }

    fn bots(&self) -> Result<&dyn Bots, Unmodelled> {
        Err(Unmodelled)
    }

    fn start(self: Arc<Self>, entrants: &[Entrant], dice: &mut Dice) -> Result<(Box<dyn Table>, Vec<Event>), String> {
        self.about.check_enough(entrants.len())?;
        self.admit(entrants)?;
        let (table, events) = Hosted::start(self, entrants, dice.seed().ok_or(Unmodelled)?)?;
        Ok((Box::new(table), events))
    }

    fn load(self: Arc<Self>, saved: &str) -> Result<Box<dyn Table>, String> {
        Ok(Box::new(Hosted::new(self, state::State::read(saved)?)))
    }
}

impl Manifest {
    fn about(&self) -> About {
        let players = self.players.get_ref();
        About {
            id: common::id(self.title.get_ref()),
            title: self.title.get_ref().clone(),
            summary: common::fill(&self.settings, &self.summary),
            version: 1,
            seats: players.min..=players.max,
            usual_seats: players.usual.unwrap_or(2).clamp(players.min, players.max),
            schedule: self.schedule.clone().unwrap_or_else(|| "friday 18:00".into()),
            timezone: self.timezone.clone().unwrap_or_else(|| "UTC".into()),
            secrecy: Secrecy::Hidden,
            join_options: self.options.iter().map(|option| option.join_option(&self.settings)).collect(),
        }
    }
}
