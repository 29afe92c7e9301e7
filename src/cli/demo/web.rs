//! `turnpost demo --web`: the daemon serves the page, and bots play every seat but the user's.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use chrono::Utc;

use super::{Demo, NAME, address};
use crate::cli::output::say;
use crate::daemon;
use crate::engine::Seat;
use crate::office::{Deed, Directive};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// A step that has not run this long after everyone has answered would wait for its deadline.
const TIME_TO_RUN: Duration = Duration::from_secs(3);

/// For the configuration, with a port that is free.
pub fn table() -> Result<String> {
    let free = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr());
    Ok(format!("\n[web]\nlisten = \"{}\"\n", free.context("Cannot find a free port")?))
}

impl Demo {
    pub(super) fn play_on_the_web(mut self) -> Result<()> {
        let config = self.config.clone();
        let link = self.office.sign_in_link(&address(&self.first)?, Utc::now())?;
        daemon::run(&config, || {
            let serving = crate::web::open(&config)?;
            say!(
                "You play {}. Open this link, and press Ctrl-C here when you have had enough:\n\n{link}\n",
                self.first
            );
            let file = config.folder.join("turnpost.toml");
            say!("To see it as the GM: turnpost --config {} web link gm@example.org", file.display());
            std::thread::spawn(move || self.keep_playing());
            Ok(serving)
        })
    }

    fn keep_playing(&mut self) {
        let mut answered = (0, Instant::now());
        loop {
            if let Err(error) = self.look(&mut answered) {
                say!("The bots have met trouble, and will try again: {error:#}");
                std::thread::sleep(TIME_TO_RUN);
            }
            std::thread::sleep(BETWEEN_LOOKS);
        }
    }

    /// `answered` is the step that the bots last answered, and when anyone was last waited for.
    fn look(&mut self, answered: &mut (u32, Instant)) -> Result<()> {
        let game = self.office.summary(self.game, &crate::office::Actor::Shell)?;
        if game.status != "running" {
            return Ok(());
        }
        if answered.0 != game.step {
            *answered = (game.step, Instant::now());
            let bots: Vec<Seat> = game.awaiting.into_iter().filter(|seat| *seat != self.first).collect();
            return bots.iter().try_for_each(|seat| self.let_bot_save(seat));
        }
        let user = self.office.visit(NAME, Some(&address(&self.first)?), Utc::now())?;
        if user.is_some_and(|user| user.is_waited_for()) {
            answered.1 = Instant::now();
        } else if answered.1.elapsed() > TIME_TO_RUN {
            self.office.direct(self.game, &Directive::Resolve, Some(game.step), Utc::now())?;
        }
        Ok(())
    }

    fn let_bot_save(&mut self, seat: &Seat) -> Result<()> {
        let orders = self.office.bot(self.game, seat, &mut self.rng)?.join("\n");
        let visit = self.office.visit(NAME, Some(&address(seat)?), Utc::now())?.context("The game has gone.")?;
        // In a game of free text a command counts only above the text.
        visit
            .act(&Deed::Commands(["ready", ""].into_iter().chain(orders.lines()).map(String::from).collect()))
            .map(drop)
    }
}
