//! Fights.

use std::fmt;

use serde::Serialize;

use super::super::city::District;
use super::super::pieces::{Barrels, Crew};
use super::super::plays::Way;
use super::hustle::by_way;
use super::{Cause, clause};
use crate::engine::{Seat, Story};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Combat {
    Invaded {
        seat: Seat, occupier: Seat, way: Way, from: District, to: District, crew: Crew, barrels: Barrels,
        defenders: Crew,
    },
    HeldFire { seat: Seat, district: District, by_default: bool },
    Ambushed { seat: Seat, invader: Seat, district: District, shots: Shots, killed: Crew },
    Folded { seat: Seat, district: District, crew: Crew, refuge: District },
    Fired {
        seat: Seat, occupier: Seat, district: District, aimed: bool, attack: Shots, killed: Crew, defence: Shots,
        lost: Crew,
    },
    Plundered {
        seat: Seat, occupier: Seat, district: District, attack: Shots, stolen: Barrels, defence: Shots, lost: Crew,
    },
    Torched { seat: Seat, occupier: Seat, district: District },
    Withdrew {
        seat: Seat, occupier: Seat, district: District, to: District, crew: Crew, carried: Barrels, left: Barrels,
        fell_back: Option<Cause>,
    },
    WipedOut { seat: Seat, occupier: Seat, district: District, left: Barrels, defenders: Crew },
    Seized { seat: Seat, occupier: Seat, district: District, loot: Barrels, safehouse: Option<Fate> },
}

/// What became of a Safehouse that was Seized.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    TakenOver,
    Razed,
}

/// One side's roll.
#[derive(Serialize)]
pub struct Shots {
    pub faces: Vec<u32>,
    pub hits_on: u32,
}

impl Shots {
    pub fn hits(&self) -> u32 {
        self.faces.iter().filter(|face| **face >= self.hits_on).count() as u32
    }
}

impl fmt::Display for Shots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faces: Vec<String> = self.faces.iter().map(u32::to_string).collect();
        write!(f, "(dice: {}; each hits on {} or more)", faces.join(", "), self.hits_on)
    }
}

fn gunplay(text: String, seat: &Seat, district: District, fallen: &[&Crew]) -> Story {
    match fallen.iter().any(|crew| crew.boss) {
        true => Story::new(text).by(seat).weight(70).headline(format!("Boss gunned down in {district}")),
        false => Story::new(text).by(seat).weight(28).headline(format!("Gunfire in {district}")),
    }
}

impl Combat {
    pub(super) fn story(&self) -> Story {
        match self {
            Self::Invaded { seat, occupier, way, from, to, crew, barrels, defenders } => {
                let guard = if defenders.is_empty() { "only a Safehouse".into() } else { defenders.to_string() };
                let (way, party) = (by_way(*way), crew.with(*barrels));
                let text = format!("{seat} invades {to} from {from}{way} with {party}. {occupier} has {guard} there.");
                Story::new(text).by(seat).against([occupier]).weight(25)
            }
            Self::HeldFire { seat, district, by_default } => {
                let aside = if *by_default { Cause::Silence } else { Cause::Order }.aside();
                Story::new(format!("{seat}{aside} Holds Fire in {district}.")).by(seat)
            }
            Self::Ambushed { seat, invader, district, shots, killed } => {
                let text = format!("{seat} Ambushes {invader} in {district} {shots} and kills {killed}.");
                gunplay(text, seat, *district, &[killed])
            }
            Self::Folded { seat, district, crew, refuge } => {
                Story::new(format!("{seat} Folds, and flees {district} for {refuge} with {crew}.")).by(seat).weight(10)
            }
            Self::Fired { seat, occupier, district, aimed, attack, killed, defence, lost } => {
                let verb = if *aimed { "tries a Hit" } else { "Opens Fire" };
                let reply = format!("{occupier} fires back {defence} and kills {lost}");
                let text = format!("{seat} {verb} in {district} {attack} and kills {killed}. {reply}.");
                gunplay(text, seat, *district, &[killed, lost])
            }
            Self::Plundered { seat, occupier, district, attack, stolen, defence, lost } => {
                let reply = format!("{occupier} fires back {defence} and kills {lost}");
                let text = format!("{seat} Plunders {district} {attack} and steals {stolen}. {reply}.");
                gunplay(text, seat, *district, &[lost])
            }
            Self::Torched { seat, occupier, district } => {
                let story =
                    Story::new(format!("{seat} gives up a Runner to Torch {occupier}'s Safehouse in {district}."));
                story.by(seat).against([occupier]).weight(58).headline(format!("Safehouse ablaze in {district}"))
            }
            Self::Withdrew { seat, occupier, district, to, crew, carried, left, fell_back } => {
                let verb = fell_back.map_or(" Advances".into(), |cause| format!("{} Falls Back", cause.aside()));
                let (party, left) = (crew.with(*carried), clause(!left.is_empty(), format!(", leaving {left}")));
                let text = format!("{seat}{verb} to {to} with {party}{left}. {occupier} keeps {district}.");
                Story::new(text).by(seat).against([occupier]).weight(12)
            }
            Self::WipedOut { seat, occupier, district, left, defenders } => {
                let also = clause(defenders.is_empty(), format!(" So is {occupier}'s."));
                let left = clause(!left.is_empty(), format!(", leaving {left}"));
                let story = Story::new(format!("{seat}'s crew is wiped out in {district}{left}.{also}"));
                story.against([seat, occupier]).weight(45).headline(format!("Bloodbath in {district}"))
            }
            Self::Seized { seat, occupier, district, loot, safehouse } => {
                let (weight, house) = match safehouse {
                    Some(Fate::TakenOver) => (65, ", and takes over the Safehouse"),
                    Some(Fate::Razed) => (65, ", and razes the Safehouse"),
                    None => (50, ""),
                };
                let loot = clause(!loot.is_empty(), format!(", with {loot}"));
                let story = Story::new(format!("{seat} Seizes {district} from {occupier}{loot}{house}."));
                story.by(seat).against([occupier]).weight(weight).headline(format!("{seat} seizes {district}"))
            }
        }
    }
}
