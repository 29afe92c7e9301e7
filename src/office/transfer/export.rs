//! `game export`.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serializer;
use serde::ser::SerializeMap;

use super::pieces::{Items, Pairs};
use super::{FORMAT, rulebook_of};
use crate::office::{Actor, Office, Refusal, demand};
use crate::store::{GameId, JournalRow};

impl Office {
    pub fn export(&self, id: GameId, to: impl Write) -> Result<()> {
        self.store.at_one_moment(|| {
            let game = self.read(id)?.game;
            demand!(!Actor::Shell.is_blind(&game), Refusal::Blind("an export, which holds every secret,"));
            let mut json = serde_json::Serializer::new(to);
            let mut export = json.serialize_map(None)?;
            export.serialize_entry("turnpost", &FORMAT)?;
            export.serialize_entry("game", &game)?;
            export.serialize_entry("state", &self.store.game(id)?.state)?;
            self.export_history(id, game.rulebook, &mut export)?;
            self.export_mail(id, &mut export)?;
            self.export_files(id, &mut export)?;
            Ok(export.end()?)
        })
    }

    fn export_history(&self, id: GameId, rulebook: String, export: &mut impl Object) -> Result<()> {
        let mut hashes = BTreeSet::from([rulebook]);
        let noted = |row: Result<JournalRow>| {
            let row = row?;
            hashes.extend(rulebook_of(&row)?);
            Ok(row)
        };
        export.serialize_entry("journal", &Items(self.store.journal(id)?.map(noted).into()))?;
        let rulebooks = hashes.iter().map(|hash| self.store.rulebook(hash));
        Ok(export.serialize_entry("rulebooks", &Items(rulebooks.into()))?)
    }

    fn export_mail(&self, id: GameId, export: &mut impl Object) -> Result<()> {
        export.serialize_entry("documents", &Items(self.store.all_documents(id)?.into()))?;
        let with_picture =
            |id: String| self.store.picture::<serde_json::Value>(&id).map(|it| it.map(|it| (id, it))).transpose();
        let pictures = self.store.pictures_of(id)?.into_iter().filter_map(with_picture);
        export.serialize_entry("pictures", &Pairs(pictures.into()))?;
        Ok(export.serialize_entry("keys", &Items(self.store.keys(id)?.into()))?)
    }

    fn export_files(&self, id: GameId, export: &mut impl Object) -> Result<()> {
        let uses = self.store.file_uses(id)?;
        export.serialize_entry("file_uses", &uses)?;
        let encoded = |hash: String| {
            let bytes = self.store.file(&hash).with_context(|| hash.clone())?;
            Ok((hash, BASE64_STANDARD.encode(bytes)))
        };
        let hashes: BTreeSet<String> = uses.into_iter().map(|usage| usage.hash).collect();
        Ok(export.serialize_entry("files", &Pairs(hashes.into_iter().map(encoded).into()))?)
    }
}

/// The JSON object that is being written.
trait Object: SerializeMap<Error = serde_json::Error> {}

impl<T: SerializeMap<Error = serde_json::Error>> Object for T {}
