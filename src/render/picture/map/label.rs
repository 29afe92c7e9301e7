//! What is written on a place. What does not fit is drawn smaller, never cut.

use super::tile::Outline;
use crate::engine::board::{Place, Point};
use crate::render::picture::canvas::{Anchor, Canvas, INK, Stroke, WHITE, rounded};
use crate::render::picture::font::Type;
use crate::render::picture::livery::Liveries;

const LEADING: f32 = 1.16;
/// The room that an owner's symbol takes before a name, in the name's size.
const SYMBOL_ROOM: f32 = 1.05;
const MOST_LINES: usize = 4;

/// The same for every place on a board.
#[derive(Clone, Copy)]
pub struct Lettering {
    room: f32,
    name: Type,
    /// Whether names are short enough to share their row with the owner's symbol.
    symbol_by_name: bool,
}

impl Lettering {
    /// Names are as large as lets most of them fit, so that one long name does not shrink the rest.
    pub fn new(places: &[Place], room: f32, largest: f32) -> Self {
        let mut widths: Vec<f32> = places.iter().map(|place| Type::bold(1.0).width(&place.name)).collect();
        widths.sort_by(f32::total_cmp);
        let usual = widths.get(widths.len() * 3 / 4).copied().unwrap_or(1.0);
        let size = (room / usual).clamp(largest * 0.7, largest);
        Self { room, name: Type::bold(size), symbol_by_name: (usual + SYMBOL_ROOM) * size <= room }
    }

    fn detail(self) -> Type {
        Type::regular(self.name.size * 0.88)
    }

    fn badge(self) -> Type {
        Type::bold(self.name.size * 0.78)
    }

    fn mark(self) -> f32 {
        self.name.size * 1.2
    }
}

enum Row {
    Name,
    Line(String),
    /// The owner's symbol if it is not by the name, the tokens, and perhaps the badge.
    Marks {
        with_badge: bool,
    },
    Badge,
}

pub struct Label<'a> {
    place: &'a Place,
    lettering: Lettering,
    rows: Vec<Row>,
}

impl<'a> Label<'a> {
    pub fn new(place: &'a Place, lettering: Lettering) -> Self {
        let mut label = Self { place, lettering, rows: vec![Row::Name] };
        // A line that is only a little too long reads better squeezed than broken.
        let lines = place.lines.iter().take(MOST_LINES);
        label.rows.extend(lines.flat_map(|line| lettering.detail().wrap(line, lettering.room * 1.2)).map(Row::Line));
        let has_marks = label.marks_width() > 0.0;
        let with_badge = has_marks && label.marks_width() + label.badge_width() <= lettering.room * 1.1;
        label.rows.extend(has_marks.then_some(Row::Marks { with_badge }));
        label.rows.extend((place.badge.is_some() && !with_badge).then_some(Row::Badge));
        label
    }

    pub fn height(&self) -> f32 {
        self.rows.iter().map(|row| self.size(row)[1]).sum()
    }

    pub fn draw(&self, canvas: &mut Canvas, outline: Outline, [x, y]: Point, ink: &str, liveries: &Liveries) {
        for (row, (middle, scale)) in self.rows.iter().zip(self.best_fit(outline.inside())) {
            canvas.placed([x, y + middle], 0.0, scale, |canvas| self.draw_row(canvas, row, ink, liveries));
        }
    }

    /// A hexagon narrows above and below, so its longest row may be larger if the rest shrink or move a little.
    fn best_fit(&self, inside: Outline) -> Vec<(f32, f32)> {
        let room = inside.size()[1];
        let largest = (room / self.height()).min(1.0);
        let centred = self.fit(inside, largest, 0.0);
        let others = [1.0, 0.9, 0.8].into_iter().flat_map(|share| {
            let slack = (room - self.height() * largest * share) / 2.0;
            [0.0, -0.5, 0.5, -1.0, 1.0].map(|shift| self.fit(inside, largest * share, shift * slack))
        });
        let smallest = |fit: &[(f32, f32)]| fit.iter().map(|(_, scale)| *scale).fold(1.0, f32::min);
        let is_better = |other: &[_], best: &[_]| smallest(best) < 0.8 && smallest(other) > smallest(best) + 0.04;
        others.fold(centred, |best, other| if is_better(&other, &best) { other } else { best })
    }

