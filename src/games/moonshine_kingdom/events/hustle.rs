//! Plays that start no fight.

use serde::Serialize;

use super::super::city::District;
use super::super::jobs::Job;
use super::super::pieces::{self, Barrels, Crew, dollars};
use super::super::plays::Way;
use super::{Cause, clause};
use crate::engine::{Seat, Story, words};

/// A sale from this many barrels makes a headline.
const BIG_SALE: u32 = 4;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Hustle {
    Went { seat: Seat, way: Way, from: District, to: District, crew: Crew, barrels: Barrels, rival: Option<Seat> },
    Sold { seat: Seat, district: District, barrels: Barrels, cash: u64 },
    Kickback { seat: Seat, markers: u32 },
    Traded { seat: Seat, district: District, swapped: u32, rum: u32 },
    Borrowed { seat: Seat, cash: u64 },
    Repaid { seat: Seat, price: u64 },
    Bribed { seat: Seat, price: u64, influence: u32, nod: bool },
    Recruited { seat: Seat, district: District, runners: u32, price: u64 },
    Secured { seat: Seat, district: District, price: u64 },
    Rose { seat: Seat, district: District },
    Extorted { seat: Seat, districts: usize, cash: u64 },
    Collected { seat: Seat, cash: u64 },
    LaidLow { seat: Seat, cash: u64, cause: Cause },
    Completed { seat: Seat, job: Job, respect: i64 },
    Failed { seat: Seat, line: String, why: String, dropped: Vec<String> },
}

pub(super) fn by_way(way: Way) -> &'static str {
    match way {
        Way::Move => "",
        Way::Stealth => " by stealth",
        Way::Skiff => " by skiff",
        Way::Tunnel => " by tunnel",
    }
}

fn did(seat: &Seat, weight: u8, deed: String) -> Story {
    Story::new(format!("{seat} {deed}.")).by(seat).weight(weight)
}

impl Hustle {
    pub(super) fn story(&self) -> Story {
        match self {
            Self::Went { seat, way, from, to, crew, barrels, rival } => {
                let gift =
                    rival.as_ref().map(|rival| format!(", which puts them in {rival}'s hands")).unwrap_or_default();
                let (party, way) = (crew.with(*barrels), by_way(*way));
                did(seat, 3, format!("moves {party} from {from} to {to}{way}{gift}")).against(rival)
            }
            Self::Sold { seat, district, barrels, cash } => {
                let weight = if barrels.total() < BIG_SALE { 15 } else { 30 };
                let story = did(seat, weight, format!("sells {barrels} in {district} for {}", dollars(*cash)));
                story.headline(format!("The liquor flows in {district}"))
            }
            Self::Kickback { seat, markers } => {
                did(seat, 0, format!("gets {} back in Kickbacks", pieces::markers(*markers)))
            }
            Self::Traded { seat, district, swapped, rum } => {
                did(seat, 5, format!("trades {swapped} Moonshine for {rum} Rum in {district}"))
            }
            Self::Borrowed { seat, cash } => did(seat, 10, format!("borrows {} and takes a Mark", dollars(*cash))),
            Self::Repaid { seat, price } => did(seat, 10, format!("pays {} to clear a Mark", dollars(*price))),
            Self::Bribed { seat, price, influence, nod } => {
                let bribe = format!("pays a bribe of {}, and now has {influence} Influence", dollars(*price));
                match nod {
                    true => did(seat, 85, bribe + " and the Nod").headline(format!("{seat} gets the Nod")),
                    false => did(seat, 35, bribe).headline(format!("{seat} buys a friend at City Hall")),
                }
            }
            Self::Recruited { seat, district, runners, price } => {
                did(seat, 8, format!("hires {} in {district} for {}", words::count(runners, "Runner"), dollars(*price)))
            }
            Self::Secured { seat, district, price } => {
                did(seat, 8, format!("pays {} to put the Safehouse in {district}", dollars(*price)))
            }
            Self::Rose { seat, district } => {
                did(seat, 30, format!("has a new Boss, in {district}")).headline(format!("A new Boss in {district}"))
            }
            Self::Extorted { seat, districts, cash } => {
                did(seat, 6, format!("extorts {} from {}", dollars(*cash), words::count(districts, "District")))
            }
            Self::Collected { seat, cash } => did(seat, 0, format!("collects {}", dollars(*cash))),
            Self::LaidLow { seat, cash, cause } => {
                let collected = clause(*cash > 0, format!(" and collects {}", dollars(*cash)));
                Story::new(format!("{seat}{} Lays Low{collected}.", cause.aside())).by(seat)
            }
            Self::Completed { seat, job, respect } => {
                let deed = format!("completes the Job {job} for {} Respect, and now has {respect}", job.respect());
                did(seat, 35 + 8 * job.respect() as u8, deed).headline(format!("{seat} pulls off the {job} Job"))
            }
            Self::Failed { seat, line, why, dropped } => {
                let rest = format!(" The rest of your queue was dropped: {}.", dropped.join("; "));
                let rest = clause(!dropped.is_empty(), rest);
                Story::new(format!("Your order '{line}' failed, and cost nothing. {why}{rest}")).against([seat])
            }
        }
    }
}
