//! Puts an outcome into words, for any door.

mod done;
mod help;
mod later;
mod question;
mod receipt;
mod status;
mod subject;
mod troubles;

use anyhow::{Context, Result};

pub use done::placed;
pub use help::for_stranger as help_for_stranger;
pub use question::question;
pub use status::{overview, plans};

use super::clock::deadline;
use super::outcome::{Done, Entry, Fate, OnFile, Outcome, Part, Relay};
use super::{Actor, Paper, Sitting, mailing};
use crate::render::Block;

/// What an answer says of all but the orders.
#[derive(Default)]
struct Body {
    /// The subject of the first thing that was done.
    subject: Option<String>,
    blocks: Vec<Block>,
    /// Whole documents, such as a preview, to stand below the rest.
    papers: Vec<Paper>,
}

/// `remarks` are the door's own, and come first. There is no answer if all has gone in mails of its own.
pub fn answer(sitting: &mut Sitting, actor: &Actor, outcome: &Outcome, remarks: &[String]) -> Result<Option<Paper>> {
    let Body { subject, mut blocks, papers } = body(sitting, actor, outcome)?;
    blocks.splice(..0, remarks.iter().cloned().map(Block::Text));
    let has_nothing_else =
        outcome.entries.iter().all(|entry| matches!(entry.part, Part::Order | Part::Prose | Part::File));
    let paper = match &outcome.on_file {
        Some(on_file) => {
            let mut receipt = receipt::of(sitting, outcome, on_file);
            receipt.notes.splice(..0, blocks);
            receipt::paper(sitting, on_file, &receipt)?
        }
        None if blocks.is_empty() && papers.is_empty() && !has_nothing_else => return Ok(None),
        None => {
            let is_idle = subject.is_none() && !outcome.any(|fate| matches!(fate, Fate::Held(_)));
            let subject = subject::without_orders(sitting, actor, outcome, subject);
            if is_idle && matches!(actor, Actor::Player { .. }) && !sitting.is_live() {
                blocks.splice(..0, [deadline::block(sitting), Block::Text("No orders were filed.".into())]);
            }
            blocks.extend(unread_talk(outcome));
            if is_idle && matches!(actor, Actor::Gm(_)) && !outcome.is_amiss() {
                blocks.extend(help::for_gm(sitting).blocks);
            }
            mailing::notice(sitting, &subject, blocks)?
        }
    };
    Ok(Some(papers.into_iter().fold(paper, Paper::above)))
}

/// For the shell, which gives one directive at a time.
pub fn done(sitting: &mut Sitting, actor: &Actor, done: &Done) -> Result<Paper> {
    if let Some(paper) = document(sitting, actor, done)? {
        return Ok(paper);
    }
    let notice = done::notice(sitting, actor, done)?.unwrap_or_default();
    mailing::notice(sitting, &notice.subject, notice.blocks)
}

/// The whole document that something gave, if it gave one.
fn document(sitting: &mut Sitting, actor: &Actor, done: &Done) -> Result<Option<Paper>> {
    match done {
        Done::Shown(paper) => Ok(Some(paper.clone())),
        Done::FiledFor(outcome) => answer(sitting, actor, outcome, &[]),
        _ => Ok(None),
    }
}

fn body(sitting: &mut Sitting, actor: &Actor, outcome: &Outcome) -> Result<Body> {
    let mut body = Body::default();
    for entry in &outcome.entries {
        let heading = (entry.part == Part::Directive).then(|| Block::Heading(first_line(entry).into()));
        if let Fate::Done(done) = &entry.fate
            && let Some(paper) = document(sitting, actor, done)?
        {
            body.subject.get_or_insert_with(|| "Done".into());
            body.papers.push(sitting.tray.passage(Vec::from_iter(heading))?.above(paper));
            continue;
        }
        let (subject, blocks) = words_for(sitting, actor, entry)?;
        body.subject = body.subject.or(subject);
        body.blocks.extend(heading.into_iter().chain(blocks));
    }
    body.blocks.extend(later::plans_after(sitting, outcome));
    body.blocks.extend(troubles::unread(outcome));
    body.blocks.extend(outcome.suggestion.iter().flat_map(|hold| troubles::suggestion(sitting, hold)));
    Ok(body)
}

