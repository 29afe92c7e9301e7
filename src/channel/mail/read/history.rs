//! Cuts out earlier mail that has no quote marks, and the lines that introduce any earlier mail.

use super::inside;
use super::opening::{self, Kind, Opening};
use super::page::{Line, Voice};
use super::shape;
use super::thread::Thread;
use crate::engine::grammar::fold;
use crate::letter::frame;

pub fn cut(lines: &mut [Line], thread: &Thread) {
    cut_our_own_mail(lines);
    let mut rest = lines;
    let (mut after_rule, mut top_posted) = (false, false);
    while let Some(first) = rest.first() {
        let is_rule = shape::is_rule(&first.text) || shape::banner(&first.text).is_some();
        let ruled = is_rule || after_rule && first.is_blank();
        let length = match opening::at_start(rest, after_rule, thread) {
            Some(opening) => cut_from(rest, opening, thread, top_posted),
            None => {
                top_posted |= first.is_written() && !is_rule;
                cut_lead_in(rest);
                1
            }
        };
        // Someone who has answered below one quote may do so below the next.
        top_posted &= rest.first().is_some_and(|line| line.voice == Voice::Own);
        after_rule = ruled && length == 1;
        rest = rest.get_mut(length..).unwrap_or_default();
    }
}

/// It ends at the last colophon, since a rival's press inside it may hold a copy of that line.
fn cut_our_own_mail(lines: &mut [Line]) {
    let is_masthead = |line: &Line| inside::is_masthead(&line.text);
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
fn cut_from(lines: &mut [Line], mut opening: Opening, thread: &Thread, top_posted: bool) -> usize {
    // A banner, a header and an attribution may follow one another.
    for _ in 0..2 {
        let start = opening.length + lines.iter().skip(opening.length).take_while(|line| line.is_blank()).count();
        if let Some(next) = lines.get(start..).and_then(|rest| opening::at_start(rest, true, thread)) {
            let kind = if opening.kind == Kind::Header { Kind::Header } else { next.kind };
            opening = Opening { kind, length: start + next.length };
        }
    }
    let depth = lines.first().map_or(0, |line| line.depth);
    let (introduction, after) = lines.split_at_mut(opening.length.min(lines.len()));
    let introduction: String = introduction.iter().flat_map(|line| [&*line.text, " ", &*line.earlier, " "]).collect();
    if opening.kind == Kind::Attribution {
        quote_prefixed(after, &introduction, top_posted);
    }
    // Text above a header says that the sender does not answer between quotes, unless they plainly do.
    let top_posted = top_posted && !(opening.kind == Kind::Header && is_answered_inline(after, &introduction, thread));
    let length = match before_our_mail(after, thread) {
        Some(warning) => opening.length + warning,
        None if is_marked_off(after, opening.kind, thread, depth, top_posted) => opening.length,
        None => extent(lines, depth, thread),
    };
    lines.iter_mut().take(length).for_each(|line| line.disown(Voice::Quoted));
    length
}

/// Outlook for Mac quotes plain text by indenting it, and some people choose a mark of their own.
fn quote_prefixed(lines: &mut [Line], attribution: &str, top_posted: bool) {
    let Some(first) = lines.iter().find(|line| !line.is_blank()) else { return };
    let mark = first.text.chars().next().filter(|mark| ":»}%".contains(*mark));
    // Unmarked mail may start with an indented line too, as it does when it was a table.
    let is_outlooks = attribution.contains("\" <");
    let opening = lines.iter().filter(|line| line.is_written()).take(2);
    let is_block = !top_posted && opening.filter(|line| line.is_indented).count() == 2;
    let is_indented = first.is_indented && (is_outlooks || is_block);
    if is_indented || mark.is_some() {
        let is_marked = |line: &Line| mark.map_or(line.is_indented, |mark| line.text.starts_with(mark));
        let marked = lines.iter_mut().filter(|line| line.is_written() && is_marked(line));
        marked.for_each(|line| line.disown(Voice::Quoted));
    }
}

/// Whether the mail under a header is ours and has quote marks. Ours never starts with a quote of its own.
fn is_answered_inline(after: &[Line], header: &str, thread: &Thread) -> bool {
    let mut lines = after.iter().filter(|line| !line.is_blank());
    let Some(first) = lines.next().filter(|line| line.voice == Voice::Quoted) else { return false };
    let has_masthead = inside::unmarked(first).any(inside::is_masthead);
    let ends_in_quote = lines.next_back().is_some_and(|line| line.voice == Voice::Quoted);
    has_masthead || ends_in_quote && thread.names_recipient_first(header)
}

/// The number of lines before a mail of ours, if that is all the earlier mail but for a server's warning above it.
fn before_our_mail(after: &[Line], thread: &Thread) -> Option<usize> {
    const LONGEST_WARNING: usize = 6;
    let start = after.iter().take(LONGEST_WARNING).position(|line| line.voice == Voice::Ours)?;
    let paragraphs = after.get(..start)?.split(Line::is_blank).filter(|lines| !lines.is_empty()).count();
    (paragraphs <= usize::from(!thread.is_forward)).then_some(start)
}

/// Whether the earlier mail has marks of its own, so that what is written between or below them is the sender's.
fn is_marked_off(after: &[Line], kind: Kind, thread: &Thread, depth: usize, top_posted: bool) -> bool {
    let is_quoted = |line: &Line| line.voice == Voice::Quoted;
    if after.iter().find(|line| !line.is_blank()).is_some_and(is_quoted) {
        // Unmarked mail under a header may itself start with a quote.
        return kind == Kind::Attribution || !thread.is_forward && !top_posted;
    }
    // The sender may have written between an attribution and its quote.
    let may_have = depth > 0 || !top_posted || after.first().is_some_and(Line::is_written);
    let mut tails = (0..after.len()).filter_map(|start| after.get(start..));
    let stops = |tail: &&[Line]| {
        tail.first().is_some_and(|line| line.voice != Voice::Own || line.depth < depth)
            || opening::at_start(tail, false, thread).is_some()
    };
    kind == Kind::Attribution
        && !thread.is_forward
        && may_have
        && tails.find(stops).and_then(<[Line]>::first).is_some_and(|line| is_quoted(line) && line.depth >= depth)
}

/// Unmarked mail runs to the end of its container, or to a banner that answers the one above it, as
/// "End forwarded message" does "Forwarded message from ADDRESS".
fn extent(lines: &[Line], depth: usize, thread: &Thread) -> usize {
    const MOST_WORDS: usize = 8;
    let contained = lines.iter().take_while(|line| line.depth >= depth).count();
    let words = |banner: &str| banner.split(' ').take(MOST_WORDS).map(fold).collect::<Vec<_>>();
    let Some(opened) = lines.first().and_then(|line| shape::banner(&line.text)).map(words) else { return contained };
    let closes = |index: &usize| {
        let rest = lines.get(*index..).unwrap_or_default();
        let banner = rest.first().and_then(|line| shape::banner(&line.text)).map(words);
        banner.is_some_and(|banner| banner.iter().filter(|word| opened.contains(word)).count() > 1)
            && opening::at_start(rest, false, thread).is_none()
    };
    (1..contained).rfind(closes).map_or(contained, |last| last + 1)
}
