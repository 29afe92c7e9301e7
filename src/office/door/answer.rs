//! Sends a message's answer, within its sender's caps.

use anyhow::Result;

use super::handling::Handling;
use super::message::Source;
use super::{confirm, strangers, thread};
use crate::letter::{Envelope, Kind};
use crate::office::caps::{Allowance, Cap};
use crate::office::clock::deadline;
use crate::office::files::sending;
use crate::office::mailing::{self, Ties};
use crate::office::orders::Effect;
use crate::office::outcome::{Done, Fate, Outcome, Part, Relay, Wait};
use crate::office::turn::{self, Trigger};
use crate::office::{Actor, Paper, wording};
use crate::render::Block;
use crate::store::StoredDocument;

const LAST_ANSWER: &str = "You have been sent many answers, so this is the last of its kind for a while, and the next \
                           may not come. Orders that you send are still kept.";

/// What an answer is to, which decides the cap that it counts against.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Act,
    Faults,
    Question,
    Chatter,
    /// A request to confirm.
    Doubt,
}

pub fn deliver(handling: &mut Handling, outcome: &Outcome) -> Result<()> {
    send_enclosures(handling, outcome)?;
    let runs_now = runs_now(handling, outcome);
    let is_answered = !thread::needs_no_answer(handling, outcome);
    let mut remarks = std::mem::take(&mut handling.sender.remarks);
    if runs_now && let Some(notes) = wording::notes_for_sheet(&handling.sitting, &handling.sender.actor, outcome) {
        if run_for_sender(handling, [remarks.clone(), notes].concat())? {
            return Ok(());
        }
        remarks.push("It could not be run just now. The GM has been told.".into());
    }
    if is_answered
        && let Some(paper) = wording::answer(&mut handling.sitting, &handling.sender.actor, outcome, &remarks)?
    {
        let occasion = occasion(outcome);
        let ties = Ties { hold: outcome.suggestion.as_ref().map(|hold| hold.number), ..Ties::default() };
        send(handling, kind(outcome, occasion), paper, occasion, ties)?;
    }
    if runs_now && handling.sitting.game.is_ticking() {
        turn::close_or_pause(&mut handling.sitting, None)?;
    }
    Ok(())
}

/// Whether the outcome's orders were all that the open step waited for.
fn runs_now(Handling { sitting, .. }: &Handling, outcome: &Outcome) -> bool {
    outcome.on_file.as_ref().is_some_and(|on_file| {
        let is_news = on_file.weighed.accepted() > 0 || on_file.draft.has_command();
        let is_open = on_file.opening.number == sitting.game.turn.number && sitting.game.turn.early.is_some();
        is_news
            && on_file.weighed.effect == Effect::Filed
            && is_open
            && deadline::waits_only_for(sitting, &on_file.seat)
    })
}

/// Runs the step, so that the sender's sheet is their one answer. Says whether it ran, or is about to.
fn run_for_sender(handling: &mut Handling, notes: Vec<String>) -> Result<bool> {
    let Handling { sitting, sender, message, .. } = handling;
    let Some(player) = sender.actor.seat().and_then(|seat| sitting.game.player_mut(&seat)) else { return Ok(false) };
    player.notes.extend(notes);
    let trigger =
        Trigger { seat: player.seat.clone(), from: sender.address.clone(), message: message.letter.id.clone() };
    let step = sitting.game.turn.number;
    turn::close_or_pause(sitting, Some(trigger))?;
    Ok(sitting.game.turn.number > step || sitting.game.turn.frozen.is_some())
}

fn occasion(outcome: &Outcome) -> Occasion {
    let asks = |fate: &Fate| matches!(fate, Fate::Done(done) if done.only_tells());
    let acts = outcome.entries.iter().any(|entry| match &entry.fate {
        Fate::Done(Done::Noted) | Fate::PassedOn(Relay::ToGmLater) | Fate::Unread(_) | Fate::Talk => false,
        Fate::Refused(_) => entry.part != Part::Order,
        fate => !asks(fate),
    });
    let on_file = outcome.on_file.as_ref();
    match () {
        _ if acts || on_file.is_some_and(|it| it.draft.has_command() || it.weighed.effect == Effect::Overtaken) => {
            Occasion::Act
        }
        _ if on_file.is_some_and(|on_file| on_file.weighed.faults() > 0) => Occasion::Faults,
        _ if outcome.any(asks) => Occasion::Question,
        _ => Occasion::Chatter,
    }
}

fn kind(outcome: &Outcome, occasion: Occasion) -> Kind {
    match occasion {
        _ if outcome.on_file.is_some() => Kind::Receipt,
        _ if outcome.suggestion.is_some() => Kind::Confirm,
        _ if outcome.any(|fate| matches!(fate, Fate::Done(Done::Resigned | Done::Unsubscribed))) => Kind::Notice,
        Occasion::Act | Occasion::Faults => Kind::Receipt,
        Occasion::Question | Occasion::Chatter | Occasion::Doubt => Kind::Notice,
    }
}

