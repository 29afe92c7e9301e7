//! The checks that need no game.

use anyhow::Result;

use super::{Mail, Verdict, verdict};
use crate::letter::{Address, Envelope, Incoming, Kind, Nature};
use crate::office::letters::Command;
use crate::office::tray::Cap;
use crate::office::{Office, Sitting, Tray};
use crate::render::{Block, Notice};
use crate::store::{GameId, InboxStatus};

type Check = fn(&Mail, &mut Tray) -> Result<Option<Verdict>>;

pub const CHECKS: [(&str, Check); 4] =
    [("bounce", bounce), ("no sender", no_sender), ("own mail", own_mail), ("robot", robot)];

fn bounce(mail: &Mail, tray: &mut Tray) -> Result<Option<Verdict>> {
    if mail.letter.nature != Nature::Bounce {
        return Ok(None);
    }
    for address in mail.keys.iter().map(|(_, key)| &key.address).take(1).chain(&mail.letter.bounced) {
        if let Some(game) = seated_in(tray.office, address)? {
            let mut sitting = Sitting::open(tray.office, game, tray.now)?;
            let reason = Some(&*mail.letter.failure.reason).filter(|reason| !reason.is_empty());
            sitting.report_bounce(address, reason.unwrap_or("A mail server sent it back as undeliverable."))?;
            tray.batch = sitting.rise()?;
            return verdict(InboxStatus::Dropped, format!("mail to {address} failed"));
        }
    }
    verdict(InboxStatus::Dropped, "it concerns no player")
}

/// The newest game that an address plays in. A bounce is noted in that one alone, so that the GM hears of it once.
pub fn seated_in(office: &Office, address: &Address) -> Result<Option<GameId>> {
    for game in office.store.games_of(address)? {
        if office.look(game)?.game.seat_of(address).is_some() {
            return Ok(Some(game));
        }
    }
    Ok(None)
}

/// Tells a player that their message could not be read.
pub fn turn_away(tray: &mut Tray, head: &Incoming, why: &str) -> Result<()> {
    let Some(from) = head.from.as_ref().filter(|_| head.nature == Nature::Message) else { return Ok(()) };
    if seated_in(tray.office, from)?.is_some() && tray.spend(Cap::Unproven(from))? {
        let blocks = vec![
            Block::Text(why.into()),
            Block::Text("Nothing in it was filed. Any earlier orders still stand.".into()),
        ];
        let paper = tray.notice(&Notice { subject: "Not filed: your message could not be read".into(), blocks })?;
        tray.send(Envelope { in_reply_to: head.id.clone(), ..tray.envelope(from, Kind::Notice, &paper) }, &paper, None);
    }
    Ok(())
}

fn no_sender(mail: &Mail, _: &mut Tray) -> Result<Option<Verdict>> {
    if mail.letter.from.is_some() { Ok(None) } else { verdict(InboxStatus::Dropped, "it has no single From address") }
}

fn own_mail(mail: &Mail, tray: &mut Tray) -> Result<Option<Verdict>> {
    let ours =
        mail.letter.from.as_ref().zip(tray.office.config.address.as_ref()).is_some_and(|(from, own)| from.reaches(own));
    if ours { verdict(InboxStatus::Dropped, "it is from the game's own address") } else { Ok(None) }
}

/// A mail program's Unsubscribe button sends automatic mail too, and that must work.
fn robot(mail: &Mail, _: &mut Tray) -> Result<Option<Verdict>> {
    let unsubscribes = matches!(mail.request.commands[..], [Command::Unsubscribe(Some(_))]);
    if mail.letter.nature == Nature::Message || unsubscribes {
        return Ok(None);
    }
    verdict(InboxStatus::Dropped, "it is an automatic reply or list mail")
}
