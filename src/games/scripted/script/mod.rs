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
const ENTRIES: [(&str, &[&str], bool); 10] = [
    ("admit", &["game"], false),
    ("setup", &["game"], true),
    ("check", &["view", "order", "earlier"], false),
    ("resolve", &["game", "orders"], true),
    ("winners", &["game"], true),
    ("reveal", &["game", "seat"], false),
    ("next_step", &["game"], false),
    ("brief", &["view"], false),
    ("draw", &["view", "place"], false),
    ("bot", &["view"], false),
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
                require!(!required, "{SCRIPT} needs a function `{wanted}`.");
            } else if !self.functions.contains(&(name.into(), parameters.len())) {
                let takes = words::count(parameters.len(), "parameter");
                return Err(self.blame(name, &format!("takes {takes}. Write `{wanted}`.")));
            }
        }
        Ok(())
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
