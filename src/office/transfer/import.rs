//! `game import`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;

use super::pieces::{self, Piece};
use super::{FORMAT, rulebook_of};
use crate::engine::enclosure;
use crate::games::Rulebook;
use crate::office::record::{Game, Phase};
use crate::office::{Actor, Office, Refusal, demand, hosting};
use crate::store::{Batch, FileUse, PackedFile, Time};

const DAMAGED_RULES: &str = "The file's rules are damaged.";
const DAMAGED_FILE: &str = "A file in it is missing or damaged.";

/// All but the long lists. Its game and rules are read only once the format is known to be one of ours.
#[derive(Deserialize)]
struct Head {
    turnpost: u32,
    #[serde(default)]
    game: Value,
    state: Option<String>,
    #[serde(default)]
    rulebooks: Value,
    #[serde(default)]
    file_uses: Vec<FileUse>,
}

/// What the pieces are checked against.
struct Contents {
    rulebooks: BTreeSet<String>,
    /// The old and new hash of each rulebook that was replaced.
    replaced: Vec<(String, String)>,
    /// By hash, the files that have yet to come.
    awaited: BTreeMap<String, Vec<FileUse>>,
}

impl Office {
    /// A game in play arrives paused, so that two installations cannot both run it by mistake. Gives its name.
    /// No program that came in the file is ever run: `engine` takes the place of each. The file is opened twice.
    pub fn import<R: Read>(
        &self,
        open: impl Fn() -> Result<R>,
        name: Option<String>,
        engine: Option<&Rulebook>,
        now: Time,
    ) -> Result<String> {
        let head: Head = serde_json::from_reader(open()?).context("This is not a whole file from `game export`")?;
        demand!(head.turnpost <= FORMAT, Refusal::NewerExport(head.turnpost));
        let mut game: Game = serde_json::from_value(head.game).context("The file is damaged")?;
        let mut rulebooks: Vec<Rulebook> = serde_json::from_value(head.rulebooks).context(DAMAGED_RULES)?;
        let mut contents = Contents::new(replace_engines(&game, &mut rulebooks, engine)?, &rulebooks, head.file_uses);
        game.rulebook = contents.renamed(game.rulebook);
        check_state(&game, head.state.as_deref(), &rulebooks)?;
        game.name = name.unwrap_or(game.name);
        game.holds.iter_mut().for_each(|hold| hold.message = None);
        game.turn.frozen = game.turn.frozen.filter(|_| engine.is_none());
        if game.phase == Phase::Running {
            game.phase = Phase::Paused;
        }
        let files = engine.iter().flat_map(|engine| hosting::files_of(engine, game.turn.number)).collect();
        self.enrol(&game, head.state, Batch { rulebooks, files, ..Batch::default() }, now, |add| {
            pieces::read(open()?, |piece| add(&contents.batch(piece)?))?;
            ensure!(contents.awaited.is_empty(), DAMAGED_FILE);
            Ok(())
        })?;
        self.change(self.find(&game.name)?, now, |sitting| sitting.record(&Actor::Shell, "Imported the game."))?;
        Ok(game.name)
    }
}

fn check_state(game: &Game, state: Option<&str>, rulebooks: &[Rulebook]) -> Result<()> {
    let rulebook = rulebooks.iter().find(|book| book.hash() == game.rulebook).context(DAMAGED_RULES)?;
    let rules = rulebook.open().map_err(Refusal::Rules)?;
    demand!(game.phase == Phase::Over || state.is_none() == (game.phase == Phase::Forming), Refusal::DamagedExport);
    Ok(state.map_or(Ok(()), |state| rules.load(state)?.validate()).map_err(Refusal::Rules)?)
}

/// Earlier versions of the folder go too, since `undo` and `verify` would run them. Each keeps its settings.
fn replace_engines(
    game: &Game,
    rulebooks: &mut [Rulebook],
    engine: Option<&Rulebook>,
) -> Result<Vec<(String, String)>> {
    let is_hosted = rulebooks.iter().any(|book| book.engine.is_some());
    ensure!(is_hosted || engine.is_none(), "This game has no outside engine, so it needs no --rules.");
    let mut replaced = Vec::new();
    for book in rulebooks.iter_mut().filter(|book| book.engine.is_some()) {
        let given = engine.ok_or(Refusal::EngineNotGiven)?;
        let other = Refusal::OtherRules { game: game.name.clone(), plays: book.id.clone(), given: given.id.clone() };
        demand!(given.id == book.id, other);
        let trusted = Rulebook { settings: book.settings.clone(), ..given.clone() };
        let old = book.hash();
        *book = trusted.in_place_of(book).map_err(Refusal::UnfitRules)?;
        replaced.push((old, book.hash()));
    }
    Ok(replaced)
}

impl Contents {
    fn new(replaced: Vec<(String, String)>, rulebooks: &[Rulebook], uses: Vec<FileUse>) -> Self {
        let mut awaited: BTreeMap<String, Vec<FileUse>> = BTreeMap::new();
        for usage in uses {
            awaited.entry(usage.hash.clone()).or_default().push(usage);
        }
        Self { rulebooks: rulebooks.iter().map(Rulebook::hash).collect(), replaced, awaited }
    }

    fn renamed(&self, text: String) -> String {
        self.replaced.iter().fold(text, |text, (old, new)| text.replace(old, new))
    }

    fn batch(&mut self, piece: Piece) -> Result<Batch> {
        let mut batch = Batch::default();
        match piece {
            Piece::Entry(mut row) => {
                row.entry = self.renamed(row.entry);
                ensure!(rulebook_of(&row)?.is_none_or(|hash| self.rulebooks.contains(&hash)), DAMAGED_RULES);
                batch.journal.push(row);
            }
            Piece::Document(document) => batch.documents.push(document),
            Piece::Key(key) => batch.keys.push(key),
            Piece::Picture { id, picture } => batch.pictures.push((id, picture.to_string())),
            Piece::File { hash, base64 } => {
                let bytes = BASE64_STANDARD.decode(base64).ok().filter(|bytes| enclosure::hash(bytes) == hash);
                let bytes = bytes.context(DAMAGED_FILE)?;
                let uses = self.awaited.remove(&hash).unwrap_or_default();
                batch.files.extend(uses.iter().map(|usage| PackedFile::new(&bytes, &usage.owner, usage.step)));
            }
        }
        Ok(batch)
    }
}
