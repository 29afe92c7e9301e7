//! Long texts are kept deflated, and a document's Markdown once, however many mails carry it.

use anyhow::{Context, Result};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::{Value, ValueRef};
use sha2::{Digest, Sha256};

use super::Store;

const LEVEL: u8 = 6;
const HASH_BYTES: usize = 16;

/// In SQL: the Markdown of a row that has a `text_id`.
pub(super) const MARKDOWN: &str = "(SELECT unpack(packed) FROM texts WHERE texts.id = text_id)";

/// Gives a connection's SQL the functions `pack`, `unpack` and `text_hash`. `unpack` passes plain text through.
pub(super) fn add_functions(db: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    db.create_scalar_function("pack", 1, flags, |call| {
        Ok(call.get::<Option<String>>(0)?.map(|text| compress_to_vec(text.as_bytes(), LEVEL)))
    })?;
    db.create_scalar_function("unpack", 1, flags, |call| match call.get_raw(0) {
        ValueRef::Blob(packed) => unpack(packed).map(Value::Text),
        _ => call.get(0),
    })?;
    db.create_scalar_function("text_hash", 1, flags, |call| {
        Ok(call.get::<Option<String>>(0)?.map(|text| Sha256::digest(text)[..HASH_BYTES].to_vec()))
    })?;
    Ok(())
}

fn unpack(packed: &[u8]) -> rusqlite::Result<String> {
    let text = decompress_to_vec(packed).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    text.ok_or_else(|| rusqlite::Error::UserFunctionError("A text in the database is damaged.".into()))
}

impl Store {
    /// Gives its `text_id`. It stays for as long as a document or a mail has that.
    pub(super) fn keep_text(&self, text: &str) -> Result<i64> {
        if let Some(id) = self.one("SELECT id FROM texts WHERE hash = text_hash(?)", [text], |row| row.get(0))? {
            return Ok(id);
        }
        let sql = "INSERT INTO texts (hash, packed) VALUES (text_hash(?1), pack(?1)) RETURNING id";
        self.one(sql, [text], |row| row.get(0))?.context("The text was not stored.")
    }
}
