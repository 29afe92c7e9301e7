//! Whether each game's outside engine can run as the service would run it.
//!
//! `doctor` is outside the unit. So it holds the engine's programs against the unit's settings, and then tries the
//! checker with the unit's `PATH`.

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail, ensure};

use super::Finding::{self, Doubtful, Sound};
use crate::cli::unit::{self, Unit};
use crate::config::Config;
use crate::engine::Ruleset;
use crate::office::{Guest, Office};

/// Runtimes that compile as they run, which `MemoryDenyWriteExecute` forbids.
const COMPILING: [&str; 9] = ["java", "node", "nodejs", "deno", "bun", "mono", "dotnet", "luajit", "pypy"];
/// So much of a script is searched for the paths that it names.
const LONGEST_SCRIPT: u64 = 256 << 10;
const REMEDY: &str = "docs/engines.md says what the unit allows.";

/// A finding for each live game that has an engine. A database that cannot be read is another check's business.
pub fn examine(config: &Config, unit: Option<&Unit>) -> Vec<(String, Result<Finding>)> {
    let Ok(office) = Office::open(config) else { return Vec::new() };
    match office.guests(unit.map(Unit::search_path)) {
        Ok(guests) => guests.iter().map(|guest| (guest.game.clone(), finding(guest, unit))).collect(),
        Err(error) => vec![("a game".into(), Err(error))],
    }
}

fn finding(guest: &Guest, unit: Option<&Unit>) -> Result<Finding> {
    let (_kept, folder) = guest.engine.copy_of_folder().map_err(Error::msg)?;
    let own_path = std::env::var("PATH").unwrap_or_default();
    let search_path = unit.map_or(&*own_path, Unit::search_path);
    let Needs { programs, paths, words } = Needs::of(guest, &folder, search_path)?;
    let mut doubt = None;
    if let Some(unit) = unit {
        for path in programs.iter().chain(&paths).filter(|path| !path.starts_with(&folder)) {
            check_reach(unit, path)?;
        }
        if unit.has_wall("MemoryDenyWriteExecute") {
            let advice =
                |runtime| format!("The unit's MemoryDenyWriteExecute stops {runtime}. Remove that line from the unit.");
            if let Some(runtime) = programs.iter().find_map(|program| compiling(&program.to_string_lossy())) {
                bail!(advice(runtime));
            }
            doubt = words
                .iter()
                .find_map(|word| compiling(word))
                .map(|it| format!("Its adapter may run {it}. {}", advice(it)));
        }
    }
    let how = if unit.is_some() { " with the unit's PATH" } else { "" };
    let sound = match try_checker(guest)? {
        true => format!("its checker runs{how}"),
        false => format!("its programs are found{how}; it can be tried once the game has started"),
    };
    Ok(doubt.map_or(Sound(sound), Doubtful))
}

/// What an engine is seen to depend on.
#[derive(Default)]
struct Needs {
    /// The adapter, and what interprets it.
    programs: Vec<PathBuf>,
    /// Those that its command, its settings and its scripts name, and that exist.
    paths: Vec<PathBuf>,
    /// All the words of those three.
    words: Vec<String>,
}

impl Needs {
    fn of(guest: &Guest, folder: &Path, search_path: &str) -> Result<Self> {
        let command = guest.engine.command();
        let mut needs = Self { words: command.to_vec(), ..Self::default() };
        needs.words.extend(guest.engine.settings().values().filter_map(|value| value.as_str().map(String::from)));
        let locate = |name: &str| {
            let folders = [folder].into_iter().chain(search_path.split(':').map(Path::new));
            let found = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
            found.ok_or_else(|| anyhow!("It needs {name}, which is not in its folder or on the PATH {search_path}."))
        };
        let program = locate(command.first().map_or("", String::as_str))?;
        let script = text_at(&program);
        let first_line = script.lines().next().and_then(|line| line.strip_prefix("#!"));
        let mut interpreter = first_line.unwrap_or_default().split_whitespace();
        if let Some(first) = interpreter.next() {
            let name = if first.ends_with("/env") { interpreter.find(|word| !word.starts_with('-')) } else { None };
            needs.programs.push(locate(name.unwrap_or(first))?);
        }
        needs.programs.push(program);
        let scripts: Vec<String> = command.iter().map(|word| text_at(&folder.join(word))).collect();
        let code = scripts.iter().flat_map(|script| script.lines()).filter(|line| !line.trim_start().starts_with('#'));
        let is_part_of_path = |c: char| c.is_alphanumeric() || "/._-".contains(c);
        needs.words.extend(code.flat_map(|line| line.split(|c| !is_part_of_path(c))).map(String::from));
        let paths = needs.words.iter().map(PathBuf::from);
        needs.paths =
            paths.filter(|path| path.is_absolute() && path.components().count() > 2 && path.exists()).collect();
        Ok(needs)
    }
}

/// Empty unless it is a text file.
fn text_at(path: &Path) -> String {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(LONGEST_SCRIPT).read_to_end(&mut bytes));
    if read.is_ok() && !bytes.contains(&0) { String::from_utf8_lossy(&bytes).into() } else { String::new() }
}

fn compiling(program: &str) -> Option<&'static str> {
    let name = program.rsplit('/').next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    COMPILING.into_iter().find(|runtime| *runtime == name)
}

fn check_reach(unit: &Unit, path: &Path) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    for path in [path, &real] {
        if let Some(wall) = unit.wall_before(path) {
            bail!(
                "The unit's {wall} hides {}. Move it into the game's folder, or under /opt. {REMEDY}",
                path.display()
            );
        }
    }
    let Some(uid) = unit::uid_of(&unit.user).filter(|uid| *uid != 0) else { return Ok(()) };
    for step in real.ancestors() {
        // The user may be in its group, so only what is closed to that too is sure to be in the way.
        let is_closed = step.metadata().is_ok_and(|file| file.uid() != uid && file.mode() & 0o055 == 0);
        ensure!(!is_closed, "The unit's user {} may not use {}. {REMEDY}", unit.user, step.display());
    }
    Ok(())
}

/// Says whether there was a game to try it on.
fn try_checker(guest: &Guest) -> Result<bool> {
    let Some(state) = &guest.state else { return Ok(false) };
    let table = guest.engine.clone().load(state).map_err(Error::msg)?;
    let Some(seat) = table.seats().into_iter().find(|seat| table.plight(seat).is_none()) else { return Ok(false) };
    match table.check(&seat, &[guest.engine.example().unwrap_or_default().into()]).fault {
        Some(fault) => bail!(fault),
        None => Ok(true),
    }
}
