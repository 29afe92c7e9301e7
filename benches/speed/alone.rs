//! The measures that need no mail server.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::club::{BINARY, Club, output};
use crate::{median, report, timed};

fn check(files: &[std::path::PathBuf]) -> Result<Duration> {
    let mut command = Command::new(BINARY);
    command.args(["check", "--rules", "neo-city", "--json"]).args(files);
    timed(|| output(command))
}

pub fn read(scale: usize) -> Result<()> {
    let samples =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mail/whole"))?.flatten().map(|file| file.path());
    let samples: Vec<_> = samples.filter(|file| file.extension().is_some_and(|ending| ending == "eml")).collect();
    let files: Vec<_> = samples.iter().cycle().take(4000).cloned().collect();
    let parse = |file| Ok(fs::read(file).map(|raw| drop(mail_parser::MessageParser::new().parse(&raw)))?);
    let (own, floor) = (check(&files)? / 4000, timed(|| files.iter().try_for_each(parse))? / 4000);
    report("read and check a sample message", format!("{own:.0?}"), format!("{floor:.0?} to parse its MIME"));
    let club = Club::new(1, 0, "")?;
    let long = |lines: usize| {
        let text = "Some words about the war in Riga, and then:\r\nlaunder\r\n> quoted\r\n".repeat(lines / 3);
        fs::write(club.path("long.eml"), format!("From: ann@example.org\r\nSubject: Orders\r\n\r\n{text}"))?;
        check(&vec![club.path("long.eml"); 10 * scale]).map(|time| time / (10 * scale) as u32)
    };
    report("  one of 30,000 lines", format!("{:.1?}", long(30_000)?), format!("{:.1?} for 3,000", long(3000)?));
    Ok(())
}

pub fn turn(scale: usize) -> Result<()> {
    let games = 200 * scale;
    // With next to no mail going out, what is left is resolving, rendering and committing.
    let club = Club::new(games + 1, 3, "limits.sends_per_minute = 1")?;
    club.set_deadlines(-1)?;
    let time = timed(|| club.run("run --once"))? / games as u32;
    ensure!(club.count("journal WHERE kind = 'step' AND step = 4")? == games, "not every turn ran");
    let sql = "INSERT INTO replies VALUES ('floor', 0)";
    let commit = median((0..21).map(|_| timed(|| Ok(club.db.execute(sql, [])?))).collect::<Result<_>>()?);
    report(
        "resolve, render and commit a seven-player turn",
        format!("{time:.1?}"),
        format!("{commit:.1?} for a commit"),
    );
    let print = |format| (0..9).map(|_| timed(|| club.run(&format!("game report game-1 --format {format}")))).collect();
    let pictures = club.run("game report game-1 --format html")?.matches("<img").count() as u32;
    let (html, text): (Result<Vec<_>>, Result<Vec<_>>) = (print("html"), print("text"));
    let (html, text) = (median(html?), median(text?));
    report(
        "draw a picture",
        format!("{:.0?}", (html - text) / pictures),
        format!("{text:.0?} for the digest with none"),
    );
    Ok(())
}

pub fn simulate(scale: usize) -> Result<()> {
    let rate = |cores: &str| {
        let mut command = Command::new("taskset");
        command.args(["-c", cores, BINARY, "simulate", "--rules", "neo-city", "--seats", "7", "--json", "--games"]);
        command.arg((1000 * scale).to_string());
        let tally: serde_json::Value = serde_json::from_str(&output(command)?)?;
        tally["finished"]
            .as_f64()
            .zip(tally["seconds"].as_f64())
            .map(|(games, seconds)| games / seconds)
            .context("no tally")
    };
    let cores = std::thread::available_parallelism()?.get();
    let (one, all) = (rate("0")?, rate(&format!("0-{}", cores - 1))?);
    report(
        &format!("simulate seven-seat Neo-City on {cores} cores"),
        format!("{all:.0} games/s"),
        format!("{one:.0} games/s on one"),
    );
    Ok(())
}

/// The whole cost of one: reading, filing, committing, and writing the receipt to a Maildir.
fn receipt_cost(club: &Club) -> Result<Duration> {
    const MAILS: usize = 500;
    club.run("run --once")?;
    for number in 0..MAILS {
        fs::write(club.path(&format!("state/inbox/new/{number}")), club.player(number * 19).reply("turns"))?;
    }
    let time = timed(|| club.run("run --once"))?;
    ensure!(club.count("inbox WHERE fate = 'accepted'")? == MAILS, "not every mail was accepted");
    Ok(time / MAILS as u32)
}

fn idle(club: &Club) -> Result<String> {
    let (daemon, spell) = (club.start_daemon()?, Duration::from_secs(20));
    // Threads that start-up left behind go after ten seconds.
    std::thread::sleep(Duration::from_secs(10));
    let before = daemon.busy()?;
    std::thread::sleep(spell);
    let share = daemon.busy()?.saturating_sub(before).div_duration_f64(spell);
    Ok(format!("{:.0} MiB, {:.3}%", daemon.mebibytes("VmRSS")?, share * 100.0))
}

pub fn many_games(scale: usize) -> Result<()> {
    let games = 10_000 * scale;
    let (one, many) = (Club::new(1, 3, "")?, Club::new(games, 3, "")?);
    let (floor, cost) = (receipt_cost(&one)?, receipt_cost(&many)?);
    let figure = format!("{cost:.2?}, {:.2}x", cost.div_duration_f64(floor));
    report(
        &format!("a receipt among {games} games with three turns played"),
        figure,
        format!("{floor:.2?} with one game"),
    );
    report("  idle: memory, and share of a core", idle(&many)?, format!("{} with one game", idle(&one)?));
    Ok(())
}
