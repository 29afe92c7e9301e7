//! Sorts the lines of a message into commands, directives, letters and what may be orders.

mod commands;
mod letters;
mod plans;

use super::opening::{self, Form, Names};
use super::plan::{Calendar, When};
use super::text::{is_blank, is_in, words_of};
use super::{Command, Instruction, Reply, Request, Unread, Written, assent, open_orders, talk};
use crate::engine::enclosure::EDGE;
use crate::engine::grammar::{Reading, fold, is_tail, tidy};
use crate::engine::{Ruleset, Seat, Table};
use crate::letter::Topic;
use crate::office::record::{Letter, Period, Reader};
use crate::office::{Sitting, hosting, periods};

/// All that the meaning of a message's lines depends on.
pub struct Context<'a> {
    pub rules: &'a dyn Ruleset,
    /// `None` until the game starts.
    pub table: Option<&'a dyn Table>,
    pub seats: Vec<Seat>,
    /// The open step, while the game is live.
    pub period: Option<Period>,
    pub writer: Option<&'a Seat>,
    pub voice: Voice,
    pub answering: Answering,
    /// Whether a word is the name of a game here.
    pub is_game: &'a dyn Fn(&str) -> bool,
}

/// Whose lines they are.
pub struct Writer {
    /// The seat that their orders are for.
    pub seat: Option<Seat>,
    pub voice: Voice,
}

impl Writer {
    pub fn player(seat: &Seat) -> Self {
        Self { seat: Some(seat.clone()), voice: Voice::Player }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Voice {
    Stranger,
    Player,
    /// A player who is also a GM, and puts `gm` before each directive.
    PlayingGm,
    Gm,
}

/// What the mail that is replied to was.
#[derive(Clone, Debug, PartialEq)]
pub enum Answering {
    Anything,
    /// A request to confirm, and nothing else.
    Question,
    /// A receipt that also asks a question.
    Suggestion,
    Topic(Topic),
}

impl Answering {
    /// If it is a letter, a reply to it that has no text yet.
    pub fn empty_reply(&self) -> Option<Written<Command>> {
        let (to, thread, answers) = match self {
            Self::Topic(Topic::Letter { with, thread, source }) => {
                (with.iter().cloned().map(Reader::Seat).collect(), thread, source.clone())
            }
            Self::Topic(Topic::Channel { name, thread }) => (vec![Reader::Channel(name.clone())], thread, None),
            _ => return None,
        };
        let letter = Letter { to, thread: Some(thread.clone()), answers, ..Letter::default() };
        Some(Written { text: String::new(), meaning: Command::Write(letter, None) })
    }
}

impl Context<'_> {
    pub fn read(&self, lines: &[String]) -> Reading {
        match (self.table, self.writer) {
            (Some(table), Some(writer)) => table.read_from(writer, lines),
            (Some(table), None) => table.read(lines),
            // A newcomer to a game of free text has no turn to write yet.
            (None, _) if self.rules.is_verbatim() => as_talk(lines),
            (None, _) => self.rules.read(lines),
        }
    }

    fn seat_named(&self, name: &str) -> Option<Seat> {
        let own = || self.seats.iter().find(|seat| fold(seat.as_str()) == fold(name)).cloned();
        self.table.and_then(|table| table.seat_named(name)).or_else(own)
    }

    fn with_names<T>(&self, read: impl FnOnce(&Names) -> T) -> T {
        let channels = self.table.map_or(&[][..], |table| table.channels());
        read(&Names { seats: &self.seats, channels, find: &|name| self.seat_named(name) })
    }

    /// Whether all that is no command is the sender's own story.
    fn is_story(&self) -> bool {
        self.rules.is_verbatim() && self.table.is_some() && self.voice != Voice::Stranger
    }
}

impl Request {
    pub fn parse_for(sitting: &Sitting, lines: &[String], writer: &Writer, answering: Answering) -> Self {
        let store = &sitting.office().store;
        let context = Context {
            rules: &*sitting.rules,
            table: sitting.table().ok().map(|table| &**table),
            seats: sitting.game.players.iter().map(|player| player.seat.clone()).collect(),
            period: sitting.is_live().then(|| periods::open(sitting)),
            writer: writer.seat.as_ref(),
            voice: writer.voice,
            answering,
            is_game: &|name| store.game_named(name).is_ok_and(|game| game.is_some()),
        };
        match sitting.rules.intake() {
            Some(intake) => hosting::orders::parse(sitting, intake, lines, |lines| Self::parse(lines, &context)),
            None => open_orders::reread(sitting, Self::parse(lines, &context), &context),
        }
    }

