//! Lines that are for another step than the open one: `every turn: ...` and `turn 5: ...`.

use super::text::{is_in, words_of};
use crate::engine::grammar::Reading;
use crate::office::record::{Period, UNITS};

const FILLERS: &str = "my our the for in on all orders order actions and then also please sent";
const NOTHING: &str = "nothing none cancel cancelled stop off";

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub when: When,
    pub lines: Vec<String>,
    pub reading: Reading,
    pub cancels: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Always,
    /// In the period of this number.
    At(u32),
    /// Only to cancel.
    AllAhead,
}

#[derive(Debug, PartialEq)]
pub enum Heading<'a> {
    /// With the rest of its line. If that is empty, the lines below are meant.
    Plan(When, &'a str),
    Cancel(When),
    /// It names a past step, or the open one and then has the rest of its line.
    Now(&'a str),
}

/// What a message can be read against.
pub struct Calendar {
    pub open: Period,
    /// It has a "Step 1", so it numbers its lines that way.
    pub counts_steps: bool,
}

impl Calendar {
    pub fn new(open: Period, lines: &[String]) -> Self {
        let is_first_step =
            |line: &String| words_of(line.get(..12).unwrap_or(line)).starts_with(&["step".into(), "1".into()]);
        Self { open, counts_steps: lines.iter().any(is_first_step) }
    }
}

pub fn heading<'a>(line: &'a str, calendar: &Calendar) -> Option<Heading<'a>> {
    const LONGEST_HEAD: usize = 48;
    let (head, rest) = line.split_once(':').unwrap_or((line, ""));
    if head.len() > LONGEST_HEAD || line.starts_with('>') {
        return None;
    }
    let rest = rest.trim_start_matches(['*', ' ']).trim_end();
    let words = words_of(head);
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !is_in(FILLERS, word)).collect();
    if let ["cancel" | "stop" | "clear" | "drop" | "no", words @ ..] = &words[..] {
        let when = if words == ["ahead"] { When::AllAhead } else { when(words, calendar)? };
        return is_later(when, calendar).then_some(Heading::Cancel(when));
    }
    let when = when(&words, calendar)?;
    Some(match &words_of(rest)[..] {
        _ if !is_later(when, calendar) => Heading::Now(if when == When::At(calendar.open.number) { rest } else { "" }),
        // "Next turn" alone may start any remark.
        _ if !line.contains(':') && words.first() == Some(&"next") => return None,
        [only] if is_in(NOTHING, only) => Heading::Cancel(when),
        _ => Heading::Plan(when, rest),
    })
}

fn is_later(when: When, calendar: &Calendar) -> bool {
    !matches!(when, When::At(number) if number <= calendar.open.number)
}

fn when(words: &[&str], calendar: &Calendar) -> Option<When> {
    let open = &calendar.open;
    // In a game of weekly turns, "Day 3" is a day of this one.
    let counts = |unit: &str| match unit {
        "day" => open.unit == "day",
        "step" => !calendar.counts_steps,
        _ => UNITS.contains(&unit) || unit == open.unit,
    };
    match words {
        ["standing"] => Some(When::Always),
        ["every" | "each", unit] if UNITS.contains(unit) || *unit == open.unit => Some(When::Always),
        ["next", unit] if counts(unit) => Some(When::At(open.number + 1)),
        [unit, number] if counts(unit) => number.parse().ok().map(When::At),
        _ => None,
    }
}

/// The order in "hire thugs every turn" or "every turn hire thugs".
pub fn standing_in(line: &str) -> Option<&str> {
    let line = line.trim().trim_end_matches(['.', '!']);
    let lower = line.to_ascii_lowercase();
    let phrases = ["every", "each"].into_iter().flat_map(|word| UNITS.map(|unit| format!("{word} {unit}")));
    phrases.into_iter().find_map(|phrase| {
        let before = lower.strip_suffix(&phrase).filter(|before| before.ends_with(' ')).map(|it| &line[..it.len()]);
        let after = lower
            .strip_prefix(&phrase)
            .filter(|after| after.starts_with([' ', ',']))
            .map(|_| &line[phrase.len() + 1..]);
        before.or(after).map(|order| order.trim_matches([' ', ',']))
    })
}
