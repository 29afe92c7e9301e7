//! Reads a message to a game with open orders, in which a vote may stand in the middle of talk.

use super::text::{is_blank, is_in, split_verb, words_of};
use super::{Answering, Command, Context, Directive, Doubt, Instruction, Request, Voice, Written};
use crate::engine::grammar::{Attempt, Manner, tidy};
use crate::engine::posts::{self, Heard};
use crate::engine::{Seat, Table};
use crate::letter::Topic;
use crate::office::record::{Letter, Reader};
use crate::office::{Actor, Sitting, floor};

/// A line of so few words that starts with a secret order's verb is a try at that order, and is never published.
const LONGEST_SLIP: usize = 3;
const MOST_EXPOSED: usize = 5;
const SECRET: &str = "That order is secret, so it does not count in the thread. Send it in a private message.";

/// Whether a line is, or is a try at, one of the GM's orders that run at once.
pub fn runs_at_once(table: &dyn Table, line: &str) -> bool {
    let grammar = table.rules().grammar();
    let is_one = |order: &String| table.takes_as(Manner::AtOnce, order);
    grammar.has(Manner::AtOnce)
        && (grammar.has_verb_for(Manner::AtOnce, &split_verb(&tidy(line)).0)
            || table.read(&[line.into()]).orders().iter().any(is_one))
}

/// Such a line as a directive, if a GM wrote it.
pub(super) fn instruction(line: &str, context: &Context) -> Option<Instruction> {
    let order = match (context.voice, split_verb(line)) {
        (Voice::Gm | Voice::PlayingGm, (verb, rest)) if verb == "gm" => rest,
        (Voice::Gm, _) => line,
        _ => return None,
    };
    let directive = runs_at_once(context.table?, order).then(|| Directive::AtOnce(order.into()))?;
    Some(Instruction { line: line.into(), below: Vec::new(), directive, step: None })
}

/// Whether a line is a command or a secret order, and nothing that its writer would want others to read.
pub fn is_for_the_game_alone(table: &dyn Table, line: &str) -> bool {
    let line = tidy(line);
    let (verb, rest) = split_verb(&line);
    let is_slip = table.rules().grammar().has_verb_for(Manner::Sealed, &verb) && words_of(&line).len() <= LONGEST_SLIP;
    let is_command =
        Command::read(&line).is_some_and(|command| !command.signs_up()) || Command::game_line(&line).is_some();
    let is_about_orders = rest.is_empty() && is_in("ready pass cancel add check", &verb);
    is_command || is_about_orders || is_slip || table.takes_as(Manner::Sealed, &line)
}

fn hear(sitting: &Sitting, table: &dyn Table, lines: &[String]) -> Heard {
    let players = sitting.game.players.iter();
    let names = players.flat_map(|player| player.addresses.iter().map(move |address| (address, &player.seat)));
    let aliases = names.filter_map(|(address, seat)| Some((address.forum_name()?.to_owned(), seat.clone())));
    posts::read(table, lines, &aliases.collect::<Vec<_>>())
}

/// Reads a private message again for its open orders. A reply to a batch of talk is talk for everyone.
pub(super) fn reread(sitting: &Sitting, mut request: Request, context: &Context) -> Request {
    let Some(table) = floor::table(sitting).filter(|_| context.voice != Voice::Stranger) else { return request };
    let has_text = request.has(|command| matches!(command, Command::Write(..))) || !request.instructions.is_empty();
    if context.answering == Answering::Topic(Topic::Batch) && !has_text && floor::count::tally(sitting).is_some() {
        return reply_to_batch(sitting, table, request.lines, context);
    }
    let said = take_said(table, &mut request);
    let mut heard = hear(sitting, table, &[&request.orders.draft.lines[..], &said].concat());
    let reading = &mut request.orders.reading;
    let own: Vec<Attempt> = reading.attempts.extract_if(.., |attempt| is_open(table, attempt)).collect();
    // In private, "I'll vote for Quin" is said to the game, and the grammar can be sure of it.
    let has_order = |attempts: &[Attempt]| attempts.iter().any(|attempt| attempt.order.is_ok());
    if !has_order(&heard.attempts) && (has_order(&own) || heard.attempts.is_empty() && !heard.asks_for_count) {
        heard.attempts = own;
    }
    reading.ignored.retain(|line| hear(sitting, table, std::slice::from_ref(line)).has_talk);
    request.take_in(heard);
    request
}

fn is_open(table: &dyn Table, attempt: &Attempt) -> bool {
    match &attempt.order {
        Ok(order) => table.is_open_order(order),
        Err(_) => {
            table.rules().grammar().has_verb_for(Manner::Open, &split_verb(&tidy(&attempt.text)).0)
                || attempt.suggestions.iter().any(|order| table.is_open_order(order))
        }
    }
}

