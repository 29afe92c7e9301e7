//! The folders in which engines run: a fresh one for each call, and a lasting copy of each game's own.
//!
//! Several processes may be at work here. Each locks its fresh folder, so one that is not locked was left by a kill.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::depot::Depot;
use super::tree::{Fetch, Tree};

const WORK: &str = "work";
const RULES: &str = "rules";
/// A copy that is needed again is written again.
const COPY_KEPT: Duration = Duration::from_hours(8 * 24);

/// It is removed when it is dropped.
pub struct Workplace {
    pub path: PathBuf,
    home: PathBuf,
    _lock: File,
}

impl Workplace {
    pub fn make(depot: &Depot) -> Result<Self, String> {
        let home = depot.home()?;
        let make = || {
            for folder in [WORK, RULES] {
                fs::DirBuilder::new().recursive(true).mode(0o700).create(home.join(folder))?;
            }
            let _tidying = sweep(home)?;
            let path = tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(home.join(WORK))?.keep();
            let lock = File::open(&path)?;
            lock.lock()?;
            io::Result::Ok(Self { path, home: home.into(), _lock: lock })
        };
        make().map_err(|error| format!("Cannot make a folder for the engine in {}: {error}.", home.display()))
    }

    /// The copy of a game's folder. The path leads through this workplace, so no other call has the same.
    pub fn rules(&self, listing: &str, fetch: Fetch) -> Result<PathBuf, String> {
        let tree = Tree::load(listing, fetch)?;
        let copy = self.path.join("../..").join(RULES).join(listing);
        let touch = || File::open(&copy)?.set_modified(SystemTime::now());
        if lock(&self.home).and_then(|_not_tidying| touch()).is_ok() {
            return Ok(copy);
        }
        let cannot = |error| format!("Cannot copy the game's folder into {}: {error}.", self.home.display());
        let draft = self.path.join(RULES);
        fs::create_dir(&draft).map_err(cannot)?;
        tree.write(&draft, 0o400, fetch)?;
        sync(&draft).map_err(cannot)?;
        match fs::rename(&draft, &copy) {
            // Another call has made the same copy meanwhile.
            Err(_) if copy.is_dir() => remove(&draft),
            renamed => renamed.map_err(cannot)?,
        }
        Ok(copy)
    }
}

impl Drop for Workplace {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

impl Depot {
    /// Removes the folders of calls that were killed, which hold the game's secrets, and copies that are out of use.
    pub fn sweep(&self) {
        let _nothing_has_run = self.home().map(sweep);
    }
}

fn lock(home: &Path) -> io::Result<File> {
    let lock = File::open(home.join(WORK))?;
    lock.lock().map(|()| lock)
}

/// Gives the lock that keeps other sweepers out.
fn sweep(home: &Path) -> io::Result<File> {
    let lock = lock(home)?;
    for entry in home.join(WORK).read_dir()?.flatten() {
        if File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
            remove(&entry.path());
        }
    }
    for entry in home.join(RULES).read_dir()?.flatten() {
        let unused_for = entry.metadata().ok().and_then(|copy| copy.modified().ok()?.elapsed().ok());
        if unused_for.is_some_and(|time| time > COPY_KEPT) {
            // Half a copy must never stand under the name of a whole one.
            let doomed = home.join(WORK).join(entry.file_name());
            fs::rename(entry.path(), &doomed)?;
            remove(&doomed);
        }
    }
    Ok(lock)
}

/// So that a power cut cannot leave a copy whose files are empty.
fn sync(path: &Path) -> io::Result<()> {
    WalkDir::new(path).into_iter().try_for_each(|entry| File::open(entry?.path())?.sync_all())
}

/// An engine may have left folders that cannot be written.
fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        let opened = std::process::Command::new("chmod").args(["-R", "u+rwx"]).arg(folder).output();
        let _left_for_the_next_sweep = opened.and_then(|_| fs::remove_dir_all(folder));
    }
}
