//! A message, with all that can be known of it before its game is.

use anyhow::Result;

use super::{Pasted, Settled, trouble};
use crate::letter::Incoming;
use crate::letter::forum::{Place, Post};
use crate::office::Office;
use crate::office::request::{Command, Password, may_open_text, sign_up, take_passwords};
use crate::store::{Arrival, Batch, GameId, InboxId, InboxStatus, KeyRecord, Settlement, Time};

/// A thread carries one key for each mail in it, but only the nearest matter.
const MOST_KEYS: usize = 8;
/// In characters of new text: twenty times a long turn's orders and press.
pub const LONGEST_TEXT: usize = 100_000;
/// A sign-up or a `game` line is looked for this far down.
const MOST_LINES_SCANNED: usize = 400;

pub struct Message<'a> {
    pub source: Source,
    pub arrival: Arrival,
    pub letter: &'a Incoming,
    /// What it was on the forum, if the daemon fetched it from there.
    pub post: Option<&'a Post>,
    /// What it was, if the GM copied it from the game's thread.
    pub pasted_post: Option<&'a Pasted>,
    /// What was newly written, without the passwords. It is empty if that was too long.
    pub lines: Vec<String>,
    pub is_too_long: bool,
    /// Those in the body, and then those in its files.
    pub passwords: Vec<Password>,
    /// Only these can set one, since a file may be a handout that others will read.
    pub passwords_in_body: usize,
    /// Those of its keys that were ever issued, the nearest first.
    pub keys: Vec<(GameId, KeyRecord)>,
    /// The names in its `game` lines, each with whether it stood first.
    pub game_lines: Vec<(String, bool)>,
    /// What it asks that a stranger may: help, the rules, or to sign up or leave.
    pub call: Option<Command>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Inbox(InboxId),
    /// The GM copied it in, and so vouches for it.
    Paste,
    Web,
}

impl<'a> Message<'a> {
    pub fn new(office: &Office, source: Source, arrival: Arrival, letter: &'a Incoming) -> Result<Self> {
        let (mut lines, mut passwords) = take_passwords(&letter.lines);
        let passwords_in_body = passwords.len();
        passwords.extend(letter.text_files().flat_map(|file| take_passwords(file).1));
        let is_too_long = is_too_long(&lines);
        if is_too_long {
            lines.clear();
        }
        let known = letter.keys().into_iter().take(MOST_KEYS).map(|key| office.store.key(&key));
        let keys: Vec<_> = known.filter_map(Result::transpose).collect::<Result<_>>()?;

        // A reply's subject is ours, and asks for nothing.
        let subject = if keys.is_empty() { without_prefixes(&letter.subject) } else { &letter.subject };
        let opens = Command::read(subject).is_some_and(|it| it.only_asks() && it != Command::Confirm || it.is_a_call());
        if opens && heading_lines(&lines).all(|line| Command::read(line).is_none()) {
            lines.splice(..0, [subject.to_owned(), String::new()]);
        }
        let game_lines = heading_lines(&lines).enumerate();
        let game_lines = game_lines.filter_map(|(at, line)| Some((Command::game_line(line)?, at == 0))).collect();
        let call = call_in(office, &lines);
        Ok(Self {
            source,
            arrival,
            letter,
            post: None,
            pasted_post: None,
            lines,
            is_too_long,
            passwords,
            passwords_in_body,
            keys,
            game_lines,
            call,
        })
    }

    /// The same arrival, read afresh from another letter.
    pub fn with_letter(&self, office: &Office, letter: &'a Incoming) -> Result<Self> {
        Ok(Self { post: self.post, ..Self::new(office, self.source, self.arrival, letter)? })
    }

    pub fn id(&self) -> Option<InboxId> {
        if let Source::Inbox(id) = self.source { Some(id) } else { None }
    }

    /// No Date counts as later than the message's arrival.
    pub fn written(&self) -> Time {
        self.letter.written.map_or(self.arrival.received, |written| written.min(self.arrival.received))
    }

    /// Whether it was posted in a game's thread, where all can read it.
    pub fn is_public(&self) -> bool {
        self.pasted_post.is_some() || self.post.is_some_and(|post| matches!(post.place, Place::Thread(_)))
    }

    /// Its web address, if it is public.
    pub fn link(&self, office: &Office) -> Option<String> {
        let fetched = self.post.filter(|_| self.is_public()).zip(office.config.forum.as_ref());
        fetched.map(|(post, forum)| forum.link(post.id)).or_else(|| self.pasted_post?.link.clone())
    }

    pub fn unsubscribes(&self) -> bool {
        matches!(self.call, Some(Command::Unsubscribe(_)))
    }

    pub fn settle(&self, office: &Office, mut batch: Batch, check: &str, Settled(fate, why): Settled) -> Result<Batch> {
        let came_to_nothing = matches!(fate, InboxStatus::Dropped | InboxStatus::Refused) && !self.is_public();
        let sender = self.letter.from.clone();
        let notable = match sender.as_ref().filter(|_| came_to_nothing) {
            Some(sender) => trouble::seated_in(office, sender)?.is_some(),
            None => false,
        };
        // The journal has its text, so the message need not hold a second copy of its files.
        let is_copied = fate == InboxStatus::Accepted && !batch.files.is_empty();
        let has_password = !self.passwords.is_empty() || !take_passwords(&self.letter.quoted).1.is_empty();
        let erase = is_copied || has_password && fate != InboxStatus::Waiting;
        let why = format!("{check}: {why}");
        batch.settlement = self.id().map(|id| Settlement { id, fate, why, sender, erase, notable });
        Ok(batch)
    }
}

pub fn is_too_long(lines: &[String]) -> bool {
    lines.iter().map(|line| line.chars().count() + 1).sum::<usize>() > LONGEST_TEXT
}

/// The lines above any letter.
fn heading_lines(lines: &[String]) -> impl Iterator<Item = &String> {
    let said = lines.iter().filter(|line| !line.trim().is_empty()).take(MOST_LINES_SCANNED);
    said.take_while(|line| !may_open_text(line))
}

/// One that names a game comes first.
fn call_in(office: &Office, lines: &[String]) -> Option<Command> {
    let is_game = |name: &str| office.store.game_named(name).is_ok_and(|game| game.is_some());
    let call = |line: &String| match Command::read(line).filter(Command::is_a_call)? {
        Command::Join(rest) if !sign_up::is_meant(line, &rest, &is_game) => None,
        call => Some(call),
    };
    heading_lines(lines).filter_map(call).min_by_key(|call| (call.game().is_none(), call.only_asks()))
}

/// A subject without "Re:", "[EXT]" and their like.
fn without_prefixes(subject: &str) -> &str {
    const LONGEST_PREFIX: usize = 8;
    let subject = subject.trim_start_matches(['*', ' ']);
    let tagged = subject.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')']));
    let is_prefix = |word: &str| word.len() <= LONGEST_PREFIX && !word.contains(' ') && Command::read(word).is_none();
    let prefixed = subject.split_once([':', '*']).filter(|(word, _)| is_prefix(word));
    // Each step shortens it, and a subject's length is limited.
    tagged.or(prefixed).filter(|_| subject.len() < 1000).map_or(subject, |(_, rest)| without_prefixes(rest))
}
