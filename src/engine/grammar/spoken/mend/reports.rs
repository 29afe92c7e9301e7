//! Doubts that only a report can raise.

use super::{Doubt, Mender, quoted};
use crate::engine::grammar::spoken::english::{Role, is_in};
use crate::engine::grammar::spoken::word::{self, Word};

impl Mender<'_, '_> {
    /// A report gives a figure as it stands, which "two more members" does not.
    pub(super) fn mend_change(&mut self) {
        let is_change = |pair: &&[Word]| {
            pair[0].role == Role::Number && is_in("more extra new", &pair[1].key)
                || pair[0].key == "plus" && pair[1].role == Role::Number && self.fit.args.len() == 1
                || is_in("another onemore", &pair[0].key)
                    && (pair[1].role == Role::Number || self.listener.lexicon.is_label(&pair[1].key))
        };
        let rise = self.words.chunks(1).find(|one| one[0].role == Role::Number && one[0].text.starts_with('+'));
        if let Some(change) = self.words.windows(2).find(is_change).or(rise) {
            self.doubt(format!("'{}' does not say how many there are in all.", quoted(change)));
            self.is_likely = false;
        }
    }

    /// "I won the hex" may tell of the option that "took the hex" gives.
    pub(super) fn mend_prize(&mut self) {
        let Some([_, the, noun]) = self.words.get(self.head.at()..self.head.at() + 3) else { return };
        let prize = [&*the.key, &noun.key].concat();
        let mut parts = self.head.outline.parts.iter().enumerate();
        let option = parts.find(|(index, part)| {
            part.kind.is_none() && !self.fit.has(*index) && part.labels.iter().any(|label| label.ends_with(&prize))
        });
        if let Some((index, part)) = option.filter(|_| the.key == "the" && self.head.is_part()) {
            self.doubt(format!("It is unclear whether you mean '{}' as well.", part.name));
            self.fit.args.push((index, part.name.clone()));
        }
    }

    /// A report is of the writer's own, and of one time: not "result: Bob won", nor "I lost twice".
    pub(super) fn mend_reporter(&mut self) {
        let why = match self.rival_before_outcome().or_else(|| self.rival_as_winner()) {
            Some(rival) => format!("This seems to tell how {rival} did. Say how you did."),
            None if self.fit.times > Some(1) && self.head.is_part() => "A report is made only once.".into(),
            None => return,
        };
        self.doubts.insert(0, Doubt::new(why));
        self.is_likely = false;
    }

    /// "Won by Bob", "a win to Bob".
    fn rival_as_winner(&self) -> Option<&str> {
        let is_given = |three: &&[Word]| {
            is_in("won win victory", &three[0].key)
                && is_in("by to for", &three[1].key)
                && self.listener.is_anothers_seat(&three[2])
        };
        self.words.windows(3).find(is_given).map(|three| three[2].text)
    }

    fn rival_before_outcome(&self) -> Option<&str> {
        let (words, lexicon) = (self.words, self.listener.lexicon);
        let is_outcome =
            |word: &Word| lexicon.is_choice(word.key.trim_end_matches('s')) || lexicon.is_choice(&word.key);
        let outcome = words.iter().position(is_outcome).filter(|_| !word::has(words, "me us"))?;
        let name = |at: usize| words[at].owner().unwrap_or(words[at].text);
        let is_subject = |at: &usize| {
            let is_object = *at > 0 && matches!(words[at - 1].role, Role::Link(_));
            self.listener.is_anothers_seat(&words[*at])
                && !is_object
                && words[at + 1..=outcome].iter().all(Word::follows_on)
        };
        (0..outcome).find(is_subject).map(name)
    }
}
