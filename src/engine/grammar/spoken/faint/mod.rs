//! Notices an attempt in a sentence of which no order could be made, so that it gets an error and is not left as talk.
//!
//! Four kinds of evidence count, strongest first: the [`makings`] of one order, a [`shape`] that talk seldom has, a
//! [`vague`] command, and the [`share`] of the words that are the game's. All weigh the same [`grain`]s and heed the
//! same [`signs`].

mod grain;
mod makings;
mod shape;
mod share;
mod signs;
mod slips;
mod vague;

use super::account::Account;
use super::clause::Setting;
use super::english::{Ending, HANDING_OVER, Joint, Role, is_in};
use super::mend::Doubt;
use super::sentence::{Sentence, leads_in};
use super::word::Word;
use super::{LONGEST_SENTENCE, Listener, values, verbless};
use crate::engine::grammar::reading::Attempt;

pub use grain::touches_the_game;

const UNCLEAR: &str = "It is unclear which order this is.";

pub fn account<'a>(listener: &Listener<'a>, sentence: &Sentence<'_, 'a>, setting: Setting) -> Option<Account<'a>> {
    if sentence.words.len() > LONGEST_SENTENCE {
        return None;
    }
    let is_attempt = || {
        shape::is_attempt(listener, sentence)
            || vague::is_attempt(listener, sentence)
            || share::is_attempt(listener, sentence, setting)
    };
    let found = makings::account(listener, sentence)
        .or_else(|| shape::fault(listener, sentence).map(Account::doubting))
        .or_else(|| is_attempt().then(|| unclear(listener, sentence)))?;
    Some(Account { is_faint: true, ..found })
}

/// Whether a clause of talk is an attempt in a row of orders, as in "I'm off to see Shylock, and then I'll recruit".
pub fn is_step(listener: &Listener, sentence: &Sentence, clause: usize) -> bool {
    let joint = sentence.clauses.get(clause.max(1)).and_then(|clause| clause.joint);
    let is_joined = matches!(joint, Some(Joint::And | Joint::Then));
    if sentence.words.len() > LONGEST_SENTENCE || !is_joined && !matches!(joint, Some(Joint::Comma | Joint::Slash)) {
        return false;
    }
    is_joined && share::is_the_writers(listener, sentence, clause)
        || is_done_by_a_place(listener, sentence, clause)
        || clause == 0 && shape::is_a_strange_command(listener, sentence.body(0), sentence.body(0))
}

/// "Jamaica sends 2 runners to Canarsie".
fn is_done_by_a_place(listener: &Listener, sentence: &Sentence, clause: usize) -> bool {
    let (own, words) = (&sentence.clauses[clause], sentence.body(clause));
    let Some(verb) = own.heads.iter().find(|head| head.ending == Ending::S) else { return false };
    let (subject, rest) = words.split_at(verb.at() - own.body);
    own.joint < Some(Joint::Because)
        && !words.iter().any(|word| word.role.marks_talk())
        && !subject.iter().any(|word| listener.is_rival(word))
        && values::has_name(listener.vocabulary, subject)
        && values::has_value(listener.vocabulary, rest)
}

/// The error for a line of talk that asks the GM to act on it: "Blue's Judge must go. See to it."
pub fn handed_over(listener: &Listener, text: &str, words: &[Word]) -> Option<Attempt> {
    let hands_over = |at: usize| {
        let opens = at == 0 || !words[at].follows_on() || words[at - 1].stop.is_some() || leads_in(&words[at - 1]);
        opens && values::runs(words, at).any(|(key, _)| is_in(HANDING_OVER, &key))
    };
    let is_meant = words.len() <= LONGEST_SENTENCE
        && (0..words.len()).any(hands_over)
        && !words.iter().any(|word| word.role == Role::Not || word.role == Role::Later)
        && touches_the_game(listener, words);
    let why = format!("{UNCLEAR} Reply 'help' for the list of orders.");
    is_meant.then(|| Attempt { is_faint: true, ..Attempt::new(text.trim(), Err(why)) })
}

/// For an attempt of which no more is known than that it is one.
fn unclear<'a>(listener: &Listener<'a>, sentence: &Sentence<'_, 'a>) -> Account<'a> {
    if sentence.has_condition() {
        return Account::doubting(Doubt::condition());
    }
    verbless::with_likeliest(listener, sentence.words, None, UNCLEAR.into())
}
