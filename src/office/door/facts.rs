//! Parses a message for its game, and gathers what the checks rule on.

use anyhow::Result;

use super::checks::{Content, Facts, Question, Role, Step};
use super::handling::Handling;
use super::message::{self, Message, Source};
use super::sender::{Proof, Sender};
use super::{late, thread};
use crate::letter::forum::Change;
use crate::letter::{Topic, is_garbled};
use crate::office::record::{Phase, Reason};
use crate::office::request::talk::{self, Route};
use crate::office::request::{Answering, Command, Origin, Reply, Request, Unread, take_passwords};
use crate::office::turn::frozen;
use crate::office::{Actor, Sent, Sitting, files};

/// The one reading of a message, with an attached file's orders if it has none of its own.
pub fn request(sitting: &Sitting, message: &Message, sender: &Sender) -> Result<Request> {
    let answering = answering(message, sender);
    let parse = |lines: &[String]| Request::parse_for(sitting, lines, &sender.writer(sitting), answering.clone());
    let mut request = thread::request(sitting, message, sender).unwrap_or_else(|| parse(&message.lines));
    let mut unread = Vec::new();
    let mut sent = Vec::new();
    // In a game of free text any file would pass for orders, so one that comes with a letter is that letter's.
    let has_letter = request.has(|command| matches!(command, Command::Write(..))) || !request.instructions.is_empty();
    let is_letter = matches!(answering, Answering::Topic(Topic::Letter { .. } | Topic::Channel { .. }));
    let may_hold_orders = !(is_letter || sitting.rules.is_verbatim() && has_letter);
    for file in &message.letter.files {
        let is_wanted = may_hold_orders && !request.orders.are_clear();
        let lines = file.lines.as_deref().filter(|lines| is_wanted && !message::is_too_long(lines));
        let with_file =
            lines.map(|lines| parse(&[&take_passwords(lines).0, &[String::new()][..], &message.lines].concat()));
        match with_file.filter(|with_file| with_file.orders.are_clear()) {
            Some(with_file) => request = with_file,
            None if file.is_wrapper() || sender.actor.seat().is_none() => unread.push(Unread::File(file.name.clone())),
            None => {
                let below = file.shown_at.map(|above| message.letter.lines.len().saturating_sub(above));
                sent.push(Sent::new(&file.name, &file.bytes).above(below));
            }
        }
    }
    if is_letter && !sent.is_empty() && !request.has_business() {
        request.commands.extend(answering.empty_reply());
    }
    files::enclose(sitting, &sender.actor, &mut request, sent)?;
    let garbled = request.lines.iter().filter(|line| is_garbled(std::slice::from_ref(line)));
    unread.extend(garbled.cloned().map(Unread::Garbled));
    unread.extend(in_quote(sitting, message, &request));
    request.unread.extend(unread);
    if message.is_public() && matches!(sender.actor, Actor::Stranger(_)) {
        let is_theirs = |command: &Command| command.is_a_call() && !command.only_asks() || *command == Command::Confirm;
        request.commands.retain(|written| is_theirs(&written.meaning));
    }
    Ok(Request { origin: origin(sitting, message, sender), ..request })
}

fn answering(message: &Message, sender: &Sender) -> Answering {
    let nearest = sender.key.as_ref().filter(|key| message.keys.first().is_some_and(|(_, first)| first.key == key.key));
    match (&sender.asked, nearest) {
        // In the thread, people say yes to each other.
        (Some(_), _) if message.is_public() => Answering::Anything,
        (Some(hold), _) if hold.reason != Reason::Suggestion && sender.proof != Some(Proof::Post) => {
            Answering::Question
        }
        (Some(_), _) => Answering::Suggestion,
        (None, Some(key)) if key.hold.is_some() => Answering::Suggestion,
        (None, key) => key.and_then(|key| key.topic.clone()).map_or(Answering::Anything, Answering::Topic),
    }
}

fn in_quote(sitting: &Sitting, message: &Message, request: &Request) -> Vec<Unread> {
    let quoted = take_passwords(&message.letter.quoted).0;
    // In a game of free text any line would pass for an order.
    let is_telling = !sitting.rules.is_verbatim() || !request.has_business();
    let table = sitting.live_table().ok().filter(|_| is_telling && !quoted.is_empty());
    let attempts = table.map(|table| table.read(&quoted).attempts).unwrap_or_default();
    attempts.into_iter().filter(|attempt| !attempt.is_faint).map(|attempt| Unread::InQuote(attempt.text)).collect()
}

