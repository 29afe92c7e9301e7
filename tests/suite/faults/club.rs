//! The installation under test: three games among four people, on a lab that it reaches through proxies.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use super::proxy::Proxy;
use crate::support::process::{self, Output};
use crate::support::{Lab, address};

pub const PEOPLE: [&str; 4] = ["red", "blue", "green", "gold"];

/// Each seat has its player's name.
pub const GAMES: [(&str, [&str; 3]); 3] =
    [("north", ["red", "blue", "green"]), ("east", ["blue", "green", "gold"]), ("south", ["green", "gold", "red"])];

pub const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/faults/ledger");

/// Unlike an `Installation`, it can be shared between threads.
pub struct Club {
    pub imap: Proxy,
    pub smtp: Proxy,
    pub lab: Lab,
    folder: TempDir,
}

impl Club {
    pub fn found() -> Self {
        let lab = Lab::start();
        let proxy = |port| Proxy::to(lab.variable(port).parse().unwrap());
        let club = Self { imap: proxy("IMAP_PORT"), smtp: proxy("SMTP_PORT"), lab, folder: TempDir::new().unwrap() };
        club.configure();
        for (game, seats) in GAMES {
            club.ok(&format!("game new {game} --rules '{RULES}' --schedule manual"));
            for seat in seats {
                club.ok(&format!("player add {game} {seat} {}", address(seat)));
            }
            club.ok(&format!("game start {game}"));
        }
        club
    }

    fn configure(&self) {
        let (imap, smtp) = (self.imap.port, self.smtp.port);
        let config = format!(
            "address = 'turns@example.org'\ngm = ['gm@example.org']\nstate = '../state'\n\
             [imap]\nhost = '127.0.0.1'\nport = {imap}\nsecurity = 'none'\nusername = 'turns'\npassword = 'secret'\n\
             timeout = '10s'\n\
             [smtp]\nhost = '127.0.0.1'\nport = {smtp}\nsecurity = 'none'\ntimeout = '10s'\n\
             [limits]\nreplies_per_hour = 100000\n"
        );
        fs::create_dir(self.folder().join("config")).unwrap();
        fs::write(self.folder().join("config/turnpost.toml"), config).unwrap();
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn run(&self, line: &str) -> Output {
        process::output(process::command(self.folder(), line), b"")
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.code, 0, "turnpost {line}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    /// What `inbox --all` lists from players, as against bounces and spam.
    pub fn letters_in(&self) -> Vec<Value> {
        let mut inbox = self.list("inbox --all --json");
        inbox.retain(|mail| PEOPLE.iter().any(|person| mail["from"] == address(person)));
        inbox
    }

    /// What a command that prints a JSON array lists.
    #[track_caller]
    pub fn list(&self, line: &str) -> Vec<Value> {
        serde_json::from_str(&self.ok(line)).unwrap()
    }
}
