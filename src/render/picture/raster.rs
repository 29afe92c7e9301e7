//! SVG to a PNG that is small enough to mail.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use resvg::tiny_skia::{Pixmap, PremultipliedColorU8, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::font::Bundled;

pub const MOST_BYTES: usize = 150_000;
/// Pixels to a unit: as many as a sharp phone has.
const SCALE: f32 = 3.0;
/// A larger picture is drawn less sharply, which keeps it quick and small.
const MOST_PIXELS: f32 = 1_500_000.0;
/// Colours that agree in their five highest bits count as one shade.
const SHADES: usize = 1 << 15;
const PALETTE_SIZE: usize = 256;

/// `zoom` multiplies its width and height, and the limits grow with its area.
pub fn png(svg: &str, zoom: u8) -> Result<Vec<u8>> {
    let most_bytes = MOST_BYTES * usize::from(zoom).pow(2);
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers { font: &Bundled, ..Resolvers::default() })?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let mut scale = f32::from(zoom) * SCALE.min((MOST_PIXELS / (width * height)).sqrt());
    loop {
        let mut pixmap = Pixmap::new((width * scale) as u32, (height * scale) as u32).context("An empty picture.")?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        let png = encode(&pixmap)?;
        if png.len() < most_bytes {
            return Ok(png);
        }
        scale *= 0.9 * most_bytes as f32 / png.len() as f32;
    }
}

/// With a palette, which takes a third of the bytes that full colour does.
fn encode(pixmap: &Pixmap) -> Result<Vec<u8>> {
    let runs: Vec<&[PremultipliedColorU8]> = pixmap.pixels().chunk_by(|a, b| a == b).collect();
    let (palette, entry_of_shade) = palette(&runs);
    let mut indices = Vec::with_capacity(pixmap.pixels().len());
    for run in runs {
        indices.resize(indices.len() + run.len(), entry_of_shade[shade(rgb(run[0]))]);
    }
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.concat());
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indices)?;
    writer.finish()?;
    Ok(png)
}

/// The commonest shades, and for each shade the nearest of them. Only the edges of shapes lose anything.
fn palette(runs: &[&[PremultipliedColorU8]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    #[derive(Clone, Copy, Default)]
    struct Tally {
        pixels: usize,
        /// The shade's longest run and its colour, so that a flat fill stays exact.
        longest: (usize, [u8; 3]),
    }
    let mut tallies = vec![Tally::default(); SHADES];
    for run in runs {
        let color = rgb(run[0]);
        let tally = &mut tallies[shade(color)];
        *tally = Tally { pixels: tally.pixels + run.len(), longest: tally.longest.max((run.len(), color)) };
    }
    tallies.retain(|tally| tally.pixels > 0);
    tallies.sort_by_key(|tally| Reverse(tally.pixels));
    let colors = tallies.iter().map(|tally| tally.longest.1);
    let palette: Vec<[u8; 3]> = colors.clone().take(PALETTE_SIZE).collect();
    let mut entry_of_shade = vec![0; SHADES];
    for color in colors {
        let nearest = (0..=u8::MAX).zip(&palette).min_by_key(|(_, entry)| distance(color, **entry));
        entry_of_shade[shade(color)] = nearest.map_or(0, |(index, _)| index);
    }
    (palette, entry_of_shade)
}

fn rgb(pixel: PremultipliedColorU8) -> [u8; 3] {
    [pixel.red(), pixel.green(), pixel.blue()]
}

fn shade([red, green, blue]: [u8; 3]) -> usize {
    usize::from(red >> 3) << 10 | usize::from(green >> 3) << 5 | usize::from(blue >> 3)
}

fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    let square = |a: u8, b: u8| u32::from(a.abs_diff(b)).pow(2);
    square(a[0], b[0]) + square(a[1], b[1]) + square(a[2], b[2])
}
