//! What came of a form, kept for the moment between its redirect and the page that shows it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

const LIFE: Duration = Duration::from_mins(2);
const MOST: usize = 100;

#[derive(Default, Serialize)]
pub struct Note {
    pub form: String,
    pub said: Option<Said>,
    /// What the form held, if it is to be shown again. Each name is the form's, an underscore and the field's.
    pub typed: BTreeMap<String, String>,
}

#[derive(Serialize)]
pub struct Said {
    pub subject: String,
    pub html: String,
    pub went_well: bool,
    /// The page itself shows all that it says.
    pub is_folded: bool,
    pub lost_files: bool,
    pub question: Option<u32>,
}

struct Kept {
    session: String,
    page: String,
    since: Instant,
    note: Note,
}

#[derive(Default)]
pub struct Notes(Mutex<VecDeque<Kept>>);

impl Notes {
    pub fn keep(&self, session: &str, page: &str, note: Note) {
        let mut notes = self.fresh();
        notes.retain(|kept| kept.session != session || kept.page != page);
        notes.truncate(MOST - 1);
        notes.push_front(Kept { session: session.into(), page: page.into(), since: Instant::now(), note });
    }

    pub fn take(&self, session: &str, page: &str) -> Option<Note> {
        let mut notes = self.fresh();
        let place = notes.iter().position(|kept| kept.session == session && kept.page == page)?;
        notes.remove(place).map(|kept| kept.note)
    }

    fn fresh(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        let mut notes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        notes.retain(|kept| kept.since.elapsed() < LIFE);
        notes
    }
}
