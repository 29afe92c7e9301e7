//! Where an engine's files come from, and where new ones wait until a commit stores them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::{Checked, Enclosure};

/// Bytes by their hash.
pub type Files = BTreeMap<String, Arc<[u8]>>;

/// The files that have been stored.
pub trait Vault: Send + Sync {
    fn file(&self, hash: &str) -> Result<Vec<u8>, String>;
}

#[derive(Default)]
pub struct Depot {
    /// The folder in which engines run. Without one, none can.
    home: Option<PathBuf>,
    vault: Option<Box<dyn Vault>>,
    /// The engine's `PATH`.
    search_path: Option<OsString>,
    fresh: Mutex<Fresh>,
}

/// What has come or been worked out since the last commit.
#[derive(Default)]
struct Fresh {
    files: Files,
    /// For the listing of a folder, the new files in it.
    contents: BTreeMap<String, Vec<String>>,
    /// One message's orders are judged several times on their way to the file.
    verdicts: BTreeMap<String, Checked>,
}

impl Depot {
    pub fn new(home: &Path, vault: Option<Box<dyn Vault>>) -> Self {
        Self { home: std::path::absolute(home).ok(), vault, search_path: std::env::var_os("PATH"), ..Self::default() }
    }

    pub fn with_search_path(self, search_path: &str) -> Self {
        Self { search_path: Some(search_path.into()), ..self }
    }

    pub(super) fn home(&self) -> Result<&Path, String> {
        self.home.as_deref().ok_or_else(|| crate::engine::Unmodelled.into())
    }

    pub fn search_path(&self) -> OsString {
        self.search_path.clone().unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into())
    }

    pub fn file(&self, hash: &str) -> Result<Arc<[u8]>, String> {
        if let Some(bytes) = self.fresh().files.get(hash) {
            return Ok(bytes.clone());
        }
        Ok(self.vault.as_ref().ok_or("A file is missing.")?.file(hash)?.into())
    }

    pub fn put(&self, name: &str, bytes: Arc<[u8]>) -> Enclosure {
        let file = Enclosure::new(name, &bytes);
        self.fresh().files.insert(file.hash.clone(), bytes);
        file
    }

    /// Whatever refers to the listing keeps all these files.
    pub(super) fn put_listed(&self, listing: &str, mut files: Files) {
        let mut fresh = self.fresh();
        fresh.contents.entry(listing.into()).or_default().extend(files.keys().cloned());
        fresh.files.append(&mut files);
    }

    /// The new files that are to be stored, given which hashes something refers to.
    pub fn in_use(&self, is_referred_to: impl Fn(&str) -> bool) -> Files {
        let fresh = self.fresh();
        let listings = fresh.contents.iter().filter(|(listing, _)| is_referred_to(listing));
        let listed: BTreeSet<&String> = listings.flat_map(|(_, contents)| contents).collect();
        let wanted = fresh.files.iter().filter(|(hash, _)| listed.contains(hash) || is_referred_to(hash));
        wanted.map(|(hash, bytes)| (hash.clone(), bytes.clone())).collect()
    }

    pub(super) fn verdict_or(&self, question: String, judge: impl FnOnce() -> Checked) -> Checked {
        if let Some(known) = self.fresh().verdicts.get(&question) {
            return known.clone();
        }
        let verdict = judge();
        self.fresh().verdicts.insert(question, verdict.clone());
        verdict
    }

    /// Forgets all that has not been stored.
    pub fn clear(&self) {
        *self.fresh() = Fresh::default();
    }

    fn fresh(&self) -> MutexGuard<'_, Fresh> {
        self.fresh.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
