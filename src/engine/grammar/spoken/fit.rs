//! Gives each word of a clause its place in one order, in whatever sequence they come.

use std::ops::Range;

use super::english::{self, Ending, Joint, Link, Role};
use super::lexicon::Head;
use super::outline::Part;
use super::word::Word;
use super::{Listener, values};

/// How often one name of a list may be repeated.
const MOST_IN_A_LIST: u32 = 6;

/// What the words made of an order. Places are those of words in the clause.
#[derive(Clone, Default)]
pub struct Fit {
    /// Each part that was filled, with its value.
    pub args: Vec<(usize, String)>,
    pub times: Option<u32>,
    /// The words before the verb that are no part of the order.
    pub lead: Vec<usize>,
    /// The same after it.
    pub strays: Vec<usize>,
    /// Parts that were named, whether or not they got a value.
    pub named: Vec<usize>,
    /// Parts that were filled before the verb.
    pub fronted: Vec<usize>,
    /// A name that stands before the verb with nothing to say what it is.
    pub bare: Option<usize>,
    /// The place of the first value after the verb.
    pub first_value: Option<usize>,
    /// The place of the preposition before the last, if that fills an option.
    pub last_option: Option<usize>,
    /// How many names, numbers and words of the order it has.
    pub fitting: usize,
    /// Whether any words were passed over as mere colour.
    pub has_colour: bool,
}

impl Fit {
    pub fn has(&self, part: usize) -> bool {
        self.args.iter().any(|(filled, _)| *filled == part)
    }

    /// Whether any part that passes a test is still unfilled.
    pub fn lacks(&self, parts: &[Part], test: impl Fn(&Part) -> bool) -> bool {
        parts.iter().enumerate().any(|(index, part)| !self.has(index) && test(part))
    }

    /// Whether it has every part that the order needs.
    pub fn is_whole(&self, parts: &[Part]) -> bool {
        !self.lacks(parts, Part::is_required)
    }
}

pub struct Fitter<'a> {
    pub listener: &'a Listener<'a>,
    pub head: &'a Head<'a>,
    pub parts: &'a [Part],
    pub words: &'a [Word<'a>],
    pub fit: Fit,
    /// A preposition that waits for its value, and its place.
    pub link: Option<(Link, usize)>,
    /// A part that was named, and waits for its value.
    pub label: Option<usize>,
    /// Where the latest name stands.
    pub last_name: Option<Range<usize>>,
}

pub fn fit(listener: &Listener, head: &Head, words: &[Word]) -> Fit {
    let parts = &head.outline.parts;
    let mut fitter =
        Fitter { listener, head, parts, words, fit: Fit::default(), link: None, label: None, last_name: None };
    let mut at = 0;
    while at < words.len() {
        at += fitter.take(at);
    }
    fitter.drop_link();
    fitter.fill_from_verb();
    fitter.pass_over_colour();
    fitter.fit.lead.sort_unstable();
    fitter.fit.strays.sort_unstable();
    fitter.fit
}

