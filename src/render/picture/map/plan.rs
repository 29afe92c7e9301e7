//! Where a board's places go on the canvas, and how large they and their words are.

use super::label::{Label, Lettering};
use super::tile::{HEXAGON_WIDTH, Outline};
use crate::engine::board::{Board, Lane, Point, Shape};
use crate::render::picture::canvas::{MARGIN, TITLE_HEIGHT, WIDTH};

pub const LANE_WIDTH: f32 = 11.0;
/// Between places that touch.
const SEAM: f32 = 2.5;
/// A card's share of the distance between neighbours in a network.
const CARD_SHARE: f32 = 0.9;
/// The least room for a link between two cards, one above the other.
const LINK_ROOM: f32 = 13.0;
const LARGEST_UNIT: f32 = 100.0;
/// A map that needs a smaller unit grows wider instead, and its reader zooms in.
const SMALLEST_UNIT: f32 = 32.0;
const LONGEST_SIDE: f32 = 1400.0;

pub struct Plan {
    pub width: f32,
    /// Where the map ends, and the key may begin.
    pub bottom: f32,
    pub outline: Outline,
    pub lettering: Lettering,
    axes: [Axis; 2],
}

struct Axis {
    origin: f32,
    scale: f32,
    /// The coordinates at which places stand apart to let a lane through.
    lanes: Vec<f32>,
}

impl Axis {
    fn place(&self, coordinate: f32) -> f32 {
        let passed = |lane: &f32| if (coordinate - lane).abs() < 0.01 { 0.5 } else { f32::from(coordinate > *lane) };
        self.origin + coordinate * self.scale + self.lanes.iter().map(passed).sum::<f32>() * LANE_WIDTH
    }
}

impl Plan {
    pub fn new(board: &Board) -> Self {
        let span = |axis: usize| {
            let (least, most) = bounds(board.places.iter().map(|place| place.at[axis]));
            most - least
        };
        let [columns, rows] = [0, 1].map(|axis| lanes(board, axis));
        let tile_share = match board.shape {
            Shape::Grid => 1.0,
            Shape::Hex => HEXAGON_WIDTH,
            Shape::Network => CARD_SHARE,
        };
        let (units, lane_room) = (span(0) + tile_share, columns.len() as f32 * LANE_WIDTH);
        let unit = ((WIDTH - 2.0 * MARGIN - lane_room) / units).clamp(SMALLEST_UNIT, LARGEST_UNIT);
        let unit = unit.min(LONGEST_SIDE / units.max(span(1)));
        let width = WIDTH.max(units * unit + lane_room + 2.0 * MARGIN - 0.01);
        let (outline, lettering, row_height) = tiles(board, unit);
        let mut axes = [(unit, columns), (row_height, rows)].map(|(scale, lanes)| Axis { origin: 0.0, scale, lanes });

        let (left, right) = bounds(board.places.iter().map(|place| axes[0].place(place.at[0])));
        let reach = outline.size()[1] / 2.0;
        let places = board.places.iter().map(|place| (place.at[1], reach));
        let things = places.chain(board.captions.iter().map(|caption| (caption.at[1], 7.0)));
        let (top, bottom) = bounds(things.flat_map(|(y, reach)| [-reach, reach].map(|edge| axes[1].place(y) + edge)));
        axes[0].origin = (width - left - right) / 2.0;
        axes[1].origin = TITLE_HEIGHT + 1.0 - top;
        Self { width, bottom: bottom + axes[1].origin, outline, lettering, axes }
    }

    pub fn point(&self, [x, y]: Point) -> Point {
        [self.axes[0].place(x), self.axes[1].place(y)]
    }

    pub fn ends(&self, lane: &Lane) -> [Point; 2] {
        [lane.from, lane.to].map(|end| self.point(end))
    }
}

/// A place's outline, its lettering, and the height of one unit. Squares and cards grow as tall as their words need.
fn tiles(board: &Board, unit: f32) -> (Outline, Lettering, f32) {
    let card = |width: f32| {
        let lettering = Lettering::new(&board.places, (width - 7.5).max(width / 2.0), 12.0);
        let tallest = board.places.iter().map(|place| Label::new(place, lettering).height()).fold(0.0, f32::max);
        (lettering, (tallest + 7.0).min(1.6 * width))
    };
    match board.shape {
        Shape::Hex => {
            let lettering = Lettering::new(&board.places, unit * 0.92, (unit * 0.25).min(12.0));
            (Outline::Hexagon(unit * 0.96), lettering, unit)
        }
        Shape::Grid => {
            let width = (unit - SEAM).max(unit * 0.9);
            let (lettering, height) = card(width);
            let height = height.max(width * 0.9);
            (Outline::Card([width, height]), lettering, height + unit - width)
        }
        Shape::Network => {
            let (lettering, height) = card(unit * CARD_SHARE);
            let row_height = ((height + LINK_ROOM) / closest_stacked(board)).clamp(unit * 0.8, unit * 2.5);
            (Outline::Card([unit * CARD_SHARE, height]), lettering, row_height)
        }
    }
}

/// The least difference in height between two places whose cards could overlap.
fn closest_stacked(board: &Board) -> f32 {
    let points = || board.places.iter().map(|place| place.at);
    let pairs = points().enumerate().flat_map(|(index, a)| points().take(index).map(move |b| (a, b)));
    let stacked = pairs.filter(|(a, b)| (a[0] - b[0]).abs() < CARD_SHARE + 0.05);
    stacked.map(|(a, b)| (a[1] - b[1]).abs()).fold(f32::MAX, f32::min)
}

/// Where lanes of a grid cross an axis.
fn lanes(board: &Board, axis: usize) -> Vec<f32> {
    let square_on = board.lanes.iter().filter(|lane| board.shape == Shape::Grid && lane.from[axis] == lane.to[axis]);
    let mut crossings: Vec<f32> = square_on.map(|lane| lane.from[axis]).collect();
    crossings.sort_by(f32::total_cmp);
    crossings.dedup();
    crossings
}

fn bounds(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, most), value| (least.min(value), most.max(value)))
}
