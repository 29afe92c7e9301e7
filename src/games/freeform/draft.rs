//! Makes the GM's answer whole before it is filed: merges the spreadsheet, and puts each file in its readers' part.
//! Where it is unclear whom a file is for, nothing goes.

use std::collections::BTreeSet;

use super::LONGEST_ANSWER;
pub use super::heading::GUARD;
use super::heading::{self, Line, Readers};
use super::merge::{Row, Sheet};
use crate::engine::grammar::fold;
use crate::engine::naming::{mentions, references};
use crate::engine::{Enclosure, Seat, require, words};

/// The reader of the part that is merged for each seat.
pub const EACH: &str = "each";
const SHEETS: [&str; 2] = ["csv", "tsv"];

pub struct Attached<'f> {
    pub file: Enclosure,
    pub bytes: &'f [u8],
    /// For a picture in the text, how many lines stand above it.
    pub shown_at: Option<usize>,
}

/// What one reader is told, from a file of its own.
pub struct Page<'f> {
    /// `all`, `each` or a seat.
    pub reader: String,
    pub text: String,
    pub files: Vec<Attached<'f>>,
}

pub struct Cast<'c> {
    pub seats: &'c [Seat],
    /// Those that have not left.
    pub playing: &'c [Seat],
}

/// A heading and what stands under it.
#[derive(Default)]
struct Section {
    /// `None` above the first heading, and for the part that is merged.
    readers: Option<Readers>,
    is_merged: bool,
    heading: Option<String>,
    lines: Vec<String>,
    /// Its first line stood beside the heading.
    has_rest: bool,
    /// The heading's place among the answer's lines.
    start: usize,
}

/// The files of an answer, and which of them have their place.
struct Files<'a, 'f> {
    all: &'a [Attached<'f>],
    placed: BTreeSet<usize>,
}

/// An answer that was written as one text, with headings.
pub fn from_text(text: &str, attached: &[Attached], cast: &Cast) -> Result<String, String> {
    let sections = sections(text, cast);
    let mut files = Files { all: attached, placed: BTreeSet::new() };
    let mut lines = sections.iter().map(|section| files.place_named(section, cast)).collect::<Result<Vec<_>, _>>()?;
    for (index, attached) in attached.iter().enumerate().filter(|(index, _)| !files.placed.contains(index)) {
        let mark = format!("{GUARD}{}", attached.file.mark());
        match shown_in(attached, &sections, text) {
            Some((section, line)) => lines[section][line].extend(["\n", &*mark]),
            None => {
                let is_only_one = files.named(&attached.file.name.to_lowercase()) == [index];
                let section = meant_for(&attached.file, &sections, cast).filter(|_| is_only_one);
                lines[section.ok_or_else(|| unclear(&attached.file))?].extend([String::new(), mark]);
            }
        }
    }
    let is_as_written = attached.is_empty();
    Ok(if is_as_written { text.into() } else { lines.concat().join("\n") })
}

/// An answer from a text and files for each reader. No line of those is taken for a heading.
pub fn from_pages(pages: &[Page], cast: &Cast) -> Result<String, String> {
    let has_page = |reader: &str| pages.iter().any(|page| fold(&page.reader) == fold(reader));
    let merges = pages.iter().any(|page| is_merge(&page.reader, cast));
    let readers = ["all"].into_iter().chain(cast.playing.iter().map(Seat::as_str).filter(|_| !merges));
    let mut answer: Vec<String> = readers.filter(|it| !has_page(it)).map(|reader| format!("To {reader}:")).collect();
    for page in pages {
        let is_seat = cast.seats.iter().any(|seat| fold(seat.as_str()) == fold(&page.reader));
        if !(is_seat || heading::is_everyone(&page.reader) || is_merge(&page.reader, cast)) {
            let known = ["all"].into_iter().chain(cast.seats.iter().map(Seat::as_str));
            return Err(words::unknown("seat", &page.reader, known));
        }
        let lines: Vec<&str> = page.text.lines().collect();
        let guarded = |(line, read): (&&str, _)| match read {
            Ok(Line::Ending(_)) if heading::is_everyone(&page.reader) => format!("\n{line}"),
            _ => format!("{GUARD}{line}"),
        };
        let section = Section {
            is_merged: is_merge(&page.reader, cast),
            heading: Some(format!("To {}:", page.reader)),
            lines: lines.iter().zip(heading::read_all(&lines, cast.seats)).map(guarded).collect(),
            ..Section::default()
        };
        let mut files = Files { all: &page.files, placed: BTreeSet::new() };
        answer.push(String::new());
        answer.extend(files.place_named(&section, cast)?);
        for (_, attached) in page.files.iter().enumerate().filter(|(index, _)| !files.placed.contains(index)) {
            require!(
                !section.is_merged,
                "Nothing says whom {} is for. Put it in all/ or a seat's folder.",
                attached.file.name
            );
            answer.extend([String::new(), format!("{GUARD}{}", attached.file.mark())]);
        }
    }
    Ok(answer.join("\n"))
}

