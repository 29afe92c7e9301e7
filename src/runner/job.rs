//! A program that runs once in a folder of its own, within limits on time, output and disk.

use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::process::{self, Process};
use super::{Stop, pulse};

const MOST_PRINTED: usize = 16 << 20;
/// The end of what was printed says most about a failure.
const KEPT_OF_PRINTED: usize = 4 << 10;
const SHORTEST_NAP: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(50);
const BETWEEN_MEASURES: Duration = Duration::from_millis(200);
/// For the last words of a program that has ended.
const PATIENCE_FOR_OUTPUT: Duration = Duration::from_millis(500);

pub struct Job {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    pub environment: Vec<(&'static str, OsString)>,
    /// A further variable, whose value no other job has. By it the job's stray processes are found.
    pub badge: (&'static str, OsString),
    pub time: Duration,
    /// In bytes, for all that is in the folder.
    pub disk: u64,
}

#[derive(Debug)]
pub struct Failure {
    pub stop: Stop,
    /// The end of its standard output and standard error.
    pub printed: String,
}

/// What a program has printed so far.
#[derive(Clone, Default)]
struct Printed(Arc<Mutex<Tail>>);

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    total: usize,
}

impl Job {
    /// Blocks this thread, and no other. No process of the job's is left when it returns.
    pub fn run(&self) -> Result<(), Failure> {
        let printed = Printed::default();
        self.run_printing_to(&printed).map_err(|stop| Failure { stop, printed: printed.text() })
    }

    fn run_printing_to(&self, printed: &Printed) -> Result<(), Stop> {
        let unstarted = |error: io::Error| Stop::Unstarted(error.to_string());
        let (mut process, output) = self.start().map_err(unstarted)?;
        let listener = printed.clone();
        let listening = thread::Builder::new().spawn(move || listener.listen(output)).map_err(unstarted)?;
        let watched = self.watch(&mut process, printed);
        let status = process.end().map_err(|error| Stop::Crashed(error.to_string()))?;
        let ended = Instant::now();
        while !listening.is_finished() && ended.elapsed() < PATIENCE_FOR_OUTPUT {
            thread::sleep(SHORTEST_NAP);
        }
        watched?;
        self.check_disk()?;
        printed.check()?;
        if status.success() { Ok(()) } else { Err(Stop::Failed(status)) }
    }

    fn start(&self) -> io::Result<(Process, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        let (name, value) = &self.badge;
        let mut command = process::confined_to_files_of(&self.program, self.disk + 1);
        command.args(&self.arguments).current_dir(&self.folder);
        command.envs(self.environment.iter().cloned()).env(name, value);
        command.stdout(writer.try_clone()?).stderr(writer);
        let mut badge = OsString::from(format!("{name}="));
        badge.push(value);
        Ok((Process::start_with_badge(command, &badge)?, reader))
    }

    /// Returns when the program ends, or passes a limit.
    fn watch(&self, process: &mut Process, printed: &Printed) -> Result<(), Stop> {
        let began = Instant::now();
        let mut next_measure = began + BETWEEN_MEASURES;
        while !process.has_ended() {
            pulse::beat();
            printed.check()?;
            let now = Instant::now();
            if now - began > self.time {
                return Err(Stop::Time(self.time));
            }
            if now >= next_measure {
                self.check_disk()?;
                // A folder of many files is measured less often.
                next_measure = Instant::now() + BETWEEN_MEASURES.max(now.elapsed() * 10);
            }
            thread::sleep(((now - began) / 20).clamp(SHORTEST_NAP, LONGEST_NAP));
        }
        Ok(())
    }

    fn check_disk(&self) -> Result<(), Stop> {
        if size_of_folder(&self.folder) > self.disk { Err(Stop::Disk(self.disk)) } else { Ok(()) }
    }
}

/// Files that come and go meanwhile may be missed. Even an empty one counts for a block.
fn size_of_folder(folder: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    let files = WalkDir::new(folder).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
    files.map(|file| file.len().max(BLOCK)).fold(0, u64::saturating_add)
}

impl Printed {
    fn tail(&self) -> MutexGuard<'_, Tail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn listen(&self, mut output: PipeReader) {
        let mut chunk = vec![0; 64 << 10];
        while let Ok(length @ 1..) = output.read(&mut chunk) {
            let mut tail = self.tail();
            tail.total += length;
            tail.bytes.extend_from_slice(&chunk[..length]);
            let surplus = tail.bytes.len().saturating_sub(KEPT_OF_PRINTED);
            tail.bytes.drain(..surplus);
        }
    }

    fn check(&self) -> Result<(), Stop> {
        if self.tail().total > MOST_PRINTED { Err(Stop::Output(MOST_PRINTED)) } else { Ok(()) }
    }

    fn text(&self) -> String {
        let tail = self.tail();
        let cut = if tail.total > tail.bytes.len() { "…" } else { "" };
        format!("{cut}{}", String::from_utf8_lossy(&tail.bytes).trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(script: &str, time: Duration) -> (Result<(), Failure>, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let job = Job {
            program: "/bin/sh".into(),
            arguments: vec!["-c".into(), script.into()],
            folder: folder.path().into(),
            environment: Vec::new(),
            badge: ("BADGE", folder.path().into()),
            time,
            disk: 1 << 20,
        };
        (job.run(), folder)
    }

    #[test]
    fn each_limit_stops_a_job_and_is_named() {
        let long = Duration::from_mins(1);
        for (script, time, why) in [
            ("echo out; echo err >&2; exit 3", long, "failed (exit status: 3)"),
            ("sleep 60", Duration::from_secs(1), "took more than 1 seconds"),
            ("yes", long, "wrote more than 16 MiB"),
            ("yes >one", long, "used more than 1 MiB of disk"),
            (
                "for n in 1 2 3; do head -c 400000 /dev/zero >$n; done; sleep 60",
                long * 2,
                "used more than 1 MiB of disk",
            ),
        ] {
            let failure = run(script, time).0.unwrap_err();
            assert_eq!(failure.stop.to_string(), why, "{script}");
            assert!(failure.printed.len() <= KEPT_OF_PRINTED + 3);
            assert_eq!(failure.printed == "out\nerr", script.starts_with("echo"));
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_process_that_leaves_the_group_is_killed_too() {
        let script =
            "setsid sh -c 'echo $$ >pid; exec sleep 60' >/dev/null 2>&1 & until [ -s pid ]; do sleep .01; done";
        let (outcome, folder) = run(script, Duration::from_mins(1));
        outcome.unwrap();
        let pid = std::fs::read_to_string(folder.path().join("pid")).unwrap();
        // It is gone, or waits to be reaped.
        assert_eq!(std::fs::read(format!("/proc/{}/cmdline", pid.trim())).unwrap_or_default(), b"");
    }
}
