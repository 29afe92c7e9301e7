//! Who sits where: joining and waiting for a seat.

use anyhow::Result;

use super::centre::directives::amend;
use super::outcome::{Placed, Start};
use super::record::{Admission, Alteration, Applicant, Phase, Player, Wish};
use super::turn::{self, reports};
use super::{Actor, Decided, Refusal, Sitting, demand, mailing, sides, vacancies};
use crate::engine::grammar::Manner;
use crate::engine::{Entrant, Options, Seat, play};
use crate::letter::Address;
use crate::render::Block;

const MOST_APPLICANTS: usize = 100;

/// How many seats the game may have.
pub fn room(sitting: &Sitting) -> usize {
    let most = *sitting.rules.about().seats.end();
    sitting.game.policy.seats.map_or(most, |seats| seats.min(most))
}

pub fn has_room(sitting: &Sitting) -> bool {
    takes_players(sitting) && sitting.game.players.len() < room(sitting)
}

fn takes_players(sitting: &Sitting) -> bool {
    sitting.game.phase == Phase::Forming || sitting.is_live() && sitting.rules.takes_newcomers()
}

/// Refuses an address that could not be written to, or told from another.
pub fn vet(sitting: &Sitting, address: &Address) -> Result<(), Refusal> {
    if let Some(seat) = sitting.game.seat_of(address).cloned() {
        return Err(Refusal::AlreadyPlays { address: address.clone(), seat, game: sitting.game.name.clone() });
    }
    let mailbox = sitting.office().config.address.as_ref();
    demand!(mailbox.is_some() || address.forum_name().is_some(), Refusal::NoMailbox);
    demand!(!mailbox.is_some_and(|mailbox| address.reaches(mailbox)), Refusal::OwnMailbox(address.clone()));
    Ok(())
}

/// Seats someone before the start or, where the rules allow it, after.
pub fn seat(sitting: &mut Sitting, address: &Address, wish: &Wish, by: &Actor) -> Decided<Entrant> {
    let game = sitting.game.name.clone();
    sitting.game.not_over()?;
    demand!(takes_players(sitting), Refusal::NoNewcomers(game));
    demand!(has_room(sitting), Refusal::Full { game, room: room(sitting) });
    vet(sitting, address)?;
    let wish = &Wish { seat: wish.seat.clone().or_else(|| own_name(sitting, address)), ..wish.clone() };
    let (entrant, side) = entrant(sitting, wish, &sitting.game.entrants())?;
    sitting.game.applicants.retain(|applicant| applicant.address != *address);
    sitting.game.spectators.remove(address);
    let reported = sitting.game.last_step();
    sitting.game.players.push(Player { side, reported, ..Player::new(entrant.clone(), address.clone()) });
    if sitting.is_live() {
        demand!(!sitting.game.turn.dice_seen(), Refusal::JoinsTooLate(sitting.title()));
        take_in(sitting, &entrant, by)?;
        sitting.game.bulletin.note(format!("{} has joined the game.", entrant.seat));
        let set_up = sitting.steps_from(0)?.into_iter().take(1).map(|(entry, _)| entry.chapter);
        reports::send_welcome(sitting, &entrant.seat, &set_up.collect::<Vec<_>>())?;
    }
    Ok(entrant)
}

/// Where players vote for each other in a thread, a seat is best called what its player is called there.
fn own_name(sitting: &Sitting, address: &Address) -> Option<Seat> {
    let member = sitting.office().store.member(address).ok()?.filter(|_| sitting.rules.grammar().has(Manner::Open))?;
    let words: Vec<&str> =
        member.name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect();
    let seat = Seat::parse(&words.join("-")).ok().filter(|seat| sitting.game.player(seat).is_none())?;
    let entrant = Entrant { seat: seat.clone(), options: Options::new() };
    sitting.rules.admit(&[sitting.game.entrants(), vec![entrant]].concat()).ok().map(|()| seat)
}

/// Gives a newcomer their place on the table of a running game.
fn take_in(sitting: &mut Sitting, entrant: &Entrant, by: &Actor) -> Decided<()> {
    let mut table = sitting.table()?.fork();
    sitting.game.turn.prologue.extend(table.join(entrant).map_err(Refusal::Rules)?);
    amend::alter(
        sitting,
        by,
        table,
        Alteration::Join(entrant.clone()),
        format!("{} came into the game.", entrant.seat),
    )?;
    Ok(())
}

/// After an undo, takes in again those who had joined since, so that nobody loses their seat by it.
pub fn seat_again(sitting: &mut Sitting, gm: &Actor) -> Decided<()> {
    let seats = sitting.table()?.seats();
    for entrant in sitting.game.entrants().iter().filter(|entrant| !seats.contains(&entrant.seat)) {
        if sitting.rules.takes_newcomers() {
            take_in(sitting, entrant, gm)?;
        }
    }
    Ok(())
}

/// Changes what a seated player chose, before the start. What the wish leaves unsaid stays as it was.
pub fn choose_again(sitting: &mut Sitting, seat: &Seat, wish: Wish) -> Result<Entrant, Refusal> {
    let (own, others): (Vec<Entrant>, _) = sitting.game.entrants().into_iter().partition(|other| other.seat == *seat);
    let options = own.into_iter().flat_map(|own| own.options).chain(wish.options).collect();
    let wish = Wish { seat: wish.seat.or_else(|| Some(seat.clone())), options };
    let (entrant, side) = entrant(sitting, &wish, &others)?;
    if let Some(player) = sitting.game.player_mut(seat) {
        player.seat = entrant.seat.clone();
        player.options = entrant.options.clone();
        player.side = side.or(player.side.take());
    }
    Ok(entrant)
}

