//! Moves a whole game between installations.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::ser::{Error, SerializeMap};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::engine::{Seat, enclosure};
use crate::games::Rulebook;
use crate::office::record::{Alteration, Game, Intervention, Phase, StepEntry};
use crate::office::{Actor, Office, Refusal, demand, hosting};
use crate::store::{Batch, EntryKind, FileUse, GameId, JournalRow, KeyRecord, PackedFile, Store, StoredDocument, Time};

const FORMAT: u32 = 2;

#[derive(Deserialize)]
struct Label {
    turnpost: u32,
}

/// Its files are read one at a time as it is written, since together they may be large.
#[derive(Serialize, Deserialize)]
struct Parcel<Files> {
    /// The format.
    turnpost: u32,
    game: Game,
    state: Option<String>,
    rulebooks: Vec<Rulebook>,
    journal: Vec<JournalRow>,
    documents: Vec<StoredDocument>,
    pictures: BTreeMap<String, Value>,
    keys: Vec<KeyRecord>,
    #[serde(default)]
    file_uses: Vec<FileUse>,
    /// In base64, by hash.
    #[serde(default)]
    files: Files,
}

struct StoredFiles<'s>(&'s Store, BTreeSet<String>);

impl Serialize for StoredFiles<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(store, hashes) = self;
        let mut map = serializer.serialize_map(Some(hashes.len()))?;
        for hash in hashes {
            let bytes = store.file(hash).map_err(|error| S::Error::custom(format!("{hash}: {error:#}")))?;
            map.serialize_entry(hash, &BASE64_STANDARD.encode(bytes))?;
        }
        map.end()
    }
}

impl Office {
    pub fn export(&self, id: GameId, to: impl Write) -> Result<()> {
        self.store.at_one_moment(|| Ok(serde_json::to_writer(to, &self.pack(id)?)?))
    }

    fn pack(&self, id: GameId) -> Result<Parcel<StoredFiles<'_>>> {
        let sitting = self.read(id)?;
        demand!(!Actor::Shell.is_blind(&sitting.game), Refusal::Blind("an export, which holds every secret,"));
        let game = sitting.game;
        let journal: Vec<_> = self.store.journal(id)?.collect::<Result<_>>()?;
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
        let file_uses = self.store.file_uses(id)?;
        let files = StoredFiles(&self.store, file_uses.iter().map(|usage| usage.hash.clone()).collect());
        Ok(Parcel { turnpost: FORMAT, game, state, rulebooks, journal, documents, pictures, keys, file_uses, files })
    }

    /// A game in play arrives paused, so that two installations cannot both run it by mistake. Gives its name.
    /// No program that came in the file is ever run: `engine` takes the place of each.
    pub fn import(&self, json: &str, name: Option<String>, engine: Option<&Rulebook>, now: Time) -> Result<String> {
        let Label { turnpost } = serde_json::from_str(json).context("This is not a whole file from `game export`")?;
        demand!(turnpost <= FORMAT, Refusal::NewerExport(turnpost));
        let Parcel { mut game, state, mut rulebooks, mut journal, documents, pictures, keys, file_uses, files, .. } =
            serde_json::from_str(json).context("The file is damaged")?;
        replace_engines(&mut game, &mut rulebooks, &mut journal, engine)?;
        let book =
            |hash: &str| rulebooks.iter().find(|book| book.hash() == hash).context("The file's rules are damaged.");
        rulebooks_of(&game, &journal)?.iter().try_for_each(|hash| book(hash).map(drop))?;
        let rules = book(&game.rulebook)?.open().map_err(Refusal::Rules)?;
        demand!(game.phase == Phase::Over || state.is_none() == (game.phase == Phase::Forming), Refusal::DamagedExport);
        state.iter().try_for_each(|state| rules.clone().load(state)?.validate()).map_err(Refusal::Rules)?;
        game.name = name.unwrap_or(game.name);
        game.holds.iter_mut().for_each(|hold| hold.message = None);
        if game.phase == Phase::Running {
            game.phase = Phase::Paused;
        }
        let pictures = pictures.into_iter().map(|(id, picture)| (id, picture.to_string())).collect();
        let mut files: Vec<_> = file_uses.iter().map(|usage| unpack(usage, &files)).collect::<Result<_>>()?;
        files.extend(engine.iter().flat_map(|engine| hosting::files_of(engine, game.turn.number)));
        if engine.is_some() {
            game.turn.frozen = None;
        }
        self.enrol(
            &game,
            state,
            Batch { rulebooks, journal, documents, pictures, keys, files, ..Batch::default() },
            now,
        )?;
        self.change(self.find(&game.name)?, now, |sitting| sitting.record(&Actor::Shell, "Imported the game."))?;
        Ok(game.name)
    }
}

/// Earlier versions of the folder go too, since `undo` and `verify` would run them. Each keeps its settings.
fn replace_engines(
    game: &mut Game,
    rulebooks: &mut [Rulebook],
    journal: &mut [JournalRow],
    engine: Option<&Rulebook>,
) -> Result<()> {
    let is_hosted = rulebooks.iter().any(|book| book.engine.is_some());
    ensure!(is_hosted || engine.is_none(), "This game has no outside engine, so it needs no --rules.");
    for book in rulebooks.iter_mut().filter(|book| book.engine.is_some()) {
        let given = engine.ok_or(Refusal::EngineNotGiven)?;
        let other = Refusal::OtherRules { game: game.name.clone(), plays: book.id.clone(), given: given.id.clone() };
        demand!(given.id == book.id, other);
        let trusted = Rulebook { settings: book.settings.clone(), ..given.clone() };
        let old = book.hash();
        *book = trusted.in_place_of(book).map_err(Refusal::UnfitRules)?;
        let new = book.hash();
        for text in journal.iter_mut().map(|row| &mut row.entry).chain([&mut game.rulebook]) {
            *text = text.replace(&old, &new);
        }
    }
    Ok(())
}

fn unpack(FileUse { hash, owner, step }: &FileUse, files: &BTreeMap<String, String>) -> Result<PackedFile> {
    let bytes = files.get(hash).and_then(|encoded| BASE64_STANDARD.decode(encoded).ok());
    let bytes = bytes.filter(|bytes| enclosure::hash(bytes) == *hash).context("A file in it is missing or damaged.")?;
    Ok(PackedFile::new(&bytes, owner, *step))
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
