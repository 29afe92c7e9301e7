//! `turnpost rules try` for an outside engine: each thing that a game asks of an adapter, once.

use std::sync::Arc;

use anyhow::{Error, Result, anyhow, ensure};
use rand::SeedableRng;

use super::output::say;
use crate::engine::{
    Audience, BotRng, Dice, Entrant, Event, Filed, Filing, Options, Ruleset, Seat, Seed, Table, Verdict, enclosure,
    play, words,
};
use crate::games::Rulebook;
use crate::games::outside::{Depot, Engine, Outcome, Told};

const NONSENSE: &str = "xyzzy plugh 42";
const MOST_LINES_SHOWN: usize = 6;

struct Trial {
    engine: Arc<Engine>,
    rng: BotRng,
    /// For the next step.
    seed: Seed,
    faults: Vec<String>,
}

pub fn run(rulebook: &Rulebook, seats: Option<usize>, seed: u64) -> Result<()> {
    let home = tempfile::tempdir()?;
    let engine = Engine::open(rulebook, &Arc::new(Depot::new(home.path(), None))).map_err(Error::msg)?;
    let mut rng = BotRng::seed_from_u64(seed);
    let mut trial = Trial { engine, seed: Seed::draw(&mut rng), rng, faults: Vec::new() };
    if let Err(fault) = trial.play(seats) {
        trial.faults.push(fault.to_string());
    }
    ensure!(
        trial.faults.is_empty(),
        "The adapter has {}:\n- {}",
        words::count(trial.faults.len(), "fault"),
        trial.faults.join("\n- ")
    );
    say!("\nThe adapter keeps the contract.");
    Ok(())
}

fn entrant(number: usize) -> Entrant {
    let name = play::SEAT_NAMES.get(number).map_or_else(|| format!("player{}", number + 1), |name| (*name).into());
    Entrant { seat: Seat::new(&name), options: Options::new() }
}

impl Trial {
    /// An error is a fault after which nothing more can be tried.
    fn play(&mut self, seats: Option<usize>) -> Result<()> {
        let about = self.engine.about().clone();
        let count = seats.unwrap_or(about.usual_seats).min(about.seats.end() + 1);
        let entrants: Vec<Entrant> = (0..count).map(entrant).collect();
        let first = entrant(0).seat;
        say!("start, with {}", words::list(entrants.iter().map(|entrant| &entrant.seat)));
        let mut dice = self.dice();
        let (mut table, events) =
            self.engine.clone().start(&entrants, &mut dice).map_err(|why| anyhow!("start: {why}"))?;
        self.recount("start", &events);
        if !self.engine.has_files(&table.save().map_err(Error::msg)?).map_err(Error::msg)? {
            say!("  note: state/ is empty, and nothing else lasts from one call to the next");
        }
        ensure!(table.winners().is_none(), "start: it names winners, which ends the game before its first step.");

        self.check(&*table, &first, NONSENSE);
        let example = self.engine.example().unwrap_or(NONSENSE).trim_end().to_owned();
        if example != NONSENSE && !self.check(&*table, &first, &example) {
            self.faults.push("check: it refuses the example in game.toml.".into());
        }
        if example != NONSENSE && table.read(&example.lines().map(String::from).collect::<Vec<_>>()).orders().is_empty()
        {
            self.faults.push("game.toml: no line of the example matches begin.".into());
        }
        let filing = Filing::from([(first.clone(), Filed::in_order([example]))]);
        self.run_twice(&mut table, &format!("run, with orders from {first}"), &filing)?;
        self.run(&mut *table, "run, with no orders", &Filing::new())?;
        if self.engine.takes_newcomers() && count < *about.seats.end() {
            let newcomer = entrant(count);
            table.join(&newcomer).map_err(Error::msg)?;
            let events = self.run(&mut *table, &format!("run, with {} joining", newcomer.seat), &Filing::new())?;
            if !events.iter().any(|event| event.audience == Audience::Seats(vec![newcomer.seat.clone()])) {
                say!("  note: nothing was left in out/seats/{} for the newcomer", newcomer.seat);
            }
        }
        table.remove(&first);
        self.run(&mut *table, &format!("run, with {first} leaving"), &Filing::new()).map(drop)
    }

