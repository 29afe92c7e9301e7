//! The command line: arguments in, text or JSON out.

mod adapter_trial;
mod backup;
mod cases;
mod check;
mod context;
mod demo;
mod directing;
mod doctor;
mod folder;
mod forum;
mod game;
mod held;
mod init;
mod input;
mod output;
mod paste;
mod player;
mod progress;
mod queues;
mod restore;
mod rules;
mod run;
mod simulate;
mod site;
mod status;
mod transfer;
mod trial;
mod unit;
mod web;
mod webhook;
mod worker;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use context::Context;

const WHERE_TO_START: &str = "To see it work, run `turnpost demo`. To set it up, run `turnpost init`. The GM's guide is \
    docs/gm.md, which the Debian package puts in /usr/share/doc/turnpost.";

/// A play-by-mail turn processor: one daemon, one mailbox, many games.
#[derive(Parser)]
#[command(name = "turnpost", version, after_help = WHERE_TO_START)]
struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch bots play a whole game by mail, or take a seat against them
    Demo(demo::Args),
    /// Write a commented configuration
    Init(init::Args),
    /// Try the configuration, templates, database and servers, and say how to mend what fails
    Doctor(doctor::Args),
    /// Run the daemon
    Run(run::Args),
    /// Take one message on standard input, as from a mail alias
    Deliver(run::DeliverArgs),
    /// Say in one line, and by the exit code, whether all is well
    Status,
    /// List the mail that is held or quarantined, and why
    Inbox(queues::InboxArgs),
    /// List the mail that is unsent, and why
    Outbox(queues::OutboxArgs),
    /// Make, run and correct games
    #[command(subcommand)]
    Game(game::Command),
    /// Seat, list and replace players
    #[command(subcommand)]
    Player(player::Command),
    /// File orders for a seat
    #[command(subcommand)]
    Orders(player::Orders),
    /// Play on a forum
    #[command(subcommand)]
    Forum(forum::Command),
    /// Sign people in to the web page, and out of it
    #[command(subcommand)]
    Web(web::Command),
    /// The games and their manuals, and games of your own
    #[command(subcommand)]
    Rules(rules::Command),
    /// Show what would be read from a message or a text file
    Check(check::Args),
    /// Run rule cases
    Cases(cases::Args),
    /// Let bots play with no mail, for balance
    Simulate(simulate::Args),
    /// Write the public archive as static pages
    Site(site::Args),
    /// Write a consistent copy of the database, even while the daemon runs
    Backup { file: PathBuf },
    /// Put a backup in place, with its games paused and newer mail held
    Restore(restore::Args),
    /// Print a script of completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages to a folder, for a package
    #[command(hide = true)]
    ManualPages { dir: PathBuf },
    /// Run a GM's script or templates for another Turnpost process
    #[command(hide = true)]
    Worker { kind: String },
}

pub fn main() -> ExitCode {
    let outcome = run(Cli::parse());
    crate::runner::dismiss_idle(std::time::Duration::ZERO);
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<run::TryLater>() => {
            if run::may_print() {
                eprintln!("turnpost: {error:#}");
            }
            ExitCode::from(run::EX_TEMPFAIL)
        }
        Err(error) => {
            eprintln!("turnpost: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command {
        Command::Demo(args) => demo::run(args),
        Command::Init(args) => init::run(&cli.context, args),
        Command::Doctor(args) => doctor::run(&cli.context, args),
        Command::Run(args) => run::run(&cli.context, args),
        Command::Deliver(_) => run::deliver(&cli.context),
        Command::Status => status::run(&cli.context),
        Command::Inbox(args) => queues::inbox(&cli.context, args),
        Command::Outbox(args) => queues::outbox(&cli.context, args),
        Command::Game(command) => game::run(&cli.context, command),
        Command::Player(command) => player::run(&cli.context, command),
        Command::Orders(command) => player::orders(&cli.context, command),
        Command::Forum(command) => forum::run(&cli.context, command),
        Command::Web(command) => web::run(&cli.context, command),
        Command::Rules(command) => rules::run(command),
        Command::Check(args) => check::run(args),
        Command::Cases(args) => cases::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Site(args) => site::run(&cli.context, args),
        Command::Backup { file } => backup::run(&cli.context, &file),
        Command::Restore(args) => restore::run(&cli.context, args),
        Command::Completions { shell } => completions(shell),
        Command::ManualPages { dir } => Ok(clap_mangen::generate_to(Cli::command(), dir)?),
        Command::Worker { kind } => worker::run(&kind),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "turnpost", &mut script);
    output::say!("{}", String::from_utf8(script)?);
    Ok(())
}
