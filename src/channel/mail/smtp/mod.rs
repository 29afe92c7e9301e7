//! Sending over SMTP. The commands are given one by one, since the stage at which a mail is refused tells whose
//! fault that is.

mod refusal;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use lettre::transport::smtp::Error as SmtpError;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, Certificate, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, Extension, MailBodyParameter, MailParameter};

pub use refusal::{Fault, Refusal};

use super::net::{self, PATIENCE, within};
use crate::config::{Auth, Security, Server};
use crate::letter::Address;
use refusal::Stage;

/// Servers and routers drop a connection that has been quiet for five minutes, some without a word.
const KEPT_OPEN: Duration = Duration::from_mins(4);
/// A kept connection that is slower than this is given up for a new one.
const PATIENCE_WHEN_KEPT: Duration = Duration::from_secs(3);
/// Giving up while the server scans a message that it then accepts would send it twice.
const PATIENCE_FOR_VERDICT: Duration = Duration::from_secs(40);

/// One line to the server, connected when first needed. A clone is another line.
pub struct Smtp {
    server: Server,
    tls: TlsParameters,
    kept: Option<(AsyncSmtpConnection, Instant)>,
}

impl Clone for Smtp {
    fn clone(&self) -> Self {
        Self { server: self.server.clone(), tls: self.tls.clone(), kept: None }
    }
}

impl Smtp {
    pub fn new(server: &Server) -> Result<Self> {
        let mut tls = TlsParameters::builder(server.host.clone());
        for root in net::own_roots(server)? {
            tls = tls.add_root_certificate(Certificate::from_der(root.to_vec())?);
        }
        Ok(Self { server: server.clone(), tls: tls.build()?, kept: None })
    }

    pub async fn send(&mut self, from: &Address, to: &Address, message: &[u8]) -> Result<(), Refusal> {
        let recipient = to.as_str().parse().map_err(|error| Refusal::new(Fault::Rejected, error))?;
        let wide = !from.as_str().is_ascii() || !to.as_str().is_ascii();
        let mut line = self.begin(from, wide).await?;
        let named = within(PATIENCE, line.command(Rcpt::new(recipient, Vec::new()))).await;
        named.map_err(|error| self.refusal(Stage::Recipient, &error))?;
        let patience = net::patience_for(message.len() as u64) + PATIENCE_FOR_VERDICT;
        let handed_over = within(patience, async {
            line.command(Data).await?;
            line.message(message).await
        });
        handed_over.await.map_err(|error| self.refusal(Stage::Message, &error))?;
        self.kept = Some((line, Instant::now()));
        Ok(())
    }

    /// Goes as far as naming the sender, and sends nothing.
    pub async fn try_out(&mut self, from: &Address) -> Result<(), Refusal> {
        let mut line = self.begin(from, !from.as_str().is_ascii()).await?;
        // All that was to be shown has been, however the server takes its leave.
        let _ = within(PATIENCE_WHEN_KEPT, line.quit()).await;
        Ok(())
    }

    /// A connection that has accepted the sender. `wide` is for addresses that are not ASCII.
    async fn begin(&mut self, from: &Address, wide: bool) -> Result<AsyncSmtpConnection, Refusal> {
        let sender = from.as_str().parse().map_err(|error| Refusal::new(Fault::Account, format!("{from}: {error}")))?;
        let utf8 = [MailParameter::SmtpUtfEight, MailParameter::Body(MailBodyParameter::EightBitMime)];
        let mail = Mail::new(Some(sender), if wide { utf8.into() } else { Vec::new() });
        if let Some((mut line, _)) = self.kept.take().filter(|(_, since)| since.elapsed() < KEPT_OPEN)
            && within(PATIENCE_WHEN_KEPT, line.command(&mail)).await.is_ok()
        {
            return Ok(line);
        }
        let mut line = self.log_in().await?;
        if wide && !line.server_info().supports_feature(Extension::SmtpUtfEight) {
            return Err(Refusal::new(Fault::Rejected, format!("{} takes only ASCII addresses.", self.server)));
        }
        within(PATIENCE, line.command(&mail)).await.map_err(|error| self.refusal(Stage::Sender, &error))?;
        Ok(line)
    }

    async fn log_in(&self) -> Result<AsyncSmtpConnection, Refusal> {
        let server = &self.server;
        let connected = within(PATIENCE, self.connect()).await;
        let mut line = connected.map_err(|error| Refusal::new(Fault::Server, net::unreachable(server, &error)))?;
        let Some(login) = &server.login else { return Ok(line) };
        let password = login.secret.reveal().await.map_err(|error| Refusal::new(Fault::Account, error))?;
        let credentials = Credentials::new(login.username.clone(), password.expose().into());
        let mechanisms: &[Mechanism] = match login.auth {
            Auth::Password => &[Mechanism::Plain, Mechanism::Login, Mechanism::Xoauth2],
            Auth::Xoauth2 => &[Mechanism::Xoauth2],
        };
        within(PATIENCE, line.auth(mechanisms, &credentials)).await.map_err(|error| {
            let lasting =
                error.downcast_ref().is_some_and(|error: &SmtpError| error.is_permanent() || error.is_client());
            // lettre takes the challenge in which a server turns down a token for a breach of the protocol.
            let turned_down = net::cause(&error).contains("does not expect a challenge");
            let error = if turned_down { anyhow!("the token was refused") } else { error };
            Refusal::new(
                if lasting { Fault::Account } else { Fault::Server },
                net::refused_login(server, login, &error),
            )
        })?;
        Ok(line)
    }

    async fn connect(&self) -> Result<AsyncSmtpConnection, SmtpError> {
        let Server { host, port, security, .. } = &self.server;
        let hello = ClientId::default();
        let at_once = (*security == Security::Tls).then(|| self.tls.clone());
        let mut line = AsyncSmtpConnection::connect_tokio1((host.as_str(), *port), None, &hello, at_once, None).await?;
        if *security == Security::Starttls {
            line.starttls(self.tls.clone(), &hello).await?;
        }
        Ok(line)
    }

    fn refusal(&self, stage: Stage, error: &anyhow::Error) -> Refusal {
        let (server, text) = (&self.server, net::cause(error));
        match error.downcast_ref().and_then(SmtpError::status) {
            Some(code) => {
                Refusal::new(refusal::blame(stage, code.into(), &text), format!("{server} said: {code} {text}."))
            }
            None if stage == Stage::Sender => Refusal::new(Fault::Server, net::unreachable(server, error)),
            None => Refusal::new(Fault::Interrupted, format!("The connection to {server} broke: {text}.")),
        }
    }
}
