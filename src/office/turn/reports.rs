//! Welcomes, sheets and digests: what goes into each, and who gets it.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Trigger;
use super::correction::Rerun;
use crate::engine::series::thinned;
use crate::engine::{Mailing, Seat, Standing, Table, Viewer, words};
use crate::letter::{Address, Envelope, Kind};
use crate::office::clock::deadline;
use crate::office::mailing::{self, Ties};
use crate::office::record::{Bulletin, Phase};
use crate::office::{Paper, Sitting, floor, forum, lookups, plans};
use crate::render::{Chapter, Report};
use crate::store::StoredDocument;

/// The part of the journal that a round of reports draws on.
struct History {
    /// From some step up to the last, each with the state that it left.
    chapters: Vec<Chapter>,
    states: Vec<Option<String>>,
    scores: Vec<(u32, Vec<Standing>)>,
}

/// A report of the present alone.
pub fn present<'r>(sitting: &'r Sitting, table: &'r dyn Table, viewer: Viewer) -> Report<'r> {
    let paused = sitting.game.phase == Phase::Paused;
    Report {
        game: &sitting.game.name,
        table,
        earlier: None,
        chapters: &[],
        past: &[],
        scores: &[],
        opening: sitting.is_live().then(|| deadline::opening(sitting, table, viewer.seat())),
        viewer,
        press: &[],
        story: &[],
        notes: paused.then(|| "The game is paused. You will be told when it goes on.".into()).into_iter().collect(),
        correction: None,
    }
}

pub fn send_welcome(sitting: &mut Sitting, seat: &Seat, chapters: &[Chapter]) -> Result<()> {
    let notes = take_notes(sitting, seat);
    let paper = welcome(sitting, seat, chapters, notes)?;
    if !chapters.is_empty() {
        keep(sitting, Some(seat), 0, &paper);
    }
    mailing::send_to_seat(sitting, seat, Kind::Welcome, &paper, &Ties::default());
    Ok(())
}

pub fn welcome(sitting: &mut Sitting, seat: &Seat, chapters: &[Chapter], notes: Vec<String>) -> Result<Paper> {
    let mut report = present(sitting, &**sitting.table()?, Viewer::of(seat));
    report.chapters = chapters;
    report.story = &sitting.game.bulletin.story;
    report.notes.extend(notes.into_iter().chain(forum::advice(sitting, seat)).chain(company(sitting, seat)));
    sitting.tray.paper(sitting.office().templates.welcome(&report))
}

/// Who else plays, and how to write to them.
fn company(sitting: &Sitting, seat: &Seat) -> Option<String> {
    if floor::speech::of(sitting, seat).is_some_and(|speech| speech.press.is_some()) {
        return None;
    }
    let others: Vec<Seat> = sitting.game.seats().into_iter().filter(|other| other != seat).collect();
    let how = match sitting.game.policy.press {
        true => format!("To write to one, reply with the line 'press {}' and your words below it.", others.first()?),
        false => "Letters between players are turned off in this game.".into(),
    };
    let naming = "To name yourself in reports, write 'name my side' and the name.";
    (!others.is_empty()).then(|| format!("The other players: {}. {how} {naming}", words::list(&others)))
}

/// Sends the GM the open step's questions, if it has any.
pub fn ask_gm(sitting: &mut Sitting) -> Result<()> {
    let gm = Seat::gm();
    if sitting.awaited().contains(&gm) {
        let step = sitting.game.last_step();
        let since = step.saturating_sub(1);
        let paper = write(sitting, Viewer::Gm, &history(sitting, since)?, since, None)?;
        keep(sitting, Some(&gm), step, &paper);
        mailing::send_to_seat(sitting, &gm, Kind::Sheet, &paper, &Ties { reports: Some(step), ..Ties::default() });
    }
    Ok(())
}

