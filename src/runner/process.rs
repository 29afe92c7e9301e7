//! A child process that has limits, and that never outlives its parent.
//!
//! The shell does what the standard library has no safe call for: `ulimit`, and killing a group of processes.

use std::ffi::OsStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::{Limits, Stop};

/// Kills its whole group when its input ends, as it does however the parent dies. On Linux it first kills the processes
/// that have its argument, if any, in their environment: they are the child's, even if they have left the group.
const GUARD: &str = r#"trap '' TERM HUP; read -r _
while [ "$1" ] && found=$(grep -lszxF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3) && [ "$found" ]; do
    kill -s KILL $found || break
done
kill -s KILL 0"#;
/// systemd sends SIGTERM to every process of a service. A child that died of it would look like faulty code.
const CONFINE: &str = r#"trap '' TERM; ulimit -c 0; ulimit -v "$0"; exec "$@""#;
const CONFINE_FILES: &str = r#"trap '' TERM; ulimit -c 0; ulimit -f "$0"; exec "$@""#;

/// Dropping it kills the child, and all that the child has started.
pub struct Process {
    child: Child,
    guard: Child,
}

/// A command that runs the program with an empty environment, and with so many bytes of address space.
pub fn confined(program: &Path, address_space: u64) -> Command {
    let mut command = shell(CONFINE);
    command.arg((address_space >> 10).to_string()).arg(program);
    command
}

/// The same with no limit on memory, which many runtimes reserve without using, and with one on the size of a file.
pub fn confined_to_files_of(program: &Path, largest_file: u64) -> Command {
    const BLOCK: u64 = 512;
    let mut command = shell(CONFINE_FILES);
    command.arg(largest_file.div_ceil(BLOCK).to_string()).arg(program);
    command
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]).env_clear().current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

impl Process {
    pub fn start(command: Command) -> io::Result<Self> {
        Self::start_with_badge(command, OsStr::new(""))
    }

    /// `badge` is a `NAME=value` of the command's environment that no other process has.
    pub fn start_with_badge(mut command: Command, badge: &OsStr) -> io::Result<Self> {
        let mut guard = shell(GUARD).arg("guard").arg(badge).stdin(Stdio::piped()).process_group(0).spawn()?;
        match command.process_group(guard.id().cast_signed()).spawn() {
            Ok(child) => Ok(Self { child, guard }),
            Err(error) => guard.wait().and(Err(error)),
        }
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Kills it, unless it has ended, and says how it ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        // Waiting closes the guard's input.
        self.guard.wait()?;
        self.child.kill()?;
        self.child.wait()
    }

    /// Known on Linux only.
    fn processor_time(&self) -> Option<Duration> {
        const TICK: Duration = Duration::from_millis(10);
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).ok()?;
        let (_name, fields) = stat.rsplit_once(')')?;
        let user_and_system = fields.split_whitespace().skip(11).take(2);
        user_and_system.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _already_gone = self.end();
    }
}

/// Times one piece of a process's work.
pub struct Stopwatch {
    began: Instant,
    /// It is read at the first look, which most calls are too short to need.
    processor_time_before: Option<Duration>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { began: Instant::now(), processor_time_before: None }
    }

    pub fn check(&mut self, process: &Process, limits: &Limits) -> Result<(), Stop> {
        let elapsed = self.began.elapsed();
        let worked = match process.processor_time() {
            Some(now) => now.saturating_sub(*self.processor_time_before.get_or_insert(now)),
            None => elapsed,
        };
        if worked > limits.processor_time {
            return Err(Stop::Time(limits.processor_time));
        }
        if elapsed > limits.clock_time {
            return Err(Stop::Time(limits.clock_time));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    /// Runs a script, and gives the pipe that stays open while it or any process of its own lives.
    fn start(script: &str) -> (Process, io::PipeReader) {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = confined(Path::new("/bin/sh"), 64 << 20);
        command.args(["-c", script]).stdout(writer);
        (Process::start(command).unwrap(), reader)
    }

    #[test]
    fn a_child_is_killed_with_its_own_children() {
        let (process, mut output) = start("(sleep 60; echo survived) & echo; wait");
        output.read_exact(&mut [0]).unwrap();
        drop(process);
        assert_eq!(io::read_to_string(output).unwrap(), "");
    }

    #[test]
    fn a_child_has_its_limit_and_none_of_our_environment_and_ignores_sigterm() {
        let (_process, output) = start("kill $$; ulimit -v; echo \"[$HOME]\"");
        assert_eq!(io::read_to_string(output).unwrap(), "65536\n[]\n");
    }

    #[test]
    fn waiting_counts_against_the_clock_and_working_against_the_processor() {
        let short = Duration::from_millis(100);
        let stop = |script, clock_time| {
            let limits = Limits { memory: 0, processor_time: short, clock_time, output: 0 };
            let (process, _output) = start(script);
            let mut stopwatch = Stopwatch::start();
            while stopwatch.check(&process, &limits).is_ok() {
                std::thread::sleep(short / 5);
            }
            stopwatch.check(&process, &limits)
        };
        assert!(matches!(stop("sleep 60", short * 3), Err(Stop::Time(limit)) if limit == short * 3));
        assert!(matches!(stop("while :; do :; done", short * 600), Err(Stop::Time(limit)) if limit == short));
    }
}
