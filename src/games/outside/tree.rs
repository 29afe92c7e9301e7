//! A folder as the store keeps it: a listing, which is a file itself, of files by their hash.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::depot::Files;
use super::patch;
use crate::engine::{enclosure, facts, require};

/// For a GM's folder. An engine has the limit that its manifest sets.
const LARGEST_FOLDER: u64 = 512 << 20;
const MOST_ENTRIES: usize = 50_000;
/// SQLite holds nothing much larger.
const LARGEST_FILE: usize = 900 << 20;
const SMALLEST_PATCHED: usize = 1 << 10;
/// Each takes time to apply, whenever the file is needed.
const MOST_PATCHES: usize = 3;
/// Left out of a GM's folder.
const LITTER: [&str; 4] = [".git", "__pycache__", ".mypy_cache", ".ruff_cache"];

/// Gives a stored file's bytes.
pub type Fetch<'a> = &'a dyn Fn(&str) -> Result<Arc<[u8]>, String>;

/// By path.
#[derive(Default, Serialize, Deserialize)]
pub struct Tree(BTreeMap<String, Entry>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Folder,
    Link(PathBuf),
    File(File),
}

#[derive(Clone, Serialize, Deserialize)]
struct File {
    hash: String,
    executable: bool,
    /// If it is not stored whole: an earlier file that is, and the patches that lead from there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    layers: Vec<String>,
    /// The length of those patches together.
    #[serde(default)]
    patched: usize,
}

/// The files of a tree that has been written out, by path.
#[derive(Default)]
pub struct Written(BTreeMap<String, (File, Arc<[u8]>)>);

/// Whose folder is being read.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A link to a file counts as that file.
    Gm,
    /// No link is followed. Files are stored as patches on those that it was given.
    Engine(&'a Written),
}

impl Tree {
    /// Gives the hash of the listing, and the files that must be stored with it.
    pub fn capture(folder: &Path, source: Source) -> Result<(String, Files), String> {
        let no_files = Written::default();
        let (earlier, mut room) = match source {
            Source::Gm => (&no_files, LARGEST_FOLDER),
            Source::Engine(earlier) => (earlier, u64::MAX),
        };
        let series: BTreeMap<String, &String> = earlier.0.keys().map(|path| (without_digits(path), path)).collect();
        let mut tree = Self::default();
        let mut files = Files::new();
        for (name, metadata) in walk(folder, source)? {
            let path = folder.join(&name);
            let entry = if metadata.is_dir() {
                Entry::Folder
            } else if metadata.is_symlink() {
                Entry::Link(fs::read_link(&path).map_err(cannot("read", &name))?)
            } else {
                require!(metadata.len() <= LARGEST_FILE as u64, "{name} is over {}.", enclosure::amount(LARGEST_FILE));
                room = room.checked_sub(metadata.len()).ok_or_else(too_large)?;
                let bytes = fs::read(&path).map_err(cannot("read", &name))?;
                // "game.12" may follow "game.11".
                let before = earlier.0.get(&name).or_else(|| earlier.0.get(*series.get(&without_digits(&name))?));
                let executable = metadata.permissions().mode() & 0o100 != 0;
                Entry::File(File { executable, ..File::keep(bytes, before, &mut files) })
            };
            tree.0.insert(name, entry);
        }
        let listing = facts::json(&tree).to_string().into_bytes();
        let hash = enclosure::hash(&listing);
        files.insert(hash.clone(), listing.into());
        Ok((hash, files))
    }

    /// A listing may have come in an export, so it is not trusted to stay in its folder.
    pub fn load(hash: &str, fetch: Fetch) -> Result<Self, String> {
        const DAMAGED: &str = "The listing of a folder is damaged.";
        let tree: Self = serde_json::from_slice(&fetch(hash)?).map_err(|_| DAMAGED)?;
        for path in tree.0.keys() {
            let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            let parent = path.rsplit_once('/').map(|(parent, _)| tree.0.get(parent));
            require!(is_plain && matches!(parent, None | Some(Some(Entry::Folder))), "{DAMAGED}");
        }
        Ok(tree)
    }

