//! One logged-in IMAP connection.
//!
//! Commands are sent raw, because async-imap's own fetch takes a refusal or a dropped connection for a short success.

use std::fmt::Debug;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use async_imap::imap_proto::{Capability, MailboxDatum, RequestId, Response, Status};
use async_imap::{Authenticator, Client, Session};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufWriter};
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, rustls};

use crate::channel::mail::net::{self, PATIENCE, within};
use crate::config::{Auth, Login, Password, Security, Server};

trait Stream: AsyncRead + AsyncWrite + Debug + Send + Sync + Unpin {}
impl<T: AsyncRead + AsyncWrite + Debug + Send + Sync + Unpin> Stream for T {}

pub struct Wire {
    session: Session<Box<dyn Stream>>,
    idling: Option<RequestId>,
    /// The server has announced mail. It does that once, in the midst of any command, and not again in IDLE.
    pub stirred: bool,
}

pub fn connector(server: &Server) -> Result<TlsConnector> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots.add_parsable_certificates(net::own_roots(server)?);
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = rustls::ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into())
}

impl Wire {
    pub async fn open(server: &Server, tls: &TlsConnector) -> Result<Self> {
        let login = server.login.as_ref().context("IMAP needs a username")?;
        let password = login.secret.reveal().await?;
        let client = within(PATIENCE, connect(server, tls)).await.map_err(|error| net::unreachable(server, &error))?;
        let session = within(PATIENCE, log_in(client, login, &password)).await;
        let session = session.map_err(|error| net::refused_login(server, login, &error))?;
        Ok(Self { session, idling: None, stirred: false })
    }

    /// Runs a command, shows `each` every answer, and succeeds only if the server says that it did.
    pub async fn command(&mut self, line: &str, patience: Duration, mut each: impl FnMut(&Response)) -> Result<()> {
        if let Some(idle) = self.idling.take() {
            within(PATIENCE, self.session.run_command_untagged("DONE")).await?;
            self.read_to_end(&idle, PATIENCE, &mut |_| ()).await?;
        }
        let tag = within(PATIENCE, self.session.run_command(line)).await?;
        self.read_to_end(&tag, patience, &mut each).await
    }

    async fn read_to_end(
        &mut self,
        tag: &RequestId,
        patience: Duration,
        each: &mut impl FnMut(&Response),
    ) -> Result<()> {
        loop {
            let read = self.read(|response| match response {
                Response::Done { tag: done, status: Status::Ok, .. } if done == tag => Ok(true),
                Response::Done { outcome, .. } => {
                    bail!("the server refused: {}", outcome.information.as_deref().unwrap_or("it gave no reason"))
                }
                _ => {
                    each(response);
                    Ok(false)
                }
            });
            if within(patience, read).await? {
                return Ok(());
            }
        }
    }

    async fn read<T>(&mut self, look: impl FnOnce(&Response) -> Result<T>) -> Result<T> {
        let response = self.session.read_response().await.map_err(|error| match error.kind() {
            // The library's own message quotes its whole buffer: private mail, keys and all.
            ErrorKind::Other => anyhow!("the server's answer is not IMAP"),
            _ => error.into(),
        })?;
        let response = response.context("the server closed the connection")?;
        self.stirred |= matches!(response.parsed(), Response::MailboxData(MailboxDatum::Exists(_)));
        look(response.parsed())
    }

    /// Asks to be told of new mail. The next command ends that.
    pub async fn idle(&mut self) -> Result<()> {
        if self.idling.is_none() {
            self.idling = Some(within(PATIENCE, self.session.run_command("IDLE")).await?);
        }
        Ok(())
    }

    /// Returns once there is new mail, and may be dropped before then. A server that ends IDLE is left to polling.
    pub async fn listen(&mut self) -> Result<()> {
        while !self.stirred {
            if self.read(|response| Ok(matches!(response, Response::Done { .. }))).await? {
                self.idling = None;
            }
        }
        Ok(())
    }
}

async fn connect(server: &Server, tls: &TlsConnector) -> Result<Client<Box<dyn Stream>>> {
    let tcp = TcpStream::connect((server.host.as_str(), server.port)).await?;
    tcp.set_nodelay(true)?;
    let secure = |tcp| async { anyhow::Ok(tls.connect(server.host.clone().try_into()?, tcp).await?) };
    // The library writes each command in pieces, which would otherwise go as a packet each.
    let buffered = |stream: Box<dyn Stream>| Box::new(BufWriter::new(stream)) as Box<dyn Stream>;
    match server.security {
        Security::None => greeted(buffered(Box::new(tcp))).await,
        Security::Tls => greeted(buffered(Box::new(secure(tcp).await?))).await,
        Security::Starttls => {
            let mut plain = greeted(tcp).await?;
            plain.run_command_and_check_ok("STARTTLS", None).await.map_err(|_| anyhow!("it refused STARTTLS"))?;
            // No second greeting follows.
            Ok(Client::new(buffered(Box::new(secure(plain.into_inner()).await?))))
        }
    }
}

async fn greeted<S: Stream>(stream: S) -> Result<Client<S>> {
    let mut client = Client::new(stream);
    match client.read_response().await.ok().flatten().as_ref().map(|greeting| greeting.parsed()) {
        Some(Response::Data { status: Status::Ok, .. }) => Ok(client),
        _ => bail!("it did not greet us as an IMAP server would"),
    }
}

async fn log_in<S: Stream>(mut client: Client<S>, login: &Login, password: &Password) -> Result<Session<S>> {
    let (username, password) = (&login.username, password.expose());
    let offers = offers(&mut client).await?;
    let offered = |name: &str| offers.iter().any(|offer| offer == name);
    let only_tokens = offered("LOGINDISABLED") && offered("XOAUTH2");
    let session = if login.auth == Auth::Xoauth2 || only_tokens {
        client.authenticate("XOAUTH2", Sasl(format!("user={username}\x01auth=Bearer {password}\x01\x01"))).await
    } else if offered("PLAIN") {
        // Unlike LOGIN, this can carry a password that is not ASCII.
        client.authenticate("PLAIN", Sasl(format!("\0{username}\0{password}"))).await
    } else {
        client.login(username, password).await
    };
    session.map_err(|(error, _)| match error {
        // The library gives the server's words only inside a debugging string.
        async_imap::error::Error::No(said) => anyhow!("{}", said.split('"').nth(1).unwrap_or("it was refused")),
        other => other.into(),
    })
}

/// The capabilities and login mechanisms that the server names before login.
async fn offers<S: Stream>(client: &mut Client<S>) -> Result<Vec<String>> {
    // The library has no way to ask this of a connection that is not logged in.
    client.get_mut().write_all(b"C CAPABILITY\r\n").await?;
    client.get_mut().flush().await?;
    let mut offers = Vec::new();
    loop {
        match client.read_response().await?.context("the server closed the connection")?.parsed() {
            Response::Done { .. } => return Ok(offers),
            response => offers.extend(capabilities(response)),
        }
    }
}

pub fn capabilities(response: &Response) -> Vec<String> {
    let Response::Capabilities(capabilities) = response else { return Vec::new() };
    let names = capabilities.iter().filter_map(|capability| match capability {
        Capability::Atom(name) | Capability::Auth(name) => Some(name.to_ascii_uppercase()),
        Capability::Imap4rev1 => None,
    });
    names.collect()
}

/// Gives its answer once. A second challenge is the server's error report, which wants an empty line.
struct Sasl(String);

impl Authenticator for Sasl {
    type Response = String;

    fn process(&mut self, _challenge: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}
