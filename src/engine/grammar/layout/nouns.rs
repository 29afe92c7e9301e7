//! "A raid on Port" may be news or a fear, as it is under "I'm expecting". With no talk beside it, it is an order.

use super::{Item, read};
use crate::engine::grammar::fold;
use crate::engine::grammar::spoken::Listener;
use crate::engine::words::is_in;

pub fn settle(listener: &Listener, items: &mut [Item]) {
    let is_quiet = |item: &Item| item.is_empty() || item.said.is_faultless() || listener.is_formality(item.words());
    for at in 0..items.len() {
        let (above, [item, below @ ..]) = items.split_at_mut(at) else { break };
        let Some(wish) = as_a_wish(listener, item) else { continue };
        let is_like_it = |next: &Item| next.opens_paragraph || is_quiet(next) || opens_with_a_noun(next);
        if above.last().is_none_or(is_quiet) && below.first().is_none_or(is_like_it) {
            item.said = wish.said;
        }
    }
}

fn opens_with_a_noun(item: &Item) -> bool {
    let mut words = item.words().split(' ').take(3).map(fold);
    words.find(|word| !is_in("just only then and also next up finally", word)).is_some_and(|it| is_in("a an", &it))
}

/// The line as a wish, if that gives just the orders which it would have had for a suggestion.
fn as_a_wish(listener: &Listener, item: &Item) -> Option<Item<'static>> {
    let ([only], []) = (&item.said.attempts[..], &item.said.prose[..]) else { return None };
    if only.suggestions.is_empty() || !opens_with_a_noun(item) || !item.is_plain() || item.text.contains(['!', '?']) {
        return None;
    }
    let mut wish = read(listener, format!("I'd like {}", item.words()));
    wish.said.attempts.iter_mut().for_each(|attempt| attempt.text = attempt.text.replacen("I'd like ", "", 1));
    (wish.said.is_faultless() && wish.said.free_text.is_none() && wish.orders() == only.suggestions).then_some(wish)
}
