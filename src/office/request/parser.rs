//! Sorts the lines of a message into commands, directives, letters and what may be orders.

use super::opening::{self, Form, Names, Opening};
use super::text::{is_blank, is_in, split_verb, words_of};
use super::{Command, Doubt, Instruction, Reply, Request, Unread, Written, assent, doubt, gist, sign_up, talk};
use crate::engine::grammar::{Reading, SHARED, fold, is_tail, tidy};
use crate::engine::{Ruleset, Seat, Table};
use crate::letter::Topic;
use crate::office::Sitting;
use crate::office::record::{Letter, Reader};

/// All that the meaning of a message's lines depends on.
pub struct Context<'a> {
    pub rules: &'a dyn Ruleset,
    /// `None` until the game starts.
    pub table: Option<&'a dyn Table>,
    pub seats: Vec<Seat>,
    pub voice: Voice,
    pub answering: Answering,
    /// Whether a word is the name of a game here.
    pub is_game: &'a dyn Fn(&str) -> bool,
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
        let Self::Topic(Topic::Letter { with, thread, source }) = self else { return None };
        let to = with.iter().cloned().map(Reader::Seat).collect();
        let letter = Letter { to, thread: Some(thread.clone()), answers: source.clone(), ..Letter::default() };
        Some(Written { text: String::new(), meaning: Command::Write(letter, None) })
    }
}

impl Context<'_> {
    pub fn read(&self, lines: &[String]) -> Reading {
        match self.table {
            Some(table) => table.read(lines),
            // A newcomer to a game of free text has no turn to write yet.
            None if self.rules.is_verbatim() => as_talk(lines),
            None => self.rules.read(lines),
        }
    }

    fn seat_named(&self, name: &str) -> Option<Seat> {
        let own = || self.seats.iter().find(|seat| fold(seat.as_str()) == fold(name)).cloned();
        self.table.and_then(|table| table.seat_named(name)).or_else(own)
    }

    fn with_names<T>(&self, read: impl FnOnce(&Names) -> T) -> T {
        read(&Names { seats: &self.seats, find: &|name| self.seat_named(name) })
    }

    /// Whether all that is no command is the sender's own story.
    fn is_story(&self) -> bool {
        self.rules.is_verbatim() && self.table.is_some() && self.voice != Voice::Stranger
    }
}

impl Request {
    pub fn parse_for(sitting: &Sitting, lines: &[String], voice: Voice, answering: Answering) -> Self {
        let store = &sitting.office().store;
        let context = Context {
            rules: &*sitting.rules,
            table: sitting.table().ok().map(|table| &**table),
            seats: sitting.game.players.iter().map(|player| player.seat.clone()).collect(),
            voice,
            answering,
            is_game: &|name| store.game_named(name).is_ok_and(|game| game.is_some()),
        };
        Self::parse(lines, &context)
    }

