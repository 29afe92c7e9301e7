//! The installation's settings. Games and players live in the database.

pub mod forum;
mod limits;
mod secret;
mod server;
mod syntax;
#[cfg(test)]
mod tests;
pub mod web;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

pub use forum::Forum;
pub use limits::Limits;
pub use secret::{Password, Secret};
pub use server::{Auth, Login, Security, Server};
pub use web::Web;

use crate::letter::Address;
use server::{Protocol, ServerTable};

#[derive(Clone, Debug)]
pub struct Config {
    /// The file's own folder, where relative paths start. It and every path below are absolute.
    pub folder: PathBuf,
    /// The game's mailbox. A GM who only uses a forum has none.
    pub address: Option<Address>,
    pub gm: Vec<Address>,
    pub state: PathBuf,
    pub templates: Option<PathBuf>,
    /// Where the daemon keeps the public archive.
    pub site: Option<PathBuf>,
    pub plus_addressing: bool,
    /// The authserv-id whose Authentication-Results are believed, or `microsoft`, which writes none.
    pub trusted_server: Option<String>,
    pub imap: Option<Server>,
    pub smtp: Option<Server>,
    pub forum: Option<Forum>,
    pub web: Option<Web>,
    pub limits: Limits,
}

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    address: Option<Address>,
    #[serde(default, deserialize_with = "syntax::addresses")]
    gm: Vec<Address>,
    state: Option<PathBuf>,
    templates: Option<PathBuf>,
    site: Option<PathBuf>,
    plus_addressing: Option<bool>,
    trusted_server: Option<String>,
    imap: Option<ServerTable>,
    smtp: Option<ServerTable>,
    forum: Option<forum::ForumTable>,
    web: Option<web::WebTable>,
    #[serde(default)]
    limits: Limits,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display();
        ensure!(!path.is_dir(), "{name} is a folder. Name the file, such as {}.", path.join("turnpost.toml").display());
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                bail!(
                    "There is no configuration at {name}. Write one with `turnpost init`, or name yours with --config."
                )
            }
            read => read.with_context(|| format!("Cannot read {name}"))?,
        };
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(!malformed, "{name} is not UTF-8. Save it as UTF-8 and try again.");
        let mut folder = std::path::absolute(path)?;
        folder.pop();
        Self::parse(&text, &folder.canonicalize()?).with_context(|| name.to_string())
    }

    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let file: File = toml::from_str(text).map_err(|error| anyhow!(syntax::explain(&error, text)))?;
        let placed = |path: PathBuf| place(folder, &path);
        let mut config = Self {
            folder: folder.into(),
            address: file.address,
            gm: file.gm,
            state: placed(file.state.unwrap_or_else(|| "state".into())),
            templates: file.templates.map(placed),
            site: file.site.map(placed),
            plus_addressing: file.plus_addressing.unwrap_or(true),
            trusted_server: file.trusted_server.map(|id| id.trim().to_lowercase()).filter(|id| !id.is_empty()),
            imap: file.imap.map(|table| table.server(Protocol::Imap, folder)).transpose().context("in [imap]")?,
            smtp: file.smtp.map(|table| table.server(Protocol::Smtp, folder)).transpose().context("in [smtp]")?,
            forum: file.forum.map(|table| table.forum(folder)).transpose().context("in [forum]")?,
            web: file.web.map(web::WebTable::web).transpose().context("in [web]")?,
            limits: file.limits,
        };
        let logins = config.imap.iter_mut().chain(&mut config.smtp).filter_map(|server| server.login.as_mut());
        let forum = config.forum.iter_mut().flat_map(|forum| forum.password.iter_mut().chain([&mut forum.token]));
        secret::assign_credentials(logins.map(|login| &mut login.secret), forum);
        match &config.address {
            Some(address) => ensure!(address.forum_name().is_none(), "address must be a mailbox, not a forum name."),
            None => ensure!(
                config.imap.is_none() && config.smtp.is_none(),
                "A mail server is set, but no address. Add address = \"turns@example.org\" above the first [table]."
            ),
        }
        Ok(config)
    }

    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let logins = self.imap.iter().chain(&self.smtp).filter_map(|server| server.login.as_ref());
        let forum = self.forum.iter().flat_map(|forum| forum.password.iter().chain([&forum.token]));
        logins.map(|login| &login.secret).chain(forum)
    }

    /// Every file and folder that it names.
    pub fn paths(&self) -> Vec<&Path> {
        let servers = self.imap.iter().chain(&self.smtp).map(|server| &server.ca_file);
        let optional =
            servers.chain(self.forum.iter().map(|forum| &forum.ca_file)).chain([&self.templates, &self.site]);
        let named = optional.flatten().chain([&self.folder, &self.state]).map(PathBuf::as_path);
        named.chain(self.secrets().filter_map(Secret::file)).collect()
    }

    pub fn database(&self) -> PathBuf {
        self.state.join("turnpost.db")
    }
}

/// Where a path in the file points. A leading `..` is worked out, since systemd takes none.
fn place(folder: &Path, path: &Path) -> PathBuf {
    if let (Ok(rest), Some(parent)) = (path.strip_prefix(".."), folder.parent()) {
        return place(parent, rest);
    }
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}
