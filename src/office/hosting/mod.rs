//! What the office does only for a game that an outside engine plays.

pub mod gm;
pub mod lock;
pub mod orders;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result};

use super::record::Phase;
use super::{Office, Tray};
use crate::games::Rulebook;
use crate::games::outside::{Depot, Engine};
use crate::store::{ENGINE, FileReader, PackedFile};

/// In the state folder.
const HOME: &str = "engines";

pub struct Host {
    pub depot: Arc<Depot>,
    /// It spares slow work when a piece of business is done afresh.
    packed: RefCell<BTreeMap<String, PackedFile>>,
}

/// One piece of business. When it ends, what it did not store is forgotten.
pub struct Errand<'a>(&'a Host);

/// A game that is not over, and its engine.
pub struct Guest {
    pub game: String,
    pub engine: Arc<Engine>,
    /// `None` until it starts.
    pub state: Option<String>,
}

fn depot(state: &Path) -> Depot {
    // What root makes must not stand in the way of the service's own user.
    let user = rustix::process::geteuid().as_raw();
    let is_visitor = state.metadata().is_ok_and(|folder| folder.uid() != user);
    let home = if is_visitor { format!("{HOME}-{user}") } else { HOME.into() };
    Depot::new(&state.join(home), Some(Box::new(FileReader::new(state))))
}

impl Host {
    pub fn new(state: &Path) -> Self {
        Self { depot: Arc::new(depot(state)), packed: RefCell::default() }
    }

    pub fn errand(&self) -> Errand<'_> {
        Errand(self)
    }
}

impl Drop for Errand<'_> {
    fn drop(&mut self) {
        self.0.depot.clear();
        self.0.packed.take();
    }
}

impl Office {
    /// The engines of the live games, to be run with this `PATH` or else with our own.
    pub fn guests(&self, search_path: Option<&str>) -> Result<Vec<Guest>> {
        let depot = Arc::new(search_path.into_iter().fold(depot(&self.config.state), Depot::with_search_path));
        let mut guests = Vec::new();
        for id in self.store.live_games(u32::MAX)? {
            let row = self.store.game(id)?;
            let game: super::record::Game = serde_json::from_str(&row.record)?;
            let rulebook = self.store.rulebook(&game.rulebook)?;
            if rulebook.engine.is_some() && game.phase != Phase::Over {
                let engine = Engine::open(&rulebook, &depot).map_err(Error::msg)?;
                guests.push(Guest { game: game.name, engine, state: row.state });
            }
        }
        Ok(guests)
    }

    /// Removes what engines that were killed have left on the disk.
    pub fn sweep_after_engines(&self) {
        self.host.depot.sweep();
    }
}

/// The files of an engine's folder, to be stored with its rulebook.
pub fn files_of(rulebook: &Rulebook, step: u32) -> Vec<PackedFile> {
    let files = rulebook.engine.iter().flat_map(|folder| folder.unstored.values());
    files.map(|bytes| PackedFile::new(bytes, ENGINE, step)).collect()
}

/// Stores those of an engine's new files that anything refers to. `record` is the game's, as it will be saved.
pub fn keep_new_files(tray: &mut Tray, step: u32, record: &str) {
    let Tray { office, batch, offered, .. } = tray;
    let mut files = office.host.depot.in_use(|hash| super::files::refers_to(batch, record, hash));
    // Those are kept in their senders' names.
    files.retain(|hash, _| offered.iter().all(|(_, sent)| sent.file.hash != *hash));
    let mut packed = office.host.packed.borrow_mut();
    for (hash, bytes) in files {
        batch.files.push(packed.entry(hash).or_insert_with(|| PackedFile::new(&bytes, ENGINE, step)).clone());
    }
}
