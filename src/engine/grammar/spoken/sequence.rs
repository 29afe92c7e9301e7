//! Words that put orders in another sequence than they are written in: "but before that", "after laundering".

use super::Listener;
use super::english::{Ending, Joint, Role, is_in};
use super::mend::{Doubt, quoted};
use super::recast::Recast;
use super::sentence::leads_in;
use super::word::{Word, has};
use crate::engine::grammar::reading::Sequence;

/// The key that all such words are given.
const EARLIER: &str = "beforehand";

/// Where an order goes, by its own words and the joint before them.
pub fn of(words: &[Word], joint: Option<Joint>) -> Sequence {
    match () {
        _ if has(words, EARLIER) || joint == Some(Joint::But) && has(words, "first beforeallelse") => Sequence::Earlier,
        _ if has(words, "irepeat isayagain") => Sequence::Restated,
        _ => Sequence::AsWritten,
    }
}

/// "Before that" leads in to an order, except in "claim Riga before that idiot does".
pub fn mark_earlier(words: &mut [Word]) {
    for at in 0..words.len() {
        let Some(length) = preposition(&words[at..]).filter(|_| words[at].key != "after" && opens(words, at)) else {
            continue;
        };
        let end = match &words[at + length..] {
            [doing, so, ..] if doing.key == "doing" && is_in("so that this", &so.key) => at + length + 2,
            [that, _, ..] if is_in("that this then", &that.key) && that.stop.is_none() => at + length + 1,
            _ => continue,
        };
        words[at..end].iter_mut().for_each(|word| (word.role, word.key) = (Role::Courtesy, EARLIER.into()));
    }
}

/// Says "before claiming Riga, launder" and "launder after bribing" again, as two orders.
pub fn with_step<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let (at, step) = (0..words.len()).find_map(|at| {
        let step = at + preposition(&words[at..])?;
        is_a_step(listener, words, step, words[at].key != "after").then_some((at, step))
    })?;
    let is_after = words[at].key == "after";
    let as_role = |role: Role, key: &str| Word { role, key: key.into(), ..words[at].clone() };
    let (earlier, then) = (as_role(Role::Courtesy, EARLIER), as_role(Role::Joint(Joint::Then), "then"));
    let (end, recast) = if opens(words, at) {
        let main = (step + 2..words.len()).chain([step + 1]).find(|at| starts_main_clause(listener, words, *at))?;
        let joint = Word { gap: Some(Joint::Comma), ..if is_after { then } else { earlier } };
        let first = Word { gap: words[at].gap, ..words[step].clone() };
        let verb = Word { gap: None, ..words[main].clone() };
        (main, [&words[..at], &[first], &words[step + 1..main], &[joint, verb], &words[main + 1..]].concat())
    } else {
        (words[at].key != "before").then_some(())?;
        let joint = Word { gap: Some(Joint::Comma), ..if is_after { earlier } else { then } };
        (words.len(), [&words[..at], &[joint], &words[step..]].concat())
    };
    // "After attacking Bob I'll pass" may look back, and "before attacking Bob I want to upgrade" ahead.
    let is_a_plan = words.windows(2).any(|it| it[0].role == Role::Me && matches!(it[1].role, Role::Will | Role::Would));
    let doubt = || Doubt::new(format!("'{}' may be about another turn.", quoted(&words[at..end])));
    Some(Recast { words: recast, doubt: is_a_plan.then(doubt) })
}

/// The length of "before", "after" or "prior to".
fn preposition(words: &[Word]) -> Option<usize> {
    match words {
        [first, next, ..] if first.stop.is_some() || !next.follows_on() => None,
        [prior, to, _, ..] if prior.key == "prior" && to.key == "to" => Some(2),
        [first, _, ..] if is_in("before after", &first.key) => Some(1),
        _ => None,
    }
}

/// Whether a word is the first of its clause to say anything.
fn opens(words: &[Word], at: usize) -> bool {
    let is_formula = |last: &Word| last.stop.is_some() || matches!(last.role, Role::Joint(_) | Role::Opener);
    words[..at].last().is_none_or(|last| is_formula(last) || last.pleads() && at == 1)
        || !words[at].follows_on() && words[at + 1..].iter().take(16).any(|word| !word.follows_on())
}

/// "claiming Riga" or, where it is still to come, "I claim Riga".
fn is_a_step(listener: &Listener, words: &[Word], at: usize, is_to_come: bool) -> bool {
    let has_verb = |at: usize, ending: Ending| {
        at < words.len()
            && listener.lexicon.heads(words, at).iter().any(|it| it.ending == ending && !it.outline.reports)
    };
    has_verb(at, Ending::Ing) || is_to_come && words[at].role == Role::Me && has_verb(at + 1, Ending::None)
}

fn starts_main_clause(listener: &Listener, words: &[Word], at: usize) -> bool {
    let Some(first) = words.get(at) else { return false };
    let verb = (at..words.len()).find(|at| !leads_in(&words[*at]));
    first.role == Role::Me
        || first.gap == Some(Joint::Comma)
            && first.joint().is_none_or(|joint| joint == Joint::Then)
            && (first.role == Role::Light || verb.is_some_and(|verb| !listener.lexicon.heads(words, verb).is_empty()))
}
