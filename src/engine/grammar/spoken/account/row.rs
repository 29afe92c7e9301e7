//! An order that follows another in its sentence, and may repeat it or restate it.

use super::Accountant;
use crate::engine::grammar::reading::Sequence;
use crate::engine::grammar::spoken::clause::{Heard, Setting};
use crate::engine::grammar::spoken::english::{Joint, Role, is_in};
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::sentence::Run;
use crate::engine::grammar::spoken::word::{self, Word};
use crate::engine::grammar::spoken::{sequence, values};

impl<'a> Accountant<'_, 'a> {
    /// Puts an order with those before it, as its joint says.
    pub fn add(&mut self, heard: Heard<'a>, joint: Option<Joint>, is_otherwise: bool) {
        let heard = Heard { sequence: sequence::of(&heard, joint), joint, ..heard };
        // "Result won/lost".
        let is_either = |last: &Heard| {
            last.head.outline.reports
                && last.head.outline.entry == heard.head.outline.entry
                && last.order != heard.order
                && heard.words.len() == 1
        };
        if joint == Some(Joint::Slash) && self.account.orders.last().is_some_and(is_either) {
            self.account.doubts.push(Doubt::new("It is unclear which of these you mean."));
            self.account.is_partial = true;
        } else if joint == Some(Joint::Or) && !self.account.orders.is_empty() {
            self.account.doubts.push(Doubt::choice());
        } else if joint == Some(Joint::Or) {
            // "Claim Riga. Failing that, claim Port."
            self.account.doubts.push(Doubt::choice());
            self.account.orders.push(heard);
            self.account.is_partial = true;
        } else if self.is_a_gloss(&heard, joint) {
            self.account.doubts.extend(heard.doubts);
        } else if self.restates(&heard, joint) {
            // To pass twice is to pass, and a report is one however often it is made.
            let is_once = heard.order.as_deref() == Some("pass")
                || (heard.head.outline.reports || heard.head.outline.is_single) && heard.is_sure();
            let doubt = Doubt::new("It is unclear whether you want this once or twice.");
            self.account.doubts.extend((!is_once).then_some(doubt));
            self.account.orders.extend((!is_once && joint.is_none()).then_some(heard));
        } else if !is_otherwise || self.account.orders.is_empty() {
            self.account.orders.push(heard);
        }
    }

    /// "Bribe (bribe the cops)".
    fn is_a_gloss(&self, heard: &Heard, joint: Option<Joint>) -> bool {
        let is_glossed = |last: &Heard| last.order == heard.order && last.words[0].bracket.is_none();
        joint == Some(Joint::Comma)
            && heard.words.iter().all(|word| word.bracket.is_some() && word.role != Role::Again)
            && heard.head.at() == 0
            && heard.times == 1
            && heard.sequence == Sequence::AsWritten
            && self.account.orders.last().is_some_and(is_glossed)
    }

    /// Whether it only says the order before in other words: "I do nothing, I pass".
    fn restates(&self, heard: &Heard, joint: Option<Joint>) -> bool {
        let is_same = |last: &Heard| {
            last.head.outline.entry == heard.head.outline.entry
                && last.head.verb != heard.head.verb
                && targets(last) == targets(heard)
        };
        let is_said_twice =
            |last: &Heard| if last.head.outline.reports { last.order == heard.order } else { is_same(last) };
        let is_another =
            heard.words.iter().any(|word| word.role == Role::Again || is_in("another more onemore", &word.key));
        let may_restate = match joint {
            None if !heard.is_sure() => false,
            Some(Joint::Subject | Joint::Comma | Joint::Dash | Joint::Colon | Joint::So) => true,
            None | Some(Joint::And) => !is_another && heard.head.outline.parts.iter().all(|part| !part.is_number()),
            _ => false,
        };
        may_restate && self.account.orders.last().or(self.setting.previous).is_some_and(is_said_twice)
    }

    pub fn run(&self, clause: usize) -> Option<Run<'a>> {
        let previous = self.account.orders.last();
        let setting = Setting { previous: previous.or(self.setting.previous), ..self.setting };
        let own = self.sentence.order(clause, setting);
        let Some(previous) = previous.filter(|_| self.after_order) else { return own };
        if let Some(again) = self.ditto(clause, previous) {
            return Some((again, clause + 1));
        }
        let further = || self.further_target(clause, previous, setting);
        let Some((mut heard, next)) = own else { return further() };
        // In "defend Ashgate and my HQ" and "upgrade military and trading by 2", the second verb is none.
        let is_a_choice = is_a_choice_of(previous, &heard.words[heard.head.at()]);
        let may_go_on = !heard.is_sure() || is_a_choice && previous.fit.args.len() > 1;
        let is_better = |(further, _): &Run| further.is_sure() || is_a_choice && !heard.is_sure();
        if let Some(run) = may_go_on.then(further).flatten().filter(is_better) {
            return Some(run);
        }
        if heard.head.outline.reports && heard.head.is_part() && self.is_about_the_last(clause, &heard, previous) {
            heard.doubts.push(Doubt::unclear(&heard.words));
            heard.order = None;
        }
        if self.may_mean_several(&heard) {
            heard.doubts.push(Doubt::new("It is unclear whom or what 'them' stands for."));
            heard.order = None;
        }
        if self.sentence.clauses[clause].joint != Some(Joint::Then) && lacks_opening(&heard, previous) {
            heard.doubts.push(Doubt::new("It is unclear whether the first words go with every order here."));
        }
        Some((heard, next))
    }

    /// "Influence Riga and Port, then claim them".
    fn may_mean_several(&self, heard: &Heard) -> bool {
        let is_a_list = matches!(&self.account.orders[..], [.., one, other]
            if one.head.outline.entry == other.head.outline.entry && one.order != other.order);
        is_a_list && word::has(&heard.words, "them") && !values::has_name(self.listener.vocabulary, &heard.words)
    }

    /// "Downed 3, two of them gangers", "challenge Bob (rating 950)", "challenge Bob, rated 950".
    fn is_about_the_last(&self, clause: usize, heard: &Heard, previous: &Heard) -> bool {
        let is_aside = heard.words[0].bracket.is_some() && previous.words[0].bracket.is_none();
        let is_said_of_a_seat =
            !previous.head.outline.reports && previous.words.last().is_some_and(|last| self.listener.is_seat(last));
        word::has_pair(&heard.words, "of", "them")
            || word::has(self.sentence.whole(clause), "ofwhich ofwhom")
            || heard.head.at() == 0 && heard.words[0].role == Role::Did && is_said_of_a_seat
            || is_aside && !heard.lead_has(Role::Me) && !heard.lead_has(Role::Mine)
    }
}

fn is_a_choice_of(order: &Heard, word: &Word) -> bool {
    let mut needed = order.head.outline.parts.iter().filter(|part| part.kind.is_some() && part.is_required());
    needed.any(|part| part.words().any(|choice| choice == word.key))
}

/// Whether an order has room for a part that stood before the verb of the last, as "Day 1:" may.
fn lacks_opening(heard: &Heard, previous: &Heard) -> bool {
    if previous.head.outline.reports {
        return false;
    }
    let parts = heard.head.outline.parts.iter().enumerate();
    let mut unfilled = parts.filter(|(index, part)| !part.is_required() && !heard.fit.has(*index));
    unfilled.any(|(_, part)| previous.fit.fronted.iter().any(|at| previous.head.outline.parts[*at].name == part.name))
}

/// The values of the parts that an order needs.
fn targets<'h>(heard: &'h Heard) -> Vec<&'h str> {
    let needed = heard.fit.args.iter().filter(|(part, _)| heard.head.outline.parts[*part].is_required());
    needed.map(|(_, value)| value.as_str()).collect()
}
