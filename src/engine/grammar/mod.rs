//! One table of orders a game yields its parser, its suggestions, its help and its manual's table.
//!
//! A pattern is words and slots:
//!
//! | piece | matches |
//! | --- | --- |
//! | `claim`, `colonise\|colonize` | that word; the first spelling is canonical |
//! | `<district>`, `<from:district>` | a name of that kind in the [`Vocabulary`], under the slot's name |
//! | `<stat:military\|police>` | one of those words |
//! | `<n:number>`, `<n:amount>` | a whole number; an amount may also be `all` |
//! | `<n:-10..10>`, `<n:0.0..9.9>`, `<n:0%..100%>` | a number in that range, with as many decimals as a bound has |
//! | `<hex>...` | one or more |
//! | `runners=<runners:number>` | the word and the slot, joined by `=` in canonical form |
//! | `[safe]`, `[day <day:number>]` | an option. Adjacent ones come in any order, once each |
//! | `<terms:line>`, `<plan:text>` | free text, last. `text` runs on over the following lines |
//! | `: <plan:text>` | free text that must follow a colon |
//!
//! Case, accents, spaces and hyphens within a word or name make no difference. A line that matches no
//! pattern is read by [`spoken`], with the synonyms in each [`Form`].

mod completion;
mod form;
mod later;
mod layout;
mod line;
mod matcher;
mod pattern;
mod range;
mod reading;
mod shape;
mod spoken;
#[cfg(test)]
mod tests;
mod tidy;
mod token;
mod vocabulary;
mod wrap;

pub use completion::Completions;
pub use form::{Form, Manner};
use matcher::Failure;
use pattern::{FreeText, Pattern, Spelling};
pub use reading::{Attempt, Occasion, Reading, is_ditto};
pub use shape::{Argument, Holds};
use spoken::Lexicon;
pub use spoken::spelt_number;
pub use tidy::{is_invisible, tidy};
pub use token::fold;
pub use vocabulary::Vocabulary;
pub use wrap::is_tail;

use super::words;

/// The daemon's own words, which no game may use as verbs, but see [`SHARED`].
pub const RESERVED: [&str; 17] = [
    "help", "status", "report", "rules", "join", "resign", "ready", "cancel", "add", "check", "press", "say",
    "password", "confirm", "game", "gm", "end",
];

/// Those that a game may use before a name or a choice, as in `check SEAT`, since the command never has one there.
pub const SHARED: [&str; 6] = ["check", "report", "status", "help", "add", "cancel"];

/// A line that matched a form. Names are in canonical spelling.
#[derive(Clone, Debug)]
pub struct Parsed<'g> {
    form: &'g str,
    args: Vec<(&'g str, String)>,
    canonical: String,
    /// Set if the last of `args` is free text.
    free_text: Option<FreeText>,
}

impl Parsed<'_> {
    /// The id of the form.
    pub fn form(&self) -> &str {
        self.form
    }

    pub fn canonical(&self) -> &str {
        &self.canonical
    }

    pub fn into_canonical(self) -> String {
        self.canonical
    }

    /// Every slot that was filled, and every slotless option that was given (by its first word), with its value.
    pub fn args(&self) -> impl Iterator<Item = (&str, &str)> {
        self.args.iter().map(|(slot, value)| (*slot, value.as_str()))
    }

    pub fn all<'a>(&'a self, slot: &'a str) -> impl Iterator<Item = &'a str> {
        self.args().filter(move |(name, _)| *name == slot).map(|(_, value)| value)
    }

    pub fn get(&self, slot: &str) -> Option<&str> {
        self.args().find(|(name, _)| *name == slot).map(|(_, value)| value)
    }

    pub fn has(&self, slot: &str) -> bool {
        self.get(slot).is_some()
    }

    /// A slot that the pattern requires.
    pub fn need(&self, slot: &str) -> Result<&str, String> {
        self.get(slot).ok_or_else(|| format!("The {slot} is missing."))
    }

    /// `None` if the slot was left out, or is an amount of `all`. A number is at most a million.
    pub fn number(&self, slot: &str) -> Option<u32> {
        self.get(slot)?.parse().ok()
    }
}

