//! What a bounce says: whose address failed, which mail did, and why.

use super::head::{Head, addresses_in};
use super::mime::{Part, Role};
use super::{html, page::Page};
use crate::engine::grammar::fold;
use crate::letter::{Address, Failure, Incoming, MessageId, frame};

/// A notice names the failure near its top; the rest is a copy of our own mail.
const NOTICE_LINES: usize = 500;
const REASON_LINES: usize = 8;
const LONGEST_REASON: usize = 400;

/// What a delivery report says of one recipient.
struct Status {
    recipients: Vec<Address>,
    failed: bool,
    code: Option<String>,
    diagnosis: Option<String>,
}

/// Whether the delivery report, if there is one, says that any recipient failed.
pub fn reports_failure(parts: &[Part]) -> Option<bool> {
    statuses(parts).iter().map(|status| status.failed).max()
}

pub fn trace(head: &Head, parts: &[Part], letter: &mut Incoming) {
    let failed: Vec<Status> = statuses(parts).into_iter().filter(|status| status.failed).collect();
    let reported = failed.iter().flat_map(|status| status.recipients.iter().cloned());
    letter.bounced = reported.chain(head.all("X-Failed-Recipients").flat_map(addresses_in)).collect();
    if letter.bounced.is_empty() {
        letter.bounced.extend(address_in_prose(head, parts));
    }
    letter.bounced.sort();
    letter.bounced.dedup();
    letter.failure = failure(failed.first(), parts, &letter.bounced);

    let text = notice(parts, |role| !matches!(role, Role::DeliveryStatus | Role::File));
    let ids = text.iter().filter_map(|line| field(line, "Message-ID").or_else(|| field(line, "References")));
    let ids = ids.flat_map(str::split_whitespace).filter_map(|id| MessageId::parse(id.trim_matches(['<', '>'])));
    letter.references.splice(..0, ids.take(NOTICE_LINES));
    letter.references.dedup();
}

/// The first address in the notice that is neither its sender's nor its reader's.
pub fn address_in_prose(head: &Head, parts: &[Part]) -> Option<Address> {
    let letter = head.letter();
    let is_own = |address: &Address| letter.recipients.iter().chain(&letter.from).any(|own| address.reaches(own));
    let text = notice(parts, |role| !matches!(role, Role::DeliveryStatus | Role::File));
    let prose = text.iter().take_while(|line| field(line, "Message-ID").is_none());
    prose.flat_map(|line| addresses_in(line)).find(|address| !is_own(address))
}

/// Whether a line of the text starts as a mail server's refusal does.
pub fn quotes_server(parts: &[Part]) -> bool {
    let mut first_words = own_words(parts).into_iter().filter_map(|line| line.split(' ').next().map(String::from));
    first_words.any(|word| enhanced_code(&word).or_else(|| reply_code(&word)).is_some())
}

fn failure(status: Option<&Status>, parts: &[Part], bounced: &[Address]) -> Failure {
    let said = status.and_then(|status| status.diagnosis.clone()).unwrap_or_else(|| reason_in_prose(parts, bounced));
    let words = said.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let reason: String = words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_REASON).collect();
    // Many reports say only 5.0.0, and leave the real code to the other server's words.
    let reported = status.and_then(|status| status.code.clone());
    let precise = reported.clone().filter(|code| !code.ends_with(".0.0"));
    let status = precise.or_else(|| enhanced_code(&reason)).or(reported).or_else(|| reply_code(&reason));
    Failure { reason, status }
}

/// The paragraph that holds a server's reply, or else the one that names the address, or else the first.
fn reason_in_prose(parts: &[Part], bounced: &[Address]) -> String {
    let text = own_words(parts);
    let has_code = |line: &String| enhanced_code(line).or_else(|| reply_code(line)).is_some();
    let is_bounced = |line: &String| addresses_in(line).any(|address| bounced.contains(&address));
    let start = text.iter().position(has_code).or_else(|| text.iter().position(is_bounced)).unwrap_or(0);
    let mut paragraphs = text[start..].split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
    let mut lines = paragraphs.next().unwrap_or_default().to_vec();
    // The address may stand alone, above its reason.
    if matches!(&lines[..], [only] if only.split_whitespace().count() == 1 || only.trim_end().ends_with(':')) {
        lines.extend_from_slice(paragraphs.next().unwrap_or_default());
    }
    lines.truncate(REASON_LINES);
    lines.join(" ")
}

