//! Words in brackets that look like a remark, and change the order beside them.

use super::signs::{adds_to, holds_back, limits};
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{self, Link, Role, is_in};
use crate::engine::grammar::spoken::mend::{Doubt, quoted};
use crate::engine::grammar::spoken::sentence::leads_in;
use crate::engine::grammar::spoken::word::{Word, has, has_pair};
use crate::engine::grammar::spoken::{Listener, echo, numbers, values};

/// They mark an order as one that is not to be filed as it stands.
const WITHHOLDING: &str = "cancelled canceled cancel ignore disregard withdrawn deleted backup fallback alternative \
    alternatively secondchoice s strike del";
const CORRECTING: &str = "no nope sorry oops edit meant correction actually";
/// They set a bound on a number.
const BOUNDING: &str = "leave leaving max maximum half stop without";

pub fn harm(listener: &Listener, words: &[Word], order: &Heard) -> Option<Doubt> {
    let aside = Aside { listener, words, order };
    let adds = || aside.adds_part() || aside.adds_a_load() || aside.makes_it_stand() || limits(words, order);
    match () {
        _ if aside.has_terms() => Some(Doubt::condition()),
        _ if aside.withholds() || aside.corrects() || aside.counts() || adds() => {
            Some(Doubt::new(format!("'{}' seems to change it.", quoted(words))))
        }
        _ => None,
    }
}

struct Aside<'a> {
    listener: &'a Listener<'a>,
    words: &'a [Word<'a>],
    order: &'a Heard<'a>,
}

impl Aside<'_> {
    fn is_a_sentence(&self) -> bool {
        self.words.iter().any(|word| matches!(word.role, Role::Be | Role::Did | Role::Reports))
    }

    /// "(retry on failure)".
    fn has_terms(&self) -> bool {
        has(self.words, "retry") || has_pair(self.words, "on a", "fail failure")
    }

    /// "(cancelled)", "[Plan B]".
    fn withholds(&self) -> bool {
        self.words.len() <= 3
            && (is_in(WITHHOLDING, &self.words[0].key) || has_pair(self.words, "a", "fallback backup"))
            && !self.order.head.outline.has_list()
            || has_pair(self.words, "plan", "b")
            || matches!(self.words, [says, seat] if says.key == "says" && self.listener.is_seat(seat))
            || has_pair(self.words, "on", "hold delivery")
            || has_pair(self.words, "last", "resort")
            || self.words[0].key == "in" && has(self.words, "turns rounds weeks")
            || has_pair(self.words, "scrap", "that this")
            || matches!(self.words, [already, done] if already.key == "already" && done.key == "done")
    }

    /// "(no, 6)", "(I meant Cat)", "(ditto Cat)".
    fn corrects(&self) -> bool {
        let Self { listener, words, order } = *self;
        let is_another = |at: usize| {
            let value = |(part, held): &(usize, String)| {
                let found = values::of(listener, &order.head, &order.head.outline.parts[*part], words, at);
                found.is_some_and(|(value, length)| value != *held && at + length == words.len())
            };
            !matches!(words[at].role, Role::Article | Role::Not) && order.fit.args.iter().any(value)
        };
        let opening = &words[..words.len().min(2)];
        has(opening, CORRECTING) && words.len() <= 5 && (1..words.len()).any(is_another)
            || has(words, "same ditto likewise") && echo::is_echo(listener, words) && words.len() > 1
            || has_pair(words, "and", "again")
            || has(words, "reverse") && order.head.outline.has_list()
    }

    /// "(both actions)", "(leave 4 behind)", "(all but one)", "(on each planet)".
    fn counts(&self) -> bool {
        let words = self.words;
        let start = words.iter().take_while(|word| word.role != Role::Courtesy && leads_in(word)).count();
        let Some(first) = words.get(start) else { return false };
        let is_bound = is_in(BOUNDING, &first.key)
            || is_in("asmuchas asmanyas asfaras ashighas", &first.key)
            || first.key == "no" && words.len() == 2 && self.order.head.outline.fillers.contains(&words[1].key)
            || has_pair(words, "all", "but my the")
            || has_pair(words, "more", "than") && first.key == "no"
            || first.key == "everything";
        let is_spread = is_in("both each", &first.key) && start > 0 && self.order.lacks(|part| part.takes(Link::At));
        let is_of_several = matches!(words, [which, noun]
            if is_in("both each remaining", &which.key) && self.is_its_noun(noun));
        has_pair(words, "all both remaining my", "actions markers") && words.len() <= 4
            || is_of_several
            || is_spread
            || is_bound
                && self.order.head.outline.parts.iter().any(|part| part.is_number() && part.name != "day")
                && !self.is_a_sentence()
                && !holds_back(words, self.order)
    }

    fn is_its_noun(&self, word: &Word) -> bool {
        self.order.head.outline.fillers.iter().any(|filler| english::is_same_noun(filler, &word.key))
    }

    /// "(with the rum)", "(plus the doc)".
    fn adds_a_load(&self) -> bool {
        let [link, rest @ ..] = self.words else { return false };
        let is_a_load = |word: &Word| word.role == Role::Plain && self.listener.lexicon.has_word(&word.key);
        let takes_loads =
            self.order.lacks(|part| part.is_number() && !is_in("day power", &part.name) && !part.takes(Link::By));
        link.key == "plus" && self.order.head.outline.has_list()
            || is_in("with carrying", &link.key) && takes_loads && rest.len() <= 2 && rest.iter().any(is_a_load)
    }

    /// "Ambush (standing order)", in a game that has another order for that.
    fn makes_it_stand(&self) -> bool {
        let lexicon = self.listener.lexicon;
        self.words.len() <= 3
            && has(self.words, "standing always")
            && lexicon.is_verb("standingorder")
            && !self.order.order.as_deref().is_some_and(|order| self.listener.is_standing(order))
    }

    /// "(took the territory)", "(we'll play Night Raid)", "(on Friday)".
    fn adds_part(&self) -> bool {
        let words = self.words;
        let is_dated = words.len() <= 4
            && (words.iter().any(Word::is_weekday) || has(words, "midweek daily mon tue tues wed thu thurs fri"))
            || words[0].key == "days"
            || matches!(words, [_, the, rank] if the.key == "the" && numbers::ordinal(&rank.key).is_some())
            || has(words, "end start late early") && has(words, "week");
        let is_talk = words.iter().any(|word| word.role == Role::Not || word.is_of_another_time());
        let has_figure = words.iter().any(|word| word.role == Role::Number);
        is_dated && self.order.lacks(|part| part.name == "day")
            || words[0].key == "as"
                && words[0].joint().is_some()
                && words.len() <= 3
                && self.order.lacks(|it| it.takes(Link::As))
            || !is_talk && !has_figure && adds_to(self.listener, words, self.order)
    }
}
