//! What a line makes of the order just above it: "only if it is free", "with 5 thugs".

use super::Listener;
use super::english::{Role, is_in};
use super::faint::touches_the_game;
use super::heading::{phrase, sets_a_condition};
use super::mend::Doubt;
use super::sentence::{Sentence, leads_in};
use super::word::Word;

/// A longer line is a sentence of its own.
const MOST_WORDS: usize = 12;

pub enum Sequel {
    /// The order is wanted on terms that it cannot have, for this reason.
    Qualifies(String),
    /// It or another is.
    Choice(String),
    /// It goes on with the order's sentence.
    GoesOn,
    /// It may be a further part of the order.
    MayAdd,
    /// It is the next step, with an "it" or a "him".
    Refers,
}

impl Listener<'_> {
    /// For a line that gives no order by itself.
    pub fn sequel(&self, line: &str) -> Option<Sequel> {
        let words = self.split(line);
        let first = words.first().filter(|_| words.len() <= MOST_WORDS && !line.ends_with('?'))?;
        let has = |test: &dyn Fn(&Word) -> bool| words.iter().any(test);
        let is_talk = phrase(&words).iter().any(|word| word.role.marks_talk() || word.role == Role::Will);
        let has_part =
            || touches_the_game(self, &words) || has(&|word| matches!(word.role, Role::Followers | Role::Number));
        let is_put_off = words.len() == 1 && (first.role == Role::Hedge || first.key.starts_with("next"));
        let is_signature =
            !is_in("to between", &first.key) && words.iter().all(|word| self.is_seat(word) || leads_in(word));
        let goes_on = matches!(first.role, Role::Link(_)) || is_in("as and", &first.key) || first.key.ends_with("ing");
        Some(match () {
            _ if first.key == "or" && (words.len() == 1 || !is_talk && has_part()) => {
                Sequel::Choice(Doubt::choice().why)
            }
            _ if is_a_condition(self, &words) => Sequel::Qualifies(Doubt::condition().why),
            _ if is_put_off && !first.is_capitalised() && first.role != Role::Courtesy => {
                Sequel::Qualifies(Doubt::unclear(&words).why)
            }
            _ if is_signature => return None,
            _ if is_in("then and also next", &first.key) && is_in("it him her them", &words[words.len() - 1].key) => {
                Sequel::Refers
            }
            _ if has(&|word| matches!(word.role, Role::Times(_))) => Sequel::MayAdd,
            _ if !has_part() => return None,
            _ if goes_on && !first.is_capitalised() && !is_talk && !has(&|word| word.role == Role::Me) => {
                Sequel::GoesOn
            }
            _ => Sequel::MayAdd,
        })
    }
}

/// A condition with no main clause of its own.
fn is_a_condition(listener: &Listener, words: &[Word]) -> bool {
    let sentence = Sentence::new(listener, words);
    let is_aside =
        |clause: usize| sentence.body(clause).iter().all(leads_in) || sentence.whole(clause)[0].key == "else";
    let asks = words.iter().any(|word| word.role == Role::Reports || word.pleads());
    (1..sentence.clauses.len()).all(is_aside) && !asks && sets_a_condition(listener, words)
}
