//! What one piece of business leaves to be committed.

use anyhow::Result;
use chrono::SubsecRound;

use super::caps::Cap;
use super::files::{Sent, sending};
use super::{Office, Paper};
use crate::engine::facts;
use crate::letter::{Address, Envelope, Kind, MessageId};
use crate::render::{Block, Notice, Rendered};
use crate::store::{Batch, Queued, Time};

#[derive(Clone)]
pub struct Tray<'a> {
    pub office: &'a Office,
    /// In whole seconds, as the store keeps time.
    pub now: Time,
    pub batch: Batch,
    /// Files that have come, each with its owner.
    pub offered: Vec<(String, Sent)>,
}

impl<'a> Tray<'a> {
    pub fn new(office: &'a Office, now: Time) -> Self {
        Self { office, now: now.trunc_subsecs(0), batch: Batch::default(), offered: Vec::new() }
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
            thread: None,
            deadline: None,
            unsubscribe: None,
        }
    }

    pub fn send(&mut self, envelope: Envelope, paper: &Paper, reports: Option<u32>) {
        let Paper { markdown, pictures, .. } = paper.clone();
        self.batch.letters.extend(sending::parcels(Queued { envelope, markdown, pictures, reports }, self.domain()));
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

    /// Blocks with no subject, to stand above or below another paper.
    pub fn passage(&mut self, blocks: Vec<Block>) -> Result<Paper> {
        self.notice(&Notice { subject: String::new(), blocks })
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
        if cap.is_counted_in(self) || !cap.allows(self)? {
            return Ok(());
        }
        tracing::warn!("a template failed, and the built-in one was used: {fault}");
        let advice = "Nothing was lost. Mend the template, check it with `turnpost doctor`, and restart the daemon.";
        let blocks = vec![Block::Quote(fault), Block::Text(advice.into())];
        self.tell_gm(&Notice { subject: "A template failed, so the built-in one was used".into(), blocks })
    }
}
