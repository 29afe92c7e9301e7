//! A clause that borrows the verb of the order before it: "Medina" in "influence Riga and Medina".

use super::Accountant;
use crate::engine::grammar::spoken::clause::{Heard, Setting};
use crate::engine::grammar::spoken::english::{Joint, Role};
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::sentence::Run;
use crate::engine::grammar::spoken::word::{self, Word};
use crate::engine::grammar::spoken::{Listener, values};

impl<'a> Accountant<'_, 'a> {
    pub fn further_target(&self, clause: usize, previous: &Heard<'a>, setting: Setting<'_, 'a>) -> Option<Run<'a>> {
        let Listener { vocabulary, lexicon, .. } = self.listener;
        let words = self.sentence.body(clause);
        let joint = self.sentence.clauses[clause].joint;
        let lists = matches!(joint, Some(Joint::Slash | Joint::Comma | Joint::And | Joint::Then | Joint::Or));
        let is_of_talk =
            |word: &Word| word.role.is_of_a_sentence() && !vocabulary.knows(&word.key) && !lexicon.has_word(&word.key);
        let is_aside = joint == Some(Joint::Comma) && words.first().is_some_and(|first| first.bracket.is_some());
        if !lists || is_aside || previous.head.outline.reports || words.iter().any(is_of_talk) {
            return None;
        }
        let (mut heard, next) = self.sentence.further_target(clause, previous, Setting { listed: false, ..setting })?;
        let further = Further { words, heard: &heard, previous, has_name: values::has_name(vocabulary, words) };
        if heard.is_sure() && further.is_unclear() {
            heard.doubts.push(Doubt::new("It is unclear how much of this goes with each order."));
        }
        (heard.is_sure() || heard.fit.strays.is_empty()).then_some((heard, next))
    }
}

struct Further<'f> {
    /// The clause's own.
    words: &'f [Word<'f>],
    /// What they make with the borrowed ones.
    heard: &'f Heard<'f>,
    previous: &'f Heard<'f>,
    has_name: bool,
}

impl Further<'_> {
    fn is_unclear(&self) -> bool {
        self.previous.head.outline.has_list()
            || self.previous.head.outline.is_single
            || self.undoes_opening()
            || self.is_a_loose_number()
            || self.may_spell_out_a_repeat()
            || self.has_own_verb()
            || self.has_other_options()
    }

    /// "Blue's Judge and my Lawyer", "an escorted caravan to Bob and an unescorted one to Cat".
    fn undoes_opening(&self) -> bool {
        let Some(first) = self.words.first() else { return false };
        let all = &self.heard.words;
        let opening = &all[..all.iter().position(|word| word.start >= first.start).unwrap_or(0)];
        first.role == Role::Mine && opening.iter().any(|word| word.owner().is_some())
            || self.words.iter().filter_map(|word| word.key.strip_prefix("un")).any(|key| word::has(opening, key))
    }

    /// After a plural it is not loose: "deny claims 2 and 3".
    fn is_a_loose_number(&self) -> bool {
        let Heard { fit, words, head, .. } = self.previous;
        let is_plural = |at: usize| words[at - 1].key.ends_with('s') && !head.places.contains(&(at - 1));
        self.words.iter().all(|word| word.role == Role::Number)
            && !(fit.args.len() == 1 && fit.first_value.is_some_and(is_plural))
    }

    /// "Sabine once" in "influence Riga twice and Sabine once".
    fn has_own_count(&self) -> bool {
        let times = Some(self.heard.times.to_string());
        self.words.iter().any(|word| matches!(word.role, Role::Times(_)) || word.number == times)
    }

    /// "Plot twice, day 3 and day 6", "two raids on Riga and Port".
    fn may_spell_out_a_repeat(&self) -> bool {
        self.previous.times > 1 && (!self.has_name || self.heard.times > 1 && !self.has_own_count())
    }

    /// "And hold out an olive branch to Eve".
    fn has_own_verb(&self) -> bool {
        let opens_plainly =
            self.words.iter().find(|it| it.role != Role::Article).is_some_and(|it| it.role == Role::Plain);
        self.heard.fit.has_colour && !self.previous.fit.has_colour && opens_plainly
    }

    fn has_other_options(&self) -> bool {
        let Self { heard, previous, .. } = *self;
        let may_differ = previous.times > 1 || heard.head.outline.entry != previous.head.outline.entry;
        let is_as_often = heard.times == previous.times || may_differ && self.has_own_count();
        (options(heard) != options(previous) || !is_as_often) && !(self.has_name && has_own_load(heard, previous))
    }
}

/// "Sell 2 moonshine at Belmont, and 3 rum at Fordham", where the orders differ only in what they count.
fn has_own_load(heard: &Heard, previous: &Heard) -> bool {
    let shape = |heard: &Heard| {
        let order = heard.order.as_deref().filter(|order| order.contains('='))?;
        Some((order.split(' ').filter(|word| !word.contains('=')).count(), heard.times))
    };
    shape(heard).is_some() && shape(heard) == shape(previous)
}

/// The optional parts that an order has.
fn options<'h>(heard: &'h Heard) -> Vec<&'h str> {
    let parts = heard.head.outline.parts.iter().enumerate();
    let given = parts.filter(|(index, part)| !part.is_required() && heard.fit.has(*index));
    given.map(|(_, part)| part.name.as_str()).collect()
}
