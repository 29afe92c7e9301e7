//! Puts a list's names in the sequence that their ranks give them.

use std::ops::Range;

use super::marks::{Mark, Rank};

/// Names that no pause parts, and what is said of their place.
#[derive(Default)]
struct Group {
    names: Vec<Range<usize>>,
    rank: Option<Rank>,
    /// Its rank came after its names.
    is_closed: bool,
}

fn groups(marks: &[Mark]) -> Option<Vec<Group>> {
    let (mut groups, mut open) = (Vec::new(), Group::default());
    for mark in marks {
        match mark {
            Mark::Name(name) => open.names.push(name.clone()),
            Mark::Pause if !open.names.is_empty() => groups.push(std::mem::take(&mut open)),
            Mark::Rank(rank) if open.names.is_empty() => (*open.rank.get_or_insert(*rank) == *rank).then_some(())?,
            Mark::Rank(rank) if open.rank.is_some() => {
                groups.push(std::mem::replace(&mut open, Group { rank: Some(*rank), ..Group::default() }));
            }
            Mark::Rank(rank) if open.names.len() > 1 && *rank != Rank::End => return None,
            Mark::Rank(rank) => groups.push(Group { rank: Some(*rank), is_closed: true, ..std::mem::take(&mut open) }),
            _ => {}
        }
    }
    // A rank that is left over was said of some name that was not given.
    (open.rank.is_none() || !open.names.is_empty()).then_some(())?;
    groups.extend(Some(open).filter(|open| !open.names.is_empty()));
    Some(groups)
}

/// The names, best first, unless their ranks leave that in doubt.
pub fn ranked(marks: &[Mark]) -> Option<Vec<Range<usize>>> {
    let (mut all, mut placed, mut end) = (Vec::new(), Vec::new(), Vec::<Group>::new());
    for group in groups(marks)? {
        match group.rank {
            Some(Rank::Nth(nth)) => placed.push((nth as usize, group)),
            // "Spares: 2B3, 2C3".
            None if end.last().is_none_or(|spare| spare.is_closed) => all.push(group),
            _ => end.push(group),
        }
    }
    // "Place 2A3 and 2B3 first" may be said of both.
    if let ([(_, only)], Some(other)) = (&placed[..], all.last())
        && only.is_closed
        && other.names[0].start < only.names[0].start
    {
        return None;
    }
    placed.sort_by_key(|(nth, _)| *nth);
    placed.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(())?;
    for (nth, group) in placed {
        all.insert(nth.checked_sub(1).filter(|at| *at <= all.len())?, group);
    }
    Some(all.into_iter().chain(end).flat_map(|group| group.names).collect())
}
