//! What can be checked of the steps that an engine has run.

use std::collections::BTreeSet;

use super::Engine;
use super::state::State;
use super::tree::Tree;
use crate::engine::{Audience, Event, enclosure};

/// What a step came to.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    /// As it is saved.
    pub state: &'a str,
    pub events: &'a [Event],
}

impl Engine {
    /// Reads every file that a step left or sent.
    pub fn examine(&self, Outcome { state, events }: Outcome) -> Result<(), String> {
        self.tree_of(&State::read(state)?)?.examine(&|hash| self.file(hash))?;
        let mut sent = events.iter().flat_map(|event| enclosure::all_in(&event.story.text));
        sent.try_for_each(|file| self.file(&file.hash).map(drop).map_err(|why| format!("{}: {why}", file.name)))
    }

    /// The paths at which two runs of one step left different things.
    pub fn differences(&self, one: Outcome, other: Outcome) -> Result<Vec<String>, String> {
        let [ours, theirs] = [State::read(one.state)?, State::read(other.state)?];
        let in_state = self.tree_of(&ours)?.differences(&self.tree_of(&theirs)?);
        let mut paths: BTreeSet<String> = in_state.iter().map(|path| format!("state/{path}")).collect();
        if (State { files: None, ..ours }) != (State { files: None, ..theirs }) {
            paths.insert("out/result.json".into());
        }
        let is_unmatched = |event: &&Event| !one.events.contains(event) || !other.events.contains(event);
        paths.extend(one.events.iter().chain(other.events).filter(is_unmatched).map(Self::folder_of));
        Ok(paths.into_iter().collect())
    }

    /// Where the adapter left what an event holds.
    pub fn folder_of(event: &Event) -> String {
        match &event.audience {
            Audience::Public => "out/public".into(),
            Audience::Gm => "out/gm".into(),
            Audience::Seats(seats) => format!("out/seats/{}", crate::engine::words::list(seats)),
        }
    }

    /// Whether a saved game has anything in `state/`.
    pub fn has_files(&self, state: &str) -> Result<bool, String> {
        Ok(!self.tree_of(&State::read(state)?)?.differences(&Tree::default()).is_empty())
    }

    fn tree_of(&self, state: &State) -> Result<Tree, String> {
        state.files.as_ref().map_or_else(|| Ok(Tree::default()), |listing| Tree::load(listing, &|hash| self.file(hash)))
    }
}
