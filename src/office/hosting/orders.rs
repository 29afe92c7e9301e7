//! Gets an engine's orders past the office unread. They are sealed as marks before a message is parsed.

use crate::engine::enclosure::{self, EDGE};
use crate::engine::grammar::fold;
use crate::engine::{Intake, Sealed, Typed};
use crate::games::outside;
use crate::letter::{Attachment, Incoming};
use crate::office::request::{Request, Unread, may_open_text, talk};
use crate::office::{Sent, Sitting};

/// Mail programs break lines at some column in this range.
const WRAPPED_AT: std::ops::RangeInclusive<usize> = 68..=80;
/// In bytes.
const LONGEST_IN_JOURNAL: usize = 20_000;

/// A message with marks in place of its orders.
pub struct Opened {
    pub letter: Incoming,
    /// What its sender should look at again.
    pub doubts: Vec<Unread>,
}

/// `longest` is the most characters that are parsed, and `is_to_someone` says that it answers a letter.
pub fn open(intake: &dyn Intake, original: &Incoming, longest: usize, is_to_someone: bool) -> Opened {
    let as_posted = Typed::own(original.lines.iter().map(String::as_str).filter(|_| original.typed.is_empty()));
    let sealed = intake.seal(if original.typed.is_empty() { &as_posted } else { &original.typed });
    let mut lines = sealed.lines;
    let mut doubts: Vec<Unread> = garbled(&sealed.orders).collect();
    let mut has_text = !sealed.orders.is_empty();
    let unmarked = if intake.has_markers() { String::new() } else { lines.join("\n") };
    // Without markers any text would pass for orders, so a file that comes with a letter is that letter's.
    let has_letter = is_to_someone || lines.iter().any(|line| may_open_text(line));
    if !original.typed.is_empty() && !has_letter || has_text {
        doubts.extend(wrapped(if has_text { &sealed.orders } else { &unmarked }));
    }
    if unmarked.chars().count() >= longest && !has_letter {
        lines = vec![intake.seal_text(&unmarked)];
        has_text = true;
    }
    let mut marks = Vec::new();
    let mut files = Vec::new();
    for file in &original.files {
        if let Some(mark) = intake.seal_file(&file.name, &file.bytes).filter(|_| !original.is_forward) {
            marks.push(mark);
            continue;
        }
        let may_be_orders = !has_text && !original.is_forward && (intake.has_markers() || !has_letter);
        match may_be_orders.then(|| in_file(intake, file)).flatten() {
            Some((found, orders)) => {
                has_text = !orders.is_empty();
                doubts.extend(garbled(&orders));
                marks.extend(found);
            }
            None => files.push(Attachment { lines: None, ..file.clone() }),
        }
    }
    if has_text && !marks.is_empty() && !intake.has_markers() {
        doubts.retain(|doubt| !matches!(doubt, Unread::Wrapped(_)));
    }
    // Nothing below `end` is read.
    let end = lines.iter().position(|line| intake.has_markers() && fold(line) == "end").unwrap_or(lines.len());
    lines.splice(end..end, marks);
    let blanks = lines.iter().take_while(|line| line.trim().is_empty()).count();
    lines.drain(..blanks);
    while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    Opened { letter: Incoming { lines, files, ..original.clone() }, doubts }
}

