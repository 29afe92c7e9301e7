//! A post's words, each with the marks around it.

use crate::engine::grammar::{fold, is_invisible};
pub use crate::engine::words::is_in;

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: String,
    pub key: String,
    /// The marks and spaces before it, and after it.
    pub lead: String,
    pub trail: String,
    pub is_bold: bool,
    /// It stands between quotation marks.
    pub is_quoted: bool,
}

impl Word {
    pub fn ends_sentence(&self) -> bool {
        self.trail.contains(['.', '!', '?', ';', '…'])
    }

    pub fn ends_clause(&self) -> bool {
        self.ends_sentence() || self.trail.contains([',', '(', ')', '—', '–']) || self.trail.contains(" - ")
    }
}

/// The lines that have any words. Bold type runs on to the end of its paragraph.
pub fn split(lines: &[String]) -> Vec<Vec<Word>> {
    let mut is_bold = false;
    let each = lines.iter().filter(|line| !line.trim_start().starts_with('>')).map(|line| {
        is_bold &= !line.trim().is_empty();
        of_line(line, &mut is_bold)
    });
    each.filter(|words| !words.is_empty()).collect()
}

fn of_line(line: &str, is_bold: &mut bool) -> Vec<Word> {
    let chars: Vec<char> = line.chars().filter(|c| !is_invisible(*c)).collect();
    let mut words: Vec<Word> = Vec::new();
    let mut is_quoted = false;
    let mut is_struck = false;
    let mut at = 0;
    while at < chars.len() {
        let start = (at..chars.len()).find(|at| is_in_word(&chars, *at)).unwrap_or(chars.len());
        let end = (start..chars.len()).find(|at| !is_in_word(&chars, *at)).unwrap_or(chars.len());
        let gap: String = chars[at..start].iter().collect();
        *is_bold ^= gap.matches("**").count() % 2 == 1;
        is_struck ^= gap.matches("~~").count() % 2 == 1;
        is_quoted ^= gap.matches(['"', '“', '”']).count() % 2 == 1;
        if let Some(last) = words.last_mut() {
            last.trail.push_str(&gap);
        }
        let text: String = chars[start..end].iter().collect();
        if !text.is_empty() && !is_struck {
            words.push(Word { key: fold(&text), text, lead: gap, trail: String::new(), is_bold: *is_bold, is_quoted });
        }
        at = end;
    }
    words
}

fn is_in_word(chars: &[char], at: usize) -> bool {
    let before = at.checked_sub(1).map_or(' ', |at| chars[at]);
    let after = chars.get(at + 1).copied().unwrap_or(' ');
    match chars[at] {
        '-' if before == ' ' => after.is_ascii_digit(),
        '-' | '_' | '\'' | '’' => before.is_alphanumeric() && after.is_alphanumeric(),
        '.' | ',' => before.is_ascii_digit() && after.is_ascii_digit(),
        '%' => before.is_ascii_digit(),
        c => c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c),
    }
}

pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// With the marks between them, but for those of bold type.
pub fn written(words: &[Word]) -> String {
    let mut text = String::new();
    for word in words {
        if !text.is_empty() {
            text.push_str(if word.lead.is_empty() { " " } else { &word.lead });
        }
        text.push_str(&word.text);
    }
    text.replace("**", "")
}
