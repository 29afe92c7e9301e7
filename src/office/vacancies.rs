//! Seats that lose their player, and how they find another.

use anyhow::Result;

use super::clock::deadline;
use super::mailing::{self, Ties};
use super::record::{Hold, Phase, Player, Reason};
use super::turn::{frozen, reports};
use super::{Actor, Decided, Paper, Refusal, Sitting, demand, floor, holds, seating};
use crate::engine::{Seat, words};
use crate::letter::{Address, Kind};
use crate::render::Block;

/// Older ones can be asked for with `report`.
const MOST_PAST_SHEETS: usize = 20;

fn is_vacant(sitting: &Sitting, seat: &Seat) -> bool {
    let most = sitting.game.policy.misses;
    let is_deserted = |player: &Player| !player.is_present() || most > 0 && player.misses >= most;
    sitting.game.phase != Phase::Over
        && sitting.game.player(seat).is_some_and(|player| player.removed.is_none() && is_deserted(player))
}

pub fn count_misses(sitting: &mut Sitting, missed: &[Seat]) -> Result<()> {
    let most = sitting.game.policy.misses;
    for seat in missed {
        let Some(player) = sitting.game.player_mut(seat) else { continue };
        player.misses += 1;
        if player.misses != most || !is_vacant(sitting, seat) {
            continue;
        }
        let news = format!("{seat} has missed {} in a row", words::count(most, "turn"));
        if offer_on(sitting, seat, &news)? {
            warn_of_offer(sitting, seat)?;
        }
    }
    Ok(())
}

/// A player who writes again keeps their seat.
pub fn welcome_back(sitting: &mut Sitting, seat: &Seat) {
    // A run of misses is not secret, so acting in secret does not end one.
    let is_unseen = floor::is_secret(sitting) && !is_vacant(sitting, seat);
    if let Some(player) = sitting.game.player_mut(seat) {
        player.misses = if is_unseen { player.misses } else { 0 };
        player.bounced = false;
    }
    holds::lapse(sitting, "the seat's player came back", |hold| hold.reason == Reason::Offer(seat.clone()));
}

/// Offers a vacant seat, if there is one, to someone who has just begun to wait.
pub fn offer_any(sitting: &mut Sitting, address: &Address) -> Result<()> {
    let mut seats = sitting.game.players.iter().map(|player| player.seat.clone());
    let Some(seat) = seats.find(|seat| is_vacant(sitting, seat)) else { return Ok(()) };
    offer(sitting, &seat, address)?;
    warn_of_offer(sitting, &seat)
}

fn warn_of_offer(sitting: &mut Sitting, seat: &Seat) -> Result<()> {
    let text = "You have been missed, so your seat is being offered to others. Send orders to keep it.";
    mailing::tell(sitting, seat, Kind::Notice, "Your seat is being offered on", vec![Block::Text(text.into())])
}

/// Tells the GM of a vacant seat and offers it to all who wait. Says whether anyone does.
fn offer_on(sitting: &mut Sitting, seat: &Seat, news: &str) -> Result<bool> {
    let waiting = sitting.game.applicants.iter().filter(|applicant| applicant.approved);
    let waiting: Vec<Address> = waiting.map(|applicant| applicant.address.clone()).collect();
    for address in &waiting {
        offer(sitting, seat, address)?;
    }
    let offered = match waiting.len() {
        0 => "Nobody is waiting for a seat.".into(),
        count => format!("It has been offered to the {} waiting.", words::count_of(count, "person", "people")),
    };
    let number = sitting.game.turn.number;
    let blocks = vec![
        Block::Text(format!("{news}. The seat plays silent, and the game goes on. {offered}")),
        Block::Text("To give it to someone, or to take it out of the game, reply with one of these:".into()),
        Block::Copy(vec![format!("replace {number} {seat} ADDRESS"), format!("remove {number} {seat}")]),
    ];
    mailing::tell_gms(sitting, news, blocks)?;
    Ok(!waiting.is_empty())
}

fn offer(sitting: &mut Sitting, seat: &Seat, address: &Address) -> Result<()> {
    let hold = holds::keep(sitting, Hold::new(Reason::Offer(seat.clone()), address, None, sitting.now()));
    holds::ask(sitting, &hold, Kind::Confirm)
}

