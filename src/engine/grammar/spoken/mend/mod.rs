//! Says what keeps a clause from being an order, and works out the order that was most likely meant.

mod counts;
mod names;
mod reports;

use super::clause::Heard;
use super::english::{self, Link, Role, is_in};
use super::fit::Fit;
use super::lead::Lead;
use super::lexicon::{Head, Trust};
use super::outline::Part;
use super::word::Word;
use super::{Listener, values};
use crate::engine::grammar::pattern::Kind;
use crate::engine::grammar::reading::Sequence;

pub const MOST_REPEATS: u32 = 20;
/// "hire 2 thugs" may mean the order twice, but "hire 50 thugs" hardly means it 50 times.
const MOST_GUESSED_REPEATS: u32 = 6;

#[derive(Clone, PartialEq, Eq)]
pub struct Doubt {
    pub why: String,
    /// Whether `why` already says what to write.
    pub advises: bool,
}

impl Doubt {
    pub fn new(why: impl Into<String>) -> Self {
        Self { why: why.into(), advises: false }
    }

    pub fn talk() -> Self {
        Self::new("This may be talk about an order.")
    }

    pub fn choice() -> Self {
        Self::new("'or' leaves it open which you want.")
    }

    pub fn undecided() -> Self {
        Self::new("This leaves it open what you want.")
    }

    pub fn condition() -> Self {
        Self::new("An order cannot have a condition: it is given or it is not.")
    }

    pub fn partial_repeat() -> Self {
        Self::new("Last turn's orders can be repeated only whole, with 'same as last turn'.")
    }

    pub fn correction() -> Self {
        Self::new("A name or a figure alone cannot correct an order. Write the whole order as you want it.")
    }

    pub fn unclear(words: &[Word]) -> Self {
        Self::new(format!("'{}' is unclear here.", quoted(words)))
    }

    pub fn stray(text: &str) -> Self {
        Self::new(format!("'{text}' does not belong there."))
    }
}

/// The words as they were typed.
pub fn quoted(words: &[Word]) -> String {
    let mut texts: Vec<(usize, &str)> = words.iter().map(|word| (word.start, word.text)).collect();
    texts.dedup();
    texts.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
}

pub struct Mender<'m, 'a> {
    listener: &'m Listener<'a>,
    head: &'m Head<'a>,
    words: &'m [Word<'a>],
    fit: Fit,
    doubts: Vec<Doubt>,
    /// Whether what it has is worth suggesting.
    is_likely: bool,
}

