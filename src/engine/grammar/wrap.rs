//! Tells a line that a mail client broke from one that its writer ended.

use super::fold;
use crate::engine::words::is_in;

/// Clients wrap plain text somewhere between these columns.
const NARROWEST: usize = 66;
const WIDEST: usize = 82;
/// Words that no sentence stops at, folded.
const DANGLING: &str = "not never to will would could should might may can cannot must shall dont wont cant didnt \
    wouldnt shouldnt or nor and but than if the a an my your his their our i we you they ill id of";
/// Words that a clause with a subject of its own may follow.
const OPENING: &str = "that because when unless whether so said says think thinks hope maybe in on at from with for";

/// Whether `line` had no room for the first word of `next`.
pub fn is_full(line: &str, next: &str) -> bool {
    let width = line.chars().take(WIDEST + 1).count();
    (NARROWEST / 2..=WIDEST).contains(&width)
        && width + 1 + next.chars().take(WIDEST).take_while(|c| *c != ' ').count() > NARROWEST
}

/// Whether `next`, which could stand alone, is the rest of a sentence, as in "I will not / bomb Goldman."
pub fn finishes_sentence(line: &str, next: &str) -> bool {
    let unfinished = line.ends_with(|c: char| c.is_alphanumeric() || c == ',');
    let dangles = ends_in(DANGLING, line);
    unfinished && next.starts_with(char::is_lowercase) && (dangles || next.ends_with(['.', '!', ',', ')']))
}

/// Whether `next` goes on with a sentence that `line` left open, though it starts as one might: "... says that / I won".
pub fn leaves_open(line: &str, next: &str) -> bool {
    let dangles = ends_in(DANGLING, line) || ends_in(OPENING, line);
    let is_mid_sentence = next.starts_with(char::is_lowercase) && line.contains(char::is_uppercase);
    line.ends_with(|c: char| c.is_alphanumeric() || c == ',') && (dangles || is_mid_sentence)
}

/// Whether `next` starts with a word that comes between one order and another, and `line` could have ended.
pub fn opens_further_order(line: &str, next: &str) -> bool {
    let first = fold(next.split(' ').next().unwrap_or_default());
    ["also", "then", "next", "finally", "lastly"].contains(&&*first) && !ends_in(DANGLING, line)
}

fn ends_in(words: &str, line: &str) -> bool {
    let last = fold(line.rsplit(' ').next().unwrap_or_default());
    is_in(words, &last)
}

/// Whether a line has more words than a faulty order is likely to, and no bullet or number.
pub fn reads_as_text(line: &str) -> bool {
    const FEWEST_WORDS: usize = 6;
    line.starts_with(char::is_alphabetic) && !line.contains(':') && line.split(' ').nth(FEWEST_WORDS - 1).is_some()
}

/// Whether `next` is only the end of a sentence that a client broke.
pub fn is_tail(line: &str, next: &str) -> bool {
    is_full(line.trim_end(), next) && finishes_sentence(line.trim_end(), next.trim())
}
