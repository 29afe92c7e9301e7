//! The command line: arguments in, text or JSON out.

mod cases;
mod check;
mod context;
mod input;
mod output;
mod rules;
mod simulate;
mod trial;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use context::Context;

/// A play-by-mail turn processor: one daemon, one mailbox, many games.
#[derive(Parser)]
#[command(name = "turnpost", version)]
struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// The games and their manuals, and games of your own
    #[command(subcommand)]
    Rules(rules::Command),
    /// Show what would be read from a message or a text file
    Check(check::Args),
    /// Run rule cases
    Cases(cases::Args),
    /// Let bots play with no mail, for balance
    Simulate(simulate::Args),
}

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("turnpost: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command {
        Command::Rules(command) => rules::run(command),
        Command::Check(args) => check::run(args),
        Command::Cases(args) => cases::run(args),
        Command::Simulate(args) => simulate::run(args),
    }
}
