//! What an engine has for the GM alone.

use anyhow::Result;

use crate::engine::{Audience, Event, Seat};
use crate::games::outside::Told;
use crate::letter::Kind;
use crate::office::caps::Cap;
use crate::office::mailing::{self, Ties};
use crate::office::turn::WITHHELD;
use crate::office::{Actor, Sitting};
use crate::render::Block;
use crate::store::StoredDocument;

/// Sends the GMs who are not blind what the step that has just run left in `out/gm`.
pub fn send_output(sitting: &mut Sitting, title: &str, events: &[Event]) -> Result<()> {
    let own = events.iter().filter(|event| event.audience == Audience::Gm && sitting.is_hosted());
    let (remarks, output): (Vec<&Event>, Vec<&Event>) = own.partition(|event| Told::of(event) == Some(Told::Remark));
    if !remarks.is_empty() {
        let lead = format!("{title} has run, but the adapter left things that Turnpost could not use:");
        let blocks = vec![Block::Text(lead), Block::List(remarks.iter().map(|it| it.story.text.clone()).collect())];
        mailing::tell_gms(sitting, &format!("Problem: not all of {title} was sent"), blocks)?;
    }
    if output.is_empty() {
        return Ok(());
    }
    let mut blocks = vec![Block::Text("The engine wrote this for the GM alone. You need do nothing.".into())];
    blocks.extend(output.into_iter().map(|event| match Told::of(event) {
        Some(Told::Text) => Block::Copy(event.story.text.lines().map(String::from).collect()),
        _ => Block::Prose(event.story.text.clone()),
    }));
    let paper = mailing::notice(sitting, &format!("For the GM: {title}"), blocks)?;
    let step = sitting.game.last_step();
    sitting.tray.batch.documents.push(StoredDocument {
        seat: Some(Seat::gm()),
        step,
        at: sitting.tray.now,
        subject: paper.subject.clone(),
        pictures: Vec::new(),
        markdown: paper.markdown.clone(),
    });
    mailing::send_to_seat(sitting, &Seat::gm(), Kind::Sheet, &paper, &Ties { reports: Some(step), ..Ties::default() });
    Ok(())
}

/// Tells the GMs that the checker failed on a seat's orders.
pub fn report_checker(sitting: &mut Sitting, seat: &Seat, fault: &str) -> Result<()> {
    let topic = format!("checker {}", sitting.game.name);
    if !Cap::Trouble(&topic).allows(&mut sitting.tray)? {
        return Ok(());
    }
    let lead = format!("The engine's checker failed on orders from {seat}. They were taken unchecked, with a warning.");
    let why = match Actor::Shell.is_blind(&sitting.game) {
        true => WITHHELD,
        false => fault,
    };
    let advice = "`turnpost game rules` takes in a mended adapter. You are told of this at most three times a day.";
    let blocks = vec![Block::Text(lead), Block::Quote(why.into()), Block::Text(advice.into())];
    mailing::tell_gms(sitting, "Problem: the engine's checker failed", blocks)
}
