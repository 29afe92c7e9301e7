//! The `[imap]` and `[smtp]` tables.

use std::fmt;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::{Password, Secret, syntax};

#[derive(Clone, Debug)]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    /// `None` for a relay that asks for none.
    pub login: Option<Login>,
    /// Certificates to trust besides the system's.
    pub ca_file: Option<PathBuf>,
    /// How long to wait for an answer, if not the usual for the protocol.
    pub timeout: Option<Duration>,
    /// The name to give in EHLO, if not this machine's.
    pub helo: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Login {
    pub username: String,
    pub secret: Secret,
    pub auth: Auth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    Tls,
    Starttls,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Auth {
    /// Falls back to XOAUTH2 on a server that takes nothing else.
    #[default]
    Password,
    Xoauth2,
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Protocol {
    Imap,
    Smtp,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ServerTable {
    host: String,
    port: Option<u16>,
    security: Option<Security>,
    username: Option<String>,
    password: Option<Password>,
    password_file: Option<PathBuf>,
    password_command: Option<Password>,
    #[serde(default)]
    auth: Auth,
    ca_file: Option<PathBuf>,
    timeout: Option<Timeout>,
    helo: Option<String>,
}

#[derive(Deserialize)]
struct Timeout(#[serde(deserialize_with = "syntax::duration")] Duration);

fn is_name(host: &str) -> bool {
    !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

impl ServerTable {
    pub(super) fn server(self, protocol: Protocol, folder: &Path) -> Result<Server> {
        let host = self.host.trim().to_lowercase();
        let ip = host.parse::<IpAddr>().ok();
        ensure!(
            is_name(&host) || ip.is_some(),
            "host must be a name alone, such as \"mail.example.org\". The port goes in port."
        );
        let security = self.security.unwrap_or(match self.port {
            Some(25 | 143 | 587) => Security::Starttls,
            _ => Security::Tls,
        });
        ensure!(
            security != Security::None || host == "localhost" || ip.is_some_and(|ip| ip.is_loopback()),
            "security = \"none\" would send mail and passwords in the clear, so it is only for loopback (localhost). \
             Use \"tls\" or \"starttls\"."
        );
        let port = self.port.unwrap_or(match (protocol, security) {
            (Protocol::Imap, Security::Tls) => 993,
            (Protocol::Imap, _) => 143,
            (Protocol::Smtp, Security::Tls) => 465,
            (Protocol::Smtp, Security::Starttls) => 587,
            (Protocol::Smtp, Security::None) => 25,
        });
        let has_password = self.password.is_some() || self.password_file.is_some() || self.password_command.is_some();
        let secret = Secret::choose("password", self.password, self.password_file, self.password_command, folder)?;
        let login = match (self.username, secret) {
            (Some(username), Some(secret)) => Some(Login { username, secret, auth: self.auth }),
            (Some(_), None) => bail!("There is no password. Set password, password_file or password_command."),
            (None, _) if has_password || protocol == Protocol::Imap => bail!("There is no username. Set username."),
            (None, _) => None,
        };
        let timeout = self.timeout.map(|timeout| timeout.0);
        ensure!(timeout.is_none_or(|timeout| timeout.as_secs() > 0), "timeout must be at least a second.");
        ensure!(self.helo.is_none() || protocol == Protocol::Smtp, "helo belongs in [smtp].");
        ensure!(self.helo.as_deref().is_none_or(is_name), "helo must be a name, such as \"games.example.org\".");
        let ca_file = self.ca_file.map(|path| super::place(folder, &path));
        Ok(Server { host, port, security, login, ca_file, timeout, helo: self.helo })
    }
}
