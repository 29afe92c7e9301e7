//! A board as a picture. Grids, hex maps and networks differ only in their [`Plan`].

mod label;
mod links;
mod plan;
mod regions;
mod tile;

use std::collections::BTreeSet;

use super::canvas::{Anchor, Canvas, Drawing, FAINT_INK, MARGIN, PAPER, Stroke, line, rounded};
use super::font::Type;
use super::legend::{Legend, SAMPLE};
use super::livery::Liveries;
use crate::engine::board::{Board, Caption, Faction, Ground, Lane, Place, Shape};
use crate::engine::{Seat, words};
use plan::{LANE_WIDTH, Plan};
use tile::Outline;

const MOST_PLACES: usize = 1000;
/// Of links, lanes, captions and factions together.
const MOST_OTHER_THINGS: usize = 4000;
const FARTHEST: f32 = 10_000.0;

const ROAD: &str = "#57534c";
const CAPTION: Type = Type::bold(10.5);

pub fn is_drawable(board: &Board) -> bool {
    let places = board.places.iter().map(|place| place.at);
    let lanes = board.lanes.iter().flat_map(|lane| [lane.from, lane.to]);
    let mut coordinates = places.chain(lanes).chain(board.captions.iter().map(|caption| caption.at)).flatten();
    (1..=MOST_PLACES).contains(&board.places.len())
        && board.links.len() + board.lanes.len() + board.captions.len() + board.factions.len() <= MOST_OTHER_THINGS
        && coordinates.all(|coordinate| coordinate.abs() <= FARTHEST)
}

pub fn describe(board: &Board) -> String {
    let sentence = |subject: &str, is_meant: &dyn Fn(&Place) -> bool| {
        let names = words::list(board.places.iter().filter(|place| is_meant(place)).map(|place| &place.name));
        if names.is_empty() { names } else { format!(" {subject}: {names}.") }
    };
    let holding = |faction: &Faction| sentence(&faction.name, &|place| place.owner.as_ref() == Some(&faction.seat));
    let holdings: String = board.factions.iter().map(holding).collect();
    format!("Map: {}.{holdings}{}", board.title, sentence("Changed", &|place| place.changed))
}

#[derive(serde::Serialize)]
pub struct Area {
    x: f32,
    y: f32,
    width: f32,
    height: f32,
}

/// For each place, a rectangle that lies on no other.
pub fn areas(board: &Board) -> Vec<Area> {
    let plan = Plan::new(board);
    let height = plan.outline.size()[1];
    let width = plan.outline.width_at(height / 4.0);
    let centres = board.places.iter().map(|place| plan.point(place.at));
    centres.map(|[x, y]| Area { x: x - width / 2.0, y: y - height / 2.0, width, height }).collect()
}

pub fn draw(board: &Board) -> Drawing {
    let liveries = Liveries::new(&board.factions);
    let plan = Plan::new(board);
    let mut canvas = Canvas::titled(&board.title, plan.width);
    regions::draw(&mut canvas, &plan, board);
    draw_lanes(&mut canvas, &plan, &board.lanes);
    // Where places touch, a link can only be seen over them.
    if board.shape == Shape::Network {
        links::draw(&mut canvas, &plan, board);
    }
    for place in &board.places {
        tile::draw(&mut canvas, &plan, place, &liveries);
    }
    for place in board.places.iter().filter(|place| place.changed) {
        tile::mark_change(&mut canvas, plan.outline, plan.point(place.at));
    }
    if board.shape != Shape::Network {
        links::draw(&mut canvas, &plan, board);
    }
    for caption in &board.captions {
        draw_caption(&mut canvas, &plan, caption);
    }
    let height = draw_key(Legend::new(&mut canvas, plan.bottom + 7.0), board, &liveries);
    canvas.finish(height)
}

fn draw_lanes(canvas: &mut Canvas, plan: &Plan, lanes: &[Lane]) {
    for lane in lanes {
        canvas.stroke(&line(plan.ends(lane)), Stroke::solid(ROAD, LANE_WIDTH - 1.0));
    }
    for lane in lanes {
        let [[x, y], [far_x, far_y]] = plan.ends(lane);
        let (across, down) = (far_x - x, far_y - y);
        // Lettering runs rightwards or upwards, from the end where no other lane is likely to cross.
        let backwards = if across.abs() < 1.0 { down > 0.0 } else { across < 0.0 };
        let (start, sign) = if backwards { ([far_x, far_y], -1.0) } else { ([x, y], 1.0) };
        let length = across.hypot(down);
        let style = Type::bold(7.5).fitted(&lane.name, (length - 8.0).max(1.0));
        canvas.placed(start, (down * sign).atan2(across * sign).to_degrees(), 1.0, |canvas| {
            canvas.text(&lane.name, [4.0, 0.0], style, PAPER, Anchor::Start);
            let rest = [[(style.width(&lane.name) + 10.0).min(length), 0.0], [length, 0.0]];
            canvas.stroke(&line(rest), Stroke::dashed(PAPER, 0.6, "4 4"));
        });
    }
}

fn draw_caption(canvas: &mut Canvas, plan: &Plan, Caption { text, at }: &Caption) {
    let style = CAPTION.fitted(text, plan.width - 2.0 * MARGIN);
    let ([x, y], width) = (plan.point(*at), style.width(text));
    let at = [x.min(plan.width - MARGIN - width / 2.0).max(MARGIN + width / 2.0), y];
    canvas.fill(&rounded(at, [width + 4.0, style.size + 1.0], 3.0), PAPER);
    canvas.text(text, at, style, FAINT_INK, Anchor::Middle);
}

/// It explains only what this picture shows. Returns the picture's height.
fn draw_key(mut legend: Legend, board: &Board, liveries: &Liveries) -> f32 {
    let (key, outline) = (&board.key, Outline::Card(SAMPLE));
    let shown: BTreeSet<&Seat> =
        board.places.iter().flat_map(|place| place.owner.iter().chain(&place.tokens)).collect();
    for (faction, livery) in liveries.iter().filter(|(faction, _)| shown.contains(&faction.seat)) {
        legend.faction(faction, livery, "");
    }
    legend.end_row();
    for (region, tint) in regions::tints(board) {
        legend.meaning(region, |canvas, at| canvas.fill(&rounded(at, SAMPLE, 3.0), tint));
    }
    legend.end_row();
    let token = board.places.iter().flat_map(|place| &place.tokens).find_map(|seat| liveries.of(seat));
    if let Some((meaning, livery)) = key.token.as_ref().zip(token) {
        legend.meaning(meaning, |canvas, at| livery.token(canvas, at, 12.0));
    }
    for (ground, meaning) in &key.grounds {
        if board.places.iter().any(|place| place.ground == *ground) {
            legend.meaning(meaning, |canvas, at| tile::draw_ground(canvas, outline, at, *ground, None));
        }
    }
    for (tie, meaning) in key.ties.iter().filter(|(tie, _)| board.links.iter().any(|link| link.tie == *tie)) {
        legend.meaning(meaning, |canvas, at| links::draw_sample(canvas, *tie, at, SAMPLE[0]));
    }
    if board.places.iter().any(|place| place.changed) {
        legend.meaning("just changed", |canvas, at| {
            let (outline, at) = (outline.grown(-2.0), [at[0] - 1.0, at[1] + 1.0]);
            tile::draw_ground(canvas, outline, at, Ground::Plain, None);
            tile::mark_change(canvas, outline, at);
        });
    }
    for note in &key.notes {
        legend.note(note);
    }
    legend.bottom()
}
