//! Holds a message until its sender says yes, and acts on it when they do.

use anyhow::{Context, Result};

use super::answer::{self, Occasion};
use super::handling::Handling;
use super::sender::Proof;
use super::{Settled, late, settled};
use crate::letter::Kind;
use crate::office::mailing::Ties;
use crate::office::outcome::Part;
use crate::office::record::{Hold, Reason};
use crate::office::request::talk::Route;
use crate::office::request::{Answering, Command, Origin, Reply, Request, Trust, Written};
use crate::office::{centre, files, holds, wording};
use crate::store::InboxStatus;

/// Holds the whole message, and asks about it.
pub fn hold(handling: &mut Handling, reason: Reason, why: &str) -> Result<Settled> {
    let request = std::mem::take(&mut handling.request);
    hold_request(handling, reason, &request, why)
}

/// Past the cap it is held all the same, and the clock asks about it later.
pub fn hold_request(handling: &mut Handling, reason: Reason, request: &Request, why: &str) -> Result<Settled> {
    let Handling { sitting, sender, message, .. } = handling;
    let marks = files::hold(sitting, &request.enclosures)?;
    if marks.is_none() {
        sender
            .remarks
            .push("There is no room to keep its files meanwhile. Once you have replied, send them again.".into());
    }
    let hold = Hold {
        files: marks.unwrap_or_default(),
        number: sitting.game.held + 1,
        message: message.id(),
        lines: request.lines.clone(),
        written: request.origin.written,
        urgent: request.files() && sitting.is_live() && sender.actor.seat().is_some(),
        topic: sender.key.as_ref().and_then(|key| key.topic.clone()).filter(|_| !matches!(reason, Reason::Late(_))),
        ..Hold::new(reason, &sender.address, sender.actor.seat(), sitting.now())
    };
    let paper = wording::question(sitting, &hold, Some(request), &std::mem::take(&mut sender.remarks))?;
    let ties = Ties { hold: Some(hold.number), ..Ties::default() };
    let is_asked = answer::send(handling, Kind::Confirm, paper, Occasion::Doubt, ties)?;
    if !is_asked && hold.seat.is_none() {
        return settled(InboxStatus::Dropped, "strangers have had all their answers for today");
    }
    let hold = holds::keep(&mut handling.sitting, Hold { unasked: !is_asked, ..hold });
    match is_asked {
        true => settled(InboxStatus::Held, format!("{why}, so {} was asked to confirm", hold.address)),
        false => settled(InboxStatus::Held, format!("{why}, and the cap on requests to confirm is spent for now")),
    }
}

/// Puts a hold's question in answer to this message. Says whether it went.
pub fn ask(handling: &mut Handling, hold: &Hold, occasion: Occasion) -> Result<bool> {
    let paper = wording::question(&mut handling.sitting, hold, None, &std::mem::take(&mut handling.sender.remarks))?;
    answer::send(handling, Kind::Confirm, paper, occasion, Ties { hold: Some(hold.number), ..Ties::default() })
}

pub fn confirm(handling: &mut Handling) -> Result<Settled> {
    let (hold, reply) = take_hold(handling, InboxStatus::Accepted, "it was confirmed")?;
    let request = held_request(handling, &hold)?.followed_by(reply);
    if let Some(missed) = late::missed_step(&handling.sitting, &handling.sender, None).filter(|_| request.files()) {
        return late::hold_for(handling, request, missed, "it came too late for the step that it was for");
    }
    handling.serve(&request, "it confirmed a held message")
}

pub fn decline(handling: &mut Handling) -> Result<Settled> {
    let (hold, mut reply) = take_hold(handling, InboxStatus::Dropped, "its sender said no")?;
    let meaning = if hold.reason == Reason::Draw { Command::Draw(Reply::No) } else { Command::Decline };
    reply.commands.push(Written { text: "no".into(), meaning });
    handling.serve(&reply, "it declined a held message")
}

/// Gives the hold that was asked about, which is then no longer held, and what else the reply says.
fn take_hold(handling: &mut Handling, status: InboxStatus, why: &str) -> Result<(Hold, Request)> {
    let Handling { sitting, sender, request, .. } = handling;
    let hold = sender.asked.take().context("Nothing was asked")?;
    holds::release(sitting, status, why, |other| other.number == hold.number);
    sender.proof.get_or_insert(Proof::Key);
    let mut reply = std::mem::take(request);
    reply.commands.retain(|written| written.meaning != Command::Confirm);
    if reply.origin.trust == Trust::Unproven {
        reply.origin = Origin { trust: Trust::Proven, talk: Route::ToGm, ..reply.origin };
    }
    Ok((hold, reply))
}

/// What a yes to a hold asks for.
fn held_request(Handling { sitting, sender, message, .. }: &Handling, hold: &Hold) -> Result<Request> {
    let answering = hold.topic.clone().map_or(Answering::Anything, Answering::Topic);
    let mut request = Request::parse_for(sitting, &hold.lines, &sender.writer(sitting), answering);
    files::enclose(sitting, &sender.actor, &mut request, files::held(sitting.office(), &hold.files)?)?;
    let letters = hold.letters.iter().map(|letter| Command::Write(letter.clone(), None));
    let implied = match &hold.reason {
        Reason::Resignation => Some(Command::ResignNow),
        Reason::Draw => Some(Command::Draw(Reply::Yes)),
        Reason::Offer(seat) => Some(Command::TakeSeat(seat.clone())),
        _ => None,
    };
    request.commands.extend(letters.chain(implied).map(|meaning| Written { text: "yes".into(), meaning }));
    request.is_confirmed = hold.reason == Reason::Suggestion;
    // To confirm late orders is to send them now.
    request.origin.written = if matches!(hold.reason, Reason::Late(_)) { message.written() } else { hold.written };
    Ok(request)
}

pub fn nudge(handling: &mut Handling) -> Result<Settled> {
    let hold = handling.sender.asked.take().context("Nothing was asked")?;
    if let Some(kept) = handling.sitting.game.hold_mut(hold.number) {
        kept.nudged = true;
    }
    // Their words may be a question that only the GM can answer.
    let mut request = std::mem::take(&mut handling.request);
    request.commands.push(Written { text: String::new(), meaning: Command::Nothing });
    let outcome = centre::decide(&mut handling.sitting, &handling.sender.actor, &request)?;
    let remarks = &mut handling.sender.remarks;
    remarks.insert(0, "Your reply said neither yes nor no, so nothing has been done yet.".into());
    let talk = outcome.entries.iter().filter(|entry| entry.part == Part::Prose);
    remarks.extend(talk.filter_map(|entry| wording::of_talk(&entry.fate)));
    ask(handling, &hold, Occasion::Doubt)?;
    settled(InboxStatus::Accepted, "it said neither yes nor no, so its sender was asked once more")
}

pub fn ask_owner(handling: &mut Handling) -> Result<Settled> {
    let hold = handling.sender.asked.take().context("Nothing was asked")?;
    let reason = handling.sender.elsewhere.clone().map_or(Reason::Unproven, Reason::Elsewhere);
    ask(handling, &Hold { reason, ..hold }, Occasion::Doubt)?;
    settled(InboxStatus::Refused, "only the seat's own address can confirm, so it was asked again")
}
