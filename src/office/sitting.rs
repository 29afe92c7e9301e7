//! One game, taken out of the store for one piece of business.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use super::record::{Game, Intervention, Phase, Player, StepEntry};
use super::{Actor, Decided, Office, Refusal, Stop, Tray, asides, files, floor, forum, hosting};
use crate::engine::{Ruleset, Seat, Table, words};
use crate::letter::Address;
use crate::store::{Batch, EntryKind, GameId, GameUpdate, JournalRow, Time};

#[derive(Clone)]
pub struct Sitting<'a> {
    pub tray: Tray<'a>,
    pub game: Game,
    pub rules: Arc<dyn Ruleset>,
    pub id: GameId,
    /// The daemon runs it in a forum's thread.
    pub has_thread: bool,
    /// `None` until the game starts.
    table: Option<Arc<dyn Table>>,
    /// The table as it is to be saved, if it has changed.
    state: Option<String>,
    loaded: Arc<Loaded>,
}

/// The game as it was read.
struct Loaded {
    revision: i64,
    record: String,
    members: BTreeSet<Address>,
}

impl<'a> Sitting<'a> {
    pub fn open(office: &'a Office, id: GameId, now: Time) -> Result<Self> {
        let row = office.store.game(id)?;
        let game: Game = serde_json::from_str(&row.record).context("The game's record is damaged")?;
        let rules = office.rules(&game.rulebook)?;
        let mut table = row.state.map(|state| rules.clone().load(&state)).transpose().map_err(Error::msg)?;
        if let Some(table) = &mut table {
            table.name_sides(game.sides());
        }
        Ok(Self {
            tray: Tray::new(office, now),
            has_thread: office.thread(id)?.is_some(),
            table: table.map(Arc::from),
            state: None,
            loaded: Arc::new(Loaded { revision: row.revision, record: row.record, members: game.members() }),
            game,
            rules,
            id,
        })
    }

    /// Ends the sitting, and gives all that it did.
    pub fn into_batch(mut self) -> Result<Batch> {
        floor::close_if_decided(&mut self)?;
        forum::drop_pasted_reports(&mut self);
        files::sending::report_those_for_the_forum(&mut self)?;
        asides::enclose(&mut self)?;
        let members = self.game.members();
        let record = serde_json::to_string(&self.game)?;
        hosting::keep_new_files(&mut self.tray, self.game.turn.number, &record);
        files::keep_those_in_use(&mut self, &record);
        self.tray.batch.game = Some(GameUpdate {
            read: Some((self.id, self.loaded.revision)),
            unchanged: self.state.is_none() && record == self.loaded.record,
            name: self.game.name.clone(),
            wake: self.game.wake(),
            ended: self.game.ended,
            record,
            state: self.state,
            members: (members != self.loaded.members).then_some(members),
        });
        Ok(self.tray.batch)
    }

    /// Does the work under a savepoint: if it is refused, it has changed nothing.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Decided<T>) -> Result<Result<T, Refusal>> {
        let savepoint = self.clone();
        match work(self) {
            Ok(done) => Ok(Ok(done)),
            Err(Stop::Fault(fault)) => Err(fault),
            Err(Stop::Refused(refusal)) => {
                *self = savepoint;
                Ok(Err(refusal))
            }
        }
    }

    pub fn now(&self) -> Time {
        self.tray.now
    }

    pub fn office(&self) -> &'a Office {
        self.tray.office
    }

    pub fn table(&self) -> Result<&Arc<dyn Table>, Refusal> {
        self.table.as_ref().ok_or_else(|| Refusal::NotStarted(self.game.name.clone()))
    }

    /// The table of a game that has started and is not over.
    pub fn live_table(&self) -> Result<&Arc<dyn Table>, Refusal> {
        self.game.not_over()?;
        self.table()
    }

    /// Whether an outside engine plays the game.
    pub fn is_hosted(&self) -> bool {
        self.rules.intake().is_some()
    }

    pub fn is_live(&self) -> bool {
        matches!(self.game.phase, Phase::Running | Phase::Paused)
    }

    /// Puts a new table in the old one's place, and gives it as saved.
    pub fn replace_table(&mut self, mut table: Box<dyn Table>) -> Result<String> {
        table.name_sides(self.game.sides());
        let state = table.save().map_err(Error::msg)?;
        self.table = Some(table.into());
        self.state = Some(state.clone());
        Ok(state)
    }

    /// The open step as people know it: "Turn 4".
    pub fn title(&self) -> String {
        self.table.as_ref().map_or_else(|| "the first step".into(), |table| table.step().title)
    }

    /// Those whom the open step awaits, and who could answer.
    pub fn awaited(&self) -> Vec<Seat> {
        let awaiting = self.live_table().map(|table| table.step().awaiting).unwrap_or_default();
        awaiting.into_iter().filter(|seat| self.game.is_manned(seat)).collect()
    }

    /// Those of them who have something to send. Where that differs, it is a secret.
    pub fn wanted(&self) -> Vec<Seat> {
        let wanted = self.live_table().map(|table| table.wanted()).unwrap_or_default();
        wanted.into_iter().filter(|seat| self.game.is_manned(seat)).collect()
    }

    /// The player whom someone means by a name.
    pub fn player_named(&self, name: &str) -> Result<&Player, Refusal> {
        let seat = self.table.as_ref().and_then(|table| table.seat_named(name)).unwrap_or_else(|| Seat::new(name));
        let seats = self.game.players.iter().map(|player| player.seat.as_str());
        self.game.player(&seat).ok_or_else(|| Refusal::Misread(words::unknown("seat", name, seats)))
    }

    /// As [`Self::player_named`], where the GM may be meant too.
    pub fn seat_named(&self, name: &str) -> Result<Seat, Refusal> {
        if Seat::new(name).is_gm() { Ok(Seat::gm()) } else { Ok(self.player_named(name)?.seat.clone()) }
    }

    pub fn gms(&self) -> Vec<Address> {
        let all: BTreeSet<&Address> = self.office().config.gm.iter().chain(&self.game.co_gms).collect();
        all.into_iter().cloned().collect()
    }

    pub fn journal(&mut self, kind: EntryKind, entry: &impl serde::Serialize, state: Option<String>) -> Result<()> {
        self.tray.batch.journal.push(JournalRow {
            step: self.game.turn.number,
            kind,
            at: self.tray.now,
            undone: false,
            standings: None,
            entry: serde_json::to_string(entry)?,
            state,
        });
        Ok(())
    }

    /// Puts on the record something that someone did, and that changed no fact.
    pub fn record(&mut self, by: &Actor, what: impl Into<String>) -> Result<()> {
        let entry = Intervention { by: by.address().cloned(), ..Intervention::plain(what) };
        self.journal(EntryKind::Intervention, &entry, None)
    }

    /// As [`Self::record`], for what came about by itself.
    pub fn record_event(&mut self, what: impl Into<String>) -> Result<()> {
        self.journal(EntryKind::Intervention, &Intervention::plain(what), None)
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
