//! Passwords and tokens, and where they are kept.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, de};

const COMMAND_PATIENCE: Duration = Duration::from_secs(30);

/// A password or token, which no log or error can show.
#[derive(Clone, PartialEq, Eq)]
pub struct Password(String);

impl Password {
    pub fn expose(&self) -> &str {
        &self.0
    }

    fn first_line(bytes: &[u8]) -> Self {
        Self(encoding_rs::UTF_8.decode(bytes).0.lines().next().unwrap_or_default().into())
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

impl<'de> Deserialize<'de> for Password {
    /// Serde's own complaint would quote the value.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self).map_err(|_| de::Error::custom("Put this value in quotes."))
    }
}

/// Where to get a password. It is read afresh for each login, so a new one needs no restart.
#[derive(Clone, Debug)]
pub enum Secret {
    Written(Password),
    File {
        path: PathBuf,
        /// The systemd credential that stands in for the file, when that is empty or cannot be read.
        credential: Option<PathBuf>,
    },
    Command {
        line: Password,
        folder: PathBuf,
    },
}

impl Secret {
    /// The one that a table sets of `KEY`, `KEY_file` and `KEY_command`; failing those, the systemd credential `KEY`.
    pub fn choose(
        key: &str,
        written: Option<Password>,
        file: Option<PathBuf>,
        command: Option<Password>,
        folder: &Path,
    ) -> Result<Option<Self>> {
        Ok(match (written, file, command) {
            (Some(password), None, None) => Some(Self::Written(password)),
            (None, Some(file), None) => {
                Some(Self::File { credential: credential(&file), path: super::place(folder, &file) })
            }
            (None, None, Some(line)) => Some(Self::Command { line, folder: folder.into() }),
            (None, None, None) => credential(Path::new(key)).map(|path| Self::File { path, credential: None }),
            _ => bail!("Set only one of {key}, {key}_file and {key}_command."),
        })
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { Some(path) } else { None }
    }

    pub async fn reveal(&self) -> Result<Password> {
        let (password, source) = match self {
            Self::Written(password) => (password.clone(), "the configuration".into()),
            Self::File { path, credential } => match (read(path).await, credential) {
                (Ok(password), _) if !password.0.is_empty() => (password, path.display().to_string()),
                (_, Some(credential)) => (read(credential).await?, path.display().to_string()),
                (read, None) => (read?, path.display().to_string()),
            },
            Self::Command { line, folder } => (run(line.expose(), folder).await?, "the command's output".into()),
        };
        ensure!(!password.0.is_empty(), "The password in {source} is empty. Fill it in.");
        Ok(password)
    }
}

/// A credential is known by a file's name alone, so it must not stand in for another server's file of that name. Of
/// files that share a name it goes to the first; and `password` is never a forum's, unless it is the mailbox's file too.
pub(super) fn assign_credentials<'a>(
    mailbox: impl Iterator<Item = &'a mut Secret>,
    forum: impl Iterator<Item = &'a mut Secret>,
) {
    let mut owners: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
    for (secret, is_forums) in mailbox.map(|secret| (secret, false)).chain(forum.map(|secret| (secret, true))) {
        let Secret::File { path, credential } = secret else { continue };
        let Some(named) = credential.clone() else { continue };
        let may_own = !(is_forums && named.ends_with("password"));
        if may_own {
            owners.entry(named.clone()).or_insert_with(|| path.clone());
        }
        if owners.get(&named) != Some(path) {
            *credential = None;
        }
    }
}

async fn read(path: &Path) -> Result<Password> {
    let bytes = tokio::fs::read(path).await.with_context(|| format!("Cannot read {}", path.display()))?;
    Ok(Password::first_line(&bytes))
}

fn credential(file: &Path) -> Option<PathBuf> {
    let path = Path::new(&std::env::var_os("CREDENTIALS_DIRECTORY")?).join(file.file_name()?);
    path.exists().then_some(path)
}

/// Neither the command nor what it prints is repeated in an error, as either may hold the secret.
async fn run(line: &str, folder: &Path) -> Result<Password> {
    let mut command = tokio::process::Command::new("/bin/sh");
    command.args(["-c", line]).current_dir(folder).stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(COMMAND_PATIENCE, command.output())
        .await
        .context("The password command did not finish in 30 seconds. It must not ask for input")?
        .context("Cannot start the password command")?;
    ensure!(output.status.success(), "The password command failed ({}). Run it by hand to see why.", output.status);
    Ok(Password::first_line(&output.stdout))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(path: &str) -> Secret {
        let credential = Path::new("/credentials").join(Path::new(path).file_name().unwrap());
        Secret::File { path: path.into(), credential: Some(credential) }
    }

    /// Which of the files keep their credentials.
    fn kept(mailbox: &[&str], forum: &[&str]) -> Vec<bool> {
        let mut secrets: Vec<Secret> = mailbox.iter().chain(forum).copied().map(file).collect();
        let (mailbox, forum) = secrets.split_at_mut(mailbox.len());
        assign_credentials(mailbox.iter_mut(), forum.iter_mut());
        secrets.iter().map(|secret| matches!(secret, Secret::File { credential: Some(_), .. })).collect()
    }

    #[test]
    fn a_credential_stands_in_for_one_file_only() {
        assert_eq!(kept(&["password", "password"], &["token", "forum/password"]), [true, true, true, false]);
        assert_eq!(kept(&[], &["forum/password"]), [false]);
        assert_eq!(kept(&["password"], &["password"]), [true, true]);
        assert_eq!(kept(&["imap/key", "smtp/key"], &["forum/key"]), [true, false, false]);
    }

    #[tokio::test]
    async fn a_changed_file_is_read_in_place_of_its_credential() {
        let folder = tempfile::tempdir().unwrap();
        let [path, credential] = ["password", "credential"].map(|name| folder.path().join(name));
        std::fs::write(&credential, "old").unwrap();
        let secret = Secret::File { path: path.clone(), credential: Some(credential) };
        assert_eq!(secret.reveal().await.unwrap().expose(), "old");
        std::fs::write(&path, "new\n").unwrap();
        assert_eq!(secret.reveal().await.unwrap().expose(), "new");
    }
}
