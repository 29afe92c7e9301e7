//! What every `game.toml` has, whether a script or an outside engine plays the game.

use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use crate::engine::grammar::fold;
use crate::engine::{Entrant, JoinOption, require, settings, words};

pub const MANIFEST: &str = "game.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Players {
    pub min: usize,
    pub max: usize,
    /// How many bots sit down in a trial.
    pub usual: Option<usize>,
}

/// A join option.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub key: Spanned<String>,
    help: String,
    /// Empty if any text will do.
    #[serde(default)]
    pub choices: Vec<String>,
}

/// Where in the file, and why.
pub type Flaw = (Range<usize>, String);

pub fn at<T>(place: &Spanned<T>) -> impl Fn(String) -> Flaw {
    let span = place.span();
    move |why| (span.clone(), why)
}

/// An error names its line.
pub fn read<M: DeserializeOwned>(text: &str, check: fn(&M) -> Result<(), Flaw>) -> Result<M, String> {
    let parsed = toml::from_str(text).map_err(|error| (error.span().unwrap_or_default(), explain(&error)));
    let checked = parsed.and_then(|manifest| check(&manifest).map(|()| manifest));
    checked.map_err(|(span, why)| fault(MANIFEST, text, span.start, &why))
}

/// "game.toml:12: why", for a byte of a file.
pub fn fault(name: &str, text: &str, offset: usize, why: &str) -> String {
    let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
    format!("{name}:{line}: {why}")
}

/// The title in lower case, with hyphens.
pub fn id(title: &str) -> String {
    title.split([' ', '-']).map(fold).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

pub fn check_title(title: &str) -> Result<(), String> {
    let id = id(title);
    let taken = id.is_empty() || id == "common" || super::GAMES.iter().any(|built_in| built_in.id == id);
    require!(!taken, "Give the game a title of its own.");
    Ok(())
}

/// Puts a running game's settings in place of the defaults.
pub fn settle(defaults: &mut Table, text: &str) -> Result<(), String> {
    let house: Table = settings::parse(text)?;
    for (key, value) in &house {
        let known = defaults.keys().map(String::as_str);
        let default = defaults.get(key).ok_or_else(|| words::unknown("setting", key, known))?;
        let fits = default.same_type(value) || default.is_float() && value.is_integer();
        require!(fits, "The setting {key} must be of the same type as {default}, not {value}.");
    }
    let fraction = |(key, value): (String, Value)| match (defaults.get(&key), value) {
        (Some(Value::Float(_)), Value::Integer(whole)) => (key, Value::Float(whole as f64)),
        (_, value) => (key, value),
    };
    let house = house.into_iter().map(fraction).collect();
    settings::overlay(defaults, house, &[]);
    Ok(())
}

/// The text with each `{setting}` filled in.
pub fn fill(settings: &Table, text: &str) -> String {
    settings.iter().fold(text.to_owned(), |text, (key, value)| {
        text.replace(&format!("{{{key}}}"), &value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    })
}

impl Players {
    pub fn check(&self, most: usize) -> Result<(), String> {
        let sound = 1 <= self.min && self.min <= self.max && self.max <= most;
        require!(sound, "A game has 1 to {most} players, and min cannot be above max.");
        Ok(())
    }
}

impl Choice {
    pub fn join_option(&self, settings: &Table) -> JoinOption {
        let choices = match self.choices.as_slice() {
            [] => String::new(),
            [first, ..] => format!(" Choose {}; otherwise it is {first}.", words::either(&self.choices)),
        };
        JoinOption::new(self.key.get_ref(), fill(settings, &self.help) + choices.as_str())
    }

    /// What an entrant chose, as the manifest spells it, or else the default.
    pub fn chosen_by<'a>(&'a self, entrant: &'a Entrant) -> Result<&'a str, String> {
        let key = self.key.get_ref();
        let choices = || self.choices.iter().map(String::as_str);
        match entrant.option(key) {
            None => Ok(choices().next().unwrap_or_default()),
            Some(typed) if self.choices.is_empty() => Ok(typed),
            Some(typed) => choices()
                .find(|choice| fold(choice) == fold(typed))
                .ok_or_else(|| words::unknown(key, typed, choices())),
        }
    }
}

fn explain(error: &toml::de::Error) -> String {
    let message = error.message().trim();
    match message.strip_prefix("missing field ") {
        Some("`order`") => "A game needs at least one [[order]].".into(),
        Some(key) => format!("The key {key} is missing."),
        None if message.starts_with("unknown field") => settings::explain(error).replacen("setting", "key", 1),
        None => message.into(),
    }
}
