//! Letters that may not say what their writer meant. They are held, since a letter cannot be taken back.

use super::text::{is_blank, is_in, split_verb, words_of};
use super::{Context, Instruction, Voice};
use crate::engine::grammar::{fold, tidy};

/// A line that stops at one of these runs on into the next.
const DANGLING: &str = "to will would could should might may can must shall both us you we i lets and or then not \
    dont wont cant if please just also ill well id youll";

#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// It may be meant for other readers than the letter names.
    Reader,
    /// These lines stood in it with no `end` above them, and may be the writer's own orders. They are cut from its text.
    Orders { written: Vec<String>, orders: Vec<String> },
}

/// Whether a line is an order as one would type it for the game, and not a sentence about one.
pub fn is_bare_order(line: &str, context: &Context) -> bool {
    const LONGEST_SLIP: usize = 3;
    let tidied = tidy(line);
    if context.voice == Voice::Gm && Instruction::resembles(line) {
        return true;
    }
    let starts_with_verb = context.rules.grammar().has_verb(&split_verb(&tidied).0);
    if tidied.ends_with('?') || !starts_with_verb && words_of(&tidied).len() > LONGEST_SLIP {
        return false;
    }
    let attempts = context.read(&[line.into()]).attempts;
    let is_slip = words_of(&tidied).len() <= LONGEST_SLIP && attempts.iter().any(|it| !it.suggestions.is_empty());
    starts_with_verb && attempts.iter().any(|attempt| attempt.order.is_ok()) || is_slip
}

/// The text without the lines that may be orders, and the doubt about those.
pub fn about_orders(text: &str, is_reply: bool, context: &Context) -> Option<(String, Doubt)> {
    if context.rules.is_verbatim() && context.voice != Voice::Gm {
        return None;
    }
    let lines: Vec<&str> = text.split('\n').collect();
    let mut is_order = vec![false; lines.len()];
    let mut start = 0;
    for paragraph in lines.split(|line| is_blank(line)) {
        let stands_apart = start > 1 && paragraph.len() > 1 || is_reply && paragraph.len() == said(&lines);
        // What follows the opening on its own line is surely the letter's.
        let first = usize::from(start == 0 && !is_reply);
        for at in orders_in(paragraph, first, stands_apart, context) {
            is_order[start + at] = true;
        }
        start += paragraph.len() + 1;
    }
    let those = |wanted: bool| lines.iter().zip(&is_order).filter(move |(_, is)| **is == wanted).map(|(line, _)| *line);
    let written: Vec<String> = those(true).map(String::from).collect();
    if written.is_empty() {
        return None;
    }
    let orders = written.iter().flat_map(|line| likeliest(line, context)).collect();
    Some((those(false).collect::<Vec<_>>().join("\n"), Doubt::Orders { written, orders }))
}

fn said(lines: &[&str]) -> usize {
    lines.iter().filter(|line| !is_blank(line)).count()
}

/// Where in a paragraph the writer's own orders may stand.
fn orders_in(paragraph: &[&str], first: usize, stands_apart: bool, context: &Context) -> Vec<usize> {
    const SENTENCE: usize = 4;
    let is_any_order =
        |line: &&str| !context.rules.is_verbatim() && !context.read(&[(*line).into()]).orders().is_empty();
    if stands_apart && paragraph.iter().all(is_any_order) {
        return (0..paragraph.len()).collect();
    }
    let mut found: Vec<usize> = Vec::new();
    let mut is_talk = false;
    for (at, line) in paragraph.iter().enumerate() {
        let is_marker = !found.is_empty() && is_in("ready add", &fold(line)) || is_in("ready pass", line.trim());
        if at >= first && !is_talk && (is_marker || is_bare_order(line, context)) {
            found.push(at);
        } else if !(is_talk && is_bare_order(line, context)) {
            is_talk = leads_on(line);
            // One order, with the letter going on around it, is being talked about.
            if found.len() == 1 && found[0] > first && words_of(line).len() >= SENTENCE {
                found.clear();
            }
        }
    }
    found
}

/// Whether the next line finishes this one's sentence, as after "I suggest that you".
fn leads_on(line: &str) -> bool {
    let words = words_of(line);
    let heads_orders = words.iter().any(|word| is_in("order orders moves actions", word));
    let dangles =
        line.trim_end().ends_with(char::is_alphanumeric) && words.last().is_some_and(|it| is_in(DANGLING, it));
    let thanks = words.len() >= 2 && words[words.len() - 2..] == ["thank", "you"];
    dangles && !thanks || line.trim_end().ends_with(':') && !heads_orders
}

/// What would be filed for a line.
fn likeliest(line: &str, context: &Context) -> Vec<String> {
    if is_in("ready pass add", &fold(line)) {
        return vec![fold(line)];
    }
    let attempts = context.read(&[line.into()]).attempts.into_iter().filter(|_| !context.rules.is_verbatim());
    attempts.flat_map(|attempt| attempt.order.map_or(attempt.suggestions, |order| vec![order])).collect()
}
