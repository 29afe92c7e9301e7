//! `cargo bench` measures each figure beside its floor. `docs/performance.md` says what they mean.
//!
//! `cargo bench -- 10` works at ten times the size, and `cargo bench -- rush idle` takes only those measures.

mod alone;
mod club;
mod costs;
mod hosted;
mod lab;
mod mailed;
mod responder;
mod scripted;
#[allow(dead_code, unused_imports, reason = "only its lab is used")]
#[path = "../../tests/support/mod.rs"]
mod support;
mod thread;
mod web;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

type Measure = fn(usize) -> Result<()>;

const MEASURES: &[(&str, Measure)] = &[
    ("read", alone::read),
    ("turn", alone::turn),
    ("simulate", alone::simulate),
    ("idle", alone::many_games),
    ("disk", costs::disk),
    ("long", costs::long_game),
    ("soak", costs::soak),
    ("script", scripted::receipts),
    ("hosted", hosted::turns),
    ("thread", thread::busy_day),
    ("receipt", mailed::receipt),
    ("flood", mailed::flood),
    ("rush", mailed::rush),
    ("deadline", mailed::deadline),
    ("web", web::pages),
];

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let scale = words.iter().find_map(|word| word.parse().ok()).unwrap_or(1);
    let named: Vec<_> = MEASURES.iter().filter(|(name, _)| words.iter().any(|word| word == name)).copied().collect();
    for (_, measure) in if named.is_empty() { MEASURES } else { &named[..] } {
        measure(scale)?;
    }
    Ok(())
}

fn report(work: &str, figure: String, floor: String) {
    println!("{work:58} {figure:>22}   floor: {floor}");
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|_| began.elapsed())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn wait_for(what: &str, pause: Duration, mut done: impl FnMut() -> Result<bool>) -> Result<()> {
    let began = Instant::now();
    while !done()? {
        ensure!(began.elapsed() < Duration::from_mins(30), "{what} never came");
        std::thread::sleep(pause);
    }
    Ok(())
}
