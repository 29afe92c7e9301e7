//! Takes off what people and their programs put around an order.

use crate::engine::words::is_in;
use std::borrow::Cow;

/// Words that count the lines of a list, as in "Action 1:", folded.
const COUNTERS: [&str; 14] = [
    "action", "order", "step", "no", "nr", "aktion", "befehl", "accion", "orden", "azione", "ordre", "acao", "actie",
    "item",
];
/// The words of what people put before an order on the same line, as in "My orders for turn 6:" and "First action:".
const LABELS: &str = "order orders action actions ps pps";
const ORDINALS: &str = "first second third fourth fifth sixth last finally";
const LABEL_FILLERS: &str = "my for this turn one two three four five six first second third fourth fifth sixth";

/// Characters that take no room: joiners, direction marks, soft hyphens, an image's place and stray controls.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' | '\u{fffc}')
        || c.is_control() && !c.is_whitespace()
}

/// One line without its bullet or number, bold marks, invisible characters, comment and final stop.
pub fn tidy(line: &str) -> String {
    let line = visible(line);
    let line = unmarked(&line);
    bare(&line[..marks(line).find(|(_, mark)| *mark != ';').map_or(line.len(), |(at, _)| at)])
}

/// The text without its bold marks and its final stop.
pub(super) fn bare(text: &str) -> String {
    let text = text.replace(['*', '`'], "");
    text.trim_matches(|c: char| c.is_whitespace() || c == '_').trim_end_matches(['.', '!', '。', '_']).trim_end().into()
}

/// Free text without the mark that closes bold type which `opening` left open.
pub(super) fn unclosed(opening: &str, text: &str) -> String {
    let opening = opening.trim_start().strip_prefix("* ").unwrap_or(opening);
    let mut text = text.trim();
    for mark in ['*', '_', '`'] {
        if opening.split(|c| c != mark).filter(|run| !run.is_empty()).count() % 2 == 1 {
            text = if text.starts_with(mark) { text.trim_start_matches(mark) } else { text.trim_end_matches(mark) };
        }
    }
    text.trim().into()
}

/// The line as it is seen, with plain spaces, and without what is struck out.
pub(super) fn visible(line: &str) -> Cow<'_, str> {
    if line.bytes().all(|byte| matches!(byte, b' '..=b'}')) {
        return line.trim().into();
    }
    let mut seen = String::with_capacity(line.len());
    let pieces = line.split("~~").count();
    let standing = line.split("~~").enumerate().filter(|(index, _)| index % 2 == 0 || index + 1 == pieces);
    for c in standing.flat_map(|(_, piece)| piece.chars()).filter(|c| !is_invisible(*c)) {
        match c {
            '\u{335}' | '\u{336}' => drop(seen.pop()),
            _ if c.is_whitespace() => seen.push(' '),
            // Full-width letters and signs, from Chinese and Japanese keyboards.
            '！'..='～' => seen.extend(char::from_u32(u32::from(c) - 0xfee0)),
            _ => seen.push(c),
        }
    }
    seen.trim().to_owned().into()
}

/// Each semicolon and each start of a comment. A link's `//` starts none.
fn marks(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|&(at, c)| match c {
        '/' => text[at..].starts_with("//") && !text[..at].ends_with(':'),
        _ => matches!(c, ';' | '#'),
    })
}

/// Where the first order on a line ends, unless it has free text.
pub(super) fn order_end(text: &str) -> usize {
    marks(text).next().map_or(text.len(), |(at, _)| at)
}

/// The text after any bullets, numbers and opening marks.
pub(super) fn unmarked(text: &str) -> &str {
    const MOST_MARKS: usize = 3;
    let mut text = unbulleted(text);
    for _ in 0..MOST_MARKS {
        match unnumbered(text).or_else(|| unlabelled(text)) {
            Some(rest) => text = unbulleted(rest),
            None => break,
        }
    }
    text
}

/// Whether a line has a bullet or a number.
pub(super) fn is_listed(line: &str) -> bool {
    let marks = &line[..line.len() - unmarked(line).len()];
    !marks.trim_matches(['"', '“', '(', '[', '*', '_', ' ']).is_empty() || marks.starts_with("* ")
}

/// Bold marks after it make no difference.
pub(super) fn ends_in_colon(line: &str) -> bool {
    line.trim_end_matches(['*', '_']).ends_with(':')
}

fn unbulleted(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '#' | '/' | ';'));
    // Word's second-level bullet is a letter, and a ticked box holds one.
    ["o  ", "x] ", "X] "].iter().find_map(|bullet| text.strip_prefix(bullet)).map_or(text, str::trim_start)
}

/// The text after one "1.", "#2", "b)", "iii.", "Action 1:" or "First:".
fn unnumbered(text: &str) -> Option<&str> {
    let closes =
        |rest: &str| rest.trim_start_matches(['*', '_', ' ']).starts_with(['.', ')', ']', ':', '-', '–', '—', '、']);
    let after_word = text.trim_start_matches(char::is_alphabetic);
    let word = super::fold(&text[..text.len() - after_word.len()]);
    let counter = COUNTERS.contains(&&*word);
    if word.is_empty() || counter {
        let number = if counter {
            after_word.trim_start_matches([' ', '.', '#'])
        } else {
            text.strip_prefix('#').unwrap_or(text)
        };
        let rest = number.trim_start_matches(char::is_numeric);
        let digits = number.len() - rest.len();
        let rest = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|ending| rest.strip_prefix(ending).filter(|rest| !rest.starts_with(char::is_alphabetic)))
            .unwrap_or(rest);
        let ends = closes(rest)
            || rest.starts_with([' ', '\u{20e3}'])
            || rest.starts_with("/ ")
            || !number.starts_with(|c: char| c.is_ascii());
        let rest = rest.strip_prefix("/ ").unwrap_or(rest);
        return ((1..=3).contains(&digits) && ends).then_some(rest);
    }
    let lettered = word.len() == 1 || word.len() <= 4 && word.chars().all(|c| "ivx".contains(c));
    let listed = lettered && (after_word.starts_with(')') || after_word.starts_with(". "));
    listed.then_some(after_word)
}

/// The text after "Orders:" or "P.S.".
fn unlabelled(text: &str) -> Option<&str> {
    const LONGEST_LABEL: usize = 28;
    let is_label = |label: &str| {
        let words: Vec<String> = label.split_whitespace().map(super::fold).collect();
        let fits = |word: &String| is_in(LABELS, word) || is_in(LABEL_FILLERS, word) || word.parse::<u16>().is_ok();
        match &words[..] {
            [only] if is_in(ORDINALS, only) => true,
            _ => words.iter().any(|word| is_in(LABELS, word)) && words.iter().all(fits),
        }
    };
    let colon = text.bytes().take(LONGEST_LABEL).position(|byte| byte == b':');
    let labelled = colon.filter(|at| is_label(&text[..*at])).map(|at| &text[at + 1..]);
    let rest = labelled.or_else(|| ["P.S.", "p.s.", "PS ", "PS."].iter().find_map(|label| text.strip_prefix(label)));
    rest.filter(|rest| !rest.trim().is_empty())
}
