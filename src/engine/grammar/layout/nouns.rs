//! "A raid on Port" may be news or a fear, as it is under "I'm expecting". In a message with no talk, it is an order.

use super::{Item, read};
use crate::engine::grammar::fold;
use crate::engine::grammar::spoken::Listener;
use crate::engine::words::is_in;

pub fn settle(listener: &Listener, items: &mut [Item]) {
    let is_quiet = |item: &Item| {
        item.is_empty()
            || item.said.is_faultless()
            || opens_with_a_noun(item) && item.said.prose.is_empty()
            || listener.is_formality(item.words())
    };
    if items.iter().any(opens_with_a_noun) && items.iter().all(is_quiet) {
        for item in items {
            if let Some(wish) = as_a_wish(listener, item) {
                item.said = wish.said;
            }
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
    let is_exclaimed = ["!", "?", "..", "…", ":("].iter().any(|mark| item.text.contains(mark));
    if only.suggestions.is_empty() || !opens_with_a_noun(item) || !item.is_plain() || is_exclaimed {
        return None;
    }
    let mut wish = read(listener, format!("I'd like {}", item.words()));
    wish.said.attempts.iter_mut().for_each(|attempt| attempt.text = attempt.text.replacen("I'd like ", "", 1));
    (wish.said.is_faultless() && wish.said.free_text.is_none() && wish.orders() == only.suggestions).then_some(wish)
}
