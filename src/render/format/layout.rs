//! Indents, lists and tables made of characters, for the formats that have no others.

use pulldown_cmark::Alignment;
use unicode_width::UnicodeWidthStr;

use super::tree::{Line, Node, Table};

/// A wider table is stacked, a row at a time.
const WIDEST_TABLE: usize = 64;

/// Puts `first` before the first line and `rest` before the others.
pub fn indent(text: &str, first: &str, rest: &str) -> String {
    let prefixes = std::iter::once(first).chain(std::iter::repeat(rest));
    let lines = prefixes.zip(text.split('\n')).map(|(prefix, line)| format!("{prefix}{line}").trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

pub fn paragraphs(nodes: &[Node], write: impl Fn(&Node) -> String) -> String {
    nodes.iter().map(write).collect::<Vec<_>>().join("\n\n")
}

pub fn list(first: Option<u64>, items: &[Vec<Node>], write: impl Fn(&Node) -> String) -> String {
    let item = |(index, nodes): (u64, &Vec<Node>)| {
        let marker = first.map_or_else(|| "- ".to_owned(), |first| format!("{}. ", first.saturating_add(index)));
        let parts = nodes.iter().enumerate().map(|(index, node)| match (index, node) {
            (0, _) => write(node),
            (_, Node::List { .. }) => format!("\n{}", write(node)),
            _ => format!("\n\n{}", write(node)),
        });
        indent(&parts.collect::<String>(), &marker, &" ".repeat(marker.len()))
    };
    (0..).zip(items).map(item).collect::<Vec<_>>().join("\n")
}

/// In aligned columns if they fit. No cell is ever cut or wrapped.
pub fn table(table: &Table, write: impl Fn(&Line) -> String) -> String {
    let cells = |row: &Vec<Line>| row.iter().map(|cell| write(cell).replace('\n', " ")).collect::<Vec<_>>();
    let (head, rows) = (cells(&table.head), table.rows.iter().map(cells).collect::<Vec<_>>());
    let width = |column| rows.iter().chain([&head]).filter_map(|row| row.get(column)).map(|c: &String| c.width()).max();
    let widths: Vec<usize> = (0..head.len()).filter_map(width).collect();
    if widths.iter().map(|width| width + 2).sum::<usize>() > WIDEST_TABLE + 2 {
        return rows.iter().map(|row| stacked(&head, row)).collect::<Vec<_>>().join("\n");
    }
    let rule = widths.iter().map(|width| "-".repeat(*width)).collect();
    let heading = head.iter().any(|cell| !cell.is_empty()).then_some([&head, &rule]);
    let lines = heading.into_iter().flatten().chain(&rows).map(|row| aligned(row, &widths, &table.alignments));
    lines.collect::<Vec<_>>().join("\n")
}

fn aligned(row: &[String], widths: &[usize], alignments: &[Alignment]) -> String {
    let cells = row.iter().zip(widths).zip(alignments).filter(|((_, width), _)| **width > 0);
    let padded = cells.map(|((cell, width), alignment)| {
        let padding = " ".repeat(width - cell.width());
        if *alignment == Alignment::Right { padding + cell.as_str() } else { format!("{cell}{padding}") }
    });
    padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
}

/// The first cell on a line of its own, and the others under it with their headings.
fn stacked(head: &[String], row: &[String]) -> String {
    let mut cells = head.iter().zip(row).filter(|(_, cell)| !cell.is_empty());
    let first = cells.next().map(|(_, cell)| cell.clone()).unwrap_or_default();
    // An unheaded first column only numbers the rows.
    let named = head.first().filter(|heading| heading.is_empty() && head.len() > 2).and_then(|_| cells.next());
    let first = named.map_or(first.clone(), |(_, cell)| format!("{first}  {cell}"));
    cells.fold(first, |text, (heading, cell)| match heading.is_empty() || head.len() == 2 {
        true => format!("{text}\n    {cell}"),
        false => format!("{text}\n    {heading}: {cell}"),
    })
}
