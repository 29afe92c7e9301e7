//! The journal as one viewer may know it.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::Value;

use super::Voices;
use crate::engine::{Audience, Event, Filed, Roll, Seat, Secrecy, Seed, Step, Viewer};
use crate::render::{Chapter, Report};

/// How many turning points tell the story of a game.
const TURNING_POINTS: usize = 12;

#[derive(Clone, Serialize)]
pub struct SeenEvent<'a> {
    step: u32,
    step_title: &'a str,
    pub text: String,
    weight: u8,
    pub headline: Option<String>,
    public: bool,
    yours: bool,
    against_you: bool,
    /// These two are filled in only for a public event.
    by: Option<&'a Seat>,
    against: &'a [Seat],
    detail: &'a Value,
}

#[derive(Serialize)]
pub struct SeenChapter<'a> {
    step: u32,
    pub title: &'a str,
    orders: Vec<String>,
    pub rolls: Vec<&'a Roll>,
    pub seed: Option<Seed>,
    pub seed_hash: String,
}

impl<'a> SeenEvent<'a> {
    fn new(chapter: &'a Chapter, event: &'a Event, viewer: &Viewer, voices: &Voices) -> Self {
        let Event { audience, story, detail } = event;
        let public = *audience == Audience::Public;
        let is_viewer = |seat: &Seat| Viewer::of(seat) == *viewer;
        Self {
            step: chapter.number,
            step_title: &chapter.title,
            text: voices.story.retell(&story.text),
            weight: story.weight,
            headline: story.headline.as_ref().map(|headline| voices.headline.retell(headline)),
            public,
            yours: *audience == Audience::Gm || story.by.as_ref().is_some_and(is_viewer),
            against_you: story.against.iter().any(is_viewer),
            by: story.by.as_ref().filter(|_| public),
            against: if public { &story.against } else { &[] },
            detail,
        }
    }
}

fn seen<'a>(chapter: &'a Chapter, viewer: &Viewer, voices: &Voices) -> Vec<SeenEvent<'a>> {
    let audible = chapter.events.iter().filter(|event| event.audience.includes(viewer));
    audible.map(|event| SeenEvent::new(chapter, event, viewer, voices)).collect()
}

pub fn events<'a>(chapters: &'a [Chapter], viewer: &Viewer, voices: &Voices) -> Vec<SeenEvent<'a>> {
    chapters.iter().flat_map(|chapter| seen(chapter, viewer, voices)).collect()
}

/// The public events that have news value, weightiest first, but led by the weightiest that has a headline.
pub fn news<'a>(events: &[SeenEvent<'a>]) -> Vec<SeenEvent<'a>> {
    let mut news: Vec<SeenEvent> = events.iter().filter(|event| event.public && event.weight > 0).cloned().collect();
    news.sort_by_key(|event| Reverse(event.weight));
    if let Some(lead) = news.iter().position(|event| event.headline.is_some()) {
        news[..=lead].rotate_right(1);
    }
    news
}

/// The biggest of the steps' leading stories, in the order that they happened.
pub fn history<'a>(report: &'a Report, voices: &Voices) -> Vec<SeenEvent<'a>> {
    let lead = |chapter| news(&seen(chapter, &Viewer::Public, voices)).into_iter().next();
    let mut leads: Vec<SeenEvent> = report.past.iter().chain(report.chapters).filter_map(lead).collect();
    leads.sort_by_key(|event| Reverse((event.weight, event.step)));
    leads.truncate(TURNING_POINTS);
    leads.sort_by_key(|event| event.step);
    leads
}

pub fn title(chapters: &[Chapter]) -> String {
    match chapters {
        [first, .., last] if Step::period(&first.title) != Step::period(&last.title) => {
            format!("{} to {}", first.title, last.title)
        }
        // "Day 3: morning" to "Day 3: claims" is just "Day 3".
        [first, .., last] if first.title != last.title => Step::period(&last.title).into(),
        [.., last] => last.title.clone(),
        [] => "The game so far".into(),
    }
}

pub fn chapters<'a>(report: &Report, chapters: impl IntoIterator<Item = &'a Chapter>) -> Vec<SeenChapter<'a>> {
    let is_over = report.table.winners().is_some();
    let revealed = report.table.rules().about().secrecy == Secrecy::Open || is_over;
    let unmasked = is_over && report.table.rules().about().secrecy == Secrecy::Hidden;
    let see = |chapter: &'a Chapter| {
        let own = chapter.filing.iter().find(|(seat, _)| Viewer::of(seat) == report.viewer);
        SeenChapter {
            step: chapter.number,
            title: &chapter.title,
            orders: own.map(|(_, orders)| Filed::lines(orders)).unwrap_or_default(),
            rolls: chapter.rolls.iter().filter(|roll| roll.public || unmasked).collect(),
            seed: revealed.then_some(chapter.seed),
            seed_hash: chapter.seed.hash(),
        }
    };
    chapters.into_iter().map(see).collect()
}

/// The earlier steps whose seeds were secret until the game ended. One that rolled no die has nothing to prove.
pub fn unsealed<'a>(report: &'a Report) -> Vec<SeenChapter<'a>> {
    let now_told = report.table.rules().about().secrecy == Secrecy::Hidden && report.table.winners().is_some();
    chapters(report, report.past.iter().filter(|chapter| now_told && !chapter.rolls.is_empty()))
}
