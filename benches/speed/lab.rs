//! The tests' Dovecot and Exim, with what a benchmark needs beyond a test: to send without waiting, and in bulk.

use std::fs;

use anyhow::Result;
use lettre::address::Envelope;
use lettre::{SmtpTransport, Transport};

use crate::club::Player;
use crate::support;

pub struct Lab {
    pub servers: support::Lab,
    port: u16,
}

impl Lab {
    pub fn start() -> Result<Self> {
        let servers = support::Lab::start();
        Ok(Self { port: servers.variable("SMTP_PORT").parse()?, servers })
    }

    pub fn tables(&self) -> String {
        self.servers.tables()
    }

    /// Returns when the server has accepted it.
    pub fn send(&self, player: Player, to: &str) -> Result<()> {
        self.send_all(&[player], to)
    }

    /// Exim would hold an eleventh mail on one connection, and is slow to close each.
    pub fn send_all(&self, players: &[Player], to: &str) -> Result<()> {
        for players in players.chunks(10) {
            let exim = SmtpTransport::builder_dangerous("127.0.0.1").port(self.port).build();
            for player in players {
                let envelope =
                    Envelope::new(Some(player.address().parse()?), vec![format!("{to}@example.org").parse()?])?;
                exim.send_raw(&envelope, player.reply(to).as_bytes())?;
            }
        }
        Ok(())
    }

    /// Puts junk straight into the game's inbox, once that has been opened.
    pub fn plant_junk(&self, count: usize) -> Result<()> {
        let inbox = self.servers.maildir("turns");
        for number in 0..count {
            let name = format!("{number}.junk");
            let junk = format!("From: seller{number}@example.net\nMessage-ID: <{name}@example.net>\n\nBuy now!\n");
            fs::write(inbox.join("tmp").join(&name), junk)?;
            fs::rename(inbox.join("tmp").join(&name), inbox.join("new").join(&name))?;
        }
        Ok(())
    }

    pub fn mails_for(&self, player: Player) -> usize {
        fs::read_dir(self.servers.maildir(&player.address()).join("new")).map_or(0, Iterator::count)
    }
}
