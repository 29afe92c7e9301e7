//! From one step to the next.

pub mod correction;
pub mod frozen;
pub mod reports;
pub mod review;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::clock::deadline;
use super::record::{Answer, Asked, Intervention, Origin, Phase, Stage, StepEntry, Turn};
use super::{Actor, Decided, Refusal, Sitting, demand, floor, holds, hosting, mailing, plans, vacancies};
use crate::engine::{Audience, Dice, Event, Filing, Mailing, Seat, Seed, Table, Viewer};
use crate::letter::{Address, MessageId};
use crate::render::{Block, Chapter};
use crate::store::{EntryKind, JournalRow};
use correction::Rerun;
use frozen::Ran;

pub const WITHHELD: &str = "The cause is withheld, as the game is blind.";

/// The message that ran a step at once. Its sender's sheet is the one answer that it gets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trigger {
    pub seat: Seat,
    pub from: Address,
    pub message: Option<MessageId>,
}

/// A step run on a copy of the table.
struct Run {
    table: Box<dyn Table>,
    chapter: Chapter,
    mailing: Mailing,
    vacant: Vec<Seat>,
}

impl Clone for Run {
    fn clone(&self) -> Self {
        Self { table: self.table.fork(), chapter: self.chapter.clone(), vacant: self.vacant.clone(), ..*self }
    }
}

pub fn start(sitting: &mut Sitting) -> Decided<()> {
    demand!(sitting.game.phase == Phase::Forming, Refusal::AlreadyStarted(sitting.game.name.clone()));
    let entrants = sitting.game.entrants();
    let seed = Seed::draw(&mut rand::rng());
    let mut dice = Dice::seeded(seed);
    let (table, events) = sitting.rules.clone().start(&entrants, &mut dice).map_err(Refusal::Rules)?;
    let chapter =
        Chapter { number: 0, title: "Set-up".into(), filing: Filing::new(), seed, rolls: dice.into_rolls(), events };
    write_up(
        sitting,
        Run { table, chapter: chapter.clone(), mailing: Mailing::Full, vacant: Vec::new() },
        Origin::SetUp(entrants),
    )?;
    sitting.game.phase = Phase::Running;
    open_step(sitting, 1);
    reports::schedule_digest(sitting);
    for seat in sitting.game.seats() {
        reports::send_welcome(sitting, &seat, std::slice::from_ref(&chapter))?;
    }
    reports::ask_gm(sitting)?;
    hosting::gm::send_output(sitting, &chapter.title, &chapter.events)?;
    super::webhook::post(sitting, mailing::subject(sitting, "The game has started"), None)?;
    let advice = "You need do nothing more. To step in, reply to this message; 'help' lists what you can write.";
    let mut blocks = vec![deadline::block(sitting), Block::Text(advice.into())];
    blocks.extend(table_warning(sitting));
    Ok(mailing::tell_gms(sitting, "The game has started", blocks)?)
}

/// For a table of a size at which the game plays badly.
pub fn table_warning(sitting: &Sitting) -> Option<Block> {
    let seats = sitting.game.seats().len();
    let caution = sitting.rules.caution(seats)?;
    Some(Block::Text(format!("Warning: {} plays badly with {seats} seats. {caution}", sitting.rules.about().title)))
}

/// Closes the open step: it runs, or goes to the GM for review.
pub fn close(sitting: &mut Sitting, trigger: Option<Trigger>) -> Decided<()> {
    close_with(sitting, trigger, None)
}

