//! Which seat a name means, in full or cut short.

use std::collections::BTreeSet;

use super::words::{Word, is_in};
use crate::engine::grammar::fold;
use crate::engine::{Seat, Table, words};

const SHORTEST_FORM: usize = 3;
const MOST_WORDS: usize = 4;
/// These are words first, whoever's name they may start.
const COMMON: &str = "the him her his you for now and not one all out who any them that this yes but can may will \
    with some someone man guy town mafia scum wolf";

pub enum Naming {
    /// With how many words it took.
    Sure(Seat, usize),
    Several(Vec<Seat>),
    /// It looks like a slip for this one.
    Near(Seat),
    Nobody,
}

struct Name {
    seat: Seat,
    key: String,
    /// Such as "dark" and "wolf" of `DarkWolf_99`.
    parts: Vec<String>,
    is_playing: bool,
}

pub struct Roster(Vec<Name>);

impl Roster {
    pub fn new(table: &dyn Table, aliases: &[(String, Seat)]) -> Self {
        let playing = table.step().awaiting;
        let seats = table.seats();
        let own = seats.iter().map(|seat| (seat.as_str(), seat));
        let sides = seats.iter().filter_map(|seat| Some((table.side(seat)?, seat)));
        let all = own.chain(sides).chain(aliases.iter().map(|(alias, seat)| (alias.as_str(), seat)));
        let name = |(name, seat): (&str, &Seat)| Name {
            seat: seat.clone(),
            key: fold(name),
            parts: parts(name),
            is_playing: playing.contains(seat),
        };
        Self(all.map(name).collect())
    }

    pub fn knows(&self, key: &str) -> bool {
        self.0.iter().any(|name| name.key == key)
    }

    /// The seat that the words open with. A short form must be all of the first `named` of them.
    pub fn find(&self, words: &[Word], named: usize) -> Naming {
        let key = |taken: usize| words[..taken].iter().map(|word| word.key.as_str()).collect::<String>();
        let whole = |taken| self.those(taken, |name| name.key == key(taken));
        if let Some(naming) = (1..=words.len().min(MOST_WORDS)).rev().find_map(whole) {
            return naming;
        }
        let Some(first) = words.first().filter(|word| !is_in(COMMON, &word.key) || named > 1) else {
            return Naming::Nobody;
        };
        let shortens = |short: &str, name: &Name| {
            name.is_playing && (name.key.starts_with(short) || name.parts.iter().any(|part| part == short))
        };
        let short = key(named);
        match self.those(named, |name| !short.is_empty() && shortens(&short, name)) {
            Some(Naming::Sure(seat, _)) if short.chars().count() < SHORTEST_FORM => return Naming::Near(seat),
            Some(naming) => return naming,
            None if is_in(COMMON, &first.key) => return Naming::Nobody,
            None => {}
        }
        let playing = || self.0.iter().filter(|name| name.is_playing);
        let slip = |typed: &str| words::nearest(typed, playing().map(|name| name.key.as_str()));
        let meant = slip(&short).or_else(|| slip(&first.key));
        let is_long_enough = first.key.chars().count() >= SHORTEST_FORM;
        let is_near = |name: &&Name| Some(&*name.key) == meant || is_long_enough && shortens(&first.key, name);
        playing().find(is_near).map_or(Naming::Nobody, |name| Naming::Near(name.seat.clone()))
    }

    fn those(&self, taken: usize, fits: impl Fn(&Name) -> bool) -> Option<Naming> {
        let mut seats: BTreeSet<Seat> = self.0.iter().filter(|name| fits(name)).map(|name| name.seat.clone()).collect();
        match seats.len() {
            0 | 1 => seats.pop_first().map(|seat| Naming::Sure(seat, taken)),
            _ => Some(Naming::Several(seats.into_iter().collect())),
        }
    }
}

fn parts(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
    }
    spaced.split_whitespace().map(fold).collect()
}
