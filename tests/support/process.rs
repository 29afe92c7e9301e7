//! Running the binary.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::watch_for;

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// `line` is split at spaces, except within 'single quotes'.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = program(env!("CARGO_BIN_EXE_turnpost"), folder);
    for (index, piece) in line.split('\'').enumerate() {
        if index % 2 == 1 {
            command.arg(piece)
        } else {
            command.args(piece.split_whitespace())
        };
    }
    command
}

/// A program that runs in this folder, and inherits nothing that Turnpost reads.
pub fn program(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(name);
    for inherited in ["TURNPOST_CONFIG", "TURNPOST_LOG", "CREDENTIALS_DIRECTORY", "NOTIFY_SOCKET", "JOURNAL_STREAM"] {
        command.env_remove(inherited);
    }
    command.current_dir(folder).env("HOME", folder);
    command
}

pub fn output(mut command: Command, input: &[u8]) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command may rightly finish without reading all of it.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

/// Waits for the processes with these ids to end.
pub fn assert_gone(processes: &[impl Display]) {
    let is_gone = |id| fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty();
    watch_for(|| processes.iter().all(is_gone).then_some(())).expect("a process was left behind");
}

/// Dropping it kills it, as a crash would.
pub struct Daemon {
    child: Child,
    log: PathBuf,
}

impl Daemon {
    /// Returns once it says that it is running.
    pub fn start(mut command: Command, log: PathBuf) -> Self {
        let child = command.stdin(Stdio::null()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        let mut daemon = Self { child, log };
        let running = watch_for(|| {
            assert!(daemon.child.try_wait().unwrap().is_none(), "the daemon has exited");
            fs::read_to_string(&daemon.log).unwrap().contains("is running").then_some(())
        });
        running.expect("the daemon never started");
        daemon
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends SIGTERM, and expects a clean exit.
    pub fn stop(mut self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().unwrap().success());
        assert!(watch_for(|| self.child.try_wait().unwrap()).expect("the daemon did not stop").success());
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("The daemon's log:\n{}", fs::read_to_string(&self.log).unwrap_or_default());
        }
    }
}
