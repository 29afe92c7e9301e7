//! Puts each file of a message with the text that it goes with. A file never goes to anyone on a guess.

use anyhow::Result;

use super::{MOST_FILES, Room, Sent};
use crate::engine::grammar::fold;
use crate::engine::naming::{mentions, references};
use crate::engine::{Enclosure, Seat, enclosure};
use crate::games::freeform::draft::{self, Cast};
use crate::office::orders::Orders;
use crate::office::record::Reader;
use crate::office::request::{Command, Request, Unread};
use crate::office::{Actor, Directive, Refusal, Sitting, mailing};

/// One of a message's texts that can take files.
struct Carrier {
    place: Place,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// By its place among the request's commands.
    Letter(usize),
    /// The same among its instructions.
    Directive(usize),
    /// A player's free text, or the GM's answer.
    Turn,
}

/// Why a file stays behind.
enum Left {
    /// Nothing in the message could take it.
    Unwanted,
    Because(String),
}

impl Left {
    fn unread(self, name: String) -> Unread {
        match self {
            Self::Unwanted => Unread::File(name),
            Self::Because(why) => Unread::Unsent { name, why },
        }
    }
}

/// A player's message goes on without a file that has no place. Of the GM's, nothing then goes.
pub fn enclose(sitting: &Sitting, actor: &Actor, request: &mut Request, mut files: Vec<Sent>) -> Result<()> {
    // An engine's orders have their place already.
    files.retain(|sent| request.enclosures.iter().all(|placed| placed.file != sent.file));
    let is_gms = actor.seat().is_some_and(|seat| seat.is_gm()) || !request.instructions.is_empty();
    if files.is_empty() && !is_gms {
        return Ok(());
    }
    let carriers = carriers(sitting, actor, request);
    let writer = actor.seat().unwrap_or_else(Seat::gm);
    let mut room = Room::of(sitting, &writer)?;
    let mut shares: Vec<Vec<Sent>> = vec![Vec::new(); carriers.len()];
    for (count, sent) in files.into_iter().enumerate() {
        let takers = takers(sitting, request, &carriers, &sent.file).and_then(|takers| match count {
            MOST_FILES.. => Err(Left::Because(format!("A message can bring at most {MOST_FILES} files."))),
            _ => room.take(&sent.file).map(|()| takers).map_err(Left::Because),
        });
        match takers {
            Ok(takers) => takers.into_iter().for_each(|taker| shares[taker].push(sent.clone())),
            Err(Left::Because(why)) if is_gms => {
                request.obstacle.get_or_insert(Refusal::Files(format!("{}: {why}", sent.file)));
            }
            Err(left) => {
                request.unread.push(left.unread(sent.file.name.clone()));
                continue;
            }
        }
        request.enclosures.push(sent);
    }
    for (carrier, share) in carriers.iter().zip(&shares) {
        let is_answer = carrier.place == Place::Turn && actor.ordering_seat(sitting).is_some_and(|seat| seat.is_gm());
        let text = if is_answer {
            answer(sitting, request, &carrier.text, share)
        } else {
            with_files(&carrier.text, share, is_gms)
        };
        match text {
            Ok(text) if text == carrier.text => {}
            Ok(text) => write_back(sitting, &writer, request, carrier.place, text),
            Err(why) => drop(request.obstacle.get_or_insert(Refusal::Files(why))),
        }
    }
    Ok(())
}

fn carriers(sitting: &Sitting, actor: &Actor, request: &Request) -> Vec<Carrier> {
    let mut carriers = Vec::new();
    if actor.seat().is_none() {
        return carriers;
    }
    for (index, written) in request.commands.iter().enumerate() {
        if let Command::Write(letter, _) = &written.meaning
            && letter.to != [Reader::Digest]
        {
            carriers.push(Carrier { place: Place::Letter(index), text: letter.text.clone() });
        }
    }
    for (index, instruction) in request.instructions.iter().enumerate() {
        if let Directive::Announce(text) | Directive::Story(text) = &instruction.directive {
            carriers.push(Carrier { place: Place::Directive(index), text: text.clone() });
        }
    }
    let has_only_files = !request.has_business() && request.reply.is_none() && matches!(actor, Actor::Player { .. });
    let is_awaited =
        actor.ordering_seat(sitting).is_some_and(|seat| !seat.is_gm() || sitting.awaited().contains(&seat));
    let has_turn = request.orders.reading.has_attempts() || has_only_files;
    if sitting.rules.is_verbatim() && !sitting.is_hosted() && sitting.is_live() && is_awaited && has_turn {
        carriers.push(Carrier { place: Place::Turn, text: request.orders.reading.orders().concat() });
    }
    carriers
}

