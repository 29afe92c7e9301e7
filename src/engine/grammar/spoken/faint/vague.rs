//! Notices an attempt that leaves its target, its amount or its occasion to the GM: "sell what's left".

use super::grain::touches_the_game;
use super::shape::has_no_ending;
use super::signs::{is_talk, undescribed};
use crate::engine::grammar::spoken::english::{self, Ending, Joint, Link, Role, is_in};
use crate::engine::grammar::spoken::heading::MANNERS;
use crate::engine::grammar::spoken::sentence::Sentence;
use crate::engine::grammar::spoken::word::{Word, has, has_pair};
use crate::engine::grammar::spoken::{Listener, request, values};

/// They pick a target without its name.
const PICKING: &str = "whoever whichever weakest strongest richest poorest nearest closest cheapest leader neutral";

pub fn is_attempt(listener: &Listener, sentence: &Sentence) -> bool {
    let words = sentence.words;
    if words.iter().any(|word| word.is_of_another_time() || word.role == Role::Chat) || sentence.clauses.is_empty() {
        return false;
    }
    let body = sentence.body(0);
    let first = &body[body.iter().take_while(|word| word.role == Role::Courtesy).count()..];
    match sentence.clauses[0].joint {
        Some(Joint::If) => commands_on_condition(listener, sentence),
        _ => {
            commands(listener, first) || describes_a_choice(listener, first, words) || spends_the_rest(listener, first)
        }
    }
}

/// Whether the words open with a verb that has no subject, and speak to no reader.
fn is_a_command(listener: &Listener, words: &[Word]) -> bool {
    let Some(verb) = words.first() else { return false };
    (matches!(verb.role, Role::Plain | Role::Light) || is_in("try say", &verb.key))
        && has_no_ending(verb)
        && !values::is_name(listener.vocabulary, words, 0)
        && !has(words, "you your")
        && !is_talk(&words[1..])
}

/// "Unload what I have", "wipe out the weakest player", "strengthen the walls".
fn commands(listener: &Listener, words: &[Word]) -> bool {
    if !is_a_command(listener, words) || words.len() < 2 {
        return false;
    }
    let heads = listener.lexicon.heads(words, 0);
    let verb = heads.iter().find(|head| head.ending == Ending::None && !head.outline.reports);
    let is_open =
        words[1].key == "what" || words.iter().take(4).any(|word| word.role == Role::Vague || word.key == "any");
    let is_plain = words.last().is_some_and(|last| last.stop != Some('!')) && !has(words, "me us");
    let has_object = words[1..]
        .iter()
        .take(2)
        .any(|word| matches!(word.role, Role::Article | Role::Mine) || is_in("his her their", &word.key));
    let is_an_act = (english::alike(&words[0].key).is_some() || words[0].key == "spend")
        && !is_in("get take go watch give", &words[0].key);
    has(words, PICKING)
        || is_open && (verb.is_some() || is_an_act)
        || is_plain && verb.is_some_and(|verb| verb.places.len() > 1 && undescribed(words).len() <= 5)
        || is_plain && is_an_act && has_object && words.len() <= 4
}

/// "If Bob attacks, fight back".
fn commands_on_condition(listener: &Listener, sentence: &Sentence) -> bool {
    let [_, main] = &sentence.clauses[..] else { return false };
    let (condition, order) = (sentence.body(0), sentence.body(1));
    let is_of_the_game = touches_the_game(listener, condition) || touches_the_game(listener, order);
    main.joint == Some(Joint::Comma)
        && is_of_the_game
        && is_a_command(listener, order)
        && !has(condition, MANNERS)
        && !has_pair(order, "let tell remind", "me us")
}

/// "Anything next to 1A1", "whichever die is left", "could I have the 3", "the 3 if it is still there".
fn describes_a_choice(listener: &Listener, words: &[Word], sentence: &[Word]) -> bool {
    match words {
        [which, noun, ..] if which.key == "whichever" => touches_the_game(listener, std::slice::from_ref(noun)),
        [any, link, ..] if is_in("anything anywhere somewhere", &any.key) => {
            (link.role == Role::Link(Link::At) || is_in("near nextto", &link.key))
                && !is_talk(&words[1..])
                && values::has_value(listener.vocabulary, words)
        }
        [could, _, have, ..] if have.key == "have" && could.role == Role::Might => request::asked_for(words)
            .is_some_and(|wish| wish.len() <= 4 && values::has_value(listener.vocabulary, wish)),
        [the, number] | [the, number, _] if the.key == "the" && number.role == Role::Number => {
            let is_asked = sentence.get(2).is_some_and(|next| next.pleads() || next.joint() == Some(Joint::If));
            is_asked && listener.lexicon.lists_numbers()
        }
        _ => false,
    }
}

/// "The rest goes on people", "whatever is left into military".
fn spends_the_rest(listener: &Listener, words: &[Word]) -> bool {
    let [opening @ .., link, part] = words else { return false };
    opening.len() <= 4
        && has(opening, "rest left leftover remainder")
        && is_in("on into to", &link.key)
        && !has(opening, "stay stays")
        && listener.lexicon.is_part(&part.key)
}
