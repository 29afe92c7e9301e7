//! A sentence of talk after one that gave an order.

use super::signs::{adds_to, corrects_a_figure, limits, qualifies, retraction, says_the_same, unsettles};
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{Joint, Role, is_in};
use crate::engine::grammar::spoken::mend::{Doubt, quoted};
use crate::engine::grammar::spoken::word::{Word, has};
use crate::engine::grammar::spoken::{Listener, echo, values};

/// Why a sentence of talk cannot be passed over, after one that gave this order.
pub fn amendment(listener: &Listener, words: &[Word], order: &Heard) -> Option<Doubt> {
    const LONGEST_CONDITION: usize = 8;
    let opens = |word: &&Word| word.joint().is_some();
    let is_condition = words.iter().take_while(opens).any(|word| word.joint() == Some(Joint::If))
        && words.len() <= LONGEST_CONDITION
        && words.iter().skip(1).all(Word::follows_on);
    // "Do that twice", "send them out today", but not "do it".
    let start = words.iter().take_while(|word| matches!(word.role, Role::Opener | Role::Courtesy)).count();
    let refers = matches!(&words[start..], [verb, it, more, ..]
        if verb.role == Role::Light && it.role == Role::Pronoun
            && !is_in("me us", &it.key) && more.follows_on() && more.role != Role::Courtesy);
    let changes = refers
        || matches!(words, [or, vague] if or.key == "or" && vague.role == Role::Vague)
        || unsettles(words)
        || says_the_same(words)
        || echo::is_echo(listener, words)
        || corrects_a_figure(listener, words)
        || names_another(listener, words, order)
        || qualifies(words)
        || is_condition
        || limits(words, order)
        || adds_to(listener, words, order);
    retraction(words).or_else(|| changes.then(|| Doubt::new(format!("'{}' seems to change it.", quoted(words)))))
}

/// "Maybe 6", "no, Port", "Cat too", "1B3 as a backup": a few words with another value for one of the order's parts.
fn names_another(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    const LONGEST: usize = 5;
    let marks = |word: &Word| {
        is_in("no nope or actually rather instead too also aswell", &word.key) || word.role == Role::Hedge
    };
    let is_value = |at: usize| {
        let mut parts = order.head.outline.parts.iter();
        !matches!(words[at].role, Role::Article | Role::Not)
            && parts.any(|part| values::of(listener, &order.head, part, words, at).is_some())
    };
    let ranks = has(words, "backup spare secondchoice 2ndchoice");
    let is_chat = !ranks && words.iter().any(|word| word.role.is_of_a_sentence() && word.role != Role::Not);
    words.len() <= LONGEST && !is_chat && (ranks || words.iter().any(marks)) && (0..words.len()).any(is_value)
}
