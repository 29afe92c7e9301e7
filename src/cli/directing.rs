//! What `game`, `player` and `orders` share: giving the office a directive, and printing its answer.

use std::io::{IsTerminal, Write};

use anyhow::{Context as _, Result, ensure};
use chrono::Utc;

use super::Context;
use super::output::say;
use crate::daemon;
use crate::office::{Actor, Directive, Office, Paper, Period, Tense};
use crate::render::{Format, convert};

#[derive(clap::Args)]
pub struct Target {
    /// The game
    pub name: String,
    #[command(flatten)]
    pub guard: Guard,
}

#[derive(clap::Args, Default)]
pub struct Guard {
    /// Do nothing unless it is this step, by number or by title, that would be acted on
    #[arg(long, value_name = "N")]
    step: Option<Period>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub fn direct(context: &Context, Target { name, guard }: &Target, directive: &Directive) -> Result<()> {
    let config = context.config()?;
    let office = Office::open(&config)?;
    let game = office.find(name)?;
    let mut step = office.step_named(game, guard.step.as_ref(), directive.tense())?;
    let sooner = match directive {
        Directive::Deadline(typed) => office.shortening(game, typed, Utc::now())?,
        _ => None,
    };
    let shortens = sooner.map(|by| format!("shorten it by {by} (`game extend` adds to a deadline)"));
    if let (Directive::Delete(_), Some(deed)) = (directive, irrevocable(directive)) {
        ensure!(guard.yes || agrees(&format!("{name}: {deed}"))?, "Nothing was done.");
    } else if let Some(deed) = shortens.as_deref().or(irrevocable(directive)) {
        // The deadline may run the step while the GM thinks, or while mail is fetched.
        let open = office.summary(game, &Actor::Shell)?.step;
        let aim = *step.get_or_insert(if directive.tense() == Tense::Past { open - 1 } else { open });
        ensure!(guard.yes || agrees(&format!("{name}, step {aim}: {deed}"))?, "Nothing was done.");
    }
    if *directive == Directive::Resolve {
        daemon::drain(&config, game).context("Waiting mail or posts could not be taken in, so the step was not run")?;
    }
    let paper = office.direct(game, directive, step, Utc::now())?;
    if matches!(directive, Directive::Orders { .. }) {
        say!("{}\n", paper.subject);
    }
    print(&paper);
    match &config.site {
        Some(site) if matches!(directive, Directive::Delete(_) | Directive::Rename(_)) => {
            office.publish(site, &|_, _| ())
        }
        _ => Ok(()),
    }
}

fn irrevocable(directive: &Directive) -> Option<&'static str> {
    Some(match directive {
        Directive::Start => "start the game and mail every player",
        Directive::Resolve | Directive::Approve => "run it now and mail the results",
        Directive::Undo { .. } => "take it back",
        Directive::Reopen => "reopen it, with new dice",
        Directive::Replace { .. } => "shut out the seat's player, and send its secrets to the new one",
        Directive::Delete(_) => "delete the game with all its mail and files, for good",
        Directive::Remove { .. } => "take the seat out of the game",
        Directive::End { .. } => "end the game and mail the last digest",
        Directive::Share { .. } => "send all the seat's secrets to a further player",
        _ => return None,
    })
}

/// Only a terminal is asked.
pub fn agrees(question: &str) -> Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(true);
    }
    write!(std::io::stderr(), "{question}? [y/N] ")?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

pub fn print(paper: &Paper) {
    say!("{}", convert(&paper.markdown, Format::Text, &|_| None));
}
