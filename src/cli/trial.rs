//! `turnpost rules try`: one game between bots, told in full, and then its mail.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use rand::SeedableRng;

use super::output::say;
use super::{adapter_trial, input};
use crate::engine::{Audience, BotRng, Dice, Event, Filed, Filing, Ruleset, Seed, Table, Verdict, play, words};
use crate::render::{self, Format, Templates};

/// A game that goes on longer may be meant to have no end.
const MOST_STEPS: u32 = 2_000;

#[derive(clap::Args)]
pub struct Args {
    /// A game's ID, or the folder of your own game
    id: String,
    /// How many bots play [default: the game's usual number]
    #[arg(long, value_name = "N", conflicts_with = "mail")]
    seats: Option<usize>,
    /// The same seed gives the same game
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "mail")]
    seed: u64,
    /// Print a welcome, a receipt, a digest and a sheet instead
    #[arg(long)]
    mail: bool,
}

pub fn run(args: Args) -> Result<()> {
    let rulebook = input::rulebook(&args.id)?;
    if rulebook.engine.is_some() {
        ensure!(!args.mail, "--mail needs bots, and an outside engine has none. Leave it out.");
        return adapter_trial::run(&rulebook, args.seats, args.seed);
    }
    let rules = rulebook.open().map_err(Error::msg)?;
    let mut tell = |line: String| {
        if !args.mail {
            say!("{line}");
        }
    };
    let ended = play_through(&rules, args.seats, args.seed, &mut tell).map_err(Error::msg)?;
    input::warn(&rulebook.slips_in_play(args.seats).map_err(Error::msg)?);
    ensure!(ended, "The game had not ended after {MOST_STEPS} steps. Does `winners` ever return a list?");
    let samples = Templates::load(None).samples(&rules).map_err(Error::msg)?;
    let faults: BTreeSet<&str> = samples.iter().filter_map(|(_, rendered)| rendered.fault.as_deref()).collect();
    ensure!(faults.is_empty(), "{}", Vec::from_iter(faults).join("\n"));
    for kind in ["000-welcome", "000-receipt", "001-digest", "001-sheet"].iter().filter(|_| args.mail) {
        if let Some((_, rendered)) = samples.iter().find(|(name, _)| name.starts_with(kind)) {
            let text = render::convert(&rendered.document.markdown, Format::Text, &|_| None);
            say!("Subject: {}\n\n{}\n\n", rendered.document.subject, text.trim_end());
        }
    }
    Ok(())
}

/// Plays a game, stopping at a bot's first refused order. Returns whether it ended.
pub fn play_through(
    rules: &Arc<dyn Ruleset>,
    seats: Option<usize>,
    seed: u64,
    tell: &mut dyn FnMut(String),
) -> Result<bool, String> {
    let rng = &mut BotRng::seed_from_u64(seed);
    let entrants = play::entrants(&**rules, seats.unwrap_or(rules.about().usual_seats), rng)?;
    let mut dice = Dice::seeded(Seed::draw(rng));
    tell("Set-up".into());
    let (mut table, events) = rules.clone().start(&entrants, &mut dice)?;
    recount(dice, &events, tell);
    for _ in 0..MOST_STEPS {
        if let Some(winners) = table.winners() {
            tell(String::new());
            table.standings().iter().for_each(|row| tell(format!("{}: {}", row.name, row.score)));
            tell(if winners.is_empty() { "Nobody won.".into() } else { format!("Won by {}.", words::list(winners)) });
            return Ok(true);
        }
        let (title, filing) = (table.step().title, play::orders(&*table, rng)?);
        tell(format!("\n{title}"));
        send(&*table, &filing, tell).map_err(|why| format!("{title}: {why}"))?;
        let mut dice = Dice::seeded(Seed::draw(rng));
        let resolution = table.resolve(&filing, &mut dice).map_err(|why| format!("{title}: {why}"))?;
        recount(dice, &resolution.events, tell);
    }
    Ok(false)
}

fn send(table: &dyn Table, filing: &Filing, tell: &mut dyn FnMut(String)) -> Result<(), String> {
    let mut in_turn = Vec::from_iter(filing);
    in_turn.sort_by_key(|(_, orders)| orders.first().map_or(0, |order| order.arrival));
    for (seat, orders) in in_turn {
        let lines = Filed::lines(orders);
        tell(format!("  {seat} sends {}", if lines.is_empty() { "nothing".into() } else { lines.join("; ") }));
        for (line, verdict) in table.check(seat, &lines).lines {
            match verdict {
                Verdict::Refused(_) if line.starts_with(crate::games::SCRIPT) => return Err(line),
                Verdict::Refused(why) => {
                    return Err(format!("the bot sent '{line}' for {seat}, which was refused: {why}"));
                }
                Verdict::Accepted { .. } => {}
            }
        }
    }
    for line in table.tally(filing).into_iter().flat_map(|tally| tally.lines) {
        tell(format!("  count: {} {}", line.text, words::list(line.seats)).trim_end().into());
    }
    if table.closes(filing) {
        tell("  That closes the step.".into());
    }
    Ok(())
}

fn recount(dice: Dice, events: &[Event], tell: &mut dyn FnMut(String)) {
    let rolls: Vec<String> = dice.into_rolls().iter().map(|roll| format!("{} = {}", roll.label, roll.face)).collect();
    if !rolls.is_empty() {
        tell(format!("  dice: {}", rolls.join(", ")));
    }
    for event in events {
        let audience = match &event.audience {
            Audience::Public => "all".into(),
            Audience::Seats(seats) => words::list(seats),
            Audience::Gm => "the GM".into(),
        };
        tell(format!("  to {audience}: {}", event.story.text));
    }
}
