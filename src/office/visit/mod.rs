//! What the web page may show. Each read is of one game by one actor, and gives only what that actor may see.

mod desk;
mod dice;
mod letters;
mod oversight;
mod post_room;
mod reports;
mod shelf;

use anyhow::Result;
use serde::Serialize;

use super::clock::deadline;
use super::record::{Admission, Phase, when};
use super::{Actor, Office, Paper, Sitting, seating, sides};
use crate::engine::{JoinOption, Seat};
use crate::letter::Address;
use crate::render::Block;
use crate::store::{GameId, Time};

pub struct Visit<'a> {
    pub(super) sitting: Sitting<'a>,
    pub(super) actor: Actor,
}

/// What heads each of a game's pages.
#[derive(Serialize)]
pub struct Front {
    name: String,
    rules: String,
    summary: String,
    status: &'static str,
    is_live: bool,
    step: u32,
    title: Option<String>,
    /// When the step closes, or why it does not, in a sentence.
    deadline: String,
    closes: Option<Time>,
    /// Such as "3 days".
    left: Option<String>,
    seat: Option<Seat>,
    is_gm: bool,
    takes_sign_ups: bool,
    has_room: bool,
    waits_for_seat: bool,
}

impl Office {
    /// `None` if there is no such game, or none that this person may know of.
    pub fn visit(&self, name: &str, person: Option<&Address>, now: Time) -> Result<Option<Visit<'_>>> {
        let Some(game) = self.store.game_named(name)? else { return Ok(None) };
        let visit = self.visit_game(game, person, now)?;
        let is_outsider = match &visit.actor {
            Actor::Stranger(address) => !visit.sitting.game.is_onlooker(address),
            actor => *actor == Actor::Public,
        };
        Ok((visit.sitting.game.policy.listed || !is_outsider).then_some(visit))
    }

    fn visit_game(&self, game: GameId, person: Option<&Address>, now: Time) -> Result<Visit<'_>> {
        let sitting = Sitting::open(self, game, now)?;
        Ok(Visit { actor: Actor::of(&sitting, person), sitting })
    }
}

impl Visit<'_> {
    pub fn game(&self) -> GameId {
        self.sitting.id
    }

    pub fn name(&self) -> &str {
        &self.sitting.game.name
    }

    /// The same person with a GM's powers, if they have them.
    pub fn as_gm(&self) -> Option<Self> {
        Some(Self { actor: self.actor.as_gm(&self.sitting).ok()?, sitting: self.sitting.clone() })
    }

    pub fn is_player(&self) -> bool {
        matches!(self.actor, Actor::Player { .. })
    }

    /// The seat whose sheets and orders are this actor's own. A blind GM has none.
    fn own_seat(&self) -> Option<Seat> {
        self.actor.seat().filter(|seat| self.actor.may_see(seat, &self.sitting))
    }

    pub fn front(&self) -> Front {
        let sitting = &self.sitting;
        let game = &sitting.game;
        let seat = self.actor.seat().filter(|seat| !seat.is_gm());
        let closes = game.turn.closes().filter(|_| game.is_ticking());
        let is_applicant = |address: &Address| game.applicants.iter().any(|applicant| applicant.address == *address);
        Front {
            name: game.name.clone(),
            rules: sitting.rules.about().title.clone(),
            summary: sitting.rules.about().summary.clone(),
            status: game.phase.as_str(),
            is_live: sitting.is_live(),
            step: game.turn.number,
            title: sitting.is_live().then(|| sitting.title()),
            deadline: if let Block::Text(text) = deadline::block_for(sitting, seat.as_ref()) {
                text
            } else {
                String::new()
            },
            left: closes.filter(|closes| *closes > sitting.now()).map(|closes| when::roughly(closes - sitting.now())),
            closes,
            seat: self.actor.address().and_then(|address| game.seat_of(address)).cloned(),
            is_gm: self.actor.as_gm(sitting).is_ok(),
            takes_sign_ups: game.phase != Phase::Over && game.policy.join != Admission::Closed,
            has_room: seating::has_room(sitting),
            waits_for_seat: self.actor.address().is_some_and(is_applicant),
        }
    }

    pub fn manual(&self) -> Paper {
        let rules = &*self.sitting.rules;
        if self.actor.as_gm(&self.sitting).is_ok() { Paper::manual(rules) } else { Paper::players_manual(rules) }
    }

    pub fn join_options(&self) -> Vec<JoinOption> {
        sides::join_options(&*self.sitting.rules)
    }

    /// A time as this actor reads it, in brief.
    fn tell_time(&self, time: Time) -> String {
        let zone = self.sitting.game.zone_of(self.actor.seat().as_ref());
        time.with_timezone(&zone).format("%-d %B %Y, %H:%M").to_string()
    }
}

/// A subject without the game's name before it.
pub fn headline(subject: &str) -> &str {
    subject.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(subject, |(_, headline)| headline)
}