/// All the mail for the step that has just run. Each person's digest is queued before their sheet.
pub(super) fn send_all(
    sitting: &mut Sitting,
    mailing: Mailing,
    readers: &[Seat],
    rerun: Option<&Rerun>,
    trigger: Option<Trigger>,
) -> Result<()> {
    let at_its_step = mailing == Mailing::Full && sitting.game.policy.digest.is_none();
    let readers = sitting.game.players.iter().filter(|player| rerun.is_some() || readers.contains(&player.seat));
    let as_one: Vec<Seat> = readers.clone().filter(|player| player.mail.as_one).map(|it| it.seat.clone()).collect();
    let readers: Vec<(Seat, u32)> = readers.map(|player| (player.seat.clone(), player.reported)).collect();
    let has_digest = at_its_step || rerun.is_some() || sitting.game.phase == Phase::Over;
    let digest = if has_digest { send_digest(sitting, rerun, &as_one)? } else { None };
    let earliest = readers.iter().map(|(_, since)| *since).min().unwrap_or(sitting.game.last_step());
    let history = history(sitting, earliest)?;
    for (seat, since) in &readers {
        let paper = write(sitting, Viewer::of(seat), &history, *since, rerun)?;
        keep(sitting, Some(seat), sitting.game.last_step(), &paper);
        let paper = digest.clone().filter(|_| as_one.contains(seat)).into_iter().fold(paper, Paper::above);
        send_sheet(sitting, seat, &paper, trigger.as_ref().filter(|trigger| trigger.seat == *seat));
    }
    ask_gm(sitting)
}

fn send_sheet(sitting: &mut Sitting, seat: &Seat, paper: &Paper, trigger: Option<&Trigger>) {
    let step = sitting.game.last_step();
    let is_out = mailing::is_out(sitting, seat);
    let Some(player) = sitting.game.player_mut(seat) else { return };
    player.sheets += 1;
    player.reported = step;
    player.mail.is_stopped &= is_out;
    let senders = trigger.map(|trigger| player.addresses_of(&trigger.from)).unwrap_or_default();
    let ties = Ties { reports: Some(step), ..Ties::default() };
    if let Some(Trigger { from, message, .. }) = trigger {
        mailing::send(sitting, from, Some(seat), Kind::Sheet, paper, Ties { answers: message.clone(), ..ties.clone() });
    }
    for to in mailing::readers(sitting, seat).iter().filter(|to| !senders.contains(to)) {
        mailing::send(sitting, to, Some(seat), Kind::Sheet, paper, ties.clone());
    }
    if let Some(player) = sitting.game.player_mut(seat) {
        player.mail.is_stopped = is_out && player.mail.stops_when_out;
    }
}

pub fn schedule_digest(sitting: &mut Sitting) {
    let policy = &sitting.game.policy;
    sitting.game.bulletin.due = policy.digest.as_ref().and_then(|digest| digest.after(sitting.now(), policy.timezone));
}

/// Sends the digest of the steps since the last one, if there have been any, and gives it.
/// The seats in `as_one` are left out, since it will come with their sheets.
pub fn send_digest(sitting: &mut Sitting, rerun: Option<&Rerun>, as_one: &[Seat]) -> Result<Option<Paper>> {
    let since = sitting.game.bulletin.since;
    let step = sitting.game.last_step();
    let mut digest = None;
    if since < step {
        let paper = digest.insert(write(sitting, Viewer::Public, &history(sitting, since)?, since, rerun)?);
        let with_rolls = paper.clone().above(lookups::rolls_since(sitting, since)?);
        keep(sitting, None, step, &with_rolls);
        publish(sitting, paper, step, as_one);
        crate::office::webhook::post(sitting, paper.subject.clone(), Some(step))?;
        sitting.game.bulletin = Bulletin { since: step, ..Bulletin::default() };
    }
    schedule_digest(sitting);
    Ok(digest)
}

