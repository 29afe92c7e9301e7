//! What a later message of orders that take no action does to those on file.

use super::{Form, Grammar, Parsed};

impl Grammar {
    fn form(&self, order: &Parsed) -> Option<&Form> {
        self.entries.iter().map(|entry| &entry.form).find(|form| form.id == order.form)
    }

    pub fn is_free(&self, order: &Parsed) -> bool {
        self.form(order).is_some_and(|form| form.free)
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
