//! The session's cookie, and what keeps other sites from acting or looking through a player's browser.

use std::net::IpAddr;

use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue};
use axum::response::Response;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::config::Web;
use crate::letter::Address;
use crate::office::SESSIONS_LIFE;

/// A preview's pictures come as `data:`, since no document holds them.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                              connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// For whatever is no page, in case a browser opens it as one.
pub const INERT: &str = "default-src 'none'; frame-ancestors 'none'; sandbox";

#[derive(Clone)]
pub struct Session {
    pub token: String,
    pub address: Address,
}

impl Session {
    /// Each of the session's forms carries it. The cookie cannot be worked out from it.
    pub fn form_key(&self) -> String {
        hex::encode(&Sha256::digest(format!("form {}", self.token))[..16])
    }

    pub fn has_form_key(&self, given: &str) -> bool {
        self.form_key().as_bytes().ct_eq(given.as_bytes()).into()
    }
}

/// The prefix makes browsers keep it from subdomains and from plain HTTP. On loopback all ports share their cookies.
fn cookie_name(web: &Web) -> String {
    if web.is_encrypted() { "__Host-turnpost".into() } else { format!("turnpost-{}", web.listen.port()) }
}

/// With no token, it takes the cookie away.
pub fn cookie(web: &Web, token: Option<&str>) -> String {
    let seconds = token.map_or(0, |_| SESSIONS_LIFE.num_seconds());
    let secure = if web.is_encrypted() { "; Secure" } else { "" };
    let token = token.unwrap_or_default();
    format!("{}={token}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}", cookie_name(web))
}

pub fn token(web: &Web, headers: &HeaderMap) -> Option<String> {
    let name = cookie_name(web);
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(|line| line.split(';')).filter_map(|cookie| cookie.trim().split_once('='));
    cookies.find(|(given, _)| *given == name).map(|(_, token)| token.into())
}

/// Whether a browser says that another site, or another subdomain, made the request.
pub fn is_from_elsewhere(web: &Web, headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    // On loopback the one page has several names.
    let is_own_host = |origin: &str| origin.strip_prefix("http://").is_some_and(|host| Some(host) == text("host"));
    let is_other_origin =
        text("origin").is_some_and(|origin| origin != web.origin && (web.is_encrypted() || !is_own_host(origin)));
    is_other_origin || text("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site))
}

/// The client as the proxy saw it. Only the last entry is the proxy's own word, and one subscriber has a whole /64.
pub fn client(headers: &HeaderMap) -> String {
    let forwarded = headers.get_all("x-forwarded-for").iter().next_back().and_then(|line| line.to_str().ok());
    match forwarded.and_then(|line| line.rsplit(',').next()?.trim().parse().ok()).map(|ip: IpAddr| ip.to_canonical()) {
        Some(IpAddr::V4(address)) => address.to_string(),
        Some(IpAddr::V6(address)) => format!("{:x?}", &address.segments()[..4]),
        None => "local".into(),
    }
}

/// Every response gets these, unless it has its own.
pub fn protect(web: &Web, mut response: Response) -> Response {
    let usual = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ];
    let strict = web.is_encrypted().then_some((header::STRICT_TRANSPORT_SECURITY, "max-age=31536000"));
    for (name, value) in usual.into_iter().chain(strict) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
