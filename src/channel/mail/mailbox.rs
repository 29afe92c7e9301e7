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
    pub folder: String,
    pub messages: Vec<Fetched>,
    pub cursor: Option<Cursor>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    /// All that the mailbox has received up to now. A mailbox's first sweep must be of this kind.
    Thorough,
    /// Only the folders in which mail was announced.
    Announced,
    /// Those, and what no server announces: new folders, and messages that were withheld.
    Quick,
}

/// Stores a haul.
pub trait Keep: AsyncFnMut(Haul) -> Result<()> {}
impl<K: AsyncFnMut(Haul) -> Result<()>> Keep for K {}

pub enum Mailbox {
    Imap(Box<Imap>),
    Maildir(Maildir),
}

impl Mailbox {
    pub async fn open(config: &Config, cursors: Vec<Cursor>, since: Time) -> Result<Self> {
        Ok(match &config.imap {
            Some(server) => Self::Imap(Imap::open(server, cursors, since).await?.into()),
            None => Self::Maildir(Maildir::open(config.state.join("inbox"))?),
        })
    }

    /// Hands new mail to `keep`, and moves past it only when that succeeds.
    pub async fn sweep(&mut self, sweep: Sweep, keep: impl Keep) -> Result<()> {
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

    /// A sentence on each folder or message that the last sweep could not read, and went on without.
    pub fn unread(&self) -> Vec<String> {
        match self {
            Self::Imap(imap) => imap.unread(),
            Self::Maildir(maildir) => maildir.unread(),
        }
    }

    /// While this is so, a message that will not come is set aside even if no other shows that the server works.
    pub fn set_out_of_patience(&mut self, out_of_patience: bool) {
        if let Self::Imap(imap) = self {
            imap.out_of_patience = out_of_patience;
        }
    }

    pub async fn close(self) {
        if let Self::Imap(imap) = self {
            imap.close().await;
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
