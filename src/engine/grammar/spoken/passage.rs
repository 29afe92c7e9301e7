//! Goes through a line's sentences, of which one may add to the order before it, or take it back.

use std::ops::Range;

use super::account::{self, Account};
use super::clause::{Heard, Setting};
use super::correction::Distance;
use super::english::Joint;
use super::mend::Doubt;
use super::word::{Word, last_sentence};
use super::{LONGEST_SENTENCE, Listener, echo, remark, sequence};

/// Each sentence as it was written, and what it came to.
pub fn accounts<'a, 't>(
    listener: &Listener<'a>,
    text: &'t str,
    words: &[Word<'a>],
    asides: &[Vec<Word<'a>>],
    listed: bool,
) -> Vec<(&'t str, Account<'a>)> {
    let written = |sentence: &Range<usize>| {
        let start = if sentence.start == 0 { 0 } else { words[sentence.start].start };
        let end = words.get(sentence.end).map_or(text.len(), |next| next.start);
        text[start..end].trim_end_matches(['(', '[', '"', '“']).trim()
    };
    let mut accounts: Vec<(Range<usize>, Account)> = Vec::new();
    let mut is_elsewhere = false;
    for sentence in sentences(words) {
        let mut earlier = accounts.last_mut().filter(|(_, account)| !account.orders.is_empty());
        let previous = earlier.as_ref().and_then(|(_, account)| account.orders.last());
        let setting = Setting { listed, ending: written(&sentence).chars().next_back(), previous, text: None };
        let own = &words[sentence.clone()];
        // "Tomorrow I buy a licence. Then I attack Bob."
        let goes_on = is_elsewhere && sequence::goes_on(own);
        let mut account = if goes_on { Account::default() } else { account::of(listener, own, setting) };
        // "Is Riga free? Then claim it."
        let answers = sentence.start > 0 && words[sentence.start - 1].stop == Some('?') && own[0].key == "then";
        account.doubts.extend((answers && account.is_sure()).then(Doubt::condition));
        is_elsewhere = goes_on || account.is_talk() && sequence::is_a_plan(listener, own);
        let replaces = previous.is_some_and(|previous| is_replaced(listener, previous, written(&sentence), &account));
        let amendment = previous.filter(|_| !account.is_sure()).and_then(|it| remark::amendment(listener, own, it));
        if let Some((_, earlier)) = earlier.as_mut().filter(|_| replaces) {
            earlier
                .doubts
                .push(Doubt::new(format!("'{}' seems to replace it.", written(&sentence).trim_end_matches('.'))));
            earlier.is_partial = true;
        }
        let (Some(doubt), Some((before, earlier))) = (amendment, earlier) else {
            accounts.push((sentence, account));
            continue;
        };
        match as_one(listener, &words[before.start..sentence.end], earlier, listed) {
            Some(whole) => *earlier = whole,
            // A faulty order of its own has its own error.
            None if !account.orders.is_empty() => {
                accounts.push((sentence, account));
                continue;
            }
            None => {
                earlier.doubts.push(doubt);
                earlier.is_partial = true;
            }
        }
        before.end = sentence.end;
    }
    heed(listener, asides, accounts.iter_mut().map(|(_, account)| account));
    accounts.into_iter().map(|(sentence, account)| (written(&sentence), account)).collect()
}

/// Each bracket is about the order before it or, where there is none, the one after.
fn heed<'s, 'a: 's>(listener: &Listener, asides: &[Vec<Word>], accounts: impl Iterator<Item = &'s mut Account<'a>>) {
    let mut orders: Vec<&mut Heard> = accounts.flat_map(|account| &mut account.orders).collect();
    let end = |heard: &Heard| heard.words.last().map_or(0, Word::end);
    orders.sort_by_key(|heard| end(heard));
    for aside in asides {
        let start = |heard: &Heard| heard.words.iter().map(|word| word.start).filter(|start| *start > 0).min();
        let after = orders.partition_point(|heard| end(heard) <= aside[0].start);
        let is_inside = orders.get(after).is_some_and(|next| after == 0 || start(next) < Some(aside[0].start));
        let Some(heard) = orders.get_mut(if is_inside { after } else { after.saturating_sub(1) }) else { return };
        let is_its_own = heard.words.iter().any(|word| Some(word.start) == aside.last().map(|last| last.start));
        if let Some(doubt) =
            (heard.is_sure() && !is_its_own).then(|| remark::harm_in_brackets(listener, aside, heard)).flatten()
        {
            heard.doubts.push(doubt);
            heard.order = None;
        }
    }
}

/// "Claim Riga. Actually, claim Port instead."
fn is_replaced(listener: &Listener, previous: &Heard, sentence: &str, account: &Account) -> bool {
    let own = account.orders.first().filter(|_| account.is_sure()).and_then(|own| own.order.as_deref());
    own.zip(previous.order.as_deref()).is_some_and(|(own, previous)| {
        listener.correction(sentence, Some(own), &[previous], Distance::NextLine).is_some()
    })
}

fn sentences(words: &[Word]) -> impl Iterator<Item = Range<usize>> {
    words.split_inclusive(|word| word.stop.is_some()).scan(0, |start, sentence| {
        let range = *start..*start + sentence.len();
        *start = range.end;
        Some(range)
    })
}

/// "Storm Green's HQ! 20 henchmen." is one sentence, if with a comma it gives as many orders and leaves nothing over.
/// "Same for Dan" may give more.
fn as_one<'a>(listener: &Listener<'a>, words: &[Word<'a>], earlier: &Account, listed: bool) -> Option<Account<'a>> {
    if words.len() > LONGEST_SENTENCE || words.iter().any(|word| word.stop == Some('?')) {
        return None;
    }
    let mut joined = words.to_vec();
    for at in 1..joined.len() {
        if joined[at - 1].stop.take().is_some() {
            joined[at].gap = Some(Joint::Comma);
        }
    }
    let whole = account::of(listener, &joined, Setting { listed, ending: None, previous: None, text: None });
    let last = last_sentence(words)?;
    let has_as_many = whole.orders.len() == earlier.orders.len() && whole.orders() != earlier.orders();
    let has_more = whole.orders.len() > earlier.orders.len();
    let is_as_meant = if echo::is_echo(listener, last) {
        has_as_many || has_more
    } else {
        whole.orders.len() == earlier.orders.len()
    };
    (whole.is_sure() && whole.talk.is_empty() && is_as_meant).then_some(whole)
}
