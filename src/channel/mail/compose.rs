//! An envelope and a body, made into a mail.

use base64::Engine;
use mail_builder::MessageBuilder;
use mail_builder::headers::content_type::ContentType;
use mail_builder::headers::raw::Raw;
use mail_builder::headers::text::Text;
use mail_builder::headers::url::URL;
use mail_builder::mime::MimePart;

use super::calendar;
use crate::letter::{Address, Body, Envelope, File, Image, Kind, MessageId};

const SENDER_NAME: &str = "Turnpost";
/// In characters. Clients show less, and servers refuse a very long header.
const LONGEST_SUBJECT: usize = 200;
const BASE64_LINE: usize = 76;

/// The game's mailbox, as the sender of mail.
#[derive(Clone)]
pub struct Sender {
    pub address: Address,
    pub plus_addressing: bool,
}

impl Sender {
    pub fn compose(&self, envelope: &Envelope, body: &Body) -> Vec<u8> {
        let answers = envelope.in_reply_to.is_some() || matches!(envelope.kind, Kind::Receipt | Kind::Confirm);
        let mut mail = MessageBuilder::new()
            .from((SENDER_NAME, self.address.as_str()))
            .to(envelope.to.as_str())
            .subject(header_text(&envelope.subject))
            .date(envelope.date.timestamp())
            .message_id(envelope.id.as_str())
            .header("Auto-Submitted", Raw::new(if answers { "auto-replied" } else { "auto-generated" }))
            // Exchange ignores Auto-Submitted.
            .header("X-Auto-Response-Suppress", Raw::new("OOF, AutoReply"))
            .header("X-Turnpost-Game", Text::new(envelope.game.as_deref().unwrap_or("-")))
            .header("X-Turnpost-Step", Raw::new(envelope.step.unwrap_or(0).to_string()))
            .header("X-Turnpost-Kind", Raw::new(envelope.kind.as_str()));
        if let Some(key) = envelope.key.as_ref().filter(|_| self.plus_addressing) {
            mail = mail.reply_to((SENDER_NAME.to_owned(), String::from(self.address.tagged(key.expose()))));
        }
        if let Some(answered) = &envelope.in_reply_to {
            mail = mail.in_reply_to(answered.as_str());
        }
        let references = self.references(envelope);
        if !references.is_empty() {
            mail = mail.references(references);
        }
        if let Some(subject) = &envelope.unsubscribe {
            let link =
                format!("mailto:{}?subject={}", percent_encoded(self.address.as_str()), percent_encoded(subject));
            mail = mail.header("List-Unsubscribe", URL::new(link));
        }
        let mut bytes = Vec::new();
        mail.body(parts(body, calendar::part(envelope, self.address.domain()))).serialize(&mut bytes);
        bytes
    }

    /// The mail that is answered comes last, which is where clients look for the parent.
    fn references(&self, envelope: &Envelope) -> Vec<String> {
        let keyed = envelope.key.as_ref().map(|key| MessageId::keyed_reference(key, self.address.domain()));
        envelope.thread.iter().chain(&keyed).chain(&envelope.in_reply_to).map(|id| id.as_str().to_owned()).collect()
    }
}

/// One line of bounded length, in which nothing that was typed can pass for an encoded word (RFC 2047).
fn header_text(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    let line = match line.char_indices().nth(LONGEST_SUBJECT) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    };
    // Encoding it would not do: a reply's subject, or a careless client, decodes it a second time.
    line.replace("=?", "=\u{200b}?")
}

fn parts<'a>(body: &'a Body, calendar: Option<MimePart<'a>>) -> MimePart<'a> {
    let mut parts = vec![words(body)];
    parts.extend(body.files.iter().filter(|file| file.content_id.is_none()).map(file));
    parts.extend(calendar);
    if parts.len() == 1 { parts.remove(0) } else { MimePart::new("multipart/mixed", parts) }
}

/// The text, with the pictures that it shows.
fn words(body: &Body) -> MimePart<'_> {
    let text = MimePart::new("text/plain", body.text.as_str());
    if body.html.is_empty() {
        return text;
    }
    let mut rich = MimePart::new("text/html", body.html.as_str());
    let mut related: Vec<_> = body.images.iter().map(picture).collect();
    related.extend(body.files.iter().filter(|file| file.content_id.is_some()).map(file));
    if !related.is_empty() {
        related.insert(0, rich);
        rich = MimePart::new(ContentType::new("multipart/related").attribute("type", "text/html"), related);
    }
    MimePart::new("multipart/alternative", vec![text, rich])
}

/// Its type comes from its name, as on the sender's own disk.
fn file(file: &File) -> MimePart<'_> {
    let guess = mime_guess::from_path(&file.name).first_raw();
    // A part that claims to be a message or to have parts may not be in base64.
    let kind = guess.filter(|kind| !kind.starts_with("message/") && !kind.starts_with("multipart/"));
    // In base64 even if it is text, so that no server changes its line ends.
    let encoded = base64::engine::general_purpose::STANDARD.encode(&file.bytes);
    let lines: Vec<&[u8]> = encoded.as_bytes().chunks(BASE64_LINE).collect();
    let part =
        MimePart::new(kind.unwrap_or("application/octet-stream"), lines.join(&b"\r\n"[..])).transfer_encoding("base64");
    let disposition = |how| ContentType::new(how).attribute("filename", file.name.as_str());
    match &file.content_id {
        Some(id) => part.header("Content-Disposition", disposition("inline")).cid(id),
        None => part.header("Content-Disposition", disposition("attachment")),
    }
}

