//! Passes over a line's words, which join set phrases and settle the roles that the lists alone cannot give.

use super::english::{self, Joint, Link, Role};
use super::lexicon::Lexicon;
use super::outline::Outline;
use super::word::{self, Word, merged, run_together};
use super::{Listener, actions, neighbours, values};
use crate::engine::grammar::Vocabulary;

pub fn with_phrases<'t>(line: &'t str, words: Vec<Word<'t>>) -> Vec<Word<'t>> {
    word::with_merged(words, |rest| {
        english::phrases(&rest[0].key).iter().find_map(|phrase| {
            let length = phrase.split('-').count();
            let is_said = phrase.split('-').eq(rest.iter().take(length).map(|word| &*word.key));
            // A day that has a number is not some later day: "with one day 3", "next day 2".
            let is_number =
                |word: &Word| word.key.parse::<u32>().is_ok() || super::numbers::spelt_number(&word.key).is_some();
            let is_dated = english::role(phrase) == Role::Later
                && phrase.ends_with("-day")
                && run_together(rest, length + 1)
                && rest.get(length).is_some_and(is_number);
            (is_said && !is_dated && run_together(rest, length)).then_some(())?;
            Some((length, merged(line, rest, length, english::role(phrase))?))
        })
    })
}

/// "Days 1, 3 and 5" is day 1, day 3 and day 5.
pub fn spread_days(words: &mut Vec<Word>) {
    const MOST: usize = 8;
    // "On day 1 and 2", where nothing follows that the 2 could count.
    let is_plural = |at: &usize| match &words[*at..] {
        [days, ..] if days.key == "days" => true,
        [day, rest @ ..] => {
            day.key == "day" && rest.len() <= MOST && rest.iter().all(|it| it.role == Role::Number || it.key == "and")
        }
        [] => false,
    };
    let Some(days) = (0..words.len()).find(is_plural) else { return };
    let rest = words[days + 1..].iter().take(MOST).take_while(|word| word.role == Role::Number || word.key == "and");
    let listed = &words[days + 1..days + 1 + rest.count()];
    let Some(end) = listed.windows(2).position(|pair| pair[0].key == "and").filter(|and| *and > 0) else { return };
    // In "draw and recruit on days 1 and 4", each may have its own.
    if words[..days].iter().any(|word| word.key == "and" || word.gap == Some(Joint::Comma)) {
        return;
    }
    words[days].key = "day".into();
    for at in (days + 2..=days + end + 2).rev().filter(|at| *at != days + 1 + end) {
        let day = Word { key: "day".into(), role: Role::Plain, number: None, stop: None, ..words[at].clone() };
        words[at].gap = None;
        words.insert(at, day);
    }
}

/// Where a turn has days, "the next day" and "two days later" are in this one, and lack only their number.
pub fn mark_later_days(lexicon: &Lexicon, words: &mut [Word]) {
    if !lexicon.is_label("day") {
        return;
    }
    for at in 0..words.len() {
        let counts_days = at > 1 && english::is_in("day days", &words[at - 1].key);
        let is_in_the_turn = word::has_pair(&words[at..words.len().min(at + 4)], "that the", "day week");
        match &*words[at].key {
            "later" if counts_days => words[at - 2..at].iter_mut().for_each(|word| word.role = Role::Courtesy),
            "later" if is_in_the_turn && words[at].role == Role::Later => {}
            "late" | "early" if is_in_the_turn && words[at + 1].key == "in" => {}
            "nextday" => {}
            _ => continue,
        }
        (words[at].role, words[at].key) = (Role::Plain, "day".into());
    }
}

/// "6/4" is two numbers, in a game that takes a list of them.
pub fn part_numbers(lexicon: &Lexicon, words: &mut Vec<Word>) {
    let is_pair =
        |word: &Word| word.bracket.is_none() && matches!(word.text.as_bytes(), [b'0'..=b'9', b'/', b'0'..=b'9']);
    let Some(at) = words.iter().position(is_pair).filter(|_| lexicon.lists_numbers()) else { return };
    let half = |start: usize| {
        let (word, text) = (words[at].clone(), &words[at].text[start..=start]);
        Word { text, key: text.into(), number: Some(text.into()), start: word.start + start, ..word }
    };
    let halves = [Word { stop: None, ..half(0) }, Word { gap: None, ..half(2) }];
    words.splice(at..=at, halves);
}

/// An arrow before a verb leads to the next order, and not to a place.
pub fn mark_arrows(listener: &Listener, words: &mut [Word]) {
    for at in 2..words.len() {
        let is_verb = || {
            listener.grammar.has_verb(&words[at].key)
                && !listener.lexicon.is_part(&words[at].key)
                && !values::is_name(listener.vocabulary, words, at)
        };
        if matches!(words[at - 1].text, "->" | "→") && is_verb() && listener.lexicon.is_verb(&words[0].key) {
            words[at - 1].role = Role::Joint(Joint::Then);
        }
    }
}

