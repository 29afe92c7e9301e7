//! Goes through a sentence's clauses, so that each is an order, a doubt or talk, and none is dropped.

use super::clause::{Heard, Setting};
use super::english::{Joint, Role};
use super::mend::{Doubt, quoted};
use super::sentence::{Run, Sentence};
use super::word::Word;
use super::{Listener, remark, verbless};

const CONDITIONAL: &str = "An order cannot have a condition: it is given or it is not.";

/// What a sentence came to.
#[derive(Default)]
pub struct Account<'a> {
    pub orders: Vec<Heard<'a>>,
    /// What is unclear about the sentence, beyond the orders' own doubts.
    pub doubts: Vec<Doubt>,
    /// Whether suggesting `orders` would leave out something that was meant.
    pub is_partial: bool,
    pub talk: Vec<String>,
}

/// What the talk so far in a sentence makes of an order after it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    #[default]
    Clear,
    /// "Hi Sam", "Sorry I'm late".
    Greeting,
    Chat,
    /// It denies, or is about others: a bare verb goes on with it.
    Aside,
    /// It is about another time, or reports somebody's words: everything goes on with it.
    Elsewhere,
}

struct Accountant<'s, 'a> {
    listener: &'s Listener<'a>,
    sentence: &'s Sentence<'s, 'a>,
    setting: Setting<'s, 'a>,
    account: Account<'a>,
    scope: Scope,
    /// Whether the clause before was an order's.
    after_order: bool,
    is_conditional: bool,
    /// Whether the talk so far has had a verb of the game's, another person or a doubt in it.
    has_named_any: bool,
}

