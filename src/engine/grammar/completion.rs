//! What an editor needs in order to complete orders as they are typed.

use std::collections::BTreeMap;

use serde::Serialize;

use super::pattern::{Kind, Piece};
use super::{Grammar, Vocabulary};

#[derive(Default, Serialize)]
pub struct Completions {
    pub forms: Vec<Outline>,
    /// By kind.
    pub names: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize)]
pub struct Outline {
    pub id: String,
    pub usage: String,
    pub help: String,
    /// From the verb on, with its options in their canonical order.
    pub parts: Vec<Part>,
}

/// What can stand in one place of an order: one of these words, or a name of this kind.
#[derive(Default, Serialize)]
pub struct Part {
    words: Vec<String>,
    kind: Option<String>,
}

impl Grammar {
    pub fn completions(&self, vocabulary: &Vocabulary) -> Completions {
        let mut completions = Completions::default();
        for entry in &self.entries {
            let parts = entry.patterns.first().map(|pattern| parts(&pattern.pieces)).unwrap_or_default();
            for kind in parts.iter().filter_map(|part| part.kind.as_ref()) {
                let names = || vocabulary.names(kind).into_iter().map(String::from).collect();
                completions.names.entry(kind.clone()).or_insert_with(names);
            }
            let form = &entry.form;
            completions.forms.push(Outline {
                id: form.id.clone(),
                usage: entry.usage(),
                help: form.help.clone(),
                parts,
            });
        }
        completions
    }
}

fn parts(pieces: &[Piece]) -> Vec<Part> {
    let of_words = |words| vec![Part { words, kind: None }];
    let part = |piece: &Piece| match piece {
        Piece::Word(word) => {
            let joint = if word.assigns { "=" } else { "" };
            of_words(word.spellings.iter().take(1).map(|spelling| format!("{}{joint}", spelling.text)).collect())
        }
        Piece::Slot(slot) => match &slot.kind {
            Kind::Name(kind) => vec![Part { words: Vec::new(), kind: Some(kind.clone()) }],
            Kind::Choice(choices) => of_words(choices.iter().map(|choice| choice.text.clone()).collect()),
            _ => vec![Part::default()],
        },
        Piece::Colon => Vec::new(),
        Piece::Options(options) => options.iter().flat_map(|option| parts(option)).collect(),
    };
    pieces.iter().flat_map(part).collect()
}
