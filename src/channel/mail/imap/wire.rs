//! One IMAP connection.
//!
//! async-imap only parses here. Its own commands take a refusal or a dropped connection for a short success, and
//! give the server's words only inside a debugging string.

use std::fmt::Debug;
use std::io::ErrorKind;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use async_imap::Client;
use async_imap::imap_proto::{Capability, MailboxDatum, Outcome, Response, ResponseCode, Status};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};

use crate::channel::mail::net::{self, within};

const PATIENCE_TO_LEAVE: Duration = Duration::from_secs(2);

pub trait Stream: AsyncRead + AsyncWrite + Debug + Send + Sync + Unpin {}
impl<T: AsyncRead + AsyncWrite + Debug + Send + Sync + Unpin> Stream for T {}

/// A NO or a BAD. After any other error the connection is of no more use.
#[derive(Debug, thiserror::Error)]
#[error("the server refused: {0}")]
pub struct Refused(pub String);

/// A BYE.
#[derive(Debug, thiserror::Error)]
#[error("the server hung up: {0}")]
pub struct HungUp(String);

pub struct Wire {
    client: Client<Box<dyn Stream>>,
    patience: Duration,
    /// The latest command's number, which makes its tag.
    commands: u64,
    idling: bool,
    /// Capabilities and login mechanisms, in upper case.
    offers: Vec<String>,
    pub selected: Option<String>,
    /// The server has announced mail. It does that once, in the midst of any command, and not again in IDLE.
    pub stirred: bool,
}

pub enum Greeting {
    Open,
    LoggedIn,
    Closed(String),
}

enum Answer {
    Done,
    GoOn,
    Other,
}

impl Wire {
    pub fn new(stream: Box<dyn Stream>, patience: Duration) -> Self {
        let client = Client::new(stream);
        Self { client, patience, commands: 0, idling: false, offers: Vec::new(), selected: None, stirred: false }
    }

    /// Whatever the server sent ahead is dropped, as STARTTLS requires.
    pub fn into_stream(self) -> Box<dyn Stream> {
        self.client.into_inner()
    }

    pub async fn greeting(&mut self) -> Result<Greeting> {
        let greeting = within(self.patience, async { anyhow::Ok(self.client.read_response().await) }).await?;
        match greeting.ok().flatten().as_ref().map(|greeting| greeting.parsed()) {
            Some(Response::Data { status: Status::Ok, .. }) => Ok(Greeting::Open),
            Some(Response::Data { status: Status::PreAuth, .. }) => Ok(Greeting::LoggedIn),
            Some(Response::Data { outcome, .. }) => Ok(Greeting::Closed(words(outcome))),
            _ => bail!("it did not greet us as an IMAP server would"),
        }
    }

    /// What a server offers changes with STARTTLS and with the login.
    pub async fn ask_offers(&mut self) -> Result<()> {
        let mut offers = Vec::new();
        self.command("CAPABILITY", |said| offers.extend(capabilities(said))).await?;
        self.offers = offers;
        Ok(())
    }

    pub fn offers(&self, name: &str) -> bool {
        self.offers.iter().any(|offer| offer == name)
    }

    /// Runs a command, shows `each` every answer, and succeeds only if the server says that it did.
    pub async fn command(&mut self, line: &str, each: impl FnMut(&Response)) -> Result<()> {
        self.download(line, 0, each).await
    }

    /// The same, with time for an answer of this many bytes.
    pub async fn download(&mut self, line: &str, bytes: u64, mut each: impl FnMut(&Response)) -> Result<()> {
        self.begin(line).await?;
        let patience = self.patience + net::time_to_carry(bytes);
        while !matches!(within(patience, self.read(&mut each)).await?, Answer::Done) {}
        Ok(())
    }

