//! A game as it stands, and its reports.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::engine::{BotRng, Options, Seat};
use crate::letter::Address;
use crate::office::record::{Answer, Policy};
use crate::office::{Actor, Office, Paper, Refusal, demand, mailing, wording};
use crate::store::{GameId, Time};

/// `game show --json`.
#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    pub rules: String,
    pub status: &'static str,
    pub step: u32,
    pub title: Option<String>,
    pub deadline: Option<Time>,
    pub awaiting: Vec<Seat>,
    pub orders: BTreeMap<Seat, Vec<String>>,
    /// How each awaited seat has answered. Left empty in a blind game.
    pub answers: BTreeMap<Seat, Answer>,
    pub facts: Value,
    pub winners: Option<Vec<Seat>>,
}

/// A line of `player list`.
#[derive(Serialize)]
pub struct Member {
    pub seat: Option<Seat>,
    pub addresses: Vec<Address>,
    pub status: &'static str,
    pub options: Options,
}

impl Office {
    pub fn summary(&self, game: GameId, actor: &Actor) -> Result<Summary> {
        let sitting = self.read(game)?;
        let game = &sitting.game;
        let table = sitting.table().ok();
        let model = table.and_then(|table| table.model().ok());
        let blind = actor.is_blind(game);
        let shown = game.turn.slips.iter().filter(|(_, slip)| !slip.orders.is_empty());
        let shown = shown.filter(|(seat, _)| actor.may_see(seat, &sitting));
        let viewer = actor.viewer(game);
        let mut step = sitting.live_table().ok().map(|table| table.step());
        if let Some((step, table)) = step.as_mut().zip(table).filter(|_| !blind) {
            step.awaiting = table.wanted();
        }
        let answer = |seat: &Seat| (seat.clone(), game.turn.slip(seat).answer());
        Ok(Summary {
            name: game.name.clone(),
            rules: game.rules.clone(),
            status: game.phase.as_str(),
            step: game.turn.number,
            title: step.as_ref().map(|step| step.title.clone()),
            deadline: game.turn.deadline,
            answers: step.iter().flat_map(|step| &step.awaiting).filter(|_| !blind).map(answer).collect(),
            awaiting: step.map(|step| step.awaiting).unwrap_or_default(),
            orders: shown.map(|(seat, slip)| (seat.clone(), slip.lines())).collect(),
            facts: model.map_or_else(|| Value::Object(Default::default()), |model| model.facts(&viewer)),
            winners: table.and_then(|table| table.winners()),
        })
    }

    pub fn overview(&self, game: GameId, actor: &Actor) -> Result<Paper> {
        let mut sitting = self.read(game)?;
        let blocks = wording::overview(&sitting, &actor.as_gm(&sitting)?)?;
        mailing::notice(&mut sitting, "Status", blocks)
    }

    /// What a bot would write for a seat, from that seat's view.
    pub fn bot(&self, game: GameId, seat: &Seat, rng: &mut BotRng) -> Result<Vec<String>> {
        Ok(self.read(game)?.live_table()?.model()?.bot(seat, rng))
    }

    pub fn policy(&self, game: GameId) -> Result<Policy> {
        Ok(self.read(game)?.game.policy)
    }

    pub fn members(&self, game: GameId, actor: &Actor) -> Result<Vec<Member>> {
        let sitting = self.read(game)?;
        let game = &sitting.game;
        let blind = actor.as_gm(&sitting)?.is_blind(game);
        let players = game.players.iter().map(|player| Member {
            seat: Some(player.seat.clone()),
            addresses: player.addresses.clone(),
            status: match player.removed {
                Some(_) => "removed",
                None if player.is_present() => "playing",
                None => "resigned",
            },
            options: if blind { Options::new() } else { player.options.clone() },
        });
        let other = |address: &Address, status| Member {
            seat: None,
            addresses: vec![address.clone()],
            status,
            options: Options::new(),
        };
        let applicants =
            game.applicants.iter().map(|it| other(&it.address, if it.approved { "waiting" } else { "applying" }));
        let co_gms = game.co_gms.iter().map(|address| other(address, "co-gm"));
        let spectators = game.spectators.iter().map(|address| other(address, "spectator"));
        Ok(players.chain(applicants).chain(co_gms).chain(spectators).collect())
    }

    /// A digest or a seat's sheet: the one that covers a step, or else the latest.
    pub fn report(&self, game: GameId, actor: &Actor, seat: Option<&str>, step: Option<u32>) -> Result<Paper> {
        let sitting = self.read(game)?;
        let seat = seat.map(|seat| sitting.seat_named(seat)).transpose()?;
        if let Some(seat) = &seat {
            demand!(actor.may_see(seat, &sitting), Refusal::Blind("a seat's sheet"));
        }
        let document = self.store.document(game, seat.as_ref(), step)?;
        let wanted = seat.map_or_else(|| "digest".into(), |seat| format!("sheet for {seat}"));
        let which = step.map_or_else(String::new, |step| format!(" of step {step}"));
        let missing = Refusal::NoDocument { game: sitting.game.name, document: format!("{wanted}{which}") };
        Ok(document.ok_or(missing)?.into())
    }
}
