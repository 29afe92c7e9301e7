//! Takes passwords out of a message, so that none is ever shown, kept or passed on.

use super::text::{is_in, split_verb, words_of};
use crate::engine::grammar::{fold, is_invisible};

/// After "password", these start a sentence about one.
const SENTENCES: &str = "is isnt was wasnt does doesnt did didnt not still reset for please again";
/// Commands and courtesies that people type after a password, on its line.
const AFTERTHOUGHTS: &str = "end ready please thanks";

#[derive(Clone, PartialEq)]
pub struct Password(String);

impl Password {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for Password {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Password(..)")
    }
}

/// The lines without their passwords, wherever those stand, and the passwords.
pub fn take_passwords(lines: &[String]) -> (Vec<String>, Vec<Password>) {
    let mut kept = Vec::new();
    let mut passwords = Vec::new();
    for line in lines {
        let mut rest = Vec::new();
        for piece in line.split(';') {
            match find(piece) {
                Some(Found { before, password, after }) => {
                    passwords.push(Password(password));
                    rest.extend([before.to_owned(), after].into_iter().filter(|text| !fold(text).is_empty()));
                }
                None => rest.push(piece.to_owned()),
            }
        }
        kept.extend((!rest.is_empty()).then(|| rest.join(";")));
    }
    (kept, passwords)
}

struct Found<'a> {
    before: &'a str,
    password: String,
    after: String,
}

fn find(piece: &str) -> Option<Found<'_>> {
    piece.to_ascii_lowercase().match_indices("password").take(3).find_map(|(at, _)| found_at(piece, at))
}

fn found_at(piece: &str, at: usize) -> Option<Found<'_>> {
    let (before, from) = piece.split_at(at);
    let (verb, typed) = split_verb(from);
    if verb != "password" || before.ends_with(char::is_alphanumeric) {
        return None;
    }
    let is_labelled = from[..from.len() - typed.len()].contains([':', '=']);
    let typed: String = typed.chars().filter(|c| !is_invisible(*c)).collect();
    let (typed, after) = without_afterthoughts(typed.trim());
    let (before, lead) = without_lead(before);
    let has_digit = typed.contains(|c: char| c.is_ascii_digit());
    let password = match typed.split_once(' ') {
        _ if is_labelled => typed,
        Some(("is", word)) if !word.contains(' ') && (has_digit || lead == Lead::Mine) => word,
        Some((first, _)) if is_in(SENTENCES, &fold(first)) || lead != Lead::Nothing => return None,
        None if is_in(SENTENCES, &fold(typed)) => return None,
        _ => typed,
    };
    // In the middle of a sentence, only something that looks like a password is one.
    let is_meant = lead != Lead::Sentence || has_digit || is_labelled && !password.contains(' ');
    (is_meant && !password.is_empty()).then(|| Found { before, password: password.into(), after: after.into() })
}

/// What stands before the word "password".
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    Nothing,
    /// "My", as in "my password is ...".
    Mine,
    /// An order or a clause, and then a comma or "and".
    Clause,
    Sentence,
}

fn without_lead(before: &str) -> (&str, Lead) {
    let mut text = before.trim_end();
    let mut lead = Lead::Sentence;
    while let Some(word) = text.rsplit(' ').next().filter(|word| is_in("my new and with", &word.to_lowercase())) {
        lead = if lead == Lead::Mine || word.eq_ignore_ascii_case("my") { Lead::Mine } else { Lead::Clause };
        text = text[..text.len() - word.len()].trim_end();
    }
    match lead {
        Lead::Mine => (text.trim_end_matches(','), lead),
        _ if !text.contains(char::is_alphabetic) => ("", Lead::Nothing),
        _ if text.ends_with([',', '.', '(', '-', '/']) => {
            (text.trim_end_matches([',', '(', '-', '/', ' ']), Lead::Clause)
        }
        _ => (text, lead),
    }
}

fn without_afterthoughts(typed: &str) -> (&str, &str) {
    if let Some(parted) = typed.split_once(", ") {
        return parted;
    }
    let is_afterthought = |word: &str| matches!(&words_of(word)[..], [word] if is_in(AFTERTHOUGHTS, word));
    typed.rsplit_once(' ').filter(|(_, last)| is_afterthought(last)).unwrap_or((typed, ""))
}