fn origin(sitting: &Sitting, message: &Message, sender: &Sender) -> Origin {
    let answers_gm = sender.key.as_ref().is_some_and(|key| key.topic == Some(Topic::Announcement));
    let talk = match () {
        _ if sender.proof.is_none() || message.is_public() || message.source == Source::Paste => Route::Nowhere,
        _ if answers_gm => Route::AtOnce,
        _ => Route::ToGm,
    };
    Origin {
        written: message.written(),
        message: message.letter.id.clone(),
        inbox: message.id(),
        step: sender.key.as_ref().map(|key| key.step),
        trust: sender.trust,
        talk,
        is_public: message.is_public(),
        link: message.link(sitting.office()),
    }
}

pub fn gather(handling: &Handling) -> Facts {
    let Handling { sitting, message, sender, request, .. } = handling;
    let question = sender.asked.as_ref().map(|hold| Question {
        may_confirm: sender.may_confirm,
        may_nudge: !hold.nudged && hold.reason != Reason::Suggestion && sender.proof != Some(Proof::Post),
    });
    let is_new = message.post.is_none_or(|post| post.change == Change::New);
    let is_edited = message.post.is_some_and(|post| post.change == Change::Edited);
    let mends_sign_up = is_edited && role(handling) == Role::Stranger && request.has(Command::signs_up);
    Facts {
        nature: message.letter.nature,
        role: role(handling),
        is_proven: sender.proof.is_some(),
        has_live_key: sender.proof == Some(Proof::Key) || sender.may_confirm,
        is_public: message.is_public(),
        is_revision: !is_new && !mends_sign_up,
        is_too_long: message.is_too_long,
        is_game_in_doubt: handling.game_doubt.is_some(),
        repeats: handling.echo.as_ref().map_or(0, |echo| echo.repeats),
        content: content(handling),
        question,
        step: step(sitting, message),
        is_engine_running: frozen::is_with_engine(sitting),
        is_late: late::missed_by(sitting, sender, request)
            .is_some_and(|_| late::could_be_filed(sitting, sender, request)),
    }
}

fn role(Handling { sitting, message, sender, .. }: &Handling) -> Role {
    let is_onlooker = sitting.game.is_onlooker(&sender.address);
    match &sender.actor {
        _ if sender.elsewhere.is_some() => {
            Role::Elsewhere { is_key_revoked: sender.key.as_ref().is_some_and(|key| key.revoked) }
        }
        _ if is_onlooker && message.unsubscribes() => Role::Onlooker,
        Actor::Stranger(_) if is_onlooker => Role::Onlooker,
        Actor::Public | Actor::Stranger(_) => Role::Stranger,
        Actor::Player { .. } => Role::Player,
        Actor::Gm(_) | Actor::Shell => Role::Gm,
    }
}

fn content(Handling { sitting, message, sender, request, .. }: &Handling) -> Content {
    // Where a bare yes would be someone's chat, only the word `confirm` answers.
    let reply = request.reply.or(request.has(|command| *command == Command::Confirm).then_some(Reply::Yes));
    let confirms_orders = reply == Some(Reply::Yes) && sender.asked.as_ref().is_some_and(|hold| hold.has_orders());
    let may_order = sitting.is_live() && !matches!(sender.actor, Actor::Stranger(_));
    let has_orders = if may_order { request.orders.any() } else { request.orders.are_clear() && !message.is_public() };
    let files = may_order && request.files();
    let commands = !request.commands.is_empty() || !request.instructions.is_empty();
    let asks_gm =
        matches!(sender.actor, Actor::Player { .. }) && request.talk().iter().any(|line| talk::is_pressing(line));
    Content {
        has_business: has_orders || commands,
        files: files || may_order && confirms_orders,
        directs: !request.instructions.is_empty(),
        needs_proof: files || request.commands_act() || asks_gm && !commands,
        signs_up: request.has(Command::signs_up),
        unsubscribes: message.unsubscribes(),
        reply,
    }
}

fn step(sitting: &Sitting, message: &Message) -> Step {
    let game = &sitting.game;
    let is_past = game.turn.closes().is_some_and(|closes| message.arrival.received > closes);
    match () {
        _ if message.source == Source::Paste => Step::Open,
        _ if game.turn.floor.is_decided() && game.phase == Phase::Running && !game.turn.dice_seen() => Step::Due,
        _ if game.turn.floor.is_decided() => Step::WithGm,
        _ if game.is_ticking() && is_past => Step::Due,
        _ if game.turn.is_open() => Step::Open,
        _ => Step::WithGm,
    }
}
