//! People's files: their limits, and keeping those that something refers to.

mod folder;
mod placing;
pub mod sending;

use std::sync::Arc;

use anyhow::{Context, Result};

pub use folder::{Collected, Page};
pub use placing::enclose;

use super::{Office, Sitting};
use crate::engine::Seat;
use crate::engine::enclosure::{self, Enclosure, LARGEST_FILE, amount};
use crate::games::freeform::draft::Attached;
use crate::store::{Batch, EntryKind, NOBODY, PackedFile};

/// In one message.
const MOST_FILES: usize = 100;
/// A player has a share, so that no one of them can fill the game's room.
const ROOM_FOR_A_SEAT: usize = 500 << 20;
const ROOM_FOR_A_GAME: usize = 2 << 30;
/// For messages that wait for a yes, which anyone could have forged.
const ROOM_FOR_HELD_FILES: usize = 200 << 20;

/// A file that someone has sent, and that is not stored yet.
#[derive(Clone, Debug)]
pub struct Sent {
    pub file: Enclosure,
    bytes: Arc<[u8]>,
    /// For a picture in the text, how many of the message's lines stand below it.
    lines_below: Option<usize>,
}

impl Sent {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        Self { file: Enclosure::new(name, bytes), bytes: bytes.into(), lines_below: None }
    }

    pub(super) fn above(self, lines_below: Option<usize>) -> Self {
        Self { lines_below, ..self }
    }

    fn attached(&self, shown_at: Option<usize>) -> Attached<'_> {
        Attached { file: self.file.clone(), bytes: &self.bytes, shown_at }
    }
}

impl Office {
    pub fn file(&self, file: &Enclosure) -> Result<Vec<u8>> {
        self.store.file(&file.hash).with_context(|| format!("Cannot read {}", file.name))
    }
}

/// How much more a sender may store.
struct Room {
    bytes: usize,
    /// Why a file that does not fit is refused.
    why: String,
}

impl Room {
    fn of(sitting: &Sitting, seat: &Seat) -> Result<Self> {
        let left = |limit: usize, owner| {
            anyhow::Ok(limit.saturating_sub(sitting.office().store.file_bytes(sitting.id, owner)?))
        };
        let game = Self {
            bytes: left(ROOM_FOR_A_GAME, None)?,
            why: format!("A game keeps at most {} of files, and this one has no room for it.", amount(ROOM_FOR_A_GAME)),
        };
        let own = Self {
            bytes: left(ROOM_FOR_A_SEAT, Some(seat.as_str()))?,
            why: format!("A player can send at most {} of files in a game.", amount(ROOM_FOR_A_SEAT)),
        };
        Ok(if seat.is_gm() || game.bytes < own.bytes { game } else { own })
    }

    fn take(&mut self, file: &Enclosure) -> Result<(), String> {
        if file.size > LARGEST_FILE {
            return Err(format!("A file can be at most {}.", amount(LARGEST_FILE)));
        }
        self.bytes = self.bytes.checked_sub(file.size).ok_or_else(|| self.why.clone())?;
        Ok(())
    }
}

/// They are stored if, when the sitting ends, anything refers to them.
pub fn offer(sitting: &mut Sitting, owner: &str, files: &[Sent]) {
    sitting.tray.offered.extend(files.iter().map(|sent| (owner.to_owned(), sent.clone())));
}

/// Keeps a held message's files for as long as it is held, and gives their marks. `None` if there is no room.
pub fn hold(sitting: &mut Sitting, files: &[Sent]) -> Result<Option<Vec<String>>> {
    let size: usize = files.iter().map(|sent| sent.file.size).sum();
    if size > 0 && size + sitting.office().store.file_bytes(sitting.id, Some(NOBODY))? > ROOM_FOR_HELD_FILES {
        return Ok(None);
    }
    offer(sitting, NOBODY, files);
    Ok(Some(files.iter().map(|sent| sent.file.mark()).collect()))
}

/// The files of a message that was held.
pub fn held(office: &Office, marks: &[String]) -> Result<Vec<Sent>> {
    let files = marks.iter().flat_map(|mark| enclosure::all_in(mark));
    files.map(|file| Ok(Sent::new(&file.name, &office.file(&file)?))).collect()
}

/// Whether anything that is about to be committed names a file. The copy of a message in the journal does not count,
/// since the message may have been refused.
pub fn refers_to(batch: &Batch, record: &str, hash: &str) -> bool {
    let rows = batch.journal.iter().filter(|row| row.kind != EntryKind::Letter);
    let texts = rows.flat_map(|row| row.state.iter().chain([&row.entry]));
    record.contains(hash)
        || texts.chain(batch.letters.iter().map(|letter| &letter.markdown)).any(|text| text.contains(hash))
}

/// `record` is the game's, as it will be saved.
pub fn keep_those_in_use(sitting: &mut Sitting, record: &str) {
    let step = sitting.game.turn.number;
    let batch = &mut sitting.tray.batch;
    for (owner, Sent { file, bytes, .. }) in std::mem::take(&mut sitting.tray.offered) {
        if refers_to(batch, record, &file.hash) {
            batch.files.push(PackedFile::new(&bytes, &owner, step));
        }
    }
}
