//! Doubts about how often an order is given, and about the sequence of its list.

use super::{Mender, quoted};
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{self, Ending, Link, Role, is_in};
use crate::engine::grammar::spoken::outline::Part;
use crate::engine::grammar::spoken::word::{self, Word};
use crate::engine::grammar::spoken::{actions, numbers, sequence, values};

impl Mender<'_, '_> {
    /// "Buy a few caravans" is not for one.
    pub(super) fn mend_count(&mut self, previous: Option<&Heard>) {
        let mut nouns = self.head.outline.parts.iter().filter(|part| part.kind.is_none() && part.is_required());
        let is_plural = nouns.any(|noun| self.words.iter().any(|word| english::is_singular_of(&noun.name, &word.key)));
        if self.head.outline.is_counted && self.fit.times.is_none() && is_plural {
            self.doubt("It does not say how many.".into());
        }
        if self.is_for_both() {
            self.doubt("It is unclear whether 'both' gives this once or twice.".into());
            self.fit.times = Some(2);
        }
        if let Some(haul) = self.haul() {
            self.doubt(format!("'{}' would be what you spend on it, and not what you get.", quoted(haul)));
        }
        if self.glosses_its_count() || self.repeats_inside_a_list() {
            self.doubt("It is unclear whether you want this once or more often.".into());
            self.fit.times = None;
        }
        let counts_actions = |word: &Word| matches!(word.role, Role::Times(_)) && word.key == actions::KEY;
        if self.head.outline.cost > Some(1) && self.words.iter().any(counts_actions) {
            self.doubt("It takes several actions, so it is unclear how often you want it.".into());
            self.fit.times = None;
        }
        if let Some(times) =
            self.paid_for().filter(|times| *times > 1 && self.fit.times.is_none() && previous.is_none())
        {
            self.doubt("That is more than it takes, so it is unclear how often you want it.".into());
            self.fit.times = Some(times);
        }
    }

    /// "Send both caravans to Bob", where the verb is the noun.
    fn is_for_both(&self) -> bool {
        let follows_both = self.words[..self.head.at()].last().is_some_and(|last| last.key == "both");
        follows_both && self.head.ending == Ending::S && self.fit.times.is_none()
    }

    /// "5 power" in "steal 5 power".
    fn haul(&self) -> Option<&[Word<'_>]> {
        let (parts, first) = (&self.head.outline.parts, self.fit.first_value?);
        let is_option =
            self.fit.args.first().is_some_and(|(part, _)| !parts[*part].is_required() && parts[*part].marked);
        let takes = is_in("steal rob loot sabotage", self.head.verb) && first == self.head.at() + 1;
        self.words
            .get(first..first + 2)
            .filter(|haul| takes && is_option && haul[0].role == Role::Number && haul[0].follows_on())
    }

    /// "Draft 6 x2, 3".
    fn repeats_inside_a_list(&self) -> bool {
        let (Some(first), Some(2..)) = (self.fit.first_value, self.fit.times) else { return false };
        let mut after = self.words[first..].iter().skip_while(|word| !matches!(word.role, Role::Times(_)));
        self.head.outline.has_list() && after.any(|word| word.role == Role::Number)
    }

    /// How often the actions in "spend 2 AP on recruiting" would pay for the order.
    fn paid_for(&self) -> Option<u32> {
        let spent = (1..self.words.len()).find_map(|at| {
            let (count, unit) = (&self.words[at], self.words.get(at + 1));
            let has_unit = count.role == Role::Courtesy || unit.is_some_and(|unit| is_in(actions::UNITS, &unit.key));
            let is_spent = is_in("spend spending use using with for", &self.words[at - 1].key) && has_unit;
            count.number.as_ref().filter(|_| is_spent)?.parse::<u32>().ok()
        });
        spent?.checked_div(self.head.outline.cost?)
    }

    /// "Upgrade military twice (two levels)".
    fn glosses_its_count(&self) -> bool {
        let Some(times) = self.fit.times.filter(|times| *times > 1).map(|times| times.to_string()) else {
            return false;
        };
        let is_step =
            |(part, value): &(usize, String)| self.head.outline.parts[*part].takes(Link::By) && *value == times;
        let mut after = self.words.iter().skip_while(|word| !matches!(word.role, Role::Times(_))).skip(1);
        self.fit.args.iter().any(is_step) && after.any(|word| word.number.as_ref() == Some(&times))
    }

    /// A list is filed as it is written, so "2A3 second, 1B4 first" cannot be.
    pub(super) fn mend_ranks(&mut self) {
        let Some(list) = self.head.outline.parts.iter().find(|part| part.is_a_list()) else { return };
        let listed = &self.words[self.fit.first_value.unwrap_or(self.words.len())..];
        let is_in_sequence = listed.iter().filter_map(rank).is_sorted()
            && !self.has_late_first(list, listed)
            && !self.has_early_last(listed)
            && !word::has(listed, sequence::EARLIER);
        let why = match is_in_sequence {
            false => "It is unclear what comes first.",
            true if list.is_number() && counts_a_number(listed) => "'one' may be a count, or a part of the list.",
            true => return,
        };
        self.doubt(format!("{why} Give only the list, with the best first."));
        self.is_likely = false;
    }

    /// "2A3 last, 1B4".
    fn has_early_last(&self, listed: &[Word]) -> bool {
        let last = listed.iter().position(|word| word.key == "last" && word.follows_on()).filter(|at| *at > 0);
        last.is_some_and(|last| {
            values::is_name(self.listener.vocabulary, listed, last - 1)
                && values::has_name(self.listener.vocabulary, &listed[last..])
        })
    }

    /// "2A3, 1B4 first".
    fn has_late_first(&self, list: &Part, listed: &[Word]) -> bool {
        let is_value = |at: &usize| {
            rank(&listed[*at]).is_none() && values::of(self.listener, self.head, list, listed, *at).is_some()
        };
        listed.iter().position(|word| word.key == "first").is_some_and(|first| {
            let before = (0..first).filter(is_value).filter(|at| listed[*at].role != Role::Article);
            first > 0 && is_value(&(first - 1)) && before.count() > 1
        })
    }
}

fn rank(word: &Word) -> Option<u32> {
    let key = word.key.trim_end_matches("choice");
    numbers::ordinal(key).or((key == "last").then_some(u32::MAX)).filter(|_| word.role != Role::Number)
}

/// "Draft one 6".
fn counts_a_number(listed: &[Word]) -> bool {
    let is_one = |word: &Word| is_in("one asingle", &word.key);
    let is_digit = |word: &Word| word.text.starts_with(|c: char| c.is_ascii_digit());
    let counts = |one: &Word, other: &Word| is_one(one) && is_digit(other) || is_digit(one) && is_one(other);
    listed.windows(2).any(|pair| pair[1].follows_on() && counts(&pair[0], &pair[1]))
}
