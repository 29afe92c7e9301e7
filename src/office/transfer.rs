//! Moves a whole game between installations.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::Seat;
use crate::games::Rulebook;
use crate::office::record::{Alteration, Game, Intervention, Phase, StepEntry};
use crate::office::{Actor, Office, Refusal, demand};
use crate::store::{Batch, EntryKind, GameId, JournalRow, KeyRecord, StoredDocument, Time};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Label {
    turnpost: u32,
}

#[derive(Serialize, Deserialize)]
struct Parcel {
    /// The format.
    turnpost: u32,
    game: Game,
    state: Option<String>,
    rulebooks: Vec<Rulebook>,
    journal: Vec<JournalRow>,
    documents: Vec<StoredDocument>,
    pictures: BTreeMap<String, Value>,
    keys: Vec<KeyRecord>,
}

impl Office {
    pub fn export(&self, id: GameId) -> Result<String> {
        let parcel = self.store.at_one_moment(|| self.pack(id))?;
        Ok(serde_json::to_string(&parcel)?)
    }

    fn pack(&self, id: GameId) -> Result<Parcel> {
        let sitting = self.read(id)?;
        demand!(!Actor::Shell.is_blind(&sitting.game), Refusal::Blind("an export, which holds every secret,"));
        let game = sitting.game;
        let journal = self.store.journal(id)?;
        let mut documents = self.store.documents(id, None)?;
        for seat in game.players.iter().map(|player| &player.seat).chain([&Seat::gm()]) {
            documents.extend(self.store.documents(id, Some(seat))?);
        }
        let mut pictures = BTreeMap::new();
        for id in documents.iter().flat_map(|document| &document.pictures) {
            pictures.extend(self.store.picture(id)?.map(|picture| (id.clone(), picture)));
        }
        let hashes = rulebooks_of(&game, &journal)?;
        let rulebooks = hashes.iter().map(|hash| self.store.rulebook(hash)).collect::<Result<_>>()?;
        let state = self.store.game(id)?.state;
        let keys = self.store.keys(id)?;
        Ok(Parcel { turnpost: FORMAT, game, state, rulebooks, journal, documents, pictures, keys })
    }

    /// A game in play arrives paused, so that two installations cannot both run it by mistake. Gives its name.
    pub fn import(&self, json: &str, name: Option<String>, now: Time) -> Result<String> {
        let Label { turnpost } = serde_json::from_str(json).context("This is not a whole file from `game export`")?;
        demand!(turnpost <= FORMAT, Refusal::NewerExport(turnpost));
        let Parcel { mut game, state, rulebooks, journal, documents, pictures, keys, .. } =
            serde_json::from_str(json).context("The file is damaged")?;
        let book =
            |hash: &str| rulebooks.iter().find(|book| book.hash() == hash).context("The file's rules are damaged.");
        rulebooks_of(&game, &journal)?.iter().try_for_each(|hash| book(hash).map(drop))?;
        let rules = book(&game.rulebook)?.open().map_err(Refusal::Rules)?;
        demand!(state.is_none() == (game.phase == Phase::Forming), Refusal::DamagedExport);
        state.iter().try_for_each(|state| rules.clone().load(state)?.set(&[])).map_err(Refusal::Rules)?;
        game.name = name.unwrap_or(game.name);
        game.holds.iter_mut().for_each(|hold| hold.message = None);
        if game.phase == Phase::Running {
            game.phase = Phase::Paused;
        }
        let pictures = pictures.into_iter().map(|(id, picture)| (id, picture.to_string())).collect();
        self.enrol(&game, state, Batch { rulebooks, journal, documents, pictures, keys, ..Batch::default() }, now)?;
        self.change(self.find(&game.name)?, now, |sitting| sitting.record(&Actor::Shell, "Imported the game."))?;
        Ok(game.name)
    }
}

/// The hash of every rulebook that a game has been played by.
fn rulebooks_of(game: &Game, journal: &[JournalRow]) -> Result<BTreeSet<String>> {
    let mut hashes = BTreeSet::from([game.rulebook.clone()]);
    for row in journal {
        match row.kind {
            EntryKind::Step => hashes.extend([serde_json::from_str::<StepEntry>(&row.entry)?.rulebook]),
            EntryKind::Intervention => {
                if let Some(Alteration::Rules(hash)) = serde_json::from_str::<Intervention>(&row.entry)?.change {
                    hashes.insert(hash);
                }
            }
            EntryKind::Letter => {}
        }
    }
    Ok(hashes)
}
