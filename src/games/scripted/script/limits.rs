//! What keeps one game's runaway script from hurting the others.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rhai::{Dynamic, Engine};

pub const OPERATIONS: u64 = 2_000_000;
pub const CALL_DEPTH: usize = 48;
/// In one value, counting all that is nested in it.
pub const ITEMS: usize = 50_000;
pub const TEXT: usize = 1 << 20;
pub const NESTING: usize = 24;
const EXPRESSION_DEPTH: usize = 96;
const MEMORY: u64 = 256 << 20;
const TIME: Duration = Duration::from_secs(20);
/// Enough for the deepest calls and expressions in an unoptimised build. Only what is used takes memory.
const STACK: usize = 256 << 20;
/// Memory and time are looked at once in so many operations.
const GLANCE: u64 = 512;

thread_local! {
    /// When this thread's call was first looked at, and the process's memory then.
    static START: Cell<Option<(Instant, u64)>> = const { Cell::new(None) };
}

pub fn impose(engine: &mut Engine) {
    engine.set_max_operations(OPERATIONS).set_max_call_levels(CALL_DEPTH);
    engine.set_max_expr_depths(EXPRESSION_DEPTH, EXPRESSION_DEPTH);
    engine.set_max_array_size(ITEMS).set_max_map_size(ITEMS).set_max_string_size(TEXT);
    engine.on_progress(|operations| operations.is_multiple_of(GLANCE).then(excess).flatten());
}

/// Rhai limits each value but not their sum, and counts the copying of a large one as a single operation.
fn excess() -> Option<Dynamic> {
    let memory = resident_memory().unwrap_or(0);
    let (started, before) = START.get().unwrap_or_else(|| (Instant::now(), memory));
    START.set(Some((started, before)));
    let over = if memory.saturating_sub(before) > MEMORY {
        format!("{} MiB of memory", MEMORY >> 20)
    } else if started.elapsed() > TIME {
        format!("{} seconds", TIME.as_secs())
    } else {
        return None;
    };
    Some(format!("The script took more than {over}. Look for a loop that never ends.").into())
}

/// In bytes, on Linux.
fn resident_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

/// Runs the interpreter on a thread of its own, for a stack of known size, and so that its panic stays there.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("script".into()).stack_size(STACK).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| format!("could not be started: {error}."))?;
        thread.join().map_err(|_| format!("broke the interpreter. {}", super::faults::CLOSURE_ADVICE))
    })
}
