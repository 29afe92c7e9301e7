//! Keeps a copy of each letter for everyone who was told of it. A copy says no more than that person's mail did.

use super::record::Letter;
use super::{Actor, Sitting, mailing};
use crate::engine::Seat;
use crate::letter::Address;
use crate::store::LetterCopy;

/// For a letter that has been sent. A piece for the digest has no readers of its own, and leaves no copy.
pub fn keep(sitting: &mut Sitting, actor: &Actor, letter: &Letter) {
    let readers: Vec<Seat> = letter.seats().cloned().collect();
    let Some(writer) = actor.seat().filter(|_| !readers.is_empty()) else { return };
    let signed = (!letter.anonymous).then(|| writer.clone());
    let mut writers = mailing::readers(sitting, &writer);
    if let Actor::Gm(address) = actor
        && !writers.contains(address)
    {
        writers.push(address.clone());
    }
    let author = actor.addresses(&sitting.game).first().cloned();
    let named = |seats: Vec<&Seat>| {
        letter.channel.clone().map_or_else(|| seats.iter().map(ToString::to_string).collect(), |it| vec![it])
    };
    let own = Contents {
        writer: signed.clone(),
        is_own: true,
        company: named(readers.iter().collect()),
        text: &letter.text,
        author,
    };
    file(sitting, &writer, writers, &own);
    for reader in readers.iter().filter(|reader| **reader != writer) {
        let company = readers.iter().filter(|other| *other != reader && **other != writer).chain(&signed);
        let contents = Contents { is_own: false, company: named(company.collect()), ..own.clone() };
        let addresses = if reader.is_gm() { sitting.gms() } else { mailing::readers(sitting, reader) };
        file(sitting, reader, addresses, &contents);
    }
}

/// For words that went to some of one seat's people, such as an announcement, or a question that a GM was shown.
pub fn keep_for(sitting: &mut Sitting, writer: &Seat, reader: &Seat, addresses: Vec<Address>, text: &str) {
    let author = sitting.game.player(writer).and_then(|player| player.addresses.first().cloned());
    let contents =
        Contents { writer: Some(writer.clone()), is_own: false, company: vec![writer.to_string()], text, author };
    file(sitting, reader, addresses, &contents);
}

#[derive(Clone)]
struct Contents<'a> {
    writer: Option<Seat>,
    is_own: bool,
    company: Vec<String>,
    text: &'a str,
    author: Option<Address>,
}

fn file(sitting: &mut Sitting, seat: &Seat, addresses: Vec<Address>, contents: &Contents) {
    let mut company = contents.company.clone();
    company.sort();
    let at = sitting.now();
    let copy = |address| LetterCopy {
        address,
        seat: seat.clone(),
        at,
        writer: contents.writer.clone(),
        is_own: contents.is_own,
        company: company.clone(),
        text: contents.text.into(),
        author: contents.author.clone(),
    };
    sitting.tray.batch.copies.extend(addresses.into_iter().map(copy));
}
