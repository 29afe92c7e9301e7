//! What `init` must know: from its options and, on a terminal, from the GM.

use anyhow::Result;
use clap::ValueEnum;
use dialoguer::{Input, Password};

use super::provider::{Provider, Server, Setting};
use crate::cli::output::say;
use crate::letter::Address;

const OTHER: &str = "other";
const STANDARD_PORTS: [u16; 5] = [25, 143, 465, 587, 993];

#[derive(Clone, Default)]
pub struct Answers {
    pub address: Option<Address>,
    pub gm: Option<Address>,
    pub servers: Option<Servers>,
    /// Empty until it is given.
    pub password: String,
}

#[derive(Clone)]
pub enum Servers {
    Of(Provider),
    Named { imap: Server, smtp: Server, username: String },
}

impl Servers {
    pub fn take_password(&self) -> bool {
        !matches!(self, Self::Of(provider) if !provider.takes_password())
    }

    pub fn settings(&self, address: &str) -> Vec<Setting> {
        match self {
            Self::Of(provider) => provider.settings(address),
            Self::Named { imap, smtp, username } => {
                let login = [("username", &**username), ("password_file", "password")];
                [imap.settings("imap", &login), smtp.settings("smtp", &login)].concat()
            }
        }
    }
}

impl Answers {
    /// Asks for what the options left out. `earlier` has the answers that Enter gives again.
    pub fn completed(&self, earlier: &Self) -> Result<Self> {
        let Some(address) = self.address.clone().map_or_else(|| ask_mailbox(earlier), |it| Ok(Some(it)))? else {
            return Ok(self.clone());
        };
        let gm = match &self.gm {
            Some(gm) => gm.clone(),
            None => ask("Your own address", earlier.gm.as_ref().map(Address::as_str), str::parse)?,
        };
        let servers = self.servers.clone().map_or_else(|| ask_servers(&address, earlier.servers.as_ref()), Ok)?;
        let password = if servers.take_password() { ask_password(&earlier.password)? } else { String::new() };
        Ok(Self { address: Some(address), gm: Some(gm), servers: Some(servers), password })
    }
}

/// Asks until `read` takes the answer.
fn ask<T>(question: &str, usual: Option<&str>, read: impl Fn(&str) -> Result<T, String>) -> Result<T> {
    loop {
        let input = Input::<String>::new().with_prompt(question).allow_empty(true);
        let input = usual.into_iter().fold(input, |input, usual| input.default(usual.into()));
        match read(input.interact_text()?.trim()) {
            Ok(answer) => return Ok(answer),
            Err(why) => say!("{why}"),
        }
    }
}

pub fn agrees(question: &str, usually: bool) -> Result<bool> {
    ask(question, Some(if usually { "yes" } else { "no" }), |answer| match &*answer.to_lowercase() {
        "y" | "yes" => Ok(true),
        "n" | "no" => Ok(false),
        _ => Err("Answer yes or no.".into()),
    })
}

fn ask_mailbox(earlier: &Answers) -> Result<Option<Address>> {
    if earlier.address.is_none() {
        say!("Turnpost needs a mailbox that does nothing else. To try it with none, just press Enter.");
    }
    let read = |answer: &str| (!answer.is_empty()).then(|| answer.parse()).transpose();
    ask("The game's address", earlier.address.as_ref().map(Address::as_str), read)
}

fn ask_servers(address: &Address, earlier: Option<&Servers>) -> Result<Servers> {
    let name = |provider: &Provider| provider.to_possible_value().map(|value| value.get_name().to_owned());
    let names: Vec<String> = Provider::value_variants().iter().filter_map(name).collect();
    let choices = format!("{} or {OTHER}", names.join(", "));
    let likely = match earlier {
        Some(Servers::Of(provider)) => Some(*provider),
        _ => Provider::of_domain(address.domain()),
    };
    let read = |answer: &str| match answer.eq_ignore_ascii_case(OTHER) {
        true => Ok(None),
        false => Provider::from_str(answer, true).map(Some).map_err(|_| format!("Answer {choices}.")),
    };
    let likely = likely.as_ref().and_then(name).unwrap_or(OTHER.into());
    if let Some(provider) = ask(&format!("Its provider ({choices})"), Some(&likely), read)? {
        return Ok(Servers::Of(provider));
    }
    let (imap, smtp, username) = match earlier.cloned() {
        Some(Servers::Named { imap, smtp, username }) => (imap, smtp, username),
        _ => {
            let guess = |name: &str, port| Server::at(&format!("{name}.{}", address.domain()), port);
            (guess("imap", 993), guess("smtp", 465), address.as_str().into())
        }
    };
    Ok(Servers::Named {
        imap: ask_server("IMAP", &imap)?,
        smtp: ask_server("SMTP", &smtp)?,
        username: ask("The name to log in with", Some(&username), |answer| Ok(answer.into()))?,
    })
}

fn ask_server(protocol: &str, usual: &Server) -> Result<Server> {
    let read = |answer: &str| {
        let (host, port) =
            answer.rsplit_once(':').map_or((answer, Ok(usual.port)), |(host, port)| (host, port.parse()));
        let is_host = !host.is_empty() && !host.contains(['/', ' ', '@']);
        let port = port.ok().filter(|_| is_host).ok_or("Give the server's name, and its port after a colon.")?;
        Ok(Server::at(host, port))
    };
    let mut server = ask(&format!("Its {protocol} server"), Some(&format!("{}:{}", usual.host, usual.port)), read)?;
    if !STANDARD_PORTS.contains(&server.port) {
        server.starts_plain = agrees(
            &format!("Does port {} use STARTTLS, and not TLS from the start?", server.port),
            usual.starts_plain,
        )?;
    }
    Ok(server)
}

fn ask_password(earlier: &str) -> Result<String> {
    let enter = if earlier.is_empty() { "leaves it for later" } else { "keeps it" };
    let question = format!("The mailbox's password, or app password (Enter {enter})");
    let password = Password::new().with_prompt(question).allow_empty_password(true).interact()?;
    Ok(if password.is_empty() { earlier.into() } else { password })
}