/// A wish that names no seat gets one called after its options or a colour, never after an address.
/// It comes with its side's name, if the rules keep none.
fn entrant(sitting: &Sitting, wish: &Wish, others: &[Entrant]) -> Result<(Entrant, Option<String>), Refusal> {
    let hinted = ["color", "name"].iter().filter_map(|key| Seat::parse(&wish.options.get(*key)?.to_lowercase()).ok());
    let numbered = (1..=room(sitting)).map(|number| Seat::new(&format!("player{number}")));
    let names: Vec<Seat> = match &wish.seat {
        Some(seat) => vec![seat.clone()],
        None => hinted.chain(play::SEAT_NAMES.map(Seat::new)).chain(numbered).collect(),
    };
    let mut wish = wish.clone();
    let side = sides::take_name(&*sitting.rules, &mut wish);
    let mut refusal = Refusal::SeatTaken;
    for seat in names.into_iter().filter(|seat| others.iter().all(|other| other.seat != *seat)) {
        let entrant = Entrant { seat, options: wish.options.clone() };
        match sitting.rules.admit(&[others, std::slice::from_ref(&entrant)].concat()) {
            Ok(()) => {
                let side = side.map(|side| sides::checked(sitting, &entrant.seat, &side)).transpose()?;
                return Ok((entrant, side));
            }
            Err(why) => refusal = Refusal::Rules(why),
        }
    }
    Err(refusal)
}

/// Starts a full game, if its policy says so. One that the rules will not start keeps its seats, and the GM is told.
pub fn start_if_full(sitting: &mut Sitting) -> Result<Start> {
    let is_full = sitting.game.phase == Phase::Forming && !has_room(sitting);
    if !is_full || !sitting.game.policy.autostart {
        return Ok(Start::NotYet);
    }
    let Err(refusal) = sitting.attempt(turn::start)? else { return Ok(Start::Started) };
    let advice =
        "Every seat is kept. Change or remove one, or allow more with 'policy seats N', and then reply 'start'.";
    let blocks = vec![Block::Quote(refusal.to_string()), Block::Text(advice.into())];
    mailing::tell_gms(sitting, "Problem: the game is full, but could not start", blocks)?;
    // What an engine printed is for the GM alone.
    Ok(Start::Failed(if sitting.is_hosted() { Refusal::Rules("Its engine failed.".into()) } else { refusal }))
}

/// Takes a confirmed newcomer's request to join.
pub fn apply(sitting: &mut Sitting, address: &Address, wish: Wish) -> Decided<Placed> {
    let name = sitting.game.name.clone();
    sitting.game.not_over()?;
    demand!(sitting.game.policy.join != Admission::Closed, Refusal::NoSignUps(name));
    vet(sitting, address)?;
    sitting.game.applicants.retain(|applicant| applicant.address != *address);
    demand!(sitting.game.applicants.len() < MOST_APPLICANTS, Refusal::WaitingListFull(name));
    if sitting.game.policy.join == Admission::Open {
        let placed = admit(sitting, address, wish)?;
        tell_gms_of(sitting, address, &placed)?;
        return Ok(placed);
    }
    if has_room(sitting) {
        entrant(sitting, &wish, &sitting.game.entrants())?;
    }
    let blocks = vec![
        Block::Text(format!("{address} asks to join {name}.")),
        chosen(sitting, &wish.options),
        Block::Text("Reply with one of these lines:".into()),
        Block::Copy(vec![format!("accept {address}"), format!("decline {address}")]),
    ];
    mailing::tell_gms(sitting, "Someone asks to join", blocks)?;
    sitting.game.applicants.push(Applicant { address: address.clone(), wish: wish.clone(), approved: false });
    Ok(Placed::WithGm(wish))
}

/// Seats a newcomer or, if there is no room, lets them wait.
pub fn admit(sitting: &mut Sitting, address: &Address, wish: Wish) -> Decided<Placed> {
    if has_room(sitting) {
        let newcomer = Actor::Stranger(address.clone());
        let entrant = seat(sitting, address, &wish, &newcomer)?;
        sitting.record(&newcomer, format!("Joined as {}.", entrant.seat))?;
        return Ok(Placed::Seated(entrant));
    }
    sitting.game.applicants.retain(|applicant| applicant.address != *address);
    sitting.game.applicants.push(Applicant { address: address.clone(), wish, approved: true });
    vacancies::offer_any(sitting, address)?;
    Ok(Placed::Waiting)
}

fn tell_gms_of(sitting: &mut Sitting, address: &Address, placed: &Placed) -> Result<()> {
    let Placed::Seated(Entrant { seat, options }) = placed else {
        let text =
            format!("{address} asked to join, and there is no seat. They will be offered the next that is free.");
        return mailing::tell_gms(sitting, "Someone waits for a seat", vec![Block::Text(text)]);
    };
    let taken = format!("{} of {} seats are taken", sitting.game.players.len(), room(sitting));
    let mut blocks = vec![Block::Text(format!("{address} has joined as {seat}: {taken}.")), chosen(sitting, options)];
    if has_room(sitting) || sitting.game.policy.autostart || sitting.is_live() {
        return mailing::tell_gms(sitting, &format!("{seat} has joined"), blocks);
    }
    blocks.extend([Block::Text("To begin, reply:".into()), Block::Copy(vec!["start".into()])]);
    mailing::tell_gms(sitting, "The game is full", blocks)
}

/// A newcomer's options, for the GM. They may be secret, so a blind game lists none.
fn chosen(sitting: &Sitting, options: &Options) -> Block {
    let shown = options.iter().filter(|_| !sitting.game.policy.blind);
    Block::List(shown.map(|(key, value)| format!("{key}: {value}")).collect())
}