    /// Into an empty folder. `mode` is that of a file that is not executable.
    pub fn write(&self, folder: &Path, mode: u32, fetch: Fetch) -> Result<Written, String> {
        let mut written = Written::default();
        for (name, entry) in &self.0 {
            let path = folder.join(name);
            match entry {
                Entry::Folder => fs::create_dir(&path),
                Entry::Link(target) => std::os::unix::fs::symlink(target, &path),
                Entry::File(file) => {
                    let bytes = file.bytes(fetch).map_err(|why| format!("{name}: {why}"))?;
                    written.0.insert(name.clone(), (file.clone(), bytes.clone()));
                    write_new(&path, &bytes, if file.executable { mode | 0o100 } else { mode })
                }
            }
            .map_err(cannot("write", name))?;
        }
        Ok(written)
    }

    /// Every file whole, by its hash.
    pub fn files(&self, fetch: Fetch) -> Result<Files, String> {
        let files = self.0.values().filter_map(|entry| if let Entry::File(file) = entry { Some(file) } else { None });
        files.map(|file| Ok((file.hash.clone(), file.bytes(fetch)?))).collect()
    }

    /// Reads every file, to see that it is what the listing says.
    pub fn examine(&self, fetch: Fetch) -> Result<(), String> {
        for (name, entry) in &self.0 {
            if let Entry::File(file) = entry {
                let bytes = file.bytes(fetch).map_err(|why| format!("{name}: {why}"))?;
                require!(enclosure::hash(&bytes) == file.hash, "{name} is damaged.");
            }
        }
        Ok(())
    }

    /// The paths at which two trees hold different things.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let is_same = |path: &String| match (self.0.get(path), other.0.get(path)) {
            (Some(Entry::Folder), Some(Entry::Folder)) => true,
            (Some(Entry::Link(one)), Some(Entry::Link(other))) => one == other,
            (Some(Entry::File(one)), Some(Entry::File(other))) => one.hash == other.hash,
            _ => false,
        };
        let only_theirs = other.0.keys().filter(|path| !self.0.contains_key(*path));
        self.0.keys().chain(only_theirs).filter(|path| !is_same(path)).cloned().collect()
    }
}

impl File {
    /// Adds to `files` what must be stored for it, if anything.
    fn keep(bytes: Vec<u8>, before: Option<&(Self, Arc<[u8]>)>, files: &mut Files) -> Self {
        if let Some((file, _)) = before.filter(|(_, old)| **old == *bytes) {
            return file.clone();
        }
        let whole = Self { hash: enclosure::hash(&bytes), executable: false, layers: Vec::new(), patched: 0 };
        let Some((old, patch)) = before.and_then(|(file, old)| Some((file, file.patch(old, &bytes)?))) else {
            files.insert(whole.hash.clone(), bytes.into());
            return whole;
        };
        let mut layers = if old.layers.is_empty() { vec![old.hash.clone()] } else { old.layers.clone() };
        let patched = old.patched + patch.len();
        let hash = enclosure::hash(&patch);
        layers.push(hash.clone());
        files.insert(hash, patch.into());
        Self { layers, patched, ..whole }
    }

    /// `None` where the new file is better stored whole.
    fn patch(&self, old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
        if new.len() < SMALLEST_PATCHED || self.layers.len() > MOST_PATCHES {
            return None;
        }
        let longest = (new.len() / 4).min(new.len().saturating_sub(self.patched));
        patch::between(old, new, longest)
            .filter(|patch| patch::apply(old, patch, new.len(), Vec::new()).as_deref() == Some(new))
    }

    fn bytes(&self, fetch: Fetch) -> Result<Arc<[u8]>, String> {
        let [first, second, later @ ..] = &self.layers[..] else { return fetch(&self.hash) };
        let apply = |old: &[u8], patch: &String, spare| {
            patch::apply(old, &fetch(patch)?, LARGEST_FILE, spare).ok_or_else(|| "A patch is damaged.".to_owned())
        };
        let mut bytes = apply(&fetch(first)?, second, Vec::new())?;
        let mut spare = Vec::new();
        for patch in later {
            let patched = apply(&bytes, patch, spare)?;
            spare = std::mem::replace(&mut bytes, patched);
        }
        Ok(bytes.into())
    }
}

