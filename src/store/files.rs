//! Files by the hash of their content, compressed. A file is kept once, for as long as any game uses it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{GameId, Store};
use crate::engine::enclosure;
use crate::games::outside::Vault;

/// The owner of a held message's files. They are kept only while the game's record names them.
pub const NOBODY: &str = "";
/// The owner of an outside engine's folder, state and reports. They take none of the room that people's files have.
pub const ENGINE: &str = "(engine)";
const LEVEL: u8 = 6;
/// For a large file, which the usual level would take several times as long to make a little smaller.
const QUICK_LEVEL: u8 = 2;
const LARGE: usize = 1 << 20;
/// So much of a file shows whether it is compressed already, as pictures and office documents are.
const SAMPLE: usize = 64 << 10;

/// Why a game keeps a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileUse {
    pub hash: String,
    /// The seat that sent it.
    pub owner: String,
    pub step: u32,
}

/// A file as it will be stored. Packing is slow, so it is done before the write lock is taken.
#[derive(Clone)]
pub struct PackedFile {
    usage: FileUse,
    size: usize,
    deflated: bool,
    content: Arc<[u8]>,
}

impl PackedFile {
    pub fn new(bytes: &[u8], owner: &str, step: u32) -> Self {
        let level = if bytes.len() > LARGE { QUICK_LEVEL } else { LEVEL };
        let deflate = |bytes| miniz_oxide::deflate::compress_to_vec(bytes, level);
        let sample = &bytes[..bytes.len().min(SAMPLE)];
        let packed_sample = deflate(sample);
        let deflated = packed_sample.len() < sample.len() / 10 * 9;
        let content = match deflated {
            true if sample.len() == bytes.len() => packed_sample,
            true => deflate(bytes),
            false => bytes.into(),
        };
        let usage = FileUse { hash: enclosure::hash(bytes), owner: owner.into(), step };
        Self { usage, size: bytes.len(), deflated, content: content.into() }
    }
}

/// The files alone, over a connection of their own that is opened when it is first needed.
pub struct FileReader {
    state: PathBuf,
    store: Mutex<Option<Store>>,
}

impl FileReader {
    pub fn new(state: &Path) -> Self {
        Self { state: state.into(), store: Mutex::default() }
    }

    fn read(&self, hash: &str) -> Result<Vec<u8>> {
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(store) = &*store {
            return store.file(hash);
        }
        let mut db = Connection::open(self.state.join(super::FILE_NAME))?;
        db.busy_handler(Some(super::wait_for_lock))?;
        store.insert(Store { db, state: self.state.clone() }).file(hash)
    }
}

impl Vault for FileReader {
    fn file(&self, hash: &str) -> Result<Vec<u8>, String> {
        self.read(hash).map_err(|error| format!("{error:#}"))
    }
}

impl Store {
    pub fn file(&self, hash: &str) -> Result<Vec<u8>> {
        let sql = "SELECT size, deflated, content FROM files WHERE hash = ?";
        let found = self.one(sql, [hash], |row| Ok((row.get::<_, i64>(0)?, row.get(1)?, row.get::<_, Vec<u8>>(2)?)))?;
        let (size, deflated, content) = found.context("The file is not in the database.")?;
        let bytes = match deflated {
            true => miniz_oxide::inflate::decompress_to_vec_with_limit(&content, size as usize).unwrap_or_default(),
            false => content,
        };
        ensure!(enclosure::hash(&bytes) == hash, "The database's copy of the file is damaged.");
        Ok(bytes)
    }

    pub fn file_uses(&self, game: GameId) -> Result<Vec<FileUse>> {
        self.all("SELECT hash, owner, step FROM file_uses WHERE game = ? ORDER BY step, owner, hash", [game.0], |row| {
            Ok(FileUse { hash: row.get(0)?, owner: row.get(1)?, step: row.get(2)? })
        })
    }

    /// The bytes of a game's files as they came, or of one owner's.
    pub fn file_bytes(&self, game: GameId, owner: Option<&str>) -> Result<usize> {
        let sql = "SELECT coalesce(sum(size), 0) FROM files
                   WHERE hash IN (SELECT hash FROM file_uses WHERE game = ?1 AND owner = coalesce(?2, owner) AND owner != ?3)";
        Ok(self.one(sql, params![game.0, owner, ENGINE], |row| row.get::<_, i64>(0))?.unwrap_or(0) as usize)
    }

    pub(super) fn release_held_files(&self, game: GameId) -> Result<()> {
        let sql = "DELETE FROM file_uses
                   WHERE game = ?1 AND owner = ?2 AND NOT instr((SELECT record FROM games WHERE id = ?1), hash)";
        self.run(sql, params![game.0, NOBODY]).map(drop)
    }

    pub(super) fn keep_file(&self, game: GameId, file: &PackedFile) -> Result<()> {
        let PackedFile { usage: FileUse { hash, owner, step }, size, deflated, content } = file;
        self.run(
            "INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)",
            params![hash, *size as i64, deflated, &content[..]],
        )?;
        self.run("INSERT OR IGNORE INTO file_uses VALUES (?, ?, ?, ?)", params![game.0, owner, hash, step]).map(drop)
    }
}
