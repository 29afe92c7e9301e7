//! Keeps deadlines out of a player's absence. The allowance for it is the seat's, whoever plays that.

use chrono::{TimeDelta, Timelike};
use chrono_tz::Tz;

use super::deadline;
use crate::engine::Seat;
use crate::office::record::Player;
use crate::office::record::when::{self, Span};
use crate::office::{Decided, Refusal, Sitting, demand, mailing};
use crate::render::Block;
use crate::store::Time;

/// Gives the absence's start, if that is later, and its end. It takes the place of any other.
pub fn grant(sitting: &mut Sitting, seat: &Seat, typed: &str) -> Decided<(Option<Time>, Time)> {
    sitting.live_table()?;
    let now = sitting.now();
    let allowed = sitting.game.policy.absence;
    demand!(!allowed.0.is_zero(), Refusal::NoAbsences);
    let zone = sitting.game.zone_of(Some(seat));
    let (from, until) = read(typed, now, zone).ok_or(Refusal::AbsenceUnclear)?;
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    let used = player.away_seconds - unused(player, now);
    let left = Span(TimeDelta::hours((allowed.0.num_seconds() - used).max(0) / 3600));
    let total = used + when::on_the_wall(from.unwrap_or(now), until, zone).num_seconds();
    demand!(total <= allowed.0.num_seconds(), Refusal::AbsenceTooLong { allowed, left });
    // An absence that is cut short is given back only as far as it has held up no deadline.
    let given_up = player.away_until.filter(|_| player.away_from.is_none_or(|from| from <= now));
    let held_up = given_up.zip(sitting.game.turn.deadline).map(|(old, deadline)| old.min(deadline) - until);
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    player.away_seconds = total + held_up.map_or(0, |time| time.num_seconds().max(0));
    player.away_from = from;
    player.away_until = Some(until);
    let start = from.map_or_else(String::new, |from| format!(" from {}", sitting.game.tell_time(from)));
    sitting.record_event(format!("{seat} is away{start} until {}.", sitting.game.tell_time(until)))?;
    move_deadline_for(sitting, seat)?;
    Ok((from, until))
}

/// "5 days", "until 10 January", or either after "from 3 January".
fn read(typed: &str, now: Time, zone: Tz) -> Option<(Option<Time>, Time)> {
    let typed = typed.trim().to_lowercase().replace(" to ", " until ").replace(" till ", " until ");
    let parts = typed.split_once("from ").map(|(before, after)| match after.find(" until ").or(after.find(" for ")) {
        Some(at) => (&after[..at], &after[at + 1..]),
        None => (after, before),
    });
    let Some((start, length)) = parts else {
        return Some((None, when::absence(&typed, now, zone).filter(|until| *until > now)?));
    };
    // A day alone is read as its last minute, and here it stands for its first.
    let end_of_start = when::absence(&format!("until {start}"), now, zone)?.with_timezone(&zone);
    let is_whole_day = (end_of_start.hour(), end_of_start.minute()) == (23, 59);
    let from = match is_whole_day {
        true => when::place(end_of_start.date_naive().into(), zone)?,
        false => end_of_start.to_utc(),
    };
    let until = when::absence(length, from.max(now), zone).filter(|until| *until > from.max(now))?;
    Some(((from > now).then_some(from), until))
}

/// The seconds of a player's absence that lie after a time.
fn unused(player: &Player, after: Time) -> i64 {
    let start = player.away_from.map_or(after, |from| from.max(after));
    player.away_until.map_or(0, |until| (until - start).num_seconds().max(0))
}

fn move_deadline_for(sitting: &mut Sitting, seat: &Seat) -> anyhow::Result<()> {
    let game = &sitting.game;
    let back = game.turn.deadline.zip(game.player(seat)).and_then(|(deadline, player)| player.back_after(deadline));
    if back.is_none() || !game.turn.is_open() || !sitting.awaited().contains(seat) {
        return Ok(());
    }
    let later = deadline::not_before(sitting, back.unwrap_or(sitting.now())).max(back);
    let why = format!("{seat} is away, and the game will wait.");
    deadline::announce(sitting, later, &why)?;
    let note = format!("The deadline for {} was moved, as {seat} was away.", sitting.title());
    sitting.game.bulletin.note(note);
    let blocks = vec![Block::Text(why), deadline::block(sitting), Block::Text("You need do nothing.".into())];
    mailing::tell_gms(sitting, &format!("{seat} is away, so the deadline has moved"), blocks)
}

/// The open step keeps the deadline that everyone has been told. What lies after that is given back.
pub fn end(sitting: &mut Sitting, seat: &Seat) -> Decided<()> {
    let now = sitting.now();
    let deadline = sitting.game.turn.deadline.unwrap_or(now).max(now);
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    demand!(unused(player, now) > 0, Refusal::NotAway);
    let has_moved_deadline = player.away_until.is_some_and(|until| until <= deadline);
    player.away_seconds -= unused(player, if has_moved_deadline { deadline } else { now });
    player.away_from = None;
    player.away_until = None;
    Ok(sitting.record_event(format!("{seat} is back."))?)
}
