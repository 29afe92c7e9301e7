//! Sending over SMTP. The commands are given one by one, since the stage at which a mail is refused tells whose
//! fault that is.

mod blame;
mod session;

use std::time::Duration;

use anyhow::Result;
use lettre::transport::smtp::client::{Certificate, TlsParameters};
use lettre::transport::smtp::extension::ClientId;

pub use blame::{Blame, SendError, bounce_blames_account};

use super::net;
use crate::config::Server;
use crate::letter::Address;
use session::Session;

/// Stock Exim holds each further mail on a connection until its next queue run, half an hour later.
const MAILS_A_CONNECTION: u32 = 10;
/// Routers drop a quiet connection without a word, so a kept one that is slower than this is given up for a new one.
const PATIENCE_WHEN_KEPT: Duration = Duration::from_secs(5);

/// One line to the server, connected when first needed. A clone is another line.
pub struct Smtp {
    route: Route,
    kept: Option<Session>,
}

/// All that it takes to connect.
#[derive(Clone)]
struct Route {
    server: Server,
    tls: TlsParameters,
    hello: ClientId,
    from: Address,
}

impl Clone for Smtp {
    fn clone(&self) -> Self {
        Self { route: self.route.clone(), kept: None }
    }
}

impl Smtp {
    pub fn new(server: &Server, from: &Address) -> Result<Self> {
        let mut tls = TlsParameters::builder(server.host.clone());
        for root in net::own_roots(server)? {
            tls = tls.add_root_certificate(Certificate::from_der(root.to_vec())?);
        }
        let machine = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        let hello = server.helo.clone().map_or_else(|| own_name(machine.trim(), from), ClientId::Domain);
        Ok(Self { route: Route { server: server.clone(), tls: tls.build()?, hello, from: from.clone() }, kept: None })
    }

    pub async fn send(&mut self, to: &Address, message: &[u8]) -> Result<(), SendError> {
        let sent = async { self.begin(to).await?.hand_over(to, message).await }.await;
        if sent.is_err() {
            self.close().await;
        }
        sent
    }

    /// Goes as far as naming the sender, and sends nothing.
    pub async fn try_out(&mut self) -> Result<(), SendError> {
        let from = self.route.from.clone();
        let begun = self.begin(&from).await.map(drop);
        self.close().await;
        begun
    }

    /// Says QUIT, if there is a connection. The next mail makes a new one.
    pub async fn close(&mut self) {
        if let Some(session) = self.kept.take() {
            session.quit().await;
        }
    }

    /// A session that has accepted the sender.
    async fn begin(&mut self, to: &Address) -> Result<&mut Session, SendError> {
        if let Some(mut session) = self.kept.take() {
            let has_room = session.mails() < MAILS_A_CONNECTION;
            if has_room && session.name_sender(to, Some(PATIENCE_WHEN_KEPT)).await.is_ok() {
                return Ok(self.kept.insert(session));
            }
            session.quit().await;
        }
        let session = self.kept.insert(Session::connect(&self.route).await?);
        session.log_in().await?;
        session.name_sender(to, None).await?;
        Ok(session)
    }
}

/// RFC 5321 wants the machine's full name in EHLO. Most small machines have none, and some relays refuse an address
/// in its place, so the mailbox's domain stands in.
fn own_name(machine: &str, from: &Address) -> ClientId {
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_full = |name: &&str| name.contains('.') && name.split('.').all(is_label) && !name.starts_with("localhost");
    let name = [machine, from.domain()].into_iter().find(is_full);
    ClientId::Domain(name.unwrap_or("turnpost.invalid").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_greeting_has_a_full_name() {
        let name = |machine| own_name(machine, &"turns@example.org".parse().unwrap()).to_string();
        assert_eq!(name("box.example.net"), "box.example.net");
        assert_eq!(["", "box", "localhost.localdomain", "my box.lan"].map(name), ["example.org"; 4]);
    }
}
