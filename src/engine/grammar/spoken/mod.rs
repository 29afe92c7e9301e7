//! Reads orders that are written as people speak, where a line matches no pattern as it stands.
//!
//! Every word of a clause must be accounted for: as the verb, as a part of its order, or as English that adds nothing.
//! A word that is left over is a doubt, and a sentence with a doubt files nothing.

mod account;
mod actions;
mod attempt;
mod boundary;
mod chatter;
mod clause;
mod colour;
mod conditions;
mod correction;
mod counting;
mod courtesies;
mod echo;
mod english;
mod faint;
mod fit;
mod heading;
mod idle;
mod lead;
mod lexicon;
mod lists;
mod mend;
mod neighbours;
mod numbers;
mod outline;
mod passage;
mod price;
mod ranking;
mod reasons;
mod recast;
mod remark;
mod request;
mod roles;
mod scope;
mod sentence;
mod sequel;
mod sequence;
mod taker;
mod times;
mod values;
mod verbless;
mod wish;
mod word;

use std::cell::Cell;

use super::reading::{Attempt, Occasion, with_suggestions};
use super::{FreeText, Grammar, Vocabulary};
use account::Account;
use clause::{Heard, Setting};
pub use correction::{Correction, Distance};
use english::Role;
pub use heading::Heading;
pub use lexicon::Lexicon;
use lexicon::is_within;
pub use numbers::spelt_number;
use outline::Outline;
pub use sequel::Sequel;
use word::Word;

/// How often one message's words are compared with every name. Past that, errors come with no suggestion.
const MOST_SEARCHES: usize = 1_000;
/// How many clauses of one message are tried as orders. Past that, a line that matches no pattern is an error.
const MOST_FITS: usize = 10_000;
/// A sentence of more words holds an order only as it stands, with its verb.
const LONGEST_SENTENCE: usize = 32;

/// Reads one message.
pub struct Listener<'a> {
    pub grammar: &'a Grammar,
    pub vocabulary: &'a Vocabulary,
    /// The writer's seat, where that is known.
    writer: Option<&'a str>,
    period: Option<&'a str>,
    month: Option<&'a str>,
    open_forms: &'a [&'a str],
    lexicon: &'a Lexicon,
    searches: Cell<usize>,
    /// Those for slips in talk, which must not use up the searches of the orders below it.
    glances: Cell<usize>,
    fits: Cell<usize>,
}

/// What a stretch of text holds.
#[derive(Default)]
pub struct Spoken {
    pub attempts: Vec<Attempt>,
    pub talk: Vec<String>,
}

/// Whether a folded word is one that no name is, unless a game's own list says so.
pub fn is_small_word(key: &str) -> bool {
    let role = english::role(key);
    role.is_of_a_sentence()
        || role == Role::Vague
        || matches!(role, Role::Link(_) | Role::Times(_) | Role::Again | Role::Now | Role::Mine)
        || english::is_in("the please too", key)
}

/// Whether a folded word names no seat, unless the game's own list says so: "off", "strongest".
pub fn is_no_seat(key: &str) -> bool {
    english::is_in(english::WAYS, key)
        || english::is_in(colour::ALTERING, key)
        || english::is_in(english::MOST, key)
        || english::is_in("each rest", key)
}

/// Counts one more use, and says whether it is within the limit.
fn spend(uses: &Cell<usize>, most: usize) -> bool {
    uses.update(|uses| uses + 1);
    uses.get() <= most
}

impl<'a> Listener<'a> {
    pub fn new(
        grammar: &'a Grammar,
        vocabulary: &'a Vocabulary,
        Occasion { writer, period, month, open_forms }: Occasion<'a>,
    ) -> Self {
        Self {
            grammar,
            vocabulary,
            writer,
            period,
            month,
            open_forms,
            lexicon: &grammar.lexicon,
            searches: Cell::new(0),
            glances: Cell::new(0),
            fits: Cell::new(0),
        }
    }

