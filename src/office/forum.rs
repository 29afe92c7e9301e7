//! Games that the daemon runs in a forum's thread.

use anyhow::Result;
use chrono::TimeDelta;

use super::{Office, Sitting, Watch, demand, refusal};
use crate::engine::Seat;
use crate::store::{GameId, Thread, Time};

impl Office {
    /// A game has none while its forum is not the configured one, and its forum seats are then pasted.
    pub fn thread(&self, game: GameId) -> Result<Option<Thread>> {
        self.config.forum.as_ref().map_or(Ok(None), |forum| self.store.thread(forum.site(), game))
    }

    pub fn live_threads(&self) -> Result<Vec<Thread>> {
        self.config.forum.as_ref().map_or(Ok(Vec::new()), |forum| self.store.live_threads(forum.site()))
    }

    pub fn link(&self, site: &str, game: GameId, number: u64, now: Time) -> Result<()> {
        let record = self.look(game)?.game;
        demand!(record.ended.is_none(), "{} is over.", record.name);
        if let Some(other) = self.live_threads()?.iter().find(|other| other.number == number && other.game != game) {
            return Err(refusal(format!("{} is played in that thread. Each game needs its own.", other.name)));
        }
        self.store.link_thread(site, game, number, now)
    }

    /// When a game's open step opened. Posts since then can still be edited.
    pub fn opened(&self, game: GameId) -> Result<Time> {
        Ok(self.look(game)?.game.turn.opened)
    }

    /// A game with a thread waits for the forum as it does for the mailbox.
    pub(super) fn with_forum(&self, game: GameId, mail: Watch) -> Result<Watch> {
        let Some(thread) = self.thread(game)? else { return Ok(mail) };
        // Times are in whole seconds, so a reading has seen all of only the second before its own.
        let drained = match mail.drained.map(|drained| drained.min(thread.read - TimeDelta::seconds(1))) {
            // The forum may have been read since the inbox was last emptied.
            Some(drained) if self.store.next_untaken(drained, &mail.elsewhere)?.is_none() => Some(drained),
            _ => None,
        };
        let outage = mail.outage.into_iter().chain(thread.outage).max_by_key(|(_, ended)| *ended);
        Ok(Watch { drained, outage, ..mail })
    }
}

impl Sitting<'_> {
    /// For the welcome of a seat that is played on the forum.
    pub fn forum_advice(&self, seat: &Seat) -> Vec<String> {
        if !self.has_thread || self.readers(seat).iter().all(|address| address.forum_name().is_none()) {
            return Vec::new();
        }
        let marked = if self.rules.is_verbatim() { " under a line that says only 'Orders'" } else { "" };
        vec![format!(
            "Send your orders here in private, or post them in the game's thread{marked}, where all can read them. \
             Until the deadline, editing a post changes its orders and deleting it withdraws them."
        )]
    }
}
