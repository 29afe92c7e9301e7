//! Recognises the lines with which a client introduces earlier mail.

use super::page::{Line, Voice};
use super::shape::{self, has_address, has_date, has_mailbox, has_time};
use super::thread::Thread;
use crate::engine::grammar::fold;

/// A longer line is prose.
const LONGEST_ATTRIBUTION: usize = 400;
const MOST_FIELDS: usize = 12;

// Shape decides. These words only add weight where a client leaves out the address or the date.
const WROTE: &str = "wrote writes schrieb écrit escribió escreveu scritto schreef skrev kirjoitti napisał napsal \
    napísal írta yazdı scris escriure menulis viết έγραψε писал пишет написа 写道 寫道 書きました 작성 כתב كتب نوشت เขียน लिखा";
const FROM: &str = "from von de da van od fra fran lahettaja kimden felado dela dari tu от від απο מאת من از จาก \
    发件人 寄件者 寄件人 差出人 送信者";
const EARLIER_MAIL: &str = "originalmessage originalmail originalemail forwardedmessage replymessage \
    ursprunglichenachricht originalnachricht weitergeleitetenachricht messagedorigine messageoriginal messagetransfere \
    mensajeoriginal mensajereenviado mensagemoriginal mensagemencaminhada messaggiooriginale messaggioinoltrato \
    oorspronkelijkbericht doorgestuurdbericht исходноесообщение пересылаемоесообщение 原始邮件 转发的邮件";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// "On Tuesday, the GM wrote:", or "----- Original Message -----".
    Attribution,
    /// From, Date, Subject and so on.
    Header,
}

#[derive(Clone, Copy)]
pub struct Opening {
    pub kind: Kind,
    /// In lines.
    pub length: usize,
}

/// The opening that `lines` starts with, if any.
pub fn at_start(lines: &[Line], after_rule: bool, thread: &Thread) -> Option<Opening> {
    let marked = lines.first()?.voice == Voice::Header;
    let first = lines.first().filter(|line| line.is_written() || marked)?;
    if marked || is_run_together(&first.text) || is_letterhead(lines, thread) {
        return Some(Opening { kind: Kind::Header, length: 1 });
    }
    let header = header(lines, after_rule, thread).map(|length| Opening { kind: Kind::Header, length });
    header.or_else(|| match shape::banner(&first.text) {
        Some(words) => banner(words, lines),
        None => {
            let is_whole = || says_all(&first.text) || thread.follows && is_stamp_and_name(&first.text);
            let length = attribution(lines).or_else(|| scattered(lines)).or_else(|| is_whole().then_some(1))?;
            Some(Opening { kind: Kind::Attribution, length })
        }
    })
}

pub fn says_wrote(text: &str) -> bool {
    let text = text.to_lowercase();
    WROTE.split(' ').any(|verb| text.contains(verb))
}

fn ends_in_wrote(text: &str) -> bool {
    text.trim_end_matches([':', ' ']).rsplit_once(' ').is_some_and(|(_, last)| says_wrote(last))
}

fn names_earlier_mail(words: &str) -> bool {
    let words = fold(words);
    let words = ["begin", "startof"].iter().find_map(|start| words.strip_prefix(start)).unwrap_or(&words);
    EARLIER_MAIL
        .split(' ')
        .any(|name| words.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with("from")))
}

/// Whether it says two of who, when and "wrote", as a heading such as "Orders for 3 March 2026:" does not.
fn attributes(text: &str) -> bool {
    match (has_address(text), has_date(text)) {
        (true, true) => has_mailbox(text) || has_time(text) || says_wrote(text),
        (true, false) => says_wrote(text) || has_mailbox(text) && has_time(text),
        (false, true) => has_time(text) && says_wrote(text) || ends_in_wrote(text),
        (false, false) => has_time(text) && ends_in_wrote(text),
    }
}

/// Who, when and "wrote" need no colon after them, and the earlier mail may start on the same line.
fn says_all(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(LONGEST_ATTRIBUTION)];
    has_mailbox(text) && has_date(text) && has_time(text) && says_wrote(text)
}

