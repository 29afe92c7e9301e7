//! A list of names in a player's own words: "my first choice is 2B3, with 1B4 as a spare".

use std::ops::Range;

use super::english::{self, Ending, Joint, Link, Role, is_in};
use super::lexicon::{Head, Trust};
use super::outline::Outline;
use super::recast::Recast;
use super::word::{self, Word};
use super::{Listener, numbers, values};

/// They choose, and leave it to the step to say for what.
const CHOOSING: &str = "choose pick take select claim grab want give gimme prefer request bags dibs going gofor gowith putmedown \
    putusdown choice choices picks preference preferences wish wishlist";
const AT_THE_END: &str = "last lastly finally spare spares backup backups reserve reserves fallback fallbacks";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Nth(u32),
    End,
}

/// What a word does for the list.
#[derive(Clone, PartialEq, Eq)]
enum Mark {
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

/// The order's own verb and the names, best first, if only one order has a use for every word.
pub fn listed<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    // A remark may follow the last name.
    let last = (0..words.len())
        .rfind(|at| values::is_name(listener.vocabulary, words, *at) && !listener.is_rival(&words[*at]))?;
    let opens_remark = |at: &usize| {
        words[*at].joint() == Some(Joint::Because)
            && (words[*at].key != "as" || words.get(at + 1).is_some_and(|it| it.role == Role::Me))
            || words[*at].gap == Some(Joint::Comma) && matches!(words[*at].role, Role::Me | Role::Mine | Role::Article)
    };
    let (words, remark) = words.split_at((last + 1..words.len()).find(opens_remark).unwrap_or(words.len()));
    let outlines = listener.lexicon.outlines.iter().filter(|outline| outline.lists_names());
    let mut lists = outlines.filter_map(|outline| List::of(listener, outline, words)).filter(List::is_meant);
    let list = lists.next().filter(|_| lists.next().is_none())?;
    let key = listener.grammar.entries[list.outline.entry].patterns.first()?.verbs().first()?.key.clone();
    let verb = Word { key, role: Role::Plain, number: None, ..words[0].clone() };
    let names = ranked(&list.marks)?.into_iter().flat_map(|name| {
        words[name].iter().enumerate().map(|(at, word)| Word { gap: word.gap.filter(|_| at > 0), ..word.clone() })
    });
    Some(Recast { words: [verb].into_iter().chain(names).chain(remark.iter().cloned()).collect(), doubt: None })
}

struct List<'l, 't> {
    listener: &'l Listener<'l>,
    outline: &'l Outline,
    words: &'l [Word<'t>],
    marks: Vec<Mark>,
}

