//! Maildirs, which stand in for the servers when none is configured.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::Utc;
use tokio::task::spawn_blocking;

use super::fetched::receive;
use super::mailbox::{HAUL_BYTES, HAUL_MESSAGES, Haul, Keep};
use crate::channel::next_beat;
use crate::store::{Fetched, Time};

#[derive(Clone)]
pub struct Maildir {
    path: PathBuf,
    /// The files that the last sweep could not read, and why.
    unreadable: BTreeMap<PathBuf, String>,
}

impl Maildir {
    pub fn open(path: PathBuf) -> Result<Self> {
        for part in ["tmp", "new", "cur"] {
            let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(path.join(part));
            made.with_context(|| format!("Cannot make the Maildir {}", path.display()))?;
        }
        Ok(Self { path, unreadable: BTreeMap::new() })
    }

    /// The files' names sort in the order that they were written.
    pub fn write(&self, message: &[u8]) -> Result<()> {
        let write = || {
            let now = Utc::now();
            let name = format!("{}R{:016x}.turnpost", now.format("%s.M%6f"), rand::random::<u64>());
            let mut draft = tempfile::NamedTempFile::new_in(self.path.join("tmp"))?;
            draft.write_all(String::from_utf8_lossy(message).replace("\r\n", "\n").as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(self.path.join("new").join(name))?;
            File::open(self.path.join("new"))?.sync_all()
        };
        write().with_context(|| format!("Cannot write to the Maildir {}", self.path.display()))
    }

    /// A message moves to `cur` only once it has been kept.
    pub async fn sweep(&mut self, mut keep: impl Keep) -> Result<()> {
        self.unreadable.clear();
        let mut waiting = self.waiting().await?;
        while !waiting.is_empty() {
            let armful;
            (armful, waiting) = spawn_blocking(move || (Armful::take(&mut waiting), waiting)).await?;
            let Armful { paths, messages, unreadable } = armful;
            self.unreadable.extend(unreadable);
            keep(Haul { folder: "new".into(), messages, cursor: None }).await?;
            let cur = self.path.join("cur");
            spawn_blocking(move || paths.iter().try_for_each(|path| mark_read(path, &cur))).await??;
        }
        Ok(())
    }

    pub async fn listen(&self) -> Result<()> {
        while self.waiting().await?.iter().all(|(_, path)| self.unreadable.contains_key(path)) {
            next_beat().await;
        }
        Ok(())
    }

    pub fn unread(&self) -> Vec<String> {
        self.unreadable
            .iter()
            .map(|(path, why)| format!("The file {} cannot be read: {why}.", path.display()))
            .collect()
    }

    async fn waiting(&self) -> Result<Waiting> {
        let new = self.path.join("new");
        spawn_blocking(move || list(&new).with_context(|| format!("Cannot read {}", new.display()))).await?
    }
}

/// Each new file and when it came, oldest first.
type Waiting = VecDeque<(Time, PathBuf)>;

/// As many messages as are stored in one commit.
#[derive(Default)]
struct Armful {
    paths: Vec<PathBuf>,
    messages: Vec<Fetched>,
    unreadable: Vec<(PathBuf, String)>,
}

impl Armful {
    fn take(waiting: &mut Waiting) -> Self {
        let mut armful = Self::default();
        let mut bytes = 0;
        while armful.paths.len() < HAUL_MESSAGES
            && bytes < HAUL_BYTES
            && let Some((received, path)) = waiting.pop_front()
        {
            match unless_gone(File::open(&path).and_then(|file| receive(file, received))) {
                Ok(Some(message)) => {
                    bytes += message.raw.len() as u64;
                    armful.messages.push(message);
                    armful.paths.push(path);
                }
                Ok(None) => (),
                Err(error) => armful.unreadable.push((path, error.to_string())),
            }
        }
        armful
    }
}

fn list(new: &Path) -> std::io::Result<Waiting> {
    let mut waiting = Vec::new();
    for entry in fs::read_dir(new)? {
        let entry = entry?;
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        // An empty file is one that somebody has only begun to copy in.
        if let Some(file) =
            unless_gone(fs::metadata(entry.path()))?.filter(|it| it.is_file() && it.len() > 0 && !hidden)
        {
            waiting.push((Utc::now().min(file.modified()?.into()), entry.path()));
        }
    }
    waiting.sort();
    Ok(waiting.into())
}

fn mark_read(path: &Path, cur: &Path) -> std::io::Result<()> {
    let name = format!("{}:2,S", path.file_name().unwrap_or_default().display());
    unless_gone(fs::rename(path, cur.join(name))).map(drop)
}

/// A command may be emptying the same Maildir as the daemon.
fn unless_gone<T>(result: std::io::Result<T>) -> std::io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
