//! What one seat needs in order to answer the open step.

use anyhow::Result;
use serde::Serialize;

use super::{Visit, headline};
use crate::engine::grammar::Completions;
use crate::engine::{Briefing, Close, Enclosure, Seat, Viewer};
use crate::office::door::order_box::{self, Trial};
use crate::office::record::{Answer, Draws, Reason, when};
use crate::office::{mailing, periods, wording};

#[derive(Serialize)]
pub struct Desk {
    seat: Seat,
    /// The orders on file, as the box shows them.
    pub text: String,
    files: Vec<File>,
    seen: String,
    progress: Progress,
    is_open: bool,
    is_ready: bool,
    has_passed: bool,
    /// Marking itself ready can make the step run sooner.
    may_hurry: bool,
    runs_at_once: bool,
    is_free_text: bool,
    /// An outside engine checks the orders, which takes too long to do at each keystroke.
    pub is_hosted: bool,
    briefing: Briefing,
    completions: Completions,
}

#[derive(Serialize)]
struct File {
    hash: String,
    name: String,
    label: String,
}

/// Where a seat stands in the open step. The most urgent comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Faulty,
    Wanted,
    Answered,
    Ready,
    NotWanted,
    Out,
}

/// Something that waits for this actor's yes or no.
#[derive(Serialize)]
pub struct Question {
    hold: u32,
    subject: String,
    markdown: String,
}

/// What a player has settled for later, and for themselves.
#[derive(Serialize)]
pub struct Arrangements {
    takes_plans: bool,
    seen: String,
    standing: String,
    /// By the number of their period.
    ahead: Vec<(u32, String)>,
    unit: String,
    next_period: u32,
    takes_absences: bool,
    away: Option<String>,
    takes_draws: bool,
    zone: String,
    side: Option<String>,
    as_one_mail: bool,
}

impl From<Enclosure> for File {
    fn from(file: Enclosure) -> Self {
        Self { label: file.to_string(), hash: file.hash, name: file.name }
    }
}

