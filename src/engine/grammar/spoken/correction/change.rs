//! Finds the order that a line gives another name or number for, and what it would then be.

use super::{Distance, Line, OPENERS, REPLACING, holds};
use crate::engine::grammar::Parsed;
use crate::engine::grammar::spoken::english::{self, Role, is_in};
use crate::engine::grammar::spoken::sentence::leads_in;
use crate::engine::grammar::spoken::word::{Word, first_sentence};
use crate::engine::grammar::spoken::{Listener, remark, values};

/// A name or a number that suits an order.
struct Value {
    /// In canonical form.
    text: String,
    at: usize,
    /// The order has it already.
    is_old: bool,
}

impl Line<'_, '_> {
    /// "Port, not Riga", "make it 6", "sorry, that 2 should be a 3".
    pub fn changed(&self) -> Option<usize> {
        // "I meant Kiln" is about another mail, if this one has Kiln.
        let is_given =
            |new: &Value| new.text.parse::<u32>().is_err() && self.earlier.iter().any(|it| holds(it, &new.text));
        let candidates = self.earlier.iter().enumerate().filter_map(|(at, order)| {
            let values = self.values(order);
            let is_changed =
                values.iter().any(|new| !new.is_old && !is_given(new) && self.is_put_forward(order, new, &values));
            is_changed.then(|| (values.iter().any(|value| value.is_old), at))
        });
        // The nearest whose old value it names, and failing that the nearest.
        candidates.max().map(|(_, at)| at)
    }

    /// Whether the words around a value give it in place of one that the order has.
    fn is_put_forward(&self, order: &Parsed, new: &Value, values: &[Value]) -> bool {
        let before = |at: usize| self.words[..at].iter().rfind(|word| word.role != Role::Article);
        let follows = |at: usize, keys: &str| before(at).is_some_and(|word| is_in(keys, &word.key));
        // "My sheet shows 12, not 10" and "Eve is the threat, not Bob" are statements.
        let opens =
            !self.words[new.at].follows_on() || before(new.at).is_none_or(leads_in) || follows(new.at, REPLACING);
        let is_statement = self.words.iter().any(|word| matches!(word.role, Role::Have | Role::Be));
        let rejects = |old: &Value| old.is_old && follows(old.at, "not insteadof ratherthan");
        // "I make that 14" is a sum.
        let is_sum = self.has_pair("i we will would", "makethat makeit");
        let is_near = self.distance != Distance::Far || self.words[new.at].role != Role::Number;
        let is_recounted =
            self.has("recounted miscounted") && self.outline(order).is_some_and(|outline| outline.reports);
        values.iter().any(rejects) && opens && !is_statement
            || is_near && follows(new.at, REPLACING) && !is_sum
            || is_near
                && self.thinks_again()
                && (follows(new.at, "be read") && self.has("should") || self.is_bare(order, new))
            || is_near && (is_recounted || remark::corrects_a_figure(self.listener, &self.words))
    }

    /// Whether its first sentence has little but the value: "Actually 4 thugs". "Sorry, Bob" is an apology.
    fn is_bare(&self, order: &Parsed, new: &Value) -> bool {
        let sentence = first_sentence(&self.words);
        let belongs = |(at, word): (usize, &Word)| {
            let is_small = leads_in(word) && !word.role.is_of_a_sentence() && word.role != Role::Will;
            let is_value =
                values::is_value(self.listener.vocabulary, sentence, at) || at > new.at && word.is_capitalised();
            is_small || is_value || is_in(OPENERS, &word.key) || word.key == "same" || self.has_use_for(order, word)
        };
        let is_apology = self.words[0].key == "sorry" && self.listener.is_seat(&self.words[new.at]);
        new.at < sentence.len() && !is_apology && sentence.iter().enumerate().all(belongs)
    }

    /// Whether a word names one of an order's parts, or is said of it.
    fn has_use_for(&self, order: &Parsed, word: &Word) -> bool {
        self.outline(order).is_some_and(|outline| {
            let mut known =
                outline.parts.iter().flat_map(|part| part.words()).chain(outline.fillers.iter().map(|it| &**it));
            known.any(|known| english::is_same_noun(known, &word.key))
        })
    }

    /// Those of its words that could stand in one of an order's slots.
    fn values(&self, order: &Parsed) -> Vec<Value> {
        let Listener { grammar, vocabulary, .. } = self.listener;
        let value = |at: usize| {
            let word = &self.words[at];
            let name = values::any_name(vocabulary, &self.words, at).map(|(key, _)| key);
            // "12 Funds" is no count of thugs.
            let unit = self.words.get(at + 1).filter(|unit| unit.follows_on() && word.stop.is_none());
            let is_count = unit.is_none_or(|unit| unit.role != Role::Plain || self.has_use_for(order, unit));
            let typed = name.or_else(|| word.number.clone().filter(|_| is_count && word.key != "one"))?;
            let in_place = |slot: usize| {
                let parsed = grammar.matching(&self.with(order, slot, &typed)?, vocabulary)?;
                Some(parsed.args.get(slot).filter(|_| parsed.form == order.form)?.1.clone())
            };
            (0..order.args.len()).find_map(in_place).map(|text| Value { is_old: holds(order, &text), text, at })
        };
        (0..self.words.len()).filter_map(value).collect()
    }

    /// The order with another value in one of its slots.
    fn with(&self, order: &Parsed, slot: usize, value: &str) -> Option<String> {
        let mut args = order.args.clone();
        args.get_mut(slot).filter(|_| order.free_text.is_none())?.1 = value.into();
        Some(self.listener.grammar.entries[self.outline(order)?.entry].canonical(&args))
    }

    /// The order with the line's one new value, if only one slot can be meant.
    pub fn mended(&self, target: usize) -> Option<String> {
        let (order, Listener { grammar, vocabulary, .. }) = (&self.earlier[target], self.listener);
        let (old, new): (Vec<Value>, Vec<Value>) = self.values(order).into_iter().partition(|value| value.is_old);
        let [new] = &new[..] else { return None };
        let is_meant = |slot: &usize| old.iter().all(|old| old.text == order.args[*slot].1);
        let mended = |slot| Some(grammar.matching(&self.with(order, slot, &new.text)?, vocabulary)?.into_canonical());
        let mut orders = (0..order.args.len()).filter(is_meant).filter_map(mended);
        orders.next().filter(|_| orders.next().is_none())
    }
}
