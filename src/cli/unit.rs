//! The systemd unit: writing one for a configuration, and reading the one that is installed.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::config::{Config, Secret};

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
    /// Those of [`WALLS`] that it has.
    walls: Vec<&'static str>,
    /// The `PATH` that it sets, if any.
    search_path: Option<String>,
}

/// The hardening that a configuration can run into, and the folders that each hides.
const WALLS: [(&str, &[&str]); 3] = [
    ("ProtectHome", &["/home", "/root", "/run/user"]),
    ("PrivateTmp", &["/tmp", "/var/tmp"]),
    ("MemoryDenyWriteExecute", &[]),
];

/// What of the shipped unit's hardening would be in a configuration's way.
enum Obstacle {
    Hides(&'static str, PathBuf),
    /// A password command may live in a home folder, or compile as it runs, as Node and Python's ctypes do.
    MayStopCommand(&'static str),
}

impl Obstacle {
    fn wall(&self) -> &'static str {
        let (Self::Hides(wall, _) | Self::MayStopCommand(wall)) = self;
        wall
    }
}

impl Unit {
    /// The service runs as the file's owner, unless that is root.
    pub fn for_config(file: &Path) -> Result<Self> {
        let user = match std::fs::metadata(file)?.uid() {
            0 => USER.into(),
            uid => id("-nu", &uid.to_string()).unwrap_or_else(|| uid.to_string()),
        };
        let binary = std::env::current_exe().context("Cannot tell where this program is")?;
        Ok(Self { binary, config_file: file.into(), user, walls: Vec::new(), search_path: None })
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
        let is_up = |wall: &&str| matches!(value(&format!("{wall}=")), Some("yes" | "true" | "on" | "1" | "tmpfs"));
        Some(Self {
            binary: words.first()?.into(),
            config_file: Path::new(value("WorkingDirectory=").unwrap_or("/")).join(config_file),
            user: value("User=").unwrap_or_default().into(),
            walls: WALLS.iter().map(|(wall, _)| *wall).filter(is_up).collect(),
            search_path: value("Environment=PATH=")
                .or(value("Environment=\"PATH="))
                .map(|path| path.trim_end_matches('"').into()),
        })
    }

    fn obstacles(&self, config: &Config) -> Vec<Obstacle> {
        let mut paths = config.paths();
        paths.extend([self.binary.as_path(), &self.config_file]);
        let real = paths.iter().filter_map(|path| path.canonicalize().ok());
        let paths: Vec<PathBuf> = paths.iter().map(PathBuf::from).chain(real).collect();
        let mut obstacles = Vec::new();
        for (wall, hidden) in WALLS {
            let behind = paths.iter().find(|path| hidden.iter().any(|folder| path.starts_with(folder)));
            obstacles.extend(behind.map(|path| Obstacle::Hides(wall, path.clone())));
        }
        if config.secrets().any(|secret| matches!(secret, Secret::Command { .. })) {
            obstacles.extend(["MemoryDenyWriteExecute", "ProtectHome"].map(Obstacle::MayStopCommand));
        }
        obstacles
    }

    /// Fails if the unit hides what the configuration names, and gives a doubt if it may stop a password command.
    /// `doctor` runs outside the unit, so its own trials show neither.
    pub fn check_walls(&self, config: &Config) -> Result<Option<String>> {
        const REMEDY: &str = "Run `init --systemd` again, and install the unit that it writes.";
        Ok(match self.obstacles(config).into_iter().find(|obstacle| self.walls.contains(&obstacle.wall())) {
            Some(Obstacle::Hides(wall, path)) => bail!("The unit's {wall} hides {}. {REMEDY}", path.display()),
            Some(Obstacle::MayStopCommand(wall)) => {
                Some(format!("The unit's {wall} can stop a password command that works here. {REMEDY}"))
            }
            None => None,
        })
    }

