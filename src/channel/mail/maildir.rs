//! Maildirs, which stand in for the servers when none is configured.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use chrono::Utc;

use super::fetched::receive;
use super::mailbox::{HAUL_BYTES, HAUL_MESSAGES, Haul, Keep};
use crate::channel::next_beat;
use crate::store::Time;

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
        let mut waiting = self.waiting()?.into_iter().peekable();
        while waiting.peek().is_some() {
            let (mut paths, mut messages, mut bytes) = (Vec::new(), Vec::new(), 0);
            while let Some((received, path)) = waiting.next_if(|_| paths.len() < HAUL_MESSAGES && bytes < HAUL_BYTES) {
                match unless_gone(File::open(&path).and_then(|file| receive(file, received))) {
                    Ok(Some(message)) => {
                        bytes += message.raw.len() as u64;
                        messages.push(message);
                        paths.push(path);
                    }
                    Ok(None) => (),
                    Err(error) => drop(self.unreadable.insert(path, error.to_string())),
                }
            }
            keep(Haul { folder: "new".into(), messages, cursor: None }).await?;
            for path in paths {
                let name = format!("{}:2,S", path.file_name().unwrap_or_default().display());
                unless_gone(fs::rename(&path, self.path.join("cur").join(name)))?;
            }
        }
        Ok(())
    }

    pub async fn listen(&self) -> Result<()> {
        while self.waiting()?.iter().all(|(_, path)| self.unreadable.contains_key(path)) {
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

    /// Each new file and when it came, oldest first.
    fn waiting(&self) -> Result<Vec<(Time, PathBuf)>> {
        let new = self.path.join("new");
        let mut waiting = Vec::new();
        for entry in fs::read_dir(&new).with_context(|| format!("Cannot read {}", new.display()))? {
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
        Ok(waiting)
    }
}

/// A command may be emptying the same Maildir as the daemon.
fn unless_gone<T>(result: std::io::Result<T>) -> std::io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
