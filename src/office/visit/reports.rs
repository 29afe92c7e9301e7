//! Sheets and digests, with their maps, pictures and files.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::{Visit, headline};
use crate::engine::board::Board;
use crate::engine::{Enclosure, Seat, Viewer, enclosure};
use crate::office::turn::reports;
use crate::render::{self, Explorable, Picture};
use crate::store::{StoredDocument, Time};

#[derive(Serialize)]
pub struct Document {
    pub step: u32,
    headline: String,
    markdown: String,
    /// The id of its map, which a page may show in another way.
    map: Option<String>,
    #[serde(skip)]
    board: Option<Board>,
}

/// A step that this actor has a report of.
#[derive(Serialize)]
pub struct Past {
    pub step: u32,
    headline: String,
    at: Time,
    date: String,
}

impl Document {
    pub fn explorable(&self) -> Option<Explorable> {
        Explorable::of(self.board.clone()?)
    }
}

impl Visit<'_> {
    /// The one for exactly this step, or else the latest.
    pub fn sheet(&self, step: Option<u32>) -> Result<Option<Document>> {
        self.own_seat().map_or(Ok(None), |seat| self.document(Some(&seat), step))
    }

    pub fn digest(&self, step: Option<u32>) -> Result<Option<Document>> {
        self.document(None, step)
    }

    /// Any seat's sheet, with the steps of all its sheets, if this actor may see them.
    pub fn sheet_of(&self, seat: &str, step: Option<u32>) -> Result<Option<(Document, Vec<u32>)>> {
        let seat = self.sitting.seat_named(seat).ok().filter(|seat| self.actor.may_see(seat, &self.sitting));
        let Some(seat) = seat else { return Ok(None) };
        let headings = self.sitting.office().store.headings(self.sitting.id, Some(&seat), u32::MAX)?;
        let steps = headings.iter().rev().map(|heading| heading.step).collect();
        Ok(self.document(Some(&seat), step)?.map(|sheet| (sheet, steps)))
    }

    fn document(&self, seat: Option<&Seat>, step: Option<u32>) -> Result<Option<Document>> {
        let store = &self.sitting.office().store;
        let found = store.document(self.sitting.id, seat, step)?.filter(|it| step.is_none_or(|step| it.step == step));
        let Some(StoredDocument { step, subject, markdown, pictures, .. }) = found else { return Ok(None) };
        let mut document = Document { step, headline: headline(&subject).into(), markdown, map: None, board: None };
        for id in pictures {
            if let Some(Picture::Map(board)) = store.picture(&id)? {
                document.map = Some(id);
                document.board = Some(board);
            }
        }
        Ok(Some(document))
    }

    /// Oldest first.
    pub fn history(&self) -> Result<Vec<Past>> {
        let store = &self.sitting.office().store;
        let sheets = self.own_seat().map(|seat| store.headings(self.sitting.id, Some(&seat), u32::MAX)).transpose()?;
        let mut by_step = BTreeMap::new();
        for heading in sheets.into_iter().flatten().chain(store.headings(self.sitting.id, None, u32::MAX)?) {
            let date = self.tell_time(heading.at);
            let headline = headline(&heading.subject).into();
            by_step.insert(heading.step, Past { step: heading.step, headline, at: heading.at, date });
        }
        Ok(by_step.into_values().collect())
    }

    /// A player's map is of the present. Anyone else has the one in the last digest.
    pub fn map(&self, last_told: Option<&Document>) -> Option<Explorable> {
        let Some(seat) = self.own_seat().filter(|seat| !seat.is_gm()) else { return last_told?.explorable() };
        let report = reports::present(&self.sitting, &**self.sitting.table().ok()?, Viewer::Seat(seat));
        Explorable::of_report(&report, last_told.and_then(|document| document.board.as_ref()))
    }

    /// Only one that is in a document which this actor may read.
    pub fn picture(&self, id: &str) -> Result<Option<Picture>> {
        let store = &self.sitting.office().store;
        let may_read =
            |reader: &Option<Seat>| reader.as_ref().is_none_or(|seat| self.actor.may_see(seat, &self.sitting));
        if store.readers_of_picture(self.sitting.id, id)?.iter().any(may_read) { store.picture(id) } else { Ok(None) }
    }

    /// Only one whose mark is in a text which this actor may read.
    pub fn file(&self, hash: &str) -> Result<Option<(Enclosure, Vec<u8>)>> {
        let (game, office) = (&self.sitting.game, self.sitting.office());
        let seats = game.players.iter().map(|player| player.seat.clone()).chain([Seat::gm()]);
        let seats: Vec<Seat> = seats.filter(|seat| self.actor.may_see(seat, &self.sitting)).collect();
        let orders = seats.iter().flat_map(|seat| game.turn.slip(seat).lines());
        let texts: Vec<String> = orders.chain(self.copies(u32::MAX)?.into_iter().map(|copy| copy.text)).collect();
        let mut found = texts.iter().flat_map(|text| enclosure::all_in(text)).find(|file| file.hash == hash);
        for reader in seats.iter().map(Some).chain([None]) {
            if found.is_none() {
                let documents = office.store.documents(self.sitting.id, reader)?;
                found = documents.iter().flat_map(|it| render::files_in(&it.markdown)).find(|file| file.hash == hash);
            }
        }
        found.map(|file| office.file(&file).map(|bytes| (file, bytes))).transpose()
    }
}
