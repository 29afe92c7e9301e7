//! `turnpost rules`.

use std::fs;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};

use super::output::say;
use super::{input, trial};
use crate::games::outside::Shipped;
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
    New {
        dir: PathBuf,
        /// Write a tiny outside engine, as the start of an adapter for a real one
        #[arg(long)]
        engine: bool,
        /// Write the adapter for one of these engines
        #[arg(long, value_name = "ENGINE", conflicts_with = "engine")]
        adapter: Option<Shipped>,
    },
    /// Watch bots play one game, and find the faults in a game of your own or in an adapter
    Try(trial::Args),
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::List => games::ids().try_for_each(describe),
        Command::Show { id } => {
            say!("{}", input::rulebook(&id)?.open().map_err(Error::msg)?.manual());
            Ok(())
        }
        Command::New { dir, adapter: Some(adapter), .. } => new_adapter(&dir, adapter),
        Command::New { dir, engine: true, .. } => new_engine(&dir),
        Command::New { dir, .. } => new(&dir),
        Command::Try(args) => trial::run(args),
    }
}

/// Gives the folder as a command should name it.
fn write(folder: &Path, files: &[(&str, &str)]) -> Result<String> {
    let shown = folder.display();
    for (name, _) in files {
        ensure!(!folder.join(name).exists(), "{shown} already holds a {name}. Choose another folder.");
    }
    fs::create_dir_all(folder).with_context(|| format!("Cannot make the folder {shown}"))?;
    for (name, text) in files {
        let mode = if text.starts_with("#!") { 0o777 } else { 0o666 };
        let file = fs::OpenOptions::new().write(true).create_new(true).mode(mode).open(folder.join(name));
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("Cannot write {name} in {shown}"))?;
    }
    // A bare name that is also a built-in game's would mean that game.
    Ok(if Rulebook::built_in(&shown.to_string()).is_ok() { format!("./{shown}") } else { shown.to_string() })
}

fn new_engine(folder: &Path) -> Result<()> {
    let source = write(folder, &games::outside::STARTER)?;
    say!("Wrote a tiny engine to {source}: game.toml, adapter and manual.md. Next:\n");
    say!("  turnpost rules try {source}");
    say!("  turnpost game new NAME --rules {source}\n");
    say!("docs/engines.md says how to make its adapter call a real engine.");
    Ok(())
}

fn new_adapter(folder: &Path, adapter: Shipped) -> Result<()> {
    let source = write(folder, adapter.files())?;
    say!("Wrote the adapter to {source}. The engine itself is not included.");
    say!("{} takes you from installing that to a running game.", folder.join("README.md").display());
    Ok(())
}

fn new(folder: &Path) -> Result<()> {
    let source = write(folder, &games::STARTER)?;
    let shown = folder.display();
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
