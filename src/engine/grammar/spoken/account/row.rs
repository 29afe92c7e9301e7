//! An order that follows another in its sentence, and may repeat it, restate it or borrow its verb.

use super::Accountant;
use crate::engine::grammar::reading::Sequence;
use crate::engine::grammar::spoken::clause::{Heard, Setting};
use crate::engine::grammar::spoken::english::{Joint, Role, is_in};
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::outline::Part;
use crate::engine::grammar::spoken::sentence::Run;
use crate::engine::grammar::spoken::word::Word;
use crate::engine::grammar::spoken::{Listener, sequence, values};

impl<'a> Accountant<'_, 'a> {
    /// Puts an order with those before it, as its joint says.
    pub fn add(&mut self, heard: Heard<'a>, joint: Option<Joint>, is_otherwise: bool) {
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
        } else if self.restates(&heard, joint) {
            // To pass twice is to pass, and a report is one however often it is made.
            let is_once = heard.order.as_deref() == Some("pass") || heard.head.outline.reports && heard.is_sure();
            let doubt = Doubt::new("It is unclear whether you want this once or twice.");
            self.account.doubts.extend((!is_once).then_some(doubt));
            self.account.orders.extend((!is_once && joint.is_none()).then_some(heard));
        } else if !is_otherwise || self.account.orders.is_empty() {
            self.put(heard, joint);
        }
    }

    /// In "claim Riga, but first launder and bribe", two go before the one.
    fn put(&mut self, heard: Heard<'a>, joint: Option<Joint>) {
        let account = &mut self.account;
        let is_earlier = sequence::of(&heard.words, joint) == Sequence::Earlier;
        let has_earlier = self.put_first > 0 || account.sequence == Sequence::Earlier;
        let is_one_list = |other: &Heard| {
            other.head.outline.entry == heard.head.outline.entry && heard.head.outline.parts.iter().any(Part::is_a_list)
        };
        let is_unclear = match (is_earlier, has_earlier) {
            (true, _) => account.orders.len() > 1 || account.orders.iter().any(is_one_list),
            (false, true) => joint == Some(Joint::Then),
            (false, false) => false,
        };
        if is_unclear {
            account.doubts.push(Doubt::new("It is unclear what comes first."));
        }
        if account.orders.is_empty() && is_earlier {
            account.sequence = Sequence::Earlier;
        }
        let goes_first = !account.orders.is_empty() && (is_earlier || self.put_first > 0 && !is_unclear);
        account.orders.insert(if goes_first { self.put_first } else { account.orders.len() }, heard);
        self.put_first += usize::from(goes_first);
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

    /// The order that was written last.
    pub fn latest(&self) -> Option<&Heard<'a>> {
        self.put_first.checked_sub(1).map_or(self.account.orders.last(), |at| self.account.orders.get(at))
    }

    pub fn run(&self, clause: usize) -> Option<Run<'a>> {
        let previous = self.latest();
        let setting = Setting { previous: previous.or(self.setting.previous), ..self.setting };
        let own = self.sentence.order(clause, setting);
        let Some(previous) = previous.filter(|_| self.after_order) else { return own };
        if let Some(again) = self.ditto(clause, previous) {
            return Some((again, clause + 1));
        }
        let further = || self.further_target(clause, previous, setting);
        let Some((mut heard, next)) = own else { return further() };
        // "defend Ashgate and my HQ".
        if let Some(run) = (!heard.is_sure()).then(further).flatten().filter(|(further, _)| further.is_sure()) {
            return Some(run);
        }
        if self.sentence.clauses[clause].joint != Some(Joint::Then) && lacks_opening(&heard, previous) {
            heard.doubts.push(Doubt::new("It is unclear whether the first words go with every order here."));
        }
        Some((heard, next))
    }

    /// "Medina" in "influence Riga and Medina".
    fn further_target(&self, clause: usize, previous: &Heard<'a>, setting: Setting<'_, 'a>) -> Option<Run<'a>> {
        let Listener { vocabulary, lexicon, .. } = self.listener;
        let words = self.sentence.body(clause);
        let joint = self.sentence.clauses[clause].joint;
        let lists = matches!(joint, Some(Joint::Slash | Joint::Comma | Joint::And | Joint::Then | Joint::Or));
        let is_of_talk =
            |word: &Word| word.role.is_of_a_sentence() && !vocabulary.knows(&word.key) && !lexicon.has_word(&word.key);
        if !lists || previous.head.outline.reports || words.iter().any(is_of_talk) {
            return None;
        }
        let (mut heard, next) = self.sentence.further_target(clause, previous, Setting { listed: false, ..setting })?;
        let has_list = previous.head.outline.parts.iter().any(Part::is_a_list);
        let is_only_a_number = words.iter().all(|word| word.role == Role::Number);
        // "Deny claims 2 and 3".
        let is_plural = previous.fit.args.len() == 1
            && previous.fit.first_value.is_some_and(|at| {
                previous.words[at - 1].key.ends_with('s') && !previous.head.places.contains(&(at - 1))
            });
        let has_name = values::has_name(vocabulary, words);
        // In "plot twice, day 3 and day 6" the days spell out the repeat.
        let may_be_repeat = previous.times > 1 && !has_name;
        // "And hold out an olive branch to Eve" has a verb of its own.
        let has_own_verb = heard.fit.has_colour && !previous.fit.has_colour && words[0].role == Role::Plain;
        let has_other_options = options(&heard) != options(previous) && !(has_name && has_own_load(&heard, previous));
        let is_unclear =
            has_list || is_only_a_number && !is_plural || may_be_repeat || has_own_verb || has_other_options;
        if heard.is_sure() && is_unclear {
            heard.doubts.push(Doubt::new("It is unclear how much of this goes with each order."));
        }
        (heard.is_sure() || heard.fit.strays.is_empty()).then_some((heard, next))
    }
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

/// "Sell 2 moonshine at Belmont, and 3 rum at Fordham", where the orders differ only in what they count.
fn has_own_load(heard: &Heard, previous: &Heard) -> bool {
    let shape = |heard: &Heard| {
        let order = heard.order.as_deref().filter(|order| order.contains('='))?;
        Some((order.split(' ').filter(|word| !word.contains('=')).count(), heard.times))
    };
    shape(heard).is_some() && shape(heard) == shape(previous)
}

/// The optional parts that an order has, and how often it is given.
fn options<'h>(heard: &'h Heard) -> (Vec<&'h str>, u32) {
    let parts = heard.head.outline.parts.iter().enumerate();
    let given = parts.filter(|(index, part)| !part.is_required() && heard.fit.has(*index));
    (given.map(|(_, part)| part.name.as_str()).collect(), heard.times)
}
