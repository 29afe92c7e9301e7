//! `game.toml`, where it has an `[engine]`.

use std::collections::BTreeMap;
use std::time::Duration;

use regex_lite::Regex;
use serde::Deserialize;
use toml::{Spanned, Table};

use crate::engine::require;
use crate::games::manifest::{self, Choice, Flaw, Players, at};

const MOST_PLAYERS: usize = 1000;
const USUAL_TIMEOUT: Duration = Duration::from_mins(10);
const LONGEST_TIMEOUT: Duration = Duration::from_hours(24);
const LONGEST_CHECK: Duration = Duration::from_secs(20);
const USUAL_DISK_MIB: u64 = 512;
/// A step's files are all in memory as they are stored.
const MOST_DISK_MIB: u64 = 4096;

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
    #[serde(default, rename = "option")]
    pub options: Vec<Choice>,
    pub engine: Terms,
}

/// The table `[engine]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub command: Spanned<Vec<String>>,
    timeout: Option<Length>,
    disk_mib: Option<Spanned<u64>>,
    #[serde(default)]
    pub late_join: bool,
    #[serde(default)]
    pub repeatable: bool,
    pub begin: Option<Pattern>,
    pub end: Option<Spanned<Pattern>>,
    #[serde(default)]
    pub accept: Vec<Glob>,
    /// Each of Turnpost's commands that players know by another name.
    #[serde(default)]
    pub aliases: BTreeMap<String, Pattern>,
    /// The options of which no two players may have the same value.
    #[serde(default)]
    pub unique: Vec<String>,
    /// Orders that a player could send, for `rules try` and for the welcome.
    pub example: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

/// A file's name, in which `*` and `?` stand for anything, and capitals do not matter.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Glob(pub Regex);

/// Such as "10m".
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Length(pub Duration);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let regex = Regex::new(&text).map_err(|error| format!("'{text}' is not a regular expression: {error}."))?;
        require!(!regex.is_match(""), "'{text}' matches even an empty line.");
        Ok(Self(regex))
    }
}

impl TryFrom<String> for Glob {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let pattern = regex_lite::escape(&text).replace(r"\*", ".*").replace(r"\?", ".");
        Regex::new(&format!("(?i)^{pattern}$")).map(Self)
    }
}

impl TryFrom<String> for Length {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        const LONGEST: Duration = Duration::from_hours(366 * 24);
        let length = humantime::parse_duration(&text).ok().filter(|length| !length.is_zero() && *length <= LONGEST);
        length.map(Self).ok_or_else(|| format!("'{text}' is not a length of time such as 90s, 10m or 2d."))
    }
}

impl Manifest {
    pub fn read(text: &str) -> Result<Self, String> {
        manifest::read(text, Self::check)
    }

    fn check(&self) -> Result<(), Flaw> {
        manifest::check_title(self.title.get_ref()).map_err(at(&self.title))?;
        self.players.get_ref().check(MOST_PLAYERS).map_err(at(&self.players))?;
        let engine = &self.engine;
        if engine.command.get_ref().first().is_none_or(String::is_empty) {
            return Err(at(&engine.command)("The command needs a program, such as [\"./adapter\"].".into()));
        }
        if let (None, Some(end)) = (&engine.begin, &engine.end) {
            return Err(at(end)("With an end there must be a begin.".into()));
        }
        if let Some(disk) = engine.disk_mib.as_ref().filter(|disk| !(1..=MOST_DISK_MIB).contains(disk.get_ref())) {
            return Err(at(disk)(format!("disk_mib is from 1 to {MOST_DISK_MIB}.")));
        }
        if let Some(option) = self.options.iter().find(|option| option.key.get_ref() == super::JOIN_FILES) {
            return Err(at(&option.key)("That key is for a newcomer's attached files. Choose another.".into()));
        }
        let is_option = |key: &String| self.options.iter().any(|option| option.key.get_ref() == key);
        if let Some(key) = engine.unique.iter().find(|key| !is_option(key)) {
            return Err(at(&engine.command)(format!("unique names '{key}', which is not the key of an [[option]].")));
        }
        if engine.time_to_run() > LONGEST_TIMEOUT {
            return Err(at(&engine.command)("The timeout is at most 24h.".into()));
        }
        Ok(())
    }
}

impl Terms {
    pub fn time_to_run(&self) -> Duration {
        self.timeout.map_or(USUAL_TIMEOUT, |timeout| timeout.0)
    }

    pub fn time_to_check(&self) -> Duration {
        self.time_to_run().min(LONGEST_CHECK)
    }

    /// In bytes.
    pub fn disk(&self) -> u64 {
        self.disk_mib.as_ref().map_or(USUAL_DISK_MIB, |disk| *disk.get_ref()) << 20
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (line, why) in [
            ("begin = '(#'", "game.toml:5: '(#' is not a regular expression"),
            ("begin = 'x*'", "game.toml:5: 'x*' matches even an empty line"),
            ("end = '^#end'", "game.toml:5: With an end there must be a begin"),
            ("timeout = 'soon'", "game.toml:5: 'soon' is not a length of time"),
            ("disk_mib = 0", "game.toml:5: disk_mib is from 1"),
            ("latejoin = true", "late_join"),
            ("unique = ['power']", "not the key of an [[option]]"),
        ] {
            let text =
                format!("title = 'Isles'\nplayers = {{ min = 1, max = 200 }}\n[engine]\ncommand = ['x']\n{line}");
            let said = Manifest::read(&text).err().unwrap();
            assert!(said.contains(why), "{said}");
        }
    }
}
