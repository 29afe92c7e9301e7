//! Moves an order that was said to come before the one above it, and drops one that was only said again.

use crate::engine::grammar::reading::{Attempt, Sequence};

/// An order is said again within so many.
const NEAR: usize = 8;

pub fn arranged(attempts: Vec<Attempt>) -> Vec<Attempt> {
    let mut all: Vec<Attempt> = Vec::with_capacity(attempts.len());
    let mut front = 0;
    let mut is_one_order = true;
    for attempt in attempts {
        let is_said = || all.iter().rev().take(NEAR).any(|earlier| earlier.order == attempt.order);
        match attempt.sequence {
            Sequence::Restated if is_said() => {}
            Sequence::Earlier if is_one_order && all.len() - front <= NEAR => {
                all.insert(front, attempt);
                front += 1;
            }
            Sequence::Earlier => {
                let why = "It is unclear which orders this comes before. Write them all in the order that you want.";
                all.push(Attempt::faulty(attempt.text, why, Vec::new()));
            }
            _ => {
                is_one_order &= front == 0 && all.last().is_none_or(|last| last.order == attempt.order);
                all.push(attempt);
            }
        }
    }
    all
}
