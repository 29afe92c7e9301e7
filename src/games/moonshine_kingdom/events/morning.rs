//! The set-up, the Shadows and Sunset.

use serde::Serialize;

use super::super::city::{Borough, District};
use super::super::jobs::Job;
use super::super::pieces::{Crew, Mob, markers};
use super::clause;
use crate::engine::{Seat, Story, words};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Morning {
    Seated { seat: Seat, mob: Mob, home: Borough },
    Drafted { seat: Seat, face: u32, still: u32, brews: Vec<Brew>, split: Option<Brew> },
    Blowback { face: u32, still: u32, harmless: bool },
    Blasted { seat: Seat, district: District, lost: Crew },
    Took { seat: Seat, job: Job },
    Missed { seat: Seat },
    Dropped { seat: Seat, job: Job },
    Restocked { jobs: Vec<Job> },
    Mash { face: u32, harbormaster: Option<Seat> },
    Sunset { day: u32, order: Vec<Seat> },
}

#[derive(Serialize)]
pub struct Brew {
    pub district: District,
    pub moonshine: u32,
    /// Whether the supply ran out.
    pub short: bool,
}

impl Morning {
    pub(super) fn story(&self) -> Story {
        match self {
            Self::Seated { seat, mob, home } => Story::new(format!("{seat} leads the {mob}, from {home}.")).by(seat),
            Self::Drafted { seat, face, still, brews, split } => {
                let brewed = brewed(brews, split.as_ref());
                Story::new(format!("{seat} drafts a {face} for Still {still}, and brews {brewed}.")).by(seat)
            }
            Self::Blowback { face, still, harmless } => Story::new(format!(
                "The {face} is left over, so Blowback strikes Still {still}{}.",
                clause(*harmless, ", where nobody is working")
            )),
            Self::Blasted { seat, district, lost } => {
                let story = Story::new(format!("The Still in {district} blows up, and {seat} loses {lost}."));
                story.against([seat]).weight(if lost.boss { 60 } else { 20 }).headline(format!("Blast in {district}"))
            }
            Self::Took { seat, job } => {
                let (respect, stake) = (job.respect(), markers(job.stake()));
                Story::new(format!("{seat} stakes {stake} on the Job {job}, worth {respect} Respect."))
                    .by(seat)
                    .weight(10)
            }
            Self::Missed { seat } => {
                Story::new("You get no Job: those that you listed were taken first, or beyond your Reserves.").by(seat)
            }
            Self::Dropped { seat, job } => Story::new(format!("{seat} gives up the Job {job}.")).by(seat),
            Self::Restocked { jobs } => Story::new(format!("New in the Market: {}.", words::list(jobs))),
            Self::Mash { face, harbormaster: None } => Story::new(format!("Tomorrow's Mash is rolled: {face}.")),
            Self::Mash { face, harbormaster: Some(seat) } => {
                Story::new(format!("{seat}, as Harbormaster, sets tomorrow's Mash to {face}.")).by(seat)
            }
            Self::Sunset { day, order } => {
                Story::new(format!("The sun sets on Day {day}. The next order of play is {}.", words::list(order)))
            }
        }
    }
}

fn brewed(brews: &[Brew], split: Option<&Brew>) -> String {
    if brews.is_empty() {
        return "nothing".into();
    }
    let told = |brew: &Brew| format!("{} Moonshine in {}", brew.moonshine, brew.district);
    let all = words::list(brews.iter().map(told).chain(split.map(|split| told(split) + " by the Split")));
    all + clause(brews.iter().chain(split).any(|brew| brew.short), ", as the supply runs dry").as_str()
}
