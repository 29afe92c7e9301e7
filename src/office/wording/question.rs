//! Words a request to confirm. Each names its game and its seat.

use anyhow::Result;

use super::{receipt, troubles};
use crate::office::centre::filing;
use crate::office::orders::{Draft, Orders};
use crate::office::outcome::{Fate, Outcome, Part};
use crate::office::record::{Draws, Hold, Reason, when};
use crate::office::request::{Answering, Command, Request};
use crate::office::{Actor, Paper, Sitting, mailing};
use crate::render::Block;

/// `request` is what the hold's lines say, if the caller has parsed them already.
pub fn question(sitting: &mut Sitting, hold: &Hold, request: Option<&Request>, remarks: &[String]) -> Result<Paper> {
    let actor = Actor::asked_by(hold);
    let answering = hold.topic.clone().map_or(Answering::Anything, Answering::Topic);
    let parse = || Request::parse_for(sitting, &hold.lines, &actor.writer(sitting), answering);
    let request = request.cloned().unwrap_or_else(parse);
    let (subject, lead) = opening(sitting, hold, &request);
    let lead: Vec<String> = remarks.iter().cloned().chain(lead).collect();

    // A newcomer's own text is never repeated.
    let is_quoted = hold.seat.is_some() && !hold.lines.is_empty() && (request.commands_act() || !hold.urgent);
    let quote = [Block::Text("The message says:".into()), Block::Quote(hold.lines.join("\n").trim().into())];
    let notes: Vec<Block> =
        quote.into_iter().filter(|_| is_quoted).chain(troubles::unread_blocks(&request.unread)).collect();

    let trial = Orders { draft: Draft { check: true, ..request.orders.draft.clone() }, ..request.orders.clone() };
    let seat = actor.ordering_seat(sitting).filter(|_| hold.urgent);
    let Some(on_file) = seat.and_then(|seat| filing::try_out(sitting, &seat, &trial, hold.written).ok()) else {
        return mailing::notice(sitting, &subject, lead.into_iter().map(Block::Text).chain(notes).collect());
    };
    let outcome = Outcome::of(Part::Prose, &request.talk().join("\n"), Fate::Talk);
    let mut receipt = receipt::of(sitting, &outcome, &on_file);
    receipt.subject = mailing::subject(sitting, subject);
    receipt.lead = lead;
    receipt.notes.extend(notes);
    receipt::paper(sitting, &on_file, &receipt)
}

/// The subject, and the first sentences.
fn opening(sitting: &Sitting, hold: &Hold, request: &Request) -> (String, Vec<String>) {
    let name = &sitting.game.name;
    let place = match &hold.seat {
        Some(seat) if seat.is_gm() => format!("the GM of {name}"),
        Some(seat) => format!("the seat {seat} in {name}"),
        None => name.clone(),
    };
    let waiting = if hold.urgent { "Not filed yet: reply confirm" } else { "Not done yet: reply confirm" }.to_owned();
    let ask = |what: &str| format!("Reply 'confirm' or 'yes' {what}. Otherwise, ignore this message.");
    let doubted = |why: String, what: &str| vec![format!("{why} Nothing has been filed or done yet."), ask(what)];
    match &hold.reason {
        Reason::Unproven | Reason::Suggestion => {
            let why = format!(
                "A message came from your address for {place}, but it was not a reply to a recent private mail from the \
                 game, so anyone could have sent it."
            );
            (waiting, doubted(why, "if it is yours"))
        }
        Reason::FailedCheck => {
            let why = format!(
                "A message came from your address for {place}, but it failed the mail server's check of who sent it. \
                 Some mail providers cause that for every message, and a password line in each then spares you this step."
            );
            (waiting, doubted(why, "if it is yours"))
        }
        Reason::Elsewhere(other) => {
            let why =
                format!("A reply to the mail for {place} came from {other}, which is not your address in this game.");
            let add = format!("To write from there in future, also send this line: 'address add {other}'");
            (waiting, [doubted(why, "from this address if it is yours"), vec![add]].concat())
        }
        Reason::GameInDoubt(named) => {
            let why = format!("It is not clear which game your message is for. It names '{named}'.");
            let other = "If it is for another game, send it again as a reply to that game's sheet.".to_owned();
            (
                "Not filed yet: is this the right game?".into(),
                [doubted(why, &format!("if it is for {place}")), vec![other]].concat(),
            )
        }
        Reason::Late(missed) => {
            let title = sitting.title();
            let ask = format!("Too late for {missed}. Reply confirm to use them in {title}, or send new orders.");
            (format!("Not filed yet: too late for {missed}"), vec![ask, format!("They are for {place}.")])
        }
        Reason::Resignation => {
            let why = format!("You have asked to give up {place}. That cannot be taken back.");
            ("Reply confirm to resign".into(), vec![why, ask("to resign")])
        }
        Reason::Draw => {
            let needed = if sitting.game.policy.draws == Draws::Majority { "more than half" } else { "all" };
            let closes = sitting.game.ballot.as_ref().map_or(sitting.now(), |ballot| ballot.closes);
            let closes = when::tell(closes, sitting.game.zone_of(hold.seat.as_ref()));
            let lines = [
                format!(
                    "A player proposes that {name} end now in a draw. It does if {needed} of those still in agree."
                ),
                format!("Reply 'yes' or 'no' for {place}. No player is told how you voted, or who proposed it."),
                format!("If you have not answered by {closes}, that counts as no. The game goes on meanwhile."),
            ];
            ("A draw is proposed: reply yes or no".into(), lines.into())
        }
        Reason::Newcomer => {
            let wish = if request.has(|it| matches!(it, Command::Join(_))) { "join" } else { "get the digest of" };
            let why =
                format!("Someone asked for this address to {wish} {name}, a game of {}.", sitting.rules.about().title);
            (format!("Reply confirm to {wish} the game"), vec![why, ask("if that was you")])
        }
        Reason::Offer(seat) => {
            let why = format!("The seat {seat} in {name} needs a player. It goes to whoever answers first.");
            ("A seat is free: reply confirm to take it".into(), vec![why, ask("to take it")])
        }
    }
}
