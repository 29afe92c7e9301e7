//! A message's text as a person sees it: lines, each of them the sender's own or not.

use super::limits::{LARGEST_TEXT, LONGEST_LINE, MOST_LINES, Unreadable};
use crate::engine::grammar::is_invisible;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Own,
    Quoted,
    /// The header of earlier mail, which the client marked as that.
    Header,
    /// A mail of ours, sent back with no quote marks.
    Ours,
}

pub struct Line {
    /// With its indent. Empty unless it is the sender's own.
    pub text: String,
    pub voice: Voice,
    pub is_indented: bool,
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
        self.text.clear();
        self.voice = voice;
    }
}

pub struct Page {
    pub lines: Vec<Line>,
    room: usize,
}

impl Page {
    pub fn holding(room: usize) -> Self {
        Self { lines: Vec::new(), room }
    }

    pub fn push(&mut self, text: &str, voice: Voice, depth: usize) {
        let is_indented = text.starts_with("    ") || text.starts_with('\t');
        let text = if voice == Voice::Own {
            text.trim_end_matches(|c: char| c.is_whitespace() || is_invisible(c))
        } else {
            ""
        };
        let repeats = |last: &Line| text.is_empty() && !last.is_written() && (last.voice, last.depth) == (voice, depth);
        if !self.is_overfull() && !self.lines.last().is_some_and(repeats) {
            self.lines.push(Line { text: text.replace(is_invisible, ""), voice, is_indented, depth });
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
    pub fn into_own(self) -> Vec<String> {
        let paragraphs = self.lines.split(|line| !line.is_written()).filter(|lines| !lines.is_empty());
        let texts = paragraphs.flat_map(|lines| [""].into_iter().chain(lines.iter().map(|line| line.text.trim())));
        texts.skip(1).map(String::from).collect()
    }
}
