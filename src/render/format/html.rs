//! HTML that survives mail clients: inline styles, and no colour for the page or its text, so that dark mode works.

use pulldown_cmark::{Alignment, HeadingLevel};

use super::tree::{Line, Node, Span, Table, plain};
use crate::render::escape::markup;

const PAGE: &str = "max-width:640px;margin:0 auto;padding:16px;overflow-wrap:break-word;\
    font:16px/1.5 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif";
const MASTHEAD: &str = "margin:0 0 18px;padding:0 0 8px;border-bottom:4px double #c9503a;color:#c9503a;\
    font:bold 18px/1.3 Georgia,'Times New Roman',serif;letter-spacing:.5px";
const COLOPHON: &str = "margin:24px 0 0;font-size:12px;opacity:.7";
const DATELINE: &str = "margin:0 0 6px;font-size:14px;letter-spacing:.3px;opacity:.75";
const HEADLINE: &str = "margin:0 0 12px;font:bold 30px/1.15 Georgia,'Times New Roman',serif";
const SECTION: &str = "margin:28px 0 10px;padding:0 0 4px;border-bottom:1px solid #999;\
    font:bold 20px/1.25 Georgia,'Times New Roman',serif";
const SUBHEAD: &str = "margin:18px 0 4px;font:bold 17px/1.3 Georgia,'Times New Roman',serif";
const SPACED: &str = "margin:0 0 12px";
const LIST: &str = "margin:0 0 12px;padding:0 0 0 24px";
const CODE: &str = "font-family:Menlo,Consolas,monospace;font-size:.9em";
const COPY: &str = "margin:0 0 12px;padding:10px 12px;border:1px solid #999;border-radius:6px;\
    background:rgba(128,128,128,.1);white-space:pre-wrap;font:15px/1.5 Menlo,Consolas,monospace";
const QUOTE: &str = "margin:0 0 12px;padding:0 0 0 14px;border-left:3px solid #999;\
    font-family:Georgia,'Times New Roman',serif;font-style:italic";
const ALERT: &str =
    "margin:0 0 12px;padding:10px 12px 1px;border-left:4px solid #d98a00;background:rgba(217,138,0,.13)";
const SMALL_PRINT: &str = "margin:28px 0 0;padding:12px 0 0;border-top:1px solid #999;font-size:13px;opacity:.8";
const DETAIL: &str = "<div style=\"margin:0 0 10px;font-size:.9em\">";
const REMARK: &str = "font-size:12px;opacity:.75";
const STRIPE: &str = " style=\"background:rgba(128,128,128,.1)\"";

/// A whole page, between the first and last lines of a mail if it has them.
pub fn page(nodes: &[Node], frame: Option<(&str, &str)>) -> String {
    let heading =
        nodes.iter().find_map(|node| if let Node::Heading(_, line) = node { Some(plain(line)) } else { None });
    let (title, first, last) = match frame {
        // Some clients show a title as text, above the masthead.
        Some((first, last)) => (String::new(), tag("p", MASTHEAD, &markup(first)), tag("p", COLOPHON, &markup(last))),
        None => (markup(&heading.unwrap_or_default()), String::new(), String::new()),
    };
    // Outlook for Windows knows no max-width, and reads these comments.
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>{title}</title>\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\"></head>\n<body style=\"margin:0\">\n\
         <!--[if mso]><table width=\"640\" align=\"center\"><tr><td><![endif]-->\n{}\
         <!--[if mso]></td></tr></table><![endif]-->\n</body></html>",
        tag("div", PAGE, &format!("\n{first}{}{last}", body(nodes)))
    )
}

/// An italic line over the headline is a document's dateline, and what follows its only rule is its small print.
pub fn body(nodes: &[Node]) -> String {
    if let [Node::Paragraph(first), Node::Heading(HeadingLevel::H1, _), ..] = nodes
        && let [Span::Emphasis(words)] = &first[..]
    {
        return tag("p", DATELINE, &line(words)) + body(&nodes[1..]).as_str();
    }
    match nodes.split(|node| matches!(node, Node::Rule)).collect::<Vec<_>>()[..] {
        [main, small] => blocks(main) + tag("div", SMALL_PRINT, &blocks(small)).as_str(),
        _ => blocks(nodes),
    }
}

fn tag(name: &str, style: &str, inner: &str) -> String {
    format!("<{name} style=\"{style}\">{inner}</{name}>\n")
}

fn blocks(nodes: &[Node]) -> String {
    nodes.iter().map(block).collect()
}

