//! `turnpost doctor`.

mod engines;
mod round_trip;

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::context::Context;
use super::output::say;
use super::unit::{self, Unit, shell};
use crate::channel::mail::{Haul, Imap, Smtp, Sweep};
use crate::config::{Config, Forum, Secret, Server, Web};
use crate::daemon;
use crate::render::Templates;
use crate::store::{Part, Store};

enum Finding {
    Sound(String),
    /// It works, but may not be what was meant.
    Doubtful(String),
}

use Finding::{Doubtful, Sound};

#[derive(clap::Args)]
pub struct Args {
    /// Also send two mails to the game's own mailbox, and report on the round trip
    #[arg(long)]
    send: bool,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let unit = Unit::find(&context.config_file);
    let config = context.config().map_err(|error| match &unit {
        Some((_, unit)) if matches!(context.config_file.try_exists(), Ok(false)) => {
            anyhow!("{error:#} To use the service's, run: {} doctor", unit.command())
        }
        _ => error,
    })?;
    let mut faults = Vec::new();
    let mut report = |name: &str, finding: Result<Finding>| faults.extend(tell(name, finding));
    report("configuration", file(&context.config_file, &config));
    report("addresses", addresses(&config));
    report("templates", templates(&config));
    report("database", database(&config));
    let engines = engines::examine(&config, unit.as_ref().map(|(_, unit)| unit));
    report("service", service(&config, unit));
    for (game, finding) in engines {
        report(&format!("engine of {game}"), finding);
    }
    try_servers(&config, args.send, &mut report);
    report("outbox", outbox(&config));
    if config.limits.sends_per_day.is_some() {
        report("quota", quota(&config));
    }
    if let Some(settings) = &config.forum {
        report("forum", daemon::block_on(forum(&config, settings)));
    }
    if let Some(settings) = &config.web {
        report("web", web(&config, settings));
    }
    ensure!(faults.is_empty(), "Mend this, and run doctor again.\n{}", faults.join("\n"));
    say!("All is well.");
    if config.imap.is_some() && config.smtp.is_some() && !args.send {
        say!("Nothing was sent. To see what the provider does with real mail, run doctor --send.");
    }
    Ok(())
}

/// Prints a finding, and gives it back if it is a fault.
fn tell(name: &str, finding: Result<Finding>) -> Option<String> {
    match &finding {
        Ok(Sound(what)) => say!("ok    {name}: {what}"),
        Ok(Doubtful(what)) => say!("note  {name}: {what}"),
        Err(error) => say!("FAIL  {name}: {error:#}"),
    }
    finding.err().map(|error| format!("{name}: {error:#}"))
}

fn try_servers(config: &Config, send: bool, report: &mut impl FnMut(&str, Result<Finding>)) {
    let servers = [("IMAP", daemon::block_on(imap(config))), ("SMTP", daemon::block_on(smtp(config)))];
    let servers_work = servers.iter().all(|(_, finding)| finding.is_ok());
    for (name, finding) in servers {
        report(name, finding);
    }
    if send && servers_work {
        let findings = daemon::block_on(round_trip::run(config));
        for (name, finding) in findings.unwrap_or_else(|error| vec![("round trip", Err(error))]) {
            report(name, finding);
        }
    }
}

/// Sends the mailbox a mail, and prints what came of it. It makes no database, which might get the wrong owner.
pub fn mailbox_works(config: &Config) -> Result<bool> {
    let scratch = tempfile::tempdir()?;
    let config = Config { state: scratch.path().into(), ..config.clone() };
    let mut works = true;
    let mut report = |name: &str, finding: Result<Finding>| works &= tell(name, finding).is_none();
    report("addresses", addresses(&config));
    try_servers(&config, true, &mut report);
    Ok(works)
}

