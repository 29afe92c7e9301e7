//! The doors: mail, forum, paste, shell and web. Each finds an `Actor` and a `Request`, calls the centre, and answers.
//!
//! A message passes two tables of checks, before and after its game is known. The first check to rule settles it.

mod answer;
mod checks;
mod confirm;
mod echo;
mod facts;
mod forget_me;
mod forum;
mod handling;
mod late;
mod message;
mod paste;
mod revision;
mod route;
mod screen;
mod sender;
mod shell;
mod strangers;
mod thread;
mod trouble;
mod web;

use anyhow::Result;

use super::{Office, Sitting, Tray};
use crate::letter::{Address, Incoming};
use crate::store::{Arrival, Batch, GameId, InboxId, InboxStatus, Settlement, Time};
use message::{Message, Source};
pub use paste::Pasted;
use route::Route;
use screen::Screened;
pub(super) use web::order_box;
pub use web::{Answer, Deed, Intent, OrderBox, one_line, typed};

/// What became of a whole message, and why, for `turnpost inbox`.
struct Settled(InboxStatus, String);

fn settled(status: InboxStatus, why: impl Into<String>) -> Result<Settled> {
    Ok(Settled(status, why.into()))
}

impl Office {
    /// Screens a stored message, acts on it and queues its answer, all in one commit.
    pub fn take(&self, id: InboxId, letter: &Incoming, now: Time) -> Result<()> {
        self.take_with(id, now, |arrival| self.consider(&Message::new(self, Source::Inbox(id), arrival, letter)?, now))
    }

    /// The game that [`Self::take`] would give the message to. No GM's code runs.
    pub fn game_of_mail(&self, id: InboxId, letter: &Incoming) -> Result<Option<GameId>> {
        let (Some(arrival), Some(from)) = (self.store.untaken(id)?, &letter.from) else { return Ok(None) };
        let route = route::find(self, &Message::new(self, Source::Inbox(id), arrival, letter)?, from)?;
        Ok(if let Route::Game(game, _) = route { Some(game) } else { None })
    }

    fn take_with(&self, id: InboxId, now: Time, consider: impl Fn(Arrival) -> Result<Batch>) -> Result<()> {
        let settled = self.transact(now, || {
            let batch = match self.store.untaken(id)? {
                Some(arrival) => consider(arrival)?,
                None => Batch::default(),
            };
            let settled = batch.settlement.clone();
            Ok((batch, settled))
        })?;
        if let Some(Settlement { fate, why, sender, .. }) = settled {
            tracing::info!(from = sender.as_ref().map(Address::as_str), "message {}, {why}", fate.as_str());
        }
        Ok(())
    }

    fn consider(&self, message: &Message, now: Time) -> Result<Batch> {
        let mut tray = Tray::new(self, now);
        let from = match screen::screen(&screen::Facts::of(self, message)) {
            Screened::From(from) => from,
            Screened::Bounce => return trouble::bounce(self, message, now),
            Screened::Dropped(check, why) => {
                return message.settle(self, tray.batch, check, Settled(InboxStatus::Dropped, why.into()));
            }
        };
        if forget_me::is_asked(self, message, from)? {
            let settled = forget_me::pass_on(message, &mut tray, from)?;
            return message.settle(self, tray.batch, "forget me", settled);
        }
        match route::find(self, message, from)? {
            Route::Game(game, doubt) => handling::handle(Sitting::open(self, game, now)?, message, from, doubt),
            Route::Unclear(_) if web::is_link_asked_for(self, message, from)? => {
                let settled = web::send_link(&mut tray, message, from)?;
                message.settle(self, tray.batch, "no game", settled)
            }
            Route::Unclear(games) => {
                let settled = strangers::answer_with_no_game(message, &mut tray, from, &games)?;
                message.settle(self, tray.batch, "no game", settled)
            }
        }
    }
}