pub fn of<'a>(listener: &Listener<'a>, words: &[Word<'a>], setting: Setting<'_, 'a>) -> Account<'a> {
    let sentence = &Sentence::new(listener, words);
    let mut accountant = Accountant {
        listener,
        sentence,
        setting,
        account: Account::default(),
        scope: Scope::Clear,
        after_order: false,
        is_conditional: false,
        has_named_any: false,
    };
    let mut clause = 0;
    while clause < sentence.clauses.len() {
        clause = accountant.take(clause);
    }
    accountant.close()
}

impl<'a> Accountant<'_, 'a> {
    /// Gives the next clause that is not yet accounted for.
    fn take(&mut self, clause: usize) -> usize {
        let joint = self.sentence.clauses[clause].joint;
        self.is_conditional |= joint == Some(Joint::If);
        let is_otherwise = self.sentence.words[self.sentence.clauses[clause].span.clone()]
            .iter()
            .any(|word| super::english::is_among("otherwise else", &word.key));
        let run = if joint >= Some(Joint::Because) && !is_otherwise { None } else { self.run(clause) };
        let Some((heard, next)) = run.and_then(|run| self.in_scope(run, joint)) else {
            self.talk(clause);
            return clause + 1;
        };
        if joint == Some(Joint::Or) && !self.account.orders.is_empty() {
            self.account.doubts.push(Doubt::new("'or' leaves it open which you want."));
        } else if !(is_otherwise && self.after_order) {
            self.account.orders.push(heard);
        }
        self.scope = Scope::Clear;
        self.after_order = true;
        next
    }

    fn run(&self, clause: usize) -> Option<Run<'a>> {
        let previous = self.account.orders.last();
        let setting = Setting { previous: previous.or(self.setting.previous), ..self.setting };
        let own = self.sentence.order(clause, setting);
        let Some(previous) = previous.filter(|_| self.after_order) else { return own };
        let joint = self.sentence.clauses[clause].joint;
        if let Some((mut heard, next)) = own {
            let parts = &heard.head.outline.parts;
            let lacks = |fronted: &usize| {
                let name = &previous.head.outline.parts[*fronted].name;
                (0..parts.len())
                    .any(|part| parts[part].name == *name && !parts[part].is_required() && !heard.fit.has(part))
            };
            if joint != Some(Joint::Then) && previous.fit.fronted.iter().any(lacks) {
                heard.doubts.push(Doubt::new("It is unclear whether the first words go with every order here."));
            }
            return Some((heard, next));
        }
        let lists = matches!(joint, Some(Joint::Slash | Joint::Comma | Joint::And | Joint::Then | Joint::Or));
        let body = self.sentence.body(clause);
        if !lists
            || previous.head.outline.reports
            || body.iter().any(|word| {
                word.role.is_of_a_sentence()
                    && !self.listener.vocabulary.knows(&word.key)
                    && !self.listener.lexicon.has_word(&word.key)
            })
        {
            return None;
        }
        let (mut heard, next) = self.sentence.further_target(clause, previous, Setting { listed: false, ..setting })?;
        let has_list = previous.head.outline.parts.iter().any(|part| part.repeats && part.is_required());
        if heard.is_sure()
            && (has_list || options(&heard) != options(previous) || body.iter().all(|word| word.role == Role::Number))
        {
            heard.doubts.push(Doubt::new("It is unclear how much of this goes with each order."));
        }
        (heard.is_sure() || heard.fit.strays.is_empty()).then_some((heard, next))
    }

    /// What is left of an order that follows talk in its sentence.
    fn in_scope(&self, (mut heard, next): Run<'a>, joint: Option<Joint>) -> Option<Run<'a>> {
        let is_mine = heard.lead_has(Role::Me);
        let is_for_now = heard.words.iter().any(|word| word.role == Role::Now);
        let turns = matches!(joint, Some(Joint::So | Joint::But));
        let goes_on = matches!(joint, Some(Joint::And | Joint::Then | Joint::Or | Joint::Subject));
        // "No money left, launder twice", but not "Nice try, rat" or "I won't raid Port, bomb Riga or ...".
        let has_substance = heard.fit.fitting > 0 || heard.times > 1 || heard.head.verb == "pass";
        let is_fresh = matches!(joint, Some(Joint::Comma | Joint::Dash)) && has_substance && !self.has_named_any;
        let is_sure = match self.scope {
            Scope::Clear => true,
            Scope::Elsewhere if is_for_now && !goes_on => true,
            Scope::Elsewhere => return None,
            _ if self.is_conditional || turns => true,
            Scope::Chat | Scope::Aside if is_fresh => true,
            Scope::Aside if !is_mine && (goes_on || joint == Some(Joint::Colon) || self.has_named_any) => return None,
            Scope::Aside => is_mine && !goes_on,
            Scope::Chat => is_mine && joint != Some(Joint::Subject),
            Scope::Greeting => true,
        };
        let has_content = heard.fit.fitting > 0 || heard.is_sure() && (is_mine || heard.fit.lead.is_empty());
        if self.scope > Scope::Greeting && !has_content && !heard.is_sure() {
            return None;
        }
        if !is_sure {
            heard.doubts.push(Doubt::new("This may be talk about an order."));
        }
        Some((heard, next))
    }

    fn talk(&mut self, clause: usize) {
        let (joint, words) = (self.sentence.clauses[clause].joint, self.sentence.body(clause));
        let previous = self.account.orders.last().filter(|_| self.scope <= Scope::Greeting);
        let harm = previous.and_then(|previous| remark::harm(self.listener, words, joint, previous));
        let taken_back = remark::retraction(words).filter(|_| !self.account.orders.is_empty());
        if let Some(doubt) = taken_back.or(harm) {
            self.account.doubts.push(doubt);
            self.account.is_partial |= joint != Some(Joint::Or);
        }
        if !words.iter().all(super::sentence::leads_in) {
            self.account.talk.push(quoted(&self.sentence.words[self.sentence.clauses[clause].span.clone()]));
        }
        let next = self.sentence.clauses.get(clause + 1).and_then(|next| next.joint);
        let scope = self.scope_of(words, joint, next);
        // "Sorry I'm late" is one greeting.
        let goes_on_greeting = self.scope == Scope::Greeting && scope == Scope::Chat && joint == Some(Joint::Subject);
        if !goes_on_greeting {
            self.scope = self.scope.max(scope);
        }
        let is_another = |word: &Word| {
            matches!(word.role, Role::Other | Role::Vague | Role::Reports | Role::Hedge | Role::Asks | Role::Might)
                || self.listener.is_seat(word)
                || word.owner().is_some()
        };
        self.has_named_any |=
            self.sentence.clauses[clause].has_verb() || words.iter().any(is_another) || words.len() == 1;
        self.after_order = false;
    }

    fn scope_of(&self, words: &[Word], joint: Option<Joint>, next: Option<Joint>) -> Scope {
        let has = |role: Role| words.iter().any(|word| word.role == role);
        let is_heading = next == Some(Joint::Colon);
        let runs_on =
            next == Some(Joint::Subject) || is_heading || words.last().is_some_and(|last| last.role == Role::Reports);
        let is_time =
            words.iter().all(|word| matches!(word.role, Role::Past | Role::Link(_)) || super::sentence::leads_in(word));
        let is_later =
            has(Role::Later) && !has(Role::Other) || has(Role::Past) && is_time || has(Role::Dated) && is_heading;
        let is_reported = runs_on && (has(Role::Reports) || has(Role::Asks) || has(Role::Will) && !has(Role::Mine));
        let is_for_orders =
            words.iter().any(|word| super::english::is_among("order orders action actions picks", &word.key))
                && !words.iter().any(|word| word.role.marks_talk() || word.owner().is_some());
        match joint {
            _ if is_later || is_reported => Scope::Elsewhere,
            Some(Joint::If) => Scope::Chat,
            Some(Joint::Because) if self.account.orders.is_empty() => Scope::Greeting,
            Some(Joint::Because) => Scope::Aside,
            _ if words.iter().all(super::sentence::leads_in) && !has(Role::Hedge) && !has(Role::Greeting) => {
                Scope::Clear
            }
            _ if is_heading && is_for_orders => Scope::Greeting,
            _ if has(Role::Greeting) || words.first().is_some_and(|first| first.key == "thanks") => Scope::Greeting,
            _ if words.iter().any(|word| word.role.marks_talk() && word.role != Role::Did) => Scope::Aside,
            _ if !has(Role::Me)
                && (has(Role::Will) || has(Role::Did) || words.iter().any(|word| self.listener.is_seat(word)))
                && !is_heading =>
            {
                Scope::Aside
            }
            _ => Scope::Chat,
        }
    }

    fn close(mut self) -> Account<'a> {
        let words = self.sentence.words;
        let is_question = words.last().is_some_and(|last| last.stop == Some('?'));
        if self.account.orders.is_empty() {
            return if is_question {
                self.account
            } else {
                verbless::account(self.listener, self.sentence, self.setting).unwrap_or(self.account)
            };
        }
        if words.iter().take(2).any(|word| word.key == "sameas") {
            self.account
                .doubts
                .insert(0, Doubt::new("Last turn's orders can be repeated only whole. Write out all that you want."));
            self.account.is_partial = true;
        }
        if is_question {
            let is_tagged = !self.after_order && self.account.orders.iter().all(Heard::is_sure)
                || self.account.orders.iter().any(|heard| heard.lead_has(Role::Other));
            if !is_tagged || self.is_conditional {
                return Account::default();
            }
            self.account.doubts.push(Doubt::new("A question is not filed as an order."));
        }
        if self.is_conditional {
            // "If I were you, I'd claim Riga" is advice.
            if self.account.orders.iter().all(|heard| heard.lead_has(Role::Would) && !heard.lead_has(Role::Like)) {
                return Account::default();
            }
            self.account.doubts.insert(0, Doubt::new(CONDITIONAL));
        }
        self.account
    }
}

/// The optional parts that an order has, and how often it is given.
fn options<'h>(heard: &'h Heard) -> (Vec<&'h str>, u32) {
    let parts = heard.head.outline.parts.iter().enumerate();
    let given = parts.filter(|(index, part)| !part.is_required() && heard.fit.has(*index));
    (given.map(|(_, part)| part.name.as_str()).collect(), heard.times)
}
