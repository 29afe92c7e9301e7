//! The GM starts, stops and runs the game's steps.

use chrono::TimeDelta;

use crate::engine::Seat;
use crate::office::clock::deadline;
use crate::office::outcome::{Closed, Done};
use crate::office::record::{Phase, Stage, when};
use crate::office::{Actor, Decided, Refusal, Sitting, demand, mailing, turn};
use crate::render::Block;
use crate::store::Time;

pub fn start(sitting: &mut Sitting, gm: &Actor) -> Decided<Done> {
    turn::start(sitting)?;
    sitting.record(gm, "Started the game.")?;
    Ok(Done::Started)
}

pub fn pause(sitting: &mut Sitting, gm: &Actor) -> Decided<Done> {
    let title = sitting.live_table()?.step().title;
    if sitting.game.phase == Phase::Running {
        sitting.game.phase = Phase::Paused;
        sitting.tray.batch.retake_waiting = true;
        sitting.record(gm, "Paused the game.")?;
        sitting.game.bulletin.note(format!("The GM paused the game during {title}."));
        let text = "The GM has paused the game. You can still send orders, and will be told when it goes on.";
        mailing::tell_players(sitting, "The game is paused", vec![Block::Text(text.into())])?;
    }
    Ok(Done::Paused)
}

pub fn resume(sitting: &mut Sitting, gm: &Actor) -> Decided<Done> {
    let title = sitting.live_table()?.step().title;
    demand!(!matches!(sitting.game.turn.stage, Stage::Correction { .. }), Refusal::BeingCorrected(title));
    if sitting.game.phase == Phase::Paused {
        let ahead = sitting.game.turn.deadline.filter(|deadline| *deadline > sitting.now());
        // A deadline that the GM chose stands. One from the schedule must leave players the usual time.
        let is_chosen = ahead.is_some() && sitting.game.turn.chosen;
        let next = if is_chosen { ahead } else { deadline::fresh(sitting).max(ahead) };
        sitting.game.phase = Phase::Running;
        deadline::reconsider_early(sitting);
        if sitting.game.turn.is_open() {
            deadline::announce(sitting, next, "The game goes on.")?;
        }
        sitting.record(gm, "Resumed the game.")?;
    }
    Ok(Done::Resumed)
}

pub fn move_deadline(sitting: &mut Sitting, gm: &Actor, typed: &str) -> Decided<Done> {
    let moved = match typed.trim().to_lowercase().as_str() {
        "none" => None,
        _ => Some(when::moment(typed, sitting.now(), sitting.game.policy.timezone).map_err(Refusal::Misread)?),
    };
    set_deadline(sitting, gm, moved)
}

/// The deadline that was typed, and how much sooner it comes than the present one, if it does.
pub fn shortening(sitting: &Sitting, typed: &str) -> Option<(Time, TimeDelta)> {
    let moved = when::moment(typed, sitting.now(), sitting.game.policy.timezone).ok()?;
    let present = sitting.game.turn.deadline.filter(|_| sitting.is_live() && !sitting.game.turn.dice_seen())?;
    (sitting.now() <= moved && moved < present).then(|| (deadline::rounded_up(moved), present - moved))
}

pub fn extend(sitting: &mut Sitting, gm: &Actor, length: &str) -> Decided<Done> {
    let title = sitting.live_table()?.step().title;
    let present = sitting.game.turn.deadline.ok_or(Refusal::NoDeadline(title))?.max(sitting.now());
    let length = format!("+{}", length.trim().trim_start_matches('+'));
    let later = when::moment(&length, present, sitting.game.policy.timezone).map_err(Refusal::Misread)?;
    set_deadline(sitting, gm, Some(later))
}

fn set_deadline(sitting: &mut Sitting, gm: &Actor, moved: Option<Time>) -> Decided<Done> {
    let title = sitting.live_table()?.step().title;
    let now = sitting.now();
    demand!(!sitting.game.turn.dice_seen(), Refusal::Closed(title));
    let earlier_by = sitting.game.turn.deadline.zip(moved).map(|(present, moved)| present - moved);
    let earlier_by = earlier_by.filter(|by| *by > TimeDelta::zero());
    let told = moved.map_or_else(|| "none".into(), |moved| sitting.game.tell_time(moved));
    demand!(moved.is_none_or(|moved| moved >= now), Refusal::DeadlinePast { when: told, title });
    sitting.game.turn.stage = Stage::Open;
    match sitting.game.phase {
        Phase::Running => deadline::announce(sitting, moved, "The GM has moved the deadline.")?,
        _ => deadline::set(sitting, moved),
    }
    sitting.game.turn.chosen = true;
    sitting.record(gm, format!("Moved the deadline to {told}."))?;
    sitting.game.bulletin.note(format!("The GM moved the deadline for {title}."));
    Ok(Done::DeadlineSet { title, deadline: moved, earlier_by })
}

pub fn approve(sitting: &mut Sitting, gm: &Actor) -> Decided<Done> {
    demand!(sitting.game.turn.stage == Stage::Review, Refusal::NotInReview(sitting.title()));
    resolve(sitting, gm)
}

pub fn resolve(sitting: &mut Sitting, gm: &Actor) -> Decided<Done> {
    let title = sitting.live_table()?.step().title;
    let number = sitting.game.turn.number;
    if sitting.game.deadline().is_some() && sitting.game.turn.early.is_none() {
        sitting.game.bulletin.note(format!("The GM ran {title} before its deadline."));
    }
    sitting.record(gm, format!("Resolved {title}."))?;
    if sitting.is_hosted() {
        turn::frozen::freeze_for_engine(sitting);
    } else {
        turn::close(sitting, None)?;
    }
    Ok(closed(sitting, title, number))
}

/// What has become of a step that the GM closed.
pub fn closed(sitting: &Sitting, title: String, number: u32) -> Done {
    let next = match () {
        _ if sitting.game.turn.frozen.is_some() => Closed::Running,
        _ if sitting.game.turn.number == number => Closed::InReview,
        _ if sitting.awaited() == [Seat::gm()] => Closed::AsksGm,
        _ => Closed::Ran,
    };
    Done::Closed { title, next }
}
