//! The `[web]` table: where the daemon serves its pages, and how players reach them.

use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use url::Url;

const USUAL_LISTEN: &str = "127.0.0.1:8025";

#[derive(Clone, Debug)]
pub struct Web {
    pub listen: SocketAddr,
    /// Such as `https://games.example.org`, with no slash at its end.
    pub origin: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WebTable {
    listen: Option<String>,
    url: Option<String>,
}

impl Web {
    pub fn is_encrypted(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub fn game_page(&self, game: &str) -> String {
        format!("{}/games/{game}", self.origin)
    }
}

impl WebTable {
    pub(super) fn web(self) -> Result<Web> {
        let listen = listen(self.listen.as_deref().unwrap_or(USUAL_LISTEN))?;
        Ok(Web { origin: origin(&self.url.unwrap_or_else(|| format!("http://{listen}")))?, listen })
    }
}

fn listen(typed: &str) -> Result<SocketAddr> {
    let address = typed.trim().replace("localhost", "127.0.0.1").parse().ok();
    let address = address.filter(|address: &SocketAddr| address.port() != 0);
    let address =
        address.with_context(|| format!("listen must be an address and a port, such as \"{USUAL_LISTEN}\"."))?;
    ensure!(
        address.ip().is_loopback(),
        "listen must be on loopback, such as \"{USUAL_LISTEN}\". Turnpost speaks no TLS, so players reach it through \
         your own proxy."
    );
    Ok(address)
}

fn origin(typed: &str) -> Result<String> {
    let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.context("url must be the address that players open, such as \"https://games.example.org\".")?;
    let origin = url.origin().ascii_serialization();
    ensure!(url.as_str().trim_end_matches('/') == origin, "url must end after the host, as in \"{origin}\".");
    ensure!(
        url.scheme() == "https" || is_loopback(&url),
        "http:// would send sign-in links in the clear, so it is only for loopback (localhost). Use https://."
    );
    Ok(origin)
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
