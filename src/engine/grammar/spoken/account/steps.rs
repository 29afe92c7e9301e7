//! A row whose orders each have a shape of their own: "military +2, an alliance with Dan, and recruit 4".

use std::ops::Range;

use super::{Account, in_any_shape};
use crate::engine::grammar::spoken::clause::{Heard, Setting};
use crate::engine::grammar::spoken::english::{Joint, Role, is_in};
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::sentence::Sentence;
use crate::engine::grammar::spoken::word::Word;
use crate::engine::grammar::spoken::{LONGEST_SENTENCE, Listener};

const MOST_CLAUSES: usize = 6;
const ARTICLES: &str = "a an one";

/// The orders of the steps, if each is sure by itself and they hold one that `whole` has missed.
pub fn account<'a>(
    listener: &Listener<'a>,
    words: &[Word<'a>],
    setting: Setting<'_, 'a>,
    whole: &Account,
) -> Option<Account<'a>> {
    let is_plain = |word: &Word| {
        word.joint() < Some(Joint::So)
            && word.stop != Some('?')
            && (!word.role.marks_talk() || is_in("its their his", &word.key))
    };
    if whole.is_talk() || words.len() > LONGEST_SENTENCE || !words.iter().all(is_plain) {
        return None;
    }
    let sentence = Sentence::new(listener, words);
    let row = Row { listener, sentence: &sentence, setting };
    let orders = (2..=MOST_CLAUSES).contains(&sentence.clauses.len()).then(|| row.orders())??;
    let is_among = |heard: &Heard, others: &[Heard]| others.iter().any(|other| other.order == heard.order);
    // Any other doubt about an order may be about its place in the row, and must not be lost with that.
    let is_kept = |heard: &Heard| heard.doubts.iter().all(|doubt| *doubt == Doubt::talk());
    let keeps_the_rest = whole.orders.iter().all(|heard| is_kept(heard) == is_among(heard, &orders));
    let has_more =
        orders.iter().any(|heard| !is_among(heard, &whole.orders)) || whole.doubts.is_empty() && !whole.is_sure();
    (keeps_the_rest && has_more && orders.len() > 1).then(|| Account { orders, ..Account::default() })
}

/// "a" in "then a bribe".
fn opening_article(words: &[Word]) -> Option<usize> {
    words.iter().position(|word| word.role != Role::Courtesy).filter(|at| is_in(ARTICLES, &words[*at].key))
}

struct Row<'r, 'a> {
    listener: &'r Listener<'a>,
    sentence: &'r Sentence<'r, 'a>,
    setting: Setting<'r, 'a>,
}

impl<'a> Row<'_, 'a> {
    /// Each step is as long as it can be. One with a verb must show that those with only a noun are no news.
    fn orders(&self) -> Option<Vec<Heard<'a>>> {
        let clauses = &self.sentence.clauses;
        let (mut orders, mut first) = (Vec::<Heard>::new(), 0);
        while first < clauses.len() {
            let may_end = |end: &usize| match clauses.get(*end) {
                Some(next) => {
                    matches!(next.joint, Some(Joint::Slash | Joint::Comma | Joint::And | Joint::Then))
                        && self.sentence.words[next.span.start].bracket.is_none()
                }
                None => first > 0,
            };
            let mut ends = (first + 1..=clauses.len()).rev().filter(may_end);
            let (end, step) = ends.find_map(|end| Some((end, self.step(first..end, orders.last())?)))?;
            // "Hold Ashgate, defend it with 2 power" is one order.
            let entry = |heard: Option<&Heard>| heard.map(|heard| heard.head.outline.entry);
            if clauses[first].joint == Some(Joint::Comma) && entry(orders.last()) == entry(step.first()) {
                return None;
            }
            orders.extend(step);
            first = end;
        }
        orders.iter().any(|heard| !heard.words.iter().any(is_put_in)).then_some(orders)
    }

    fn step(&self, span: Range<usize>, previous: Option<&Heard<'a>>) -> Option<Vec<Heard<'a>>> {
        let clauses = &self.sentence.clauses;
        let words = &self.sentence.words[clauses[span.start].body..clauses[span.end - 1].span.end];
        // "Pay Bob 500, a bribe" says what the payment is.
        let is_a_gloss = span.end == clauses.len() && clauses[span.start].joint == Some(Joint::Comma);
        self.hear(words, previous).or_else(|| self.hear(&as_a_command(words).filter(|_| !is_a_gloss)?, previous))
    }

    fn hear(&self, words: &[Word<'a>], previous: Option<&Heard<'a>>) -> Option<Vec<Heard<'a>>> {
        let mut words = words.to_vec();
        words.first_mut()?.gap = None;
        let setting = Setting { previous: previous.or(self.setting.previous), ..self.setting };
        let account = in_any_shape(self.listener, &words, setting);
        (account.is_sure() && account.talk.is_empty()).then_some(account.orders)
    }
}

/// "Make a bribe", for "a bribe".
fn as_a_command<'t>(words: &[Word<'t>]) -> Option<Vec<Word<'t>>> {
    let at = opening_article(words)?;
    let make = Word { role: Role::Light, key: "make".into(), stop: None, ..words[at].clone() };
    Some([&words[..at], &[make, Word { gap: None, ..words[at].clone() }], &words[at + 1..]].concat())
}

/// Whether it is that "make", which has the article's text.
fn is_put_in(word: &Word) -> bool {
    word.key == "make" && is_in(ARTICLES, &word.text.to_lowercase())
}
