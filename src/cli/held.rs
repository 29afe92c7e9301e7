//! `turnpost inbox release` and `discard`.

use anyhow::{Result, bail};

use super::output::say;
use crate::engine::words;
use crate::store::Store;

/// Some of the mail that a restore has held.
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Held {
    /// The numbers that `turnpost inbox` gives
    #[arg(value_name = "ID")]
    ids: Vec<i64>,
    /// All of it
    #[arg(long)]
    all: bool,
}

impl Held {
    pub fn release(self, store: &Store) -> Result<()> {
        let messages = self.messages(store)?;
        store.release_holds(&messages)?;
        say!(
            "{} to be taken by the daemon, or by the next `turnpost run --once`.",
            words::count(messages.len(), "message")
        );
        Ok(())
    }

    pub fn discard(self, store: &Store) -> Result<()> {
        let messages = self.messages(store)?;
        store.discard_holds(&messages)?;
        say!("Dropped {}.", words::count(messages.len(), "message"));
        store.scrub_log()
    }

    fn messages(self, store: &Store) -> Result<Vec<i64>> {
        let held = store.restoration_holds()?;
        if let Some(other) = self.ids.iter().find(|id| !held.contains(id)) {
            bail!("Message {other} is not held by a restore. `turnpost inbox` lists those that are.");
        }
        Ok(if self.all { held } else { self.ids })
    }
}
