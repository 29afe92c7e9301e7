//! What a GM who has only mail can ask to see, and the nudge that they can give.

use crate::engine::{Viewer, facts, words};
use crate::office::clock::reminders;
use crate::office::outcome::Done;
use crate::office::periods::{self, Tense};
use crate::office::reads::log;
use crate::office::record::{Answer, Period};
use crate::office::{Actor, Decided, Refusal, Sitting, demand, floor, mailing};
use crate::render::Block;

/// Older ones are for the shell.
const MOST_ENTRIES: usize = 30;

pub fn log(sitting: &mut Sitting, gm: &Actor, seat: Option<&str>) -> Decided<Done> {
    let seat = seat.map(|seat| sitting.seat_named(seat)).transpose()?;
    let mut entries = log::entries(sitting, gm, seat.as_ref())?;
    let older = entries.drain(..entries.len().saturating_sub(MOST_ENTRIES)).count();
    let cut = format!("`turnpost game log` has the {} before these.", words::count_of(older, "entry", "entries"));
    let blocks = (older > 0).then_some(Block::Text(cut)).into_iter().chain(entries.into_iter().map(Block::Quote));
    Ok(Done::Shown(mailing::notice(sitting, "The log", blocks.collect())?))
}

pub fn sheet(sitting: &mut Sitting, gm: &Actor, seat: &str, period: Option<&Period>) -> Decided<Done> {
    let seat = sitting.seat_named(seat)?;
    demand!(gm.may_see(&seat, sitting), Refusal::Blind("a seat's sheet"));
    let step = period.map(|period| periods::step_named(sitting, period, Tense::Past)).transpose()?;
    let sheet = sitting.office().store.document(sitting.id, Some(&seat), step)?;
    Ok(Done::Shown(sheet.ok_or(Refusal::NoReport(sitting.game.last_step()))?.into()))
}

/// Each fact that has `name` in its path, as `set` would take it.
pub fn facts(sitting: &mut Sitting, gm: &Actor, name: Option<&str>) -> Decided<Done> {
    let viewer: Viewer = gm.viewer(&sitting.game);
    let known = sitting.table()?.model()?.facts(&viewer);
    let seat = name.and_then(|name| sitting.seat_named(name).ok()).map(|seat| seat.to_string());
    let name = seat.as_deref().or(name);
    let is_wanted = |path: &str| name.is_none_or(|name| path.split('.').any(|part| part.eq_ignore_ascii_case(name)));
    let leaves = facts::leaves(&known).into_iter().filter(|(path, _)| is_wanted(path));
    let lines: Vec<String> = leaves.map(|(path, value)| format!("{path} = {value}")).collect();
    demand!(!lines.is_empty(), Refusal::NoFacts(name.unwrap_or_default().into()));
    Ok(Done::Shown(mailing::notice(sitting, "Facts", vec![Block::Copy(lines)])?))
}

/// Reminds, now, each seat that has yet to answer, or the one named.
pub fn nudge(sitting: &mut Sitting, gm: &Actor, seat: Option<&str>) -> Decided<Done> {
    let title = sitting.live_table()?.step().title;
    demand!(sitting.game.turn.is_open(), Refusal::Closed(title));
    let only = seat.map(|seat| sitting.seat_named(seat)).transpose()?;
    let mut late = sitting.wanted();
    late.retain(|seat| !matches!(sitting.game.turn.slip(seat).answer(), Answer::Given | Answer::Passed));
    late.retain(|seat| !seat.is_gm() && only.as_ref().is_none_or(|only| only == seat));
    for seat in &late {
        reminders::remind(sitting, seat, "The GM reminds you")?;
    }
    if floor::is_secret(sitting) {
        sitting.record(gm, "Reminded those who had yet to act.")?;
        return Ok(if gm.is_blind(&sitting.game) { Done::NudgedBlind } else { Done::Nudged(late) });
    }
    if !late.is_empty() {
        sitting.record(gm, format!("Reminded {}.", words::list(&late)))?;
    }
    Ok(Done::Nudged(late))
}