    /// The shipped unit, with this installation's paths.
    pub fn text(&self, config: &Config) -> String {
        let own_state = config.state != Path::new(STATE);
        let written: Vec<_> = config.site.iter().chain(own_state.then_some(&config.state)).collect();
        let in_the_way: Vec<&str> = self.obstacles(config).iter().map(Obstacle::wall).collect();
        let password = self.config_file.with_file_name("password");
        let lines = SHIPPED.lines().filter_map(|line| {
            Some(match line.split_once('=').map_or("", |(key, _)| key) {
                "ExecStart" => format!("ExecStart={} --config {} run", word(&self.binary), word(&self.config_file)),
                "User" => format!("User={}", self.user),
                "StateDirectory" | "StateDirectoryMode" if own_state => return None,
                "LoadCredential" if !password.exists() => return None,
                "LoadCredential" => format!("LoadCredential=password:{}", escaped(&password)),
                "ProtectHome" if in_the_way.contains(&"ProtectHome") => "ProtectHome=read-only".into(),
                wall if in_the_way.contains(&wall) => return None,
                "ProtectSystem" => {
                    written.iter().fold(line.into(), |all, path| format!("{all}\nReadWritePaths={}", word(path)))
                }
                _ => line.into(),
            })
        });
        lines.map(|line| line + "\n").collect()
    }

    /// Where the daemon looks for programs.
    pub fn search_path(&self) -> &str {
        self.search_path.as_deref().unwrap_or("/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
    }

    pub fn has_wall(&self, wall: &str) -> bool {
        self.walls.contains(&wall)
    }

    /// The setting that keeps the daemon from seeing a path.
    pub fn wall_before(&self, path: &Path) -> Option<&'static str> {
        let mut walls = WALLS.iter().filter(|(wall, _)| self.has_wall(wall));
        walls.find(|(_, hidden)| hidden.iter().any(|folder| path.starts_with(folder))).map(|(wall, _)| *wall)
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

pub fn gid_of(user: &str) -> Option<u32> {
    id("-g", user)?.parse().ok()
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

    fn unit_in(folder: &Path) -> Unit {
        let config_file = folder.join("turnpost.toml");
        Unit { binary: "/opt/turnpost".into(), config_file, user: "gm".into(), walls: Vec::new(), search_path: None }
    }

    #[test]
    fn the_shipped_unit_is_found_in_the_way_and_a_written_one_is_not() {
        let folder = Path::new("/etc/turnpost");
        let server = "address = 'turns@example.org'\n[imap]\nhost = 'example.org'\nusername = 'turns'\n";
        for (settings, cause) in [
            ("templates = '/home/gm/templates'".into(), "ProtectHome hides /home/gm/templates"),
            ("site = '/var/tmp/site'".into(), "PrivateTmp hides /var/tmp/site"),
            (format!("{server}password_file = '/root/key'"), "ProtectHome hides /root/key"),
            (format!("{server}password = 'x'\nca_file = '/home/gm/ca.pem'"), "ProtectHome hides /home/gm/ca.pem"),
            (format!("{server}password_command = 'token'"), "MemoryDenyWriteExecute can stop"),
        ] {
            let config = Config::parse(&settings, folder).unwrap();
            let found = Unit::parse(SHIPPED).unwrap().check_walls(&config);
            assert!(found.unwrap_or_else(|error| Some(error.to_string())).unwrap().contains(cause), "{settings}");
            let written = Unit::parse(&unit_in(folder).text(&config)).unwrap();
            assert_eq!(written.check_walls(&config).unwrap(), None, "{settings}");
        }
    }

    #[test]
    fn a_written_unit_reads_back_and_may_write_its_state() {
        let folder = Path::new("/home/gm/100% games");
        let text = unit_in(folder).text(&Config::parse("", folder).unwrap());
        let walls = vec!["PrivateTmp", "MemoryDenyWriteExecute"];
        assert_eq!(Unit::parse(&text), Some(Unit { walls, ..unit_in(folder) }));
        assert!(text.contains("\nReadWritePaths=\"/home/gm/100%% games/state\"\nProtectHome=read-only\n"), "{text}");
        assert!(!text.contains("StateDirectory"));
    }
}