/// The lines that are said to everyone by name. An open order among them is no cause for doubt.
fn take_said(table: &dyn Table, request: &mut Request) -> Vec<String> {
    let mut said = Vec::new();
    for written in &mut request.commands {
        let Command::Write(letter, doubt) = &mut written.meaning else { continue };
        if letter.to != [Reader::Digest] || letter.anonymous {
            continue;
        }
        let are_open = |doubt: &mut Doubt| matches!(doubt, Doubt::Orders { orders, .. } if orders.iter().all(|order| table.is_open_order(order)));
        if let Some(Doubt::Orders { written, .. }) = doubt.take_if(are_open) {
            letter.text = [letter.text.clone()].into_iter().chain(written).collect::<Vec<_>>().join("\n");
        }
        if doubt.is_none() {
            said.extend([""].into_iter().chain(letter.text.lines()).map(String::from));
        }
    }
    request.orders.incomplete &= request.has(|command| matches!(command, Command::Write(_, Some(_))));
    said
}

fn reply_to_batch(sitting: &Sitting, table: &dyn Table, lines: Vec<String>, context: &Context) -> Request {
    let (own, said): (Vec<String>, Vec<String>) =
        lines.iter().cloned().partition(|it| is_for_the_game_alone(table, it));
    let mut request = Request { lines, ..Request::parse(&own, context) };
    let heard = hear(sitting, table, &said);
    if heard.has_talk {
        let letter = Letter { to: vec![Reader::Digest], text: said.join("\n"), ..Letter::default() };
        request.commands.push(Written { text: letter.text.clone(), meaning: Command::Write(letter, None) });
    }
    request.take_in(heard);
    request
}

impl Request {
    /// A post in the thread of a game with open orders, where "pass" and "draw" are more likely talk than commands.
    /// `None` for any other game. `marked` are the post's lines with their marks.
    pub fn parse_post(sitting: &Sitting, actor: &Actor, lines: &[String], marked: &[String]) -> Option<Self> {
        let table = floor::table(sitting)?;
        let seat = actor.seat()?;
        let voice = actor.voice(sitting);
        let is_alone = lines.iter().filter(|line| !is_blank(line)).count() == 1;
        let is_meant = |line: &&String| match Command::read(line) {
            _ if voice == Voice::Gm || voice == Voice::PlayingGm && split_verb(line).0 == "gm" => true,
            Some(Command::Confirm) => sitting.game.holds.iter().any(|hold| hold.seat.as_ref() == Some(&seat)),
            Some(command) => is_alone && (command.only_asks() || matches!(command, Command::Resign | Command::Away(_))),
            None => false,
        };
        let own: Vec<String> = lines.iter().filter(is_meant).cloned().collect();
        let mut request =
            Self { lines: lines.into(), ..Self::parse_for(sitting, &own, &actor.writer(sitting), Answering::Anything) };
        request.commands.retain(|written| !matches!(written.meaning, Command::Write(..) | Command::Count));
        request.orders = Default::default();
        request.filing.clear();
        let mut heard = hear(sitting, table, marked);
        heard.attempts.retain(|_| !seat.is_gm());
        heard.attempts.extend(exposed(table, &seat, lines));
        request.take_in(heard);
        Some(request)
    }

    fn take_in(&mut self, heard: Heard) {
        let lines = heard.attempts.iter().map(|attempt| attempt.order.clone().unwrap_or_else(|_| attempt.text.clone()));
        let is_new = |line: &String| !self.filing.iter().any(|filed| filed.contains(line));
        let lines: Vec<String> = lines.filter(is_new).collect();
        self.orders.draft.lines.extend_from_slice(&lines);
        self.filing.extend(lines);
        self.orders.reading.attempts.extend(heard.attempts);
        if heard.asks_for_count {
            self.commands.push(Written { text: "count".into(), meaning: Command::Count });
        }
    }

    /// Nobody can tell what a post said before it was edited, so its writer is asked for each order in it.
    pub fn doubt_orders(&mut self) {
        for attempt in &mut self.orders.reading.attempts {
            if let Ok(order) = attempt.order.clone() {
                let why = "Your post had been edited by the time it was read, and an edited order does not count. \
                           Write it in a new post.";
                attempt.order = Err(why.into());
                attempt.suggestions = vec![order];
            }
        }
    }
}

/// The secret orders in a post that would have been accepted in private.
fn exposed(table: &dyn Table, seat: &Seat, lines: &[String]) -> Vec<Attempt> {
    let orders = lines.iter().map(|line| tidy(line)).filter(|line| table.takes_as(Manner::Sealed, line));
    let orders: Vec<String> = orders.take(MOST_EXPOSED).collect();
    let fault = |text: String| Attempt::new(text, Err(SECRET.into()));
    table.check(seat, &orders).accepted().into_iter().map(fault).collect()
}
