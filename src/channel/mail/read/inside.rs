//! Finds what the sender seems to have typed inside a quote. It never counts, but they should hear that it does not.

use std::collections::HashSet;

use super::opening::says_wrote;
use super::page::{Cut, Line, Voice};
use super::shape;
use super::thread::Thread;
use crate::engine::grammar::is_invisible;
use crate::letter::frame;

const MOST_LINES: usize = 200;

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
    found.extend(around_our_mail(&earlier));
    found.into_iter().take(MOST_LINES).map(|line| line.replace(is_invisible, "")).collect()
}

/// The written lines of a quote, without their marks.
fn unmarked(line: &Line) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| c.is_whitespace() || is_invisible(c) || ">＞|│".contains(c);
    line.earlier.lines().map(move |text| text.trim_start_matches(is_mark).trim_end()).filter(|text| !text.is_empty())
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
    let is_ours = || unmarked(line).any(|text| frame::is_masthead(text) || text.contains(frame::COLOPHON));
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

/// What a quote of our mail holds above its first line and below its last.
fn around_our_mail<'t>(earlier: &[&'t str]) -> Vec<&'t str> {
    let is_masthead = |text: &&str| frame::is_masthead(text.trim_start_matches(|c: char| !c.is_alphanumeric()));
    let Some(start) = earlier.iter().position(is_masthead) else { return Vec::new() };
    let (above, ours) = earlier.split_at(start);
    // Our mail is then quoted in another, whose words these are.
    if above.iter().filter(|text| is_stamp(text)).count() > 1 {
        return Vec::new();
    }
    let above = above.rsplit(|text| introduces(text) || shape::banner(text).is_some()).next().unwrap_or_default();
    let end = ours.iter().rposition(|text| text.contains(frame::COLOPHON)).map_or(ours.len(), |last| last + 1);
    above.iter().chain(&ours[end..]).copied().collect()
}
