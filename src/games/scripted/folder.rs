//! The files of a GM's own game.

use std::collections::BTreeMap;

use crate::engine::require;
pub use crate::games::manifest::{MANIFEST, fault};

pub const SCRIPT: &str = "game.rhai";
pub const MANUAL: &str = "manual.md";

/// All that is read from a folder, and so all that a running game keeps.
pub const FILES: [&str; 7] = [MANIFEST, SCRIPT, MANUAL, "welcome.md", "sheet.md", "digest.md", "receipt.md"];
const LARGEST_FILE: usize = 256 << 10;

/// What `rules new` writes.
pub const STARTER: [(&str, &str); 4] = [
    (MANIFEST, include_str!("starter/game.toml")),
    (SCRIPT, include_str!("starter/game.rhai")),
    (MANUAL, include_str!("starter/manual.md")),
    ("cases.toml", include_str!("starter/cases.toml")),
];

pub type Files = BTreeMap<String, String>;

pub fn needed<'f>(files: &'f Files, name: &str) -> Result<&'f str, String> {
    let missing = || format!("The folder has no {name}. `turnpost rules new DIR` writes a game to start from.");
    files.get(name).map(String::as_str).ok_or_else(missing)
}

pub fn check_sizes(files: &Files) -> Result<(), String> {
    for (name, text) in files {
        require!(text.len() <= LARGEST_FILE, "{name} is over the limit of {} KiB.", LARGEST_FILE >> 10);
    }
    Ok(())
}
