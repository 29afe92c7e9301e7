//! Scores over time.

use serde::{Deserialize, Serialize};

use crate::engine::board::{Board, Faction};
use crate::engine::{Standing, words};
use crate::render::Report;

/// With fewer, the standings say it all.
const FEWEST_POINTS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// The title of the last step shown.
    until: String,
    factions: Vec<Faction>,
    /// For each faction, its score at the start and at each digest since.
    scores: Vec<Vec<f64>>,
}

impl Chart {
    /// The factions come from the board if there is one, so that both pictures colour them alike.
    pub fn new(report: &Report, board: Option<&Board>) -> Option<Self> {
        let (_, latest) = report.scores.last().filter(|_| report.scores.len() >= FEWEST_POINTS)?;
        let factions = board.map(|board| board.factions.clone()).filter(|factions| !factions.is_empty());
        let factions = factions.unwrap_or_else(|| {
            let faction = |row: &Standing| Faction { seat: row.seat.clone(), name: row.name.clone(), color: None };
            let mut factions: Vec<Faction> = latest.iter().map(faction).collect();
            factions.sort_by(|a, b| a.seat.cmp(&b.seat));
            factions
        });
        let line = |faction: &Faction| -> Vec<f64> {
            let score = |rows: &[Standing]| rows.iter().find(|row| row.seat == faction.seat).map(|row| row.score);
            report.scores.iter().map(|(_, rows)| score(rows).filter(|score| score.is_finite()).unwrap_or(0.0)).collect()
        };
        let scores: Vec<Vec<f64>> = factions.iter().map(line).collect();
        let until = report.chapters.last()?.title.clone();
        scores.iter().flatten().any(|score| *score != 0.0).then_some(Self { until, factions, scores })
    }

    pub fn describe(&self) -> String {
        let names = words::list(self.factions.iter().map(|faction| &faction.name));
        format!("Chart: the scores of {names}, from the start to {}.", self.until)
    }
}
