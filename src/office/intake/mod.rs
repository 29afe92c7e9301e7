//! Taking a letter. It passes two tables of checks, and the first check with a verdict settles it.

mod door;
mod hearing;
mod holds;
mod late;
mod newcomer;
mod paste;
mod post;
mod proof;
mod revision;
mod route;

use anyhow::Result;

use super::letters::{Request, take_passwords};
use super::tray::Cap;
use super::{Office, Sitting, Tray};
use crate::letter::forum::Post;
use crate::letter::{Address, Incoming};
use crate::render::{Block, Notice};
use crate::store::{Arrival, Batch, GameId, InboxId, InboxStatus, KeyRecord, Settlement, Time};
use hearing::Hearing;

/// A thread carries one key for each mail in it, but only the nearest matter.
const MOST_KEYS: usize = 8;

/// A message, with all that can be known of it before its game is.
struct Mail<'a> {
    source: Source,
    arrival: Arrival,
    letter: &'a Incoming,
    /// What it was on the forum, if the daemon fetched it from there.
    post: Option<&'a Post>,
    /// What was newly written, without the passwords.
    lines: Vec<String>,
    passwords: Vec<String>,
    request: Request,
    /// Those of its keys that were ever issued, the nearest first.
    keys: Vec<(GameId, KeyRecord)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Inbox(InboxId),
    /// The GM copied it in, and so vouches for it.
    Paste,
}

/// What becomes of a message, and why.
struct Verdict(InboxStatus, String);

fn verdict(fate: InboxStatus, why: impl Into<String>) -> Result<Option<Verdict>> {
    Ok(Some(Verdict(fate, why.into())))
}

impl<'a> Mail<'a> {
    fn new(office: &Office, source: Source, arrival: Arrival, letter: &'a Incoming) -> Result<Self> {
        let (mut lines, mut passwords) = take_passwords(&letter.lines);
        passwords.extend(letter.text_files().flat_map(|file| take_passwords(file).1));
        let mut request = Request::parse(&lines, None);
        if request.commands.is_empty() && Request::of_subject(&letter.subject).is_some() {
            lines.splice(..0, [letter.subject.clone(), String::new()]);
            request = Request::parse(&lines, None);
        }
        let known = letter.keys().into_iter().take(MOST_KEYS).map(|key| office.store.key(&key));
        let keys = known.filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(Self { source, arrival, letter, post: None, lines, passwords, request, keys })
    }

    fn id(&self) -> Option<InboxId> {
        if let Source::Inbox(id) = self.source { Some(id) } else { None }
    }

    /// No Date counts as later than the message's arrival.
    fn written(&self) -> Time {
        self.letter.written.map_or(self.arrival.received, |written| written.min(self.arrival.received))
    }

    fn settle(&self, mut batch: Batch, check: &str, Verdict(fate, why): Verdict) -> Batch {
        let erase = !self.passwords.is_empty() && fate != InboxStatus::Waiting;
        let why = format!("{check}: {why}");
        batch.settlement = self.id().map(|id| Settlement { id, fate, why, sender: self.letter.from.clone(), erase });
        batch
    }
}

impl Office {
    /// Screens a stored message, acts on it and queues its answer, all in one commit.
    pub fn take(&self, id: InboxId, letter: &Incoming, now: Time) -> Result<()> {
        self.take_with(id, now, |arrival| self.consider(&Mail::new(self, Source::Inbox(id), arrival, letter)?, now))
    }

    /// The game that [`Self::take`] would give the message to. No GM's code runs.
    pub fn game_of_mail(&self, id: InboxId, letter: &Incoming) -> Result<Option<GameId>> {
        let Some(arrival) = self.store.untaken(id)? else { return Ok(None) };
        route::game(self, &Mail::new(self, Source::Inbox(id), arrival, letter)?)
    }

    fn take_with(&self, id: InboxId, now: Time, consider: impl Fn(Arrival) -> Result<Batch>) -> Result<()> {
        let settled = self.transact(now, || {
            let batch = match self.store.untaken(id)? {
                Some(arrival) => consider(arrival)?,
                None => Batch::default(),
            };
            let settled = batch.settlement.clone();
            Ok((batch, settled))
        })?;
        if let Some(Settlement { fate, why, sender, .. }) = settled {
            tracing::info!(from = sender.as_ref().map(Address::as_str), "message {}, {why}", fate.as_str());
        }
        Ok(())
    }

    fn consider(&self, mail: &Mail, now: Time) -> Result<Batch> {
        let mut tray = Tray::new(self, now);
        for (name, check) in door::CHECKS {
            if let Some(verdict) = check(mail, &mut tray)? {
                return Ok(mail.settle(tray.batch, name, verdict));
            }
        }
        let (Some(from), Some(game)) = (&mail.letter.from, route::game(self, mail)?) else {
            let verdict = route::answer_with_no_game(mail, &mut tray)?;
            return Ok(mail.settle(tray.batch, "no game", verdict));
        };
        let mut hearing = Hearing::open(Sitting::open(self, game, now)?, mail, from)?;
        let (name, verdict) = hearing.hear()?;
        Ok(mail.settle(hearing.sitting.rise()?, name, verdict))
    }

    /// Sets aside a message that is past a limit or cannot be read, and tells the GM. If its headers are given
    /// and it is a player's, they are told too.
    pub fn quarantine(&self, id: InboxId, head: Option<&Incoming>, why: &str, now: Time) -> Result<()> {
        tracing::warn!("message quarantined: {why}");
        self.transact(now, || {
            let mut tray = Tray::new(self, now);
            if self.store.untaken(id)?.is_none() {
                return Ok((tray.batch, ()));
            }
            head.into_iter().try_for_each(|head| door::turn_away(&mut tray, head, why))?;
            if tray.spend(Cap::Trouble("quarantine"))? {
                let advice = "It was set aside, and other mail goes on as usual. `turnpost inbox` lists it.";
                let blocks = vec![Block::Quote(why.into()), Block::Text(advice.into())];
                tray.tell_gm(&Notice { subject: "A message could not be read".into(), blocks })?;
            }
            tray.batch.settlement =
                Some(Settlement { id, fate: InboxStatus::Quarantined, why: why.into(), sender: None, erase: false });
            Ok((tray.batch, ()))
        })
    }

    /// Tells the GM, once, that a player's mail fails.
    pub fn undeliverable(&self, address: &Address, why: &str, now: Time) -> Result<()> {
        match door::seated_in(self, address)? {
            Some(game) => self.sit(game, now, |sitting| sitting.report_bounce(address, why)),
            None => Ok(()),
        }
    }
}

impl Sitting<'_> {
    fn report_bounce(&mut self, address: &Address, why: &str) -> Result<()> {
        let player = self.game.players.iter_mut().find(|player| player.addresses.contains(address));
        // Word to a GM whose own mail fails would fail too.
        let Some(player) = player.filter(|player| !player.bounced) else { return Ok(()) };
        player.bounced = true;
        let (seat, step) = (player.seat.clone(), self.game.turn.number);
        let blocks = vec![
            Block::Text(format!("Mail to {seat} at {address} is bouncing. You will not be told again.")),
            Block::Quote(why.into()),
            Block::Text("If they have a new address, reply with it in this line:".into()),
            Block::Copy(vec![format!("replace {step} {seat} ADDRESS")]),
        ];
        self.tell_gms(&format!("Mail to {seat} bounces"), blocks)
    }
}
