//! What a line makes of the order just above it: "only if it is free", "with 5 thugs".

use super::english::{Joint, Role, is_in};
use super::faint::touches_the_game;
use super::heading::sets_a_condition;
use super::mend::Doubt;
use super::sentence::{Sentence, leads_in};
use super::word::{self, Word, first_sentence, phrase};
use super::{Listener, echo, remark, roles};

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
    /// It gives the order again, or for another.
    Echoes,
}

impl Listener<'_> {
    /// Whether a line of talk wavers about the order above it: "Hmm, or a bit more", "call it off if Blue is there".
    pub fn wavers(&self, line: &str) -> bool {
        let words = self.split(line);
        let words = first_sentence(&words);
        let start = words.iter().take_while(|word| is_in("hmm um er oh and but", &word.key)).count();
        let Some(first) = words.get(start).filter(|_| words.len() <= 2 * MOST_WORDS) else { return false };
        let points = words.iter().any(|word| is_in("that those both instead", &word.key) || word.role == Role::Number);
        let has_verb = (0..words.len()).any(|at| !self.lexicon.heads(words, at).is_empty());
        let is_of_it =
            |three: &[Word]| is_in("it that", &three[0].key) && (three[1].key == "if" || three[2].key == "if");
        match &*first.key {
            _ if remark::unsettles(words)
                || is_a_further_step(words)
                || words.iter().take(5).any(|word| word.key == "onlyif") =>
            {
                true
            }
            "scratch" | "drop" | "cancel" => start > 0 && points,
            "or" => !words.iter().any(|word| matches!(word.role, Role::Will | Role::Have)) && (points || has_verb),
            "butonly" => true,
            "not" => {
                start > 0
                    && words[0].key == "but"
                    && words.get(start + 1).is_some_and(|it| matches!(it.role, Role::Link(_)))
            }
            "leave" => words.get(start + 1).is_some_and(|next| next.role == Role::Number),
            "once" | "when" if line.starts_with(['(', 'o', 'w']) => {
                !line.contains('?') && touches_the_game(self, words)
            }
            "maybe" | "perhaps" => {
                has_verb && !words.iter().any(Word::is_of_another_time) && (start > 0 || line.contains('?'))
            }
            "actually" | "wait" | "onsecondthought" | "onsecondthoughts" => {
                points && !words.iter().any(|word| matches!(word.role, Role::Be | Role::Did))
            }
            _ => is_in("call do cancel hold stop", &first.key) && words.windows(3).take(2).any(is_of_it),
        }
    }

    /// For a line that gives no order by itself.
    pub fn sequel(&self, line: &str) -> Option<Sequel> {
        let words = self.split(line);
        let first = words.first().filter(|_| words.len() <= MOST_WORDS && !line.ends_with('?'))?;
        let has = |test: &dyn Fn(&Word) -> bool| words.iter().any(test);
        let is_talk = phrase(&words).iter().any(|word| word.role.marks_talk() || word.role == Role::Will);
        let has_part =
            || touches_the_game(self, &words) || has(&|word| matches!(word.role, Role::Followers | Role::Number));
        let is_put_off =
            words.len() == 1 && (is_in("maybe perhaps possibly", &first.key) || first.key.starts_with("next"));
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
            _ if echo::is_echo(self, &words) && !matches!(first.role, Role::Link(_)) => Sequel::Echoes,
            _ if is_signature || roles::thanks(&first.key) => return None,
            _ if (first.joint() == Some(Joint::Then) || is_in("and also next", &first.key))
                && is_in("it him her them", &words[words.len() - 1].key) =>
            {
                Sequel::Refers
            }
            _ if has(&|word| matches!(word.role, Role::Times(_))) => Sequel::MayAdd,
            _ if !has_part() => return None,
            _ if first.is_capitalised()
                && has(&|word| matches!(word.role, Role::Joint(Joint::If) | Role::Retracts)) =>
            {
                return None;
            }
            _ if goes_on && !first.is_capitalised() && !is_talk && !has(&|word| word.role == Role::Me) => {
                Sequel::GoesOn
            }
            _ => Sequel::MayAdd,
        })
    }
}

/// "then send them across the river", but not "and that is all" or "and good luck".
fn is_a_further_step(words: &[Word]) -> bool {
    let [joint, next, _, ..] = words else { return false };
    let is_remark = |word: &Word| {
        matches!(word.role, Role::Be | Role::Chat | Role::Greeting | Role::Did)
            || word.is_of_another_time()
            || roles::thanks(&word.key)
    };
    let has_subject = next.role == Role::Me || next.role == Role::Not || is_in("he she they you it that", &next.key);
    is_in("and then", joint.text)
        && !has_subject
        && !words.iter().any(is_remark)
        && !is_in("good happy merry have best all", &next.key)
}

/// A condition with no main clause of its own.
fn is_a_condition(listener: &Listener, words: &[Word]) -> bool {
    let sentence = Sentence::new(listener, words);
    let is_aside = |clause: usize| {
        sentence.body(clause).iter().all(|word| word.role == Role::Courtesy)
            || sentence.whole(clause)[0].key == "else"
            || matches!(sentence.body(clause), [that, is] if that.key == "that" && is.key == "is")
    };
    let asks = words.iter().any(|word| word.role == Role::Reports || word.pleads());
    // "But not if" has two clauses.
    (1 + usize::from(word::has_pair(words, "but", "not"))..sentence.clauses.len()).all(is_aside)
        && !asks
        && sets_a_condition(listener, words)
}
