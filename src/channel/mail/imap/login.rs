//! Connecting and logging in.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, rustls};

use super::wire::{Greeting, HungUp, Refused, Stream, Wire, quoted};
use crate::channel::mail::net::{self, within};
use crate::config::{Auth, Login, Security, Server};

/// How long a server may take over a short answer.
const PATIENCE: Duration = Duration::from_secs(20);

/// The server is up and will not have us. Asking again at once is how an account gets locked.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TurnedAway(String);

pub struct Dialer {
    pub server: Server,
    tls: TlsConnector,
}

impl Dialer {
    pub fn new(server: &Server) -> Result<Self> {
        let mut roots = rustls::RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        roots.add_parsable_certificates(net::own_roots(server)?);
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = rustls::ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let tls = Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into();
        Ok(Self { server: server.clone(), tls })
    }

    pub async fn dial(&self) -> Result<Wire> {
        let server = &self.server;
        let login = server.login.as_ref().context("IMAP needs a username")?;
        let password = login.secret.reveal().await?;
        let (mut wire, greeting) = self.connect().await.map_err(|error| net::unreachable(server, &error))?;
        match greeting {
            Greeting::Closed(words) => bail!(TurnedAway(format!("{server} turned the connection away: {words}."))),
            Greeting::LoggedIn => (),
            Greeting::Open => log_in(&mut wire, login, password.expose()).await.map_err(|error| {
                match error.downcast::<Refused>() {
                    Ok(Refused(words)) => {
                        TurnedAway(net::refused_login(server, login, &anyhow!(words)).to_string()).into()
                    }
                    Err(error) => TurnedAway::if_hung_up(server, &error),
                }
            })?,
        }
        let introducing = async {
            let id_was_offered = wire.offers("ID");
            wire.ask_offers().await?;
            // NetEase opens no folder until it has this. Others may refuse it, which does no harm.
            if id_was_offered || wire.offers("ID") {
                let id = concat!("ID (\"name\" \"Turnpost\" \"version\" \"", env!("CARGO_PKG_VERSION"), "\")");
                wire.command(id, |_| ()).await.or_else(|error| error.downcast::<Refused>().map(drop))?;
            }
            anyhow::Ok(())
        };
        introducing.await.with_context(|| format!("{server} failed after the login"))?;
        Ok(wire)
    }

    async fn connect(&self) -> Result<(Wire, Greeting)> {
        let Server { host, port, security, timeout, .. } = &self.server;
        let patience = timeout.unwrap_or(PATIENCE);
        let secure = async |plain: Box<dyn Stream>| {
            let stream = within(patience, self.tls.connect(host.clone().try_into()?, plain)).await?;
            anyhow::Ok(Wire::new(Box::new(stream), patience))
        };
        let tcp = within(patience, TcpStream::connect((host.as_str(), *port))).await?;
        tcp.set_nodelay(true)?;
        let mut wire = match security {
            Security::Tls => secure(Box::new(tcp)).await?,
            Security::Starttls | Security::None => Wire::new(Box::new(tcp), patience),
        };
        let greeting = wire.greeting().await?;
        if *security == Security::Starttls && !matches!(greeting, Greeting::Closed(_)) {
            // PREAUTH rules out STARTTLS, and anyone on the path could have sent it.
            ensure!(matches!(greeting, Greeting::Open), "it skipped STARTTLS");
            wire.command("STARTTLS", |_| ()).await.map_err(|_| anyhow!("it refused STARTTLS"))?;
            // No second greeting follows.
            wire = secure(wire.into_stream()).await?;
        }
        Ok((wire, greeting))
    }
}

impl TurnedAway {
    /// Some servers answer a login that they do not want with BYE.
    fn if_hung_up(server: &Server, error: &anyhow::Error) -> anyhow::Error {
        let why = format!("The login at {server} was cut short: {}.", net::cause(error));
        if error.is::<HungUp>() { Self(why).into() } else { anyhow!(why) }
    }
}

async fn log_in(wire: &mut Wire, login: &Login, password: &str) -> Result<()> {
    let username = &login.username;
    wire.ask_offers().await?;
    let only_tokens = wire.offers("LOGINDISABLED") && wire.offers("XOAUTH2") && !wire.offers("PLAIN");
    if login.auth == Auth::Xoauth2 || only_tokens {
        let reply = BASE64_STANDARD.encode(format!("user={username}\x01auth=Bearer {password}\x01\x01"));
        return wire.converse("AUTHENTICATE XOAUTH2", vec![reply]).await;
    }
    if wire.offers("PLAIN") {
        let reply = BASE64_STANDARD.encode(format!("\0{username}\0{password}"));
        return wire.converse("AUTHENTICATE PLAIN", vec![reply]).await;
    }
    ensure!(!wire.offers("LOGINDISABLED"), Refused("it takes no password on this connection".into()));
    if password.is_ascii() {
        return wire.converse(&format!("LOGIN {} {}", quoted(username), quoted(password)), Vec::new()).await;
    }
    // Only a literal can carry other bytes.
    wire.converse(&format!("LOGIN {} {{{}}}", quoted(username), password.len()), vec![password.into()]).await
}
