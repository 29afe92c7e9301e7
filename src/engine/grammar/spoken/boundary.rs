//! Tells where an order ends, when the clause after it has no verb and could be fitted into it.

use super::english::{Joint, Link, Role, is_in};
use super::lexicon::Head;
use super::sentence::{Sentence, leads_in};
use super::word::{self, Word};

impl Sentence<'_, '_> {
    /// "and my contact" in "collect from 1A3 and my contact", "and the barrels" in "move two runners and the barrels".
    pub fn names_no_part(&self, clause: usize, head: &Head) -> bool {
        let words = self.body(clause);
        let is_determiner =
            |word: &Word| matches!(word.role, Role::Mine | Role::Article | Role::All) || is_in("both its", &word.key);
        let has_noun = || words.iter().any(|word| word.role == Role::Plain || is_in("place one other", &word.key));
        self.clauses[clause].joint == Some(Joint::And)
            && words.first().is_some_and(is_determiner)
            && (has_noun() || head.outline.has_list())
    }

    /// Whether a clause is for another order, or for several: "and another on Aster", "and at home", "both on day 2".
    pub fn is_another(&self, clause: usize, head: &Head, before: &[Word]) -> bool {
        let is_link = |word: &Word| matches!(word.role, Role::Link(_));
        let is_a_step = matches!(self.clauses[clause].joint, Some(Joint::And | Joint::Then));
        let words = self.body(clause);
        let count =
            words.iter().take_while(|word| is_in("a second another onemore afew some more one", &word.key)).count();
        let has_list = head.outline.has_list();
        match words {
            [back] | [back, _] if back.key == "back" => is_a_step,
            [one, link, ..] if one.key == "one" && is_link(link) && head.outline.is_counted => is_a_step,
            [both, next, ..] if both.key == "both" => {
                (is_link(next) || matches!(next.role, Role::Times(_))) && clause > 1 && !has_list
            }
            _ if word::has(&words[..count], "second another onemore more") => {
                is_a_step
                    && !has_list
                    && words.get(count).is_none_or(|next| is_link(next) || next.role == Role::Courtesy)
            }
            [first, ..] => is_a_step && !has_list && leads_in(first) && is_a_further_place(words, &before[head.at()..]),
            [] => false,
        }
    }

    /// "day 3" in "recruit, day 3: draw Ashgate".
    pub fn belongs_to_next(&self, clause: usize) -> bool {
        let Some(next) = self.clauses.get(clause + 1).filter(|next| !next.heads.is_empty()) else { return false };
        let is_fresh = self.clauses[clause].joint >= Some(Joint::And)
            && self.body(clause).first().is_some_and(|word| matches!(word.role, Role::Link(_)));
        match next.joint {
            Some(Joint::Colon | Joint::Dash | Joint::Subject) => true,
            Some(Joint::Comma) => is_fresh,
            _ => false,
        }
    }
}

/// "and on Cinder", after an order that has its "on Aster".
fn is_a_further_place(words: &[Word], order: &[Word]) -> bool {
    let is_a_place = |words: &[Word]| !words.iter().any(|word| word.role == Role::Number);
    let Some(link) = words.iter().take(2).find(|word| matches!(word.role, Role::Link(Link::At | Link::From))) else {
        return false;
    };
    let last = order.iter().rposition(|word| word.role == link.role).filter(|at| *at > 0);
    is_a_place(words) && (last.is_some_and(|at| is_a_place(&order[at..])) || words[0].key == "also")
}
