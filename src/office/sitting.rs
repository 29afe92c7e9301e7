//! One game, taken out of the store for one piece of business.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use super::record::{Game, Intervention, Phase, Player, StepEntry};
use super::tray::{Paper, Tray};
use super::{Office, refusal};
use crate::engine::{Ruleset, Seat, Table, words};
use crate::letter::{Address, Envelope, Kind, MessageId, ReplyKey};
use crate::render::{Block, Notice};
use crate::store::{Batch, EntryKind, GameId, GameUpdate, JournalRow, KeyRecord, Time};

pub struct Sitting<'a> {
    pub tray: Tray<'a>,
    pub game: Game,
    pub rules: Arc<dyn Ruleset>,
    pub id: GameId,
    /// The daemon runs it in a forum's thread.
    pub has_thread: bool,
    /// `None` until the game starts.
    table: Option<Box<dyn Table>>,
    /// The table as it is to be saved, if it has changed.
    state: Option<String>,
    revision: i64,
    members: BTreeSet<Address>,
}

/// How a private mail stands to other mail.
#[derive(Clone, Default)]
pub struct Ties {
    pub answers: Option<MessageId>,
    /// The held message that a reply can confirm.
    pub hold: Option<u32>,
    /// The step whose results it gives.
    pub reports: Option<u32>,
}

impl<'a> Sitting<'a> {
    pub fn open(office: &'a Office, id: GameId, now: Time) -> Result<Self> {
        let row = office.store.game(id)?;
        let game: Game = serde_json::from_str(&row.record).context("The game's record is damaged")?;
        let rules = office.rules(&game.rulebook)?;
        let table = row.state.map(|state| rules.clone().load(&state)).transpose().map_err(Error::msg)?;
        let (tray, members) = (Tray::new(office, now), game.members());
        let has_thread = office.thread(id)?.is_some();
        Ok(Self { tray, game, rules, id, has_thread, table, state: None, revision: row.revision, members })
    }

    /// Ends the sitting, and gives all that it did.
    pub fn rise(mut self) -> Result<Batch> {
        self.drop_pasted_reports();
        let members = self.game.members();
        self.tray.batch.game = Some(GameUpdate {
            read: Some((self.id, self.revision)),
            name: self.game.name.clone(),
            wake: self.game.wake(),
            ended: self.game.ended,
            record: serde_json::to_string(&self.game)?,
            state: self.state,
            members: (members != self.members).then_some(members),
        });
        Ok(self.tray.batch)
    }

    pub fn now(&self) -> Time {
        self.tray.now
    }

