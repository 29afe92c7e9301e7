//! The key under a picture: small samples with their meanings, flowing like words.

use unicode_width::UnicodeWidthChar;

use super::canvas::{Anchor, Canvas, FAINT_INK, INK, MARGIN, RULE, Stroke, rounded};
use super::font::Type;
use super::livery::Livery;
use crate::engine::board::{Faction, Point};

/// The room for a sample.
pub const SAMPLE: [f32; 2] = [19.0, 13.0];
const LEFT: f32 = MARGIN + 2.0;
const ROW: f32 = 17.0;
const GAP: f32 = 8.5;
const NAME: Type = Type::bold(11.0);
const MEANING: Type = Type::regular(10.5);

pub struct Legend<'a> {
    canvas: &'a mut Canvas,
    /// Where the next entry goes: its left end, and the top of its row.
    at: Point,
}

impl<'a> Legend<'a> {
    pub fn new(canvas: &'a mut Canvas, top: f32) -> Self {
        Self { canvas, at: [LEFT, top] }
    }

    /// `after` follows the name, as a score does.
    pub fn faction(&mut self, faction: &Faction, livery: Livery, after: &str) {
        // The font has no ideographs or emoji, so such a name needs its seat beside it.
        let is_legible = faction.name.chars().all(|c| c.width() != Some(2));
        let seat = if is_legible { String::new() } else { format!(" ({})", faction.seat) };
        self.entry(&format!("{}{seat}{after}", faction.name), NAME, |canvas, at| {
            let swatch = rounded(at, SAMPLE, 3.0);
            canvas.fill(&swatch, livery.color.fill);
            canvas.stroke(&swatch, Stroke::solid(if livery.color.ink == INK { livery.color.line } else { RULE }, 0.5));
            livery.symbol(canvas, at, 8.5, livery.color.ink);
        });
    }

    /// `sample` is given the centre of its room.
    pub fn meaning(&mut self, text: &str, sample: impl FnOnce(&mut Canvas, Point)) {
        self.entry(text, MEANING, sample);
    }

    fn entry(&mut self, text: &str, style: Type, sample: impl FnOnce(&mut Canvas, Point)) {
        let indent = SAMPLE[0] + 4.0;
        let style = style.fitted(text, self.room() - indent);
        let width = indent + style.width(text);
        if self.at[0] + width > LEFT + self.room() {
            self.end_row();
        }
        let [x, y] = [self.at[0], self.at[1] + ROW / 2.0];
        sample(self.canvas, [x + SAMPLE[0] / 2.0, y]);
        self.canvas.text(text, [x + indent, y], style, INK, Anchor::Start);
        self.at[0] += width + GAP;
    }

    pub fn end_row(&mut self) {
        if self.at[0] > LEFT {
            self.at = [LEFT, self.at[1] + ROW];
        }
    }

    pub fn note(&mut self, text: &str) {
        self.end_row();
        for line in MEANING.wrap(text, self.room()) {
            let style = MEANING.fitted(&line, self.room());
            self.canvas.text(&line, [LEFT, self.at[1] + 8.0], style, FAINT_INK, Anchor::Start);
            self.at[1] += 13.5;
        }
    }

    /// The height of the whole picture.
    pub fn bottom(mut self) -> f32 {
        self.end_row();
        self.at[1] + MARGIN + 1.0
    }

    fn room(&self) -> f32 {
        self.canvas.width - 2.0 * LEFT
    }
}
