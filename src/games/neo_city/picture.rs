//! The city as a picture.

use super::map::{Avenue, Class, District, Layout, Line};
use super::state::{City, Turf};
use super::view::View;
use crate::engine::board::{Board, Faction, Ground, Key, Lane, Place, Shape};

pub fn board(view: &View) -> Board {
    let (city, layout) = (&view.city, &view.game.settings.map);
    let factions = city.seats.iter().map(|(seat, gang)| Faction {
        seat: seat.clone(),
        name: gang.name.to_string(),
        color: Some(gang.color.to_string()),
    });
    let grounds = [(Ground::Minor, "suburb"), (Ground::Plain, "apartments"), (Ground::Special, "special")];
    Board {
        title: "Neo-City".into(),
        shape: Shape::Grid,
        places: view.game.turfs(city).map(|(district, turf)| place(city, district, turf)).collect(),
        lanes: layout.avenues.iter().map(|avenue| lane(layout, avenue)).collect(),
        factions: factions.collect(),
        key: Key {
            grounds: grounds.map(|(ground, name)| (ground, name.into())).into(),
            token: Some("influence".into()),
            notes: vec!["F and T: the Funds and Thugs that a district yields each turn".into()],
            ..Key::default()
        },
        ..Board::default()
    }
}

fn place(city: &City, district: &District, turf: &Turf) -> Place {
    let is_home = city.owner(district).is_some_and(|(_, gang)| gang.lives_in(district));
    let yields = district.yields;
    Place {
        name: district.to_string(),
        at: [district.cell.column as f32, district.cell.row as f32],
        owner: turf.owner.clone(),
        ground: match district.class {
            Class::Suburb => Ground::Minor,
            Class::Apartments => Ground::Plain,
            Class::Special(_) => Ground::Special,
            Class::Closed => Ground::Closed,
        },
        region: None,
        lines: (!district.is_closed()).then(|| format!("{}F {}T", yields.funds, yields.thugs)).into_iter().collect(),
        tokens: turf.influence.iter().cloned().collect(),
        badge: match (is_home, turf.bombed) {
            (true, true) => Some("home, bombed".into()),
            (true, false) => Some("home".into()),
            (false, bombed) => bombed.then(|| "bombed".into()),
        },
        changed: turf.bombed,
    }
}

fn lane(layout: &Layout, avenue: &Avenue) -> Lane {
    let edge = |line: usize| line as f32 - 0.5;
    let (from, to) = match avenue.after {
        Line::Column(column) => ([edge(column), edge(0)], [edge(column), edge(layout.rows.len())]),
        Line::Row(row) => ([edge(0), edge(row)], [edge(layout.width()), edge(row)]),
    };
    Lane { name: avenue.name.clone(), from, to }
}
