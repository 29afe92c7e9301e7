//! `turnpost game`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use base64::Engine;
use chrono::Utc;

use super::directing::{self, Guard, Target};
use super::output::say;
use super::{Context, folder, input, progress, transfer};
use crate::engine::{enclosure, facts, words};
use crate::games::Rulebook;
use crate::letter::Address;
use crate::office::{Actor, Directive, Founding, Office, Period, Tense};
use crate::render::{self, Format};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a game
    New(New),
    /// List the games
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show where a game stands, and who has sent orders
    Show {
        name: String,
        #[arg(long)]
        json: bool,
        /// List every fact too
        #[arg(long)]
        facts: bool,
    },
    /// Set the game up and send the welcomes
    Start(Target),
    /// Stop the clock
    Pause(Target),
    /// Start the clock again
    Resume(Target),
    /// Move this step's deadline
    Deadline {
        #[command(flatten)]
        target: Target,
        /// "2027-01-08 18:00" in the game's zone, "+2d" from now, or "none"
        #[arg(required = true)]
        when: Vec<String>,
    },
    /// Add to this step's deadline
    Extend {
        #[command(flatten)]
        target: Target,
        /// Such as 2d or 12h
        #[arg(required = true)]
        length: Vec<String>,
    },
    /// Remind, now, those who have yet to answer
    Nudge { name: String, seat: Option<String> },
    /// End the game now, with a last digest
    End {
        #[command(flatten)]
        target: Target,
        /// [default: nobody]
        #[arg(long, value_name = "A,B", value_delimiter = ',')]
        winners: Vec<String>,
        /// What players are told
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Show what the step would do, changing nothing
    Preview(Target),
    /// Take in waiting mail, then run the step now
    Resolve(Target),
    /// Send out a step that waits for review
    Approve(Target),
    /// Take back the last step, to correct it
    Undo {
        #[command(flatten)]
        target: Target,
        /// What players are told
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Give an undone step back to the players, with new dice
    Reopen(Target),
    /// Set a fact, on the record
    Set {
        #[command(flatten)]
        target: Target,
        /// As `game show --facts` lists it, such as seats.red.funds
        fact: String,
        /// "+2" adds to a number, and "-= 2" takes from it
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Write to every player
    Announce(Words),
    /// Add a line of story to the next digest
    Story(Words),
    /// Write a step's orders as orders.csv and a folder for each seat
    Collect(folder::Collect),
    /// Give a freeform answer from a folder
    Answer(folder::Answer),
    /// Give a freeform answer from one text and a spreadsheet
    Merge(folder::Merge),
    /// Give a game a new name
    Rename {
        #[command(flatten)]
        target: Target,
        new: String,
    },
    /// Remove a game and all that is kept for it
    Delete(Target),
    /// Show or change how a game is run
    Policy {
        name: String,
        #[arg(value_name = "KEY=VALUE", value_parser = pair)]
        changes: Vec<(String, String)>,
    },
    /// Update a game's own copy of its rules, on the record
    Rules {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        rules: Source,
    },
    /// Post the game's public news to a Discord or Slack channel
    Webhook(super::webhook::Args),
    /// Name a co-GM
    Cogm {
        name: String,
        address: Address,
        /// Take the role away
        #[arg(long)]
        remove: bool,
    },
    /// Print a digest or a seat's sheet
    Report(Report),
    /// Show each message with its receipt, each step and each intervention
    Log {
        name: String,
        #[arg(long)]
        seat: Option<String>,
    },
    /// Replay a game from its record, and compare each step
    Verify { name: String },
    /// Write a whole game to standard output. It holds every secret
    Export { name: String },
    /// Take in an exported game, paused
    Import {
        file: PathBuf,
        /// Another name for it
        #[arg(long = "as", value_name = "NAME")]
        name: Option<String>,
        /// For a game with an outside engine: a copy of its folder that you trust
        #[arg(long, value_name = "DIR")]
        rules: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Words {
    name: String,
    text: String,
    /// Send this file with it
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Source {
    /// A built-in game, or the folder of your own
    #[arg(long, value_name = "ID")]
    rules: String,
    /// House rules, laid over the game's settings
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct New {
    name: String,
    #[command(flatten)]
    rules: Source,
    /// A crontab line, "friday 18:00", "daily 17:00" or "manual" [default: the rules']
    #[arg(long, value_name = "WHEN")]
    schedule: Option<String>,
    /// Such as Europe/London [default: the rules']
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// How it is run; `game policy` lists the keys
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    policy: Vec<(String, String)>,
    /// Move in a running game of an outside engine, from the folder of its files
    #[arg(long, value_name = "DIR")]
    adopt: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Report {
    name: String,
    #[arg(long)]
    seat: Option<String>,
    /// By number, or by title such as "Turn 2" [default: the latest]
    #[arg(long, value_name = "N")]
    step: Option<Period>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

fn pair(typed: &str) -> Result<(String, String), String> {
    typed.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("write it as KEY=VALUE".into())
}

impl Source {
    fn read(&self) -> Result<Rulebook> {
        input::amended_rulebook(&self.rules, self.settings.as_deref())
    }
}

pub fn run(context: &Context, command: Command) -> Result<()> {
    let direct = |target: Target, directive| directing::direct(context, &target, &directive);
    let named = |name| Target { name, guard: Guard::default() };
    match command {
        Command::New(new) => found(&context.office()?, new),
        Command::List { json } => list(&context.office()?, json),
        Command::Show { name, json, facts } => show(&context.office()?, &name, json, facts),
        Command::Start(target) => direct(target, Directive::Start),
        Command::Pause(target) => direct(target, Directive::Pause),
        Command::Resume(target) => direct(target, Directive::Resume),
        Command::Deadline { target, when } => direct(target, Directive::Deadline(when.join(" "))),
        Command::Extend { target, length } => direct(target, Directive::Extend(length.join(" "))),
        Command::Nudge { name, seat } => direct(named(name), Directive::Nudge { seat }),
        Command::End { target, winners, reason } => {
            direct(target, Directive::End { winners: winners.iter().map(|it| it.trim().into()).collect(), reason })
        }
        Command::Preview(target) => direct(target, Directive::Preview),
        Command::Resolve(target) => direct(target, Directive::Resolve),
        Command::Approve(target) => direct(target, Directive::Approve),
        Command::Undo { target, reason } => direct(target, Directive::Undo { reason }),
        Command::Reopen(target) => direct(target, Directive::Reopen),
        Command::Set { target, fact, value } => direct(target, Directive::Set { fact, value }),
        Command::Announce(words) => tell(&context.office()?, words, Directive::Announce),
        Command::Story(words) => tell(&context.office()?, words, Directive::Story),
        Command::Collect(args) => folder::collect(&context.office()?, &args),
        Command::Answer(args) => folder::answer(&context.office()?, &args),
        Command::Merge(args) => folder::merge(&context.office()?, &args),
        Command::Rename { target, new } => direct(target, Directive::Rename(new)),
        Command::Delete(target) => {
            let directive = Directive::Delete(target.name.clone());
            direct(target, directive)
        }
        Command::Policy { name, changes } if changes.is_empty() => policy(&context.office()?, &name),
        Command::Policy { name, changes } => direct(named(name), Directive::Policy(changes)),
        Command::Rules { target, rules } => direct(target, Directive::Rules(rules.read()?)),
        Command::Cogm { name, address, remove: false } => direct(named(name), Directive::AddGm(address)),
        Command::Cogm { name, address, remove: true } => direct(named(name), Directive::RemoveGm(address)),
        Command::Webhook(args) => super::webhook::run(&context.office()?, &args),
        Command::Report(args) => report(&context.office()?, &args),
        Command::Log { name, seat } => log(&context.office()?, &name, seat.as_deref()),
        Command::Verify { name } => verify(&context.office()?, &name),
        Command::Export { name } => transfer::export(&context.office()?, &name),
        Command::Import { file, name, rules } => transfer::import(&context.office()?, &file, name, rules.as_deref()),
    }
}

fn found(office: &Office, New { name, rules, schedule, timezone, mut policy, adopt }: New) -> Result<()> {
    let now = Utc::now();
    let mut rulebook = rules.read()?;
    if let Some(files) = adopt {
        let Some(folder) = &mut rulebook.engine else { bail!("Only a game with an outside engine can be adopted.") };
        ensure!(files.is_dir(), "There is no folder at {}.", files.display());
        folder.adopt(&files).map_err(|why| anyhow!("{}: {why}", files.display()))?;
    }
    policy.extend(
        [("schedule", schedule), ("timezone", timezone)].into_iter().filter_map(|(key, it)| Some((key.into(), it?))),
    );
    let policy = office.found(Founding { name: name.clone(), rulebook, policy }, now)?;
    say!("Made {name}. Seat its players with `player add`, or let them mail `join {name}`; then `game start {name}`.");
    match policy.coming(now).as_slice() {
        [] => say!("It has no schedule: run each step with `game resolve {name}`."),
        times => {
            say!("The next deadlines on its schedule:\n  {}", times.join("\n  "));
            say!(
                "A deadline that comes too soon after the start is skipped. Some games set the length of a step themselves."
            );
        }
    }
    Ok(())
}

fn tell(office: &Office, Words { name, text, attach }: Words, directive: fn(String) -> Directive) -> Result<()> {
    let files: Vec<_> = attach.iter().map(|path| folder::sent(path)).collect::<Result<_>>()?;
    let directive = directive(text.replace(enclosure::EDGE, ""));
    directing::print(&office.direct_with_files(&Actor::Shell, office.find(&name)?, &directive, &files, Utc::now())?);
    Ok(())
}

fn list(office: &Office, json: bool) -> Result<()> {
    let mut listed = Vec::new();
    for (id, _) in office.store().games()? {
        let game = office.summary(id, &Actor::Shell)?;
        if json {
            let (name, rules, status, step, deadline) = (game.name, game.rules, game.status, game.step, game.deadline);
            listed.push(
                serde_json::json!({"name": name, "rules": rules, "status": status, "step": step, "deadline": deadline}),
            );
            continue;
        }
        let deadline =
            game.deadline.filter(|_| game.status == "running").map(|time| time.format("%F %R UTC").to_string());
        say!(
            "{:20} {:20} {:8} {:16} {}",
            game.name,
            game.rules,
            game.status,
            game.title.unwrap_or_default(),
            deadline.unwrap_or_default()
        );
    }
    if json {
        say!("{}", facts::json(&listed));
    }
    Ok(())
}

fn show(office: &Office, name: &str, json: bool, with_facts: bool) -> Result<()> {
    let game = office.find(name)?;
    if json {
        say!("{}", serde_json::to_string(&office.summary(game, &Actor::Shell)?)?);
        return Ok(());
    }
    directing::print(&office.overview(game, &Actor::Shell)?);
    if with_facts {
        facts::leaves(&office.summary(game, &Actor::Shell)?.facts)
            .iter()
            .for_each(|(path, value)| say!("{path} = {value}"));
    }
    Ok(())
}

fn policy(office: &Office, name: &str) -> Result<()> {
    for (key, value, help) in office.policy(office.find(name)?)?.describe() {
        say!("{:32} {help}", format!("{key}={value}"));
    }
    Ok(())
}

fn report(office: &Office, Report { name, seat, step, format }: &Report) -> Result<()> {
    let game = office.find(name)?;
    let step = office.step_named(game, step.as_ref(), Tense::Past)?;
    let paper = office.report(game, &Actor::Shell, seat.as_deref(), step)?;
    let inline = |id: &str| {
        let png = (*format == Format::Html).then(|| office.png(id).ok()).flatten()?;
        Some(format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(png)))
    };
    say!("{}", render::convert(&paper.markdown, *format, &inline));
    Ok(())
}

fn log(office: &Office, name: &str, seat: Option<&str>) -> Result<()> {
    office.log(office.find(name)?, &Actor::Shell, seat)?.iter().for_each(|entry| say!("{entry}"));
    Ok(())
}

fn verify(office: &Office, name: &str) -> Result<()> {
    let findings = office.verify(office.find(name)?, &progress::meter("Replaying"))?;
    for finding in &findings {
        say!(
            "{}: {}",
            finding.entry,
            finding.outcome.as_ref().map_or_else(|why| format!("FAILED: {why}"), String::clone)
        );
    }
    ensure!(findings.iter().all(|finding| finding.outcome.is_ok()), "{name} does not agree with its record.");
    match findings.iter().filter(|finding| finding.is_unconfirmed).count() {
        0 => say!("{name} agrees with its record."),
        count => say!(
            "The files of {name} are whole, but {} could not be confirmed. Its engine does not promise to repeat itself.",
            words::count(count, "step")
        ),
    }
    Ok(())
}
