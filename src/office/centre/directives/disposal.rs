//! The GM renames a game, or deletes it.

use crate::office::founding::check_name;
use crate::office::outcome::Done;
use crate::office::record::Phase;
use crate::office::{Actor, Decided, Refusal, Sitting, demand, mailing};
use crate::render::Block;

pub fn rename(sitting: &mut Sitting, gm: &Actor, name: &str) -> Decided<Done> {
    check_name(name)?;
    let is_anothers = sitting.office().store.game_named(name)?.is_some_and(|other| other != sitting.id);
    demand!(!is_anothers && sitting.game.name != name, Refusal::GameNameTaken(name.into()));
    let old = std::mem::replace(&mut sitting.game.name, name.into());
    sitting.tray.batch.new_name = Some(name.into());
    sitting.record(gm, format!("Renamed the game from {old} to {name}."))?;
    if sitting.game.phase != Phase::Over {
        let text =
            format!("The GM has renamed {old} to {name}. Nothing else changes, and replies to older mail still work.");
        mailing::tell_players(sitting, "The game has a new name", vec![Block::Text(text)])?;
    }
    Ok(Done::Renamed(old))
}

/// `name` must be the game's, so that a reply to the wrong game's mail deletes nothing.
pub fn delete(sitting: &mut Sitting, gm: &Actor, name: &str) -> Decided<Done> {
    let is_owner = gm.address().is_none_or(|address| sitting.office().config.gm.contains(address));
    demand!(is_owner, Refusal::CoGmCannotDelete);
    demand!(name.eq_ignore_ascii_case(&sitting.game.name), Refusal::DeletesOther(sitting.game.name.clone()));
    sitting.tray.batch.deletes_game = true;
    Ok(Done::Deleted)
}
