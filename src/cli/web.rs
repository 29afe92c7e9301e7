//! `turnpost web`.

use anyhow::Result;
use chrono::Utc;

use super::Context;
use super::output::say;
use crate::engine::words;
use crate::letter::Address;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a link with which a player or a GM can sign in, once and within half an hour
    Link { address: Address },
    /// End all of someone's sessions and links
    SignOut { address: Address },
}

pub fn run(context: &Context, command: Command) -> Result<()> {
    let office = context.office()?;
    match command {
        Command::Link { address } => say!("{}", office.sign_in_link(&address, Utc::now())?),
        Command::SignOut { address } => {
            let ended = words::count_of(office.store().end_passes(&address)?, "session or link", "sessions and links");
            say!("Ended {ended} of {address}.");
        }
    }
    Ok(())
}
