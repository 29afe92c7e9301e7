//! Markdown and BBCode for forums, in which text can neither open a tag nor mention a member.

use pulldown_cmark::Alignment;

use super::layout::{self, indent};
use super::text;
use super::tree::{Line, Node, Span, Table};

pub fn markdown(nodes: &[Node]) -> String {
    layout::paragraphs(nodes, markdown_node)
}

fn markdown_node(node: &Node) -> String {
    match node {
        Node::Heading(level, line) => format!("{} {}", "#".repeat(*level as usize), one_line(line)),
        Node::Paragraph(line) => markdown_line(line).trim().replace('\n', "\\\n"),
        Node::List { first, items } => layout::list(*first, items, markdown_node),
        Node::Code(code) => {
            let fence = fence(code, 3);
            format!("{fence}text\n{code}\n{fence}")
        }
        Node::Quote(nodes) | Node::Alert(nodes) => indent(&markdown(nodes), "> ", "> "),
        Node::Table(table) => markdown_table(table),
        Node::Rule => "---".into(),
    }
}

fn markdown_table(table: &Table) -> String {
    // A pipe ends a cell even inside a code span, where it has not been escaped yet.
    let cell = |line: &Line| one_line(line).replace("\\|", "|").replace('|', "\\|");
    let row = |cells: &Vec<Line>| format!("| {} |", cells.iter().map(cell).collect::<Vec<_>>().join(" | "));
    let rule = table.alignments.iter().map(|side| if *side == Alignment::Right { " ---: |" } else { " --- |" });
    let heading = [row(&table.head), format!("|{}", rule.collect::<String>())];
    heading.into_iter().chain(table.rows.iter().map(row)).collect::<Vec<_>>().join("\n")
}

fn one_line(line: &Line) -> String {
    markdown_line(line).replace('\n', " ")
}

fn markdown_line(line: &Line) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => text.split('\n').map(backslashed).collect::<Vec<_>>().join("\n"),
        Span::Code(code) => {
            let (fence, padding) = (fence(code, 1), if code.contains('`') { " " } else { "" });
            format!("{fence}{padding}{}{padding}{fence}", code.replace('\n', " "))
        }
        Span::Strong(inner) => format!("**{}**", markdown_line(inner).trim()),
        Span::Emphasis(inner) => format!("*{}*", markdown_line(inner).trim()),
        Span::Link { url, label } => format!("[{}](<{url}>)", markdown_line(label)),
        Span::Picture { url, alt, .. } => format!("![{}]({url})", backslashed(alt)),
    };
    line.iter().map(span).collect()
}

/// More backticks than the code has in a row.
fn fence(code: &str, fewest: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest + 1))
}

fn backslashed(text: &str) -> String {
    let text = unmentioned(text);
    // Some marks count only where a line starts, or after the number that starts it.
    let opening = text.find(|c: char| !c.is_ascii_digit() && c != ' ');
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let numbered = text[..at].ends_with(|c: char| c.is_ascii_digit());
        let opens = Some(at) == opening && if numbered { ".)".contains(c) } else { "-+=".contains(c) };
        if opens || "\\`*_[]<>|~#&$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Forums find mentions even after a backslash, but not across a zero-width space. An address is left whole.
fn unmentioned(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        let mentions = c == '@' && !safe.ends_with(|before: char| before.is_ascii_alphanumeric());
        safe.push(c);
        safe.extend(mentions.then_some('\u{200b}'));
    }
    safe
}

/// Only the tags that SMF, phpBB, XenForo and vBulletin all have.
pub fn bbcode(nodes: &[Node]) -> String {
    layout::paragraphs(nodes, bbcode_node)
}

fn bbcode_node(node: &Node) -> String {
    match node {
        Node::Heading(level, line) if *level as usize <= 2 => format!("[b][u]{}[/u][/b]", bbcode_line(line)),
        Node::Heading(_, line) => format!("[b]{}[/b]", bbcode_line(line)),
        Node::Paragraph(line) => bbcode_line(line),
        Node::List { first, items } => layout::list(*first, items, bbcode_node),
        Node::Code(code) => format!("[code]\n{}\n[/code]", untagged(code)),
        Node::Quote(nodes) | Node::Alert(nodes) => format!("[quote]{}[/quote]", bbcode(nodes)),
        Node::Table(table) => format!("[code]\n{}\n[/code]", layout::table(table, |line| untagged(&text::line(line)))),
        Node::Rule => text::write(&[Node::Rule]),
    }
}

fn bbcode_line(line: &Line) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => untagged(text),
        Span::Code(code) if line.len() > 1 => format!("\"{}\"", untagged(code)),
        Span::Code(code) => untagged(code),
        Span::Strong(inner) => format!("[b]{}[/b]", bbcode_line(inner)),
        Span::Emphasis(inner) => format!("[i]{}[/i]", bbcode_line(inner)),
        Span::Link { url, label } => format!("[url={url}]{}[/url]", bbcode_line(label)),
        Span::Picture { url, .. } => format!("[img]{url}[/img]"),
    };
    line.iter().map(span).collect()
}

/// Any tag for literal text can be closed from inside, so brackets become their full-width twins.
fn untagged(text: &str) -> String {
    unmentioned(text).replace('[', "\u{ff3b}").replace(']', "\u{ff3d}")
}
