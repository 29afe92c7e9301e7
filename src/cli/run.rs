//! `turnpost run` and `turnpost deliver`.

use std::io::IsTerminal;

use anyhow::{Context as _, Result, ensure};
use tracing::Level;

use super::context::Context;
use crate::channel::mail;
use crate::daemon;

#[derive(clap::Args)]
pub struct Args {
    /// Do all that is due, and exit
    #[arg(long)]
    once: bool,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let config = context.config()?;
    // cron mails whatever a job prints.
    let quiet = args.once && !std::io::stderr().is_terminal();
    daemon::start_log(if quiet { Level::WARN } else { Level::INFO });
    if args.once { daemon::once(&config) } else { daemon::run(&config) }
}

pub fn deliver(context: &Context) -> Result<()> {
    const REMEDY: &str = "Give one on standard input: turnpost deliver < message.eml";
    let (config, input) = (context.config()?, std::io::stdin());
    ensure!(!input.is_terminal(), "There is no message. {REMEDY}");
    let message = mail::receive(input, chrono::Utc::now()).context("Cannot read the message")?;
    ensure!(!message.raw.trim_ascii().is_empty(), "The message is empty. {REMEDY}");
    daemon::start_log(Level::WARN);
    daemon::deliver(&config, message)
}
