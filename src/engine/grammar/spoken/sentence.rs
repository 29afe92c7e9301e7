//! Cuts a sentence into clauses, and finds the run of them that makes each order.

use std::ops::Range;

use super::clause::{Heard, Setting, hear};
use super::english::{self, Joint, Link, Role};
use super::fit::fit;
use super::lexicon::{Head, Trust};
use super::mend::Doubt;
use super::word::Word;
use super::{Listener, values};

/// An order has at most this many words.
const MOST_WORDS: usize = 64;
/// Its verb is in one of its first clauses, as in "OK, first, on day 2: spy".
const MOST_LEADING_CLAUSES: usize = 5;
/// And is among the first of a clause's words that could be one.
const MOST_VERBS: usize = 4;

pub struct Clause<'a> {
    pub joint: Option<Joint>,
    /// Its words in the sentence, with those of its joint.
    pub span: Range<usize>,
    /// Where its own words start.
    pub body: usize,
    pub heads: Vec<Head<'a>>,
}

impl Clause<'_> {
    pub fn has_verb(&self) -> bool {
        !self.heads.is_empty()
    }
}

pub struct Sentence<'s, 'a> {
    listener: &'s Listener<'a>,
    pub words: &'s [Word<'a>],
    pub clauses: Vec<Clause<'a>>,
}

/// An order, and the clause after its last.
pub type Run<'a> = (Heard<'a>, usize);

