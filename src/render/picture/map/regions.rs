//! The tinted ground under the places of one region, such as a borough.

use super::plan::Plan;
use crate::engine::board::{Board, Place};
use crate::render::picture::canvas::{Canvas, Stroke, line, rounded};

const TINTS: [&str; 6] = ["#d9c9ea", "#f3cfae", "#bfe0dd", "#ecc3cf", "#d3dba8", "#cfd3dc"];
/// How far the tint shows around a place.
const SHORE: f32 = 4.5;
/// Places of one region that are nearer than this are joined up.
const NEAR: f32 = 1.75;

/// In the order that the board first mentions them.
pub fn tints(board: &Board) -> Vec<(&str, &'static str)> {
    let mut regions: Vec<&str> = Vec::new();
    for region in board.places.iter().filter_map(|place| place.region.as_deref()) {
        if !regions.contains(&region) {
            regions.push(region);
        }
    }
    regions.into_iter().zip(TINTS.into_iter().cycle()).collect()
}

pub fn draw(canvas: &mut Canvas, plan: &Plan, board: &Board) {
    let size = plan.outline.grown(SHORE).size();
    for (region, tint) in tints(board) {
        let places: Vec<&Place> = board.places.iter().filter(|it| it.region.as_deref() == Some(region)).collect();
        for (index, place) in places.iter().enumerate() {
            canvas.fill(&rounded(plan.point(place.at), size, 2.0 * SHORE), tint);
            let is_near = |other: &&&Place| (place.at[0] - other.at[0]).hypot(place.at[1] - other.at[1]) < NEAR;
            for other in places[..index].iter().filter(is_near) {
                let bridge = line([plan.point(place.at), plan.point(other.at)]);
                canvas.stroke(&bridge, Stroke::solid(tint, size[0].min(size[1])));
            }
        }
    }
}
