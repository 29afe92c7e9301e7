//! `game.rhai`, which is compiled and run in a worker process. Only plain data goes in or comes out.

mod data;
mod faults;
mod interpreter;
mod limits;
mod toolkit;

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::folder::{self, SCRIPT};
use crate::engine::{require, words};
use crate::runner::Guest;
use interpreter::Call;
pub use interpreter::Source;
pub use limits::as_one_task;
pub use toolkit::{Powers, Stage};

/// The functions that Turnpost calls, with their parameters, and whether a script must have them.
const ENTRIES: [(&str, &[&str], bool); 17] = [
    ("admit", &["game"], false),
    ("setup", &["game"], true),
    ("join", &["game", "seat"], false),
    ("check", &["view", "order", "earlier"], false),
    ("resolve", &["game", "orders"], true),
    ("winners", &["game"], true),
    ("reveal", &["game", "seat"], false),
    ("next_step", &["game"], false),
    ("brief", &["view"], false),
    ("draw", &["view", "place"], false),
    ("bot", &["view"], false),
    ("check_settings", &[], false),
    ("running_count", &["view", "orders"], false),
    ("closes_now", &["game", "orders"], false),
    ("who_may_talk", &["view"], false),
    ("run_gm_order", &["game", "order"], false),
    ("seat_left", &["game", "seat"], false),
];

pub struct Script {
    guest: Guest<Source>,
    text: String,
    /// Each one's name, and how many parameters it has.
    functions: Vec<(String, usize)>,
}

/// Why a call gave no value.
#[derive(Serialize, Deserialize)]
pub enum Halt {
    /// The script called `refuse`.
    Refused(String),
    /// With the file and line.
    Fault(String),
}

impl From<Halt> for String {
    fn from(halt: Halt) -> Self {
        let (Halt::Refused(why) | Halt::Fault(why)) = halt;
        why
    }
}

impl Script {
    pub fn compile(source: Source) -> Result<Self, String> {
        let guest = Guest::new(&source);
        let (listed, _) = guest.call(&Call::List).map_err(|stop| format!("{SCRIPT} {stop}."))??;
        let functions = serde_json::from_value(listed).map_err(|error| error.to_string())?;
        let script = Self { guest, text: source.script, functions };
        script.check_entries().map(|()| script)
    }

    fn check_entries(&self) -> Result<(), String> {
        for (name, parameters, required) in ENTRIES {
            let wanted = format!("fn {name}({})", parameters.join(", "));
            if !self.has(name) {
                let meant = self.meant_for(name).map(|typed| format!(" Is `{typed}` meant to be it?"));
                require!(!required, "{SCRIPT} needs a function `{wanted}`.{}", meant.unwrap_or_default());
            } else if !self.functions.contains(&(name.into(), parameters.len())) {
                let takes = words::count(parameters.len(), "parameter");
                return Err(self.blame(name, &format!("takes {takes}. Write `{wanted}`.")));
            }
        }
        Ok(())
    }

    /// A warning for each function that looks like a misspelling of one that Turnpost would call.
    pub fn misspelt_entries(&self) -> Vec<String> {
        let warning = |(entry, ..): (&str, _, _)| {
            Some(self.blame(self.meant_for(entry)?, &format!("is never called. Did you mean `{entry}`?")))
        };
        ENTRIES.into_iter().filter(|(entry, ..)| !self.has(entry)).filter_map(warning).collect()
    }

    /// The function that nothing calls, and whose name is nearest to an entry's.
    fn meant_for(&self, entry: &str) -> Option<&str> {
        let code = self.text.lines().map(|line| line.split("//").next().unwrap_or(line));
        let names: Vec<&str> = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let is_unused = |name: &&str| names.iter().filter(|other| *other == name).count() == 1;
        let is_entry = |name: &&str| ENTRIES.iter().any(|(entry, ..)| entry == name);
        let plain = |name: &str| name.to_lowercase().replace('_', "");
        let slips = if entry.len() > 5 { 2 } else { 1 };
        let is_near = |name: &&str| strsim::damerau_levenshtein(&plain(name), &plain(entry)) <= slips;
        self.functions
            .iter()
            .map(|(name, _)| name.as_str())
            .filter(is_near)
            .find(|name| is_unused(name) && !is_entry(name))
    }

    pub fn has(&self, function: &str) -> bool {
        self.functions.iter().any(|(name, _)| name == function)
    }

    /// A fault in what a function gave back, placed at its first line.
    pub fn blame(&self, function: &str, why: &str) -> String {
        blame(&self.text, function, why)
    }

    /// Calls a function that only works something out. `wanted` says what it should return.
    pub fn ask<T: DeserializeOwned>(&self, function: &str, arguments: &[&Value], wanted: &str) -> Result<T, String> {
        Ok(self.call(function, arguments, wanted, Stage::default())?.0)
    }

    /// Gives what the function returned, and the stage as the function left it.
    pub fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: &[&Value],
        wanted: &str,
        stage: Stage,
    ) -> Result<(T, Stage), Halt> {
        let arguments = arguments.iter().copied().map(Cow::Borrowed).collect();
        let call = Call::Run { function: function.into(), arguments, stage: Box::new(stage) };
        let answer = limits::within_task(|| self.guest.call(&call), |why| self.blame(function, why));
        let (value, stage) = answer.map_err(Halt::Fault)??;
        let misfit = |error| Halt::Fault(self.blame(function, &faults::misfit(wanted, &value, &error)));
        Ok((T::deserialize(&value).map_err(misfit)?, stage))
    }
}

fn blame(script: &str, function: &str, why: &str) -> String {
    let named = |(at, _): &(usize, &str)| {
        let rest = script[at + 3..].trim_start().strip_prefix(function);
        rest.is_some_and(|rest| rest.trim_start().starts_with('('))
    };
    let start = script.match_indices("fn ").find(named).map_or(0, |(at, _)| at);
    folder::fault(SCRIPT, script, start, &format!("`{function}` {why}"))
}
