//! A map for the web page: its drawing, and for each place where it lies and what is known of it.

use serde::Serialize;

use super::Report;
use super::picture::{Area, Picture};
use super::variables::{PlaceInWords, named_board};
use crate::engine::board::Board;

#[derive(Serialize)]
pub struct Explorable {
    title: String,
    /// An `svg` element.
    drawing: String,
    size: [f32; 2],
    places: Vec<Spot>,
    key: Vec<String>,
}

#[derive(Serialize)]
struct Spot {
    area: Area,
    words: PlaceInWords,
    ground: Option<String>,
    /// The sides that are there without owning it.
    present: Vec<String>,
    changed: bool,
}

impl Explorable {
    /// The present, as the report's viewer knows it, with what `last_told` marked as changed.
    pub fn of_report(report: &Report, last_told: Option<&Board>) -> Option<Self> {
        let mut board = named_board(report);
        for (place, told) in board.places.iter_mut().zip(last_told.iter().flat_map(|told| &told.places)) {
            place.changed |= told.changed && told.name == place.name;
        }
        Self::of(board)
    }

    /// `None` for a board that is empty, or too large to draw.
    pub fn of(board: Board) -> Option<Self> {
        let picture = Picture::map(board)?;
        let board = picture.board()?;
        let drawing = picture.drawing();
        let spot = |(place, area): (&crate::engine::board::Place, Area)| Spot {
            area,
            words: PlaceInWords::new(board, place),
            ground: board.key.grounds.iter().find(|(ground, _)| *ground == place.ground).map(|it| it.1.clone()),
            present: board
                .factions
                .iter()
                .filter(|it| place.tokens.contains(&it.seat))
                .map(|it| it.name.clone())
                .collect(),
            changed: place.changed,
        };
        Some(Self {
            title: board.title.clone(),
            size: drawing.size,
            drawing: drawing.svg(),
            places: board.places.iter().zip(picture.areas()).map(spot).collect(),
            key: board.key.notes.clone(),
        })
    }
}
