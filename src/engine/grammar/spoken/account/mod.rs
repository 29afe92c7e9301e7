//! Goes through a sentence's clauses, so that each is an order, a doubt or talk, and none is dropped.

mod ditto;
mod further;
mod loss;
mod ranks;
mod row;
mod steps;

use super::clause::{Heard, Setting};
use super::english::{Joint, Role, is_in};
use super::mend::{Doubt, quoted};
use super::scope::{Scope, Standing};
use super::sentence::{Run, Sentence, leads_in};
use super::word::Word;
use super::{LONGEST_SENTENCE, Listener, chatter, faint, recast, remark, request, sequence, verbless};

/// In clauses.
const LONGEST_BRACKET: usize = 6;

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

    pub fn is_talk(&self) -> bool {
        self.orders.is_empty() && self.doubts.is_empty()
    }

    /// Each order, and how often it is given.
    pub fn orders(&self) -> Vec<(Option<&str>, u32)> {
        self.orders.iter().map(|heard| (heard.order.as_deref(), heard.times)).collect()
    }

    /// Whether the open step takes none of its orders.
    fn is_untimely(&self, listener: &Listener) -> bool {
        let is_wanted = |heard: &Heard| listener.is_wanted(heard.head.outline);
        !listener.open_forms.is_empty() && !self.orders.iter().any(is_wanted)
    }

    pub fn is_sure(&self) -> bool {
        !self.orders.is_empty() && self.doubts.is_empty() && self.orders.iter().all(Heard::is_sure)
    }
}

pub fn of<'a>(listener: &Listener<'a>, words: &[Word<'a>], setting: Setting<'_, 'a>) -> Account<'a> {
    let whole = in_any_shape(listener, words, setting);
    let is_settled = whole.is_sure() && whole.talk.is_empty() || setting.text.is_some();
    (!is_settled).then(|| steps::account(listener, words, setting, &whole)).flatten().unwrap_or(whole)
}

/// The account of the words as they stand or, if that is better, as they are [`recast`].
fn in_any_shape<'a>(listener: &Listener<'a>, words: &[Word<'a>], setting: Setting<'_, 'a>) -> Account<'a> {
    if let Some(account) = with_step(listener, words, setting) {
        return account;
    }
    let written = as_written(listener, words, setting, |sentence| faint::account(listener, sentence, setting));
    // "I pick 2B3, and then I pick 2A3", where the step wants a list.
    let is_untimely = written.is_sure() && written.is_untimely(listener);
    if written.is_sure() && written.talk.is_empty() && !is_untimely {
        return written;
    }
    let mut recasts = recast::all(listener, words)
        .map(|recast| (as_written(listener, &recast.words, setting, |_| None), recast.doubt));
    let is_better = |(account, doubt): &(Account, Option<Doubt>)| match written.orders.len() {
        _ if is_untimely && account.is_sure() && !account.is_untimely(listener) => true,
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

/// "Before claiming Riga, launder" gives two orders, and "after claiming Riga, I'm broke" gives none.
fn with_step<'a>(listener: &Listener<'a>, words: &[Word<'a>], setting: Setting<'_, 'a>) -> Option<Account<'a>> {
    let is_in_reach = words.len() <= LONGEST_SENTENCE && setting.ending != Some('?');
    let step = is_in_reach.then(|| sequence::with_step(listener, words))??;
    let mut account = as_written(listener, &step.words, setting, |_| None);
    account.doubts.extend(step.doubt);
    (account.orders.len() > 1 && account.talk.is_empty()).then_some(account)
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
        if self.follows_bracket(clause) || self.follows_slash(clause) {
            self.scope = Scope::default();
        } else if self.resumes_orders(clause) {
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

    /// Whether only a bracket parts a clause from the last order. What that says ends with it.
    fn follows_bracket(&self, clause: usize) -> bool {
        let is_in_brackets = |clause: usize| self.sentence.whole(clause).iter().all(|word| word.bracket.is_some());
        !self.account.orders.is_empty()
            && (1..=LONGEST_BRACKET).contains(&(clause - self.talk_from))
            && (self.talk_from..clause).all(is_in_brackets)
            && self.sentence.whole(clause)[0].bracket.is_none()
    }

    /// A slash ends the reason in "claim Riga as it is cheap / launder".
    fn follows_slash(&self, clause: usize) -> bool {
        let joint = |clause: usize| self.sentence.clauses[clause].joint;
        !self.account.orders.is_empty()
            && clause == self.talk_from + 1
            && (joint(clause - 1), joint(clause)) == (Some(Joint::Because), Some(Joint::Slash))
            && !self.sentence.clauses[clause - 1].has_verb()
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

    fn in_scope(&self, (mut heard, next): Run<'a>, joint: Option<Joint>) -> Option<Run<'a>> {
        match self.scope.standing(&heard, joint, self.is_conditional) {
            Standing::Order => {}
            Standing::Unclear => heard.doubts.push(Doubt::talk()),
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

    fn close(self, last_look: impl Fn(&Sentence<'_, 'a>) -> Option<Account<'a>>) -> Account<'a> {
        let Self { mut account, sentence, .. } = self;
        let is_question = sentence.words.last().is_some_and(|last| last.stop == Some('?'));
        if !account.orders.iter().any(Heard::is_sure) && chatter::is_chatter(self.listener, sentence) {
            return Account::default();
        }
        if account.orders.is_empty() {
            let attempt = || verbless::account(self.listener, sentence, self.setting).or_else(|| last_look(sentence));
            let asks_for = |at: usize| request::asked_for(sentence.body(at)).is_some();
            let may_be_meant = !is_question || (0..sentence.clauses.len()).take(2).any(asks_for);
            return may_be_meant.then(attempt).flatten().unwrap_or(account);
        }
        if let Some(attempt) = self.unread.iter().find(|clause| faint::is_step(self.listener, sentence, **clause)) {
            account.doubts.push(Doubt::unclear(sentence.body(*attempt)));
            account.is_partial = true;
        }
        ranks::arrange(&mut account);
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
        // "We won after six turns" tells when, and sets no terms.
        let only_dates = account.orders.iter().all(|heard| heard.head.outline.reports && heard.head.is_part())
            && sentence.words.iter().all(|word| word.joint() != Some(Joint::If) || word.key == "after");
        if self.is_conditional && !only_dates {
            account.doubts.insert(0, Doubt::condition());
        }
        if sentence.words.iter().take(2).any(|word| word.key == "sameas") {
            account.doubts.insert(0, Doubt::partial_repeat());
            account.is_partial = true;
        }
        account
    }
}
