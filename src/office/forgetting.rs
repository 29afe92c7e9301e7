//! Erases a person who no longer plays. Their seats' moves stay.

use anyhow::Result;

use super::record::{Game, Phase};
use super::{Office, Refusal, demand};
use crate::letter::Address;
use crate::render;
use crate::store::Time;

impl Office {
    /// Says whether anything of theirs was kept.
    pub fn forget(&self, address: &Address, now: Time) -> Result<bool> {
        let is_configured = self.config.gm.contains(address) || self.config.address.as_ref() == Some(address);
        demand!(!is_configured, Refusal::InConfiguration(address.clone()));
        let games = self.store.games_naming(address)?;
        for id in &games {
            may_forget(&self.record(*id)?, address)?;
        }
        let mut was_member = false;
        for id in games {
            self.change(id, now, |sitting| {
                may_forget(&sitting.game, address)?;
                was_member |= sitting.game.members().contains(address);
                strike(&mut sitting.game, address);
                Ok(())
            })?;
        }
        // In a document, an address's marks are escaped.
        let spellings = [address.to_string(), render::encoded(address.as_str())];
        Ok(self.store.forget(address, &spellings)? || was_member)
    }
}

fn may_forget(game: &Game, address: &Address) -> Result<(), Refusal> {
    match game.seat_of(address).filter(|_| game.phase != Phase::Over) {
        Some(seat) => {
            Err(Refusal::StillPlays { address: address.clone(), seat: seat.clone(), game: game.name.clone() })
        }
        None => Ok(()),
    }
}

fn strike(game: &mut Game, address: &Address) {
    if let Some(seat) = game.seat_of(address).cloned() {
        game.asides.retain(|aside| aside.seat != seat);
    }
    for player in &mut game.players {
        player.addresses.retain(|own| own != address);
        player.partners.retain(|own| own != address);
    }
    game.applicants.retain(|applicant| applicant.address != *address);
    game.holds.retain(|hold| hold.address != *address);
    game.policy.lists.retain(|list| list != address);
    game.passwords.remove(address);
    game.spectators.remove(address);
    game.co_gms.remove(address);
    game.echoes.remove(address);
}
