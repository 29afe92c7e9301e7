//! The `[forum]` table: a forum that the daemon reads and posts to by itself.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::Url;
use serde::Deserialize;

use super::{Password, Secret, syntax};

/// Less would leave a post no room beside its footer.
pub const SHORTEST_LIMIT: usize = 200;

#[derive(Clone, Debug)]
pub struct Forum {
    pub software: Software,
    pub url: Url,
    /// Empty for NodeBB, whose token tells it.
    pub username: String,
    pub token: Secret,
    /// NodeBB wants it for pictures.
    pub password: Option<Secret>,
    pub ca_file: Option<PathBuf>,
    pub poll: Duration,
    pub requests_per_minute: NonZeroU32,
    pub posts_per_minute: NonZeroU32,
    pub longest_post: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Software {
    NodeBb,
    Discourse,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ForumTable {
    software: Software,
    url: String,
    #[serde(default)]
    username: String,
    token: Option<Password>,
    token_file: Option<PathBuf>,
    token_command: Option<Password>,
    password: Option<Password>,
    password_file: Option<PathBuf>,
    password_command: Option<Password>,
    ca_file: Option<PathBuf>,
    #[serde(default = "usual_poll", deserialize_with = "syntax::duration")]
    poll: Duration,
    requests_per_minute: Option<NonZeroU32>,
    posts_per_minute: Option<NonZeroU32>,
    longest_post: Option<usize>,
}

impl Forum {
    /// The web address of a post in a thread.
    pub fn link(&self, post: u64) -> String {
        match self.software {
            Software::NodeBb => format!("{}/post/{post}", self.site()),
            Software::Discourse => format!("{}/p/{post}", self.site()),
        }
    }

    /// What tells one forum from another.
    pub fn site(&self) -> &str {
        self.url.as_str().trim_end_matches('/')
    }
}

fn usual_poll() -> Duration {
    Duration::from_mins(1)
}

impl ForumTable {
    pub(super) fn forum(self, folder: &Path) -> Result<Forum> {
        // Just inside each forum's default limits.
        let (requests, posts) = match self.software {
            Software::NodeBb => const { (NonZeroU32::new(300).unwrap(), NonZeroU32::new(28).unwrap()) },
            Software::Discourse => const { (NonZeroU32::new(55).unwrap(), NonZeroU32::new(11).unwrap()) },
        };
        ensure!(
            self.software == Software::NodeBb || !self.username.trim().is_empty(),
            "There is no username. Set it to the account that the API key is for."
        );
        ensure!(!self.poll.is_zero(), "poll must be more than no time. \"1m\" suits most games.");
        ensure!(
            self.longest_post.is_none_or(|longest| longest >= SHORTEST_LIMIT),
            "longest_post must be at least {SHORTEST_LIMIT}."
        );
        let token = Secret::choose("token", self.token, self.token_file, self.token_command, folder)?;
        // The systemd credential `password` is the mailbox's, and must never go to a forum.
        let has_password = self.password.is_some() || self.password_file.is_some() || self.password_command.is_some();
        let password = Secret::choose("password", self.password, self.password_file, self.password_command, folder)?;
        Ok(Forum {
            software: self.software,
            url: address(&self.url)?,
            username: self.username.trim().into(),
            token: token.context("There is no token. Set token, token_file or token_command.")?,
            password: password.filter(|_| has_password),
            ca_file: self.ca_file.map(|path| super::place(folder, &path)),
            poll: self.poll,
            requests_per_minute: self.requests_per_minute.unwrap_or(requests),
            posts_per_minute: self.posts_per_minute.unwrap_or(posts),
            longest_post: self.longest_post,
        })
    }
}

fn address(typed: &str) -> Result<Url> {
    let url = Url::parse(typed).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
            && url.query().is_none()
    });
    let url = url.context("url must be the forum's front page, such as \"https://forum.example.org\".")?;
    ensure!(
        url.scheme() == "https" || super::web::is_loopback(&url),
        "http:// would send the token in the clear, so it is only for loopback (localhost). Use https://."
    );
    Ok(url)
}
