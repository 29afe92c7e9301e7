//! Tells an order from a faulty one, and a faulty one from prose that happens to start like it.

use std::cell::Cell;

use super::matcher::{self, Failure};
use super::token::{self, Token};
use super::{Grammar, RESERVED, Vocabulary, fold, tidy};

/// Words that make a sentence of a line. These lists are folded.
const SENTENCE: &str = "is isnt was wasnt are arent were be been am has hasnt have had does doesnt did didnt do dont will \
    wont would can cant could should might must seems looks sounds went goes worked works failed fails means never \
    always really i im ive ill id me we us you your youre he she they them it its this that thats what who how why care done accepted";
/// Words that people slip into an order.
const FILLERS: &str = "a an the my some more to on in at of for from with and please again now too x";
/// Words that start a remark on an order.
const ASIDES: &str = "if unless when because since so but as or then otherwise instead using";
/// Words that open sentences, and are no slip for any verb.
const OPENERS: &str = "dear here was hi his her hers there where were way had has have that said paid real well all \
    more make made love done fine sure will what take told good best";
/// No order has as many words before its free text or its list of names.
const MOST_WORDS: usize = 24;
/// How often one message's words are compared with every name. Past that, errors come with no suggestion.
const MOST_SEARCHES: usize = 1_000;

pub enum Intent {
    /// It has no words.
    Nothing,
    Order(String),
    /// Orders that were run together with commas or stops, each as written and in canonical form.
    Several(Vec<(String, String)>),
    /// Why, and the likeliest orders.
    Faulty(String, Vec<String>),
    Prose,
}

pub struct Judge<'g> {
    pub grammar: &'g Grammar,
    pub vocabulary: &'g Vocabulary,
    searches: Cell<usize>,
}

/// What a word after the verb could be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    /// A name, a slip for one, a number or a word of some order.
    Fitting,
    Filler,
    Stranger,
    Sentence,
}

fn is_among(list: &str, key: &str) -> bool {
    list.split(' ').any(|word| word == key)
}

impl<'g> Judge<'g> {
    pub fn new(grammar: &'g Grammar, vocabulary: &'g Vocabulary) -> Self {
        Self { grammar, vocabulary, searches: Cell::new(0) }
    }

    fn may_search(&self) -> bool {
        self.searches.update(|searches| searches + 1);
        self.searches.get() <= MOST_SEARCHES
    }

    /// `listed` says that it had a bullet or a number.
    pub fn judge(&self, written: &str, listed: bool) -> Intent {
        let text = tidy::bare(written);
        let tokens = token::split(&text);
        if tokens.is_empty() {
            return Intent::Nothing;
        }
        if text.ends_with('?') || text.contains("? ") {
            return Intent::Prose;
        }
        let why = match matcher::best(self.grammar, &text, &tokens, self.vocabulary) {
            // Before there are seats any word may name one, but "Deal done" does not.
            Ok(parsed) if parsed.get("seat").is_some_and(|seat| self.is_sentence_word(&fold(seat))) => None,
            Ok(parsed) => return Intent::Order(parsed.into_canonical()),
            Err(Failure::NoVerb) => self.slip_for_verb(&text, &tokens, listed),
            Err(Failure::Faulty(attempt)) => match self.several(&text) {
                Some(orders) => return Intent::Several(orders),
                None => self
                    .is_attempt(written.trim(), &text, &tokens, listed)
                    .then(|| if self.may_search() { attempt.explain() } else { "This order is faulty too.".into() })
                    .map(|why| (why, Vec::new())),
            },
        };
        why.map_or(Intent::Prose, |(why, suggestions)| Intent::Faulty(why, suggestions))
    }

    fn is_sentence_word(&self, key: &str) -> bool {
        is_among(SENTENCE, key) && !self.vocabulary.knows(key)
    }

    fn several(&self, text: &str) -> Option<Vec<(String, String)>> {
        let pieces = text.split(", ").flat_map(|piece| piece.split(". ")).flat_map(|piece| piece.split(" and "));
        let order = |piece: &str| {
            let parsed = self.grammar.matching(tidy::unmarked(piece), self.vocabulary)?;
            parsed.free_text.is_none().then(|| (piece.into(), parsed.into_canonical()))
        };
        pieces.map(order).collect()
    }

    /// Whether a line that starts with a verb, and is no order, was meant as one.
    fn is_attempt(&self, written: &str, text: &str, tokens: &[Token], listed: bool) -> bool {
        let [verb, arguments @ ..] = tokens else { return false };
        let words = self.words(text, arguments);
        let count = |kind| words.iter().filter(|word| **word == kind).count();
        let (fitting, strangers) = (count(Word::Fitting), count(Word::Stranger));
        if self.grammar.takes_free_text(&verb.key) && words.iter().take(2).any(|word| *word == Word::Fitting) {
            return true;
        }
        if count(Word::Sentence) > 0 {
            return false;
        }
        if fitting > 0 {
            return strangers <= fitting + 2;
        }
        let all_names = arguments.iter().all(|word| word.text.starts_with(char::is_uppercase));
        let most = match written.chars().next_back() {
            _ if listed || verb.text.starts_with(char::is_lowercase) => 3,
            Some(',' | ':') => return false,
            Some('!') if arguments.is_empty() => return false,
            _ if all_names => 3,
            Some('.' | '!') => 1,
            _ => 2,
        };
        strangers <= most && words.len() <= most + 1
    }

