//! The answer to `map`: the picture, large, and the same in words for those who see no pictures.

use serde::Serialize;

use super::{Figure, standings};
use crate::engine::board::{Board, Place, Tie};
use crate::render::{Picture, Report};

#[derive(Serialize)]
pub struct AtlasVariables<'a> {
    game: &'a str,
    map: Option<Figure>,
    places: Vec<PlaceInWords>,
    /// The notes of the picture's key.
    key: Vec<String>,
}

#[derive(Serialize)]
pub struct PlaceInWords {
    name: String,
    region: Option<String>,
    owner: Option<String>,
    details: Vec<String>,
    borders: Vec<String>,
}

impl<'a> AtlasVariables<'a> {
    pub fn new(report: &'a Report) -> Self {
        let board = named_board(report);
        Self {
            game: report.game,
            places: board.places.iter().map(|place| PlaceInWords::new(&board, place)).collect(),
            key: board.key.notes.clone(),
            map: Picture::large_map(board).map(Figure::of),
        }
    }

    pub fn into_pictures(self) -> Vec<Picture> {
        self.map.into_iter().map(|figure| figure.picture).collect()
    }
}

impl PlaceInWords {
    pub fn new(board: &Board, place: &Place) -> Self {
        let borders = board.links.iter().filter(|link| link.tie == Tie::Border);
        let ends = borders.flat_map(|link| [(&link.from, &link.to), (&link.to, &link.from)]);
        let linked = ends.filter(|(near, _)| **near == place.name).map(|(_, far)| far);
        let touches = |other: &&Place| other.name != place.name && board.shape.touches(place.at, other.at);
        let touching: Vec<&String> = board.places.iter().filter(touches).map(|other| &other.name).collect();
        let linked = linked.filter(|name| !touching.contains(name));
        let owner = board.factions.iter().find(|faction| place.owner.as_ref() == Some(&faction.seat));
        Self {
            name: place.name.clone(),
            region: place.region.clone(),
            owner: owner.map(|faction| faction.name.clone()),
            details: place.badge.iter().chain(&place.lines).cloned().collect(),
            borders: touching.iter().copied().chain(linked).cloned().collect(),
        }
    }
}

/// The board as the report's viewer knows it, with each side under the name that reports give it.
pub fn named_board(report: &Report) -> Board {
    let mut board = report.table.model().ok().and_then(|model| model.board(&report.viewer)).unwrap_or_default();
    standings::name_the_factions(&mut board, &standings::rows(report));
    board
}
