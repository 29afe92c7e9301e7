//! Finds the orders among the lines that someone wrote.

use std::borrow::Cow;

use super::intent::{Intent, Judge};
use super::{FreeText, Grammar, Vocabulary, fold, tidy, wrap};

/// How many lines a client may have broken an order without free text into.
const LONGEST_WRAP: usize = 12;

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
    /// The canonical orders that a reply of `yes` would file in place of a faulty line. Empty if no reading is likeliest.
    pub suggestions: Vec<String>,
}

impl Reading {
    /// All the lines as one order, less the blank ones around them.
    pub fn verbatim(lines: &[String]) -> Self {
        let text =
            lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned();
        let attempt = (!text.is_empty()).then(|| Attempt { order: Ok(text.clone()), text, suggestions: Vec::new() });
        Self { attempts: attempt.into_iter().collect(), ignored: Vec::new() }
    }

    pub fn orders(&self) -> Vec<String> {
        self.attempts.iter().filter_map(|attempt| attempt.order.clone().ok()).collect()
    }

    /// Whether anything was meant as an order, even a faulty one.
    pub fn has_attempts(&self) -> bool {
        !self.attempts.is_empty()
    }
}

/// What one line holds.
#[derive(Default)]
struct Said {
    attempts: Vec<Attempt>,
    prose: Option<String>,
    /// The free text with which its last order ends.
    free_text: Option<FreeText>,
    has_comment: bool,
    ends_reading: bool,
}

impl Said {
    fn has_order(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.order.is_ok())
    }

    fn is_faultless(&self) -> bool {
        self.prose.is_none() && self.has_order() && self.attempts.iter().all(|attempt| attempt.order.is_ok())
    }

    fn attempt(&mut self, text: &str, order: Result<String, String>) {
        self.attempts.push(Attempt { text: text.trim().into(), order, suggestions: Vec::new() });
    }

    /// Adds a line to the free text.
    fn run_on(&mut self, line: &str) {
        if let Some(Attempt { text, order: Ok(order), .. }) = self.attempts.last_mut() {
            text.extend([" ", line]);
            order.extend([" ", line]);
        }
    }
}

impl Grammar {
    /// `docs/reading.md` says what counts.
    pub fn read(&self, lines: &[String], vocabulary: &Vocabulary) -> Reading {
        let reader = Reader(Judge::new(self, vocabulary));
        let lines: Vec<Cow<str>> = lines.iter().map(|line| tidy::visible(line)).collect();
        let mut reading = Reading::default();
        for paragraph in lines.split(|line| line.is_empty()) {
            if reader.paragraph(paragraph, &mut reading) {
                break;
            }
        }
        reading
    }
}

struct Reader<'g>(Judge<'g>);

