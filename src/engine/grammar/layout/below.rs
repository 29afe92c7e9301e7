//! Gives each line its effect on the order above it.

use super::{Item, read};
use crate::engine::grammar::spoken::{Listener, Sequel};

/// An order goes on over at most this many lines.
const MOST_LINES: usize = 8;

pub fn settle(listener: &Listener, items: &mut [Item]) {
    let mut last = None;
    for at in 0..items.len() {
        let (before, [item, rest @ ..]) = items.split_at_mut(at) else { break };
        let above = last.filter(|last| at - last <= MOST_LINES).and_then(|last| before.get_mut(last));
        if !above.is_some_and(|above| absorbs(listener, above, item, rest)) {
            last = item.said.has_attempts().then_some(at);
        }
    }
}

/// Whether `item` became a part of the order above it.
fn absorbs(listener: &Listener, above: &mut Item, item: &mut Item, rest: &mut [Item]) -> bool {
    let is_spent = item.said.attempts.is_empty() && item.said.prose.is_empty();
    let may_join = !item.opens_paragraph && above.is_plain() && item.is_plain() && above.said.free_text.is_none();
    let heads_next = item.text.ends_with([':', ',']) && rest.first().is_some_and(|next| next.said.has_order());
    if item.said.has_order() || is_spent || heads_next || !may_join {
        return false;
    }
    let joined =
        |joint: &str| read(listener, format!("{}{joint}{}", above.text.trim_end_matches(['.', ',']), item.words()));
    let follows_comma = above.text.ends_with(',') && !item.is_listed() && item.text.starts_with(char::is_lowercase);
    let sequel = listener.sequel(item.words()).map(|sequel| match sequel {
        Sequel::MayAdd if follows_comma => Sequel::GoesOn,
        sequel => sequel,
    });
    // A line in the game's syntax is whole as it stands, so that another belongs to it is only a guess.
    let is_one_sentence = matches!(sequel, Some(Sequel::GoesOn)) && (above.said.is_spoken || follows_comma);
    let whole = match sequel {
        Some(Sequel::Qualifies(why)) => {
            // A standing order has its condition in it.
            let Some(whole) = Some(joined(" ")).filter(|whole| whole.said.is_faultless()) else {
                return withdraw(above, item, &why, above.orders());
            };
            Some(whole)
        }
        Some(Sequel::Choice(why)) => {
            let Some(whole) = Some(joined(" ")).filter(|whole| adds_a_part(above, whole)) else {
                let next = rest.first_mut().filter(|next| next.said.has_order() && !item.words().contains(' '));
                next.into_iter().for_each(|next| next.doubt(&why, Vec::new()));
                return withdraw(above, item, &why, Vec::new());
            };
            Some(whole)
        }
        Some(Sequel::GoesOn) => {
            let whole = joined(if follows_comma { ", " } else { " " });
            (whole.said.has_attempts() && whole.said.prose.is_empty()).then_some(whole)
        }
        Some(Sequel::MayAdd) if !may_head(item, rest) => Some(joined(", ")).filter(|whole| adds_a_part(above, whole)),
        Some(Sequel::Refers) => Some(joined(". ")).filter(|whole| adds_an_order(above, whole)),
        Some(Sequel::MayAdd) | None => None,
    };
    match whole {
        Some(whole) if above.said.is_faultless() && !is_one_sentence && adds_a_part(above, &whole) => {
            return withdraw(above, item, "An order's parts go on one line.", whole.orders());
        }
        Some(whole) => (above.text, above.said) = (whole.text, whole.said),
        None if above.said.is_list && item.is_listed() => {
            return withdraw(above, item, &format!("'{}' is unclear here.", item.words()), Vec::new());
        }
        None => return false,
    }
    item.empty();
    true
}

/// "Day 3" between two orders may go with either.
fn may_head(item: &Item, rest: &[Item]) -> bool {
    let heads_next = rest.first().is_some_and(|next| !next.opens_paragraph && next.said.has_order());
    heads_next && !item.is_listed() && item.words().starts_with(char::is_uppercase)
}

/// Whether the two lines give what the first was meant to, with more to it or more often.
fn adds_a_part(above: &Item, whole: &Item) -> bool {
    let (mut before, mut after) = (above.orders(), whole.orders());
    let is_changed = before != after;
    before.dedup();
    after.dedup();
    whole.said.is_faultless() && is_changed && (after == before || after.len() == above.said.attempts.len())
}

fn adds_an_order(above: &Item, whole: &Item) -> bool {
    let (before, after) = (above.orders(), whole.orders());
    whole.said.is_faultless() && after.len() > before.len() && after.starts_with(&before)
}

fn withdraw(above: &mut Item, item: &mut Item, why: &str, suggestions: Vec<String>) -> bool {
    above.text = format!("{} / {}", above.text, item.text).into();
    above.doubt(why, suggestions);
    item.empty();
    true
}
