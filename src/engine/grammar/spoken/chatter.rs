//! Whole sentences that are talk, though a piece of one looks like a faulty order.

use super::english::{Joint, Role, is_in, stems};
use super::sentence::Sentence;
use super::word::Word;
use super::{Listener, values, wish};

/// It is asked only of a sentence that has no sure order.
pub fn is_chatter(listener: &Listener, sentence: &Sentence) -> bool {
    let words = sentence.words;
    let has_value = || values::has_value(listener.vocabulary, words);
    let is_asked_for = words.iter().skip(1).any(|word| word.asks_for() || word.key == "instead");
    let is_vague = || is_appointment(listener, words) || asks_of_the_rules(words) || promises_orders(words);
    !is_asked_for && (explains_a_denial(listener, sentence) || is_vague() && !has_value() || heads_old_news(words))
}

/// "Don't torch it, I want that safehouse in one piece". With "I want to" and a verb, it goes on to an order.
fn explains_a_denial(listener: &Listener, sentence: &Sentence) -> bool {
    let start = sentence.words.iter().take_while(|word| word.pleads()).count();
    let forbids =
        matches!(&sentence.words[start..], [does, not, ..] if is_in("do does", &does.key) && not.role == Role::Not);
    let explains = || {
        let reason = sentence.body(1);
        let has_own_verb = reason.windows(2).any(|pair| pair[0].key == "to" && listener.lexicon.is_verb(&pair[1].key));
        let keeps = reason.iter().any(|word| is_in("keep that", &word.key));
        let is_done = reason.iter().any(|word| word.role == Role::Did);
        wish::is_stated(reason) && keeps && !has_own_verb && !is_done && !values::has_value(listener.vocabulary, reason)
    };
    forbids && sentence.clauses.len() == 2 && explains()
}

/// "We're playing our battle on Thursday".
fn is_appointment(listener: &Listener, words: &[Word]) -> bool {
    let is_own_verb = |word: &Word| stems(&word.key).iter().any(|(stem, _)| listener.grammar.has_verb(stem));
    matches!(words, [we, are, verb, ..] if we.key == "we" && are.role == Role::Be && !is_own_verb(verb))
        && words.windows(2).any(|pair| pair[0].key == "on" && pair[1].is_weekday())
}

/// "Can you draw from a territory without an HQ?", where "you" is anyone.
fn asks_of_the_rules(words: &[Word]) -> bool {
    let is_personal = |word: &Word| matches!(word.role, Role::Me | Role::Mine | Role::Pronoun | Role::Vague);
    let has_terms = words.iter().skip(3).any(|word| matches!(word.role, Role::Link(_)) || word.joint().is_some());
    matches!(words, [can, you, ..] if can.key == "can" && you.key == "you")
        && has_terms
        && !words.iter().any(is_personal)
}

/// "Will send my orders tonight".
fn promises_orders(words: &[Word]) -> bool {
    words.windows(4).any(|four| {
        four[0].role == Role::Will
            && is_in("send post submit", &four[1].key)
            && matches!(four[2].role, Role::Mine | Role::Article)
            && is_in("orders moves plays turn week result", &four[3].key)
    })
}

/// "Yesterday's takings: ...", but not "last week's orders: ...".
fn heads_old_news(words: &[Word]) -> bool {
    let start = usize::from(words.first().is_some_and(|first| first.key == "last"));
    matches!(&words[start..], [time, noun, next, ..]
        if (time.key == "yesterdays" || start == 1 && time.owner().is_some())
            && noun.role == Role::Plain
            && next.gap == Some(Joint::Colon))
}
