//! The lines that say whom a part of the GM's answer is for. In doubt the answer is refused, since a heading that
//! passed for text would send one seat's secrets to another.

use std::fmt;

use crate::engine::grammar::fold;
use crate::engine::{Seat, require, rows, settings, words};

const EVERYONE: [&str; 4] = ["all", "everyone", "everybody", "public"];
const JOINERS: [&str; 2] = ["and", "only"];
/// Starts a line that is text whatever it looks like, as those of a file that is for one reader are.
pub const GUARD: char = '\u{2063}';
const NOBODY: &str = "nobody";
const ENDING: [&str; 5] = ["the", "game", "is", "won", "by"];
/// What people put around a heading.
const MARKS: [char; 9] = ['#', '*', '_', '=', '[', ']', '`', '@', ' '];

#[derive(Clone, PartialEq, Eq)]
pub enum Readers {
    All,
    Seats(Vec<Seat>),
}

pub enum Line<'t> {
    /// With the text that follows its colon.
    Heading(Readers, &'t str),
    Ending(Vec<Seat>),
    Text,
}

impl fmt::Display for Readers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Seats(seats) => f.write_str(&words::list(seats)),
        }
    }
}

/// Refuses seats that a heading could not name beyond doubt.
pub fn check_seats<'s>(names: impl Iterator<Item = &'s str> + Clone) -> Result<(), String> {
    for name in names.clone() {
        let taken = EVERYONE.iter().chain(&JOINERS).chain(&[NOBODY, "to"]).any(|word| *word == fold(name));
        require!(!taken, "In this game a seat cannot be called '{name}'. Choose another name.");
    }
    settings::check_names("Seats", names)
}

/// What each line is.
pub fn read_all<'t>(lines: &[&'t str], seats: &[Seat]) -> Vec<Result<Line<'t>, String>> {
    let mut opens_paragraph = true;
    let read_one = |(index, line): (usize, &&'t str)| {
        let read = match read(line, opens_paragraph, seats) {
            _ if line.starts_with(GUARD) => Ok(Line::Text),
            Err(_) if is_in_table(lines, index) => Ok(Line::Text),
            read => read,
        };
        opens_paragraph = line.trim_start_matches(GUARD).trim().is_empty() || matches!(read, Ok(Line::Heading(_, "")));
        read
    };
    lines.iter().enumerate().map(read_one).collect()
}

/// A row may well start with a seat's name. One that starts `Red:` or `To` is more likely a heading gone wrong.
fn is_in_table(lines: &[&str], index: usize) -> bool {
    let is_row = |index: Option<usize>| index.and_then(|index| lines.get(index)).is_some_and(|line| rows::is_row(line));
    let first_cell = lines[index].split(['\t', '|']).next().unwrap_or_default();
    let is_addressed = first_cell.contains([':', '：']) || split(first_cell).first().is_some_and(|word| word == "to");
    is_row(Some(index)) && (is_row(index.checked_sub(1)) || is_row(Some(index + 1))) && !is_addressed
}

pub fn is_everyone(name: &str) -> bool {
    EVERYONE.contains(&&*fold(name))
}

/// `opens_paragraph` is false where a mail client may have broken a sentence.
fn read<'t>(line: &'t str, opens_paragraph: bool, seats: &[Seat]) -> Result<Line<'t>, String> {
    let bare = line.trim().trim_matches(MARKS);
    let (head, rest) = line.split_once([':', '：']).map_or((line, None), |(head, rest)| (head, Some(rest)));
    let starts_afresh = opens_paragraph || bare.starts_with('T');
    if let Some(names) = after(&ENDING, &split(bare)).filter(|_| starts_afresh) {
        let winners = if names == [NOBODY] { Ok(Vec::new()) } else { named(names, seats) };
        return winners.map(Line::Ending).map_err(|why| format!("'{bare}': {why}"));
    }
    let words = split(head);
    let is_sentence = rest.is_none() && bare.ends_with(['.', '!', '?', '"', '”', ',']);
    if let Some(names) = after(&["to"], &words).filter(|_| !is_sentence && bare.starts_with(['T', 't'])) {
        match readers(names, seats) {
            Ok(readers) if starts_afresh => {
                let text = rest.filter(|rest| !rest.trim().trim_matches(MARKS).is_empty()).unwrap_or_default();
                return Ok(Line::Heading(readers, text.trim_start_matches(['*', '_']).trim()));
            }
            Err(why) if names.len() == 1 || rest.is_some() && names.iter().any(|name| is_near(name, seats)) => {
                return Err(format!("'{}' looks like a heading. {why} If it is none, reword it.", head.trim()));
            }
            _ => {}
        }
    }
    require!(
        !resembles_heading(head, is_sentence, seats),
        "'{}' looks like a heading. If it is one, write it like 'To {}:' after a blank line. If not, reword it or \
         start the line with a dash.",
        line.trim(),
        seats.first().map_or("all", Seat::as_str)
    );
    Ok(Line::Text)
}

/// Such as `Red:`, `[red]`, `For red and blue` or `Ot red - you find a key`.
fn resembles_heading(head: &str, is_sentence: bool, seats: &[Seat]) -> bool {
    let lead = [" - ", "–", "—", ";"].iter().filter_map(|dash| head.find(dash)).min().map(|end| &head[..end]);
    let words = split(lead.unwrap_or(head));
    let is_name = |word: &str| is_near(word, seats) || EVERYONE.contains(&word);
    let others = words.iter().filter(|word| !is_name(word) && !word.strip_prefix("to").is_some_and(is_name)).count();
    let addressed = words.first().is_some_and(|word| word == "to" || word == "for");
    let is_bare_to = words == ["to"] && !is_sentence && head.trim_start().starts_with('T');
    let is_item = head.trim_start().starts_with(['-', '•']) && !addressed;
    let has_end = lead.is_some() || !is_sentence || addressed && head.trim_start().starts_with(['T', 'F']);
    is_bare_to || has_end && !is_item && others < words.len() && others <= 1
}

fn is_near(word: &str, seats: &[Seat]) -> bool {
    words::nearest(word, seats.iter().map(Seat::as_str)).is_some()
}

fn split(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '&' | '+' | '/')).map(fold);
    words.filter(|word| !word.is_empty() && !JOINERS.contains(&word.as_str())).collect()
}

/// The words after an opening, if there are any.
fn after<'w>(opening: &[&str], words: &'w [String]) -> Option<&'w [String]> {
    let (start, rest) = words.split_at_checked(opening.len())?;
    (start == opening && !rest.is_empty()).then_some(rest)
}

fn readers(names: &[String], seats: &[Seat]) -> Result<Readers, String> {
    match names {
        [name] if EVERYONE.contains(&name.as_str()) => Ok(Readers::All),
        _ => named(names, seats).map(Readers::Seats),
    }
}

fn named(names: &[String], seats: &[Seat]) -> Result<Vec<Seat>, String> {
    for name in names {
        let known = seats.iter().any(|seat| fold(seat.as_str()) == *name);
        require!(known, "{}", words::unknown("seat", name, seats.iter().map(Seat::as_str)));
    }
    Ok(seats.iter().filter(|seat| names.contains(&fold(seat.as_str()))).cloned().collect())
}