    /// Gives the next of `replies` whenever the server asks for more. A further request is its report of an error,
    /// which wants an empty line.
    pub async fn converse(&mut self, line: &str, replies: Vec<String>) -> Result<()> {
        self.begin(line).await?;
        let mut replies = replies.into_iter().chain([String::new()]);
        loop {
            match within(self.patience, self.read(&mut |_| ())).await? {
                Answer::Done => return Ok(()),
                Answer::GoOn => self.write(&replies.next().context("the server keeps asking for more")?).await?,
                Answer::Other => (),
            }
        }
    }

    /// Asks to be told of new mail, until the next command. A server that will not is left to polling.
    pub async fn idle(&mut self) -> Result<()> {
        if self.idling || self.selected.is_none() || !self.offers("IDLE") {
            return Ok(());
        }
        self.begin("IDLE").await?;
        loop {
            match within(self.patience, self.read(&mut |_| ())).await {
                Ok(Answer::Other) => continue,
                Ok(Answer::GoOn) => self.idling = true,
                Err(error) if !error.is::<Refused>() => return Err(error),
                Ok(Answer::Done) | Err(_) => self.offers.retain(|offer| offer != "IDLE"),
            }
            return Ok(());
        }
    }

    /// Returns once there is new mail, and may be dropped before then. If the server ends IDLE, the next sweep renews it.
    pub async fn listen(&mut self) -> Result<()> {
        while !self.stirred {
            if matches!(self.read(&mut |_| ()).await?, Answer::Done) {
                self.idling = false;
            }
        }
        Ok(())
    }

    pub async fn log_out(mut self) {
        // Nothing hangs on how the server takes its leave.
        let _ = tokio::time::timeout(PATIENCE_TO_LEAVE, self.command("LOGOUT", |_| ())).await;
    }

    async fn begin(&mut self, line: &str) -> Result<()> {
        if std::mem::take(&mut self.idling) {
            self.write("DONE").await?;
            while !matches!(within(self.patience, self.read(&mut |_| ())).await?, Answer::Done) {}
        }
        self.commands += 1;
        self.write(&format!("A{} {line}", self.commands)).await
    }

    async fn write(&mut self, line: &str) -> Result<()> {
        let stream = self.client.get_mut();
        let writing = async {
            stream.write_all(format!("{line}\r\n").as_bytes()).await?;
            stream.flush().await
        };
        within(self.patience, writing).await
    }

    async fn read(&mut self, each: &mut impl FnMut(&Response)) -> Result<Answer> {
        let response = self.client.read_response().await.map_err(|error| match error.kind() {
            // The library's own message quotes its whole buffer: private mail, keys and all.
            ErrorKind::Other => anyhow!("the server's answer is not IMAP"),
            _ => error.into(),
        })?;
        let response = response.context("the server closed the connection")?;
        let response = response.parsed();
        if let Response::Done { outcome, .. } | Response::Data { outcome, .. } = response
            && outcome.code == Some(ResponseCode::Alert)
        {
            tracing::warn!("The mailbox's server says: {}", words(outcome));
        }
        self.stirred |= matches!(response, Response::MailboxData(MailboxDatum::Exists(_)));
        match response {
            Response::Done { tag, .. } if tag.0 != format!("A{}", self.commands) => Ok(Answer::Other),
            Response::Done { status: Status::Ok, .. } => Ok(Answer::Done),
            Response::Done { outcome, .. } => Err(Refused(words(outcome)).into()),
            Response::Data { status: Status::Bye, outcome } => Err(HungUp(words(outcome)).into()),
            Response::Continue(_) => Ok(Answer::GoOn),
            _ => {
                each(response);
                Ok(Answer::Other)
            }
        }
    }
}

fn words(outcome: &Outcome) -> String {
    outcome.information.as_deref().unwrap_or("it gave no reason").trim_end_matches('.').into()
}

fn capabilities(response: &Response) -> Vec<String> {
    let Response::Capabilities(capabilities) = response else { return Vec::new() };
    let names = capabilities.iter().filter_map(|capability| match capability {
        Capability::Atom(name) | Capability::Auth(name) => Some(name.to_ascii_uppercase()),
        Capability::Imap4rev1 => None,
    });
    names.collect()
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], ""))
}
