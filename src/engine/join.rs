//! Who asks for a seat, and with which options.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::grammar::fold;
use super::{Seat, words};

/// Join options by their [`JoinOption::key`], with the values as typed.
pub type Options = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub seat: Seat,
    pub options: Options,
}

impl Entrant {
    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JoinOption {
    pub key: String,
    pub help: String,
    /// Other names for it, such as its label on a creation sheet.
    #[serde(default)]
    pub also: Vec<String>,
}

impl JoinOption {
    pub fn new(key: &str, help: impl Into<String>) -> Self {
        Self { key: key.into(), help: help.into(), also: Vec::new() }
    }

    pub fn also(mut self, name: &str) -> Self {
        self.also.push(name.into());
        self
    }

    pub fn find<'a>(known: &'a [Self], name: &str) -> Option<&'a Self> {
        let name = fold(name);
        known.iter().find(|option| option.also.iter().chain([&option.key]).any(|known| fold(known) == name))
    }

    /// Reads `type=syndicate name=The Red Hand`, and lines of a creation sheet such as `Type: Syndicate`.
    pub fn parse(known: &[Self], text: &str) -> Result<Options, String> {
        let (mut sheet, mut rest) = (Options::new(), Vec::new());
        for line in text.lines() {
            match line.split_once(':').filter(|(label, _)| !label.contains('=') && Self::find(known, label).is_some()) {
                Some((label, value)) => sheet.extend([Self::pair(known, label, value)?]),
                None => rest.push(line),
            }
        }
        sheet.extend(Self::assignments(known, &rest.join(" "))?);
        Ok(sheet)
    }

    /// A value runs to the next `key=`.
    fn assignments(known: &[Self], text: &str) -> Result<Options, String> {
        let mut pairs: Vec<(&str, String)> = Vec::new();
        let text = text.replace(" =", "=");
        for word in text.split_whitespace() {
            match (word.split_once('='), pairs.last_mut()) {
                (Some((key, value)), _) => pairs.push((key, value.into())),
                (None, Some((_, value))) => value.extend([" ", word]),
                (None, None) => return Err(format!("Write each option as OPTION=VALUE; '{word}' is not one.")),
            }
        }
        pairs.iter().map(|(key, value)| Self::pair(known, key, value)).collect()
    }

    pub fn pair(known: &[Self], name: &str, value: &str) -> Result<(String, String), String> {
        let keys = || known.iter().map(|option| option.key.as_str());
        let option = Self::find(known, name).ok_or_else(|| match known {
            [] => "This game has no join options.".to_owned(),
            _ => format!("No option '{name}'. The options are {}.", words::list(keys())),
        })?;
        let value = value.trim().trim_end_matches([',', ';']).trim_matches(['"', '“', '”']);
        Ok((option.key.clone(), value.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_runs_to_the_next_key() {
        let known = [JoinOption::new("name", ""), JoinOption::new("color", "").also("colour")];
        let options = JoinOption::parse(&known, "Name = \"The Red Hand\", COLOUR=red").unwrap();
        assert_eq!(options["name"], "The Red Hand");
        assert_eq!(options["color"], "red");
        assert!(JoinOption::parse(&known, "home=Alma").unwrap_err().contains("name and color"));
    }
}
