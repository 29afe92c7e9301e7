//! Puts a message's orders in the sequence that their own words give them.

use super::Item;
use crate::engine::grammar::reading::{Attempt, Sequence};
use crate::engine::grammar::spoken::Listener;

/// An order is mentioned again within so many.
const NEAR: usize = 8;

/// "Then attack Bob" under "Tomorrow I declare war" may be for tomorrow too.
pub fn settle(listener: &Listener, items: &mut [Item]) {
    let mut follows_plan = false;
    for at in 1..items.len() {
        let ([.., above], [item, ..]) = items.split_at_mut(at) else { break };
        let goes_on =
            item.said.is_spoken && item.said.has_order() && !item.opens_paragraph && listener.goes_on(item.words());
        follows_plan =
            goes_on && (follows_plan || above.said.attempts.is_empty() && listener.is_for_another_turn(above.words()));
        if follows_plan {
            item.doubt("It goes on from talk of another turn, so it may not be for now.", item.orders());
        } else if goes_on && above.text.ends_with('?') && item.words().starts_with("Then ") {
            item.doubt("It goes on from a question, and an order cannot have a condition.", item.orders());
        }
    }
}

pub fn arranged(attempts: Vec<Attempt>) -> Vec<Attempt> {
    let (mut first, mut all, mut last) = (Vec::new(), Vec::<Attempt>::new(), Vec::new());
    // "Extort first. Then bribe." says nothing of the orders above it.
    let last_step = attempts.iter().rposition(|attempt| attempt.sequence == Sequence::Next);
    for (at, attempt) in attempts.into_iter().enumerate() {
        let mention = mention(&all, &attempt);
        match attempt.sequence {
            Sequence::Restated if mention.is_some() => {}
            Sequence::Postponed => {
                let earlier = mention.map(|at| all.remove(at));
                all.push(earlier.unwrap_or(attempt));
            }
            Sequence::First if last_step < Some(at) => first.push(mention.map_or(attempt, |at| all.remove(at))),
            Sequence::Earlier if is_one_order(&all) => first.push(attempt),
            Sequence::Earlier => {
                let why = "It is unclear which orders this comes before. Write them all in the order that you want.";
                all.push(Attempt::faulty(attempt.text, why, Vec::new()));
            }
            Sequence::Last => last.push(attempt),
            _ => all.push(attempt),
        }
    }
    first.into_iter().chain(all).chain(last).collect()
}

/// The place of the order that an attempt names again, perhaps with fewer of its parts.
fn mention(attempts: &[Attempt], attempt: &Attempt) -> Option<usize> {
    let order = attempt.order.as_deref().ok()?;
    let is_named =
        |earlier: &str| earlier.strip_prefix(order).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    (0..attempts.len()).rev().take(NEAR).find(|at| attempts[*at].order.as_deref().is_ok_and(is_named))
}

fn is_one_order(attempts: &[Attempt]) -> bool {
    attempts.len() <= NEAR && attempts.windows(2).all(|pair| pair[0].order == pair[1].order)
}
