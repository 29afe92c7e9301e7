//! Where mail goes: the SMTP server or, if none is configured, the Maildir `sent`.

use anyhow::Result;

use super::maildir::Maildir;
use super::smtp::{Blame, SendError, Smtp};
use crate::config::Config;
use crate::letter::Address;

/// It carries one mail at a time. A clone is another connection.
#[derive(Clone)]
pub enum Transport {
    Smtp(Box<Smtp>),
    Maildir(Maildir),
}

impl Transport {
    pub fn open(config: &Config) -> Result<Self> {
        Ok(match config.smtp.as_ref().zip(config.address.as_ref()) {
            Some((server, from)) => Self::Smtp(Box::new(Smtp::new(server, from)?)),
            None => Self::Maildir(Maildir::open(config.state.join("sent"))?),
        })
    }

    pub async fn send(&mut self, to: &Address, message: Vec<u8>) -> Result<(), SendError> {
        match self {
            Self::Smtp(smtp) => smtp.send(to, &message).await,
            Self::Maildir(maildir) => {
                let maildir = maildir.clone();
                let written = tokio::task::spawn_blocking(move || maildir.write(&message)).await;
                written.unwrap_or_else(|panic| Err(panic.into())).map_err(|error| SendError::new(Blame::Server, error))
            }
        }
    }

    pub async fn close(&mut self) {
        if let Self::Smtp(smtp) = self {
            smtp.close().await;
        }
    }
}