/// "For round 3", "on day 3" and "in March" mean now, while that one is open.
pub fn name_open_period<'t>(listener: &Listener, line: &'t str, words: &mut Vec<Word<'t>>) {
    // With no game, it is the first.
    let first =
        || ["turn", "round", "day"].into_iter().find(|unit| words.iter().any(|word| word.key.starts_with(unit)));
    let open = listener.period.map_or_else(|| Some((first()?, "1")), |period| period.rsplit_once(' '));
    let Some((unit, number)) = open else { return };
    let is_unit = |key: &str| key.get(..unit.len()).is_some_and(|start| start.eq_ignore_ascii_case(unit));
    let has_number = |word: &Word| word.number.as_deref() == Some(number);
    let is_month = |word: &Word| listener.is_open_month(word);
    let length = |words: &[Word]| match words {
        [dated, ..] if dated.role == Role::Dated => (is_unit(&dated.key) && has_number(dated)).then_some(1),
        [link, month, ..] if english::is_in("for in", &link.key) && is_month(month) => Some(2),
        [month, next, ..] if is_month(month) && next.gap == Some(Joint::Colon) => Some(1),
        [day, count, ..] if day.key.len() == unit.len() && is_unit(&day.key) => {
            (has_number(count) && count.follows_on() && !listener.lexicon.is_label(&day.key)).then_some(2)
        }
        _ => None,
    };
    let Some((at, length)) = (0..words.len()).find_map(|at| Some((at, length(&words[at..])?))) else { return };
    let start = at - usize::from(at > 0 && english::is_in("for on in", &words[at - 1].key) && words[at].follows_on());
    let now = merged(line, &words[start..], at + length - start, Role::Now);
    words.splice(start..at + length, now);
}

/// Gives their roles to the words whose role depends on those beside them.
pub fn settle_roles(words: &mut [Word]) {
    for at in 0..words.len() {
        words[at].role = neighbours::role(words, at);
    }
    actions::settle(words);
}

/// "The alliance that Dan has offered" is the one from Dan.
pub fn name_givers(listener: &Listener, words: &mut Vec<Word>) {
    let is_given = |word: &Word| english::is_in("offered proposed sent made", &word.key);
    let Some(verb) = words.iter().position(is_given) else { return };
    let seat = verb.saturating_sub(1 + usize::from(verb > 0 && words[verb - 1].key == "has"));
    let start = seat - usize::from(seat > 0 && english::is_in("that which", &words[seat - 1].key));
    let end = verb + 1 + usize::from(words.get(verb + 1).is_some_and(|next| english::is_in("me us", &next.key)));
    let ends_clause = words[end - 1].stop.is_some()
        || words.get(end).is_none_or(|next| !next.follows_on() || matches!(next.role, Role::Joint(_) | Role::Courtesy));
    let follows_noun =
        matches!(&words[..start], [.., the, noun] if the.key == "the" && listener.lexicon.has_word(&noun.key));
    if follows_noun
        && ends_clause
        && listener.is_seat(&words[seat])
        && run_together(&words[start - 1..], end - start + 1)
    {
        let from = Word { key: "from".into(), role: Role::Link(Link::From), ..words[start].clone() };
        let seat = Word { stop: words[end - 1].stop, ..words[seat].clone() };
        words.splice(start..end, [from, seat]);
    }
}

pub fn thanks(key: &str) -> bool {
    key.starts_with("thank") || english::is_in("manythanks cheers thx ta", key)
}

/// "Level 2, column C, row 3" is 2C3, on a map that has one.
pub fn with_cells<'t>(line: &'t str, words: Vec<Word<'t>>, vocabulary: &Vocabulary) -> Vec<Word<'t>> {
    word::with_merged(words, |rest| {
        let (key, length) = cell(rest).filter(|(key, _)| vocabulary.knows(key))?;
        Some((length, Word { key, ..merged(line, rest, length, Role::Plain)? }))
    })
}

/// The name that the first words spell out, and how many do.
fn cell(words: &[Word]) -> Option<(String, usize)> {
    const AXES: [&str; 3] = ["level", "column", "row"];
    let is_given = |pair: &&[Word]| pair.len() == 2 && AXES.contains(&&*pair[0].key) && pair[1].follows_on();
    let pairs = || words.chunks(2).take(AXES.len()).take_while(is_given);
    let length = Some(2 * pairs().count()).filter(|length| *length > 2)?;
    let figures = AXES.iter().flat_map(|axis| pairs().filter(move |pair| pair[0].key == *axis));
    Some((figures.map(|pair| pair[1].number.as_deref().unwrap_or(&pair[1].key)).collect(), length))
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
        let start = at - words[..at].iter().rev().take(REACH).take_while(|word| word.stop.is_none()).count();
        let end = at + words[at..].iter().take(REACH).take_while(|word| word.stop.is_none()).count();
        let near = start..words.len().min(end + 1);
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
