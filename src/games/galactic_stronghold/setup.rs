//! Seats, roles and the first day's galaxy (2).

use std::collections::{BTreeMap, BTreeSet};

use super::names::{Alliance, WorldName};
use super::settings::Settings;
use super::state::{Galaxy, Kind, Player, Role, Status, World};
use crate::engine::grammar::fold;
use crate::engine::{Entrant, Seat, require, words};

pub const ROLE: &str = "role";

fn named_role(typed: &str) -> Result<Role, String> {
    let key = fold(typed).replace("guerrilla", "guerilla");
    let found = Role::ALL.into_iter().find(|role| role.to_string() == key);
    found.ok_or_else(|| format!("No role '{typed}'. Choose {}.", words::either(Role::ALL)))
}

/// Each seat's role (2.1).
pub fn roles(settings: &Settings, entrants: &[Entrant]) -> Result<BTreeMap<Seat, Role>, String> {
    let mut free = settings.roles.clone();
    let mut roles = BTreeMap::new();
    let mut undecided = BTreeSet::new();
    for entrant in entrants {
        let seat = &entrant.seat;
        let taken = settings.empty_planets.iter().any(|planet| fold(planet.as_str()) == fold(seat.as_str()));
        require!(!taken, "{seat} is the name of an empty planet. Choose another name.");
        match entrant.option(ROLE) {
            Some(typed) => drop(roles.insert(seat.clone(), strike_out(&mut free, named_role(typed)?)?)),
            None => drop(undecided.insert(seat.clone())),
        }
    }
    roles.extend(undecided.into_iter().zip(free));
    Ok(roles)
}

fn strike_out(free: &mut Vec<Role>, role: Role) -> Result<Role, String> {
    let others = || words::either(Role::ALL.iter().filter(|role| free.contains(role)));
    let entry = free.iter().position(|entry| *entry == role);
    let entry = entry.ok_or_else(|| format!("No {role} seat is free. Choose {}.", others()))?;
    Ok(free.remove(entry))
}

pub fn galaxy(settings: &Settings, entrants: &[Entrant]) -> Result<Galaxy, String> {
    let roles = roles(settings, entrants)?;
    let planets = roles.values().filter(|role| role.kind().is_planet()).count();
    require!(planets >= 2, "At least two players must get a planet. Add one with role=warring or role=trading.");
    let traders = || roles.iter().filter(|(_, role)| **role == Role::Trading).map(|(seat, _)| seat);
    let alliances =
        traders().flat_map(|one| traders().filter(move |other| one < *other).map(|other| Alliance::of(one, other)));
    let homes = roles
        .iter()
        .map(|(seat, role)| (WorldName::after(seat), World::founded(role.kind(), seat, settings.start(*role))));
    let empty = settings.empty_planets.iter().map(|name| (name.clone(), World::bare(Kind::Warring, Status::Empty)));
    let galaxy = Galaxy {
        day: 1,
        over: false,
        winners: Vec::new(),
        alliances: alliances.collect(),
        routes: BTreeSet::new(),
        seats: roles.iter().map(|(seat, role)| (seat.clone(), player(settings, *role))).collect(),
        worlds: homes.chain(empty).collect(),
    };
    Ok(galaxy.christened(settings))
}

fn player(settings: &Settings, role: Role) -> Player {
    Player {
        role,
        exp: settings.start(role).exp,
        licence: false,
        preference: role == Role::Guerilla,
        jailed: false,
        resigned: false,
        out: false,
        declarations: BTreeSet::new(),
        offers: BTreeSet::new(),
        home: None,
    }
}