    fn split<'t>(&self, text: &'t str) -> Vec<Word<'t>> {
        let mut words = word::split(text, self.vocabulary);
        roles::name_open_period(self, text, &mut words);
        let mut words = times::marked(self, text, words);
        conditions::mark(self, &mut words);
        words
    }

    fn may_search(&self) -> bool {
        spend(&self.searches, MOST_SEARCHES)
    }

    fn may_fit(&self) -> bool {
        spend(&self.fits, MOST_FITS)
    }

    fn is_seat(&self, word: &Word) -> bool {
        self.vocabulary.spellings("seat").is_some_and(|seats| seats.contains_key(&word.key))
    }

    fn is_open_month(&self, word: &Word) -> bool {
        self.month.is_some_and(|month| month.eq_ignore_ascii_case(&word.key))
    }

    /// That of its form.
    fn id(&self, outline: &Outline) -> &str {
        &self.grammar.entries[outline.entry].form.id
    }

    fn is_wanted(&self, outline: &Outline) -> bool {
        self.open_forms.contains(&self.id(outline))
    }

    /// "Eve's".
    fn is_seats_own(&self, word: &Word) -> bool {
        word.owner().is_some_and(|name| {
            self.vocabulary.find("seat", name).is_some() || word.role == Role::Plain && self.may_be_a_seat(name)
        })
    }

    /// Before there are seats, any word may name one that means nothing else.
    fn may_be_a_seat(&self, text: &str) -> bool {
        !self.vocabulary.has_seats() && {
            let key = super::fold(text);
            !is_no_seat(&key)
                && english::role(&key) == Role::Plain
                && !self.vocabulary.knows(&key)
                && !self.lexicon.has_word(&key)
                && !self.lexicon.has_word(key.trim_end_matches('s'))
        }
    }

    /// "Eve" or "Eve's".
    fn is_rival(&self, word: &Word) -> bool {
        self.is_seat(word) || self.is_seats_own(word)
    }

    /// The same, unless it is the writer.
    fn is_anothers_seat(&self, word: &Word) -> bool {
        self.vocabulary.find("seat", word.owner().unwrap_or(word.text)).is_some_and(|seat| Some(seat) != self.writer)
    }

    /// "donwed", "opne". One wrong letter in a short word is as likely to make another word, and so is an ending.
    fn is_slip_of_verb(&self, word: &Word) -> bool {
        let key = &word.key;
        let is_swap = |verb: &str| strsim::levenshtein(key, verb) > 1;
        let is_slip =
            |verb: &str| !key.starts_with(verb) && is_within(key, verb, 1) && (key.len() > 5 || is_swap(verb));
        key.len() > 3 && self.grammar.spellings().any(|verb| is_slip(&verb.key))
    }

    /// "Brooksyde", "carravan". It takes a long word to be sure.
    fn is_slip_of_noun(&self, word: &Word) -> bool {
        let key = &word.key;
        let is_slip = |known: &String| {
            known.len() > 6
                && key.as_bytes()[..2] == known.as_bytes()[..2]
                && !key.starts_with(known.as_str())
                && !known.starts_with(key)
                && is_within(key, known, 1)
        };
        let names = self.vocabulary.kinds().flat_map(|known| known.keys());
        key.len() > 5 && spend(&self.glances, MOST_SEARCHES) && self.lexicon.parts().chain(names).any(is_slip)
    }

    /// Whether text starts with a verb just as a pattern has it.
    pub fn starts_with_verb(&self, text: &str) -> bool {
        let first = text.split([' ', ':']).next().map(super::fold).unwrap_or_default();
        self.grammar.spellings().any(|verb| verb.key == first)
    }

    /// `listed` says that it had a bullet or a number.
    pub fn hear(&self, text: &str, listed: bool) -> Spoken {
        let mut words = self.split(text);
        courtesies::mark(self, &mut words);
        courtesies::mark_amends(self, &mut words);
        courtesies::mark_own_side(self, text, &mut words);
        sequence::mark_earlier(&mut words);
        let (mut words, asides) = remark::unbracketed(self, words);
        request::settle(self.lexicon, &mut words);
        reasons::mark(self, &mut words);
        roles::name_givers(self, &mut words);
        roles::mark_arrows(self, &mut words);
        roles::mark_later_days(self.lexicon, &mut words);
        roles::part_numbers(self.lexicon, &mut words);
        roles::keep_games_conditions(self.lexicon, &mut words);
        let mut spoken = Spoken::default();
        for (written, account) in passage::accounts(self, text, &words, &asides, listed) {
            self.settle(written, account, &mut spoken);
        }
        if self.fits.get() > MOST_FITS && words.iter().any(|word| self.lexicon.is_verb(&word.key)) {
            let why = "Your message is too long for this to be read. Put each order on a line of its own, with no other words.";
            let attempt = Attempt::new(text.trim(), Err(why.into()));
            return Spoken { attempts: vec![attempt], talk: Vec::new() };
        }
        if spoken.attempts.is_empty() {
            spoken.attempts.extend(self.unstuck(text, &words).or_else(|| faint::handed_over(self, text, &words)));
        }
        spoken
    }

    /// The order that ends in free text, after any others, if `opening` is all that comes before that.
    pub fn with_text(&self, opening: &str, text: &str) -> Option<(Vec<Attempt>, Option<FreeText>)> {
        let (words, _) = remark::unbracketed(self, self.split(opening));
        let start = words.iter().rposition(|word| word.stop.is_some()).map_or(0, |last| last + 1);
        let (before, opening) = opening.split_at(if start == 0 { 0 } else { words.get(start)?.start });
        let words = Some(&words[start..]).filter(|words| !words.is_empty())?;
        let account =
            account::of(self, words, Setting { listed: false, ending: None, previous: None, text: Some(text) });
        let (heard, others) = account.orders.split_last()?;
        let has_own_text = others.iter().any(|other| other.head.outline.text.is_some());
        if heard.times > 1 || has_own_text || !others.is_empty() && !account.is_sure() {
            return None;
        }
        let kind =
            heard.head.outline.text.as_ref().filter(|_| heard.fit.fitting > 0 || heard.is_sure())?.kind.free_text();
        // Talk before it may be anything: "Blue wrote. Bargain with Red: ...".
        let mut spoken = Some(self.hear(before, false)).filter(|before| before.talk.is_empty())?;
        self.settle(opening, account, &mut spoken);
        let is_sure = spoken.attempts.last()?.order.is_ok();
        Some((spoken.attempts, kind.filter(|_| is_sure)))
    }

    fn settle(&self, written: &str, account: Account, spoken: &mut Spoken) {
        let repeated = |heard: &Heard| Some(vec![heard.order.clone()?; heard.times as usize]);
        let doubt = account.doubts.iter().chain(account.orders.iter().flat_map(|heard| &heard.doubts)).next();
        let Some(doubt) = doubt else {
            if account.orders.is_empty() {
                return spoken.talk.push(written.into());
            }
            for heard in &account.orders {
                let text = if account.orders.len() == 1 { written.into() } else { mend::quoted(&heard.words) };
                let attempt = |order| Attempt { sequence: heard.sequence, ..Attempt::new(&text, Ok(order)) };
                spoken.attempts.extend(repeated(heard).into_iter().flatten().map(attempt));
            }
            return spoken.talk.extend(account.talk);
        };
        let likeliest: Option<Vec<Vec<String>>> = account.orders.iter().map(repeated).collect();
        let suggestions = likeliest.filter(|_| !account.is_partial).unwrap_or_default().concat();
        let faulty = account.orders.iter().find(|heard| !heard.is_sure()).or(account.orders.last());
        let why = match faulty {
            _ if doubt.advises => doubt.why.clone(),
            _ if !suggestions.is_empty() => with_suggestions(&doubt.why, &suggestions),
            Some(heard) => format!("{} Write: {}", doubt.why, self.grammar.entries[heard.head.outline.entry].usage()),
            None => doubt.why.clone(),
        };
        spoken.attempts.push(Attempt { is_faint: account.is_faint, ..Attempt::faulty(written, why, suggestions) });
    }

    /// The error for "claimRiga".
    fn unstuck(&self, text: &str, words: &[Word]) -> Option<Attempt> {
        let first = words.first()?;
        let (verb, name) = self.lexicon.unstuck(&first.key, self.vocabulary)?;
        let mended = self.grammar.matching(&format!("{verb} {name}{}", &text[first.end()..]), self.vocabulary)?;
        let why = format!("No order '{}'. Did you mean {}?", first.text, mended.canonical());
        Some(Attempt::faulty(text.trim(), why, vec![mended.into_canonical()]))
    }
}
