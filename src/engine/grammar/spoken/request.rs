//! "Could I claim Riga, please?" asks for it to be done, where "Could I claim Riga?" may ask about the rules.

use super::english::{Role, is_in};
use super::lexicon::Lexicon;
use super::roles;
use super::word::{self, Word};

const PLEADING: &str = "please pls plz kindly besogoodasto besokindasto forme forus fromme putmedown putusdown";

/// Turns each such request into the order that it asks for, and gives a question the mark that it lacks.
pub fn settle(lexicon: &Lexicon, words: &mut [Word]) {
    let mut start = 0;
    while start < words.len() {
        let end = (start..words.len()).find(|at| words[*at].stop.is_some()).map_or(words.len(), |last| last + 1);
        let is_pleading = words[start..words.len().min(end + 1)]
            .iter()
            .any(|word| is_in(PLEADING, &word.key) || roles::thanks(&word.key))
            // A full stop shows that it asks nothing.
            || words[end - 1].stop == Some('.') && word::has_pair(&words[start..end], "could", "you");
        if let Some(length) = polite_opening(&words[start..end]) {
            words[start..start + length].iter_mut().for_each(|word| word.role = Role::Courtesy);
            words[end - 1].stop = Some('.');
        } else if let Some(asks) =
            (start..end).take(6).find(|at| is_pleading && opens_request(lexicon, &words[..end], *at))
        {
            words[asks].role = Role::Courtesy;
            words[asks + 1].role = Role::Courtesy;
            words[end - 1].stop = Some('.');
            // "Could I have a game against Cat" says nothing of what the writer has.
            if let Some(have) = words[asks..end].iter_mut().take(4).find(|word| word.key == "have") {
                have.role = Role::Light;
            }
        } else if let [_, .., would, you] = &mut words[start..end]
            && would.gap.is_some()
            && (is_in("would will could", &would.key) && is_in("you ya", &you.key)
                || would.key == "shall" && you.key == "we")
        {
            // "Claim Riga, would you?"
            (would.role, you.role, you.stop) = (Role::Courtesy, Role::Courtesy, Some('.'));
        } else if opens_question(&words[start..end]) {
            words[end - 1].stop = Some('?');
        }
        start = end;
    }
}

/// The length of "would you mind" or "any chance you could", which never ask about the rules.
fn polite_opening(words: &[Word]) -> Option<usize> {
    let opens =
        |opening: &&str| opening.split(' ').eq(words.iter().take(opening.split(' ').count()).map(|word| &*word.key));
    let length =
        ["would you mind", "any chance you could", "i would like you to"].into_iter().find(opens)?.split(' ').count();
    words
        .get(length)
        .filter(|next| next.role == Role::Plain && (length > 3 || next.key.ends_with("ing")))
        .map(|_| length)
}

/// The words after "could you", or from "have" in "could I have". They may ask for an order, though as a question.
pub fn asked_for<'w, 't>(words: &'w [Word<'t>]) -> Option<&'w [Word<'t>]> {
    let [asks, you, rest @ ..] = words else { return None };
    let is_for_me = you.role == Role::Me && rest.first().is_some_and(|verb| verb.key == "have");
    (is_in("can could would", &asks.key) && (you.key == "you" || is_for_me)).then_some(rest)
}

/// "Is influence lost", "do I need". "Don't", which is read as "does not", is none.
fn opens_question(words: &[Word]) -> bool {
    let [asks, next, ..] = words else { return false };
    next.follows_on()
        && (is_in("is are does did why", &asks.key) && next.role != Role::Not
            || is_in("do am", &asks.key) && next.role == Role::Me)
}

fn opens_request(lexicon: &Lexicon, words: &[Word], at: usize) -> bool {
    let [asks, person, rest @ ..] = &words[at..] else { return false };
    let verb = rest.iter().position(|word| word.role != Role::Courtesy).map(|place| at + 2 + place);
    let opens_clause = at == 0
        || !asks.follows_on()
        || matches!(words[at - 1].role, Role::Courtesy | Role::Greeting)
        || words[at - 1].stop.is_some();
    opens_clause
        && (is_in("can could may", &asks.key) && is_in("i we you", &person.key)
            || is_in("would will", &asks.key) && person.key == "you")
        && verb.is_some_and(|verb| {
            matches!(words[verb].role, Role::Light | Role::Will | Role::Have)
                || words[verb].key == "give"
                || !lexicon.heads(words, verb).is_empty()
        })
}
