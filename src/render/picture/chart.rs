//! Scores over time.

use serde::{Deserialize, Serialize};

use super::canvas::{Anchor, Canvas, FAINT_INK, MARGIN, RULE, Stroke, TITLE_HEIGHT, WIDTH, line};
use super::font::Type;
use super::legend::Legend;
use super::livery::{Liveries, Livery};
use crate::engine::board::{Board, Faction, Point};
use crate::engine::series::thinned;
use crate::engine::{Seat, Standing, words};
use crate::render::Report;
use crate::render::variables::rounded;

/// With fewer, the standings say it all.
const FEWEST_POINTS: usize = 3;
/// More lines than this cannot be told apart.
const MOST_LINES: usize = 7;
/// Who is drawn then, with the reader.
const LEADERS: usize = 5;
/// No score is drawn beyond this, so that no sum overflows.
const LARGEST_SCORE: f64 = 1e15;
const TOP: f32 = TITLE_HEIGHT + 8.0;
const BOTTOM: f32 = TOP + 150.0;
/// Where the lines end. Beyond it stand their tokens.
const RIGHT: f32 = WIDTH - 34.0;
const TOKEN: f32 = 12.0;
/// The most room that lines at one score may take.
const LEVEL_BAND: f32 = 9.0;
const FIGURES: Type = Type::regular(10.0);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// The title of the last step shown.
    until: String,
    factions: Vec<Faction>,
    /// For each faction whose line is drawn, its score at the start and at digests since.
    scores: Vec<Vec<f64>>,
    /// The only seats whose lines are drawn, if there are too many for all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chosen: Option<Vec<Seat>>,
}

impl Chart {
    /// The factions come from the board if there is one, so that both pictures colour them alike.
    pub fn new(report: &Report, board: Option<&Board>) -> Option<Self> {
        let (_, latest) = report.scores.last().filter(|_| report.scores.len() >= FEWEST_POINTS)?;
        let factions = board.map(|board| board.factions.clone()).filter(|factions| !factions.is_empty());
        let factions = factions.unwrap_or_else(|| {
            let faction = |row: &Standing| Faction { seat: row.seat.clone(), name: row.name.clone(), color: None };
            let mut factions: Vec<Faction> = latest.iter().map(faction).collect();
            factions.sort_by(|a, b| a.seat.cmp(&b.seat));
            factions
        });
        let leaders = latest.iter().take(LEADERS).map(|row| &row.seat);
        let chosen = (factions.len() > MOST_LINES).then(|| leaders.chain(report.viewer.seat()).cloned().collect());
        let mut chart = Self { until: report.chapters.last()?.title.clone(), factions, scores: Vec::new(), chosen };
        let series = |faction: &Faction| -> Vec<f64> {
            let score = |rows: &[Standing]| rows.iter().find(|row| row.seat == faction.seat).map(|row| row.score);
            let drawable = |score: &f64| score.abs() <= LARGEST_SCORE;
            let drawn = if chart.shows(faction) { report.scores } else { &[] };
            drawn.iter().map(|(_, rows)| score(rows).filter(drawable).unwrap_or(0.0)).collect()
        };
        chart.scores = chart.factions.iter().map(series).collect();
        chart.scores.iter().flatten().any(|score| *score != 0.0).then_some(chart)
    }

    fn shows(&self, faction: &Faction) -> bool {
        self.chosen.as_ref().is_none_or(|chosen| chosen.contains(&faction.seat))
    }

    pub fn describe(&self) -> String {
        let names =
            words::list(self.factions.iter().filter(|faction| self.shows(faction)).map(|faction| &faction.name));
        format!("Chart: the scores of {names}, from the start to {}.", self.until)
    }

