//! Cuts out earlier mail that has no quote marks, and the lines that introduce any earlier mail.

use super::opening::{self, Kind, Opening};
use super::page::{Line, Voice};
use super::shape;
use crate::engine::grammar::fold;
use crate::letter::frame;

const FORWARD_PREFIXES: &str = "fw fwd wg tr rv enc i pd vb vl doorst ilt пересл 转发 轉寄 転送";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Or a fresh message.
    Reply,
    Forward,
}

impl Purpose {
    pub fn of(subject: &str) -> Self {
        let prefix = subject.split_once([':', '：']).map_or("", |(prefix, _)| prefix);
        let prefix = fold(prefix.rsplit(']').next().unwrap_or(prefix));
        if FORWARD_PREFIXES.split(' ').any(|known| known == prefix) { Self::Forward } else { Self::Reply }
    }
}

pub fn cut(lines: &mut [Line], purpose: Purpose) {
    cut_our_own_mail(lines);
    let mut rest = lines;
    let mut after_rule = false;
    while let Some(first) = rest.first() {
        let ruled =
            shape::is_rule(&first.text) || shape::banner(&first.text).is_some() || after_rule && first.is_blank();
        let length = match opening::at_start(rest, after_rule) {
            Some(opening) => cut_from(rest, opening, purpose),
            None => {
                cut_lead_in(rest);
                1
            }
        };
        after_rule = ruled && length == 1;
        rest = rest.get_mut(length..).unwrap_or_default();
    }
}

/// It ends at the last colophon, since a rival's press inside it may hold a copy of that line.
fn cut_our_own_mail(lines: &mut [Line]) {
    let is_masthead = |line: &Line| frame::is_masthead(line.text.trim_start_matches(|c: char| !c.is_alphanumeric()));
    let Some(ours) = lines.iter().position(is_masthead).and_then(|start| lines.get_mut(start..)) else { return };
    let length = ours.iter().rposition(|line| line.text.contains(frame::COLOPHON)).map_or(ours.len(), |last| last + 1);
    ours.iter_mut().take(length).for_each(|line| line.disown(Voice::Ours));
}

/// An attribution too bare to be sure of, such as "The GM wrote:", is one if a quote follows.
fn cut_lead_in(lines: &mut [Line]) {
    if let [line, rest @ ..] = lines
        && line.text.ends_with([':', '：'])
        && rest.iter().find(|next| !next.is_blank()).is_some_and(|next| next.voice != Voice::Own)
        && (shape::has_address(&line.text) || shape::has_time(&line.text) || opening::says_wrote(&line.text))
    {
        line.disown(Voice::Quoted);
    }
}

/// Cuts an opening and, unless the mail that it introduces is marked off, that mail too. Returns how far it went.
fn cut_from(lines: &mut [Line], mut opening: Opening, purpose: Purpose) -> usize {
    // A banner, a header and an attribution may follow one another.
    for _ in 0..2 {
        let start = opening.length + lines.iter().skip(opening.length).take_while(|line| line.is_blank()).count();
        if let Some(next) = lines.get(start..).and_then(|rest| opening::at_start(rest, true)) {
            let kind = if opening.kind == Kind::Header { Kind::Header } else { next.kind };
            opening = Opening { kind, length: start + next.length };
        }
    }
    let depth = lines.first().map_or(0, |line| line.depth);
    let after = lines.get_mut(opening.length..).unwrap_or_default();
    if opening.kind == Kind::Attribution {
        quote_indented(after);
    }
    let length = if is_marked_off(after, opening.kind, purpose, depth) { opening.length } else { extent(lines, depth) };
    lines.iter_mut().take(length).for_each(|line| line.disown(Voice::Quoted));
    length
}

/// Outlook for Mac quotes plain text by indenting it.
fn quote_indented(lines: &mut [Line]) {
    let indented = |line: &Line| line.text.starts_with("    ") || line.text.starts_with('\t');
    if lines.iter().find(|line| !line.is_blank()).is_some_and(indented) {
        lines.iter_mut().filter(|line| indented(line)).for_each(|line| line.disown(Voice::Quoted));
    }
}

/// Whether the earlier mail has marks of its own, so that what is written between or below them is the sender's.
fn is_marked_off(after: &[Line], kind: Kind, purpose: Purpose, depth: usize) -> bool {
    match after.iter().find(|line| !line.is_blank()).map(|line| line.voice) {
        Some(Voice::Ours) => true,
        // Forwarded mail may itself start with a quote.
        Some(Voice::Quoted) => kind == Kind::Attribution || purpose == Purpose::Reply,
        _ if kind == Kind::Header || purpose == Purpose::Forward => false,
        // The sender may have written between an attribution and its quote.
        _ => {
            let mut tails = (0..after.len()).filter_map(|start| after.get(start..));
            let stops = |tail: &&[Line]| {
                tail.first().is_some_and(|line| line.voice != Voice::Own || line.depth < depth)
                    || opening::at_start(tail, false).is_some()
            };
            tails.find(stops).and_then(<[Line]>::first).is_some_and(|line| line.voice == Voice::Quoted)
        }
    }
}

/// Unmarked mail runs to the end of its container, or to a banner that says where it ends.
fn extent(lines: &[Line], depth: usize) -> usize {
    let contained = lines.iter().take_while(|line| line.depth >= depth).count();
    let closes = |line: &Line| shape::banner(&line.text).is_some_and(|words| fold(words).starts_with("end"));
    let bannered = lines
        .first()
        .is_some_and(|line| shape::banner(&line.text).is_some_and(|words| fold(words).contains("forward")));
    let end =
        lines.iter().take(contained).rposition(|line| bannered && closes(line) && fold(&line.text).contains("forward"));
    end.map_or(contained, |last| last + 1)
}
