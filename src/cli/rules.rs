//! `turnpost rules`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};

use super::output::say;
use super::{input, trial};
use crate::games::{self, Rulebook};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the games
    List,
    /// Print a game's manual
    Show {
        /// A game's ID, or the folder of your own game
        id: String,
    },
    /// Write a small game to a folder, as the start of your own
    New { dir: PathBuf },
    /// Watch bots play one game, and find the faults in a game of your own
    Try(trial::Args),
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::List => games::ids().try_for_each(describe),
        Command::Show { id } => {
            say!("{}", input::rulebook(&id)?.open().map_err(Error::msg)?.manual());
            Ok(())
        }
        Command::New { dir } => new(&dir),
        Command::Try(args) => trial::run(args),
    }
}

fn new(folder: &Path) -> Result<()> {
    let shown = folder.display();
    for (name, _) in games::STARTER {
        ensure!(!folder.join(name).exists(), "{shown} already holds a {name}. Choose another folder.");
    }
    fs::create_dir_all(folder).with_context(|| format!("Cannot make the folder {shown}"))?;
    for (name, text) in games::STARTER {
        fs::write(folder.join(name), text).with_context(|| format!("Cannot write {name} in {shown}"))?;
    }
    // A bare name that is also a built-in game's would mean that game.
    let source = if Rulebook::built_in(&shown.to_string()).is_ok() { format!("./{shown}") } else { shown.to_string() };
    say!("Wrote a small game to {shown}: game.toml, game.rhai, manual.md and cases.toml. Next:\n");
    say!("  turnpost rules show {source}");
    say!("  turnpost rules try {source}");
    say!("  turnpost cases {}\n", folder.join("cases.toml").display());
    say!("docs/tutorial.md takes you from there to a game of your own.");
    Ok(())
}

fn describe(id: &str) -> Result<()> {
    let rules = input::rulebook(id)?.open().map_err(Error::msg)?;
    let about = rules.about();
    say!("{id:20} {}, {} to {} players. {}", about.title, about.seats.start(), about.seats.end(), about.summary);
    Ok(())
}