    pub fn draw(&self) -> super::Drawing {
        let liveries = Liveries::new(&self.factions);
        // A chart from release 0.1.0 has every score that there was.
        let scores: Vec<Vec<f64>> = self.scores.iter().map(|series| thinned(series).copied().collect()).collect();
        let mut ranked: Vec<_> = liveries.iter().zip(&scores).filter(|((it, _), _)| self.shows(it)).collect();
        let title = match self.chosen {
            Some(_) => format!("Scores over time: the leaders, of {}", self.factions.len()),
            None => "Scores over time".into(),
        };
        let mut canvas = Canvas::titled(&title, WIDTH);
        let scale = Scale::covering(&ranked.iter().flat_map(|(_, scores)| *scores).copied().collect::<Vec<_>>());
        let left = scale.draw(&mut canvas);
        canvas.text("Start", [left, BOTTOM + 12.0], FIGURES, FAINT_INK, Anchor::Start);
        canvas.text(&self.until, [RIGHT, BOTTOM + 12.0], FIGURES.fitted(&self.until, 200.0), FAINT_INK, Anchor::End);

        let last = |scores: &[f64]| scores.last().copied().unwrap_or(0.0);
        ranked.sort_by(|(_, a), (_, b)| last(b).total_cmp(&last(a)));
        let ends = spread(ranked.iter().map(|(_, scores)| scale.y(last(scores))).collect());
        // The leader is drawn last, on top.
        for (rank, (((_, livery), scores), end)) in ranked.iter().zip(ends).enumerate().rev() {
            let stride = (RIGHT - left) / (scores.len() as f32 - 1.0).max(1.0);
            // Level scores run side by side, so that none hides another.
            let point = |(index, score): (usize, &f64)| {
                let is_level = |other: &&(_, &Vec<f64>)| other.1.get(index) == Some(score);
                let [above, all] =
                    [rank, ranked.len()].map(|end| ranked.iter().take(end).filter(is_level).count() as f32);
                let aside = (above - (all - 1.0) / 2.0) * (LEVEL_BAND / all).min(1.8);
                [left + stride * index as f32, scale.y(*score) + aside]
            };
            trace(&mut canvas, *livery, &scores.iter().enumerate().map(point).collect::<Vec<_>>(), end);
        }

        let mut legend = Legend::new(&mut canvas, BOTTOM + 24.0);
        for ((faction, livery), scores) in ranked {
            legend.faction(faction, livery, &format!(": {}", figure(last(scores))));
        }
        let height = legend.bottom();
        canvas.finish(height)
    }
}

/// One faction's line, with its symbol along it and its token at the height `end` beside it.
fn trace(canvas: &mut Canvas, livery: Livery, points: &[Point], end: f32) {
    const MOST_SYMBOLS: usize = 8;
    let (color, token) = (livery.color.line, [WIDTH - MARGIN - TOKEN / 2.0 - 2.0, end]);
    canvas.stroke(&line(points.iter().copied()), Stroke::solid(color, 1.7));
    canvas.stroke(&line(points.last().copied().into_iter().chain([token])), Stroke::dashed(color, 0.7, "1.5 1.5"));
    for point in points.iter().rev().step_by(points.len().div_ceil(MOST_SYMBOLS).max(1)) {
        livery.symbol(canvas, *point, 6.5, color);
    }
    livery.token(canvas, token, TOKEN);
}

/// Moves ascending heights apart until the tokens at them do not overlap.
fn spread(mut heights: Vec<f32>) -> Vec<f32> {
    let gap = (TOKEN + 1.0).min((BOTTOM - TOP) / heights.len() as f32);
    let (mut highest, mut lowest) = (TOP, BOTTOM);
    for height in &mut heights {
        *height = height.max(highest);
        highest = *height + gap;
    }
    for height in heights.iter_mut().rev() {
        *height = height.min(lowest);
        lowest = *height - gap;
    }
    heights
}

/// The upright axis: whole steps of 1, 2 or 5 times a power of ten, with zero among them.
struct Scale {
    step: f64,
    first: i32,
    last: i32,
}

impl Scale {
    fn covering(scores: &[f64]) -> Self {
        let (least, most) = scores.iter().fold((0.0, 0.0), |(least, most), score| (score.min(least), score.max(most)));
        let rough =
            ((most - least) / 6.0).max(if scores.iter().all(|score| score.fract() == 0.0) { 1.0 } else { 0.01 });
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|step| *step >= rough);
        let step = step.unwrap_or(10.0 * power);
        let first = (least / step).floor() as i32;
        Self { step, first, last: ((most / step).ceil() as i32).max(first + 1) }
    }

    fn y(&self, score: f64) -> f32 {
        let share = (score / self.step - f64::from(self.first)) / f64::from(self.last - self.first);
        BOTTOM - share as f32 * (BOTTOM - TOP)
    }

    /// Returns where the plot may begin, right of the figures.
    fn draw(&self, canvas: &mut Canvas) -> f32 {
        let marks = (self.first..=self.last).map(|steps| f64::from(steps) * self.step);
        let left = MARGIN + 9.0 + marks.clone().map(|mark| FIGURES.width(&figure(mark))).fold(0.0, f32::max);
        for mark in marks {
            let (y, color) = (self.y(mark), if mark == 0.0 { FAINT_INK } else { RULE });
            canvas.stroke(&line([[left, y], [RIGHT, y]]), Stroke::solid(color, 0.6));
            canvas.text(&figure(mark), [left - 7.0, y], FIGURES, FAINT_INK, Anchor::End);
        }
        left
    }
}

fn figure(score: f64) -> String {
    rounded(score).to_string()
}
