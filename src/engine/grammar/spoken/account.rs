//! Goes through a sentence's clauses, so that each is an order, a doubt or talk, and none is dropped.

use super::clause::{Heard, Setting};
use super::english::{Joint, Link, Role, is_in};
use super::mend::{Doubt, quoted};
use super::scope::{Scope, Standing};
use super::sentence::{Run, Sentence, leads_in};
use super::word::Word;
use super::{Listener, chatter, faint, recast, remark, request, values, verbless};
use crate::engine::grammar::is_ditto;

/// What a sentence came to.
#[derive(Default)]
pub struct Account<'a> {
    pub orders: Vec<Heard<'a>>,
    /// What is unclear about the sentence, beyond the orders' own doubts.
    pub doubts: Vec<Doubt>,
    /// Whether suggesting `orders` would leave out something that was meant.
    pub is_partial: bool,
    /// Only a second look tells it from talk.
    pub is_faint: bool,
    pub talk: Vec<String>,
}

struct Accountant<'s, 'a> {
    listener: &'s Listener<'a>,
    sentence: &'s Sentence<'s, 'a>,
    setting: Setting<'s, 'a>,
    account: Account<'a>,
    /// The talk since the last order.
    scope: Scope,
    /// Whether the clause before was an order's.
    after_order: bool,
    /// The clause after the last order's.
    talk_from: usize,
    is_conditional: bool,
    /// The clauses that were taken for talk.
    unread: Vec<usize>,
}

impl Account<'_> {
    /// For a sentence that has nothing to suggest.
    pub fn doubting(doubt: Doubt) -> Self {
        Self { doubts: vec![doubt], is_partial: true, ..Self::default() }
    }

    pub fn is_sure(&self) -> bool {
        !self.orders.is_empty() && self.doubts.is_empty() && self.orders.iter().all(Heard::is_sure)
    }
}

/// The account of the words as they stand or, if that is better, as they are [`recast`].
pub fn of<'a>(listener: &Listener<'a>, words: &[Word<'a>], setting: Setting<'_, 'a>) -> Account<'a> {
    let written = as_written(listener, words, setting, |sentence| faint::account(listener, sentence, setting));
    if written.is_sure() && written.talk.is_empty() {
        return written;
    }
    let mut recasts = recast::all(listener, words)
        .map(|recast| (as_written(listener, &recast.words, setting, |_| None), recast.doubt));
    let is_better = |(account, doubt): &(Account, Option<Doubt>)| match written.orders.len() {
        // In "Port is claimed, so I claim Riga" the news is no further order.
        count if written.is_sure() => account.is_sure() && doubt.is_none() && account.orders.len() > count,
        0 if written.doubts.is_empty() => !account.orders.is_empty(),
        _ => account.is_sure(),
    };
    let Some((mut account, doubt)) = recasts.find(is_better) else { return written };
    account.is_faint = doubt.is_some() && written.orders.is_empty();
    account.doubts.extend(doubt.filter(|_| account.is_sure()));
    account
}

/// `last_look` is for a sentence that would otherwise be talk.
fn as_written<'a>(
    listener: &Listener<'a>,
    words: &[Word<'a>],
    setting: Setting<'_, 'a>,
    last_look: impl Fn(&Sentence<'_, 'a>) -> Option<Account<'a>>,
) -> Account<'a> {
    let sentence = &Sentence::new(listener, words);
    let mut accountant = Accountant {
        listener,
        sentence,
        setting,
        account: Account::default(),
        scope: Scope::default(),
        after_order: false,
        talk_from: 0,
        is_conditional: false,
        unread: Vec::new(),
    };
    let mut clause = 0;
    while clause < sentence.clauses.len() {
        clause = accountant.take(clause);
    }
    accountant.close(last_look)
}

