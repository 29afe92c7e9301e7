//! One row of a game's table of orders.

use std::collections::BTreeMap;

/// Only the patterns are an order's syntax. The rest helps to read a player's own words for it.
#[derive(Clone, Debug, Default)]
pub struct Form {
    pub id: String,
    pub pattern: String,
    /// Other ways to write it, with the same slots.
    pub also: Vec<String>,
    /// What it does and costs, in a sentence or two.
    pub help: String,
    /// Patterns that people say. What the first pattern has no slot for is left out of the order.
    pub spoken: Vec<String>,
    /// Other verbs, of one word or more. One that ends in `?` is only ever suggested, and one that ends in `:`
    /// counts only as a heading.
    pub verbs: Vec<String>,
    /// For a slot, an option, a choice or a word of the pattern: the other words and prepositions for it.
    pub words: BTreeMap<String, Vec<String>>,
    /// Words that add nothing to it, and prepositions that may stand before its names.
    pub fillers: Vec<String>,
    /// It tells what has happened, so that "I won" gives it and "I will win" does not.
    pub reports: bool,
    /// A number in it says how often it is given, as in "buy two caravans".
    pub is_counted: bool,
    /// It takes no action, so a message of only such orders adds to those on file.
    pub free: bool,
    /// A seat can have only one.
    pub single: bool,
    pub manner: Manner,
}

/// How an order is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    /// It is secret, and runs with its step.
    #[default]
    Sealed,
    /// It is public as soon as it is filed.
    Open,
    /// It is the GM's, and runs as soon as it is sent.
    AtOnce,
}

fn items(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(|item| item.trim().into())
}

/// Lists are parted by commas.
impl Form {
    pub fn new(id: &str, pattern: &str, help: impl Into<String>) -> Self {
        Self { id: id.into(), pattern: pattern.into(), help: help.into(), ..Self::default() }
    }

    pub fn also(mut self, pattern: &str) -> Self {
        self.also.push(pattern.into());
        self
    }

    pub fn spoken(mut self, pattern: &str) -> Self {
        self.spoken.push(pattern.into());
        self
    }

    pub fn verbs(mut self, verbs: &str) -> Self {
        self.verbs.extend(items(verbs));
        self
    }

    pub fn word(mut self, word: &str, synonyms: &str) -> Self {
        self.words.entry(word.into()).or_default().extend(items(synonyms));
        self
    }

    /// Verbs that also stand for a word of the pattern, as "borrow" does for `beg loan`.
    pub fn verbs_for(self, word: &str, verbs: &str) -> Self {
        self.verbs(verbs).word(word, verbs)
    }

    pub fn fillers(mut self, fillers: &str) -> Self {
        self.fillers.extend(items(fillers));
        self
    }

    pub fn free(self) -> Self {
        Self { free: true, ..self }
    }

    pub fn single(self) -> Self {
        Self { single: true, ..self }
    }

    pub fn counted(self) -> Self {
        Self { is_counted: true, ..self }
    }

    pub fn reporting(self) -> Self {
        Self { reports: true, ..self }
    }
}