/// Someone who waited takes the seat that they were offered.
pub fn take_over(sitting: &mut Sitting, seat: &Seat, address: &Address) -> Decided<()> {
    demand!(is_vacant(sitting, seat), Refusal::SeatGone(seat.clone()));
    replace(sitting, seat, address, &Actor::Stranger(address.clone()))?;
    let news = vec![Block::Text(format!("{address} has taken it over, from the waiting list."))];
    Ok(mailing::tell_gms(sitting, &format!("{seat} has a new player"), news)?)
}

pub fn resign(sitting: &mut Sitting, seat: &Seat) -> Result<()> {
    vacate(sitting, seat);
    sitting.record_event(format!("The player of {seat} resigned."))?;
    if sitting.game.phase == Phase::Forming {
        sitting.game.players.retain(|player| player.seat != *seat);
        let blocks = vec![Block::Text("The seat is free again.".into())];
        return mailing::tell_gms(sitting, &format!("{seat} has withdrawn"), blocks);
    }
    if !sitting.game.turn.dice_seen() && !frozen::is_with_engine(sitting) {
        sitting.game.turn.slips.remove(seat);
    }
    sitting.game.bulletin.note(format!("The player of {seat} has resigned."));
    offer_on(sitting, seat, &format!("{seat} has resigned"))?;
    deadline::reconsider_early(sitting);
    Ok(())
}

/// The seat's player leaves: their keys, addresses, password and held mail stop working.
pub fn vacate(sitting: &mut Sitting, seat: &Seat) {
    let Some(player) = sitting.game.player_mut(seat) else { return };
    player.misses = 0;
    player.away_from = None;
    player.away_until = None;
    player.partners.clear();
    player.zone = None;
    player.mail = Default::default();
    player.plans = Default::default();
    player.bounced = false;
    for address in std::mem::take(&mut player.addresses) {
        sitting.game.passwords.remove(&address);
        sitting.game.echoes.remove(&address);
        sitting.tray.batch.departed.push(address);
    }
    let offer = Reason::Offer(seat.clone());
    holds::lapse(sitting, "its sender left the game", |hold| hold.seat.as_ref() == Some(seat) || hold.reason == offer);
}

pub fn replace(sitting: &mut Sitting, seat: &Seat, address: &Address, by: &Actor) -> Decided<()> {
    seating::vet(sitting, address)?;
    let is_in = sitting.game.player(seat).is_some_and(|player| player.removed.is_none());
    demand!(is_in, Refusal::Removed(seat.clone()));
    for old in mailing::readers(sitting, seat) {
        mailing::see_off(
            sitting,
            &old,
            "Your seat has a new player",
            format!("{seat} is now played by someone else."),
        )?;
    }
    vacate(sitting, seat);
    sitting.game.applicants.retain(|applicant| applicant.address != *address);
    if let Some(player) = sitting.game.player_mut(seat) {
        player.addresses.push(address.clone());
    }
    sitting.record(by, format!("{seat} is now played by {address}."))?;
    if sitting.game.phase != Phase::Forming {
        hand_over(sitting, seat)?;
    }
    Ok(())
}

/// Sends a seat's new player its past sheets, and then a welcome.
fn hand_over(sitting: &mut Sitting, seat: &Seat) -> Result<()> {
    let mut sheets = sitting.office().store.documents(sitting.id, Some(seat))?;
    // An outside engine's first report came with the welcome.
    sheets.retain(|sheet| sheet.step > 0 || sitting.is_hosted());
    let older = sheets.len().saturating_sub(MOST_PAST_SHEETS);
    for sheet in sheets.into_iter().skip(older) {
        let ties = Ties { reports: Some(sheet.step), ..Ties::default() };
        let paper = Paper { subject: format!("{} (past sheet)", sheet.subject), ..sheet.into() };
        mailing::send_to_seat(sitting, seat, Kind::Sheet, &paper, &ties);
    }
    let slip = sitting.game.turn.slips.entry(seat.clone()).or_default();
    slip.unanswer();
    slip.passed = false;
    slip.written = None;
    let inherited = (!slip.orders.is_empty()).then(|| format!("On file from them: {}.", words::list(slip.lines())));
    let lead = "You take over from another player. Their sheets come in separate mails, and 'report N' fetches any.";
    if let Some(player) = sitting.game.player_mut(seat) {
        player.notes = [lead.into()].into_iter().chain(inherited).collect();
    }
    sitting.game.bulletin.note(format!("{seat} has a new player."));
    deadline::reconsider_early(sitting);
    reports::send_welcome(sitting, seat, &[])
}
