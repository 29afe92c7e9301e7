//! Finds the order that a line takes back, or gives another in place of.

use super::{CANCELLING, Line, OPENERS, REPLACING, holds};
use crate::engine::grammar::Parsed;
use crate::engine::grammar::spoken::english::{self, Joint, Role, is_in};
use crate::engine::grammar::spoken::heading::sets_a_condition;
use crate::engine::grammar::spoken::sentence::leads_in;
use crate::engine::grammar::spoken::word::{Word, phrase};
use crate::engine::grammar::spoken::{Listener, numbers, values};

impl Line<'_, '_> {
    /// For a line with an order of its own: "Actually, claim Port instead".
    pub fn replaced_by(&self, own: &Parsed) -> Option<usize> {
        let has_reason =
            self.words.iter().any(|word| matches!(word.role, Role::Did | Role::Be | Role::Joint(Joint::So)));
        let of_its_kind = || self.earlier.iter().rposition(|order| order.form == own.form);
        match (self.thinks_again(), self.has("instead")) {
            _ if self.has("also too aswell another onemore again forgot last third")
                || self.has_pair(OPENERS, "and") =>
            {
                None
            }
            _ if self.has("insteadof ratherthan") => {
                let at = self.words.iter().position(|word| is_in("insteadof ratherthan", &word.key))?;
                self.order_named(phrase(&self.words[at + 1..]))
            }
            _ if self.has("scratchthat cancelthat forgetthat ignorethat") => self.last(),
            _ if self.has("imean meant") => of_its_kind(),
            (true, true) => of_its_kind().or(self.last()),
            (true, false) if self.words[0].key != "sorry" && !has_reason => of_its_kind(),
            (false, true) if self.clauses().count() == 1 && !has_reason => of_its_kind(),
            _ => None,
        }
    }

    /// "Forget the raid", "don't raid", "scrap all that", "the move depends on whether ...".
    pub fn cancelled(&self, clause: &[Word]) -> Option<Vec<usize>> {
        let is_lead = |word: &&Word| matches!(word.role, Role::Courtesy | Role::Opener) || word.key == "lets";
        let clause = &clause[clause.iter().take_while(is_lead).count()..];
        let condition = self.words.iter().position(|word| word.joint() == Some(Joint::If));
        let has_condition = condition.is_some_and(|at| at > 0 && sets_a_condition(self.listener, &self.words[at..]));
        // "Ignore the first one" is as likely to be a mail, and "ignore Bob" is advice.
        let only_ignores = clause.first().is_some_and(|verb| is_in("ignore disregard", &verb.key));
        let object = match clause {
            [verb, object @ ..] if is_in(CANCELLING, &verb.key) => object,
            [verb, out, object @ ..] if is_in("leave hold", &verb.key) && is_in("out off", &out.key) => object,
            [does, not, object @ ..] if is_in("do does", &does.key) && not.key == "not" => object,
            [no, object @ ..] if no.key == "no" && self.thinks_again() => object,
            _ if clause.iter().any(|word| word.key == "depends") && self.has("whether") => {
                clause.split(|word| word.key == "depends").next()?
            }
            [verb, object @ ..] if verb.key == "do" && has_condition && self.has("only onlyif") => object,
            _ => return None,
        };
        let pointer: String = object.iter().filter(|word| word.key != "please").map(|word| &*word.key).collect();
        match object {
            _ if is_in("allthat allofthat alloftheabove theabove allthose allofthose allofthis", &pointer) => {
                Some((0..self.earlier.len()).collect())
            }
            _ if is_in("that this it", &pointer) && has_condition => Some(vec![self.last()?]),
            _ if only_ignores && !object.iter().any(|word| self.listener.lexicon.is_verb(&word.key)) => None,
            [.., place, noun] | [.., noun, place] if is_in("one order line number", &noun.key) => {
                let number = numbers::ordinal(&place.key).or_else(|| place.number.as_ref()?.parse().ok());
                let counted = number.and_then(|number| (number as usize).checked_sub(1));
                let last = self.last().filter(|_| is_in("last that", &place.key) && !self.has("my"));
                counted.filter(|at| *at < self.earlier.len()).or(last).map(|at| vec![at])
            }
            _ => self.order_named(object).map(|at| vec![at]),
        }
    }

    /// The order whose verb or names the words have, and nothing else: "the raid on Port".
    fn order_named(&self, words: &[Word]) -> Option<usize> {
        let Listener { lexicon, vocabulary, .. } = self.listener;
        let names = |order: &Parsed| {
            let (entry, mut at, mut is_named) = (self.outline(order)?.entry, 0, false);
            while let Some(word) = words.get(at) {
                let (name, length) = values::any_name(vocabulary, words, at).unwrap_or_else(|| (word.key.clone(), 1));
                let is_verb = english::stems(&word.key).iter().any(|(stem, _)| lexicon.is_verb_of(stem, entry));
                let is_its_own = is_verb || holds(order, &name);
                (is_its_own || leads_in(word) || word.key == "that").then_some(())?;
                (at, is_named) = (at + length, is_named || is_its_own);
            }
            is_named.then_some(())
        };
        self.earlier.iter().rposition(|order| names(order).is_some())
    }

    /// "Scratch that", "actually, push that one back", "that's only if she can play".
    pub fn takes_back(&self) -> bool {
        let is_bare = self.words.iter().all(|word| word.role != Role::Plain || is_in("no wait oops mind", &word.key));
        // "Ignore that attachment" has an object of its own.
        let is_whole = |at: usize| {
            let next = self.words.get(at + 1).filter(|next| next.follows_on() && self.words[at].stop.is_none());
            self.words[at].key.ends_with("that") && next.is_none_or(|next| is_in("one order line last", &next.key))
        };
        let retracts = |at: usize| {
            self.words[at].role == Role::Retracts && !is_in(REPLACING, &self.words[at].key) && (is_bare || is_whole(at))
        };
        let points = self.has_pair("that last", "one order line") || self.has_pair("those these", "two three orders");
        let is_remark =
            self.words[0].key == "sorry" || self.words.iter().any(|it| matches!(it.role, Role::Be | Role::Did));
        let is_restated =
            |pair: &[Word]| is_in("imean meant", &pair[0].key) && self.order_named(&pair[1..]) == self.last();
        (0..self.words.len().min(4)).any(retracts)
            || points && self.thinks_again() && !is_remark
            || self.has_pair("my", "mind") && is_bare && !self.has("again")
            || self.words[0].key == "that" && self.has_pair("is", "onlyif")
            || self.words.windows(2).any(|pair| is_restated(pair) && self.listener.grammar.has_verb(&pair[1].key))
    }
}