impl<'s, 'a> Sentence<'s, 'a> {
    pub fn new(listener: &'s Listener<'a>, words: &'s [Word<'a>]) -> Self {
        let mut clauses: Vec<Clause> = Vec::new();
        for (at, word) in words.iter().enumerate() {
            // "launder launder".
            let repeats = at > 0 && words[at - 1].key == word.key && listener.lexicon.is_verb(&word.key);
            let joint = word
                .gap
                .max(word.joint())
                .max(repeats.then_some(Joint::Comma))
                .max(starts_subject(words, at).then_some(Joint::Subject));
            let body = at + usize::from(word.joint().is_some());
            match clauses.last_mut() {
                Some(last) if last.body == at => {
                    last.joint = last.joint.max(joint);
                    last.body = body;
                    last.span.end = at + 1;
                }
                Some(last) if joint.is_none() => last.span.end = at + 1,
                _ => clauses.push(Clause { joint, span: at..at + 1, body, heads: Vec::new() }),
            }
        }
        for clause in &mut clauses {
            let places = (clause.body..clause.span.end).take(MOST_WORDS).filter(|at| !only_wills(listener, words, *at));
            let heads = places.map(|at| listener.lexicon.heads(&words[..clause.span.end], at));
            clause.heads = heads.filter(|heads| !heads.is_empty()).take(MOST_VERBS).flatten().collect();
        }
        // "Jobs: ...", "Jobs, best first: ...".
        let colon = clauses.iter().take(3).position(|clause| matches!(clause.joint, Some(Joint::Colon | Joint::Dash)));
        let colon = colon.filter(|colon| clauses[*colon].heads.iter().all(|head| head.at() > clauses[*colon].body));
        if let (Some(1..), Some(first)) = (colon, clauses.first_mut()) {
            let places = (first.body..first.span.end).take(3);
            let headings: Vec<Head> =
                places.flat_map(|at| listener.lexicon.headings(&words[..first.span.end], at)).collect();
            first.heads.extend(headings);
        }
        Self { listener, words, clauses }
    }

    /// A clause's words, with those of its joint.
    pub fn whole(&self, clause: usize) -> &'s [Word<'a>] {
        &self.words[self.clauses[clause].span.clone()]
    }

    pub fn body(&self, clause: usize) -> &'s [Word<'a>] {
        &self.words[self.clauses[clause].body..self.clauses[clause].span.end]
    }

    /// Whether a colon follows a clause.
    pub fn is_heading(&self, clause: usize) -> bool {
        self.clauses.get(clause + 1).is_some_and(|next| next.joint == Some(Joint::Colon))
    }

    pub fn has_condition(&self) -> bool {
        self.clauses.iter().any(|clause| clause.joint == Some(Joint::If))
    }

    /// The order that starts at a clause, with a verb of its own.
    pub fn order(&self, first: usize, setting: Setting<'_, 'a>) -> Option<Run<'a>> {
        // In "burn a drama point and flee", what looks like a verb leads in to the true one.
        let mut guessed = None;
        for with_verb in (first..self.clauses.len()).take(MOST_LEADING_CLAUSES) {
            if with_verb > first && (self.clauses[with_verb].joint >= Some(Joint::But) || self.is_talk(with_verb - 1)) {
                break;
            }
            let known = self.likeliest(&self.clauses[with_verb].heads, first, with_verb, setting);
            let run = known.or_else(|| self.likeliest(&self.guesses(with_verb), first, with_verb, setting));
            let is_for_an_order =
                |word: &Word| leads_in(word) || word.role == Role::Number || self.listener.lexicon.is_label(&word.key);
            let is_led_in = |(heard, _): &Run| {
                let start = self.clauses[with_verb].body - self.clauses[first].body;
                heard.fit.lead.iter().all(|at| *at >= start || is_for_an_order(&heard.words[*at]))
            };
            match run.filter(is_led_in) {
                Some(run) if guessed.is_some() && !run.0.is_sure() => break,
                Some(run) if run.0.head.trust == Trust::Guess => guessed = Some(run),
                Some(run) => return Some(run),
                None => {}
            }
        }
        guessed
    }

    /// Whether a clause has a word that could neither lead in to an order nor be a part of one.
    fn is_talk(&self, clause: usize) -> bool {
        let Listener { lexicon, vocabulary, .. } = self.listener;
        let is_strange = |word: &Word| word.role.marks_talk() || word.role == Role::Plain && !lexicon.has_hints();
        let words = self.body(clause);
        if clause > 0 && matches!(words, [again] if again.role == Role::Again) {
            return true;
        }
        let is_placed = |word: &Word| {
            self.listener.is_seats_own(word)
                || (word.is_capitalised() || words.len() == 2) && self.listener.may_be_a_seat(word.text)
        };
        let is_known = |at: usize| {
            values::runs(words, at).any(|(key, _)| lexicon.has_word(&key))
                || at > 0
                    && matches!(words[at - 1].role, Role::Link(Link::From | Link::At | Link::For))
                    && is_placed(&words[at])
        };
        (0..words.len()).any(|at| is_strange(&words[at]) && !is_known(at)) && !values::has_name(vocabulary, words)
    }

    fn guesses(&self, clause: usize) -> Vec<Head<'a>> {
        let Clause { body, span, .. } = &self.clauses[clause];
        let words = &self.words[..span.end];
        let is_verb = |at: &usize| {
            !leads_in(&words[*at])
                || english::alike(&words[*at].key).is_some()
                    && words.get(at + 1).is_some_and(|next| next.role != Role::Article)
        };
        let first = (*body..span.end).find(is_verb).filter(|at| !self.listener.lexicon.is_verb(&words[*at].key));
        first.filter(|_| span.len() <= 12).map(|at| self.listener.lexicon.guesses(words, at)).unwrap_or_default()
    }

    fn likeliest(
        &self,
        heads: &[Head<'a>],
        first: usize,
        with_verb: usize,
        setting: Setting<'_, 'a>,
    ) -> Option<Run<'a>> {
        let start = self.clauses[first].body;
        let runs = heads.iter().filter_map(|head| {
            let head = Head { places: head.places.iter().map(|place| place - start).collect(), ..head.clone() };
            self.grow(&head, Vec::new(), first, with_verb, setting)
        });
        best(runs.collect())
    }

    /// The order that a clause with no verb makes with that of the order before: "... and Medina".
    pub fn further_target(&self, first: usize, previous: &Heard<'a>, setting: Setting<'_, 'a>) -> Option<Run<'a>> {
        let after_verb = previous.head.places.last()? + 1;
        let mut lengths = vec![previous.fit.first_value.unwrap_or(after_verb).max(after_verb), after_verb];
        // "Upgrade military on Aster and on Cinder".
        let has_number = previous.words.iter().any(|word| word.role == Role::Number);
        let has_link = self.body(first).first().is_some_and(|word| matches!(word.role, Role::Link(Link::At)))
            || previous.words.iter().any(|word| word.key == "both")
            || previous.head.outline.parts.iter().all(|part| !part.is_required() || part.name_kind().is_none());
        let link = previous.fit.last_option.filter(|link| has_link && !has_number && *link > after_verb);
        lengths.extend(link.into_iter().flat_map(|link| [link, link + 1]));
        // "Draw from Ashgate on day 1 and day 3".
        let day = previous.words.len().checked_sub(2).filter(|at| previous.words[*at].key == "day" && *at > after_verb);
        lengths.extend(
            day.filter(|_| matches!(self.body(first), [day, _] if day.key == "day") && previous.fit.args.len() == 2),
        );
        lengths.dedup();
        let runs = lengths.into_iter().flat_map(|length| {
            let opening = &previous.words[..length];
            let heads = self.listener.lexicon.heads(opening, previous.head.at());
            let runs =
                heads.into_iter().filter_map(move |head| self.grow(&head, opening.to_vec(), first, first, setting));
            runs.filter(move |(heard, _)| {
                heard.fit.fitting > 0
                    && heard.words[length..].iter().any(|word| !leads_in(word) || word.role == Role::Followers)
            })
        });
        best(runs.collect())
    }

    /// Hears `words` with the clauses from `first` to `last`, and as many more as hold nothing but parts of the order.
    fn grow(
        &self,
        head: &Head<'a>,
        mut words: Vec<Word<'a>>,
        first: usize,
        last: usize,
        setting: Setting<'_, 'a>,
    ) -> Option<Run<'a>> {
        let opening = words.len();
        let own = &self.words[self.clauses[first].body..self.clauses[last].span.end];
        words.extend(own.iter().take(2 * MOST_WORDS).cloned());
        words.get_mut(opening)?.gap = None;
        if *head.places.last()? >= words.len() {
            return None;
        }
        let mut end = last + 1;
        let mut length = words.len();
        if !self.listener.may_fit() {
            return None;
        }
        if length > MOST_WORDS {
            words.truncate(MOST_WORDS.max(head.places.last()? + 1));
            let mut heard = hear(self.listener, head, &words, setting)?;
            heard.doubts.insert(0, Doubt::new("This is too long to be read as an order."));
            return Some((Heard { order: None, ..heard }, end));
        }
        let mut fitted = None;
        for (next, clause) in self.clauses.iter().enumerate().skip(end) {
            let before = fitted.get_or_insert_with(|| fit(self.listener, head, &words));
            words.extend(self.words[clause.span.clone()].iter().take(MOST_WORDS).cloned());
            // "Target" and "From" make sense only with what follows their colon.
            if clause.span.len() == 1 && self.is_heading(next) {
                continue;
            }
            if words.len() > MOST_WORDS || self.is_another(next, head, &words[..length]) || !self.listener.may_fit() {
                break;
            }
            let after = fit(self.listener, head, &words);
            let adds_nothing = after.args.len() == before.args.len() && !after.args.is_empty();
            let is_unnamed = adds_nothing && self.names_no_part(next, head);
            if after.strays.len() > before.strays.len() || is_unnamed {
                break;
            }
            *before = after;
            if !self.belongs_to_next(next) {
                end = next + 1;
                length = words.len();
            }
        }
        words.truncate(length);
        Some((hear(self.listener, head, &words, setting)?, end))
    }
}

