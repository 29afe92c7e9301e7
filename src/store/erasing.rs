//! Takes a game, or a person, out of the database for good.

use anyhow::Result;
use rusqlite::types::Value;
use rusqlite::{Row, params};

use super::{GameId, Store};
use crate::letter::Address;

/// What stands where a forgotten address did. It is an address, so that the records which hold one still load.
pub const FORGOTTEN: &str = "forgotten@address.invalid";
/// A message's identity stays, so that a rescan of the mailbox repeats nothing.
const BLANK_MESSAGE: &str = "raw = NULL, sender = NULL, notable = 0,
    fate = iif(fate IN ('new', 'waiting', 'held'), 'dropped', fate)";

impl Store {
    pub(super) fn delete_game(&self, game: GameId) -> Result<()> {
        self.db.execute_batch("PRAGMA defer_foreign_keys = ON")?;
        let pictures: Vec<String> = self.all(
            "SELECT value FROM documents, json_each(pictures) WHERE game = ?1
             UNION SELECT value FROM outbox, json_each(pictures) WHERE game = ?1",
            [game.0],
            |row| row.get(0),
        )?;
        self.run("DELETE FROM forum_posts WHERE message IN (SELECT id FROM inbox WHERE game = ?)", [game.0])?;
        let blank =
            format!("UPDATE inbox SET {BLANK_MESSAGE}, why = 'its game was deleted', game = NULL WHERE game = ?");
        self.run(&blank, [game.0])?;
        // The schema says what else belongs to a game, so that no table can be overlooked.
        let owned: Vec<(String, String)> = self.all(
            r#"SELECT name, "from" FROM sqlite_schema, pragma_foreign_key_list(name)
               WHERE type = 'table' AND "table" = 'games'"#,
            [],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?;
        for (table, column) in owned {
            self.db.execute(&format!("DELETE FROM {table} WHERE {column} = ?"), [game.0])?;
        }
        self.run("DELETE FROM games WHERE id = ?", [game.0])?;
        self.run(
            "DELETE FROM pictures WHERE id IN (SELECT value FROM json_each(?)
                EXCEPT SELECT value FROM documents, json_each(pictures) EXCEPT SELECT value FROM outbox, json_each(pictures))",
            [serde_json::to_string(&pictures)?],
        )?;
        self.run(
            "DELETE FROM rulebooks WHERE hash NOT IN (SELECT record ->> 'rulebook' FROM games)
                AND NOT EXISTS (SELECT 1 FROM journal WHERE kind != 'letter' AND instr(unpack(entry), rulebooks.hash))",
            [],
        )?;
        Ok(())
    }

    /// The games whose record may name an address.
    pub fn games_naming(&self, address: &Address) -> Result<Vec<GameId>> {
        self.all("SELECT id FROM games WHERE instr(record, ?)", [address.as_str()], |row| row.get(0).map(GameId))
    }

