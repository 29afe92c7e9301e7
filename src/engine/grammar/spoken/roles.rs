//! The roles that a word has only beside certain others.

use super::english::{self, Ending, Joint, Link, Role};
use super::lexicon::Lexicon;
use super::outline::Outline;
use super::values;
use super::word::{Word, merged, run_together};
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

/// Gives their roles to the words whose role depends on the next.
pub fn settle_roles(words: &mut [Word]) {
    for at in 0..words.len() {
        let (word, next) = (&words[at], words.get(at + 1));
        let close = next.filter(|next| next.follows_on() && word.stop.is_none());
        let then_me = close.is_some_and(|next| next.role == Role::Me || next.key == "itistimeto");
        let opens = at == 0 || words[at - 1].stop.is_some();
        let is_adjective = !opens && matches!(words[at - 1].role, Role::Article | Role::Mine);
        let follows_mine = at >= 2 && words[at - 2].role == Role::Mine && word.follows_on();
        words[at].role = match &*word.key {
            "ithink" | "iguess" | "isuppose" if then_me => Role::Opener,
            "ithink" | "iguess" | "isuppose" if close.is_some() => Role::Reports,
            "guess" | "think" | "suppose" | "reckon" | "afraid" if opens && then_me => Role::Opener,
            "that"
                if (then_me || close.is_some_and(|next| next.role == Role::Mine))
                    && !opens
                    && matches!(words[at - 1].role, Role::Opener | Role::Light) =>
            {
                Role::Opener
            }
            "n" if word.text == "n" && !opens && close.is_some() => Role::Joint(Joint::And),
            // As it is dictated, or signed with a kiss.
            "period" | "x" | "xx" if next.is_none() && !opens && !english::is_in("next last", &words[at - 1].key) => {
                Role::Courtesy
            }
            "should" if words[at..].iter().take(3).any(|next| next.role == Role::Like) => Role::Would,
            "take" if words.iter().skip(at).take(6).any(|word| word.key == "action") => Role::Light,
            "have"
                if (opens || words[at - 1].joint() == Some(Joint::Then))
                    && close.is_some_and(|next| matches!(next.role, Role::Mine | Role::Article | Role::Number)) =>
            {
                Role::Light
            }
            // "As a standing order", "as third action".
            "as" if opens && words[at..].iter().take(4).any(|word| english::is_in("order action", &word.key)) => {
                Role::Opener
            }
            // "as planned", "mark it as unplayed".
            "as" if close.is_some_and(|next| is_past_tense(&next.key)) => Role::Courtesy,
            "should"
                if opens
                    && !then_me
                    && words.last().is_some_and(|last| last.stop != Some('?'))
                    && words.iter().any(|word| word.gap == Some(Joint::Comma)) =>
            {
                Role::Joint(Joint::If)
            }
            // "should anyone come", "and should that fail".
            "should" if !opens && close.is_some_and(|next| next.role == Role::Vague || next.key == "that") => {
                Role::Joint(Joint::If)
            }
            "order"
                if (opens || words[at - 1].role == Role::Me)
                    && close.is_some_and(|next| next.role == Role::Article) =>
            {
                Role::Light
            }
            key if thanks(key) && close.is_some_and(|next| next.key == "for") => Role::Chat,
            "let" if close.is_some_and(|next| next.role == Role::Mine) => Role::Light,
            "should" if at >= 2 && words[at - 1].role == Role::Followers && words[at - 2].role == Role::Mine => {
                Role::Will
            }
            // "I need a loan, please".
            "should" | "need" if !opens && !then_me && sentence_pleads(words, at) => Role::Will,
            "gladly" | "happily" if !opens && words[at - 1].role == Role::Would => Role::Like,
            // "In two weeks I will".
            "weeks" | "turns" | "rounds" | "months" if (2..=4).contains(&at) && words[0].key == "in" => Role::Later,
            // "Back in round two", "back in 1996".
            "back" if looks_back(&words[at + 1..]) && (opens || words[at - 1].role != Role::Be) => Role::Past,
            // "We play on Friday, and I'll write after".
            "after" if close.is_none() && words[..at].iter().rev().take(12).any(Word::is_weekday) => Role::Later,
            "after" if close.is_none() && !opens => Role::Courtesy,
            // "Borrow 1500 off Shylock".
            "off" if close.is_some() && !opens && words[at - 1].role == Role::Number => Role::Link(Link::From),
            // "My gang issues", "my organisation wishes to".
            key if follows_mine
                && word.role == Role::Plain
                && let Some(role) = helping_role(key) =>
            {
                role
            }
            "have" if !opens && english::is_in("lets letus", &words[at - 1].key) => Role::Light,
            // "Tell the boys to".
            "tell" if opens && words.get(at + 2).is_some_and(|object| object.role == Role::Followers) => Role::Light,
            "apparently" if then_me => Role::Hedge,
            // "Wish I had".
            "wish" if then_me => Role::Reports,
            "justlike" if !opens && words[at - 1].role == Role::Would => Role::Like,
            "forgot" if next.is_some() && close.is_none() => Role::Opener,
            "no" | "nope" if at == 0 && next.is_some() && close.is_none() => Role::Opener,
            "wait" | "oops" if !opens && word.gap.is_some() && close.is_none() => Role::Retracts,
            "better" if opens && close.is_some() => Role::Will,
            // "Had I won".
            "had" if opens && then_me => Role::Joint(Joint::If),
            "before" if opens => Role::Joint(Joint::If),
            "once" if close.is_some_and(|next| !matches!(next.role, Role::Joint(_) | Role::Now | Role::Courtesy)) => {
                Role::Joint(Joint::If)
            }
            "put" | "putting"
                if !opens && close.is_some_and(|next| next.role == Role::Number) && has_it(&words[at..]) =>
            {
                Role::Link(Link::With)
            }
            "plus" if word.gap.is_some() || opens => Role::Joint(Joint::And),
            "to" if close.is_some_and(|next| english::is_in(english::PURPOSES, &next.key)) && ends_order(words, at) => {
                Role::Joint(Joint::Because)
            }
            key if word.role == Role::Plain && is_past_tense(key) && !is_adjective => Role::Did,
            _ => word.role,
        };
    }
    count_actions(words);
    if let [mine, number, actions, ..] = words
        && (mine.role, number.role, &*actions.key) == (Role::Mine, Role::Number, "actions")
    {
        // "My three actions are".
        number.role = Role::Opener;
    }
    let is_lead = |word: &&Word| {
        matches!(word.role, Role::Me | Role::Will | Role::Opener) || english::is_in("have make", &word.key)
    };
    let start = words.iter().take_while(is_lead).count();
    if let [number, noun, ..] = &mut words[start..]
        && english::is_in("attempts tries goes", &noun.key)
        && let Some(times) = number.number.as_ref().and_then(|number| number.parse().ok())
    {
        // "Two attempts to".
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

/// The role of "wishes" or "launches", which is that of "wish" or "launch".
fn helping_role(key: &str) -> Option<Role> {
    let stems = english::stems(key).into_iter().filter(|(_, ending)| *ending == Ending::S);
    stems.map(|(stem, _)| english::role(&stem)).find(|role| matches!(role, Role::Will | Role::Light))
}

fn looks_back(after_back: &[Word]) -> bool {
    let is_time = |word: &Word| {
        word.role == Role::Number && word.text.len() == 4
            || matches!(word.role, Role::Dated | Role::Past)
            || word.key == "round"
    };
    matches!(after_back, [link, time @ ..] if link.key == "in" && time.iter().take(2).any(is_time))
}

/// "put 4 power into it".
fn has_it(words: &[Word]) -> bool {
    words.iter().take(5).any(|word| english::is_in("it behindit", &word.key))
}

fn sentence_pleads(words: &[Word], at: usize) -> bool {
    const REACH: usize = 12;
    let sentence = words[at..words.len().min(at + REACH)].split_inclusive(|word| word.stop.is_some()).next();
    sentence.is_some_and(|rest| rest.iter().any(Word::pleads))
}

fn is_past_tense(key: &str) -> bool {
    key.len() > 4 && key.ends_with("ed") && !key.ends_with("eed")
}

/// Whether the word before this "to" could be an order's last, unlike that of "want to".
fn ends_order(words: &[Word], at: usize) -> bool {
    let before = at.checked_sub(1).map(|before| words[before].role);
    matches!(before, Some(Role::Plain | Role::Number | Role::Times(_) | Role::Followers | Role::Now | Role::Again))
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
