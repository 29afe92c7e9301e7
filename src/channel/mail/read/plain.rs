//! Reads plain text: its quote marks, its soft line breaks (RFC 3676) and its PGP armour.

use super::page::{Page, Voice};
use super::shape;
use crate::engine::grammar::is_invisible;

/// A quoted line this long may have been broken again by a client that left the remainder unmarked.
const FULL_LINE: std::ops::RangeInclusive<usize> = 66..=82;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Fixed,
    /// A line that ends in a space runs on.
    Flowed,
    FlowedDeletingSpace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Armour {
    Outside,
    Headers,
    Signed,
    Signature,
}

pub fn write(text: &str, flow: Flow, page: &mut Page) {
    let mut armour = Armour::Outside;
    let lines = text.lines().flat_map(|line| line.split(['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']));
    let mut lines = lines.map(|line| armour.take_off(line)).peekable();
    let (mut joined, mut previous) = (String::new(), "");
    while let Some(line) = lines.next().filter(|_| !page.is_overfull()) {
        let next = lines.peek().copied().unwrap_or_default();
        let quoted = is_quoted(line) || is_broken_off(previous, line, next);
        previous = line;
        if quoted {
            page.push(line, Voice::Quoted, 0);
            continue;
        }
        joined.push_str(if flow == Flow::Fixed { line } else { line.strip_prefix(' ').unwrap_or(line) });
        if flow != Flow::Fixed && runs_on(line, next, flow) {
            joined.truncate(joined.len().saturating_sub(usize::from(flow == Flow::FlowedDeletingSpace)));
        } else {
            page.push(&joined, Voice::Own, 0);
            joined.clear();
        }
    }
}

/// Some clients leave a typed space at the end of a short line, which no wrapping would have broken there.
fn runs_on(line: &str, next: &str, flow: Flow) -> bool {
    const NARROWEST_WRAP: usize = 30;
    let next_word = next.split_whitespace().next().unwrap_or_default();
    let was_full = flow == Flow::FlowedDeletingSpace || line.len() + next_word.len() >= NARROWEST_WRAP;
    let soft = line.ends_with(' ') && !matches!(line.trim(), "" | "--");
    soft && was_full && !next_word.is_empty() && next != "-- " && !is_quoted(next)
}

/// Marked by `>`, by the writer's name and `>`, or by a bar that is no table's.
pub fn is_quoted(line: &str) -> bool {
    const LONGEST_NAME: usize = 20;
    let line = line.trim_matches(|c: char| c.is_whitespace() || is_invisible(c));
    let after_name = line.trim_start_matches(|c: char| c.is_alphabetic() || c == '-');
    let named = line.starts_with(char::is_alphabetic) && line.len() - after_name.len() <= LONGEST_NAME;
    line.starts_with(['>', '＞']) && !shape::is_between_arrows(line)
        || named && after_name.strip_prefix('>').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '>']))
        || line.strip_prefix(['|', '│']).is_some_and(|rest| !rest.contains(['|', '│']))
}

fn is_broken_off(previous: &str, line: &str, next: &str) -> bool {
    let unfinished =
        FULL_LINE.contains(&previous.len()) && previous.ends_with(|c: char| c.is_alphanumeric() || c == ',');
    unfinished && line.starts_with(char::is_alphanumeric) && is_quoted(previous) && is_quoted(next)
}

impl Armour {
    fn take_off<'t>(&mut self, line: &'t str) -> &'t str {
        *self = match (*self, line.trim_end()) {
            (_, "-----BEGIN PGP SIGNED MESSAGE-----") => Self::Headers,
            (_, "-----BEGIN PGP SIGNATURE-----") => Self::Signature,
            (Self::Headers, "") => Self::Signed,
            (Self::Signature, "-----END PGP SIGNATURE-----") => Self::Outside,
            (Self::Signed, _) => return line.strip_prefix("- ").unwrap_or(line),
            (Self::Outside, _) => return line,
            (same, _) => same,
        };
        ""
    }
}
