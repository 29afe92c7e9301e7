//! From one step to the next.

mod correction;
mod reports;
mod review;

use anyhow::Result;

use super::record::{Answer, Asked, Origin, Phase, Stage, StepEntry, Turn};
use super::{Refusal, Sitting, demand, refusal};
use crate::engine::{Dice, Event, Filing, Mailing, Seat, Seed, Table, Viewer};
use crate::letter::{Address, MessageId};
use crate::render::{Block, Chapter};
use crate::store::{EntryKind, JournalRow};
use correction::Rerun;

/// The message that ran a step at once. Its sender's sheet is the one answer that it gets.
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
}

impl Sitting<'_> {
    pub fn start(&mut self) -> Result<()> {
        demand!(self.game.phase == Phase::Forming, "{} has already started.", self.game.name);
        let (entrants, seed) = (self.game.entrants(), Seed::draw(&mut rand::rng()));
        let mut dice = Dice::seeded(seed);
        let (table, events) = self.rules.clone().start(&entrants, &mut dice).map_err(refusal)?;
        let (title, rolls) = ("Set-up".into(), dice.into_rolls());
        let chapter = Chapter { number: 0, title, filing: Filing::new(), seed, rolls, events };
        self.write_up(Run { table, chapter: chapter.clone(), mailing: Mailing::Full }, Origin::SetUp(entrants))?;
        self.game.phase = Phase::Running;
        self.open_step(1)?;
        self.schedule_digest();
        for seat in self.game.seats() {
            self.send_welcome(&seat, std::slice::from_ref(&chapter))?;
        }
        self.ask_gm()?;
        let advice = "You need do nothing more. To step in, reply to this message; 'help' lists what you can write.";
        self.tell_gms("The game has started", vec![self.deadline_block(), Block::Text(advice.into())])
    }

    /// Closes the open step: it runs, or goes to the GM for review.
    pub fn close(&mut self, trigger: Option<Trigger>) -> Result<()> {
        if self.game.policy.review && !self.game.turn.dice_seen() {
            return self.hold_for_review();
        }
        let (awaited, title) = (self.awaited()?, self.title());
        let run = self.run(self.game.turn.seed)?;
        let (events, mailing) = (run.chapter.events.clone(), run.mailing);
        let unused = (mailing == Mailing::Quiet && run.chapter.rolls.is_empty()).then_some(run.chapter.seed);
        let rerun = Rerun::of(self)?;
        self.write_up(run, Origin::Orders)?;
        let missed = self.take_register(&awaited, &title);
        if let Stage::Correction { was_paused: false, .. } = self.game.turn.stage {
            self.game.phase = Phase::Running;
        }
        let counted = self.game.phase == Phase::Running;
        self.advance()?;
        // No mail opens the GM's step for the players, so it takes over the seed whose hash they were sent.
        if let Some(seed) = unused.filter(|_| !self.game.turn.dice_seen())
            && self.awaited()? == [Seat::gm()]
        {
            self.game.turn.seed = seed;
        }
        let mut readers = self.concerned(mailing, &events)?;
        readers.extend(missed.iter().chain(trigger.iter().map(|trigger| &trigger.seat)).cloned());
        self.send_reports(mailing, &readers, rerun.as_ref(), trigger)?;
        if counted { self.count_misses(&missed) } else { Ok(()) }
    }

    /// As [`Self::close`], for when nobody is there to be told that the rules failed.
    pub fn close_or_pause(&mut self, trigger: Option<Trigger>) -> Result<()> {
        let title = self.title();
        let Err(error) = self.close(trigger) else { return Ok(()) };
        let Refusal(why) = error.downcast()?;
        tracing::error!(game = self.game.name, "{title} could not be run, so the game is paused");
        self.game.phase = Phase::Paused;
        self.tray.batch.retake_waiting = true;
        self.record(None, format!("Paused. {why}"))?;
        let lead = Block::Text("Nothing was changed or sent, and all orders are still on file.".into());
        let advice = Block::Text("Mend the cause (`turnpost game rules` takes in a mended script), then resolve the step and resume the game.".into());
        let why = if self.is_blind(None) { "The cause is withheld, as the game is blind.".into() } else { why };
        self.tell_gms(&format!("Paused: {title} could not be run"), vec![lead, Block::Quote(why), advice])
    }

    /// For when the GM's intervention has ended the game.
    pub fn conclude(&mut self) -> Result<()> {
        let (table, turn) = (self.table()?.fork(), &self.game.turn);
        let (title, events) = ("The end".into(), turn.prologue.clone());
        let (number, seed) = (turn.number, turn.seed);
        let chapter = Chapter { number, title, filing: Filing::new(), seed, rolls: Vec::new(), events };
        self.write_up(Run { table, chapter, mailing: Mailing::Full }, Origin::Intervention)?;
        self.advance()?;
        self.send_reports(Mailing::Full, &self.game.seats(), None, None)
    }

    fn run(&self, seed: Seed) -> Result<Run> {
        let (mut table, turn) = (self.live_table()?.fork(), &self.game.turn);
        let (title, filing, mut dice) = (table.step().title, turn.filing(), Dice::seeded(seed));
        let resolution = table.resolve(&filing, &mut dice).map_err(|why| refusal(format!("{title} failed: {why}")))?;
        let events = [turn.prologue.clone(), resolution.events].concat();
        let chapter = Chapter { number: turn.number, title, filing, seed, rolls: dice.into_rolls(), events };
        Ok(Run { table, chapter, mailing: resolution.mailing })
    }

    /// Puts a step in the journal, and its table in play.
    fn write_up(&mut self, Run { table, chapter, mailing }: Run, origin: Origin) -> Result<()> {
        let (step, standings) = (chapter.number, (mailing == Mailing::Full).then(|| table.standings()));
        let entry = StepEntry {
            chapter,
            origin,
            rulebook: self.game.rulebook.clone(),
            version: self.rules.about().version,
            turn: self.game.turn.clone(),
            bulletin: self.game.bulletin.clone(),
            reported: self.game.players.iter().map(|player| (player.seat.clone(), player.reported)).collect(),
            misses: self.game.players.iter().map(|player| (player.seat.clone(), player.misses)).collect(),
        };
        let (at, entry, state) = (self.now(), serde_json::to_string(&entry)?, Some(self.lay(table)?));
        let row = JournalRow { step, kind: EntryKind::Step, at, undone: false, standings, entry, state };
        self.tray.batch.journal.push(row);
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        let next = self.game.turn.number + 1;
        if self.table()?.winners().is_none() {
            return self.open_step(next);
        }
        (self.game.phase, self.game.ended) = (Phase::Over, Some(self.now()));
        (self.game.turn, self.game.shelved) = (Turn::new(next, self.now()), Vec::new());
        self.tray.batch.retake_waiting = true;
        self.lapse_holds("the game ended", |_| true);
        Ok(())
    }

    fn open_step(&mut self, number: u32) -> Result<()> {
        let shelved = self.game.shelved.pop();
        let promised = shelved.as_ref().and_then(|turn| turn.deadline);
        self.game.turn = Turn { opened: self.now(), ..shelved.unwrap_or_else(|| Turn::new(number, self.now())) };
        self.set_deadline(self.fresh_deadline()?.max(promised));
        self.keep_shelved_orders()?;
        if !self.game.turn.is_open() {
            self.game.phase = Phase::Paused;
        }
        self.reconsider_early()
    }

    /// Notes who answered the step that has just run, and gives those who sent nothing at all.
    fn take_register(&mut self, awaited: &[Seat], title: &str) -> Vec<Seat> {
        let asked = Asked { step: self.game.turn.number, title: title.into(), closed: self.now() };
        let mut missed = Vec::new();
        for seat in awaited {
            let (slip, unconfirmed) = (self.game.turn.slip(seat), self.overtake_holds(seat));
            let Some(player) = self.game.player_mut(seat) else { continue };
            player.asked = Some(asked.clone());
            player.notes.extend(match slip.answer() {
                _ if unconfirmed => {
                    Some(format!("Orders in your name for {title} were never confirmed, so they did not run."))
                }
                Answer::Silent => Some(format!("No orders came from you for {title}.")),
                Answer::Faulty if slip.orders.is_empty() => {
                    Some(format!("None of your orders for {title} was accepted."))
                }
                _ => None,
            });
            match slip.answer() {
                Answer::Silent => missed.push(seat.clone()),
                _ => player.misses = 0,
            }
        }
        missed
    }

    /// The seats that get a sheet for what happened, or for what is wanted of them next.
    fn concerned(&self, mailing: Mailing, events: &[Event]) -> Result<Vec<Seat>> {
        if mailing == Mailing::Full {
            return Ok(self.game.seats());
        }
        let struck = events
            .iter()
            .flat_map(|event| event.story.against.iter().filter(|seat| event.audience.includes(&Viewer::of(seat))));
        Ok(struck.cloned().chain(self.awaited()?).collect())
    }
}