/// `ran` is the step's result, if it has been run already.
fn close_with(sitting: &mut Sitting, trigger: Option<Trigger>, ran: Option<&Ran>) -> Decided<()> {
    frozen::thaw(sitting);
    plans::file_standing(sitting);
    let run = ran.map_or_else(|| run(sitting, sitting.game.turn.seed), Ran::result)?;
    floor::news::wind_up(sitting)?;
    if sitting.game.policy.review && !sitting.game.turn.dice_seen() {
        return review::hold(sitting, &run);
    }
    sitting.game.turn.shown = None;
    review::forgo_previews(sitting)?;
    let awaited = sitting.wanted();
    let is_secret = floor::is_secret(sitting);
    let title = sitting.title();
    let events = run.chapter.events.clone();
    let mailing = run.mailing;
    let unused_seed = (mailing != Mailing::Full && run.chapter.rolls.is_empty()).then_some(run.chapter.seed);
    let rerun = Rerun::of(sitting)?;
    let already_out = seats_out(sitting);
    write_up(sitting, run, Origin::Orders)?;
    let missed = take_register(sitting, &awaited, &title, is_secret);
    if let Stage::Correction { was_paused: false, .. } = sitting.game.turn.stage {
        sitting.game.phase = Phase::Running;
    }
    let misses_count = sitting.game.phase == Phase::Running;
    advance(sitting)?;
    // No mail opens the GM's step for the players, so it takes over the seed whose hash they were sent.
    if let Some(seed) = unused_seed.filter(|_| !sitting.game.turn.dice_seen())
        && sitting.awaited() == [Seat::gm()]
    {
        sitting.game.turn.seed = seed;
    }
    let mut readers = concerned(sitting, mailing, &events);
    readers.retain(|seat| sitting.game.phase == Phase::Over || !already_out.contains(seat));
    readers.extend(missed.iter().chain(trigger.iter().map(|trigger| &trigger.seat)).cloned());
    reports::send_all(sitting, mailing, &readers, rerun.as_ref(), trigger)?;
    hosting::gm::send_output(sitting, &title, &events)?;
    if misses_count {
        vacancies::count_misses(sitting, &missed)?;
    }
    Ok(())
}

/// As [`close`], for when nobody is there to be told that the rules failed. It may only freeze the step.
pub fn close_or_pause(sitting: &mut Sitting, trigger: Option<Trigger>) -> Result<()> {
    if frozen::freeze(sitting, trigger.as_ref())? {
        return Ok(());
    }
    pause_if_refused(sitting, |sitting| close(sitting, trigger))
}

fn pause_if_refused(sitting: &mut Sitting, close: impl FnOnce(&mut Sitting) -> Decided<()>) -> Result<()> {
    let Err(refusal) = sitting.attempt(close)? else { return Ok(()) };
    let title = sitting.title();
    tracing::error!(game = sitting.game.name, "{title} could not be run, so the game is paused");
    sitting.game.phase = Phase::Paused;
    sitting.tray.batch.retake_waiting = true;
    let entry = Intervention { secret: true, ..Intervention::plain(format!("Paused. {refusal}")) };
    sitting.journal(EntryKind::Intervention, &entry, None)?;
    let lead = "Nothing was changed or sent, and all orders are still on file.";
    let advice = "Mend the cause (`turnpost game rules` takes in a mended script or adapter), then resolve the step and \
                  resume the game.";
    let why = match Actor::Shell.is_blind(&sitting.game) {
        true => WITHHELD.into(),
        false => refusal.to_string(),
    };
    let blocks = vec![Block::Text(lead.into()), Block::Quote(why), Block::Text(advice.into())];
    mailing::tell_gms(sitting, &format!("Paused: {title} could not be run"), blocks)
}

/// For when the GM's intervention has ended the game.
pub fn conclude(sitting: &mut Sitting) -> Result<()> {
    floor::news::wind_up(sitting)?;
    let table = sitting.table()?.fork();
    let turn = &sitting.game.turn;
    let chapter = Chapter {
        number: turn.number,
        title: "The end".into(),
        filing: Filing::new(),
        seed: turn.seed,
        rolls: Vec::new(),
        events: turn.prologue.clone(),
    };
    write_up(sitting, Run { table, chapter, mailing: Mailing::Full, vacant: Vec::new() }, Origin::Intervention)?;
    advance(sitting)?;
    reports::send_all(sitting, Mailing::Full, &sitting.game.seats(), None, None)
}

fn run(sitting: &Sitting, seed: Seed) -> Result<Run, Refusal> {
    let mut table = sitting.live_table()?.fork();
    if let Some(shown) = review::recall(sitting, seed) {
        return Ok(shown);
    }
    let vacant: Vec<Seat> = table.seats().into_iter().filter(|seat| !sitting.game.is_manned(seat)).collect();
    table.note_vacant(&vacant);
    let turn = &sitting.game.turn;
    let title = table.step().title;
    let filing = plans::with_standing(sitting);
    let mut dice = Dice::seeded(seed);
    let resolution =
        table.resolve(&filing, &mut dice).map_err(|why| Refusal::StepFailed { title: title.clone(), why })?;
    let events = [turn.prologue.clone(), resolution.events].concat();
    let chapter = Chapter { number: turn.number, title, filing, seed, rolls: dice.into_rolls(), events };
    Ok(Run { table, chapter, mailing: resolution.mailing, vacant })
}

