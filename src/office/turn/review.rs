//! Showing the GM a step before it runs.

use super::reports;
use crate::engine::{Audience, Event, Seat, Seed, Viewer, words};
use crate::letter::Kind;
use crate::office::mailing::{self, Ties};
use crate::office::record::Stage;
use crate::office::{Actor, Decided, Paper, Refusal, Sitting, demand};
use crate::render::{Block, Report};

/// What the step would do. While players can still change their orders, the real dice stay unseen.
pub fn preview(sitting: &mut Sitting, gm: &Actor) -> Decided<Paper> {
    let is_open = !sitting.game.turn.dice_seen();
    demand!(!(is_open && gm.is_blind(&sitting.game)), Refusal::Blind("a preview of the players' orders"));
    let title = sitting.title();
    let (seed, dice, caution) = match is_open {
        true => (Seed::draw(&mut rand::rng()), "throwaway dice", ": the real ones will fall otherwise"),
        false => (sitting.game.turn.seed, "the real dice", ""),
    };
    let lead = Block::Text(format!("This is what {title} would do, with {dice}{caution}. Nothing has been sent."));
    let paper = foresee(sitting, seed, &format!("Preview of {title}"), vec![lead], gm)?;
    sitting.record(gm, format!("Previewed {title}, with {dice}."))?;
    if sitting.gms().iter().any(|gm| sitting.game.seat_of(gm).is_some()) {
        sitting.game.bulletin.note(format!("The GM previewed {title}."));
    }
    Ok(paper)
}

/// Closes the step to players, and sends each GM what it would do.
pub(super) fn hold(sitting: &mut Sitting) -> Decided<()> {
    let title = sitting.title();
    let seed = sitting.game.turn.seed;
    let lead = vec![
        Block::Text(format!("{title} is closed, and its mail waits for you. To send it as below, reply:")),
        Block::Copy(vec![format!("approve {}", sitting.game.turn.number)]),
        Block::Text(
            "Until then you can set facts or file orders, and preview it again. The dice stay the same.".into(),
        ),
    ];
    // A step that cannot run must fail now, even if there is no GM to show it to.
    super::run(sitting, seed)?;
    sitting.game.turn.stage = Stage::Review;
    sitting.tray.batch.retake_waiting = true;
    for gm in sitting.gms() {
        let paper = foresee(sitting, seed, &format!("Approve {title}?"), lead.clone(), &Actor::Gm(gm.clone()))?;
        mailing::send(sitting, &gm, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default());
    }
    Ok(())
}

/// The lead, then what only some would be told, then the digest.
fn foresee(sitting: &mut Sitting, seed: Seed, subject: &str, mut blocks: Vec<Block>, gm: &Actor) -> Decided<Paper> {
    let run = super::run(sitting, seed)?;
    let private: Vec<String> = run.chapter.events.iter().filter_map(in_private).collect();
    if !private.is_empty() && !gm.is_blind(&sitting.game) {
        blocks.extend([Block::Heading("Told in private".into()), Block::List(private)]);
    }
    let bulletin = &sitting.game.bulletin;
    let report = Report {
        earlier: Some(&**sitting.table()?),
        chapters: std::slice::from_ref(&run.chapter),
        opening: None,
        press: &bulletin.press,
        story: &bulletin.story,
        notes: bulletin.notes.clone(),
        ..reports::present(sitting, &*run.table, Viewer::Public)
    };
    let digest = sitting.tray.paper(sitting.office().templates.digest(&report))?;
    Ok(mailing::notice(sitting, subject, blocks)?.above(digest))
}

fn in_private(event: &Event) -> Option<String> {
    match &event.audience {
        Audience::Public => None,
        Audience::Seats(seats) => Some(format!("To {}: {}", words::list(seats), event.story.text)),
        Audience::Gm => Some(format!("To the GM: {}", event.story.text)),
    }
}
