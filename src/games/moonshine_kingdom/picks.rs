//! Picks, shuffles and the morning's dice (13).

use super::jobs::Job;
use crate::engine::Dice;

pub const FACES: u32 = 6;

/// Takes one item out. A pick from one item rolls nothing.
pub fn pick<T>(items: &mut Vec<T>, roll: impl FnOnce(u32) -> u32) -> Option<T> {
    match items.len() {
        0 | 1 => items.pop(),
        left => Some(items.remove(roll(left as u32) as usize - 1)),
    }
}

/// Picks up to `most` items. `roll` is given the number of the pick, and the faces of its die.
pub fn picks<T>(items: &mut Vec<T>, most: usize, mut roll: impl FnMut(usize, u32) -> u32) -> Vec<T> {
    (1..=most).map_while(|number| pick(items, |faces| roll(number, faces))).collect()
}

pub fn shuffled_deck(mut jobs: Vec<Job>, dice: &mut Dice) -> Vec<Job> {
    jobs.sort();
    picks(&mut jobs, usize::MAX, |number, faces| dice.roll_secretly(format!("deck.{number}"), faces))
}

pub fn mash(dice: &mut Dice) -> u32 {
    dice.roll("mash", FACES)
}

pub fn pool(seats: usize, dice: &mut Dice) -> Vec<u32> {
    let mut pool: Vec<u32> = (1..=seats + 1).map(|number| dice.roll(format!("pool.{number}"), FACES)).collect();
    pool.sort_unstable();
    pool
}
