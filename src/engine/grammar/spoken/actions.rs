//! Counts of actions and attempts, which say how often an order is given.

use std::ops::Range;

use super::english::{Joint, Link, Role, is_in};
use super::numbers;
use super::word::{Word, is_one_clause};

/// The key of a repeat that was given as a number of actions.
pub const KEY: &str = "actions";
/// What a game may call its actions.
pub const UNITS: &str = "ap action actions play plays marker markers";
/// How far a list is looked for.
const REACH: usize = 64;

/// "with my last two actions".
struct Phrase {
    span: Range<usize>,
    /// The place and the value of its number.
    count: Option<(usize, u32)>,
}

pub fn settle(words: &mut [Word]) {
    for noun in 1..words.len() {
        let Some(Phrase { span, count }) = phrase(words, noun).filter(|phrase| is_for_one_order(words, phrase)) else {
            continue;
        };
        words[span].iter_mut().for_each(|word| word.role = Role::Courtesy);
        if let Some((at, times)) = count {
            (words[at].role, words[at].key) = (Role::Times(times), KEY.into());
        }
    }
    if let [mine, number, actions, ..] = words
        && (mine.role, number.role, &*actions.key) == (Role::Mine, Role::Number, "actions")
    {
        // "My three actions are".
        number.role = Role::Opener;
    }
    count_attempts(words);
    count_numbered(words);
    count_points(words);
}

/// The one that ends at a word.
fn phrase(words: &[Word], noun: usize) -> Option<Phrase> {
    let is_last = is_in("last final remaining", &words[noun - 1].key) && is_in("ap marker", &words[noun].key);
    (is_last || is_in("action actions", &words[noun].key)).then_some(())?;
    let which = "all of my our the first last other remaining final second third";
    let belongs = |word: &&Word| word.role == Role::Number || is_in(which, &word.key);
    let start = noun - words[..noun].iter().rev().take(4).take_while(belongs).count();
    let count = (start..noun).find_map(|at| Some((at, words[at].number.as_ref()?.parse().ok()?)));
    let has_link = words[..start].last().is_some_and(|it| is_in("with w for spend spending use using", &it.key));
    let is_plural = words[noun].key == "actions";
    (start < noun && count.is_some() == is_plural)
        .then(|| Phrase { span: start - usize::from(has_link)..noun + 1, count })
}

/// In "launder and bribe with my two actions" they are one each.
fn is_for_one_order(words: &[Word], Phrase { span, count }: &Phrase) -> bool {
    let lists = |word: &Word| {
        let joint = word.joint().or(word.gap);
        joint.is_some_and(|joint| !matches!(joint, Joint::Colon | Joint::Dash)) && word.role != Role::Courtesy
    };
    let (first, before, after) = (&words[span.start], &words[..span.start], &words[span.end..]);
    let is_last = words[span.end - 1].stop.is_some() || after.first().is_none_or(lists);
    if matches!(first.role, Role::Link(Link::With | Link::For)) && !before.is_empty() && first.follows_on() && is_last {
        let step = before[1..].iter().rev().take(REACH).take_while(|word| word.joint() != Some(Joint::Then));
        return count.is_none() || !step.into_iter().any(lists);
    }
    count.is_some() && is_in("all with spend spending use using", &first.key) && !after.iter().take(REACH).any(lists)
}

/// "Two attempts to", "I'll have two goes at".
fn count_attempts(words: &mut [Word]) {
    let is_lead =
        |word: &&Word| matches!(word.role, Role::Me | Role::Will | Role::Opener) || is_in("have make", &word.key);
    let start = words.iter().take_while(is_lead).count();
    if let [number, noun, ..] = &mut words[start..]
        && is_in("attempts tries goes", &noun.key)
        && let Some(times) = number.number.as_ref().and_then(|number| number.parse().ok())
    {
        (number.role, noun.role) = (Role::Times(times), Role::Will);
    }
    // "Hire a Hacker (two attempts)".
    if let [_, .., number, noun] = words
        && is_in("attempts tries", &noun.key)
        && (number.bracket.is_some() || !number.follows_on())
        && let Some(times) = number.number.as_ref().and_then(|number| number.parse().ok())
    {
        (number.role, noun.role) = (Role::Times(times), Role::Courtesy);
    }
}

/// "Actions 2 and 3: hire thugs", "second and third: launder".
fn count_numbered(words: &mut [Word]) {
    let Some(colon) = words.iter().take(6).position(|word| word.gap == Some(Joint::Colon)) else { return };
    let (label, order) = words.split_at_mut(colon);
    if is_one_clause(order)
        && names_two_actions(label)
        && let [others @ .., last] = label
    {
        others.iter_mut().for_each(|word| word.role = Role::Courtesy);
        (last.role, last.key) = (Role::Times(2), KEY.into());
    }
}

fn names_two_actions(label: &[Word]) -> bool {
    let is_rank = |word: &Word| numbers::ordinal(&word.key).is_some();
    match label {
        [first, and, second] => is_rank(first) && and.key == "and" && is_rank(second),
        [noun, first, and, second] => {
            is_in("actions plays", &noun.key)
                && (first.role, &*and.key, second.role) == (Role::Number, "and", Role::Number)
        }
        _ => false,
    }
}

/// "All 3 AP on drawing from Ashgate".
fn count_points(words: &mut [Word]) {
    let is_one_order = is_one_clause(words);
    if let [all, points, on, ..] = words
        && is_one_order
        && all.key == "all"
        && points.key.ends_with("ap")
        && is_in("on go", &on.key)
        && let Some(times) = points.number.as_ref().and_then(|number| number.parse().ok())
    {
        (all.role, points.role, points.key) = (Role::Courtesy, Role::Times(times), KEY.into());
    }
}
