//! An installation with many seven-player games, made by copying the rows of one that was really played.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, params};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_turnpost");
pub const SEATS: [&str; 7] = ["red", "blue", "green", "yellow", "orange", "silver", "white"];
const ORDERS: &str = "launder\nhire thugs\nhire Accountant\n";

pub struct Club {
    folder: TempDir,
    pub db: Connection,
    games: usize,
}

impl Club {
    /// `turns` have been played in each game, and orders are on file for the next.
    pub fn new(games: usize, turns: usize, servers: &str) -> Result<Self> {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut club = Self { db: Connection::open_in_memory()?, folder, games };
        club.configure("")?;
        fs::write(club.path("orders"), ORDERS)?;
        club.run("game new game-1 --rules neo-city")?;
        club.db = Connection::open(club.path("state/turnpost.db"))?;
        SEATS
            .iter()
            .try_for_each(|seat| club.run(&format!("player add game-1 {seat} {seat}-1@example.org")).map(drop))?;
        club.run("game start game-1")?;
        for turn in 0..=turns {
            SEATS.iter().try_for_each(|seat| club.run(&format!("orders set game-1 {seat} orders")).map(drop))?;
            if turn < turns {
                club.run("game resolve game-1")?;
            }
        }
        club.multiply(turns + 1)?;
        club.configure(servers)?;
        Ok(club)
    }

    fn multiply(&self, step: usize) -> Result<()> {
        let (games, now) = (self.games, chrono::Utc::now().timestamp());
        self.db.execute_batch(&format!(
            "BEGIN; DELETE FROM outbox; DELETE FROM keys;
             CREATE TEMP TABLE copies AS WITH RECURSIVE c(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM c WHERE n < {games})
                 SELECT n FROM c WHERE n <= {games};
             INSERT INTO games (id, name, revision, wake, record, state) SELECT n, 'game-' || n, 1, wake,
                 replace(replace(record, 'game-1', 'game-' || n), '-1@', '-' || n || '@'), state FROM copies, games;
             INSERT INTO members SELECT replace(address, '-1@', '-' || n || '@'), n FROM copies, members;
             INSERT INTO journal (game, step, kind, at, undone, standings, entry, state)
                 SELECT n, step, kind, at, undone, standings, entry, state FROM copies CROSS JOIN journal WHERE game = 1;
             INSERT INTO documents SELECT n, seat, step, at, subject, pictures, text_id
                 FROM copies CROSS JOIN documents WHERE game = 1;"
        ))?;
        let mut insert = self.db.prepare("INSERT INTO keys (key, game, address, seat, step, sheets, issued, revoked) VALUES (?, ?, ?, ?, ?, 0, ?, 0)")?;
        for player in (0..games * SEATS.len()).map(|number| self.player(number)) {
            insert.execute(params![
                player.key(),
                player.game as i64,
                player.address(),
                player.seat,
                step as i64,
                now
            ])?;
        }
        Ok(self.db.execute_batch("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    pub fn configure(&self, rest: &str) -> Result<()> {
        let head = "address = 'turns@example.org'\nlimits.replies_per_hour = 100000";
        Ok(fs::write(self.path("turnpost.toml"), format!("{head}\n{rest}"))?)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.folder.path()).env("TURNPOST_CONFIG", "turnpost.toml").args(line.split(' '));
        command
    }

    pub fn run(&self, line: &str) -> Result<String> {
        output(self.command(line))
    }

    pub fn start_daemon(&self) -> Result<Daemon> {
        let daemon = Daemon(self.command("run").env("TURNPOST_LOG", "warn").stdin(Stdio::null()).spawn()?);
        std::thread::sleep(Duration::from_secs(2));
        Ok(daemon)
    }

    /// Neighbouring numbers sit in different games.
    pub fn player(&self, number: usize) -> Player {
        Player { game: number % self.games + 1, seat: SEATS[number / self.games % SEATS.len()] }
    }

    /// Gives all games but the first one deadline, this many seconds off, and returns it.
    pub fn set_deadlines(&self, seconds: i64) -> Result<i64> {
        let deadline = chrono::Utc::now().timestamp() + seconds;
        let sql = "UPDATE games SET wake = ?1, record =
                   json_set(record, '$.turn.deadline', strftime('%Y-%m-%dT%H:%M:%SZ', ?1, 'unixepoch')) WHERE id > 1";
        self.db.execute(sql, [deadline])?;
        Ok(deadline)
    }

    pub fn count(&self, rows: &str) -> Result<usize> {
        Ok(self.db.query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get::<_, u32>(0))? as usize)
    }
}

pub fn output(mut command: Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

#[derive(Clone, Copy)]
pub struct Player {
    game: usize,
    seat: &'static str,
}

impl Player {
    pub fn address(self) -> String {
        format!("{}-{}@example.org", self.seat, self.game)
    }

    fn key(self) -> String {
        let letters: String = self.game.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
        format!("tp-{:2<20}", format!("{}7{letters}", self.seat))
    }

    /// Three orders above a quoted sheet.
    pub fn reply(self, to: &str) -> String {
        let (from, key, id) = (self.address(), self.key(), rand::random::<u64>());
        let quote = "> You have 12 Funds and 9 Thugs, and 3 Notoriety. Send up to 3 actions.\n".repeat(40);
        let mail = format!(
            "From: {from}\nTo: {to}@example.org\nSubject: Re: Your sheet\nMessage-ID: <{id}@example.org>\n\
             In-Reply-To: <{key}@example.org>\n\n{ORDERS}\nOn Friday, Turnpost <{to}@example.org> wrote:\n{quote}"
        );
        mail.replace('\n', "\r\n")
    }
}

pub fn mebibytes(process: &Child, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id()))?;
    let line = status.lines().find(|line| line.starts_with(field)).context("no such field")?;
    Ok(line.split_whitespace().nth(1).context("no figure")?.parse::<f64>()? / 1024.0)
}

pub struct Daemon(Child);

impl Daemon {
    /// `VmRSS`, or its peak `VmHWM`.
    pub fn mebibytes(&self, field: &str) -> Result<f64> {
        mebibytes(&self.0, field)
    }

    /// The processor time of the threads that it has now.
    pub fn busy(&self) -> Result<Duration> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.0.id()))? {
            let figures = fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += figures.split(' ').next().context("no figure")?.parse::<u64>()?;
        }
        Ok(Duration::from_nanos(nanoseconds))
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
