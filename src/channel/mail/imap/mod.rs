//! The game's mailbox over IMAP: the inbox, the junk folder, and any folder that the provider makes for a tagged
//! address. The first two have a connection each, so that both can IDLE. Nothing on the server is changed, and the
//! unseen flag is never consulted.

mod commands;
mod folder;
mod listing;
mod login;
mod wire;
mod withheld;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use futures_util::future::select_all;
use tokio::time::Instant;

pub use login::TurnedAway;

use super::mailbox::{Haul, Keep, Sweep};
use crate::config::Server;
use crate::letter::{ReplyKey, without_keys};
use crate::store::{self, Cursor, Time};
use commands::Entry;
use folder::{Folder, Reading, Role};
use login::Dialer;
use wire::{Refused, Wire};

const INBOX: &str = "INBOX";
/// For servers that do not mark the folder.
const JUNK_NAMES: [&str; 7] = ["junk", "spam", "junk email", "junk e-mail", "junk mail", "bulk", "bulk mail"];
/// With more folders than this, and no way to see which have changed, old ones are opened only in a thorough sweep.
const MOST_POLLED: usize = 20;

pub struct Imap {
    dialer: Dialer,
    main: Wire,
    /// The junk folder's name and its own connection, unless the server allows only one.
    second: Option<(String, Wire)>,
    folders: BTreeMap<String, Folder>,
    /// Those of folders that have not been opened yet.
    cursors: BTreeMap<String, Cursor>,
    /// Why the folders could not be listed last time.
    unlisted: Option<String>,
    /// Mail that arrived before this is left alone.
    pub since: Time,
    /// The mailbox has been failing for a while.
    pub out_of_patience: bool,
    /// Read every folder that mail might be filed in, and not only those that a game's mail is expected in.
    pub looks_everywhere: bool,
}

impl Imap {
    pub async fn open(server: &Server, cursors: Vec<Cursor>, since: Time) -> Result<Self> {
        let dialer = Dialer::new(server)?;
        let mut imap = Self {
            main: dialer.dial().await?,
            dialer,
            second: None,
            folders: BTreeMap::new(),
            cursors: cursors.into_iter().map(|cursor| (cursor.folder.clone(), cursor)).collect(),
            unlisted: None,
            since,
            out_of_patience: false,
            looks_everywhere: false,
        };
        imap.add_folder(INBOX, Role::Inbox);
        imap.survey(Sweep::Thorough).await?;
        if let Some(junk) = imap.junk_folder().filter(|_| imap.can_idle()).map(String::from) {
            imap.second = imap.dialer.dial().await.ok().map(|wire| (junk, wire));
        }
        Ok(imap)
    }

    pub fn junk_folder(&self) -> Option<&str> {
        self.folders.values().find(|folder| folder.role == Role::Junk).map(|folder| folder.name.as_str())
    }

    /// Whether a daemon would read this folder.
    pub fn reads(&self, name: &str) -> bool {
        name == INBOX || self.junk_folder() == Some(name) || is_tagged(name)
    }

    pub fn can_idle(&self) -> bool {
        self.main.offers("IDLE")
    }

    /// A sentence on each folder or message that cannot be read.
    pub fn unread(&self) -> Vec<String> {
        let of_folder = |folder: &Folder| {
            let withheld = folder.cursor.withheld.iter().map(|message| message.about.clone());
            withheld.chain(folder.fault.clone()).collect::<Vec<_>>()
        };
        let sentences = self.folders.values().flat_map(of_folder).chain(self.unlisted.clone());
        sentences.map(|sentence| without_keys(&sentence)).collect()
    }

    pub async fn sweep(&mut self, sweep: Sweep, mut keep: impl Keep) -> Result<()> {
        let thorough = sweep == Sweep::Thorough;
        self.read_inbox(thorough, &mut keep).await?;
        let watched = self.second.as_ref().map(|(name, _)| name.clone());
        if let Some(name) = watched.filter(|name| self.folders.contains_key(name)) {
            self.read_other(&name, thorough, &mut keep).await?;
        }
        if sweep != Sweep::Announced {
            for name in self.survey(sweep).await? {
                self.read_other(&name, true, &mut keep).await?;
            }
        }
        if self.main.selected.as_deref() != Some(INBOX) {
            self.read_inbox(true, &mut keep).await?;
        }
        for wire in self.wires() {
            wire.idle().await?;
        }
        Ok(())
    }

    /// Returns when the server announces mail, and may be dropped before then.
    pub async fn listen(&mut self) -> Result<()> {
        let listeners = self.wires().map(|wire| Box::pin(wire.listen()));
        select_all(listeners).await.0.context("The connection to the mailbox broke")
    }

    /// Fetches one of the newest messages in the inbox, and says whether there was any.
    pub async fn try_fetching(&mut self) -> Result<bool> {
        let mut discard = async |_: Haul| Ok(());
        let Some(mut inbox) = self.reading(INBOX, &mut discard) else { return Ok(false) };
        inbox.try_newest().await
    }

    pub async fn close(self) {
        self.main.log_out().await;
        if let Some((_, wire)) = self.second {
            wire.log_out().await;
        }
    }

    fn wires(&mut self) -> impl Iterator<Item = &mut Wire> {
        std::iter::once(&mut self.main).chain(self.second.as_mut().map(|(_, wire)| wire))
    }

