//! A clause that gives the order before it again, as it was or with another part: "and the same for Dan".

use super::Accountant;
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{Joint, Link, Role, is_in};
use crate::engine::grammar::spoken::fit::{Fit, fit};
use crate::engine::grammar::spoken::lexicon::{Head, Trust};
use crate::engine::grammar::spoken::mend::{MOST_REPEATS, Mender};
use crate::engine::grammar::spoken::values;
use crate::engine::grammar::spoken::word::Word;

impl<'a> Accountant<'_, 'a> {
    pub fn ditto(&self, clause: usize, previous: &Heard<'a>) -> Option<Heard<'a>> {
        let joint = self.sentence.clauses[clause].joint;
        // After two different orders, it may mean both.
        let is_alike = |pair: &[Heard]| pair[1].head.trust == Trust::Ditto || pair[0].order == pair[1].order;
        let is_of_one = self.account.orders.windows(2).rev().take(MOST_REPEATS as usize).all(is_alike);
        let may_repeat = is_of_one && previous.times == 1 && previous.is_sure() && !previous.head.outline.reports;
        if !may_repeat || !matches!(joint, Some(Joint::Comma | Joint::Slash | Joint::And | Joint::Then)) {
            return None;
        }
        let words = self.sentence.body(clause);
        let words = &words[..words.iter().rposition(|word| word.role != Role::Courtesy)? + 1];
        let is_lead = |word: &&Word| matches!(word.role, Role::Me | Role::Will) || is_in("do the it that", &word.key);
        let rest = &words[words.iter().take_while(is_lead).count()..];
        let (marks, part) = rest.split_at(marks(rest, previous)?);
        let is_a_step = matches!(joint, Some(Joint::And | Joint::Then)) || marks[0].key == "ditto";
        let words = [&marks[..1], part].concat();
        let head = Head { verb: previous.head.verb, trust: Trust::Ditto, ..Head::standing_in(previous.head.outline) };
        let parts = if part.is_empty() { is_a_step.then(Vec::new)? } else { self.parts(&head, &words, previous)? };
        let kept = previous.fit.args.iter().filter(|(part, _)| parts.iter().all(|(other, _)| other != part));
        let fit = Fit { args: kept.chain(&parts).cloned().collect(), fitting: parts.len(), ..Fit::default() };
        let heard = Mender::new(self.listener, &head, &words, fit).finish(None);
        (heard.is_sure() && part.is_empty() == (heard.order == previous.order)).then_some(heard)
    }

    /// What "same with Dan" and "again on day 4" change.
    fn parts(&self, head: &Head, words: &[Word], previous: &Heard) -> Option<Vec<(usize, String)>> {
        let parts = &head.outline.parts;
        (!head.outline.has_list()).then_some(())?;
        self.in_its_place(&words[1..], previous).map(|part| vec![part]).or_else(|| {
            let fit = fit(self.listener, head, words);
            let are_named = fit.args.iter().all(|(part, _)| parts[*part].marked);
            (fit.strays.is_empty() && fit.times.is_none() && are_named).then_some(fit.args)
        })
    }

    /// The one part of an order that "for Dan" can be another value for.
    fn in_its_place(&self, words: &[Word], previous: &Heard) -> Option<(usize, String)> {
        let link = match words.first()?.role {
            Role::Link(Link::For | Link::With | Link::To) => 1,
            at @ Role::Link(Link::At) if previous.words.iter().any(|word| word.role == at) => 1,
            _ => 0,
        };
        let name = link + usize::from(words.get(link)?.key == "the");
        words.get(name).filter(|name| name.role != Role::Number && name.role != Role::Article)?;
        let mut takers = previous.fit.args.iter().filter_map(|(part, _)| {
            let found = values::of(self.listener, &previous.head, &previous.head.outline.parts[*part], words, name);
            found.filter(|(_, length)| name + length == words.len()).map(|(value, _)| (*part, value))
        });
        takers.next().filter(|_| takers.next().is_none())
    }
}

/// How many words say that the order is given again: "same goes", "another one", "bribe them again".
fn marks(words: &[Word], previous: &Heard) -> Option<usize> {
    let is_verb = |word: &&Word| word.key == previous.head.verb || is_in("it them", &word.key);
    let verb = words.iter().take_while(is_verb).count();
    let is_mark = |word: &&Word| word.role == Role::Again || is_in("same likewise ditto", &word.key);
    // "Another" may be one more of what the order counts.
    let has_count = previous.fit.args.iter().any(|(part, _)| previous.head.outline.parts[*part].is_number());
    let length = match &words[verb..] {
        [another, rest @ ..] if is_in("another onemore", &another.key) && !has_count => {
            1 + usize::from(rest.first().is_some_and(|one| is_in("one time", &one.key)))
        }
        [first, rest @ ..] if is_mark(&first) => {
            1 + rest.iter().take_while(|word| is_mark(word) || is_in("the goes way thing amount", &word.key)).count()
        }
        _ => return None,
    };
    Some(verb + length)
}
