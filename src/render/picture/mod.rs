//! Maps and charts: kept as data, drawn as SVG, sent as PNG. Nothing is drawn until a PNG is asked for.

mod canvas;
mod chart;
mod easel;
mod font;
mod legend;
mod livery;
mod map;
mod raster;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::engine::board::Board;
pub use canvas::Drawing;
pub use chart::Chart;
pub use easel::Easel;
pub use map::Area;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Picture {
    Map(Board),
    /// Sharp enough to zoom into.
    LargeMap(Board),
    Chart(Chart),
}

impl Picture {
    /// `None` for a board that is empty, or too large to draw.
    pub fn map(board: Board) -> Option<Self> {
        map::is_drawable(&board).then_some(Self::Map(board))
    }

    pub fn large_map(board: Board) -> Option<Self> {
        map::is_drawable(&board).then_some(Self::LargeMap(board))
    }

    /// A hash of the content, so that a picture is stored once however many documents show it.
    pub fn id(&self) -> String {
        hex::encode(&Sha256::digest(serde_json::to_vec(self).unwrap_or_default())[..12])
    }

    pub fn alt(&self) -> String {
        match self {
            Self::Map(board) | Self::LargeMap(board) => map::describe(board),
            Self::Chart(chart) => chart.describe(),
        }
    }

    pub fn png(&self) -> anyhow::Result<Vec<u8>> {
        easel::draw(self)
    }

    pub fn board(&self) -> Option<&Board> {
        if let Self::Map(board) | Self::LargeMap(board) = self { Some(board) } else { None }
    }

    /// Where each place of a map is drawn.
    pub fn areas(&self) -> Vec<Area> {
        self.board().map(map::areas).unwrap_or_default()
    }

    pub fn svg(&self) -> String {
        self.drawing().svg()
    }

    pub(super) fn drawing(&self) -> Drawing {
        match self {
            Self::Map(board) | Self::LargeMap(board) => map::draw(board),
            Self::Chart(chart) => chart.draw(),
        }
    }
}
