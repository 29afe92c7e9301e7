//! What a line makes of the order above it: "only if it is free", "with 5 thugs".

use super::Listener;
use super::english::{Joint, Role, is_in};
use super::faint::touches_the_game;
use super::heading::sets_a_condition;
use super::mend::Doubt;
use super::sentence::{Sentence, leads_in};
use super::word::Word;

/// A longer line is a sentence of its own.
const MOST_WORDS: usize = 12;

pub enum Sequel {
    /// It is wanted on terms that no order can have.
    Qualifies(String),
    /// It or the next one is.
    Choice(String),
    /// It goes on with the order's sentence.
    GoesOn,
    /// It may be a further part of the order.
    MayAdd,
    /// It has an "it" or a "him".
    Refers,
}

impl Listener<'_> {
    /// For a line that gives no order by itself.
    pub fn sequel(&self, line: &str) -> Option<Sequel> {
        let words = self.split(line);
        let first = words.first().filter(|_| words.len() <= MOST_WORDS)?;
        let has = |test: &dyn Fn(&Word) -> bool| words.iter().any(test);
        let only = |role: Role| has(&|word| word.role == role) && !has(&|word| word.role != role && !leads_in(word));
        let is_lower = !first.is_capitalised();
        Some(match () {
            _ if first.key == "or" && (words.len() == 1 || touches_the_game(self, &words)) => {
                Sequel::Choice(Doubt::choice().why)
            }
            _ if is_a_condition(self, &words) => Sequel::Qualifies(Doubt::condition().why),
            _ if is_lower && (only(Role::Later) || only(Role::Hedge)) => Sequel::Qualifies(Doubt::unclear(&words).why),
            _ if is_lower && goes_on(self, &words) => Sequel::GoesOn,
            _ if has(&|word| is_in("it him her them there", &word.key)) => Sequel::Refers,
            _ if words.iter().all(|word| self.is_seat(word) || leads_in(word)) => return None,
            _ if has(&|word| matches!(word.role, Role::Times(_))) => Sequel::MayAdd,
            _ if !touches_the_game(self, &words) && !has(&|word| word.role == Role::Followers) => return None,
            _ => Sequel::MayAdd,
        })
    }
}

/// A condition with no main clause of its own.
fn is_a_condition(listener: &Listener, words: &[Word]) -> bool {
    let sentence = Sentence::new(listener, words);
    let is_aside = |clause: usize| {
        sentence.clauses[clause].joint == Some(Joint::Subject)
            || sentence.body(clause).iter().all(leads_in)
            || sentence.whole(clause)[0].key == "else"
    };
    let is_one_clause = (1..sentence.clauses.len()).all(is_aside);
    let asks = words.iter().any(|word| word.role == Role::Reports || word.pleads());
    is_one_clause && !asks && sets_a_condition(listener, words)
}

/// "with 5 thugs", "as a warring planet", "going via Quarry".
fn goes_on(listener: &Listener, words: &[Word]) -> bool {
    let first = &words[0];
    let opens = matches!(first.role, Role::Link(_)) || is_in("as and", &first.key) || first.key.ends_with("ing");
    let has_part = touches_the_game(listener, words) || words.iter().any(|word| word.role == Role::Followers);
    opens && has_part && !words.iter().any(|word| word.role.marks_talk() || word.role == Role::Me)
}
