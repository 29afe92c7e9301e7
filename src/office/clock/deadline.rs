//! When the open step closes: its deadline, and running early.

use anyhow::Result;
use chrono::{DurationRound, TimeDelta};

use crate::engine::{Close, Seat, Table};
use crate::letter::Kind;
use crate::office::record::when::{self, Span};
use crate::office::record::{Answer, Phase};
use crate::office::{Sitting, floor, mailing};
use crate::render::{Block, Opening};
use crate::store::Time;

/// Players read deadlines to the minute.
pub fn rounded_up(time: Time) -> Time {
    time.duration_round_up(TimeDelta::minutes(1)).unwrap_or(time)
}

/// The deadline that the open step would have if it opened now.
pub fn fresh(sitting: &Sitting) -> Option<Time> {
    not_before(sitting, sitting.now())
}

/// The first such deadline from a time on that falls in no awaited player's absence.
pub fn not_before(sitting: &Sitting, mut earliest: Time) -> Option<Time> {
    let now = sitting.now();
    let step = sitting.table().ok()?.step();
    // Each round passes the end of one absence, and each player has one at most.
    loop {
        let deadline = match step.limit.filter(|_| sitting.game.policy.time_limits) {
            Some(limit) => (now + Span::from(limit).0).max(earliest),
            None => sitting.game.policy.scheduled(now, earliest)?,
        };
        let returns = step.awaiting.iter().filter_map(|seat| sitting.game.player(seat)?.back_after(deadline));
        match returns.max().filter(|back| *back > earliest) {
            Some(back) => earliest = back,
            None => return Some(deadline),
        }
    }
}

pub fn set(sitting: &mut Sitting, deadline: Option<Time>) {
    let now = sitting.now();
    let turn = &mut sitting.game.turn;
    turn.deadline = deadline;
    turn.chosen = false;
    turn.frozen = None;
    turn.extended_from = None;
    turn.announced = now;
    turn.reminded = now;
    sitting.tray.batch.retake_waiting = true;
}

/// Sets the deadline, and tells the players.
pub fn announce(sitting: &mut Sitting, deadline: Option<Time>, why: &str) -> Result<()> {
    set(sitting, deadline);
    let standing = Block::Text("Orders on file still stand, and you can change them until then.".into());
    let subject = format!("New deadline for {}", sitting.title());
    for seat in sitting.game.seats() {
        let blocks = vec![Block::Text(why.into()), block_for(sitting, Some(&seat)), standing.clone()];
        mailing::tell(sitting, &seat, Kind::Notice, &subject, blocks)?;
    }
    crate::office::webhook::post(sitting, mailing::subject(sitting, subject), None)
}

/// When the step closes, or why it does not, in a sentence.
pub fn block(sitting: &Sitting) -> Block {
    block_for(sitting, None)
}

/// As [`block`], in a seat's own time zone.
pub fn block_for(sitting: &Sitting, seat: Option<&Seat>) -> Block {
    let game = &sitting.game;
    let tell = |time| when::tell(time, game.zone_of(seat));
    let title = sitting.title();
    let early = game.turn.early.filter(|_| game.turn.early == game.turn.closes());
    Block::Text(match (game.phase, game.deadline()) {
        (Phase::Forming, _) => "The game has not started yet.".into(),
        (Phase::Over, _) => "The game is over.".into(),
        (Phase::Running, _) if game.turn.floor.is_decided() && !game.turn.dice_seen() => {
            format!("The orders on file have closed {title}. Its results follow.")
        }
        _ if game.turn.frozen.is_some() => format!("{title} is closed, and is being run."),
        _ if !game.turn.is_open() => format!("{title} is closed, and with the GM."),
        (Phase::Paused, _) => format!("The game is paused, so {title} has no deadline for now."),
        _ if let Some(early) = early => {
            format!("Nobody is left to wait for, so {title} runs early: {}.", tell(early))
        }
        (_, Some(deadline)) => format!("The deadline for {title} is {}.", tell(deadline)),
        (_, None) => format!("{title} has no fixed deadline."),
    })
}

pub fn opening(sitting: &Sitting, table: &dyn Table, reader: Option<&Seat>) -> Opening {
    let game = &sitting.game;
    let step = table.step();
    Opening {
        number: game.turn.number,
        title: step.title,
        deadline: game.turn.closes().filter(|_| game.is_ticking()).map(|time| when::tell(time, game.zone_of(reader))),
        runs_when_answered: step.close == Close::WhenAnswered && game.is_ticking(),
        seed_hash: game.turn.seed.hash(),
    }
}

/// Sets or clears the time at which the step runs early. Each change of orders starts the cooling-off again.
pub fn reconsider_early(sitting: &mut Sitting) {
    floor::filing::notice(sitting);
    let awaited = sitting.awaited();
    let slips: Vec<_> = awaited.iter().map(|seat| sitting.game.turn.slip(seat)).collect();
    let answered = slips.iter().all(|slip| matches!(slip.answer(), Answer::Given | Answer::Passed));
    let ready = sitting.game.policy.early && !slips.is_empty() && slips.iter().all(|slip| slip.ready);
    let early = answered && (ready || closes_when_answered(sitting)) && !sitting.game.seats().is_empty();
    let wait = if awaited.len() > 1 { sitting.game.policy.cooling_off.0 } else { TimeDelta::zero() };
    let is_decided = sitting.game.turn.floor.is_decided();
    sitting.game.turn.early = if is_decided { Some(sitting.now()) } else { early.then(|| sitting.now() + wait) };
    sitting.tray.batch.retake_waiting |= sitting.game.is_ticking();
}

/// Whether a good answer from this seat would run the step there and then.
pub fn waits_only_for(sitting: &Sitting, seat: &Seat) -> bool {
    sitting.game.is_ticking() && closes_when_answered(sitting) && sitting.awaited() == std::slice::from_ref(seat)
}

fn closes_when_answered(sitting: &Sitting) -> bool {
    sitting.table().is_ok_and(|table| table.step().close == Close::WhenAnswered)
}
