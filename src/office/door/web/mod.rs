//! The web page's door. What a form asks for is handled as a proven mail would be, and leaves the same record. Only its
//! answer differs: that is handed back, and not sent.

mod gm;
mod new_game;
pub mod order_box;

use anyhow::Result;

pub use order_box::{Intent, OrderBox};

use super::handling::Handling;
use super::message::{LONGEST_TEXT, Message, Source};
use super::sender::{PasswordUse, Proof, Sender};
use super::{Settled, facts, settled};
use crate::engine::enclosure::{EDGE, LITERAL};
use crate::engine::{Seat, words};
use crate::letter::{Address, Attachment, Incoming, Kind, MessageId, Nature};
use crate::office::caps::Cap;
use crate::office::outcome::Gist;
use crate::office::record::{Letter, Reader, Reason};
use crate::office::request::{Command, Plan, Request, Trust, Voice, When, Written, sign_up};
use crate::office::{
    Actor, Decided, Paper, Refusal, Sent, Sitting, Stop, Tray, Visit, demand, files, hosting, sign_in,
};
use crate::render::{Block, Notice};
use crate::store::{Arrival, Batch, InboxStatus};

/// What one form asks for.
pub enum Deed {
    Orders(OrderBox),
    /// With no readers, it is for the digest.
    Letter {
        to: Vec<String>,
        anonymous: bool,
        text: String,
        files: Vec<Attachment>,
    },
    /// Standing orders, or those for the period of this number. With no text they are cancelled.
    Plan {
        period: Option<u32>,
        text: String,
        /// The fingerprint of the plans that the page showed.
        seen: String,
    },
    /// Lines as a mail would have them.
    Commands(Vec<String>),
    Reply {
        step: u32,
        hold: u32,
        is_yes: bool,
    },
}

pub struct Answer {
    pub paper: Paper,
    pub gist: Gist,
    /// The hold that waits for a yes to it.
    pub question: Option<u32>,
}

impl Visit<'_> {
    pub fn act(&self, deed: &Deed) -> Result<Answer> {
        self.at_the_door(&self.actor, Some(Proof::Session), deed)
    }

    /// Asks an address whether it wants to join, as a mail in its name would. Nothing is told of who it is.
    pub fn invite(&self, address: &Address, lines: &[String]) -> Result<()> {
        self.at_the_door(&Actor::Stranger(address.clone()), None, &Deed::Commands(lines.into())).map(drop)
    }

    /// A request to join as a mail would word it, or what is wrong with its choices.
    pub fn sign_up(&self, seat: &str, options: &[(&str, &str)]) -> Result<Vec<String>, String> {
        let name = &self.sitting.game.name;
        if let Some((key, _)) = options.iter().find(|(key, _)| self.join_options().iter().all(|it| it.key != *key)) {
            return Err(format!("This game has no option '{key}'."));
        }
        let rest = match seat.trim() {
            "" => name.clone(),
            seat => format!("{name} as {}", Seat::parse(seat)?),
        };
        let sheet: Vec<String> = options.iter().map(|(key, value)| one_line(&format!("{key}: {value}"))).collect();
        sign_up::choices(&*self.sitting.rules, name, &rest, &sheet)?;
        Ok([vec![format!("join {rest}")], sheet].concat())
    }

    /// Commits the deed, unless it is refused as a whole.
    fn at_the_door(&self, actor: &Actor, proof: Option<Proof>, deed: &Deed) -> Result<Answer> {
        let (office, now) = (self.sitting.office(), self.sitting.now());
        office.transact(now, || match handle(Sitting::open(office, self.sitting.id, now)?, actor, proof, deed) {
            Ok(handled) => Ok(handled),
            Err(Stop::Refused(refusal)) => Ok((Batch::default(), Answer::refusal(&refusal.to_string()))),
            Err(Stop::Fault(fault)) => Err(fault),
        })
    }
}

impl Answer {
    pub fn done(subject: &str, text: &str) -> Self {
        let paper = Paper { subject: subject.into(), markdown: crate::render::encoded(text), pictures: Vec::new() };
        Self::well(paper)
    }

    fn well(paper: Paper) -> Self {
        Self { paper, gist: Gist { went_well: true, ..Gist::default() }, question: None }
    }

    pub fn refusal(why: &str) -> Self {
        Self { gist: Gist::default(), ..Self::done("Not done", why) }
    }
}

/// Text as a browser sends it, without what nobody may type.
pub fn typed(text: &str) -> String {
    let is_barred = |c: char| c == EDGE || c == LITERAL || c.is_control() && c != '\n' && c != '\t';
    text.replace("\r\n", "\n").replace('\r', "\n").replace(is_barred, "")
}

