//! How a player leaves, and how the game ends.

use serde::Serialize;

use crate::engine::{Seat, Story};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ending {
    Resigned { seat: Seat },
    Crowned { seat: Seat, day: u32 },
    Outlasted { seat: Seat, day: u32, respect: i64 },
}

impl Ending {
    pub(super) fn story(&self) -> Story {
        match self {
            Self::Resigned { seat } => {
                let story = Story::new(format!("{seat} leaves the game. The pieces stay, and take every default."));
                story.by(seat).weight(60).headline(format!("{seat} leaves town"))
            }
            Self::Crowned { seat, day } => {
                let story = Story::new(format!("On Day {day}, {seat} takes the Crown of New York and wins."));
                story.by(seat).weight(100).headline(format!("{seat} takes the Crown"))
            }
            Self::Outlasted { seat, day, respect } => {
                let text = format!(
                    "The sun sets on Day {day}, the last, with nobody crowned. {seat} wins with {respect} Respect."
                );
                Story::new(text).by(seat).weight(100).headline(format!("{seat} rules New York"))
            }
        }
    }
}