impl Reader<'_> {
    /// Returns whether it holds `end`.
    fn paragraph(&self, mut lines: &[Cow<str>], reading: &mut Reading) -> bool {
        while let [line, rest @ ..] = lines {
            let (mut said, mut last) = (self.line(line), line);
            lines = rest;
            if let Some((whole, taken)) = self.rejoined(line, &said, rest) {
                said = whole;
                last = taken.last().unwrap_or(line);
                lines = rest.get(taken.len()..).unwrap_or_default();
            }
            reading.ignored.extend(said.prose.clone());
            while let [next, rest @ ..] = lines
                && self.continues(&said, last, next)
            {
                if said.free_text.is_some() {
                    said.run_on(next);
                } else if !said.has_comment {
                    reading.ignored.push(next.to_string());
                }
                (last, lines) = (next, rest);
            }
            reading.attempts.append(&mut said.attempts);
            if said.ends_reading {
                return true;
            }
        }
        false
    }

    /// An order that a client broke, or whose free text starts below its colon, and the further lines that it takes.
    fn rejoined<'l, 't>(
        &self,
        line: &str,
        said: &Said,
        rest: &'l [Cow<'t, str>],
    ) -> Option<(Said, &'l [Cow<'t, str>])> {
        if said.attempts.is_empty() || said.free_text.is_some() || said.has_comment || said.ends_reading {
            return None;
        }
        let (mut text, mut last, mut best) = (Cow::from(line), line, None);
        for (taken, next) in (1..=LONGEST_WRAP).zip(rest) {
            let announced = taken == 1 && last.ends_with(':');
            // A line that starts with a verb is an attempt of its own, unless it is the text that was announced.
            let has_own = |alone: Said| alone.has_order() || !announced && !alone.attempts.is_empty();
            if !(announced || wrap::is_full(last, next)) || is_end(next) || has_own(self.line(next)) {
                break;
            }
            text.to_mut().extend([" ", next]);
            last = next;
            let whole = self.line(&text);
            if whole.is_faultless() {
                let is_open = whole.free_text.is_some();
                best = Some((whole, rest.get(..taken)?));
                if is_open {
                    break;
                }
            }
        }
        best
    }

    /// Whether `next` belongs to the free text, the prose or the comment that has run as far as `last`.
    fn continues(&self, said: &Said, last: &str, next: &str) -> bool {
        if said.ends_reading || said.free_text.is_none() && said.prose.is_none() && !said.has_comment {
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
        if alone.has_order() || alone.ends_reading {
            wrapped && wrap::finishes_sentence(last, next)
        } else if alone.attempts.is_empty() {
            true
        } else {
            // A short faulty order gets its error, where it could have been meant as one.
            wrapped && (wrap::finishes_sentence(last, next) || wrap::reads_as_text(next))
        }
    }

    fn line(&self, line: &str) -> Said {
        let mut said = Said::default();
        if line.starts_with('>') {
            return Said { prose: Some(line.into()), ..said };
        }
        let mut rest = line;
        while !rest.is_empty() {
            let order = tidy::unmarked(rest);
            let marks = &rest[..rest.len() - order.len()];
            let (piece, after) = order.split_at(tidy::order_end(order));
            if let Some((canonical, kind)) = self.with_free_text(marks, piece, order) {
                said.attempt(rest, Ok(canonical));
                said.free_text = Some(kind);
                break;
            }
            said.ends_reading = is_end(piece);
            if said.ends_reading {
                break;
            }
            let written = &rest[..marks.len() + piece.len()];
            match self.0.judge(piece, !marks.trim().is_empty()) {
                Intent::Nothing => {}
                Intent::Order(canonical) => said.attempt(written, Ok(canonical)),
                Intent::Several(orders) => orders.into_iter().for_each(|(text, order)| said.attempt(&text, Ok(order))),
                Intent::Faulty(why, suggestions) => {
                    said.attempts.push(Attempt { text: written.trim().into(), order: Err(why), suggestions });
                }
                // A sentence's own semicolons start no orders.
                Intent::Prose if said.attempts.is_empty() => return Said { prose: Some(line.into()), ..said },
                Intent::Prose => said.prose.get_or_insert_default().push_str(written),
            }
            said.has_comment = !after.is_empty() && !after.starts_with(';');
            rest = after.strip_prefix(';').unwrap_or_default();
        }
        said.prose = said.prose.map(|prose| prose.trim().into());
        said
    }

    /// The order that `piece` starts, if it ends in free text. That takes all that is left of `order`, as it stands.
    fn with_free_text(&self, marks: &str, piece: &str, order: &str) -> Option<(String, FreeText)> {
        let Judge { grammar, vocabulary, .. } = self.0;
        if !grammar.has_free_text() {
            return None;
        }
        // The text may itself start with what would otherwise be a comment.
        let commented = order[piece.len()..].starts_with(['#', '/']);
        let probe = if commented { Cow::from(format!("{piece} _0")) } else { piece.trim_end().into() };
        let parsed = grammar.matching(&probe, vocabulary)?;
        let (kind, (_, text)) = (parsed.free_text?, parsed.args.last()?);
        let (opening, whole) = order.split_at_checked((probe.len() - text.len()).min(piece.len()))?;
        let whole = tidy::unclosed(&format!("{marks}{opening}"), whole);
        let canonical = format!("{}{whole}", parsed.canonical.strip_suffix(text)?);
        (!fold(&whole).is_empty()).then_some((canonical, kind))
    }
}

fn is_end(text: &str) -> bool {
    const LONGEST: usize = 24;
    text.len() <= LONGEST && matches!(&*fold(text), "end" | "endorders" | "endoforders")
}