fn lines_of(text: &str) -> Vec<String> {
    typed(text).lines().map(String::from).collect()
}

pub fn one_line(text: &str) -> String {
    words::single_spaced(&typed(text))
}

/// What is to be parsed. The text of a letter or a plan is not, so that no line of it can be taken for anything else.
fn letter(sitting: &Sitting, actor: &Actor, deed: &Deed) -> Decided<Incoming> {
    let (lines, files) = match deed {
        Deed::Orders(filled) => filled.contents(sitting, actor)?,
        Deed::Commands(lines) => (lines.iter().map(|line| typed(line)).collect(), Vec::new()),
        Deed::Reply { is_yes, .. } => (vec![if *is_yes { "yes" } else { "no" }.into()], Vec::new()),
        Deed::Letter { .. } | Deed::Plan { .. } => (Vec::new(), Vec::new()),
    };
    let id = Some(MessageId::plain(sitting.tray.domain()));
    Ok(sealed(sitting, Incoming { from: actor.address().cloned(), id, lines, files, ..Incoming::default() }))
}

/// With marks in place of an outside engine's orders. No mail program has touched them, so none is in doubt.
fn sealed(sitting: &Sitting, letter: Incoming) -> Incoming {
    match sitting.rules.intake() {
        Some(intake) => hosting::orders::open(intake, &letter, LONGEST_TEXT, false).letter,
        None => letter,
    }
}

fn handle(sitting: Sitting, actor: &Actor, proof: Option<Proof>, deed: &Deed) -> Decided<(Batch, Answer)> {
    // The seat may have changed hands since the request came.
    let present = Actor::of(&sitting, actor.address());
    let is_unchanged = present == *actor || present.as_gm(&sitting).as_ref() == Ok(actor);
    demand!(is_unchanged || proof.is_none(), Refusal::NotPlayer);
    let letter = letter(&sitting, actor, deed)?;
    let message =
        Message::new(sitting.office(), Source::Web, Arrival { received: sitting.now(), junk: false }, &letter)?;
    let sender = sender(&sitting, actor, proof, &message, deed)?;
    let mut request = facts::request(&sitting, &message, &sender)?;
    // No cap holds here, so nothing may be asked for that goes by mail. Nor may a session renew itself.
    demand!(!request.has(|command| matches!(command, Command::Web | Command::Report(_))), Refusal::OnlyByMail);
    complete(&sitting, actor, deed, &mut request)?;
    let held = sitting.game.held;
    let mut handling = Handling::of(sitting, &message, sender, request);
    let (_, Settled(status, _)) = handling.settle()?;
    let Handling { mut sitting, gist, .. } = handling;
    demand!(status != InboxStatus::Waiting, Refusal::ClosedToPage(sitting.title()));
    let paper = if proof.is_some() { hand_back(&mut sitting, &letter)? } else { Paper::default() };
    let asked = sitting.game.holds.iter().find(|hold| hold.number > held && hold.reason == Reason::Suggestion);
    let question = asked.filter(|hold| !hold.letters.is_empty()).map(|hold| hold.number);
    Ok((sitting.into_batch()?, Answer { paper, gist, question }))
}

fn sender(sitting: &Sitting, actor: &Actor, proof: Option<Proof>, message: &Message, deed: &Deed) -> Decided<Sender> {
    let asked = match deed {
        Deed::Reply { step, hold, .. } => {
            demand!(*step == sitting.game.turn.number, Refusal::StalePage(sitting.title()));
            let mut own = sitting.game.holds.iter().filter(|held| actor.is_asked_by(held, &sitting.game));
            Some(own.find(|held| held.number == *hold).cloned().ok_or(Refusal::NoLongerOpen)?)
        }
        _ => None,
    };
    let password = message.passwords.last().filter(|_| matches!(actor, Actor::Player { .. }));
    Ok(Sender {
        actor: actor.clone(),
        address: actor.address().cloned().ok_or(Refusal::NotPlayer)?,
        // A GM's directives have forms of their own, and are never read from a text.
        voice: if matches!(actor, Actor::Stranger(_)) { Voice::Stranger } else { Voice::Player },
        proof,
        trust: if proof.is_some() { Trust::Proven } else { Trust::Unproven },
        elsewhere: None,
        key: None,
        may_confirm: asked.is_some(),
        asked,
        exposed: Vec::new(),
        password: password.cloned().map_or(PasswordUse::Nothing, PasswordUse::Sets),
        remarks: Vec::new(),
    })
}

