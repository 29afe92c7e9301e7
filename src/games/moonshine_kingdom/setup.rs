//! Seats (2) and the set-up (3).

use std::collections::BTreeMap;

use serde::Serialize;

use super::city::{Borough, Note, PerDistrict, Venue};
use super::events::{Event, Morning};
use super::jobs::Job;
use super::picks;
use super::pieces::{Crew, Mob};
use super::settings::Settings;
use super::standing::StandingOrders;
use super::state::{Blank, Kingdom, Phase, Piles, Player};
use crate::engine::grammar::fold;
use crate::engine::{Dice, Entrant, JoinOption, Log, Seat, facts, require, words};

const MOB: &str = "mob";
const HOME: &str = "home";
const WARD_CREW: Crew = Crew { runners: 2, boss: true };
const START_CREW: Crew = Crew { runners: 3, boss: false };
/// Each home Borough has two Districts marked "start".
pub const STARTING_RUNNERS: u32 = WARD_CREW.runners + 2 * START_CREW.runners;
/// The dearest Job that the first Market can hold.
const OPENING_RESPECT: u32 = 3;

pub fn join_options() -> Vec<JoinOption> {
    vec![
        JoinOption::new(MOB, "sicilians, vipers, knights or irish. Leave it out to draw one."),
        JoinOption::new(HOME, "manhattan, bronx, queens or brooklyn. Leave it out to draw one.").also("borough"),
    ]
}

/// Who has chosen what for one join option, and what is left.
struct Choices<T> {
    option: &'static str,
    chosen: BTreeMap<Seat, T>,
    left: Vec<T>,
}

impl<T: Copy + PartialEq + Serialize> Choices<T> {
    fn read(option: &'static str, all: &[T], entrants: &[Entrant]) -> Result<Self, String> {
        let name = |value: &T| facts::json(value).as_str().unwrap_or_default().to_owned();
        let mut choices = Self { option, chosen: BTreeMap::new(), left: all.to_vec() };
        for entrant in entrants {
            let Some(typed) = entrant.option(option) else { continue };
            let free = words::either(choices.left.iter().map(name));
            let value = all.iter().find(|value| name(value) == fold(typed).trim_start_matches("the"));
            let value = value.ok_or_else(|| format!("No {option} '{typed}'. Choose {free}."))?;
            require!(choices.left.contains(value), "{option}={} is taken. Choose {free}.", name(value));
            choices.left.retain(|left| left != value);
            choices.chosen.insert(entrant.seat.clone(), *value);
        }
        Ok(choices)
    }

    /// Gives a seat that has not chosen the value that suits it, if that is left.
    fn prefer(&mut self, seat: &Seat, suits: impl Fn(&T) -> bool) {
        if let Some(at) = self.left.iter().position(suits).filter(|_| !self.chosen.contains_key(seat)) {
            self.chosen.insert(seat.clone(), self.left.remove(at));
        }
    }

    fn settle(&mut self, seat: &Seat, dice: &mut Dice) -> Result<T, String> {
        let Self { option, chosen, left } = self;
        let drawn = || picks::pick(left, |faces| dice.roll(format!("{option}.{seat}"), faces));
        chosen.get(seat).copied().or_else(drawn).ok_or_else(|| format!("No {option} is left for {seat}."))
    }
}

pub fn admit(entrants: &[Entrant]) -> Result<(), String> {
    Choices::read(MOB, &Mob::ALL, entrants)?;
    Choices::read(HOME, &Borough::HOMES, entrants).map(drop)
}

pub fn kingdom(
    settings: &Settings,
    entrants: &[Entrant],
    dice: &mut Dice,
    log: &mut Log<Event>,
) -> Result<Kingdom, String> {
    let mut mobs = Choices::read(MOB, &Mob::ALL, entrants)?;
    let mut homes = Choices::read(HOME, &Borough::HOMES, entrants)?;
    let mut names: Vec<Seat> = entrants.iter().map(|entrant| entrant.seat.clone()).collect();
    names.sort();
    if settings.refinements.mob_of_colour {
        names.iter().for_each(|seat| mobs.prefer(seat, |mob| mob.color() == seat.as_str()));
    }
    let mut seats = BTreeMap::new();
    for seat in &names {
        let (mob, home) = (mobs.settle(seat, dice)?, homes.settle(seat, dice)?);
        log.public(Morning::Seated { seat: seat.clone(), mob, home }.into());
        seats.insert(seat.clone(), player(settings, mob, home));
    }
    Ok(Kingdom {
        day: 1,
        phase: Phase::Shadows,
        turn: None,
        order: picks::picks(&mut names, seats.len(), |number, faces| dice.roll(format!("order.{number}"), faces)),
        next_order: Vec::new(),
        jobs: piles(settings.market_size(seats.len()), dice),
        mash: picks::mash(dice),
        pool: picks::pool(seats.len(), dice),
        heat: Vec::new(),
        rat: None,
        fails: 0,
        winner: None,
        squads: Borough::ALL.map(|borough| (borough, Blank(borough.find(Venue::Society)))).into(),
        districts: PerDistrict::default(),
        seats,
        fight: None,
        deals: BTreeMap::new(),
        deeds: Vec::new(),
    })
}

fn piles(market_size: usize, dice: &mut Dice) -> Piles {
    let (mut modest, grand): (Vec<Job>, Vec<Job>) = Job::all().partition(|job| job.respect() <= OPENING_RESPECT);
    let market = picks::picks(&mut modest, market_size, |number, faces| dice.roll(format!("market.{number}"), faces));
    Piles { market, deck: picks::shuffled_deck([modest, grand].concat(), dice), discards: Vec::new() }
}

fn player(settings: &Settings, mob: Mob, home: Borough) -> Player {
    let mut player = Player {
        mob,
        home,
        cash: settings.start_cash,
        ledger: 0,
        reserves: settings.start_influence,
        marks: 0,
        welshers: 0,
        boss: None,
        safehouse: home.find(Venue::Ward),
        runners: PerDistrict::default(),
        jobs: Vec::new(),
        done: Vec::new(),
        extorted: false,
        plays: 0,
        queue: Vec::new(),
        offers: BTreeMap::new(),
        standing: StandingOrders::default(),
        resigned: false,
    };
    for district in home.districts() {
        if district.venue() == Venue::Ward {
            player.place(district, WARD_CREW);
        } else if district.is(Note::Start) {
            player.place(district, START_CREW);
        }
    }
    player
}