/// All that is in a folder and below it, by path from there.
fn walk(folder: &Path, source: Source) -> Result<Vec<(String, fs::Metadata)>, String> {
    let is_gms = matches!(source, Source::Gm);
    let is_wanted = |entry: &walkdir::DirEntry| !(is_gms && LITTER.iter().any(|name| entry.file_name() == *name));
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| format!("Cannot read the folder: {error}."))?;
        let name = entry.path().strip_prefix(folder).ok().and_then(Path::to_str);
        let name = name.ok_or_else(|| format!("The name {:?} is not UTF-8.", entry.file_name()))?;
        let mut metadata = entry.path().symlink_metadata().map_err(cannot("read", name))?;
        if is_gms && metadata.is_symlink() {
            metadata = entry.path().metadata().map_err(cannot("follow the link", name))?;
            require!(metadata.is_file(), "{name} is a link to a folder. Copy the folder here, or remove the link.");
        }
        // A pipe or a socket holds nothing.
        if metadata.is_dir() || metadata.is_file() || metadata.is_symlink() {
            found.push((name.to_owned(), metadata));
        }
        require!(found.len() <= MOST_ENTRIES, "The folder holds over {MOST_ENTRIES} files.");
    }
    Ok(found)
}

/// It never writes through a link.
fn write_new(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    use std::io::Write;
    use std::os::unix::fs::OpenOptionsExt;
    fs::OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?.write_all(bytes)
}

fn without_digits(path: &str) -> String {
    path.replace(|c: char| c.is_ascii_digit(), "")
}

fn too_large() -> String {
    format!("The folder holds over {} MiB. Keep in it only what the game needs.", LARGEST_FOLDER >> 20)
}

pub fn cannot<'a>(verb: &'a str, name: &'a str) -> impl Fn(io::Error) -> String + 'a {
    move |error| format!("Cannot {verb} {name}: {error}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forty_turns_of_small_changes_come_back_whole_and_take_little_room() {
        let mut stored = Files::new();
        let mut world: Vec<String> =
            (0..3000).map(|n| format!("region {n} has {} peasants\n", n * 7919 % 1009)).collect();
        let mut listing: Option<String> = None;
        for turn in 0..40 {
            let folder = tempfile::tempdir().unwrap();
            let path = |name: &str| folder.path().join(name);
            let fetch = |hash: &str| Ok(stored[hash].clone());
            let tree = listing.map(|hash| Tree::load(&hash, &fetch).unwrap()).unwrap_or_default();
            let written = tree.write(folder.path(), 0o600, &fetch).unwrap();
            if turn == 0 {
                fs::create_dir_all(path("empty/inner")).unwrap();
                std::os::unix::fs::symlink("/nowhere", path("link")).unwrap();
                write_new(&path("tool"), b"#!", 0o700).unwrap();
            } else {
                assert_eq!(fs::read_to_string(path(&format!("game.{turn}"))).unwrap(), world.concat());
                assert!(path("empty/inner").is_dir() && path("link").is_symlink());
                assert_eq!(path("tool").metadata().unwrap().permissions().mode() & 0o777, 0o700);
                fs::remove_file(path(&format!("game.{turn}"))).unwrap();
            }
            world[turn * 70] = format!("sacked in turn {turn}\n");
            fs::write(path(&format!("game.{}", turn + 1)), world.concat()).unwrap();
            let (hash, mut files) = Tree::capture(folder.path(), Source::Engine(&written)).unwrap();
            stored.append(&mut files);
            listing = Some(hash);
        }
        assert!(stored.values().map(|bytes| bytes.len()).sum::<usize>() < 12 * world.concat().len());
    }

    #[test]
    fn a_listing_cannot_reach_outside_its_folder() {
        for listing in [r#"{"../a":"folder"}"#, r#"{"/a":"folder"}"#, r#"{"a":{"link":"/etc"},"a/b":"folder"}"#] {
            assert!(Tree::load("", &|_| Ok(listing.as_bytes().into())).is_err(), "{listing}");
        }
    }
}
