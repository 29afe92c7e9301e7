//! What templates and bots are given. Every fact is public, so a seat's view adds only its own prices and odds.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::NeoCity;
use super::position::Position;
use super::prospects::Prospects;
use super::roster::Roster;
use super::state::City;
use crate::engine::{Seat, Standing, words};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Bots read the city itself. The tables for templates are worked out only when it is serialised.
pub struct View {
    pub game: NeoCity,
    pub city: City,
    pub seat: Option<Seat>,
}

#[derive(Serialize)]
struct Page<'a> {
    turn: i64,
    turns: i64,
    /// The open turn's, and that of the turn before it.
    month: String,
    last_month: String,
    /// Best first.
    gangs: Vec<Profile<'a>>,
    /// For a living seat, while the game goes on.
    prospects: Option<Prospects>,
}

#[derive(Serialize)]
struct Profile<'a> {
    seat: &'a Seat,
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    /// With any initials spelt out.
    full_type: &'static str,
    color: &'a str,
    home: &'a str,
    alive: bool,
    funds: i64,
    thugs: i64,
    notoriety: i64,
    actions: i64,
    districts: Vec<&'a Arc<str>>,
    influence: Vec<&'a Arc<str>>,
    specialists: &'a Roster,
    /// The name of its partner in a deal.
    partner: Option<&'a str>,
}

pub fn month_name(turn: i64) -> &'static str {
    MONTHS[(turn - 1).rem_euclid(12) as usize]
}

impl View {
    /// The viewer's own, if they are still in the game.
    pub fn position(&self) -> Option<Position<'_>> {
        self.game.position(&self.city, self.seat.as_ref()?).filter(|position| position.gang.alive)
    }

    pub fn month(&self, turn: i64) -> String {
        format!("{} {}", month_name(turn), self.game.settings.start_year + (turn - 1).div_euclid(12))
    }

    /// The living by score, and then those who are out.
    fn ranked(&self) -> Vec<Position<'_>> {
        let mut ranked: Vec<Position> = self.game.positions(&self.city).collect();
        ranked.sort_by(|one, other| other.gang.alive.cmp(&one.gang.alive).then(other.score().total_cmp(&one.score())));
        ranked
    }

    pub fn standings(&self) -> Vec<Standing> {
        let standing = |position: Position| {
            let (score, note) = match position.gang.alive {
                true => (position.score(), words::count(position.owned.len(), "district")),
                false => (0.0, "out".into()),
            };
            Standing { seat: position.seat.clone(), name: position.gang.name.to_string(), score, note }
        };
        self.ranked().into_iter().map(standing).collect()
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let city = &self.city;
        let page = Page {
            turn: city.turn,
            turns: self.game.settings.turns,
            month: self.month(city.turn),
            last_month: self.month(city.turn - 1),
            gangs: self.ranked().iter().map(profile).collect(),
            prospects: self.position().filter(|_| !city.over).map(|position| Prospects::new(&position)),
        };
        page.serialize(serializer)
    }
}

fn profile<'a>(position: &Position<'a>) -> Profile<'a> {
    let gang = position.gang;
    Profile {
        seat: position.seat,
        name: &gang.name,
        kind: gang.kind.title(),
        full_type: gang.kind.full_title(),
        color: &gang.color,
        home: &gang.home,
        alive: gang.alive,
        funds: gang.funds,
        thugs: gang.thugs,
        notoriety: gang.notoriety,
        actions: gang.actions,
        districts: position.owned.iter().map(|&(district, _)| &district.name).collect(),
        influence: position.influenced().map(|district| &district.name).collect(),
        specialists: &gang.specialists,
        partner: gang.deal.as_ref().map(|partner| position.city.name(partner)),
    }
}