fn publish(sitting: &mut Sitting, digest: &Paper, step: u32, as_one: &[Seat]) {
    let gms = sitting.gms();
    let gone = if sitting.game.phase == Phase::Over { Vec::new() } else { super::seats_out(sitting) };
    let players = sitting
        .game
        .seats()
        .into_iter()
        .filter(|seat| !gone.contains(seat) && !as_one.contains(seat))
        .flat_map(|seat| mailing::readers(sitting, &seat));
    let mut insiders: BTreeSet<_> = players.chain(gms.clone()).chain(sitting.game.policy.lists.clone()).collect();
    if sitting.has_thread {
        insiders.retain(|address| address.forum_name().is_none());
        insiders.insert(Address::thread());
    }
    for to in insiders.union(&sitting.game.spectators.clone()) {
        // The digest is the one mail that a GM gets in an ordinary week, so a reply to it must count as theirs.
        if gms.contains(to) {
            let seat = sitting.game.seat_of(to).cloned().unwrap_or_else(Seat::gm);
            mailing::send(
                sitting,
                to,
                Some(&seat),
                Kind::Digest,
                digest,
                Ties { reports: Some(step), ..Ties::default() },
            );
            continue;
        }
        let unsubscribe = (!insiders.contains(to)).then(|| format!("unsubscribe {}", sitting.game.name));
        let envelope =
            Envelope { step: Some(step), unsubscribe, ..mailing::envelope(sitting, to, Kind::Digest, digest) };
        sitting.tray.send(envelope, digest, Some(step));
    }
}

/// The digest, or a sheet, of all that has happened after a step.
fn write(sitting: &mut Sitting, viewer: Viewer, history: &History, since: u32, rerun: Option<&Rerun>) -> Result<Paper> {
    let notes = match &viewer {
        Viewer::Public => sitting.game.bulletin.notes.clone(),
        Viewer::Seat(seat) => [take_notes(sitting, seat), plans::notes(sitting, seat)].concat(),
        Viewer::Gm => Vec::new(),
    };
    let seen = history.chapters.partition_point(|chapter| chapter.number <= since);
    let (past, chapters) = history.chapters.split_at(seen);
    let state = seen.checked_sub(1).and_then(|last| history.states.get(last)?.as_ref());
    // Rules that were updated since may no longer read it, which costs only the marks on the map.
    let earlier = state.and_then(|state| sitting.rules.clone().load(state).ok());
    let table = &**sitting.table()?;
    let mut report = Report {
        earlier: earlier.as_deref(),
        chapters,
        past: if sitting.game.phase == Phase::Over { past } else { &[] },
        scores: &history.scores,
        correction: rerun.map(|rerun| rerun.correction(table, &viewer)),
        ..present(sitting, table, viewer)
    };
    report.notes.extend(notes);
    let templates = &sitting.office().templates;
    let bulletin = &sitting.game.bulletin;
    let rendered = match report.viewer {
        Viewer::Public => templates.digest(&Report { press: &bulletin.press, story: &bulletin.story, ..report }),
        Viewer::Seat(_) | Viewer::Gm => templates.sheet(&report),
    };
    sitting.tray.paper(rendered)
}

fn history(sitting: &Sitting, first: u32) -> Result<History> {
    let steps = sitting.steps_from(if sitting.game.phase == Phase::Over { 0 } else { first })?;
    let (chapters, states) = steps.into_iter().map(|(entry, state)| (entry.chapter, state)).unzip();
    let batch = &sitting.tray.batch;
    let last_standing = batch.undo.map_or(u32::MAX, |undone| undone.saturating_sub(1));
    let mut scores = sitting.office().store.scores(sitting.id, last_standing)?;
    scores.extend(batch.journal.iter().filter_map(|row| Some((row.step, row.standings.clone()?))));
    let scores = thinned(&scores).cloned().collect();
    Ok(History { chapters, states, scores })
}

fn take_notes(sitting: &mut Sitting, seat: &Seat) -> Vec<String> {
    sitting.game.player_mut(seat).map(|player| std::mem::take(&mut player.notes)).unwrap_or_default()
}

fn keep(sitting: &mut Sitting, seat: Option<&Seat>, step: u32, paper: &Paper) {
    let Paper { subject, markdown, pictures } = paper.clone();
    let at = sitting.now();
    sitting.tray.batch.documents.push(StoredDocument { seat: seat.cloned(), step, at, subject, pictures, markdown });
}
