//! A player adds or drops an address of their own.

use crate::letter::Address;
use crate::office::outcome::Done;
use crate::office::request::Trust;
use crate::office::{Actor, Refusal, Sitting, demand, seating};

const MOST_ADDRESSES: usize = 5;

pub fn add(sitting: &mut Sitting, actor: &Actor, typed: &str) -> Result<Done, Refusal> {
    let Actor::Player { seat, address: from } = actor else { return Err(Refusal::NotPlayer) };
    let address: Address = typed.parse().map_err(Refusal::Misread)?;
    let is_free = seating::vet(sitting, &address).is_ok() && !sitting.gms().contains(&address);
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    demand!(!player.partners.contains(from), Refusal::AddressUnusable(address));
    demand!(!player.addresses.contains(&address), Refusal::AddressKnown(address));
    demand!(is_free && address.forum_name().is_none(), Refusal::AddressUnusable(address));
    demand!(player.addresses_of(from).len() < MOST_ADDRESSES, Refusal::TooManyAddresses(MOST_ADDRESSES));
    player.addresses.push(address.clone());
    Ok(Done::AddressAdded(address))
}

/// Sheets move only to an address that is known to get mail.
pub fn remove(sitting: &mut Sitting, actor: &Actor, typed: &str, trust: Trust) -> Result<Done, Refusal> {
    let Actor::Player { seat, address: from } = actor else { return Err(Refusal::NotPlayer) };
    let address: Address = typed.parse().map_err(Refusal::Misread)?;
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    let own = player.addresses_of(from);
    demand!(own.contains(&address), Refusal::AddressUnknown(address));
    let first = own.into_iter().find(|kept| *kept != address).ok_or(Refusal::LastAddress)?;
    let moves_sheets = player.addresses.first() == Some(&address);
    demand!(!moves_sheets || trust == Trust::Reachable && *from == first, Refusal::AddressUntried(first));
    player.addresses.retain(|kept| *kept != address);
    player.addresses.sort_by_key(|kept| *kept != first);
    if let Some(password) = sitting.game.passwords.remove(&address) {
        sitting.game.passwords.insert(first.clone(), password);
    }
    Ok(Done::AddressRemoved { address, first })
}
