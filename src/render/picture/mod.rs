//! Maps and charts: kept as data, drawn as SVG, sent as PNG.

mod chart;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::engine::board::{Board, Faction};
use crate::engine::{facts, words};
pub use chart::Chart;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Picture {
    Map(Board),
    Chart(Chart),
}

impl Picture {
    /// A hash of the content, so that a picture is stored once however many documents show it.
    pub fn id(&self) -> String {
        hex::encode(&Sha256::digest(facts::json(self).to_string())[..12])
    }

    pub fn alt(&self) -> String {
        match self {
            Self::Map(board) => describe(board),
            Self::Chart(chart) => chart.describe(),
        }
    }
}

fn describe(board: &Board) -> String {
    let holding = |faction: &Faction| {
        let held = board.places.iter().filter(|place| place.owner.as_ref() == Some(&faction.seat));
        let names = words::list(held.map(|place| &place.name));
        (!names.is_empty()).then(|| format!(" {}: {names}.", faction.name))
    };
    format!("Map: {}.{}", board.title, board.factions.iter().filter_map(holding).collect::<String>())
}
