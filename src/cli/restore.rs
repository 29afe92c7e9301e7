//! `turnpost restore`.

use std::fs;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, chown};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use chrono::Utc;

use super::Context;
use super::directing::agrees;
use super::output::say;
use crate::config::Config;
use crate::daemon;
use crate::engine::words;
use crate::office::Office;
use crate::store::{self};

/// SQLite's own files beside a database.
const COMPANIONS: [&str; 2] = ["-wal", "-shm"];

#[derive(clap::Args)]
pub struct Args {
    /// A file that `backup` wrote
    file: PathBuf,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let config = context.config()?;
    let database = config.database();
    let backup = args.file.canonicalize().with_context(|| format!("Cannot read {}", args.file.display()))?;
    ensure!(database.canonicalize().ok() != Some(backup.clone()), "That is the database itself. Name a backup.");
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&config.state)?;
    ensure!(!daemon::is_running(&config), "The daemon is running. Stop it, restore, and then start it again.");
    let _lock = daemon::lock_out(&config)?;
    let draft = tempfile::NamedTempFile::new_in(&config.state)?;
    store::copy_backup(&backup, draft.path()).with_context(|| format!("Cannot restore {}", args.file.display()))?;
    let mut kept = None;
    if database.metadata().is_ok_and(|file| file.len() > 0) {
        ensure!(args.yes || agrees("Put every game back to where this backup has it")?, "Nothing was done.");
        match store::carry_mail_over(&database, draft.path()) {
            Ok(0) => (),
            Ok(count) => say!("Kept {} that came after the backup.", words::count(count, "message")),
            Err(error) => say!("No newer mail could be saved from the old database ({error:#})."),
        }
        kept = Some(set_aside(&database).context("Cannot set the old database aside")?);
    }
    put_in_place(draft, &config).with_context(|| format!("Cannot write {}", database.display()))?;
    report(&Office::open(&config)?, &args.file, kept.as_deref())
}

fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Gives the old database a second name, so that there is no moment without one.
fn set_aside(database: &Path) -> Result<PathBuf> {
    let kept = beside(database, &Utc::now().format(".replaced-%Y%m%d-%H%M%S").to_string());
    fs::hard_link(database, &kept).or_else(|_| fs::copy(database, &kept).map(drop))?;
    if beside(database, "-wal").exists() {
        fs::copy(beside(database, "-wal"), beside(&kept, "-wal"))?;
    }
    Ok(kept)
}

fn put_in_place(draft: tempfile::NamedTempFile, config: &Config) -> Result<()> {
    let database = config.database();
    // Under sudo, the service's user must still own it.
    let owner = config.state.metadata()?;
    if draft.as_file().metadata()?.uid() == 0 {
        chown(draft.path(), Some(owner.uid()), Some(owner.gid()))?;
    }
    draft.as_file().sync_all()?;
    // SQLite would play the old database's log into the new one.
    for companion in COMPANIONS.map(|suffix| beside(&database, suffix)).iter().filter(|path| path.exists()) {
        fs::remove_file(companion)?;
    }
    draft.persist(database)?;
    Ok(fs::File::open(&config.state)?.sync_all()?)
}

fn report(office: &Office, backup: &Path, kept: Option<&Path>) -> Result<()> {
    say!("Restored {}.", backup.display());
    if let Some(kept) = kept {
        say!("The database that it replaced is kept as {}.", kept.display());
    }
    office.where_games_stand()?.iter().for_each(|line| say!("  {line}"));
    say!("\nMail that came after the backup is held, and not acted on. Next:");
    say!("  1. Start the daemon, or run `turnpost run --once`. You will be mailed a list of the held mail.");
    say!("  2. `turnpost inbox release ID...` takes a message after all, and `inbox discard` drops it.");
    say!("  3. `turnpost game resume NAME` lets each game go on.");
    Ok(())
}
