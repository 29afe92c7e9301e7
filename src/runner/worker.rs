//! Both ends of the talk with a worker. A request is two lines of JSON: the code, left empty if the worker has it
//! already, and the call. The answer is one line.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::process::{self, Process, Stopwatch};
use super::{Code, Guest, Hash, Limits, Stop, pulse};

/// Enough for the deepest script in an unoptimised build. Only what is used takes memory.
const STACK: usize = 256 << 20;
/// Address space for the program itself and its libraries.
const PROGRAM: u64 = 128 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// What Rust prints as it aborts for want of heap or of stack.
const OUT_OF_MEMORY: [&str; 2] = ["memory allocation of", "overflowed its stack"];

/// Answers calls until the parent has no more.
pub fn serve<C: Code>() -> io::Result<()> {
    let serving = on_large_stack(|| answer_all::<C>(io::stdin().lock(), io::stdout().lock()))?;
    serving.join().map_err(|_| io::Error::other("The worker panicked."))?
}

thread_local! {
    /// The line to this thread's stand-in for a worker, and the code that it has compiled.
    static STAND_IN: RefCell<Option<(Hash, BufReader<UnixStream>)>> = const { RefCell::new(None) };
}

/// A unit test's program cannot be a worker, so there a thread stands in for one, with no limits.
pub fn ask_a_thread<C: Code>(guest: &Guest<C>, call: &str) -> Result<Vec<u8>, Stop> {
    let ask = || {
        let (code, mut line) = match STAND_IN.take().filter(|(holds, _)| *holds == guest.hash) {
            Some((_, line)) => ("", line),
            None => {
                let (line, theirs) = UnixStream::pair()?;
                on_large_stack(move || answer_all::<C>(BufReader::new(&theirs), &theirs))?;
                (guest.json.as_str(), BufReader::new(line))
            }
        };
        line.get_mut().write_all(format!("{code}\n{call}\n").as_bytes())?;
        let mut answer = Vec::new();
        if line.read_until(b'\n', &mut answer)? == 0 {
            return Err(io::Error::other("a panic"));
        }
        STAND_IN.set(Some((guest.hash, line)));
        Ok(answer)
    };
    ask().map_err(|error| Stop::Crashed(error.to_string()))
}

fn on_large_stack<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().stack_size(STACK).spawn(work)
}

fn answer_all<C: Code>(requests: impl BufRead, mut answers: impl Write) -> io::Result<()> {
    let mut compiled = None;
    let mut lines = requests.lines();
    while let (Some(code), Some(call)) = (lines.next().transpose()?, lines.next().transpose()?) {
        if !code.is_empty() {
            compiled = Some(serde_json::from_str::<C>(&code)?.compile());
        }
        let compiled = compiled.as_ref().ok_or_else(|| io::Error::other("A call came before any code."))?;
        let mut answer = serde_json::to_vec(&C::run(compiled, serde_json::from_str(&call)?))?;
        answer.push(b'\n');
        answers.write_all(&answer)?;
    }
    Ok(())
}

/// A worker, as its parent holds it.
pub struct Worker {
    pub kind: &'static str,
    /// The code that it has compiled.
    pub holds: Option<Hash>,
    limits: Limits,
    process: Process,
    /// Its standard input and output. Unlike a pipe, a socket can stop waiting.
    line: UnixStream,
    errors: UnixStream,
}

impl Worker {
    pub fn start<C: Code>() -> io::Result<Self> {
        let (line, their_line) = UnixStream::pair()?;
        let (errors, their_errors) = UnixStream::pair()?;
        line.set_read_timeout(Some(BETWEEN_LOOKS))?;
        line.set_write_timeout(Some(BETWEEN_LOOKS))?;
        errors.set_nonblocking(true)?;
        let mut command = process::confined(&own_program()?, C::LIMITS.memory + STACK as u64 + PROGRAM);
        // Otherwise glibc reserves address space for each thread, which would count against the limit.
        command.args(["worker", C::KIND]).env("MALLOC_ARENA_MAX", "1");
        command.stdin(OwnedFd::from(their_line.try_clone()?));
        command.stdout(OwnedFd::from(their_line));
        command.stderr(OwnedFd::from(their_errors));
        Ok(Self { kind: C::KIND, holds: None, limits: C::LIMITS, process: Process::start(command)?, line, errors })
    }

    /// After an error the worker is of no more use.
    pub fn ask<C>(&mut self, guest: &Guest<C>, call: &str) -> Result<Vec<u8>, Stop> {
        let code = if self.holds == Some(guest.hash) { "" } else { &guest.json };
        self.holds = Some(guest.hash);
        let request = format!("{code}\n{call}\n");
        let mut stopwatch = Stopwatch::start();
        let mut unsent = request.as_bytes();
        while !unsent.is_empty() {
            let sent = self.transfer(&mut stopwatch, |mut line| line.write(unsent))?;
            unsent = &unsent[sent..];
        }
        let mut answer = Vec::new();
        let mut chunk = [0; 16 << 10];
        while answer.last() != Some(&b'\n') {
            let received = self.transfer(&mut stopwatch, |mut line| line.read(&mut chunk))?;
            answer.extend_from_slice(&chunk[..received]);
            if answer.len() > self.limits.output {
                return Err(Stop::Output(self.limits.output));
            }
        }
        Ok(answer)
    }

    /// Tries a read or a write until it moves some bytes, or the time is up, or the worker has died.
    fn transfer(
        &mut self,
        stopwatch: &mut Stopwatch,
        mut attempt: impl FnMut(&UnixStream) -> io::Result<usize>,
    ) -> Result<usize, Stop> {
        loop {
            pulse::beat();
            match attempt(&self.line).map_err(|error| error.kind()) {
                Ok(bytes @ 1..) => return Ok(bytes),
                Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => stopwatch.check(&self.process, &self.limits)?,
                Ok(0) | Err(_) => return Err(self.cause_of_death()),
            }
        }
    }

    fn cause_of_death(&mut self) -> Stop {
        let status = self.process.end().map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut printed = Vec::new();
        let _all_there_is = self.errors.read_to_end(&mut printed);
        let printed = String::from_utf8_lossy(&printed);
        if OUT_OF_MEMORY.iter().any(|sign| printed.contains(sign)) {
            return Stop::Memory(self.limits.memory);
        }
        Stop::Crashed(status)
    }
}

/// After an upgrade has replaced the file, a running daemon's workers must still be of its own version.
fn own_program() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    if path.exists() { Ok(path) } else { Ok(std::fs::canonicalize("/proc/self")?.join("exe")) }
}