    /// The words as far as any remark or free text.
    fn words(&self, text: &str, arguments: &[Token]) -> Vec<Word> {
        let mut words = Vec::new();
        let mut rest = arguments.get(..MOST_WORDS).unwrap_or(arguments);
        while let [token, after @ ..] = rest {
            let set_off = text[token.start..].trim_start().starts_with([',', '(', '[', '-', '–', '—'])
                || text[..token.start].ends_with(['.', '!']);
            let remark = (set_off || is_among(ASIDES, &token.key)) && is_like_order(&words);
            if remark || token.after_colon && !words.is_empty() {
                break;
            }
            let (word, length) = match &*token.key {
                key if self.is_sentence_word(key) => (Word::Sentence, 1),
                key if is_among(FILLERS, key) => (Word::Filler, 1),
                key if key.starts_with(|c: char| c.is_ascii_digit()) || self.grammar.has_word(key) => {
                    (Word::Fitting, 1)
                }
                _ => self.name_length(rest).map_or((Word::Stranger, 1), |length| (Word::Fitting, length)),
            };
            words.push(word);
            rest = after.get(length - 1..).unwrap_or_default();
        }
        words
    }

    /// How many of the first words make a name, or nearly.
    fn name_length(&self, tokens: &[Token]) -> Option<usize> {
        let joined = |length| Some(tokens.get(..length)?.iter().map(|token| &*token.key).collect::<String>());
        let keys: Vec<(usize, String)> = (1..=3).filter_map(|length| Some((length, joined(length)?))).collect();
        let exact = keys.iter().rfind(|(_, key)| self.vocabulary.knows(key));
        let near =
            || keys.iter().find(|(_, key)| self.may_search() && self.vocabulary.keys().any(|name| is_near(key, name)));
        exact.or_else(near).map(|(length, _)| *length)
    }

    /// The error for a line that would be an order, or all but one, with its verb spelt rightly.
    fn slip_for_verb(&self, text: &str, tokens: &[Token], listed: bool) -> Option<(String, Vec<String>)> {
        let [first, arguments @ ..] = tokens else { return None };
        if text.ends_with([',', ':']) || RESERVED.contains(&&*first.key) || is_among(OPENERS, &first.key) {
            return None;
        }
        let two_words = arguments.first().map(|second| format!("{}{}", first.key, second.key));
        self.grammar.spellings().find_map(|verb| {
            let (length, name) = match first.key.strip_prefix(&verb.key) {
                Some(name) if self.vocabulary.knows(name) => (1, name),
                _ if is_slip(&first.key, &verb.key) => (1, ""),
                _ if verb.text.contains('-') && is_slip(two_words.as_ref()?, &verb.key) => (2, ""),
                _ => return None,
            };
            let (typed, arguments) = tokens.split_at_checked(length)?;
            let colon = if arguments.first().is_some_and(|next| next.after_colon) { ":" } else { "" };
            let after = arguments.first().map_or("", |next| &text[next.start..]);
            let mended = self.grammar.matching(&format!("{} {name}{colon}{after}", verb.text), self.vocabulary);
            let words = self.words(text, arguments);
            let fits = words.contains(&Word::Fitting) || !name.is_empty();
            // "Ward 7" is a line of an address.
            let has_name = !name.is_empty() || arguments.iter().any(|word| word.key.starts_with(char::is_alphabetic));
            let suggestions = mended.iter().map(|parsed| parsed.canonical().into()).collect();
            let meant = match mended {
                Some(parsed) if fits || listed || could_be_nothing_else(first, &verb.key) => parsed.into_canonical(),
                None if fits && has_name && words.iter().all(|word| *word == Word::Fitting) => verb.text.clone(),
                _ => return None,
            };
            let typed: Vec<&str> = typed.iter().map(|token| token.text).collect();
            Some((format!("No order '{}'. Did you mean {meant}?", typed.join(" ")), suggestions))
        })
    }
}

fn is_like_order(words: &[Word]) -> bool {
    words.contains(&Word::Fitting) && words.iter().filter(|word| **word == Word::Stranger).count() < 2
}

fn is_near(typed: &str, known: &str) -> bool {
    let allowed = match known.len() {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    typed.len().abs_diff(known.len()) <= allowed && strsim::osa_distance(typed, known) <= allowed
}

/// "influnce", or "claiming".
fn is_slip(typed: &str, verb: &str) -> bool {
    let ending = typed.strip_prefix(verb.trim_end_matches('e'));
    ending == Some("ing") || is_near(typed, verb)
}

/// With no arguments to go by, a word near a short verb is more likely a word, or somebody's name.
fn could_be_nothing_else(typed: &Token, verb: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters: Vec<char> = fold(word).chars().collect();
        letters.sort_unstable();
        letters
    };
    let long = verb.len() > 5 && typed.key.chars().next() == verb.chars().next();
    long || verb.len() == 5 && typed.text.starts_with(char::is_lowercase) || sorted(&typed.key) == sorted(verb)
}
