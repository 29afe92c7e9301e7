//! What is told of a week, arranged so that a sheet can give it day by day.

use serde::Serialize;

use super::terms::Place;
use crate::engine::{Seat, Story, words};

#[derive(Serialize)]
pub struct Event {
    /// The heading that it goes under: "Day 3".
    pub when: String,
    pub topic: Topic,
    /// The reader's own order that it reports on, without any free text.
    pub order: Option<String>,
    #[serde(skip)]
    pub story: Story,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    /// The reader's own orders and affairs.
    Own,
    /// Done to the reader.
    Against,
    /// What the reader's spies and lookouts report.
    Intelligence,
    News,
    /// For the GM alone.
    Initiative,
}

#[derive(Clone, Copy)]
pub enum When {
    Start,
    Day(u64),
    End,
}

impl When {
    pub fn heading(self) -> String {
        match self {
            Self::Start => "Before day 1".into(),
            Self::Day(day) => format!("Day {day}"),
            Self::End => "The week's end".into(),
        }
    }
}

/// All that is public (12).
pub enum News<'a> {
    /// A seat of `None` is the locals.
    Taken {
        place: &'a Place,
        is_position: bool,
        by: Option<&'a Seat>,
        from: Option<&'a Seat>,
    },
    Captured {
        captive: &'a Seat,
        captor: &'a Seat,
        free_turn: u64,
    },
    Freed(&'a Seat),
    Resigned(&'a Seat),
    Over {
        winners: &'a [Seat],
        score: u64,
        by_conquest: bool,
    },
}

impl News<'_> {
    pub fn at(self, when: When) -> Event {
        Event { when: when.heading(), topic: Topic::News, order: None, story: self.story() }
    }

    fn story(self) -> Story {
        match self {
            Self::Taken { place, is_position, by, from } => {
                let name = if is_position { format!("the {place}") } else { place.to_string() };
                let (text, headline, weight) = match (by, from) {
                    (Some(by), Some(from)) => {
                        (format!("{by} took {name} from {from}."), format!("{from} loses {name} to {by}"), 60)
                    }
                    (Some(by), None) => {
                        (format!("{by} took {name} from the locals."), format!("{by} takes {name}"), 30)
                    }
                    (None, _) => {
                        let text = format!("Locals drove {} out of {name}, which is neutral again.", words::list(from));
                        (text, format!("Uprising in {name}"), 65)
                    }
                };
                let weight = if is_position { weight / 2 } else { weight };
                Story { by: by.cloned(), ..Story::new(text).weight(weight).headline(headline).against(from) }
            }
            Self::Captured { captive, captor, free_turn } => {
                let story = Story::new(format!("{captor} captured {captive}, who is held until turn {free_turn}."));
                story.weight(80).headline(format!("{captive} in {captor}'s hands")).by(captor).against([captive])
            }
            Self::Freed(seat) => Story::new(format!("{seat} is free again.")).weight(25).by(seat),
            Self::Resigned(seat) => {
                Story::new(format!("{seat} has left the game. The gang holds its ground, but does nothing.")).weight(40)
            }
            Self::Over { winners: [], .. } => Story::new("The game is over, and nobody is left to win it.").weight(100),
            Self::Over { winners, score, by_conquest } => {
                let cause = if by_conquest { "The city has fallen" } else { "The last week is over" };
                let wins = if winners.len() == 1 { "wins" } else { "share the win" };
                let text = format!("{cause}: {} {wins}, with a score of {score}.", words::list(winners));
                Story::new(text).weight(100).headline(format!("The city belongs to {}", words::list(winners)))
            }
        }
    }
}