    fn dice(&mut self) -> Dice {
        Dice::seeded(std::mem::replace(&mut self.seed, Seed::draw(&mut self.rng)))
    }

    /// Says whether the orders would be filed.
    fn check(&mut self, table: &dyn Table, seat: &Seat, orders: &str) -> bool {
        say!("\ncheck {seat}, with: {}", orders.replace('\n', " / "));
        let checked = table.check(seat, &[orders.into()]);
        if let Some(fault) = checked.fault {
            self.faults.push(format!("check: {fault}"));
            return true;
        }
        let (verdict, receipt) = match checked.lines.first().map(|(_, verdict)| verdict) {
            Some(Verdict::Refused(why)) => ("refused", why.clone()),
            Some(Verdict::Accepted { warning: Some(_), .. }) => ("warning", checked.summary.join("\n")),
            _ => ("ok", checked.summary.join("\n")),
        };
        show(verdict, &receipt);
        if verdict == "ok" && orders == NONSENSE {
            say!("  note: this nonsense passes as ok, so players will be told OK whatever they send");
        }
        verdict != "refused"
    }

    fn run(&mut self, table: &mut dyn Table, what: &str, filing: &Filing) -> Result<Vec<Event>> {
        if table.winners().is_some() {
            return Ok(Vec::new());
        }
        say!("\n{what} ({})", table.step().title);
        let mut dice = self.dice();
        let events = table.resolve(filing, &mut dice).map_err(|why| anyhow!("{what}: {why}"))?.events;
        self.recount(what, &events);
        Ok(events)
    }

    fn run_twice(&mut self, table: &mut Box<dyn Table>, what: &str, filing: &Filing) -> Result<()> {
        let mut twin = table.fork();
        let mut same_dice = Dice::seeded(self.seed);
        let events = self.run(&mut **table, what, filing)?;
        if events.iter().all(|event| Told::of(event) == Some(Told::Ran) || event.audience == Audience::Gm) {
            self.faults.push(format!("{what}: it left nothing for any player in out/seats/SEAT/ or out/public/."));
        }
        let again = twin.resolve(filing, &mut same_dice).map_err(|why| anyhow!("{what}, a second time: {why}"))?.events;
        let [ours, theirs] = [table.save().map_err(Error::msg)?, twin.save().map_err(Error::msg)?];
        let paths = self
            .engine
            .differences(Outcome { state: &ours, events: &events }, Outcome { state: &theirs, events: &again });
        match words::list(paths.map_err(Error::msg)?) {
            paths if paths.is_empty() => say!("  a replay gives the same files"),
            paths if self.engine.is_repeatable() => {
                self.faults.push(format!("game.toml says that it is repeatable, but a replay differs in {paths}."));
            }
            paths => say!("  note: a replay differs in {paths}, so `game verify` will not be able to confirm a step"),
        }
        Ok(())
    }

    fn recount(&mut self, what: &str, events: &[Event]) {
        for event in events.iter().filter(|event| Told::of(event) != Some(Told::Ran)) {
            if Told::of(event) == Some(Told::Remark) {
                self.faults.push(format!("{what}: {}", event.story.text));
            } else {
                show(&Engine::folder_of(event), &enclosure::spelt_out(&event.story.text));
            }
        }
    }
}

fn show(label: &str, text: &str) {
    say!("  {label}:");
    text.lines().take(MOST_LINES_SHOWN).for_each(|line| say!("    {line}"));
    if let more @ 1.. = text.lines().skip(MOST_LINES_SHOWN).count() {
        say!("    (and {})", words::count(more, "more line"));
    }
}
