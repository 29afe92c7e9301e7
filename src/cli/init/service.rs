//! Writes the systemd unit, and says what is left to do to start it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::output::say;
use crate::cli::unit::{self, Unit, shell};
use crate::config::Config;

pub fn write(file: &Path) -> Result<()> {
    let config = &Config::load(file)?;
    let file = &config.folder.join(file.file_name().unwrap_or_default());
    let unit = Unit::for_config(file)?;
    let path = file.with_file_name(unit::NAME);
    let text = unit.text(config);
    let installed = Unit::find(file).map(|(found, _)| found).filter(|found| *found != path);
    let is_installed = installed.is_some_and(|found| fs::read_to_string(found).is_ok_and(|old| old == text));
    fs::write(&path, text).with_context(|| format!("Cannot write {}", path.display()))?;
    say!("\nWrote {}. To start the service:", path.display());
    for command in preparations(&unit.user, file, config) {
        say!("  {command}");
    }
    if is_installed {
        say!("  sudo systemctl enable --now turnpost");
    } else {
        say!("  sudo cp {} /etc/systemd/system/", shell(&path));
        say!("  sudo systemctl daemon-reload && sudo systemctl enable --now turnpost");
    }
    say!("\nGive every command in this form, so that it opens the service's database:");
    say!("  {} doctor", unit.command());
    Ok(())
}

/// The commands that give the service its user and its files. The Debian package has done all but the site's.
fn preparations(user: &str, file: &Path, config: &Config) -> Vec<String> {
    let state = shell(&config.state);
    let uid = unit::uid_of(user);
    let is_owner = |folder: &Path| folder.metadata().is_ok_and(|folder| Some(folder.uid()) == uid);
    let is_shut_out = |path: &&Path| {
        path.metadata().is_ok_and(|file| Some(file.gid()) != unit::gid_of(user) || file.mode() & 0o040 == 0)
    };
    let mut commands = Vec::new();
    if uid.is_none() {
        commands
            .push(format!("sudo useradd --system --user-group --home-dir {state} --shell /usr/sbin/nologin {user}"));
    }
    let password = file.with_file_name("password");
    let unreadable: Vec<String> = [file, &password].into_iter().filter(is_shut_out).map(shell).collect();
    if user == unit::USER && !unreadable.is_empty() {
        let files = unreadable.join(" ");
        commands.push(format!("sudo chgrp {user} {files} && sudo chmod 640 {files}"));
    }
    if !is_owner(&config.state) {
        commands.push(format!("sudo install -d -o {user} -m 700 {state}"));
    }
    let site = config.site.iter().filter(|site| !is_owner(site));
    commands.extend(site.map(|site| format!("sudo install -d -o {user} {}", shell(site))));
    commands
}