/// "2027-01-06 08:15 GMT+01:00 NAME". The zone tells it from a date in a story.
fn is_stamp_and_name(text: &str) -> bool {
    const MOST_WORDS: usize = 5;
    let is_offset = |word: &str| {
        let offset = word.trim_start_matches("GMT").trim_start_matches("UTC").strip_prefix(['+', '-']);
        offset.is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
    };
    if text.len() > LONGEST_ATTRIBUTION || !text.contains(['+', '-']) {
        return false;
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    let Some((stamp, name)) = words.iter().position(|word| is_offset(word)).map(|zone| words.split_at(zone + 1)) else {
        return false;
    };
    let stamp = stamp.join(" ");
    let is_name = (1..=MOST_WORDS).contains(&name.len()) && !text.ends_with(['.', '!', '?']);
    is_name && has_date(&stamp) && has_time(&stamp)
}

/// The length of an attribution that was made from HTML, with a line to each piece of the address, and blank ones.
fn scattered(lines: &[Line]) -> Option<usize> {
    const MOST_PIECES: usize = 7;
    let first = &lines.first()?.text;
    if first.len() > LONGEST_ATTRIBUTION || !has_date(first) || !has_time(first) {
        return None;
    }
    for (index, line) in lines.iter().enumerate().skip(1).take(MOST_PIECES) {
        // The bracket that closes the address looks like a quote mark.
        let mut pieces = line.text.lines().chain(line.earlier.trim_start().lines());
        let piece = pieces.next().unwrap_or_default().trim();
        let last_words = piece.rsplit('>').next().unwrap_or_default();
        if piece.ends_with(':') && last_words.split_whitespace().count() == 1 && says_wrote(last_words) {
            let quote_follows = pieces.next().is_some();
            return Some(index + usize::from(!quote_follows));
        }
        if piece.contains(char::is_alphanumeric) && !has_address(piece) {
            return None;
        }
    }
    None
}

/// Lotus Notes heads earlier mail with its writer, and the time alone on the next line.
fn is_letterhead(lines: &[Line], thread: &Thread) -> bool {
    const LONGEST_STAMP: usize = 40;
    let [first, rest @ ..] = lines else { return false };
    let is_stamp = |line: &Line| line.text.len() <= LONGEST_STAMP && has_date(&line.text) && has_time(&line.text);
    thread.is_anothers_mailbox(&first.text) && rest.iter().take(2).find(|line| !line.is_blank()).is_some_and(is_stamp)
}

/// The length of an attribution, which may be wrapped over three lines.
fn attribution(lines: &[Line]) -> Option<usize> {
    const SHORTEST_WRAPPED: usize = 35;
    let mut text = String::new();
    for (length, line) in (1..=3).zip(lines.iter().take_while(|line| line.is_written())) {
        if line.text.len() > LONGEST_ATTRIBUTION {
            return None;
        }
        text.push_str(&line.text);
        if text.trim_end_matches('*').ends_with([':', '：']) || shape::banner(&text).is_some() {
            // What stands above a whole attribution is not its first half.
            let stands_alone = length > 1 && has_date(&line.text) && attributes(&line.text);
            return (!stands_alone && (attributes(&text) || names_earlier_mail(&text))).then_some(length);
        }
        // Only a line that already names the day or the writer is the first half of one, and not an order above it.
        if text.len() < SHORTEST_WRAPPED || !has_date(&text) && !has_address(&text) {
            return None;
        }
        text.push(' ');
    }
    None
}

/// A whole header on one line, as GroupWise writes it and as phones do in their plain text.
fn is_run_together(text: &str) -> bool {
    let dashed = text.trim_start().starts_with("--") && text.matches(": ").nth(2).is_some();
    dashed && has_mailbox(text) && has_date(text) && has_time(text) || shape::is_between_arrows(text)
}

fn banner(words: &str, lines: &[Line]) -> Option<Opening> {
    // Some clients write the fields below with no colons.
    let fields = lines.iter().skip(1).take(MOST_FIELDS).take_while(|line| line.is_written());
    let any = |test: fn(&str) -> bool| fields.clone().take(4).any(|line| test(&line.text));
    if any(has_mailbox) && any(|text| has_date(text) && has_time(text)) && attribution(lines.get(1..)?).is_none() {
        return Some(Opening { kind: Kind::Header, length: 1 + fields.count() });
    }
    let introduces = attributes(words) || has_mailbox(words) || names_earlier_mail(words) || ends_in_wrote(words);
    introduces.then_some(Opening { kind: Kind::Attribution, length: 1 })
}

/// The length of a block of fields that says enough of who and when. A player's own "Name:" and "Turn:" do not.
fn header(lines: &[Line], after_rule: bool, thread: &Thread) -> Option<usize> {
    const ENOUGH: usize = 4;
    let is_from = |label: &str| {
        let label = fold(label);
        FROM.split(' ').any(|from| from == label)
    };
    let (label, value) = shape::field(&lines.first()?.text)?;
    if !(after_rule || is_from(label) || has_address(value) || has_date(value) || thread.is_topic(value)) {
        return None;
    }
    let (mut fields, mut length) = (Vec::new(), 0);
    // A list of recipients may run on, and one blank or wrapped line may stand between two fields.
    for (index, line) in lines.iter().enumerate().take(MOST_FIELDS) {
        match shape::field(&line.text) {
            Some(field) => {
                fields.push(field);
                length = index + 1;
            }
            None if index == length && has_address(&line.text) => length += 1,
            None if index > length || !line.is_written() && !line.is_blank() => break,
            None => {}
        }
    }
    let any = |test: fn(&str) -> bool| fields.iter().any(|(_, value)| test(value));
    let from = fields.iter().any(|(label, _)| is_from(label));
    let stamped = any(|value| has_date(value) && has_time(value));
    let topical = fields.iter().any(|(_, value)| thread.is_topic(value));
    let count = |signs: &[bool]| signs.iter().filter(|sign| **sign).count();
    // Windows Mail gives names alone, and no subject.
    let is_mails =
        |(label, value): &(&str, &str)| fold(label) == "sent" || !is_from(label) && thread.is_sender_name(value);
    let is_delivered = stamped && fields.iter().any(is_mails);
    let weight = count(&[from, after_rule, fields.len() > 3, any(has_address), any(has_mailbox), is_delivered])
        + 2 * count(&[stamped, topical]);
    let set_off = any(has_date) || any(has_time) || topical || after_rule && from;
    (fields.len() > 1 && set_off && weight >= ENOUGH).then_some(length)
}
