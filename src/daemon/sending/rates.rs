//! Keeping within what the provider allows. Players' reports come first, then their other mail, then spectators'.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::TimeDelta;

use crate::config::Limits;
use crate::store::{Store, Time};

/// A reminder, a digest and a sheet.
const REPORTS_A_TURN: u32 = 3;
/// Those, and a receipt.
const LEAST_A_TURN: u32 = REPORTS_A_TURN + 1;
/// Counting the players reads every live game.
const COUNT_IS_FRESH: Duration = Duration::from_secs(5);

/// From the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Room {
    Plenty,
    /// What is left of the day's or the minute's mails is not for spectators.
    ForPlayers,
    /// What is left is kept for a turn of every game.
    ForReports,
    NoneToday,
    NoneThisMinute,
}

#[derive(Default)]
pub struct Rates {
    players: Cell<Option<(u32, Instant)>>,
}

impl Rates {
    pub fn room(&self, store: &Store, limits: &Limits, on_their_way: usize, now: Time) -> Result<Room> {
        let left = |limit: u32, span| anyhow::Ok(limit.saturating_sub(store.sent_in(span, now)? + on_their_way as u32));
        let mut room = Room::Plenty;
        if let Some(limit) = limits.sends_per_day.map(u32::from) {
            room = room_today(limit, left(limit, TimeDelta::days(1))?, self.players(store)?);
        }
        if let Some(limit) = limits.sends_per_minute.map(u32::from) {
            room = room.max(room_this_minute(limit, left(limit, TimeDelta::minutes(1))?));
        }
        Ok(room)
    }

    fn players(&self, store: &Store) -> Result<u32> {
        if let Some((players, _)) = self.players.get().filter(|(_, counted)| counted.elapsed() < COUNT_IS_FRESH) {
            return Ok(players);
        }
        let players = store.readerships()?.iter().map(|game| game.players).sum();
        self.players.set(Some((players, Instant::now())));
        Ok(players)
    }
}

fn room_this_minute(limit: u32, left: u32) -> Room {
    match left {
        0 => Room::NoneThisMinute,
        _ if left <= limit / 2 => Room::ForPlayers,
        _ => Room::Plenty,
    }
}

fn room_today(limit: u32, left: u32, players: u32) -> Room {
    // However many play, a third of the day's mails stay open to replies.
    let kept_for_reports = players.saturating_mul(REPORTS_A_TURN).min(limit - limit.div_ceil(3));
    match left {
        0 => Room::NoneToday,
        _ if left <= kept_for_reports => Room::ForReports,
        _ if left <= kept_for_players(limit, players) => Room::ForPlayers,
        _ => Room::Plenty,
    }
}

/// Half the day's mails, or more if a busy turn of every game needs more.
fn kept_for_players(limit: u32, players: u32) -> u32 {
    players.saturating_mul(2 * LEAST_A_TURN).max(limit.div_ceil(2))
}

/// Each game of which one turn cannot go in a day, and what that means.
pub fn misfits(store: &Store, limits: &Limits) -> Result<Vec<(String, String)>> {
    let Some(limit) = limits.sends_per_day.map(u32::from) else { return Ok(Vec::new()) };
    let games = store.readerships()?;
    let spare = limit.saturating_sub(kept_for_players(limit, games.iter().map(|game| game.players).sum()));
    let mut misfits = Vec::new();
    for game in games {
        let (name, needed) = (game.name, game.players.saturating_mul(LEAST_A_TURN));
        let why = if needed > limit {
            format!(
                "A turn of {name} takes at least {needed} mails to its players, but sends_per_day is {limit}. \
                 Some of their sheets and receipts will be late."
            )
        } else if game.spectators > spare {
            format!(
                "{name} has {} spectators, but sends_per_day is {limit}, of which players can spare {spare}. \
                 Players come first, so some spectators will get a digest days late, or not at all.",
                game.spectators
            )
        } else {
            continue;
        };
        misfits.push((name, why));
    }
    Ok(misfits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spectators_give_way_first_and_replies_next() {
        let rooms = [226, 225, 19, 18, 0].map(|left| room_today(450, left, 6));
        assert_eq!(rooms, [Room::Plenty, Room::ForPlayers, Room::ForPlayers, Room::ForReports, Room::NoneToday]);
        assert_eq!([16, 15].map(|left| room_this_minute(30, left)), [Room::Plenty, Room::ForPlayers]);
        assert_eq!([450, 301, 300].map(|left| room_today(450, left, 200)), [rooms[1], rooms[1], rooms[3]]);
    }
}
