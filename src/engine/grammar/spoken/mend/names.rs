//! Works out the name that an order lacks, or says why the words in its place are none.

use std::ops::Range;

use super::{Doubt, Mender, missing, quoted};
use crate::engine::grammar::fold;
use crate::engine::grammar::pattern::Kind;
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{self, Link, Role, is_in};
use crate::engine::grammar::spoken::outline::Part;
use crate::engine::grammar::spoken::word::Word;
use crate::engine::words;

impl Mender<'_, '_> {
    /// Whether it has dealt with the part.
    pub(super) fn mend_name(&mut self, index: usize, part: &Part, previous: Option<&Heard>) -> bool {
        self.name_writer(index, part) || self.borrow_name(index, part, previous) || self.take_strangers(index, part)
    }

    /// The seat in "assassinate my own Lawyer".
    fn name_writer(&mut self, index: usize, part: &Part) -> bool {
        let is_own = self.fit.first_value.is_some_and(|first| {
            is_in("my our myown ourown", &self.words[first - 1].key) && self.words[first].role != Role::Number
        });
        let writer = self.listener.writer.filter(|_| is_own && part.name_kind() == Some("seat"));
        self.fit.args.extend(writer.map(|writer| (index, writer.into())));
        writer.is_some()
    }

    /// Takes the name that "it" stands for from the order before.
    fn borrow_name(&mut self, index: usize, part: &Part, previous: Option<&Heard>) -> bool {
        let previous =
            previous.filter(|previous| !part.repeats || previous.head.outline.entry != self.head.outline.entry);
        let (Some(previous), Some(kind)) = (previous, part.name_kind()) else { return false };
        let is_name = |(filled, _): &&(usize, String)| previous.head.outline.parts[*filled].name_kind().is_some();
        let suits = |(filled, name): &&(usize, String)| {
            previous.head.outline.parts[*filled].name_kind() == Some(kind)
                || self.listener.vocabulary.find(kind, name).is_some()
        };
        let is_new = |(_, name): &&(usize, String)| self.fit.args.iter().all(|(_, taken)| taken != name);
        let mut names: Vec<&(usize, String)> =
            previous.fit.args.iter().filter(is_name).filter(suits).filter(is_new).collect();
        // After "from Ashgate to Quarry", "there" is Quarry.
        if names.len() > 1 && self.fit.strays.iter().any(|at| self.words[*at].key == "there") {
            names.retain(|(filled, _)| previous.head.outline.parts[*filled].links.contains(&Link::To));
        }
        let strays: Vec<Role> = self.fit.strays.iter().map(|at| self.words[*at].role).collect();
        let ([(_, name)], [] | [Role::Pronoun] | [Role::Link(_), Role::Pronoun]) = (&names[..], &strays[..]) else {
            return false;
        };
        let is_own_link = |link: &Link| {
            let is_the_orders = matches!(link, Link::At | Link::To) || self.head.outline.links.contains(link);
            part.links.contains(link) || is_the_orders && part.links.is_empty()
        };
        // "her planet".
        let is_pointed_at = !strays.is_empty() || self.words.iter().any(|word| is_in("his her their", &word.key));
        // "Assassinate Blue's Captain and Hitman".
        let is_owned = previous.head.outline.entry == self.head.outline.entry
            && self.fit.args.len() == 1
            && self.words.iter().all(|word| word.role != Role::Article)
            && previous.words.iter().any(|word| word.owner().is_some_and(|owner| fold(owner) == fold(name)));
        // "My HQ is there" only says where it is.
        let only_states = self.words.iter().any(|word| word.role == Role::Be) && self.words[0].role == Role::Mine;
        if only_states
            || !is_pointed_at && !is_owned
            || strays.iter().any(|role| matches!(role, Role::Link(link) if !is_own_link(link)))
        {
            self.doubt(missing(part));
        }
        self.fit.strays.clear();
        self.fit.fitting += 1;
        self.fit.args.push((index, name.clone()));
        true
    }

