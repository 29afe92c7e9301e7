//! The GM's folder, of which a game keeps its own copy.

use std::collections::BTreeMap;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Engine;
use super::depot::{Depot, Files};
use super::manifest::Manifest;
use super::tree::{Source, Tree, cannot};
use crate::engine::require;
use crate::games::Rulebook;
use crate::games::manifest::{self, MANIFEST};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    /// The hash of its listing.
    pub listing: String,
    /// The same for the files of a game that was moved in, which `start` finds in `state/`.
    pub adopted: Option<String>,
    /// Their bytes, from when they are read until they are stored.
    #[serde(skip)]
    pub unstored: Files,
}

impl std::fmt::Debug for Folder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.listing)
    }
}

impl Folder {
    /// A stored folder as it was when it was read, for another game to start from.
    pub fn afresh(&self, depot: &Depot) -> Result<Self, String> {
        let fetch = &|hash: &str| depot.file(hash);
        let mut unstored = Tree::load(&self.listing, fetch)?.files(fetch)?;
        unstored.insert(self.listing.clone(), fetch(&self.listing)?);
        Ok(Self { listing: self.listing.clone(), adopted: None, unstored })
    }

    pub fn adopt(&mut self, folder: &Path) -> Result<(), String> {
        let (listing, mut files) = Tree::capture(folder, Source::Gm)?;
        self.adopted = Some(listing);
        self.unstored.append(&mut files);
        Ok(())
    }
}

/// `texts` are those of a folder's files that any game may have.
pub fn is_for_an_engine(texts: &BTreeMap<String, String>) -> bool {
    let manifest = texts.get(MANIFEST).and_then(|text| text.parse::<toml::Table>().ok());
    manifest.is_some_and(|manifest| manifest.contains_key("engine"))
}

pub fn rulebook(folder: &Path, texts: BTreeMap<String, String>) -> Result<Rulebook, String> {
    let manifest = Manifest::read(texts.get(MANIFEST).map_or("", String::as_str))?;
    if let Some(program) = manifest.engine.command.get_ref().first() {
        check_program(folder, program)?;
    }
    let (listing, unstored) = Tree::capture(folder, Source::Gm)?;
    let rulebook = Rulebook {
        id: manifest::id(manifest.title.get_ref()),
        settings: manifest.settings.to_string(),
        files: texts,
        engine: Some(Folder { listing, adopted: None, unstored }),
    };
    Engine::open(&rulebook, &Default::default()).map(|_| rulebook)
}

/// A program in the folder must be one that can be run. Any other is looked for when it is needed.
fn check_program(folder: &Path, program: &str) -> Result<(), String> {
    let path = folder.join(program);
    if Path::new(program).is_absolute() || !program.contains('/') && !path.is_file() {
        return Ok(());
    }
    require!(!program.contains("../"), "The game keeps a copy of this folder alone, so {program} would not be found.");
    require!(path.is_file(), "The command names {program}, which is not in the folder.");
    let file = std::fs::File::open(&path).map_err(cannot("read", program))?;
    let mode = file.metadata().map_err(cannot("read", program))?.permissions().mode();
    require!(mode & 0o100 != 0, "{program} is not executable. Run: chmod +x {}", path.display());
    let mut opening = Vec::new();
    file.take(256).read_to_end(&mut opening).map_err(cannot("read", program))?;
    let first_line = opening.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let is_from_windows =
        first_line.starts_with(b"\xef\xbb\xbf") || first_line.starts_with(b"#!") && first_line.ends_with(b"\r");
    require!(
        !is_from_windows,
        "{program} cannot run as it was saved. Save it with Unix line endings and no byte order mark."
    );
    Ok(())
}
