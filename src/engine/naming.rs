//! How a line of someone's text names a file that came with it.

use super::enclosure::safe_name;
use super::grammar::fold;

const LEADS: [&str; 5] = ["attach", "attached", "attachment", "file", "files"];

/// A place in a line that stands for a file.
pub struct Reference {
    pub span: std::ops::Range<usize>,
    /// In lower case, and without any folder.
    pub name: String,
    /// It can be nothing else, so the file must be there.
    pub is_certain: bool,
}

impl Reference {
    pub fn missing(&self) -> String {
        format!("The text asks for {}, but no such file came with it.", self.name)
    }
}

/// `![](map.png)` and `[the map](map.png)` anywhere, or else a line of its own such as `attach map.png` or `map.png`.
pub fn references(line: &str) -> Vec<Reference> {
    let links = links(line);
    if !links.is_empty() {
        return links;
    }
    let bare = line.trim().trim_start_matches(['-', '•', '*', ' ']).trim_matches(['[', ']', '*']);
    let named = bare.split_once([' ', ':']).filter(|(lead, _)| LEADS.contains(&&*fold(lead))).map(|(_, name)| name);
    let name = named.unwrap_or(bare).trim_end_matches('.').trim_matches([' ', ':', '"', '“', '”', '\'', '<', '>']);
    let is_certain = named.is_some() && has_extension(name) && !name.contains([' ', '/']);
    vec![Reference { span: 0..line.len(), name: plain_name(name), is_certain }]
}

fn links(line: &str) -> Vec<Reference> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(middle) = line[from..].find("](").map(|at| from + at) {
        let Some(end) = closing_bracket(&line[middle + 2..]).map(|at| middle + 2 + at) else { break };
        let target = line[middle + 2..end].trim_matches([' ', '<', '>']);
        if let Some(start) = line[from..middle].rfind('[').map(|at| from + at).filter(|_| !target.contains(':')) {
            let is_picture = line[..start].ends_with('!');
            let span = start - usize::from(is_picture)..end + 1;
            found.push(Reference { span, name: plain_name(&target.replace("%20", " ")), is_certain: is_picture });
        }
        from = end + 1;
    }
    found
}

/// A second copy of a file is often called `map (1).png`.
fn closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0
    })
}

fn plain_name(name: &str) -> String {
    if name.is_empty() { String::new() } else { safe_name(name).to_lowercase() }
}

fn has_extension(name: &str) -> bool {
    let is_extension = |end: &str| (2..=4).contains(&end.len()) && end.starts_with(|c: char| c.is_ascii_alphabetic());
    name.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

/// Whether a sentence, in lower case, has the name as a word.
pub fn mentions(line: &str, name: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let stands_apart = |(at, _)| !line[..at].ends_with(joins) && !line[at + name.len()..].starts_with(joins);
    has_extension(name) && line.match_indices(name).any(stands_apart)
}
