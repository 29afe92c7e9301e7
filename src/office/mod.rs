//! What the product does: take a letter, close a step, remind, obey the GM. Each is one transaction.

mod archive;
mod clock;
mod desk;
mod forum;
mod intake;
mod letters;
mod orders;
mod receipt;
mod record;
mod seating;
mod sitting;
#[cfg(test)]
mod tests;
mod tray;
mod turn;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

pub use clock::Watch;
pub use desk::{Directive, Founding};
use sitting::Sitting;
pub use tray::Paper;
use tray::Tray;

use crate::config::Config;
use crate::engine::{Ruleset, words};
use crate::render::{Notice, Picture, Templates};
use crate::store::{Batch, Commit, GameId, Store, Time};

/// Opened rulebooks that are kept at hand. Games with the same rules share one.
const SHELF: usize = 16;

/// Something that cannot be done as asked, in words for whoever asked. Any other error is a fault of the machine.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

fn refusal(why: impl Into<String>) -> Error {
    Refusal(why.into()).into()
}

/// Refuses unless the condition holds.
macro_rules! demand {
    ($condition:expr, $($why:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::office::refusal(format!($($why)+)));
        }
    };
}
use demand;

pub struct Office {
    config: Config,
    store: Store,
    templates: Templates,
    shelf: RefCell<VecDeque<(String, Arc<dyn Ruleset>)>>,
}

impl Office {
    pub fn open(config: &Config) -> Result<Self> {
        Ok(Self {
            store: Store::open(&config.state)?,
            templates: Templates::load(config.templates.as_deref()),
            config: config.clone(),
            shelf: RefCell::default(),
        })
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn find(&self, name: &str) -> Result<GameId> {
        if let Some(id) = self.store.game_named(name)? {
            return Ok(id);
        }
        let games = self.store.games()?;
        demand!(!games.is_empty(), "No game '{name}'. There is none yet: make one with `turnpost game new`.");
        Err(refusal(words::unknown("game", name, games.iter().map(|(_, name)| name.as_str()))))
    }

    /// Writes to the installation's GMs about something that belongs to no one game.
    pub fn tell_gm(&self, notice: Notice, now: Time) -> Result<()> {
        self.transact(now, || {
            let mut tray = Tray::new(self, now);
            tray.tell_gm(&notice)?;
            Ok((tray.batch, ()))
        })
    }

    /// A stored picture, drawn if it has not been yet.
    pub fn png(&self, id: &str) -> Result<Vec<u8>> {
        match self.store.png(id)? {
            Some(png) => Ok(png),
            None => self.store.picture::<Picture>(id)?.context("The picture is not in the database")?.png(),
        }
    }

    fn rules(&self, hash: &str) -> Result<Arc<dyn Ruleset>> {
        let mut shelf = self.shelf.borrow_mut();
        if let Some((_, rules)) = shelf.iter().find(|(known, _)| known == hash) {
            return Ok(rules.clone());
        }
        let rules = self.store.rulebook(hash)?.open().map_err(Error::msg)?;
        shelf.truncate(SHELF - 1);
        shelf.push_front((hash.into(), rules.clone()));
        Ok(rules)
    }

    /// Does the work with no lock held, and does it afresh if someone else got in first.
    fn transact<T>(&self, now: Time, mut work: impl FnMut() -> Result<(Batch, T)>) -> Result<T> {
        const MOST_TRIES: u32 = 200;
        for _ in 0..MOST_TRIES {
            let (batch, result) = work()?;
            if self.store.commit(&batch, now)? == Commit::Done {
                return Ok(result);
            }
        }
        anyhow::bail!("The game keeps being changed by another process. Try again.")
    }

    /// A game to be read and not changed.
    fn look(&self, id: GameId) -> Result<Sitting<'_>> {
        Sitting::open(self, id, Time::UNIX_EPOCH)
    }

    fn sit<T>(&self, id: GameId, now: Time, mut business: impl FnMut(&mut Sitting) -> Result<T>) -> Result<T> {
        self.transact(now, || {
            let mut sitting = Sitting::open(self, id, now)?;
            let result = business(&mut sitting)?;
            Ok((sitting.rise()?, result))
        })
    }
}
