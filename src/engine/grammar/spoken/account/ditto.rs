//! A clause that gives the order before it again, as it was or with another part: "and the same for Dan".

use super::Accountant;
use crate::engine::grammar::is_ditto;
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{Joint, Link, Role, is_in};
use crate::engine::grammar::spoken::fit::{Fit, fit};
use crate::engine::grammar::spoken::lexicon::Head;
use crate::engine::grammar::spoken::mend::{Mender, quoted};
use crate::engine::grammar::spoken::outline::Part;
use crate::engine::grammar::spoken::values;
use crate::engine::grammar::spoken::word::Word;

impl<'a> Accountant<'_, 'a> {
    pub fn ditto(&self, clause: usize, previous: &Heard<'a>) -> Option<Heard<'a>> {
        let joint = self.sentence.clauses[clause].joint;
        // After two orders, it may mean both.
        let is_the_only = self.account.orders.len() == 1 && previous.times == 1 && !previous.head.outline.reports;
        if !is_the_only || !matches!(joint, Some(Joint::Comma | Joint::Slash | Joint::And | Joint::Then)) {
            return None;
        }
        let words = self.sentence.body(clause);
        let words = &words[..words.iter().rposition(|word| word.role != Role::Courtesy)? + 1];
        let is_a_step = matches!(joint, Some(Joint::And | Joint::Then));
        if is_a_step && repeats(words, previous) { Some(previous.clone()) } else { self.varied(words, previous) }
    }

    /// "do the same with Dan", "again on day 4".
    fn varied(&self, words: &[Word<'a>], previous: &Heard<'a>) -> Option<Heard<'a>> {
        let is_lead = |word: &&Word| matches!(word.role, Role::Me | Role::Will) || is_in("do the it that", &word.key);
        let words = &words[words.iter().take_while(is_lead).count()..];
        let says_so = |word: &&Word| word.role == Role::Again || is_in("same likewise ditto", &word.key);
        let opening = words.iter().take_while(says_so).count();
        let outline = previous.head.outline;
        let is_simple = outline.text.is_none() && !outline.parts.iter().any(Part::is_a_list);
        let head = Head { verb: previous.head.verb, ..Head::standing_in(outline) };
        let words = words.get(opening.checked_sub(1)?..).filter(|_| is_simple && previous.is_sure())?;
        let parts = self.in_its_place(&words[1..], previous).map(|part| vec![part]).or_else(|| {
            let fit = fit(self.listener, &head, words);
            let is_named = |(part, _): &(usize, String)| outline.parts[*part].marked;
            (fit.strays.is_empty() && fit.times.is_none() && fit.args.iter().all(is_named)).then_some(fit.args)
        })?;
        let kept = previous.fit.args.iter().filter(|(part, _)| parts.iter().all(|(other, _)| other != part));
        let args = kept.chain(&parts).cloned().collect();
        let fit = Fit { args, fitting: parts.len(), ..Fit::default() };
        let heard = Mender::new(self.listener, &head, words, fit).finish(None);
        (heard.order != previous.order).then_some(heard)
    }

    /// The one part of an order that "for Dan" can be another value for.
    fn in_its_place(&self, words: &[Word], previous: &Heard) -> Option<(usize, String)> {
        let is_general = match words.first()?.role {
            Role::Link(Link::For | Link::With) => true,
            link @ Role::Link(Link::At | Link::To) => previous.words.iter().any(|word| word.role == link),
            _ => false,
        };
        let name = 1 + usize::from(words.get(1).filter(|_| is_general)?.key == "the");
        words.get(name).filter(|name| name.role != Role::Number && name.role != Role::Article)?;
        let mut takers = previous.fit.args.iter().filter_map(|(part, _)| {
            let found = values::of(self.listener, &previous.head, &previous.head.outline.parts[*part], words, name);
            found.filter(|(_, length)| name + length == words.len()).map(|(value, _)| (*part, value))
        });
        takers.next().filter(|_| takers.next().is_none())
    }
}

/// "the same again", "buy another one", "bribe them again".
fn repeats(words: &[Word], previous: &Heard) -> bool {
    let has_verb = words[0].key == previous.head.verb;
    let is_another = match &words[usize::from(has_verb)..] {
        [another] | [another, _] if another.key == "another" => {
            previous.head.outline.is_counted && is_in("another one", &words[words.len() - 1].key)
        }
        [them, again] => has_verb && is_in("it them", &them.key) && again.role == Role::Again,
        _ => false,
    };
    is_another || is_ditto(&quoted(words))
}
