//! Holding a message until someone replies `confirm`, and acting on it when they do.

use anyhow::Result;
use chrono::TimeDelta;

use super::hearing::Hearing;
use super::{Verdict, verdict};
use crate::engine::Seat;
use crate::letter::{Address, Kind, MessageId};
use crate::office::letters::{Call, Command, Request};
use crate::office::orders::Draft;
use crate::office::record::{Hold, Reason};
use crate::office::sitting::Ties;
use crate::office::tray::Cap;
use crate::office::{Paper, Sitting};
use crate::render::Block;
use crate::store::{InboxStatus, KeyRecord, Settlement};

const LONGEST_HOLD: TimeDelta = TimeDelta::days(30);
const MOST_FOR_A_SEAT: usize = 12;
const MOST_FOR_NEWCOMERS: usize = 200;

impl Sitting<'_> {
    pub fn blank_hold(&self, reason: Reason, address: &Address, seat: Option<&Seat>) -> Hold {
        Hold {
            number: 0,
            reason,
            address: address.clone(),
            seat: seat.cloned(),
            message: None,
            lines: Vec::new(),
            written: self.now(),
            since: self.now(),
            urgent: false,
            reminded: false,
            overtaken: false,
        }
    }

    /// Numbers a hold and keeps it, making room if need be.
    pub fn hold(&mut self, hold: Hold) -> Hold {
        let (stale, most) =
            (self.now() - LONGEST_HOLD, if hold.seat.is_some() { MOST_FOR_A_SEAT } else { MOST_FOR_NEWCOMERS });
        let crowding = self.game.holds.iter().rev().filter(|other| other.seat == hold.seat).nth(most - 1);
        let crowding = crowding.map(|other| other.number);
        self.lapse_holds("it was never confirmed", |other| other.since < stale || Some(other.number) == crowding);
        self.game.held += 1;
        let hold = Hold { number: self.game.held, ..hold };
        self.game.holds.push(hold.clone());
        hold
    }

    pub fn lapse_holds(&mut self, why: &str, lapses: impl Fn(&Hold) -> bool) {
        self.release_holds(InboxStatus::Dropped, why, lapses);
    }

    fn release_holds(&mut self, fate: InboxStatus, why: &str, released: impl Fn(&Hold) -> bool) {
        let messages = self.game.holds.extract_if(.., |hold| released(hold)).filter_map(|hold| hold.message);
        let settlement = |id| Settlement { id, fate, why: format!("held: {why}"), sender: None, erase: false };
        self.tray.batch.released.extend(messages.map(settlement));
    }

    /// A step that awaited this seat has run. Says whether held orders would have counted in it.
    pub fn overtake_holds(&mut self, seat: &Seat) -> bool {
        let is_seats = |hold: &Hold| hold.urgent && hold.seat.as_ref() == Some(seat);
        let unconfirmed = self.game.holds.iter().any(|hold| is_seats(hold) && self.game.is_pending(hold));
        self.lapse_holds("it was never confirmed", |hold| is_seats(hold) && hold.overtaken);
        self.game.holds.iter_mut().filter(|hold| is_seats(hold)).for_each(|hold| hold.overtaken = true);
        unconfirmed
    }

    pub fn ask_to_confirm(&mut self, hold: &Hold, kind: Kind, answers: Option<MessageId>) -> Result<()> {
        let mut paper = self.confirmation_paper(hold, &[])?;
        if kind == Kind::Reminder {
            paper.subject = self.subject("Reminder: your orders are not filed yet. Reply confirm");
        }
        self.send_confirmation(hold, kind, &paper, answers);
        Ok(())
    }

    pub(super) fn send_confirmation(&mut self, hold: &Hold, kind: Kind, paper: &Paper, answers: Option<MessageId>) {
        self.send(
            &hold.address,
            hold.seat.as_ref(),
            kind,
            paper,
            Ties { answers, hold: Some(hold.number), reports: None },
        );
    }

    pub(super) fn confirmation_paper(&mut self, hold: &Hold, remarks: &[String]) -> Result<Paper> {
        let (subject, mut lead) = self.question(hold);
        lead.extend_from_slice(remarks);
        let (has_directives, request) = self.read_as(hold.seat.as_ref(), &hold.lines);
        let besides = has_directives || request.commands.iter().any(|command| !command.only_asks());
        let written = [Block::Text("The message says:".into()), Block::Quote(hold.lines.join("\n").trim().into())];
        let written = if besides && hold.seat.is_some() { written.to_vec() } else { Vec::new() };
        let Some(seat) = hold.seat.as_ref().filter(|_| hold.urgent && self.live_table().is_ok()) else {
            return self.notice(&subject, lead.into_iter().map(Block::Text).chain(written).collect());
        };
        let draft = Draft { check: true, ..request.draft };
        let mut receipt = self.receipt(seat, &draft, &self.weigh(seat, &draft, hold.written)?)?;
        (receipt.subject, receipt.lead) = (self.subject(subject), lead);
        receipt.notes.extend(written);
        self.receipt_paper(seat, &receipt)
    }

    /// The subject, and the opening sentences. A newcomer's own text is never repeated.
    fn question(&self, hold: &Hold) -> (String, Vec<String>) {
        let (name, title) = (&self.game.name, self.title());
        let waiting = if hold.urgent { "Not filed yet: reply confirm" } else { "Not done yet: reply confirm" };
        let ask = |what: &str| format!("Reply with the one word 'confirm' {what}. Otherwise, ignore this message.");
        match &hold.reason {
            Reason::Unproven => {
                let why = "A message came from your address, but it was not a reply to a recent private mail from the \
                           game, so anyone could have sent it. Nothing has been filed or done yet.";
                (waiting.into(), vec![why.into(), ask("if it is yours")])
            }
            Reason::Elsewhere(other) => {
                let why = format!(
                    "A reply to your mail came from {other}, which is not your address in this game. Nothing has been filed or done yet."
                );
                let add = format!("To write from there in future, also send this line: 'address add {other}'");
                (waiting.into(), vec![why, ask("from this address if it is yours"), add])
            }
            Reason::Late(missed) => (
                format!("Not filed yet: too late for {missed}"),
                vec![format!("Too late for {missed}. Reply confirm to use them in {title}, or send new orders.")],
            ),
            Reason::Resignation => (
                "Reply confirm to resign".into(),
                vec![format!("You have asked to leave {name}. That cannot be taken back."), ask("to resign")],
            ),
            Reason::Newcomer => {
                let joins = Request::parse(&hold.lines, None).commands.iter().any(|it| matches!(it, Command::Join(_)));
                let wish = if joins { "join" } else { "get the digest of" };
                let why =
                    format!("Someone asked for this address to {wish} {name}, a game of {}.", self.rules.about().title);
                (format!("Reply confirm to {wish} the game"), vec![why, ask("if that was you")])
            }
            Reason::Offer(seat) => (
                "A seat is free: reply confirm to take it".into(),
                vec![
                    format!("The seat {seat} in {name} needs a player. It goes to whoever answers first."),
                    ask("to take it"),
                ],
            ),
        }
    }
}

