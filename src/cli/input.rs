//! Files as people save them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::games::Rulebook;

const LARGEST_TEXT: u64 = 8 << 20;

/// A text file, or standard input for `-`.
pub fn text(path: &Path) -> Result<String> {
    let cannot = || format!("Cannot read {}", path.display());
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).with_context(cannot)?),
    };
    let mut bytes = Vec::new();
    source.take(LARGEST_TEXT + 1).read_to_end(&mut bytes).with_context(cannot)?;
    ensure!(bytes.len() as u64 <= LARGEST_TEXT, "{} is over the limit of 8 MiB.", path.display());
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{} is not UTF-8. Save it as UTF-8 and try again.", path.display());
    Ok(text.into_owned())
}

pub fn toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&text(path)?).with_context(|| path.display().to_string())
}

/// The rules that an ID names.
pub fn rulebook(id: &str) -> Result<Rulebook> {
    Rulebook::built_in(id).map_err(|why| anyhow!(why))
}