/// Puts a step in the journal, and its table in play.
fn write_up(sitting: &mut Sitting, Run { table, chapter, mailing, vacant }: Run, origin: Origin) -> Result<()> {
    let game = &sitting.game;
    let entry = StepEntry {
        chapter,
        origin,
        vacant,
        rulebook: game.rulebook.clone(),
        version: sitting.rules.about().version,
        turn: game.turn.clone(),
        bulletin: game.bulletin.clone(),
        reported: game.players.iter().map(|player| (player.seat.clone(), player.reported)).collect(),
        misses: game.players.iter().map(|player| (player.seat.clone(), player.misses)).collect(),
    };
    let row = JournalRow {
        step: entry.chapter.number,
        kind: EntryKind::Step,
        at: sitting.now(),
        undone: false,
        standings: (mailing == Mailing::Full).then(|| table.standings()),
        entry: serde_json::to_string(&entry)?,
        state: Some(sitting.replace_table(table)?),
    };
    sitting.tray.batch.journal.push(row);
    Ok(())
}

fn advance(sitting: &mut Sitting) -> Result<()> {
    let next = sitting.game.turn.number + 1;
    if sitting.table()?.winners().is_none() {
        open_step(sitting, next);
        return Ok(());
    }
    sitting.game.phase = Phase::Over;
    sitting.game.ended = Some(sitting.now());
    sitting.game.turn = Turn::new(next, sitting.now());
    sitting.game.shelved.clear();
    sitting.tray.batch.retake_waiting = true;
    holds::lapse(sitting, "the game ended", |_| true);
    Ok(())
}

fn open_step(sitting: &mut Sitting, number: u32) {
    let now = sitting.now();
    let shelved = sitting.game.shelved.pop();
    let promised = shelved.as_ref().and_then(|turn| turn.deadline);
    sitting.game.turn = Turn { opened: now, frozen: None, ..shelved.unwrap_or_else(|| Turn::new(number, now)) };
    deadline::set(sitting, deadline::fresh(sitting).max(promised));
    correction::keep_shelved_orders(sitting);
    plans::file_due(sitting);
    if !sitting.game.turn.is_open() {
        sitting.game.phase = Phase::Paused;
    }
    deadline::reconsider_early(sitting);
}

/// Notes who answered the step that has just run, and gives those who sent nothing at all. A secret step
/// counts neither way, since a run of misses is not secret.
fn take_register(sitting: &mut Sitting, awaited: &[Seat], title: &str, is_secret: bool) -> Vec<Seat> {
    let asked = Asked { step: sitting.game.turn.number, title: title.into(), closed: sitting.now() };
    let mut missed = Vec::new();
    for seat in awaited {
        let slip = sitting.game.turn.slip(seat);
        let unconfirmed = holds::overtake(sitting, seat);
        let spoke = sitting.game.turn.floor.spoke.contains(seat);
        let Some(player) = sitting.game.player_mut(seat) else { continue };
        player.asked = Some(asked.clone());
        player.notes.extend(match slip.answer() {
            _ if unconfirmed => {
                Some(format!("Orders in your name for {title} were never confirmed, so they did not run."))
            }
            Answer::Silent if !spoke => Some(format!("No orders came from you for {title}.")),
            Answer::Faulty if slip.orders.is_empty() => Some(format!("None of your orders for {title} was accepted.")),
            _ => None,
        });
        match slip.answer() {
            _ if is_secret => {}
            Answer::Silent if !spoke => missed.push(seat.clone()),
            _ => player.misses = 0,
        }
    }
    missed
}

/// The seats that get a sheet for what happened, or for what is wanted of them next.
fn concerned(sitting: &Sitting, mailing: Mailing, events: &[Event]) -> Vec<Seat> {
    if mailing == Mailing::Full {
        return sitting.game.seats();
    }
    let struck = events
        .iter()
        .filter(|event| mailing == Mailing::Quiet || event.audience != Audience::Public)
        .flat_map(|event| event.story.against.iter().filter(|seat| event.audience.includes(&Viewer::of(seat))));
    struck.cloned().chain(sitting.awaited()).collect()
}

/// Those whom the rules have put out. They get one last sheet, and then nothing until the game ends.
pub fn seats_out(sitting: &Sitting) -> Vec<Seat> {
    sitting.game.seats().into_iter().filter(|seat| mailing::is_out(sitting, seat)).collect()
}