/// What to say of one entry, with a subject if it was done.
fn words_for(sitting: &Sitting, actor: &Actor, entry: &Entry) -> Result<(Option<String>, Vec<Block>)> {
    Ok(match &entry.fate {
        Fate::Done(done) => match done::notice(sitting, actor, done)? {
            Some(notice) => (Some(notice.subject), notice.blocks),
            None => (None, Vec::new()),
        },
        Fate::PassedOn(Relay::Letter { letter, order }) => {
            (Some("Your text was passed on".into()), troubles::letter_sent(sitting, letter, order.as_deref()))
        }
        Fate::PassedOn(Relay::ToGm) => (Some("Your words went to the GM".into()), talk_blocks(entry)),
        Fate::PassedOn(Relay::ToGmLater) => (None, talk_blocks(entry)),
        Fate::Held(wait) => (None, troubles::held(wait)),
        // A receipt lists its own faulty orders.
        Fate::Refused(_) if entry.part == Part::Order => (None, Vec::new()),
        Fate::Refused(refusal) => (None, troubles::refused(entry, refusal)),
        Fate::Filed | Fate::Unread(_) | Fate::Talk => (None, Vec::new()),
    })
}

fn talk_blocks(entry: &Entry) -> Vec<Block> {
    Vec::from_iter(of_talk(&entry.fate).map(Block::Text))
}

/// What became of words that were neither orders nor a letter, if anything did.
pub fn of_talk(fate: &Fate) -> Option<String> {
    match fate {
        Fate::PassedOn(Relay::ToGm) => Some("What you wrote in your own words has gone to the GM, who can answer you."),
        Fate::PassedOn(Relay::ToGmLater) => Some(
            "What you wrote in your own words will go to the GM with their next mail. To reach them at once, start \
             with the line 'gm'.",
        ),
        _ => None,
    }
    .map(String::from)
}

fn first_line(entry: &Entry) -> &str {
    entry.text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default()
}

/// For an answer that is no receipt: the lines that were read as nothing.
fn unread_talk(outcome: &Outcome) -> Vec<Block> {
    match receipt::talk(outcome) {
        lines if lines.is_empty() => Vec::new(),
        lines => vec![Block::Heading("Not read as orders or commands".into()), Block::Quote(lines.join("\n"))],
    }
}

/// All that a receipt would say beside the orders, if a few notes on the sender's sheet can say it instead.
pub fn notes_for_sheet(sitting: &Sitting, actor: &Actor, outcome: &Outcome) -> Option<Vec<String>> {
    let may_wait = matches!(actor, Actor::Player { .. }) && !sitting.game.policy.review;
    if !may_wait || outcome.is_amiss() || outcome.entries.iter().any(|entry| entry.part == Part::Directive) {
        return None;
    }
    let mut notes = Vec::new();
    for entry in &outcome.entries {
        for block in words_for(sitting, actor, entry).ok()?.1 {
            let Block::Text(text) = block else { return None };
            notes.push(text);
        }
    }
    let talk = receipt::talk(outcome);
    notes.extend((!talk.is_empty()).then(|| format!("Not read as orders: {}", talk.join(" / "))));
    Some(notes)
}

/// A receipt that opens with the door's own words.
pub fn receipt_with_lead(sitting: &mut Sitting, outcome: &Outcome, lead: Vec<String>) -> Result<Paper> {
    let on_file = outcome.on_file.as_ref().context("No orders were weighed")?;
    let receipt = crate::render::Receipt { lead, ..receipt::of(sitting, outcome, on_file) };
    receipt::paper(sitting, on_file, &receipt)
}

/// For a seat's player, when someone else has filed its orders.
pub fn filed_by_another(sitting: &mut Sitting, on_file: &OnFile, lead: &str) -> Result<Paper> {
    let outcome = Outcome { on_file: Some(on_file.clone()), ..Outcome::default() };
    receipt_with_lead(sitting, &outcome, vec![lead.into()])
}
