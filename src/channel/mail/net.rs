//! What IMAP and SMTP share: whom to trust, how long to wait, and what to say when a server cannot be had.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;

use crate::config::{Auth, Login, Server};

const SLOWEST_BYTES_A_SECOND: u64 = 20_000;

pub fn time_to_carry(bytes: u64) -> Duration {
    Duration::from_secs(bytes / SLOWEST_BYTES_A_SECOND)
}

/// Neither library times a command out, so every exchange goes through here.
pub async fn within<T, E: Into<anyhow::Error>>(
    patience: Duration,
    exchange: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    match tokio::time::timeout(patience, exchange).await {
        Ok(answer) => answer.map_err(Into::into),
        Err(_) => Err(anyhow!("no answer in {} seconds", patience.as_secs())),
    }
}

/// The certificates in the server's `ca_file`.
pub fn own_roots(server: &Server) -> Result<Vec<CertificateDer<'static>>> {
    let Some(path) = &server.ca_file else { return Ok(Vec::new()) };
    let roots: Vec<_> = CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect)
        .with_context(|| format!("Cannot read the ca_file {}", path.display()))?;
    ensure!(!roots.is_empty(), "The ca_file {} holds no certificate in PEM form.", path.display());
    Ok(roots)
}

/// The innermost cause, since each layer of these libraries repeats the one below.
pub fn cause(error: &anyhow::Error) -> String {
    let words: Vec<_> = error.root_cause().to_string().split_whitespace().map(String::from).collect();
    words.join(" ").trim_end_matches('.').into()
}

pub fn unreachable(server: &Server, error: &anyhow::Error) -> anyhow::Error {
    let cause = cause(error);
    let remedy = if cause.contains("certificate") {
        "Check host and this machine's clock. If the server has a certificate of its own making, set ca_file."
    } else if cause.contains("corrupt message") || cause.contains("STARTTLS") {
        "Check security: \"tls\" goes with ports 993 and 465, \"starttls\" with 143 and 587."
    } else {
        "Check host, port and security. If they are right, the server is down or a firewall has blocked the port."
    };
    anyhow!("Cannot connect to {server}: {cause}. {remedy}")
}

pub fn refused_login(server: &Server, login: &Login, error: &anyhow::Error) -> anyhow::Error {
    let remedy = match login.auth {
        Auth::Password => "Check username and the password. Most providers want an app password, not the usual one.",
        Auth::Xoauth2 => "Check username, and that password_command prints a fresh access token.",
    };
    anyhow!("The login as {} at {server} failed: {}. {remedy}", login.username, cause(error))
}
