//! Notices an attempt that is too badly spelt, or cut too short, for any order to be made of it.

use super::signs::is_talk;
use crate::engine::grammar::spoken::english::{self, Role};
use crate::engine::grammar::spoken::lexicon::{Head, Trust, is_within};
use crate::engine::grammar::spoken::word::Word;
use crate::engine::grammar::spoken::{Listener, values};

pub fn is_attempt(listener: &Listener, words: &[Word]) -> bool {
    [is_misspelt, has_two_slips, is_a_short_slip, is_a_note].iter().any(|test| test(listener, words))
}

/// "declair wra on Eve", where the verb is not all that is wrong.
fn is_misspelt(listener: &Listener, words: &[Word]) -> bool {
    let is_slip =
        |head: &Head| head.trust == Trust::Slip && head.verb.len() > 6 && head.verb.get(..4) == words[0].key.get(..4);
    (3..=5).contains(&words.len())
        && words[0].key.len() > 6
        && english::stems(&words[0].key).len() == 1
        && !is_talk(words)
        && listener.lexicon.guesses(words, 0).iter().any(is_slip)
}

/// "clame Fenwik".
fn has_two_slips(listener: &Listener, words: &[Word]) -> bool {
    let [verb, name] = words else { return false };
    let is_near = |own: &str| own.get(..3) == verb.key.get(..3) && is_within(&verb.key, own, 2);
    verb.role == Role::Plain && listener.grammar.verbs().any(is_near) && listener.is_slip_of_noun(name)
}

/// "passs", "lay lo", "sqaure up", "ratng 1100".
fn is_a_short_slip(listener: &Listener, words: &[Word]) -> bool {
    let lexicon = listener.lexicon;
    let is_slip = |typed: &str, fewest: usize| {
        typed.len() >= fewest
            && lexicon.verbs().any(|verb| verb.len() >= fewest && verb != typed && is_within(typed, verb, 1))
    };
    let is_in_lower_case =
        words.first().is_some_and(|it| it.role == Role::Plain && !it.is_capitalised() && it.start == 0);
    match words {
        [only] => is_in_lower_case && listener.grammar.verbs().any(|verb| has_its_letters(&only.key, verb)),
        [_, _] if !lexicon.heads(words, 0).is_empty() => false,
        [first, second] => {
            is_slip(&[&*first.key, &second.key].concat(), 5)
                || is_in_lower_case && values::is_value(listener.vocabulary, words, 1) && is_slip(&first.key, 5)
        }
        _ => false,
    }
}

/// A word or two in lower case: "thugs", "lic", "bob ally".
fn is_a_note(listener: &Listener, words: &[Word]) -> bool {
    let Listener { lexicon, grammar, .. } = listener;
    let starts_a_word = |key: &str| {
        let mut known = grammar.verbs().chain(lexicon.parts().map(String::as_str));
        key.len() > 2 && known.any(|word| word.starts_with(key) && (word == key || key.len() == 3))
    };
    let is_noted = match words {
        [only] => {
            matches!(only.role, Role::Plain | Role::Followers) && !listener.is_seat(only) && starts_a_word(&only.key)
        }
        [seat, verb] => listener.is_seat(seat) && lexicon.is_verb(&verb.key) && verb.role == Role::Plain,
        _ => false,
    };
    // A word after a stop may be the "com" of an address.
    is_noted && words[0].start == 0 && words.iter().all(|word| !word.is_capitalised() && word.stop.is_none())
}

/// Whether a word differs from a verb only in which letters are doubled.
fn has_its_letters(typed: &str, verb: &str) -> bool {
    let letters = |word: &str| {
        let mut letters: Vec<char> = word.chars().collect();
        letters.dedup();
        letters
    };
    typed != verb && letters(typed) == letters(verb)
}
