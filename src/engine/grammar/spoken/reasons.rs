//! Finds where the reason for an order starts, or a glance at another turn that does not put the order there.

use super::Listener;
use super::english::{Ending, Joint, Link, Role, is_in};
use super::sentence::leads_in;
use super::word::Word;

/// How far a reason's own words are looked at.
const REACH: usize = 8;

pub fn mark(listener: &Listener, words: &mut [Word]) {
    for sentence in words.split_inclusive_mut(|word| word.stop.is_some()) {
        let Some(verb) = command(listener, sentence) else { continue };
        for at in verb + 1..sentence.len() {
            if let Some(length) = glance(listener, sentence, at) {
                sentence[at..at + length].iter_mut().for_each(|word| word.role = Role::Courtesy);
            } else if at > verb + 1 && opens_reason(listener, &sentence[at..]) || is_for_a_plan(&sentence[at..]) {
                sentence[at].role = Role::Joint(Joint::Because);
            }
        }
    }
}

/// The place of the verb, if the sentence opens as an order does. "I would" only supposes.
fn command(listener: &Listener, words: &[Word]) -> Option<usize> {
    let is_verb = |at: &usize| {
        listener.lexicon.heads(words, *at).iter().any(|head| head.ending == Ending::None && !head.outline.reports)
    };
    let lead = words.iter().take(REACH).take_while(|word| leads_in(word) && word.role != Role::Would).count();
    (0..words.len().min(lead + 1)).find(is_verb)
}

/// The length of "like last turn", and of "from yesterday" in "accept Bob's offer from yesterday".
fn glance(listener: &Listener, words: &[Word], at: usize) -> Option<usize> {
    let is_noun = |word: &Word| word.role == Role::Plain && listener.lexicon.has_word(&word.key);
    match &words[at..] {
        [like, past] if is_in("like justlike", &like.key) && past.role == Role::Past => Some(2),
        [from, past] if from.key == "from" && past.role == Role::Past => {
            (is_noun(&words[at - 1]) && !words.iter().any(|word| is_in("same repeat", &word.key))).then_some(2)
        }
        [yesterdays, noun, link, ..] if yesterdays.key == "yesterdays" && is_noun(noun) => {
            (link.role == Role::Link(Link::From)).then_some(1)
        }
        [past] if past.role == Role::Past && words[at - 1].role == Role::Did => Some(1),
        _ => None,
    }
}

/// "for raiding Alma", "before Blue gets it".
fn opens_reason(listener: &Listener, words: &[Word]) -> bool {
    match words {
        [link, deed, _, ..] if link.key == "for" && deed.follows_on() && !listener.lexicon.has_word(&deed.key) => {
            listener.lexicon.heads(words, 1).iter().any(|head| head.ending == Ending::Ing)
        }
        [before, who, verb, ..] if before.key == "before" && verb.follows_on() => {
            (listener.is_seat(who) || is_in("he she they someone somebody anyoneelse", &who.key))
                && (verb.role == Role::Might || verb.role == Role::Plain && verb.key.ends_with('s'))
        }
        _ => false,
    }
}

/// "to claim next turn", "for the war next turn", "for tomorrow's attack". A bare "for next turn" may date the order.
fn is_for_a_plan(words: &[Word]) -> bool {
    let [link, rest @ ..] = words else { return false };
    let phrase = || rest.iter().take(REACH).take_while(|word| word.continues_clause());
    let Some(later) = phrase().position(|word| word.role == Role::Later || word.key == "next") else { return false };
    let is_owner = |word: &Word| word.owner().is_some() && is_in("tomorrows turns weeks rounds months", &word.key);
    match (&*link.key, rest) {
        ("for", [article, noun, ..]) if later == 2 && article.role == Role::Article => {
            is_in("war attack raid fight battle", &noun.key)
        }
        ("for", _) => later == 0 && phrase().take(2).any(is_owner) && phrase().last().is_some_and(|it| !is_owner(it)),
        ("to", [verb, ..]) => rest[later].role == Role::Later && is_in("claim use attack spend sell buy", &verb.key),
        _ => false,
    }
}
