//! The files that a document's Markdown names.

use std::collections::HashSet;

use crate::engine::Enclosure;
use crate::engine::enclosure::EDGE;
use crate::render::escape;

/// Each stretch of the Markdown, with the file that it is the mark of.
fn pieces(markdown: &str) -> impl Iterator<Item = (&str, Option<Enclosure>)> {
    let file = |index, piece| if index % 2 == 1 { Enclosure::parse(&escape::decode(piece)) } else { None };
    markdown.split(EDGE).enumerate().map(move |(index, piece)| (piece, file(index, piece)))
}

/// In order, and each once.
pub fn files_in(markdown: &str) -> Vec<Enclosure> {
    let mut seen = HashSet::new();
    pieces(markdown).filter_map(|(_, file)| file).filter(|file| seen.insert(file.mark())).collect()
}

/// Puts words in place of each file for which `words` gives some, so that the file does not go with the document.
pub fn leave_out_files(markdown: &str, words: impl Fn(&Enclosure) -> Option<String>) -> String {
    let written = |(piece, file): (&str, Option<Enclosure>)| match file.as_ref().map(&words) {
        None => piece.to_owned(),
        Some(None) => format!("{EDGE}{piece}{EDGE}"),
        Some(Some(words)) => escape::encoded(&words),
    };
    pieces(markdown).map(written).collect()
}
