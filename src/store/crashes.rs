//! Which messages were in hand when the daemon died, so that one message cannot kill it at every start.

use anyhow::Result;
use rusqlite::Params;

use super::{InboxId, Store};

impl Store {
    /// The note goes by itself when the message is settled. A command may have settled it since it was picked, and a
    /// note made then would stay for good.
    pub fn note_in_hand(&self, message: InboxId) -> Result<()> {
        let sql = "INSERT INTO attempts SELECT id, 1, 0 FROM inbox WHERE id = ? AND fate = 'new'
                   ON CONFLICT DO UPDATE SET in_hand = 1";
        self.run_unsynced(sql, [message.0])
    }

    pub fn note_put_down(&self, message: InboxId) -> Result<()> {
        self.run_unsynced("UPDATE attempts SET in_hand = 0 WHERE message = ?", [message.0])
    }

    /// For a daemon that is stopping in good order.
    pub fn note_all_put_down(&self) -> Result<()> {
        self.run("UPDATE attempts SET in_hand = 0 WHERE in_hand", []).map(drop)
    }

    /// For a daemon that is starting: whatever is in hand was in the hands of one that died. Says whether
    /// any message that is yet to be taken has been in hand at a crash.
    pub fn count_crashes(&self) -> Result<bool> {
        self.run("UPDATE attempts SET in_hand = 0, crashes = crashes + 1 WHERE in_hand", [])?;
        Ok(self.one("SELECT 1 FROM attempts WHERE crashes > 0", [], |_| Ok(()))?.is_some())
    }

    /// It outlasts a crash of the process though not of the machine, and costs no wait for the disk.
    fn run_unsynced(&self, sql: &str, params: impl Params) -> Result<()> {
        self.db.pragma_update(None, "synchronous", "NORMAL")?;
        let ran = self.run(sql, params);
        self.db.pragma_update(None, "synchronous", "FULL")?;
        ran.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Arrival, Time};

    #[test]
    fn a_crash_counts_only_against_a_message_that_is_yet_to_be_taken() {
        let state = tempfile::tempdir().unwrap();
        let store = Store::open(state.path()).unwrap();
        let arrival = Arrival { received: Time::UNIX_EPOCH, junk: false };
        let [settled, untaken] = ["one", "two"].map(|identity| store.receive(identity, b"", arrival).unwrap().unwrap());
        store.run("UPDATE inbox SET fate = 'accepted' WHERE id = ?", [settled.0]).unwrap();
        store.note_in_hand(settled).unwrap();
        assert!(!store.count_crashes().unwrap());
        store.note_in_hand(untaken).unwrap();
        assert!(store.count_crashes().unwrap());
    }
}
