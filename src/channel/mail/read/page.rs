//! A message's text as a person sees it: lines, each of them the sender's own or not.

use std::collections::HashSet;

use super::limits::{LARGEST_TEXT, LONGEST_LINE, MOST_LINES, Unreadable};
use crate::engine::grammar::is_invisible;
use crate::engine::{Authorship, Typed};

/// Of a longer run of blank lines, an outside engine gets no more.
const MOST_BLANKS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Own,
    Quoted,
    /// The header of earlier mail, which the client marked as that.
    Header,
    /// A mail of ours, sent back with no quote marks.
    Ours,
}

/// What a line that was written as the sender's own turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    History,
    Signature,
}

pub struct Line {
    /// With its indent. Empty unless it is the sender's own.
    pub text: String,
    /// What it says if it is not: a whole run of quoted lines, with their marks.
    pub earlier: String,
    pub voice: Voice,
    pub cut: Option<Cut>,
    pub is_indented: bool,
    /// How many further blank lines a blank one stands for.
    repeats: usize,
    /// How many containers of earlier mail it is in. History that starts in one ends with it.
    pub depth: usize,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.voice == Voice::Own && self.text.is_empty()
    }

    pub fn is_written(&self) -> bool {
        !self.text.is_empty()
    }

    pub fn disown(&mut self, voice: Voice) {
        self.earlier.push_str(&std::mem::take(&mut self.text));
        self.voice = voice;
        self.cut = Some(Cut::History);
    }

    pub fn sign_away(&mut self) {
        self.text.clear();
        self.cut = Some(Cut::Signature);
    }
}

/// A picture that the HTML shows outside any quote or signature that the client marked.
pub struct Picture {
    pub content_id: String,
    /// How many lines stand above it or beside it.
    pub below: usize,
}

pub struct Page {
    pub lines: Vec<Line>,
    pub pictures: Vec<Picture>,
    /// The Content-ID of every part that the HTML shows anywhere.
    pub shown: HashSet<String>,
    room: usize,
}

impl Page {
    pub fn holding(room: usize) -> Self {
        Self { lines: Vec::new(), pictures: Vec::new(), shown: HashSet::new(), room }
    }

    pub fn push(&mut self, text: &str, voice: Voice, depth: usize) {
        let is_indented = text.starts_with("    ") || text.starts_with('\t');
        let (own, earlier) = match voice {
            Voice::Own => (text.trim_end_matches(|c: char| c.is_whitespace() || is_invisible(c)), ""),
            _ => ("", text),
        };
        let repeats = |last: &Line| own.is_empty() && !last.is_written() && (last.voice, last.depth) == (voice, depth);
        if !self.is_overfull() && !self.lines.last().is_some_and(repeats) {
            // An escape is what is left of a character set that the message did not name.
            let text = own.replace('\u{1b}', "\u{fffd}").replace(is_invisible, "");
            self.lines.push(Line { text, earlier: String::new(), voice, cut: None, is_indented, repeats: 0, depth });
        } else if let Some(last) = self.lines.last_mut().filter(|last| last.is_blank()) {
            last.repeats = MOST_BLANKS.min(last.repeats + 1);
        }
        if voice != Voice::Own {
            self.quote("\n");
            self.quote(earlier);
        }
    }

    /// Takes the lines from `start` on for earlier mail, unless they mark some as that themselves.
    pub fn disown_unless_quoting(&mut self, start: usize) {
        let lines = self.lines.get_mut(start..).unwrap_or_default();
        if lines.iter().all(|line| line.voice == Voice::Own) {
            lines.iter_mut().for_each(|line| line.disown(Voice::Quoted));
        }
    }

    /// Adds to the quote that the page ends in.
    pub fn quote(&mut self, text: &str) {
        if let Some(last) = self.lines.last_mut().filter(|last| last.voice != Voice::Own) {
            last.earlier.push_str(text);
        }
    }

    pub fn is_overfull(&self) -> bool {
        self.lines.len() > self.room
    }

    pub fn check(&self) -> Result<(), Unreadable> {
        if self.lines.len() > MOST_LINES {
            Err(Unreadable::TooManyLines)
        } else if self.lines.iter().any(|line| line.text.len() > LONGEST_LINE) {
            Err(Unreadable::LineTooLong)
        } else if self.lines.iter().map(|line| line.text.len()).sum::<usize>() > LARGEST_TEXT {
            Err(Unreadable::TextTooLarge)
        } else {
            Ok(())
        }
    }

    /// The sender's own lines, with one blank line for each gap between them.
    pub fn own(&self) -> Vec<String> {
        own(&self.lines).map(String::from).collect()
    }

    /// Cuts the page, and gives every line as it stood before, with what the cutting took it for.
    pub fn typed(&mut self, cut: impl FnOnce(&mut Self)) -> Vec<Typed> {
        let text = |line: &Line| match line.voice {
            Voice::Own => format!("{}{}", line.text, "\n".repeat(line.repeats)),
            _ => line.earlier.strip_prefix('\n').unwrap_or(&line.earlier).into(),
        };
        let before: Vec<String> = self.lines.iter().map(text).collect();
        cut(self);
        let mut typed = Vec::new();
        for (line, text) in self.lines.iter().zip(&before) {
            let authorship = match line.cut {
                Some(Cut::Signature) => Authorship::Signature,
                None if line.voice == Voice::Own && (line.is_written() || text.trim().is_empty()) => Authorship::Own,
                _ => Authorship::Earlier,
            };
            let room = if authorship == Authorship::Earlier {
                MOST_LINES.saturating_sub(typed.len()).max(1)
            } else {
                usize::MAX
            };
            typed.extend(text.split('\n').take(room).map(|text| Typed { text: text.into(), authorship }));
        }
        typed
    }

    /// How many of those come from the page's first lines.
    pub fn own_above(&self, lines: usize) -> usize {
        own(&self.lines[..lines.min(self.lines.len())]).count()
    }
}

fn own(lines: &[Line]) -> impl Iterator<Item = &str> {
    let paragraphs = lines.split(|line| !line.is_written()).filter(|lines| !lines.is_empty());
    paragraphs.flat_map(|lines| [""].into_iter().chain(lines.iter().map(|line| unindented(&line.text)))).skip(1)
}

/// Tabs that start a row of cells stay, since they stand for empty ones.
fn unindented(text: &str) -> &str {
    if text.trim().contains('\t') { text.trim_start_matches(' ') } else { text.trim() }
}
