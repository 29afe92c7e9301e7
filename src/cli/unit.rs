//! The systemd unit: writing one for a configuration, and reading the one that is installed.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::config::Config;

pub const NAME: &str = "turnpost.service";
pub const USER: &str = "turnpost";
/// What `StateDirectory=turnpost` makes.
pub const STATE: &str = "/var/lib/turnpost";

const SHIPPED: &str = include_str!("../../systemd/turnpost.service");
const SYSTEM_FOLDERS: [&str; 3] = ["/etc/systemd/system", "/usr/local/lib/systemd/system", "/usr/lib/systemd/system"];

/// What a unit says of the daemon that it runs.
#[derive(Debug, PartialEq)]
pub struct Unit {
    pub binary: PathBuf,
    pub config_file: PathBuf,
    pub user: String,
}

impl Unit {
    /// The service runs as the file's owner, unless that is root.
    pub fn for_config(file: &Path) -> Result<Self> {
        let user = match std::fs::metadata(file)?.uid() {
            0 => USER.into(),
            uid => id("-nu", &uid.to_string()).unwrap_or_else(|| uid.to_string()),
        };
        let binary = std::env::current_exe().context("Cannot tell where this program is")?;
        Ok(Self { binary, config_file: file.into(), user })
    }

    /// The installed unit or, failing that, the one that `init` left beside this configuration; and its path.
    pub fn find(config_file: &Path) -> Option<(PathBuf, Self)> {
        let installed = SYSTEM_FOLDERS.iter().map(|folder| Path::new(folder).join(NAME));
        let own = std::env::home_dir().map(|home| home.join(".config/systemd/user").join(NAME));
        let mut paths = installed.chain(own).chain([config_file.with_file_name(NAME)]);
        paths.find_map(|path| Some((path.clone(), Self::parse(&std::fs::read_to_string(path).ok()?)?)))
    }

    fn parse(text: &str) -> Option<Self> {
        let value = |key: &str| text.lines().rev().find_map(|line| line.trim().strip_prefix(key));
        let start = value("ExecStart=")?.replace("%%", "%").replace("--config=", "--config ");
        let words: Vec<_> = start
            .split('"')
            .enumerate()
            .flat_map(|(index, piece)| if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() })
            .collect();
        let named = words.iter().skip_while(|word| **word != "--config").nth(1).copied();
        let config_file = named.or(value("Environment=TURNPOST_CONFIG=")).unwrap_or("config/turnpost.toml");
        Some(Self {
            binary: words.first()?.into(),
            config_file: Path::new(value("WorkingDirectory=").unwrap_or("/")).join(config_file),
            user: value("User=").unwrap_or_default().into(),
        })
    }

    /// The shipped unit, with this installation's paths.
    pub fn text(&self, config: &Config) -> String {
        let own_state = config.state != Path::new(STATE);
        let written: Vec<_> = config.site.iter().chain(own_state.then_some(&config.state)).collect();
        let in_a_home = |path: &PathBuf| ["/home", "/root", "/run/user"].iter().any(|home| path.starts_with(home));
        let needs_homes = [&self.binary, &self.config_file].into_iter().chain(written.iter().copied()).any(in_a_home);
        let password = self.config_file.with_file_name("password");
        let lines = SHIPPED.lines().filter_map(|line| {
            Some(match line.split_once('=').map_or("", |(key, _)| key) {
                "ExecStart" => format!("ExecStart={} --config {} run", word(&self.binary), word(&self.config_file)),
                "User" => format!("User={}", self.user),
                "StateDirectory" | "StateDirectoryMode" if own_state => return None,
                "LoadCredential" if !password.exists() => return None,
                "LoadCredential" => format!("LoadCredential=password:{}", escaped(&password)),
                "ProtectHome" if needs_homes => "ProtectHome=read-only".into(),
                "ProtectSystem" => {
                    written.iter().fold(line.into(), |all, path| format!("{all}\nReadWritePaths={}", word(path)))
                }
                _ => line.into(),
            })
        });
        lines.map(|line| line + "\n").collect()
    }

    /// How to run a command as the service would.
    pub fn command(&self) -> String {
        let sudo = if self.user.is_empty() { String::new() } else { format!("sudo -u {} ", self.user) };
        format!("{sudo}{} --config {}", shell(&self.binary), shell(&self.config_file))
    }
}

pub fn uid_of(user: &str) -> Option<u32> {
    id("-u", user)?.parse().ok()
}

fn id(option: &str, user: &str) -> Option<String> {
    let output = Command::new("id").args([option, "--", user]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

fn escaped(path: &Path) -> String {
    path.display().to_string().replace('%', "%%")
}

fn word(path: &Path) -> String {
    let path = escaped(path);
    if path.contains([' ', '\'']) { format!("\"{path}\"") } else { path }
}

/// A path as it must be typed.
pub fn shell(path: &Path) -> String {
    let path = path.display().to_string();
    let plain = path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_unit_reads_back_and_may_write_its_state() {
        let folder = Path::new("/home/gm/100% games");
        let unit =
            Unit { binary: "/opt/turnpost".into(), config_file: folder.join("turnpost.toml"), user: "gm".into() };
        let text = unit.text(&Config::parse("", folder).unwrap());
        assert_eq!(Unit::parse(&text), Some(unit));
        assert!(text.contains("\nReadWritePaths=\"/home/gm/100%% games/state\"\nProtectHome=read-only\n"), "{text}");
        assert!(!text.contains("StateDirectory"));
    }
}
