//! Where letters begin and end.

use super::{Open, Parser, Voice, heads_orders, is_typed};
use crate::engine::grammar::{fold, tidy};
use crate::office::record::{Letter, Reader};
use crate::office::request::opening::{self, Form, Opening};
use crate::office::request::text::{is_blank, is_in, split_verb};
use crate::office::request::{Command, Doubt, Written, doubt};

impl Parser<'_> {
    /// A reply to a letter is a letter, unless it is all commands or its writer heads it "orders".
    pub(super) fn begin_reply(&mut self, lines: &[String]) {
        let Some(reply) = self.context.answering.empty_reply() else { return };
        let mut said = lines.iter().filter(|line| !is_blank(line));
        let is_command = |line: &String| Command::read(line).is_some_and(|command| !command.signs_up());
        if said.clone().next().is_some_and(|line| heads_orders(line)) || said.all(is_command) {
            return;
        }
        self.request.commands.push(reply);
        self.open = Open::Reply;
    }

    /// Takes the `end` of a letter or of a directive's lines. Its writer has then said where the text stops.
    pub(super) fn ending(&mut self, line: &str) -> bool {
        let ends = !matches!(self.open, Open::Nothing | Open::Story) && is_in("end endpress", &fold(&tidy(line)));
        if ends {
            self.note_written(line);
            self.open = Open::Nothing;
        }
        ends
    }

    /// Takes a line that opens a letter or, inside one, turns to another reader.
    pub(super) fn letter(&mut self, line: &str) -> bool {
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
    pub(super) fn close(&mut self) {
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

    pub(super) fn ends_paragraph(&self, line: &str) -> bool {
        doubt::is_bare_order(line, self.context) || self.is_order(line)
    }

    pub(super) fn note_written(&mut self, line: &str) {
        if let (Open::Letter(_) | Open::Reply, Some(written)) = (self.open, self.request.commands.last_mut()) {
            written.text.extend(["\n", line]);
        }
    }
}
