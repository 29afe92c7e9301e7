//! The names that a game's orders may use.

use std::collections::BTreeMap;

use super::fold;

/// Names by kind. A kind that is not here matches any one word; the kind `seat` also serves `press`.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// Kind, then folded spelling, to canonical name.
    kinds: BTreeMap<String, BTreeMap<String, String>>,
}

impl Vocabulary {
    pub fn add(&mut self, kind: &str, names: impl IntoIterator<Item = impl AsRef<str>>) {
        let known = self.kinds.entry(kind.into()).or_default();
        known.extend(names.into_iter().map(|name| (fold(name.as_ref()), name.as_ref().into())));
    }

    /// Another way to write a name. It never displaces a spelling that is already known.
    pub fn alias(&mut self, kind: &str, alias: &str, name: &str) {
        self.kinds.entry(kind.into()).or_default().entry(fold(alias)).or_insert_with(|| name.into());
    }

    /// The canonical name for what someone typed.
    pub fn find(&self, kind: &str, typed: &str) -> Option<&str> {
        self.spellings(kind)?.get(&fold(typed)).map(String::as_str)
    }

    /// Whether a folded spelling is a name of any kind.
    pub fn knows(&self, key: &str) -> bool {
        self.kinds.values().any(|names| names.contains_key(key))
    }

    /// It has none before there is a game.
    pub(super) fn has_seats(&self) -> bool {
        self.kinds.contains_key("seat")
    }

    /// Each kind's spellings.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &BTreeMap<String, String>> {
        self.kinds.values()
    }

    pub(super) fn spellings(&self, kind: &str) -> Option<&BTreeMap<String, String>> {
        self.kinds.get(kind)
    }

    pub(super) fn names(&self, kind: &str) -> Vec<&str> {
        let mut names: Vec<&str> = self.spellings(kind).into_iter().flatten().map(|(_, name)| name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}
