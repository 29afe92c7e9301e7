//! The floor: it answers each message in the mailbox `floor` with one line, and reads and stores nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::{StreamExt, TryStreamExt, stream};
use lettre::address::Envelope;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::lab::Lab;

pub const MAILBOX: &str = "floor";
/// As many as the daemon has.
const CONNECTIONS: usize = 3;
const MAILS_A_CONNECTION: usize = 10;

type Smtp = AsyncSmtpTransport<Tokio1Executor>;

/// It runs until the runtime is dropped.
pub fn start(lab: &Lab) -> Result<tokio::runtime::Runtime> {
    let runtime = tokio::runtime::Runtime::new()?;
    let variables =
        ["CA_FILE", "SUBMISSION_PORT", "IMAPS_PORT"].map(|name| (name.into(), lab.servers.variable(name))).into();
    runtime.spawn(async { respond(variables).await.inspect_err(|error| eprintln!("The responder failed: {error:#}")) });
    std::thread::sleep(std::time::Duration::from_secs(1));
    Ok(runtime)
}

async fn respond(lab: BTreeMap<String, String>) -> Result<()> {
    let authority = std::fs::read(&lab["CA_FILE"])?;
    let tls = TlsParameters::builder("localhost".into()).add_root_certificate(Certificate::from_pem(&authority)?);
    let smtp =
        Smtp::builder_dangerous("localhost").port(lab["SUBMISSION_PORT"].parse()?).tls(Tls::Required(tls.build()?));
    let smtp = smtp.credentials(Credentials::new(MAILBOX.into(), "secret".into()));
    let mut line = smtp.clone().build();
    let mut carried = 0;
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(&authority)?)?;
    let connector = TlsConnector::from(Arc::new(
        ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth(),
    ));
    let socket = TcpStream::connect(format!("127.0.0.1:{}", lab["IMAPS_PORT"])).await?;
    socket.set_nodelay(true)?;
    let client = async_imap::Client::new(connector.connect("localhost".try_into()?, socket).await?);
    let mut imap = client.login(MAILBOX, "secret").await.map_err(|(error, _)| error)?;
    imap.examine("INBOX").await?;
    let mut last = 0;
    loop {
        imap.noop().await?;
        let mut mails: Vec<_> = imap.uid_fetch(format!("{}:*", last + 1), "BODY.PEEK[]").await?.try_collect().await?;
        mails.retain(|mail| mail.uid > Some(last));
        last = mails.iter().filter_map(|mail| mail.uid).max().unwrap_or(last);
        if mails.is_empty() {
            let mut idle = imap.idle();
            idle.init().await?;
            let (woken, _stop) = idle.wait_with_timeout(std::time::Duration::from_secs(2));
            woken.await?;
            imap = idle.done().await?;
        }
        if let [mail] = &mails[..] {
            if carried == MAILS_A_CONNECTION {
                (line, carried) = (smtp.clone().build(), 0);
            }
            carried += 1;
            answer(&line, mail.body().unwrap_or_default()).await?;
            continue;
        }
        let runs: Vec<_> = mails.chunks(MAILS_A_CONNECTION).map(|run| answer_all(smtp.clone().build(), run)).collect();
        stream::iter(runs).buffer_unordered(CONNECTIONS).try_collect::<()>().await?;
    }
}

async fn answer_all(smtp: Smtp, mails: &[async_imap::types::Fetch]) -> Result<()> {
    for mail in mails {
        answer(&smtp, mail.body().unwrap_or_default()).await?;
    }
    Ok(())
}

async fn answer(smtp: &Smtp, mail: &[u8]) -> Result<()> {
    let to = std::str::from_utf8(mail)?.lines().find_map(|line| line.strip_prefix("From: ")).context("no From")?;
    let envelope = Envelope::new(Some(format!("{MAILBOX}@example.org").parse()?), vec![to.parse()?])?;
    smtp.send_raw(&envelope, format!("To: {to}\r\nSubject: Thanks\r\n\r\nThanks.\r\n").as_bytes()).await?;
    Ok(())
}
