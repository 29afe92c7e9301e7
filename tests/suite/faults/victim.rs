//! The daemon's process, with a clock and a disk of its own.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::RngExt;

use super::{Rng, wait_until};
use crate::support::process;

const LONGEST_LIFE: Duration = Duration::from_millis(600);

pub struct Victim {
    folder: PathBuf,
    process: Process,
    kills: u32,
    is_disk_full: bool,
}

/// Dropping it sends SIGKILL.
struct Process {
    child: Child,
    log: PathBuf,
}

impl Victim {
    pub fn start(folder: &Path) -> Self {
        set_clock(folder, "+0");
        Self { folder: folder.into(), process: Process::start(folder), kills: 0, is_disk_full: false }
    }

    pub fn kills(&self) -> u32 {
        self.kills
    }

    /// Kills it and starts another. A third of the kills come at any moment, start-up included. The rest come within
    /// a millisecond or so of a commit, since a job that needs two commits is lost or doubled only between them.
    pub fn kill_at_random(&mut self, rng: &mut Rng) {
        let (life, commits) = (LONGEST_LIFE.mul_f64(rng.random()), rng.random_range(1..=8));
        if rng.random_ratio(1, 3) {
            self.await_acquittal();
        }
        if rng.random_ratio(1, 3) {
            sleep(life);
        } else {
            self.await_commits(commits);
        }
        self.assert_alive();
        self.process.kill();
        self.process = Process::start(&self.folder);
        self.kills += 1;
    }

    /// A daemon takes nothing for a few seconds after a kill that found a message in hand. Without this, the rest of
    /// the round's kills would all fall in that pause.
    fn await_acquittal(&mut self) {
        self.process.await_running();
        let database = rusqlite::Connection::open(self.folder.join("state/turnpost.db")).unwrap();
        let has_suspect = || database.query_row("SELECT 1 FROM attempts WHERE crashes > 0", [], |_| Ok(())).is_ok();
        let began = Instant::now();
        while has_suspect() && !self.is_disk_full {
            self.assert_alive();
            assert!(began.elapsed() < super::PATIENCE, "no recovery: a message was never taken again");
            sleep(Duration::from_millis(10));
        }
    }

    /// SQLite counts commits in the header of the WAL's index. An idle daemon is not waited for.
    fn await_commits(&mut self, commits: u32) {
        self.process.await_running();
        let index = File::open(self.folder.join("state/turnpost.db-shm")).unwrap();
        let count = || {
            let mut bytes = [0; 4];
            index.read_exact_at(&mut bytes, 8).unwrap();
            u32::from_ne_bytes(bytes)
        };
        let (first, began) = (count(), Instant::now());
        while count().wrapping_sub(first) < commits && began.elapsed() < LONGEST_LIFE {
            sleep(Duration::from_micros(200));
        }
    }

    /// Starts a second daemon, even while the first is starting, and keeps the one that gets the lock.
    pub fn face_rival(&mut self) {
        let mut rival = Process::start(&self.folder);
        wait_until("one of two daemons gave way", || rival.has_exited() || self.process.has_exited());
        if self.process.has_exited() {
            std::mem::swap(&mut self.process, &mut rival);
        }
        assert!(rival.logged().contains("already running") && !rival.logged().contains(" is running"));
    }

    /// Every write to a file fails while it is full, the log's too. The GM's commands are not affected.
    pub fn set_disk_full(&mut self, full: bool) {
        self.is_disk_full = full;
        self.process.await_running();
        let (pid, limit) =
            (self.process.child.id().to_string(), if full { "--fsize=0:" } else { "--fsize=unlimited:" });
        assert!(Command::new("prlimit").args(["--pid", &pid, limit]).status().unwrap().success());
    }

    pub fn assert_alive(&mut self) {
        assert!(!self.process.has_exited(), "no recovery: the daemon gave up");
    }
}

/// Sets the daemon's clock off from everyone else's, by such as `-2h`.
pub fn set_clock(folder: &Path, offset: &str) {
    fs::write(folder.join("clock.new"), offset).unwrap();
    fs::rename(folder.join("clock.new"), folder.join("clock")).unwrap();
}

impl Process {
    fn start(folder: &Path) -> Self {
        // With the signal ignored, a write past the limit on a file's size fails as on a full disk.
        let mut command = process::program("sh", folder);
        command.args(["-c", "trap '' XFSZ; LD_PRELOAD=$1 exec \"$0\" run", env!("CARGO_BIN_EXE_turnpost")]);
        command.arg(libfaketime()).env("FAKETIME_TIMESTAMP_FILE", folder.join("clock"));
        command.envs(["FAKETIME_NO_CACHE", "FAKETIME_DONT_FAKE_MONOTONIC", "NO_FAKE_STAT"].map(|name| (name, "1")));
        let log = folder.join(format!("{:x}.log", rand::random::<u64>()));
        Self { child: command.stdin(Stdio::null()).stderr(File::create(&log).unwrap()).spawn().unwrap(), log }
    }

    fn logged(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    fn await_running(&mut self) {
        let began = Instant::now();
        while !self.logged().contains(" is running") {
            assert!(!self.has_exited() && began.elapsed() < super::PATIENCE, "no recovery: the daemon did not start");
            sleep(Duration::from_millis(2));
        }
    }

    fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        // libfaketime had no chance to clear up after itself.
        for name in ["faketime_shm", "sem.faketime_sem"] {
            let _ = fs::remove_file(format!("/dev/shm/{name}_{}", self.child.id()));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("The last daemon's log:\n{}", self.logged());
        }
    }
}

fn libfaketime() -> PathBuf {
    let folders = fs::read_dir("/usr/lib").unwrap().flatten().map(|entry| entry.path());
    let mut places = folders.chain(["/usr/lib".into()]).map(|folder| folder.join("faketime/libfaketimeMT.so.1"));
    places.find(|place| place.exists()).expect("libfaketime is not installed")
}
