//! What a part of an order could take from the words at one place.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::english::{self, Joint, Role};
use super::lexicon::Head;
use super::outline::Part;
use super::word::Word;
use super::{Listener, numbers};
use crate::engine::grammar::pattern::Kind;
use crate::engine::grammar::{Vocabulary, fold};

/// A name or a set phrase is at most this many words.
const LONGEST: usize = 6;

/// The canonical value, and how many words it takes.
pub fn of(listener: &Listener, head: &Head, part: &Part, words: &[Word], at: usize) -> Option<(String, usize)> {
    let kind = part.kind.as_ref()?;
    match kind {
        Kind::Name(kind) if listener.vocabulary.spellings(kind).is_some() => name(listener.vocabulary, kind, words, at),
        Kind::Name(_) => any_word(listener, head, words, at),
        Kind::Choice(_) => {
            let choices = part.aliases.iter().filter_map(|(key, choice)| {
                Some((choice.clone(), spelt([key].into_iter(), words, at, english::is_same_noun)?))
            });
            choices.max_by_key(|(_, length)| *length)
        }
        // "no gangers down".
        _ if head.outline.reports && english::is_in("no none nobody noone", &words[at].key) => {
            Some((kind.number("0")?, 1))
        }
        _ => {
            let count = count(&words[at])?;
            let whole = without_thousands_stop(&count).filter(|_| matches!(kind, Kind::Number | Kind::Amount));
            Some((kind.number(&whole.unwrap_or(count))?, 1))
        }
    }
}

/// 1200 for "1.200", as much of Europe writes it.
fn without_thousands_stop(number: &str) -> Option<String> {
    let (thousands, rest) = number.split_once('.')?;
    (rest.len() == 3 && (1..=3).contains(&thousands.len()) && !thousands.starts_with('0'))
        .then(|| number.replace('.', ""))
}

/// The number that a word is, or may stand for.
fn count(word: &Word) -> Option<String> {
    match word.role {
        Role::Number => word.number.clone(),
        Role::All => Some("all".into()),
        Role::Times(times) if word.key.starts_with('x') => Some(times.to_string()),
        Role::Article => english::is_in("a an another onemore", &word.key).then(|| "1".into()),
        _ => numbers::ordinal(&word.key).map(|number| number.to_string()),
    }
}

/// Each run of words from `at` as one key, with its length.
pub fn runs(words: &[Word], at: usize) -> impl Iterator<Item = (String, usize)> {
    let mut key = String::new();
    (1..=LONGEST).zip(words.iter().skip(at)).map_while(move |(length, word)| {
        // "1 2" is two names, even on a map that has a 12.
        let digits_meet =
            key.ends_with(|c: char| c.is_ascii_digit()) && word.key.starts_with(|c: char| c.is_ascii_digit());
        if length > 1 && (digits_meet || word.gap.is_some_and(|gap| gap != Joint::Slash)) {
            return None;
        }
        key.push_str(&word.key);
        Some((key.clone(), length))
    })
}

/// How many words from `at` spell one of `known`.
pub fn spelt<'k>(
    known: impl Iterator<Item = &'k String>,
    words: &[Word],
    at: usize,
    is_same: impl Fn(&str, &str) -> bool,
) -> Option<usize> {
    let first = &words.get(at)?.key;
    let initial = first.as_bytes().first();
    let lengths =
        known.filter(|known| known.as_bytes().first() == initial).filter_map(|known| match known.strip_prefix(first) {
            _ if is_same(first, known) => Some(1),
            Some(_) => runs(words, at).find(|(key, _)| is_same(key, known)).map(|(_, length)| length),
            None => None,
        });
    lengths.max()
}

/// Whether some name starts with the key, in the singular or the plural.
fn starts_a_name(known: &BTreeMap<String, String>, key: &str) -> bool {
    let stem = key.trim_end_matches(['s', 'e', 'i', 'y']);
    known
        .range::<str, _>((Bound::Included(stem), Bound::Unbounded))
        .next()
        .is_some_and(|(name, _)| name.starts_with(stem))
}

