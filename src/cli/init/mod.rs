//! `turnpost init`.

mod provider;

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::output::say;
use super::unit::{self, Unit, shell};
use crate::config::Config;
use crate::letter::Address;
use provider::{Provider, Setting};

const EXAMPLE: &str = include_str!("../../../config/turnpost.example.toml");
const USUAL_PLACE: &str = "config/turnpost.toml";

#[derive(clap::Args)]
pub struct Args {
    /// Write DIR/config/turnpost.toml, and not the file that --config names
    dir: Option<PathBuf>,
    /// Fill in this provider's servers and limits
    #[arg(long, value_name = "NAME", ignore_case = true)]
    provider: Option<Provider>,
    /// The game's mailbox
    #[arg(long)]
    address: Option<Address>,
    /// Your own address
    #[arg(long, value_name = "ADDRESS")]
    gm: Option<Address>,
    /// Also write a systemd unit that matches it
    #[arg(long)]
    systemd: bool,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let named = args.dir.as_ref().map_or_else(|| context.config_file.clone(), |dir| dir.join(USUAL_PLACE));
    let file = std::path::absolute(&named)?;
    let folder = file.parent().context("Name a file, such as config/turnpost.toml.")?;
    let text = fill(EXAMPLE, &settings(&args, folder));
    Config::parse(&text, folder)?;
    // A service's user reads them through the group.
    let mode = if args.systemd { 0o640 } else { 0o600 };
    if args.systemd && file.exists() {
        return write_unit(&file);
    }
    ensure!(!file.exists(), "{} is already there. Edit it, or remove it first.", named.display());
    fs::create_dir_all(folder).with_context(|| format!("Cannot make {}", folder.display()))?;
    create(&file, &text, mode)?;
    say!("Wrote {}. Next:", named.display());
    if args.address.is_none() || args.gm.is_none() {
        say!("- Put the game's address and your own in it.");
    }
    let password = folder.join("password");
    if (args.systemd || args.provider.is_some_and(Provider::takes_password)) && !password.exists() {
        create(&password, "", mode)?;
    }
    match args.provider {
        Some(provider) if provider.takes_password() => say!("- Put an app password in {}.", password.display()),
        Some(_) => say!("- Set each password_command to one that prints an OAuth2 access token."),
        None => {
            say!("- Fill in [imap] and [smtp]. Until then mail comes and goes through Maildirs, for trying things.")
        }
    }
    if args.systemd {
        return write_unit(&file);
    }
    let option = if named == Path::new(USUAL_PLACE) { String::new() } else { format!(" --config {}", shell(&named)) };
    let send = if args.provider.is_some() { " --send" } else { "" };
    say!("- Try it: turnpost{option} doctor{send}");
    Ok(())
}

fn settings(args: &Args, folder: &Path) -> Vec<Setting> {
    let state = match folder {
        _ if folder.starts_with("/etc") => unit::STATE,
        _ if folder.ends_with("config") => "../state",
        _ => "state",
    };
    let mut settings = vec![("", "state", state.into())];
    settings.extend(args.address.iter().map(|address| ("", "address", address.as_str().into())));
    settings.extend(args.gm.iter().map(|gm| ("", "gm", vec![gm.as_str()].into())));
    let username = args.address.as_ref().map_or("turns@example.org", Address::as_str);
    settings.extend(args.provider.iter().flat_map(|provider| provider.settings(username)));
    settings
}

/// Switches on the example's lines for these settings, and gives them their values.
fn fill(example: &str, settings: &[Setting]) -> String {
    let mut table = "";
    let lines = example.lines().map(|line| {
        let bare = line.strip_prefix('#').unwrap_or(line);
        if let Some(name) = bare.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            table = name;
            return if settings.iter().any(|(of, ..)| *of == name) { bare } else { line }.to_owned();
        }
        let key = bare.split_once(" = ").map(|(key, _)| key);
        let setting = settings.iter().find(|(of, name, _)| *of == table && Some(*name) == key);
        setting.map_or_else(|| line.to_owned(), |(_, key, value)| format!("{key} = {value}"))
    });
    lines.map(|line| line + "\n").collect()
}

fn create(path: &Path, text: &str, mode: u32) -> Result<()> {
    let file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("Cannot write {}", path.display()))
}

fn write_unit(file: &Path) -> Result<()> {
    let config = &Config::load(file)?;
    let file = &config.folder.join(file.file_name().unwrap_or_default());
    let (unit, path) = (Unit::for_config(file)?, file.with_file_name(unit::NAME));
    fs::write(&path, unit.text(config)).with_context(|| format!("Cannot write {}", path.display()))?;
    say!("\nWrote {}. To start the service:", path.display());
    let user = &unit.user;
    if unit::uid_of(user).is_none() {
        say!(
            "  sudo useradd --system --user-group --home-dir {} --shell /usr/sbin/nologin {user}",
            shell(&config.state)
        );
    }
    if user == unit::USER {
        let readable = [file.to_owned(), file.with_file_name("password")].into_iter().filter(|path| path.exists());
        let readable = readable.map(|path| shell(&path)).collect::<Vec<_>>().join(" ");
        say!("  sudo chgrp {user} {readable} && sudo chmod 640 {readable}");
    }
    say!("  sudo install -d -o {user} -m 700 {}", shell(&config.state));
    if let Some(site) = &config.site {
        say!("  sudo install -d -o {user} {}", shell(site));
    }
    say!("  sudo cp {} /etc/systemd/system/", shell(&path));
    say!("  sudo systemctl daemon-reload && sudo systemctl enable --now turnpost");
    say!("\nGive every command in this form, so that it opens the service's database:");
    say!("  {} doctor", unit.command());
    Ok(())
}