    /// Whether any game has, or has had, this address in it.
    pub fn has_played(&self, address: &Address) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM members WHERE address = ?1) OR EXISTS (SELECT 1 FROM outbox WHERE recipient = ?1)
                   OR EXISTS (SELECT 1 FROM journal WHERE kind != 'step' AND instr(unpack(entry), ?1))";
        Ok(self.one(sql, [address.as_str()], |row| row.get(0))?.unwrap_or(false))
    }

    /// Erases someone's mail, and their address in each of its `spellings` wherever it stands. Says whether there
    /// was any.
    pub fn forget(&self, address: &Address, spellings: &[String]) -> Result<bool> {
        let transaction = self.begin()?;
        let mut changes = self.erase_mail_of(address)?;
        // A rulebook is found by the hash of its text.
        let columns: Vec<(String, String)> = self.all(
            "SELECT tables.name, columns.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
             WHERE tables.type = 'table' AND tables.name != 'rulebooks' AND columns.type IN ('TEXT', 'ANY')",
            [],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?;
        for (table, column) in columns {
            for spelling in spellings {
                changes += self.replace_address(&table, &column, spelling)?;
            }
        }
        self.run("UPDATE texts SET hash = text_hash(unpack(packed)) WHERE instr(unpack(packed), ?)", [FORGOTTEN])?;
        // Business that was prepared before this would write the address back.
        self.run("UPDATE games SET revision = revision + 1", [])?;
        transaction.commit()?;
        self.clear_log()?;
        Ok(changes > 0)
    }

    fn erase_mail_of(&self, address: &Address) -> Result<usize> {
        let blank = format!("UPDATE inbox SET {BLANK_MESSAGE}, why = 'its sender was forgotten' WHERE sender = ?1");
        let statements = [
            // Their letters to other players and to the GM.
            "DELETE FROM outbox WHERE state != 'queued' AND envelope ->> 'key' IN (
                SELECT key FROM keys WHERE (game, topic ->> '$.letter.with[0]') IN (
                    SELECT game, unpack(entry) ->> 'seat' FROM journal WHERE kind = 'letter' AND unpack(entry) ->> 'from' = ?1))",
            "DELETE FROM letter_copies WHERE address = ?1 OR author = ?1",
            "DELETE FROM passes WHERE address = ?1",
            // The files that went with those. Any that a move or the game's record names stays.
            "DELETE FROM file_uses WHERE (game, owner) IN (
                    SELECT game, unpack(entry) ->> 'seat' FROM journal WHERE kind = 'letter' AND unpack(entry) ->> 'from' = ?1)
                AND NOT instr((SELECT record FROM games WHERE id = file_uses.game), hash)
                AND NOT EXISTS (SELECT 1 FROM journal WHERE game = file_uses.game AND kind != 'letter' AND instr(unpack(entry), hash))
                AND NOT EXISTS (SELECT 1 FROM letter_copies WHERE game = file_uses.game AND instr(text, hash))
                AND NOT EXISTS (SELECT 1 FROM outbox JOIN texts ON texts.id = text_id
                    WHERE game = file_uses.game AND state = 'queued' AND instr(unpack(packed), file_uses.hash))",
            "DELETE FROM journal WHERE kind = 'letter' AND unpack(entry) ->> 'from' = ?1",
            "DELETE FROM outbox WHERE recipient = ?1",
            "DELETE FROM keys WHERE address = ?1",
            "DELETE FROM members WHERE address = ?1",
            "DELETE FROM forum_members WHERE address = ?1",
            "DELETE FROM forum_posts WHERE message IN (SELECT id FROM inbox WHERE sender = ?1)",
            &blank,
            // Bounces and other people's mail that name them.
            "UPDATE inbox SET raw = NULL WHERE fate NOT IN ('new', 'waiting') AND instr(lower(CAST(raw AS TEXT)), ?1)",
        ];
        statements.into_iter().map(|sql| self.run(sql, [address.as_str()])).sum()
    }

    fn replace_address(&self, table: &str, column: &str, spelling: &str) -> Result<usize> {
        let select = format!(
            r#"SELECT DISTINCT "{column}", unpack("{column}") FROM {table} WHERE instr(lower(unpack("{column}")), ?)"#
        );
        let update = format!(
            r#"UPDATE OR REPLACE {table} SET "{column}" = iif(typeof(?2) = 'blob', pack(?1), ?1) WHERE "{column}" = ?2"#
        );
        let read = |row: &Row| Ok((row.get::<_, Value>(0)?, row.get::<_, String>(1)?));
        let mut changes = 0;
        for (stored, old) in self.all(&select, [spelling.to_ascii_lowercase()], read)? {
            let new = without(&old, spelling);
            if new != old {
                changes += self.db.execute(&update, params![new, stored])?;
            }
        }
        Ok(changes)
    }

    /// Erased text lingers in the write-ahead log. If a reader is in the way now, the daemon clears it later.
    pub(super) fn clear_log(&self) -> Result<()> {
        self.run("UPDATE installation SET erased = erased + 1", [])?;
        self.scrub_log()
    }
}

/// Leaves `joann@example.org` and `ann@example.org.uk` alone when `ann@example.org` goes.
fn without(text: &str, address: &str) -> String {
    let mut kept = String::new();
    let mut done = 0;
    for (start, _) in text.to_ascii_lowercase().match_indices(&address.to_ascii_lowercase()) {
        let (before, after) = (&text[..start], &text[start + address.len()..]);
        let is_json_break = ["\\n", "\\t"].iter().any(|escape| before.ends_with(escape));
        let has_more_before = before.ends_with(|c: char| c.is_alphanumeric() || ".+-_".contains(c)) && !is_json_break;
        let has_more_after = after.strip_prefix(['.', '-']).unwrap_or(after).starts_with(char::is_alphanumeric);
        if !has_more_before && !has_more_after {
            kept.extend([&text[done..start], FORGOTTEN]);
            done = start + address.len();
        }
    }
    kept + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_address_is_replaced() {
        let text = r#""Ann@x.org", joann@x.org, ann@x.org.uk and\nann@x.org."#;
        assert_eq!(
            without(text, "ann@x.org"),
            format!(r#""{FORGOTTEN}", joann@x.org, ann@x.org.uk and\n{FORGOTTEN}."#)
        );
    }
}
