//! Finds the directives in a GM's message. Each has a strict shape, so that prose gives none.

use super::request::{Command, Reader, Request, split_verb};
use crate::engine::grammar::{Grammar, fold, tidy};
use crate::office::Directive;

/// A directive as it was written.
#[derive(Debug, PartialEq)]
pub struct Instruction {
    pub line: String,
    pub directive: Directive,
    pub step: Option<u32>,
}

impl Instruction {
    /// Whether it could do harm if it arrived a step late.
    pub fn needs_step(&self) -> bool {
        use Directive::*;
        matches!(
            self.directive,
            Pause
                | Resume
                | Deadline(_)
                | Resolve
                | Approve
                | Undo { .. }
                | Reopen
                | Set { .. }
                | Orders { .. }
                | Replace { .. }
                | Remove { .. }
        )
    }

    /// The line as it should have been written.
    pub fn naming(&self, step: u32) -> String {
        let (verb, rest) = self.line.split_once(' ').unwrap_or((&self.line, ""));
        format!("{verb} {step} {rest}").trim_end().into()
    }

    fn parse(line: &str) -> Option<Self> {
        let (verb, rest) = split_verb(line);
        let (step, rest) = numbered(rest);
        let words: Vec<&str> = rest.split_whitespace().collect();
        let after = |count: usize| words.get(count..).unwrap_or_default().join(" ");
        let directive = match (verb.as_str(), &words[..]) {
            ("who", []) => Directive::Status,
            ("start", []) => Directive::Start,
            ("pause", []) => Directive::Pause,
            ("resume", []) => Directive::Resume,
            ("preview", []) => Directive::Preview,
            ("resolve", []) => Directive::Resolve,
            ("approve", []) => Directive::Approve,
            ("reopen", []) => Directive::Reopen,
            ("undo", _) if step.is_some() || words.is_empty() => Directive::Undo { reason: rest.into() },
            ("deadline", [first, ..])
                if step.is_some() || !first.starts_with(char::is_alphabetic) || rest.contains(':') =>
            {
                Directive::Deadline(rest.into())
            }
            ("set", [fact, _, ..]) if fact.contains('.') || words.len() == 2 && step.is_some() => {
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
            ("cogm", ["add", address] | [address]) => Directive::AddGm(address.parse().ok()?),
            ("cogm", ["remove", address]) => Directive::RemoveGm(address.parse().ok()?),
            _ => return None,
        };
        let mut instruction = Self { line: line.into(), directive, step };
        instruction.step = step.filter(|_| instruction.needs_step() || instruction.directive == Directive::Preview);
        Some(instruction)
    }

    /// Gives the line back if this takes no text.
    fn take<'a>(&mut self, line: &'a String) -> Option<&'a String> {
        match &mut self.directive {
            Directive::Orders { lines, .. } => lines.push(line.clone()),
            Directive::Announce(text) | Directive::Story(text) => text.extend(["\n", line]),
            _ => return Some(line),
        }
        None
    }
}

/// The word alone, with a colon, or in lower case: not the start of a sentence.
fn is_opening(line: &str) -> bool {
    let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
    rest.is_empty() || verb.ends_with(':') || verb.chars().all(char::is_lowercase)
}

/// A leading "4", "step 4" or "turn 4", and what follows it.
fn numbered(text: &str) -> (Option<u32>, &str) {
    let (word, rest) = split_verb(text);
    let counted = if ["step", "turn"].contains(&word.as_str()) { rest } else { text };
    let (number, rest) = counted.split_once(' ').unwrap_or((counted, ""));
    let number = number.trim_end_matches([':', ',']);
    match number.parse() {
        Ok(step) if !number.starts_with('+') => (Some(step), rest.trim()),
        _ => (None, text),
    }
}

/// A line's directive, if it has one. A GM who also plays puts `gm` before it.
fn instruction(line: &str, grammar: &Grammar) -> Option<Instruction> {
    let verbatim =
        ["set", "announce", "story", "undo"].iter().any(|verb| fold(line).trim_start_matches("gm").starts_with(verb));
    let tidied = tidy(line);
    let line = if verbatim && tidied.contains(' ') { line.trim() } else { &tidied };
    match split_verb(line) {
        (verb, rest) if verb == "gm" => Instruction::parse(rest),
        (verb, _) if grammar.has_verb(&verb) => None,
        _ => Instruction::parse(line),
    }
}

pub fn is_marked_as_gms(line: &str, grammar: &Grammar) -> bool {
    let (verb, rest) = split_verb(line);
    verb == "gm" && (instruction(line, grammar).is_some() || ["status", "help"].contains(&fold(rest).as_str()))
}

fn opens_text(line: &str) -> bool {
    matches!(
        Request::parse(&[line.into()], None).commands[..],
        [Command::Write { to: Reader::Seat(_) | Reader::Digest, .. }]
    )
}

/// The directives, and the lines that belong to none.
pub fn sort(lines: &[String], grammar: &Grammar) -> (Vec<Instruction>, Vec<String>) {
    let (mut instructions, mut rest) = (Vec::<Instruction>::new(), Vec::new());
    let (mut taking, mut pressing) = (false, false);
    for line in lines {
        let (verb, after) = split_verb(line);
        let in_text = pressing
            || taking && instructions.last().is_some_and(|last| !matches!(last.directive, Directive::Orders { .. }));
        if verb == "end" && after.is_empty() && taking {
            taking = false;
        } else if let Some(mut instruction) = instruction(line, grammar).filter(|_| !in_text) {
            taking = instruction.take(&String::new()).is_none();
            instructions.push(instruction);
        } else if let Some(last) = instructions.last_mut().filter(|_| taking) {
            last.take(line);
        } else if verb == "end" && after.is_empty() && !pressing {
            break;
        } else {
            pressing = (pressing || opens_text(line)) && verb != "end";
            rest.push(if is_marked_as_gms(line, grammar) { after.into() } else { line.clone() });
        }
    }
    (instructions, rest)
}
