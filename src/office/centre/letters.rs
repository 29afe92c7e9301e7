//! Passes on someone's own words: press, a piece for the digest, or a word to the GM.

use std::collections::BTreeSet;

use super::Suggestion;
use crate::engine::{Seat, words};
use crate::letter::{Kind, MessageId, Topic, without_addresses};
use crate::office::caps::Cap;
use crate::office::floor::speech;
use crate::office::mailing::{self, Ties};
use crate::office::outcome::{Fate, Relay, Wait};
use crate::office::record::{Letter, Reader};
use crate::office::request::{Doubt, Request, split_verb};
use crate::office::{Actor, Decided, Refusal, Sitting, demand};
use crate::render::{Block, Press};

const LONGEST: usize = 10_000;
const LONGEST_FOR_DIGEST: usize = 2000;
const MOST_IN_A_DIGEST: usize = 5;

/// Free text, if there is some and not too much.
pub fn checked_text(text: &str) -> Result<String, Refusal> {
    let text = text.trim();
    demand!(!text.is_empty(), Refusal::NoText);
    demand!(text.chars().count() <= LONGEST, Refusal::TextTooLong(LONGEST));
    Ok(text.into())
}

/// Sends a letter or, if there is any doubt about it, suggests what it most likely meant.
pub(super) fn write(
    sitting: &mut Sitting,
    actor: &Actor,
    request: &Request,
    letter: &Letter,
    doubt: Option<&Doubt>,
    suggestion: &mut Suggestion,
) -> Decided<Fate> {
    let writer = actor.seat().ok_or(Refusal::NotPlayer)?;
    let channel = channel(letter)?;
    let (to, slip) = match &channel {
        Some(channel) => (speech::hearers(sitting, &writer, channel)?.into_iter().map(Reader::Seat).collect(), None),
        None => readers(sitting, &writer, &letter.to)?,
    };
    let letter = Letter { to, channel, text: letter.text.trim().into(), ..letter.clone() };
    permit(sitting, &writer, &letter)?;
    let wait = match (slip, doubt) {
        (Some(slip), _) => Wait::Misaddressed(slip),
        (None, Some(doubt)) => Wait::Letter(letter.clone(), doubt.clone()),
        (None, None) => {
            send(sitting, &writer, &letter, request.origin.message.as_ref())?;
            crate::office::correspondence::keep(sitting, actor, &letter);
            // An open order that is said in public has been read as one.
            let is_read =
                |order: &String| request.orders.reading.orders().contains(order) && letter.to == [Reader::Digest];
            let order = order_in(sitting, &letter.text).filter(|order| !is_read(order));
            return Ok(Fate::PassedOn(Relay::Letter { letter, order }));
        }
    };
    if let Some(Doubt::Orders { orders, .. }) = doubt {
        suggestion.orders.extend_from_slice(orders);
    }
    suggestion.letters.extend((!letter.text.is_empty()).then_some(letter));
    Ok(Fate::Held(wait))
}

fn channel(letter: &Letter) -> Result<Option<String>, Refusal> {
    let named = letter.to.iter().find_map(|reader| if let Reader::Channel(name) = reader { Some(name) } else { None });
    if let Some(name) = named.filter(|_| letter.to.len() > 1) {
        return Err(Refusal::BesideChannel(name.clone()));
    }
    Ok(named.or(letter.channel.as_ref()).cloned())
}

/// Each reader by seat, with a slip mended, and the words that ask about that slip.
fn readers(sitting: &Sitting, writer: &Seat, named: &[Reader]) -> Result<(Vec<Reader>, Option<String>), Refusal> {
    if named == [Reader::Digest] {
        return Ok((named.into(), None));
    }
    let playing = sitting.game.seats();
    let names = || playing.iter().map(Seat::as_str);
    let mut seats = BTreeSet::new();
    let mut slip = None;
    for reader in named {
        match reader {
            Reader::Seat(seat) => seats.extend([seat.clone()]),
            Reader::All | Reader::Digest => seats.extend(playing.iter().filter(|seat| *seat != writer).cloned()),
            Reader::Unknown(name) | Reader::Channel(name) => {
                let why = words::unknown("seat", name, names());
                let meant = words::nearest(name, names()).ok_or_else(|| Refusal::Misread(why.clone()))?;
                seats.insert(Seat::new(meant));
                slip = Some(why);
            }
        }
    }
    Ok((seats.into_iter().map(Reader::Seat).collect(), slip))
}

fn permit(sitting: &Sitting, writer: &Seat, letter: &Letter) -> Result<(), Refusal> {
    let game = &sitting.game;
    demand!(!letter.anonymous || game.policy.anonymous, Refusal::NoAnonymity);
    demand!(!letter.to.is_empty(), Refusal::NoReaders);
    speech::permit(sitting, writer, letter)?;
    for reader in &letter.to {
        match reader {
            Reader::Seat(seat) if seat.is_gm() => {
                demand!(!sitting.gms().is_empty(), Refusal::GmUnreachable);
            }
            Reader::Seat(seat) => {
                demand!(game.policy.press || writer.is_gm() || letter.channel.is_some(), Refusal::NoPress);
                demand!(game.is_manned(seat), Refusal::Unmanned(seat.clone()));
            }
            _ => {
                demand!(game.policy.say, Refusal::NoSay);
                game.not_over()?;
            }
        }
    }
    Ok(())
}

