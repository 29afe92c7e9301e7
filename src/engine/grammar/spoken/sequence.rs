//! Words that put orders in another sequence than they are written in: "but before that", "after laundering".

use super::Listener;
use super::clause::Heard;
use super::english::{Ending, Joint, Role, is_in};
use super::mend::{Doubt, quoted};
use super::recast::Recast;
use super::sentence::leads_in;
use super::word::{Word, has, last_sentence};
use crate::engine::grammar::reading::Sequence;

/// The keys that such words are given.
pub const EARLIER: &str = "beforehand";
const RESTATED: &str = "irepeat";
const POSTPONED: &str = "postponed";

impl Listener<'_> {
    /// Whether a line opens with "then", and does not say that it is for now.
    pub fn goes_on(&self, line: &str) -> bool {
        goes_on(&self.split(line))
    }

    pub fn is_for_another_turn(&self, line: &str) -> bool {
        last_sentence(&self.split(line)).is_some_and(|last| is_a_plan(self, last))
    }
}

pub fn goes_on(words: &[Word]) -> bool {
    let mut joints = words.iter().take_while(|word| word.joint().is_some());
    (joints.any(|word| word.joint() == Some(Joint::Then)) || has(&words[..words.len().min(1)], EARLIER))
        && !words.iter().any(|word| word.role == Role::Now || word.pleads())
}

/// Whether talk is of an order for another turn, or of somebody else's.
pub fn is_a_plan(listener: &Listener, words: &[Word]) -> bool {
    let is_anothers = words.windows(2).any(|pair| listener.is_seat(&pair[0]) && pair[1].role == Role::Will);
    (is_anothers || words.iter().any(|word| matches!(word.role, Role::Later | Role::Past)))
        && !words.iter().any(|word| matches!(word.role, Role::Not | Role::Now))
        && (0..words.len()).any(|at| !listener.lexicon.heads(words, at).is_empty())
}

/// Where an order goes, by its own words and the joint before them.
pub fn of(heard: &Heard, joint: Option<Joint>) -> Sequence {
    let words = &heard.words[..];
    let lead = &words[..heard.head.at()];
    let turns = joint == Some(Joint::But) || has(lead, "oh though");
    match rank_at_its_end(heard) {
        _ if has(words, EARLIER) => Sequence::Earlier,
        _ if has(words, POSTPONED) => Sequence::Postponed,
        _ if has(words, RESTATED) || has(words, "isayagain torepeat") => Sequence::Restated,
        Some(rank) => rank,
        _ if turns && has(lead, "first firstofall")
            || has(lead, "beforeallelse beforeanythingelse firstthough firstofallthough") =>
        {
            Sequence::First
        }
        _ if joint == Some(Joint::Then) || has(lead, "next second secondly lastly finally") => Sequence::Next,
        _ => Sequence::AsWritten,
    }
}

pub fn is_ranked_at_its_end(heard: &Heard) -> bool {
    rank_at_its_end(heard).is_some() || heard.words.last().is_some_and(|last| last.key == EARLIER)
}

/// "Launder first", but not "shoot first", nor "place 2B3 first" or "plunder moonshine first", which rank a part.
fn rank_at_its_end(heard: &Heard) -> Option<Sequence> {
    let at = heard.words.iter().rposition(|word| !word.pleads())?;
    let ranks_a_part = |(part, _): &(usize, String)| {
        let part = &heard.head.outline.parts[*part];
        part.repeats || !part.is_required() && !part.marked && !part.aliases.is_empty()
    };
    let is_free = heard.words[at].role == Role::Courtesy && !heard.head.places.contains(&at);
    match &*heard.words[at].key {
        _ if !is_free || heard.fit.args.iter().any(ranks_a_part) => None,
        "first" | "firstofall" | "firstthough" | "dothisfirst" => Some(Sequence::First),
        "last" | "lastofall" | "attheend" => Some(Sequence::Last),
        _ => None,
    }
}

/// "Before that" leads in to an order, except in "claim Riga before that idiot does".
pub fn mark_earlier(words: &mut [Word]) {
    for at in 0..words.len() {
        let Some(length) =
            preposition(&words[at..]).filter(|_| words[at].key != "after" && (opens(words, at) || ends(words, at + 1)))
        else {
            continue;
        };
        let end = match &words[at + length..] {
            [doing, so, ..] if doing.key == "doing" && is_in("so that this", &so.key) => at + length + 2,
            [any, of, that, ..] if is_in("any all", &any.key) && of.key == "of" && is_in("that this", &that.key) => {
                words[at].key = "beforeallelse".into();
                words[at..at + length + 3].iter_mut().for_each(|word| word.role = Role::Courtesy);
                continue;
            }
            [that, ..] if is_in("that this", &that.key) => at + length + 1,
            _ => continue,
        };
        words[at..end].iter_mut().for_each(|word| (word.role, word.key) = (Role::Courtesy, EARLIER.into()));
    }
}

/// Says "before claiming Riga, launder" and "launder after bribing" again, as two orders.
pub fn with_step<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let (at, step) = (0..words.len()).find_map(|at| {
        let step = at + preposition(&words[at..])?;
        is_a_step(
            listener,
            words,
            step,
            words[at].key != "after" || at > 0 && !opens(words, at) && words[at].follows_on(),
        )
        .then_some((at, step))
    })?;
    let is_after = words[at].key == "after";
    let word = |role: Role, key: &str, gap: Option<Joint>| Word { role, key: key.into(), gap, ..words[at].clone() };
    let mark = word(Role::Opener, if is_after { RESTATED } else { POSTPONED }, None);
    let earlier = word(Role::Courtesy, EARLIER, Some(Joint::Comma));
    let then = word(Role::Joint(Joint::Then), "then", Some(Joint::Comma));
    let (end, recast) = if opens(words, at) {
        let main = (step + 2..words.len()).chain([step + 1]).find(|at| starts_main_clause(listener, words, *at))?;
        let (mark, verb) = (Word { gap: words[at].gap, ..mark }, Word { gap: None, ..words[main].clone() });
        let joint = if is_after { then } else { earlier };
        (main, [&words[..at], &[mark], &words[step..main], &[joint, verb], &words[main + 1..]].concat())
    } else if is_after {
        (words.len(), [&words[..at], &[Word { role: Role::Opener, ..earlier }], &words[step..]].concat())
    } else {
        (words.len(), [&words[..at], &[then, mark], &words[step..]].concat())
    };
    // "After attacking Bob I'll pass" may look back, and "I pass before attacking Bob" ahead.
    let wills = words.windows(2).any(|it| it[0].role == Role::Me && matches!(it[1].role, Role::Will | Role::Would));
    let may_be_far = wills && (is_after || opens(words, at)) || has(words, "pass passing");
    let doubt = || Doubt::new(format!("'{}' may be about another turn.", quoted(&words[at..end])));
    Some(Recast { words: recast, doubt: may_be_far.then(doubt) })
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

fn ends(words: &[Word], at: usize) -> bool {
    at + 1 == words.len() || words.get(at).is_some_and(|word| word.stop.is_some())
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