fn block(node: &Node) -> String {
    match node {
        Node::Heading(HeadingLevel::H1, words) => tag("h1", HEADLINE, &line(words)),
        Node::Heading(HeadingLevel::H2, words) => tag("h2", SECTION, &line(words)),
        Node::Heading(_, words) => tag("h3", SUBHEAD, &line(words)),
        Node::Paragraph(words) => tag("p", SPACED, &line(words)),
        Node::List { first, items } => {
            let items: String = items.iter().map(|nodes| tag("li", "margin:0 0 6px", &item(nodes))).collect();
            match first {
                Some(first) => format!("<ol start=\"{first}\" style=\"{LIST}\">\n{items}</ol>\n"),
                None => tag("ul", LIST, &items),
            }
        }
        Node::Code(code) => tag("pre", COPY, &markup(code)),
        // Not a blockquote, which clients fold away as an earlier mail.
        Node::Quote(nodes) => tag("div", QUOTE, &blocks(nodes)),
        Node::Alert(nodes) => tag("div", ALERT, &blocks(nodes)),
        Node::Table(grid) => tag("div", "margin:0 0 12px;overflow-x:auto", &table(grid)),
        Node::Rule => "<hr>\n".into(),
    }
}

/// What follows a line break in an item is detail, and is set a little smaller.
fn item(nodes: &[Node]) -> String {
    let [Node::Paragraph(words), rest @ ..] = nodes else { return blocks(nodes) };
    let words = match words.iter().position(|span| matches!(span, Span::Text(text) if text.contains('\n'))) {
        Some(broken) => {
            let (first, more) = words.split_at(broken);
            line(first) + line(more).replacen("<br>", DETAIL, 1).as_str() + "</div>"
        }
        None => line(words),
    };
    words + blocks(rest).as_str()
}

/// Attributes in place of a style on each cell keep a long table small.
fn table(table: &Table) -> String {
    let under = remarks_go_under(table);
    let row = |cells: &[Line], name: &str, stripe: &str| {
        let (cells, remark) = match cells {
            [cells @ .., remark] if under.is_some() => (cells, Some(remark).filter(|remark| !remark.is_empty())),
            _ => (cells, None),
        };
        let cell = |(column, (words, alignment)): (usize, (&Line, &Alignment))| {
            let side = match (alignment, name) {
                (Alignment::Right, _) => " align=\"right\"",
                (Alignment::Center, _) => " align=\"center\"",
                (_, "th") => " align=\"left\"",
                _ => "",
            };
            let remark = remark.filter(|_| under == Some(column)).map(|remark| tag("div", REMARK, &line(remark)));
            format!("<{name}{side}>{}{}</{name}>", line(words), remark.unwrap_or_default())
        };
        let cells: String = cells.iter().zip(&table.alignments).enumerate().map(cell).collect();
        format!("<tr valign=\"top\"{stripe}>{cells}</tr>\n")
    };
    let head = table.head.iter().any(|cell| !cell.is_empty()).then(|| row(&table.head, "th", ""));
    let rows = table.rows.iter().zip([STRIPE, ""].into_iter().cycle()).map(|(cells, stripe)| row(cells, "td", stripe));
    format!(
        "<table width=\"100%\" cellpadding=\"5\" cellspacing=\"0\" style=\"font-size:14px;line-height:1.35\">\n{}</table>",
        head.into_iter().chain(rows).collect::<String>()
    )
}

/// A wide table's unheaded last column holds remarks. To fit a phone, they go under the first column with a heading.
pub(super) fn remarks_go_under(table: &Table) -> Option<usize> {
    let (last, others) = table.head.split_last()?;
    others.iter().position(|heading| !heading.is_empty()).filter(|_| last.is_empty() && others.len() >= 3)
}

fn line(spans: &[Span]) -> String {
    let words = |text: &str| markup(text).replace('\n', "<br>");
    let span = |span: &Span| match span {
        Span::Text(text) => words(text),
        Span::Code(code) => format!("<code style=\"{CODE}\">{}</code>", words(code)),
        Span::Strong(inner) => format!("<strong>{}</strong>", line(inner)),
        Span::Emphasis(inner) => format!("<em>{}</em>", line(inner)),
        Span::Link { url, label } => format!("<a href=\"{}\">{}</a>", markup(url), line(label)),
        Span::Picture { url, alt, fills_page: false } => {
            format!("<img src=\"{}\" alt=\"{}\" style=\"max-width:100%;height:auto\">", markup(url), markup(alt))
        }
        Span::Picture { url, alt, fills_page: true } => format!(
            "<img src=\"{}\" alt=\"{}\" width=\"640\" style=\"display:block;width:100%;height:auto;border-radius:6px\">",
            markup(url),
            markup(alt)
        ),
    };
    spans.iter().map(span).collect()
}
