//! A game's numbers and map: its built-in TOML, under a GM's house rules.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::grammar::fold;
use super::{require, words};

/// The table of settings that improve on a game's specification. Each of its keys has a default that changes nothing,
/// so a game that was stored without it, and a rule case, play as specified.
pub const REFINEMENTS: &str = "refinements";

/// Lays house rules over settings. Tables merge key by key, except those whose paths are in `whole`
/// (where `*` stands for any one key): such a table replaces the earlier one.
pub fn overlay(settings: &mut Table, house: Table, whole: &[&str]) {
    overlay_at(&mut Vec::new(), settings, house, whole);
}

fn overlay_at(path: &mut Vec<String>, settings: &mut Table, house: Table, whole: &[&str]) {
    for (key, value) in house {
        // "costs.sow" in quotes, as a fact's path is written, means the same as without.
        let (key, value) = match key.split_once('.').filter(|(group, _)| settings.contains_key(*group)) {
            Some((group, rest)) => (group.to_owned(), Value::Table(Table::from_iter([(rest.to_owned(), value)]))),
            None => (key, value),
        };
        path.push(key.clone());
        let replaces = whole.iter().any(|pattern| {
            pattern.split('.').count() == path.len()
                && pattern.split('.').zip(path.iter()).all(|(part, key)| part == "*" || part == key)
        });
        match (settings.get_mut(&key), value) {
            (Some(Value::Table(earlier)), Value::Table(later)) if !replaces => overlay_at(path, earlier, later, whole),
            (_, value) => drop(settings.insert(key, value)),
        }
        path.pop();
    }
}

/// Reads settings into a game's own type, which should deny unknown fields.
pub fn parse<T: DeserializeOwned>(settings: &str) -> Result<T, String> {
    let table: Table = settings.parse().map_err(|error| format!("{error}"))?;
    table.try_into().map_err(|error| explain(&error))
}

/// A TOML error on one line, with the nearest known key in place of serde's list of all of them.
pub fn explain(error: &toml::de::Error) -> String {
    let message = error.message();
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => words::unknown("setting", key, quoted),
        _ => words::single_spaced(&error.to_string()),
    }
}

/// Refuses a figure of 0 where the rules divide by it, count to it or roll it.
pub fn check_positive<'a>(figures: impl IntoIterator<Item = (&'a str, impl Into<i128>)>) -> Result<(), String> {
    for (setting, figure) in figures {
        require!(figure.into() > 0, "{setting} must be at least 1.");
    }
    Ok(())
}

/// Refuses names that orders and facts could not spell, or could not tell apart.
pub fn check_names<'a>(setting: &str, names: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    for name in names {
        let key = fold(name);
        require!(
            !key.is_empty() && !name.contains(['.', '/']),
            "{setting}: '{name}' cannot be a name. Use letters, digits, spaces and hyphens."
        );
        require!(seen.insert(key), "{setting}: the name '{name}' is used twice. Change one of them.");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_merge_unless_they_are_named_whole() {
        let mut settings: Table = "costs = { a = 1, b = 2 }\nkinds.x = { a = 1, b = 2 }".parse().unwrap();
        overlay(&mut settings, "costs.a = 5\nkinds.x.a = 5".parse().unwrap(), &["kinds.*"]);
        assert_eq!(settings, "costs = { a = 5, b = 2 }\nkinds.x = { a = 5 }".parse().unwrap());
    }

    #[test]
    fn a_path_in_quotes_reaches_into_its_table() {
        let mut settings: Table = "costs = { sow = 1, reap = 2 }".parse().unwrap();
        overlay(&mut settings, "'costs.sow' = 4".parse().unwrap(), &[]);
        assert_eq!(settings, "costs = { sow = 4, reap = 2 }".parse().unwrap());
    }
}
