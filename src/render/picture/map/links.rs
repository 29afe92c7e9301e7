//! Lines between places. Each bends as little as lets it miss the other places and the lines already drawn.

use std::collections::BTreeSet;

use super::plan::Plan;
use crate::engine::board::{Board, Link, Point, Tie};
use crate::render::picture::canvas::{Canvas, PAPER, Stroke, TITLE_HEIGHT, line};

/// How far the middle of a link may swing aside, in the order that they are tried.
const BENDS: [i8; 13] = [0, 7, -7, 14, -14, 22, -22, 32, -32, 44, -44, 58, -58];
const SEGMENTS: u8 = 40;

pub fn draw(canvas: &mut Canvas, plan: &Plan, board: &Board) {
    let centres: Vec<Point> = board.places.iter().map(|place| plan.point(place.at)).collect();
    let find = |name: &str| board.places.iter().zip(&centres).enumerate().find(|(_, (place, _))| place.name == name);
    let (mut drawn, mut taken) = (BTreeSet::new(), BTreeSet::new());
    for Link { from, to, tie } in &board.links {
        let (Some((a, (_, from))), Some((b, (_, to)))) = (find(from), find(to)) else { continue };
        let (pair, ends) = if a < b { ((a, b), [*from, *to]) } else { ((b, a), [*to, *from]) };
        // Only an arrow differs from its reverse.
        if a == b || !drawn.insert((pair, *tie, *tie == Tie::Hostile && a < b)) {
            continue;
        }
        let free = BENDS.into_iter().filter(|bend| !taken.contains(&(pair, *bend)));
        let bend = best_bend(free, plan, ends, &centres);
        taken.insert((pair, bend));
        let mut points = between(plan, ends, bend);
        if a > b {
            points.reverse();
        }
        trace(canvas, *tie, &points);
    }
}

pub fn draw_sample(canvas: &mut Canvas, tie: Tie, [x, y]: Point, length: f32) {
    trace(canvas, tie, &[-0.5, 0.2, 0.5].map(|along| [x + along * length, y]));
}

fn best_bend(bends: impl Iterator<Item = i8>, plan: &Plan, ends: [Point; 2], centres: &[Point]) -> i8 {
    let outline = plan.outline.grown(2.0);
    let is_lost = |[x, y]: &&Point| {
        let is_on_map = (1.0..plan.width - 1.0).contains(x) && (TITLE_HEIGHT - 4.0..plan.bottom + 5.0).contains(y);
        !is_on_map || centres.iter().any(|centre| !ends.contains(centre) && outline.covers(*centre, [*x, *y]))
    };
    let mut best = (usize::MAX, 0);
    for bend in bends {
        let lost = curve(ends, bend).iter().filter(is_lost).count();
        if lost < best.0 {
            best = (lost, bend);
        }
        if lost == 0 {
            break;
        }
    }
    best.1
}

fn curve([[x, y], [far_x, far_y]]: [Point; 2], bend: i8) -> Vec<Point> {
    let (across, down) = (far_x - x, far_y - y);
    let point = |segment: u8| {
        let along = f32::from(segment) / f32::from(SEGMENTS);
        let aside = 4.0 * along * (1.0 - along) * f32::from(bend) / across.hypot(down).max(1.0);
        [x + across * along - down * aside, y + down * along + across * aside]
    };
    (0..=SEGMENTS).map(point).collect()
}

/// The curve from just inside one place to just inside the other.
fn between(plan: &Plan, ends: [Point; 2], bend: i8) -> Vec<Point> {
    let points = curve(ends, bend);
    let first = points.iter().rposition(|point| plan.outline.covers(ends[0], *point)).unwrap_or(0);
    let last = points.iter().position(|point| plan.outline.covers(ends[1], *point)).unwrap_or(0);
    let mut points = points.get(first..=last).unwrap_or_default().to_vec();
    // An arrow's tip must be on the very edge, or the place would hide it.
    for end in ends {
        if let [inside, outside, ..] = &mut points[..] {
            let toward = |share: f32| [0, 1].map(|axis| inside[axis] + (outside[axis] - inside[axis]) * share);
            let steps = (0..8u8).map(|step| toward(f32::from(step) / 8.0));
            *inside = steps.take_while(|point| plan.outline.covers(end, *point)).last().unwrap_or(*inside);
        }
        points.reverse();
    }
    points
}

fn trace(canvas: &mut Canvas, tie: Tie, points: &[Point]) {
    let [.., before, _, tip] = points else {
        return canvas.stroke(&line(points.iter().copied()), stroke(tie));
    };
    let path = line(points.iter().copied());
    // A rim of paper shows which of two crossing lines is which.
    canvas.stroke(&path, Stroke::solid(PAPER, 3.2));
    canvas.stroke(&path, stroke(tie));
    if tie == Tie::Hostile {
        let degrees = (tip[1] - before[1]).atan2(tip[0] - before[0]).to_degrees();
        canvas.placed(*tip, degrees, 1.0, |canvas| canvas.fill("M1 0L-7-3.8L-5.5 0L-7 3.8z", stroke(tie).color()));
    }
}

fn stroke(tie: Tie) -> Stroke {
    match tie {
        Tie::Border => Stroke::solid("#7d7566", 1.5),
        Tie::Route => Stroke::dashed("#2f6fb0", 1.4, "3.5 2.5"),
        Tie::Friendly => Stroke::solid("#2f8f50", 2.4),
        Tie::Hostile => Stroke::solid("#c8281e", 1.4),
    }
}
