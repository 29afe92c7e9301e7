//! One call to an adapter: its folder is laid out, it runs, and what it leaves is there to be read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::intake::{ORDERS, is_text};
use super::tree::{Source, Tree, Written, cannot};
use super::workplace::Workplace;
use super::{Engine, JOIN_FILES};
use crate::engine::enclosure::{self, Piece};
use crate::engine::{Entrant, Seat, Seed, facts, require};
use crate::runner::Job;

const FOLDERS: [&str; 7] = ["state", "join", "leave", "in", "out/seats", "out/public", "out/gm"];

#[derive(Clone, Copy)]
pub enum Verb<'a> {
    Start,
    Run,
    Check(&'a Seat),
}

pub struct Call<'a> {
    pub verb: Verb<'a>,
    pub step: u32,
    pub seed: Seed,
    /// The listing of `state/`, unless that is empty.
    pub state: Option<&'a str>,
    pub joining: Vec<Entrant>,
    /// Each with the text of its file.
    pub leaving: Vec<(&'a Seat, &'static str)>,
    /// Each is a text, or the mark of a file.
    pub orders: BTreeMap<&'a Seat, Vec<String>>,
}

/// The folder of a call that has succeeded.
pub struct Finished {
    place: Workplace,
    given: Written,
}

impl Verb<'_> {
    fn words(self) -> Vec<String> {
        match self {
            Self::Start => vec!["start".into()],
            Self::Run => vec!["run".into()],
            Self::Check(seat) => vec!["check".into(), seat.to_string()],
        }
    }
}

impl Engine {
    /// An error holds what the adapter printed, and so is for the GM alone.
    pub(super) fn call(&self, call: &Call) -> Result<Finished, String> {
        let place = Workplace::make(&self.depot)?;
        let rules = place.rules(&self.folder.listing, &|hash| self.file(hash))?;
        let given = self.lay_out(&place.path, call)?;
        let terms = &self.manifest.engine;
        let mut words = self.command().iter().map(|word| in_folder(&rules, word));
        let job = Job {
            program: words.next().unwrap_or_default().into(),
            arguments: words.chain(call.verb.words().into_iter().map(OsString::from)).collect(),
            folder: place.path.clone(),
            environment: vec![
                ("PATH", self.depot.search_path()),
                ("TURNPOST_STEP", call.step.to_string().into()),
                ("TURNPOST_SEED", call.seed.to_string().into()),
            ],
            badge: ("TURNPOST_RULES", rules.clone().into()),
            time: if let Verb::Check(_) = call.verb { terms.time_to_check() } else { terms.time_to_run() },
            disk: terms.disk(),
        };
        job.run().map_err(|failure| {
            let command = [self.command(), &call.verb.words()].concat().join(" ");
            let printed = failure.printed.replace(enclosure::EDGE, "").replace(&*rules.to_string_lossy(), ".");
            let printed =
                if printed.is_empty() { "It printed nothing.".into() } else { format!("It printed:\n{printed}") };
            format!("`{command}` {}. {printed}", failure.stop)
        })?;
        Ok(Finished { place, given })
    }

    /// The game's own copy of its folder, for as long as the first value is kept.
    pub fn copy_of_folder(&self) -> Result<(impl Sized + use<>, PathBuf), String> {
        let place = Workplace::make(&self.depot)?;
        let rules = place.rules(&self.folder.listing, &|hash| self.file(hash))?;
        Ok((place, rules))
    }

    fn lay_out(&self, root: &Path, call: &Call) -> Result<Written, String> {
        let write = |name: &str, bytes: &[u8]| {
            let path = root.join(name);
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(path, bytes))
                .map_err(cannot("write", name))
        };
        FOLDERS.iter().try_for_each(|name| fs::create_dir_all(root.join(name)).map_err(cannot("make", name)))?;
        write("settings.json", format!("{:#}\n", facts::json(self.settings())).as_bytes())?;
        for entrant in &call.joining {
            let seat = &entrant.seat;
            for file in enclosure::all_in(entrant.option(JOIN_FILES).unwrap_or_default()) {
                write(&format!("join/{seat}/{}", file.name), &self.file(&file.hash)?)?;
            }
            let mut options = serde_json::Map::new();
            for option in &self.manifest.options {
                options.insert(option.key.get_ref().clone(), option.chosen_by(entrant)?.into());
            }
            write(&format!("join/{seat}/options.json"), format!("{:#}\n", facts::json(&options)).as_bytes())?;
        }
        call.leaving.iter().try_for_each(|(seat, how)| write(&format!("leave/{seat}"), how.as_bytes()))?;
        for (seat, orders) in &call.orders {
            let mut text = Vec::new();
            for piece in orders.iter().flat_map(|order| enclosure::pieces(order)) {
                match piece {
                    Piece::Text("") => {}
                    Piece::Text(lines) => text.extend(lines.bytes().chain([b'\n'])),
                    Piece::File(file) if is_text(&file) => text.extend_from_slice(&self.file(&file.hash)?),
                    Piece::File(file) => write(&format!("in/{seat}/{}", file.name), &self.file(&file.hash)?)?,
                }
            }
            write(&format!("in/{seat}/{ORDERS}"), &text)?;
        }
        let fetch = |hash: &str| self.file(hash);
        let state = call.state.map(|listing| Tree::load(listing, &fetch)).transpose()?.unwrap_or_default();
        state.write(&root.join("state"), 0o600, &fetch)
    }

    /// Gives the hash of the listing of what a call left in `state/`.
    pub(super) fn keep_state(&self, finished: &Finished) -> Result<String, String> {
        let folder = finished.path().join("state");
        require!(super::output::is_folder(&folder), "The adapter left no folder called state.");
        let captured = Tree::capture(&folder, Source::Engine(&finished.given));
        let (listing, files) = captured.map_err(|why| format!("In state/: {why}"))?;
        self.depot.put_listed(&listing, files);
        Ok(listing)
    }
}

impl Finished {
    pub fn path(&self) -> &Path {
        &self.place.path
    }
}

/// A word that names a file of the game's folder means that file.
fn in_folder(rules: &Path, word: &str) -> OsString {
    let path = rules.join(word.trim_start_matches("./"));
    if path.is_file() { path.into() } else { word.into() }
}
