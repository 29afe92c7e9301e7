//! What a member newly wrote in a post. BBCode, Markdown and plain text are read alike, since forums mix them.

mod markdown;
mod padding;
mod tags;
#[cfg(test)]
mod tests;

use crate::engine::enclosure::EDGE;
use crate::engine::words;
use crate::letter::Incoming;

/// The post's lines, without quotes, struck-out text, formatting or padding. A blank line stands where a quote was cut out.
pub fn written(post: &str) -> Vec<String> {
    lines(post, Marks::Dropped)
}

/// Those lines, and the same with what tells a vote from talk about one: `**` around bold type, quotation marks
/// around code, and a site's own tags, such as `[vote]`.
pub fn read(post: &str) -> Incoming {
    Incoming { lines: written(post), marked: lines(post, Marks::Kept), ..Incoming::default() }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Marks {
    #[default]
    Dropped,
    Kept,
}

fn lines(post: &str, marks: Marks) -> Vec<String> {
    let post = post.replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n").replace(['\u{feff}', EDGE], "");
    // Cutting a word out leaves two spaces.
    let mut lines: Vec<String> =
        markdown::plain(&tags::strip(&post, marks), marks).trim().lines().map(words::single_spaced).collect();
    padding::strip(&mut lines);
    lines.dedup_by(|next, last| next.is_empty() && last.is_empty());
    lines
}

/// Whether a line is what a forum's page shows above a quote.
pub fn introduces_quote(line: &str) -> bool {
    let line = line.trim();
    ["Quote from:", "Originally Posted by", "Quote Originally Posted by"].iter().any(|start| line.starts_with(start))
        || line.ends_with(" said:")
        || line.contains(" wrote: \u{2191}")
        || line.ends_with(" wrote:")
        || line.starts_with('@') && line.contains(" said in ") && line.ends_with(':')
}

/// Whether a line is part of a Markdown quote. `>!` opens a spoiler.
fn is_quoted(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('>') && (!line.starts_with(">!") || line.starts_with(">!["))
}