/// What goes in a mail of its own: a manual, old reports, or a question that must not be mistaken for another.
fn send_enclosures(handling: &mut Handling, outcome: &Outcome) -> Result<()> {
    for entry in &outcome.entries {
        match &entry.fate {
            Fate::Done(Done::Manual(manual) | Done::Lookup(manual)) => {
                let paper = Paper { subject: mailing::subject(&handling.sitting, &manual.subject), ..manual.clone() };
                send(handling, Kind::Notice, paper, Occasion::Question, Ties::default())?;
            }
            Fate::Done(Done::SignInLink) if spend(handling, Occasion::Question)? != Allowance::Spent => {
                let Handling { sitting, sender, message, .. } = handling;
                crate::office::sign_in::mail(&mut sitting.tray, &sender.address, message.letter.id.clone())?;
            }
            Fate::Done(Done::Reports { digest, sheet }) => send_again(handling, digest.clone(), sheet.clone())?,
            Fate::Held(Wait::Resignation(hold)) => drop(confirm::ask(handling, hold, Occasion::Question)?),
            _ => {}
        }
    }
    Ok(())
}

fn send_again(handling: &mut Handling, digest: Option<StoredDocument>, sheet: Option<StoredDocument>) -> Result<()> {
    let Some(sheet) = sheet else {
        let Some(digest) = digest else { return Ok(()) };
        let ties = Ties { reports: Some(digest.step), ..Ties::default() };
        return send(handling, Kind::Digest, digest.into(), Occasion::Question, ties).map(drop);
    };
    let before = handling.sitting.tray.batch.letters.len();
    let kind = if sheet.step == 0 { Kind::Welcome } else { Kind::Sheet };
    let ties = Ties { reports: (sheet.step > 0).then_some(sheet.step), ..Ties::default() };
    let went = send(handling, kind, sheet.into(), Occasion::Question, ties)?;
    if let Some(digest) = digest.filter(|_| went) {
        let sitting = &mut handling.sitting;
        let step = Some(digest.step);
        let paper = Paper::from(digest);
        let envelope = Envelope { step, ..mailing::envelope(sitting, &handling.sender.address, Kind::Digest, &paper) };
        sitting.tray.send(envelope, &paper, step);
        // A digest comes before its sheet.
        sitting.tray.batch.letters[before..].rotate_right(1);
    }
    Ok(())
}

/// An answer that says only why nothing was done.
pub fn notice(handling: &mut Handling, subject: &str, blocks: Vec<Block>) -> Result<()> {
    let paper = mailing::notice(&mut handling.sitting, subject, blocks)?;
    send(handling, Kind::Notice, paper, Occasion::Faults, Ties::default()).map(drop)
}

/// Says whether it went. Past its cap it does not, and the last that does says so.
pub fn send(handling: &mut Handling, kind: Kind, mut paper: Paper, occasion: Occasion, ties: Ties) -> Result<bool> {
    match spend(handling, occasion)? {
        Allowance::Spent => return Ok(false),
        Allowance::Last => paper = paper.above(handling.sitting.tray.passage(vec![Block::Text(LAST_ANSWER.into())])?),
        Allowance::More => {}
    }
    if kind == Kind::Notice {
        paper.markdown = sending::only_named(&paper.markdown);
    }
    let Handling { sitting, sender, message, .. } = handling;
    let answers = message.letter.id.clone();
    // The message may have given its sender a seat, or taken it away.
    let seat = match sender.actor {
        Actor::Gm(_) => sender.actor.seat(),
        _ => sitting.game.seat_of(&sender.address).cloned(),
    };
    if sitting.tray.batch.departed.contains(&sender.address) {
        let envelope = Envelope { in_reply_to: answers, ..mailing::envelope(sitting, &sender.address, kind, &paper) };
        sitting.tray.send(envelope, &paper, None);
    } else {
        mailing::send(sitting, &sender.address, seat.as_ref(), kind, &paper, Ties { answers, ..ties });
    }
    handling.answer = Some(paper);
    Ok(true)
}

fn spend(Handling { sitting, sender, message, .. }: &mut Handling, occasion: Occasion) -> Result<Allowance> {
    let address = &sender.address;
    let name = sitting.game.name.clone();
    let is_gm = sitting.gms().contains(address);
    let seat = sender.actor.seat();
    let cap = match (sender.proof, &seat, occasion) {
        _ if message.source == Source::Paste || sender.proof == Some(super::sender::Proof::Session) => Cap::Unlimited,
        (None, None, _) => return strangers::spend(&mut sitting.tray, address),
        (None, _, Occasion::Doubt) => Cap::Confirmations(address),
        (None, ..) => Cap::Unproven(address),
        _ if is_gm => Cap::Unlimited,
        (_, Some(seat), Occasion::Act | Occasion::Doubt) => Cap::Acts(&name, seat),
        (_, _, Occasion::Act | Occasion::Doubt | Occasion::Faults) => Cap::Faults(address),
        (_, _, Occasion::Question) => Cap::Questions(address),
        (_, _, Occasion::Chatter) => Cap::Chatter(address),
    };
    cap.spend(&mut sitting.tray)
}

/// The end of an answer to a stranger that is the last which they will get.
pub fn last_answer() -> Block {
    Block::Text("This is the last answer that you will get from this address today.".into())
}
