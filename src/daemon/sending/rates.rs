//! Keeping within what the provider allows.

use anyhow::Result;
use chrono::TimeDelta;

use crate::config::Config;
use crate::store::{Store, Time};

/// A reminder, a digest and a sheet.
const REPORTS_A_TURN: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    Plenty,
    /// What is left of the day's mails is kept for a turn of every game.
    ForReports,
    NoneThisMinute,
    NoneToday,
}

pub fn room(store: &Store, config: &Config, on_their_way: usize, now: Time) -> Result<Room> {
    let left = |limit: u32, span| anyhow::Ok(limit.saturating_sub(store.sent_in(span, now)? + on_their_way as u32));
    if let Some(limit) = config.limits.sends_per_minute
        && left(limit.get(), TimeDelta::minutes(1))? == 0
    {
        return Ok(Room::NoneThisMinute);
    }
    let Some(limit) = config.limits.sends_per_day else { return Ok(Room::Plenty) };
    // However many play, a third of the day's mails stay open to replies.
    let most_kept = limit.get() - limit.get().div_ceil(3);
    Ok(match left(limit.get(), TimeDelta::days(1))? {
        0 => Room::NoneToday,
        left if left <= most_kept && left <= store.live_members(most_kept)?.saturating_mul(REPORTS_A_TURN) => {
            Room::ForReports
        }
        _ => Room::Plenty,
    })
}
