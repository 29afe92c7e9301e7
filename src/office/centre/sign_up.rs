//! Joining a game, and watching one.

use crate::engine::enclosure::EDGE;
use crate::games::outside::JOIN_FILES;
use crate::office::orders::without;
use crate::office::outcome::{Done, Fate, Placed, Start};
use crate::office::record::Phase;
use crate::office::request::sign_up::{self, Choices};
use crate::office::{Actor, Decided, Refusal, Sitting, demand, seating};

const MOST_SPECTATORS: usize = 1000;

/// The lines of `talk` that belong to the sign-up are taken out of it.
pub fn join(sitting: &mut Sitting, actor: &Actor, rest: &str, talk: &mut Vec<String>) -> Decided<Fate> {
    let address = actor.address().ok_or(Refusal::NotPlayer)?;
    let seat = sitting.game.seat_of(address).cloned();
    let named = sign_up::game(rest);
    if seat.is_some() {
        this_game(sitting, named)?;
    }
    if let Some(seat) = seat.clone().filter(|_| sitting.game.phase != Phase::Forming) {
        return Ok(Fate::Done(Done::InAlready(seat)));
    }
    let files: String = talk.extract_if(.., |line| line.starts_with(EDGE)).collect();
    let choices = sign_up::choices(&*sitting.rules, &sitting.game.name, rest, talk).map_err(Refusal::Misread);
    let Choices { mut wish, unknown, sheet } = choices?;
    wish.options.extend((!files.is_empty()).then(|| (JOIN_FILES.into(), files)));
    *talk = without(std::mem::take(talk), &sheet);
    let placed = match seat {
        Some(seat) => Placed::Changed(seating::choose_again(sitting, &seat, wish)?),
        None => seating::apply(sitting, address, wish)?,
    };
    let is_seated = matches!(placed, Placed::Seated(_) | Placed::Changed(_));
    let start = if is_seated { seating::start_if_full(sitting)? } else { Start::NotYet };
    Ok(Fate::Done(Done::Joined { placed, unknown, start }))
}

pub fn subscribe(sitting: &mut Sitting, actor: &Actor, named: Option<&str>) -> Result<Done, Refusal> {
    let address = match actor {
        Actor::Stranger(address) => address,
        Actor::Player { seat, address } if crate::office::turn::seats_out(sitting).contains(seat) => {
            this_game(sitting, named)?;
            address
        }
        _ => {
            this_game(sitting, named)?;
            return actor.seat().map(Done::InAlready).ok_or(Refusal::NotPlayer);
        }
    };
    demand!(sitting.game.spectators.len() < MOST_SPECTATORS, Refusal::TooManySpectators);
    sitting.game.spectators.insert(address.clone());
    Ok(Done::Subscribed)
}

/// Stops the digests, or the wait for a seat.
pub fn unsubscribe(sitting: &mut Sitting, actor: &Actor) -> Result<Done, Refusal> {
    let address = actor.address().ok_or(Refusal::NotPlayer)?;
    demand!(sitting.game.is_onlooker(address) || sitting.game.spectators.contains(address), Refusal::PlayersGetDigests);
    sitting.game.spectators.remove(address);
    sitting.game.applicants.retain(|applicant| applicant.address != *address);
    Ok(Done::Unsubscribed)
}

fn this_game(sitting: &Sitting, named: Option<&str>) -> Result<(), Refusal> {
    match named.filter(|named| !named.eq_ignore_ascii_case(&sitting.game.name)) {
        Some(other) => Err(Refusal::OtherGame(other.into())),
        None => Ok(()),
    }
}
