//! A line that has second thoughts about an order further up: "Sorry, make that Port", "forget the raid".
//!
//! A remark on the orders can have the same words ("that should be 12 Funds"), so each shape is matched whole.

use super::english::{self, Joint, Role, is_in};
use super::heading::sets_a_condition;
use super::outline::Outline;
use super::sentence::leads_in;
use super::word::Word;
use super::{LONGEST_SENTENCE, Listener, numbers, remark, values};
use crate::engine::grammar::{Parsed, fold};

const OPENERS: &str =
    "actually no nope wait oops whoops sorry correction edit onreflection onsecondthought onsecondthoughts";
const CANCELLING: &str = "cancel forget scratch scrap drop skip ignore remove delete disregard";
const REPLACING: &str = "makeit makethat meant imean";
/// A line with one of these is about another message.
const MAIL: &str = "mail email message post earlier previous previously old";

/// What a line does to earlier orders.
pub struct Correction {
    /// Their places among those that were given.
    pub targets: Vec<usize>,
    /// The order as it was probably meant.
    pub mended: Option<String>,
}

/// How far a line is below the last order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    NextLine,
    SameParagraph,
    Far,
}

/// A name or a number that suits an order.
struct Value {
    /// In canonical form.
    text: String,
    at: usize,
    /// The order has it already.
    is_old: bool,
}

struct Line<'s, 'a> {
    listener: &'s Listener<'a>,
    words: Vec<Word<'s>>,
    /// The orders above it, the nearest last.
    earlier: Vec<Parsed<'a>>,
    distance: Distance,
}

impl Listener<'_> {
    /// `own` is the order that the line gives, if any.
    pub fn correction(
        &self,
        line: &str,
        own: Option<&str>,
        earlier: &[&str],
        distance: Distance,
    ) -> Option<Correction> {
        let words = self.split(line);
        let is_elsewhere = |word: &Word| is_in(MAIL, &word.key) || word.is_of_another_time();
        if words.len() > LONGEST_SENTENCE
            || words.iter().take_while(|word| word.joint() != Some(Joint::If)).any(is_elsewhere)
            || !words.iter().any(may_correct)
        {
            return None;
        }
        let parse = |order: &str| self.grammar.matching(order, self.vocabulary);
        let earlier = earlier.iter().map(|order| parse(order)).collect::<Option<_>>()?;
        let line = Some(Line { listener: self, words, earlier, distance }).filter(|line| !line.is_to_a_rival())?;
        let whole = |targets: Vec<usize>| Correction { targets, mended: None };
        if let Some(own) = own {
            return line.replaced_by(&parse(own)?).map(|target| whole(vec![target]));
        }
        let changed = || line.changed().map(|target| Correction { targets: vec![target], mended: line.mended(target) });
        let taken_back = || {
            line.last()
                .filter(|_| (distance == Distance::NextLine || line.has("last")) && line.takes_back())
                .map(|last| whole(vec![last]))
        };
        line.clauses().find_map(|clause| line.cancelled(clause)).map(whole).or_else(changed).or_else(taken_back)
    }
}

/// Most lines have no such word, and cost no more.
fn may_correct(word: &Word) -> bool {
    let others = "instead insteadof ratherthan not mind depends only onlyif leave off recounted miscounted";
    word.role == Role::Retracts || [OPENERS, CANCELLING, REPLACING, others].iter().any(|keys| is_in(keys, &word.key))
}

