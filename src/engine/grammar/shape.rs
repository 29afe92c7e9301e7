//! What a form's pattern holds, for games that learn their orders from a file.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::pattern::{Kind, Piece, flag};
use super::{Grammar, Vocabulary};

/// One of [`super::Parsed::args`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument<'g> {
    pub name: &'g str,
    pub holds: Holds<'g>,
    pub repeats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds<'g> {
    /// An option with no slot.
    Flag,
    Number,
    /// A number that may have decimals.
    Decimal,
    /// A name of this kind.
    Name(&'g str),
    Words,
}

impl Grammar {
    /// The arguments of every way to write a form.
    pub fn arguments(&self, form: &str) -> Vec<Argument<'_>> {
        let patterns = self.entries.iter().filter(|entry| entry.form.id == form).flat_map(|entry| &entry.patterns);
        patterns.flat_map(|pattern| arguments(&pattern.pieces)).collect()
    }

    /// A line of this form, with its slots filled at random.
    pub fn sample(&self, form: &str, vocabulary: &Vocabulary, rng: &mut impl Rng) -> Option<String> {
        let pattern = self.entries.iter().find(|entry| entry.form.id == form)?.patterns.first()?;
        let mut args = Vec::new();
        fill(&pattern.pieces, vocabulary, rng, &mut args)?;
        Some(pattern.canonical(&args))
    }
}

fn arguments(pieces: &[Piece]) -> Vec<Argument<'_>> {
    let mut found = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Word(_) | Piece::Colon => {}
            Piece::Options(options) => found.extend(options.iter().flat_map(|option| match flag(option) {
                Some(name) => vec![Argument { name, holds: Holds::Flag, repeats: false }],
                None => arguments(option),
            })),
            Piece::Slot(slot) => {
                let holds = match &slot.kind {
                    Kind::Range(range) if range.decimals > 0 => Holds::Decimal,
                    Kind::Number | Kind::Amount | Kind::Range(_) => Holds::Number,
                    Kind::Name(kind) => Holds::Name(kind),
                    Kind::Choice(_) | Kind::Line | Kind::Text => Holds::Words,
                };
                found.push(Argument { name: &slot.name, holds, repeats: slot.repeats });
            }
        }
    }
    found
}

fn fill<'g>(
    pieces: &'g [Piece],
    vocabulary: &Vocabulary,
    rng: &mut impl Rng,
    args: &mut Vec<(&'g str, String)>,
) -> Option<()> {
    for piece in pieces {
        match piece {
            Piece::Word(_) | Piece::Colon => {}
            Piece::Slot(slot) => {
                for _ in 0..if slot.repeats { rng.random_range(1..=3) } else { 1 } {
                    args.push((&slot.name, value(&slot.kind, vocabulary, rng)?));
                }
            }
            Piece::Options(options) => {
                for option in options {
                    match (rng.random_bool(0.5), flag(option)) {
                        (false, _) => {}
                        (true, Some(name)) => args.push((name, name.into())),
                        (true, None) => fill(option, vocabulary, rng, args)?,
                    }
                }
            }
        }
    }
    Some(())
}

fn value(kind: &Kind, vocabulary: &Vocabulary, rng: &mut impl Rng) -> Option<String> {
    Some(match kind {
        Kind::Name(kind) if vocabulary.spellings(kind).is_some() => (*vocabulary.names(kind).choose(rng)?).into(),
        Kind::Name(_) => "anything".into(),
        Kind::Choice(choices) => choices.choose(rng)?.text.clone(),
        // Small numbers are legal in most games, but some deal only in larger ones.
        Kind::Number | Kind::Amount => {
            let most = *[3, 3, 10, 10, 10, 30, 100].choose(rng)?;
            rng.random_range(1..=most).to_string()
        }
        Kind::Range(range) => range.show(rng.random_range(range.units.clone())),
        Kind::Line | Kind::Text => "your own words".into(),
    })
}
