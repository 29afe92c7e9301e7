//! Which lines are commands, and which only look like them.

use super::{Answering, MOST_LOOKED_BACK, Open, Parser, Voice, heads_orders, is_typed};
use crate::engine::grammar::is_ditto;
use crate::engine::grammar::{SHARED, fold, tidy};
use crate::office::request::text::{is_blank, is_in, split_verb, words_of};
use crate::office::request::{Command, Preference, Reply, Written, gist, sign_up, talk};

impl Parser<'_> {
    /// In a game of free text, commands come first, and all from the first other line on is the sender's own.
    pub(super) fn story_or_command(&mut self, line: &str) {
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

    pub(super) fn pieces(&mut self, line: &str) {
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
        let repeats_above = is_ditto(line) && self.is_sure_order(self.above);
        if is_games_own || repeats_above || !self.command(line) && !self.about_orders(line) && !self.in_own_words(line)
        {
            self.order_line(line);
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
            // On a creation sheet or a character sheet, "Name:" is one of its lines.
            Command::Prefer(Preference::Side(_)) if self.request.has(Command::signs_up) => false,
            Command::Prefer(Preference::Side(_)) if self.context.is_story() && line.trim().starts_with("Name:") => {
                false
            }
            Command::Prefer(_) | Command::Draw(_) | Command::Back if self.context.voice == Voice::Stranger => false,
            Command::Away(_) | Command::Prefer(_) | Command::Draw(_) | Command::Back => self.stands_alone(line),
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

    /// Whether the orders are an afterthought to those on file, by the words that stand around the first of them.
    pub(super) fn is_afterthought(&self) -> bool {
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
}
