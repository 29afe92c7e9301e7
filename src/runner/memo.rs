//! Recent answers. The office does a piece of business afresh if its game changed meanwhile, and that must not mean
//! running slow code again, or waiting for a time limit twice.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Hash, Stop};

const GENERATION_BYTES: usize = 8 << 20;
const ENTRY_BYTES: usize = 160;
/// Code that was near a limit may pass another time.
const OVERRUN_STANDS: Duration = Duration::from_mins(2);

type Answer = Result<Arc<[u8]>, Stop>;

/// When `newer` is full it becomes `older`, and what was older is forgotten.
struct Memo {
    newer: BTreeMap<Hash, (Instant, Answer)>,
    older: BTreeMap<Hash, (Instant, Answer)>,
    bytes: usize,
    used: Option<Instant>,
}

const EMPTY: Memo = Memo { newer: BTreeMap::new(), older: BTreeMap::new(), bytes: 0, used: None };
static MEMO: Mutex<Memo> = Mutex::new(EMPTY);

fn memo() -> MutexGuard<'static, Memo> {
    MEMO.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Memo {
    fn recall(&mut self, call: &Hash) -> Option<Answer> {
        self.used = Some(Instant::now());
        let (when, answer) = self.newer.get(call).or_else(|| self.older.get(call))?;
        (answer.is_ok() || when.elapsed() < OVERRUN_STANDS).then(|| answer.clone())
    }

    fn keep(&mut self, call: Hash, answer: Answer) {
        if self.bytes > GENERATION_BYTES {
            self.older = std::mem::take(&mut self.newer);
            self.bytes = 0;
        }
        self.bytes += ENTRY_BYTES + answer.as_ref().map_or(0, |answer| answer.len());
        self.newer.insert(call, (Instant::now(), answer));
    }
}

pub fn recall_or(call: Hash, ask: impl FnOnce() -> Result<Vec<u8>, Stop>) -> Answer {
    if let Some(answer) = memo().recall(&call) {
        return answer;
    }
    let answer = ask().map(Arc::from);
    if answer.as_ref().err().is_none_or(Stop::is_overrun) {
        memo().keep(call, answer.clone());
    }
    answer
}

pub fn forget_if_unused(for_at_least: Duration) {
    let mut memo = memo();
    if memo.used.is_some_and(|used| used.elapsed() >= for_at_least) {
        *memo = EMPTY;
    }
}
