//! Cuts a line into words, leaving out what makes no difference.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub struct Token<'a> {
    pub text: &'a str,
    /// The text, folded.
    pub key: String,
    /// Where free text that starts with this word begins, so that it keeps its own punctuation.
    pub start: usize,
    pub after_colon: bool,
}

/// A word or name as it is compared: letters and digits only, in lower case, with no accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        let mut key = text.to_ascii_lowercase();
        key.retain(|c| c.is_ascii_alphanumeric());
        return key;
    }
    text.nfkd().filter(|c| c.is_alphanumeric() && !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

fn separates(c: char) -> bool {
    c.is_whitespace() || matches!(c, ':' | '=' | ',')
}

pub fn split(line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut offset, mut gap) = (0, 0);
    for piece in line.split_inclusive(separates) {
        let text = piece.trim_end_matches(separates);
        let key = fold(text);
        if !key.is_empty() {
            let colon = line[gap..offset].find(':');
            let start = colon.map_or(gap, |colon| gap + colon + 1);
            let word = text.trim_matches(|c| "*_`\"'“”„‘’«»()[].!".contains(c));
            tokens.push(Token { text: word, key, start, after_colon: colon.is_some() });
            gap = offset + text.len();
        }
        offset += piece.len();
    }
    tokens
}
