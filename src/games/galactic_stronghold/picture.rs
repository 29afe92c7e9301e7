//! The galaxy as a picture: a ring of worlds, with alliances, routes and wars between them.

use std::f32::consts::TAU;

use super::events::people;
use super::names::WorldName;
use super::state::{Kind, Status};
use super::view::{View, WorldView};
use crate::engine::board::{Board, Faction, Ground, Key, Link, Place, Point, Shape, Tie};

/// Between neighbours on the ring.
const GAP: f32 = 1.15;

pub fn board(view: &View) -> Board {
    let count = view.worlds.len() as f32;
    let radius = GAP / 2.0 / (TAU / 2.0 / count).sin();
    let at = |index: usize| {
        let (sin, cos) = (TAU * index as f32 / count).sin_cos();
        [radius * (1.0 + sin), radius * (1.0 - cos)]
    };
    let faction = |seat: &crate::engine::Seat| Faction { seat: seat.clone(), name: seat.to_string(), color: None };
    Board {
        title: "The galaxy".into(),
        shape: Shape::Network,
        places: view.worlds.iter().enumerate().map(|(index, world)| place(view, world, at(index))).collect(),
        links: links(view),
        factions: view.known.seats.keys().map(faction).collect(),
        key: Key {
            grounds: vec![(Ground::Minor, "camp or fleet".into()), (Ground::Closed, "destroyed camp or fleet".into())],
            ties: vec![
                (Tie::Friendly, "alliance".into()),
                (Tie::Route, "trade route".into()),
                (Tie::Hostile, "war declared".into()),
            ],
            ..Key::default()
        },
        ..Board::default()
    }
}

fn place(view: &View, world: &WorldView, at: Point) -> Place {
    let kind = match world.kind {
        Kind::Warring => "warring",
        Kind::Trading => "trading",
        Kind::Camp => "camp",
        Kind::Fleet => "fleet",
    };
    let jailed = view.seats.iter().any(|seat| seat.jailed && world.owner.as_ref() == Some(&seat.seat));
    Place {
        name: world.name.to_string(),
        at,
        owner: world.owner.clone(),
        ground: match (world.kind.is_planet(), world.status) {
            (true, _) => Ground::Plain,
            (false, Status::Destroyed) => Ground::Closed,
            (false, _) => Ground::Minor,
        },
        lines: match world.status {
            Status::Inhabited => vec![kind.into(), people(world.population)],
            status => vec![status.to_string()],
        },
        badge: jailed.then(|| "jailed".into()),
        ..Place::default()
    }
}

/// A seat's alliances and wars are drawn from its capital.
fn links(view: &View) -> Vec<Link> {
    let known = &view.known;
    let link = |from: &WorldName, to: &WorldName, tie| Link { from: from.to_string(), to: to.to_string(), tie };
    let alliances = known.alliances.iter().filter_map(|alliance| {
        let [one, other] = alliance.ends();
        Some(link(known.capital(one)?, known.capital(other)?, Tie::Friendly))
    });
    let routes = view.routes.iter().map(|[one, other]| link(one, other, Tie::Route));
    let wars = view.seats.iter().flat_map(|seat| {
        seat.wars.iter().filter_map(|planet| Some(link(known.capital(&seat.seat)?, planet, Tie::Hostile)))
    });
    alliances.chain(routes).chain(wars).collect()
}
