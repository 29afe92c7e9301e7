//! Finds the orders among the lines that someone wrote.

use std::borrow::Cow;

use super::layout::{self, Item};
use super::line::{self, Said, is_end};
use super::spoken::Listener;
use super::{FreeText, Grammar, Vocabulary, fold, tidy, wrap};
use crate::engine::words;

/// How many lines a client may have broken an order without free text into.
const LONGEST_WRAP: usize = 12;
/// A line that announces a report is looked at again for each repeat of it.
const LONGEST_ANNOUNCEMENT: usize = 200;

/// Who writes, and when, as far as that is known.
#[derive(Clone, Copy, Default)]
pub struct Occasion<'a> {
    pub writer: Option<&'a str>,
    /// The open one, as in "Day 3".
    pub period: Option<&'a str>,
    pub month: Option<&'a str>,
    /// The ids of the forms that the open step takes, if it takes only some.
    pub open_forms: &'a [&'a str],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Everything that was meant as an order, in the order written.
    pub attempts: Vec<Attempt>,
    /// Lines of prose. Comments, and whatever follows `end`, are left out.
    pub ignored: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// As written.
    pub text: String,
    /// The canonical order, or why it is faulty and how to mend it.
    pub order: Result<String, String>,
    /// The canonical orders that a reply of `yes` would file in place of a faulty line, if any are likeliest.
    pub suggestions: Vec<String>,
    /// It may well be talk. It gets its error, but decides nothing else, such as where a letter or a sentence ends.
    pub is_faint: bool,
    pub sequence: Sequence,
    /// What its writer should check, though it is filed.
    pub warning: Option<String>,
}

/// Where an order was said to go among the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sequence {
    #[default]
    AsWritten,
    /// "Then launder".
    Next,
    /// "Launder first".
    First,
    /// "Before that, launder".
    Earlier,
    /// "Launder last".
    Last,
    /// "I repeat: launder", "after laundering". It may have been given further up.
    Restated,
    /// "Before laundering". If it was given further up, it moves here.
    Postponed,
}

impl Attempt {
    pub fn new(text: impl Into<String>, order: Result<String, String>) -> Self {
        let (suggestions, sequence) = (Vec::new(), Sequence::AsWritten);
        Self { text: text.into(), order, suggestions, is_faint: false, sequence, warning: None }
    }

    pub fn faulty(text: impl Into<String>, why: impl Into<String>, suggestions: Vec<String>) -> Self {
        Self { suggestions, ..Self::new(text, Err(why.into())) }
    }
}

impl Reading {
    /// All the lines as one order, less the blank ones around them.
    pub fn verbatim(lines: &[String]) -> Self {
        let text =
            lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned();
        let attempt = (!text.is_empty()).then(|| Attempt::new(&text, Ok(text.clone())));
        Self { attempts: attempt.into_iter().collect(), ignored: Vec::new() }
    }

    pub fn orders(&self) -> Vec<String> {
        orders_of(&self.attempts)
    }

    /// Whether anything was clearly meant as an order, even a faulty one.
    pub fn has_attempts(&self) -> bool {
        self.attempts.iter().any(|attempt| !attempt.is_faint)
    }
}

impl Grammar {
    /// `docs/reading.md` says what counts.
    pub fn read(&self, lines: &[String], vocabulary: &Vocabulary, occasion: Occasion) -> Reading {
        let reader = Reader(Listener::new(self, vocabulary, occasion));
        let lines: Vec<Cow<str>> = lines.iter().map(|line| tidy::visible(line)).collect();
        let mut items = Vec::new();
        for paragraph in lines.split(|line| line.is_empty()) {
            reader.paragraph(paragraph, &mut items);
            if items.last().is_some_and(|last| last.said.ends_reading) {
                break;
            }
        }
        layout::settle(&reader.0, &mut items);
        let mut reading = Reading::default();
        for Item { said, .. } in items {
            reading.attempts.extend(said.attempts);
            reading.ignored.extend(said.prose);
        }
        reading.attempts = layout::arranged(reading.attempts);
        reading.attempts.dedup_by(|next, earlier| reader.joins_report(earlier, next));
        reading
    }
}

pub(super) fn orders_of(attempts: &[Attempt]) -> Vec<String> {
    attempts.iter().filter_map(|attempt| attempt.order.clone().ok()).collect()
}

/// The cause of an error, with the likeliest orders if there are any.
pub(super) fn with_suggestions(why: &str, suggestions: &[String]) -> String {
    if suggestions.is_empty() { why.into() } else { format!("{why} Did you mean {}?", words::list(suggestions)) }
}

