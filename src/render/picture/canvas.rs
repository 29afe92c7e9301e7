//! Writes SVG. One unit is about one pixel of a phone's screen.

use super::font::Type;
use crate::engine::board::Point;
use crate::render::escape::markup;

/// The width of a picture, unless a large map needs more.
pub const WIDTH: f32 = 360.0;
pub const MARGIN: f32 = 6.0;
/// The room that [`Canvas::titled`] takes.
pub const TITLE_HEIGHT: f32 = 28.0;

pub const PAPER: &str = "#f6f1e7";
pub const INK: &str = "#23201c";
pub const FAINT_INK: &str = "#6b6459";
pub const RULE: &str = "#c9c0af";
pub const WHITE: &str = "#ffffff";

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    color: &'static str,
    width: f32,
    dashes: &'static str,
}

impl Stroke {
    pub const fn solid(color: &'static str, width: f32) -> Self {
        Self { color, width, dashes: "none" }
    }

    /// `dashes` is the length of a dash and of a gap, such as "4 3".
    pub const fn dashed(color: &'static str, width: f32, dashes: &'static str) -> Self {
        Self { color, width, dashes }
    }

    pub fn color(self) -> &'static str {
        self.color
    }
}

pub struct Canvas {
    pub width: f32,
    body: String,
}

impl Canvas {
    pub fn titled(title: &str, width: f32) -> Self {
        let mut canvas = Self { width, body: String::new() };
        let style = Type::bold(13.0).fitted(title, width - 4.0 * MARGIN);
        canvas.text(title, [MARGIN + 2.0, TITLE_HEIGHT / 2.0 + 1.0], style, INK, Anchor::Start);
        canvas
    }

    pub fn fill(&mut self, path: &str, color: &str) {
        self.body += &format!("<path d=\"{path}\" fill=\"{color}\"/>\n");
    }

    pub fn stroke(&mut self, path: &str, Stroke { color, width, dashes }: Stroke) {
        self.body += &format!(
            "<path d=\"{path}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\" stroke-dasharray=\"{dashes}\"/>\n"
        );
    }

    /// `y` is halfway up a capital letter.
    pub fn text(&mut self, text: &str, [x, y]: Point, style: Type, color: &str, anchor: Anchor) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let (baseline, weight) = (y + style.size * 0.36, if style.bold { 700 } else { 400 });
        self.body += &format!(
            "<text x=\"{x}\" y=\"{baseline}\" font-size=\"{}\" font-weight=\"{weight}\" fill=\"{color}\" \
             text-anchor=\"{anchor}\">{}</text>\n",
            style.size,
            markup(text)
        );
    }

    /// Draws about an origin of its own, turned clockwise and scaled.
    pub fn placed(&mut self, [x, y]: Point, degrees: f32, scale: f32, draw: impl FnOnce(&mut Self)) {
        self.body += &format!("<g transform=\"translate({x} {y}) rotate({degrees}) scale({scale})\">\n");
        draw(self);
        self.body += "</g>\n";
    }

    pub fn finish(self, height: f32) -> Drawing {
        Drawing { size: [self.width.ceil(), height.ceil()], body: self.body }
    }
}

pub struct Drawing {
    pub size: [f32; 2],
    body: String,
}

impl Drawing {
    /// The paper is opaque, so that the picture reads the same in dark mode.
    pub fn svg(&self) -> String {
        let [width, height] = self.size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans Condensed,Arial,sans-serif\" stroke-linejoin=\"round\">\n\
             <rect x=\"-1\" y=\"-1\" width=\"200%\" height=\"200%\" fill=\"{PAPER}\"/>\n{}</svg>",
            self.body
        )
    }
}

pub fn line(points: impl IntoIterator<Item = Point>) -> String {
    let steps: Vec<String> = points.into_iter().map(|[x, y]| format!("{x} {y}")).collect();
    format!("M{}", steps.join("L"))
}

/// A rectangle about its centre, with round corners.
pub fn rounded([x, y]: Point, [width, height]: [f32; 2], radius: f32) -> String {
    let r = radius.min(width / 2.0).min(height / 2.0);
    let (left, top, across, down) = (x - width / 2.0 + r, y - height / 2.0, width - 2.0 * r, height - 2.0 * r);
    let arc = format!("a{r} {r} 0 0 1");
    format!("M{left} {top}h{across}{arc} {r} {r}v{down}{arc} -{r} {r}h-{across}{arc} -{r} -{r}v-{down}{arc} {r} -{r}z")
}

pub fn disc(centre: Point, diameter: f32) -> String {
    rounded(centre, [diameter; 2], diameter)
}
