//! A price or a gain that a clause mentions, which is no part of its order: "for 8 Funds".

use super::english::{self, Link, Role, is_in};
use super::fit::Fitter;
use super::outline::Part;

impl Fitter<'_> {
    /// The length of a price, as in "for 8 Funds and 8 Thugs" and "spend 10 Exp to", unless the order has such a part.
    pub fn cost(&mut self, at: usize) -> Option<usize> {
        if is_in("take gain earn get bank", &self.words[at].key) && self.is_set_off(at) {
            let number =
                at + 1 + usize::from(self.next_has(at, |next| matches!(next.role, Role::Article | Role::Mine)));
            return self.price(number, true).map(|length| number + length - at);
        }
        self.price(at, self.is_set_off(at))
    }

    fn price(&mut self, at: usize, is_set_off: bool) -> Option<usize> {
        if self.words.get(at)?.role != Role::Number || self.labelled(at + 1, Part::is_number).is_some() {
            return None;
        }
        let has_unit = self.next_has(at, |unit| is_in(english::COSTS, &unit.key));
        let mut end = at + 1 + usize::from(has_unit);
        let is_lacking = |(index, part): (usize, &Part)| {
            part.is_number() && (part.links.contains(&Link::For) || part.is_required() && !self.fit.has(index))
        };
        let is_apart = is_set_off || matches!(self.link, Some((Link::For | Link::Of, _))) || at + 1 == self.head.at();
        // "A loan of $3,000" may be two.
        let is_apart = is_apart && !(self.head.outline.is_counted && matches!(self.link, Some((Link::Of, _))));
        let is_price = is_apart && !self.parts.iter().enumerate().any(is_lacking);
        let before = self.words[..at].iter().rfind(|word| word.key != "the");
        let is_outlay = self.head.places.iter().any(|verb| at < *verb)
            && before.is_some_and(|verb| is_in("spend spending pay paying use", &verb.key));
        if !(is_price || is_outlay) || !(has_unit || self.words[at].text.starts_with('$')) {
            return None;
        }
        let joined = end + usize::from(self.words.get(end).is_some_and(|word| word.key == "and"));
        if let Some([number, unit]) = self.words.get(joined..joined + 2)
            && number.role == Role::Number
            && self.labelled(joined + 1, Part::is_number).is_none()
            && !self.listener.lexicon.is_verb(&unit.key)
        {
            end = joined + 2;
        }
        self.link = None;
        Some(end - at)
    }
}