/// Whether a line only says that the order above it is given once more.
pub fn is_ditto(line: &str) -> bool {
    const LONGEST: usize = 32;
    const DITTOS: &str = "sameagain thesameagain dothesameagain ditto oncemore onemoretime doitagain dothatagain";
    if line.len() > LONGEST || line.ends_with('?') {
        return false;
    }
    let key = fold(tidy::unmarked(line));
    let said = key.trim_end_matches("please").trim_end_matches("thanks");
    let further = said.trim_start_matches("and").trim_start_matches("then");
    words::is_in(DITTOS, further) || further == "again" && further != said
}

struct Reader<'g>(Listener<'g>);

impl Reader<'_> {
    fn line(&self, line: &str) -> Said {
        line::read(&self.0, line)
    }

    /// Makes one order of figures that are given a line each, as in "Rating: 930" above "Gangers: 3".
    fn joins_report(&self, earlier: &mut Attempt, next: &Attempt) -> bool {
        let Listener { grammar, vocabulary, .. } = self.0;
        let (Ok(first), Ok(second)) = (&earlier.order, &next.order) else { return false };
        // "Sorry we never played:" above "result unplayed".
        let is_announced = || {
            earlier.text.len() <= LONGEST_ANNOUNCEMENT
                && earlier.text != next.text
                && !self.0.starts_with_verb(tidy::unmarked(&earlier.text))
        };
        if first == second && is_announced() && self.0.is_report(first) {
            return true;
        }
        let Some((verb, figures)) = second.split_once(' ').filter(|(_, figures)| figures.contains('=')) else {
            return false;
        };
        if first.split(' ').next() != Some(verb) || self.0.starts_with_verb(tidy::unmarked(&next.text)) {
            return false;
        }
        let joined = grammar.matching(&format!("{first} {figures}"), vocabulary);
        let Some(joined) = joined.filter(|joined| grammar.form(joined).is_some_and(|form| form.reports)) else {
            return false;
        };
        earlier.text.extend([", ", &next.text]);
        earlier.order = Ok(joined.into_canonical());
        true
    }

    /// Stops at `end`.
    fn paragraph<'t>(&self, mut lines: &'t [Cow<str>], items: &mut Vec<Item<'t>>) {
        let start = items.len();
        while let [line, rest @ ..] = lines
            && !items.last().is_some_and(|last| last.said.ends_reading)
        {
            let (said, taken) = match Self::ditto(line, items) {
                Some(said) => (said, 0),
                None => self.item(line, rest),
            };
            let text = if taken == 0 { Cow::from(&**line) } else { lines[..=taken].join(" ").into() };
            items.push(Item { text, said, opens_paragraph: items.len() == start });
            lines = &rest[taken..];
        }
    }

    fn ditto(line: &str, items: &[Item]) -> Option<Said> {
        let earlier = is_ditto(line).then_some(items)?.iter().rev();
        let last =
            earlier.take(LONGEST_WRAP).find_map(|item| item.said.attempts.last()).filter(|it| it.order.is_ok())?;
        Some(Said { attempts: vec![Attempt { text: line.into(), ..last.clone() }], ..Said::default() })
    }

    /// What a line says, and how many of the next it takes.
    fn item(&self, line: &str, rest: &[Cow<str>]) -> (Said, usize) {
        let said = self.line(line);
        let whole = self.rejoined(line, &said, rest).or_else(|| self.gathered(line, &said, rest));
        let (mut said, mut taken) = whole.unwrap_or((said, 0));
        if said.free_text.is_none() && (said.is_spoken || said.attempts.is_empty()) && taken == 0 {
            let tail = self.tail(&said, line, rest);
            return (self.sentence(said, line, &rest[..tail]), tail);
        }
        let mut prose = Vec::new();
        while let Some(next) = rest.get(taken)
            && let last = rest[..taken].last().map_or(line, |last| last)
            && self.continues(&said, last, next)
        {
            if said.free_text.is_some() {
                said.run_on(next);
                if !wrap::is_full(last, next) && self.line(next).is_faultless() {
                    said.warn_of(next);
                }
            } else if !said.has_comment {
                prose.push(next.to_string());
            }
            taken += 1;
        }
        said.prose.append(&mut prose);
        (said, taken)
    }

    /// How many of the next lines a client broke from a line of a player's own words.
    fn tail(&self, said: &Said, line: &str, rest: &[Cow<str>]) -> usize {
        let lasts = [line].into_iter().chain(rest.iter().map(|line| &**line));
        lasts.zip(rest).take_while(|(last, next)| self.continues(said, last, next)).count()
    }

    /// Reads such a line together with its tail.
    fn sentence(&self, said: Said, line: &str, tail: &[Cow<str>]) -> Said {
        if tail.is_empty() || said.has_comment {
            return said;
        }
        let lines: Vec<&str> = [line].into_iter().chain(tail.iter().map(|line| &**line)).collect();
        let whole = self.line(&lines.join(" "));
        if whole.attempts.is_empty() {
            Said { prose: lines.into_iter().map(String::from).collect(), ..whole }
        } else {
            whole
        }
    }

    /// An order that a client broke, or whose free text starts below its colon, and the further lines that it takes.
    fn rejoined(&self, line: &str, said: &Said, rest: &[Cow<str>]) -> Option<(Said, usize)> {
        let may_announce = line.ends_with(':') && self.0.grammar.has_free_text();
        let may_be_broken = said.has_attempts() && self.0.starts_with_verb(tidy::unmarked(line));
        if !may_be_broken && !may_announce || said.free_text.is_some() || said.has_comment || said.ends_reading {
            return None;
        }
        let (mut text, mut last, mut best) = (Cow::from(line), line, None);
        for (taken, next) in (1..=LONGEST_WRAP).zip(rest) {
            let announced = taken == 1 && last.ends_with(':');
            // A line that starts with a verb is an attempt of its own, unless it is the text that was announced.
            let has_own = |alone: Said| {
                if announced {
                    alone.has_order() && !alone.is_spoken
                } else {
                    alone.has_attempts() && (!alone.is_spoken || self.0.starts_with_verb(tidy::unmarked(next)))
                }
            };
            if !(announced || wrap::is_full(last, next)) || is_end(next) || has_own(self.line(next)) {
                break;
            }
            text.to_mut().extend([" ", next]);
            last = next;
            let whole = self.line(&text);
            if whole.is_faultless() && (!whole.is_spoken || whole.free_text.is_some()) {
                let is_open = whole.free_text.is_some();
                best = Some((whole, taken));
                if is_open {
                    break;
                }
            }
        }
        best
    }

    /// An order that is laid out as a form or a list ("Influence:", with a name on each line below), and the further
    /// lines that it takes.
    fn gathered(&self, line: &str, said: &Said, rest: &[Cow<str>]) -> Option<(Said, usize)> {
        const MOST_WORDS: usize = 5;
        if !line.contains(':')
            || line.split(' ').nth(if line.ends_with(':') { 2 * MOST_WORDS } else { MOST_WORDS }).is_some()
            || said.free_text.is_some()
            || said.has_comment
        {
            return None;
        }
        let is_entry = |next: &&Cow<str>| {
            let is_marked = line.ends_with(':') || next.contains(':');
            is_marked
                && next.split(' ').nth(MOST_WORDS).is_none()
                && !next.starts_with('>')
                && !self.line(next).has_order()
        };
        let entries: Vec<&str> =
            rest.iter().take(LONGEST_WRAP).take_while(is_entry).map(|next| tidy::unmarked(next)).collect();
        let joint = if line.ends_with(':') { " " } else { ", " };
        let whole = |taken: usize| {
            let said = self.line(&format!("{line}{joint}{}", entries[..taken].join(", ")));
            (Said { is_list: tidy::is_listed(&rest[0]), ..said }, taken)
        };
        (1..=entries.len()).rev().map(whole).find(|(whole, _)| whole.is_faultless() && whole.free_text.is_none())
    }

    /// Whether `next` belongs to the free text, the prose or the comment that has run as far as `last`.
    fn continues(&self, said: &Said, last: &str, next: &str) -> bool {
        if said.ends_reading
            || said.free_text.is_none() && said.prose.is_empty() && !said.has_comment && !said.is_spoken
        {
            return false;
        }
        let wrapped = wrap::is_full(last, next);
        if !wrapped && said.free_text != Some(FreeText::Paragraph) {
            return false;
        }
        // A rule, as above a signature.
        if !next.contains(char::is_alphanumeric) {
            return false;
        }
        let alone = self.line(next);
        // Free text is a player's own words, so only what looks like an order's syntax ends it.
        let is_like_text = alone.is_spoken && !self.0.starts_with_verb(tidy::unmarked(next));
        let adds_order = said.has_order() && alone.has_order() && wrap::opens_further_order(last, next);
        if adds_order && said.free_text.is_none() && said.prose.is_empty() {
            false
        } else if is_like_text && (said.free_text.is_some() || wrapped && wrap::leaves_open(last, next)) {
            true
        } else if alone.has_order() || alone.ends_reading {
            wrapped && wrap::finishes_sentence(last, next)
        } else if !alone.has_attempts() {
            true
        } else {
            // A short faulty order gets its error, where it could have been meant as one.
            wrapped && (wrap::finishes_sentence(last, next) || wrap::reads_as_text(next))
        }
    }
}
