//! Gets the floor's news out at a civil rate: counts to the game's thread, and batches to those who play by mail.

use anyhow::Result;
use chrono::TimeDelta;

use super::{count, speech};
use crate::engine::Seat;
use crate::letter::{Address, Kind, Topic};
use crate::office::mailing::{self, Ties};
use crate::office::record::{Cadence, Remark, Said};
use crate::office::{Paper, Sitting};
use crate::render::{Block, Press};

/// However often a count is asked for.
const BETWEEN_ANSWERS: TimeDelta = TimeDelta::minutes(2);
/// A batch is not held back to within this long of the deadline.
const TIME_TO_ANSWER: TimeDelta = TimeDelta::minutes(30);
/// In bytes. A batch that has grown so large goes at once.
const LARGEST_BATCH: usize = 40_000;
/// Of the remarks that all have been shown, so many are kept for the game's page.
const MOST_KEPT: usize = 40;
const HOW_TO_ANSWER: &str = "Everyone reads what you write in a reply to this message, and an order in it counts. To \
                             write to the GM alone, start with the line 'gm'.";

/// The seats still in the game that have a player by mail, each with such an address.
fn mail_readers(sitting: &Sitting) -> Vec<(Seat, Address)> {
    let seats = sitting.game.seats().into_iter().filter(|seat| !mailing::is_out(sitting, seat));
    let readers = seats.flat_map(|seat| mailing::readers(sitting, &seat).into_iter().map(move |to| (seat.clone(), to)));
    readers.filter(|(_, to)| to.forum_name().is_none()).collect()
}

pub fn add(sitting: &mut Sitting, mut remark: Remark) {
    remark.is_mailed = mail_readers(sitting).is_empty();
    if !remark.is_posted {
        count_changed(sitting);
    }
    let is_shown = |remark: &Remark| remark.is_mailed && (remark.is_posted || !sitting.has_thread);
    // The thread has it already.
    if remark.is_posted && remark.is_mailed && sitting.has_thread {
        return;
    }
    let is_for_mail = !remark.is_mailed;
    let remarks = &sitting.game.turn.floor.remarks;
    let old = remarks.iter().take(remarks.len().saturating_sub(MOST_KEPT)).take_while(|it| is_shown(it)).count();
    sitting.game.turn.floor.remarks.drain(..old);
    sitting.game.turn.floor.remarks.push(remark);
    if is_for_mail {
        schedule_batch(sitting);
    }
}

fn schedule_batch(sitting: &mut Sitting) {
    let now = sitting.now();
    let gap = sitting.game.policy.batch_gap.0;
    let turn = &mut sitting.game.turn;
    let size = |remark: &Remark| if let Said::Talk(text) = &remark.said { text.len() } else { 0 };
    let is_full = turn.floor.remarks.iter().filter(|it| !it.is_mailed).map(size).sum::<usize>() > LARGEST_BATCH;
    let usual = (turn.floor.mail.last.unwrap_or(turn.opened) + gap).max(now);
    let last_call = turn.deadline.map(|deadline| deadline - TIME_TO_ANSWER).filter(|time| *time > now);
    turn.floor.mail.no_later_than(if is_full { now } else { last_call.map_or(usual, |time| time.min(usual)) });
}

pub fn count_changed(sitting: &mut Sitting) {
    if sitting.has_thread && super::table(sitting).is_some() {
        let (now, gap) = (sitting.now(), sitting.game.policy.count_gap.0);
        let thread = &mut sitting.game.turn.floor.thread;
        thread.no_later_than(thread.last.map_or(now, |last| (last + gap).max(now)));
    }
}

/// Someone has asked in the thread for the count.
pub fn count_wanted(sitting: &mut Sitting) {
    let now = sitting.now();
    let floor = &mut sitting.game.turn.floor;
    let time = match floor.answered {
        Some(pending) if floor.thread.due.is_some_and(|due| due <= pending) => pending,
        Some(last) => (last + BETWEEN_ANSWERS).max(now),
        None => now,
    };
    floor.answered = Some(time);
    floor.thread.no_later_than(time);
}

pub fn send_due(sitting: &mut Sitting) -> Result<()> {
    if sitting.game.turn.floor.thread.is_due(sitting.now()) {
        post_count(sitting)?;
    }
    if sitting.game.turn.floor.mail.is_due(sitting.now()) {
        mail_batch(sitting)?;
    }
    Ok(())
}

/// As the step closes: the thread gets its last count, and talk that has gone to nobody goes in the digest.
pub fn wind_up(sitting: &mut Sitting) -> Result<()> {
    let floor = &sitting.game.turn.floor;
    if floor.thread.due.is_some() {
        post_count(sitting)?;
    }
    let game = &mut sitting.game;
    for remark in game.turn.floor.remarks.iter_mut().filter(|it| !it.is_mailed || sitting.has_thread) {
        if let (Said::Talk(text), false) = (&remark.said, remark.is_posted) {
            let from = remark.from.as_ref().map(|seat| speech::called(Some(seat)));
            game.bulletin.press.push(Press { from, text: text.clone() });
            (remark.is_posted, remark.is_mailed) = (true, true);
        }
    }
    let floor = &mut game.turn.floor;
    floor.mail.due = None;
    if floor.remarks.iter().any(|remark| !remark.is_mailed && matches!(remark.said, Said::Talk(_))) {
        mail_batch(sitting)?;
    }
    Ok(())
}

fn post_count(sitting: &mut Sitting) -> Result<()> {
    sitting.game.turn.floor.thread = Cadence::went(sitting.now());
    if sitting.has_thread
        && count::tally(sitting).is_some()
        && let Some(paper) = count::for_the_forum(sitting)?
    {
        post(sitting, &paper);
    }
    Ok(())
}

/// Only a digest ever goes in a thread, so this is one, of no step.
fn post(sitting: &mut Sitting, paper: &Paper) {
    sitting.tray.send(mailing::envelope(sitting, &Address::thread(), Kind::Digest, paper), paper, None);
}

fn mail_batch(sitting: &mut Sitting) -> Result<()> {
    let now = sitting.now();
    let floor = &mut sitting.game.turn.floor;
    floor.mail = Cadence::went(now);
    let batch: Vec<Remark> = floor.remarks.iter().filter(|remark| !remark.is_mailed).cloned().collect();
    floor.remarks.iter_mut().for_each(|remark| remark.is_mailed = true);
    let subject = format!("{}: the latest", sitting.title());
    let ties = Ties { topic: Some(Topic::Batch), ..Ties::default() };
    for (seat, address) in mail_readers(sitting) {
        if batch.iter().any(|remark| remark.from.as_ref() != Some(&seat)) {
            let mut blocks = count::batch(sitting, &batch, &seat);
            blocks.push(Block::Text(HOW_TO_ANSWER.into()));
            let paper = mailing::notice(sitting, &subject, blocks)?;
            mailing::send(sitting, &address, Some(&seat), Kind::Press, &paper, ties.clone());
        }
    }
    Ok(())
}

/// Tells everyone at once: in the thread if there is one, and by mail those who are not on its forum.
pub fn proclaim(sitting: &mut Sitting, subject: &str, blocks: Vec<Block>) -> Result<()> {
    let paper = mailing::notice(sitting, subject, blocks)?;
    if sitting.has_thread {
        post(sitting, &paper);
    }
    for seat in sitting.game.seats() {
        for to in mailing::readers(sitting, &seat) {
            if to.forum_name().is_none() || !sitting.has_thread {
                mailing::send(sitting, &to, Some(&seat), Kind::Notice, &paper, Ties::default());
            }
        }
    }
    Ok(())
}
