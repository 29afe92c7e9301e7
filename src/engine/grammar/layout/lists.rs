//! Makes one list of "place 2A3, then place 2B3".

use super::Item;
use crate::engine::grammar::fold;
use crate::engine::grammar::reading::{Attempt, Sequence};
use crate::engine::grammar::spoken::Listener;
use crate::engine::words::is_in;

const GOING_ON: &str = "then next also too plus after finally lastly spare spares backup backups";
const CORRECTING: &str = "sorry oops no actually wait instead rather";
/// A longer list is not added to.
const LONGEST: usize = 200;

/// A line in the game's syntax is left to the game, which may refuse a second list.
pub fn settle(listener: &Listener, items: &mut [Item]) {
    if !listener.lists_names() {
        return;
    }
    let mut last: Option<&mut Attempt> = None;
    for item in items {
        if item.said.attempts.is_empty() {
            continue;
        }
        let keys: Vec<String> = item.words().split(' ').take(LONGEST).map(fold).collect();
        let goes_on = item.said.is_spoken && keys.iter().any(|key| is_in(GOING_ON, key));
        let said = &mut item.said;
        if !keys.iter().any(|key| is_in(CORRECTING, key)) {
            said.attempts.dedup_by(|next, earlier| joins(listener, earlier, next));
            if let (Some(earlier), Some(next)) = (last.as_deref_mut().filter(|_| goes_on), said.attempts.first())
                && joins(listener, earlier, next)
            {
                said.attempts.remove(0);
            }
        }
        last = said.attempts.last_mut().or(last);
    }
}

fn joins(listener: &Listener, earlier: &mut Attempt, next: &Attempt) -> bool {
    let (Ok(first), Ok(second)) = (&earlier.order, &next.order) else { return false };
    let Some((verb, names)) = second.split_once(' ') else { return false };
    let is_new = || names.split(' ').all(|name| first.split(' ').all(|listed| listed != name));
    let says = |attempt: &Attempt, keys| attempt.text.split(' ').take(LONGEST).any(|word| is_in(keys, &fold(word)));
    let is_joined = first.split(' ').next() == Some(verb)
        && first.len() <= LONGEST
        && !says(earlier, "last spare spares backup backups")
        && !says(next, "first")
        && matches!(next.sequence, Sequence::AsWritten | Sequence::Next | Sequence::Last)
        && listener.is_a_list(first)
        && is_new();
    if is_joined {
        earlier.order = Ok(format!("{first} {names}"));
        if earlier.text != next.text {
            earlier.text.extend([", ", &next.text]);
        }
    }
    is_joined
}
