//! Words that the game does not know, and that only colour an order: "boldly", "our merchants", "at dawn".
//!
//! They are told by their place in the sentence, and pass only when the order is whole without them.

use super::english::{self, Joint, Link, Role, is_in};
use super::fit::Fitter;
use super::lexicon::Trust;
use super::values;
use super::word::{self, Word};
use crate::engine::words;

/// Words that may change what an order means, or whose it is.
pub const ALTERING: &str = "monday tuesday wednesday thursday friday saturday sunday weekend week weeks month months \
    year turn turns round rounds day days time times future spring summer autumn winter event case end half less fewer \
    double triple fake mock feint pretend possible potential old previous former wrong same opposite nearest adjacent \
    neighbour neighbor neighbouring neighboring north south east west ally allies enemy enemies rival rivals friend \
    friends partner opponent opponents behalf joke jest dream dreams theory chance backup fallback reserve spare wife \
    husband son daughter dad mum mom brother sister kids mistake error accident enough practice hardly rarely barely \
    scarcely supposedly apparently allegedly reportedly presumably recently lately normally generally typically \
    frequently regularly occasionally originally initially formerly shortly likely unlikely potentially hypothetically \
    theoretically conditionally provisionally optionally alternatively preferably partly partially repeatedly \
    continually constantly daily weekly monthly accidentally mistakenly wrongly doubly";
/// Prepositions that no order has.
const SCENIC: &str = "under beneath behind amid amidst";
const SENDING: &str = "send sending use have get order tell dispatch";
const LONGEST_PHRASE: usize = 6;