/// The lines that stand for an attached text, if it holds orders, and those orders.
fn in_file(intake: &dyn Intake, file: &Attachment) -> Option<(Vec<String>, String)> {
    let text = file.text()?;
    if !intake.has_markers() {
        let is_plain = file.media_type.starts_with("text/plain") || file.name.to_lowercase().ends_with(".txt");
        return (is_plain && !text.trim().is_empty()).then(|| (vec![intake.seal_text(&text)], text));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(EDGE, "");
    // The rest of such a file, as of a report that ends in a template, is not its sender's word.
    let Sealed { orders, mut commands, .. } = intake.seal(&Typed::own(text.lines()));
    commands.extend((!orders.is_empty()).then(|| intake.seal_text(&orders)));
    (!commands.is_empty()).then_some((commands, orders))
}

fn garbled(orders: &str) -> impl Iterator<Item = Unread> {
    orders.lines().filter(|line| line.contains(char::REPLACEMENT_CHARACTER)).map(|line| Unread::Garbled(line.into()))
}

/// The lines that a mail program seems to have broken, each with what would be its tail.
fn wrapped(orders: &str) -> Vec<Unread> {
    let lines: Vec<&str> = orders.lines().collect();
    let width = |line: &str| line.chars().count();
    let widest = lines.iter().filter(|line| line.trim().contains(' ')).map(|line| width(line)).max().unwrap_or(0);
    let is_broken = |line: &str, next: &str| {
        let first_word = next.split(' ').next().unwrap_or_default();
        let had_no_room = width(line) + 1 + width(first_word) > widest.max(*WRAPPED_AT.start());
        let is_in_quotes = line.matches('"').count() % 2 == 1;
        let runs_on = next.starts_with(char::is_alphanumeric) && !line.ends_with(['.', '!', '?', '"', '*']);
        had_no_room && !next.is_empty() && width(line) > WRAPPED_AT.start() / 2 && (is_in_quotes || runs_on)
    };
    let pairs = lines.windows(2).filter(|pair| widest <= *WRAPPED_AT.end() && is_broken(pair[0], pair[1]));
    pairs.map(|pair| Unread::Wrapped(format!("{} ↵ {}", pair[0].trim(), pair[1]))).collect()
}

/// Parses lines from any door, in which orders may still stand unsealed.
pub fn parse(
    sitting: &Sitting,
    intake: &dyn Intake,
    lines: &[String],
    parse: impl Fn(&[String]) -> Request,
) -> Request {
    let mut request = parse(&intake.seal(&Typed::own(lines.iter().map(String::as_str))).lines);
    if !intake.has_markers() && request.orders.reading.has_attempts() {
        set_aside_last_words(sitting, &mut request);
    }
    // Those of a message that was held come from the store, and must be kept anew.
    let depot = &sitting.office().host.depot;
    for file in request.lines.iter().flat_map(|line| enclosure::all_in(line)) {
        if let Ok(bytes) = depot.file(&file.hash) {
            request.enclosures.push(Sent::new(&file.name, &bytes));
            depot.put(&file.name, bytes);
        }
    }
    request
}

/// Without markers, a mere "thanks" must not replace a turn's orders, and `ready` below them is not one of them.
fn set_aside_last_words(sitting: &Sitting, request: &mut Request) {
    let orders = &mut request.orders;
    let lines = &mut orders.draft.lines;
    if let Some(last) = lines.iter().rposition(|line| !line.trim().is_empty() && !line.starts_with(EDGE))
        && fold(&lines[last]) == "ready"
    {
        request.headings.push(lines.remove(last));
        orders.draft.ready = Some(true);
        orders.reading = sitting.rules.read(&orders.draft.lines);
    }
    let lines = &mut orders.draft.lines;
    if lines.iter().all(|line| talk::is_only_courtesy(line)) {
        orders.reading.attempts.clear();
        orders.reading.ignored = lines.drain(..).filter(|line| !line.trim().is_empty()).collect();
    }
}

/// A message's lines for the journal, with short orders written out. Refused ones are kept nowhere else.
pub fn unsealed(sitting: &Sitting, lines: Vec<String>) -> Vec<String> {
    let text_of = |line: &str| {
        let file = enclosure::all_in(line).find(|file| outside::is_text(file) && file.size <= LONGEST_IN_JOURNAL)?;
        let bytes = sitting.office().host.depot.file(&file.hash).ok()?;
        Some(String::from_utf8_lossy(&bytes).lines().map(String::from).collect())
    };
    if sitting.is_hosted() {
        lines.into_iter().flat_map(|line| text_of(&line).unwrap_or(vec![line])).collect()
    } else {
        lines
    }
}