fn is_merge(reader: &str, cast: &Cast) -> bool {
    fold(reader) == EACH && cast.seats.iter().all(|seat| fold(seat.as_str()) != EACH)
}

/// A faulty heading is left as text, for the rules to refuse.
fn sections(text: &str, cast: &Cast) -> Vec<Section> {
    let lines: Vec<&str> = text.lines().collect();
    let each = Seat::new(EACH);
    let seats = [cast.seats, std::slice::from_ref(&each)].concat();
    let mut sections = Vec::new();
    let mut section = Section::default();
    for (start, (line, read)) in lines.iter().zip(heading::read_all(&lines, &seats)).enumerate() {
        let Ok(Line::Heading(readers, rest)) = read else {
            section.lines.push((*line).into());
            continue;
        };
        let is_merged = readers == Readers::Seats(vec![each.clone()]) && is_merge(EACH, cast);
        let heading = Some(line.trim_end().strip_suffix(rest).unwrap_or(line).into());
        let lines = (!rest.is_empty()).then(|| format!("{GUARD}{rest}")).into_iter().collect();
        let next = Section {
            readers: Some(readers).filter(|_| !is_merged),
            is_merged,
            heading,
            lines,
            has_rest: !rest.is_empty(),
            start,
        };
        sections.push(std::mem::replace(&mut section, next));
    }
    sections.push(section);
    sections
}

impl Files<'_, '_> {
    fn named(&self, name: &str) -> Vec<usize> {
        (0..self.all.len()).filter(|index| self.all[*index].file.name.to_lowercase() == name).collect()
    }

    /// A section's heading and lines, with each file that they refer to in its place.
    fn place_named(&mut self, section: &Section, cast: &Cast) -> Result<Vec<String>, String> {
        if section.is_merged {
            return self.merge(&section.lines, cast);
        }
        let lines = section.lines.iter().map(|line| Ok(self.place(line)?.unwrap_or_else(|| line.clone())));
        section.heading.clone().map(Ok).into_iter().chain(lines).collect()
    }

    /// `None` if the line refers to no file.
    fn place(&mut self, line: &str) -> Result<Option<String>, String> {
        let line = line.trim_start_matches(GUARD);
        let mut placed = String::from(GUARD);
        let mut done = 0;
        for reference in references(line) {
            let name = &reference.name;
            match self.named(name)[..] {
                [] if reference.is_certain => return Err(reference.missing()),
                [] => {}
                [index] => {
                    placed.extend([&line[done..reference.span.start], &*self.all[index].file.mark()]);
                    done = reference.span.end;
                    self.placed.insert(index);
                }
                _ => return Err(format!("More than one file is called {name}. Give each a name of its own.")),
            }
        }
        Ok((done > 0).then(|| placed + &line[done..]))
    }

    fn merge(&mut self, lines: &[String], cast: &Cast) -> Result<Vec<String>, String> {
        let sheet = self.sheet(cast)?;
        let mut merged = Vec::new();
        let mut length = 0;
        for row in sheet.rows_of(cast.playing)? {
            merged.extend([String::new(), format!("To {}:", row.seat)]);
            for line in lines {
                let line = line.trim_start_matches(GUARD);
                let Some(filled) = self.fill(line, &row)? else { continue };
                length += filled.len();
                require!(length <= 4 * LONGEST_ANSWER, "An answer has at most {LONGEST_ANSWER} characters.");
                merged.extend(filled.split('\n').map(|line| format!("{GUARD}{line}")));
            }
        }
        merged.push(String::new());
        Ok(merged)
    }

