//! The players' mail program: it reads the Maildir that the daemon writes, and replies into the one that it reads.

use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use crate::letter::{Address, Kind};

pub struct Mail {
    pub subject: String,
    pub text: String,
    to: String,
    kind: String,
    id: String,
    /// Only private mail has one.
    reply_to: Option<String>,
    unread: bool,
}

impl fmt::Display for Mail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "To: {}\nSubject: {}\n\n{}", self.to, self.subject, self.text.trim_end())
    }
}

pub struct Post {
    state: PathBuf,
    seen: BTreeSet<PathBuf>,
    /// Oldest first.
    mails: Vec<Mail>,
    written: u32,
}

impl Post {
    pub fn at(state: &Path) -> Self {
        Self { state: state.into(), seen: BTreeSet::new(), mails: Vec::new(), written: 0 }
    }

    pub fn count(&self) -> usize {
        self.mails.len()
    }

    /// Reads what has been sent since the last time.
    pub fn collect(&mut self) -> Result<()> {
        let mut files = Vec::new();
        for entry in fs::read_dir(self.state.join("sent/new"))? {
            let path = entry?.path();
            if self.seen.insert(path.clone()) {
                files.push((path.metadata()?.modified()?, path));
            }
        }
        files.sort();
        for (_, path) in files {
            self.mails.push(parse(&fs::read(&path)?).with_context(|| format!("{} is not a mail", path.display()))?);
        }
        Ok(())
    }

    fn all(&self, to: &Address, kind: Kind) -> Vec<&Mail> {
        self.mails.iter().filter(|mail| mail.to == to.as_str() && mail.kind == kind.as_str()).collect()
    }

    pub fn latest(&self, to: &Address, kind: Kind) -> Option<&Mail> {
        self.all(to, kind).pop()
    }

    /// One from the thick of the game.
    pub fn middle(&self, to: &Address, kind: Kind) -> Option<&Mail> {
        let all = self.all(to, kind);
        all.get(all.len() / 2).copied()
    }

    pub fn unread(&mut self, to: &Address) -> impl Iterator<Item = &Mail> {
        let own = self.mails.iter_mut().filter(|mail| mail.to == to.as_str());
        own.filter_map(|mail| std::mem::take(&mut mail.unread).then_some(&*mail))
    }

    /// Replies to someone's last private mail.
    pub fn reply(&mut self, from: &Address, text: &str) -> Result<()> {
        let mut private = self.mails.iter().rev().filter(|mail| mail.to == from.as_str());
        let (mail, to) = private
            .find_map(|mail| Some((mail, mail.reply_to.as_deref()?)))
            .with_context(|| format!("{from} has no mail to reply to"))?;
        self.written += 1;
        let mut bytes = Vec::new();
        let reply = MessageBuilder::new().from(from.as_str()).to(to).subject(format!("Re: {}", mail.subject));
        reply
            .message_id(format!("{}.{from}", self.written))
            .in_reply_to(&*mail.id)
            .text_body(text)
            .serialize(&mut bytes);
        let inbox = self.state.join("inbox/new");
        fs::create_dir_all(&inbox)?;
        Ok(fs::write(inbox.join(format!("{:08}", self.written)), bytes)?)
    }
}

fn parse(raw: &[u8]) -> Option<Mail> {
    let message = MessageParser::new().parse(raw)?;
    let first = |list: Option<&mail_parser::Address>| Some(list?.first()?.address()?.to_owned());
    Some(Mail {
        subject: message.subject()?.into(),
        text: message.body_text(0)?.replace('\r', ""),
        to: first(message.to())?,
        kind: message.header_raw("X-Turnpost-Kind")?.trim().into(),
        id: message.message_id()?.into(),
        reply_to: first(message.reply_to()).filter(|to| to.contains('+')),
        unread: true,
    })
}