impl<'l, 't> List<'l, 't> {
    fn of(listener: &'l Listener<'l>, outline: &'l Outline, words: &'l [Word<'t>]) -> Option<Self> {
        let mut list = Self { listener, outline, words, marks: Vec::new() };
        let mut at = 0;
        while let Some(word) = words.get(at) {
            let (mark, length) = list.mark(at)?;
            let pauses = word.gap.is_some_and(|gap| !matches!(gap, Joint::Colon | Joint::Dash));
            list.marks.extend(pauses.then_some(Mark::Pause).into_iter().chain([mark]));
            at += length;
        }
        Some(list)
    }

    fn mark(&self, at: usize) -> Option<(Mark, usize)> {
        let (words, word) = (self.words, &self.words[at]);
        let head = Head::standing_in(self.outline);
        if let Some((_, length)) = values::of(self.listener, &head, self.outline.parts.first()?, words, at) {
            return Some((Mark::Name(at..at + length), length));
        }
        let filler = values::spelt(self.outline.fillers.iter(), words, at, english::is_same_noun);
        let found = self.rank(at).map(|rank| (Mark::Rank(rank), 1)).or_else(|| self.verb(at));
        found.or_else(|| match filler {
            _ if self.chooses(at) => Some((Mark::Choosing, 1)),
            Some(length) if at > 0 && matches!(words[at - 1].role, Role::Mine | Role::Article) => {
                Some((Mark::Described, length))
            }
            Some(length) if word.role != Role::Like => Some((Mark::Idle, length)),
            _ => Some((self.small_word(at)?, 1)),
        })
    }

    fn chooses(&self, at: usize) -> bool {
        let key = &self.words[at].key;
        is_in(CHOOSING, key) || self.has_subject(at) && is_in(CHOOSING, key.trim_end_matches('s'))
    }

    /// "My gang" in "my gang takes".
    fn has_subject(&self, at: usize) -> bool {
        word::has(&self.words[..at], "my our") || word::has_pair(&self.words[..at], "the", "boss gang")
    }

    fn rank(&self, at: usize) -> Option<Rank> {
        let (word, rest) = (&self.words[at], &self.words[at + 1..]);
        let key = word.key.trim_end_matches("choice").trim_end_matches("ofall");
        // "Best first" and "my first three hexes" rank no one name.
        let is_of_all = at > 0 && is_in("best favourite favorite", &self.words[at - 1].key)
            || rest.first().is_some_and(|next| next.follows_on() && self.names_several(at + 1));
        let nth = numbers::ordinal(key).or(is_in("top favourite favorite", key).then_some(1));
        let rank = nth.filter(|_| word.role != Role::Number && !is_of_all).map(Rank::Nth);
        rank.or(is_in(AT_THE_END, key).then_some(Rank::End))
    }

    fn names_several(&self, at: usize) -> bool {
        self.words[at].role == Role::Number || self.words[at].key.ends_with('s') && self.is_noun(at)
    }

    fn is_noun(&self, at: usize) -> bool {
        values::spelt(self.outline.fillers.iter(), self.words, at, english::is_same_noun).is_some()
    }

    fn verb(&self, at: usize) -> Option<(Mark, usize)> {
        let heads = self.listener.lexicon.heads(self.words, at).into_iter();
        let own = heads.filter(|head| {
            head.outline.entry == self.outline.entry && (head.ending != Ending::S || self.has_subject(at))
        });
        let head =
            own.filter(|head| head.places.last() == Some(&(at + head.places.len() - 1))).min_by_key(|it| it.trust);
        let heads_list = self.words.get(at + 1).is_some_and(|next| next.gap == Some(Joint::Colon))
            && self.listener.lexicon.headings(self.words, at).iter().any(|it| it.outline.entry == self.outline.entry);
        let starting =
            (heads_list || self.words[at].key == "starting" && self.is_noun(at)).then_some((Trust::Synonym, 1));
        let (trust, length) = head.map(|head| (head.trust, head.places.len())).or(starting)?;
        Some((Mark::Verb(trust), length))
    }

    fn small_word(&self, at: usize) -> Option<Mark> {
        use Role::*;
        let word = &self.words[at];
        let follows_name = matches!(self.marks.last(), Some(Mark::Name(_))) && word.follows_on();
        match word.role {
            Number
                if self.words.get(at + 1).is_some_and(|next| next.role == Link(self::Link::At))
                    || (at + 1..self.words.len()).take(2).any(|next| self.is_noun(next)) =>
            {
                word.number.as_ref()?.parse().ok().map(Mark::Count)
            }
            Joint(self::Joint::So) if at <= 1 => Some(Mark::Idle),
            Joint(self::Joint::And | self::Joint::Then | self::Joint::Comma) | Link(self::Link::With) => {
                Some(Mark::Pause)
            }
            Like if word::has(&self.words[..at], "would") => Some(Mark::Choosing),
            Would if self.words[at..].iter().take(3).any(|next| next.role == Like) => Some(Mark::Idle),
            Have if word::has(&self.words[..at], "will lets letme like") => Some(Mark::Choosing),
            Courtesy if word.asks_for() => Some(Mark::Choosing),
            // "2B1 to 2B3" and "2B1 for 2B3" are no lists.
            Link(self::Link::To | self::Link::For | self::Link::At | self::Link::Of) if follows_name => self.words
                [at + 1..]
                .first()
                .filter(|_| !values::is_name(self.listener.vocabulary, self.words, at + 1))
                .map(|_| Mark::Idle),
            Link(self::Link::To | self::Link::For | self::Link::At | self::Link::Of) => Some(Mark::Idle),
            Link(link) if self.outline.links.contains(&link) => Some(Mark::Idle),
            Me | Mine | Article | Will | Light | Be | Courtesy | Opener | Now | Greeting => Some(Mark::Idle),
            _ => is_in(
                "as me us those these them its boss mob crew gangers ones following follows go goes down",
                &word.key,
            )
            .then_some(Mark::Idle),
        }
    }

    fn is_meant(&self) -> bool {
        let has = |test: fn(&Mark) -> bool| self.marks.iter().any(test);
        let names = self.marks.iter().filter(|mark| matches!(mark, Mark::Name(_))).count();
        let is_counted = self.marks.iter().all(|mark| !matches!(mark, Mark::Count(count) if *count > names));
        let chooses = word::has_pair(self.words, "best of", "first preference")
            || has(|mark| matches!(mark, Mark::Choosing | Mark::Rank(_) | Mark::Count(_) | Mark::Verb(Trust::Guess)));
        // "Take 1A1" may mean several orders, but "take 1A1 and 1A2" only one that has a list.
        let is_guessed = match self.listener.wanted {
            [] => has(|mark| *mark == Mark::Verb(Trust::Guess)) || chooses && self.outline.is_liked(),
            _ => chooses && self.listener.is_wanted(self.outline),
        };
        let is_told = has(|mark| matches!(mark, Mark::Verb(Trust::Own | Trust::Synonym)))
            || is_guessed && (names > 1 || self.names_its_kind() || self.ranks_its_name());
        // "My starting hex is 1B3" may only say how things stand.
        let only_states = self.words.iter().any(|word| word.role == Role::Be) && !chooses && names == 1;
        let is_back_to_front = matches!(self.marks[..], [.., Mark::Name(_), Mark::Verb(_)]);
        names > 0 && is_counted && is_told && !only_states && !is_back_to_front && !self.lacks_a_name()
    }

    /// "I'd like hex 2B3", where no other order's verb lays claim to it.
    fn names_its_kind(&self) -> bool {
        let is_anothers =
            |word: &Word| self.listener.lexicon.is_verb(&word.key) && is_in("choose choice pick select", &word.key);
        !self.listener.wanted.is_empty()
            && (0..self.words.len()).any(|at| self.words[at].role == Role::Plain && self.is_noun(at))
            && !self.words.iter().any(is_anothers)
    }

    /// "I pick 1A2 first".
    fn ranks_its_name(&self) -> bool {
        !self.listener.wanted.is_empty()
            && self.marks.windows(2).any(|pair| matches!(pair, [Mark::Name(_), Mark::Rank(_)]))
    }

    /// "1A1 and my contact".
    fn lacks_a_name(&self) -> bool {
        let listed = self.marks.iter().position(|mark| matches!(mark, Mark::Name(_))).unwrap_or_default();
        let is_told = |mark: &Mark| matches!(mark, Mark::Name(_) | Mark::Verb(_));
        let mut items = self.marks[listed..].split(|mark| *mark == Mark::Pause);
        items.any(|item| item.contains(&Mark::Described) && !item.iter().any(is_told))
    }
}

/// Names that no pause parts, and what is said of their place.
#[derive(Default)]
struct Group {
    names: Vec<Range<usize>>,
    rank: Option<Rank>,
    /// Its rank came after its names.
    is_closed: bool,
}

fn groups(marks: &[Mark]) -> Option<Vec<Group>> {
    let (mut groups, mut open) = (Vec::new(), Group::default());
    for mark in marks {
        match mark {
            Mark::Name(name) => open.names.push(name.clone()),
            Mark::Pause if !open.names.is_empty() => groups.push(std::mem::take(&mut open)),
            Mark::Rank(rank) if open.names.is_empty() => (*open.rank.get_or_insert(*rank) == *rank).then_some(())?,
            Mark::Rank(rank) if open.rank.is_some() => {
                groups.push(std::mem::replace(&mut open, Group { rank: Some(*rank), ..Group::default() }));
            }
            Mark::Rank(rank) if open.names.len() > 1 && *rank != Rank::End => return None,
            Mark::Rank(rank) => groups.push(Group { rank: Some(*rank), is_closed: true, ..std::mem::take(&mut open) }),
            _ => {}
        }
    }
    // A rank that is left over was said of some name that was not given.
    (open.rank.is_none() || !open.names.is_empty()).then_some(())?;
    groups.extend(Some(open).filter(|open| !open.names.is_empty()));
    Some(groups)
}

/// The names, best first, unless their ranks leave that in doubt.
fn ranked(marks: &[Mark]) -> Option<Vec<Range<usize>>> {
    let (mut all, mut placed, mut end) = (Vec::new(), Vec::new(), Vec::<Group>::new());
    for group in groups(marks)? {
        match group.rank {
            Some(Rank::Nth(nth)) => placed.push((nth as usize, group)),
            // "Spares: 2B3, 2C3".
            None if end.last().is_none_or(|spare| spare.is_closed) => all.push(group),
            _ => end.push(group),
        }
    }
    // "Place 2A3 and 2B3 first" may be said of both.
    if matches!(&placed[..], [(_, only)] if only.is_closed && all.iter().all(|it| it.names[0].start < only.names[0].start))
        && !all.is_empty()
    {
        return None;
    }
    placed.sort_by_key(|(nth, _)| *nth);
    placed.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(())?;
    for (nth, group) in placed {
        all.insert(nth.checked_sub(1).filter(|at| *at <= all.len())?, group);
    }
    Some(all.into_iter().chain(end).flat_map(|group| group.names).collect())
}
