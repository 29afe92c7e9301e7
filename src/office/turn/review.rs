//! Showing the GM a step before it runs.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::frozen::{self, Inputs};
use super::{Run, WITHHELD, reports};
use crate::engine::{Audience, Event, Mailing, Seat, Seed, Viewer, words};
use crate::letter::{Address, Kind};
use crate::office::hosting::lock;
use crate::office::mailing::{self, Ties};
use crate::office::record::Stage;
use crate::office::{Actor, Decided, Office, Paper, Refusal, Sitting, demand};
use crate::render::{Block, Chapter, Report};
use crate::store::{GameId, Time};

/// An outside engine's run with the real dice, which the GM has seen. It is what goes out, unless the GM changes the
/// step: running it again would be slow, and might come out differently.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    /// The hash of its [`Inputs`].
    inputs: String,
    state: String,
    chapter: Chapter,
    vacant: Vec<Seat>,
}

pub(super) fn recall(sitting: &Sitting, seed: Seed) -> Option<Run> {
    let shown = sitting.game.turn.shown.as_ref().filter(|shown| shown.chapter.seed == seed)?;
    let Shown { state, chapter, vacant, .. } = (shown.inputs == Inputs::of(sitting).hash()).then(|| shown.clone())?;
    Some(Run { table: sitting.rules.clone().load(&state).ok()?, chapter, mailing: Mailing::Full, vacant })
}

fn remember(sitting: &mut Sitting, run: &Run) {
    let Some(state) = run.table.save().ok().filter(|_| sitting.is_hosted()) else { return };
    let inputs = Inputs::of(sitting).hash();
    sitting.game.turn.shown = Some(Shown { inputs, state, chapter: run.chapter.clone(), vacant: run.vacant.clone() });
}

/// What the step would do. An outside engine may take long over it, so the clock runs that and mails it.
pub fn preview(sitting: &mut Sitting, gm: &Actor) -> Decided<Paper> {
    permit(sitting, gm)?;
    let Some(address) = gm.address().filter(|_| sitting.is_hosted()) else {
        let run = rehearse(sitting)?;
        return show(sitting, gm, &run);
    };
    let now = sitting.now();
    sitting.game.turn.previews.insert(address.clone(), now);
    let text = format!("The engine is about to run a preview of {}. It comes in a mail of its own.", sitting.title());
    Ok(mailing::notice(sitting, "The preview is on its way", vec![Block::Text(text)])?)
}

impl Office {
    /// Runs and mails the preview that GMs wait for, if any do.
    pub fn send_previews(&self, game: GameId, now: Time) -> Result<()> {
        let record = self.record(game)?;
        if record.turn.previews.is_empty() {
            return Ok(());
        }
        let before = self.read(game)?;
        let Some(_lock) = lock::take(&before)? else { return Ok(()) };
        let run = rehearse(&before);
        self.change(game, now, |sitting| {
            if !is_same_step(sitting, &before) {
                return Ok(());
            }
            let waiting = std::mem::take(&mut sitting.game.turn.previews);
            waiting.into_keys().try_for_each(|gm| send_preview(sitting, &gm, &run))
        })
    }

    /// For the shell and the web page. Mail that comes meanwhile does not make the engine start again.
    pub(in crate::office) fn preview_with_engine(
        &self,
        gm: &Actor,
        game: GameId,
        step: Option<u32>,
        now: Time,
    ) -> Result<Paper> {
        let before = self.read(game)?;
        let open = before.game.turn.number;
        if let Some(meant) = step.filter(|step| *step != open) {
            return Err(Refusal::WrongStep { meant, open, title: before.title() }.into());
        }
        demand!(!frozen::is_with_engine(&before), Refusal::Running(before.title()));
        permit(&before, gm)?;
        let run = rehearse(&before)?;
        self.change(game, now, |sitting| {
            demand!(is_same_step(sitting, &before), Refusal::PreviewOvertaken);
            Ok(show(sitting, gm, &run)?)
        })
    }
}

