//! One place: its outline, its ground and its owner's colour.

use super::label::Label;
use super::plan::Plan;
use crate::engine::board::{Ground, Place, Point};
use crate::render::picture::canvas::{Canvas, FAINT_INK, INK, PAPER, Stroke, WHITE, line, rounded};
use crate::render::picture::livery::{Liveries, Livery};

const EDGE: &str = "#aaa08c";
const GOLD: &str = "#d9a521";
/// A hexagon's width for each unit of its height.
pub const HEXAGON_WIDTH: f32 = 1.155;

#[derive(Clone, Copy)]
pub enum Outline {
    /// Its width and height.
    Card([f32; 2]),
    /// Its height.
    Hexagon(f32),
}

impl Outline {
    pub fn size(self) -> [f32; 2] {
        match self {
            Self::Card(size) => size,
            Self::Hexagon(height) => [height * HEXAGON_WIDTH, height],
        }
    }

    /// Its width at a distance above or below its centre.
    pub fn width_at(self, distance: f32) -> f32 {
        match self {
            Self::Card([width, _]) => width,
            Self::Hexagon(height) => (height - distance.abs()) * HEXAGON_WIDTH,
        }
    }

    pub fn covers(self, centre: Point, [x, y]: Point) -> bool {
        let down = (y - centre[1]).abs();
        down <= self.size()[1] / 2.0 && (x - centre[0]).abs() <= self.width_at(down) / 2.0
    }

    pub fn grown(self, by: f32) -> Self {
        let grow = |length: f32| (length + 2.0 * by).max(1.0);
        match self {
            Self::Card(size) => Self::Card(size.map(grow)),
            Self::Hexagon(height) => Self::Hexagon(grow(height)),
        }
    }

    /// Where words may go, clear of every ground's edge.
    pub fn inside(self) -> Self {
        self.grown(if matches!(self, Self::Card(_)) { -3.3 } else { -2.2 })
    }

    fn path(self, [x, y]: Point, corner: f32) -> String {
        let [across, down] = self.size().map(|length| length / 2.0);
        match self {
            Self::Card(size) => rounded([x, y], size, corner.min(down * 0.8)),
            Self::Hexagon(_) => {
                let corners = [[-1.0, 0.0], [-0.5, -1.0], [0.5, -1.0], [1.0, 0.0], [0.5, 1.0], [-0.5, 1.0]];
                line(corners.map(|[right, below]| [x + right * across, y + below * down])) + "z"
            }
        }
    }
}

pub fn draw(canvas: &mut Canvas, plan: &Plan, place: &Place, liveries: &Liveries) {
    let (at, owner) = (plan.point(place.at), place.owner.as_ref().and_then(|seat| liveries.of(seat)));
    draw_ground(canvas, plan.outline, at, place.ground, owner);
    let unowned_ink = if matches!(place.ground, Ground::Closed | Ground::Fogged) { FAINT_INK } else { INK };
    let ink = owner.map_or(unowned_ink, |owner| owner.color.ink);
    Label::new(place, plan.lettering).draw(canvas, plan.outline, at, ink, liveries);
}

/// Each ground has an edge of its own, which still shows under an owner's colour.
pub fn draw_ground(canvas: &mut Canvas, outline: Outline, at: Point, ground: Ground, owner: Option<Livery>) {
    let (fill, edge) = match ground {
        Ground::Plain => ("#e9e0cc", Stroke::solid(EDGE, 0.6)),
        Ground::Minor => ("#f3eee0", Stroke::dashed(FAINT_INK, 0.7, "2.5 2")),
        Ground::Special => ("#fbecb8", Stroke::solid(GOLD, 1.8)),
        Ground::Closed => ("#cfcdc8", Stroke::solid("#cfcdc8", 0.6)),
        Ground::Fogged => ("#dfe3e8", Stroke::dashed("#7d8794", 1.0, "1 2")),
    };
    let path = outline.grown(-0.4).path(at, 3.5);
    canvas.fill(&path, owner.map_or(fill, |owner| owner.color.fill));
    match (ground, owner) {
        (Ground::Special, _) => canvas.stroke(&outline.grown(-0.9).path(at, 3.0), edge),
        (Ground::Plain, Some(owner)) => canvas.stroke(&path, Stroke::solid(owner.color.line, 0.6)),
        (Ground::Minor | Ground::Fogged, Some(owner)) => {
            canvas.stroke(&path, Stroke::solid(owner.color.line, 0.6));
            let dashes = if ground == Ground::Minor { "2.5 2" } else { "1 2" };
            canvas.stroke(&outline.grown(-1.7).path(at, 2.5), Stroke::dashed(owner.color.ink, 0.6, dashes));
        }
        _ => canvas.stroke(&path, edge),
    }
}

/// A heavy frame, and a spark at its corner.
pub fn mark_change(canvas: &mut Canvas, outline: Outline, at: Point) {
    const SPARK: &str = "M0-5L1.4-1.4L5 0L1.4 1.4L0 5L-1.4 1.4L-5 0L-1.4-1.4z";
    canvas.stroke(&outline.grown(0.3).path(at, 4.0), Stroke::solid(INK, 1.7));
    let top = outline.size()[1] / 2.0;
    let corner = [at[0] + outline.width_at(top) / 2.0 - 0.5, at[1] - top + 0.5];
    canvas.placed(corner, 0.0, 0.9, |canvas| {
        canvas.stroke(SPARK, Stroke::solid(PAPER, 3.2));
        canvas.stroke(SPARK, Stroke::solid(INK, 1.8));
        canvas.fill(SPARK, WHITE);
    });
}
