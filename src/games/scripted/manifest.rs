//! `game.toml`: all of a game that is not code.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use toml::{Spanned, Table};

use super::chart::Chart;
use crate::engine::grammar::{Form, Grammar, Holds, Manner, RESERVED, SHARED};
use crate::engine::{JoinOption, Seat, require, settings, words};
use crate::games::manifest::{self, Choice, Flaw, Players, at};

const MOST_PLAYERS: usize = 100;
/// The kinds of name that every game has. A `word` is any one word.
const KINDS: [&str; 3] = ["seat", "place", "word"];
/// The kinds of slot that are no list of names.
const PLAIN_KINDS: [&str; 4] = ["number", "amount", "line", "text"];
/// A seat that is not out, unless the game has a kind of its own by this name.
pub const LIVING: &str = "living";
/// What the script finds in every order, beside its slots.
const ORDER_FIELDS: [&str; 4] = ["id", "by", "label", "line"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub title: Spanned<String>,
    #[serde(default)]
    pub summary: String,
    pub players: Spanned<Players>,
    pub schedule: Option<String>,
    pub timezone: Option<String>,
    #[serde(default)]
    pub settings: Table,
    #[serde(default)]
    pub names: BTreeMap<String, Spanned<Vec<String>>>,
    #[serde(default, rename = "option")]
    pub options: Vec<Choice>,
    #[serde(rename = "order")]
    pub orders: Vec<Row>,
    pub board: Option<Chart>,
    /// The script is given orders as they arrived, and not by seat.
    #[serde(default)]
    pub by_arrival: bool,
    /// A seat that is out never comes back, so it gets no more sheets.
    #[serde(default)]
    pub out_for_good: bool,
    #[serde(default)]
    pub channels: Vec<String>,
}

/// A row of the table of orders.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pattern: Spanned<String>,
    help: String,
    id: Option<String>,
    #[serde(default)]
    also: Vec<String>,
    #[serde(default)]
    verbs: Vec<String>,
    #[serde(default)]
    words: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    fillers: Vec<String>,
    #[serde(default)]
    free: bool,
    #[serde(default)]
    single: bool,
    #[serde(default)]
    open: bool,
    /// Whether it is the GM who sends it.
    #[serde(default)]
    pub gm: bool,
    #[serde(default)]
    pub at_once: bool,
}

impl Manifest {
    pub fn read(text: &str) -> Result<Self, String> {
        manifest::read(text, Self::check)
    }

    pub fn id(&self) -> String {
        manifest::id(self.title.get_ref())
    }

    pub fn settle(&mut self, text: &str) -> Result<(), String> {
        manifest::settle(&mut self.settings, text)
    }

    pub fn fill(&self, text: &str) -> String {
        manifest::fill(&self.settings, text)
    }

    pub fn forms(&self) -> Vec<Form> {
        self.orders.iter().map(|row| Form { help: self.fill(&row.help), ..row.form() }).collect()
    }

    pub fn join_options(&self) -> Vec<JoinOption> {
        self.options.iter().map(|choice| choice.join_option(&self.settings)).collect()
    }

    fn check(&self) -> Result<(), Flaw> {
        manifest::check_title(self.title.get_ref()).map_err(at(&self.title))?;
        self.players.get_ref().check(MOST_PLAYERS).map_err(at(&self.players))?;
        for (kind, names) in &self.names {
            check_kind(kind, names.get_ref()).map_err(at(names))?;
        }
        if let Some(option) = self.options.iter().find(|option| option.key.get_ref() == "out") {
            return Err(at(&option.key)("Every seat already has a fact called out. Choose another key.".into()));
        }
        check_channels(&self.channels).map_err(at(&self.title))?;
        let mut ids = BTreeSet::new();
        for row in &self.orders {
            row.check_manner().map_err(at(&row.pattern))?;
            self.check_order(row.form(), &mut ids).map_err(at(&row.pattern))?;
        }
        self.board.as_ref().map_or(Ok(()), Chart::check)
    }

    fn check_order(&self, form: Form, ids: &mut BTreeSet<String>) -> Result<(), String> {
        let id = form.id.clone();
        require!(!id.starts_with('<'), "An order with no verb needs an id: id = \"...\".");
        let grammar = Grammar::new(vec![form.clone()])?;
        if let Some(word) = form
            .words
            .keys()
            .find(|word| !form.pattern.split(|c: char| " <>[]:|=".contains(c)).any(|piece| piece == *word))
        {
            return Err(format!("'{word}' is under words, but not in the pattern."));
        }
        for word in RESERVED {
            let or = if SHARED.contains(&word) { ", or put a slot for a name straight after it" } else { "" };
            require!(
                !grammar.clashes_with(word),
                "'{word}' is one of Turnpost's own commands. Choose another verb{or}."
            );
        }
        let kinds = || KINDS.into_iter().chain([LIVING]).chain(self.names.keys().map(String::as_str));
        for argument in grammar.arguments(&id) {
            let name = argument.name;
            require!(!ORDER_FIELDS.contains(&name), "Every order already has a field '{name}'. Rename the slot.");
            let Holds::Name(kind) = argument.holds else { continue };
            let unknown = || words::unknown("kind of slot", kind, kinds().chain(PLAIN_KINDS));
            require!(kinds().any(|known| known == kind), "{} Your own kinds go under [names].", unknown());
            require!(kind != "place" || self.board.is_some(), "A <place> needs a [board].");
        }
        require!(ids.insert(id.clone()), "Two orders have the id '{id}'. Give one of them its own: id = \"...\".");
        Ok(())
    }
}

impl Row {
    pub fn id(&self) -> &str {
        let verb = || self.pattern.get_ref().trim().split([' ', '|', ':', '=', '[']).next();
        self.id.as_deref().or_else(verb).unwrap_or_default()
    }

    fn check_manner(&self) -> Result<(), String> {
        require!(self.gm || !self.at_once, "Only the GM's orders can run at once. Add gm = true.");
        require!(!(self.gm && self.open), "Only a player's order can be open.");
        Ok(())
    }

    pub fn manner(&self) -> Manner {
        match self {
            Self { at_once: true, .. } => Manner::AtOnce,
            Self { open: true, .. } => Manner::Open,
            _ => Manner::Sealed,
        }
    }

    fn form(&self) -> Form {
        Form {
            manner: self.manner(),
            single: self.single,
            also: self.also.clone(),
            verbs: self.verbs.clone(),
            words: self.words.clone(),
            fillers: self.fillers.clone(),
            free: self.free || self.single,
            ..Form::new(self.id(), self.pattern.get_ref(), &self.help)
        }
    }
}

fn check_kind(kind: &str, names: &[String]) -> Result<(), String> {
    let taken = KINDS.iter().chain(&PLAIN_KINDS).any(|taken| *taken == kind);
    require!(!taken, "Every game already has the kind '{kind}'. Call yours something else.");
    settings::check_names(kind, names.iter().map(String::as_str))
}

fn check_channels(channels: &[String]) -> Result<(), String> {
    for name in channels {
        let is_free = Seat::parse(name).is_ok() && !["all", "everyone", "everybody"].contains(&&*name.to_lowercase());
        require!(is_free, "channels: '{name}' cannot be a channel's name. Choose one word, as for a seat.");
    }
    settings::check_names("channels", channels.iter().map(String::as_str))
}
