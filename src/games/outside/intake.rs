//! Finds an engine's orders among what someone wrote. Turnpost reads nothing inside them.

use super::Engine;
use super::manifest::Pattern;
use crate::engine::enclosure::LARGEST_FILE;
use crate::engine::enclosure::{self, EDGE, amount};
use crate::engine::grammar::{Attempt, Reading};
use crate::engine::{Authorship, Enclosure, Intake, Sealed, Typed};

pub const ORDERS: &str = "orders.txt";
/// In bytes of text, in one message.
const LARGEST_ORDERS: usize = 2 << 20;
/// Shorter orders are filed as text, which receipts and `status` show. Longer ones are filed as a file.
const LONGEST_SHOWN: usize = 2000;
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// Whether a mark stands for written orders, and not for an accepted file.
pub fn is_text(file: &Enclosure) -> bool {
    file.name == ORDERS
}

/// With LF after every line, and without what only a mail program puts in.
fn plain(text: &str) -> String {
    let line = |line: &str| line.replace(EDGE, "").replace(NO_BREAK_SPACES, " ") + "\n";
    text.lines().flat_map(|line| line.split('\r')).map(line).collect()
}

fn matches(pattern: Option<&Pattern>, line: &str) -> bool {
    pattern.is_some_and(|pattern| pattern.0.is_match(&line.replace(NO_BREAK_SPACES, " ")))
}

impl Engine {
    fn begins(&self, line: &Typed) -> bool {
        matches(self.manifest.engine.begin.as_ref(), line.text.trim_start())
    }

    fn ends(&self, line: &str) -> bool {
        matches(self.manifest.engine.end.as_ref().map(|end| end.get_ref()), line)
    }

    /// A further sentence for players, if orders have markers. Only the example can show them.
    pub(super) fn markers(&self) -> String {
        let mut lines = self.example().unwrap_or_default().trim().lines();
        match (lines.next(), lines.next_back().filter(|last| self.ends(last))) {
            _ if !self.has_markers() => String::new(),
            (Some(first), Some(last)) => format!(" They start with a line like '{first}', and end with '{last}'."),
            (Some(first), None) => format!(" They start with a line like '{first}'."),
            (None, _) => " They must start and end with the lines that the game's rules give.".into(),
        }
    }

    /// Whether written orders stop short of their last marker.
    pub(super) fn is_unfinished(&self, text: &str) -> bool {
        self.manifest.engine.end.is_some()
            && !self.ends(text.trim_end().lines().last().unwrap_or_default().trim_start())
    }

    /// How many lines the orders that open `lines` take, if their last marker comes.
    fn length_of_block(&self, lines: &[Typed]) -> Option<usize> {
        let [first, rest @ ..] = lines else { return None };
        let is_indented = first.text.starts_with(char::is_whitespace);
        // Past this, a marker would be that of earlier mail's orders.
        let mut within = rest.iter().take_while(|line| line.authorship != Authorship::Earlier || !self.begins(line));
        within
            .position(|line| self.ends(if is_indented { line.text.trim_start() } else { &line.text }))
            .map(|at| at + 2)
    }

    /// The command that a line outside the markers stands for.
    fn alias(&self, line: &str) -> Option<&String> {
        let mut aliases = self.manifest.engine.aliases.iter();
        aliases.find(|(_, pattern)| matches(Some(pattern), line.trim_start())).map(|(command, _)| command)
    }

    pub(super) fn read_orders(&self, lines: &[String]) -> Reading {
        let lines = self.seal(&Typed::own(lines.iter().map(String::as_str))).lines;
        let (marks, mut rest): (Vec<String>, Vec<String>) = lines.into_iter().partition(|line| line.starts_with(EDGE));
        let mut files: Vec<Enclosure> = marks.iter().flat_map(|mark| enclosure::all_in(mark)).collect();
        if !self.has_markers() && !files.iter().any(is_text) {
            let text = std::mem::take(&mut rest).join("\n");
            if !text.trim().is_empty() {
                files.splice(..0, enclosure::all_in(&self.seal_text(text.trim_matches('\n'))));
            }
        }
        rest.retain(|line| !line.trim().is_empty());
        let orders: Result<Vec<String>, String> = files.iter().map(|file| self.as_filed(file)).collect();
        let attempts = match orders {
            Ok(orders) => orders.into_iter().map(|order| Attempt::new(order.clone(), Ok(order))).collect(),
            Err(why) => vec![Attempt::new(enclosure::below("", &files), Err(why))],
        };
        Reading { attempts, ignored: rest }
    }