fn file(path: &Path, config: &Config) -> Result<Finding> {
    let mut holders = config.secrets().filter_map(|secret| match secret {
        Secret::Written(_) => Some(path),
        Secret::File { path: file, .. } => Some(file.as_path()),
        Secret::Command { .. } => None,
    });
    Ok(match holders.find(|file| file.metadata().is_ok_and(|file| file.mode() & 0o004 != 0)) {
        Some(file) => Doubtful(format!("Anyone on this machine can read the password. Run: chmod o-r {}", shell(file))),
        None => Sound(path.display().to_string()),
    })
}

fn addresses(config: &Config) -> Result<Finding> {
    let Some(address) = &config.address else {
        return Ok(Doubtful("There is no address, so no game is by mail.".into()));
    };
    let login = config.imap.as_ref().and_then(|imap| imap.login.as_ref()?.username.parse().ok());
    if let Some(gm) = config.gm.iter().find(|gm| login.iter().chain([address]).any(|mailbox| gm.reaches(mailbox))) {
        bail!(
            "The GM's address {gm} is the game's own mailbox, so Turnpost would be writing to itself. \
             Set gm to another address, one that you read."
        );
    }
    Ok(match config.gm.first() {
        Some(gm) => Sound(format!("players write to {address}, and the GM is {gm}")),
        None => Doubtful("There is no gm, so nobody will be told of trouble.".into()),
    })
}

fn templates(config: &Config) -> Result<Finding> {
    let faults = Templates::load(config.templates.as_deref()).faults();
    ensure!(faults.is_empty(), "{}\nMend that file, or remove it to use the built-in one.", faults.join("\n"));
    Ok(Sound(config.templates.as_ref().map_or("built in".into(), |folder| folder.display().to_string())))
}

fn database(config: &Config) -> Result<Finding> {
    let store = Store::open(&config.state)?;
    store.examine().with_context(|| format!("Cannot use {}", config.database().display()))?;
    Ok(Sound(config.database().display().to_string()))
}

/// Commands that open another database than the service's seem to work, and do nothing.
fn service(config: &Config, unit: Option<(std::path::PathBuf, Unit)>) -> Result<Finding> {
    let running = if daemon::is_running(config) { "a daemon is running" } else { "no daemon is running" };
    let Some((path, unit)) = unit else { return Ok(Sound(format!("there is no systemd unit, and {running}"))) };
    let (path, remedy) = (path.display(), format!("Give every command as: {} ...", unit.command()));
    let theirs = Config::load(&unit.config_file)
        .map_err(|error| anyhow!("{path} runs on a configuration that cannot be used from here: {error:#} {remedy}"))?;
    let real = |config: &Config| config.database().canonicalize().unwrap_or_else(|_| config.database());
    ensure!(
        real(&theirs) == real(config),
        "{path} uses the database {}, but this command uses {}. {remedy}",
        real(&theirs).display(),
        real(config).display()
    );
    let (user, state) = (&unit.user, shell(&config.state));
    if let Some(uid) = unit::uid_of(user).filter(|uid| *uid != 0) {
        let owner = |path: &Path| path.metadata().with_context(|| format!("Cannot read {}", path.display()));
        ensure!(
            owner(&config.state)?.uid() == uid && owner(&config.database())?.uid() == uid,
            "{path} runs as {user}, who does not own the database. Run: sudo chown -R {user} {state}\n{remedy}"
        );
    }
    let sound = format!("{path} uses this database, and {running}");
    Ok(unit.check_walls(&theirs)?.map_or_else(|| Sound(sound.clone()), |doubt| Doubtful(format!("{sound}. {doubt}"))))
}

