//! Keeps an order from being filed when a line further down corrects it or takes it back.

use super::Item;
use crate::engine::grammar::spoken::Listener;

/// A correction is of one of the last so many orders.
const REACH: usize = 8;

pub fn settle(listener: &Listener, items: &mut [Item]) {
    // The item and the attempt of each order so far.
    let mut filed: Vec<(usize, usize)> = Vec::new();
    for at in 0..items.len() {
        let start = filed.len().saturating_sub(REACH);
        if let Some(corrected) = correct(listener, items, at, &filed[start..]) {
            filed.remove(start + corrected);
        }
        let attempts = items[at].said.attempts.iter().enumerate();
        filed.extend(attempts.filter(|(_, attempt)| attempt.order.is_ok()).map(|(index, _)| (at, index)));
    }
}

/// Which of `filed` the item at `at` corrected.
fn correct(listener: &Listener, items: &mut [Item], at: usize, filed: &[(usize, usize)]) -> Option<usize> {
    let item = &items[at];
    let follows = filed.last()?.0 + 1 == at;
    let own = item.orders();
    let is_in_syntax = !own.is_empty() && !item.said.is_spoken;
    if is_in_syntax || item.said.free_text.is_some() || !item.is_plain() {
        return None;
    }
    let order = |(item, attempt): &(usize, usize)| items[*item].said.attempts[*attempt].order.as_deref().ok();
    let earlier: Vec<&str> = filed.iter().filter_map(order).collect();
    let correction = listener.correction(item.words(), own.first().map(String::as_str), &earlier, follows)?;
    let words = item.words().trim_end_matches(['.', '!']);
    let why = match &correction.mended {
        Some(mended) => format!("'{words}' seems to change it. Did you mean {mended}?"),
        None if own.is_empty() => format!("'{words}' seems to change it or take it back. Write it as you want it."),
        None => format!("'{words}' seems to replace it. If you want both, send it again."),
    };
    if own.is_empty() {
        items[at].empty();
    }
    let (item, attempt) = filed[correction.target];
    let attempt = &mut items[item].said.attempts[attempt];
    attempt.order = Err(why);
    attempt.suggestions.extend(correction.mended);
    Some(correction.target)
}