impl<'a> Accountant<'_, 'a> {
    /// Gives the next clause that is not yet accounted for.
    fn take(&mut self, clause: usize) -> usize {
        let joint = self.sentence.clauses[clause].joint;
        self.is_conditional |= joint == Some(Joint::If);
        if self.resumes_orders(clause) {
            self.scope.resume(!self.sentence.whole(clause)[0].follows_on());
        }
        let is_otherwise = self
            .sentence
            .whole(clause)
            .iter()
            .any(|word| is_in("otherwise else", &word.key) && word.joint() == Some(Joint::If));
        let may_be_order = joint < Some(Joint::Because) || is_otherwise;
        let run = may_be_order.then(|| self.run(clause)).flatten();
        let Some((heard, next)) = run.and_then(|run| self.in_scope(run, joint)) else {
            self.talk(clause);
            return clause + 1;
        };
        let mut before = (self.talk_from..clause).map(|before| self.sentence.body(before));
        if let Some(loose) = before.find(|before| remark::is_loose_part(self.listener, before, &heard)) {
            self.account.doubts.push(Doubt::unclear(loose));
            self.account.is_partial = true;
        }
        self.add(heard, joint, is_otherwise);
        self.scope = Scope::default();
        self.after_order = true;
        self.talk_from = next;
        next
    }

    /// Puts an order with those before it, as its joint says.
    fn add(&mut self, heard: Heard<'a>, joint: Option<Joint>, is_otherwise: bool) {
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
        } else if joint == Some(Joint::But) && heard.words.iter().any(|word| is_in("first beforeallelse", &word.key)) {
            let doubt = (self.account.orders.len() > 1).then(|| Doubt::new("It is unclear what comes first."));
            self.account.doubts.extend(doubt);
            self.account.orders.insert(0, heard);
        } else if !is_otherwise || self.account.orders.is_empty() {
            self.account.orders.push(heard);
        }
    }

    /// Whether a clause may go on with the orders before a remark. Most remarks can have an "and" of their own, as in
    /// "claim Riga, cheap and cheerful".
    fn resumes_orders(&self, clause: usize) -> bool {
        let clauses = &self.sentence.clauses;
        let ends_remark =
            || !self.sentence.whole(clause)[0].follows_on() || clauses[clause - 1].joint == Some(Joint::Because);
        let joint = clauses[clause].joint;
        !self.account.orders.is_empty() && (joint == Some(Joint::Then) || joint == Some(Joint::And) && ends_remark())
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

    fn run(&self, clause: usize) -> Option<Run<'a>> {
        let previous = self.account.orders.last();
        let setting = Setting { previous: previous.or(self.setting.previous), ..self.setting };
        let own = self.sentence.order(clause, setting);
        let Some(previous) = previous.filter(|_| self.after_order) else { return own };
        if self.repeats(clause, previous) {
            return Some((previous.clone(), clause + 1));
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

    /// "then the same again", "then buy another one".
    fn repeats(&self, clause: usize, previous: &Heard) -> bool {
        let words = self.sentence.body(clause);
        let is_another = match words {
            [another, one] => another.key == "another" && one.key == "one",
            [verb, another, one] => verb.key == previous.head.verb && another.key == "another" && one.key == "one",
            _ => false,
        };
        // After two orders, it may mean both.
        let is_the_only = self.account.orders.len() == 1 && previous.times == 1;
        self.sentence.clauses[clause].joint == Some(Joint::Then)
            && is_the_only
            && (is_another && previous.head.outline.is_counted || is_ditto(&quoted(words)))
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
        let has_list = previous.head.outline.parts.iter().any(|part| part.repeats && part.is_required());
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
        let may_be_repeat =
            may_be_repeat || heard.fit.has_colour && !previous.fit.has_colour && words[0].role == Role::Plain;
        let has_other_options = options(&heard) != options(previous) && !(has_name && has_own_load(&heard, previous));
        if heard.is_sure() && (has_list || is_only_a_number && !is_plural || may_be_repeat || has_other_options) {
            heard.doubts.push(Doubt::new("It is unclear how much of this goes with each order."));
        }
        (heard.is_sure() || heard.fit.strays.is_empty()).then_some((heard, next))
    }

    fn in_scope(&self, (mut heard, next): Run<'a>, joint: Option<Joint>) -> Option<Run<'a>> {
        match self.scope.standing(&heard, joint, self.is_conditional) {
            Standing::Order => {}
            Standing::Unclear => heard.doubts.push(Doubt::new("This may be talk about an order.")),
            Standing::Talk => return None,
        }
        Some((heard, next))
    }

    fn talk(&mut self, clause: usize) {
        let joint = self.sentence.clauses[clause].joint;
        let words = self.sentence.body(clause);
        if let Some(doubt) = self.account.orders.last().and_then(|previous| self.harm(clause, previous)) {
            self.account.doubts.push(doubt);
            self.account.is_partial |= joint != Some(Joint::Or);
        }
        if !words.iter().all(leads_in) {
            self.unread.push(clause);
            self.account.talk.push(quoted(self.sentence.whole(clause)));
        }
        // In "draw Ashgate, method: by henchmen", what follows the label is still beside the order.
        let is_label = matches!(words, [only] if only.role == Role::Plain) && self.sentence.is_heading(clause);
        if !(is_label && self.after_order) {
            self.scope.add(self.listener, self.sentence, clause, !self.account.orders.is_empty());
        }
        self.after_order = false;
    }

    /// Why a clause of talk cannot be passed over after an order.
    fn harm(&self, clause: usize, previous: &Heard) -> Option<Doubt> {
        let (words, joint) = (self.sentence.body(clause), self.sentence.clauses[clause].joint);
        let beside = || remark::harm(self.listener, words, joint, previous).filter(|_| self.scope.is_clear());
        remark::retraction(words).or_else(beside).or_else(|| {
            let would_be_lost = self.adds_part(clause, previous)
                || self.adds_report(clause, previous)
                || self.lacks_main_clause(clause)
                || self.ranks_a_choice(clause, previous)
                || joint == Some(Joint::And)
                    && self.follows_stranger(clause)
                    && remark::is_a_bare_name(self.listener, words);
            would_be_lost.then(|| Doubt::unclear(words))
        })
    }

    /// "Draft 2 as first choice, 1 as second".
    fn ranks_a_choice(&self, clause: usize, previous: &Heard) -> bool {
        let is_rank = matches!(self.sentence.whole(clause), [link, rank, ..] if link.key == "as" && is_in("second third", &rank.key));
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
        let mut parts = previous.head.outline.parts.iter().enumerate();
        let takes_as = parts.any(|(index, part)| part.takes(Link::As) && !previous.fit.has(index));
        // "Claim Boreal as tradign".
        let is_a_label = words.len() <= 3 && !words.iter().any(|word| word.role.is_of_a_sentence());
        if takes_as && is_a_label && self.after_order && self.sentence.whole(clause)[0].key == "as" {
            return true;
        }
        (self.sentence.clauses[clause].joint < Some(Joint::Because)
            || takes_as && self.sentence.whole(clause)[0].key == "as")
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

    fn close(self, last_look: impl Fn(&Sentence<'_, 'a>) -> Option<Account<'a>>) -> Account<'a> {
        let Self { mut account, sentence, .. } = self;
        let is_question = sentence.words.last().is_some_and(|last| last.stop == Some('?'));
        if !account.orders.iter().any(Heard::is_sure) && chatter::is_chatter(self.listener, sentence) {
            return Account::default();
        }
        if account.orders.is_empty() {
            let attempt = || verbless::account(self.listener, sentence, self.setting).or_else(|| last_look(sentence));
            return (!is_question || request::asked_for(sentence.words).is_some())
                .then(attempt)
                .flatten()
                .unwrap_or(account);
        }
        if let Some(attempt) = self.unread.iter().find(|clause| faint::is_step(self.listener, sentence, **clause)) {
            account.doubts.push(Doubt::unclear(sentence.body(*attempt)));
            account.is_partial = true;
        }
        // "claim Riga, OK?" and "Could you claim Riga?" want an answer, and "Claim Riga?" does not.
        let is_tagged = !self.after_order && account.orders.iter().all(Heard::is_sure);
        let is_request = account.orders.iter().any(|heard| heard.lead_has(Role::Other));
        // "Result: won?" is a form, filled in with a doubt.
        let is_a_field = self.listener.grammar.has_verb(&sentence.words[0].key) && sentence.is_heading(0);
        let only_asks = is_question && !is_a_field && (self.is_conditional || !is_tagged && !is_request);
        // "If I were you, I'd claim Riga", "I'd claim Riga, but I'm broke".
        let is_unreal = |heard: &Heard| heard.lead_has(Role::Would) && !heard.lead_has(Role::Like);
        let has_but = sentence.clauses.last().is_some_and(|last| last.joint == Some(Joint::But));
        let has_fallback = sentence.words.iter().any(|word| word.key == "otherwise");
        if only_asks || (self.is_conditional || has_but) && !has_fallback && account.orders.iter().all(is_unreal) {
            return Account::default();
        }
        if is_question {
            account.doubts.push(Doubt::new("A question is not filed as an order."));
        }
        if self.is_conditional {
            account.doubts.insert(0, Doubt::condition());
        }
        if sentence.words.iter().take(2).any(|word| word.key == "sameas") {
            account.doubts.insert(0, Doubt::partial_repeat());
            account.is_partial = true;
        }
        account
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
