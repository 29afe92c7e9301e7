//! Finds what the sender seems to have typed inside a quote. It never counts, but they should hear that it does not.

use std::collections::HashSet;

use super::opening::says_wrote;
use super::page::{Cut, Line, Voice};
use super::shape;
use super::thread::Thread;
use crate::engine::grammar::{fold, is_invisible};
use crate::letter::frame;

const MOST_LINES: usize = 200;
const MOST_ECHOED_LINES: usize = 2000;

pub fn typed(lines: &[Line], thread: &Thread) -> Vec<String> {
    if thread.is_forward {
        return Vec::new();
    }
    let (above, history) = lines.split_at(lines.iter().position(starts_history).unwrap_or(lines.len()));
    let earlier: Vec<&str> = history.iter().flat_map(unmarked).collect();
    let mut found = own_quotes(above, !thread.follows || !history.is_empty());
    if !found.is_empty() {
        let copied: HashSet<&str> = earlier.iter().copied().collect();
        found.retain(|line| !copied.contains(line));
    }
    if let Some([above, _, below]) = around_our_mail(&earlier) {
        found.extend(above.iter().chain(below));
    }
    found.extend(history.iter().filter(|line| line.cut == Some(Cut::History)).filter_map(|line| comment(line, thread)));
    found.into_iter().take(MOST_LINES).map(|line| line.replace(is_invisible, "")).collect()
}

/// The written lines of a quote, without their marks.
pub fn unmarked(line: &Line) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| c.is_whitespace() || is_invisible(c) || ">＞|│".contains(c);
    line.earlier.lines().map(move |text| text.trim_start_matches(is_mark).trim_end()).filter(|text| !text.is_empty())
}

pub fn is_masthead(text: &str) -> bool {
    frame::is_masthead(text.trim_start_matches(|c: char| !c.is_alphanumeric()))
}

fn is_stamp(text: &str) -> bool {
    shape::has_date(text) && shape::has_time(text)
}

/// Whether it is a part of an attribution or a header.
fn introduces(text: &str) -> bool {
    is_stamp(text) || shape::has_address(text) || says_wrote(text) || shape::field(text).is_some()
}

fn starts_history(line: &Line) -> bool {
    // Apple puts the attribution inside the quote.
    let is_attributed = unmarked(line).next().is_some_and(|first| is_stamp(first) || says_wrote(first));
    let is_ours = || unmarked(line).any(|text| is_masthead(text) || text.contains(frame::COLOPHON));
    line.cut == Some(Cut::History) || line.voice == Voice::Header || is_attributed || is_ours()
}

/// Quotes that nothing attributes. In a reply with no other history they are cuttings from the mail that it answers,
/// unless the sender announces them or wrote nothing else.
fn own_quotes(lines: &[Line], are_no_cuttings: bool) -> Vec<&str> {
    let mut is_announced = !lines.iter().any(Line::is_written);
    let mut found = Vec::new();
    for line in lines {
        if line.is_written() {
            is_announced = line.text.ends_with([':', '：']);
        } else if are_no_cuttings || is_announced {
            found.extend(unmarked(line));
        }
    }
    found
}

/// Outlook can put the sender's name, in brackets, before what they type into the mail that they answer.
fn comment<'l>(line: &'l Line, thread: &Thread) -> Option<&'l str> {
    let (name, text) = line.earlier.trim_start().strip_prefix('[')?.split_once(']')?;
    thread.is_sender_name(name).then_some(text.trim()).filter(|text| !text.is_empty())
}

/// What a quote of our mail holds above that mail's first line, from there to its last, and below that.
fn around_our_mail<'e, 't>(earlier: &'e [&'t str]) -> Option<[&'e [&'t str]; 3]> {
    let (above, ours) = earlier.split_at(earlier.iter().position(|text| is_masthead(text))?);
    // Our mail is then quoted in another, whose words these are.
    if above.iter().filter(|text| is_stamp(text)).count() > 1 {
        return None;
    }
    let above = above.rsplit(|text| introduces(text) || shape::banner(text).is_some()).next().unwrap_or_default();
    let end = ours.iter().rposition(|text| text.contains(frame::COLOPHON)).map_or(ours.len(), |last| last + 1);
    let (ours, below) = ours.split_at(end);
    Some([above, ours, below])
}

/// Our mail as it came back.
pub fn echo(lines: &[Line], thread: &Thread) -> Vec<String> {
    let earlier: Vec<&str> = lines.iter().flat_map(unmarked).collect();
    let Some([_, ours, _]) = around_our_mail(&earlier).filter(|_| !thread.is_forward) else { return Vec::new() };
    ours.iter().take(MOST_ECHOED_LINES).map(|line| line.replace(is_invisible, "")).collect()
}

/// The lines of `echo` that `sent` does not account for. Only letters and digits are compared, since clients wrap
/// lines and redraw lists and tables.
pub fn added(echo: &[String], sent: &str) -> Vec<String> {
    /// How many lines in a row may have been typed.
    const REACH: usize = 20;
    let sent = fold(sent);
    let folded: Vec<String> = echo.iter().map(|line| fold(line)).collect();
    let mut rest = &*sent;
    let mut found = Vec::new();
    for (index, (line, words)) in echo.iter().zip(&folded).enumerate() {
        if let Some(after) = rest.strip_prefix(words.as_str()) {
            rest = after;
            continue;
        }
        // An order may also be one of the mail's own examples. It was typed if the mail goes on from where it was.
        let interrupts = (index + 1..folded.len()).take(REACH).any(|next| goes_on_with(rest, &folded[next..]));
        match rest.split_once(words.as_str()) {
            Some((_, after)) if !interrupts => rest = after,
            None if !interrupts && sent.contains(words.as_str()) => {}
            _ => found.push(line.clone()),
        }
        if found.len() == MOST_LINES {
            break;
        }
    }
    found
}

/// One short line could match by chance, so the next is compared too.
fn goes_on_with(sent: &str, lines: &[String]) -> bool {
    const TELLING: usize = 12;
    match lines {
        [line, ..] if line.len() >= TELLING => sent.starts_with(line),
        [line, below @ ..] if !line.is_empty() => {
            let next = below.iter().find(|next| !next.is_empty()).map_or("", String::as_str);
            sent.strip_prefix(line).is_some_and(|rest| rest.starts_with(next))
        }
        _ => false,
    }
}
