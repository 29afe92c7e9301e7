//! A finished document, ready to send or print.

use crate::engine::Ruleset;
use crate::render;
use crate::store::{Queued, StoredDocument};

#[derive(Clone, Debug, Default)]
pub struct Paper {
    pub subject: String,
    pub markdown: String,
    /// The ids of its pictures.
    pub pictures: Vec<String>,
}

impl From<StoredDocument> for Paper {
    fn from(document: StoredDocument) -> Self {
        Self { subject: document.subject, markdown: document.markdown, pictures: document.pictures }
    }
}

impl From<Queued> for Paper {
    fn from(letter: Queued) -> Self {
        Self { subject: letter.envelope.subject, markdown: letter.markdown, pictures: letter.pictures }
    }
}

impl Paper {
    pub(super) fn manual(rules: &dyn Ruleset) -> Self {
        Self { subject: format!("The rules of {}", rules.about().title), markdown: rules.manual(), ..Self::default() }
    }

    /// A manual ends with its sections for the GM, if it has any.
    pub(super) fn players_manual(rules: &dyn Ruleset) -> Self {
        let manual = Self::manual(rules);
        let is_for_the_gm = |line: &&str| line.starts_with("## ") && line.trim_end().ends_with(", for the GM");
        let markdown = manual.markdown.split_inclusive('\n').take_while(|line| !is_for_the_gm(line)).collect();
        Self { markdown, ..manual }
    }

    /// Its Markdown under its subject, for where there is no subject line.
    pub fn titled(&self) -> String {
        render::titled(&self.subject, &self.markdown)
    }

    /// This, and below it another.
    pub(super) fn above(mut self, other: Self) -> Self {
        self.markdown.extend(["\n\n", &other.markdown]);
        self.pictures.extend(other.pictures);
        self
    }
}
