//! Joining, and the first turn's city (2).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::NeoCity;
use super::map::District;
use super::roster::{Roster, Type};
use super::state::{City, Gang, Turf};
use crate::engine::grammar::{fold, is_invisible};
use crate::engine::{Entrant, JoinOption, Seat, require, words};

pub const NAME: &str = "name";
pub const TYPE: &str = "type";
pub const HOME: &str = "home";
const COLOR: &str = "color";
const LONGEST_NAME: usize = 60;

/// What an entrant asked for.
struct Wish<'a> {
    seat: &'a Seat,
    name: String,
    kind: Type,
    home: Option<&'a Arc<District>>,
    color: Option<&'a str>,
}

impl Wish<'_> {
    fn is_called(&self, word: &str) -> bool {
        let key = fold(word);
        [self.seat.as_str(), &self.name].into_iter().chain(self.color).any(|own| fold(own) == key)
    }
}

impl NeoCity {
    pub fn join_options(&self) -> Vec<JoinOption> {
        let homes = words::either(self.map.homes());
        vec![
            JoinOption::new(NAME, "Your organisation's name.").also("Organization").also("Organisation"),
            JoinOption::new(TYPE, "family, pwmc (military contractors), syndicate, vigilantes or megachurch."),
            JoinOption::new(HOME, format!("A free apartment district: {homes}."))
                .also("Starting D-t")
                .also("Starting District")
                .also("District"),
            JoinOption::new(COLOR, format!("A free one of {}.", words::either(&self.settings.colors))).also("Colour"),
        ]
    }

    pub fn found_city(&self, entrants: &[Entrant]) -> Result<City, String> {
        let mut wishes = Vec::new();
        for entrant in entrants {
            wishes.push(self.wish(entrant, &wishes)?);
        }
        // What was left out is filled in last, so that it never takes what a later entrant asked for.
        let mut seats = BTreeMap::new();
        for _ in entrants {
            let mut wish = wishes.remove(0);
            let home = wish.home.or_else(|| self.free_homes(&wishes).next()).ok_or("No home is free.")?;
            let color = wish.color.or_else(|| self.free_colors(&wishes).next());
            let color = color.ok_or("No colour is left that would not also mean another player.")?;
            (wish.home, wish.color) = (Some(home), Some(color));
            seats.insert(wish.seat.clone(), self.gang(&wish, home, color));
            wishes.push(wish);
        }
        let turf = |name: &str| {
            let owner = seats.iter().find(|(_, gang)| *gang.home == *name).map(|(seat, _)| seat.clone());
            (name.into(), Turf { owner, ..Turf::default() })
        };
        let districts = self.map.names().map(turf).collect();
        let city = City { turn: 1, over: false, winners: Vec::new(), seats, districts };
        check_names(&city).map(|()| city)
    }

    fn wish<'a>(&'a self, entrant: &'a Entrant, others: &[Wish]) -> Result<Wish<'a>, String> {
        let option = |key| entrant.option(key).filter(|value| !value.trim().is_empty());
        let seat = &entrant.seat;
        let name = option(NAME).map_or_else(|| seat.to_string(), tidy_name);
        let color = match option(COLOR) {
            Some(typed) => Some(self.chosen_color(typed, others)?),
            None => self.color(seat.as_str()).or_else(|| self.color(&name)),
        };
        for word in [seat.as_str(), &name] {
            if let Some(other) = others.iter().find(|other| other.is_called(word)) {
                return Err(format!("In orders, '{word}' already means {}. Choose another name.", other.seat));
            }
        }
        let kind = option(TYPE).map_or(Ok(Type::Family), Type::named)?;
        let home = option(HOME).map(|typed| self.chosen_home(typed, others)).transpose()?;
        Ok(Wish { seat, name, kind, home, color })
    }

    fn color(&self, typed: &str) -> Option<&str> {
        let key = fold(typed);
        self.settings.colors.iter().map(String::as_str).find(|color| fold(color) == key)
    }

    fn free_colors(&self, others: &[Wish]) -> impl Iterator<Item = &str> {
        let colors = self.settings.colors.iter().map(String::as_str);
        colors.filter(|color| !others.iter().any(|other| other.is_called(color)))
    }

    fn chosen_color(&self, typed: &str, others: &[Wish]) -> Result<&str, String> {
        let color = self.color(typed).ok_or_else(|| words::unknown("colour", typed, self.free_colors(others)))?;
        let free = self.free_colors(others).any(|free| free == color);
        require!(free, "{color} is taken. Choose {}.", words::either(self.free_colors(others)));
        Ok(color)
    }

    fn free_homes(&self, others: &[Wish]) -> impl Iterator<Item = &Arc<District>> {
        self.map.homes().into_iter().filter(|home| !others.iter().any(|other| other.home == Some(home)))
    }

    fn chosen_home(&self, typed: &str, others: &[Wish]) -> Result<&Arc<District>, String> {
        let choose = || words::either(self.free_homes(others));
        let bare = typed.split_whitespace().filter(|word| !["district", "dt"].contains(&&*fold(word)));
        let bare = bare.collect::<Vec<_>>().join(" ");
        let keys = [fold(typed), fold(&bare)];
        let Some(home) = self.map.districts.iter().find(|district| keys.contains(&fold(&district.name))) else {
            return Err(words::unknown("home", &bare, self.free_homes(others).map(|home| &*home.name)));
        };
        require!(self.map.homes().contains(&home), "{home} is not an apartment district. Choose {}.", choose());
        require!(self.free_homes(others).any(|free| free == home), "{home} is taken. Choose {}.", choose());
        Ok(home)
    }

    fn gang(&self, wish: &Wish, home: &District, color: &str) -> Gang {
        Gang {
            name: wish.name.as_str().into(),
            kind: wish.kind,
            color: color.into(),
            home: (*home.name).into(),
            funds: self.settings.start_funds,
            thugs: self.settings.start_thugs,
            notoriety: self.settings.start_notoriety,
            actions: self.settings.start_actions,
            specialists: Roster::default(),
            deal: None,
            broken_deals: BTreeSet::new(),
            alive: true,
        }
    }
}

fn tidy_name(typed: &str) -> String {
    words::single_spaced(&typed.replace(is_invisible, ""))
}

/// Orders may call a seat by its own name, its organisation's or its colour, so each must mean one seat.
pub fn check_names(city: &City) -> Result<(), String> {
    let mut meanings = BTreeMap::new();
    for (seat, gang) in &city.seats {
        require!(gang.name.chars().count() <= LONGEST_NAME, "A name can have at most {LONGEST_NAME} characters.");
        for word in [seat.as_str(), &gang.name, &gang.color] {
            let key = fold(word);
            require!(!key.is_empty(), "The name '{word}' needs a letter or a digit, so that orders can use it.");
            require!(!Seat::new(&key).is_gm(), "The name '{word}' belongs to the game master. Choose another.");
            let meant = *meanings.entry(key).or_insert(seat);
            require!(meant == seat, "In orders, '{word}' would mean both {meant} and {seat}. Choose another.");
        }
    }
    Ok(())
}
