//! Picks out the parts of a message that a mail client would show.
//!
//! mail-parser's own walk has no limits: it decodes every photograph, and messages enclosed in one another can
//! overflow the stack. So the tree is walked here, and an enclosed message is never opened.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use mail_parser::ContentType;
use mail_parser::decoders::quoted_printable::quoted_printable_decode_char;
use mail_parser::parsers::MessageStream;

use super::head::Head;
use super::limits::{DEEPEST_MIME, MOST_PARTS, Unreadable};
use super::plain::Flow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain(Flow),
    Html,
    TextFile,
    DeliveryStatus,
    /// Another message, or its headers.
    Enclosed,
    /// Any other file.
    File,
}

#[derive(Clone, Copy)]
enum Transfer {
    Base64,
    QuotedPrintable,
    Verbatim,
}

pub struct Part<'m> {
    pub role: Role,
    /// Still encoded.
    pub body: &'m [u8],
    /// With its character set, if it names one.
    pub media_type: String,
    pub file_name: Option<String>,
    pub content_id: Option<String>,
    transfer: Transfer,
    charset: &'static Encoding,
}

impl Part<'_> {
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self.transfer {
            Transfer::Base64 => base64(self.body),
            Transfer::QuotedPrintable => quoted_printable(self.body).into(),
            Transfer::Verbatim => self.body.into(),
        }
    }

    pub fn text(&self) -> String {
        self.charset.decode(&self.bytes()).0.into_owned()
    }

    pub fn is_body(&self) -> bool {
        matches!(self.role, Role::Plain(_) | Role::Html)
    }
}

/// Without any footer that a server added in plain text. Like a mail client, it shows what is not base64 as it stands.
fn base64(body: &[u8]) -> Cow<'_, [u8]> {
    let is_encoded =
        |line: &&[u8]| line.trim_ascii().iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
    let length = body.split_inclusive(|byte| *byte == b'\n').take_while(is_encoded).map(<[u8]>::len).sum();
    let (_, decoded) = MessageStream::new(body.get(..length).unwrap_or_default()).decode_base64_mime(b"");
    if decoded.is_empty() { body.trim_ascii().into() } else { decoded }
}

/// A stray `=` stands for itself, as RFC 2045 advises, where mail-parser would give up on the whole part.
fn quoted_printable(body: &[u8]) -> Vec<u8> {
    let mut pieces = body.strip_suffix(b"=").unwrap_or(body).split(|byte| *byte == b'=');
    let mut decoded = Vec::with_capacity(body.len());
    decoded.extend_from_slice(pieces.next().unwrap_or_default());
    for piece in pieces {
        let padding = piece.iter().take_while(|byte| b" \t\r".contains(byte)).count();
        let (byte, rest) = match (piece, piece.get(padding..)) {
            (_, Some([b'\n', rest @ ..])) => (None, rest),
            ([high, low, rest @ ..], _) if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (quoted_printable_decode_char(*high, *low), rest)
            }
            _ => (Some(b'='), piece),
        };
        decoded.extend(byte);
        decoded.extend_from_slice(rest);
    }
    decoded
}

pub fn parts<'m>(head: &Head, body: &'m [u8]) -> Result<Vec<Part<'m>>, Unreadable> {
    let mut parts = walk(head, body, 0, &mut 0)?;
    // Some clients give the message's own text a file name, and readers show it all the same.
    if !parts.iter().any(Part::is_body)
        && let Some(page) = parts.first_mut().filter(|part| part.media_type.starts_with("text/html"))
    {
        page.role = Role::Html;
    }
    Ok(parts)
}

fn walk<'m>(head: &Head, body: &'m [u8], depth: usize, seen: &mut usize) -> Result<Vec<Part<'m>>, Unreadable> {
    let multipart = head.content_type().filter(|kind| kind.ctype() == "multipart");
    let Some((kind, boundary)) = multipart.and_then(|kind| Some((kind, kind.attribute("boundary")?))) else {
        return Ok(vec![leaf(head, body)]);
    };
    if depth == DEEPEST_MIME {
        return Err(Unreadable::PartsTooDeep);
    }
    let mut children = Vec::new();
    for raw in between(body, boundary.as_bytes()) {
        *seen += 1;
        if *seen > MOST_PARTS {
            return Err(Unreadable::TooManyParts);
        }
        let (head, body) = Head::split(raw)?;
        children.push(walk(&head, body, depth + 1, seen)?);
    }
    if children.is_empty() {
        return Ok(vec![leaf(head, body)]);
    }
    if kind.subtype() == Some("alternative") {
        keep_one_body(&mut children);
    }
    Ok(children.into_iter().flatten().collect())
}

