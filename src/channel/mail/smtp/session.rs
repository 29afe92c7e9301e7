//! One SMTP connection.

use std::time::Duration;

use anyhow::{Result, anyhow};
use lettre::transport::smtp::Error as SmtpError;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::AsyncSmtpConnection;
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{Extension, MailParameter};
use lettre::transport::smtp::response::Severity;

use super::Route;
use super::blame::{Blame, SendError, Stage, blame};
use crate::channel::mail::net::{self, within};
use crate::config::{Auth, Security, Server};
use crate::letter::Address;

/// For the greeting and each command, as RFC 5321 (4.5.3.2) asks.
const PATIENCE: Duration = Duration::from_mins(5);
const PATIENCE_TO_CONNECT: Duration = Duration::from_secs(30);
const PATIENCE_TO_QUIT: Duration = Duration::from_secs(2);

pub struct Session {
    connection: AsyncSmtpConnection,
    route: Route,
    mails: u32,
    /// The server is waiting for a command.
    in_step: bool,
}

fn patience(server: &Server) -> Duration {
    server.timeout.unwrap_or(PATIENCE)
}

impl Session {
    pub async fn connect(route: &Route) -> Result<Self, SendError> {
        let Route { server, tls, hello, .. } = route;
        let connecting = async {
            let place = (server.host.as_str(), server.port);
            let at_once = (server.security == Security::Tls).then(|| tls.clone());
            let mut connection =
                AsyncSmtpConnection::connect_tokio1(place, Some(PATIENCE_TO_CONNECT), hello, at_once, None).await?;
            if server.security == Security::Starttls {
                connection.starttls(tls.clone(), hello).await?;
            }
            Ok::<_, SmtpError>(connection)
        };
        let connection = within(patience(server), connecting).await.map_err(|error| match reply(&error) {
            Some((code, text)) => SendError::new(
                if code >= 500 { Blame::Account } else { Blame::Server },
                format!("{server} turned the connection away: {code} {text}. Turnpost gives its name as {hello}."),
            ),
            None => SendError::new(Blame::Server, net::unreachable(server, &error)),
        })?;
        Ok(Self { connection, route: route.clone(), mails: 0, in_step: true })
    }

    pub fn mails(&self) -> u32 {
        self.mails
    }

    pub async fn log_in(&mut self) -> Result<(), SendError> {
        let server = &self.route.server;
        let Some(login) = &server.login else { return Ok(()) };
        let password = login.secret.reveal().await.map_err(|error| SendError::new(Blame::Account, error))?;
        let credentials = Credentials::new(login.username.clone(), password.expose().into());
        let mechanisms: &[Mechanism] = match login.auth {
            Auth::Password => &[Mechanism::Plain, Mechanism::Login, Mechanism::Xoauth2],
            Auth::Xoauth2 => &[Mechanism::Xoauth2],
        };
        if self.connection.server_info().get_auth_mechanism(mechanisms).is_none() {
            let remedy = "Check port, security and auth. For a relay that needs no login, leave out username.";
            return Err(SendError::new(Blame::Account, format!("{server} offers no login that can be used. {remedy}")));
        }
        let Err(error) = within(patience(server), self.connection.auth(mechanisms, &credentials)).await else {
            return Ok(());
        };
        self.in_step = reply(&error).is_some();
        // lettre takes the challenge in which a server turns down a token for a breach of the protocol.
        let turned_down = net::cause(&error).contains("does not expect a challenge");
        let error = if turned_down { anyhow!("the token was refused") } else { error };
        // Even a 4xx: it is how providers say that there have been too many logins.
        let blame = if self.in_step || turned_down { Blame::Account } else { Blame::Server };
        Err(SendError::new(blame, net::refused_login(server, login, &error)))
    }

    pub async fn name_sender(&mut self, to: &Address, hurry: Option<Duration>) -> Result<(), SendError> {
        let Route { server, from, .. } = &self.route;
        let sender = from.as_str().parse().map_err(|why| SendError::new(Blame::Account, format!("{from}: {why}")))?;
        let mut parameters = Vec::new();
        if !from.as_str().is_ascii() || !to.as_str().is_ascii() {
            if !self.connection.server_info().supports_feature(Extension::SmtpUtfEight) {
                let blame = if from.as_str().is_ascii() { Blame::Recipient } else { Blame::Account };
                return Err(SendError::new(blame, format!("{server} takes only ASCII addresses.")));
            }
            parameters.push(MailParameter::SmtpUtfEight);
        }
        self.mails += 1;
        let mail = Mail::new(Some(sender), parameters);
        let named = within(hurry.unwrap_or(patience(server)), self.connection.command(mail)).await;
        self.judge(Stage::Sender, named.map(drop))
    }

    pub async fn hand_over(&mut self, to: &Address, message: &[u8]) -> Result<(), SendError> {
        let patience = patience(&self.route.server);
        let recipient = to.as_str().parse().map_err(|error| SendError::new(Blame::Recipient, error))?;
        let named = within(patience, self.connection.command(Rcpt::new(recipient, Vec::new()))).await;
        self.judge(Stage::Recipient, named.map(drop))?;
        let invited = within(patience, self.connection.command(Data)).await;
        self.judge(Stage::Message, invited.and_then(|answer| expect(Severity::PositiveIntermediate, answer.code())))?;
        // Twice as long, since giving up while the server scans a mail that it then accepts would send it again.
        let patience = patience * 2 + net::time_to_carry(message.len() as u64);
        let taken = within(patience, self.connection.message(message)).await;
        self.judge(Stage::Message, taken.and_then(|answer| expect(Severity::PositiveCompletion, answer.code())))
    }

    pub async fn quit(mut self) {
        if self.in_step {
            // Nothing hangs on how the server takes its leave.
            let _ = tokio::time::timeout(PATIENCE_TO_QUIT, self.connection.abort()).await;
        }
    }

    fn judge(&mut self, stage: Stage, exchange: Result<()>) -> Result<(), SendError> {
        let Err(error) = exchange else { return Ok(()) };
        let Route { server, from, .. } = &self.route;
        self.in_step = reply(&error).is_some();
        Err(match reply(&error) {
            Some((code, text)) => {
                SendError::new(blame(stage, code, &text, from), format!("{server} said: {code} {text}."))
            }
            None => SendError::new(
                if stage == Stage::Sender { Blame::Server } else { Blame::Interrupted },
                format!("The connection to {server} broke: {}.", net::cause(&error)),
            ),
        })
    }
}

/// lettre takes any 2xx or 3xx for a success.
fn expect(severity: Severity, code: lettre::transport::smtp::response::Code) -> Result<()> {
    anyhow::ensure!(code.severity == severity, "it answered {code}, which makes no sense there");
    Ok(())
}

/// The code and the text, if the error is a server's refusal.
fn reply(error: &anyhow::Error) -> Option<(u16, String)> {
    let code = error.downcast_ref().and_then(SmtpError::status)?;
    Some((code.into(), net::cause(error)))
}
