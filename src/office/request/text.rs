//! Small ways to look at a line.

use crate::engine::grammar::fold;
pub use crate::engine::words::is_in;
use crate::office::record::is_name_part;

/// A line's first word, folded, and the rest as it was typed.
pub fn split_verb(line: &str) -> (String, &str) {
    let line = line.trim();
    let (verb, rest) = line.split_at(line.find([' ', ':', '=', '\t']).unwrap_or(line.len()));
    (fold(verb), rest.trim_start_matches([' ', ':', '=', '\t', '*']))
}

/// Its words, folded.
pub fn words_of(line: &str) -> Vec<String> {
    let words = line.split(|c: char| c.is_whitespace() || ",;:.!?/()".contains(c));
    words.map(fold).filter(|word| !word.is_empty()).collect()
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_part)
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}
