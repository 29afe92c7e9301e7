//! Mail servers on loopback that do what Dovecot and Exim will not: take OAuth2 tokens, lack IDLE, and fail to order.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};

/// The only login that they accept.
pub const TOKEN: &str = "fresh-token";

/// As a fault's answer: none at all.
pub const SILENCE: &str = "(silence)";

#[derive(Default)]
pub struct State {
    /// IMAP's inbox, or what SMTP has been handed.
    pub messages: Vec<String>,
    /// IMAP's other folders.
    pub folders: BTreeMap<String, Vec<String>>,
    /// A command with the first text in it gets the second as its answer. An empty one drops the connection.
    /// `GREETING` stands for connecting, and SMTP's `END OF DATA` is followed by the mail.
    pub fault: Option<(&'static str, &'static str)>,
    /// A fetch of a message with the first text in it is given no body, and ends in the second.
    pub withheld: Option<(&'static str, &'static str)>,
    /// The answer to a command with this text in it is so long in coming.
    pub delay: Option<(&'static str, Duration)>,
    /// Further IMAP capabilities.
    pub offers: &'static str,
    /// Every command so far.
    pub heard: Vec<String>,
}

pub struct Mock {
    name: &'static str,
    port: u16,
    state: Arc<Mutex<State>>,
}

struct Talk {
    client: BufReader<TcpStream>,
    selected: String,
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
                let mut talk = Talk { client: BufReader::new(client), selected: String::new(), state: state.clone() };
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

impl State {
    pub fn count(&self, command: &str) -> usize {
        self.heard.iter().filter(|heard| heard.starts_with(command)).count()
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
        let mut state = self.state.lock().unwrap();
        state.heard.push(command.into());
        let fault = state.fault.filter(|(sign, _)| command.contains(sign));
        let delay = state.delay.filter(|(sign, _)| command.contains(sign));
        drop(state);
        std::thread::sleep(delay.map_or(Duration::ZERO, |(_, delay)| delay));
        fault.map(|(_, answer)| answer)
    }

    fn smtp(&mut self) -> Option<()> {
        self.say(self.fault("GREETING").unwrap_or("220 mock"))?;
        loop {
            let command = self.hear()?;
            let usual = match command.split(' ').collect::<Vec<_>>()[..] {
                ["EHLO", ..] => "250-mock\r\n250 AUTH XOAUTH2",
                ["AUTH", "XOAUTH2", login] if is_good(login) => "235 2.7.0 Accepted",
                ["AUTH", ..] => "535 5.7.8 Not accepted",
                ["DATA"] => "354 Go on",
                ["QUIT"] => "221 Goodbye",
                _ => "250 OK",
            };
            let answer = self.fault(&command).unwrap_or(usual);
            self.say(answer)?;
            if answer.starts_with("354") {
                self.take_mail()?;
            }
        }
    }

    fn take_mail(&mut self) -> Option<()> {
        let lines: Vec<_> = std::iter::from_fn(|| self.hear().filter(|line| line != ".")).collect();
        let mail = lines.join("\n");
        let answer = self.fault(&format!("END OF DATA\n{mail}")).unwrap_or("250 OK");
        if !answer.starts_with(['4', '5']) {
            self.state.lock().unwrap().messages.push(mail);
        }
        self.say(answer)
    }

    fn imap(&mut self) -> Option<()> {
        self.say(self.fault("GREETING").unwrap_or("* OK mock"))?;
        loop {
            let line = self.hear()?;
            let (tag, command) = line.split_once(' ')?;
            let verdict = match self.fault(command) {
                Some(answer) => answer,
                None => self.obey(command)?,
            };
            (!verdict.is_empty()).then_some(())?;
            self.say(&format!("{tag} {verdict}"))?;
        }
    }

    fn obey(&mut self, command: &str) -> Option<&'static str> {
        match command.split(' ').collect::<Vec<_>>()[..] {
            ["CAPABILITY"] => {
                let offers = self.state.lock().unwrap().offers;
                self.say(format!("* CAPABILITY IMAP4rev1 LOGINDISABLED AUTH=XOAUTH2 {offers}").trim_end())?;
            }
            ["AUTHENTICATE", "XOAUTH2"] => {
                self.say("+ ")?;
                return Some(if is_good(&self.hear()?) { "OK Welcome" } else { "NO Invalid token" });
            }
            ["ID", ..] => self.say("* ID NIL")?,
            ["LOGOUT"] => self.say("* BYE")?,
            ["LIST", ..] => {
                let names: Vec<_> = self.state.lock().unwrap().folders.keys().cloned().collect();
                for name in names.iter().map(String::as_str).chain(["INBOX"]) {
                    self.say(&format!("* LIST () \"/\" {name}"))?;
                }
            }
            ["SELECT", name] => {
                self.selected = name.trim_matches('"').into();
                self.say(&format!("* {} EXISTS\r\n* OK [UIDVALIDITY 7] Valid", self.folder().len()))?;
            }
            ["UID", "SEARCH", ..] => {
                let uids: String = (1..=self.folder().len()).map(|uid| format!(" {uid}")).collect();
                self.say(&format!("* SEARCH{uids}"))?;
            }
            ["UID", "FETCH", uids, ..] => return self.fetch(uids, command),
            _ => return Some("BAD Unknown command"),
        }
        Some("OK Done")
    }

    fn folder(&self) -> Vec<String> {
        let state = self.state.lock().unwrap();
        state.folders.get(&self.selected).unwrap_or(&state.messages).clone()
    }

    fn fetch(&mut self, uids: &str, command: &str) -> Option<&'static str> {
        let withheld = self.state.lock().unwrap().withheld;
        let date = chrono::Utc::now().format("%d-%b-%Y %T +0000");
        let mut verdict = "OK Done";
        for (uid, message) in (1..).zip(self.folder()) {
            let start = format!("* {uid} FETCH (UID {uid}");
            let is_wanted = uids.split(',').any(|wanted| wanted == uid.to_string());
            match withheld.filter(|(sign, _)| message.contains(sign) && command.contains("BODY.PEEK[]")) {
                _ if command.contains("SIZE") && (is_wanted || uids.ends_with('*')) => {
                    self.say(&format!("{start} RFC822.SIZE {} INTERNALDATE \"{date}\")", message.len()))?;
                }
                _ if !is_wanted => (),
                Some((_, answer)) => verdict = answer,
                None => self.say(&format!("{start} BODY[] {{{}}}\r\n{message})", message.len()))?,
            }
        }
        Some(verdict)
    }
}

fn is_good(login: &str) -> bool {
    login == BASE64_STANDARD.encode(format!("user=turns\x01auth=Bearer {TOKEN}\x01\x01"))
}