    /// One line of the merged part. `None` if it asks for the file in a cell that is empty.
    fn fill(&mut self, line: &str, row: &Row) -> Result<Option<String>, String> {
        // Only the GM's own text can ask for a file. A cell may hold what a player wrote.
        let asks_by_field =
            line.contains('{') && references(&row.fill_with(line, |_| "a.pdf".into())?).iter().any(|it| it.is_certain);
        if !asks_by_field {
            return row.fill(&self.place(line)?.unwrap_or_else(|| line.into())).map(Some);
        }
        let filled = row.fill_name(line)?;
        if filled == row.fill_with(line, |_| String::new())? {
            return Ok(None);
        }
        self.place(&filled)?.map(Some).ok_or_else(|| format!("No file came for '{}'.", filled.trim()))
    }

    fn sheet(&mut self, cast: &Cast) -> Result<Sheet, String> {
        let is_sheet = |index: &usize| SHEETS.contains(&&*self.all[*index].file.extension());
        let sheets: Vec<usize> = (0..self.all.len()).filter(is_sheet).collect();
        let name = |index: &usize| &self.all[*index].file.name;
        let called_each = sheets.iter().find(|index| fold(self.all[**index].file.stem()) == EACH);
        let index = match (&sheets[..], called_each) {
            ([only], _) | (_, Some(only)) => *only,
            ([], _) => return Err("A part for each seat needs a spreadsheet saved as CSV, with a row a seat.".into()),
            _ => {
                return Err(format!(
                    "Is {} to be merged? Call that one each.csv.",
                    words::either(sheets.iter().map(name))
                ));
            }
        };
        self.placed.insert(index);
        Sheet::read(name(&index), self.all[index].bytes, cast.playing)
    }
}

/// The section and the line that a picture stands under. Phones drop every picture at the end, so that says nothing.
fn shown_in(attached: &Attached, sections: &[Section], text: &str) -> Option<(usize, usize)> {
    let above = attached.shown_at.filter(|above| *above < text.lines().count())?;
    let index = sections.iter().rposition(|section| section.start < above)?;
    let section = &sections[index];
    section
        .readers
        .as_ref()
        .map(|_| (index, (above - section.start - 1 + usize::from(section.has_rest)).min(section.lines.len())))
}

/// The one part that mentions the file, or whose reader it is called after.
fn meant_for(file: &Enclosure, sections: &[Section], cast: &Cast) -> Option<usize> {
    let name = file.name.to_lowercase();
    let is_namesake = |readers: &Readers| match readers {
        Readers::All => heading::is_everyone(file.stem()),
        Readers::Seats(seats) => matches!(&seats[..], [seat] if fold(seat.as_str()) == fold(file.stem())),
    };
    let claims = |section: &Section| {
        section.readers.as_ref().is_some_and(is_namesake)
            || section.lines.iter().any(|line| mentions(&line.to_lowercase(), &name))
    };
    let index = sections.iter().position(claims)?;
    let readers = sections[index].readers.as_ref()?;
    let is_contested = sections.iter().any(|section| claims(section) && section.readers.as_ref() != Some(readers));
    // A mention of red-plans.pdf in another's part may be no more than that.
    let is_anothers = |seat: &Seat| {
        let is_named = name.split(|c: char| !c.is_alphanumeric()).any(|word| fold(word) == fold(seat.as_str()));
        is_named && !matches!(readers, Readers::Seats(seats) if seats.contains(seat))
    };
    (!is_contested && !cast.seats.iter().any(is_anothers)).then_some(index)
}

fn unclear(file: &Enclosure) -> String {
    let name = &file.name;
    format!("Whom is {name} for? Under the heading of each who should get it, add a line of its own: attach {name}")
}
