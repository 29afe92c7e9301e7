//! A few words that only point back to the order before them, to give it again or for another: "Cat too".

use super::english::{Joint, Role, is_in};
use super::sentence::leads_in;
use super::word::{Word, has};
use super::{Listener, values};

const LONGEST: usize = 9;
/// They say that it is given again.
const REPEATING: &str =
    "same ditto likewise repeat again oncemore onceagain onemoretime another onemore more too aswell above";
const SMALL: &str = "it that one goes gets time times attempt attempts tries thing way amount answer both";

pub fn is_echo(listener: &Listener, words: &[Word]) -> bool {
    let is_value = |at: usize| {
        values::is_value(listener.vocabulary, words, at)
            || listener.lexicon.is_choice(&words[at].key)
            || listener.lexicon.is_part(&words[at].key)
    };
    let belongs = |at: usize| {
        let word = &words[at];
        let is_in_a_name = at > 0 && values::name_length(listener.vocabulary, words, at - 1) > Some(1);
        is_in(REPEATING, &word.key)
            || is_in(SMALL, &word.key)
            || is_value(at)
            || is_in_a_name
            || matches!(word.role, Role::Times(_))
            || leads_in(word) && !matches!(word.role, Role::Be | Role::Have | Role::Greeting | Role::Hedge)
    };
    if words.len() > LONGEST || words.last().is_none_or(|last| last.stop == Some('?')) || !(0..words.len()).all(belongs)
    {
        return false;
    }
    let has_value = (0..words.len()).any(is_value);
    let is_counted =
        words.iter().any(|word| matches!(word.role, Role::Times(_))) || has_value && has(words, "attempts tries goes");
    // "Thanks again" and "you too" are said to the reader.
    let is_polite = words.iter().any(|word| super::roles::thanks(&word.key)) || has(words, "too aswell") && !has_value;
    let is_a_step = matches!(words[0].joint(), Some(Joint::And | Joint::Then)) && has_value;
    is_counted || is_a_step || has(words, REPEATING) && !is_polite
}
