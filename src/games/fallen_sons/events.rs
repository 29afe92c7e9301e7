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
    /// A seat of `None` is the locals. `holds` is how many territories the taker now has.
    Taken {
        place: &'a Place,
        is_position: bool,
        by: Option<&'a Seat>,
        from: Option<&'a Seat>,
        holds: usize,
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
            Self::Taken { place, by: None, from, .. } => {
                let text = format!("Locals drove {} out of {place}, which is neutral again.", words::list(from));
                Story::new(text).weight(65).headline(format!("Uprising in {place}")).against(from)
            }
            Self::Taken { place, is_position: true, by: Some(by), from, .. } => {
                let loser = from.map_or("its guards", Seat::as_str);
                Story::new(format!("{by} stormed the {place}, and took it from {loser}."))
                    .weight(20)
                    .by(by)
                    .against(from)
            }
            Self::Taken { place, by: Some(by), from, holds, .. } => {
                let (loser, held) =
                    (from.map_or("the locals", Seat::as_str), words::count_of(holds, "territory", "territories"));
                let story =
                    Story::new(format!("{by} took {place} from {loser}, and now has {held}.")).by(by).against(from);
                // The nearer the taker is to winning, the bigger the news.
                let reach = holds.min(15) as u8;
                match from {
                    Some(from) => story.weight(50 + reach).headline(format!("{from} loses {place} to {by}")),
                    None => story.weight(30 + reach).headline(format!("{by} spreads to {held}")),
                }
            }
            Self::Captured { captive, captor, free_turn } => {
                let story =
                    Story::new(format!("{captor} captured {captive}. The captivity lasts until turn {free_turn}."));
                story.weight(80).headline(format!("{captive} in {captor}'s hands")).by(captor).against([captive])
            }
            Self::Freed(seat) => Story::new(format!("{seat} went free.")).weight(25).by(seat),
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
