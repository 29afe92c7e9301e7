//! The tests' Dovecot and Exim.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use lettre::address::Envelope;
use lettre::{SmtpTransport, Transport};
use tempfile::TempDir;

use crate::club::{Player, output};

pub struct Lab {
    folder: TempDir,
    pub variables: BTreeMap<String, String>,
    port: u16,
}

fn maillab(verb: &str, folder: &Path) -> Result<String> {
    let mut command = Command::new("bash");
    command.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/maillab"), verb]).arg(folder);
    output(command)
}

impl Lab {
    pub fn start() -> Result<Self> {
        let folder = TempDir::with_prefix_in("turnpost-lab", "/tmp")?;
        maillab("up", folder.path())?;
        let text = fs::read_to_string(folder.path().join("env"))?;
        let pairs = text.lines().filter_map(|line| line.split_once('='));
        let variables: BTreeMap<String, String> = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        let port = variables["SMTP_PORT"].parse()?;
        Ok(Self { folder, variables, port })
    }

    /// IMAP over TLS and SMTP over STARTTLS, as configuration.
    pub fn tables(&self) -> String {
        let login =
            format!("host='localhost'\nusername='turns'\npassword='secret'\nca_file='{}'", self.variables["CA_FILE"]);
        let (imap, smtp) = (&self.variables["IMAPS_PORT"], &self.variables["SUBMISSION_PORT"]);
        format!("[imap]\n{login}\nport={imap}\n[smtp]\n{login}\nport={smtp}\nsecurity='starttls'\n")
    }

    /// Returns when the server has accepted it.
    pub fn send(&self, player: Player, to: &str) -> Result<()> {
        let envelope = Envelope::new(Some(player.address().parse()?), vec![format!("{to}@example.org").parse()?])?;
        // Each player has a connection of their own. Exim would hold an eleventh mail on a shared one.
        let exim = SmtpTransport::builder_dangerous("127.0.0.1").port(self.port).build();
        exim.send_raw(&envelope, player.reply(to).as_bytes())?;
        Ok(())
    }

    /// Puts junk straight into the game's inbox, once that has been opened.
    pub fn plant_junk(&self, count: usize) -> Result<()> {
        let inbox = self.folder.path().join("lab/mail/turns");
        for number in 0..count {
            let name = format!("{number}.junk");
            let junk = format!("From: seller{number}@example.net\nMessage-ID: <{name}@example.net>\n\nBuy now!\n");
            fs::write(inbox.join("tmp").join(&name), junk)?;
            fs::rename(inbox.join("tmp").join(&name), inbox.join("new").join(&name))?;
        }
        Ok(())
    }

    pub fn mails_for(&self, player: Player) -> usize {
        let maildir = self.folder.path().join("lab/mail").join(player.address().trim_end_matches("@example.org"));
        fs::read_dir(maildir.join("new")).map_or(0, Iterator::count)
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        let _ = maillab("down", self.folder.path());
    }
}
