//! Finds a game's verbs among words.

use std::collections::{BTreeMap, BTreeSet};

use super::english::{self, Ending, Role};
use super::outline::Outline;
use super::word::Word;
use crate::engine::grammar::{Entry, RESERVED, Vocabulary, fold};

/// How many words may part those of a verb, as in "tip the cops off".
const WIDEST_GAP: usize = 4;

/// A table of orders, arranged for reading sentences.
pub struct Lexicon {
    pub outlines: Vec<Outline>,
    /// By folded spelling.
    verbs: Verbs,
    /// Nouns that stand for a verb before a colon, as in "Income: 2B3".
    headings: Verbs,
    /// The words that name a number or an option in any order.
    labels: BTreeSet<String>,
    choices: BTreeSet<String>,
    /// The words that fill or name a part of any order.
    parts: BTreeSet<String>,
    /// The words that add nothing to some order.
    fillers: BTreeSet<String>,
    /// The game's own terms, which its help spells with a capital: "Notoriety".
    terms: BTreeSet<String>,
}

type Verbs = BTreeMap<String, Vec<Verb>>;

struct Verb {
    outline: usize,
    trust: Trust,
}

/// How a word came to be taken for a verb, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// It stands in a pattern.
    Own,
    /// The game lists it.
    Synonym,
    /// It stands for the verb of the order before: "the same".
    Ditto,
    /// The game lists it as a guess, or it means much the same as a verb of the game's.
    Guess,
    /// It is spelt much like a verb.
    Slip,
}

/// A verb where it stands.
#[derive(Clone)]
pub struct Head<'g> {
    pub outline: &'g Outline,
    pub verb: &'g str,
    pub trust: Trust,
    pub ending: Ending,
    /// The places of its words.
    pub places: Vec<usize>,
}

impl<'g> Head<'g> {
    /// For words that have no verb, whose first is taken for one.
    pub fn standing_in(outline: &'g Outline) -> Self {
        Self { outline, verb: "", trust: Trust::Own, ending: Ending::None, places: vec![0] }
    }

    pub fn at(&self) -> usize {
        self.places.first().copied().unwrap_or_default()
    }

    /// Whether the verb also fills or names a part, as "won" and "rating" do.
    pub fn is_part(&self) -> bool {
        self.trust != Trust::Own && self.outline.parts.iter().any(|part| part.words().any(|word| word == self.verb))
    }
}

impl Lexicon {
    pub fn new(entries: &[Entry]) -> Self {
        let mut lexicon = Self {
            outlines: Vec::new(),
            verbs: BTreeMap::new(),
            headings: BTreeMap::new(),
            labels: BTreeSet::new(),
            choices: BTreeSet::new(),
            parts: BTreeSet::new(),
            fillers: BTreeSet::from(["target".into()]),
            terms: entries.iter().flat_map(|entry| terms(&entry.form.help)).collect(),
        };
        for (index, entry) in entries.iter().enumerate() {
            let Some(canonical) = entry.patterns.first() else { continue };
            for (rank, pattern) in entry.patterns.iter().chain(&entry.spoken).enumerate() {
                let is_spoken = rank >= entry.patterns.len();
                for verb in pattern.verbs() {
                    let is_own = !is_spoken || canonical.verbs().iter().any(|own| own.key == verb.key);
                    lexicon.add_verb(&verb.text, if is_own { Trust::Own } else { Trust::Synonym });
                }
                // Another pattern may have its slots in another order, which suits only its own verb.
                if pattern.verbs().first().map(|verb| &verb.key) == canonical.verbs().first().map(|verb| &verb.key) {
                    for verb in &entry.form.verbs {
                        lexicon.add_verb(verb, if verb.ends_with('?') { Trust::Guess } else { Trust::Synonym });
                    }
                }
                lexicon.add_outline(Outline::new(index, &entry.form, pattern, canonical));
            }
        }
        lexicon
    }

    /// For the outline that is added next.
    fn add_verb(&mut self, verb: &str, trust: Trust) {
        let verbs = if verb.ends_with(':') { &mut self.headings } else { &mut self.verbs };
        verbs.entry(fold(verb)).or_default().push(Verb { outline: self.outlines.len(), trust });
    }