/// Adds what the form said by its shape, and not in words.
fn complete(sitting: &Sitting, actor: &Actor, deed: &Deed, request: &mut Request) -> Decided<()> {
    match deed {
        Deed::Orders(filled) => filled.complete(sitting, actor, request)?,
        Deed::Letter { to, anonymous, text, files: attached } => {
            let readers = to.iter().map(|name| reader(sitting, name)).chain(to.is_empty().then_some(Reader::Digest));
            let letter =
                Letter { to: readers.collect(), anonymous: *anonymous, text: typed(text), ..Letter::default() };
            let verb = if to.is_empty() { "say".into() } else { format!("press {}", one_line(&words::list(to))) };
            add_command(request, verb, text, Command::Write(letter, None));
            let sent = attached.iter().map(|file| Sent::new(&file.name, &file.bytes));
            files::enclose(sitting, actor, request, sent.collect())?;
        }
        Deed::Plan { period, text, seen } => {
            demand!(*seen == order_box::plans_fingerprint(sitting, actor), Refusal::ChangedMeanwhile);
            let open = crate::office::periods::open(sitting);
            let is_past = period.is_some_and(|number| number <= open.number);
            demand!(!is_past, Refusal::Misread(format!("Orders sent ahead are for a {} after {open}.", open.unit)));
            let lines = lines_of(text);
            let mut reading = sitting.live_table()?.read(&lines);
            request.orders.reading.ignored.append(&mut reading.ignored);
            let when = period.map_or(When::Always, When::At);
            let heading = period.map_or_else(|| "every turn:".into(), |number| format!("{} {number}:", open.unit));
            add_command(
                request,
                heading,
                text,
                Command::Plan(Plan { when, cancels: text.trim().is_empty(), lines, reading }),
            );
        }
        Deed::Commands(_) | Deed::Reply { .. } => {}
    }
    Ok(())
}

fn add_command(request: &mut Request, heading: String, text: &str, meaning: Command) {
    request.lines = [vec![heading], lines_of(text)].concat();
    request.commands.push(Written { text: request.lines.join("\n"), meaning });
}

fn reader(sitting: &Sitting, name: &str) -> Reader {
    if sitting.table().is_ok_and(|table| table.channels().iter().any(|channel| channel == name)) {
        return Reader::Channel(name.into());
    }
    sitting.seat_named(name).map_or_else(|_| Reader::Unknown(one_line(name)), Reader::Seat)
}

/// Takes the answers out of the mail. A report still goes, as everyone else's does.
fn hand_back(sitting: &mut Sitting, letter: &Incoming) -> Result<Paper> {
    let batch = &mut sitting.tray.batch;
    let is_report = |kind| matches!(kind, Kind::Welcome | Kind::Sheet | Kind::Digest);
    let answers =
        batch.letters.extract_if(.., |it| it.envelope.in_reply_to == letter.id && !is_report(it.envelope.kind));
    let answers: Vec<_> = answers.collect();
    batch.keys.retain(|record| answers.iter().all(|answer| answer.envelope.key.as_ref() != Some(&record.key)));
    match answers.into_iter().rev().map(Paper::from).reduce(Paper::above) {
        Some(paper) => Ok(paper),
        None => {
            let blocks = vec![Block::Text(
                "It is on the game's first page as soon as it is written, and also comes by mail.".into(),
            )];
            sitting.tray.notice(&Notice { subject: "OK: your sheet has the answer".into(), blocks })
        }
    }
}

/// A fresh mail that says `web` needs no game, since one link leads to them all.
pub(super) fn is_link_asked_for(office: &crate::office::Office, message: &Message, from: &Address) -> Result<bool> {
    let asks = message.lines.iter().any(|line| Command::read(line) == Some(Command::Web));
    let has_more = message
        .lines
        .iter()
        .any(|line| Command::read(line).is_none() && !crate::office::request::talk::is_courtesy(line));
    let is_a_persons = message.letter.nature == Nature::Message;
    Ok(asks && !has_more && is_a_persons && office.config.web.is_some() && office.knows(from)?)
}

pub(super) fn send_link(tray: &mut Tray, message: &Message, to: &Address) -> Result<Settled> {
    if !Cap::Unproven(to).allows(tray)? {
        return settled(InboxStatus::Dropped, "its sender has had all their answers for today");
    }
    sign_in::mail(tray, to, message.letter.id.clone())?;
    settled(InboxStatus::Accepted, "its sender was sent a link to sign in")
}