    pub fn parse(lines: &[String], context: &Context) -> Self {
        let request = Self { lines: lines.into(), ..Self::default() };
        let is_player = matches!(context.voice, Voice::Player | Voice::PlayingGm);
        let calendar = context.period.clone().filter(|_| is_player).map(|open| Calendar::new(open, lines));
        let mut parser =
            Parser { context, request, open: Open::Nothing, above: "", may_answer: true, calendar, later: None };
        parser.begin_reply(lines);
        let mut rest = lines;
        while let [line, below @ ..] = rest {
            rest = below;
            if parser.is_end(line) {
                break;
            }
            parser.line(line);
            parser.above = line;
        }
        parser.finish(rest)
    }
}

struct Parser<'a> {
    context: &'a Context<'a>,
    request: Request,
    open: Open,
    /// The line before the one in hand.
    above: &'a str,
    /// Nothing but greetings has come so far.
    may_answer: bool,
    /// `None` where no orders can be sent for later.
    calendar: Option<Calendar>,
    /// The lines now being read stand under a heading for a later step.
    later: Option<When>,
}

/// What takes the lines that are nothing in themselves.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// They are read as orders.
    Nothing,
    /// The last command, which is a letter that was opened so.
    Letter(Form),
    /// The last command, which is a plain reply to someone's letter.
    Reply,
    /// The last instruction.
    Instruction,
    /// In a game of free text, the sender's turn.
    Story,
}

