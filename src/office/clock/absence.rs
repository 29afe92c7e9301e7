//! Keeps deadlines out of a player's absence.

use chrono::TimeDelta;

use super::deadline;
use crate::engine::Seat;
use crate::office::record::when::{self, Span};
use crate::office::{Decided, Refusal, Sitting, demand};
use crate::store::Time;

/// Gives the absence's end.
pub fn grant(sitting: &mut Sitting, seat: &Seat, typed: &str) -> Decided<Time> {
    sitting.live_table()?;
    let now = sitting.now();
    let allowed = sitting.game.policy.absence;
    demand!(!allowed.0.is_zero(), Refusal::NoAbsences);
    let zone = sitting.game.policy.timezone;
    let until = when::absence(typed, now, zone).filter(|until| *until > now);
    let until = until.ok_or(Refusal::AbsenceUnclear)?;
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    let longer = when::on_the_wall(player.away_until.unwrap_or(now).max(now), until, zone).num_seconds().max(0);
    let left = Span(TimeDelta::hours((allowed.0.num_seconds() - player.away_seconds).max(0) / 3600));
    demand!(player.away_seconds + longer <= allowed.0.num_seconds(), Refusal::AbsenceTooLong { allowed, left });
    player.away_seconds += longer;
    player.away_until = player.away_until.max(Some(until));
    sitting.record_event(format!("{seat} is away until {}.", sitting.game.tell_time(until)))?;

    let turn = &sitting.game.turn;
    let falls_within = turn.is_open() && turn.deadline.is_some_and(|deadline| deadline < until);
    if falls_within && sitting.awaited().contains(seat) {
        let later = deadline::fresh(sitting).max(Some(until));
        deadline::announce(sitting, later, &format!("{seat} is away, and the game will wait."))?;
        let note = format!("The deadline for {} was moved, as {seat} was away.", sitting.title());
        sitting.game.bulletin.note(note);
    }
    Ok(until)
}