impl Fitter<'_> {
    pub fn pass_over_colour(&mut self) {
        if !self.fit.is_whole(self.parts) || self.head.trust >= Trust::Guess {
            return;
        }
        let mut colour: Vec<usize> = self.fit.lead.iter().copied().filter(|at| self.colours_lead(*at)).collect();
        // "Pass the salt" and "hold on a minute" have nothing else to show that they are orders.
        for &at in self.fit.strays.iter().filter(|_| !self.fit.args.is_empty()) {
            let is_alone = self.is_adverb(at) || self.is_adjective(at) || self.is_thing_at_a_place(at);
            colour.extend(if is_alone { at..at + 1 } else { at..self.end_of_phrase(at).unwrap_or(at) });
        }
        self.fit.has_colour = !colour.is_empty();
        self.fit.lead.retain(|at| !colour.contains(at));
        self.fit.strays.retain(|at| !colour.contains(at));
    }

    /// Whether a word means nothing to the game, and is no slip for a word that does.
    fn is_harmless(&self, at: usize) -> bool {
        let (word, listener) = (&self.words[at], self.listener);
        let is_slip = || {
            let names =
                self.parts.iter().filter_map(|part| part.name_kind()).flat_map(|kind| listener.vocabulary.names(kind));
            let known = names.chain(self.parts.iter().flat_map(|part| part.words()));
            !listener.may_search() || words::nearest(word.text, known).is_some()
        };
        let is_name = word.is_capitalised() && !self.is_before_verb(at)
            || word.owner().is_some()
            || values::is_name(listener.vocabulary, self.words, at);
        // "Stealthily", "use Stealth to" and "by skiff" may mean another order than the verb's.
        let names_another =
            |stem: &str| listener.lexicon.has_word(stem) && !listener.lexicon.is_verb_of(stem, self.head.outline.entry);
        let is_derived = (5..word.key.len()).any(|length| word.key.get(..length).is_some_and(names_another));
        let names_order = is_derived
            || self.is_before_verb(at) && listener.lexicon.is_verb(&word.key)
            || listener.grammar.has_verb(&word.key);
        matches!(word.role, Role::Plain | Role::Followers)
            && !names_order
            && word.key.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !is_name
            && !listener.lexicon.is_label(&word.key)
            && !listener.lexicon.is_choice(&word.key)
            && !is_in(ALTERING, &word.key)
            && !is_slip()
    }

    fn is_adverb(&self, at: usize) -> bool {
        let key = &self.words[at].key;
        key.len() > 5 && key.ends_with("ly") && !self.listener.lexicon.has_word(key) && self.is_harmless(at)
    }

    /// "major" in "the major settlement".
    fn is_adjective(&self, at: usize) -> bool {
        let is_orders_own = |next: &Word| {
            next.follows_on()
                && (next.role == Role::Plain || next.role == Role::Light)
                && !self.fit.strays.contains(&(at + 1))
                && !self.fit.lead.contains(&(at + 1))
        };
        self.follows(at, |before| matches!(before.role, Role::Article | Role::Mine) || before.owner().is_some())
            && self.words.get(at + 1).is_some_and(is_orders_own)
            && !self.listener.lexicon.has_word(&self.words[at].key)
            && self.is_harmless(at)
    }

    /// "warehouses" in "raid the warehouses in Goldman", but not "look" in "take the look at Goldman".
    fn is_thing_at_a_place(&self, at: usize) -> bool {
        self.head.trust == Trust::Own
            && self.follows(at, |before| before.key == "the")
            && self.words.get(at + 1).is_some_and(|next| next.role == Role::Link(Link::At))
            && self.fit.first_value == Some(at + 2)
            && self.is_harmless(at)
    }

    fn follows(&self, at: usize, test: impl Fn(&Word) -> bool) -> bool {
        at > 0 && self.words[at].follows_on() && test(&self.words[at - 1])
    }

    /// Where "under cover of darkness" ends, unless its preposition could lead to a part that is still open.
    fn end_of_phrase(&self, start: usize) -> Option<usize> {
        let is_wanted = |link: Link| self.fit.lacks(self.parts, |part| part.takes(link));
        let opens = match self.words[start].role {
            Role::Link(link @ (Link::At | Link::For | Link::With | Link::By)) => !is_wanted(link),
            _ => is_in(SCENIC, &self.words[start].key),
        };
        // "with some of the liquor" and "plus my best contact" add to the order.
        let is_a_load = |word: &Word| {
            word.key == "some" || self.words[start].key == "with" && self.listener.lexicon.has_word(&word.key)
        };
        let adds = self.words[start].key == "plus"
            || self.words[start + 1..].iter().take(2).any(is_a_load) && self.parts.iter().any(|part| part.is_number());
        // "I won at poker", "I lost in a friendly".
        let is_another_game = self.head.outline.reports
            && self.words[start].role == Role::Link(Link::At)
            && (self.words.get(start + 1).is_some_and(|next| next.role == Role::Plain)
                || word::has(self.words, "friendly"));
        if !opens || adds || is_another_game || self.follows(start, |before| before.joint() == Some(Joint::And)) {
            return None;
        }
        let is_small = |word: &Word| {
            matches!(word.role, Role::Article | Role::Mine | Role::Link(Link::Of)) || is_in("his her their", &word.key)
        };
        let belongs = |at: &usize| {
            let is_noun = || self.fit.strays.contains(at) && self.is_harmless(*at);
            self.words[*at].follows_on() && (is_small(&self.words[*at]) || is_noun())
        };
        let phrase = (start + 1..self.words.len()).take(LONGEST_PHRASE).take_while(belongs);
        phrase.filter(|at| !is_small(&self.words[*at])).last().map(|last| last + 1)
    }

    /// Whether a word before the verb stands between "send" and "to".
    pub fn is_sent(&self, at: usize) -> bool {
        self.words[self.head.at() - 1].key == "to"
            && self.words[at.saturating_sub(3)..at].iter().any(|word| is_in(SENDING, &word.key))
    }

    /// "merchants" in "our merchants will trade", and "boys" in "send the boys to raid".
    fn colours_lead(&self, at: usize) -> bool {
        let verb = self.head.at();
        let is_subject = self.follows(at, |before| before.role == Role::Mine)
            && (self.words[at + 1].role == Role::Will || at + 1 == verb && !self.fit.args.is_empty())
            && self.words[at + 1].follows_on();
        let is_sent = self.is_sent(at)
            && english::alike(&self.words[at].key).is_none()
            && self.follows(at, |before| matches!(before.role, Role::Article | Role::Mine | Role::Light));
        let is_manner = self.words[at + 1].follows_on() && self.is_adverb(at);
        // "an anonymous tip-off", "our glorious forces".
        let is_adjective = self.follows(at, |before| matches!(before.role, Role::Article | Role::Mine))
            && self.words[at + 1].follows_on()
            && (self.words[at + 1].role == Role::Followers
                || at + 1 == verb && is_in("a an another", &self.words[at - 1].key));
        is_manner || (is_subject || is_sent || is_adjective) && self.is_harmless(at)
    }
}
