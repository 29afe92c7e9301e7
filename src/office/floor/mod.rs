//! The floor of a game with open orders: what is ordered and said in public while a step is open.

pub mod count;
pub mod filing;
pub mod news;
pub mod speech;

use anyhow::Result;

use super::record::{Phase, Stage};
use super::{Sitting, turn};
use crate::engine::Table;

/// The table, if the game is live and has open orders.
pub fn table<'s>(sitting: &'s Sitting) -> Option<&'s dyn Table> {
    sitting.live_table().ok().map(|table| &**table).filter(|table| table.has_open_orders())
}

/// Whether it is secret whom the open step awaits.
pub fn is_secret(sitting: &Sitting) -> bool {
    sitting.live_table().is_ok_and(|table| table.actors().is_some())
}

/// Closes a step that its orders have decided. Every piece of business ends here, so no later order gets in first.
pub fn close_if_decided(sitting: &mut Sitting) -> Result<()> {
    let turn = &sitting.game.turn;
    let may_close = matches!(turn.stage, Stage::Open | Stage::Pasting) && turn.frozen.is_none();
    if turn.floor.is_decided() && may_close && sitting.game.phase == Phase::Running {
        turn::close_or_pause(sitting, None)?;
    }
    Ok(())
}
