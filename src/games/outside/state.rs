//! All that Turnpost knows of a game in play: who is in it, what the step is called, and which files the engine left.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::output::Results;
use crate::engine::{Options, Seat};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The hash of the listing of `state/`.
    pub files: Option<String>,
    /// The open step, which is 0 until the start.
    pub step: u32,
    pub title: Option<String>,
    pub length: Option<Duration>,
    pub seats: BTreeMap<Seat, Place>,
    /// If the step is not for everyone.
    pub awaiting: Option<Vec<Seat>>,
    pub scores: BTreeMap<Seat, f64>,
    pub winners: Option<Vec<Seat>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The engine hears of it at the next run.
    Joining(Options),
    Playing,
    /// Its player has resigned, and the engine hears of that at the next run.
    Resigning,
    /// The engine has heard so. It may yet get a new player.
    Vacant,
    /// The GM has taken it out, and the engine hears of that at the next run.
    Removed,
    Gone,
}

impl State {
    pub fn read(saved: &str) -> Result<Self, String> {
        let state: Self =
            serde_json::from_str(saved).map_err(|error| format!("The saved game is damaged: {error}."))?;
        // Their names become those of folders.
        state.seats.keys().try_for_each(|seat| Seat::parse(seat.as_str()).map(drop))?;
        Ok(state)
    }

    /// Opens the next step.
    pub fn take(&mut self, results: Results, files: String) {
        for (seat, place) in &mut self.seats {
            *place = match place {
                _ if results.gone.contains(seat) => Place::Gone,
                Place::Joining(_) | Place::Playing => Place::Playing,
                Place::Resigning | Place::Vacant => Place::Vacant,
                Place::Removed | Place::Gone => Place::Gone,
            };
        }
        // As the seats spell their names, and not as the adapter does.
        let spelt = |named: Vec<Seat>| self.seats.keys().filter(|seat| named.contains(seat)).cloned().collect();
        self.awaiting = results.awaiting.map(spelt);
        self.winners = results.winners.map(spelt);
        self.scores = results.scores.unwrap_or_else(|| std::mem::take(&mut self.scores));
        self.title = results.title;
        self.length = results.length.map(|length| length.0);
        self.files = Some(files);
        self.step += 1;
    }
}
