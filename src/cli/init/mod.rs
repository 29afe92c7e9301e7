//! `turnpost init`.

mod answers;
mod provider;
mod service;

use std::fs::{self, OpenOptions};
use std::io::{IsTerminal, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::context::Context;
use super::doctor;
use super::output::say;
use super::unit::{self, shell};
use crate::config::Config;
use crate::letter::Address;
use answers::{Answers, Servers};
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

/// Where the configuration goes.
struct Place {
    /// As the GM would type it.
    named: PathBuf,
    file: PathBuf,
    folder: PathBuf,
    is_for_service: bool,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let named = args.dir.as_ref().map_or_else(|| context.config_file.clone(), |dir| dir.join(USUAL_PLACE));
    let file = std::path::absolute(&named)?;
    let folder = file.parent().context("Name a file, such as config/turnpost.toml.")?.to_owned();
    let place = Place { named, file, folder, is_for_service: args.systemd };
    if args.systemd && place.file.exists() {
        return service::write(&place.file);
    }
    ensure!(!place.file.exists(), "{} is already there. Edit it, or remove it first.", place.named.display());
    let given =
        Answers { address: args.address, gm: args.gm, servers: args.provider.map(Servers::Of), ..Answers::default() };
    let answers = if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        interview(&place, &given)?
    } else {
        place.write(&given).map(|()| given)?
    };
    say!("Wrote {}.", place.named.display());
    advise(&place, &answers);
    if args.systemd { service::write(&place.file) } else { Ok(()) }
}

/// Asks and tries, until the mailbox works or the GM would rather edit the file.
fn interview(place: &Place, given: &Answers) -> Result<Answers> {
    let mut answers = Answers::default();
    loop {
        answers = given.completed(&answers)?;
        place.write(&answers)?;
        if answers.password.is_empty() {
            return Ok(answers);
        }
        say!("Trying the mailbox.");
        if doctor::mailbox_works(&Config::load(&place.file)?)? {
            return Ok(answers);
        }
        if !answers::agrees("That did not work. Go through the questions again?", true)? {
            bail!("Mend {}, and try it with: {} doctor --send", place.named.display(), place.command());
        }
        fs::remove_file(&place.file)?;
    }
}

/// What is left to do. The last line is the next command.
fn advise(place: &Place, answers: &Answers) {
    let command = place.command();
    if answers.address.is_none() || answers.gm.is_none() {
        say!("- Put the game's address and your own in it.");
    }
    let next = match &answers.servers {
        Some(_) if !answers.password.is_empty() => {
            format!("Make a game: {command} game new harbour --rules neo-city --schedule \"friday 18:00\"")
        }
        Some(servers) => {
            match servers.take_password() {
                true => say!("- Put an app password in {}.", place.password().display()),
                false => say!("- Set each password_command to one that prints an OAuth2 access token."),
            }
            format!("Try it: {command} doctor --send")
        }
        None => {
            say!("- Fill in [imap] and [smtp]. Until then mail comes and goes through Maildirs, for trying things.");
            format!("Try it: {command} doctor")
        }
    };
    if !place.is_for_service {
        say!("- {next}");
    }
}

impl Place {
    fn password(&self) -> PathBuf {
        self.folder.join("password")
    }

    fn command(&self) -> String {
        match self.named == Path::new(USUAL_PLACE) {
            true => "turnpost".into(),
            false => format!("turnpost --config {}", shell(&self.named)),
        }
    }

    fn write(&self, answers: &Answers) -> Result<()> {
        let text = fill(EXAMPLE, &settings(answers, &self.folder));
        Config::parse(&text, &self.folder)?;
        fs::create_dir_all(&self.folder).with_context(|| format!("Cannot make {}", self.folder.display()))?;
        self.write_private(&self.file, &text)?;
        let needs_password = self.is_for_service || answers.servers.as_ref().is_some_and(Servers::take_password);
        if !answers.password.is_empty() || needs_password && !self.password().exists() {
            self.write_private(&self.password(), &answers.password)?;
        }
        Ok(())
    }

    fn write_private(&self, path: &Path, text: &str) -> Result<()> {
        // A service's user reads them through the group.
        let mode = if self.is_for_service { 0o640 } else { 0o600 };
        let file = OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(path);
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("Cannot write {}", path.display()))
    }
}

fn settings(answers: &Answers, folder: &Path) -> Vec<Setting> {
    let state = match folder {
        _ if folder.starts_with("/etc") => unit::STATE,
        _ if folder.ends_with("config") => "../state",
        _ => "state",
    };
    let mut settings = vec![("", "state", state.into())];
    settings.extend(answers.address.iter().map(|address| ("", "address", address.as_str().into())));
    settings.extend(answers.gm.iter().map(|gm| ("", "gm", vec![gm.as_str()].into())));
    let username = answers.address.as_ref().map_or("turns@example.org", Address::as_str);
    settings.extend(answers.servers.iter().flat_map(|servers| servers.settings(username)));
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
