//! What it costs to host an outside engine, in time and on the disk.
//!
//! The engine only copies into place the files that this has made for its turn.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::club::{Club, output};
use crate::{median, report, timed};

const SEATS: usize = 50;
const TURNS: usize = 100;
/// They come to 5 MB.
const REGIONS: usize = 64_000;
/// They come to 20 kB.
const REGIONS_IN_A_REPORT: usize = 256;
const CHANGED_IN_A_TURN: usize = REGIONS / 10;
const TERRAINS: [&str; 6] = ["plain", "forest", "mountain", "swamp", "desert", "ocean"];
const ADAPTER: &str = r#"if [ "$2" = check ]; then echo Good. >out/receipt.txt; else cp -R "$1/." .; fi"#;

struct World {
    rng: ChaCha8Rng,
    regions: Vec<String>,
}

impl World {
    fn new() -> Self {
        let mut world = Self { rng: ChaCha8Rng::seed_from_u64(1), regions: vec![String::new(); REGIONS] };
        (0..REGIONS).for_each(|number| world.change(number));
        world
    }

    fn change(&mut self, number: usize) {
        let terrain = TERRAINS[number * number % 101 % TERRAINS.len()];
        let [peasants, silver, guards] = [9000, 2000, 90].map(|most| self.rng.random_range(0..most));
        self.regions[number] = format!(
            "region {number}, {terrain}: {peasants} peasants, {silver} silver in taxes, {guards} guards, no ruins\n"
        );
    }

    /// Writes the state and the reports that the next turn leaves.
    fn play(&mut self, folder: &Path) -> Result<()> {
        for _ in 0..CHANGED_IN_A_TURN {
            let number = self.rng.random_range(0..REGIONS);
            self.change(number);
        }
        fs::create_dir_all(folder.join("state"))?;
        fs::write(folder.join("state/world"), self.regions.concat())?;
        for (seat, regions) in self.regions.chunks(REGIONS_IN_A_REPORT).take(SEATS).enumerate() {
            let reports = folder.join(format!("out/seats/seat{seat}"));
            fs::create_dir_all(&reports)?;
            fs::write(reports.join("report"), regions.concat())?;
        }
        Ok(())
    }
}

fn start(club: &Club) -> Result<()> {
    let command = format!("['sh', 'adapter', '{}']", club.path("next").display());
    let manifest = format!("title = 'Realm'\nplayers = {{ min = 1, max = {SEATS} }}\nengine.command = {command}");
    fs::create_dir(club.path("realm"))?;
    fs::write(club.path("realm/game.toml"), manifest)?;
    fs::write(club.path("realm/adapter"), ADAPTER)?;
    club.run("game new realm --rules ./realm")?;
    for seat in 0..SEATS {
        club.run(&format!("player add realm seat{seat} seat{seat}@example.org"))?;
    }
    club.run("game start realm").map(drop)
}

/// The adapter's own time, with no Turnpost.
fn alone(club: &Club, verb: &str) -> Result<Duration> {
    fs::create_dir_all(club.path("alone/out"))?;
    let mut command = Command::new("sh");
    command.args(["../realm/adapter", "../next", verb]).current_dir(club.path("alone"));
    timed(|| output(command))
}

fn gzipped(folder: &Path) -> Result<usize> {
    Ok(Command::new("tar").args(["cz", "."]).current_dir(folder).output()?.stdout.len())
}

fn database_size(club: &Club) -> Result<usize> {
    club.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(fs::metadata(club.path("state/turnpost.db"))?.len() as usize)
}

/// Each sample is a whole command's time, and the adapter's alone.
fn report_added(work: &str, samples: Vec<(Duration, Duration)>) {
    let (hosted, floor): (Vec<_>, Vec<_>) = samples.into_iter().unzip();
    let floor = median(floor);
    let slowest = hosted.iter().max().copied().unwrap_or_default().saturating_sub(floor);
    let figure = format!("{:.0?} more, {slowest:.0?} at most", median(hosted).saturating_sub(floor));
    report(work, figure, format!("{floor:.1?} for the adapter alone"));
}

pub fn turns(_: usize) -> Result<()> {
    let club = Club::new(1, 0, "")?;
    let before = database_size(&club)?;
    let next = club.path("next");
    let mut world = World::new();
    world.play(&next)?;
    start(&club)?;
    let mut checks = Vec::new();
    let mut runs = Vec::new();
    let mut copies = 0;
    for turn in 0..TURNS {
        let orders = format!("orders set realm seat{} orders", turn % SEATS);
        checks.push((timed(|| club.run(&orders))?, alone(&club, "check")?));
        world.play(&next)?;
        runs.push((timed(|| club.run("game resolve realm --yes"))?, alone(&club, "run")?));
        copies += gzipped(&next)?;
    }
    report_added("a hosted turn, with 5 MB of state and 50 seats", runs);
    report_added("  a check of orders", checks);
    let stored = database_size(&club)? - before;
    report(
        "  100 turns on the disk",
        format!("{} MB", stored / 1_000_000),
        format!("{} MB gzipped", copies / 1_000_000),
    );
    Ok(())
}
