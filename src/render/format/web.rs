//! HTML for the web page, which has a style sheet and allows no inline style. Its headings stand below the page's own.

use pulldown_cmark::{Alignment, HeadingLevel};

use super::html::remarks_go_under;
use super::tree::{Line, Node, Span, Table};
use crate::render::escape::markup;

/// An italic line over the headline is a document's dateline, and what follows its only rule is its small print.
pub fn body(nodes: &[Node]) -> String {
    if let [Node::Paragraph(first), Node::Heading(HeadingLevel::H1, _), ..] = nodes
        && let [Span::Emphasis(words)] = &first[..]
    {
        return format!("<p class=\"dateline\">{}</p>\n{}", line(words), body(&nodes[1..]));
    }
    match nodes.split(|node| matches!(node, Node::Rule)).collect::<Vec<_>>()[..] {
        [main, small] => format!("{}<div class=\"small-print\">{}</div>\n", blocks(main), blocks(small)),
        _ => blocks(nodes),
    }
}

fn blocks(nodes: &[Node]) -> String {
    nodes.iter().map(block).collect()
}

fn block(node: &Node) -> String {
    match node {
        Node::Heading(HeadingLevel::H1, words) => format!("<h2 class=\"headline\">{}</h2>\n", line(words)),
        Node::Heading(HeadingLevel::H2, words) => format!("<h2>{}</h2>\n", line(words)),
        Node::Heading(_, words) => format!("<h3>{}</h3>\n", line(words)),
        Node::Paragraph(words) => format!("<p>{}</p>\n", line(words)),
        Node::List { first, items } => {
            let items: String = items.iter().map(|nodes| format!("<li>{}</li>\n", blocks(nodes))).collect();
            first.map_or_else(|| format!("<ul>{items}</ul>\n"), |first| format!("<ol start=\"{first}\">{items}</ol>\n"))
        }
        Node::Code(code) => format!("<pre>{}</pre>\n", markup(code)),
        Node::Quote(nodes) => format!("<blockquote>{}</blockquote>\n", blocks(nodes)),
        Node::Alert(nodes) => format!("<div class=\"alert\">{}</div>\n", blocks(nodes)),
        // A wide table scrolls, and the keyboard must be able to reach it.
        Node::Table(grid) => format!("<div class=\"wide\" tabindex=\"0\">{}</div>\n", table(grid)),
        Node::Rule => "<hr>\n".into(),
    }
}

fn table(table: &Table) -> String {
    let under = remarks_go_under(table);
    let row = |cells: &[Line], is_head: bool| {
        let (remark, cells) =
            cells.split_last().filter(|_| under.is_some()).map_or((None, cells), |it| (Some(it.0), it.1));
        let cell = |(column, (words, alignment)): (usize, (&Line, &Alignment))| {
            let name = if is_head && !words.is_empty() { "th" } else { "td" };
            let class = match alignment {
                Alignment::Right => " class=\"right\"",
                Alignment::Center => " class=\"centre\"",
                Alignment::Left | Alignment::None => "",
            };
            let remark = remark.filter(|remark| under == Some(column) && !remark.is_empty());
            let remark = remark.map(|remark| format!("<small>{}</small>", line(remark))).unwrap_or_default();
            format!("<{name}{class}>{}{remark}</{name}>", line(words))
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&table.alignments).enumerate().map(cell).collect::<String>())
    };
    let has_head = table.head.iter().any(|cell| !cell.is_empty());
    let head = if has_head { format!("<thead>{}</thead>", row(&table.head, true)) } else { String::new() };
    let rows: String = table.rows.iter().map(|cells| row(cells, false)).collect();
    format!("<table>{head}<tbody>{rows}</tbody></table>")
}

fn line(spans: &[Span]) -> String {
    let words = |text: &str| markup(text).replace('\n', "<br>");
    let span = |span: &Span| match span {
        Span::Text(text) => words(text),
        Span::Code(code) => format!("<code>{}</code>", words(code)),
        Span::Strong(inner) => format!("<strong>{}</strong>", line(inner)),
        Span::Emphasis(inner) => format!("<em>{}</em>", line(inner)),
        Span::Link { url, label } => format!("<a href=\"{}\">{}</a>", markup(url), line(label)),
        Span::Picture { url, alt, fills_page: true } => {
            format!("<img class=\"figure\" src=\"{}\" alt=\"{}\">", markup(url), markup(alt))
        }
        Span::Picture { url, alt, fills_page: false } => {
            format!("<a href=\"{0}\"><img src=\"{0}\" alt=\"{1}\"></a>", markup(url), markup(alt))
        }
    };
    spans.iter().map(span).collect()
}
