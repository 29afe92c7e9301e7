//! `turnpost check`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use serde::Serialize;

use super::input;
use super::output::say;
use crate::channel::mail::read;
use crate::engine::{Ruleset, words};
use crate::letter::{Incoming, Nature, is_garbled};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ID")]
    rules: String,
    /// A line of JSON for each file
    #[arg(long)]
    json: bool,
    /// Messages as a mail client saves them, or text files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Found {
    kind: Nature,
    orders: Vec<String>,
    errors: Vec<Fault>,
    ignored: Vec<String>,
    /// Orders that were typed inside a quote, and so do not count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    quoted: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unread_files: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    garbled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<String>,
}

#[derive(Serialize)]
struct Fault {
    /// As written.
    line: String,
    message: String,
}

pub fn run(args: Args) -> Result<()> {
    let rules = input::rulebook(&args.rules)?.open().map_err(Error::msg)?;
    let mut unread = 0;
    for path in &args.files {
        match check(&*rules, path).with_context(|| format!("Cannot read {}", path.display())) {
            Ok(found) if args.json => say!("{}", serde_json::to_string(&found)?),
            Ok(found) => show(path, &found),
            Err(error) if args.files.len() == 1 => return Err(error),
            Err(error) => {
                unread += 1;
                eprintln!("turnpost: {error:#}");
            }
        }
    }
    ensure!(unread == 0, "{} could not be read.", words::count(unread, "file"));
    Ok(())
}

fn check(rules: &dyn Ruleset, path: &Path) -> Result<Found> {
    let mut letter = read::file(&bytes(path)?)?;
    // Only a game can tell whether bulk mail carries a live key.
    if letter.nature == Nature::Bulk {
        letter = Incoming { nature: Nature::Bulk, ..Incoming::default() };
    }
    let lines = letter.order_lines(|lines| rules.read(lines).has_attempts());
    let reading = rules.read(lines);
    let unread_files = letter.files.iter().filter(|file| file.lines.as_deref() != Some(lines));
    let orders = reading.orders();
    let faults = reading.attempts.into_iter().filter_map(|attempt| Some((attempt.text, attempt.order.err()?)));
    let errors = faults.map(|(line, message)| Fault { line, message }).collect();
    Ok(Found {
        kind: letter.nature,
        orders,
        errors,
        ignored: reading.ignored,
        quoted: rules.read(&letter.quoted).orders(),
        unread_files: unread_files.map(|file| file.name.clone()).collect(),
        garbled: letter.garbled || is_garbled(lines),
        reason: Some(letter.failure.reason.clone()).filter(|reason| !reason.is_empty()),
        status: letter.failure.status.clone(),
    })
}

/// Enough of a file for the reader to see whether it is over the limit.
fn bytes(path: &Path) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path)?),
    };
    let mut bytes = Vec::new();
    source.take(read::LARGEST_MESSAGE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn show(path: &Path, found: &Found) {
    let summary = match found.kind {
        Nature::Message => {
            format!("{}, {}", words::count(found.orders.len(), "order"), words::count(found.errors.len(), "error"))
        }
        Nature::Automatic => "automatic mail, which is never answered".into(),
        Nature::Bulk => "automatic mail, unless it answers a player's own mail with orders".into(),
        Nature::Bounce => "a bounce, which is never answered".into(),
    };
    say!("{}: {summary}", path.display());
    found.orders.iter().for_each(|order| say!("  order    {order}"));
    found.errors.iter().for_each(|fault| say!("  error    {}\n           {}", fault.line, fault.message));
    found.ignored.iter().for_each(|line| say!("  ignored  {line}"));
    found.quoted.iter().for_each(|order| say!("  quoted   {order} (inside a quote, so it does not count)"));
    found.unread_files.iter().for_each(|name| say!("  file     {name} (not read for orders)"));
    if found.garbled {
        say!("  garbled  Some of the text is not in the character set that the message names.");
    }
    if let Some(reason) = &found.reason {
        say!("  reason   {reason}");
    }
}