/// Orders that players have sent meanwhile make no other step of it. Those that the GM has filed in review do.
fn is_same_step(now: &Sitting, before: &Sitting) -> bool {
    match (now.game.turn.dice_seen(), before.game.turn.dice_seen()) {
        (false, false) => now.game.turn.number == before.game.turn.number,
        (true, true) => Inputs::of(now) == Inputs::of(before),
        _ => false,
    }
}

fn send_preview(sitting: &mut Sitting, gm: &Address, run: &Result<Run, Refusal>) -> Result<()> {
    let actor = Actor::Gm(gm.clone());
    let paper = match sitting.attempt(|sitting| show(sitting, &actor, &run.clone()?))? {
        Ok(paper) => paper,
        Err(refusal) => {
            let why = if actor.is_blind(&sitting.game) { WITHHELD.into() } else { refusal.to_string() };
            mailing::notice(sitting, "Problem: the preview failed", vec![Block::Quote(why)])?
        }
    };
    mailing::send(sitting, gm, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default());
    Ok(())
}

/// Tells each GM who waits for a preview that the step has closed without one.
pub(super) fn forgo_previews(sitting: &mut Sitting) -> Result<()> {
    let waiting = std::mem::take(&mut sitting.game.turn.previews);
    waiting.into_keys().try_for_each(|gm| send_preview(sitting, &gm, &Err(Refusal::PreviewOvertaken)))
}

fn permit(sitting: &Sitting, gm: &Actor) -> Result<(), Refusal> {
    let is_open = !sitting.game.turn.dice_seen();
    demand!(!(is_open && gm.is_blind(&sitting.game)), Refusal::Blind("a preview of the players' orders"));
    sitting.live_table().map(drop)
}

/// While players can still change their orders, the real dice stay unseen.
fn rehearse(sitting: &Sitting) -> Result<Run, Refusal> {
    let turn = &sitting.game.turn;
    super::run(sitting, if turn.dice_seen() { turn.seed } else { Seed::draw(&mut rand::rng()) })
}

fn show(sitting: &mut Sitting, gm: &Actor, run: &Run) -> Decided<Paper> {
    permit(sitting, gm)?;
    let title = sitting.title();
    let (dice, caution) = if sitting.game.turn.dice_seen() {
        remember(sitting, run);
        ("the real dice", "")
    } else {
        ("throwaway dice", ": the real ones will fall otherwise")
    };
    let lead = Block::Text(format!("This is what {title} would do, with {dice}{caution}. Nothing has been sent."));
    let paper = foresee(sitting, run, &format!("Preview of {title}"), vec![lead], gm)?;
    sitting.record(gm, format!("Previewed {title}, with {dice}."))?;
    if sitting.gms().iter().any(|gm| sitting.game.seat_of(gm).is_some()) {
        sitting.game.bulletin.note(format!("The GM previewed {title}."));
    }
    Ok(paper)
}

/// Closes the step to players, and sends each GM what it would do.
pub(super) fn hold(sitting: &mut Sitting, run: &Run) -> Decided<()> {
    let title = sitting.title();
    let changes = if sitting.is_hosted() { "file orders" } else { "set facts or file orders" };
    let lead = vec![
        Block::Text(format!("{title} is closed, and its mail waits for you. To send it as below, reply:")),
        Block::Copy(vec![format!("approve {}", sitting.game.turn.number)]),
        Block::Text(format!("Until then you can {changes}, and preview it again. The dice stay the same.")),
    ];
    remember(sitting, run);
    sitting.game.turn.stage = Stage::Review;
    sitting.tray.batch.retake_waiting = true;
    for gm in sitting.gms() {
        let paper = foresee(sitting, run, &format!("Approve {title}?"), lead.clone(), &Actor::Gm(gm.clone()))?;
        mailing::send(sitting, &gm, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default());
    }
    Ok(())
}

/// The lead, then what only some would be told, then the digest.
fn foresee(sitting: &mut Sitting, run: &Run, subject: &str, mut blocks: Vec<Block>, gm: &Actor) -> Decided<Paper> {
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
