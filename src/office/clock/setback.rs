//! Puts the games right after the machine's clock, having been ahead, has been put back.

use anyhow::Result;
use chrono::{Datelike, TimeDelta};

use super::deadline;
use crate::office::record::Phase;
use crate::office::turn::reports;
use crate::office::{Office, Sitting, mailing};
use crate::render::Block;
use crate::store::Time;

/// A clock that goes back by less than this leaves no deadline far out, and may as well have gone wrong as come right.
const FAR: TimeDelta = TimeDelta::days(1);
/// A time that is ahead by less than this is left as it is.
const SLIGHT: TimeDelta = TimeDelta::hours(1);
/// A clock that shows an earlier year has not been set yet, and is itself the wrong one.
const EARLIEST_YEAR: i32 = 2026;

impl Office {
    /// Mends whatever was done at a time that has not come yet.
    pub fn mend_future_times(&self, now: Time) -> Result<()> {
        if now.year() < EARLIEST_YEAR || self.store.latest_commit()? <= now + FAR {
            return Ok(());
        }
        tracing::warn!("The clock has been put back. Deadlines that were set while it was ahead are put right");
        for game in self.store.games_changed_after(now + SLIGHT)? {
            self.change(game, now, mend)?;
        }
        self.store.bring_back_times(now, SLIGHT)
    }
}

fn mend(sitting: &mut Sitting) -> Result<()> {
    let now = sitting.now();
    let is_future = |time: Time| time > now + SLIGHT;
    bring_back(sitting);
    if sitting.game.turn.early.is_some() {
        deadline::reconsider_early(sitting);
    }
    if sitting.game.bulletin.due.is_some() {
        reports::schedule_digest(sitting);
    }
    let turn = &sitting.game.turn;
    if !is_future(turn.announced) {
        return Ok(());
    }
    let promised = turn.extended_from.filter(|promised| *promised > now + SLIGHT && *promised < turn.announced);
    let same_length = turn.deadline.map(|deadline| now + (deadline - turn.announced).max(SLIGHT));
    let right = match turn.deadline {
        None => None,
        Some(_) if promised.is_some() => promised,
        Some(_) if turn.chosen => same_length,
        Some(_) => deadline::fresh(sitting).or(same_length),
    };
    if right.is_none() || sitting.game.phase != Phase::Running || !sitting.game.turn.is_open() {
        let frozen = sitting.game.turn.frozen.clone();
        deadline::set(sitting, right);
        sitting.game.turn.frozen = frozen;
        return Ok(());
    }
    let why = "The clock of the machine that runs the game was wrong, and so was the deadline that you were given.";
    deadline::announce(sitting, right, why)?;
    sitting.record_event(format!("The deadline for {} was put right after a wrong clock.", sitting.title()))?;
    let cause = "This machine's clock was ahead, and has been put back. The players have been told the new deadline.";
    let blocks = vec![Block::Text(cause.into()), deadline::block(sitting)];
    mailing::tell_gms(sitting, "Deadline put right after a wrong clock", blocks)
}

/// Otherwise every new order would look older than those on file, and no reminder would go.
fn bring_back(sitting: &mut Sitting) {
    let now = sitting.now();
    let game = &mut sitting.game;
    let turn = &mut game.turn;
    let slips = turn.slips.values_mut().filter_map(|slip| slip.written.as_mut());
    let asked = game.players.iter_mut().filter_map(|player| Some(&mut player.asked.as_mut()?.closed));
    let holds = game.holds.iter_mut().flat_map(|hold| [&mut hold.written, &mut hold.since]);
    let frozen = turn.frozen.iter_mut().map(|frozen| &mut frozen.due);
    for time in slips.chain(asked).chain(holds).chain(frozen).chain([&mut turn.opened, &mut turn.reminded]) {
        *time = now.min(*time);
    }
    for player in &mut game.players {
        let latest = now + TimeDelta::seconds(player.away_seconds) + SLIGHT;
        player.away_until = player.away_until.map(|until| until.min(latest));
    }
}