/// Sends a letter whose readers are all known. `source` is its writer's own message.
pub(super) fn send(sitting: &mut Sitting, writer: &Seat, letter: &Letter, source: Option<&MessageId>) -> Decided<()> {
    let text = checked_text(&letter.text)?;
    let name = sitting.game.name.clone();
    let cap = if writer.is_gm() { Cap::Unlimited } else { Cap::Relays(&name, writer) };
    demand!(cap.allows(&mut sitting.tray)?, Refusal::TooManyLetters);
    let seats: Vec<Seat> = letter.seats().cloned().collect();
    if seats.is_empty() {
        return Ok(say(sitting, (!letter.anonymous).then_some(writer), &text)?);
    }
    let thread = letter.thread.clone().unwrap_or_else(|| MessageId::plain(sitting.tray.domain()));
    for reader in &seats {
        let others: Vec<Seat> = seats.iter().filter(|other| *other != reader && *other != writer).cloned().collect();
        let topic = match letter.channel.clone() {
            Some(name) => Topic::Channel { name, thread: thread.clone() },
            None => Topic::Letter {
                with: [writer.clone()].into_iter().chain(others.clone()).collect(),
                thread: thread.clone(),
                source: source.map(|source| (writer.clone(), source.clone())),
            },
        };
        let answers = letter.answers.clone().filter(|(seat, _)| seat == reader).map(|(_, message)| message);
        let ties = Ties { answers, topic: (!letter.anonymous).then_some(topic), ..Ties::default() };
        deliver(sitting, (!letter.anonymous).then_some(writer), reader, &others, &text, &ties)?;
    }
    Ok(())
}

/// `others` are the letter's further readers.
fn deliver(
    sitting: &mut Sitting,
    writer: Option<&Seat>,
    reader: &Seat,
    others: &[Seat],
    text: &str,
    ties: &Ties,
) -> anyhow::Result<()> {
    let channel = if let Some(Topic::Channel { name, .. }) = &ties.topic { Some(name) } else { None };
    let (subject, kind) = match writer {
        Some(writer) if let Some(name) = channel => {
            (format!("Press from {} to '{name}'", writer.in_sentence()), Kind::Press)
        }
        None => ("Anonymous press".into(), Kind::Press),
        Some(writer) if reader.is_gm() => (format!("{writer} writes to you"), Kind::Notice),
        Some(writer) if writer.is_gm() => ("A private word from the GM".into(), Kind::Press),
        Some(writer) => (format!("Press from {writer}"), Kind::Press),
    };
    // A letter is for its reader's eyes by its writer's choice, so a blind GM gets it too.
    let addresses = if reader.is_gm() { sitting.gms() } else { mailing::readers(sitting, reader) };
    for address in addresses {
        let mut blocks =
            vec![if writer.is_some_and(Seat::is_gm) { Block::Prose(text.into()) } else { Block::Quote(text.into()) }];
        if !others.is_empty() {
            blocks.push(Block::Text(format!("It also went to {}.", words::list(others.iter().map(Seat::in_sentence)))));
        }
        blocks.push(Block::Text(match (channel, address.forum_name()) {
            (Some(name), Some(_)) => {
                format!("To answer, write 'press {name}' on the first line and your words below it.")
            }
            (Some(name), None) => format!("To answer, just reply: your words go to the group '{name}'."),
            (None, forum_name) => how_to_answer(writer, others, forum_name.is_some()),
        }));
        let paper = mailing::notice(sitting, &subject, blocks)?;
        mailing::send(sitting, &address, Some(reader), kind, &paper, ties.clone());
    }
    Ok(())
}

fn how_to_answer(writer: Option<&Seat>, others: &[Seat], is_on_forum: bool) -> String {
    let Some(writer) = writer else { return "Its writer gave no name, so it cannot be answered.".into() };
    let group = || [writer].into_iter().chain(others);
    if is_on_forum {
        return format!("To answer, write 'press {}' on the first line and your words below it.", words::list(group()));
    }
    let alone = match others {
        [] => String::new(),
        _ => format!(" To answer {} alone, start with the line 'press {writer}'.", writer.in_sentence()),
    };
    format!("To answer, just reply: your words go to {}.{alone}", words::list(group().map(Seat::in_sentence)))
}

fn say(sitting: &mut Sitting, writer: Option<&Seat>, text: &str) -> Result<(), Refusal> {
    demand!(text.chars().count() <= LONGEST_FOR_DIGEST, Refusal::TextTooLong(LONGEST_FOR_DIGEST));
    if speech::say(sitting, writer, text) {
        return Ok(());
    }
    let from = writer.map(|writer| speech::called(Some(writer)));
    let press = &mut sitting.game.bulletin.press;
    let earlier = press.iter().filter(|piece| piece.from == from).count();
    demand!(earlier < MOST_IN_A_DIGEST, Refusal::DigestFull(MOST_IN_A_DIGEST));
    press.push(Press { from, text: without_addresses(text) });
    Ok(())
}

/// A line of a letter that would have been filed, had it stood outside it.
fn order_in(sitting: &Sitting, text: &str) -> Option<String> {
    let table = sitting.live_table().ok().filter(|_| !sitting.rules.is_verbatim())?;
    let is_bare = |line: &&str| sitting.rules.grammar().has_verb(&split_verb(line).0);
    table.read(&text.lines().filter(is_bare).map(String::from).collect::<Vec<_>>()).orders().into_iter().next()
}
