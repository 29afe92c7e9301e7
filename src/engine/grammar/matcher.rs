//! Matches words against patterns, and explains the attempt that got furthest.

use super::pattern::{FreeText, Kind, Piece, Slot, Spelling, flag};
use super::spoken::{is_no_seat, is_small_word};
use super::token::Token;
use super::{Entry, Grammar, Parsed, Vocabulary};
use crate::engine::words;

/// A name is at most this many words.
const LONGEST_NAME: usize = 8;
/// A list is at most this many names, which also bounds the matcher's depth.
const LONGEST_LIST: usize = 200;
/// Names that run into one another can be split in very many ways. This many are tried.
const MOST_TRIES: usize = 20_000;

pub enum Failure<'g, 'l> {
    NoVerb,
    /// It can be asked to explain, which takes far longer than to match.
    Faulty(Box<Matcher<'g, 'l>>),
}

#[derive(Clone, Copy)]
enum Wanted<'g> {
    Slot(&'g Slot),
    Word,
    Colon,
    End,
}

/// What is left to match: a stack that lives in the callers' frames, so that backtracking costs nothing.
#[derive(Clone, Copy)]
enum Rest<'g, 'r> {
    End,
    Pieces(&'g [Piece], &'r Rest<'g, 'r>),
    /// Options, with a bit set for each that has been given.
    Options(&'g [Vec<Piece>], u64, &'r Rest<'g, 'r>),
    More(&'g Slot, &'r Rest<'g, 'r>),
}

pub struct Matcher<'g, 'l> {
    line: &'l str,
    tokens: &'l [Token<'l>],
    vocabulary: &'l Vocabulary,
    args: Vec<(&'g str, String)>,
    free_text: Option<FreeText>,
    tries: usize,
    entry: Option<&'g Entry>,
    furthest: usize,
    wanted: Vec<(&'g Entry, Wanted<'g>)>,
}

pub fn best<'g, 'l>(
    grammar: &'g Grammar,
    line: &'l str,
    tokens: &'l [Token<'l>],
    vocabulary: &'l Vocabulary,
) -> Result<Parsed<'g>, Failure<'g, 'l>> {
    let mut matcher = Matcher {
        line,
        tokens,
        vocabulary,
        args: Vec::new(),
        free_text: None,
        tries: 0,
        entry: None,
        furthest: 0,
        wanted: Vec::new(),
    };
    for entry in &grammar.entries {
        matcher.entry = Some(entry);
        if entry.patterns.iter().any(|pattern| matcher.matches(Rest::Pieces(&pattern.pieces, &Rest::End), 0)) {
            let canonical = entry.canonical(&matcher.args);
            return Ok(Parsed { form: &entry.form.id, args: matcher.args, canonical, free_text: matcher.free_text });
        }
    }
    Err(if matcher.furthest == 0 { Failure::NoVerb } else { Failure::Faulty(Box::new(matcher)) })
}

