//! What a later message of orders that take no action does to those on file.

use super::{Form, Grammar, Manner, Parsed};

impl Grammar {
    pub(super) fn form(&self, order: &Parsed) -> Option<&Form> {
        self.entries.iter().map(|entry| &entry.form).find(|form| form.id == order.form)
    }

    pub fn is_free(&self, order: &Parsed) -> bool {
        self.form(order).is_some_and(|form| form.free)
    }

    pub fn manner(&self, order: &Parsed) -> Manner {
        self.form(order).map(|form| form.manner).unwrap_or_default()
    }

    /// Whether any order is taken in this manner.
    pub fn has(&self, manner: Manner) -> bool {
        self.forms().any(|form| form.manner == manner)
    }

    /// Whether a word is the verb of an order that is taken in this manner.
    pub fn has_verb_for(&self, manner: Manner, verb: &str) -> bool {
        let entries = self.entries.iter().filter(|entry| entry.form.manner == manner);
        entries.flat_map(|entry| &entry.patterns).flat_map(|pattern| pattern.verbs()).any(|known| known.key == verb)
    }

    /// A seat has one open order at a time, beside any that are free.
    pub fn supersedes(&self, later: &Parsed, earlier: &Parsed) -> bool {
        let are_open = [later, earlier].iter().all(|order| self.manner(order) == Manner::Open);
        are_open && if self.is_free(later) { self.corrects(later, earlier) } else { !self.is_free(earlier) }
    }

    /// Whether a free order is a second thought on an earlier one, and no addition to it.
    pub fn corrects(&self, later: &Parsed, earlier: &Parsed) -> bool {
        let is_single = self.form(later).is_some_and(|form| form.single);
        let is_same_order = later.form == earlier.form && (is_single || names(later).eq(names(earlier)));
        // "decline bob" after "accept bob".
        let is_same_business = self.is_free(earlier) && later.has("seat") && later.get("seat") == earlier.get("seat");
        is_same_order || is_same_business || earlier.canonical == "pass"
    }
}

fn names<'p>(order: &'p Parsed) -> impl Iterator<Item = (&'p str, &'p str)> {
    order.args().filter(|(_, value)| value.trim_end_matches('%').parse::<f64>().is_err())
}
