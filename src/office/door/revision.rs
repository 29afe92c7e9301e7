//! Edits and deletions. What is on file becomes what the seat's messages would have led to, had they read so at first.

use anyhow::{Context, Result};
use chrono::SubsecRound;

use super::answer::{self, Occasion};
use super::handling::Handling;
use super::{Settled, settled, thread};
use crate::engine::{Seat, words};
use crate::letter::Kind;
use crate::letter::forum::Change;
use crate::office::centre::filing;
use crate::office::mailing::{self, Ties};
use crate::office::orders::{self, Draft, Orders};
use crate::office::outcome::{Fate, OnFile, Outcome, Part};
use crate::office::record::Slip;
use crate::office::request::Request;
use crate::office::{Refusal, Sitting, floor, wording};
use crate::render::Block;
use crate::store::{InboxStatus, Time};

pub fn revise(handling: &mut Handling) -> Result<Settled> {
    let Handling { sitting, message, sender, request, .. } = handling;
    let post = message.post.context("It is no post")?;
    let Some(seat) = sender.actor.ordering_seat(sitting).filter(|_| sitting.is_live()) else {
        return settled(InboxStatus::Dropped, "it bears on no orders");
    };
    let turn = &sitting.game.turn;
    let filed = turn.slip(&seat).drafts.iter().position(|(id, _)| *id == message.letter.id);
    if filed.is_none() && !request.files() {
        return settled(InboxStatus::Dropped, "it bears on no orders of the open step");
    }
    if floor::table(sitting).is_some() {
        return thread::keep_as_written(handling, &seat, filed);
    }
    if post.change == Change::Altered {
        return disregard(handling, "someone else has edited your post");
    }
    if filed.is_none() && post.written.trunc_subsecs(0) <= turn.opened {
        let why = format!("the post that you edited is from before {}", sitting.title());
        return disregard(handling, &why);
    }
    let is_late = sitting.game.is_ticking() && turn.closes().is_some_and(|closes| message.arrival.received > closes);
    if is_late || !turn.is_open() {
        return settled(InboxStatus::Waiting, "the step had closed, so it counts only if the deadline moves");
    }
    // Its commands were carried out when it was new, and press must not go twice.
    let mut request = std::mem::take(request);
    if !request.commands.is_empty() || !request.instructions.is_empty() {
        sender.remarks.push(Refusal::Edited.to_string());
    }
    request.commands.clear();
    request.instructions.clear();
    let why = if post.change == Change::Deleted { "it was deleted" } else { "it was edited" };
    match filed {
        Some(at) => replace_draft(handling, &seat, at, request, post.change)?,
        None => return handling.serve(&request, why),
    }
    settled(InboxStatus::Accepted, why)
}

fn disregard(handling: &mut Handling, why: &str) -> Result<Settled> {
    let text = format!("Nothing on file has changed, because {why}. To send orders, write a new post or message.");
    answer::notice(handling, "Not filed: the edit was not read", vec![Block::Text(text)])?;
    settled(InboxStatus::Refused, "the edit is not its author's, or is to an earlier step's post")
}

/// Puts the request's draft, or none, in the place of one that was filed, and sends the receipt.
fn replace_draft(handling: &mut Handling, seat: &Seat, at: usize, request: Request, change: Change) -> Result<()> {
    let sitting = &mut handling.sitting;
    let written = request.origin.written;
    let orders = if request.files() { request.orders.clone() } else { Orders::default() };
    let earlier = sitting.game.turn.slip(seat);
    let mut drafts = earlier.drafts.clone();
    drafts.splice(at..=at, [(request.origin.message.clone(), orders.draft.clone())]);
    let is_followed = drafts.iter().skip(at + 1).any(|(_, later)| *later != Draft::default());

    sitting.game.turn.slips.remove(seat);
    replay(sitting, seat, drafts.iter().take(at).map(|(_, draft)| draft), written)?;
    let OnFile { mut weighed, .. } = filing::try_out(sitting, seat, &orders, written)?;
    replay(sitting, seat, drafts.iter().skip(at).map(|(_, draft)| draft), written)?;
    let slip = Slip { drafts, written: earlier.written, ..sitting.game.turn.slip(seat) };
    orders::put_on_file(sitting, seat, slip);

    let standing = filing::try_out(sitting, seat, &Orders::default(), written)?;
    weighed.dropped = orders::without(earlier.lines(), &standing.weighed.slip.lines());
    weighed.slip = standing.weighed.slip.clone();
    weighed.checked = standing.weighed.checked.clone();
    let on_file = words::count(weighed.slip.orders.len(), "order");
    let mut outcome = Outcome::of(Part::Prose, &request.talk().join("\n"), Fate::Talk);
    filing::account_for(OnFile { weighed, draft: orders.draft, ..standing }, &mut outcome);

    let (deed, lead) = match change {
        Change::Deleted => ("deleted", "Your post was deleted, so its orders are withdrawn."),
        _ => ("edited", "You edited your post, so its orders were read afresh."),
    };
    let later = is_followed.then(|| "What you sent after that post still counts after it.".into());
    let lead: Vec<String> = [lead.into()].into_iter().chain(later).chain(handling.sender.remarks.clone()).collect();
    let mut paper = wording::receipt_with_lead(sitting, &outcome, lead)?;
    if !outcome.is_amiss() {
        paper.subject = mailing::subject(sitting, format!("Post {deed}: {on_file} on file for {}", sitting.title()));
    }
    answer::send(handling, Kind::Receipt, paper, Occasion::Act, Ties::default()).map(drop)
}

fn replay<'d>(
    sitting: &mut Sitting,
    seat: &Seat,
    drafts: impl Iterator<Item = &'d Draft>,
    written: Time,
) -> Result<()> {
    for draft in drafts {
        let orders = Orders::read(&**sitting.table()?, seat, draft.clone());
        let slip = orders::weigh(sitting, seat, &orders, written)?.slip;
        sitting.game.turn.slips.insert(seat.clone(), slip);
    }
    Ok(())
}
