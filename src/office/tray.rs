//! What one piece of business leaves to be committed, and the caps on the mail in it.

use anyhow::Result;
use chrono::{SubsecRound, TimeDelta};

use super::Office;
use crate::engine::{Seat, facts};
use crate::letter::{Address, Envelope, Kind, MessageId};
use crate::render::{self, Block, Notice, Rendered};
use crate::store::{Batch, Queued, StoredDocument, Time};

/// A finished document, ready to send or print.
#[derive(Clone, Debug)]
pub struct Paper {
    pub subject: String,
    pub markdown: String,
    /// The ids of its pictures.
    pub pictures: Vec<String>,
}

impl From<StoredDocument> for Paper {
    fn from(document: StoredDocument) -> Self {
        Self { subject: document.subject, markdown: document.markdown, pictures: document.pictures }
    }
}

impl Paper {
    /// Its Markdown under its subject, for where there is no subject line.
    pub fn titled(&self) -> String {
        render::titled(&self.subject, &self.markdown)
    }

    /// This, and below it another.
    pub fn above(self, other: Self) -> Self {
        let (markdown, pictures) =
            ([self.markdown, other.markdown].join("\n\n"), [self.pictures, other.pictures].concat());
        Self { subject: self.subject, markdown, pictures }
    }
}

/// Each is counted apart, so that forged or robotic mail cannot use up a player's receipts.
#[derive(Clone, Copy, Debug)]
pub enum Cap<'a> {
    /// Answers to proven mail that does something, by game and seat.
    Acts(&'a str, &'a Seat),
    /// Press and letters to the GM, by game and seat.
    Relays(&'a str, &'a Seat),
    /// Answers to mail whose every order is faulty.
    Faults(&'a Address),
    /// Answers to `help`, `status` and their like.
    Questions(&'a Address),
    /// Answers to mail with nothing in it to act on.
    Chatter(&'a Address),
    Unproven(&'a Address),
    /// Wrong passwords.
    Guesses(&'a Address),
    Stranger(&'a Address),
    AllStrangers,
    /// Word to the GM of one kind of trouble.
    Trouble(&'a str),
}

impl Cap<'_> {
    /// Its name in the store, how many it allows, and in how long.
    fn terms(self, office: &Office) -> (String, u32, TimeDelta) {
        let limits = &office.config.limits;
        let (hourly, daily) = (limits.replies_per_hour, limits.other_replies_per_day);
        let (hour, day) = (TimeDelta::hours(1), TimeDelta::days(1));
        match self {
            Self::Acts(game, seat) => (format!("acts {game} {seat}"), hourly, hour),
            Self::Relays(game, seat) => (format!("relays {game} {seat}"), hourly, hour),
            Self::Faults(address) => (format!("faults {address}"), daily.saturating_mul(2), day),
            Self::Questions(address) => (format!("questions {address}"), daily, day),
            Self::Chatter(address) => (format!("chatter {address}"), daily.div_ceil(2), day),
            Self::Unproven(address) => (format!("unproven {address}"), daily, day),
            Self::Guesses(address) => (format!("guesses {address}"), 20, day),
            Self::Stranger(address) => (format!("stranger {address}"), daily.div_ceil(2), day),
            Self::AllStrangers => ("strangers".into(), daily.saturating_mul(10), day),
            Self::Trouble(kind) => (format!("trouble {kind}"), 3, day),
        }
    }
}

pub struct Tray<'a> {
    pub office: &'a Office,
    /// In whole seconds, as the store keeps time.
    pub now: Time,
    pub batch: Batch,
    /// The GM is at the keyboard, and wants every answer.
    pub uncapped: bool,
}

impl<'a> Tray<'a> {
    pub fn new(office: &'a Office, now: Time) -> Self {
        Self { office, now: now.trunc_subsecs(0), batch: Batch::default(), uncapped: false }
    }

    pub fn room(&self, cap: Cap) -> Result<u32> {
        if self.uncapped {
            return Ok(u32::MAX);
        }
        let (name, most, period) = cap.terms(self.office);
        let pending = self.batch.replies.iter().filter(|counted| **counted == name).count() as u32;
        Ok(most.saturating_sub(self.office.store.replies_since(&name, self.now - period)? + pending))
    }

    /// Counts one against a cap, unless it is spent.
    pub fn spend(&mut self, cap: Cap) -> Result<bool> {
        let allowed = self.room(cap)? > 0;
        if allowed {
            self.batch.replies.push(cap.terms(self.office).0);
        }
        Ok(allowed)
    }

    pub fn spend_on_stranger(&mut self, address: &Address) -> Result<bool> {
        Ok(self.spend(Cap::Stranger(address))? && self.spend(Cap::AllStrangers)?)
    }

    pub fn domain(&self) -> &'a str {
        self.office.config.address.as_ref().map_or("turnpost.invalid", Address::domain)
    }

    /// For mail with no key and no game.
    pub fn envelope(&self, to: &Address, kind: Kind, paper: &Paper) -> Envelope {
        Envelope {
            to: to.clone(),
            kind,
            game: None,
            step: None,
            subject: paper.subject.clone(),
            date: self.now,
            id: MessageId::plain(self.domain()),
            key: None,
            in_reply_to: None,
            unsubscribe: None,
        }
    }

    pub fn send(&mut self, envelope: Envelope, paper: &Paper, reports: Option<u32>) {
        let (markdown, pictures) = (paper.markdown.clone(), paper.pictures.clone());
        self.batch.letters.push(Queued { envelope, markdown, pictures, reports });
    }

    /// Keeps a document's pictures, and tells the GM if one of their templates failed on it.
    pub fn paper(&mut self, Rendered { document, fault }: Rendered) -> Result<Paper> {
        if let Some(fault) = fault {
            self.report_template(fault)?;
        }
        let mut pictures = Vec::new();
        for picture in &document.pictures {
            let id = picture.id();
            if !self.batch.pictures.iter().any(|(known, _)| *known == id) {
                self.batch.pictures.push((id.clone(), facts::json(picture).to_string()));
            }
            pictures.push(id);
        }
        Ok(Paper { subject: document.subject, markdown: document.markdown, pictures })
    }

    pub fn notice(&mut self, notice: &Notice) -> Result<Paper> {
        self.paper(self.office.templates.notice(notice))
    }

    pub fn tell_gm(&mut self, notice: &Notice) -> Result<()> {
        let paper = self.notice(notice)?;
        for gm in &self.office.config.gm {
            self.send(self.envelope(gm, Kind::Notice, &paper), &paper, None);
        }
        Ok(())
    }

    fn report_template(&mut self, fault: String) -> Result<()> {
        let cap = Cap::Trouble("template");
        let told_already = self.batch.replies.contains(&cap.terms(self.office).0);
        if told_already || !self.spend(cap)? {
            return Ok(());
        }
        tracing::warn!("a template failed, and the built-in one was used: {fault}");
        let advice = "Nothing was lost. Mend the template, check it with `turnpost doctor`, and restart the daemon.";
        let blocks = vec![Block::Quote(fault), Block::Text(advice.into())];
        self.tell_gm(&Notice { subject: "A template failed, so the built-in one was used".into(), blocks })
    }
}
