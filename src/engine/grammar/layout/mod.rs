//! Reads each line in the light of those around it, which may head it, go on with it or take it back.

mod above;
mod below;
mod corrections;
mod lists;
mod nouns;
mod numbering;
mod sequence;

use std::borrow::Cow;

use super::line::{self, Said};
use super::reading::{Attempt, orders_of, with_suggestions};
use super::spoken::Listener;
use super::tidy;
pub use sequence::arranged;

/// A line, with any that a client broke from it or that are laid out as its fields.
pub struct Item<'t> {
    pub text: Cow<'t, str>,
    pub said: Said,
    pub opens_paragraph: bool,
}

pub fn settle(listener: &Listener, items: &mut [Item]) {
    numbering::settle(listener, items);
    nouns::settle(listener, items);
    above::settle(listener, items);
    corrections::settle(listener, items);
    below::settle(listener, items);
    sequence::settle(listener, items);
    lists::settle(listener, items);
    if let Some(last) = items.last_mut().filter(|last| last.breaks_off()) {
        last.said.attempts.push(Attempt::faulty(&*last.text, "It breaks off after 'and'. Send the rest.", Vec::new()));
    }
}

impl Item<'_> {
    /// Without its bullet or number.
    fn words(&self) -> &str {
        tidy::unmarked(&self.text)
    }

    fn has_colon(&self) -> bool {
        tidy::ends_in_colon(&self.text)
    }

    /// Whether it gives orders that match their patterns as they stand.
    fn is_in_syntax(&self) -> bool {
        self.said.has_order() && !self.said.is_spoken
    }

    fn breaks_off(&self) -> bool {
        self.said.is_faultless() && self.said.free_text.is_none() && self.is_plain() && self.text.ends_with(" and")
    }

    fn is_empty(&self) -> bool {
        self.said.attempts.is_empty() && self.said.prose.is_empty()
    }

    fn is_listed(&self) -> bool {
        tidy::is_listed(&self.text)
    }

    fn orders(&self) -> Vec<String> {
        orders_of(&self.said.attempts)
    }

    /// Whether it gives orders, and all pass a test.
    fn gives_only(&self, test: impl Fn(&str) -> bool) -> bool {
        self.said.has_order() && self.said.attempts.iter().filter_map(|attempt| attempt.order.as_deref().ok()).all(test)
    }

    /// Whether its text can be read again with more words.
    fn is_plain(&self) -> bool {
        !self.said.has_comment && !self.said.ends_reading && !self.text.starts_with('>')
    }

    /// Puts an error in place of all that it gave.
    fn doubt(&mut self, why: &str, suggestions: Vec<String>) {
        let why = with_suggestions(why, &suggestions);
        self.said.attempts = vec![Attempt::faulty(&*self.text, why, suggestions)];
        self.said.prose.clear();
    }

    fn leave_as_talk(&mut self) {
        self.said.attempts.clear();
        self.said.prose = vec![self.text.to_string()];
    }

    /// For one that has become a part of another.
    fn empty(&mut self) {
        self.said.attempts.clear();
        self.said.prose.clear();
    }
}

fn read(listener: &Listener, text: String) -> Item<'static> {
    Item { said: line::read(listener, &text), text: text.into(), opens_paragraph: false }
}