fn picture(image: &Image) -> MimePart<'_> {
    let disposition = ContentType::new("inline").attribute("filename", image.file_name.as_str());
    MimePart::new("image/png", image.png.as_slice()).header("Content-Disposition", disposition).cid(&image.content_id)
}

fn percent_encoded(text: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._@".contains(&byte);
    text.bytes().map(|byte| if plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

#[cfg(test)]
mod tests {
    use mail_parser::{Message, MessageParser, MimeHeaders};

    use super::*;
    use crate::letter::ReplyKey;

    fn receipt(key: &ReplyKey) -> Envelope {
        Envelope {
            to: "red@example.org".parse().unwrap(),
            kind: Kind::Receipt,
            game: Some("friday".into()),
            step: Some(3),
            subject: "Orders filed".into(),
            date: chrono::DateTime::UNIX_EPOCH,
            id: MessageId::keyed(key, "example.org"),
            key: Some(key.clone()),
            in_reply_to: MessageId::parse("theirs@example.org"),
            thread: None,
            deadline: None,
            unsubscribe: None,
        }
    }

    fn composed(envelope: &Envelope, body: &Body, plus_addressing: bool) -> Message<'static> {
        let bytes = Sender { address: "turns@example.org".parse().unwrap(), plus_addressing }.compose(envelope, body);
        assert!(bytes.is_ascii() && bytes.split(|byte| *byte == b'\n').all(|line| line.len() < 998));
        MessageParser::new().parse(&bytes).unwrap().into_owned()
    }

    #[test]
    fn a_private_mail_carries_its_key_three_ways_and_threads_under_the_players() {
        let key = ReplyKey::draw();
        let mail = composed(&receipt(&key), &Body::default(), true);
        let key = key.expose();
        let reply_to = mail.reply_to().unwrap().first().unwrap().address().unwrap();
        assert_eq!(reply_to, format!("turns+{key}@example.org"));
        assert_eq!(mail.message_id().unwrap(), format!("{key}@example.org"));
        assert_eq!(
            mail.references().as_text_list().unwrap(),
            [&format!("{key}.ref@example.org"), "theirs@example.org"]
        );
        assert_eq!(mail.header_raw("Auto-Submitted").unwrap().trim(), "auto-replied");
    }

    #[test]
    fn without_plus_addressing_replies_go_to_the_mailbox_itself() {
        assert!(composed(&receipt(&ReplyKey::draw()), &Body::default(), false).reply_to().is_none());
    }

    #[test]
    fn no_text_can_add_a_header() {
        let text = "x\r\nBcc: blue@example.org".to_owned();
        let (game, unsubscribe) = (Some(text.clone()), Some(text.clone()));
        let envelope = Envelope { subject: text, game, unsubscribe, ..receipt(&ReplyKey::draw()) };
        let mail = composed(&envelope, &Body::default(), true);
        assert!(mail.bcc().is_none());
        assert!(mail.header_raw("List-Unsubscribe").unwrap().contains("<mailto:turns@example.org?subject=x%0D%0ABcc"));
    }

    #[test]
    fn a_subject_is_short_and_what_was_typed_stays_text() {
        let subject = |typed: &str| {
            let envelope = Envelope { subject: typed.into(), ..receipt(&ReplyKey::draw()) };
            composed(&envelope, &Body::default(), true).subject().unwrap().replace('\u{200b}', "")
        };
        assert_eq!(subject("Turn 2: =?utf-8?B?WW91IGxvc3Q=?="), "Turn 2: =?utf-8?B?WW91IGxvc3Q=?=");
        assert_eq!(subject(&"ü".repeat(50_000)), "ü".repeat(LONGEST_SUBJECT) + "…");
    }

    #[test]
    fn files_arrive_byte_for_byte_under_their_names() {
        let contents: [(&str, &[u8]); 4] =
            [("Zürich; 1.csv", b"a\nb\r\n\xe9 "), ("old.eml", b"From: x\n\ny"), ("a.bin", &[0; 5000]), ("empty", b"")];
        let files = contents.map(|(name, bytes)| File { name: name.into(), bytes: bytes.into(), content_id: None });
        let body = Body { text: "Here.".into(), files: files.into(), ..Body::default() };
        let sender = Sender { address: "turns@example.org".parse().unwrap(), plus_addressing: true };
        let raw = String::from_utf8(sender.compose(&receipt(&ReplyKey::draw()), &body)).unwrap();
        let unmarked = raw.replace("Auto-Submitted:", "X:").replace("X-Turnpost-Kind:", "X:");
        let read = crate::channel::mail::read::read(unmarked.as_bytes(), None).unwrap().files;
        assert_eq!(read.iter().map(|file| (&*file.name, &*file.bytes)).collect::<Vec<_>>(), contents);
    }

    #[test]
    fn long_lines_and_pictures_arrive_whole() {
        let line = "Zürich ".repeat(300) + "end";
        let image = Image { content_id: "map@turnpost".into(), file_name: "map.png".into(), png: vec![137, 0, 255] };
        let html = "<img src=\"cid:map@turnpost\">".into();
        let body = Body { text: line.clone(), html, images: vec![image], files: Vec::new() };
        let mail = composed(&receipt(&ReplyKey::draw()), &body, true);
        assert_eq!(mail.body_text(0).unwrap(), line);
        let picture = mail.parts.iter().find(|part| part.content_id() == Some("map@turnpost")).unwrap();
        assert_eq!(picture.contents(), [137, 0, 255]);
    }
}