impl Parser<'_> {
    fn is_end(&self, line: &str) -> bool {
        self.open == Open::Nothing
            && fold(&tidy(line)) == "end"
            && !self.context.is_story()
            && !is_tail(self.above, line)
    }

    fn line(&mut self, line: &str) {
        // An engine's sealed orders never become part of a letter.
        if line.starts_with(EDGE) && self.context.rules.intake().is_some() {
            return if self.open == Open::Instruction { self.run_on(line) } else { self.order_line(line) };
        }
        if is_tail(self.above, line) {
            return self.run_on(line);
        }
        if self.open == Open::Letter(Form::Loose) && (is_blank(line) || self.ends_paragraph(line)) {
            self.close();
        }
        let is_taken =
            self.answer(line) || self.ending(line) || self.instruction(line) || self.letter(line) || self.plan(line);
        match self.open {
            _ if is_taken => {}
            Open::Nothing if self.context.is_story() => self.story_or_command(line),
            Open::Nothing => self.pieces(line),
            _ => self.run_on(line),
        }
    }

    /// Takes a yes or a no to the question that was put.
    fn answer(&mut self, line: &str) -> bool {
        let answering = &self.context.answering;
        if !self.may_answer || !matches!(answering, Answering::Question | Answering::Suggestion) {
            return false;
        }
        let cancels = *answering == Answering::Question && fold(line) == "cancel";
        let Some((reply, rest)) = assent::read(line).or(cancels.then_some((Reply::No, ""))) else {
            self.may_answer = is_blank(line) || talk::is_courtesy(line) && !self.is_order(line);
            return false;
        };
        self.may_answer = false;
        self.request.reply = Some(reply);
        self.request.headings.push(line.into());
        if !talk::is_courtesy(rest) || self.is_order(rest) {
            self.pieces(rest);
        }
        true
    }

    fn instruction(&mut self, line: &str) -> bool {
        let instruction = match self.context.voice {
            Voice::Gm => Instruction::read(line, self.context.rules.grammar()),
            Voice::PlayingGm => Instruction::marked(line),
            Voice::Player | Voice::Stranger => None,
        };
        let at_once = || open_orders::instruction(line, self.context).filter(|_| !self.request.orders.draft.check);
        let Some(instruction) = instruction.or_else(at_once) else { return false };
        let in_text = match self.open {
            Open::Letter(_) => true,
            Open::Instruction => self.request.instructions.last().is_some_and(Instruction::takes_text),
            Open::Nothing | Open::Reply => false,
            Open::Story => return false,
        };
        // In someone's text a directive counts only if it is marked, or plainly opens a text for other readers.
        let opens_text = instruction.takes_text() && (line.contains(':') || !line.trim().contains(' '));
        if in_text && !opens_text && Instruction::marked(line).is_none() {
            return false;
        }
        if self.open != Open::Reply || instruction.takes_lines() {
            self.close();
            self.open = if instruction.takes_lines() { Open::Instruction } else { Open::Nothing };
        }
        self.request.instructions.push(instruction);
        true
    }

    /// Takes a line that is no command, whatever it looks like.
    fn run_on(&mut self, line: &str) {
        self.note_written(line);
        match (self.open, self.request.commands.last_mut(), self.request.instructions.last_mut()) {
            (Open::Letter(_) | Open::Reply, Some(Written { meaning: Command::Write(letter, _), .. }), _) => {
                letter.text.extend(["\n", line]);
            }
            (Open::Instruction, _, Some(instruction)) => instruction.take(line),
            _ => self.order_line(line),
        }
    }

    fn is_order(&self, text: &str) -> bool {
        !self.context.is_story() && self.context.table.is_some() && self.context.read(&[text.into()]).has_attempts()
    }

    fn is_sure_order(&self, text: &str) -> bool {
        !self.context.is_story() && !self.context.read(&[text.into()]).orders().is_empty()
    }

    /// Whether a line is neither the tail of a sentence nor part of an order's free text.
    fn stands_alone(&self, line: &str) -> bool {
        let Some(table) = self.context.table.filter(|_| !self.context.is_story()) else { return true };
        let above = self.request.orders.draft.lines.iter().rev().take_while(|line| !is_blank(line));
        let mut paragraph: Vec<String> = above.take(MOST_LOOKED_BACK).cloned().collect();
        paragraph.reverse();
        let without = table.read(&paragraph);
        let may_be_wrapped = paragraph.last().is_some_and(|last| last.len() > 55) && !without.ignored.is_empty();
        paragraph.push(line.into());
        let runs_on =
            table.read(&paragraph).orders().iter().zip(without.orders()).any(|(with, without)| *with != without);
        !runs_on && !may_be_wrapped
    }

    /// `below_end` are the lines that are not to be read.
    fn finish(mut self, below_end: &[String]) -> Request {
        self.close();
        self.request.orders.draft.add |= self.context.rules.intake().is_none() && self.is_afterthought();
        let Self { context, mut request, .. } = self;
        let is_unwritten = |written: &Written<Command>| match &written.meaning {
            Command::Write(letter, None) => letter.thread.is_some() && is_blank(&letter.text),
            _ => false,
        };
        request.commands.retain(|written| !is_unwritten(written));
        let lines = &request.orders.draft.lines;
        // A creation sheet's lines may start with the game's verbs.
        let is_sign_up = context.voice == Voice::Stranger || context.table.is_none() && request.has(Command::signs_up);
        request.orders.reading = if is_sign_up { as_talk(lines) } else { context.read(lines) };
        for written in &mut request.commands {
            if let Command::Plan(plan) = &mut written.meaning {
                plan.reading = context.read(&plan.lines);
                request.orders.reading.ignored.append(&mut plan.reading.ignored);
            }
        }
        let unread = context.read(below_end);
        request.unread.extend(unread.attempts.into_iter().map(|attempt| Unread::BelowEnd(attempt.text)));
        let (commands, postscript) = unread.ignored.into_iter().partition(|line| {
            Command::read(line).is_some() || context.with_names(|names| opening::read(line, names)).is_some()
        });
        request.unread.extend(Vec::into_iter(commands).map(Unread::BelowEnd));
        request.postscript = postscript;
        request
    }
}

/// Keeps the time to parse in line with a message's length.
const MOST_LOOKED_BACK: usize = 40;

fn as_talk(lines: &[String]) -> Reading {
    Reading { ignored: lines.iter().filter(|line| !is_blank(line)).cloned().collect(), ..Reading::default() }
}

/// In lower case, as a command is typed and a sentence is not.
fn is_typed(line: &str) -> bool {
    line.trim_start().starts_with(char::is_lowercase)
}

/// "Orders", or "My orders:" with some after it.
fn heads_orders(line: &str) -> bool {
    let words = words_of(line.split(':').next().unwrap_or_default());
    words.iter().any(|word| is_in("order orders", word)) && talk::is_courtesy(&words.join(" ")) && words.len() <= 5
}
