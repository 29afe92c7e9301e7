//! A line that has second thoughts about an order further up: "Sorry, make that Port", "forget the raid".
//!
//! A remark on the orders can have the same words ("that should be 12 Funds"), so each shape is matched whole.

mod cancel;
mod change;

use super::english::{Joint, Role, is_in};
use super::outline::Outline;
use super::word::{self, Word};
use super::{LONGEST_SENTENCE, Listener};
use crate::engine::grammar::{Parsed, fold};

const OPENERS: &str =
    "actually no nope wait oops whoops sorry correction edit onreflection onsecondthought onsecondthoughts";
const CANCELLING: &str = "cancel forget scratch scrap drop skip ignore remove delete disregard";
const REPLACING: &str = "makeit makethat meant imean";
/// A line with one of these is about another message.
const MAIL: &str = "mail email message post earlier previous previously old";

/// What a line does to earlier orders.
pub struct Correction {
    /// Their places among those that were given.
    pub targets: Vec<usize>,
    /// The order as it was probably meant.
    pub mended: Option<String>,
}

/// How far a line is below the last order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    NextLine,
    SameParagraph,
    Far,
}

struct Line<'s, 'a> {
    listener: &'s Listener<'a>,
    words: Vec<Word<'s>>,
    /// The orders above it, the nearest last.
    earlier: Vec<Parsed<'a>>,
    distance: Distance,
}

impl Listener<'_> {
    /// `own` is the order that the line gives, if any.
    pub fn correction(
        &self,
        line: &str,
        own: Option<&str>,
        earlier: &[&str],
        distance: Distance,
    ) -> Option<Correction> {
        let words = self.split(line);
        let is_elsewhere = |word: &Word| is_in(MAIL, &word.key) || word.is_of_another_time();
        if words.len() > LONGEST_SENTENCE
            || words.iter().take_while(|word| word.joint() != Some(Joint::If)).any(is_elsewhere)
            || !words.iter().any(may_correct)
        {
            return None;
        }
        let parse = |order: &str| self.grammar.matching(order, self.vocabulary);
        let earlier = earlier.iter().map(|order| parse(order)).collect::<Option<_>>()?;
        let line = Some(Line { listener: self, words, earlier, distance }).filter(|line| !line.is_to_a_rival())?;
        let whole = |targets: Vec<usize>| Correction { targets, mended: None };
        if let Some(own) = own {
            return line.replaced_by(&parse(own)?).map(|target| whole(vec![target]));
        }
        let changed = || line.changed().map(|target| Correction { targets: vec![target], mended: line.mended(target) });
        let taken_back = || {
            line.last()
                .filter(|_| (distance == Distance::NextLine || line.has("last")) && line.takes_back())
                .map(|last| whole(vec![last]))
        };
        line.clauses().find_map(|clause| line.cancelled(clause)).map(whole).or_else(changed).or_else(taken_back)
    }
}

/// Most lines have no such word, and cost no more.
fn may_correct(word: &Word) -> bool {
    let others = "instead insteadof ratherthan not mind depends only onlyif leave off recounted miscounted";
    word.role == Role::Retracts || [OPENERS, CANCELLING, REPLACING, others].iter().any(|keys| is_in(keys, &word.key))
}

impl<'s> Line<'s, '_> {
    fn has(&self, keys: &str) -> bool {
        word::has(&self.words, keys)
    }

    fn has_pair(&self, first: &str, second: &str) -> bool {
        word::has_pair(&self.words, first, second)
    }

    fn last(&self) -> Option<usize> {
        self.earlier.len().checked_sub(1)
    }

    fn clauses(&self) -> impl Iterator<Item = &[Word<'s>]> {
        self.words.chunk_by(|last, next| last.stop.is_none() && next.follows_on() && next.joint() != Some(Joint::If))
    }

    /// "Blue, forget Ashby".
    fn is_to_a_rival(&self) -> bool {
        matches!(&self.words[..], [seat, next, ..]
            if self.listener.is_seat(seat) && !next.follows_on() && next.key != "not")
    }

    fn thinks_again(&self) -> bool {
        let first = &self.words[0];
        let is_set_off = self.words.get(1).is_some_and(|next| !next.follows_on()) || first.stop.is_some();
        is_in(OPENERS, &first.key) && (is_set_off || !is_in("no sorry wait", &first.key))
            || first.role == Role::Retracts
            || self.has_pair("my", "mind")
    }

    fn outline(&self, order: &Parsed) -> Option<&Outline> {
        let entry = self.listener.grammar.entries.iter().position(|entry| entry.form.id == order.form)?;
        self.listener.lexicon.outlines.iter().find(|outline| outline.entry == entry)
    }
}

fn holds(order: &Parsed, value: &str) -> bool {
    order.args().any(|(_, held)| fold(held) == fold(value))
}
