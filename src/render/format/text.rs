//! Plain text. A paragraph is one line, which the reader's screen wraps: so it fits a phone, and no name is broken.

use pulldown_cmark::HeadingLevel;
use unicode_width::UnicodeWidthStr;

use super::layout::{self, indent};
use super::tree::{Line, Node, Span, plain};

/// So that an underline fits a phone.
const LONGEST_UNDERLINE: usize = 32;

pub fn write(nodes: &[Node]) -> String {
    layout::paragraphs(nodes, node)
}

fn node(element: &Node) -> String {
    match element {
        Node::Heading(HeadingLevel::H1, words) => underlined(&line(words), "="),
        Node::Heading(HeadingLevel::H2, words) => underlined(&line(words), "-"),
        Node::Heading(_, words) => format!("\u{bb} {}", line(words)),
        Node::Paragraph(words) => line(words),
        Node::List { first, items } => layout::list(*first, items, node),
        Node::Code(code) => indent(code, "    ", "    "),
        Node::Quote(nodes) => indent(&write(nodes), "> ", "> "),
        Node::Alert(nodes) => layout::paragraphs(nodes, |inner| indent(&node(inner), "! ", "  ")),
        Node::Table(table) => layout::table(table, line),
        Node::Rule => "\u{b7} \u{b7} \u{b7}".into(),
    }
}

fn underlined(heading: &str, mark: &str) -> String {
    format!("{heading}\n{}", mark.repeat(heading.width().min(LONGEST_UNDERLINE)))
}

pub fn line(spans: &Line) -> String {
    let span = |span: &Span| match span {
        // Among other words, nothing else shows where the thing to write begins and ends.
        Span::Code(code) if spans.len() > 1 => format!("\"{code}\""),
        Span::Text(text) | Span::Code(text) => text.clone(),
        Span::Strong(inner) | Span::Emphasis(inner) => line(inner),
        Span::Link { url, label } if plain(label) == *url => url.clone(),
        Span::Link { url, label } => format!("{} ({url})", line(label)),
        Span::Picture { url, alt, .. } => format!("{alt} ({url})"),
    };
    spans.iter().map(span).collect()
}