    /// Takes the first strangers for a name that is misspelt, or is none.
    fn take_strangers(&mut self, index: usize, part: &Part) -> bool {
        let is_stranger = |at: &usize| matches!(self.words[*at].role, Role::Plain | Role::Did | Role::Followers);
        let Some(first) = self.fit.strays.iter().copied().find(is_stranger) else { return false };
        let run = (first..).take_while(|at| self.fit.strays.contains(at) && is_stranger(at)).take(3).count();
        let (noun, names) = match &part.kind {
            Some(Kind::Choice(choices)) => ("choice", choices.iter().map(|choice| choice.text.as_str()).collect()),
            _ => (
                part.name_kind().unwrap_or_default(),
                self.listener.vocabulary.names(part.name_kind().unwrap_or_default()),
            ),
        };
        let is_misplaced = names.iter().any(|name| fold(name) == self.words[first].key);
        if is_misplaced || names.is_empty() || !self.listener.may_search() {
            return false;
        }
        let typed = |length: usize| quoted(&self.words[first..first + length]);
        let slip = (1..=run).rev().find_map(|length| Some((length, likeliest(&typed(length), &names)?)));
        let Some((length, meant)) = slip else {
            let why = self.why_no_name(part, noun, first..first + run);
            self.doubts.push(Doubt { why: words::with_choices(why, names), advises: true });
            self.is_likely = false;
            return true;
        };
        self.doubts.push(Doubt { why: format!("No {noun} '{}'. Did you mean {meant}?", typed(length)), advises: true });
        self.fit.args.push((index, meant.into()));
        self.fit.fitting += 1;
        let is_its_link = |at: usize| at < first && matches!(self.words[at].role, Role::Link(_));
        self.fit.strays.retain(|at| !(first..first + length).contains(at) && !is_its_link(*at));
        true
    }

    /// Strangers are a wrong name only where they stand as one. "The cheapest suburb" and "one of blue's men" describe.
    fn why_no_name(&self, part: &Part, noun: &str, strangers: Range<usize>) -> String {
        let (before, typed) = (&self.words[..strangers.start], &self.words[strangers.clone()]);
        let is_small = |at: &usize| strangers.contains(at) || matches!(self.words[*at].role, Role::Link(_));
        let is_in_place = before.last().is_some_and(|last| match last.role {
            Role::Link(link) => part.takes(link) || part.links.is_empty() && link != Link::With,
            role => !matches!(role, Role::Article | Role::Mine),
        });
        let is_common = |word: &Word| {
            word.role != Role::Plain || self.listener.lexicon.has_word(&word.key) || is_in(english::WAYS, &word.key)
        };
        let is_described = !is_in_place
            || before.iter().rev().take(2).any(|word| word.role == Role::Article)
            || typed.iter().any(is_common)
            || !self.fit.strays.iter().all(is_small);
        let has_name = self.fit.args.iter().any(|(filled, _)| self.head.outline.parts[*filled].name_kind().is_some());
        let noun = if part.name_kind().is_some() { noun } else { &part.name };
        match typed {
            [seat, ..] if self.listener.is_seat(seat) && noun != "seat" => {
                format!("'{}' is a player, and this order needs the {noun}'s name.", seat.text)
            }
            [first, ..] if first.is_capitalised() || !is_described => format!("No {noun} '{}'.", quoted(typed)),
            _ if part.links.contains(&Link::From) && has_name => missing(part),
            _ => format!("It does not name the {noun}."),
        }
    }
}

/// The name that `typed` is a slip for, or the only one that it is a piece of.
fn likeliest<'n>(typed: &str, names: &[&'n str]) -> Option<&'n str> {
    let key = fold(typed);
    let mut holders = names.iter().filter(|name| {
        let name = fold(name);
        key.len() >= 3 && name.starts_with(&key) || key.len() >= 4 && name.ends_with(&key)
    });
    let only = holders.next().filter(|_| holders.next().is_none()).copied();
    words::nearest(typed, names.iter().copied()).or(only)
}
