//! All that one viewer may know, arranged for templates.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;

use super::events::people;
use super::names::WorldName;
use super::orders::{Deed, Order, Purchase, Stat};
use super::settings::Settings;
use super::state::{Galaxy, Kind, Player, Role, Status, World};
use crate::engine::{Seat, Standing, Viewer};

#[derive(Serialize)]
pub struct View {
    /// With the secrets wiped. Everything else here is made from it.
    #[serde(skip)]
    pub known: Galaxy,
    pub day: u32,
    pub days: u32,
    pub settings: Arc<Settings>,
    /// Best first.
    pub seats: Vec<SeatView>,
    pub worlds: Vec<WorldView>,
    pub routes: Vec<[WorldName; 2]>,
    pub me: Option<Me>,
}

#[derive(Serialize)]
pub struct SeatView {
    pub seat: Seat,
    pub role: Role,
    pub planets: usize,
    pub population: u64,
    pub licence: bool,
    pub jailed: bool,
    pub out: bool,
    pub allies: Vec<Seat>,
    /// The planets of others that it has declared war on.
    pub wars: Vec<WorldName>,
}

#[derive(Serialize)]
pub struct WorldView {
    pub name: WorldName,
    pub kind: Kind,
    pub status: Status,
    pub owner: Option<Seat>,
    pub population: u32,
    pub multi: bool,
    pub routes: Vec<WorldName>,
    /// Those that the viewer may know, and that this kind of world has.
    pub stats: Vec<StatView>,
    pub caravans: Option<u32>,
}

#[derive(Serialize)]
pub struct StatView {
    pub stat: Stat,
    pub level: u32,
}

#[derive(Serialize)]
pub struct Me {
    pub seat: Seat,
    #[serde(flatten)]
    pub player: Player,
    /// What the seat could buy today, whether or not it has the Exp.
    pub prices: Vec<Price>,
}

#[derive(Serialize)]
pub struct Price {
    order: String,
    price: u32,
    ends_protection: bool,
}

impl View {
    pub fn new(settings: &Arc<Settings>, galaxy: &Galaxy, viewer: &Viewer) -> Self {
        let known = galaxy.as_known_to(viewer);
        let mut seats: Vec<SeatView> =
            known.seats.iter().map(|(seat, player)| SeatView::new(&known, seat, player)).collect();
        seats.sort_by_key(|seat| {
            (!known.winners.contains(&seat.seat), seat.out, Reverse((seat.planets, seat.population)))
        });
        let world = |(name, world)| WorldView::new(&known, name, world, viewer);
        let me = viewer.seat().and_then(|seat| known.seats.get_key_value(seat));
        Self {
            day: known.day,
            days: settings.days,
            settings: settings.clone(),
            seats,
            worlds: known.worlds.iter().map(world).collect(),
            routes: known.routes.iter().map(|route| route.ends().clone()).collect(),
            me: me.map(|(seat, player)| Me {
                seat: seat.clone(),
                player: player.clone(),
                prices: prices(settings, &known, seat, player),
            }),
            known,
        }
    }

    pub fn standings(&self) -> Vec<Standing> {
        let standing = |seat: &SeatView| Standing {
            seat: seat.seat.clone(),
            name: seat.seat.to_string(),
            score: seat.planets as f64,
            note: match seat.out {
                true => "out".into(),
                false => format!("{}, {}", seat.role, people(seat.population)),
            },
        };
        self.seats.iter().map(standing).collect()
    }
}

impl SeatView {
    fn new(known: &Galaxy, seat: &Seat, player: &Player) -> Self {
        let wars = player.declarations.iter().filter(|planet| !player.out && known.enemy_at(seat, planet).is_ok());
        Self {
            seat: seat.clone(),
            role: player.role,
            planets: known.planets(seat),
            population: known.population(seat),
            licence: player.licence,
            jailed: player.jailed,
            out: player.out,
            allies: known.alliances.iter().filter_map(|alliance| alliance.beyond(seat)).cloned().collect(),
            wars: wars.cloned().collect(),
        }
    }
}

impl WorldView {
    fn new(known: &Galaxy, name: &WorldName, world: &World, viewer: &Viewer) -> Self {
        let shown = world.shows_stats_to(viewer) && matches!(world.status, Status::Inhabited | Status::Abandoned);
        let stats = Stat::ALL.into_iter().filter(|stat| shown && world.kind.can_raise(*stat));
        let stat = |stat| StatView { stat, level: world.level(stat) };
        Self {
            name: name.clone(),
            kind: world.kind,
            status: world.status,
            owner: world.owner.clone(),
            population: world.population,
            multi: world.multi,
            routes: known.routes_from(name).cloned().collect(),
            stats: stats.map(stat).collect(),
            caravans: (shown && world.kind != Kind::Camp).then_some(world.caravans),
        }
    }
}

/// For the capital. Other worlds' prices follow from their stats in the same way.
fn prices(settings: &Settings, known: &Galaxy, seat: &Seat, player: &Player) -> Vec<Price> {
    let Some(world) = known.capital(seat).and_then(|name| known.worlds.get(name)) else { return Vec::new() };
    let upgrades =
        Stat::ALL.into_iter().filter(|stat| world.kind.can_raise(*stat)).map(|stat| Purchase::Upgrade(stat, 1));
    let others = [
        Some(Purchase::People(settings.recruit_people)),
        (world.caravans < settings.caravan_limit(world)).then_some(Purchase::Caravan),
        (!player.licence && known.planets(seat) > 0).then_some(Purchase::Licence),
    ];
    let price = |purchase| Price {
        order: Order { deed: Deed::Buy(purchase), world: None }.to_string(),
        price: settings.price(world, purchase),
        ends_protection: world.is_protected() && matches!(purchase, Purchase::Upgrade(Stat::Military, _)),
    };
    upgrades.chain(others.into_iter().flatten()).map(price).collect()
}
