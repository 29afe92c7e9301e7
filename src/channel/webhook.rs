//! Posts a few lines of news to a Discord or Slack channel. Nothing in them can mention anyone, or be taken for markup.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, Response, StatusCode, redirect};
use serde_json::{Value, json};
use url::Url;

use crate::config::web::is_loopback;

const PATIENCE: Duration = Duration::from_secs(15);
/// In characters. Escaping can double a line, and Discord takes 2,000 in all.
const LONGEST_LINE: usize = 300;
const USUAL_PAUSE: Duration = Duration::from_secs(5);
const ZERO_WIDTH_SPACE: &str = "\u{200b}";

pub struct News<'a> {
    pub headline: &'a str,
    pub deadline: &'a str,
    /// Ours, and so left as it is.
    pub link: Option<&'a str>,
}

/// Its URL is a secret, so it is in no message.
pub struct Webhook(Url);

pub enum Unposted {
    /// The service asks for this pause.
    Busy(Duration),
    /// Trying again would not help.
    Refused(String),
    Unreached(String),
}

impl Webhook {
    pub fn parse(typed: &str) -> Result<Self> {
        let url = Url::parse(typed.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url =
            url.context("That is no webhook's URL. Copy it whole from Discord or Slack: it starts with https://.")?;
        ensure!(
            url.scheme() == "https" || is_loopback(&url),
            "http:// would send the webhook's secret in the clear, so it is only for loopback. Use https://."
        );
        Ok(Self(url))
    }

    pub fn expose(&self) -> &str {
        self.0.as_str()
    }

    pub fn service(&self) -> &'static str {
        if self.is_slacks() { "Slack" } else { "Discord" }
    }

    fn is_slacks(&self) -> bool {
        let is_slack = self.0.host_str().is_some_and(|host| host.starts_with("hooks.slack"));
        is_slack || self.0.path().starts_with("/services/")
    }

    pub async fn post(&self, news: &News<'_>) -> Result<(), Unposted> {
        let unreached =
            |error: reqwest::Error| Unposted::Unreached(format!("{:#}", anyhow::Error::from(error.without_url())));
        let mut client = Client::builder()
            .user_agent(concat!("Turnpost/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .timeout(PATIENCE);
        if self.0.scheme() == "http" {
            client = client.no_proxy().tls_certs_only([]);
        }
        let request = client.build().map_err(unreached)?.post(self.0.clone());
        let request = match self.is_slacks() {
            true => request.json(&for_slack(news)),
            // Without `wait`, Discord reports success for a message that it then drops.
            false => request.query(&[("wait", "true")]).json(&for_discord(news)),
        };
        let response = request.send().await.map_err(unreached)?;
        let answer = format!("{} answered {}.", self.service(), response.status());
        match response.status() {
            status if status.is_success() => Ok(()),
            StatusCode::TOO_MANY_REQUESTS => Err(Unposted::Busy(pause(response).await.unwrap_or(USUAL_PAUSE))),
            status if status.is_server_error() => Err(Unposted::Unreached(answer)),
            _ => Err(Unposted::Refused(answer)),
        }
    }
}

/// Both services give it in a header, and Discord also in the body.
async fn pause(mut response: Response) -> Option<Duration> {
    let in_header = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
    let body = response.chunk().await.ok().flatten().unwrap_or_default();
    let in_body = serde_json::from_slice::<Value>(&body).ok().and_then(|body| body["retry_after"].as_f64());
    Duration::try_from_secs_f64(in_body.or(in_header)?).ok()
}

fn for_discord(news: &News) -> Value {
    let escaped = |c: char| if "\\*_~`|<>[]#".contains(c) { format!("\\{c}") } else { unmentioning(c) };
    json!({ "content": lines(news, escaped), "allowed_mentions": { "parse": [] } })
}

fn for_slack(news: &News) -> Value {
    let escaped = |c: char| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        c => unmentioning(c),
    };
    json!({ "text": lines(news, escaped), "mrkdwn": false })
}

fn unmentioning(c: char) -> String {
    if c == '@' { format!("@{ZERO_WIDTH_SPACE}") } else { c.into() }
}

fn lines(news: &News, escaped: impl Fn(char) -> String) -> String {
    let safe = |line: &str| line.chars().take(LONGEST_LINE).map(&escaped).collect::<String>();
    let lines = [Some(safe(news.headline)), Some(safe(news.deadline)), news.link.map(String::from)];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