impl Fitter<'_> {
    /// Takes the word at `at` with any that belong to it, and gives their number.
    fn take(&mut self, at: usize) -> usize {
        if self.words[at].gap.is_some_and(|gap| !matches!(gap, Joint::Colon | Joint::Dash))
            || self.words[at].joint() == Some(Joint::And)
        {
            self.label = None;
        }
        if self.head.places.contains(&at) {
            if at == self.head.at() {
                self.drop_link();
                self.pass_over_subject();
            }
            // "accept the offer of a deal", "put 5 power into the fort".
            self.link = self.link.filter(|(link, _)| !matches!(link, Link::Of | Link::To));
            if !self.head.is_part() {
                return 1;
            }
        }
        let taken = self.cost(at).or_else(|| self.value(at)).or_else(|| self.label(at)).or_else(|| self.filler(at));
        let taken = taken
            .or_else(|| self.restates_verb(at).then_some(1))
            .or_else(|| self.on_it(at))
            .or_else(|| self.on_a_day(at));
        taken.unwrap_or_else(|| {
            self.small_word(at);
            1
        })
    }

    /// "My men carry 3 rum" counts no men, and "my men attack" need not say with how many.
    fn pass_over_subject(&mut self) {
        let is_subject = |pair: &[Word]| pair[0].role == Role::Mine && self.listener.lexicon.is_label(&pair[1].key);
        if let Some(part) = self.label.take_if(|part| {
            self.parts[*part].labels.iter().any(|it| it == "men")
                && self.words[..self.head.at()].windows(2).any(is_subject)
        }) && self.parts[part].links.contains(&Link::With)
        {
            self.fit.named.retain(|named| *named != part);
        }
    }

    /// "Never got the game played" gives the outcome, though other words part those of the verb.
    fn fill_from_verb(&mut self) {
        for (index, part) in self.parts.iter().enumerate().filter(|_| self.head.places.len() > 1 && self.head.is_part())
        {
            let choice = part.aliases.iter().find(|(key, _)| key == self.head.verb).filter(|_| !self.fit.has(index));
            self.fit.args.extend(choice.map(|(_, choice)| (index, choice.clone())));
            if part.kind.is_none() && !self.fit.has(index) && part.labels.iter().any(|label| label == self.head.verb) {
                self.fit.args.push((index, part.name.clone()));
            }
        }
    }

    pub fn is_before_verb(&self, at: usize) -> bool {
        at < self.head.at()
    }

    fn leave(&mut self, at: usize) {
        if self.is_before_verb(at) { self.fit.lead.push(at) } else { self.fit.strays.push(at) }
    }

    fn drop_link(&mut self) {
        if let Some((_, at)) = self.link.take() {
            self.leave(at);
        }
    }

    pub fn is_open(&self, part: usize) -> bool {
        self.parts[part].repeats || !self.fit.has(part)
    }

    fn value(&mut self, at: usize) -> Option<usize> {
        let offer = |(index, part)| Some((index, values::of(self.listener, self.head, part, self.words, at)?));
        let mut offers: Vec<(usize, (String, usize))> = self.parts.iter().enumerate().filter_map(offer).collect();
        let length = offers.iter().map(|(_, (_, length))| *length).max()?;
        offers.retain(|(_, (_, offered))| *offered == length);
        // "$600 of runners" is not 600 of them.
        offers.retain(|(part, _)| !self.words[at].text.starts_with('$') || self.parts[*part].may_be_money());
        let takers: Vec<usize> = offers.iter().map(|(index, _)| *index).collect();
        self.label = self.label.filter(|named| takers.contains(named) || self.words[at].role == Role::Article);
        let is_count = takers.iter().all(|part| self.parts[*part].is_number());
        let unit = self.unit(at + length).filter(|_| is_count && self.label.is_none());
        if self.words[at].role != Role::Number && is_count && unit.is_none() && !self.counts_what_follows(at) {
            return None;
        }
        // "First update my rating" gives no rating of 1.
        if self.words[at].role == Role::Courtesy && unit.is_some() && self.labelled(at + 1, Part::is_number).is_none() {
            return None;
        }
        // "one of Cat's markers" is not the first.
        if self.words[at].key == "one"
            && unit.is_none()
            && self.link.is_none()
            && self.words.get(at + 1).is_some_and(|next| next.key == "of")
        {
            return None;
        }
        // "a crew of 3" is not one of anything.
        let is_counted_after = |(_, end): (usize, usize)| match self.words.get(end..end + 2) {
            Some([of, number]) => of.key == "of" && number.role == Role::Number,
            _ => false,
        };
        if self.words[at].role == Role::Article && unit.is_some_and(is_counted_after) {
            return None;
        }
        let part = self.taker(&takers, unit.map(|(part, _)| part), at)?;
        // In "2 downed" nothing else could say what it is.
        let is_in_place = self.head.outline.reports
            && is_count
            && (at + length == self.head.at() || self.words[at].role == Role::Not);
        let is_bare = self.link.is_none() && self.label.is_none() && unit.is_none() && !is_in_place;
        let is_bare = is_bare && !self.is_in_noun(at, length);
        self.last_name = (!is_count).then_some(at..at + length);
        if self.is_before_verb(at) {
            self.fit.fronted.push(part);
            self.fit.bare = self.fit.bare.or(is_bare.then_some(at));
        } else if !self.head.places.contains(&at) {
            self.fit.first_value.get_or_insert(at);
        }
        self.fit
            .args
            .extend(offers.into_iter().filter(|(index, _)| *index == part).map(|(_, (value, _))| (part, value)));
        let is_option = !is_count && !self.parts[part].is_required() && !self.is_before_verb(at);
        self.fit.last_option = self.link.filter(|_| is_option).map(|(_, link)| link);
        self.fit.fitting += 1;
        self.link = None;
        self.label = None;
        Some(unit.map_or(length, |(_, end)| end - at))
    }

    /// "Limepits" in "attempt the Limepits plot", "military" in "a military upgrade", and "Fay" in "send Fay an offer".
    fn is_in_noun(&self, at: usize, length: usize) -> bool {
        let between = self.words.get(at + length..self.head.at());
        match (&self.words[..at], between) {
            (before, Some([]))
                if self.listener.lexicon.is_choice(&self.words[at].key) && !self.head.outline.reports =>
            {
                before.last().is_none_or(|last| last.role != Role::Mine && last.key != "the" && last.owner().is_none())
            }
            ([.., verb, article], Some([])) => {
                article.role == Role::Article && matches!(verb.role, Role::Light | Role::Will)
            }
            ([.., verb], Some([article])) => article.role == Role::Article && verb.role == Role::Light,
            _ => false,
        }
    }

    pub fn labelled(&self, at: usize, wanted: impl Fn(&Part) -> bool) -> Option<(usize, usize)> {
        let named = self.parts.iter().enumerate().filter(|(_, part)| wanted(part)).filter_map(|(index, part)| {
            // "for 2 days" is not "day 2".
            let is_label =
                |typed: &str, label: &str| english::is_same_noun(typed, label) && (typed, label) != ("days", "day");
            Some((index, values::spelt(part.labels.iter(), self.words, at, is_label)?))
        });
        named.max_by_key(|(index, length)| (*length, self.is_open(*index), std::cmp::Reverse(*index)))
    }

    fn label(&mut self, at: usize) -> Option<usize> {
        let (index, length) = self.labelled(at, |_| true)?;
        let part = &self.parts[index];
        // The second day of "on day 1 and day 2" is another order's.
        let has_value = self.words.get(at + length).is_some_and(|next| next.role == Role::Number && next.follows_on());
        if part.is_number() && has_value && !self.is_open(index) {
            return None;
        }
        if part.kind.is_some() {
            self.label = self.is_open(index).then_some(index);
            self.link = self.link.filter(|_| self.label.is_some());
            self.fit.named.push(index);
        } else {
            // "by henchmen" is also said as "my henchmen will".
            let is_subject =
                self.is_before_verb(at) && at > 0 && matches!(self.words[at - 1].role, Role::Mine | Role::Article);
            let has_link = is_subject || self.link.is_some_and(|(link, _)| part.takes(link));
            let is_repeated = self.fit.has(index)
                && !(self.words[at].gap == Some(Joint::Comma) && at + length == self.words.len())
                && self.words[..=at].iter().skip(1).any(|word| !word.follows_on() || word.joint().is_some());
            // The 2 of "day 1, 2".
            let is_listed = self.words[at].gap == Some(Joint::Comma) && self.words[at].role == Role::Number;
            if is_repeated || is_listed || part.marked && !has_link {
                return None;
            }
            self.fit.args.push((index, part.name.clone()));
            // "for a loan", but not the "to" of "to the boss of Quarry".
            self.link = None;
        }
        self.fit.fitting += 1;
        Some(length)
    }

    fn small_word(&mut self, at: usize) {
        let word = &self.words[at];
        let own_as = word.key == "as" && self.parts.iter().any(|part| part.links.contains(&Link::As));
        match word.role {
            _ if !self.head.places.contains(&at) && self.is_direction(at) => {}
            // "2 raids on Port".
            Role::Number
                if at + 1 == self.head.at()
                    && self.head.ending == Ending::S
                    && !self.parts.iter().any(|part| part.is_number() && part.is_required()) =>
            {
                self.fit.times = word.number.as_ref().and_then(|number| number.parse().ok()).or(Some(0));
            }
            Role::Number
                if self.head.outline.is_counted
                    && self.fit.times.is_none()
                    && !self.is_before_verb(at)
                    && !self.counts_nothing(at) =>
            {
                self.fit.times = word.number.as_ref().and_then(|number| number.parse().ok()).or(Some(0));
            }
            // "one tip-off on Blue".
            Role::Number if word.key == "one" && at + 1 == self.head.at() && self.counts_the_order(at) => {}
            // "hire one Hacker".
            Role::Number if word.number.as_deref() == Some("1") && self.counts_only_a_name(at) => {}
            // "with 2 AP".
            Role::Courtesy if word.number.is_some() && matches!(self.link, Some((Link::With | Link::For, _))) => {
                self.link = None
            }
            // "in the district of Riga".
            Role::Link(Link::Of) if self.link.is_some() => {}
            // "Spy on Millrace via Glassworks and Cinderside via Brinewharf" is two journeys.
            Role::Link(Link::Via) if self.fit.args.last().is_some_and(|(part, _)| self.parts[*part].repeats) => {
                self.leave(at)
            }
            Role::Link(link) => self.take_link(link, at),
            // "Use Cinder to attack".
            Role::Light if word.key == "use" && self.is_before_verb(at) && self.is_origin(at + 1) => {
                self.take_link(Link::From, at)
            }
            _ if own_as => self.take_link(Link::As, at),
            // "Collect 1A1 and the Doc twice".
            Role::Times(times @ 2..=MOST_IN_A_LIST) if let Some(last) = self.last_of_list(at) => {
                self.fit.args.extend(vec![last; times as usize - 1])
            }
            // "Collect, two more times" may be two or three.
            Role::Times(_) if !word.follows_on() && word.key.contains("more") => self.leave(at),
            Role::Times(times) if self.fit.times.is_none() && self.label.is_none() => self.fit.times = Some(times),
            _ if self.head.places.contains(&at) => {}
            _ if self.is_before_verb(at) => self.leave(at),
            _ if self.is_idle(at) => {}
            _ => self.leave(at),
        }
    }

    /// The name that a word follows, in a list that is joined by "and" or commas. After any other list, the word is
    /// about the whole.
    fn last_of_list(&self, at: usize) -> Option<(usize, String)> {
        let follows_name = self.last_name.as_ref().is_some_and(|name| name.end == at);
        let is_joined = |at: usize| {
            let is_name =
                |at: usize| at < self.words.len() && values::is_name(self.listener.vocabulary, self.words, at);
            self.words[at].joint() == Some(Joint::And) && is_name(at + 1)
                || self.words[at].gap == Some(Joint::Comma) && is_name(at)
        };
        let is_joined = (self.head.at()..self.words.len()).any(is_joined);
        self.fit.args.last().filter(|(part, _)| follows_name && is_joined && self.parts[*part].is_a_list()).cloned()
    }

    fn take_link(&mut self, link: Link, at: usize) {
        if self.link.is_some_and(|(waiting, _)| waiting != link) {
            self.drop_link();
        }
        self.link = Some((link, at));
    }
}
