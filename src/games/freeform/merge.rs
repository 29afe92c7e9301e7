//! Mail-merge: one text with `{column}` fields, and a spreadsheet's CSV with a row for each seat.

use std::collections::HashSet;

use crate::engine::enclosure::{EDGE, LITERAL};
use crate::engine::grammar::fold;
use crate::engine::{Seat, require, rows, words};

const LARGEST_SHEET: usize = 4 << 20;
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

pub struct Sheet {
    name: String,
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// One seat's cells.
pub struct Row<'s> {
    pub seat: &'s Seat,
    sheet: &'s Sheet,
    cells: &'s [String],
}

impl Sheet {
    pub fn read(name: &str, bytes: &[u8], seats: &[Seat]) -> Result<Self, String> {
        require!(bytes.len() <= LARGEST_SHEET, "{name} is over the limit of {} MiB for a merge.", LARGEST_SHEET >> 20);
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        require!(
            !malformed && !text.contains('\0'),
            "{name} is not UTF-8 text. In the spreadsheet, save it as CSV UTF-8."
        );
        // Excel lets a first line name the separator.
        let (separators, text) = match text.strip_prefix("sep=").map(str::as_bytes) {
            Some([separator, b'\r' | b'\n', rest @ ..]) => (vec![*separator], rest),
            _ => (SEPARATORS.into(), text.as_bytes()),
        };
        let readings = separators.into_iter().rev().map(|separator| records(text, separator));
        // The right separator leaves the seats' names in cells of their own.
        let fit = |rows: &Vec<Vec<String>>| {
            let cells: HashSet<String> = rows.iter().flatten().map(|cell| fold(cell)).collect();
            let named = seats.iter().filter(|seat| cells.contains(&fold(seat.as_str()))).count();
            (named, headings(rows).map(|(_, count)| count))
        };
        let mut rows = readings.max_by_key(fit).unwrap_or_default();
        let (above, _) = headings(&rows).ok_or_else(|| format!("{name} is empty."))?;
        let columns = rows.drain(..=above).next_back().unwrap_or_default();
        const MOST_COLUMNS: usize = 2000;
        let used = columns.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
        require!(used <= MOST_COLUMNS, "{name} has more than {MOST_COLUMNS} columns.");
        Ok(Self { name: name.into(), columns: columns.into_iter().take(MOST_COLUMNS).collect(), rows })
    }

    /// The row of each of these seats. Other rows, such as a total, are left alone.
    pub fn rows_of<'s>(&'s self, seats: &'s [Seat]) -> Result<Vec<Row<'s>>, String> {
        let name = &self.name;
        let column = self.seat_column(seats).ok_or_else(|| {
            format!("No column of {name} names the seats. Give it one headed 'seat', with {}.", words::list(seats))
        })?;
        let row = |seat: &'s Seat| {
            let mut rows = self.rows.iter().filter(|cells| names(cells, column, seat));
            let cells = rows.next().ok_or_else(|| format!("{name} has no row for {seat}."))?;
            require!(rows.next().is_none(), "{name} has more than one row for {seat}.");
            let is_too_long = cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty());
            require!(!is_too_long, "In {name}, the row for {seat} has more cells than there are headings.");
            Ok(Row { seat, sheet: self, cells })
        };
        seats.iter().map(row).collect()
    }

    /// The one headed "seat", or else the only one that names the most seats. A column of allies may name them too.
    fn seat_column(&self, seats: &[Seat]) -> Option<usize> {
        let named =
            |column| seats.iter().filter(|seat| self.rows.iter().any(|cells| names(cells, column, seat))).count();
        self.columns.iter().position(|heading| fold(heading) == "seat").or_else(|| {
            let counts: Vec<usize> = (0..self.columns.len()).map(named).collect();
            let most = counts.iter().max().filter(|most| **most > 0)?;
            let mut best = (0..counts.len()).filter(|column| counts[*column] == *most);
            best.next().filter(|column| *column == 0 || best.next().is_none())
        })
    }
}

fn names(cells: &[String], column: usize, seat: &Seat) -> bool {
    cells.get(column).is_some_and(|cell| fold(cell) == fold(seat.as_str()))
}

fn records(text: &[u8], separator: u8) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
    let cells = |record: csv::StringRecord| record.iter().map(|cell| cell.trim().to_owned()).collect();
    reader.into_records().flatten().map(cells).collect()
}

/// Which row has the headings, and how many. A title or blank rows may stand above them.
fn headings(rows: &[Vec<String>]) -> Option<(usize, usize)> {
    const NEAR_TOP: usize = 10;
    let filled = rows.iter().map(|cells| cells.iter().filter(|cell| !cell.is_empty()).count()).enumerate();
    let mut filled = filled.filter(|(_, count)| *count > 0).take(NEAR_TOP);
    if let Some(headed) = filled.clone().find(|(row, _)| rows[*row].iter().any(|cell| fold(cell) == "seat")) {
        return Some(headed);
    }
    let first = filled.next()?;
    let is_title = first.1 == 1 && !matches!(&rows[first.0][..], [corner, _] if corner.is_empty());
    Some(filled.find(|(_, count)| is_title && *count > 1).unwrap_or(first))
}

impl Row<'_> {
    /// A line with its fields filled in. Each cell stays text, so it rolls no dice and makes no markup.
    pub fn fill(&self, line: &str) -> Result<String, String> {
        let line_break = if rows::is_row(line) { " " } else { "\n" };
        self.fill_with(line, |cell| {
            let lines = cell.lines().map(|line| line.chars().flat_map(as_text).collect::<String>());
            lines.collect::<Vec<_>>().join(line_break)
        })
    }

    /// The same with each cell as it stands, for a line that names a file.
    pub fn fill_name(&self, line: &str) -> Result<String, String> {
        self.fill_with(line, |cell| cell.replace(|c: char| c.is_control() || c == EDGE || c == '[', " "))
    }

    pub fn fill_with(&self, line: &str, write: impl Fn(&str) -> String) -> Result<String, String> {
        let line = line.replace("{{", "{").replace("}}", "}");
        let mut pieces = line.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').filter(|(field, _)| !field.trim().is_empty()) {
                Some((field, rest)) => filled.extend([&*write(self.cell(field.trim())?), rest]),
                None => filled.extend(["{", piece]),
            }
        }
        Ok(filled)
    }

    fn cell(&self, field: &str) -> Result<&str, String> {
        let Sheet { name, columns, .. } = self.sheet;
        let matching = |same: &dyn Fn(&str) -> bool| (0..columns.len()).filter(|at| same(&columns[*at])).collect();
        let mut found: Vec<usize> = matching(&|heading| heading == field);
        if found.is_empty() && !fold(field).is_empty() {
            found = matching(&|heading| fold(heading) == fold(field));
        }
        match found[..] {
            [column] => Ok(self.cells.get(column).map_or("", |cell| unguarded(cell))),
            [] if fold(field) == "seat" => Ok(self.seat.as_str()),
            [] => {
                let known = words::list(columns.iter().filter(|heading| !heading.is_empty()));
                Err(format!("{name} has no column for {{{field}}}. Its columns are {known}."))
            }
            _ => Err(format!("{name} has more than one column headed '{field}'.")),
        }
    }
}

/// Without the apostrophe by which `orders.csv` keeps a text from being a formula.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

fn as_text(c: char) -> impl Iterator<Item = char> {
    let c = if c.is_control() || matches!(c, EDGE | LITERAL) { ' ' } else { c };
    "*_|#[\\".contains(c).then_some(LITERAL).into_iter().chain([c])
}
