//! The public standings, with their movement.

use serde::Serialize;

use crate::engine::board::Board;
use crate::engine::{Plight, Seat, Standing};
use crate::render::Report;

#[derive(Serialize)]
pub struct Row {
    rank: usize,
    pub seat: Seat,
    pub name: String,
    /// What the game itself calls the seat.
    #[serde(skip)]
    pub games_name: String,
    /// Its name, with the seat that orders use if its player has named it.
    pub label: String,
    score: String,
    /// "+3", "-1", or empty.
    change: String,
    /// Places climbed.
    moved: isize,
    note: String,
    you: bool,
}

pub fn rows(report: &Report) -> Vec<Row> {
    let earlier = ranked(report.earlier.map(|earlier| earlier.standings()).unwrap_or_default());
    let row = |(rank, Standing { seat, name, score, note })| {
        let was = earlier.iter().find(|(_, was)| was.seat == seat);
        let change = was.map(|(_, was)| rounded(score - was.score)).filter(|change| *change != 0.0);
        // Nothing is gained when another seat falls to join those that are out.
        let was_out = report.earlier.is_some_and(|earlier| earlier.plight(&seat) == Some(Plight::Out));
        Row {
            moved: was.filter(|_| !was_out).and_then(|(was, _)| was.checked_signed_diff(rank)).unwrap_or(0),
            change: change.map(|change| format!("{change:+}")).unwrap_or_default(),
            score: rounded(score).to_string(),
            you: report.viewer.seat() == Some(&seat),
            games_name: name.clone(),
            label: String::new(),
            name: report.table.side(&seat).map_or(name, String::from),
            rank,
            seat,
            note,
        }
    };
    ranked(report.table.standings()).into_iter().map(row).map(Row::labelled).collect()
}

impl Row {
    fn is_renamed(&self) -> bool {
        self.name != self.games_name
    }

    fn labelled(self) -> Self {
        let label = if self.is_renamed() { format!("{} ({})", self.name, self.seat) } else { self.name.clone() };
        Self { label, ..self }
    }
}

/// Gives a picture's key the names that players gave their sides.
pub fn name_the_factions(board: &mut Board, rows: &[Row]) {
    for faction in &mut board.factions {
        if let Some(row) = rows.iter().find(|row| row.seat == faction.seat && row.is_renamed()) {
            faction.name.clone_from(&row.label);
        }
    }
}

/// What reports call a seat.
pub fn name(report: &Report, rows: &[Row], seat: &Seat) -> String {
    match rows.iter().find(|row| row.seat == *seat) {
        Some(row) => row.name.clone(),
        None if seat.is_gm() => "the GM".into(),
        None => report.table.side(seat).unwrap_or(seat.as_str()).into(),
    }
}

/// Neighbours with the same score share a rank.
pub fn ranked(standings: Vec<Standing>) -> Vec<(usize, Standing)> {
    let mut ranked: Vec<(usize, Standing)> = Vec::new();
    for (place, standing) in (1..).zip(standings) {
        let tie = ranked.last().filter(|(_, above)| above.score == standing.score);
        ranked.push((tie.map_or(place, |(rank, _)| *rank), standing));
    }
    ranked
}

/// To two places. Adding zero turns -0 into 0.
pub fn rounded(score: f64) -> f64 {
    (score * 100.0).round() / 100.0 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Viewer;
    use crate::games::Rulebook;
    use crate::render::rehearsal::Rehearsal;

    #[test]
    fn a_seat_that_is_out_gains_no_place_when_another_joins_it() {
        let rules = Rulebook::built_in("neo-city").unwrap().open().unwrap();
        let games: Vec<Rehearsal> = (3..=7).map(|seats| Rehearsal::play(&rules, seats).unwrap()).collect();
        let reports = games.iter().flat_map(|game| (1..).map_while(|step| game.report(step, Viewer::Public)));
        let mut raised = 0;
        for report in reports {
            let (earlier, rows) = (report.earlier.unwrap(), rows(&report));
            let out =
                ranked(earlier.standings()).into_iter().filter(|(_, it)| earlier.plight(&it.seat) == Some(Plight::Out));
            for (rank, was) in out {
                let row = rows.iter().find(|row| row.seat == was.seat).unwrap();
                raised += usize::from(row.rank < rank);
                assert_eq!(row.moved, 0);
            }
        }
        assert!(raised > 0);
    }
}
