//! Gets a player's words to the GM, when they are neither orders nor a letter.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Suggestion, letters};
use crate::engine::Seat;
use crate::letter::{Kind, MessageId, Topic};
use crate::office::caps::Cap;
use crate::office::mailing::{self, Ties};
use crate::office::outcome::{Fate, Outcome, Part, Relay, Wait};
use crate::office::record::{Aside, Letter, Reader};
use crate::office::request::Request;
use crate::office::request::talk::{self, Route};
use crate::office::{Actor, Sitting, asides};
use crate::render::Block;

/// In characters. More than this is no small talk, and goes at once.
const LONGEST_ASIDE: usize = 2000;

pub(super) fn pass_on(
    sitting: &mut Sitting,
    actor: &Actor,
    request: &Request,
    lines: &[String],
    outcome: &mut Outcome,
    suggestion: &mut Suggestion,
) -> Result<()> {
    let route = request.origin.talk;
    // In a game of free text the reply is filed as well, and the GM would not see it before the deadline.
    let story = request.orders.reading.orders();
    let is_story = route == Route::AtOnce && sitting.rules.is_verbatim() && !story.is_empty();
    let words = if is_story { &story } else { lines };
    let is_worth_reading = words.iter().any(|line| !talk::is_courtesy(line) || route == Route::AtOnce);
    let fate = match actor {
        Actor::Player { seat, .. } if route != Route::Nowhere && is_worth_reading && !request.orders.draft.check => {
            relay(sitting, seat, request, words, suggestion)?
        }
        _ => Fate::Talk,
    };
    if !words.is_empty() {
        outcome.add(Part::Prose, &words.join("\n"), fate);
    }
    Ok(())
}

fn relay(
    sitting: &mut Sitting,
    seat: &Seat,
    request: &Request,
    lines: &[String],
    suggestion: &mut Suggestion,
) -> Result<Fate> {
    let text = lines.join("\n");
    let harmless: Vec<&str> = lines.iter().filter(|line| is_harmless(sitting, line)).map(String::as_str).collect();
    let aside = Aside { seat: seat.clone(), harmless: harmless.join("\n"), text, told: BTreeSet::new() };
    let gms: Vec<Actor> = sitting.gms().into_iter().map(Actor::Gm).collect();
    let is_pressing = request.origin.talk == Route::AtOnce
        || lines.iter().any(|line| talk::is_pressing(line))
        || aside.text.chars().count() > LONGEST_ASIDE;
    let pressing_is_secret = lines.iter().any(|line| talk::is_pressing(line) && !harmless.contains(&line.as_str()));
    let nobody_may_read = !gms.is_empty() && gms.iter().all(|gm| !gm.may_see(seat, sitting));
    if nobody_may_read && is_pressing && (pressing_is_secret || harmless.is_empty()) {
        let text = letters::checked_text(&aside.text).unwrap_or_default();
        suggestion.letters.push(Letter { to: vec![Reader::Seat(Seat::gm())], text, ..Letter::default() });
        tell_at_once(sitting, &aside, &gms, request.origin.message.as_ref())?;
        return Ok(Fate::Held(Wait::BlindGm));
    }
    if nobody_may_read && harmless.is_empty() {
        return Ok(Fate::Talk);
    }
    if is_pressing && !gms.is_empty() && tell_at_once(sitting, &aside, &gms, request.origin.message.as_ref())? {
        return Ok(Fate::PassedOn(Relay::ToGm));
    }
    let text = match aside.text.char_indices().nth(LONGEST_ASIDE) {
        Some((end, _)) => format!("{}… (the rest is in the game's log)", &aside.text[..end]),
        None => aside.text.clone(),
    };
    asides::keep(sitting, Aside { text, ..aside })?;
    Ok(Fate::PassedOn(Relay::ToGmLater))
}

/// Whether a line is about the player's life or the running of the game, and names nothing in it.
fn is_harmless(sitting: &Sitting, line: &str) -> bool {
    talk::is_about_affairs(line) && !sitting.table().is_ok_and(|table| table.is_mentioned_in(line))
}

/// Says whether it went. Past the cap it does not.
fn tell_at_once(sitting: &mut Sitting, aside: &Aside, gms: &[Actor], source: Option<&MessageId>) -> Result<bool> {
    let seat = &aside.seat;
    let name = sitting.game.name.clone();
    if !Cap::Relays(&name, seat).allows(&mut sitting.tray)? {
        return Ok(false);
    }
    let topic = Topic::Letter {
        with: vec![seat.clone()],
        thread: MessageId::plain(sitting.tray.domain()),
        source: source.map(|source| (seat.clone(), source.clone())),
    };
    for gm in gms {
        let shown = if gm.may_see(seat, sitting) { &aside.text } else { &aside.harmless };
        let mut blocks = Vec::from_iter((!shown.is_empty()).then(|| Block::Quote(shown.clone())));
        if *shown != aside.text {
            let text =
                format!("{seat} wrote words that may give away their plans. The game is blind, so those are left out.");
            blocks.push(Block::Text(text));
        }
        blocks.push(Block::Text(format!("To answer, just reply: your words go to {seat}.")));
        let paper = mailing::notice(sitting, &format!("{seat} writes to you"), blocks)?;
        let ties = Ties { topic: Some(topic.clone()), ..Ties::default() };
        if let Some(address) = gm.address() {
            if !shown.is_empty() {
                crate::office::correspondence::keep_for(sitting, seat, &Seat::gm(), vec![address.clone()], shown);
            }
            mailing::send(sitting, address, Some(&Seat::gm()), Kind::Notice, &paper, ties);
        }
    }
    Ok(true)
}
