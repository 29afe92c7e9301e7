//! What came of many games between bots.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::engine::play::{Period, Played};
use crate::engine::{Plight, Seat};

/// A game of more periods than this has its seats' falls shown in groups.
const MOST_ROWS: usize = 12;

#[derive(Default, Serialize)]
pub struct Tally {
    games: u64,
    finished: u64,
    steps: u64,
    pub seconds: f64,
    wins: BTreeMap<Seat, u64>,
    /// In all the games together.
    seats: u64,
    roles: BTreeMap<String, Record>,
    endings: BTreeMap<&'static str, u64>,
    falls: BTreeMap<Plight, Falls>,
}

#[derive(Default, Serialize)]
struct Record {
    seats: u64,
    /// The games that a seat of this role won or shared.
    wins: u64,
}

/// How many seats first fell in each period.
#[derive(Default)]
struct Falls(BTreeMap<Period, u64>);

impl Serialize for Falls {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = |(period, seats): (&Period, &u64)| serde_json::json!({ "when": period.title, "seats": seats });
        serializer.collect_seq(self.0.iter().map(entry))
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:5.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

impl Tally {
    pub fn count(&mut self, played: Played) {
        self.games += 1;
        self.finished += u64::from(played.winners.is_some());
        self.steps += u64::from(played.steps);
        self.seats += played.seats as u64;
        let winners = played.winners.unwrap_or_default();
        for role in played.roles.values() {
            self.roles.entry(role.clone()).or_default().seats += 1;
        }
        for (role, record) in &mut self.roles {
            record.wins += u64::from(winners.iter().any(|winner| played.roles.get(winner) == Some(role)));
        }
        for winner in winners {
            *self.wins.entry(winner).or_default() += 1;
        }
        if let Some(ending) = played.ending {
            *self.endings.entry(ending).or_default() += 1;
        }
        for ((plight, _), period) in played.falls {
            *self.falls.entry(plight).or_default().0.entry(period).or_default() += 1;
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let Self { games, finished, steps, seconds, .. } = self;
        let mut lines = vec![format!("{finished} of {games} games finished, in {steps} steps and {seconds:.2} s.")];
        lines
            .extend(self.wins.iter().map(|(seat, wins)| format!("{seat:12} {wins:6} wins {}", percent(*wins, *games))));
        let width = self.roles.keys().map(String::len).fold(12, usize::max);
        let role = |(role, Record { seats, wins }): (&String, &Record)| {
            format!(
                "{role:width$} {wins:6} wins {}, with {} of the seats",
                percent(*wins, *games),
                percent(*seats, self.seats)
            )
        };
        let ending =
            |(ending, count): (&&str, &u64)| format!("{ending:12} {count:6} games {}", percent(*count, *games));
        let mut sections = vec![
            ("Wins by role", self.roles.iter().map(role).collect::<Vec<_>>()),
            ("How the games ended", self.endings.iter().map(ending).collect()),
        ];
        for (plight, falls) in &self.falls {
            let heading = match plight {
                Plight::Landless => "Seats that had been left with no ground, by the end of",
                Plight::Out => "Seats that were out, by the end of",
            };
            sections.push((heading, falls.rows(self.seats)));
        }
        for (heading, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
            lines.push(format!("\n{heading}"));
            lines.extend(rows);
        }
        lines
    }
}

impl Falls {
    /// Running totals.
    fn rows(&self, seats: u64) -> Vec<String> {
        let periods: Vec<(&Period, &u64)> = self.0.iter().collect();
        let mut fallen = 0;
        let row = |group: &[(&Period, &u64)]| {
            fallen += group.iter().map(|(_, seats)| **seats).sum::<u64>();
            Some(format!("{:12} {fallen:6} seats {}", group.last()?.0.title, percent(fallen, seats)))
        };
        periods.chunks(periods.len().div_ceil(MOST_ROWS).max(1)).filter_map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::facts;

    #[test]
    fn a_role_wins_a_game_once_however_many_of_it_share_the_win() {
        let [red, blue, green] = ["red", "blue", "green"].map(Seat::new);
        let roles = [(&red, "trading"), (&blue, "trading"), (&green, "warring")];
        let mut tally = Tally::default();
        tally.count(Played {
            steps: 9,
            winners: Some(vec![red.clone(), blue.clone()]),
            ending: Some("last day"),
            seats: 3,
            roles: roles.map(|(seat, role)| (seat.clone(), role.into())).into(),
            falls: [((Plight::Out, green.clone()), Period { number: 4, title: "Day 4".into() })].into(),
        });
        let json = facts::json(&tally);
        assert_eq!(json["roles"], json!({"trading": {"seats": 2, "wins": 1}, "warring": {"seats": 1, "wins": 0}}));
        assert_eq!(json["endings"], json!({"last day": 1}));
        assert_eq!(json["falls"], json!({"out": [{"when": "Day 4", "seats": 1}]}));
        assert_eq!(tally.lines().last().unwrap(), "Day 4             1 seats  33.3%");
    }
}
