//! A GM's templates, laid over the built-in ones. They are compiled and filled in a worker process.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tera::{Context, Tera};

use super::library::{self, BUILT_IN, Folder, Wanted};
use super::ordered::Ordered;
use crate::runner::{Code, Guest, Limits};

/// The templates that have gone past a limit, with their faults. They are not tried again until a restart, since
/// every mail would wait for them.
static OVERRUN: Mutex<BTreeMap<Attempt, String>> = Mutex::new(BTreeMap::new());

/// A template, and the GM's files that it may draw on.
type Attempt = (Wanted, Vec<String>);

fn overrun() -> MutexGuard<'static, BTreeMap<Attempt, String>> {
    OVERRUN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Overlay {
    guest: Guest<Sources>,
    pub report: Laid,
}

/// What came of laying a folder's files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Laid {
    /// The sound files.
    pub names: Vec<String>,
    /// Why each of the others was set aside.
    pub faults: Vec<String>,
}

impl Overlay {
    /// With no files, it serves for the templates that come with a game's rules.
    pub fn none() -> Self {
        Self { guest: Guest::new(&Sources(Vec::new())), report: Laid::default() }
    }

    pub fn read(path: &Path) -> Self {
        let Folder { mut sources, mut faults } = Folder::read(path);
        let mut overlay = Self::of(&sources);
        if overlay.is_err() {
            // Some file ends the worker that compiles it. Each is tried alone, to find which.
            sources.retain(|file| match Self::of(std::slice::from_ref(file)) {
                Ok(_) => true,
                Err(why) => {
                    faults.push(format!("{}:1: Compiling it {why}.", file.0));
                    false
                }
            });
            overlay = Self::of(&sources);
        }
        let mut overlay = overlay.unwrap_or_else(|why| {
            faults.push(format!("Compiling the templates in {} {why}.", path.display()));
            Self::none()
        });
        overlay.report.faults.splice(..0, faults);
        overlay
    }

    fn of(sources: &[(String, String)]) -> Result<Self, String> {
        if sources.is_empty() {
            return Ok(Self::none());
        }
        let guest = Guest::new(&Sources(sources.into()));
        let report = guest.call(&Call::Report).map_err(|stop| stop.to_string())??;
        Ok(Self { guest, report: serde_json::from_str(&report).map_err(|error| error.to_string())? })
    }

    pub fn fill(&self, wanted: &Wanted, variables: &impl Serialize) -> Result<String, String> {
        let attempt = (wanted.clone(), self.report.names.clone());
        if let Some(fault) = overrun().get(&attempt) {
            return Err(fault.clone());
        }
        let variables = serde_json::to_string(variables).map_err(|error| error.to_string())?;
        self.guest.call(&Call::Fill { wanted: wanted.clone(), variables }).unwrap_or_else(|stop| {
            let fault = format!("{}:1: Filling it in {stop}. Look for loops inside one another.", self.blamed(wanted));
            if stop.is_overrun() {
                overrun().insert(attempt, fault.clone());
            }
            Err(fault)
        })
    }

    /// The GM's own file that a document starts from.
    fn blamed(&self, wanted: &Wanted) -> String {
        let is_theirs = |name: &String| self.report.names.contains(name);
        let name = wanted.name();
        let common = wanted.common().name();
        if wanted.from_rules.is_none() && !is_theirs(&name) && is_theirs(&common) { common } else { name }
    }
}

/// Each file's name and text.
#[derive(Serialize, Deserialize)]
pub struct Sources(Vec<(String, String)>);

#[derive(Serialize, Deserialize)]
pub enum Call {
    /// Gives [`Laid`], as JSON.
    Report,
    /// The variables are JSON.
    Fill { wanted: Wanted, variables: String },
}

impl Code for Sources {
    const KIND: &'static str = "templates";
    const LIMITS: Limits = Limits {
        memory: 128 << 20,
        processor_time: Duration::from_secs(2),
        clock_time: Duration::from_secs(30),
        output: 4 << 20,
    };

    type Compiled = Result<(Tera, Laid), String>;
    type Call<'a> = Call;
    type Answer = Result<String, String>;

    /// A file may need one that comes after it, so those that fail are tried again while any other succeeds.
    fn compile(self) -> Self::Compiled {
        let Self(mut waiting) = self;
        let mut tera = BUILT_IN.clone()?;
        let mut laid = Laid::default();
        loop {
            let tried = waiting.len();
            laid.faults.clear();
            waiting.retain(|(name, source)| {
                let added = tera.add_raw_template(name, source);
                match &added {
                    Ok(()) => laid.names.push(name.clone()),
                    Err(error) => laid.faults.push(library::blame(name, error)),
                }
                added.is_err()
            });
            if waiting.len() == tried {
                return Ok((tera, laid));
            }
        }
    }

    fn run(compiled: &Self::Compiled, call: Call) -> Self::Answer {
        let (tera, laid) = compiled.as_ref()?;
        match call {
            Call::Report => serde_json::to_string(laid).map_err(|error| error.to_string()),
            Call::Fill { wanted, variables } => {
                let variables: Ordered = serde_json::from_str(&variables).map_err(|error| error.to_string())?;
                library::fill(tera, &wanted, &Context::from_serialize(&variables).unwrap_or_default())
            }
        }
    }
}
