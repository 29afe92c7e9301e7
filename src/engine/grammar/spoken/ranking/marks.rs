//! What each word of a sentence would do for one order's list.

use std::ops::Range;

use crate::engine::grammar::spoken::english::{self, Ending, Joint, Link, Role, is_in};
use crate::engine::grammar::spoken::lexicon::{Head, Trust};
use crate::engine::grammar::spoken::outline::Outline;
use crate::engine::grammar::spoken::word::{self, Word};
use crate::engine::grammar::spoken::{Listener, numbers, sequence, values};

/// They choose, and leave it to the step to say for what.
const WISHING: &str = "choose pick take select claim grab want give gimme prefer request bags dibs gofor gowith \
    putmedown putusdown choice choices picks preference preferences wish wishlist";
const AT_THE_END: &str = "last lastly finally spare spares backup backups reserve reserves fallback fallbacks";
const IDLE: &str = "as me us those these them its boss mob crew gangers ones following follows go goes";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    Nth(u32),
    End,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Mark {
    Name(Range<usize>),
    Rank(Rank),
    /// "three hexes".
    Count(usize),
    Verb(Trust),
    Choosing,
    /// "my contact".
    Described,
    Pause,
    Idle,
}

/// `None` if a word has no use.
pub fn of(listener: &Listener, outline: &Outline, words: &[Word]) -> Option<Vec<Mark>> {
    let marker = Marker { listener, outline, words };
    let (mut marks, mut at) = (Vec::new(), 0);
    while let Some(word) = words.get(at) {
        marks.extend(word.gap.filter(|gap| !matches!(gap, Joint::Colon | Joint::Dash)).map(|_| Mark::Pause));
        let (mark, length) = marker.mark(at, marks.last())?;
        marks.push(mark);
        at += length;
    }
    Some(marks)
}

/// The length of a word that the order may be said with, such as "hex".
pub fn noun(outline: &Outline, words: &[Word], at: usize) -> Option<usize> {
    values::spelt(outline.fillers.iter(), words, at, english::is_same_noun)
}

struct Marker<'m> {
    listener: &'m Listener<'m>,
    outline: &'m Outline,
    words: &'m [Word<'m>],
}

