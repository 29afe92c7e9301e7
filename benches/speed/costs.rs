//! What must stay flat as games grow long and mail piles up: disk, memory, and the work on a whole game.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use crate::club::{Club, SEATS, mebibytes};
use crate::{report, timed, wait_for};

/// Longer than the daemon keeps its workers and what it remembers of them.
const REST: Duration = Duration::from_secs(70);

fn kilobytes(club: &Club) -> Result<f64> {
    let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    Ok(club.db.query_row(sql, [], |row| row.get::<_, f64>(0))? / 1000.0)
}

/// Seven-player Neo-City that does not end, with the players of `game-1`.
fn start_endless(club: &Club, name: &str, policy: &str) -> Result<()> {
    fs::write(club.path("endless.toml"), "turns = 100000")?;
    club.run(&format!("game new {name} --rules neo-city --settings endless.toml --policy misses=0{policy}"))?;
    for seat in SEATS {
        club.run(&format!("player add {name} {seat} {seat}-1@example.org"))?;
    }
    club.run(&format!("game start {name}")).map(drop)
}

/// How much the database grows by in a turn in which all give orders, once its mail has gone.
fn turn_size(club: &Club, name: &str, turns: usize) -> Result<f64> {
    let orders = ["launder\nhire thugs\nbribe\n", "launder\nlaunder\nbribe\n"];
    club.run("run --once")?;
    let before = kilobytes(club)?;
    for turn in 0..turns {
        fs::write(club.path("orders"), orders[turn % orders.len()])?;
        // An order that a seat cannot afford is refused, and its others stand.
        SEATS.iter().for_each(|seat| drop(club.run(&format!("orders set {name} {seat} orders"))));
        club.run(&format!("game resolve {name}"))?;
        club.run("run --once")?;
    }
    ensure!(club.count("outbox WHERE state = 'queued'")? == 0, "not all mail went");
    Ok((kilobytes(club)? - before) / turns as f64)
}

pub fn disk(scale: usize) -> Result<()> {
    let (turns, readers) = (12 * scale, 50);
    let club = Club::new(1, 0, "")?;
    start_endless(&club, "plain", "")?;
    let plain = turn_size(&club, "plain", turns)?;
    let lists: Vec<String> = (0..readers).map(|number| format!("reader-{number}@example.org")).collect();
    start_endless(&club, "read", &format!(" --policy lists={}", lists.join(",")))?;
    let each = (turn_size(&club, "read", turns)? - plain) / f64::from(readers);
    report(&format!("disk for a turn, over {turns}"), format!("{plain:.1} kB"), "none".into());
    report("  and for each further reader of its digest", format!("{each:.2} kB"), "none".into());
    Ok(())
}

/// Runs a command with its output in a file, and gives its time and peak memory.
fn watched(club: &Club, line: &str, output: &str) -> Result<String> {
    let began = Instant::now();
    let mut child = club.command(line).stdout(File::create(club.path(output))?).spawn()?;
    let mut peak: f64 = 0.0;
    wait_for(line, Duration::from_millis(2), || {
        peak = peak.max(mebibytes(&child, "VmHWM").unwrap_or_default());
        Ok(child.try_wait()?.is_some())
    })?;
    ensure!(child.wait()?.success(), "{line} failed");
    Ok(format!("{:.1?}, {peak:.0} MiB", began.elapsed()))
}

pub fn long_game(scale: usize) -> Result<()> {
    let steps = 500 * scale;
    let club = Club::new(1, 0, "")?;
    start_endless(&club, "long", "")?;
    let before = kilobytes(&club)?;
    let play = |count: usize| timed(|| (0..count).try_for_each(|_| club.run("game resolve long").map(drop)));
    let (first, _, last) = (play(50)? / 50, play(steps - 100)?, play(50)? / 50);
    let size = (kilobytes(&club)? - before) / 1000.0;
    report(&format!("a game of {steps} turns with no orders: disk"), format!("{size:.1} MB"), "none".into());
    report("  `game resolve` at its end", format!("{last:.0?}"), format!("{first:.0?} at its start"));
    let export = watched(&club, "game export long", "long.json")?;
    report("  export", export, format!("a file of {} MB", club.path("long.json").metadata()?.len() / 1_000_000));
    for (job, line) in [("import", "game import long.json --as copy"), ("verify", "game verify copy")] {
        report(&format!("  {job}"), watched(&club, line, "said")?, "none".into());
    }
    club.run("game policy copy listed=off")?;
    report("  the first `site`", watched(&club, "site public", "said")?, "none".into());
    Ok(())
}

/// The daemon's memory at rest, once it has run a turn in so many games and sent all their mail.
fn at_rest(games: usize) -> Result<(String, usize, usize)> {
    let club = Club::new(games + 1, 3, "")?;
    // So that no two games have the same pictures.
    club.db.execute("UPDATE games SET state = json_set(state, '$.seats.red.name', 'Gang ' || id)", [])?;
    let (daemon, before) = (club.start_daemon()?, club.count("pictures")?);
    let deadline = club.set_deadlines(3)?;
    let left = || Ok(club.count(&format!("games WHERE wake <= {deadline}"))? + club.count("outbox WHERE first")?);
    wait_for("The last mail", Duration::from_millis(500), || left().map(|left: usize| left == 0))?;
    std::thread::sleep(REST);
    let memory = format!("{:.1} MiB ({:.0} of data)", daemon.mebibytes("VmRSS")?, daemon.mebibytes("RssAnon")?);
    Ok((memory, club.count("outbox WHERE state = 'sent'")?, club.count("pictures")? - before))
}

pub fn soak(scale: usize) -> Result<()> {
    let one_turn = std::thread::spawn(|| at_rest(1));
    let (memory, mails, pictures) = at_rest(1360 * scale)?;
    let (floor, ..) = one_turn.join().map_err(|_| anyhow!("the measure of one turn panicked"))??;
    let work = format!("the daemon at rest after {mails} mails and {pictures} pictures");
    report(&work, memory, format!("{floor} after one turn"));
    Ok(())
}
