//! Small pieces of English that every game's messages need.

use std::fmt::Display;

use super::grammar::fold;

/// An enum whose variants players write as words. Its derives come from `strum`.
pub trait Worded: Copy + strum::VariantArray + Into<&'static str> {
    /// What a refusal calls one: "No skill 'luck'."
    const NOUN: &'static str;
    const ALL: &'static [Self] = Self::VARIANTS;

    fn word(self) -> &'static str {
        self.into()
    }

    fn read(typed: &str) -> Result<Self, String> {
        let known = Self::ALL.iter().copied();
        let found = known.clone().find(|known| known.word().eq_ignore_ascii_case(typed));
        found.ok_or_else(|| unknown(Self::NOUN, typed, known.map(Self::word)))
    }
}

/// Whether a folded word is in a list that is parted by spaces.
pub fn is_in(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|known| known == word.as_bytes())
}

/// "a", "a and b", "a, b and c".
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items, "and")
}

/// "a, b or c".
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items, "or")
}

fn joined(items: impl IntoIterator<Item = impl Display>, last_joint: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {last_joint} {last}", rest.join(", ")),
    }
}

/// "1 action", "3 actions".
pub fn count(number: impl Display, noun: &str) -> String {
    count_of(number, noun, &format!("{noun}s"))
}

/// "1 person", "3 people".
pub fn count_of(number: impl Display, one: &str, many: &str) -> String {
    let number = number.to_string();
    let noun = if number == "1" { one } else { many };
    format!("{number} {noun}")
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// On one line, with one space between words and none around them.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let allowed = (typed.chars().count() / 3).clamp(1, 3);
    let distances = candidates.into_iter().filter_map(|candidate| {
        let folded = fold(candidate);
        let comparable = folded.len().abs_diff(typed.len()) <= 4 * allowed;
        comparable.then(|| (strsim::osa_distance(&typed, &folded), candidate))
    });
    distances.filter(|(distance, _)| *distance <= allowed).min().map(|(_, candidate)| candidate)
}

/// "No district 'Rigga'. Did you mean Riga?"
pub fn unknown<'a>(noun: &str, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(typed, candidates.iter().copied()) {
        Some(meant) => format!("No {noun} '{typed}'. Did you mean {meant}?"),
        None => with_choices(format!("No {noun} '{typed}'."), candidates),
    }
}

/// An error, with "Choose a, b or c." after it if they are few.
pub fn with_choices(why: String, mut candidates: Vec<&str>) -> String {
    const FEW_ENOUGH_TO_LIST: usize = 13;
    candidates.dedup();
    match candidates.len() {
        1..=FEW_ENOUGH_TO_LIST => format!("{why} Choose {}.", either(candidates)),
        _ => why,
    }
}
