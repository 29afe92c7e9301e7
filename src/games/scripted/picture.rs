//! The board as one viewer sees it: by the script's `draw`, or else from the facts.

use serde::Deserialize;
use serde_json::Value;

use super::Scripted;
use super::briefing::{entries, phrases};
use super::state;
use super::view::View;
use crate::engine::board::{Board, Faction, Ground};
use crate::engine::{Seat, facts};

const MOST_LINES: usize = 3;

/// What `draw` returns.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Drawn {
    #[serde(with = "facts::blank")]
    owner: Option<Seat>,
    lines: Vec<String>,
    tokens: Vec<Seat>,
    #[serde(with = "facts::blank")]
    badge: Option<String>,
    ground: Ground,
}

impl Scripted {
    pub fn picture(&self, view: &View) -> Result<Option<Board>, String> {
        let Some(chart) = &self.manifest.board else { return Ok(None) };
        let seats = state::seats(&view.seen);
        let mut board = chart.bare();
        let names: Vec<&str> = chart.names().collect();
        let all: Vec<Drawn> = match self.script.has("draw") {
            true => names.iter().map(|name| self.ask_draw(view, name, &seats)).collect::<Result<_, _>>()?,
            false => names.iter().map(|name| plainly(&view.seen, name, &seats)).collect(),
        };
        for (place, drawn) in board.places.iter_mut().zip(all) {
            place.lines = drawn.lines.into_iter().take(MOST_LINES).collect();
            (place.owner, place.tokens, place.badge, place.ground) =
                (drawn.owner, drawn.tokens, drawn.badge, drawn.ground);
        }
        board.factions = seats.into_iter().map(|seat| Faction { name: seat.to_string(), seat, color: None }).collect();
        Ok(Some(board))
    }

    fn ask_draw(&self, view: &View, place: &str, seats: &[Seat]) -> Result<Drawn, String> {
        let drawn: Drawn =
            self.script.ask("draw", &[&view.seen, &place.into()], "a map such as #{ owner: \"red\" }")?;
        self.known("draw", &[drawn.owner.as_slice(), &drawn.tokens].concat(), seats.to_vec())?;
        Ok(drawn)
    }
}

/// A place's `owner` colours it, its other facts are written on it, and a seat that is `at` it has a token there.
fn plainly(seen: &Value, place: &str, seats: &[Seat]) -> Drawn {
    let facts = &seen["places"][place];
    let is_here = |seat: &&Seat| seen["seats"][seat.as_str()]["at"] == place && !state::is_out(seen, seat);
    Drawn {
        owner: seats.iter().find(|seat| facts["owner"] == seat.as_str()).cloned(),
        lines: phrases(entries(facts).filter(|(key, _)| *key != "owner")),
        tokens: seats.iter().filter(is_here).cloned().collect(),
        ..Drawn::default()
    }
}
