//! The city as one viewer knows it: owners, yields and forts for all, and the rest only where it can see.

use std::f32::consts::TAU;

use super::settings::Settings;
use super::terms::{Commodity, Place};
use super::view::{GangView, TerritoryView, View};
use crate::engine::Seat;
use crate::engine::board::{self, Board, Faction, Ground, Key, Link, Point, Shape, Tie};

/// Between neighbours on the ring that serves a map with no layout.
const GAP: f32 = 1.2;

pub fn board(settings: &Settings, view: &View) -> Board {
    let links = view.territories.iter().flat_map(|territory| {
        let from = &territory.held.name;
        let onward = territory.neighbours.iter().filter(move |to| from < *to);
        onward.map(move |to| Link { from: from.to_string(), to: to.to_string(), tie: Tie::Border })
    });
    let faction = |seat: &Seat| Faction { seat: seat.clone(), name: seat.to_string(), color: None };
    let sees_any = view.holdings().any(|holding| holding.garrison.is_some());
    let key = Key {
        grounds: vec![(Ground::Plain, "neutral".into())],
        token: sees_any.then(|| "a gang's leader".into()),
        notes: vec![
            "Under a name: what it yields, who guards it as far as is known, its fort, and its tactical position."
                .into(),
        ],
        ..Key::default()
    };
    Board {
        title: view.me.as_ref().map_or("The city".into(), |me| format!("The city, as {me} knows it")),
        shape: Shape::Network,
        places: view.territories.iter().zip(layout(settings)).map(|(it, at)| place(view, it, at)).collect(),
        links: links.collect(),
        factions: view.known.seats.keys().map(faction).collect(),
        key,
        ..Board::default()
    }
}

fn layout(settings: &Settings) -> Vec<Point> {
    let given: Option<Vec<Point>> = settings.map.0.values().map(|site| site.at).collect();
    given.unwrap_or_else(|| {
        let count = settings.map.0.len();
        let radius = GAP / 2.0 / (TAU / 2.0 / count as f32).sin();
        let angles = (0..count).map(|index| (TAU * index as f32 / count as f32).sin_cos());
        angles.map(|(sin, cos)| [radius * (1.0 + sin), radius * (1.0 - cos)]).collect()
    })
}

fn place(view: &View, territory: &TerritoryView, at: Point) -> board::Place {
    let TerritoryView { held, commodity, fort, locals, position, .. } = territory;
    // A figure on a map is taken for strength, so the stock's is left to the sheet.
    let goods = if *commodity == Commodity::Henchmen { "recruits".into() } else { commodity.to_string() };
    let guard =
        held.garrison.map(|heads| format!("guard {heads}")).or(locals.map(|heads| format!("about {heads} locals")));
    let defences = [guard, (*fort > 0).then(|| format!("fort {fort}"))];
    let defences = defences.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let position = position.as_ref().map(|position| match &position.owner {
        Some(owner) => format!("{}: {owner}", position.name),
        None => position.name.to_string(),
    });
    let present = view.gangs.iter().filter(|row| row.gang.stands_in(&held.name));
    board::Place {
        name: held.name.to_string(),
        at,
        owner: held.owner.clone(),
        lines: [goods, defences].into_iter().chain(position).filter(|it| !it.is_empty()).collect(),
        tokens: present.map(|row| row.seat.clone()).collect(),
        badge: badge(view, &held.name),
        ..board::Place::default()
    }
}

/// The HQs and bases known to be there. Those of others than the owner are named.
fn badge(view: &View, territory: &Place) -> Option<String> {
    let posts = |GangView { seat, gang, .. }: &GangView| {
        let whose = if view.known.owns(seat, territory) { String::new() } else { format!("{seat} ") };
        let hq = (gang.hq.as_ref() == Some(territory)).then(|| format!("{whose}HQ"));
        hq.into_iter().chain(gang.has_base_in(territory).then(|| format!("{whose}base")))
    };
    let posts: Vec<String> = view.gangs.iter().flat_map(posts).collect();
    (!posts.is_empty()).then(|| posts.join(", "))
}
