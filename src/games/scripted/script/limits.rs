//! What keeps one game's runaway script from hurting the others.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use rhai::Engine;

use super::faults;
use crate::runner::{Limits, Stop};

pub const OPERATIONS: u64 = 2_000_000;
pub const CALL_DEPTH: usize = 48;
/// In one value, counting all that is nested in it.
pub const ITEMS: usize = 50_000;
pub const TEXT: usize = 1 << 20;
pub const NESTING: usize = 24;
const EXPRESSION_DEPTH: usize = 96;

/// Rhai counts no operations inside a closure and does not add up its values' sizes, so the process has limits too.
pub const OF_A_CALL: Limits = Limits {
    memory: 256 << 20,
    processor_time: Duration::from_secs(20),
    clock_time: Duration::from_secs(90),
    output: 16 << 20,
};
const TASK_TIME: Duration = Duration::from_mins(5);

pub fn impose(engine: &mut Engine) {
    engine.set_max_operations(OPERATIONS).set_max_call_levels(CALL_DEPTH);
    engine.set_max_expr_depths(EXPRESSION_DEPTH, EXPRESSION_DEPTH);
    engine.set_max_array_size(ITEMS).set_max_map_size(ITEMS).set_max_string_size(TEXT);
}

/// Work that takes many calls, such as judging a message's orders or running a step.
struct Task {
    began: Instant,
    /// The fault of a call that went past a limit.
    overrun: Option<String>,
}

thread_local! {
    static TASK: RefCell<Option<Task>> = const { RefCell::new(None) };
}

/// Ends the task, even after a panic.
struct Ending;

impl Drop for Ending {
    fn drop(&mut self) {
        TASK.set(None);
    }
}

/// The calls that the work makes share one time limit. Once one has gone past a limit the rest fail at once, since a
/// hundred orders must not mean a hundred waits.
pub fn as_one_task<T>(work: impl FnOnce() -> T) -> T {
    if TASK.with_borrow(Option::is_some) {
        return work();
    }
    TASK.set(Some(Task { began: Instant::now(), overrun: None }));
    let _ending = Ending;
    work()
}

/// Makes a call, unless its task is spent. `blame` places a fault in the script.
pub fn within_task<T>(call: impl FnOnce() -> Result<T, Stop>, blame: impl Fn(&str) -> String) -> Result<T, String> {
    TASK.with_borrow_mut(|task| {
        if let Some(Task { began, overrun }) = task {
            if let Some(fault) = overrun {
                return Err(fault.clone());
            }
            if began.elapsed() > TASK_TIME {
                let minutes = TASK_TIME.as_secs() / 60;
                return Err(blame(&format!("is called many times, and the calls took over {minutes} minutes in all.")));
            }
        }
        call().map_err(|stop| {
            let fault = blame(&faults::stopped(&stop));
            if let Some(task) = task.as_mut().filter(|_| stop.is_overrun()) {
                task.overrun = Some(fault.clone());
            }
            fault
        })
    })
}
