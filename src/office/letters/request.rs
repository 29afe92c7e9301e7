//! Sorts the lines of a message into commands, their free text, and what may be orders.
//!
//! A command is a whole line of a strict shape, since the same words also start sentences.

use crate::engine::Table;
use crate::engine::grammar::{fold, is_invisible, is_tail, tidy};
use crate::office::desk::is_name_part;
use crate::office::orders::Draft;

const MOST_COMMANDS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// From a `game NAME` line.
    pub game: Option<String>,
    pub commands: Vec<Command>,
    pub draft: Draft,
    /// The lines that the draft was read from.
    pub filing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Help,
    Rules(Option<String>),
    Status,
    Report(Option<u32>),
    Confirm,
    Resign,
    /// With all that follows the word.
    Join(String),
    Subscribe(Option<String>),
    Unsubscribe(Option<String>),
    Away(String),
    AddAddress(String),
    RemoveAddress(String),
    Write {
        to: Reader,
        anonymous: bool,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reader {
    Seat(String),
    Digest,
    Gm,
}

impl Command {
    /// It changes nothing and is answered to the registered address, so it needs no proof.
    pub fn only_asks(&self) -> bool {
        matches!(self, Self::Help | Self::Rules(_) | Self::Status | Self::Report(_))
    }

    pub fn game(&self) -> Option<&str> {
        match self {
            Self::Join(rest) => {
                rest.split([' ', ',', ':']).next().filter(|word| !word.is_empty() && !word.contains('='))
            }
            Self::Subscribe(game) | Self::Unsubscribe(game) => game.as_deref(),
            _ => None,
        }
    }
}

/// A line's first word, folded, and the rest as it was typed.
pub fn split_verb(line: &str) -> (String, &str) {
    let line = line.trim();
    let (verb, rest) = line.split_at(line.find([' ', ':', '=', '\t']).unwrap_or(line.len()));
    (fold(verb), rest.trim_start_matches([' ', ':', '=', '\t', '*']))
}

/// Takes every `password` line out, wherever it stands, so that none is ever shown, kept or passed on.
pub fn take_passwords(lines: &[String]) -> (Vec<String>, Vec<String>) {
    let (mut kept, mut passwords) = (Vec::new(), Vec::new());
    for line in lines {
        let password = |piece: &str| {
            let (verb, rest) = split_verb(piece.trim_start_matches(|c: char| !c.is_alphabetic()));
            let typed: String = rest.chars().filter(|c| !is_invisible(*c)).collect();
            (verb == "password").then(|| password_in(typed.trim(), piece.contains([':', '=']))).flatten()
        };
        let (secret, rest): (Vec<&str>, Vec<&str>) = line.split(';').partition(|piece| password(piece).is_some());
        passwords.extend(secret.iter().copied().filter_map(password));
        kept.extend((!rest.is_empty()).then(|| rest.join(";")));
    }
    (kept, passwords)
}

/// What follows the word, unless it is a sentence about passwords.
fn password_in(typed: &str, after_colon: bool) -> Option<String> {
    const SENTENCES: [&str; 12] =
        ["is", "isnt", "was", "wasnt", "does", "doesnt", "did", "didnt", "not", "still", "reset", "for"];
    match typed.split_once(' ').filter(|(first, _)| !after_colon && SENTENCES.contains(&fold(first).as_str())) {
        Some(("is", word)) if !word.contains(' ') && word.contains(|c: char| c.is_ascii_digit()) => Some(word.into()),
        Some(_) => None,
        None => (!typed.is_empty()).then(|| typed.into()),
    }
}

impl Request {
    /// With no table, nothing is known of the game's own orders and seats.
    pub fn parse(lines: &[String], table: Option<&dyn Table>) -> Self {
        let mut parser = Parser { table, request: Self::default(), writing: None };
        let is_verbatim = table.is_some_and(|table| table.rules().is_verbatim());
        for (at, line) in lines.iter().enumerate() {
            // In a game of free text, commands come first, and all from the first other line on is the sender's own.
            if is_verbatim && parser.writing.is_none() && !parser.is_plain_command(line) {
                parser.request.draft.lines.extend_from_slice(&lines[at..]);
                parser.request.filing.extend_from_slice(&lines[at..]);
                break;
            }
            match (tidy(line).to_lowercase().as_str(), parser.writing) {
                _ if lines[..at].last().is_some_and(|above| is_tail(above, line)) => parser.run_on(line),
                ("end", None) => break,
                ("end" | "endpress" | "end press", Some(_)) => parser.writing = None,
                _ => parser.line(line),
            }
        }
        parser.request
    }

    /// For a message that says it all in its subject.
    pub fn of_subject(subject: &str) -> Option<Self> {
        let mut request = Self::parse(&[subject.into()], None);
        let opens = |command: &Command| {
            command.only_asks() || matches!(command, Command::Join(_) | Command::Subscribe(_) | Command::Unsubscribe(_))
        };
        request.commands.retain(opens);
        (!request.commands.is_empty()).then_some(request)
    }
}

struct Parser<'a> {
    table: Option<&'a dyn Table>,
    request: Request,
    /// The last command takes the lines below it as its text.
    writing: Option<Reach>,
}

