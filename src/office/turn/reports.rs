//! Welcomes, sheets and digests: what goes into each, and who gets it.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Trigger;
use super::correction::Rerun;
use crate::engine::{Mailing, Seat, Standing, Table, Viewer};
use crate::letter::{Address, Envelope, Kind};
use crate::office::record::{Bulletin, Phase};
use crate::office::sitting::Ties;
use crate::office::{Paper, Sitting};
use crate::render::{Chapter, Report};
use crate::store::StoredDocument;

/// The part of the journal that a round of reports draws on.
struct History {
    /// From some step up to the last, each with the state that it left.
    chapters: Vec<Chapter>,
    states: Vec<Option<String>>,
    scores: Vec<(u32, Vec<Standing>)>,
}

impl Sitting<'_> {
    /// A report of the present alone.
    pub(super) fn report<'r>(&'r self, table: &'r dyn Table, viewer: Viewer) -> Result<Report<'r>> {
        let paused = self.game.phase == Phase::Paused;
        Ok(Report {
            game: &self.game.name,
            viewer,
            table,
            earlier: None,
            chapters: &[],
            past: &[],
            scores: &[],
            opening: (self.game.phase != Phase::Over).then(|| self.opening()).transpose()?,
            press: &[],
            story: &[],
            notes: paused.then(|| "The game is paused. You will be told when it goes on.".into()).into_iter().collect(),
            correction: None,
        })
    }

    pub fn send_welcome(&mut self, seat: &Seat, chapters: &[Chapter]) -> Result<()> {
        let notes = [self.take_notes(seat), self.forum_advice(seat)].concat();
        let mut report = Report { chapters, ..self.report(self.table()?, Viewer::of(seat))? };
        (report.story, report.notes) = (&self.game.bulletin.story, [report.notes, notes].concat());
        let paper = self.tray.paper(self.office().templates.welcome(&report))?;
        if !chapters.is_empty() {
            self.keep(Some(seat), 0, &paper);
        }
        self.send_to_seat(seat, Kind::Welcome, &paper, &Ties::default());
        Ok(())
    }

    /// Sends the GM the open step's questions, if it has any.
    pub fn ask_gm(&mut self) -> Result<()> {
        let gm = Seat::gm();
        if self.awaited()?.contains(&gm) {
            let step = self.last_step();
            let paper = self.write(Viewer::Gm, &self.history(step.saturating_sub(1))?, step.saturating_sub(1), None)?;
            self.keep(Some(&gm), step, &paper);
            self.send_to_seat(&gm, Kind::Sheet, &paper, &Ties { reports: Some(step), ..Ties::default() });
        }
        Ok(())
    }

    /// All the mail for the step that has just run. Each person's digest is queued before their sheet.
    pub(super) fn send_reports(
        &mut self,
        mailing: Mailing,
        readers: &[Seat],
        rerun: Option<&Rerun>,
        trigger: Option<Trigger>,
    ) -> Result<()> {
        let at_its_step = mailing == Mailing::Full && self.game.policy.digest.is_none();
        if at_its_step || rerun.is_some() || self.game.phase == Phase::Over {
            self.send_digest(rerun)?;
        }
        let readers = self.game.players.iter().filter(|player| rerun.is_some() || readers.contains(&player.seat));
        let readers: Vec<(Seat, u32)> = readers.map(|player| (player.seat.clone(), player.reported)).collect();
        let history = self.history(readers.iter().map(|(_, since)| *since).min().unwrap_or(self.last_step()))?;
        for (seat, since) in &readers {
            let paper = self.write(Viewer::of(seat), &history, *since, rerun)?;
            self.send_sheet(seat, &paper, trigger.as_ref().filter(|trigger| trigger.seat == *seat));
        }
        self.ask_gm()
    }

    fn send_sheet(&mut self, seat: &Seat, paper: &Paper, trigger: Option<&Trigger>) {
        let step = self.last_step();
        self.keep(Some(seat), step, paper);
        if let Some(player) = self.game.player_mut(seat) {
            (player.sheets, player.reported) = (player.sheets + 1, step);
        }
        let ties = Ties { reports: Some(step), answers: trigger.and_then(|it| it.message.clone()), hold: None };
        match trigger {
            Some(trigger) => self.send(&trigger.from, Some(seat), Kind::Sheet, paper, ties),
            None => self.send_to_seat(seat, Kind::Sheet, paper, &ties),
        }
    }

    pub fn schedule_digest(&mut self) {
        let policy = &self.game.policy;
        self.game.bulletin.due = policy.digest.as_ref().and_then(|digest| digest.after(self.now(), policy.timezone));
    }

    /// Sends the digest of the steps since the last one, if there have been any.
    pub fn send_digest(&mut self, rerun: Option<&Rerun>) -> Result<()> {
        let (since, step) = (self.game.bulletin.since, self.last_step());
        if since < step {
            let paper = self.write(Viewer::Public, &self.history(since)?, since, rerun)?;
            self.keep(None, step, &paper);
            self.publish(&paper, step);
            self.game.bulletin = Bulletin { since: step, ..Bulletin::default() };
        }
        self.schedule_digest();
        Ok(())
    }

    fn publish(&mut self, digest: &Paper, step: u32) {
        let players = self.game.players.iter().filter_map(|player| player.addresses.first().cloned());
        let mut insiders: BTreeSet<_> = players.chain(self.gms()).chain(self.game.policy.lists.clone()).collect();
        if self.has_thread {
            insiders.retain(|address| address.forum_name().is_none());
            insiders.insert(Address::thread());
        }
        for to in insiders.union(&self.game.spectators) {
            let unsubscribe = (!insiders.contains(to)).then(|| format!("unsubscribe {}", self.game.name));
            let envelope = Envelope { step: Some(step), unsubscribe, ..self.envelope(to, Kind::Digest, digest) };
            self.tray.send(envelope, digest, Some(step));
        }
    }

    pub fn last_step(&self) -> u32 {
        self.game.turn.number.saturating_sub(1)
    }

    /// The digest, or a sheet, of all that has happened after a step.
    fn write(&mut self, viewer: Viewer, history: &History, since: u32, rerun: Option<&Rerun>) -> Result<Paper> {
        let notes = match &viewer {
            Viewer::Public => self.game.bulletin.notes.clone(),
            Viewer::Seat(seat) => self.take_notes(seat),
            Viewer::Gm => Vec::new(),
        };
        let seen = history.chapters.partition_point(|chapter| chapter.number <= since);
        let (past, chapters) = history.chapters.split_at(seen);
        let state = seen.checked_sub(1).and_then(|last| history.states.get(last)?.as_ref());
        // Rules that were updated since may no longer read it, which costs only the marks on the map.
        let earlier = state.and_then(|state| self.rules.clone().load(state).ok());
        let (table, templates) = (self.table()?, &self.office().templates);
        let mut report = Report {
            earlier: earlier.as_deref(),
            chapters,
            past: if self.game.phase == Phase::Over { past } else { &[] },
            scores: &history.scores,
            correction: rerun.map(|rerun| rerun.correction(table, &viewer)),
            ..self.report(table, viewer)?
        };
        report.notes.extend(notes);
        let rendered = if report.viewer == Viewer::Public {
            templates.digest(&Report { press: &self.game.bulletin.press, story: &self.game.bulletin.story, ..report })
        } else {
            templates.sheet(&report)
        };
        self.tray.paper(rendered)
    }

    fn history(&self, first: u32) -> Result<History> {
        let steps = self.steps_from(if self.game.phase == Phase::Over { 0 } else { first })?;
        let (chapters, states) = steps.into_iter().map(|(entry, state)| (entry.chapter, state)).unzip();
        let batch = &self.tray.batch;
        let mut scores = self.office().store.scores(self.id)?;
        scores.retain(|(step, _)| batch.undo.is_none_or(|undone| *step < undone));
        scores.extend(batch.journal.iter().filter_map(|row| Some((row.step, row.standings.clone()?))));
        Ok(History { chapters, states, scores })
    }

    fn take_notes(&mut self, seat: &Seat) -> Vec<String> {
        self.game.player_mut(seat).map(|player| std::mem::take(&mut player.notes)).unwrap_or_default()
    }

    fn keep(&mut self, seat: Option<&Seat>, step: u32, paper: &Paper) {
        let (Paper { subject, markdown, pictures }, at) = (paper.clone(), self.now());
        self.tray.batch.documents.push(StoredDocument { seat: seat.cloned(), step, at, subject, pictures, markdown });
    }
}
