//! The GM seats, replaces and removes players, and names co-GMs.

use super::amend;
use crate::engine::{JoinOption, Seat};
use crate::letter::{Address, Kind};
use crate::office::clock::reminders;
use crate::office::mailing::{self, Ties};
use crate::office::outcome::{Altered, Done};
use crate::office::record::{Alteration, Phase, Wish};
use crate::office::{Actor, Decided, Refusal, Sitting, demand, holds, partners, seating, sides, vacancies, wording};
use crate::render::Block;

pub fn add_player(sitting: &mut Sitting, gm: &Actor, seat: &str, address: &Address, options: &str) -> Decided<Done> {
    let options = JoinOption::parse(&sides::join_options(&*sitting.rules), options).map_err(Refusal::Misread)?;
    let wish = Wish { seat: Some(Seat::parse(seat).map_err(Refusal::Misread)?), options };
    let seat = seating::seat(sitting, address, &wish, gm)?.seat;
    sitting.record(gm, format!("Seated {address} as {seat}."))?;
    Ok(Done::Seated { address: address.clone(), seat, start: seating::start_if_full(sitting)? })
}

pub fn replace_player(sitting: &mut Sitting, gm: &Actor, seat: &str, address: &Address) -> Decided<Done> {
    sitting.game.not_over()?;
    let seat = sitting.player_named(seat)?.seat.clone();
    vacancies::replace(sitting, &seat, address, gm)?;
    Ok(Done::Replaced { address: address.clone(), seat })
}

pub fn share(sitting: &mut Sitting, gm: &Actor, seat: &str, address: &Address) -> Decided<Done> {
    let seat = sitting.player_named(seat)?.seat.clone();
    partners::add(sitting, &seat, address, gm)?;
    Ok(Done::Shared { address: address.clone(), seat })
}

pub fn unshare(sitting: &mut Sitting, seat: &str, address: &Address) -> Decided<Done> {
    let seat = sitting.player_named(seat)?.seat.clone();
    let has_left = sitting.game.seat_of(address) == Some(&seat) && partners::leave(sitting, &seat, address)?;
    demand!(has_left, Refusal::NoPartner { address: address.clone(), seat });
    let news = format!("The GM has left {seat} to its other players.");
    mailing::see_off(sitting, address, "You no longer share a seat", news)?;
    Ok(Done::Unshared { address: address.clone(), seat })
}

pub fn remove_player(sitting: &mut Sitting, gm: &Actor, seat: &str) -> Decided<Done> {
    let player = sitting.player_named(seat)?;
    let seat = player.seat.clone();
    sitting.game.not_over()?;
    demand!(player.removed.is_none(), Refusal::Removed(seat));
    let news = format!("The GM has taken {seat} out of {}.", sitting.game.name);
    for address in mailing::readers(sitting, &seat) {
        mailing::see_off(sitting, &address, "You are out of the game", news.clone())?;
    }
    vacancies::vacate(sitting, &seat);
    let what = format!("Removed {seat} from the game.");
    if sitting.game.phase == Phase::Forming {
        sitting.game.players.retain(|player| player.seat != seat);
        sitting.record(gm, &what)?;
        return Ok(Done::Altered(Altered::quietly(what)));
    }
    let awaited = sitting.awaited();
    let mut table = sitting.table()?.fork();
    let game = &mut sitting.game;
    game.turn.prologue.extend(table.remove(&seat));
    game.turn.slips.remove(&seat);
    game.bulletin.note(format!("The GM took {seat} out of the game."));
    let step = game.turn.number;
    if let Some(player) = game.player_mut(&seat) {
        player.removed = Some(step);
    }
    let done = amend::alter(sitting, gm, table, Alteration::Remove(seat), what)?;
    if sitting.game.is_ticking() {
        for newly_awaited in sitting.awaited().iter().filter(|seat| !awaited.contains(seat)) {
            reminders::remind(sitting, newly_awaited, "Your move")?;
        }
    }
    Ok(done)
}

fn wish_of(sitting: &Sitting, address: &Address) -> Result<Wish, Refusal> {
    let applicant = sitting.game.applicants.iter().find(|applicant| applicant.address == *address);
    Ok(applicant.ok_or_else(|| Refusal::NoApplication(address.clone()))?.wish.clone())
}

pub fn accept(sitting: &mut Sitting, gm: &Actor, address: &Address) -> Decided<Done> {
    let placed = seating::admit(sitting, address, wish_of(sitting, address)?)?;
    let notice = wording::placed(sitting, &placed);
    let paper = mailing::notice(sitting, &notice.subject, notice.blocks)?;
    let seat = sitting.game.seat_of(address).cloned();
    mailing::send(sitting, address, seat.as_ref(), Kind::Notice, &paper, Ties::default());
    sitting.record(gm, format!("Accepted {address}."))?;
    Ok(Done::Accepted { address: address.clone(), placed, start: seating::start_if_full(sitting)? })
}

pub fn decline(sitting: &mut Sitting, gm: &Actor, address: &Address) -> Decided<Done> {
    wish_of(sitting, address)?;
    sitting.game.applicants.retain(|applicant| applicant.address != *address);
    holds::lapse(sitting, "the GM declined its sender", |hold| hold.address == *address && hold.seat.is_none());
    let news = format!("The GM has no seat for you in {}.", sitting.game.name);
    mailing::see_off(sitting, address, "No seat this time", news)?;
    sitting.record(gm, format!("Declined {address}."))?;
    Ok(Done::TurnedDown(address.clone()))
}

pub fn add_gm(sitting: &mut Sitting, gm: &Actor, address: &Address) -> Decided<Done> {
    let already = Refusal::AlreadyGm { address: address.clone(), game: sitting.game.name.clone() };
    demand!(!sitting.gms().contains(address), already);
    if sitting.game.seat_of(address).is_none() {
        seating::vet(sitting, address)?;
    }
    sitting.game.co_gms.insert(address.clone());
    let text = "You are now a GM of this game. Reply 'help' for what you can write.";
    let paper = mailing::notice(sitting, "You are a co-GM", vec![Block::Text(text.into())])?;
    mailing::send(sitting, address, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default());
    sitting.record(gm, format!("Made {address} a co-GM."))?;
    sitting.game.bulletin.note("The game has a new co-GM.");
    Ok(Done::GmAdded(address.clone()))
}

pub fn remove_gm(sitting: &mut Sitting, gm: &Actor, address: &Address) -> Decided<Done> {
    let unknown = Refusal::NoCoGm { address: address.clone(), game: sitting.game.name.clone() };
    demand!(sitting.game.co_gms.remove(address), unknown);
    if sitting.game.seat_of(address).is_none() {
        sitting.game.passwords.remove(address);
        sitting.tray.batch.departed.push(address.clone());
    }
    sitting.record(gm, format!("Removed the co-GM {address}."))?;
    Ok(Done::GmRemoved(address.clone()))
}