    pub fn office(&self) -> &'a Office {
        self.tray.office
    }

    pub fn table(&self) -> Result<&dyn Table> {
        self.table.as_deref().ok_or_else(|| refusal(format!("{} has not started yet.", self.game.name)))
    }

    /// The table of a game that has started and is not over.
    pub fn live_table(&self) -> Result<&dyn Table> {
        match self.game.phase {
            Phase::Over => Err(refusal(format!("{} is over.", self.game.name))),
            _ => self.table(),
        }
    }

    /// Puts a new table in the old one's place, and gives it as saved.
    pub fn lay(&mut self, table: Box<dyn Table>) -> Result<String> {
        let state = table.save().map_err(Error::msg)?;
        (self.table, self.state) = (Some(table), Some(state.clone()));
        Ok(state)
    }

    /// The open step as people know it: "Turn 4".
    pub fn title(&self) -> String {
        self.table.as_ref().map_or_else(|| "the first step".into(), |table| table.step().title)
    }

    /// The player whom someone means by a name.
    pub fn player_named(&self, name: &str) -> Result<&Player> {
        let seat = self.table.as_ref().and_then(|table| table.seat_named(name)).unwrap_or_else(|| Seat::new(name));
        let seats = self.game.players.iter().map(|player| player.seat.as_str());
        self.game.player(&seat).ok_or_else(|| refusal(words::unknown("seat", name, seats)))
    }

    pub fn gms(&self) -> Vec<Address> {
        let all: BTreeSet<&Address> = self.office().config.gm.iter().chain(&self.game.co_gms).collect();
        all.into_iter().cloned().collect()
    }

    /// Whether this GM has chosen to be shown no secrets. `None` is whoever sits at the command line.
    pub fn is_blind(&self, gm: Option<&Address>) -> bool {
        let plays = gm.is_none_or(|gm| self.game.seat_of(gm).is_some());
        self.game.policy.blind && plays && self.game.phase != Phase::Over
    }

    pub fn subject(&self, subject: impl std::fmt::Display) -> String {
        format!("[{}] {subject}", self.game.name)
    }

    pub fn notice(&mut self, subject: &str, blocks: Vec<Block>) -> Result<Paper> {
        self.tray.notice(&Notice { subject: self.subject(subject), blocks })
    }

    /// For this game's mail that has no key.
    pub fn envelope(&self, to: &Address, kind: Kind, paper: &Paper) -> Envelope {
        let (game, step) = (Some(self.game.name.clone()), Some(self.game.turn.number));
        Envelope { game, step, ..self.tray.envelope(to, kind, paper) }
    }

    /// Sends a mail with a reply key of its own. `seat` is `None` for someone who has none yet.
    pub fn send(&mut self, to: &Address, seat: Option<&Seat>, kind: Kind, paper: &Paper, ties: Ties) {
        let key = ReplyKey::draw();
        let plain = self.envelope(to, kind, paper);
        let envelope = Envelope {
            id: MessageId::keyed(&key, self.tray.domain()),
            key: Some(key.clone()),
            step: ties.reports.or(plain.step),
            in_reply_to: ties.answers,
            ..plain
        };
        self.tray.send(envelope, paper, ties.reports);
        self.tray.batch.keys.push(KeyRecord {
            key,
            address: to.clone(),
            seat: seat.cloned(),
            step: self.game.turn.number,
            sheets: seat.and_then(|seat| self.game.player(seat)).map_or(0, |player| player.sheets),
            hold: ties.hold,
            issued: self.now(),
            revoked: false,
        });
    }

    /// Where a seat's secrets may go: to its player, or to each GM who is not blind.
    pub fn readers(&self, seat: &Seat) -> Vec<Address> {
        match self.game.player(seat) {
            Some(player) => player.addresses.first().cloned().into_iter().collect(),
            None if seat.is_gm() => self.gms().into_iter().filter(|gm| !self.is_blind(Some(gm))).collect(),
            None => Vec::new(),
        }
    }

    pub fn send_to_seat(&mut self, seat: &Seat, kind: Kind, paper: &Paper, ties: &Ties) {
        self.readers(seat).iter().for_each(|to| self.send(to, Some(seat), kind, paper, ties.clone()));
    }

    pub fn tell(&mut self, seat: &Seat, kind: Kind, subject: &str, blocks: Vec<Block>) -> Result<()> {
        let paper = self.notice(subject, blocks)?;
        self.send_to_seat(seat, kind, &paper, &Ties::default());
        Ok(())
    }

    /// For what holds no secret, since blind GMs get it too.
    pub fn tell_gms(&mut self, subject: &str, blocks: Vec<Block>) -> Result<()> {
        let paper = self.notice(subject, blocks)?;
        self.gms().iter().for_each(|gm| self.send(gm, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default()));
        Ok(())
    }

    pub fn tell_players(&mut self, subject: &str, blocks: Vec<Block>) -> Result<()> {
        let paper = self.notice(subject, blocks)?;
        self.game.seats().iter().for_each(|seat| self.send_to_seat(seat, Kind::Notice, &paper, &Ties::default()));
        Ok(())
    }

    pub fn journal(&mut self, kind: EntryKind, entry: &impl serde::Serialize, state: Option<String>) -> Result<()> {
        let (step, at, entry) = (self.game.turn.number, self.now(), serde_json::to_string(entry)?);
        self.tray.batch.journal.push(JournalRow { step, kind, at, undone: false, standings: None, entry, state });
        Ok(())
    }

    /// Puts something on the record that changed no fact.
    pub fn record(&mut self, by: Option<&Address>, what: impl Into<String>) -> Result<()> {
        self.journal(
            EntryKind::Intervention,
            &Intervention { by: by.cloned(), what: what.into(), secret: false, change: None },
            None,
        )
    }

    /// The steps that stand, from this one on, with those of this sitting. Each comes with the state that it left.
    pub fn steps_from(&self, first: u32) -> Result<Vec<(StepEntry, Option<String>)>> {
        let batch = &self.tray.batch;
        let mut rows = self.office().store.steps_from(self.id, first)?;
        rows.retain(|row| batch.undo.is_none_or(|undone| row.step < undone));
        rows.extend(batch.journal.iter().filter(|row| row.kind == EntryKind::Step && row.step >= first).cloned());
        rows.into_iter().map(|row| Ok((serde_json::from_str(&row.entry)?, row.state))).collect()
    }
}
