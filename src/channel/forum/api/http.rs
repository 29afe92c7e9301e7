//! Requests to a forum: paced, bounded in time and size, and never redirected, which would pass the token on.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{Context, anyhow};
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue, LOCATION, RETRY_AFTER};
use reqwest::multipart::Part;
use reqwest::{Certificate, Client, Method, Request, RequestBuilder, Response, StatusCode, Url, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

use super::{Error, Result};
use crate::config::{self, Password};

const PATIENCE: Duration = Duration::from_secs(30);
const LARGEST_ANSWER: usize = 16 << 20;
const LONGEST_COMPLAINT: usize = 300;
/// A pause up to this long is sat out.
const USUAL_PAUSE: Duration = Duration::from_mins(1);
const LONGEST_PAUSE: Duration = Duration::from_hours(24);

/// Spaces things evenly.
struct Pace {
    gap: Duration,
    next: Mutex<Instant>,
}

impl Pace {
    fn new(per_minute: NonZeroU32) -> Self {
        Self { gap: Duration::from_mins(1) / per_minute.get(), next: Mutex::new(Instant::now()) }
    }

    async fn wait(&self) {
        let mut next = self.next.lock().await;
        sleep_until(*next).await;
        *next = Instant::now() + self.gap;
    }
}

pub struct Http {
    client: Client,
    base: Url,
    requests: Pace,
    posts: Pace,
    /// The end of the last pause that the forum asked for.
    resume: Mutex<Instant>,
}

impl Http {
    pub fn new(forum: &config::Forum) -> anyhow::Result<Self> {
        let mut builder = Client::builder()
            .user_agent(concat!("Turnpost/", env!("CARGO_PKG_VERSION")))
            .default_headers(HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]))
            .redirect(redirect::Policy::none())
            .timeout(PATIENCE);
        if forum.url.scheme() == "http" {
            // This is loopback, with no use for certificates; a proxy would see the token in the clear.
            builder = builder.no_proxy().tls_certs_only([]);
        } else if let Some(path) = &forum.ca_file {
            let pem = std::fs::read(path).with_context(|| format!("Cannot read {}", path.display()))?;
            builder = builder.tls_certs_merge(Certificate::from_pem_bundle(&pem)?);
        }
        Ok(Self {
            client: builder.build()?,
            base: forum.url.clone(),
            requests: Pace::new(forum.requests_per_minute),
            posts: Pace::new(forum.posts_per_minute),
            resume: Mutex::new(Instant::now()),
        })
    }

    /// A request for `route`, and then for `last` as one more step of the path, whatever it holds.
    pub fn request(&self, method: Method, route: &str, last: Option<&str>) -> RequestBuilder {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(route.split('/')).extend(last);
        }
        self.client.request(method, url)
    }

    /// Waits until the forum will take another post.
    pub async fn turn_to_post(&self) {
        self.posts.wait().await;
    }

    pub async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let response = self.send(request).await?;
        let path = response.url().path().to_owned();
        // Serde's complaint could quote a private message, so only its position is kept.
        serde_json::from_slice(&body(response).await?).map_err(|error| {
            let column = error.column();
            anyhow!("The answer from {path} makes no sense at character {column}. Check url and software in [forum].")
                .into()
        })
    }

    /// The answer, if it is a success.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let request = request.build().context("Cannot make a request to the forum")?;
        // A limit on posts may last for hours, and must not stop the reading.
        let Some(again) = request.try_clone().filter(|_| request.method() == Method::GET) else {
            return self.once(request).await;
        };
        match self.once(request).await {
            Err(Error::Busy(pause)) => *self.resume.lock().await = Instant::now() + pause,
            answer => return answer,
        }
        self.once(again).await
    }

    async fn once(&self, request: Request) -> Result<Response> {
        let pause = self.resume.lock().await.saturating_duration_since(Instant::now());
        if pause > USUAL_PAUSE {
            return Err(Error::Busy(pause));
        }
        sleep(pause).await;
        self.requests.wait().await;
        let response = self.client.execute(request).await.map_err(reqwest::Error::without_url);
        let response = response.context("Cannot reach the forum")?;
        if response.status().is_success() { Ok(response) } else { Err(refusal(response).await) }
    }
}

async fn body(mut response: Response) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.context("The forum's answer broke off")? {
        bytes.extend_from_slice(&chunk);
        anyhow::ensure!(bytes.len() <= LARGEST_ANSWER, "The forum's answer is over the limit of 16 MiB.");
    }
    Ok(bytes)
}

async fn refusal(response: Response) -> Error {
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    match response.status() {
        StatusCode::UNAUTHORIZED => Error::Token,
        StatusCode::NOT_FOUND | StatusCode::GONE => Error::Missing(response.url().path().into()),
        StatusCode::TOO_MANY_REQUESTS => {
            let asked = header(RETRY_AFTER).and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
            Error::Busy(asked.unwrap_or(USUAL_PAUSE).min(LONGEST_PAUSE))
        }
        status if status.is_redirection() => {
            let elsewhere = header(LOCATION).unwrap_or("another address");
            anyhow!("The forum points to {elsewhere}. Check url in [forum].").into()
        }
        status if status.is_client_error() => {
            Error::Refused(complaint(response).await.unwrap_or_else(|| status.to_string()))
        }
        status => anyhow!("The forum answered {status}.").into(),
    }
}

/// The forum's own words for why it refused.
async fn complaint(response: Response) -> Option<String> {
    let answer: Value = serde_json::from_slice(&body(response).await.ok()?).ok()?;
    let words = ["/status/message", "/errors/0"].into_iter().find_map(|path| answer.pointer(path)?.as_str())?;
    Some(words.chars().filter(|c| !c.is_control()).take(LONGEST_COMPLAINT).collect())
}

/// A header's value that is kept out of logs.
pub fn secret(prefix: &str, secret: &Password) -> Result<HeaderValue> {
    let mut value = HeaderValue::try_from(format!("{prefix}{}", secret.expose().trim())).map_err(|_| Error::Token)?;
    value.set_sensitive(true);
    Ok(value)
}

pub fn picture(file_name: &str, png: Vec<u8>) -> anyhow::Result<Part> {
    Ok(Part::bytes(png)
        .file_name(file_name.to_owned())
        .mime_str(mime_guess::from_path(file_name).first_raw().unwrap_or("image/png"))?)
}