    pub fn parse(lines: &[String], context: &Context) -> Self {
        let request = Self { lines: lines.into(), ..Self::default() };
        let mut parser = Parser { context, request, open: Open::Nothing, above: "", may_answer: true };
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
    /// A reply to a letter is a letter, unless it is all commands or its writer heads it "orders".
    fn begin_reply(&mut self, lines: &[String]) {
        let Some(reply) = self.context.answering.empty_reply() else { return };
        let mut said = lines.iter().filter(|line| !is_blank(line));
        let is_command = |line: &String| Command::read(line).is_some_and(|command| !command.signs_up());
        if said.clone().next().is_some_and(|line| heads_orders(line)) || said.all(is_command) {
            return;
        }
        self.request.commands.push(reply);
        self.open = Open::Reply;
    }

    fn is_end(&self, line: &str) -> bool {
        self.open == Open::Nothing
            && fold(&tidy(line)) == "end"
            && !self.context.is_story()
            && !is_tail(self.above, line)
    }

    fn line(&mut self, line: &str) {
        if is_tail(self.above, line) {
            return self.run_on(line);
        }
        if self.open == Open::Letter(Form::Loose) && (is_blank(line) || self.ends_paragraph(line)) {
            self.close();
        }
        let is_taken = self.answer(line) || self.ending(line) || self.instruction(line) || self.letter(line);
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

    /// Takes the `end` of a letter or of a directive's lines. Its writer has then said where the text stops.
    fn ending(&mut self, line: &str) -> bool {
        let ends = !matches!(self.open, Open::Nothing | Open::Story) && is_in("end endpress", &fold(&tidy(line)));
        if ends {
            self.note_written(line);
            self.open = Open::Nothing;
        }
        ends
    }

    fn instruction(&mut self, line: &str) -> bool {
        let instruction = match self.context.voice {
            Voice::Gm => Instruction::read(line, self.context.rules.grammar()),
            Voice::PlayingGm => Instruction::marked(line),
            Voice::Player | Voice::Stranger => None,
        };
        let Some(instruction) = instruction else { return false };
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

    /// Takes a line that opens a letter or, inside one, turns to another reader.
    fn letter(&mut self, line: &str) -> bool {
        let starts_paragraph =
            is_blank(self.above) || self.context.with_names(|it| opening::read(self.above, it)).is_some();
        let readers = self.readers();
        let Some(mut opening) = self.opening(line) else {
            let other = self.context.with_names(|names| opening::addressee(line, names));
            let other = other.filter(|other| readers.as_ref().is_some_and(|readers| !readers.contains(other)));
            let is_heading = starts_paragraph && !is_blank(&self.text_so_far()) || line.trim_end().ends_with(':');
            let Some(other) = other.filter(|_| is_heading) else { return false };
            let letter = Letter { to: vec![other], text: line.into(), ..Letter::default() };
            self.begin(line, letter, Some(Doubt::Reader), Form::Plain);
            return true;
        };
        let private = readers.filter(|readers| *readers != [Reader::Digest] && !is_blank(&self.text_so_far()));
        let private = private.filter(|_| opening.may_be_prose(line, starts_paragraph));
        let doubt = (opening.is_ambiguous || private.is_some()).then_some(Doubt::Reader);
        // Nothing is published on a guess.
        if let Some(readers) = private.filter(|_| opening.form == Form::Loose) {
            opening = Opening { to: readers, text: line.into(), form: Form::Plain, ..opening };
        }
        let letter = Letter { to: opening.to, anonymous: opening.anonymous, text: opening.text, ..Letter::default() };
        self.begin(line, letter, doubt, opening.form);
        true
    }

    fn opening(&self, line: &str) -> Option<Opening> {
        let opening = self.context.with_names(|names| opening::read(line, names))?;
        let is_known = opening.to.iter().all(|reader| !matches!(reader, Reader::Unknown(_)));
        let is_press = split_verb(&tidy(line)).0 == "press";
        let is_bare = opening.form == Form::Plain && opening.text.is_empty();
        let counts = match self.open {
            Open::Nothing if self.context.is_story() => is_bare && (is_known || is_typed(line)) || is_press && is_known,
            // A story's own sentences start with these words too.
            Open::Story => is_bare && is_press && is_known || is_typed(line) && (is_bare || is_press && is_known),
            Open::Nothing => opening.form == Form::Plain && is_known || self.stands_alone(line),
            Open::Letter(_) | Open::Reply | Open::Instruction => true,
        };
        (counts && self.context.voice != Voice::Stranger).then_some(opening)
    }

    fn begin(&mut self, line: &str, letter: Letter, doubt: Option<Doubt>, form: Form) {
        self.close();
        self.request.commands.push(Written { text: line.into(), meaning: Command::Write(letter, doubt) });
        self.open = Open::Letter(form);
    }

    fn open_letter(&self) -> Option<&Letter> {
        match (self.open, &self.request.commands.last()?.meaning) {
            (Open::Letter(_) | Open::Reply, Command::Write(letter, _)) => Some(letter),
            _ => None,
        }
    }

    fn readers(&self) -> Option<Vec<Reader>> {
        self.open_letter().map(|letter| letter.to.clone())
    }

    /// The end of the open letter, which is enough to tell whether it has begun.
    fn text_so_far(&self) -> String {
        self.open_letter().and_then(|letter| letter.text.trim_end().chars().next_back()).into_iter().collect()
    }

    /// Ends the open letter where its writer did not.
    fn close(&mut self) {
        let open = std::mem::replace(&mut self.open, Open::Nothing);
        let Some(Written { meaning: Command::Write(letter, doubt), .. }) = self.request.commands.last_mut() else {
            return;
        };
        if matches!(open, Open::Letter(_) | Open::Reply)
            && let Some((text, about_orders)) = doubt::about_orders(&letter.text, open == Open::Reply, self.context)
        {
            letter.text = text;
            *doubt = Some(about_orders);
            self.request.orders.incomplete = true;
        }
    }

    fn ends_paragraph(&self, line: &str) -> bool {
        doubt::is_bare_order(line, self.context) || self.is_order(line)
    }

    /// Takes a line that is no command, whatever it looks like.
    fn run_on(&mut self, line: &str) {
        self.note_written(line);
        match (self.open, self.request.commands.last_mut(), self.request.instructions.last_mut()) {
            (Open::Letter(_) | Open::Reply, Some(Written { meaning: Command::Write(letter, _), .. }), _) => {
                letter.text.extend(["\n", line]);
            }
            (Open::Instruction, _, Some(instruction)) => instruction.take(line),
            _ => {
                self.request.filing.push(line.into());
                self.request.orders.draft.lines.push(line.into());
            }
        }
    }

    fn note_written(&mut self, line: &str) {
        if let (Open::Letter(_) | Open::Reply, Some(written)) = (self.open, self.request.commands.last_mut()) {
            written.text.extend(["\n", line]);
        }
    }

    /// In a game of free text, commands come first, and all from the first other line on is the sender's own.
    fn story_or_command(&mut self, line: &str) {
        let could_open_story = is_in("game rules", &split_verb(line).0) && line.trim().contains(' ') && !is_typed(line);
        let is_heading = matches!(self.context.answering, Answering::Topic(_)) && heads_orders(line);
        // "Thanks", below a yes, is no part of the story.
        if is_heading || self.request.reply.is_some() && !is_blank(line) && talk::is_courtesy(line) {
            self.request.headings.push(line.into());
        } else if !is_blank(line) && (could_open_story || !self.command(line) && !self.about_orders(line)) {
            self.open = Open::Story;
            self.run_on(line);
        }
    }

    fn pieces(&mut self, line: &str) {
        let is_last_word = |piece: &str| is_in("ready confirm end", &fold(&tidy(piece)));
        match line.rsplit_once(';').filter(|(_, last)| is_last_word(last)) {
            Some((before, last)) => [before, last].into_iter().for_each(|piece| self.piece(piece)),
            None => self.piece(line),
        }
    }

    fn piece(&mut self, line: &str) {
        let verb = split_verb(&tidy(line)).0;
        let is_games_verb = self.context.rules.grammar().has_verb(&verb) && self.context.table.is_some();
        let is_games_own = is_games_verb && (!SHARED.contains(&&*verb) || self.is_sure_order(line));
        if is_games_own || !self.command(line) && !self.about_orders(line) && !self.in_own_words(line) {
            self.request.filing.push(line.into());
            self.request.orders.draft.lines.push(line.into());
        }
    }

    /// Takes a command that is worded as people speak, and then the rest of its line.
    fn in_own_words(&mut self, line: &str) -> bool {
        let is_player = matches!(self.context.voice, Voice::Player | Voice::PlayingGm);
        let Some((command, rest)) = gist::read(line).filter(|_| is_player) else { return false };
        let said = line.trim_end().strip_suffix(rest).unwrap_or(line);
        let adds_nothing = command.strip_prefix("add ").is_some_and(|order| !order.is_empty() && !self.is_order(order));
        if command == line || adds_nothing || self.is_sure_order(said) || !self.stands_alone(line) {
            return false;
        }
        self.piece(&command);
        if !rest.is_empty() {
            self.piece(rest);
        }
        true
    }

    fn command(&mut self, line: &str) -> bool {
        if Command::game_line(line).is_some() {
            self.request.headings.push(line.into());
            return true;
        }
        let is_lone_yes = fold(line) == "yes" && !self.context.is_story() && self.request.lines.len() <= 3;
        let command = Command::read(line).or(is_lone_yes.then_some(Command::Confirm));
        let Some(command) = command.filter(|command| self.is_meant(command, line)) else { return false };
        if command == Command::Confirm && matches!(self.context.answering, Answering::Question | Answering::Suggestion)
        {
            self.request.reply.get_or_insert(Reply::Yes);
            self.request.headings.push(line.into());
        } else {
            self.add_command(Written { text: line.into(), meaning: command });
        }
        true
    }

    /// A command counts once. Of two requests to join, the one that says more counts.
    fn add_command(&mut self, mut written: Written<Command>) {
        let mut earlier = self.request.commands.iter_mut().rev().take(MOST_LOOKED_BACK);
        let twin = earlier.find(|earlier| match (&earlier.meaning, &written.meaning) {
            (Command::Join(one), Command::Join(other)) => one.is_empty() || other.is_empty() || one == other,
            (one, other) => one == other,
        });
        let Some(twin) = twin else { return self.request.commands.push(written) };
        if twin.meaning == Command::Join(String::new()) {
            std::mem::swap(twin, &mut written);
        }
        self.request.headings.push(written.text);
    }

    /// Whether a line that has a command's shape is not just a sentence.
    fn is_meant(&self, command: &Command, line: &str) -> bool {
        match command {
            Command::Away(_) => self.stands_alone(line),
            Command::Join(_) | Command::Subscribe(_) if self.context.is_story() => false,
            Command::Join(rest) if self.context.voice == Voice::Stranger => {
                sign_up::is_meant(line, rest, self.context.is_game)
            }
            Command::Join(rest) => {
                let is_terse = split_verb(&tidy(line)).0 == "join" && (rest.contains('=') || words_of(line).len() <= 2);
                let names_game = command.game().is_some_and(self.context.is_game);
                (names_game || is_terse || rest.starts_with("as ")) && self.stands_alone(line)
            }
            _ => true,
        }
    }

    /// Takes `add`, `check`, `cancel`, `pass` and `ready`.
    fn about_orders(&mut self, line: &str) -> bool {
        let tidied = tidy(line);
        let (verb, rest) = split_verb(tidied.trim_matches(['"', '“', '”', '\'']));
        let is_inline = is_in("add check", &verb) && self.is_order(rest) && !self.is_sure_order(line);
        let draft = &mut self.request.orders.draft;
        match (verb.as_str(), if is_inline { "" } else { rest }.to_lowercase().as_str()) {
            ("add", "") => draft.add = true,
            ("check", "") => draft.check = true,
            ("cancel", "" | "all" | "orders" | "my orders") => {
                draft.cancel = true;
                self.request.headings.extend(draft.lines.drain(..).filter(|line| !is_blank(line)));
            }
            ("same", "as last turn") if !self.context.rules.is_verbatim() => draft.same_again = true,
            ("pass", "") => draft.pass = true,
            ("ready", "") => draft.ready = Some(true),
            ("not", "ready") | ("unready", "") => draft.ready = Some(false),
            _ => return false,
        }
        draft.lines.push(if is_inline { rest.into() } else { String::new() });
        self.request.filing.push(line.into());
        self.request.headings.extend((!is_inline).then(|| line.into()));
        true
    }

    fn is_order(&self, text: &str) -> bool {
        !self.context.is_story() && self.context.table.is_some_and(|table| table.read(&[text.into()]).has_attempts())
    }

    fn is_sure_order(&self, text: &str) -> bool {
        !self.context.is_story() && !self.context.read(&[text.into()]).orders().is_empty()
    }

    /// Whether the orders are an afterthought to those on file, by the words that stand around the first of them.
    fn is_afterthought(&self) -> bool {
        let lines = self.request.orders.draft.lines.iter().filter(|line| !is_blank(line)).take(MOST_LOOKED_BACK);
        let mut above = "";
        let mut lines = lines.map(String::as_str).skip_while(|line| {
            let is_talk = !self.is_order(line);
            above = if is_talk { line } else { above };
            is_talk
        });
        let Some(first) = lines.next() else { return false };
        let is_alone = !lines.any(|line| self.is_order(line)) && self.context.read(&[first.into()]).attempts.len() == 1;
        let is_heading = above.trim_end().ends_with([':', ',']) || words_of(above).len() <= 3;
        gist::opens_as_afterthought(first)
            || is_heading && gist::opens_as_afterthought(above)
            || is_alone && gist::ends_as_afterthought(first)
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
        self.request.orders.draft.add |= self.is_afterthought();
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
