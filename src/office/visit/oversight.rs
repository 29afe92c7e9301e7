//! A game as its GM sees it.

use anyhow::Result;
use serde::Serialize;

use super::Visit;
use super::desk::Progress;
use crate::engine::Seat;
use crate::engine::enclosure;
use crate::letter::Address;
use crate::office::reads::log;
use crate::office::record::{Aside, Player, Stage};
use crate::office::{floor, seating};
use crate::store::Listed;

/// Older ones are for the shell.
const MOST_ENTRIES: usize = 200;

/// What in a game may need its GM.
#[derive(Serialize)]
pub struct Needs {
    /// Those who have yet to answer.
    missing: Vec<Seat>,
    /// It may be a secret who they are.
    knows_missing: bool,
    asks_gm: bool,
    /// `review`, `correction` or `pasting`, if the step is with the GM.
    stage: Option<&'static str>,
    applicants: usize,
    unread: usize,
    stray_mail: usize,
    bouncing: Vec<Seat>,
    seated: usize,
}

#[derive(Serialize)]
pub struct Oversight {
    needs: Needs,
    is_blind: bool,
    /// The GM of the installation, and not only of this game.
    is_owner: bool,
    takes_pages: bool,
    room: usize,
    seats: Vec<SeatRow>,
    applicants: Vec<(Address, bool)>,
    co_gms: Vec<Address>,
    words: Vec<(Seat, String)>,
    /// By which a form shows that it was opened on these words.
    words_mark: String,
    stray_mail: Vec<Listed>,
    policy: Vec<(&'static str, String, &'static str)>,
}

#[derive(Serialize)]
struct SeatRow {
    seat: Seat,
    addresses: Vec<Address>,
    is_removed: bool,
    /// `None` where that would tell this GM a secret, or no step is open.
    progress: Option<Progress>,
    may_see: bool,
    orders: Vec<String>,
    is_away: bool,
    bounces: bool,
}

impl Needs {
    pub fn is_pressing(&self) -> bool {
        let waiting = self.applicants + self.unread + self.stray_mail + self.bouncing.len();
        self.asks_gm || self.stage.is_some() || waiting > 0
    }
}

impl Visit<'_> {
    pub fn needs(&self) -> Result<Needs> {
        self.actor.as_gm(&self.sitting)?;
        let game = &self.sitting.game;
        let is_missing = |seat: &Seat| self.known_progress(seat).is_some_and(|progress| progress <= Progress::Wanted);
        let knows_missing = !self.may_not_know_who_acts();
        Ok(Needs {
            missing: game.seats().into_iter().filter(|seat| knows_missing && is_missing(seat)).collect(),
            knows_missing,
            asks_gm: self.progress().is_some_and(|progress| progress <= Progress::Wanted),
            stage: match game.turn.stage {
                Stage::Open => None,
                Stage::Pasting => Some("pasting"),
                Stage::Review => Some("review"),
                Stage::Correction { .. } => Some("correction"),
            },
            applicants: game.applicants.iter().filter(|applicant| !applicant.approved).count(),
            unread: self.unread_words().iter().filter(|(_, text)| !text.is_empty()).count(),
            stray_mail: self.stray_mail()?.len(),
            bouncing: game.players.iter().filter(|player| player.bounced).map(|player| player.seat.clone()).collect(),
            seated: game.players.len(),
        })
    }

    pub fn oversight(&self) -> Result<Oversight> {
        let sitting = &self.sitting;
        let game = &sitting.game;
        Ok(Oversight {
            needs: self.needs()?,
            is_blind: self.actor.is_blind(game),
            is_owner: self.actor.address().is_some_and(|gm| sitting.office().config.gm.contains(gm)),
            takes_pages: sitting.rules.is_verbatim() && !sitting.is_hosted(),
            room: seating::room(sitting),
            seats: game.players.iter().map(|player| self.seat_row(player)).collect(),
            applicants: game.applicants.iter().map(|it| (it.address.clone(), it.approved)).collect(),
            co_gms: game.co_gms.iter().cloned().collect(),
            words: self.unread_words(),
            words_mark: self.mark_of_unread_words(usize::MAX),
            stray_mail: self.stray_mail()?,
            policy: game.policy.describe(),
        })
    }

    /// Newest first.
    pub fn log(&self) -> Result<Vec<String>> {
        let entries = log::entries(&self.sitting, &self.actor.as_gm(&self.sitting)?, None)?;
        Ok(entries.into_iter().rev().take(MOST_ENTRIES).collect())
    }

    fn seat_row(&self, player: &Player) -> SeatRow {
        let may_see = self.actor.may_see(&player.seat, &self.sitting);
        SeatRow {
            seat: player.seat.clone(),
            addresses: player.addresses.clone(),
            is_removed: player.removed.is_some(),
            progress: self.known_progress(&player.seat),
            orders: if may_see { self.sitting.game.turn.slip(&player.seat).lines() } else { Vec::new() },
            may_see,
            is_away: player.back_after(self.sitting.now()).is_some(),
            bounces: player.bounced,
        }
    }

    fn known_progress(&self, seat: &Seat) -> Option<Progress> {
        let is_known = self.actor.may_see(seat, &self.sitting) || !self.may_not_know_who_acts();
        (self.sitting.is_live() && is_known).then(|| self.progress_of(seat))
    }

    /// That a seat has written at all, as at night in Mafia, can then show its role.
    pub(super) fn may_not_know_who_acts(&self) -> bool {
        self.actor.is_blind(&self.sitting.game) && floor::is_secret(&self.sitting)
    }

    pub(in crate::office) fn mark_of_unread_words(&self, first: usize) -> String {
        let words: Vec<_> = self.unread_words().into_iter().take(first).collect();
        enclosure::hash(serde_json::json!(words).to_string().as_bytes())
    }

    /// A text is empty where all of it is kept from a blind GM.
    fn unread_words(&self) -> Vec<(Seat, String)> {
        let is_new = |aside: &&Aside| self.actor.address().is_none_or(|gm| !aside.told.contains(gm));
        let shown = |aside: &Aside| {
            let text = if self.actor.may_see(&aside.seat, &self.sitting) { &aside.text } else { &aside.harmless };
            (aside.seat.clone(), text.clone())
        };
        self.sitting.game.asides.iter().filter(|_| !self.may_not_know_who_acts()).filter(is_new).map(shown).collect()
    }

    fn stray_mail(&self) -> Result<Vec<Listed>> {
        if self.may_not_know_who_acts() {
            Ok(Vec::new())
        } else {
            self.sitting.office().store.stray_mail(self.sitting.id)
        }
    }
}
