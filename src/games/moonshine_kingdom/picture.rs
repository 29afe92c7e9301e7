//! New York as a picture: the Districts on their Boroughs, joined where they are land neighbours.

use super::city::{District, PerDistrict, Venue};
use super::state::{Kingdom, Player};
use crate::engine::board::{Board, Faction, Ground, Key, Link, Place, Point, Shape, Tie};
use crate::engine::{Seat, words};

#[rustfmt::skip]
const SITES: [(District, Point); 25] = {
    use District::*;
    [
        (Belmont, [1.6, 0.0]), (Fordham, [3.0, 0.0]), (MorrisPark, [4.4, 0.0]),
        (SugarHill, [0.6, 1.1]), (HuntsPoint, [2.6, 1.1]), (ThroggsNeck, [4.0, 1.1]),
        (WestSide, [0.0, 2.2]), (EastHarlem, [1.35, 2.2]), (Astoria, [2.9, 2.3]), (Whitestone, [4.9, 2.1]),
        (Tenderloin, [0.0, 3.3]), (FivePoints, [1.25, 3.5]), (Williamsburg, [2.5, 3.8]), (Corona, [3.75, 3.55]),
        (Flushing, [5.1, 3.15]),
        (Bowery, [1.1, 4.6]), (RedHook, [2.4, 4.95]), (Brownsville, [3.7, 4.8]), (RichmondHill, [5.1, 4.3]),
        (ConeyIsland, [2.5, 6.1]), (Canarsie, [3.75, 6.0]), (Jamaica, [5.1, 5.45]),
        (Westerleigh, [0.0, 5.6]), (Stapleton, [1.2, 6.15]), (Tottenville, [0.0, 6.7]),
    ]
};

pub fn board(kingdom: &Kingdom) -> Board {
    let mut sites = PerDistrict::<Point>::default();
    SITES.into_iter().for_each(|(district, at)| sites[district] = at);
    let link = |from: District, to: District, tie| Link { from: from.to_string(), to: to.to_string(), tie };
    let borders = District::all()
        .flat_map(|from| from.land().iter().filter(move |to| from < **to).map(move |to| link(from, *to, Tie::Border)));
    let faction = |(seat, player): (&Seat, &Player)| Faction {
        seat: seat.clone(),
        name: format!("{seat} ({})", player.mob),
        color: Some(player.mob.color().into()),
    };
    Board {
        title: "New York".into(),
        shape: Shape::Network,
        places: District::all().map(|district| place(kingdom, district, sites[district])).collect(),
        links: borders.collect(),
        factions: kingdom.seats.iter().map(faction).collect(),
        key: Key {
            grounds: vec![(Ground::Closed, "Police Squad".into())],
            ties: vec![(Tie::Border, "land neighbours".into())],
            token: kingdom.fight.is_some().then(|| "Invader".into()),
            notes: vec!["All Docks are Connected. The number after a type is the Still.".into()],
        },
        ..Board::default()
    }
}

fn place(kingdom: &Kingdom, district: District, at: Point) -> Place {
    let (holder, crew, stock) = (kingdom.holder(district), kingdom.garrison(district), kingdom.districts[district]);
    let venue = if district.venue() == Venue::Society { "Society".into() } else { district.venue().to_string() };
    let some = |number: u32, noun: &str| (number > 0).then(|| format!("{number} {noun}"));
    let joined = |parts: [Option<String>; 2]| parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let lines = [
        format!("{venue} {}", district.still()),
        joined([crew.boss.then(|| "Boss".into()), (crew.runners > 0).then(|| words::count(crew.runners, "Runner"))]),
        joined([some(stock.moonshine, "Shine"), some(stock.rum, "Rum")]),
    ];
    let fight = kingdom.fight.as_ref().filter(|fight| fight.district == district);
    let safehouse = holder.is_some_and(|(_, player)| player.safehouse == Some(district));
    Place {
        name: district.to_string(),
        at,
        owner: holder.map(|(seat, _)| seat.clone()),
        ground: if kingdom.has_squad(district) { Ground::Closed } else { Ground::Plain },
        region: Some(words::capitalised(&district.borough().to_string())),
        lines: lines.into_iter().filter(|line| !line.is_empty()).collect(),
        tokens: fight.map(|fight| fight.invader.clone()).into_iter().collect(),
        badge: safehouse.then(|| "Safehouse".into()),
        changed: false,
    }
}