    /// Each row's distance below the centre, and its scale.
    fn fit(&self, inside: Outline, scale: f32, shift: f32) -> Vec<(f32, f32)> {
        let mut top = shift - self.height() * scale / 2.0;
        let place = |row| {
            let [width, height] = self.size(row).map(|length| length * scale);
            let middle = top + height / 2.0;
            top += height;
            (middle, scale * (inside.width_at(middle.abs() + height / 5.0) / width).min(1.0))
        };
        self.rows.iter().map(place).collect()
    }

    fn size(&self, row: &Row) -> [f32; 2] {
        let (name, detail, marks) = (self.lettering.name, self.lettering.detail(), self.lettering.mark() * LEADING);
        match row {
            Row::Name => [self.symbol_width(true) + name.width(&self.place.name), name.size * LEADING],
            Row::Line(line) => [detail.width(line), detail.size * LEADING],
            Row::Marks { with_badge: true } => [self.marks_width() + self.badge_width(), marks],
            Row::Marks { with_badge: false } => [self.marks_width(), marks],
            Row::Badge => [self.badge_width(), marks],
        }
    }

    /// The room that the owner's symbol takes by the name, or else among the marks.
    fn symbol_width(&self, by_name: bool) -> f32 {
        let is_there = self.place.owner.is_some() && self.lettering.symbol_by_name == by_name;
        f32::from(is_there) * SYMBOL_ROOM * self.lettering.name.size
    }

    fn marks_width(&self) -> f32 {
        self.symbol_width(false) + self.place.tokens.len() as f32 * (self.lettering.mark() + 1.0)
    }

    fn badge_width(&self) -> f32 {
        self.place.badge.as_ref().map_or(0.0, |badge| self.lettering.badge().width(badge) + 7.0)
    }

    /// Draws about the origin.
    fn draw_row(&self, canvas: &mut Canvas, row: &Row, ink: &str, liveries: &Liveries) {
        let (Lettering { name, .. }, left) = (self.lettering, -self.size(row)[0] / 2.0);
        let owner = self.place.owner.as_ref().and_then(|seat| liveries.of(seat));
        let mut symbol = |by_name: bool| {
            let room = self.symbol_width(by_name);
            if let Some(owner) = owner.filter(|_| room > 0.0) {
                owner.symbol(canvas, [left + room * 0.45, 0.0], name.size * 0.85, ink);
            }
            room
        };
        match row {
            Row::Name => {
                let middle = symbol(true) / 2.0;
                canvas.text(&self.place.name, [middle, 0.0], name, ink, Anchor::Middle);
            }
            Row::Line(line) => canvas.text(line, [0.0; 2], self.lettering.detail(), ink, Anchor::Middle),
            Row::Marks { with_badge } => {
                let (first, stride) = (left + symbol(false), self.lettering.mark() + 1.0);
                for (index, livery) in self.place.tokens.iter().filter_map(|seat| liveries.of(seat)).enumerate() {
                    livery.token(canvas, [first + stride * (index as f32 + 0.5), 0.0], self.lettering.mark());
                }
                if *with_badge {
                    self.draw_badge(canvas, self.marks_width() / 2.0);
                }
            }
            Row::Badge => self.draw_badge(canvas, 0.0),
        }
    }

    fn draw_badge(&self, canvas: &mut Canvas, x: f32) {
        let Some(badge) = &self.place.badge else { return };
        let pill = rounded([x, 0.0], [self.badge_width() - 2.0, self.lettering.name.size * 1.05], 3.0);
        canvas.fill(&pill, INK);
        canvas.stroke(&pill, Stroke::solid(WHITE, 0.5));
        canvas.text(badge, [x, 0.0], self.lettering.badge(), WHITE, Anchor::Middle);
    }
}
