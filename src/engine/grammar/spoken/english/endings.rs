//! The endings of English nouns and verbs.

/// Past participles that do not end in "ed", and their verbs.
const IRREGULAR: [(&str, &str); 11] = [
    ("bought", "buy"),
    ("broken", "break"),
    ("built", "build"),
    ("chosen", "choose"),
    ("given", "give"),
    ("left", "leave"),
    ("paid", "pay"),
    ("sent", "send"),
    ("sold", "sell"),
    ("spent", "spend"),
    ("taken", "take"),
];

/// Whether `one` is the singular of `many`.
pub fn is_singular_of(one: &str, many: &str) -> bool {
    matches!(many.strip_prefix(one), Some("s" | "es"))
        || one.strip_suffix('y').is_some_and(|stem| many.strip_prefix(stem) == Some("ies"))
        || one.strip_suffix("man").is_some_and(|stem| many.strip_prefix(stem) == Some("men"))
}

pub fn is_same_noun(one: &str, other: &str) -> bool {
    one == other || is_singular_of(one, other) || is_singular_of(other, one)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    None,
    S,
    Ing,
    /// It makes a noun of a verb: "payment", "protection".
    Noun,
}

/// What a word would be without its ending, itself first. Most are no words.
pub fn stems(key: &str) -> Vec<(String, Ending)> {
    let mut stems = vec![(key.to_owned(), Ending::None)];
    let clipped = || key.strip_suffix("in").filter(|stem| stem.len() > 3);
    if let Some(stem) = key.strip_suffix("ing").filter(|stem| stem.len() > 1).or_else(clipped) {
        stems.extend([stem.to_owned(), format!("{stem}e")].map(|stem| (stem, Ending::Ing)));
        stems.extend(stem.strip_suffix('y').map(|stem| (format!("{stem}ie"), Ending::Ing)));
        let mut letters = stem.chars();
        if letters.next_back().is_some_and(|last| letters.as_str().ends_with(last)) {
            stems.push((letters.as_str().into(), Ending::Ing));
        }
    } else if let Some(stem) = key.strip_suffix('s').filter(|stem| stem.len() > 2) {
        stems.push((stem.into(), Ending::S));
        stems.extend(stem.strip_suffix('e').map(|stem| (stem.into(), Ending::S)));
        stems.extend(stem.strip_suffix("ie").map(|stem| (format!("{stem}y"), Ending::S)));
    } else {
        let verbs = ["ion", "ation", "ment", "ance"].iter().filter_map(|ending| key.strip_suffix(ending));
        let verbs = verbs.filter(|verb| verb.len() > 2).flat_map(|verb| [verb.to_owned(), format!("{verb}e")]);
        stems.extend(verbs.map(|verb| (verb, Ending::Noun)));
    }
    stems
}

/// What a past participle would be in the present. Most are no words.
pub fn presents(key: &str) -> Vec<String> {
    if let Some((_, present)) = IRREGULAR.iter().find(|(past, _)| *past == key) {
        return vec![(*present).into()];
    }
    let Some(stem) = key.strip_suffix("ed").filter(|stem| stem.len() > 1) else { return Vec::new() };
    let mut letters = stem.chars();
    let undoubled =
        letters.next_back().filter(|last| letters.as_str().ends_with(*last)).map(|_| letters.as_str().into());
    let with_y = stem.strip_suffix('i').map(|stem| format!("{stem}y"));
    [stem.into(), format!("{stem}e")].into_iter().chain(undoubled).chain(with_y).collect()
}