/// The notice without its copy of our mail, which may be a player's secret.
fn own_words(parts: &[Part]) -> Vec<String> {
    let mut text = notice(parts, |role| matches!(role, Role::Plain(_)));
    if let Some(part) = parts.iter().find(|part| part.role == Role::Html) {
        let mut page = Page::holding(NOTICE_LINES);
        // What was laid out before a limit was reached will do.
        html::write(&part.text(), &mut page).ok();
        text.splice(..0, page.own());
    }
    let starts_copy = |line: &String| {
        let is_header = ["Received", "Return-Path", "Message-ID", "MIME-Version"].map(|name| field(line, name));
        is_header.iter().any(Option::is_some) || frame::is_masthead(line.trim_start_matches(['>', ' ']))
    };
    text.truncate(text.iter().position(starts_copy).unwrap_or(text.len()));
    text.retain(|line| field(line, "Subject").is_none());
    text
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "-#()[]:;,<>'\"".contains(c)).map(|word| word.trim_end_matches('.'))
}

/// Such as 5.2.2 (RFC 3463).
fn enhanced_code(text: &str) -> Option<String> {
    let is_detail = |digits: &str| digits.len() <= 3 && digits.parse::<u16>().is_ok();
    let is_code = |word: &&str| matches!(word.split('.').collect::<Vec<_>>()[..], ["4" | "5", subject, detail] if is_detail(subject) && is_detail(detail));
    numbers(text).find(is_code).map(String::from)
}

/// Such as 552 (RFC 5321).
fn reply_code(text: &str) -> Option<String> {
    numbers(text).find(|word| matches!(word.as_bytes(), [b'4' | b'5', b'0'..=b'7', b'0'..=b'9'])).map(String::from)
}

/// The value of a line that is the header `name`.
fn field<'t>(line: &'t str, name: &str) -> Option<&'t str> {
    line.split_once(':').filter(|(label, _)| label.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

fn statuses(parts: &[Part]) -> Vec<Status> {
    let text = notice(parts, |role| role == Role::DeliveryStatus);
    let status = |block: &[String]| {
        let values = |name| block.iter().filter_map(move |line| field(line, name));
        let recipients = values("Original-Recipient").chain(values("Final-Recipient")).flat_map(addresses_in);
        Some(Status {
            failed: fold(values("Action").next()?).starts_with("fail"),
            recipients: recipients.collect(),
            code: values("Status").find_map(enhanced_code),
            diagnosis: diagnosis(block),
        })
    };
    text.split(|line| line.trim().is_empty()).filter_map(status).collect()
}

/// Diagnostic-Code with the lines that it runs on to, and without the name of its protocol.
fn diagnosis(block: &[String]) -> Option<String> {
    let mut lines = block.iter().skip_while(|line| field(line, "Diagnostic-Code").is_none());
    let first = field(lines.next()?, "Diagnostic-Code")?;
    let first = first.split_once(';').filter(|(kind, _)| !kind.trim().contains(' ')).map_or(first, |(_, text)| text);
    let more = lines.map(String::as_str).take_while(|line| line.starts_with([' ', '\t', '4', '5']));
    let text = [first].into_iter().chain(more).collect::<Vec<_>>().join(" ");
    Some(text).filter(|text| text.contains(char::is_alphabetic))
}

fn notice(parts: &[Part], wanted: impl Fn(Role) -> bool) -> Vec<String> {
    let top = |part: &Part| part.text().lines().take(NOTICE_LINES).map(String::from).collect::<Vec<_>>();
    parts.iter().filter(|part| wanted(part.role)).flat_map(top).collect()
}