impl<'g> Matcher<'g, '_> {
    fn matches(&mut self, rest: Rest<'g, '_>, at: usize) -> bool {
        match rest {
            Rest::End => at == self.tokens.len() || self.miss(at, Wanted::End),
            Rest::Pieces([], rest) => self.matches(*rest, at),
            Rest::Pieces([piece, pieces @ ..], rest) => self.piece(piece, &Rest::Pieces(pieces, rest), at),
            Rest::More(slot, rest) => {
                self.matches(*rest, at) || (self.args.len() < LONGEST_LIST && self.slot(slot, rest, at))
            }
            Rest::Options(options, given, rest) => {
                self.matches(*rest, at)
                    || (0..64).zip(options).filter(|(bit, _)| given >> bit & 1 == 0).any(|(bit, option)| {
                        let others = Rest::Options(options, given | 1 << bit, rest);
                        let rest = Rest::Pieces(option, &others);
                        match flag(option) {
                            Some(name) => self.with(name, name.into(), rest, at),
                            None => self.matches(rest, at),
                        }
                    })
            }
        }
    }

    fn piece(&mut self, piece: &'g Piece, rest: &Rest<'g, '_>, at: usize) -> bool {
        match piece {
            Piece::Word(word) => match self.spelt(&word.spellings, at) {
                Some((_, next)) => self.matches(*rest, next),
                None => self.miss(at, Wanted::Word),
            },
            Piece::Colon if self.tokens.get(at).is_some_and(|token| token.after_colon) => self.matches(*rest, at),
            Piece::Colon => self.miss(at, Wanted::Colon),
            Piece::Options(options) => self.matches(Rest::Options(options, 0, rest), at),
            Piece::Slot(slot) => self.slot(slot, rest, at),
        }
    }

    fn slot(&mut self, slot: &'g Slot, rest: &Rest<'g, '_>, at: usize) -> bool {
        let rest = if slot.repeats { Rest::More(slot, rest) } else { *rest };
        let values = self.values(&slot.kind, at);
        if values.is_empty() {
            return self.miss(at, Wanted::Slot(slot));
        }
        self.tries += 1;
        let matched = self.tries <= MOST_TRIES
            && values.into_iter().rev().any(|(value, next)| self.with(&slot.name, value, rest, next));
        if matched {
            self.free_text = self.free_text.or(slot.kind.free_text());
        }
        matched
    }

    fn with(&mut self, name: &'g str, value: String, rest: Rest<'g, '_>, at: usize) -> bool {
        self.args.push((name, value));
        let matched = self.matches(rest, at);
        if !matched {
            self.args.pop();
        }
        matched
    }

    /// Each value that a slot could take here, shortest first, with the position after it.
    fn values(&self, kind: &Kind, at: usize) -> Vec<(String, usize)> {
        let Some(token) = self.tokens.get(at) else {
            return Vec::new();
        };
        let value = match kind {
            Kind::Name(kind) if self.vocabulary.spellings(kind).is_some() => return self.names(kind, at),
            // Before there are seats any word may name one, but "Deal done" does not.
            Kind::Name(kind) if kind != "word" && is_small_word(&token.key) => None,
            Kind::Name(kind) if !self.vocabulary.has_seats() && is_no_name(kind, token) => None,
            Kind::Name(_) => Some((token.text.into(), at + 1)),
            Kind::Choice(choices) => self.spelt(choices, at).map(|(text, next)| (text.into(), next)),
            Kind::Number | Kind::Amount => kind.number(token.text).map(|number| (number, at + 1)),
            Kind::Range(range) => self.figure(at).and_then(|(typed, next)| Some((range.read(&typed)?, next))),
            Kind::Line | Kind::Text => Some((self.line[token.start..].trim().into(), self.tokens.len())),
        };
        value.into_iter().collect()
    }

    /// A number as it was typed, with its leading point and its groups of thousands, and the position after it.
    fn figure(&self, at: usize) -> Option<(String, usize)> {
        let (first, rest) = self.tokens.get(at..)?.split_first()?;
        let has_point = self.line[first.start..].trim_start_matches([' ', '=', ',']).starts_with('.');
        let is_group = |token: &&Token| {
            let digits = self.line[token.start..].strip_prefix(',').unwrap_or_default().bytes();
            digits.take(4).take_while(u8::is_ascii_digit).count() == 3
        };
        let groups: Vec<&str> = rest.iter().take(LONGEST_NAME).take_while(is_group).map(|token| token.text).collect();
        Some(([if has_point { "." } else { "" }, first.text, &groups.concat()].concat(), at + 1 + groups.len()))
    }

    fn names(&self, kind: &str, at: usize) -> Vec<(String, usize)> {
        let known = self.vocabulary.spellings(kind);
        let mut key = String::new();
        let name = |(next, token): (usize, &Token)| {
            // "1 2" is two names, even on a map that has a 12.
            if key.ends_with(|c: char| c.is_ascii_digit()) && token.key.starts_with(|c: char| c.is_ascii_digit()) {
                key.push(' ');
            }
            key.push_str(&token.key);
            Some((known?.get(&key)?.clone(), next))
        };
        (at + 1..).zip(self.tokens.iter().skip(at).take(LONGEST_NAME)).filter_map(name).collect()
    }

    /// The spelling that the next words make up, as "tip off" does `tip-off`.
    fn spelt<'s>(&self, spellings: &'s [Spelling], at: usize) -> Option<(&'s str, usize)> {
        spellings.iter().find_map(|spelling| {
            let (mut left, mut next) = (spelling.key.as_str(), at);
            while !left.is_empty() {
                left = left.strip_prefix(&self.tokens.get(next)?.key)?;
                next += 1;
            }
            Some((spelling.text.as_str(), next))
        })
    }

    fn miss(&mut self, at: usize, wanted: Wanted<'g>) -> bool {
        if at > self.furthest {
            self.furthest = at;
            self.wanted.clear();
        }
        if at == self.furthest && at > 0 {
            self.wanted.extend(self.entry.map(|entry| (entry, wanted)));
        }
        false
    }

    pub fn explain(&self) -> String {
        let mut usages: Vec<String> = self.wanted.iter().map(|(entry, _)| entry.usage()).collect();
        usages.dedup();
        let write = format!("Write: {}", words::either(usages));
        let slot = self.wanted.iter().find_map(|(_, wanted)| match wanted {
            Wanted::Slot(slot) => Some(&slot.kind),
            _ => None,
        });
        let Some(token) = self.tokens.get(self.furthest) else {
            return match slot {
                Some(Kind::Name(kind)) => format!("The {kind} is missing. {write}"),
                Some(kind) if kind.is_number() => format!("A number is missing. {write}"),
                _ => format!("Something is missing. {write}"),
            };
        };
        let typed = token.text;
        match slot {
            Some(Kind::Name(kind)) if kind == "living" => words::unknown("seat", typed, self.vocabulary.names(kind)),
            Some(Kind::Name(kind)) => words::unknown(kind, typed, self.vocabulary.names(kind)),
            Some(Kind::Choice(choices)) => words::unknown("choice", typed, choices.iter().map(|choice| &*choice.text)),
            Some(kind) if kind.is_number() => format!("'{typed}' is not {}. {write}", kind.number_wanted()),
            _ if self.wanted.iter().any(|(_, wanted)| matches!(wanted, Wanted::Colon)) => {
                format!("'{typed}' does not belong there, and your own words go after a colon. {write}")
            }
            _ => format!("'{typed}' does not belong there. {write}"),
        }
    }
}

/// "down" in "shake down my districts", and "Bob's" in "raid Bob's route". A `word` may be anything.
fn is_no_name(kind: &str, token: &Token) -> bool {
    kind != "word" && token.text.ends_with("'s") || kind == "seat" && is_no_seat(&token.key)
}
