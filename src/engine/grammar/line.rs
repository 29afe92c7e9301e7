//! Finds the orders on one line: by the patterns first, and failing those as people speak.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::reading::Attempt;
use super::spoken::{Listener, Spoken};
use super::{FreeText, Parsed, fold, tidy};

/// An order's free text follows one of a line's first colons.
const MOST_COLONS: usize = 3;

/// What one line holds.
#[derive(Default)]
pub struct Said {
    pub attempts: Vec<Attempt>,
    pub prose: Vec<String>,
    /// The free text with which its last order ends.
    pub free_text: Option<FreeText>,
    /// Whether any of its attempts matched no pattern.
    pub is_spoken: bool,
    /// Whether its order's names stand on lines of their own.
    pub is_list: bool,
    pub has_comment: bool,
    pub ends_reading: bool,
}

impl Said {
    pub fn has_order(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.order.is_ok())
    }

    pub fn has_attempts(&self) -> bool {
        self.attempts.iter().any(|attempt| !attempt.is_faint)
    }

    pub fn is_faultless(&self) -> bool {
        self.prose.is_empty() && self.has_order() && self.attempts.iter().all(|attempt| attempt.order.is_ok())
    }

    fn order(&mut self, text: &str, order: String) {
        self.attempts.push(Attempt::new(text.trim(), Ok(order)));
    }

    /// Adds a line to the free text.
    pub fn run_on(&mut self, line: &str) {
        if let Some(Attempt { text, order: Ok(order), .. }) = self.attempts.last_mut() {
            text.extend([" ", line]);
            order.extend([" ", line]);
        }
    }

    /// For a line of the free text that would be an order by itself.
    pub fn warn_of(&mut self, line: &str) {
        let advice = "If it is an order, send it with a blank line above it.";
        if let Some(last) = self.attempts.last_mut() {
            last.warning.get_or_insert_with(|| format!("'{line}' was taken as part of this text. {advice}"));
        }
    }
}

pub fn read(listener: &Listener, line: &str) -> Said {
    let said = read_pieces(listener, line);
    let fields = line.split_once(';').or_else(|| line.split_once(". ").filter(|(_, rest)| rest.contains(':')));
    let is_form = fields.is_some_and(|(first, _)| first.contains(':'));
    let is_list = line.contains(';') && said.has_attempts() && said.prose.is_empty();
    if !is_form && !is_list || said.is_faultless() || said.free_text.is_some() {
        return said;
    }
    // In "Attack: Quarry; From: Ashgate" and "place 1B4; 1A2" the semicolons part the pieces of one order.
    let whole = read_pieces(listener, &line.replace(';', ",").replace(". ", ", "));
    let drops_field =
        said.prose.iter().any(|piece| piece.contains(':')) && line.contains(';') && !whole.attempts.is_empty();
    let is_one = is_form || whole.attempts.len() == 1 && whole.free_text.is_none();
    if whole.is_faultless() && is_one || drops_field { whole } else { said }
}

fn read_pieces(listener: &Listener, line: &str) -> Said {
    let mut said = Said::default();
    if line.starts_with('>') {
        return Said { prose: vec![line.into()], ..said };
    }
    let mut rest = without_gesture(listener, line);
    while !rest.is_empty() {
        let order = tidy::unmarked(rest);
        let marks = &rest[..rest.len() - order.len()];
        let (piece, after) = order.split_at(order_end(listener, order));
        if let Some((canonical, kind)) = with_free_text(listener, marks, piece, order) {
            said.order(rest, canonical);
            said.free_text = Some(kind);
            break;
        }
        said.ends_reading = is_end(piece);
        if said.ends_reading {
            break;
        }
        let written = &rest[..marks.len() + piece.len()];
        let tag = open_tag(marks).unwrap_or(marks.len());
        if let Some(orders) = by_patterns(listener, written, piece).filter(|_| !counts_orders(marks, written)) {
            orders.into_iter().for_each(|(text, order)| said.order(&text, order));
        } else if let Some((mut attempts, kind)) = with_spoken_text(listener, &written[tag..], &rest[tag..]) {
            if let Some(last) = attempts.last_mut() {
                last.text = rest.trim().into();
            }
            said.attempts.append(&mut attempts);
            return Said { free_text: kind, is_spoken: true, ..said };
        } else {
            let spoken = as_spoken(listener, marks, written);
            // A sentence's own semicolons start no orders.
            if spoken.attempts.is_empty() && said.attempts.is_empty() {
                return Said { prose: vec![line.into()], ..said };
            }
            said.is_spoken |= !spoken.attempts.is_empty();
            said.attempts.extend(spoken.attempts);
            said.prose.extend((!spoken.talk.is_empty()).then(|| spoken.talk.join(" ")));
        }
        said.has_comment = !after.is_empty() && !after.starts_with(';');
        rest = after.strip_prefix(';').unwrap_or_default();
    }
    said
}

