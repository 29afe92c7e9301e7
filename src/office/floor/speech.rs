//! Who may talk to whom, where the rules have a say in that, and what is said on the floor.

use anyhow::Result;

use super::{count, news};
use crate::engine::{Seat, Speech, words};
use crate::letter::{Kind, without_addresses};
use crate::office::record::{Letter, Remark, Said};
use crate::office::{Refusal, Sitting, demand, mailing};
use crate::render::Block;

/// In characters. Players by mail are sent no more of a post.
const LONGEST_RELAYED: usize = 4000;

pub fn of(sitting: &Sitting, seat: &Seat) -> Option<Speech> {
    sitting.live_table().ok().filter(|_| !seat.is_gm())?.speech(seat)
}

pub fn may_say(sitting: &Sitting, seat: &Seat) -> bool {
    of(sitting, seat).is_none_or(|speech| speech.say)
}

pub fn called(seat: Option<&Seat>) -> String {
    match seat {
        Some(seat) if seat.is_gm() => "The GM".into(),
        Some(seat) => seat.to_string(),
        None => "Someone".into(),
    }
}

/// How a seat may speak just now, where the rules decide that.
pub fn advice(sitting: &Sitting, seat: &Seat) -> Option<String> {
    let speech = of(sitting, seat)?;
    let public = match speech.say {
        true => "To speak to everyone, write 'say' and your words below it.",
        false => &speech.why,
    };
    Some(format!("{public}{}", channels(&speech)))
}

fn channels(speech: &Speech) -> String {
    let openings = speech.channels.keys().map(|name| format!("'press {name}'"));
    match speech.channels.is_empty() {
        true => String::new(),
        false => format!(" To talk in secret, write {} and your words below it.", words::either(openings)),
    }
}

fn refusal(speech: &Speech) -> Refusal {
    Refusal::Rules(format!("{}{}", speech.why, channels(speech)))
}

pub fn permit_say(sitting: &Sitting, writer: &Seat) -> Result<(), Refusal> {
    of(sitting, writer).filter(|speech| !speech.say).map_or(Ok(()), |speech| Err(refusal(&speech)))
}

/// Refuses a letter that the rules do not let its writer send. Anyone may write to the GM.
pub fn permit(sitting: &Sitting, writer: &Seat, letter: &Letter) -> Result<(), Refusal> {
    if letter.seats().next().is_none() {
        return permit_say(sitting, writer);
    }
    let Some(speech) = of(sitting, writer).filter(|_| letter.channel.is_none()) else { return Ok(()) };
    demand!(letter.seats().all(|reader| reader.is_gm() || speech.may_press(reader)), refusal(&speech));
    Ok(())
}

/// The others who hear a channel that this seat may write to. The GM may write to any, as its members know it.
pub fn hearers(sitting: &Sitting, writer: &Seat, channel: &str) -> Result<Vec<Seat>, Refusal> {
    let known_to = |seat: &Seat| of(sitting, seat)?.channels.remove(channel);
    let hearers = if writer.is_gm() { sitting.game.seats().iter().find_map(known_to) } else { known_to(writer) };
    let mut hearers = hearers.ok_or_else(|| Refusal::NotInChannel(channel.into()))?;
    hearers.retain(|seat| seat != writer && sitting.game.is_manned(seat));
    demand!(!hearers.is_empty(), Refusal::AloneInChannel(channel.into()));
    Ok(hearers)
}

/// Puts someone's words on the floor, if the step has one. Says whether it has.
pub fn say(sitting: &mut Sitting, from: Option<&Seat>, text: &str) -> bool {
    let has_floor = count::tally(sitting).is_some();
    if has_floor {
        sitting.game.turn.floor.spoke.extend(from.cloned());
        let said = Said::Talk(without_addresses(text));
        news::add(sitting, Remark { from: from.cloned(), said, is_posted: false, is_mailed: false });
    }
    has_floor
}

/// Takes note of what a seat has posted in the thread, and passes it on to those who play by mail.
pub fn overhear(sitting: &mut Sitting, seat: &Seat, lines: &[String]) {
    if !super::is_secret(sitting) {
        sitting.game.turn.floor.spoke.insert(seat.clone());
    }
    let whole = without_addresses(lines.join("\n").trim());
    let mut text: String = whole.chars().take(LONGEST_RELAYED).collect();
    if text.len() < whole.len() {
        text.push_str("… (the rest is on the forum)");
    }
    if !text.is_empty() {
        news::add(
            sitting,
            Remark { from: Some(seat.clone()), said: Said::Talk(text), is_posted: true, is_mailed: false },
        );
    }
}

/// A post cannot be stopped, so its writer is reminded of the rule, once in a step.
pub fn warn(sitting: &mut Sitting, seat: &Seat) -> Result<()> {
    let Some(speech) = of(sitting, seat) else { return Ok(()) };
    if !sitting.game.turn.floor.warned.insert(seat.clone()) {
        return Ok(());
    }
    let text = format!("You posted in the game's thread, where you may not speak now. {}", refusal(&speech));
    mailing::tell(sitting, seat, Kind::Notice, "Please do not post in the thread now", vec![Block::Text(text)])
}