fn name(vocabulary: &Vocabulary, kind: &str, words: &[Word], at: usize) -> Option<(String, usize)> {
    let known = vocabulary.spellings(kind)?;
    let word = Some(&words[at]).filter(|word| starts_a_name(known, &word.key))?;
    let found = runs(words, at).take_while(|(key, _)| starts_a_name(known, key)).filter_map(|(key, length)| {
        // On a map that has an A, "a planet" is not it.
        let is_small_word = length == 1 && word.role == Role::Article && !word.is_capitalised() && at + 1 < words.len();
        let name = known.get(&key).or_else(|| {
            let plurals = [format!("{key}s"), format!("{}ies", key.trim_end_matches('y'))];
            let stems = english::stems(&key).into_iter().map(|(stem, _)| stem).filter(|_| key.ends_with('s'));
            let is_noun = length > 1 || word.role == Role::Plain;
            stems.chain(plurals).filter(|_| is_noun && key.len() > 2).find_map(|key| known.get(&key))
        })?;
        (!is_small_word).then(|| (name.clone(), length))
    });
    found.last()
}

/// A name of a kind that has no list, such as a seat's before there are seats.
fn any_word(listener: &Listener, head: &Head, words: &[Word], at: usize) -> Option<(String, usize)> {
    let word = &words[at];
    let is_known =
        listener.lexicon.has_word(&word.key) || listener.vocabulary.knows(&fold(word.owner().unwrap_or(word.text)));
    if word.role != Role::Plain || is_known || head.places.contains(&at) {
        return None;
    }
    let is_described = !word.is_capitalised() && is_described(head, &words[..at]);
    let is_adverb = word.key.ends_with("ly") && at < head.at();
    if !listener.vocabulary.has_seats()
        && (is_described || is_adverb || !listener.may_be_a_seat(word.owner().unwrap_or(word.text)))
    {
        return None;
    }
    // "The Dan-Fay route" has two names.
    let needs_two =
        head.outline.parts.iter().filter(|part| part.is_required() && part.name_kind().is_some()).count() > 1;
    let length = 1 + words.iter().skip(at + 1).take_while(|next| next.hyphened && !needs_two).count();
    let pieces: Vec<&str> = words[at..at + length].iter().map(|word| word.owner().unwrap_or(word.text)).collect();
    Some((pieces.join("-"), length))
}

/// Whether the words before a noun are such as those of "a fair bit" and "the highest bidder".
fn is_described(head: &Head, before: &[Word]) -> bool {
    let describes = |word: &Word| english::is_in("a an", &word.key) || english::is_in(english::MOST, &word.key);
    match before {
        [.., last] if describes(last) => true,
        [.., first, last] => describes(first) && last.role == Role::Plain && !head.places.contains(&(before.len() - 1)),
        _ => false,
    }
}

/// The name of any kind that starts at a word, folded, and how many words make it.
pub fn any_name(vocabulary: &Vocabulary, words: &[Word], at: usize) -> Option<(String, usize)> {
    let runs = runs(words, at).take_while(|(key, _)| vocabulary.kinds().any(|known| starts_a_name(known, key)));
    runs.filter(|(key, _)| vocabulary.knows(key)).last()
}

pub fn name_length(vocabulary: &Vocabulary, words: &[Word], at: usize) -> Option<usize> {
    any_name(vocabulary, words, at).map(|(_, length)| length)
}

pub fn is_name(vocabulary: &Vocabulary, words: &[Word], at: usize) -> bool {
    name_length(vocabulary, words, at).is_some()
}

/// Whether the words are one name, and nothing else.
pub fn is_one_name(vocabulary: &Vocabulary, words: &[Word]) -> bool {
    name_length(vocabulary, words, 0) == Some(words.len())
}

/// Whether a name or a number starts at a word.
pub fn is_value(vocabulary: &Vocabulary, words: &[Word], at: usize) -> bool {
    words[at].role == Role::Number || is_name(vocabulary, words, at)
}

pub fn has_name(vocabulary: &Vocabulary, words: &[Word]) -> bool {
    (0..words.len()).any(|at| is_name(vocabulary, words, at))
}

pub fn has_value(vocabulary: &Vocabulary, words: &[Word]) -> bool {
    (0..words.len()).any(|at| is_value(vocabulary, words, at))
}
