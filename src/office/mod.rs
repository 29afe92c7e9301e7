//! What the product does. A door proves who wrote and parses once, the centre decides, and the door words the outcome.

mod actor;
mod archive;
mod asides;
mod caps;
mod centre;
mod clock;
mod correspondence;
mod door;
mod ending;
mod files;
mod floor;
mod forgetting;
mod forum;
mod founding;
mod holds;
mod hosting;
mod lookups;
mod mailing;
mod orders;
mod other_installation;
mod outcome;
mod paper;
mod partners;
mod periods;
mod plans;
mod reads;
mod record;
mod refusal;
mod request;
mod restoration;
mod seating;
mod sides;
mod sign_in;
mod sitting;
#[cfg(test)]
mod tests;
mod transfer;
mod tray;
mod turn;
mod vacancies;
mod visit;
mod webhook;
mod wording;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

pub use actor::Actor;
pub use clock::Watch;
pub use door::{Answer, Deed, Intent, OrderBox, Pasted, one_line, typed};
pub use files::{Collected, Page, Sent};
pub use founding::Founding;
pub use hosting::Guest;
pub use hosting::lock::is_engine_running;
pub use paper::Paper;
pub use periods::Tense;
pub use record::Period;
use refusal::{Decided, Refusal, Stop, demand};
pub use request::Directive;
pub use sign_in::{LINKS_LIFE, SESSIONS_LIFE};
use sitting::Sitting;
use tray::Tray;
pub use visit::{Visit, headline};

use crate::config::Config;
use crate::engine::{Ruleset, words};
use crate::render::{Notice, Picture, Templates};
use crate::store::{Batch, Commit, GameId, Store, Time};

/// Is told, as a long job goes on, how much is done of how much.
pub type Meter<'a> = &'a dyn Fn(usize, usize);

/// Opened rulebooks that are kept at hand. Games with the same rules share one.
const SHELF: usize = 16;

pub struct Office {
    config: Config,
    store: Store,
    templates: Templates,
    shelf: RefCell<VecDeque<(String, Arc<dyn Ruleset>)>>,
    host: hosting::Host,
    /// A clock is at hand to run the steps that this office freezes.
    has_clock: bool,
}

impl Office {
    pub fn open(config: &Config) -> Result<Self> {
        let office = Self {
            store: Store::open(&config.state)?,
            templates: Templates::load(config.templates.as_deref()),
            config: config.clone(),
            shelf: RefCell::default(),
            host: hosting::Host::new(&config.state),
            has_clock: false,
        };
        office.announce_restoration(office.store.restored_at()?)?;
        Ok(office)
    }

    /// For a caller that goes on to [`Self::run_frozen`].
    pub fn with_clock(self) -> Self {
        Self { has_clock: true, ..self }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn find(&self, name: &str) -> Result<GameId> {
        if let Some(id) = self.store.game_named(name)? {
            return Ok(id);
        }
        let games = self.store.games()?;
        demand!(!games.is_empty(), Refusal::NoGames(name.into()));
        Err(Refusal::Misread(words::unknown("game", name, games.iter().map(|(_, name)| name.as_str()))).into())
    }

    /// Writes to the installation's GMs about something that belongs to no one game.
    pub fn tell_gm(&self, notice: Notice, now: Time) -> Result<()> {
        self.transact(now, || {
            let mut tray = Tray::new(self, now);
            tray.tell_gm(&notice)?;
            Ok((tray.batch, ()))
        })
    }

    pub fn picture(&self, id: &str) -> Result<Picture> {
        self.store.picture(id)?.context("The picture is not in the database")
    }

    pub fn png(&self, id: &str) -> Result<Vec<u8>> {
        self.picture(id)?.png()
    }

    /// A game's record alone, for which none of its rules need run.
    fn record(&self, game: GameId) -> Result<record::Game> {
        serde_json::from_str(&self.store.game(game)?.record).context("The game's record is damaged")
    }

    fn rules(&self, hash: &str) -> Result<Arc<dyn Ruleset>> {
        let mut shelf = self.shelf.borrow_mut();
        if let Some((_, rules)) = shelf.iter().find(|(known, _)| known == hash) {
            return Ok(rules.clone());
        }
        let rules = self.store.rulebook(hash)?.open_at(&self.host.depot).map_err(Error::msg)?;
        shelf.truncate(SHELF - 1);
        shelf.push_front((hash.into(), rules.clone()));
        Ok(rules)
    }

    /// Does the work with no lock held, and does it afresh if someone else got in first.
    fn transact<T>(&self, now: Time, mut work: impl FnMut() -> Result<(Batch, T)>) -> Result<T> {
        const MOST_TRIES: u32 = 200;
        let _errand = self.host.errand();
        for _ in 0..MOST_TRIES {
            let (batch, result) = work()?;
            if self.store.commit(&batch, now)? == Commit::Done {
                return Ok(result);
            }
        }
        anyhow::bail!("The game keeps being changed by another process. Try again.")
    }

    /// A game to be read and not changed.
    fn read(&self, id: GameId) -> Result<Sitting<'_>> {
        Sitting::open(self, id, Time::UNIX_EPOCH)
    }

    /// Loads a game, lets the business change it, and commits.
    fn change<T>(&self, id: GameId, now: Time, mut business: impl FnMut(&mut Sitting) -> Result<T>) -> Result<T> {
        self.transact(now, || {
            let mut sitting = Sitting::open(self, id, now)?;
            let result = business(&mut sitting)?;
            Ok((sitting.into_batch()?, result))
        })
    }
}
