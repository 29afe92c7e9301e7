//! The headers of a message or of one of its parts, in the order written.

use std::sync::LazyLock;

use chrono::DateTime;
use mail_parser::{Addr, ContentType, Header, HeaderName, HeaderValue, MessageParser, MimeHeaders};

use super::limits::{LARGEST_HEAD, Unreadable};
use crate::engine::enclosure::EDGE;
use crate::letter::{Address, Incoming, MessageId};

const DELIVERY: [&str; 5] = ["Delivered-To", "X-Original-To", "Envelope-To", "X-Delivered-To", "X-Apparently-To"];
/// Enough of a thread to find the mail that is answered.
const MOST_REFERENCES: usize = 50;

/// Parses only what is used: trace headers are most of a message's head, and slow to parse.
static PARSER: LazyLock<MessageParser> =
    LazyLock::new(|| MessageParser::new().with_minimal_headers().with_message_ids());

pub struct Head<'m> {
    raw: &'m [u8],
    part: mail_parser::MessagePart<'m>,
}

impl<'m> Head<'m> {
    /// The headers, and the body that follows them.
    pub fn split(raw: &'m [u8]) -> Result<(Self, &'m [u8]), Unreadable> {
        let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw);
        let mut length = 0;
        for line in raw.split_inclusive(|byte| *byte == b'\n') {
            length += line.len();
            if matches!(line, b"\n" | b"\r\n") {
                break;
            }
        }
        let (raw, body) = raw.split_at_checked(length).unwrap_or((raw, &[]));
        if raw.len() > LARGEST_HEAD {
            return Err(Unreadable::HeadTooLarge);
        }
        let part = PARSER.parse_headers(raw).and_then(|message| message.parts.into_iter().next());
        Ok((Self { raw, part: part.unwrap_or_default() }, body))
    }

    pub fn is_empty(&self) -> bool {
        self.part.headers.is_empty()
    }

    /// Orders such as "Claim: Riga" look like headers too, so it takes one that only mail has.
    pub fn starts_mail(raw: &[u8]) -> bool {
        let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw);
        let name = raw.iter().take_while(|byte| byte.is_ascii_graphic() && **byte != b':').count();
        // An mbox file starts with a line of its own.
        let opens = raw.get(name) == Some(&b':') || raw.starts_with(b"From ");
        let Ok((head, _)) = Head::split(raw.get(..LARGEST_HEAD).unwrap_or(raw)) else { return false };
        opens
            && (head.all("From").any(|from| from.contains('@'))
                || ["From", "To", "Date", "Subject"].iter().all(|name| head.has(name))
                || ["Message-ID", "Received", "Return-Path", "Content-Type"].iter().any(|name| head.has(name)))
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Header<'m>> {
        self.part.headers.iter().filter(move |header| header.name().eq_ignore_ascii_case(name))
    }

    /// The raw value of each header of that name, the topmost first.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &'m str> {
        let raw = self.raw;
        self.named(name).map(move |header| {
            let value = raw.get(header.offset_start as usize..header.offset_end as usize).unwrap_or_default();
            value.utf8_chunks().next().map_or("", |chunk| chunk.valid().trim())
        })
    }

    pub fn first(&self, name: &str) -> Option<&'m str> {
        self.all(name).next()
    }

    pub fn has(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    pub fn content_type(&self) -> Option<&ContentType<'_>> {
        self.part.content_type()
    }

    /// Whether it is a file, and not a piece of the message's own text.
    pub fn is_attached(&self) -> bool {
        self.file_name().is_some() || self.part.content_disposition().is_some_and(ContentType::is_attachment)
    }

    pub fn file_name(&self) -> Option<&str> {
        self.part.attachment_name()
    }

    pub fn content_id(&self) -> Option<&'m str> {
        self.first("Content-ID").map(|id| id.trim_matches(['<', '>']))
    }

    pub fn subject(&self) -> &str {
        self.value(HeaderName::Subject).and_then(HeaderValue::as_text).unwrap_or_default()
    }

    pub fn sender_name(&self) -> &str {
        self.mailboxes("From").find_map(Addr::name).unwrap_or_default()
    }

    /// `None` if there are several, since a server may have vouched for another than the one that we would believe.
    fn sender(&self) -> Option<Address> {
        let single = self.named("From").count() == 1 && self.mailboxes("From").count() == 1;
        self.addresses("From").next().filter(|_| single)
    }

    fn value(&self, name: HeaderName) -> Option<&HeaderValue<'m>> {
        self.part.headers.iter().find(|header| header.name == name).map(|header| &header.value)
    }

    fn mailboxes(&self, name: &str) -> impl Iterator<Item = &Addr<'m>> {
        self.named(name).filter_map(|header| header.value.as_address()).flat_map(mail_parser::Address::iter)
    }

    fn addresses(&self, name: &str) -> impl Iterator<Item = Address> {
        self.mailboxes(name).filter_map(Addr::address).filter_map(mail_address)
    }

    fn ids(&self, name: HeaderName) -> impl Iterator<Item = MessageId> {
        let ids = self.value(name).and_then(HeaderValue::as_text_list).unwrap_or_default();
        ids.iter().rev().filter_map(|id| MessageId::parse(id))
    }

    /// All that the headers alone say.
    pub fn letter(&self) -> Incoming {
        let date = self.value(HeaderName::Date).and_then(HeaderValue::as_datetime).filter(|date| date.is_valid());
        let thread = self.ids(HeaderName::InReplyTo).chain(self.ids(HeaderName::References));
        let mut references: Vec<MessageId> = thread.take(MOST_REFERENCES).collect();
        references.dedup();
        let delivered_to = DELIVERY.iter().flat_map(|name| self.all(name));
        Incoming {
            from: self.sender(),
            recipients: self.addresses("To").chain(self.addresses("Cc")).collect(),
            delivered_to: delivered_to.filter_map(|value| addresses_in(value).next()).collect(),
            subject: self.subject().replace(|c: char| c.is_control() || c == EDGE, " "),
            written: date.and_then(|date| DateTime::from_timestamp(date.to_timestamp(), 0)),
            id: self.ids(HeaderName::MessageId).next(),
            references,
            ..Incoming::default()
        }
    }
}

/// Mail may never pass itself off as a forum account.
fn mail_address(text: &str) -> Option<Address> {
    text.parse().ok().filter(|address: &Address| address.forum_name().is_none())
}

/// The addresses that stand in a piece of text.
pub fn addresses_in(text: &str) -> impl Iterator<Item = Address> {
    let words = text.split(|c: char| c.is_whitespace() || "<>()[],;:\"".contains(c));
    words.filter(|word| word.contains('@')).filter_map(|word| mail_address(word.trim_end_matches('.')))
}
