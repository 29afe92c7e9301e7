//! A line that has second thoughts about an order further up: "Sorry, make that Port", "forget the raid".

use super::english::{self, Joint, Role, is_in};
use super::word::Word;
use super::{LONGEST_SENTENCE, Listener, remark, values};
use crate::engine::grammar::{Parsed, fold};

const OPENERS: &str = "actually no nope wait oops whoops sorry correction edit onsecondthought onsecondthoughts";
const CANCELLING: &str = "cancel forget scratch scrap drop skip ignore remove delete disregard leave";
/// A line with one of these is about another message.
const MAIL: &str = "mail email message post earlier previous previously";

/// What a line does to an earlier order.
pub struct Correction {
    /// Its place among those that were given.
    pub target: usize,
    /// The order as it was probably meant.
    pub mended: Option<String>,
}

/// A name or a number, in canonical form.
struct Value {
    text: String,
    /// It follows "not" or "instead of".
    is_rejected: bool,
}

struct Line<'s, 'a> {
    listener: &'s Listener<'a>,
    words: Vec<Word<'s>>,
    /// The orders above it, the nearest last.
    earlier: Vec<Parsed<'a>>,
}

impl<'a> Listener<'a> {
    /// `own` is the order that the line gives, if any. `follows` says that the last of `earlier` is on the line above.
    pub fn correction(&self, line: &str, own: Option<&str>, earlier: &[&str], follows: bool) -> Option<Correction> {
        let words = self.split(line);
        let is_elsewhere = |word: &Word| is_in(MAIL, &word.key) || word.is_of_another_time() || word.stop == Some('?');
        if words.len() > LONGEST_SENTENCE || words.iter().any(is_elsewhere) || !words.iter().any(may_correct) {
            return None;
        }
        let earlier =
            earlier.iter().map(|order| self.grammar.matching(order, self.vocabulary)).collect::<Option<_>>()?;
        let line = Line { listener: self, words, earlier };
        let target = match own {
            Some(own) => line.replaced_by(&self.grammar.matching(own, self.vocabulary)?),
            None => line.cancelled().or_else(|| line.changed()).or_else(|| line.taken_back().filter(|_| follows)),
        }?;
        Some(Correction { target, mended: own.is_none().then(|| line.mended(target)).flatten() })
    }
}

/// Most lines have no such word, and cost no more.
fn may_correct(word: &Word) -> bool {
    word.role == Role::Retracts
        || word.role == Role::Number
        || [
            OPENERS,
            CANCELLING,
            "instead insteadof ratherthan not meant should makeit typo mind reflection depends only",
        ]
        .iter()
        .any(|keys| is_in(keys, &word.key))
}

impl Line<'_, '_> {
    fn has(&self, keys: &str) -> bool {
        self.words.iter().any(|word| is_in(keys, &word.key))
    }

    fn has_pair(&self, first: &str, second: &str) -> bool {
        self.words.windows(2).any(|pair| is_in(first, &pair[0].key) && is_in(second, &pair[1].key))
    }

    fn last(&self) -> Option<usize> {
        self.earlier.len().checked_sub(1)
    }

    fn thinks_again(&self) -> bool {
        let is_set_off = self.words.get(1).is_some_and(|next| !next.follows_on()) || self.words[0].stop.is_some();
        let first = &self.words[0];
        is_in(OPENERS, &first.key) && (is_set_off || !is_in("no sorry wait", &first.key))
            || first.role == Role::Retracts
            || self.has("reflection typo")
            || self.has_pair("my", "mind")
    }

    /// For a line with an order of its own: "Actually, claim Port instead".
    fn replaced_by(&self, own: &Parsed) -> Option<usize> {
        let has_reason =
            self.words.iter().any(|word| matches!(word.role, Role::Did | Role::Be | Role::Joint(Joint::So)));
        let of_its_kind = || self.earlier.iter().rposition(|order| order.form == own.form);
        let is_sorry = self.words[0].key == "sorry";
        match (self.thinks_again(), self.has("instead")) {
            _ if self.has("also too aswell another again forgot") => None,
            _ if self.has("insteadof ratherthan") => {
                self.rejected().or_else(|| self.named_by_verb("insteadof ratherthan"))
            }
            (true, true) => of_its_kind().or(self.last()),
            (true, false) if !is_sorry && !has_reason => of_its_kind(),
            (false, true) if !has_reason => of_its_kind(),
            _ => None,
        }
    }

    /// "Forget the raid", "the move depends on the trade".
    fn cancelled(&self) -> Option<usize> {
        let is_denied = self.has_pair("not never", CANCELLING);
        let depends = || {
            let at = self.words.iter().position(|word| word.key == "depends")?;
            self.order_named(&self.words[..at])
        };
        let limited = || self.named_by_verb("only").filter(|_| self.has("if unless"));
        self.named_by_verb(CANCELLING).filter(|_| !is_denied).or_else(depends).or_else(limited)
    }

    /// The order that is named by its verb, soon after one of `keys`.
    fn named_by_verb(&self, keys: &str) -> Option<usize> {
        let at = self.words.iter().position(|word| is_in(keys, &word.key))?;
        self.order_named(self.words[at + 1..].chunk_by(|last, next| next.follows_on() && last.stop.is_none()).next()?)
    }

