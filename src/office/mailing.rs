//! Queues a game's mail for its people.

use anyhow::Result;

use super::{Actor, Paper, Sitting};
use crate::engine::{Plight, Seat};
use crate::letter::{Address, Envelope, Kind, MessageId, ReplyKey, Topic};
use crate::render::{Block, Notice};
use crate::store::KeyRecord;

/// How a private mail stands to other mail.
#[derive(Clone, Default)]
pub struct Ties {
    pub answers: Option<MessageId>,
    /// The hold that a reply can confirm.
    pub hold: Option<u32>,
    /// The step whose results it gives.
    pub reports: Option<u32>,
    /// What a plain reply to it is.
    pub topic: Option<Topic>,
}

pub fn subject(sitting: &Sitting, subject: impl std::fmt::Display) -> String {
    format!("[{}] {subject}", sitting.game.name)
}

pub fn notice(sitting: &mut Sitting, about: &str, blocks: Vec<Block>) -> Result<Paper> {
    sitting.tray.notice(&Notice { subject: subject(sitting, about), blocks })
}

/// For this game's mail that has no key.
pub fn envelope(sitting: &Sitting, to: &Address, kind: Kind, paper: &Paper) -> Envelope {
    Envelope {
        game: Some(sitting.game.name.clone()),
        step: Some(sitting.game.turn.number),
        ..sitting.tray.envelope(to, kind, paper)
    }
}

/// Sends a mail with a reply key of its own. `seat` is `None` for someone who has none yet.
pub fn send(sitting: &mut Sitting, to: &Address, seat: Option<&Seat>, kind: Kind, paper: &Paper, ties: Ties) {
    let key = ReplyKey::draw();
    let plain = envelope(sitting, to, kind, paper);
    let is_present =
        matches!(kind, Kind::Sheet | Kind::Welcome) && ties.reports.is_none_or(|step| step == sitting.game.last_step());
    let is_due = is_present && seat.is_some_and(|seat| sitting.wanted().contains(seat));
    let envelope = Envelope {
        deadline: sitting.game.deadline().filter(|_| is_due),
        id: MessageId::keyed(&key, sitting.tray.domain()),
        key: Some(key.clone()),
        step: ties.reports.or(plain.step),
        in_reply_to: ties.answers,
        thread: ties.topic.as_ref().and_then(Topic::thread).cloned(),
        ..plain
    };
    let linked = with_link(sitting, kind, paper);
    sitting.tray.send(envelope, linked.as_ref().unwrap_or(paper), ties.reports);
    sitting.tray.batch.keys.push(KeyRecord {
        key,
        address: to.clone(),
        seat: seat.cloned(),
        step: sitting.game.turn.number,
        sheets: seat.and_then(|seat| sitting.game.player(seat)).map_or(0, |player| player.sheets),
        hold: ties.hold,
        topic: ties.topic,
        issued: sitting.tray.now,
        revoked: false,
    });
}

/// Sheets get copied to allies, so the link signs nobody in.
fn with_link(sitting: &Sitting, kind: Kind, paper: &Paper) -> Option<Paper> {
    let is_for_orders = matches!(kind, Kind::Welcome | Kind::Sheet | Kind::Reminder);
    let page = sitting.office().config.web.as_ref().filter(|_| is_for_orders)?.game_page(&sitting.game.name);
    let markdown = format!("You can also play at <{page}>. Reply `web` for a link that signs you in.");
    Some(paper.clone().above(Paper { markdown, ..Paper::default() }))
}

/// Where a seat's secrets may go: to its players, or to each GM who is not blind.
pub fn readers(sitting: &Sitting, seat: &Seat) -> Vec<Address> {
    let is_sighted = |gm: &Address| !Actor::Gm(gm.clone()).is_blind(&sitting.game);
    match sitting.game.player(seat) {
        Some(player) if player.mail.is_stopped => Vec::new(),
        Some(player) => player.addresses.first().into_iter().chain(&player.partners).cloned().collect(),
        None if seat.is_gm() => sitting.gms().into_iter().filter(is_sighted).collect(),
        None => Vec::new(),
    }
}

/// Whether the rules have put a seat out of the game for good.
pub fn is_out(sitting: &Sitting, seat: &Seat) -> bool {
    sitting.table().is_ok_and(|table| table.plight(seat) == Some(Plight::Out))
}

pub fn send_to_seat(sitting: &mut Sitting, seat: &Seat, kind: Kind, paper: &Paper, ties: &Ties) {
    for to in readers(sitting, seat) {
        send(sitting, &to, Some(seat), kind, paper, ties.clone());
    }
}

pub fn tell(sitting: &mut Sitting, seat: &Seat, kind: Kind, subject: &str, blocks: Vec<Block>) -> Result<()> {
    let paper = notice(sitting, subject, blocks)?;
    send_to_seat(sitting, seat, kind, &paper, &Ties::default());
    Ok(())
}

/// For what holds no secret, since blind GMs get it too.
pub fn tell_gms(sitting: &mut Sitting, subject: &str, blocks: Vec<Block>) -> Result<()> {
    let paper = notice(sitting, subject, blocks)?;
    for gm in sitting.gms() {
        send(sitting, &gm, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default());
    }
    Ok(())
}

pub fn tell_players(sitting: &mut Sitting, subject: &str, blocks: Vec<Block>) -> Result<()> {
    let paper = notice(sitting, subject, blocks)?;
    for seat in sitting.game.seats() {
        send_to_seat(sitting, &seat, Kind::Notice, &paper, &Ties::default());
    }
    Ok(())
}

/// Tells someone who has no seat any longer. The mail carries no key.
pub fn see_off(sitting: &mut Sitting, address: &Address, subject: &str, text: String) -> Result<()> {
    let paper = notice(sitting, subject, vec![Block::Text(text)])?;
    sitting.tray.send(envelope(sitting, address, Kind::Notice, &paper), &paper, None);
    Ok(())
}
