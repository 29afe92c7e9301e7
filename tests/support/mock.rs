//! Mail servers on loopback that do what Dovecot and Exim will not: take OAuth2 tokens, lack IDLE, and fail to order.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use base64::prelude::{BASE64_STANDARD, Engine};

/// The only login that they accept.
pub const TOKEN: &str = "fresh-token";

/// As a fault's answer: none at all.
pub const SILENCE: &str = "(silence)";

#[derive(Default)]
pub struct State {
    /// IMAP's inbox, or what SMTP has been handed.
    pub messages: Vec<String>,
    /// A command with the first text in it gets the second as its answer. An empty one drops the connection.
    pub fault: Option<(&'static str, &'static str)>,
}

pub struct Mock {
    name: &'static str,
    port: u16,
    state: Arc<Mutex<State>>,
}

struct Talk {
    client: BufReader<TcpStream>,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn imap() -> Self {
        Self::start("imap", Talk::imap)
    }

    pub fn smtp() -> Self {
        Self::start("smtp", Talk::smtp)
    }

    fn start(name: &'static str, serve: fn(&mut Talk) -> Option<()>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { name, port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let state = mock.state.clone();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut talk = Talk { client: BufReader::new(client), state: state.clone() };
                std::thread::spawn(move || serve(&mut talk));
            }
        });
        mock
    }

    /// As configuration. The token is read from the file `token` beside it.
    pub fn table(&self) -> String {
        format!(
            "[{}]\nhost = '127.0.0.1'\nport = {}\nsecurity = 'none'\nusername = 'turns'\nauth = 'xoauth2'\n\
             password_command = 'cat token'\n",
            self.name, self.port
        )
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl Talk {
    fn hear(&mut self) -> Option<String> {
        let mut line = String::new();
        (self.client.read_line(&mut line).ok()? > 0).then(|| line.trim_end().into())
    }

    fn say(&mut self, line: &str) -> Option<()> {
        (!line.is_empty()).then_some(())?;
        if line.ends_with(SILENCE) {
            return Some(());
        }
        self.client.get_mut().write_all(format!("{line}\r\n").as_bytes()).ok()
    }

    fn fault(&self, command: &str) -> Option<&'static str> {
        let state = self.state.lock().unwrap();
        let (_, answer) = state.fault.filter(|(sign, _)| command.contains(sign))?;
        Some(answer)
    }

    fn smtp(&mut self) -> Option<()> {
        self.say("220 mock")?;
        loop {
            let mut command = self.hear()?;
            if command == "DATA" {
                self.say("354 Go on")?;
                let lines: Vec<_> = std::iter::from_fn(|| self.hear().filter(|line| line != ".")).collect();
                self.state.lock().unwrap().messages.push(lines.join("\n"));
                command = "END OF DATA".into();
            }
            let usual = match command.split(' ').collect::<Vec<_>>()[..] {
                ["EHLO", ..] => "250-mock\r\n250 AUTH XOAUTH2",
                ["AUTH", "XOAUTH2", login] if is_good(login) => "235 2.7.0 Accepted",
                ["AUTH", ..] => "535 5.7.8 Not accepted",
                _ => "250 OK",
            };
            self.say(self.fault(&command).unwrap_or(usual))?;
        }
    }

    fn imap(&mut self) -> Option<()> {
        self.say("* OK mock")?;
        loop {
            let line = self.hear()?;
            let (tag, command) = line.split_once(' ')?;
            let verdict = match self.fault(command) {
                Some("") => return None,
                Some(answer) => answer,
                None => self.obey(command)?,
            };
            self.say(&format!("{tag} {verdict}"))?;
        }
    }

    fn obey(&mut self, command: &str) -> Option<&'static str> {
        let messages = self.state.lock().unwrap().messages.clone();
        match command.split(' ').collect::<Vec<_>>()[..] {
            ["CAPABILITY"] => self.say("* CAPABILITY IMAP4rev1 LOGINDISABLED AUTH=XOAUTH2")?,
            ["AUTHENTICATE", "XOAUTH2"] => {
                self.say("+ ")?;
                return Some(if is_good(&self.hear()?) { "OK Welcome" } else { "NO Invalid token" });
            }
            ["LIST", ..] => self.say("* LIST () \"/\" INBOX")?,
            ["SELECT", _] => self.say(&format!("* {} EXISTS\r\n* OK [UIDVALIDITY 7] Valid", messages.len()))?,
            ["UID", "FETCH", uids, ..] => {
                let date = chrono::Utc::now().format("%d-%b-%Y %T +0000");
                for (uid, message) in (1..).zip(&messages) {
                    let (start, size) = (format!("* {uid} FETCH (UID {uid}"), message.len());
                    if uids.ends_with('*') {
                        self.say(&format!("{start} RFC822.SIZE {size} INTERNALDATE \"{date}\")"))?;
                    } else if uids.split(',').any(|wanted| wanted == uid.to_string()) {
                        self.say(&format!("{start} BODY[] {{{size}}}\r\n{message})"))?;
                    }
                }
            }
            _ => return Some("BAD Unknown command"),
        }
        Some("OK Done")
    }
}

fn is_good(login: &str) -> bool {
    login == BASE64_STANDARD.encode(format!("user=turns\x01auth=Bearer {TOKEN}\x01\x01"))
}