impl Visit<'_> {
    /// `None` for someone who has no orders to give.
    pub fn desk(&self) -> Option<Desk> {
        let sitting = &self.sitting;
        let seat = self.ordering_seat()?;
        let table = sitting.live_table().ok()?;
        let slip = sitting.game.turn.slip(&seat);
        let runs_when_answered = table.step().close == Close::WhenAnswered;
        let briefing = table.outlook(&Viewer::of(&seat)).briefing;
        let mut completions = table.completions();
        let is_offered =
            |usage: &str| briefing.examples.iter().any(|it| it.split(' ').next() == usage.split(' ').next());
        completions.forms.sort_by_key(|form| (!is_offered(&form.usage), !briefing.forms.contains(&form.id)));
        Some(Desk {
            text: order_box::text_of(sitting, &slip.lines()),
            files: order_box::files_on_file(sitting, &seat).into_iter().map(File::from).collect(),
            seen: order_box::fingerprint(sitting, &seat),
            progress: self.progress_of(&seat),
            is_open: sitting.game.turn.is_open() && !sitting.game.turn.floor.is_decided() || seat.is_gm(),
            is_ready: slip.ready,
            has_passed: slip.passed,
            may_hurry: sitting.game.policy.early && !runs_when_answered,
            runs_at_once: crate::office::clock::deadline::waits_only_for(sitting, &seat),
            is_free_text: sitting.rules.is_verbatim(),
            is_hosted: sitting.is_hosted(),
            briefing,
            completions,
            seat,
        })
    }

    /// A GM gives orders only where the game asks for them.
    fn ordering_seat(&self) -> Option<Seat> {
        self.own_seat().filter(|seat| !seat.is_gm() || self.sitting.awaited().contains(seat))
    }

    pub fn may_order(&self) -> bool {
        self.ordering_seat().is_some()
    }

    pub fn takes_free_text(&self) -> bool {
        self.sitting.rules.is_verbatim()
    }

    /// Whether the open step could run sooner if this actor did more.
    pub fn is_waited_for(&self) -> bool {
        let runs_when_answered = self.sitting.table().is_ok_and(|table| table.step().close == Close::WhenAnswered);
        let is_awaited = self.ordering_seat().is_some_and(|seat| self.sitting.awaited().contains(&seat));
        match self.progress().filter(|_| is_awaited) {
            Some(Progress::Answered) => !runs_when_answered,
            progress => progress.is_some_and(|progress| progress <= Progress::Wanted),
        }
    }

    pub fn try_orders(&self, text: &str) -> Option<Trial> {
        let seat = self.ordering_seat()?;
        Some(order_box::try_out(&self.sitting, &seat, text).unwrap_or_else(|refusal| Trial::refused(&refusal)))
    }

    pub fn progress(&self) -> Option<Progress> {
        self.ordering_seat().filter(|_| self.sitting.is_live()).map(|seat| self.progress_of(&seat))
    }

    pub(super) fn progress_of(&self, seat: &Seat) -> Progress {
        let slip = self.sitting.game.turn.slip(seat);
        match slip.answer() {
            _ if mailing::is_out(&self.sitting, seat) => Progress::Out,
            _ if slip.ready => Progress::Ready,
            Answer::Faulty => Progress::Faulty,
            Answer::Given | Answer::Passed => Progress::Answered,
            Answer::Silent | Answer::Partial if self.sitting.wanted().contains(seat) => Progress::Wanted,
            Answer::Silent | Answer::Partial => Progress::NotWanted,
        }
    }

    /// It changes whenever this actor's page should, and says nothing of what anyone else has done in secret.
    pub fn pulse(&self) -> Result<String> {
        let game = &self.sitting.game;
        let orders = self.ordering_seat().map(|seat| order_box::fingerprint(&self.sitting, &seat));
        let step = (game.turn.number, game.turn.is_open(), game.phase, game.deadline());
        let facts = (step, orders, &game.turn.floor.standing, game.turn.floor.remarks.last(), self.count_letters()?);
        Ok(crate::engine::enclosure::hash(serde_json::to_string(&facts)?.as_bytes())[..16].into())
    }

    pub fn questions(&self) -> Result<Vec<Question>> {
        let game = &self.sitting.game;
        let own =
            game.holds.iter().filter(|hold| hold.reason != Reason::Suggestion && self.actor.is_asked_by(hold, game));
        let question = |hold: &crate::office::record::Hold| {
            let paper = wording::question(&mut self.sitting.clone(), hold, None, &[])?;
            Ok(Question { hold: hold.number, subject: headline(&paper.subject).into(), markdown: paper.markdown })
        };
        own.map(question).collect()
    }

    pub fn arrangements(&self) -> Option<Arrangements> {
        let sitting = &self.sitting;
        let player = sitting.game.player(&self.actor.seat()?)?;
        let zone = sitting.game.zone_of(Some(&player.seat));
        let open = periods::open(sitting);
        let from = player.away_from.map(|from| format!("from {} ", when::tell(from, zone))).unwrap_or_default();
        let until = player.away_until.filter(|until| *until > sitting.now());
        Some(Arrangements {
            takes_plans: sitting.is_live() && !sitting.rules.is_all_or_nothing(),
            seen: order_box::plans_fingerprint(sitting, &self.actor),
            standing: order_box::text_of(sitting, &player.plans.standing),
            ahead: player
                .plans
                .ahead
                .iter()
                .map(|(number, orders)| (*number, order_box::text_of(sitting, orders)))
                .collect(),
            next_period: open.number + 1,
            unit: open.unit,
            takes_absences: sitting.is_live() && !sitting.game.policy.absence.0.is_zero(),
            away: until.map(|until| format!("{from}until {}", when::tell(until, zone))),
            takes_draws: sitting.is_live() && sitting.game.policy.draws != Draws::Off,
            zone: zone.to_string(),
            side: player.side.clone(),
            as_one_mail: player.mail.as_one,
        })
    }
}
