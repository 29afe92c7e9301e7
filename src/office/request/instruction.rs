//! Finds the directives in a GM's message. Each has a strict shape, so that prose gives none.

use super::Directive;
use super::text::{is_in, split_verb};
use crate::engine::grammar::{Grammar, fold, tidy};
use crate::office::record::{Period, UNITS};

const VERBS: &str =
    "pause resume deadline extend resolve approve undo reopen set orders policy seat replace remove cogm";

/// A directive as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub line: String,
    /// The lines below it that it took.
    pub below: Vec<String>,
    pub directive: Directive,
    pub step: Option<Period>,
}

impl Instruction {
    /// One that stands after `gm`, as a GM who also plays writes it.
    pub fn marked(line: &str) -> Option<Self> {
        let line = as_typed(line);
        let (verb, rest) = split_verb(&line);
        Self::parse(rest).filter(|_| verb == "gm")
    }

    /// One with or without that mark. A game's own verbs come first, and `status` and `help` are anyone's commands.
    pub fn read(line: &str, grammar: &Grammar) -> Option<Self> {
        let typed = as_typed(line);
        match split_verb(&typed).0.as_str() {
            "gm" => Self::marked(line),
            verb if grammar.has_verb(verb) || is_in("status help", verb) => None,
            _ => Self::parse(&typed),
        }
    }

    /// Whether a line that is none was likely meant as one.
    pub fn resembles(line: &str) -> bool {
        let line = tidy(line);
        let (verb, rest) = split_verb(&line);
        let first = rest.split(' ').next().unwrap_or_default();
        is_in(VERBS, &verb)
            && (first.starts_with(|c: char| c.is_ascii_digit()) || first.trim_matches('.').contains('.'))
    }

    pub fn only_asks(&self) -> bool {
        use Directive::*;
        matches!(self.directive, Status | Help | Log { .. } | Sheet { .. } | Facts { .. })
    }

    /// The line as it should have been written.
    pub fn naming(&self, step: u32) -> String {
        let (verb, rest) = split_directive(&self.line);
        format!("{verb} {step} {rest}").trim_end().into()
    }

    /// Whether the lines below it are for players to read.
    pub fn takes_text(&self) -> bool {
        matches!(self.directive, Directive::Announce(_) | Directive::Story(_))
    }

    pub fn takes_lines(&self) -> bool {
        self.takes_text() || matches!(self.directive, Directive::Orders { .. })
    }

    pub fn take(&mut self, line: &str) {
        self.below.push(line.into());
        match &mut self.directive {
            Directive::Orders { lines, .. } => lines.push(line.into()),
            Directive::Announce(text) | Directive::Story(text) => text.extend(["\n", line]),
            _ => {}
        }
    }