/// The line after "*tips hat*".
fn without_gesture<'t>(listener: &Listener, line: &'t str) -> &'t str {
    let Some((gesture, rest)) = line.strip_prefix('*').and_then(|line| line.split_once("* ")) else { return line };
    let is_acted =
        gesture.starts_with(char::is_lowercase) && gesture.split(' ').next().is_some_and(|verb| verb.ends_with('s'));
    if is_acted && listener.hear(gesture, false).attempts.iter().all(|attempt| attempt.is_faint) { rest } else { line }
}

/// In "concede deal #3" the `#` starts no comment, since what stands before it is no order yet.
fn order_end(listener: &Listener, text: &str) -> usize {
    let end = tidy::order_end(text);
    let number = text[end..].strip_prefix('#').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_unfinished = || {
        let attempts = listener.hear(&text[..end], false).attempts;
        attempts.iter().any(|attempt| attempt.order.is_err()) && by_patterns(listener, text, &text[..end]).is_none()
    };
    number.filter(|_| is_unfinished()).map_or(end, |number| end + 1 + tidy::order_end(number))
}

/// Each order as written and in canonical form, if the piece holds nothing else.
fn by_patterns(listener: &Listener, written: &str, piece: &str) -> Option<Vec<(String, String)>> {
    let text = tidy::bare(piece);
    if !text.contains(char::is_alphanumeric) {
        return Some(Vec::new());
    }
    if text.ends_with('?') || text.contains("? ") || text.contains("(?)") {
        return None;
    }
    // "rating +50" is no rating of 50.
    let is_a_rise = |parsed: &Parsed| text.contains('+') && listener.grammar.form(parsed).is_some_and(|it| it.reports);
    let matching = |text: &str| listener.grammar.matching(text, listener.vocabulary).filter(|it| !is_a_rise(it));
    if let Some(parsed) = matching(&text) {
        return Some(vec![(written.into(), parsed.into_canonical())]);
    }
    let pieces = text.split(", ").flat_map(|piece| piece.split(". ")).flat_map(|piece| piece.split(" and "));
    let order = |piece: &str| {
        let parsed = matching(tidy::unmarked(piece))?;
        parsed.free_text.is_none().then(|| (piece.into(), parsed.into_canonical()))
    };
    pieces.map(order).collect()
}

/// In "2 launder, 1 bribe", "1 bribe and 2 launder" and "claim Riga, 2 launder" the numbers are not those of a list.
fn counts_orders(marks: &str, written: &str) -> bool {
    let counts_after = |joint: &str, digits: RangeInclusive<u8>| {
        written
            .split(joint)
            .skip(1)
            .any(|piece| matches!(piece.as_bytes(), [digit, b' ', ..] if digits.contains(digit)))
    };
    match marks.trim_end().bytes().last() {
        None => counts_after(", ", b'2'..=b'9') || counts_after(" and ", b'2'..=b'9'),
        Some(b'1') => counts_after(" and ", b'2'..=b'9'),
        Some(b'2'..=b'9') => counts_after(", ", b'1'..=b'1') || counts_after(" and ", b'1'..=b'1'),
        Some(_) => false,
    }
}

/// Where a tag starts that the marks before an order leave open.
fn open_tag(marks: &str) -> Option<usize> {
    marks.rfind(['[', '(', '<', '{']).filter(|open| !marks[*open..].contains([']', ')', '>', '}']))
}