/// Whether a clause starts with nothing to mark it, as in "pass today I'm broke" and "ally with Fay she seems nice".
fn starts_subject(words: &[Word], at: usize) -> bool {
    let ([.., earlier, last], word) = (&words[..at], &words[at]) else {
        return at == 1 && words[1].role == Role::Me && ends_clause(&words[0]);
    };
    let is_an_afterthought = matches!(last.role, Role::Now | Role::Courtesy) && last.follows_on() && !leads_in(earlier);
    (word.role == Role::Me || english::is_in("he she they", &word.key) && word.follows_on() && earlier.key != "the")
        && (ends_clause(last) || is_an_afterthought)
}

fn ends_clause(word: &Word) -> bool {
    !leads_in(word) && !english::is_in("can could should may might did was were", &word.key)
}

/// "going" in "going to ambush" goes nowhere.
fn only_wills(listener: &Listener, words: &[Word], at: usize) -> bool {
    let [going, to, verb, ..] = &words[at..] else { return false };
    going.key == "going"
        && to.key == "to"
        && listener.lexicon.is_verb(&verb.key)
        && !listener.vocabulary.knows(&verb.key)
}

/// Whether a word could stand before an order's verb and mean nothing.
pub fn leads_in(word: &Word) -> bool {
    use Role::*;
    let is_small =
        matches!(word.role, Me | Mine | Followers | Article | Will | Would | Like | Be | Have | Light | Link(_));
    is_small || matches!(word.role, Courtesy | Opener | Now | Again | Greeting | Hedge | Joint(_))
}

/// The likeliest of several readings. If two are sure and differ, neither is.
fn best(mut runs: Vec<Run>) -> Option<Run> {
    runs.sort_by_key(|(heard, end)| {
        (!heard.is_sure(), std::cmp::Reverse(if heard.is_sure() { *end } else { 0 }), heard.strain())
    });
    let mut runs = runs.into_iter();
    let (mut heard, end) = runs.next()?;
    // In "my men go to Quarry", the order that counts men is meant, though it lacks a part.
    let counts_subject = |(other, _): &Run| {
        let is_counted = |at: &usize| heard.words[*at].role == Role::Followers && !other.fit.lead.contains(at);
        other.head.places == heard.head.places && !other.fit.named.is_empty() && heard.fit.lead.iter().any(is_counted)
    };
    if let Some(other) = runs.as_slice().iter().find(|other| counts_subject(other)) {
        return Some(other.clone());
    }
    // In "standing order: ambush", the reading that takes the first words for its verb leaves less over.
    let skips_verb = |other: &Heard| heard.head.places.len() > 1 && other.fit.lead.contains(&heard.head.at());
    let rival = runs.find(|(other, reach)| {
        other.is_sure()
            && *reach == end
            && other.order != heard.order
            && !skips_verb(other)
            && other.fit.has_colour <= heard.fit.has_colour
    });
    if let Some((rival, _)) = rival {
        let readings = [heard.order.take(), rival.order].into_iter().flatten();
        heard.doubts.push(Doubt {
            why: format!("This could mean {}. Write the one that you want.", crate::engine::words::either(readings)),
            advises: true,
        });
    }
    Some((heard, end))
}
