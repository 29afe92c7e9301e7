//! Puts a sentence's orders in the sequence that their own words give them: "attack Bob, but declare war first".

use super::Account;
use crate::engine::grammar::reading::Sequence;
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::Joint;
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::sequence;

fn is_a_step(heard: &Heard) -> bool {
    heard.joint == Some(Joint::Then)
}

pub fn arrange(account: &mut Account) {
    let orders = &mut account.orders;
    let is_marked = |heard: &Heard| matches!(heard.sequence, Sequence::First | Sequence::Earlier);
    let Some(marked) = orders.iter().position(is_marked) else { return };
    let rank = orders[marked].sequence;
    let in_a_row = orders[marked + 1..].iter().take_while(|heard| !is_a_step(heard)).count();
    let has_steps = marked + 1 + in_a_row < orders.len();
    // "First" covers the rest of "first launder and bribe", and the whole of "launder and bribe first".
    let (start, end) = match sequence::is_ranked_at_its_end(&orders[marked]) {
        true => ((0..=marked).rfind(|at| orders[*at].joint != Some(Joint::And)).unwrap_or(0), marked + 1),
        false => (marked, marked + 1 + in_a_row),
    };
    let is_in_place = start == 0 || orders[start].joint < Some(Joint::But) && has_steps && rank == Sequence::First;
    let is_unclear = match is_in_place {
        true => has_steps && rank == Sequence::Earlier,
        false => start > 1 || has_steps || is_one_list(&orders[0], &orders[start]),
    };
    let rank = if start == 0 && !has_steps { rank } else { Sequence::AsWritten };
    orders[start..end].iter_mut().for_each(|heard| heard.sequence = rank);
    if !is_in_place {
        orders[..end].rotate_left(start);
    }
    if is_unclear {
        account.doubts.push(Doubt::new("It is unclear what comes first."));
        account.is_partial |= has_steps;
    }
}

/// "Place 2A3, but place 2B3 first".
fn is_one_list(one: &Heard, other: &Heard) -> bool {
    one.head.outline.entry == other.head.outline.entry && one.head.outline.has_list()
}
