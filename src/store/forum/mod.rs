//! What is kept about the forum that the daemon reads by itself.

mod members;
mod posts;
mod progress;
mod threads;

pub use posts::Sighting;
pub use progress::Progress;
pub use threads::Thread;

use rusqlite::Row;

/// SQLite's integers are signed, so a forum's numbers go in as `cast_signed()` and come out through this.
fn number(row: &Row, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}