    fn as_filed(&self, file: &Enclosure) -> Result<String, String> {
        let largest = if is_text(file) { LARGEST_ORDERS } else { LARGEST_FILE };
        if file.size > largest {
            return Err(format!("These orders are {}, and the limit is {}.", amount(file.size), amount(largest)));
        }
        if !is_text(file) || file.size > LONGEST_SHOWN {
            return Ok(file.mark());
        }
        let text = String::from_utf8_lossy(&self.file(&file.hash)?).into_owned();
        Ok(text.strip_suffix('\n').unwrap_or(&text).into())
    }
}

impl Intake for Engine {
    fn has_markers(&self) -> bool {
        self.manifest.engine.begin.is_some()
    }

    fn seal(&self, mut typed: &[Typed]) -> Sealed {
        let mut sealed = Sealed::default();
        let mut place_of_mark = None;
        // Where the lines below the last alias start, while its text may still be running.
        let mut below_alias = None;
        // Looking only once keeps the time in line with the message's length.
        let mut may_end = true;
        // A sign-off between markers, as of an article, does not end the message.
        let is_signed = !typed.iter().any(|line| line.authorship == Authorship::Signature && self.ends(&line.text));
        while let [line, ..] = typed {
            let mut taken = 1;
            if line.authorship != Authorship::Earlier && self.begins(line) {
                let length = if may_end { self.length_of_block(typed) } else { None };
                may_end = length.is_some();
                taken = length.unwrap_or_else(|| length_of_own_text(typed));
                sealed.orders.extend(typed[..taken].iter().flat_map(|line| [&*line.text, "\n"]));
                place_of_mark.get_or_insert(sealed.lines.len());
            } else if line.authorship == Authorship::Earlier || line.authorship == Authorship::Signature && is_signed {
                sealed.lines.extend(sealed.lines.last().is_some_and(|last| !last.is_empty()).then(String::new));
            } else if let Some(command) = self.alias(&line.text) {
                sealed.lines.push(command.clone());
                sealed.commands.push(command.clone());
                below_alias = Some(sealed.lines.len());
            } else if let Some(start) = below_alias.take_if(|_| self.ends(line.text.trim_start())) {
                // Turnpost's `end` closes a text. After a command that has none, it would stop the reading.
                if sealed.lines[start..].iter().any(|line| !line.trim().is_empty()) {
                    sealed.lines.push("end".into());
                    sealed.commands.extend_from_slice(&sealed.lines[start..]);
                }
            } else {
                sealed.lines.push(line.text.clone());
            }
            typed = &typed[taken..];
        }
        if let Some(place) = place_of_mark {
            sealed.lines.insert(place, self.seal_text(&sealed.orders));
        }
        sealed
    }

    fn seal_text(&self, text: &str) -> String {
        self.depot.put(ORDERS, plain(text).into_bytes().into()).mark()
    }

    fn seal_file(&self, name: &str, bytes: &[u8]) -> Option<String> {
        let is_accepted = self.manifest.engine.accept.iter().any(|glob| glob.0.is_match(name));
        is_accepted.then(|| match enclosure::safe_name(name) == ORDERS {
            true => self.seal_text(&encoding_rs::UTF_8.decode(bytes).0),
            false => self.depot.put(name, bytes.into()).mark(),
        })
    }
}

/// Up to the last written line above any quote or signature.
fn length_of_own_text(lines: &[Typed]) -> usize {
    let own = lines.iter().skip(1).take_while(|line| line.authorship == lines[0].authorship).count() + 1;
    lines[..own].iter().rposition(|line| !line.text.trim().is_empty()).map_or(1, |last| last + 1)
}