    fn add_outline(&mut self, outline: Outline) {
        for part in &outline.parts {
            self.parts.extend(part.words().map(String::from));
            self.choices.extend(part.aliases.iter().map(|(key, _)| key.clone()));
            if part.is_number() || !part.is_required() {
                self.labels.extend(part.labels.iter().cloned());
            }
        }
        self.fillers.extend(outline.fillers.iter().cloned());
        self.outlines.push(outline);
    }

    pub fn is_verb(&self, key: &str) -> bool {
        self.verbs.contains_key(key)
    }

    pub fn verbs(&self) -> impl Iterator<Item = &String> {
        self.verbs.keys()
    }

    pub fn is_verb_of(&self, key: &str, entry: usize) -> bool {
        self.verbs.get(key).is_some_and(|verbs| verbs.iter().any(|verb| self.outlines[verb.outline].entry == entry))
    }

    pub fn is_label(&self, key: &str) -> bool {
        self.labels.contains(key) || self.labels.contains(&format!("{key}s"))
    }

    /// Whether any order's help serves as its list of fillers.
    pub fn has_hints(&self) -> bool {
        self.outlines.iter().any(|outline| !outline.hints.is_empty())
    }

    /// Whether any order takes a list of numbers.
    pub fn lists_numbers(&self) -> bool {
        self.outlines.iter().flat_map(|outline| &outline.parts).any(|part| part.repeats && part.is_number())
    }

    pub fn is_term(&self, key: &str) -> bool {
        self.terms.contains(key)
    }

    /// Whether a word fills or names a part of some order, or heads one.
    pub fn is_part(&self, key: &str) -> bool {
        self.headings.contains_key(key) || self.parts.contains(key)
    }

    pub fn parts(&self) -> impl Iterator<Item = &String> {
        self.parts.iter()
    }

    pub fn is_choice(&self, key: &str) -> bool {
        self.choices.contains(key)
    }

    pub fn has_word(&self, key: &str) -> bool {
        self.fillers.contains(key) || self.parts.contains(key) || self.is_label(key) || self.is_verb(key)
    }

    fn heads_of<'g>(
        &'g self,
        verb: &str,
        head: impl Fn(&'g Outline, &'g str, Trust) -> Option<Head<'g>>,
    ) -> Vec<Head<'g>> {
        let Some((key, verbs)) = self.verbs.get_key_value(verb) else { return Vec::new() };
        verbs.iter().filter_map(|verb| head(&self.outlines[verb.outline], key, verb.trust)).collect()
    }

    /// The verbs that start at a word, and end within `words`.
    pub fn heads(&self, words: &[Word], at: usize) -> Vec<Head<'_>> {
        self.heads_among(&self.verbs, words, at)
    }

    /// The same for the words before a colon.
    pub fn headings(&self, words: &[Word], at: usize) -> Vec<Head<'_>> {
        let heads = self.heads_among(&self.headings, words, at).into_iter();
        heads.map(|head| Head { ending: Ending::None, ..head }).collect()
    }

    fn heads_among<'g>(&'g self, verbs: &'g Verbs, words: &[Word], at: usize) -> Vec<Head<'g>> {
        let mut heads = Vec::new();
        let key = &words[at].key;
        // A game's "settlement" is a place, and no settling.
        let stems =
            english::stems(key).into_iter().filter(|(_, ending)| *ending != Ending::Noun || !self.has_word(key));
        for (stem, ending) in stems {
            for (verb, meanings) in verbs.range::<String, _>(&stem..) {
                let Some(rest) = verb.strip_prefix(&stem) else { break };
                let Some(places) = spelt(rest, words, at).filter(|places| !self.parts_a_noun(words, places, verb))
                else {
                    continue;
                };
                heads.extend(meanings.iter().map(|Verb { outline, trust }| Head {
                    outline: &self.outlines[*outline],
                    verb,
                    trust: *trust,
                    ending,
                    places: places.clone(),
                }));
            }
        }
        heads
    }

    /// "Trade on the route" is no "trade route".
    fn parts_a_noun(&self, words: &[Word], places: &[usize], verb: &str) -> bool {
        let [first, second] = *places else { return false };
        self.parts.contains(verb)
            && self.is_verb(&words[first].key)
            && words[first + 1..second].iter().any(|word| matches!(word.role, Role::Link(_)))
    }

    /// The verbs that a word which is none may be meant for.
    pub fn guesses(&self, words: &[Word], at: usize) -> Vec<Head<'_>> {
        let key = &words[at].key;
        let guess = |verb: &str, trust: Trust, length: usize| {
            self.heads_of(verb, |outline, verb, known| {
                let places = (at..at + length).collect();
                // A verb that the order's own help uses is as good as declared.
                let trust = if trust == Trust::Guess && outline.hints.contains(key) { Trust::Synonym } else { trust };
                (known == Trust::Own).then_some(Head { outline, verb, trust, ending: Ending::None, places })
            })
        };
        if let Some(verbs) = english::alike(key) {
            return verbs.split(' ').flat_map(|verb| guess(verb, Trust::Guess, 1)).collect();
        }
        // "defned" is no past tense.
        let is_no_past = || english::presents(key).iter().all(|stem| !self.is_verb(stem)) && key.ends_with("ed");
        let is_stranger = words[at].role == Role::Plain || words[at].role == Role::Did && is_no_past();
        if !is_stranger || RESERVED.contains(&&**key) || english::is_in(english::NO_SLIPS, key) {
            return Vec::new();
        }
        let two_words = words.get(at + 1).map(|next| format!("{key}{}", next.key)).unwrap_or_default();
        let own = self.verbs.iter().filter(|(_, verbs)| verbs.iter().any(|verb| verb.trust == Trust::Own));
        let slips = own.map(|(verb, _)| verb).flat_map(|verb| match verb.strip_prefix(&**key) {
            Some(_) if is_near(&two_words, verb) && words.get(at + 1).is_some_and(|next| next.key.len() > 1) => {
                guess(verb, Trust::Slip, 2)
            }
            Some(_) if key.len() >= 3 => guess(verb, Trust::Slip, 1),
            _ if is_near(key, verb) || is_short_for(key, verb) => guess(verb, Trust::Slip, 1),
            _ => Vec::new(),
        });
        slips.collect()
    }

    /// The verb and the name that a word such as "claimRiga" runs together.
    pub fn unstuck<'k>(&self, key: &'k str, vocabulary: &Vocabulary) -> Option<(&'k str, &'k str)> {
        let halves = (3..key.len().min(16)).filter_map(|length| key.split_at_checked(length));
        halves.into_iter().find(|(verb, name)| self.is_verb(verb) && vocabulary.knows(name))
    }
}

