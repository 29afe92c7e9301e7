//! The hive as a picture: its levels side by side, from the top one down.

use super::map::{Hex, Position, Settlement};
use super::settings::Settings;
use super::sites::Site;
use super::state::{Campaign, Phase};
use crate::engine::Seat;
use crate::engine::board::{Board, Caption, Faction, Ground, Key, Place, Point, Shape};

const LEVELS_ACROSS: u8 = 2;
/// From the centres of a level's outer hexes to those of the next level's.
const GAP: Point = [1.5, 1.8];
const CAPTION_ABOVE: f32 = 0.8;

/// Every level gets a frame of the same size, so that hexes above one another are drawn alike.
struct Layout {
    least: Point,
    size: Point,
}

fn centre(Position { column, row }: Position) -> Point {
    [0.866 * f32::from(column), f32::from(row) - 0.5 * f32::from(column)]
}

impl Layout {
    fn new(settings: &Settings) -> Self {
        let along = |axis: usize| settings.hexes().map(move |(hex, _)| centre(hex.position)[axis]);
        let least = [0, 1].map(|axis| along(axis).fold(f32::MAX, f32::min));
        Self { least, size: [0, 1].map(|axis| along(axis).fold(f32::MIN, f32::max) - least[axis]) }
    }

    fn corner(&self, level: u8) -> Point {
        let frame = [(level - 1) % LEVELS_ACROSS, (level - 1) / LEVELS_ACROSS];
        [0, 1].map(|axis| f32::from(frame[axis]) * (self.size[axis] + GAP[axis]))
    }

    fn at(&self, hex: Hex) -> Point {
        [0, 1].map(|axis| self.corner(hex.level)[axis] + centre(hex.position)[axis] - self.least[axis])
    }

    fn caption(&self, level: u8, name: &str) -> Caption {
        let [x, y] = self.corner(level);
        Caption { text: format!("Level {level}: {name}"), at: [x + self.size[0] / 2.0, y - CAPTION_ABOVE] }
    }
}

pub fn board(settings: &Settings, known: &Campaign) -> Board {
    let layout = Layout::new(settings);
    let place = |(hex, _)| Place {
        at: layout.at(hex),
        ..settings.settlement_at(hex).map_or_else(|| territory(known, hex), |town| settlement(known, town, hex))
    };
    let faction = |seat: &Seat| Faction { seat: seat.clone(), name: seat.to_string(), color: None };
    Board {
        title: "The hive".into(),
        shape: Shape::Hex,
        places: settings.hexes().map(place).collect(),
        captions: (1..).zip(&settings.levels).map(|(number, level)| layout.caption(number, &level.r#type)).collect(),
        factions: known.seats.keys().map(faction).collect(),
        key: Key {
            grounds: vec![(Ground::Special, "settlement".into())],
            token: Some("has a contact there".into()),
            notes: vec!["A hex also touches the same hex on the levels above and below.".into()],
            ..Key::default()
        },
        ..Board::default()
    }
}

fn battle_badge(known: &Campaign, site: Site) -> Option<String> {
    let hosts = known.battles.values().any(|battle| battle.site.as_ref() == Some(&site));
    (hosts && matches!(known.phase, Phase::Battle | Phase::Verdict)).then(|| "battle".into())
}

fn territory(known: &Campaign, hex: Hex) -> Place {
    Place {
        name: hex.to_string(),
        owner: known.owner(hex).cloned(),
        lines: known.kind_at(hex).into_iter().flat_map(|kind| kind.splitn(2, '-')).map(String::from).collect(),
        badge: known.is_home(hex).then(|| "home".into()).or_else(|| battle_badge(known, Site::Territory(hex))),
        ..Place::default()
    }
}

/// Each of the three hexes bears the settlement's name. The first has any battle, and the others share the contacts.
fn settlement(known: &Campaign, Settlement { name, hexes }: &Settlement, hex: Hex) -> Place {
    let part = hexes.iter().position(|part| *part == hex).unwrap_or(0);
    let present = known.seats.iter().filter(|(_, gang)| !gang.contacts_in(name).is_empty());
    let tokens = present.zip([1, 2].into_iter().cycle()).filter(|(_, shown_on)| *shown_on == part);
    Place {
        name: hex.to_string(),
        ground: Ground::Special,
        lines: vec![name.clone()],
        tokens: tokens.map(|((seat, _), _)| seat.clone()).collect(),
        badge: battle_badge(known, Site::Settlement(name.clone())).filter(|_| part == 0),
        ..Place::default()
    }
}
