//! Files as people save them.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::games::{self, Rulebook, outside};

/// A text file, or standard input for `-`.
pub fn text(path: &Path) -> Result<String> {
    const MEBIBYTES: u64 = 8;
    let cannot = || format!("Cannot read {}", path.display());
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).with_context(cannot)?),
    };
    let mut bytes = Vec::new();
    source.take((MEBIBYTES << 20) + 1).read_to_end(&mut bytes).with_context(cannot)?;
    ensure!(bytes.len() as u64 <= MEBIBYTES << 20, "{} is over the limit of {MEBIBYTES} MiB.", path.display());
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{} is not UTF-8. Save it as UTF-8 and try again.", path.display());
    Ok(text.into_owned())
}

pub fn toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&text(path)?).with_context(|| path.display().to_string())
}

/// The rules that an ID or a folder names.
pub fn rulebook(source: &str) -> Result<Rulebook> {
    rulebook_from(Path::new(""), source)
}

/// The same, with house rules laid over its settings.
pub fn amended_rulebook(source: &str, house: Option<&Path>) -> Result<Rulebook> {
    let mut rulebook = rulebook(source)?;
    if let Some(path) = house {
        rulebook.amend(toml(path)?).map_err(|why| anyhow!(why))?;
    }
    Ok(rulebook)
}

/// The same, where a folder's path starts at `base`. A built-in game wins: `./NAME` means the folder.
pub fn rulebook_from(base: &Path, source: &str) -> Result<Rulebook> {
    let path = base.join(source);
    let names_a_file = path.is_file() && games::FILES.iter().any(|name| path.ends_with(name));
    match (Rulebook::built_in(source), path.parent()) {
        (Ok(rulebook), _) => Ok(rulebook),
        _ if let Err(error) = path.try_exists() => Err(error).context(format!("Cannot read {}", path.display())),
        _ if path.is_dir() => folder(&path),
        (_, Some(parent)) if names_a_file => {
            folder(if parent.as_os_str().is_empty() { Path::new(".") } else { parent })
        }
        _ if source.contains(['/', '\\']) => bail!("There is no game's folder at {}.", path.display()),
        (Err(why), _) => bail!("{why} For a game of your own, give its folder."),
    }
}

fn folder(folder: &Path) -> Result<Rulebook> {
    let mut files = BTreeMap::new();
    for name in games::FILES {
        let path = folder.join(name);
        if path.try_exists().with_context(|| format!("Cannot read {}", path.display()))? {
            // So that a game is the same whichever system saved it.
            files.insert(name.to_owned(), text(&path)?.replace("\r\n", "\n").replace('\r', "\n"));
        }
    }
    if outside::is_for_an_engine(&files) {
        return outside::rulebook(folder, files)
            .map_err(|why| anyhow!(why))
            .with_context(|| folder.display().to_string());
    }
    let rulebook =
        Rulebook::of_folder(files).map_err(|why| anyhow!(why)).with_context(|| folder.display().to_string())?;
    warn(&rulebook.misspelt_functions());
    Ok(rulebook)
}

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        let _unheard = writeln!(std::io::stderr(), "turnpost: warning: {warning}");
    }
}
