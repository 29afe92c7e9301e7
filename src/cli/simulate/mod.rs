//! `turnpost simulate`.

mod tally;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Error, Result};

use super::output::say;
use super::{input, progress, trial};
use crate::engine::{Ruleset, play};
use tally::Tally;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ID")]
    rules: String,
    #[arg(long, value_name = "N")]
    games: u64,
    /// How many bots play [default: the game's usual number]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// House rules to try
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let rulebook = input::amended_rulebook(&args.rules, args.settings.as_deref())?;
    let rules = rulebook.open().map_err(Error::msg)?;
    // A GM's bot whose orders are refused would make the figures meaningless.
    if !rulebook.is_built_in() {
        trial::play_through(&rules, args.seats, args.seed, &mut drop).map_err(Error::msg)?;
    }
    let tally = simulate(&rules, &args).map_err(Error::msg)?;
    if args.json {
        say!("{}", serde_json::to_string(&tally)?);
        return Ok(());
    }
    say!("{}", tally.lines().join("\n"));
    if let Some(caution) = args.seats.and_then(|seats| rules.caution(seats)) {
        say!("\n{caution}");
    }
    Ok(())
}

fn simulate(rules: &Arc<dyn Ruleset>, args: &Args) -> Result<Tally, String> {
    let started = Instant::now();
    let seats = args.seats.unwrap_or(rules.about().usual_seats);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut tally = Tally::default();
    std::thread::scope(|scope| {
        let (results, played) = std::sync::mpsc::sync_channel(64);
        for core in 0..cores as u64 {
            let results = results.clone();
            let numbers = (core..args.games).step_by(cores).map(|game| args.seed.rotate_left(32) ^ game);
            let mut games = numbers.map(move |number| play::game(rules, seats, number));
            scope.spawn(move || games.try_for_each(|game| results.send(game)));
        }
        drop(results);
        progress::bar("Playing", args.games)
            .wrap_iter(played.into_iter())
            .try_for_each(|game| game.map(|game| tally.count(game)))
    })?;
    tally.seconds = started.elapsed().as_secs_f64();
    Ok(tally)
}
