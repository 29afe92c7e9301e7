//! Runs code that a GM supplies in another process, which has its own limits and can be killed.
//!
//! [`process`] confines any program. On it stands the worker: Turnpost itself, answering calls to a [`Code`].
//! A [`Job`] is any other program, run once.

mod job;
mod memo;
mod pool;
mod process;
mod pulse;
mod worker;

use std::marker::PhantomData;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

pub use job::Job;
pub use pool::dismiss_idle;
pub use pulse::Pulse;
pub use worker::serve;

/// What one call may take.
#[derive(Clone, Copy)]
pub struct Limits {
    /// In bytes.
    pub memory: u64,
    /// Time on a processor, so that a busy machine does not make sound code fail.
    pub processor_time: Duration,
    /// Time by the clock, for a process that is waiting and not working.
    pub clock_time: Duration,
    /// In bytes.
    pub output: usize,
}

/// Why a call gave no answer. It continues a sentence that starts with the name of what was called.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Stop {
    #[error("took more than {} seconds", .0.as_secs())]
    Time(Duration),
    #[error("took more than {} MiB of memory", .0 >> 20)]
    Memory(u64),
    #[error("wrote more than {} MiB", .0 >> 20)]
    Output(usize),
    #[error("used more than {} MiB of disk", .0 >> 20)]
    Disk(u64),
    #[error("failed ({0})")]
    Failed(std::process::ExitStatus),
    #[error("crashed ({0})")]
    Crashed(String),
    #[error("could not be started ({0})")]
    Unstarted(String),
}

impl Stop {
    /// Whether the code went past a limit, as it would again.
    pub fn is_overrun(&self) -> bool {
        matches!(self, Self::Time(_) | Self::Memory(_) | Self::Output(_))
    }
}

/// The text of some code, and how a worker runs it. The same call must always have the same answer.
pub trait Code: Serialize + DeserializeOwned + 'static {
    /// The argument of `turnpost worker` that serves it.
    const KIND: &'static str;
    const LIMITS: Limits;

    /// It is kept between calls.
    type Compiled;
    type Call<'a>: Serialize + DeserializeOwned;
    type Answer: Serialize + DeserializeOwned;

    fn compile(self) -> Self::Compiled;
    fn run(compiled: &Self::Compiled, call: Self::Call<'_>) -> Self::Answer;
}

type Hash = [u8; 32];

/// Code, as the process that calls it holds it.
pub struct Guest<C> {
    json: String,
    hash: Hash,
    kind: PhantomData<fn(C)>,
}

impl<C: Code> Guest<C> {
    pub fn new(code: &C) -> Self {
        let json = serde_json::json!(code).to_string();
        let hash = Sha256::new_with_prefix(C::KIND).chain_update(&json).finalize().into();
        Self { json, hash, kind: PhantomData }
    }

    /// Blocks this thread, and no other. A recent call's answer is given again.
    pub fn call(&self, call: &C::Call<'_>) -> Result<C::Answer, Stop> {
        let call = encoded(call)?;
        let key = Sha256::new_with_prefix(self.hash).chain_update(&call).finalize().into();
        decoded(&memo::recall_or(key, || pool::ask(self, &call))?)
    }

    /// The same, for an answer that is not to be remembered.
    pub fn call_afresh(&self, call: &C::Call<'_>) -> Result<C::Answer, Stop> {
        decoded(&pool::ask(self, &encoded(call)?)?)
    }
}

fn encoded(call: &impl Serialize) -> Result<String, Stop> {
    serde_json::to_string(call).map_err(|error| Stop::Unstarted(error.to_string()))
}

fn decoded<T: DeserializeOwned>(answer: &[u8]) -> Result<T, Stop> {
    serde_json::from_slice(answer).map_err(|error| Stop::Crashed(error.to_string()))
}
