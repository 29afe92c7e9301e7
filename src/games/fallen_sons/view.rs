//! All that one viewer may know, arranged for templates. A figure that is out of sight is none.

use std::cmp::Reverse;

use serde::Serialize;

use super::intelligence;
use super::settings::Settings;
use super::sight::Sight;
use super::state::{City, Gang, Plot, Territory};
use super::terms::{Commodity, Place};
use crate::engine::words::Worded;
use crate::engine::{Seat, Standing, Viewer, words};

#[derive(Serialize)]
pub struct View {
    /// With the secrets wiped.
    #[serde(skip)]
    pub known: City,
    pub me: Option<Seat>,
    pub turn: u64,
    pub turns: u64,
    pub days: u64,
    pub check_die: u32,
    pub winner_die: u32,
    pub loser_die: u32,
    pub win_territories: u64,
    pub score_territory: u64,
    pub score_position: u64,
    pub plot_renown: u64,
    /// Best first.
    pub gangs: Vec<GangView>,
    pub territories: Vec<TerritoryView>,
    /// What the reader knows of others, a sentence or two an entry.
    pub intelligence: Vec<String>,
}

#[derive(Serialize)]
pub struct GangView {
    pub seat: Seat,
    pub territories: usize,
    pub positions: usize,
    /// Without renown, unless that is known.
    pub score: u64,
    pub stores: Option<Stores>,
    /// Its facts, with those that are out of sight empty.
    #[serde(flatten)]
    pub gang: Gang,
}

#[derive(Clone, Copy, Serialize)]
pub struct Stores {
    pub supplies: u64,
    pub power: u64,
    pub henchmen: u64,
}

#[derive(Serialize)]
pub struct TerritoryView {
    #[serde(flatten)]
    pub held: Holding,
    pub commodity: Commodity,
    pub stock: u64,
    /// The stock in a few words: "20 supplies +4".
    pub goods: String,
    pub fort: u64,
    /// How many held it at the start, while it is still neutral. The manual tells everyone.
    pub locals: Option<u64>,
    pub position: Option<Holding>,
    /// An open plot, in words.
    pub plot: Option<String>,
    pub neighbours: Vec<Place>,
    /// The reader's territories that it borders.
    pub fronts: Vec<Place>,
}

#[derive(Serialize)]
pub struct Holding {
    pub name: Place,
    pub owner: Option<Seat>,
    pub yours: bool,
    pub garrison: Option<u64>,
}

impl View {
    pub fn new(settings: &Settings, city: &City, viewer: &Viewer) -> Self {
        let sight = Sight::new(&settings.map, city, viewer);
        let known = sight.known();
        let gang = |(seat, gang): (&Seat, &Gang)| GangView {
            seat: seat.clone(),
            territories: known.territories_of(seat).count(),
            positions: known.positions_of(seat).count(),
            score: known.score(settings, seat),
            stores: sight.stores(seat).then(|| Stores {
                supplies: gang.supplies,
                power: gang.power,
                henchmen: city.henchmen(seat),
            }),
            gang: gang.clone(),
        };
        let mut gangs: Vec<GangView> = known.seats.iter().map(gang).collect();
        gangs.sort_by_key(|it| (!known.winners.contains(&it.seat), it.gang.resigned, Reverse(it.score)));
        let me = viewer.seat();
        let holding = |name: &Place| Holding {
            name: name.clone(),
            owner: known.owner(name).cloned(),
            yours: me.is_some_and(|me| known.owns(me, name)),
            garrison: known.garrison(name).filter(|_| sight.garrison(name)).map(|garrison| garrison.henchmen),
        };
        let territory = |(name, territory): (&Place, &Territory)| TerritoryView {
            held: holding(name),
            commodity: territory.commodity,
            stock: territory.stock,
            goods: goods(territory),
            fort: territory.fort,
            locals: settings.map.0.get(name).filter(|_| known.owner(name).is_none()).map(|site| site.locals),
            position: settings.map.position_in(name).map(holding),
            plot: territory.plot.open.then(|| describe(&territory.plot)),
            neighbours: settings.map.neighbours(name).cloned().collect(),
            fronts: settings
                .map
                .neighbours(name)
                .filter(|it| me.is_some_and(|me| known.owns(me, it)))
                .cloned()
                .collect(),
        };
        let territories = known.territories.iter().map(territory).collect();
        let mut view = Self {
            me: me.cloned(),
            turn: known.turn,
            turns: settings.turns,
            days: settings.days,
            check_die: settings.check_die,
            winner_die: settings.winner_die,
            loser_die: settings.loser_die,
            win_territories: settings.win_territories,
            score_territory: settings.score_territory,
            score_position: settings.score_position,
            plot_renown: settings.plot_renown,
            gangs,
            territories,
            intelligence: Vec::new(),
            known,
        };
        view.intelligence = intelligence::dossier(&view);
        view
    }

    pub fn mine(&self) -> Option<&GangView> {
        self.gangs.iter().find(|gang| self.me.as_ref() == Some(&gang.seat))
    }

    pub fn rivals(&self) -> impl Iterator<Item = &GangView> {
        self.gangs.iter().filter(|gang| self.me.as_ref() != Some(&gang.seat))
    }

    pub fn holdings(&self) -> impl Iterator<Item = &Holding> {
        self.territories.iter().flat_map(|territory| [&territory.held].into_iter().chain(&territory.position))
    }

    pub fn standings(&self) -> Vec<Standing> {
        let standing = |row: &GangView| {
            let mut note = vec![words::count_of(row.territories, "territory", "territories")];
            note.extend((row.positions > 0).then(|| words::count(row.positions, "position")));
            note.extend((row.gang.renown > 0).then(|| format!("{} renown", row.gang.renown)));
            note.extend(row.gang.captor.as_ref().map(|_| "captive".into()));
            note.extend(row.gang.resigned.then(|| "resigned".into()));
            Standing {
                seat: row.seat.clone(),
                name: row.seat.to_string(),
                score: row.score as f64,
                note: note.join(", "),
            }
        };
        self.gangs.iter().map(standing).collect()
    }
}

/// Henchmen in stock are "for hire", so that nobody takes them for the garrison.
fn goods(Territory { commodity, stock, regen, .. }: &Territory) -> String {
    let noun = if *commodity == Commodity::Henchmen { "for hire" } else { commodity.word() };
    if *regen > 0 { format!("{stock} {noun} +{regen}") } else { format!("{stock} {noun}") }
}

fn describe(plot: &Plot) -> String {
    let reward = plot.reward.map(|reward| format!(", for {}", reward.in_words())).unwrap_or_default();
    format!("\"{}\", a test of {} at difficulty {}{reward}", plot.title, plot.skill(), plot.difficulty)
}