fn terms(help: &str) -> impl Iterator<Item = String> {
    let within_sentences = help.split(['.', ':']).flat_map(|sentence| sentence.split_whitespace().skip(1));
    let capitalised = within_sentences.filter(|word| word.len() > 2 && word.starts_with(char::is_uppercase));
    capitalised.map(fold).filter(|key| english::role(key) == Role::Plain)
}

/// The places of the word at `at` and of those after it that spell `rest`.
fn spelt(mut rest: &str, words: &[Word], at: usize) -> Option<Vec<usize>> {
    let mut places = vec![at];
    let mut from = at + 1;
    while !rest.is_empty() {
        // "No caravan to Dan" is not "no to Dan".
        let is_close = words[at].key == "no" && words.get(at + 1).is_none_or(|next| next.role != Role::Courtesy);
        let near = words.iter().enumerate().skip(from).take(if is_close { 1 } else { WIDEST_GAP + 1 });
        let left_by = |word: &Word| {
            rest.strip_prefix(&word.key).or((rest.len() > 2 && english::is_singular_of(rest, &word.key)).then_some(""))
        };
        let (place, after) = near.into_iter().find_map(|(place, word)| Some((place, left_by(word)?)))?;
        places.push(place);
        from = place + 1;
        rest = after;
    }
    Some(places)
}

/// "atk" and "dwn", which keep only a verb's first letter and some of its consonants.
fn is_short_for(typed: &str, verb: &str) -> bool {
    let mut letters = verb.bytes();
    typed.len() > 2
        && typed.bytes().next() == verb.bytes().next()
        && !typed.bytes().skip(1).any(|letter| b"aeiouy".contains(&letter))
        && typed.bytes().all(|letter| letters.any(|own| own == letter))
}

pub fn is_near(typed: &str, known: &str) -> bool {
    let allowed = match known.len() {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    is_within(typed, known, allowed)
}

/// Whether so many slips at most part two words. Nearly all pairs fail the first two tests, which cost next to nothing.
pub fn is_within(typed: &str, known: &str, slips: usize) -> bool {
    let shares_an_end = typed.bytes().next() == known.bytes().next() || typed.bytes().last() == known.bytes().last();
    shares_an_end && typed.len().abs_diff(known.len()) <= slips && strsim::osa_distance(typed, known) <= slips
}
