//! What it costs that a script runs in another process, and what a runaway one costs the other games.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::club::Club;
use crate::{median, report, timed, wait_for};

const RUNAWAY: &str = "fn check(view, order, earlier) { if order.id == \"sell\" {
    let r = []; r.pad(9000, 0); let a = r; let b = r; r.some(|x| a.some(|y| b.some(|z| false))); } }
    fn brief(view) { #{ examples: [] } }";

/// Starts a game of the rules in the folder of its name, whose players are `NAME-a` and `NAME-b`.
fn start(club: &Club, name: &str) -> Result<()> {
    club.run(&format!("game new {name} --rules ./{name}"))?;
    for seat in ["a", "b"] {
        club.run(&format!("player add {name} {seat} {name}-{seat}@example.org"))?;
    }
    club.run(&format!("game start {name}")).map(drop)
}

/// Puts a reply in the Maildir.
fn write(club: &Club, from: &str, orders: &str) -> Result<()> {
    let key: String = club.db.query_row("SELECT key FROM keys WHERE address = ?", [from], |row| row.get(0))?;
    let id = rand::random::<u64>();
    let head = format!("From: {from}\nMessage-ID: <{id}@example.org>\nIn-Reply-To: <{key}@example.org>");
    fs::write(club.path("state/inbox/tmp/mail"), format!("{head}\n\n{orders}\n"))?;
    Ok(fs::rename(club.path("state/inbox/tmp/mail"), club.path(&format!("state/inbox/new/{id}")))?)
}

pub fn receipts(_: usize) -> Result<()> {
    let club = Club::new(1, 1, "")?;
    let built_in = club.player(0).address();
    club.run("rules new pearls")?;
    start(&club, "pearls")?;
    club.run("run --once")?;
    // Each run starts its own worker, as the daemon does after a minute with no scripted mail.
    let receipt = |from: &str, orders: &str| {
        write(&club, from, orders)?;
        timed(|| club.run("run --once"))
    };
    let pair = |_| Ok((receipt("pearls-a@example.org", "dive Lagoon")?, receipt(&built_in, "launder")?));
    let (own, floor) = (0..21).map(pair).collect::<Result<(Vec<_>, Vec<_>)>>()?;
    let floor = median(floor);
    let extra = median(own).saturating_sub(floor);
    report("a scripted game's receipt, starting its worker", format!("{extra:.1?} more"), format!("{floor:.1?}"));

    club.run("rules new trap")?;
    let script = fs::read_to_string(club.path("trap/game.rhai"))?;
    let script = script.replace("fn check(", "fn unused(").replace("fn brief(", "fn unsaid(");
    fs::write(club.path("trap/game.rhai"), script + RUNAWAY)?;
    start(&club, "trap")?;
    let _daemon = club.start_daemon()?;
    let slowest = || {
        let answered = || club.count("outbox WHERE recipient = 'pearls-a@example.org' AND state = 'sent'");
        let receipt = |_| {
            let before = answered()?;
            write(&club, "pearls-a@example.org", "dive Lagoon")?;
            timed(|| wait_for("An answer", Duration::from_millis(2), || Ok(answered()? > before)))
        };
        (0..10).map(receipt).collect::<Result<Vec<_>>>()?.into_iter().max().context("no receipt")
    };
    let quiet = slowest()?;
    write(&club, "trap-a@example.org", "sell")?;
    let busy = slowest()?;
    report(
        "  the slowest of 10 while another script runs away",
        format!("{busy:.0?}"),
        format!("{quiet:.0?} beforehand"),
    );
    Ok(())
}
