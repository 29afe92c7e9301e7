//! The game's mailbox over IMAP: the inbox and the junk folder, on a connection each so that both can IDLE.
//! Nothing on the server is changed, and the unseen flag is never consulted.

mod folder;
mod wire;

use anyhow::{Context, Result};
use async_imap::imap_proto::{MailboxDatum, NameAttribute, Response};
use futures_util::future::select_all;

use super::net::PATIENCE;
use super::{Haul, Sweep};
use crate::config::Server;
use crate::store::{Cursor, Time};
use folder::Folder;
use wire::Wire;

/// For servers that do not mark the folder.
const JUNK_NAMES: [&str; 7] = ["junk", "spam", "junk email", "junk e-mail", "junk mail", "bulk", "bulk mail"];

pub struct Imap {
    folders: Vec<Folder>,
    can_idle: bool,
}

impl Imap {
    /// Mail that arrived before `since` is left alone.
    pub async fn open(server: &Server, cursors: &[Cursor], since: Time) -> Result<Self> {
        let tls = wire::connector(server)?;
        let mut wire = Wire::open(server, &tls).await?;
        let mut can_idle = false;
        wire.command("CAPABILITY", PATIENCE, |said| can_idle |= wire::capabilities(said).contains(&"IDLE".into()))
            .await?;
        let junk = junk_folder(&mut wire).await.context("Cannot list the mailbox's folders")?;
        let mut folders = vec![Folder::new(wire, server, "INBOX", cursors, since)];
        if let Some(name) = junk {
            folders.push(Folder::new(Wire::open(server, &tls).await?, server, &name, cursors, since));
        }
        Ok(Self { folders, can_idle })
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.folders.iter().map(|folder| folder.name.as_str())
    }

    pub fn can_idle(&self) -> bool {
        self.can_idle
    }

    pub async fn sweep(&mut self, sweep: Sweep, mut keep: impl AsyncFnMut(Haul) -> Result<()>) -> Result<()> {
        for folder in &mut self.folders {
            let name = folder.name.clone();
            folder.sweep(sweep, &mut keep).await.with_context(|| format!("Cannot take mail from {name}"))?;
            if self.can_idle {
                folder.wire.idle().await?;
            }
        }
        Ok(())
    }

    /// Returns when the server announces mail, and may be dropped before then.
    pub async fn listen(&mut self) -> Result<()> {
        let listeners = self.folders.iter_mut().map(|folder| Box::pin(folder.wire.listen()));
        select_all(listeners).await.0.context("The connection to the mailbox broke")
    }
}

async fn junk_folder(wire: &mut Wire) -> Result<Option<String>> {
    let (mut marked, mut named) = (None, None);
    let listing = wire.command("LIST \"\" \"*\"", PATIENCE, |said| {
        let Response::MailboxData(MailboxDatum::List(folder)) = said else { return };
        let name = folder.name.to_lowercase();
        let own_name = name.strip_prefix("inbox.").or(name.strip_prefix("inbox/")).unwrap_or(&name);
        if folder.name_attributes.contains(&NameAttribute::NoSelect) {
            return;
        }
        if folder.name_attributes.contains(&NameAttribute::Junk) {
            marked.get_or_insert_with(|| folder.name.to_string());
        } else if JUNK_NAMES.contains(&own_name) {
            named.get_or_insert_with(|| folder.name.to_string());
        }
    });
    listing.await?;
    Ok(marked.or(named))
}
