//! The bundled font, and how much room words take in it.

use resvg::usvg::{Font, FontData, FontKey, FontResolver};
use unicode_width::UnicodeWidthChar;

static REGULAR: &[u8] = include_bytes!("../../../assets/fonts/DejaVuSansCondensed.ttf");
static BOLD: &[u8] = include_bytes!("../../../assets/fonts/DejaVuSansCondensed-Bold.ttf");

/// The advances of the characters from space to tilde, in hundredths of the font's size.
const REGULAR_ADVANCES: [u8; 95] = [
    29, 36, 41, 75, 57, 85, 70, 25, 35, 35, 45, 75, 29, 32, 29, 30, 57, 57, 57, 57, 57, 57, 57, 57, 57, 57, 30, 30, 75,
    75, 75, 48, 90, 62, 62, 63, 69, 57, 52, 70, 68, 27, 27, 59, 50, 78, 67, 71, 54, 71, 62, 57, 55, 66, 62, 89, 62, 55,
    62, 35, 30, 35, 75, 45, 45, 55, 57, 49, 57, 55, 32, 57, 57, 25, 25, 52, 25, 88, 57, 55, 57, 57, 37, 47, 35, 57, 53,
    74, 53, 53, 47, 57, 30, 57, 75,
];
const BOLD_ADVANCES: [u8; 95] = [
    31, 41, 47, 75, 63, 90, 78, 28, 41, 41, 47, 75, 34, 37, 34, 33, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 36, 36, 75,
    75, 75, 52, 90, 70, 69, 66, 75, 61, 61, 74, 75, 33, 33, 70, 57, 90, 75, 76, 66, 76, 69, 65, 61, 73, 70, 99, 69, 65,
    65, 41, 33, 41, 75, 45, 45, 61, 64, 53, 64, 61, 39, 64, 64, 31, 31, 60, 31, 94, 64, 62, 64, 64, 44, 54, 43, 64, 59,
    83, 58, 59, 52, 64, 33, 64, 75,
];
/// A generous guess for any other character.
const OTHER_ADVANCE: f32 = 0.8;

/// Answers every request with a bundled face, so that no picture depends on the host's fonts.
pub struct Bundled;

impl FontResolver for Bundled {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 500).into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(if key == FontKey(0) { REGULAR } else { BOLD }, 0))
    }
}

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f32,
    pub bold: bool,
}

impl Type {
    pub const fn regular(size: f32) -> Self {
        Self { size, bold: false }
    }

    pub const fn bold(size: f32) -> Self {
        Self { size, bold: true }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { size: self.size * factor, ..self }
    }

    pub fn width(self, text: &str) -> f32 {
        let advances = if self.bold { &BOLD_ADVANCES } else { &REGULAR_ADVANCES };
        let advance = |c: char| match (c as usize).checked_sub(32).and_then(|index| advances.get(index)) {
            Some(advance) => f32::from(*advance) / 100.0,
            None => c.width().unwrap_or(1).min(1) as f32 * OTHER_ADVANCE,
        };
        text.chars().map(advance).sum::<f32>() * self.size
    }

    /// Small enough for the whole text to fit, since a name is never cut or broken.
    pub fn fitted(self, text: &str, room: f32) -> Self {
        self.scaled((room / self.width(text)).min(1.0))
    }

    /// Breaks only between words.
    pub fn wrap(self, text: &str, room: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(" ") + self.width(word) <= room => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.into()),
            }
        }
        lines
    }
}
