//! Each faction's colour and symbol. The symbol alone tells it from the others.

use super::canvas::{Anchor, Canvas, INK, Stroke, WHITE, disc};
use super::font::Type;
use crate::engine::Seat;
use crate::engine::board::{Faction, Point};

#[derive(Clone, Copy, PartialEq)]
pub struct Color {
    names: &'static [&'static str],
    pub fill: &'static str,
    /// What can be read on the fill.
    pub ink: &'static str,
    /// For a line or a small mark on paper.
    pub line: &'static str,
}

const fn dark(names: &'static [&'static str], fill: &'static str) -> Color {
    Color { names, fill, ink: WHITE, line: fill }
}

const fn light(names: &'static [&'static str], fill: &'static str, line: &'static str) -> Color {
    Color { names, fill, ink: INK, line }
}

/// In the order that they are given out: the last are the most like unowned ground.
const COLORS: [Color; 19] = [
    dark(&["red", "crimson", "scarlet"], "#c23b32"),
    dark(&["blue", "azure"], "#2667b5"),
    dark(&["green"], "#2b7f45"),
    light(&["yellow", "gold"], "#f5d33f", "#b88f00"),
    dark(&["purple"], "#7a48a8"),
    light(&["orange"], "#f39237", "#d9700f"),
    light(&["cyan", "teal", "turquoise"], "#5cc8d0", "#14929c"),
    light(&["pink", "rose", "magenta"], "#f29bc1", "#d6558f"),
    dark(&["brown"], "#7d5233"),
    dark(&["black"], "#33343b"),
    light(&["lime", "olive"], "#b2d252", "#76961a"),
    dark(&["navy"], "#1f3566"),
    light(&["jade", "emerald", "mint"], "#6fcfa0", "#1f9d68"),
    light(&["violet", "lilac"], "#c3a0ee", "#9660d8"),
    light(&["coral", "salmon"], "#fa9486", "#e5604e"),
    dark(&["indigo"], "#473b9c"),
    light(&["amber", "ochre"], "#d9a032", "#a8730a"),
    dark(&["grey", "gray", "silver"], "#6d737c"),
    light(&["white"], "#ffffff", "#a59a84"),
];

/// Each fills a box of ten units about the origin. Further factions are numbered.
const SYMBOLS: [&str; 14] = [
    "M-4.4 0a4.4 4.4 0 1 0 8.8 0a4.4 4.4 0 1 0-8.8 0z",
    "M-3.9-3.9h7.8v7.8h-7.8z",
    "M0-5L5 4H-5z",
    "M0-5.3L4.6 0L0 5.3L-4.6 0z",
    "M0-5.2L1.5-1.7L5.3-1.4L2.4 1.1L3.3 4.8L0 2.8L-3.3 4.8L-2.4 1.1L-5.3-1.4L-1.5-1.7z",
    "M-1.6-4.8h3.2v3.2h3.2v3.2h-3.2v3.2h-3.2v-3.2h-3.2v-3.2h3.2z",
    "M0 4.8C-8-1-3.5-7 0-2.6C3.5-7 8-1 0 4.8z",
    "M-4.2-4.4H4.2L1 0L4.2 4.4H-4.2L-1 0z",
    "M2.8-4.4A4.9 4.9 0 1 0 4.6 2.6A4.2 4.2 0 0 1 2.8-4.4z",
    "M0 5L5-4H-5z",
    "M2-5.4L-4 1H-.6L-2 5.4L4-1.4H.6z",
    "M-4.4-4.4h3v8.8h-3zM1.4-4.4h3v8.8h-3z",
    "M-5 4V-4L-2.4-.4L0-4.6L2.4-.4L5-4V4z",
    "M-4.6 0a4.6 4.6 0 1 0 9.2 0a4.6 4.6 0 1 0-9.2 0zM-2.6 0a2.6 2.6 0 1 1 5.2 0a2.6 2.6 0 1 1-5.2 0z",
];

#[derive(Clone, Copy)]
pub struct Livery {
    pub color: Color,
    index: usize,
}

impl Livery {
    pub fn symbol(self, canvas: &mut Canvas, at: Point, size: f32, color: &str) {
        canvas.placed(at, 0.0, size / 10.0, |canvas| match SYMBOLS.get(self.index) {
            Some(path) => canvas.fill(path, color),
            None => {
                let number = (self.index + 1).to_string();
                canvas.text(&number, [0.0; 2], Type::bold(10.0).fitted(&number, 11.0), color, Anchor::Middle);
            }
        });
    }

    /// A counter that shows on any ground.
    pub fn token(self, canvas: &mut Canvas, at: Point, size: f32) {
        canvas.fill(&disc(at, size), WHITE);
        canvas.stroke(&disc(at, size), Stroke::solid(self.color.line, size / 12.0));
        self.symbol(canvas, at, size * 0.66, self.color.line);
    }
}

pub struct Liveries<'a>(Vec<(&'a Faction, Livery)>);

impl<'a> Liveries<'a> {
    pub fn new(factions: &'a [Faction]) -> Self {
        let mut free = COLORS.to_vec();
        let mut claim = |faction: &Faction| {
            let wish = faction.color.as_deref().unwrap_or(faction.seat.as_str()).to_lowercase();
            free.iter().position(|color| color.names.contains(&wish.as_str())).map(|found| free.remove(found))
        };
        let claimed: Vec<Option<Color>> = factions.iter().map(&mut claim).collect();
        let mut spare = free.into_iter().chain(COLORS.into_iter().cycle());
        let colors = claimed.into_iter().filter_map(|color| color.or_else(|| spare.next()));
        Self(factions.iter().zip(colors.enumerate().map(|(index, color)| Livery { color, index })).collect())
    }

    pub fn of(&self, seat: &Seat) -> Option<Livery> {
        self.iter().find(|(faction, _)| faction.seat == *seat).map(|(_, livery)| livery)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a Faction, Livery)> {
        self.0.iter().copied()
    }
}
