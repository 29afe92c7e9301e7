//! Carries out what a player or a newcomer writes beside orders and letters.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, SaltString};

use super::{addresses, preferences, sign_up};
use crate::engine::{Ruleset, Seat};
use crate::games::Rulebook;
use crate::office::clock::absence;
use crate::office::outcome::{Done, Fate, Wait};
use crate::office::periods::{self, Tense};
use crate::office::record::{Hold, Period, Phase, Reason};
use crate::office::request::{Command, Password, Request};
use crate::office::{
    Actor, Decided, Paper, Refusal, Sitting, demand, ending, floor, holds, lookups, partners, plans, vacancies,
};

pub fn carry_out(sitting: &mut Sitting, actor: &Actor, command: &Command, request: &Request) -> Decided<Fate> {
    let seat = || match actor {
        Actor::Player { seat, .. } => Ok(seat),
        _ => Err(Refusal::NotPlayer),
    };
    let is_gm = matches!(actor, Actor::Gm(_) | Actor::Shell);
    Ok(Fate::Done(match command {
        Command::Help if is_gm => Done::GmHelp,
        Command::Help => Done::PlayerHelp,
        Command::Status if is_gm => Done::GmStatus,
        Command::Status => Done::PlayerStatus(seat()?.clone()),
        Command::Rules(id) if is_gm => Done::Manual(Paper::manual(&*rules(sitting, id.as_deref()))),
        Command::Rules(id) => Done::Manual(Paper::players_manual(&*rules(sitting, id.as_deref()))),
        Command::Count if floor::count::tally(sitting).is_none() => {
            return Err(Refusal::NoCount(sitting.title()).into());
        }
        Command::Count if request.origin.is_public => {
            floor::news::count_wanted(sitting);
            Done::Noted
        }
        Command::Count => Done::Count,
        Command::Report(step) => reports(sitting, actor, step.as_ref())?,
        Command::Map => Done::Lookup(lookups::map(sitting, actor)?),
        Command::Web => sitting.office().config.web.as_ref().map(|_| Done::SignInLink).ok_or(Refusal::NoWebPage)?,
        Command::Dice(reach) => Done::Lookup(lookups::dice(sitting, *reach)?),
        Command::Confirm if matches!(actor, Actor::Stranger(_)) => return Err(Refusal::NoLongerOpen.into()),
        Command::Confirm => return Err(Refusal::NothingToConfirm.into()),
        Command::Resign => return Ok(Fate::Held(Wait::Resignation(ask_to_resign(sitting, actor)?))),
        Command::ResignNow => {
            if !partners::leave(sitting, seat()?, actor.address().ok_or(Refusal::NotPlayer)?)? {
                vacancies::resign(sitting, seat()?)?;
            }
            Done::Resigned
        }
        Command::Subscribe(game) => sign_up::subscribe(sitting, actor, game.as_deref())?,
        Command::Unsubscribe(_) => sign_up::unsubscribe(sitting, actor)?,
        Command::TakeSeat(seat) => {
            vacancies::take_over(sitting, seat, actor.address().ok_or(Refusal::NotPlayer)?)?;
            Done::TookOver(seat.clone())
        }
        Command::Away(typed) => {
            let (from, until) = absence::grant(sitting, seat()?, typed)?;
            Done::Away { seat: seat()?.clone(), from, until }
        }
        Command::Back => absence::end(sitting, seat()?).map(|()| Done::Back)?,
        Command::Plan(plan) => {
            demand!(!request.orders.draft.check, Refusal::PlanInCheck);
            let planned = plans::keep(sitting, seat()?, plan, request.orders.draft.add)?;
            partners::tell_of_plans(sitting, actor, seat()?)?;
            Done::Planned(seat()?.clone(), planned)
        }
        Command::Prefer(preference) => preferences::set(sitting, actor, seat()?, preference)?,
        Command::Draw(reply) => Done::Voted(ending::vote(sitting, seat()?, *reply)?),
        Command::AddAddress(typed) => addresses::add(sitting, actor, typed)?,
        Command::RemoveAddress(typed) => addresses::remove(sitting, actor, typed, request.origin.trust)?,
        Command::SetPassword(password) => set_password(sitting, actor, password)?,
        Command::Decline => Done::Declined,
        Command::Nothing => Done::Noted,
        // `decide` sends these elsewhere, since they bear on other parts of the request.
        Command::Join(_) | Command::Write(..) => Done::Noted,
    }))
}

/// The game's own, unless a built-in game is named.
fn rules(sitting: &Sitting, id: Option<&str>) -> Arc<dyn Ruleset> {
    let other = id.filter(|id| *id != sitting.game.rules).and_then(|id| Rulebook::built_in(id).ok()?.open().ok());
    other.unwrap_or_else(|| sitting.rules.clone())
}

fn reports(sitting: &Sitting, actor: &Actor, period: Option<&Period>) -> Decided<Done> {
    let step = period.map(|period| periods::step_named(sitting, period, Tense::Past)).transpose()?;
    let store = &sitting.office().store;
    let seat: Option<Seat> = actor.seat().filter(|seat| actor.may_see(seat, sitting));
    let sheet = seat.map(|seat| store.document(sitting.id, Some(&seat), step)).transpose()?.flatten();
    let digest = store.document(sitting.id, None, step)?.filter(|_| step != Some(0));
    demand!(sheet.is_some() || digest.is_some(), Refusal::NoReport(sitting.game.last_step()));
    Ok(Done::Reports { digest, sheet })
}

fn ask_to_resign(sitting: &mut Sitting, actor: &Actor) -> Result<Hold, Refusal> {
    let Actor::Player { seat, address } = actor else { return Err(Refusal::NothingToResign) };
    demand!(sitting.game.phase != Phase::Over, Refusal::NothingToResign);
    Ok(holds::keep(sitting, Hold::new(Reason::Resignation, address, Some(seat.clone()), sitting.now())))
}

fn set_password(sitting: &mut Sitting, actor: &Actor, password: &Password) -> Decided<Done> {
    let holder = actor.addresses(&sitting.game).first().cloned().ok_or(Refusal::NotPlayer)?;
    let earlier = sitting.game.passwords.insert(holder, hash(password)?);
    Ok(if earlier.is_some() { Done::PasswordChanged } else { Done::PasswordSet })
}

fn hash(password: &Password) -> Result<String> {
    let hashed = SaltString::encode_b64(&rand::random::<[u8; 16]>())
        .and_then(|salt| Ok(Argon2::default().hash_password(password.expose().as_bytes(), &salt)?.to_string()));
    hashed.map_err(|error| anyhow!("Cannot hash a password: {error}"))
}
