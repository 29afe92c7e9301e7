//! What would be lost if a clause after an order were left as talk.

use super::Accountant;
use crate::engine::grammar::spoken::clause::{Heard, hear};
use crate::engine::grammar::spoken::english::{Ending, Joint, Link, Role, is_in};
use crate::engine::grammar::spoken::lexicon::Head;
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::sentence::{Clause, Run};
use crate::engine::grammar::spoken::word::{self, Word};
use crate::engine::grammar::spoken::{LONGEST_SENTENCE, remark, values};

const LEAVING_IT_OPEN: &str = "whichever whatever which either mind care fussed decide call you your";

impl Accountant<'_, '_> {
    /// Why a clause of talk cannot be passed over after an order.
    pub fn harm(&self, clause: usize, previous: &Heard) -> Option<Doubt> {
        let (words, joint) = (self.sentence.body(clause), self.sentence.clauses[clause].joint);
        let beside = || remark::harm(self.listener, words, joint, previous).filter(|_| self.scope.is_clear());
        // "Place 1A2 or 1B4, whichever is better" ranks neither.
        let leaves_it_open = word::has(&previous.words, "or") && word::has(words, LEAVING_IT_OPEN)
            || word::has_pair(words, "think see your", "best fit choosing")
            || self.account.orders.len() > 1 && words.first().is_some_and(|first| first.key == "whichever");
        remark::retraction(words).or(leaves_it_open.then(Doubt::undecided)).or_else(beside).or_else(|| {
            let would_be_lost = self.adds_part(clause, previous)
                || self.adds_report(clause, previous)
                || self.lacks_main_clause(clause)
                || self.hides_a_command(clause)
                || self.has_a_further_target(clause, previous)
                || self.tells_the_outcome(clause, previous)
                || self.ranks_a_choice(clause, previous)
                || joint == Some(Joint::And)
                    && self.follows_stranger(clause)
                    && remark::is_a_bare_name(self.listener, words);
            would_be_lost.then(|| Doubt::unclear(words))
        })
    }

    /// "and with all that behind us flush Blue out", where the command comes after words that were not understood.
    fn hides_a_command(&self, clause: usize) -> bool {
        let Clause { joint, body, span, heads } = &self.sentence.clauses[clause];
        let is_a_command = |head: &Head| {
            let (lead, order) = self.sentence.words[*body..span.end].split_at(head.at() - body);
            let has_subject = |word: &Word| {
                matches!(word.role, Role::Me | Role::Will | Role::Would)
                    || self.listener.is_rival(word)
                    || word.role.marks_talk() && word.role != Role::Did
            };
            let head = Head { places: head.places.iter().map(|place| place - head.at()).collect(), ..head.clone() };
            head.ending == Ending::None
                && !lead.iter().any(has_subject)
                && lead.last().is_some_and(|last| !matches!(last.role, Role::Article | Role::Mine | Role::Link(_)))
                && order.len() <= LONGEST_SENTENCE
                && self.listener.may_fit()
                && hear(self.listener, &head, order, self.setting).is_some_and(|it| it.is_sure() && it.fit.fitting > 0)
        };
        matches!(joint, Some(Joint::And | Joint::Then)) && !self.scope.is_elsewhere() && heads.iter().any(is_a_command)
    }

    /// "Trade with Bob escorted and Cat without".
    fn has_a_further_target(&self, clause: usize, previous: &Heard) -> bool {
        let words = self.sentence.body(clause);
        let mut parts =
            previous.head.outline.parts.iter().filter(|part| part.is_required() && part.name_kind().is_some());
        let name = parts
            .find_map(|part| words.first().and_then(|_| values::of(self.listener, &previous.head, part, words, 0)));
        let length = name.map(|(_, length)| length).or(word::has(&words[..words.len().min(1)], "one").then_some(1));
        matches!(self.sentence.clauses[clause].joint, Some(Joint::And | Joint::Comma | Joint::Slash))
            && self.after_order
            && length.and_then(|length| words.get(length)).is_some_and(|next| is_in("with without", &next.key))
    }

    /// "One more loan and I'm ruined".
    fn tells_the_outcome(&self, clause: usize, previous: &Heard) -> bool {
        let has_subject = self.sentence.body(clause).first().is_some_and(|it| is_in("i we he she they you", &it.key));
        is_in("another onemore", &previous.words[0].key)
            && self.sentence.clauses[clause].joint == Some(Joint::And)
            && has_subject
            && !previous.words.iter().any(Word::asks_for)
    }

    /// "Draft 2 as first choice, 1 as second".
    fn ranks_a_choice(&self, clause: usize, previous: &Heard) -> bool {
        let is_rank = matches!(self.sentence.whole(clause), [link, rank, ..]
            if link.key == "as" && is_in("second third", &rank.key));
        is_rank && previous.head.outline.parts.iter().any(|part| part.repeats)
    }

    /// Whether one unknown word is all that parts a clause from the order.
    fn follows_stranger(&self, clause: usize) -> bool {
        clause == self.talk_from + 1 && self.sentence.body(clause - 1).iter().all(|word| word.role == Role::Plain)
    }

    /// Whether it has a part that the order lacks, whatever remark came between.
    fn adds_part(&self, clause: usize, previous: &Heard) -> bool {
        let words = self.sentence.body(clause);
        // "Claim Boreal, to be run as a trading planet".
        let takes_as =
            previous.lacks(|part| part.takes(Link::As)) && is_in("as to", &self.sentence.whole(clause)[0].key);
        if takes_as && self.after_order && self.sentence.whole(clause)[0].key == "as" && is_a_description(words) {
            return true;
        }
        (self.sentence.clauses[clause].joint < Some(Joint::Because) || takes_as)
            && !self.scope.is_elsewhere()
            && !words.iter().any(|word| word.role.marks_talk())
            && remark::adds_to(self.listener, words, previous)
    }

    /// The reason in "three gangers are down, but it was worth it because we won" does.
    fn adds_report(&self, clause: usize, previous: &Heard) -> bool {
        let is_further = |(heard, _): Run| {
            heard.is_sure() && heard.head.outline.reports && heard.head.outline.entry != previous.head.outline.entry
        };
        previous.head.outline.reports
            && self.sentence.clauses[clause].joint == Some(Joint::Because)
            && self.sentence.order(clause, self.setting).is_some_and(is_further)
    }

    /// In "and as a favour tip off Green" no comma ends the reason, so what it is a reason for must be inside it.
    fn lacks_main_clause(&self, clause: usize) -> bool {
        let opens_step = matches!(self.sentence.whole(clause)[0].joint(), Some(Joint::And | Joint::Then));
        opens_step
            && self.sentence.clauses[clause].joint == Some(Joint::Because)
            && clause + 1 == self.sentence.clauses.len()
    }
}

/// "tradign", "a kind of fortress" and "whichever earns more" after "as", where "it is empty" gives a reason.
fn is_a_description(words: &[Word]) -> bool {
    let has_verb = words.iter().any(|word| word.role.is_of_a_sentence() && word.role != Role::Past);
    match words.first().map(|first| first.role) {
        Some(Role::Vague) => true,
        Some(Role::Article) => !has_verb,
        _ => !has_verb && words.len() <= 3,
    }
}