impl Marker<'_> {
    /// With how many words it takes.
    fn mark(&self, at: usize, last: Option<&Mark>) -> Option<(Mark, usize)> {
        let Self { listener, outline, words } = *self;
        if let Some((_, length)) = values::of(listener, &Head::standing_in(outline), outline.parts.first()?, words, at)
        {
            return Some((Mark::Name(at..at + length), length));
        }
        let is_described = at > 0 && matches!(words[at - 1].role, Role::Mine | Role::Article);
        let found = self.rank(at).map(|rank| (Mark::Rank(rank), 1)).or_else(|| self.verb(at));
        found.or_else(|| match noun(outline, words, at) {
            _ if self.chooses(at) => Some((Mark::Choosing, 1)),
            Some(length) if is_described => Some((Mark::Described, length)),
            Some(length) if words[at].role != Role::Like => Some((Mark::Idle, length)),
            _ => Some((self.small_word(at, last)?, 1)),
        })
    }

    fn is_noun(&self, at: usize) -> bool {
        noun(self.outline, self.words, at).is_some()
    }

    fn next_has(&self, at: usize, test: impl Fn(&Word) -> bool) -> bool {
        self.words.get(at + 1).is_some_and(test)
    }

    fn chooses(&self, at: usize) -> bool {
        let (word, before) = (&self.words[at], &self.words[..at]);
        match word.role {
            Role::Like => word::has(before, "would"),
            Role::Have => word::has(before, "will lets letme like"),
            Role::Light if word.key == "have" => word::has(before, "could can may"),
            _ if is_in("go goes", &word.key) => self.has_subject(at),
            _ if word.key == "going" => self.next_has(at, |next| is_in("for with", &next.key)),
            _ if self.has_subject(at) && is_in(WISHING, word.key.trim_end_matches('s')) => true,
            _ => is_in(WISHING, &word.key) || word.asks_for(),
        }
    }

    /// "My gang" in "my gang takes".
    fn has_subject(&self, at: usize) -> bool {
        word::has(&self.words[..at], "my our") || word::has_pair(&self.words[..at], "the", "boss gang")
    }

    fn rank(&self, at: usize) -> Option<Rank> {
        let word = &self.words[at];
        let key = word.key.trim_end_matches("choice").trim_end_matches("ofall");
        let is_several = |next: &Word| next.role == Role::Number || next.key.ends_with('s') && self.is_noun(at + 1);
        // "Best first" and "my first three hexes" rank no one name.
        let is_of_all = at > 0 && is_in("best favourite favorite", &self.words[at - 1].key)
            || self.next_has(at, |next| next.follows_on() && is_several(next));
        let nth = numbers::ordinal(key).or(is_in("top favourite favorite", key).then_some(1));
        let rank = nth.filter(|_| word.role != Role::Number && !is_of_all).map(Rank::Nth);
        rank.or(is_in(AT_THE_END, key).then_some(Rank::End))
    }

    fn verb(&self, at: usize) -> Option<(Mark, usize)> {
        let (lexicon, words) = (self.listener.lexicon, self.words);
        let is_own = |head: &Head| head.outline.entry == self.outline.entry;
        let is_whole = |head: &Head| head.places.last() == Some(&(at + head.places.len() - 1));
        let is_meant = |head: &Head| head.ending != Ending::S || self.has_subject(at);
        let verbs = lexicon.heads(words, at).into_iter().filter(|it| is_own(it) && is_whole(it) && is_meant(it));
        let is_a_heading = || {
            self.next_has(at, |next| next.gap == Some(Joint::Colon)) && lexicon.headings(words, at).iter().any(is_own)
        };
        match verbs.min_by_key(|head| head.trust) {
            Some(head) => Some((Mark::Verb(head.trust), head.places.len())),
            None if words[at].key == "starting" && self.is_noun(at) => Some((Mark::Verb(Trust::Synonym), 1)),
            None => is_a_heading().then_some((Mark::Verb(Trust::Synonym), 1)),
        }
    }

    fn small_word(&self, at: usize, last: Option<&Mark>) -> Option<Mark> {
        use Role::{Article, Be, Courtesy, Greeting, Light, Me, Mine, Now, Opener, Will};
        let word = &self.words[at];
        let is_idle = match word.role {
            _ if is_in("change update", &word.key) || word.key == sequence::EARLIER => false,
            _ if word.key == "down" => word::has(self.words, "put"),
            Role::Number => return self.count(at).map(Mark::Count),
            Role::Joint(Joint::And | Joint::Then | Joint::Comma) | Role::Link(Link::With) => return Some(Mark::Pause),
            Role::Joint(Joint::So) => at <= 1,
            Role::Would => self.words[at..].iter().take(3).any(|next| next.role == Role::Like),
            // "2B1 to 2B3" and "2B1 for 2B3" are no lists.
            Role::Link(Link::To | Link::For | Link::At | Link::Of) => {
                let is_last_or_name =
                    at + 1 == self.words.len() || values::is_name(self.listener.vocabulary, self.words, at + 1);
                !(matches!(last, Some(Mark::Name(_))) && is_last_or_name)
            }
            Role::Link(link) => self.outline.links.contains(&link),
            Me | Mine | Article | Will | Light | Be | Courtesy | Opener | Now | Greeting => true,
            _ => is_in(IDLE, &word.key),
        };
        is_idle.then_some(Mark::Idle)
    }

    /// "three hexes", "our three on".
    fn count(&self, at: usize) -> Option<usize> {
        let counts = self.next_has(at, |next| next.role == Role::Link(Link::At))
            || (at + 1..self.words.len()).take(2).any(|next| self.is_noun(next));
        self.words[at].number.as_ref().filter(|_| counts)?.parse().ok()
    }
}