/// How far a command's text runs.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// To `end`, or the next such command.
    Block,
    /// It began as a sentence might, so only to a blank line or an order.
    Paragraph,
}

impl Parser<'_> {
    fn line(&mut self, line: &str) {
        if self.writing == Some(Reach::Paragraph) && (line.trim().is_empty() || self.is_order(line)) {
            self.writing = None;
        }
        if let Some((command, reach)) = self.opening(line) {
            self.writing = Some(reach);
            return self.request.commands.push(command);
        }
        if self.writing.is_some() {
            return self.run_on(line);
        }
        match line.rsplit_once(';') {
            Some((before, last)) if ["ready", "confirm"].contains(&tidy(last).to_lowercase().as_str()) => {
                self.piece(before);
                self.piece(last);
            }
            _ => self.piece(line),
        }
    }

    /// Takes a line that is no command, whatever it looks like.
    fn run_on(&mut self, line: &str) {
        if let (Some(_), Some(Command::Write { text, .. })) = (self.writing, self.request.commands.last_mut()) {
            return text.extend(["\n", line]);
        }
        self.request.filing.push(line.into());
        self.request.draft.lines.push(line.into());
    }

    fn piece(&mut self, line: &str) {
        let tidied = tidy(line);
        let (verb, rest) = split_verb(tidied.trim_matches(['"', '“', '”', '\'']));
        let claimed = self.table.is_some_and(|table| table.rules().grammar().has_verb(&verb));
        if !claimed && verb == "game" && is_name(rest) {
            self.request.game = Some(rest.into());
        } else if let Some(command) = self.command(&verb, rest, line).filter(|_| !claimed) {
            let commands = &mut self.request.commands;
            if !commands.contains(&command) && commands.len() < MOST_COMMANDS {
                commands.push(command);
            }
        } else {
            self.request.filing.push(line.into());
            if claimed || !self.about_orders(&verb, rest) {
                self.request.draft.lines.push(line.into());
            }
        }
    }

    fn command(&self, verb: &str, rest: &str, line: &str) -> Option<Command> {
        let name = is_name(rest).then(|| rest.to_owned());
        let (second, third) = split_verb(rest);
        Some(match (verb, rest) {
            ("help", "") => Command::Help,
            ("status", "") => Command::Status,
            ("confirm" | "confirmed", "") => Command::Confirm,
            ("resign", "") => Command::Resign,
            ("report", "") => Command::Report(None),
            ("report", _) => Command::Report(Some(rest.parse().or_else(|_| third.parse()).ok()?)),
            ("rules", _) if rest.is_empty() || name.is_some() => Command::Rules(name),
            ("subscribe", _) if rest.is_empty() || name.is_some() => Command::Subscribe(name),
            ("unsubscribe", _) if rest.is_empty() || name.is_some() => Command::Unsubscribe(name),
            ("address", _) if second == "add" && third.contains('@') => Command::AddAddress(third.into()),
            ("address", _) if second == "remove" && third.contains('@') => Command::RemoveAddress(third.into()),
            ("away" | "absent" | "absence", _) if is_absence(rest) && self.stands_alone(line) => {
                Command::Away(rest.into())
            }
            ("join", _) if is_application(rest) && self.stands_alone(line) => Command::Join(rest.into()),
            _ => return None,
        })
    }

    /// Takes `add`, `check`, `cancel`, `pass` and `ready`.
    fn about_orders(&mut self, verb: &str, rest: &str) -> bool {
        let inline = ["add", "check"].contains(&verb) && self.is_order(rest);
        let draft = &mut self.request.draft;
        match (verb, if inline { "" } else { rest }.to_lowercase().as_str()) {
            ("add", "") => draft.add = true,
            ("check", "") => draft.check = true,
            ("cancel", "" | "all" | "orders" | "my orders") => (draft.cancel, draft.lines) = (true, Vec::new()),
            ("pass", "") => draft.pass = true,
            ("ready", "") => draft.ready = Some(true),
            ("not", "ready") | ("unready", "") => draft.ready = Some(false),
            _ => return false,
        }
        draft.lines.push(if inline { rest.into() } else { String::new() });
        true
    }

    /// Whether a line is blank, or a command that no story would open with.
    fn is_plain_command(&self, line: &str) -> bool {
        let mut alone = Parser { table: self.table, request: Request::default(), writing: Some(Reach::Block) };
        let (verb, rest) = split_verb(line);
        match alone.opening(line).map(|(command, _)| command) {
            Some(Command::Write { to: Reader::Seat(name), .. }) => {
                self.table.is_some_and(|table| table.seat_named(&name).is_some())
            }
            Some(_) => rest.is_empty() || fold(rest) == "anonymously",
            None if ["join", "subscribe"].contains(&verb.as_str()) => false,
            None if verb == "game" || verb == "rules" => rest.is_empty() || line.starts_with(char::is_lowercase),
            None => {
                alone.piece(line);
                alone.request.draft.lines.iter().all(|line| line.trim().is_empty())
            }
        }
    }

    fn is_order(&self, text: &str) -> bool {
        self.table.is_some_and(|table| table.read(&[text.into()]).has_attempts())
    }

    /// A `press`, `say` or `gm` line. Within free text only the plainest forms count.
    fn opening(&self, line: &str) -> Option<(Command, Reach)> {
        let (head, text) = line.split_once(':').map_or((line, None), |(head, text)| (head, Some(text)));
        let head = tidy(head);
        let mut words: Vec<&str> = head.split_whitespace().collect();
        // "GM," opens a letter, and no command.
        let verb = fold(words.first().filter(|word| !word.ends_with(','))?);
        if !["press", "say", "gm"].contains(&verb.as_str()) || self.request.commands.len() >= MOST_COMMANDS {
            return None;
        }
        let before = words.len();
        words.retain(|word| !["anonymous", "anonymously"].contains(&fold(word).as_str()));
        let write = |to, text: &str| Command::Write {
            to,
            anonymous: words.len() < before,
            text: text.trim_start_matches('*').trim().into(),
        };
        let rest = words.get(1..)?.join(" ");
        let (name, loose) =
            (rest.strip_prefix("to ").unwrap_or(&rest), self.writing.is_none() && self.stands_alone(line));
        let is_seat =
            |name: &str| self.table.is_some_and(|table| table.seat_named(name).is_some()) || fold(name) == "gm";
        let (first, inline) = (name.split([' ', ',']).next()?, line.split_once(name.split(' ').next()?)?.1);
        let text = text.unwrap_or_default();
        let mistyped = words.len() <= 4 && !name.contains(',') && !line.trim_end().ends_with(['.', '!', '?']);
        Some(match verb.as_str() {
            "say" if rest.is_empty() => (write(Reader::Digest, text), Reach::Block),
            "gm" if rest.is_empty() => (write(Reader::Gm, text), Reach::Block),
            // With a capital it may be the start of any sentence, which must not be published.
            "say" if loose && !line.contains("Say") => (write(Reader::Digest, split_verb(line).1), Reach::Paragraph),
            "gm" if loose => (write(Reader::Gm, split_verb(line).1), Reach::Paragraph),
            "press" if is_seat(name) => (write(Reader::Seat(name.into()), text), Reach::Block),
            "press" if loose && is_seat(first) => (write(Reader::Seat(first.into()), inline), Reach::Block),
            "press" if (loose || is_name(name)) && mistyped => (write(Reader::Seat(name.into()), text), Reach::Block),
            _ => return None,
        })
    }

    /// Whether a line is neither the tail of a sentence nor part of an order's free text.
    fn stands_alone(&self, line: &str) -> bool {
        const LINES_BACK: usize = 40;
        let Some(table) = self.table else { return true };
        let above = self.request.draft.lines.iter().rev().take_while(|line| !line.trim().is_empty()).take(LINES_BACK);
        let mut paragraph: Vec<String> = above.cloned().collect();
        paragraph.reverse();
        let (without, wrapped) = (table.read(&paragraph), paragraph.last().is_some_and(|last| last.len() > 55));
        paragraph.push(line.into());
        table.read(&paragraph).orders() == without.orders() && (without.ignored.is_empty() || !wrapped)
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_part)
}

fn is_absence(rest: &str) -> bool {
    rest.is_empty() || rest.contains(|c: char| c.is_ascii_digit()) || fold(rest).starts_with("until")
}

/// `GAME`, `GAME as SEAT` or either with options, and not "join us on Friday".
fn is_application(rest: &str) -> bool {
    let words: Vec<&str> = rest.split_whitespace().collect();
    rest.contains('=') || words.len() <= 2 || words.len() <= 6 && words.get(1).is_some_and(|word| fold(word) == "as")
}
