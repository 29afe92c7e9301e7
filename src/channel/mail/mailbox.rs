//! Where mail comes from: the IMAP server or, if none is configured, the Maildir `inbox`.

use std::time::Duration;

use anyhow::Result;

use super::imap::Imap;
use super::maildir::Maildir;
use crate::config::Config;
use crate::store::{Cursor, Fetched, Time};

pub(super) const HAUL_MESSAGES: usize = 64;
pub(super) const HAUL_BYTES: u64 = 8 << 20;

/// Messages to store in one commit, and where the cursor stands once they are.
pub struct Haul {
    pub messages: Vec<Fetched>,
    pub cursor: Option<Cursor>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    /// All that the mailbox has received up to now. A mailbox's first sweep must be of this kind.
    Thorough,
    /// Only the folders in which mail was announced.
    Announced,
}

pub enum Mailbox {
    Imap(Imap),
    Maildir(Maildir),
}

impl Mailbox {
    pub async fn open(config: &Config, cursors: &[Cursor], since: Time) -> Result<Self> {
        Ok(match &config.imap {
            Some(server) => Self::Imap(Imap::open(server, cursors, since).await?),
            None => Self::Maildir(Maildir::open(config.state.join("inbox"))?),
        })
    }

    /// Hands new mail to `keep`, and moves past it only when that succeeds.
    pub async fn sweep(&mut self, sweep: Sweep, keep: impl AsyncFnMut(Haul) -> Result<()>) -> Result<()> {
        match self {
            Self::Imap(imap) => imap.sweep(sweep, keep).await,
            Self::Maildir(maildir) => maildir.sweep(keep).await,
        }
    }

    /// Returns when there may be new mail, and may be dropped before then.
    pub async fn listen(&mut self) -> Result<()> {
        match self {
            Self::Imap(imap) => imap.listen().await,
            Self::Maildir(maildir) => maildir.listen().await,
        }
    }

    /// How often to make a thorough sweep. That also renews IDLE, and finds a connection that died in silence.
    pub fn poll_interval(&self) -> Duration {
        match self {
            Self::Imap(imap) if !imap.can_idle() => Duration::from_secs(5),
            _ => Duration::from_mins(1),
        }
    }
}
