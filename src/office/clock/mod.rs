//! What time alone brings about: reminders, digests and deadlines.

pub mod absence;
pub mod deadline;
pub mod reminders;
mod setback;

use anyhow::Result;
use chrono::TimeDelta;

use super::record::when::Span;
use super::record::{Answer, Game};
use super::turn::{self, reports};
use super::{Office, Sitting, ending, floor, forum, mailing};
use crate::render::Block;
use crate::store::{GameId, InboxId, Time};

/// An outage that ended this shortly before a deadline still left nobody time to act.
const NO_TIME: TimeDelta = TimeDelta::minutes(5);

/// What the daemon knows of the world outside.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// All mail that had come by then has been taken.
    pub drained: Option<Time>,
    /// All but these, which are for other games.
    pub elsewhere: Vec<InboxId>,
    /// The latest long stretch in which players could not play, or over which the clock jumped.
    pub outage: Option<(Time, Time)>,
}

impl Office {
    /// Does what is due in one game. It runs one step at most.
    pub fn attend(&self, game: GameId, watch: &Watch, now: Time) -> Result<()> {
        let watch = self.with_forum(game, watch.clone())?;
        self.change(game, now, |sitting| attend(sitting, &watch))
    }
}

impl Game {
    /// When the clock must next attend to it.
    pub fn wake(&self) -> Option<Time> {
        if let Some(frozen) = &self.turn.frozen {
            return Some(frozen.due);
        }
        let vote = self.ballot.as_ref().map(|ballot| ballot.closes);
        let times = [self.turn.closes(), self.next_reminder(), self.bulletin.due, vote];
        let ticks = times.into_iter().flatten().filter(|_| self.is_ticking());
        ticks.chain(self.turn.previews.values().copied()).chain(self.turn.floor.next_due()).min()
    }
}

fn attend(sitting: &mut Sitting, watch: &Watch) -> Result<()> {
    let now = sitting.now();
    let closes_now = sitting.game.is_ticking() && sitting.game.turn.closes().is_some_and(|closes| closes <= now);
    if sitting.game.turn.frozen.is_none() && !(closes_now && watch.drained.is_some()) {
        floor::news::send_due(sitting)?;
    }
    if !sitting.game.is_ticking() {
        return Ok(());
    }
    match sitting.game.turn.closes().filter(|closes| *closes <= now) {
        Some(closes) if watch.drained.is_some_and(|drained| drained >= closes) => reach_close(sitting, watch)?,
        Some(_) => reminders::forgo(sitting),
        None => reminders::send_due(sitting)?,
    }
    if sitting.game.is_ticking() && sitting.game.bulletin.due.is_some_and(|due| due <= now) {
        reports::send_digest(sitting, None, &[])?;
    }
    ending::close_vote_if_due(sitting)?;
    Ok(())
}

fn reach_close(sitting: &mut Sitting, watch: &Watch) -> Result<()> {
    let early = sitting.game.turn.early.is_some_and(|early| early <= sitting.now());
    if !early && let Some(lost) = time_lost(sitting, watch, sitting.office().store.rhythm()?) {
        return make_up_for(sitting, lost);
    }
    if !early && (forum::wait_for_paste(sitting)? || grant_grace(sitting)?) {
        return Ok(());
    }
    turn::close_or_pause(sitting, None)
}

/// How long an outage that ran into the deadline lasted. To be long overdue is one, whatever the cause,
/// once the usual time between runs from cron is allowed for.
fn time_lost(sitting: &Sitting, watch: &Watch, rhythm: TimeDelta) -> Option<TimeDelta> {
    let turn = &sitting.game.turn;
    let limit = Span::from(sitting.office().config.limits.outage).0;
    let deadline = turn.deadline?;
    let reaching = watch.outage.filter(|(_, ended)| *ended >= deadline - NO_TIME);
    let outage = reaching.map(|(began, ended)| ended - began.max(turn.announced));
    outage.into_iter().chain([sitting.now() - deadline - rhythm]).max().filter(|lost| *lost > limit)
}

fn make_up_for(sitting: &mut Sitting, lost: TimeDelta) -> Result<()> {
    let later = deadline::rounded_up(sitting.now() + lost.clamp(TimeDelta::hours(1), TimeDelta::days(1)));
    let means = if sitting.has_thread { "forum or mail" } else { "mail" };
    let why = format!("The game's {means} was out of action around the deadline, so nothing has been run.");
    let promised = sitting.game.turn.extended_from.or(sitting.game.turn.deadline);
    deadline::announce(sitting, Some(later), &why)?;
    sitting.game.turn.extended_from = promised;
    let news = format!("The deadline for {} was extended after an outage.", sitting.title());
    sitting.record_event(&news)?;
    let blocks = vec![Block::Text(why), deadline::block(sitting), Block::Text("You need do nothing.".into())];
    mailing::tell_gms(sitting, "Deadline extended after an outage", blocks)?;
    sitting.game.bulletin.note(news);
    Ok(())
}

/// Waits once more, if the GM allows that and someone has nothing on file.
fn grant_grace(sitting: &mut Sitting) -> Result<bool> {
    let grace = sitting.game.policy.grace;
    let mut missing = sitting.awaited();
    missing.retain(|seat| {
        let slip = sitting.game.turn.slip(seat);
        let has_standing = sitting.game.player(seat).is_some_and(|player| !player.plans.standing.is_empty());
        !seat.is_gm() && !has_standing && slip.orders.is_empty() && slip.answer() != Answer::Passed
    });
    if grace.0.is_zero() || sitting.game.turn.graced || missing.is_empty() || floor::is_secret(sitting) {
        return Ok(false);
    }
    deadline::set(sitting, Some(grace.after(sitting.now(), sitting.game.policy.timezone)));
    sitting.game.turn.graced = true;
    for seat in &missing {
        reminders::remind(sitting, seat, "Last call")?;
    }
    Ok(true)
}
