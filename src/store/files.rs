//! Files by the hash of their content, compressed. A file is kept once, for as long as any game uses it.

use anyhow::{Context, Result, ensure};
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{GameId, Store};
use crate::engine::enclosure;

/// The owner of a held message's files. They are kept only while the game's record names them.
pub const NOBODY: &str = "";
const LEVEL: u8 = 6;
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
    content: Vec<u8>,
}

impl PackedFile {
    pub fn new(bytes: &[u8], owner: &str, step: u32) -> Self {
        let deflate = |bytes| miniz_oxide::deflate::compress_to_vec(bytes, LEVEL);
        let sample = &bytes[..bytes.len().min(SAMPLE)];
        let deflated = deflate(sample).len() < sample.len() / 10 * 9;
        Self {
            usage: FileUse { hash: enclosure::hash(bytes), owner: owner.into(), step },
            size: bytes.len(),
            deflated,
            content: if deflated { deflate(bytes) } else { bytes.into() },
        }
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
                   WHERE hash IN (SELECT hash FROM file_uses WHERE game = ?1 AND owner = coalesce(?2, owner))";
        Ok(self.one(sql, params![game.0, owner], |row| row.get::<_, i64>(0))?.unwrap_or(0) as usize)
    }

    pub(super) fn release_held_files(&self, game: GameId) -> Result<()> {
        let sql = "DELETE FROM file_uses
                   WHERE game = ?1 AND owner = ?2 AND NOT instr((SELECT record FROM games WHERE id = ?1), hash)";
        self.run(sql, params![game.0, NOBODY]).map(drop)
    }

    pub(super) fn keep_file(&self, game: GameId, file: &PackedFile) -> Result<()> {
        let PackedFile { usage: FileUse { hash, owner, step }, size, deflated, content } = file;
        self.run("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", params![hash, *size as i64, deflated, content])?;
        self.run("INSERT OR IGNORE INTO file_uses VALUES (?, ?, ?, ?)", params![game.0, owner, hash, step]).map(drop)
    }
}