async fn imap(config: &Config) -> Result<Finding> {
    let Some(server) = &config.imap else { return Ok(maildir(config, "read from", "inbox")) };
    // Every folder is opened and listed, and all that is in it passed over.
    let mut imap = Imap::open(server, Vec::new(), chrono::DateTime::<chrono::Utc>::MAX_UTC).await?;
    imap.sweep(Sweep::Thorough, async |_: Haul| Ok(())).await?;
    let fetched = imap.try_fetching().await.context("Cannot fetch from INBOX")?;
    let fetched = if fetched { "a message was fetched" } else { "there is no message to fetch yet" };
    let folders = imap.junk_folder().map_or("INBOX".into(), |junk| format!("INBOX and {junk}"));
    let how = if imap.can_idle() { "as mail comes" } else { "every few seconds, as the server has no IDLE" };
    let unread = imap.unread();
    imap.close().await;
    ensure!(unread.is_empty(), unread.join(" "));
    let sound = format!("{server} accepts the login, and {fetched}; {folders} will be read {how}");
    let set_aside = Store::open(&config.state).and_then(|store| store.health(Part::Unread)).unwrap_or_default().why;
    Ok(if set_aside.is_empty() { Sound(sound) } else { Doubtful(format!("{sound}. {set_aside}")) })
}

async fn smtp(config: &Config) -> Result<Finding> {
    let (Some(server), Some(address)) = (&config.smtp, &config.address) else {
        return Ok(maildir(config, "written to", "sent"));
    };
    Smtp::new(&impatient(server), address)?.try_out().await.map_err(|error| blocked(server, &error.why))?;
    Ok(Sound(format!("{server} takes mail from {address}")))
}

/// Someone is waiting at the keyboard.
fn impatient(server: &Server) -> Server {
    Server { timeout: server.timeout.or(Some(std::time::Duration::from_mins(1))), ..server.clone() }
}

/// A server may accept the sender, and refuse each mail only once it has been given.
fn outbox(config: &Config) -> Result<Finding> {
    let store = Store::open(&config.state)?;
    let sending = store.health(Part::Sending)?;
    if sending.failing.is_some() && store.has_refused_mail()? {
        bail!("No mail is going out. {} Once that is mended, run `turnpost outbox retry`.", sending.why);
    }
    let (_, unreached) = crate::daemon::unsent(&store, config)?;
    let stopped = sending.failing.map(|_| format!("The last try at sending failed. {}", sending.why));
    Ok(stopped.or(unreached).map_or_else(|| Sound("no mail is held up".into()), Doubtful))
}

/// A game that has outgrown the day's mail.
fn quota(config: &Config) -> Result<Finding> {
    let misfits = daemon::misfits(&Store::open(&config.state)?, &config.limits)?;
    let reasons: Vec<_> = misfits.into_iter().map(|(_, why)| why).collect();
    Ok(if reasons.is_empty() { Sound("every game fits in sends_per_day".into()) } else { Doubtful(reasons.join(" ")) })
}

async fn forum(config: &Config, settings: &Forum) -> Result<Finding> {
    let (sound, doubts) = super::forum::examine(config, settings).await?;
    Ok(if doubts.is_empty() { Sound(sound) } else { Doubtful(format!("{sound}. {}", doubts.join(" "))) })
}

/// The daemon does not start if another program has its port.
fn web(config: &Config, web @ Web { listen, origin }: &Web) -> Result<Finding> {
    match (crate::web::bind(web), daemon::is_running(config)) {
        (Err(error), false) => Err(error),
        (Ok(_), true) => Ok(Doubtful(format!("The daemon is not serving the page on {listen}. Restart it."))),
        _ => Ok(Sound(format!("the page is on {listen}, and players open {origin}"))),
    }
}

fn blocked(server: &Server, why: &str) -> anyhow::Error {
    if !why.contains("blocked") {
        return anyhow!("{why}");
    }
    let other = if server.port == 587 { "465 with \"tls\"" } else { "587 with \"starttls\"" };
    anyhow!("{why} Many hosting companies block SMTP ports until asked not to. Try port {other}.")
}

fn maildir(config: &Config, verb: &str, name: &str) -> Finding {
    Doubtful(format!("There is no server, so mail is {verb} the Maildir {}.", config.state.join(name).display()))
}
