//! `turnpost doctor --send`: mail from the game's mailbox to itself, to see what the provider does with it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use chrono::{DateTime, Utc};

use super::Finding::{self, Doubtful, Sound};
use super::impatient;
use crate::channel::mail::{Haul, Imap, Sender, Smtp, Sweep, read};
use crate::cli::output::say;
use crate::config::Config;
use crate::letter::{Address, Authentication, Body, Envelope, Incoming, Kind, MessageId, Nature, ReplyKey};

const PATIENCE: Duration = Duration::from_secs(90);
/// Once the plain mail has come, the tagged one has twice as long as that took, and this much more.
const PATIENCE_FOR_TAG: Duration = Duration::from_secs(15);
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

struct Probe {
    envelope: Envelope,
    /// It is in the subject and the text, where no provider rewrites it.
    mark: String,
    sent: Instant,
    end: Option<End>,
}

enum End {
    Arrived(Box<Arrived>),
    /// It was refused, or it bounced.
    Failed(String),
}

struct Arrived {
    folder: String,
    took: Duration,
    letter: Incoming,
    /// The server that says it checked the sender.
    checker: Option<String>,
}

pub async fn run(config: &Config) -> Result<Vec<(&'static str, Result<Finding>)>> {
    let (Some(imap), Some(smtp), Some(address)) = (&config.imap, &config.smtp, &config.address) else {
        bail!("--send needs both [imap] and [smtp].");
    };
    let mut imap = Imap::open(imap, Vec::new(), DateTime::<Utc>::MAX_UTC).await?;
    imap.looks_everywhere = true;
    // This passes over all that is there already, whatever the server's clock says.
    imap.sweep(Sweep::Thorough, async |_: Haul| Ok(())).await?;
    imap.since = DateTime::<Utc>::MIN_UTC;
    let mut smtp = Smtp::new(&impatient(smtp), address)?;
    let plain = send(&mut smtp, address, address.clone()).await;
    let tagged = send(&mut smtp, address, address.tagged(ReplyKey::draw().expose())).await;
    smtp.close().await;
    let mut probes = [plain, tagged];
    say!("      Waiting up to {} seconds for two mails to come back.", PATIENCE.as_secs());
    watch(&mut imap, &mut probes, config).await.context("The mailbox failed while the mail was awaited")?;
    let [plain, tagged] = &probes;
    let mut findings = vec![("plain mail", arrival(plain, &imap))];
    if let Some(arrived) = plain.arrived() {
        findings.extend([
            ("plus_addressing", plus_addressing(tagged, arrived, &imap, config)),
            ("From", Ok(from(arrived, address))),
            ("Message-ID", message_id(plain, arrived, config)),
            ("trusted_server", Ok(trusted_server(arrived, config))),
        ]);
    }
    imap.close().await;
    Ok(findings)
}

async fn send(smtp: &mut Smtp, from: &Address, to: Address) -> Probe {
    let key = ReplyKey::draw();
    let mark = format!("trial{:016x}", rand::random::<u64>());
    let envelope = Envelope {
        to,
        kind: Kind::Notice,
        game: None,
        step: None,
        subject: format!("Turnpost {mark}"),
        date: Utc::now(),
        id: MessageId::keyed(&key, from.domain()),
        key: Some(key),
        in_reply_to: None,
        thread: None,
        deadline: None,
        unsubscribe: None,
    };
    let text = format!("`turnpost doctor --send` sent this, to try the mailbox. You can delete it.\n\n{mark}\n");
    let sender = Sender { address: from.clone(), plus_addressing: false };
    let sent = Instant::now();
    let outcome = smtp.send(&envelope.to, &sender.compose(&envelope, &Body { text, ..Body::default() })).await;
    Probe { envelope, mark, sent, end: outcome.err().map(|error| End::Failed(error.why)) }
}