    fn parse(line: &str) -> Option<Self> {
        let (verb, whole) = split_directive(line);
        // In "extend 2 days" the number is no step.
        let is_length = verb == "extend"
            && whole.split(' ').nth(1).is_none_or(|next| next.starts_with(char::is_alphabetic) && next != "by");
        let (step, rest) = if is_length { (None, whole) } else { numbered(whole) };
        let words: Vec<&str> = rest.split_whitespace().collect();
        let only = words.first().map(|word| word.to_string());
        let after = |count: usize| words.get(count..).unwrap_or_default().join(" ");
        let directive = match (verb.as_str(), &words[..]) {
            ("who" | "status", []) => Directive::Status,
            ("help", []) => Directive::Help,
            ("start", []) => Directive::Start,
            ("pause", []) => Directive::Pause,
            ("resume", []) => Directive::Resume,
            ("preview", []) => Directive::Preview,
            ("resolve", []) => Directive::Resolve,
            ("approve", []) => Directive::Approve,
            ("reopen", []) => Directive::Reopen,
            ("extend", _) if rest.contains(|c: char| c.is_ascii_digit()) && words.len() <= 4 => {
                Directive::Extend(rest.trim_start_matches("by ").into())
            }
            ("log", [] | [_]) => Directive::Log { seat: only },
            ("facts", [] | [_]) => Directive::Facts { name: only },
            ("nudge", [] | [_]) => Directive::Nudge { seat: only },
            ("sheet", [seat]) => Directive::Sheet { seat: (*seat).into(), period: step.clone() },
            ("sheet", [seat, ..]) => Directive::Sheet { seat: (*seat).into(), period: Some(after(1).parse().ok()?) },
            ("end game", _) if step.is_some() || words.is_empty() || is_opening(line) => ending(rest),
            ("share", [seat, address]) => Directive::Share { seat: (*seat).into(), address: address.parse().ok()? },
            ("unshare", [seat, address]) => Directive::Unshare { seat: (*seat).into(), address: address.parse().ok()? },
            ("undo", _) if step.is_some() || words.is_empty() => Directive::Undo { reason: rest.into() },
            ("deadline", [first, ..])
                if step.is_some() || !first.starts_with(char::is_alphabetic) || rest.contains(':') =>
            {
                Directive::Deadline(rest.into())
            }
            ("set", [fact, _, ..]) if fact.contains('.') || step.is_some() => {
                Directive::Set { fact: (*fact).into(), value: after(1) }
            }
            ("orders", [seat] | ["for", seat]) => {
                Directive::Orders { seat: seat.trim_end_matches(':').into(), lines: Vec::new() }
            }
            ("orders", [seat, _, ..]) if seat.ends_with(':') => {
                Directive::Orders { seat: seat.trim_end_matches(':').into(), lines: vec![after(1)] }
            }
            ("announce", _) if is_opening(line) => Directive::Announce(split_verb(line).1.into()),
            ("story", _) if is_opening(line) => Directive::Story(split_verb(line).1.into()),
            ("policy", _) if let Some((key, value)) = rest.split_once('=') => {
                Directive::Policy(vec![(key.into(), value.into())])
            }
            ("policy", [key, _, ..]) => Directive::Policy(vec![((*key).into(), after(1))]),
            ("seat", [seat, address, ..]) => {
                Directive::Add { seat: (*seat).into(), address: address.parse().ok()?, options: after(2) }
            }
            ("replace", [seat, address]) => Directive::Replace { seat: (*seat).into(), address: address.parse().ok()? },
            ("remove", [seat]) => Directive::Remove { seat: (*seat).into() },
            ("accept", [address]) => Directive::Accept(address.parse().ok()?),
            ("decline", [address]) => Directive::Decline(address.parse().ok()?),
            ("rename", ["game", "to", name] | ["game", name]) => Directive::Rename((*name).into()),
            ("delete", ["game", name]) => Directive::Delete((*name).into()),
            ("cogm", ["add", address] | [address]) => Directive::AddGm(address.parse().ok()?),
            ("cogm", ["remove", address]) => Directive::RemoveGm(address.parse().ok()?),
            _ => return None,
        };
        let step = step.filter(|_| directive.needs_step() || directive == Directive::Preview);
        Some(Self { line: line.into(), below: Vec::new(), directive, step })
    }
}

/// The line tidied, unless it ends in the GM's own words.
fn as_typed(line: &str) -> String {
    let folded = fold(line);
    let has_text =
        ["set", "announce", "story", "undo"].iter().any(|verb| folded.trim_start_matches("gm").starts_with(verb));
    let tidied = tidy(line);
    if has_text && tidied.contains(' ') { line.trim().into() } else { tidied }
}

/// The word alone, with a colon, or in lower case: not the start of a sentence.
fn is_opening(line: &str) -> bool {
    let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
    rest.is_empty() || verb.ends_with(':') || verb.chars().all(char::is_lowercase)
}

/// As [`split_verb`]. "end" alone ends a text, so a game is ended by two words.
fn split_directive(line: &str) -> (String, &str) {
    let (verb, rest) = split_verb(line);
    match split_verb(rest) {
        (game, _) if verb == "end" && game == "game" => ("end game".into(), rest.get(4..).unwrap_or_default().trim()),
        _ => (verb, rest),
    }
}

/// A leading "4", "step 4" or "Turn 4", and what follows it.
fn numbered(text: &str) -> (Option<Period>, &str) {
    let (word, rest) = split_verb(text);
    let (unit, counted) = if UNITS.contains(&word.as_str()) { (word, rest) } else { ("step".into(), text) };
    let (number, rest) = counted.split_once(' ').unwrap_or((counted, ""));
    match number.trim_end_matches([':', ',']).parse() {
        Ok(parsed) if !number.starts_with('+') => (Some(Period { unit, number: parsed }), rest.trim()),
        _ => (None, text),
    }
}

/// "red and blue: a reason", or "nobody: a reason". The reason may be left out.
fn ending(text: &str) -> Directive {
    let (names, reason) = text.split_once(':').unwrap_or((text, ""));
    let is_name = |word: &&str| !word.is_empty() && !is_in("winner winners won by and nobody none", &fold(word));
    Directive::End {
        winners: names.split([' ', ',']).filter(is_name).map(String::from).collect(),
        reason: reason.trim().into(),
    }
}
