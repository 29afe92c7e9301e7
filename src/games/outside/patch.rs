//! A file as its differences from an earlier one. Most of an engine's state is the same from turn to turn.
//!
//! A patch is a series of: a length, so many new bytes, another length, and where to copy so many from the earlier file.
//! The place is counted from the end of the last copy, which makes it small and alike. Numbers are LEB128.

/// The earlier file is indexed in blocks of this length.
const BLOCK: usize = 16;

/// `None` if the patch would be longer than `longest`.
pub fn between(old: &[u8], new: &[u8], longest: usize) -> Option<Vec<u8>> {
    let index = Index::of(old);
    let mut patch = Vec::new();
    // The patch covers `new` up to `done`, and its last copy ended at `copied` in `old`.
    let mut done = 0;
    let mut copied = 0;
    let mut at = 0;
    while let Some(block) = new.get(at..at + BLOCK) {
        if patch.len() + (at - done) > longest {
            return None;
        }
        // Most changes leave what follows in its place, and then a look-alike elsewhere would match for less long.
        let matches = |from: usize| old.get(from..from + BLOCK) == Some(block);
        let in_place = copied + (at - done);
        let mut from = if matches(in_place) { in_place } else { index.place_of(block) };
        if !matches(from) {
            at += 1;
            continue;
        }
        while at > done && from > 0 && old[from - 1] == new[at - 1] {
            at -= 1;
            from -= 1;
        }
        let length = shared_length(&old[from..], &new[at..]);
        write_step(&mut patch, &new[done..at], length, from as i64 - copied as i64);
        at += length;
        done = at;
        copied = from + length;
    }
    write_step(&mut patch, &new[done..], 0, 0);
    (patch.len() <= longest).then_some(patch)
}

/// `None` if the patch is damaged, or gives more than `longest` bytes. The result takes over the memory of `spare`,
/// since getting fresh memory takes longer than the patching.
pub fn apply(old: &[u8], mut patch: &[u8], longest: usize, spare: Vec<u8>) -> Option<Vec<u8>> {
    let mut new = spare;
    new.clear();
    new.reserve(old.len() + patch.len());
    let mut copied = 0usize;
    while !patch.is_empty() {
        let added = read_number(&mut patch)?;
        new.extend_from_slice(patch.split_off(..added)?);
        let length = read_number(&mut patch)?;
        let jump = read_number(&mut patch)?;
        let from = if jump % 2 == 0 { copied.checked_add(jump / 2) } else { copied.checked_sub(jump / 2) }?;
        copied = from.checked_add(length)?;
        new.extend_from_slice(old.get(from..copied)?);
        if new.len() > longest {
            return None;
        }
    }
    Some(new)
}

/// Where blocks may be, by their hash.
struct Index(Vec<u32>);

impl Index {
    fn of(bytes: &[u8]) -> Self {
        let mut index = Self(vec![0; (2 * bytes.len() / BLOCK).next_power_of_two()]);
        for (number, block) in bytes.chunks_exact(BLOCK).enumerate().rev() {
            let slot = index.slot(block);
            index.0[slot] = number as u32;
        }
        index
    }

    fn slot(&self, block: &[u8]) -> usize {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let number = block.first_chunk().map_or(0, |block| u128::from_le_bytes(*block));
        let folded = (number as u64).wrapping_mul(MIXER).rotate_left(32) ^ (number >> 64) as u64;
        let mixed = (folded ^ (folded >> 32)).wrapping_mul(MIXER);
        (mixed >> 32) as usize & (self.0.len() - 1)
    }

    fn place_of(&self, block: &[u8]) -> usize {
        self.0[self.slot(block)] as usize * BLOCK
    }
}

fn shared_length(one: &[u8], other: &[u8]) -> usize {
    const STRIDE: usize = 64;
    let whole = one.chunks_exact(STRIDE).zip(other.chunks_exact(STRIDE)).take_while(|(a, b)| a == b).count() * STRIDE;
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(a, b)| a == b).count()
}

fn write_step(patch: &mut Vec<u8>, added: &[u8], length: usize, jump: i64) {
    write_number(patch, added.len() as u64);
    patch.extend_from_slice(added);
    write_number(patch, length as u64);
    write_number(patch, jump.unsigned_abs() * 2 + u64::from(jump < 0));
}

fn write_number(patch: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        patch.push(number as u8 | 0x80);
        number >>= 7;
    }
    patch.push(number as u8);
}

fn read_number(patch: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = *patch.split_off_first()?;
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::engine::BotRng;

    #[test]
    fn a_few_edits_make_a_short_patch_that_gives_the_new_file() {
        let rng = &mut BotRng::seed_from_u64(1);
        for size in [0, 1, 15, 16, 17, 1000, 50_000] {
            let old: Vec<u8> = (0..size).map(|_| rng.random_range(b'a'..=b'h')).collect();
            let mut new = old.clone();
            new.rotate_left(size / 3);
            for _ in 0..10 {
                let at = rng.random_range(0..=new.len());
                let end = new.len().min(at + rng.random_range(0..9));
                new.splice(at..end, (0..rng.random_range(0..9)).map(|_| b'x'));
            }
            let patch = between(&old, &new, 600).unwrap();
            assert_eq!(apply(&old, &patch, new.len(), old.clone()), Some(new), "{size}");
        }
    }

    #[test]
    fn an_unrelated_file_gets_no_patch_and_a_damaged_patch_gives_no_file() {
        assert_eq!(between(&[1; 1000], &[2; 1000], 500), None);
        for patch in [&[9, 1][..], &[0, 5, 0], &[0, 1, 3], &[0xff; 12], &[0, 4, 0, 0, 4, 9, 0, 4, 9]] {
            assert_eq!(apply(b"abcd", patch, 10, Vec::new()), None, "{patch:?}");
        }
    }
}
