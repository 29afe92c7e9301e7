//! Passes over a line's words, which join set phrases and settle the roles that the lists alone cannot give.

use super::english::{self, Joint, Role};
use super::lexicon::Lexicon;
use super::outline::Outline;
use super::word::{Word, merged, run_together};
use super::{neighbours, values};
use crate::engine::grammar::Vocabulary;

pub fn with_phrases<'t>(line: &'t str, words: Vec<Word<'t>>) -> Vec<Word<'t>> {
    let mut all = Vec::with_capacity(words.len());
    let mut words = words.into_iter();
    while let [first, ..] = words.as_slice() {
        let rest = words.as_slice();
        let phrase = english::phrases(&first.key).iter().find_map(|phrase| {
            let length = phrase.split('-').count();
            let is_said = phrase.split('-').eq(rest.iter().take(length).map(|word| &*word.key));
            // A day that has a number is not some later day: "with one day 3", "next day 2".
            let is_number =
                |word: &Word| word.key.parse::<u32>().is_ok() || super::numbers::spelt_number(&word.key).is_some();
            let is_dated = english::role(phrase) == Role::Later
                && phrase.ends_with("-day")
                && run_together(rest, length + 1)
                && rest.get(length).is_some_and(is_number);
            (is_said && !is_dated && run_together(rest, length)).then_some((length, english::role(phrase)))
        });
        match phrase {
            Some((length, role)) => {
                all.extend(merged(line, rest, length, role));
                words.nth(length - 1);
            }
            None => all.extend(words.next()),
        }
    }
    all
}

/// "Days 1 and 4" is day 1 and day 4.
pub fn spread_days(words: &mut Vec<Word>) {
    let is_pair = |four: &[Word]| {
        matches!(four, [days, first, and, second]
            if days.key == "days" && and.key == "and" && [first.role, second.role] == [Role::Number; 2])
    };
    // In "draw and recruit on days 1 and 4", each may have its own.
    let is_for_one = |at: &usize| words[..*at].iter().all(|word| word.key != "and" && word.gap != Some(Joint::Comma));
    if let Some(at) = words.windows(4).position(is_pair).filter(is_for_one) {
        words[at].key = "day".into();
        words.insert(at + 3, Word { key: "day".into(), role: Role::Plain, ..words[at + 2].clone() });
    }
}

/// Gives their roles to the words whose role depends on those beside them.
pub fn settle_roles(words: &mut [Word]) {
    for at in 0..words.len() {
        words[at].role = neighbours::role(words, at);
    }
    count_actions(words);
    if let [mine, number, actions, ..] = words
        && (mine.role, number.role, &*actions.key) == (Role::Mine, Role::Number, "actions")
    {
        // "My three actions are".
        number.role = Role::Opener;
    }
    count_attempts(words);
}

/// "Two attempts to", "I'll have two goes at".
fn count_attempts(words: &mut [Word]) {
    let is_lead = |word: &&Word| {
        matches!(word.role, Role::Me | Role::Will | Role::Opener) || english::is_in("have make", &word.key)
    };
    let start = words.iter().take_while(is_lead).count();
    if let [number, noun, ..] = &mut words[start..]
        && english::is_in("attempts tries goes", &noun.key)
        && let Some(times) = number.number.as_ref().and_then(|number| number.parse().ok())
    {
        (number.role, noun.role) = (Role::Times(times), Role::Will);
    }
}

/// "Spend two actions on" and "all three actions:" say how often, unless a list follows.
fn count_actions(words: &mut [Word]) {
    let counts = |three: &[Word]| {
        english::is_in("all spend spending use using", &three[0].key)
            && three[1].role == Role::Number
            && three[2].key == "actions"
    };
    let Some(at) = words.windows(3).position(counts) else { return };
    let lists = |word: &Word| {
        word.joint().or(word.gap).is_some_and(|joint| !matches!(joint, Joint::Colon | Joint::Dash))
            && word.role != Role::Courtesy
    };
    let times = words[at + 1].number.as_ref().and_then(|number| number.parse().ok());
    if let Some(times) = times.filter(|_| !words[at + 3..].iter().any(lists)) {
        words[at].role = Role::Courtesy;
        words[at + 1].role = Role::Times(times);
        words[at + 2].role = Role::Courtesy;
        // "with all three actions".
        if let Some(with) = words[..at].last_mut().filter(|with| with.key == "with") {
            with.role = Role::Courtesy;
        }
    }
}

pub fn thanks(key: &str) -> bool {
    key.starts_with("thank") || english::is_in("manythanks cheers thx ta", key)
}

/// "Five Points" counts nothing, and "Dustgate/trader" lists nothing.
pub fn keep_names_whole(words: &mut [Word], vocabulary: &Vocabulary) {
    for at in 0..words.len() {
        let is_spelt_number = words[at].role == Role::Number && words[at].text.starts_with(char::is_alphabetic);
        let has_slash = words.get(at + 1).is_some_and(|next| next.gap == Some(Joint::Slash));
        if (is_spelt_number || has_slash) && values::name_length(vocabulary, words, at).is_some_and(|length| length > 1)
        {
            words[at].role = Role::Plain;
            words[at + 1].gap = None;
        }
    }
}

/// "when invaded" is no condition on an order where the game lists it as one of that order's own phrases.
pub fn keep_games_conditions(lexicon: &Lexicon, words: &mut [Word]) {
    const REACH: usize = 16;
    for at in 0..words.len() {
        if words[at].joint() < Some(Joint::Because) {
            continue;
        }
        let near = at.saturating_sub(REACH)..words.len().min(at + REACH);
        let is_given = |outline: &Outline| {
            let mut heads = near
                .clone()
                .flat_map(|verb| lexicon.heads(words, verb).into_iter().chain(lexicon.headings(words, verb)));
            heads.any(|head| head.outline.entry == outline.entry)
        };
        let phrases = lexicon.outlines.iter().filter_map(|outline| {
            let length = values::spelt(outline.fillers.iter(), words, at, |typed, known| typed == known)?;
            (length > 1 && is_given(outline)).then_some(length)
        });
        if let Some(length) = phrases.max() {
            words[at..at + length].iter_mut().for_each(|word| word.role = Role::Plain);
        }
    }
}