async fn watch(imap: &mut Imap, probes: &mut [Probe; 2], config: &Config) -> Result<()> {
    loop {
        let [plain, tagged] = &*probes;
        let patience = match &plain.end {
            Some(End::Arrived(_)) if tagged.end.is_some() => return Ok(()),
            Some(End::Arrived(arrived)) => PATIENCE.min(arrived.took * 2 + PATIENCE_FOR_TAG),
            Some(End::Failed(_)) => return Ok(()),
            None => PATIENCE,
        };
        if tagged.sent.elapsed() > patience {
            return Ok(());
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
        let look = async |haul: Haul| {
            for message in &haul.messages {
                for probe in probes.iter_mut() {
                    probe.look_at(&message.raw, &haul.folder, config);
                }
            }
            Ok(())
        };
        imap.sweep(Sweep::Thorough, look).await?;
    }
}

impl Probe {
    fn look_at(&mut self, raw: &[u8], folder: &str, config: &Config) {
        let Ok(letter) = read::read(raw, config.trusted_server.as_deref()) else { return };
        let is_named = letter.references.contains(&self.envelope.id) || letter.bounced.contains(&self.envelope.to);
        let is_marked = String::from_utf8_lossy(raw).contains(&self.mark);
        if self.end.is_some() {
            return;
        }
        if letter.nature == Nature::Bounce && (is_marked || is_named) {
            self.end = Some(End::Failed(format!("It bounced: {}.", letter.failure.reason.trim_end_matches('.'))));
        } else if is_marked {
            let arrived =
                Arrived { folder: folder.into(), took: self.sent.elapsed(), letter, checker: read::checker(raw) };
            self.end = Some(End::Arrived(arrived.into()));
        }
    }

    fn arrived(&self) -> Option<&Arrived> {
        match &self.end {
            Some(End::Arrived(arrived)) => Some(arrived),
            _ => None,
        }
    }

    fn story(&self) -> String {
        let what = format!("Mail to {}", self.envelope.to);
        match &self.end {
            Some(End::Arrived(it)) => format!("{what} arrived in {} after {:.1} s.", it.folder, it.took.as_secs_f32()),
            Some(End::Failed(why)) => format!("{what} did not arrive. {why}"),
            None => format!("{what} was accepted, but did not arrive in {} s.", self.sent.elapsed().as_secs()),
        }
    }
}

fn arrival(plain: &Probe, imap: &Imap) -> Result<Finding> {
    let story = plain.story();
    match &plain.end {
        None => {
            bail!("{story} Check that address is the mailbox that [imap] logs in to, and that it forwards nothing.")
        }
        Some(End::Failed(_)) => Err(anyhow!(story)),
        Some(End::Arrived(arrived)) if !imap.reads(&arrived.folder) => {
            bail!("{story} Turnpost does not read that folder. Remove the filter that moves mail there.")
        }
        Some(End::Arrived(arrived)) if imap.junk_folder() == Some(&arrived.folder) => Ok(Doubtful(format!(
            "{story} Turnpost reads that folder, but players' providers may take its mail for spam too."
        ))),
        Some(End::Arrived(_)) => Ok(Sound(story)),
    }
}

fn plus_addressing(tagged: &Probe, plain: &Arrived, imap: &Imap, config: &Config) -> Result<Finding> {
    let story = tagged.story();
    let folder = tagged.arrived().map(|arrived| &arrived.folder).filter(|folder| imap.reads(folder));
    let goes_where_plain_does = folder.is_some_and(|folder| *folder == plain.folder || folder == "INBOX");
    Ok(match (config.plus_addressing, folder) {
        (true, None) => bail!("{story} Players' replies would be lost. Set plus_addressing = false."),
        (true, Some(_)) if goes_where_plain_does => Sound(format!("{story} Keep plus_addressing = true.")),
        (true, Some(_)) => Doubtful(format!(
            "{story} Turnpost reads such folders, but replies are slower and clutter the mailbox. \
             Set plus_addressing = false."
        )),
        (false, _) if goes_where_plain_does => Doubtful(format!("{story} You can set plus_addressing = true.")),
        (false, _) => Sound(format!("{story} Keep plus_addressing = false.")),
    })
}

fn from(arrived: &Arrived, address: &Address) -> Finding {
    match &arrived.letter.from {
        Some(from) if from == address => Sound("It arrived unchanged.".into()),
        Some(from) => Doubtful(format!(
            "It was rewritten to {from}, so players may write there. Unless that is the same mailbox, \
             have the provider let this login send as {address}."
        )),
        None => Doubtful("It was rewritten to something that is not one address.".into()),
    }
}

fn message_id(probe: &Probe, arrived: &Arrived, config: &Config) -> Result<Finding> {
    if arrived.letter.id.as_ref() == Some(&probe.envelope.id) {
        return Ok(Sound("It arrived unchanged.".into()));
    }
    let is_in_references = probe.envelope.key.as_ref().is_some_and(|key| arrived.letter.keys().contains(key));
    Ok(Doubtful(match (is_in_references, config.plus_addressing) {
        (true, _) => "It was rewritten. That does no harm: replies bring their key back in References.".into(),
        (false, true) => "It was rewritten, and References too. Replies are known only by their tagged address.".into(),
        (false, false) => bail!("It was rewritten, and References too, so no reply would be known for a player's."),
    }))
}

fn trusted_server(arrived: &Arrived, config: &Config) -> Finding {
    let is_believed = arrived.letter.authentication != Authentication::Unknown;
    match (&arrived.checker, &config.trusted_server) {
        (Some(checker), Some(trusted)) if is_believed || read::is_within(checker, trusted) => {
            Sound(format!("{checker} checks senders. Keep trusted_server = \"{trusted}\"."))
        }
        (Some(checker), Some(trusted)) => {
            Doubtful(format!("The server that checks senders is not {trusted}. Set trusted_server = \"{checker}\"."))
        }
        (Some(checker), None) => Doubtful(format!(
            "The server checks senders. To spare players from confirming fresh mail, set trusted_server = \"{checker}\"."
        )),
        (None, None) => Sound("The server wrote no Authentication-Results. Leave trusted_server unset.".into()),
        (None, Some(trusted)) => Doubtful(format!(
            "The server wrote no Authentication-Results, as some do not on their own mail. Unless mail from outside \
             has that header from {trusted} at its top, remove trusted_server: anyone could forge it."
        )),
    }
}