/// The carriers that a file goes with.
fn takers(sitting: &Sitting, request: &Request, carriers: &[Carrier], file: &Enclosure) -> Result<Vec<usize>, Left> {
    let name = file.name.to_lowercase();
    let those = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..carriers.len()).filter(|index| carriers[*index].text.lines().any(test)).collect()
    };
    let asking = those(&|line| references(line).iter().any(|reference| reference.name == name));
    let mentioning = those(&|line| mentions(&line.to_lowercase(), &name));
    // A player's own orders.xlsx must not go to a rival for standing beside press.
    let may_be_orders = ["order", "turn"].iter().any(|word| fold(file.stem()).contains(word));
    let is_press = |carrier: &Carrier| readers(request, carrier).any(|reader| *reader != Reader::Seat(Seat::gm()));
    let takers = match carriers {
        [] => return Err(Left::Unwanted),
        _ if !asking.is_empty() => asking,
        _ if mentioning.len() == 1 => mentioning,
        [only] if !(may_be_orders && request.orders.any() && is_press(only)) => vec![0],
        _ => {
            let how = format!("add a line of its own to the text that it goes with: attach {}", file.name);
            return Err(Left::Because(format!("It is not clear whom it is for. Send it again, and {how}")));
        }
    };
    let mut all_readers = takers.iter().flat_map(|taker| readers(request, &carriers[*taker]));
    match all_readers.find(|reader| is_in_thread(sitting, reader)) {
        Some(Reader::Seat(seat)) => {
            Err(Left::Because(format!("{seat} plays on the forum, where no file can be sent.")))
        }
        _ => Ok(takers),
    }
}

fn readers<'r>(request: &'r Request, carrier: &Carrier) -> impl Iterator<Item = &'r Reader> + use<'r> {
    let written = if let Place::Letter(index) = carrier.place { request.commands.get(index) } else { None };
    written.into_iter().flat_map(|written| match &written.meaning {
        Command::Write(letter, _) => &letter.to[..],
        _ => &[],
    })
}

fn is_in_thread(sitting: &Sitting, reader: &Reader) -> bool {
    let Reader::Seat(seat) = reader else { return false };
    sitting.has_thread && mailing::readers(sitting, seat).iter().all(|address| address.forum_name().is_some())
}

/// Each file stands where the text asks for it, or else below. The GM's text may not ask for one that did not come.
pub fn with_files(text: &str, files: &[Sent], is_gms: bool) -> Result<String, String> {
    let mut unplaced: Vec<&Enclosure> = files.iter().map(|sent| &sent.file).collect();
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let mut line = line.to_owned();
        for reference in references(&line).into_iter().rev() {
            match files.iter().find(|sent| sent.file.name.to_lowercase() == reference.name) {
                Some(Sent { file, .. }) => {
                    line.replace_range(reference.span, &file.mark());
                    unplaced.retain(|other| *other != file);
                }
                None if reference.is_certain && is_gms => return Err(reference.missing()),
                None => {}
            }
        }
        lines.push(line);
    }
    let text = lines.join("\n");
    Ok(if unplaced.is_empty() { text } else { enclosure::below(text.trim_end(), unplaced) })
}

fn answer(sitting: &Sitting, request: &Request, text: &str, files: &[Sent]) -> Result<String, String> {
    // A picture's place is known only while the answer is the end of the message, line for line.
    let length = text.lines().count();
    let is_intact = request.lines.iter().rev().map(|line| line.trim_end()).take(length).eq(text.lines().rev());
    let place = |sent: &Sent| length.checked_sub(sent.lines_below?).filter(|_| is_intact);
    let attached: Vec<_> = files.iter().map(|sent| sent.attached(place(sent))).collect();
    with_cast(sitting, |cast| draft::from_text(text, &attached, cast))
}

pub fn with_cast<T>(sitting: &Sitting, work: impl FnOnce(&Cast) -> T) -> T {
    let players = sitting.game.players.iter();
    let seats: Vec<Seat> = players.clone().map(|player| player.seat.clone()).collect();
    let playing: Vec<Seat> =
        players.filter(|player| player.removed.is_none()).map(|player| player.seat.clone()).collect();
    work(&Cast { seats: &seats, playing: &playing })
}

fn write_back(sitting: &Sitting, writer: &Seat, request: &mut Request, place: Place, new: String) {
    match place {
        Place::Letter(index) => {
            if let Command::Write(letter, _) = &mut request.commands[index].meaning {
                letter.text = new;
            }
        }
        Place::Directive(index) => {
            if let Directive::Announce(text) | Directive::Story(text) = &mut request.instructions[index].directive {
                *text = new;
            }
        }
        Place::Turn => {
            let Ok(table) = sitting.table() else { return };
            let mut draft = request.orders.draft.clone();
            draft.lines = new.lines().map(String::from).collect();
            request.orders = Orders { incomplete: request.orders.incomplete, ..Orders::read(&**table, writer, draft) };
        }
    }
}
