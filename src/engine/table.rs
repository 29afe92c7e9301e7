//! Any game behind object-safe traits, so that the layers above know none of them. [`Ruleset`] and [`Table`] are all
//! that the office needs. A game whose state Turnpost can look into also has a [`Model`] and [`Bots`].

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::board::Board;
use super::facts::Change;
use super::grammar::{Grammar, Reading};
use super::{
    About, BotRng, Briefing, Checked, Dice, Entrant, Event, Filing, Intake, Mailing, Options, Plight, Seat, Standing,
    Step, Viewer,
};

/// A game's rules, with its settings.
pub trait Ruleset: Send + Sync {
    fn about(&self) -> &About;
    fn manual(&self) -> String;
    fn grammar(&self) -> &Grammar;
    fn template(&self, document: &str) -> Option<&str>;
    /// Where its own templates are, among the built-in ones and the GM's.
    fn template_folder(&self) -> &str {
        &self.about().id
    }
    /// `Some` if an outside engine reads its orders.
    fn intake(&self) -> Option<&dyn Intake> {
        None
    }
    /// Whether a whole message is one order, in the sender's own words.
    fn is_verbatim(&self) -> bool;
    fn is_all_or_nothing(&self) -> bool;
    fn takes_newcomers(&self) -> bool;
    fn is_retold(&self) -> bool;
    /// Reads orders by grammar and map alone.
    fn read(&self, lines: &[String]) -> Reading;
    fn admit(&self, entrants: &[Entrant]) -> Result<(), String>;
    /// Why a game of this many seats plays badly, if it does.
    fn caution(&self, seats: usize) -> Option<String>;
    fn bots(&self) -> Result<&dyn Bots, Unmodelled>;
    fn start(self: Arc<Self>, entrants: &[Entrant], dice: &mut Dice) -> Result<(Box<dyn Table>, Vec<Event>), String>;
    fn load(self: Arc<Self>, saved: &str) -> Result<Box<dyn Table>, String>;
}

/// A game in play. A method that fails leaves it as it was.
pub trait Table: super::Proceedings + Send + Sync {
    fn rules(&self) -> &dyn Ruleset;
    fn save(&self) -> Result<String, String>;
    fn fork(&self) -> Box<dyn Table>;
    fn seats(&self) -> Vec<Seat>;
    /// The seat that a player means by a name: its own, or any other that orders may call it by.
    fn seat_named(&self, name: &str) -> Option<Seat>;
    /// Whether a text has a verb of the game in it, or the name of anything that orders can name.
    fn is_mentioned_in(&self, text: &str) -> bool;
    /// What orders can be completed with, as they are typed.
    fn completions(&self) -> super::grammar::Completions {
        Default::default()
    }
    fn step(&self) -> Step;
    fn winners(&self) -> Option<Vec<Seat>>;
    fn plight(&self, seat: &Seat) -> Option<Plight>;
    /// Finds the orders in what someone wrote.
    fn read(&self, lines: &[String]) -> Reading;
    /// The same for a writer who is known, and may speak of themselves by name or of what is their own.
    fn read_from(&self, _writer: &Seat, lines: &[String]) -> Reading {
        self.read(lines)
    }
    /// Judges orders, one to a line.
    fn check(&self, seat: &Seat, lines: &[String]) -> Checked;
    /// The same, for orders that were accepted before.
    fn recheck(&self, seat: &Seat, lines: &[String]) -> Checked {
        self.check(seat, lines)
    }
    /// The orders on file that outlast a later message's accepted ones.
    fn outlasting(&self, earlier: &[String], later: &[String]) -> Vec<String>;
    fn resolve(&mut self, filing: &Filing, dice: &mut Dice) -> Result<Resolution, String>;
    /// Resolves without putting anything into words.
    fn advance(&mut self, filing: &Filing, dice: &mut Dice) -> Result<(), String>;
    fn join(&mut self, entrant: &Entrant) -> Result<Vec<Event>, String>;
    fn remove(&mut self, seat: &Seat) -> Vec<Event>;
    /// Tells it, just before a step runs, which seats have no player.
    fn note_vacant(&mut self, _seats: &[Seat]) {}
    /// Ends the game, whatever its rules say.
    fn end(&mut self, winners: Vec<Seat>);
    /// Gives it the names that players have chosen for their sides, for reports. They are not saved with it.
    fn name_sides(&mut self, names: BTreeMap<Seat, String>);
    fn side(&self, seat: &Seat) -> Option<&str>;
    fn outlook(&self, viewer: &Viewer) -> Outlook;
    fn standings(&self) -> Vec<Standing>;
    fn model(&self) -> Result<&dyn Model, Unmodelled>;
    fn model_mut(&mut self) -> Result<&mut dyn Model, Unmodelled>;
}

/// The inside of a game in play: its facts, its board, and what a bot would do in it.
pub trait Model {
    fn facts(&self, viewer: &Viewer) -> Value;
    /// Whether the order of the list at this path means something.
    fn is_ordered(&self, path: &str) -> bool;
    fn set(&mut self, changes: &[Change]) -> Result<(), String>;
    /// The outlook's board alone, which costs much less.
    fn board(&self, viewer: &Viewer) -> Option<Board>;
    fn bot(&self, seat: &Seat, rng: &mut BotRng) -> Vec<String>;
    fn role(&self, seat: &Seat) -> Option<String>;
    fn ending(&self) -> Option<&'static str>;
    /// The id of the form that an order takes.
    #[cfg(test)]
    fn form_of(&self, line: &str) -> Option<String>;
}

pub trait Bots {
    /// Join options for the next bot to sit down.
    fn options(&self, seated: &[Entrant], rng: &mut BotRng) -> Options;
}

#[derive(Debug, thiserror::Error)]
#[error("An outside engine runs this game and keeps its state, so Turnpost has no facts, bots or board for it.")]
pub struct Unmodelled;

impl From<Unmodelled> for String {
    fn from(unmodelled: Unmodelled) -> Self {
        unmodelled.to_string()
    }
}

impl dyn Table + '_ {
    /// Refuses a state that the rules could not play, as far as they can tell.
    pub fn validate(&mut self) -> Result<(), String> {
        self.model_mut().map_or(Ok(()), |model| model.set(&[]))
    }
}

/// For the tests of games that have a model.
#[cfg(test)]
impl dyn Table + '_ {
    pub fn facts(&self, viewer: &Viewer) -> Value {
        self.model().unwrap().facts(viewer)
    }

    pub fn set(&mut self, changes: &[Change]) -> Result<(), String> {
        self.model_mut()?.set(changes)
    }

    pub fn bot(&self, seat: &Seat, rng: &mut BotRng) -> Vec<String> {
        self.model().unwrap().bot(seat, rng)
    }

    pub fn form_of(&self, line: &str) -> Option<String> {
        self.model().unwrap().form_of(line)
    }
}

pub struct Resolution {
    pub events: Vec<Event>,
    pub mailing: Mailing,
}

/// Everything that a report may show one viewer of the present.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outlook {
    pub view: Value,
    pub briefing: Briefing,
    pub board: Option<Board>,
}