    fn add_folder(&mut self, name: &str, role: Role) -> &Folder {
        self.folders.entry(name.into()).or_insert_with(|| {
            // Gmail gives every account's inbox the same UIDVALIDITY, so a cursor must name its account.
            let server = &self.dialer.server;
            let username = server.login.as_ref().map_or("", |login| &login.username);
            let key = format!("{username}@{}/{name}", server.host);
            let cursor = self.cursors.remove(&key).unwrap_or_else(|| Cursor::start(key));
            Folder { name: name.into(), role, cursor, retry: Instant::now(), fault: None }
        })
    }

    /// Learns what folders there are now. Gives those that no connection watches and that may hold news.
    async fn survey(&mut self, sweep: Sweep) -> Result<Vec<String>> {
        let entries = match self.main.folders().await {
            Err(error) if error.is::<Refused>() => {
                self.unlisted = Some(format!("The folders cannot be listed: {error}."));
                return Ok(Vec::new());
            }
            listed => listed.context("Cannot list the mailbox's folders")?,
        };
        self.unlisted = None;
        let junk = junk_among(&entries);
        let is_ours = |entry: &&Entry| {
            let may_get_mail = !entry.holds_copies && !leaf(&entry.name).to_lowercase().starts_with("sent");
            junk == Some(&entry.name) || is_tagged(&entry.name) || self.looks_everywhere && may_get_mail
        };
        let ours: BTreeMap<_, _> = entries.iter().filter(is_ours).map(|entry| (&entry.name, entry.extent)).collect();
        self.folders.retain(|name, _| name == INBOX || ours.contains_key(name));
        self.second.take_if(|(name, _)| !ours.contains_key(name));
        let opens_all = sweep == Sweep::Thorough || ours.len() <= MOST_POLLED;
        let mut due = Vec::new();
        for (name, extent) in ours {
            let is_watched = name == INBOX || self.second.as_ref().is_some_and(|(watched, _)| watched == name);
            let folder = self.add_folder(name, if junk == Some(name) { Role::Junk } else { Role::Tagged });
            let Cursor { validity, uid, withheld, .. } = &folder.cursor;
            let may_hold_news = match extent {
                Some(extent) => extent != (*validity, uid.saturating_add(1)),
                None => opens_all || *validity == 0 || folder.role == Role::Junk,
            };
            if !is_watched && (may_hold_news || !withheld.is_empty() || folder.fault.is_some()) {
                due.push(name.clone());
            }
        }
        Ok(due)
    }

    async fn read_inbox(&mut self, thorough: bool, keep: &mut impl Keep) -> Result<()> {
        self.read(INBOX, thorough, keep).await.with_context(|| format!("Cannot take mail from {INBOX}"))
    }

    /// A folder that fails by itself is reported, and stops nothing.
    async fn read_other(&mut self, name: &str, thorough: bool, keep: &mut impl Keep) -> Result<()> {
        if !thorough && self.folders.get(name).is_some_and(|folder| folder.fault.is_some()) {
            // A thorough sweep will try it again.
            if let Some((_, wire)) = &mut self.second {
                wire.stirred = false;
            }
            return Ok(());
        }
        let mut fault = None;
        // The first failure may be only that of a connection which died in silence.
        for _ in 0..2 {
            let Err(error) = self.read(name, thorough, keep).await else {
                fault = None;
                break;
            };
            if store::is_unavailable(&error) {
                return Err(error);
            }
            fault = Some(format!("The folder {name} cannot be read: {error:#}."));
            if !error.is::<Refused>() {
                *wire_for(&mut self.main, &mut self.second, name) = self.dialer.dial().await?;
            }
        }
        if let Some(folder) = self.folders.get_mut(name) {
            folder.fault = fault;
        }
        Ok(())
    }

    async fn read(&mut self, name: &str, thorough: bool, keep: &mut impl Keep) -> Result<()> {
        let Some(mut reading) = self.reading(name, keep) else { return Ok(()) };
        reading.sweep(thorough).await
    }

    fn reading<'a, K>(&'a mut self, name: &str, keep: &'a mut K) -> Option<Reading<'a, K>> {
        let Self { dialer, main, second, folders, since, out_of_patience, .. } = self;
        let folder = folders.get_mut(name)?;
        let wire = wire_for(main, second, name);
        Some(Reading { folder, wire, dialer, keep, since: *since, out_of_patience: *out_of_patience })
    }
}

fn wire_for<'a>(main: &'a mut Wire, second: &'a mut Option<(String, Wire)>, folder: &str) -> &'a mut Wire {
    match second {
        Some((watched, wire)) if watched == folder => wire,
        _ => main,
    }
}

fn leaf(name: &str) -> &str {
    name.rsplit(['.', '/']).next().unwrap_or(name)
}

/// Migadu, MXroute and cPanel file `turns+TAG@` in a new folder called TAG.
fn is_tagged(name: &str) -> bool {
    ReplyKey::leading(leaf(name)).is_some()
}

fn junk_among(entries: &[Entry]) -> Option<&String> {
    let is_named_junk = |entry: &&Entry| JUNK_NAMES.contains(&leaf(&entry.name).to_lowercase().as_str());
    let marked = entries.iter().find(|entry| entry.is_marked_junk);
    marked
        .or_else(|| entries.iter().filter(is_named_junk).min_by_key(|entry| entry.name.len()))
        .map(|entry| &entry.name)
}
