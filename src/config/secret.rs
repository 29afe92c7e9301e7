//! Passwords and tokens, and where they are kept.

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
    /// A systemd credential with the same file name takes its place.
    File(PathBuf),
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
            (None, Some(file), None) => Some(Self::File(super::place(folder, &file))),
            (None, None, Some(line)) => Some(Self::Command { line, folder: folder.into() }),
            (None, None, None) => credential(Path::new(key)).map(Self::File),
            _ => bail!("Set only one of {key}, {key}_file and {key}_command."),
        })
    }

    pub async fn reveal(&self) -> Result<Password> {
        let (password, source) = match self {
            Self::Written(password) => (password.clone(), "the configuration".into()),
            Self::File(path) => {
                let path = credential(path).unwrap_or_else(|| path.clone());
                let bytes = tokio::fs::read(&path).await.with_context(|| format!("Cannot read {}", path.display()))?;
                (Password::first_line(&bytes), path.display().to_string())
            }
            Self::Command { line, folder } => (run(line.expose(), folder).await?, "the command's output".into()),
        };
        ensure!(!password.0.is_empty(), "The password in {source} is empty. Fill it in.");
        Ok(password)
    }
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
