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
    if args.once { daemon::once(&config) } else { daemon::run(&config, || crate::web::open(&config)) }
}

/// The exit status that makes a mail server keep a message and try again.
pub const EX_TEMPFAIL: u8 = 75;

#[derive(Debug, thiserror::Error)]
#[error("The message is not stored, so the mail server should try again later")]
pub struct TryLater;

#[derive(clap::Args)]
pub struct DeliverArgs {
    /// An alias may end in `|| exit 75`, which Exim passes on as arguments since it uses no shell.
    #[arg(hide = true, value_parser = ["||", "exit", "75"])]
    for_a_shell: Vec<String>,
}

/// Exim's default transport bounces a message whose command prints anything, whatever its exit status.
pub fn may_print() -> bool {
    let is_under_exim = ["QUALIFY_DOMAIN", "MESSAGE_ID"].iter().all(|name| std::env::var_os(name).is_some());
    !is_under_exim
}

pub fn deliver(context: &Context) -> Result<()> {
    const REMEDY: &str = "Give one on standard input: turnpost deliver < message.eml";
    let input = std::io::stdin();
    ensure!(!input.is_terminal(), "There is no message. {REMEDY}");
    let message = mail::receive(input, chrono::Utc::now()).context("Cannot read the message").context(TryLater)?;
    ensure!(!message.raw.trim_ascii().is_empty(), "The message is empty. {REMEDY}");
    if may_print() {
        daemon::start_log(Level::WARN);
    }
    context.config().and_then(|config| daemon::deliver(&config, message)).context(TryLater)
}