fn as_spoken(listener: &Listener, marks: &str, written: &str) -> Spoken {
    let bullet = marks.trim_end_matches([' ', '*', '_']);
    let listed = !bullet.trim_matches(['"', '“', '(', '*', ' ']).is_empty() || marks.starts_with("* ");
    // What looked like a bullet may open a tag, or count something: "[Turn 1]", "2 gangers went down".
    let tag = open_tag(marks);
    let count = marks.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '+').len();
    let is_counted = bullet.ends_with(|c: char| c.is_ascii_digit());
    let hear = |start: usize, listed| listener.hear(&unnumbered(marks, &written[start..]), listed);
    let mut spoken = hear(tag.unwrap_or(marks.len()), listed && !is_counted);
    if spoken.attempts.is_empty() && tag.is_some_and(|tag| marks[tag..].starts_with('<')) {
        spoken = hear(marks.len(), listed);
    }
    let is_sure = |spoken: &Spoken| !spoken.attempts.is_empty() && spoken.attempts.iter().all(|it| it.order.is_ok());
    if is_counted {
        let counted = hear(count, false);
        if is_sure(&counted) || counts_orders(marks, written) || spoken.attempts.is_empty() {
            spoken = counted;
        }
    }
    if let ([only], []) = (&mut spoken.attempts[..], &spoken.talk[..]) {
        only.text = written.trim().into();
    }
    spoken
}

/// The text with commas in place of the "2." or "(b)" of a list that `marks` started on the same line.
fn unnumbered<'t>(marks: &str, text: &'t str) -> Cow<'t, str> {
    let (mut text, first) = (Cow::from(text), marks.trim());
    let series = ["1 2 3 4 5 6 7 8 9", "a b c d e f", "i ii iii iv v"].map(|series| series.split(' '));
    let is_its_own =
        |one: &str| if one == "1" { first.contains('1') } else { first.trim_matches(['(', ')', '.']) == one };
    let Some(mut series) = series.into_iter().find(|series| first.len() > 1 && series.clone().take(1).all(is_its_own))
    else {
        return text;
    };
    let one = series.next().unwrap_or_default();
    for next in series {
        let mark = format!(" {} ", first.replace(one, next));
        match text.contains(&mark) {
            true => text = text.replacen(&mark, ", then ", 1).into(),
            false => break,
        }
    }
    text
}

/// The order that `piece` starts, if it ends in free text. That takes all that is left of `order`, as it stands.
fn with_free_text(listener: &Listener, marks: &str, piece: &str, order: &str) -> Option<(String, FreeText)> {
    let Listener { grammar, vocabulary, .. } = listener;
    if !grammar.has_free_text() {
        return None;
    }
    // The text may itself start with what would otherwise be a comment.
    let commented = order[piece.len()..].starts_with(['#', '/']);
    let probe = if commented { Cow::from(format!("{piece} _0")) } else { piece.trim_end().into() };
    let parsed = grammar.matching(&probe, vocabulary)?;
    let (kind, (_, text)) = (parsed.free_text?, parsed.args.last()?);
    let (opening, whole) = order.split_at_checked((probe.len() - text.len()).min(piece.len()))?;
    let whole = tidy::unclosed(&format!("{marks}{opening}"), whole);
    let canonical = format!("{}{whole}", parsed.canonical.strip_suffix(text)?);
    (!fold(&whole).is_empty()).then_some((canonical, kind))
}

/// The same for an order in a player's own words, whose free text must follow a colon.
fn with_spoken_text(listener: &Listener, piece: &str, order: &str) -> Option<(Vec<Attempt>, Option<FreeText>)> {
    let is_in_brackets = |at: usize| piece[..at].rfind('(') > piece[..at].rfind(')') && piece[at..].contains("):");
    let colons = piece
        .match_indices(':')
        .take(MOST_COLONS)
        .filter(|(at, _)| listener.grammar.has_free_text() && !is_in_brackets(*at));
    colons.into_iter().find_map(|(colon, _)| {
        let text = tidy::unclosed(&order[..colon], &order[colon + 1..]);
        listener.with_text(&order[..colon], Some(&text).filter(|text| !fold(text).is_empty())?)
    })
}

pub fn is_end(text: &str) -> bool {
    const LONGEST: usize = 24;
    text.len() <= LONGEST && matches!(&*fold(text), "end" | "endorders" | "endoforders")
}
