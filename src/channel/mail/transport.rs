//! Where mail goes: the SMTP server or, if none is configured, the Maildir `sent`.

use anyhow::Result;

use super::maildir::Maildir;
use super::smtp::{Fault, Refusal, Smtp};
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
        Ok(match &config.smtp {
            Some(server) => Self::Smtp(Box::new(Smtp::new(server)?)),
            None => Self::Maildir(Maildir::open(config.state.join("sent"))?),
        })
    }

    pub async fn send(&mut self, from: &Address, to: &Address, message: Vec<u8>) -> Result<(), Refusal> {
        match self {
            Self::Smtp(smtp) => smtp.send(from, to, &message).await,
            Self::Maildir(maildir) => {
                let maildir = maildir.clone();
                let written = tokio::task::spawn_blocking(move || maildir.write(&message)).await;
                written.unwrap_or_else(|panic| Err(panic.into())).map_err(|error| Refusal::new(Fault::Server, error))
            }
        }
    }
}
