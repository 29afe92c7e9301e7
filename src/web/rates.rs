//! How often one person, or one network address that has not signed in, may ask.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::trouble::Trouble;

const WINDOW: Duration = Duration::from_mins(1);
/// Past this many in a minute, newcomers share one allowance.
const MOST_COUNTED: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effort {
    /// A page, or a check of orders.
    Reading,
    Writing,
    /// It may send mail to an address that nothing has proven.
    Mailing,
}

impl Effort {
    fn most_in_a_minute(self) -> u32 {
        match self {
            Self::Reading => 3000,
            Self::Writing => 240,
            Self::Mailing => 30,
        }
    }
}

#[derive(Default)]
pub struct Rates(Mutex<Minute>);

#[derive(Default)]
struct Minute {
    began: Option<Instant>,
    counts: HashMap<(String, Effort), u32>,
}

impl Rates {
    pub fn spend(&self, asker: &str, effort: Effort) -> Result<(), Trouble> {
        let mut minute = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if minute.began.is_none_or(|began| began.elapsed() >= WINDOW) {
            *minute = Minute { began: Some(Instant::now()), counts: HashMap::new() };
        }
        let own = (asker.to_owned(), effort);
        let has_room = minute.counts.len() < MOST_COUNTED || minute.counts.contains_key(&own);
        let count = minute.counts.entry(if has_room { own } else { (String::new(), effort) }).or_default();
        *count = count.saturating_add(1);
        if *count > effort.most_in_a_minute() { Err(Trouble::TooOften) } else { Ok(()) }
    }
}
