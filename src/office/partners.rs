//! Seats that several people play. Each gets all the seat's mail.

use anyhow::Result;

use super::mailing::{self, Ties};
use super::outcome::OnFile;
use super::record::Phase;
use super::turn::reports;
use super::{Actor, Decided, Refusal, Sitting, demand, holds, seating, wording};
use crate::engine::Seat;
use crate::letter::{Address, Kind};
use crate::render::Block;

const MOST_PARTNERS: usize = 8;

pub fn add(sitting: &mut Sitting, seat: &Seat, address: &Address, gm: &Actor) -> Decided<()> {
    sitting.game.not_over()?;
    seating::vet(sitting, address)?;
    demand!(sitting.game.is_manned(seat), Refusal::Unmanned(seat.clone()));
    let news =
        format!("The GM has given {seat} a further player. Each of you gets all its mail, and can send its orders.");
    mailing::tell(sitting, seat, Kind::Notice, "Your seat is now shared", vec![Block::Text(news)])?;
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    demand!(player.partners.len() < MOST_PARTNERS, Refusal::TooManyPartners(MOST_PARTNERS + 1));
    player.addresses.push(address.clone());
    player.partners.push(address.clone());
    sitting.game.applicants.retain(|applicant| applicant.address != *address);
    sitting.record(gm, format!("{address} now shares {seat}."))?;
    let shared =
        "You share this seat. Each of its players gets all its mail, and is told when another changes its orders.";
    if sitting.game.phase == Phase::Forming {
        let paper = mailing::notice(sitting, &format!("You share the seat {seat}"), vec![Block::Text(shared.into())])?;
        mailing::send(sitting, address, Some(seat), Kind::Notice, &paper, Ties::default());
        return Ok(());
    }
    let welcome = reports::welcome(sitting, seat, &[], vec![shared.into()])?;
    mailing::send(sitting, address, Some(seat), Kind::Welcome, &welcome, Ties::default());
    Ok(())
}

/// One of a shared seat's players leaves, and the others play on. Says whether the seat was shared.
pub fn leave(sitting: &mut Sitting, seat: &Seat, address: &Address) -> Result<bool> {
    let Some(player) = sitting.game.player_mut(seat).filter(|player| !player.partners.is_empty()) else {
        return Ok(false);
    };
    let gone = player.addresses_of(address);
    player.addresses.retain(|kept| !gone.contains(kept));
    // Whoever is now first is no longer the partner of another.
    let first = player.addresses.first().cloned();
    player.partners.retain(|kept| !gone.contains(kept) && Some(kept) != first.as_ref());
    holds::lapse(sitting, "its sender left the game", |hold| gone.contains(&hold.address));
    sitting.game.passwords.retain(|holder, _| !gone.contains(holder));
    sitting.tray.batch.departed.extend(gone);
    let news = format!("One of the players of {seat} has left. The seat plays on.");
    sitting.record_event(&news)?;
    mailing::tell(sitting, seat, Kind::Notice, "A player has left your seat", vec![Block::Text(news.clone())])?;
    mailing::tell_gms(sitting, &format!("A player has left {seat}"), vec![Block::Text(news)])?;
    Ok(true)
}

/// A seat's players, but for the one who is acting.
fn others(sitting: &Sitting, seat: &Seat, actor: &Actor) -> Vec<Address> {
    let own = actor.addresses(&sitting.game);
    let is_shared = sitting.game.player(seat).is_some_and(|player| !player.partners.is_empty());
    mailing::readers(sitting, seat).into_iter().filter(|reader| is_shared && !own.contains(reader)).collect()
}

pub fn tell_of_orders(sitting: &mut Sitting, actor: &Actor, on_file: &OnFile) -> Result<()> {
    for other in others(sitting, &on_file.seat, actor) {
        let lead = "Another of your seat's players has changed its orders. They now stand as below.";
        let paper = wording::filed_by_another(sitting, on_file, lead)?;
        mailing::send(sitting, &other, Some(&on_file.seat), Kind::Receipt, &paper, Ties::default());
    }
    Ok(())
}

pub fn tell_of_plans(sitting: &mut Sitting, actor: &Actor, seat: &Seat) -> Result<()> {
    for other in others(sitting, seat, actor) {
        let lead = Block::Text("Another of your seat's players has changed its orders for later turns.".into());
        let blocks = [vec![lead], wording::plans(sitting, seat)].concat();
        let paper = mailing::notice(sitting, "Your seat's later orders have changed", blocks)?;
        mailing::send(sitting, &other, Some(seat), Kind::Receipt, &paper, Ties::default());
    }
    Ok(())
}