struct Entry {
    form: Form,
    /// The canonical pattern first.
    patterns: Vec<Pattern>,
    spoken: Vec<Pattern>,
}

pub struct Grammar {
    entries: Vec<Entry>,
    lexicon: Lexicon,
}

impl Grammar {
    pub fn new(forms: Vec<Form>) -> Result<Self, String> {
        let entry = |form: Form| {
            let compile = |text: &String| Pattern::compile(text).map_err(|why| format!("The order '{text}' {why}."));
            let patterns = [&form.pattern].into_iter().chain(&form.also).map(compile).collect::<Result<_, _>>()?;
            let spoken = form.spoken.iter().map(compile).collect::<Result<_, _>>()?;
            Ok(Entry { form, patterns, spoken })
        };
        let entries: Vec<Entry> = forms.into_iter().map(entry).collect::<Result<_, String>>()?;
        Ok(Self { lexicon: Lexicon::new(&entries), entries })
    }

    pub fn forms(&self) -> impl Iterator<Item = &Form> {
        self.entries.iter().map(|entry| &entry.form)
    }

    /// Each order as players should write it, such as `war DISTRICT N`, with its help.
    pub fn usage(&self) -> impl Iterator<Item = (String, &str)> {
        self.entries.iter().map(|entry| (entry.usage(), entry.form.help.as_str()))
    }

    /// The table of orders, in Markdown.
    pub fn table(&self) -> String {
        let rows = self.usage().map(|(usage, help)| format!("| `{usage}` | {help} |").replace('\n', " "));
        let rows = rows.map(|row| format!("\n{row}"));
        rows.fold("| Order | What it does |\n| --- | --- |".to_owned(), |table, row| table + row.as_str())
    }

    pub fn has_verb(&self, verb: &str) -> bool {
        self.verbs().any(|known| known == verb)
    }

    /// Whether it uses one of [`RESERVED`] in a way that could be taken for the command.
    pub fn clashes_with(&self, reserved: &str) -> bool {
        let mut uses = self.patterns().filter(|pattern| pattern.verbs().iter().any(|verb| verb.key == reserved));
        uses.any(|pattern| !SHARED.contains(&reserved) || !pattern.names_a_target())
    }

    fn verbs(&self) -> impl Iterator<Item = &str> {
        self.spellings().map(|verb| verb.text.as_str())
    }

    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.entries.iter().flat_map(|entry| &entry.patterns)
    }

    /// Each way to write each verb.
    fn spellings(&self) -> impl Iterator<Item = &Spelling> {
        self.patterns().flat_map(Pattern::verbs)
    }

    fn has_free_text(&self) -> bool {
        self.patterns().any(Pattern::has_free_text)
    }

    fn matching(&self, line: &str, vocabulary: &Vocabulary) -> Option<Parsed<'_>> {
        let tokens = token::split(line);
        matcher::best(self, line, &tokens, vocabulary).ok()
    }

    /// Reads one order, or says why it is none and how to mend it.
    pub fn parse(&self, line: &str, vocabulary: &Vocabulary) -> Result<Parsed<'_>, String> {
        let tokens = token::split(line);
        matcher::best(self, line, &tokens, vocabulary).map_err(|failure| match failure {
            Failure::NoVerb => words::unknown("order", tokens.first().map_or("", |token| token.text), self.verbs()),
            Failure::Faulty(attempt) => attempt.explain(),
        })
    }
}

impl Entry {
    fn canonical(&self, args: &[(&str, String)]) -> String {
        self.patterns.first().map(|pattern| pattern.canonical(args)).unwrap_or_default()
    }

    fn usage(&self) -> String {
        self.patterns.first().map(Pattern::usage).unwrap_or_default()
    }
}
