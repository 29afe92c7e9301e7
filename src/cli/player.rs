//! `turnpost player` and `turnpost orders`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::directing::{self, Target};
use super::output::say;
use super::{Context, input};
use crate::channel::mail::read;
use crate::engine::enclosure::EDGE;
use crate::letter::Address;
use crate::office::{Actor, Directive};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Seat a player, before the start or where the rules take newcomers
    Add {
        #[command(flatten)]
        target: Target,
        seat: String,
        /// A mail address, or forum:NAME
        address: Address,
        /// The game's join options; `rules show` lists them
        #[arg(value_name = "OPTION=VALUE")]
        options: Vec<String>,
    },
    /// List a game's players, and all who wait or watch
    List {
        name: String,
        #[arg(long)]
        json: bool,
    },
    /// Give a seat to a new player
    Replace {
        #[command(flatten)]
        target: Target,
        seat: String,
        address: Address,
    },
    /// Give a seat a further player, who gets all its mail
    Share {
        #[command(flatten)]
        target: Target,
        seat: String,
        address: Address,
        /// Take one of its players away instead
        #[arg(long)]
        remove: bool,
    },
    /// Take a seat out of the game
    Remove {
        #[command(flatten)]
        target: Target,
        seat: String,
    },
    /// Erase the address and mail of someone who holds no seat in a live game
    Forget {
        address: Address,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// Approve someone who asks to join
    Accept {
        #[command(flatten)]
        target: Target,
        address: Address,
    },
    /// Turn down someone who asks to join, or who waits
    Decline {
        #[command(flatten)]
        target: Target,
        address: Address,
    },
}

#[derive(clap::Subcommand)]
pub enum Orders {
    /// File orders for a seat, or answers for `gm`, and print the receipt
    Set {
        #[command(flatten)]
        target: Target,
        seat: String,
        #[arg(default_value = "-")]
        file: PathBuf,
    },
}

pub fn run(context: &Context, command: Command) -> Result<()> {
    let (target, directive) = match command {
        Command::List { name, json } => return list(context, &name, json),
        Command::Forget { address, yes } => return forget(context, &address, yes),
        Command::Add { target, seat, address, options } => {
            (target, Directive::Add { seat, address, options: options.join(" ") })
        }
        Command::Replace { target, seat, address } => (target, Directive::Replace { seat, address }),
        Command::Share { target, seat, address, remove: false } => (target, Directive::Share { seat, address }),
        Command::Share { target, seat, address, remove: true } => (target, Directive::Unshare { seat, address }),
        Command::Remove { target, seat } => (target, Directive::Remove { seat }),
        Command::Accept { target, address } => (target, Directive::Accept(address)),
        Command::Decline { target, address } => (target, Directive::Decline(address)),
    };
    directing::direct(context, &target, &directive)
}

pub fn orders(context: &Context, Orders::Set { target, seat, file }: Orders) -> Result<()> {
    let text = input::text(&file)?;
    let office = context.office()?;
    let lines = match office.is_hosted(office.find(&target.name)?)? {
        true => text.replace(EDGE, "").lines().map(String::from).collect(),
        false => read::typed(&text),
    };
    directing::direct(context, &target, &Directive::Orders { seat, lines })
}

fn forget(context: &Context, address: &Address, yes: bool) -> Result<()> {
    ensure!(yes || directing::agrees(&format!("Erase {address} and all their mail, for good"))?, "Nothing was done.");
    let was_known = context.office()?.forget(address, chrono::Utc::now())?;
    ensure!(was_known, "Nothing is kept about {address}. Check the spelling.");
    say!("{address} is erased from the database. Their mail is still in the mailbox, and in any backup or export.");
    Ok(())
}

fn list(context: &Context, name: &str, json: bool) -> Result<()> {
    let office = context.office()?;
    let members = office.members(office.find(name)?, &Actor::Shell)?;
    if json {
        say!("{}", serde_json::to_string(&members)?);
        return Ok(());
    }
    for member in members {
        let addresses: Vec<&str> = member.addresses.iter().map(Address::as_str).collect();
        let options: String = member.options.iter().map(|(key, value)| format!(" {key}={value}")).collect();
        let seat = member.seat.as_ref().map_or("-", |seat| seat.as_str());
        say!("{}", format!("{seat:12} {:10} {:28}{options}", member.status, addresses.join(", ")).trim_end());
    }
    Ok(())
}
