//! A list of names in a player's own words: "my first choice is 2B3, with 1B4 as a spare".

mod marks;
mod ranks;

use super::english::{Joint, Role};
use super::lexicon::Trust;
use super::outline::Outline;
use super::recast::Recast;
use super::word::{self, Word};
use super::{Listener, values};
use marks::{Mark, Rank};

/// The order's own verb and the names, best first, if only one order has a use for every word.
pub fn listed<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let outlines = listener.lexicon.outlines.iter().filter(|outline| outline.lists_names());
    let (words, remark) = words.split_at(listener.lists_names().then(|| end_of_list(listener, words))??);
    let list = |outline| Some(List { listener, outline, words, marks: marks::of(listener, outline, words)? });
    let mut lists = outlines.filter_map(list).filter(List::is_meant);
    let list = lists.next().filter(|_| lists.next().is_none())?;
    let key = listener.grammar.entries[list.outline.entry].patterns.first()?.verbs().first()?.key.clone();
    let mut recast = vec![Word { key, role: Role::Plain, number: None, ..words[0].clone() }];
    for name in ranks::ranked(&list.marks)? {
        recast.push(Word { gap: None, ..words[name.start].clone() });
        recast.extend_from_slice(&words[name.start + 1..name.end]);
    }
    recast.extend_from_slice(remark);
    Some(Recast { words: recast, doubt: None })
}

/// A reason or a remark may follow the last name.
fn end_of_list(listener: &Listener, words: &[Word]) -> Option<usize> {
    let is_listed = |at: &usize| values::is_name(listener.vocabulary, words, *at) && !listener.is_rival(&words[*at]);
    let opens_remark = |at: &usize| match &words[*at..] {
        [link, next, ..] if link.key == "as" => next.role == Role::Me,
        [first, ..] if first.gap == Some(Joint::Comma) && first.joint().is_none() => {
            matches!(first.role, Role::Me | Role::Mine | Role::Article)
        }
        rest => rest[0].joint() == Some(Joint::Because),
    };
    let last = (0..words.len()).rfind(is_listed)?;
    Some((last + 1..words.len()).find(opens_remark).unwrap_or(words.len()))
}

struct List<'l> {
    listener: &'l Listener<'l>,
    outline: &'l Outline,
    words: &'l [Word<'l>],
    marks: Vec<Mark>,
}

impl List<'_> {
    fn has(&self, test: impl Fn(&Mark) -> bool) -> bool {
        self.marks.iter().any(test)
    }

    fn names(&self) -> usize {
        self.marks.iter().filter(|mark| matches!(mark, Mark::Name(_))).count()
    }

    fn is_meant(&self) -> bool {
        let has_verb = self.has(|mark| matches!(mark, Mark::Verb(Trust::Own | Trust::Synonym)));
        let is_counted = !self.has(|mark| matches!(mark, Mark::Count(count) if *count > self.names()));
        let is_back_to_front = matches!(self.marks[..], [.., Mark::Name(_), Mark::Verb(_)]);
        self.names() > 0
            && (has_verb || self.is_the_likeliest())
            && is_counted
            && !is_back_to_front
            && !self.only_states()
            && !self.lacks_a_name()
    }

    fn chooses(&self) -> bool {
        self.has(|mark| matches!(mark, Mark::Choosing | Mark::Rank(Rank::Nth(_)) | Mark::Verb(Trust::Guess)))
            || word::has_pair(self.words, "best of", "first preference")
            || word::has(self.words, "starting spare spares backup backups")
    }

    /// Whether words that only choose can be for no other order. The open step tells or, with no game, the synonyms.
    fn is_the_likeliest(&self) -> bool {
        let chooses = self.chooses() || self.has(|mark| matches!(mark, Mark::Count(_)));
        if self.listener.open_forms.is_empty() {
            let is_guessed = self.has(|mark| *mark == Mark::Verb(Trust::Guess));
            return self.names() > 1 && (is_guessed || chooses && self.outline.is_liked());
        }
        chooses && self.listener.is_wanted(self.outline) && (self.names() > 1 || self.opens_a_list())
    }

    /// One name may be for another order, unless it is "hex 2B3", "2B3 first" or "2B3 after that".
    fn opens_a_list(&self) -> bool {
        let is_noun =
            |at: usize| self.words[at].role == Role::Plain && marks::noun(self.outline, self.words, at).is_some();
        (0..self.words.len()).any(is_noun) && !word::has(self.words, "choose choice pick select")
            || word::has(self.words, "afterthat afterthose afterthese")
            || self.marks.windows(2).any(|pair| matches!(pair, [Mark::Name(_), Mark::Rank(_)]))
    }

    /// "My two hexes are 1B3 and 1B4".
    fn only_states(&self) -> bool {
        let is_finite = |at: usize| {
            let goes_on = self.words.get(at + 1).is_some_and(|next| next.key.ends_with("ing") || next.key == "to");
            self.words[at].role == Role::Be && self.words[at].key != "be" && !goes_on
        };
        let Some(is) = (0..self.words.len()).find(|at| is_finite(*at)) else { return false };
        let has_verb = |at: usize| self.listener.lexicon.is_verb_of(&self.words[at].key, self.outline.entry);
        !(self.has(|mark| *mark == Mark::Choosing)
            || self.words.iter().any(|word| word.key.ends_with("choice"))
            || self.names() > 1 && word::has(self.words, "starting preferred picks")
            || (is..self.words.len()).any(has_verb))
    }

    /// "1A1 and my contact".
    fn lacks_a_name(&self) -> bool {
        let listed = self.marks.iter().position(|mark| matches!(mark, Mark::Name(_))).unwrap_or_default();
        let is_told = |mark: &Mark| matches!(mark, Mark::Name(_) | Mark::Verb(_));
        let mut items = self.marks[listed..].split(|mark| *mark == Mark::Pause);
        items.any(|item| item.contains(&Mark::Described) && !item.iter().any(is_told))
    }
}
