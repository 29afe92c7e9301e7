//! Mail that bounced, and mail that cannot be read.

use anyhow::Result;

use super::Settled;
use super::message::Message;
use crate::letter::{Address, Envelope, Incoming, Kind, Nature, without_keys};
use crate::office::caps::Cap;
use crate::office::{Office, Sitting, Tray, mailing};
use crate::render::{Block, Notice};
use crate::store::{Batch, GameId, InboxId, InboxStatus, Settlement, Time};

impl Office {
    /// Sets aside a message that is past a limit or cannot be read, and tells the GM. If its headers are given
    /// and it is a player's, they are told too.
    pub fn quarantine(&self, id: InboxId, head: Option<&Incoming>, why: &str, now: Time) -> Result<()> {
        tracing::warn!("message quarantined: {why}");
        self.transact(now, || {
            let mut tray = Tray::new(self, now);
            if self.store.untaken(id)?.is_none() {
                return Ok((tray.batch, ()));
            }
            if let Some(head) = head {
                turn_away(&mut tray, head, why)?;
            }
            if Cap::Trouble("quarantine").allows(&mut tray)? {
                let advice = "It was set aside, and other mail goes on as usual. `turnpost inbox` lists it.";
                let blocks = vec![Block::Quote(why.into()), Block::Text(advice.into())];
                tray.tell_gm(&Notice { subject: "A message could not be read".into(), blocks })?;
            }
            let sender = head.and_then(|head| head.from.clone());
            let fate = InboxStatus::Quarantined;
            tray.batch.settlement = Some(Settlement { id, fate, why: why.into(), sender, erase: false, notable: true });
            Ok((tray.batch, ()))
        })
    }

    /// Tells the GM, once, that a player's mail fails.
    pub fn undeliverable(&self, address: &Address, why: &str, now: Time) -> Result<()> {
        match seated_in(self, address)? {
            Some(game) => self.change(game, now, |sitting| report_bounce(sitting, address, why)),
            None => Ok(()),
        }
    }
}

pub(super) fn bounce(office: &Office, message: &Message, now: Time) -> Result<Batch> {
    let dropped = |batch, why| message.settle(office, batch, "bounce", Settled(InboxStatus::Dropped, why));
    let reason = match message.letter.failure.reason.as_str() {
        "" => "A mail server sent it back as undeliverable.".into(),
        given => without_keys(given),
    };
    for address in message.keys.iter().map(|(_, key)| &key.address).take(1).chain(&message.letter.bounced) {
        if let Some(game) = seated_in(office, address)? {
            let mut sitting = Sitting::open(office, game, now)?;
            report_bounce(&mut sitting, address, &reason)?;
            return dropped(sitting.into_batch()?, format!("mail to {address} failed: {reason}"));
        }
    }
    dropped(Batch::default(), format!("it concerns no player: {reason}"))
}

/// The newest game that an address plays in. A bounce is noted in that one alone, so that the GM hears of it once.
pub(super) fn seated_in(office: &Office, address: &Address) -> Result<Option<GameId>> {
    for game in office.store.games_of(address)? {
        if office.record(game)?.seat_of(address).is_some() {
            return Ok(Some(game));
        }
    }
    Ok(None)
}

fn report_bounce(sitting: &mut Sitting, address: &Address, why: &str) -> Result<()> {
    let step = sitting.game.turn.number;
    let player = sitting.game.players.iter_mut().find(|player| player.addresses.contains(address));
    // Word to a GM whose own mail fails would fail too.
    let Some(player) = player.filter(|player| !player.bounced) else { return Ok(()) };
    player.bounced = true;
    let seat = player.seat.clone();
    let blocks = vec![
        Block::Text(format!("Mail to {seat} at {address} is bouncing. You will not be told again.")),
        Block::Quote(why.into()),
        Block::Text("If they have a new address, reply with it in this line:".into()),
        Block::Copy(vec![format!("replace {step} {seat} ADDRESS")]),
    ];
    mailing::tell_gms(sitting, &format!("Mail to {seat} bounces"), blocks)
}

/// Tells a player that their message could not be read.
fn turn_away(tray: &mut Tray, head: &Incoming, why: &str) -> Result<()> {
    let Some(from) = head.from.as_ref().filter(|_| head.nature == Nature::Message) else { return Ok(()) };
    if seated_in(tray.office, from)?.is_some() && Cap::Unproven(from).allows(tray)? {
        let blocks = vec![
            Block::Text(why.into()),
            Block::Text("Nothing in it was filed. Any earlier orders still stand.".into()),
        ];
        let paper = tray.notice(&Notice { subject: "Not filed: your message could not be read".into(), blocks })?;
        tray.send(Envelope { in_reply_to: head.id.clone(), ..tray.envelope(from, Kind::Notice, &paper) }, &paper, None);
    }
    Ok(())
}