impl Hearing<'_> {
    /// The hold that the message's nearest key asks about. A post has no key, and answers the last question put.
    pub fn asked_hold(&self) -> Option<&Hold> {
        if self.is_post() {
            return self.sitting.game.holds.iter().rfind(|hold| hold.address == *self.from);
        }
        let number = self.keys.first()?.hold?;
        self.sitting.game.holds.iter().find(|hold| hold.number == number)
    }

    /// The hold that this message confirms, which is then no longer held.
    pub fn take_confirmed(&mut self) -> Option<Hold> {
        let asking = self.keys.first().and_then(|key| key.hold);
        let proven = self.is_post() || self.live_key().is_some_and(|key| key.hold == asking);
        let hold = self.asked_hold().filter(|_| proven && self.says(&Command::Confirm))?.clone();
        self.sitting.release_holds(InboxStatus::Accepted, "it was confirmed", |other| other.number == hold.number);
        Some(hold)
    }

    pub fn confirmation(&mut self) -> Result<Option<Verdict>> {
        let Some(hold) = self.take_confirmed() else { return Ok(None) };
        let call = self.call();
        if hold.reason == Reason::Resignation {
            self.sitting.resign(&call.seat)?;
            self.sitting.see_off(
                self.from,
                "You have resigned",
                "Thank you for playing. You will get no more mail from this game.".into(),
            )?;
            return verdict(InboxStatus::Accepted, "its sender resigned");
        }
        if hold.urgent
            && let Some(missed) = self.sitting.missed(&call, None)?
        {
            let again =
                Hold { reason: Reason::Late(missed), message: self.mail.id(), since: self.sitting.now(), ..hold };
            let name = self.sitting.game.name.clone();
            let (again, cap) = (Hold { overtaken: false, reminded: false, ..again }, Cap::Acts(&name, &call.seat));
            return self.hold_and_ask(again, cap, "it came too late for the step that it was for");
        }
        // To confirm late orders is to send them now.
        let written = if matches!(hold.reason, Reason::Late(_)) { call.written } else { hold.written };
        let step = self.sitting.game.turn.number;
        self.answer = self.sitting.act(&Call { written, ..call.clone() }, &hold.lines)?;
        self.request.commands.retain(|command| *command != Command::Confirm);
        if (self.acts() || !self.request.commands.is_empty()) && self.sitting.game.turn.number == step {
            self.sitting.serve(&Call { remarks: Vec::new(), ..call }, &self.request)?;
        }
        verdict(InboxStatus::Accepted, "it confirmed a held message")
    }

    /// A seat's key from an address that is nobody's, such as a phone's second account.
    pub fn other_address(&mut self) -> Result<Option<Verdict>> {
        let game = &self.sitting.game;
        let owned = |key: &&&KeyRecord| match &key.seat {
            Some(seat) if seat.is_gm() => self.sitting.gms().contains(&key.address),
            seat => seat.is_some() && game.seat_of(&key.address) == seat.as_ref(),
        };
        let newcomer = self.request.commands.iter().any(|command| command.game().is_some());
        let Some(key) = self.keys.first().filter(|_| self.seat.is_none() && !newcomer).filter(owned).copied() else {
            return Ok(None);
        };
        if key.revoked {
            return verdict(InboxStatus::Dropped, "it is from a stranger, with a key that was revoked");
        }
        self.revoke_shared_keys();
        self.seat = key.seat.clone();
        (self.has_directives, self.request) = self.sitting.read_as(self.seat.as_ref(), &self.lines);
        let (reason, cap) = (Reason::Elsewhere(self.from.clone()), Cap::Unproven(&key.address));
        if let Some(hold) = self.asked_hold().filter(|_| self.says(&Command::Confirm)).cloned() {
            if self.sitting.tray.spend(cap)? {
                self.sitting.ask_to_confirm(&Hold { reason, ..hold }, Kind::Confirm, None)?;
            }
            return verdict(InboxStatus::Refused, "only the seat's own address can confirm, so it was asked again");
        }
        if !self.acts() {
            self.seat = None;
            return Ok(None);
        }
        let hold = self.hold_of(reason, &key.address, self.lines.clone());
        self.hold_and_ask(hold, cap, "it has a seat's key, but is from another address")
    }
}