impl<'s> Line<'s, '_> {
    fn has(&self, keys: &str) -> bool {
        self.words.iter().any(|word| is_in(keys, &word.key))
    }

    fn has_pair(&self, first: &str, second: &str) -> bool {
        self.words.windows(2).any(|pair| is_in(first, &pair[0].key) && is_in(second, &pair[1].key))
    }

    fn last(&self) -> Option<usize> {
        self.earlier.len().checked_sub(1)
    }

    fn clauses(&self) -> impl Iterator<Item = &[Word<'s>]> {
        self.words.chunk_by(|last, next| last.stop.is_none() && next.follows_on() && next.joint() != Some(Joint::If))
    }

    /// "Blue, forget Ashby".
    fn is_to_a_rival(&self) -> bool {
        matches!(&self.words[..], [seat, next, ..] if self.listener.is_seat(seat) && !next.follows_on() && next.key != "not")
    }

    fn thinks_again(&self) -> bool {
        let first = &self.words[0];
        let is_set_off = self.words.get(1).is_some_and(|next| !next.follows_on()) || first.stop.is_some();
        is_in(OPENERS, &first.key) && (is_set_off || !is_in("no sorry wait", &first.key))
            || first.role == Role::Retracts
            || self.has_pair("my", "mind")
    }

    /// For a line with an order of its own: "Actually, claim Port instead".
    fn replaced_by(&self, own: &Parsed) -> Option<usize> {
        let has_reason =
            self.words.iter().any(|word| matches!(word.role, Role::Did | Role::Be | Role::Joint(Joint::So)));
        let of_its_kind = || self.earlier.iter().rposition(|order| order.form == own.form);
        match (self.thinks_again(), self.has("instead")) {
            _ if self.has("also too aswell another onemore again forgot last third")
                || self.has_pair(OPENERS, "and") =>
            {
                None
            }
            _ if self.has("insteadof ratherthan") => {
                let at = self.words.iter().position(|word| is_in("insteadof ratherthan", &word.key))?;
                self.order_named(self.words[at + 1..].chunk_by(|_, next| next.follows_on()).next()?)
            }
            _ if self.has("scratchthat cancelthat forgetthat ignorethat") => self.last(),
            _ if self.has("imean meant") => of_its_kind(),
            (true, true) => of_its_kind().or(self.last()),
            (true, false) if self.words[0].key != "sorry" && !has_reason => of_its_kind(),
            (false, true) if self.clauses().count() == 1 && !has_reason => of_its_kind(),
            _ => None,
        }
    }

    /// "Forget the raid", "don't raid", "scrap all that", "the move depends on whether ...".
    fn cancelled(&self, clause: &[Word]) -> Option<Vec<usize>> {
        let is_lead = |word: &&Word| matches!(word.role, Role::Courtesy | Role::Opener) || word.key == "lets";
        let clause = &clause[clause.iter().take_while(is_lead).count()..];
        let condition = self.words.iter().position(|word| word.joint() == Some(Joint::If));
        let has_condition = condition.is_some_and(|at| at > 0 && sets_a_condition(self.listener, &self.words[at..]));
        // "Ignore the first one" is as likely to be a mail, and "ignore Bob" is advice.
        let only_ignores = clause.first().is_some_and(|verb| is_in("ignore disregard", &verb.key));
        let object = match clause {
            [verb, object @ ..] if is_in(CANCELLING, &verb.key) => object,
            [verb, out, object @ ..] if is_in("leave hold", &verb.key) && is_in("out off", &out.key) => object,
            [does, not, object @ ..] if is_in("do does", &does.key) && not.key == "not" => object,
            [no, object @ ..] if no.key == "no" && self.thinks_again() => object,
            _ if clause.iter().any(|word| word.key == "depends") && self.has("whether") => {
                clause.split(|word| word.key == "depends").next()?
            }
            [verb, object @ ..] if verb.key == "do" && has_condition && self.has("only onlyif") => object,
            _ => return None,
        };
        let pointer: String = object.iter().filter(|word| word.key != "please").map(|word| &*word.key).collect();
        match object {
            _ if is_in("allthat allofthat alloftheabove theabove allthose allofthose allofthis", &pointer) => {
                Some((0..self.earlier.len()).collect())
            }
            _ if is_in("that this it", &pointer) && has_condition => Some(vec![self.last()?]),
            _ if only_ignores && !object.iter().any(|word| self.listener.lexicon.is_verb(&word.key)) => None,
            [.., place, noun] | [.., noun, place] if is_in("one order line number", &noun.key) => {
                let number = numbers::ordinal(&place.key).or_else(|| place.number.as_ref()?.parse().ok());
                let counted = number.and_then(|number| (number as usize).checked_sub(1));
                let last = self.last().filter(|_| is_in("last that", &place.key) && !self.has("my"));
                counted.filter(|at| *at < self.earlier.len()).or(last).map(|at| vec![at])
            }
            _ => self.order_named(object).map(|at| vec![at]),
        }
    }

    /// The order whose verb or names the words have, and nothing else: "the raid on Port".
    fn order_named(&self, words: &[Word]) -> Option<usize> {
        let Listener { lexicon, vocabulary, .. } = self.listener;
        let names = |order: &Parsed| {
            let (entry, mut at, mut is_named) = (self.outline(order)?.entry, 0, false);
            while let Some(word) = words.get(at) {
                let length = values::name_length(vocabulary, words, at).unwrap_or(1);
                let name: String = words[at..at + length].iter().map(|word| &*word.key).collect();
                let is_verb = english::stems(&word.key).iter().any(|(stem, _)| lexicon.is_verb_of(stem, entry));
                let is_its_own = is_verb || holds(order, &name);
                (is_its_own || leads_in(word) || word.key == "that").then_some(())?;
                (at, is_named) = (at + length, is_named || is_its_own);
            }
            is_named.then_some(())
        };
        self.earlier.iter().rposition(|order| names(order).is_some())
    }

    /// "Port, not Riga", "make it 6", "sorry, that 2 should be a 3".
    fn changed(&self) -> Option<usize> {
        let is_changed = |order: &Parsed| {
            let values = self.values(order);
            // "I meant Kiln" is about another mail, if this one has Kiln.
            let is_given =
                |new: &Value| new.text.parse::<u32>().is_err() && self.earlier.iter().any(|it| holds(it, &new.text));
            values.iter().any(|new| !new.is_old && !is_given(new) && self.is_put_forward(order, new, &values))
        };
        let has_old = |order: &Parsed| self.values(order).iter().any(|value| value.is_old);
        let both = self.earlier.iter().rposition(|order| is_changed(order) && has_old(order));
        both.or_else(|| self.earlier.iter().rposition(is_changed))
    }

    /// Whether the words around a value give it in place of one that the order has.
    fn is_put_forward(&self, order: &Parsed, new: &Value, values: &[Value]) -> bool {
        let before = |at: usize| self.words[..at].iter().rfind(|word| word.role != Role::Article);
        let follows = |at: usize, keys: &str| before(at).is_some_and(|word| is_in(keys, &word.key));
        // "My sheet shows 12, not 10" and "Eve is the threat, not Bob" are statements.
        let opens =
            !self.words[new.at].follows_on() || before(new.at).is_none_or(leads_in) || follows(new.at, REPLACING);
        let is_statement = self.words.iter().any(|word| matches!(word.role, Role::Have | Role::Be));
        let rejects = |old: &Value| old.is_old && follows(old.at, "not insteadof ratherthan");
        // "I make that 14" is a sum.
        let is_sum = self.has_pair("i we will would", "makethat makeit");
        let is_near = self.distance != Distance::Far || self.words[new.at].role != Role::Number;
        let is_recounted =
            self.has("recounted miscounted") && self.outline(order).is_some_and(|outline| outline.reports);
        values.iter().any(rejects) && opens && !is_statement
            || is_near && follows(new.at, REPLACING) && !is_sum
            || is_near
                && self.thinks_again()
                && (follows(new.at, "be read") && self.has("should") || self.is_bare(order, new))
            || is_near && (is_recounted || remark::corrects_a_figure(self.listener, &self.words))
    }

    /// Whether its first sentence has little but the value: "Actually 4 thugs". "Sorry, Bob" is an apology.
    fn is_bare(&self, order: &Parsed, new: &Value) -> bool {
        let sentence = self.words.split_inclusive(|word| word.stop.is_some()).next().unwrap_or_default();
        let belongs = |(at, word): (usize, &Word)| {
            let is_small = leads_in(word) && !word.role.is_of_a_sentence() && word.role != Role::Will;
            let is_value =
                values::is_value(self.listener.vocabulary, sentence, at) || at > new.at && word.is_capitalised();
            is_small || is_value || is_in(OPENERS, &word.key) || word.key == "same" || self.has_use_for(order, word)
        };
        let is_apology = self.words[0].key == "sorry" && self.listener.is_seat(&self.words[new.at]);
        new.at < sentence.len() && !is_apology && sentence.iter().enumerate().all(belongs)
    }

    /// "Scratch that", "actually, push that one back", "that's only if she can play".
    fn takes_back(&self) -> bool {
        let is_bare = self.words.iter().all(|word| word.role != Role::Plain || is_in("no wait oops mind", &word.key));
        // "Ignore that attachment" has an object of its own.
        let is_whole = |at: usize| {
            let next = self.words.get(at + 1).filter(|next| next.follows_on() && self.words[at].stop.is_none());
            self.words[at].key.ends_with("that") && next.is_none_or(|next| is_in("one order line last", &next.key))
        };
        let retracts = |at: usize| {
            self.words[at].role == Role::Retracts && !is_in(REPLACING, &self.words[at].key) && (is_bare || is_whole(at))
        };
        let points = self.has_pair("that last", "one order line") || self.has_pair("those these", "two three orders");
        let is_remark =
            self.words[0].key == "sorry" || self.words.iter().any(|it| matches!(it.role, Role::Be | Role::Did));
        let is_restated =
            |pair: &[Word]| is_in("imean meant", &pair[0].key) && self.order_named(&pair[1..]) == self.last();
        (0..self.words.len().min(4)).any(retracts)
            || points && self.thinks_again() && !is_remark
            || self.has_pair("my", "mind") && is_bare && !self.has("again")
            || self.words[0].key == "that" && self.has_pair("is", "onlyif")
            || self.words.windows(2).any(|pair| is_restated(pair) && self.listener.grammar.has_verb(&pair[1].key))
    }

    fn outline(&self, order: &Parsed) -> Option<&Outline> {
        let entry = self.listener.grammar.entries.iter().position(|entry| entry.form.id == order.form)?;
        self.listener.lexicon.outlines.iter().find(|outline| outline.entry == entry)
    }

    /// Whether a word names one of an order's parts, or is said of it.
    fn has_use_for(&self, order: &Parsed, word: &Word) -> bool {
        self.outline(order).is_some_and(|outline| {
            let mut known =
                outline.parts.iter().flat_map(|part| part.words()).chain(outline.fillers.iter().map(|it| &**it));
            known.any(|known| english::is_same_noun(known, &word.key))
        })
    }

    /// Those of its words that could stand in one of an order's slots.
    fn values(&self, order: &Parsed) -> Vec<Value> {
        let Listener { grammar, vocabulary, .. } = self.listener;
        let value = |at: usize| {
            let word = &self.words[at];
            let name = values::name_length(vocabulary, &self.words, at);
            let name = name.map(|length| self.words[at..at + length].iter().map(|word| &*word.key).collect());
            // "12 Funds" is no count of thugs.
            let unit = self.words.get(at + 1).filter(|unit| unit.follows_on() && word.stop.is_none());
            let is_count = unit.is_none_or(|unit| unit.role != Role::Plain || self.has_use_for(order, unit));
            let typed = name.or_else(|| word.number.clone().filter(|_| is_count && word.key != "one"))?;
            let in_place = |slot: usize| {
                let parsed = grammar.matching(&self.with(order, slot, &typed)?, vocabulary)?;
                Some(parsed.args.get(slot).filter(|_| parsed.form == order.form)?.1.clone())
            };
            (0..order.args.len()).find_map(in_place).map(|text| Value { is_old: holds(order, &text), text, at })
        };
        (0..self.words.len()).filter_map(value).collect()
    }

    /// The order with another value in one of its slots.
    fn with(&self, order: &Parsed, slot: usize, value: &str) -> Option<String> {
        let mut args = order.args.clone();
        args.get_mut(slot).filter(|_| order.free_text.is_none())?.1 = value.into();
        Some(self.listener.grammar.entries[self.outline(order)?.entry].canonical(&args))
    }

    /// The order with the line's one new value, if only one slot can be meant.
    fn mended(&self, target: usize) -> Option<String> {
        let (order, Listener { grammar, vocabulary, .. }) = (&self.earlier[target], self.listener);
        let (old, new): (Vec<Value>, Vec<Value>) = self.values(order).into_iter().partition(|value| value.is_old);
        let [new] = &new[..] else { return None };
        let is_meant = |slot: &usize| old.iter().all(|old| old.text == order.args[*slot].1);
        let mended = |slot| Some(grammar.matching(&self.with(order, slot, &new.text)?, vocabulary)?.into_canonical());
        let mut orders = (0..order.args.len()).filter(is_meant).filter_map(mended);
        orders.next().filter(|_| orders.next().is_none())
    }
}

fn holds(order: &Parsed, value: &str) -> bool {
    order.args().any(|(_, held)| fold(held) == fold(value))
}
