//! Mail as a player's client reads and writes it.

use std::fs;
use std::path::{Path, PathBuf};

use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;
use mail_parser::{Address, MessageParser, MimeHeaders};

use super::address;

const CALENDAR: &str = "deadline.ics";

/// A mail that somebody received.
#[derive(Clone, Debug)]
pub struct Mail {
    pub file: PathBuf,
    pub to: String,
    pub subject: String,
    /// The plain part.
    pub text: String,
    /// All of it, as it is in the file.
    pub raw: String,
    reply_to: String,
}

impl Mail {
    /// Oldest first.
    pub fn all_in(maildir: &Path) -> Vec<Self> {
        let entries = fs::read_dir(maildir.join("new")).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.map(|it| (it.metadata().unwrap().modified().unwrap(), it.path())).collect();
        files.sort();
        files.into_iter().map(|(_, file)| Self::read(file)).collect()
    }

    pub fn read(file: PathBuf) -> Self {
        let raw = fs::read_to_string(&file).unwrap();
        let message = MessageParser::new().parse(&raw).unwrap();
        let first = |list: Option<&Address>| Some(list?.first()?.address()?.to_owned());
        Self {
            file,
            to: first(message.to()).unwrap(),
            subject: message.subject().unwrap_or_default().into(),
            text: message.body_text(0).unwrap_or_default().replace('\r', ""),
            reply_to: first(message.reply_to().or(message.from())).unwrap(),
            raw,
        }
    }

    /// A header as it is written, on one line; empty if there is none.
    pub fn header(&self, name: &str) -> String {
        let message = MessageParser::new().parse_headers(&self.raw).unwrap();
        let header = message.headers_raw().find(|(given, _)| given.eq_ignore_ascii_case(name));
        header.map_or("", |(_, value)| value).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn kind(&self) -> String {
        self.header("X-Turnpost-Kind")
    }

    /// Each file's name and bytes, pictures among the text included.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        self.named_parts().into_iter().filter(|(name, _)| name != CALENDAR).collect()
    }

    pub fn calendar(&self) -> Option<String> {
        let (_, bytes) = self.named_parts().into_iter().find(|(name, _)| name == CALENDAR)?;
        String::from_utf8(bytes).ok()
    }

    fn named_parts(&self) -> Vec<(String, Vec<u8>)> {
        let message = MessageParser::new().parse(&self.raw).unwrap();
        message.parts.iter().filter_map(|part| Some((part.attachment_name()?.into(), part.contents().into()))).collect()
    }

    pub fn answers(&self, draft: &Draft) -> bool {
        self.header("In-Reply-To").contains(&draft.id)
    }

    /// Whether the subject or the text has these words, however its lines are broken.
    pub fn has(&self, words: &str) -> bool {
        let flat: Vec<_> = self.subject.split_whitespace().chain(self.text.split_whitespace()).collect();
        flat.join(" ").contains(words)
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.has(words), "no {words:?} in:\n{}\n\n{}", self.subject, self.text);
        self
    }

    /// The orders that a welcome or a sheet offers as an example.
    pub fn example(&self) -> String {
        let offer = self.text.split("\n\n").skip_while(|paragraph| !paragraph.ends_with("send:")).nth(1);
        offer.unwrap_or_else(|| panic!("no example in:\n{}", self.text)).into()
    }

    /// What hitting Reply and typing above the quote makes.
    pub fn reply(&self, text: &str) -> Draft {
        let quote: String = self.text.lines().flat_map(|line| ["> ", line, "\n"]).collect();
        let text = format!("{text}\n\nOn Friday 8 January 2027 at 18:00, Turnpost <turns@example.org> wrote:\n{quote}");
        let id = self.header("Message-ID");
        let draft = Draft {
            to: self.reply_to.clone(),
            subject: format!("Re: {}", self.subject),
            ..Draft::new(&self.to, &text)
        };
        draft.header("In-Reply-To", &id).header("References", format!("{} {id}", self.header("References")).trim())
    }
}

/// A mail to the game. Change it with `Draft { from: address("blue"), ..welcome.reply("status") }`.
#[derive(Clone, Debug)]
pub struct Draft {
    pub from: String,
    pub to: String,
    pub subject: String,
    pub text: String,
    pub id: String,
    pub written: chrono::DateTime<chrono::Utc>,
    pub headers: Vec<(String, String)>,
    pub files: Vec<(String, Vec<u8>)>,
}

impl Draft {
    /// A fresh mail, which carries no key.
    pub fn new(from: &str, text: &str) -> Self {
        Self {
            from: address(from),
            to: address("turns"),
            subject: "Orders".into(),
            text: text.into(),
            id: format!("{:016x}@client.example.org", rand::random::<u64>()),
            written: chrono::Utc::now(),
            headers: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn attach(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.push((name.into(), bytes.as_ref().into()));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut mail = MessageBuilder::new().from(&*self.from).to(&*self.to).subject(&*self.subject);
        for (name, value) in &self.headers {
            mail = mail.header(&**name, Raw::new(&**value));
        }
        for (name, bytes) in &self.files {
            mail = mail.attachment("application/octet-stream", &**name, &**bytes);
        }
        let mut bytes = Vec::new();
        mail.message_id(&*self.id).date(self.written.timestamp()).text_body(&*self.text).serialize(&mut bytes);
        bytes
    }
}