/// Keeps the HTML where there is any, since phones wreck the plain text.
fn keep_one_body(alternatives: &mut [Vec<Part>]) {
    let worth = |parts: &[Part]| {
        let bodies = parts.iter().filter(|part| part.is_body() && !part.body.trim_ascii().is_empty());
        bodies.map(|part| part.role == Role::Html).max()
    };
    let best = alternatives.iter().enumerate().max_by_key(|(_, parts)| worth(parts)).map(|(index, _)| index);
    for (index, parts) in alternatives.iter_mut().enumerate() {
        parts.retain(|part| !part.is_body() || Some(index) == best);
    }
}

/// What stands between the boundary lines. A message that was cut short ends its last part.
fn between<'m>(body: &'m [u8], boundary: &[u8]) -> impl Iterator<Item = &'m [u8]> {
    let (mut offset, mut start) = (0, None);
    let mut lines = body.split_inclusive(|byte| *byte == b'\n');
    std::iter::from_fn(move || {
        for line in lines.by_ref() {
            let end = offset;
            offset += line.len();
            let next = match line.strip_prefix(b"--").and_then(|rest| rest.trim_ascii_end().strip_prefix(boundary)) {
                Some(b"") => Some(offset),
                Some(b"--") => None,
                _ => continue,
            };
            if let Some(start) = std::mem::replace(&mut start, next) {
                // The line break before a boundary is the boundary's.
                let part = body.get(start..end)?;
                return part.strip_suffix(b"\r\n").or_else(|| part.strip_suffix(b"\n")).or(Some(part));
            }
        }
        body.get(start.take()?..)
    })
}

fn leaf<'m>(head: &Head, body: &'m [u8]) -> Part<'m> {
    let transfer = match head.first("Content-Transfer-Encoding") {
        Some(name) if name.eq_ignore_ascii_case("base64") => Transfer::Base64,
        Some(name) if name.eq_ignore_ascii_case("quoted-printable") => Transfer::QuotedPrintable,
        _ => Transfer::Verbatim,
    };
    let label = head.content_type().and_then(|kind| kind.attribute("charset"));
    // Scripts label UTF-8 as ASCII, which it includes.
    let label = label.filter(|label| !label.eq_ignore_ascii_case("us-ascii"));
    let charset = label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes())).unwrap_or(UTF_8);
    let (main, sub) = media_type(head);
    let media_type = match label {
        Some(_) if main == "text" => format!("{main}/{sub}; charset={}", charset.name().to_lowercase()),
        _ => format!("{main}/{sub}"),
    };
    let file_name = head.file_name().map(String::from);
    let content_id = head.content_id().map(String::from);
    Part { role: role(head), body, media_type, file_name, content_id, transfer, charset }
}

/// A multipart whose boundary never comes is all one text.
fn media_type<'h>(head: &'h Head) -> (&'h str, &'h str) {
    let kind = head.content_type().filter(|kind| kind.ctype() != "multipart");
    kind.map_or(("text", "plain"), |kind| (kind.ctype(), kind.subtype().unwrap_or("plain")))
}

fn role(head: &Head) -> Role {
    let kind = head.content_type();
    let name = head.file_name().unwrap_or_default().to_lowercase();
    match media_type(head) {
        ("message", "delivery-status" | "global-delivery-status") => Role::DeliveryStatus,
        ("message", _) | ("text", "rfc822-headers") => Role::Enclosed,
        _ if name.ends_with(".eml") => Role::Enclosed,
        ("text", "html") if !head.is_attached() => Role::Html,
        ("text", "plain") if !head.is_attached() => Role::Plain(kind.map_or(Flow::Fixed, flow)),
        ("text", "plain" | "markdown") => Role::TextFile,
        _ if name.ends_with(".txt") || name.ends_with(".md") => Role::TextFile,
        _ => Role::File,
    }
}

fn flow(kind: &ContentType) -> Flow {
    let says = |name, value: &str| kind.attribute(name).is_some_and(|given| given.eq_ignore_ascii_case(value));
    match (says("format", "flowed"), says("delsp", "yes")) {
        (false, _) => Flow::Fixed,
        (true, false) => Flow::Flowed,
        (true, true) => Flow::FlowedDeletingSpace,
    }
}