impl<'m, 'a> Mender<'m, 'a> {
    pub fn new(listener: &'m Listener<'a>, head: &'m Head<'a>, words: &'m [Word<'a>], fit: Fit) -> Self {
        Self { listener, head, words, fit, doubts: Vec::new(), is_likely: true }
    }

    fn doubt(&mut self, why: String) {
        self.doubts.push(Doubt::new(why));
    }

    pub fn mend_verb(&mut self) {
        let typed: Vec<&str> = self.head.places.iter().map(|at| self.words[*at].text).collect();
        if self.head.trust >= Trust::Guess && !self.is_told_by_a_choice() {
            self.doubt(format!("No order '{}'.", typed.join(" ")));
        }
        // "Buy 2" may be people or caravans.
        let is_of_two = |other: &Head| other.outline.is_counted && other.outline.entry != self.head.outline.entry;
        if matches!(&self.words[self.head.at()..], [_, number] if number.role == Role::Number)
            && self.listener.lexicon.heads(self.words, self.head.at()).iter().any(is_of_two)
        {
            self.doubt("It does not say of what.".into());
        }
    }

    /// "Take Aster" may mean several orders, but "take Aster as a warring planet" only the one with that option.
    fn is_told_by_a_choice(&self) -> bool {
        let outline = self.head.outline;
        let is_option = |part: &Part| matches!(part.kind, Some(Kind::Choice(_))) && part.marked && !part.is_required();
        self.head.trust == Trust::Guess
            && self.listener.lexicon.is_verb_of(&self.words[self.head.at()].key, outline.entry)
            && self.fit.args.iter().any(|(part, _)| is_option(&outline.parts[*part]))
    }

    pub fn mend_lead(&mut self, lead: Lead, bare: Option<&Word>) {
        // A player may be called Will.
        let first = self.fit.lead.first().map(|at| &self.words[*at]);
        let seat = first.filter(|first| first.start == self.words[0].start && self.listener.is_seat(first));
        match (lead, seat) {
            (Lead::Strange(word), _) if word.role == Role::Number || self.listener.lexicon.is_label(&word.key) => {
                self.doubt(format!("This order has no place for '{}'.", word.text));
            }
            (Lead::Strange(word), _) | (_, Some(word)) => {
                self.doubt(format!("It starts with '{}', so it may not be your own order.", word.text));
            }
            (Lead::Hedged(word), _) => self.doubt(format!("'{}' leaves it open whether you want this.", word.text)),
            (Lead::Polite, _) => self.doubt("A request is not filed as an order.".into()),
            (Lead::Noun, _) => self.doubts.push(Doubt::talk()),
            (Lead::Sure | Lead::Talk, _) => {}
        }
        if let Some(bare) = bare {
            self.doubt(format!("An order starts with its verb, and this starts with '{}'.", bare.text));
        }
    }

    pub fn mend_parts(&mut self, previous: Option<&Heard>) {
        for (index, part) in self.head.outline.parts.iter().enumerate() {
            if !self.fit.has(index) && self.is_wanted(index, part) {
                self.mend_part(index, part, previous);
            }
        }
        self.mend_strays();
        self.mend_count(previous);
        self.mend_ranks();
        if self.head.outline.reports {
            self.mend_change();
            self.mend_prize();
            self.mend_reporter();
        }
    }

    fn is_wanted(&self, index: usize, part: &Part) -> bool {
        let parts = &self.head.outline.parts;
        let is_begun = self.fit.args.iter().any(|(filled, _)| parts[*filled].option == part.option);
        // "with the usual scenario".
        let is_hinted = part.name_kind().is_some()
            && !part.marked
            && self.words.windows(3).any(|three| {
                three[0].key == "with" && three[1].key == "the" && self.words.iter().any(|word| word.key == part.name)
            });
        part.is_required() || is_begun || is_hinted || part.is_number() && self.fit.named.contains(&index)
    }

    fn mend_part(&mut self, index: usize, part: &Part, previous: Option<&Heard>) {
        let is_mended = match &part.kind {
            None => {
                self.doubt(format!("The word '{}' is missing.", part.name));
                self.fit.args.push((index, part.name.clone()));
                self.is_likely &= self.fit.strays.is_empty() && !part.marked;
                true
            }
            Some(kind) if kind.is_number() => self.mend_number(index, part, kind),
            Some(_) => self.mend_name(index, part, previous),
        };
        if !is_mended {
            self.is_likely &= !part.is_required() && self.fit.named.contains(&index);
            self.doubt(missing(part));
        }
    }

    fn mend_number(&mut self, index: usize, part: &Part, kind: &Kind) -> bool {
        let numbers = self.fit.strays.iter().map(|at| &self.words[*at]);
        let mut numbers = numbers.filter(|word| matches!(word.role, Role::Number | Role::All));
        if let Some(bad) = numbers.find(|word| word.number.as_ref().is_none_or(|number| kind.number(number).is_none()))
        {
            self.doubt(format!("'{}' is not {}.", bad.text, kind.number_wanted()));
            self.is_likely = false;
            return true;
        }
        let guess = self.fit.times.map(|times| times.to_string()).or_else(|| kind.number("all"));
        let Some(guess) = guess.filter(|_| !self.fit.strays.iter().any(|at| self.words[*at].role == Role::Number))
        else {
            return false;
        };
        self.doubt(missing(part));
        self.fit.times = None;
        self.fit.args.push((index, guess));
        true
    }

    fn mend_strays(&mut self) {
        let strays = self.fit.strays.clone();
        let Some(&first) = strays.first() else { return };
        let run = (first..).take_while(|at| strays.contains(at)).count();
        let text = quoted(&self.words[first..first + run]);
        let number = strays.iter().map(|at| &self.words[*at]).find(|word| word.role == Role::Number);
        let takes_numbers = self.head.outline.parts.iter().any(Part::is_number);
        let is_name = |at: &usize| values::is_name(self.listener.vocabulary, self.words, *at);
        let is_step = self.head.outline.parts.iter().any(|part| part.is_number() && part.links.contains(&Link::By));
        let why = match (number, &self.words[first]) {
            (Some(_), _) if is_step => format!("'{text}' does not say by how much."),
            (Some(number), _) if !takes_numbers => {
                let times = number.number.as_ref().and_then(|number| number.parse().ok());
                // "Bribe with 5 funds" names a price.
                let is_a_count = strays.len() <= 3 && !matches!(self.words[first].role, Role::Link(_));
                self.fit.times = times.filter(|times| (1..=MOST_GUESSED_REPEATS).contains(times) && is_a_count);
                // In "my three territories" it counts the names.
                if self.head.outline.parts.iter().any(|part| part.repeats) {
                    self.fit.times = self.fit.times.and(Some(1));
                }
                format!("This order takes no number, so '{}' is unclear.", number.text)
            }
            (_, word) if word.role == Role::Hedge => format!("'{}' leaves it open whether you want this.", word.text),
            _ if self.head.outline.text.is_some() => {
                format!("'{}' does not belong there, and your own words go after a colon.", self.words[first].text)
            }
            _ => Doubt::stray(&text).why,
        };
        let drops_number = number.is_some() && self.fit.times.is_none();
        let is_place = matches!(self.words[first].role, Role::Link(Link::At | Link::To));
        let denies = strays.iter().any(|at| self.words[*at].role == Role::Not);
        // "2 grand", "2 military".
        let drops_unit = first > 0
            && self.words[first - 1].role == Role::Number
            && self.words[first].follows_on()
            && (is_in("k grand worth", &self.words[first].key)
                || self.listener.lexicon.has_word(&self.words[first].key));
        self.is_likely &= !drops_number && !drops_unit && !denies && (is_place || !strays.iter().any(is_name));
        // A number that has no place is a truer cause than the want of one.
        let place = if is_step && number.is_some() { 0 } else { self.doubts.len() };
        self.doubts.insert(place, Doubt::new(why));
    }

    pub fn finish(mut self, text: Option<&str>) -> Heard<'a> {
        let outline = self.head.outline;
        let times = self.fit.times.unwrap_or(1);
        if !(1..=MOST_REPEATS).contains(&times) {
            self.doubt(format!("An order can be given from 1 to {MOST_REPEATS} times."));
            self.is_likely = false;
        }
        let is_argument =
            |(part, _): &&(usize, String)| outline.parts[*part].kind.is_some() || !outline.parts[*part].is_required();
        let mut args: Vec<(&str, String)> = self
            .fit
            .args
            .iter()
            .filter(is_argument)
            .map(|(part, value)| (outline.parts[*part].name.as_str(), value.clone()))
            .collect();
        match (&outline.text, text) {
            (Some(slot), Some(text)) => args.push((&slot.name, text.into())),
            (Some(_), None) => {
                self.doubt("Your own words are missing. They go after a colon.".into());
                self.is_likely = false;
            }
            (None, _) => {}
        }
        let order = self.is_likely.then(|| self.listener.grammar.entries[outline.entry].canonical(&args));
        let Self { head, words, fit, doubts, .. } = self;
        let sequence = Sequence::AsWritten;
        Heard { head: head.clone(), words: words.to_vec(), fit, order, times, doubts, joint: None, sequence }
    }
}

fn missing(part: &Part) -> String {
    let link = part.links.first().map(|link| format!("{link:?}").to_lowercase()).filter(|link| link != "at");
    match (&part.kind, part.labels.first(), link) {
        (Some(Kind::Name(kind)), _, Some(link)) => format!("The {kind} after '{link}' is missing."),
        (Some(Kind::Name(kind)), _, None) => format!("The {kind} is missing."),
        (Some(Kind::Choice(_)), _, _) => format!("The {} is missing.", part.name),
        (_, Some(label), _) if !part.is_required() && english::link(label).is_none() => {
            format!("The number for '{label}' is missing.")
        }
        _ => "A number is missing.".into(),
    }
}
