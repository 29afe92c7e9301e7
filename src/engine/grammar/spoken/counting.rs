//! What a number in a clause counts: its unit, a name, the order itself, or nothing.

use super::english::{self, Joint, Link, Role};
use super::fit::Fitter;
use super::outline::Part;
use super::{numbers, values};

impl Fitter<'_> {
    /// Whether "a", "all" or "third" stands for a number here, though it has no unit.
    pub fn counts_what_follows(&self, at: usize) -> bool {
        let counts_a_name = |pair: &[Part]| {
            pair[0].is_number() && at + 1 < self.words.len() && {
                !pair[1].is_number() && values::of(self.listener, self.head, &pair[1], self.words, at + 1).is_some()
            }
        };
        let ends_clause = at + 1 == self.words.len() && self.head.places.contains(&at.wrapping_sub(1));
        let is_beside_verb = at + 1 == self.head.at() || ends_clause || self.words[at].gap == Some(Joint::Colon);
        let is_subject = at == 0 && english::is_in("nobody noone", &self.words[0].key);
        let counts_verb = self.words[at].role == Role::Not && (is_beside_verb || is_subject);
        counts_verb
            // "moonshine x4".
            || matches!(self.words[at].role, Role::Times(_)) && self.label.is_some()
            || self.may_be_a_rank(at)
            || self.words[at].role == Role::All
            || self.parts.windows(2).any(counts_a_name)
    }

    /// The number that the words from `at` name, as in "barrels of rum", and the place after them.
    pub fn unit(&self, at: usize) -> Option<(usize, usize)> {
        for (place, word) in self.words.iter().enumerate().skip(at).take(5).take_while(|(_, word)| word.follows_on()) {
            if let Some((part, length)) = self.labelled(place, Part::is_number) {
                return (!self.labels_lead(place)).then_some((part, place + length));
            }
            let is_filler = values::spelt(self.head.outline.fillers.iter(), self.words, place, english::is_same_noun);
            // "six are gangers".
            let is_count = word.role == Role::Be && self.head.outline.reports;
            if is_filler.is_none()
                && !is_count
                && (self.head.outline.reports || !english::is_in("his her their", &word.key))
                && !matches!(word.role, Role::Article | Role::Mine | Role::Link(Link::Of))
            {
                break;
            }
        }
        None
    }

    /// Whether labels and numbers alternate from here and end in a number, as in "power 2 day 3".
    fn labels_lead(&self, mut at: usize) -> bool {
        let mut leads = false;
        while let Some((_, length)) = self.labelled(at, Part::is_number) {
            at += length;
            leads = self.words.get(at).is_some_and(|next| next.role == Role::Number && next.follows_on());
            at += 1;
            if !leads || self.words.get(at).is_none_or(|next| !next.follows_on()) {
                break;
            }
        }
        leads
    }

    /// A price, as in "buy caravan - 15", or a name, as in "loan number 2".
    pub fn counts_nothing(&self, at: usize) -> bool {
        let word = &self.words[at];
        let is_apart = word.bracket.is_some() || word.gap == Some(Joint::Dash);
        is_apart && word.text.len() > 1 && word.text.bytes().all(|byte| byte.is_ascii_digit())
            || word.gap == Some(Joint::Comma) && !self.words[at - 1].key.ends_with('s')
            || self.words[at - 1].key == "number"
    }

    pub fn counts_only_a_name(&self, at: usize) -> bool {
        let name = at + 1 + usize::from(self.next_has(at, |next| matches!(next.role, Role::Link(Link::To | Link::At))));
        let is_its_noun = self.labelled(at + 1, |part| part.kind.is_none() && part.is_required()).is_some();
        !self.parts.iter().any(Part::is_number)
            && (is_its_noun || self.parts.iter().any(|part| self.offers(part, name)))
    }

    pub fn counts_the_order(&self, at: usize) -> bool {
        let opens = self.words[..at]
            .iter()
            .all(|word| matches!(word.role, Role::Courtesy | Role::Light) || word.joint().is_some());
        opens && !self.head.outline.reports && !self.parts.iter().any(Part::is_number)
    }

    /// "second" in "Bob's second newest marker" may be the number that the order lacks.
    pub fn may_be_a_rank(&self, at: usize) -> bool {
        let is_owned = at > 0 && self.words[at - 1].owner().is_some() && self.next_has(at, |next| next.follows_on());
        let lacks_number = self.fit.lacks(self.parts, Part::is_number);
        is_owned && lacks_number && numbers::ordinal(&self.words[at].key).is_some_and(|rank| rank > 1)
    }
}
