//! Orders in tags, such as `[vote]Quin[/vote]`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// Whether it closes, its name and its value.
static TAG: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\[(/?)([A-Za-z]{1,20})(?:=([^\[\]]{0,80}))?\]").ok());
const SHORT_TAGS: [(&str, &str); 2] = [("v", "vote"), ("uv", "unvote")];

/// The lines with each order's tag made a marked sentence of its own, and with no other pair of tags.
pub fn spelt_out(lines: &[String], is_verb: &dyn Fn(&str) -> bool) -> Vec<String> {
    let Some(tag) = &*TAG else { return lines.into() };
    let name_of = |found: &Captures| {
        let name = found[2].to_lowercase();
        SHORT_TAGS.iter().find(|(short, _)| *short == name).map_or(name, |(_, full)| (*full).into())
    };
    let all = lines.iter().flat_map(|line| tag.captures_iter(line));
    let closed: BTreeSet<String> = all.filter(|found| !found[1].is_empty()).map(|found| name_of(&found)).collect();
    let words = |found: &Captures| {
        let name = name_of(found);
        let value = found.get(3).map_or("", |value| value.as_str().trim_matches('"'));
        match (found[1].is_empty(), name.as_str()) {
            (true, name) if is_verb(name) => format!(". {}: {value}", name.to_uppercase()),
            (false, name) if is_verb(name) => ". ".into(),
            (_, name) if !closed.contains(name) => found[0].into(),
            (_, "b") => "**".into(),
            (_, "s" | "strike") => "~~".into(),
            _ => String::new(),
        }
    };
    lines.iter().map(|line| tag.replace_all(line, words).into_owned()).collect()
}
