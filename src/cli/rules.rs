//! `turnpost rules`.

use anyhow::{Error, Result};

use super::input;
use super::output::say;
use crate::games;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the games
    List,
    /// Print a game's manual
    Show { id: String },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::List => games::ids().try_for_each(describe),
        Command::Show { id } => {
            say!("{}", input::rulebook(&id)?.open().map_err(Error::msg)?.manual());
            Ok(())
        }
    }
}

fn describe(id: &str) -> Result<()> {
    let rules = input::rulebook(id)?.open().map_err(Error::msg)?;
    let about = rules.about();
    say!("{id:20} {}, {} to {} players. {}", about.title, about.seats.start(), about.seats.end(), about.summary);
    Ok(())
}