    fn order_named(&self, words: &[Word]) -> Option<usize> {
        let entries = &self.listener.grammar.entries;
        let is_its_verb = |order: &Parsed, word: &Word| {
            let entry = entries.iter().position(|entry| entry.form.id == order.form);
            let stems = english::stems(&word.key);
            entry.is_some_and(|entry| stems.iter().any(|(stem, _)| self.listener.lexicon.is_verb_of(stem, entry)))
        };
        self.earlier.iter().rposition(|order| words.iter().take(4).any(|word| is_its_verb(order, word)))
    }

    /// The order that has the name or number after "not".
    fn rejected(&self) -> Option<usize> {
        let is_rejected = |order: &Parsed| self.values(order).iter().any(|it| it.is_rejected && holds(order, &it.text));
        self.earlier.iter().rposition(is_rejected)
    }

    /// "Port, not Riga", "make it 6", "that 2 should be a 3", and a figure that is reported anew.
    fn changed(&self) -> Option<usize> {
        let says_so = self.has("makeit makethat meant imean instead correction")
            || self.has_pair("should", "be read say have") && (self.thinks_again() || self.has("that it last"))
            || self.words[0].key == "actually"
                && (self.has("same") || !self.words.iter().any(|it| it.role.is_of_a_sentence()))
            || remark::corrects_a_figure(self.listener, &self.words);
        let has_new = |order: &Parsed| self.values(order).iter().any(|it| !it.is_rejected && !holds(order, &it.text));
        let has_old = |order: &Parsed| self.values(order).iter().any(|it| holds(order, &it.text));
        let is_reported_anew = |at: &usize| {
            let is_report = self.listener.grammar.forms().any(|form| form.id == self.earlier[*at].form && form.reports);
            is_report && self.has("recounted miscounted really actually") && has_new(&self.earlier[*at])
        };
        let nearest = || {
            let both = self.earlier.iter().rposition(|order| has_new(order) && has_old(order));
            both.or_else(|| self.earlier.iter().rposition(has_new))
        };
        let rejected = self.rejected().filter(|at| has_new(&self.earlier[*at]));
        rejected.or_else(|| nearest().filter(|_| says_so)).or_else(|| self.last().filter(is_reported_anew))
    }

    /// "Scratch that", "actually, push that one back".
    fn taken_back(&self) -> Option<usize> {
        let retracts = |word: &Word| word.role == Role::Retracts && word.key != "imean";
        let is_bare = self.words.iter().all(|word| word.role != Role::Plain || is_in("no wait oops", &word.key));
        let is_sure = |word: &Word| retracts(word) && (is_bare || word.key.ends_with("that"));
        let points = self.has_pair("that last", "one order line") || self.has_pair("those these", "two three orders");
        let is_meant = self.words.iter().take(4).any(is_sure)
            || points && (self.words[0].key != "sorry" && self.thinks_again() || is_in(CANCELLING, &self.words[0].key))
            || self.has_pair("changed", "my") && is_bare;
        self.last().filter(|_| is_meant)
    }

    /// Those of its words that could stand in one of an order's slots.
    fn values(&self, order: &Parsed) -> Vec<Value> {
        let Listener { grammar, vocabulary, .. } = self.listener;
        let mut found = Vec::new();
        let mut at = 0;
        while let Some(word) = self.words.get(at) {
            let length = values::name_length(vocabulary, &self.words, at).unwrap_or(1);
            let typed =
                word.number.clone().unwrap_or_else(|| self.words[at..at + length].iter().map(|it| &*it.key).collect());
            let may_be_one =
                word.role == Role::Number && word.key != "one" || values::is_name(vocabulary, &self.words, at);
            let in_place = |slot: usize| {
                let parsed = grammar.matching(&self.with(order, slot, &typed)?, vocabulary)?;
                Some(parsed.args.get(slot).filter(|_| parsed.form == order.form)?.1.clone())
            };
            let before = self.words[..at].iter().rfind(|before| before.role != Role::Article);
            let is_rejected = before.is_some_and(|before| is_in("not insteadof ratherthan", &before.key));
            let text = may_be_one.then(|| (0..order.args.len()).find_map(in_place)).flatten();
            found.extend(text.map(|text| Value { text, is_rejected }));
            at += length;
        }
        found
    }

    /// The order with another value in one of its slots.
    fn with(&self, order: &Parsed, slot: usize, value: &str) -> Option<String> {
        let mut args = order.args.clone();
        args.get_mut(slot).filter(|_| order.free_text.is_none())?.1 = value.into();
        Some(self.listener.grammar.entries.iter().find(|entry| entry.form.id == order.form)?.canonical(&args))
    }

    /// The order with the line's one new value, if only one slot can be meant.
    fn mended(&self, target: usize) -> Option<String> {
        let (order, Listener { grammar, vocabulary, .. }) = (&self.earlier[target], self.listener);
        let (old, new): (Vec<Value>, Vec<Value>) =
            self.values(order).into_iter().partition(|it| holds(order, &it.text));
        let ([new], false) = (&new[..], self.cancelled().is_some()) else { return None };
        let is_meant = |slot: &usize| old.iter().all(|old| old.text == order.args[*slot].1);
        let mended =
            |slot: usize| Some(grammar.matching(&self.with(order, slot, &new.text)?, vocabulary)?.into_canonical());
        let mut orders = (0..order.args.len()).filter(is_meant).filter_map(mended);
        orders.next().filter(|_| orders.next().is_none())
    }
}

fn holds(order: &Parsed, value: &str) -> bool {
    order.args().any(|(_, held)| fold(held) == fold(value))
}
