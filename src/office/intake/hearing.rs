//! The checks on a message whose game is known.

use anyhow::Result;

use super::proof::Proof;
use super::{Mail, Verdict, verdict};
use crate::engine::Seat;
use crate::letter::{Address, Authentication, Kind};
use crate::office::letters::{Call, Command, Request, take_passwords};
use crate::office::record::{Hold, LetterEntry, Reason};
use crate::office::tray::Cap;
use crate::office::{Paper, Sitting};
use crate::render::Block;
use crate::store::{EntryKind, InboxStatus, KeyRecord};

/// In characters of new text: twenty times a long turn's orders and press.
const LONGEST_TEXT: usize = 100_000;

type Check = fn(&mut Hearing) -> Result<Option<Verdict>>;

const CHECKS: [(&str, Check); 11] = [
    ("table talk", |hearing| hearing.table_talk()),
    ("unsubscribe", |hearing| hearing.unsubscribe()),
    ("too long", |hearing| hearing.too_long()),
    ("revision", |hearing| hearing.revision()),
    ("other address", |hearing| hearing.other_address()),
    ("newcomer", |hearing| hearing.newcomer()),
    ("step closed", |hearing| hearing.step_closed()),
    ("proof", |hearing| hearing.prove()),
    ("confirmation", |hearing| hearing.confirmation()),
    ("no proof", |hearing| hearing.no_proof()),
    ("too late", |hearing| hearing.too_late()),
];

pub struct Hearing<'a> {
    pub sitting: Sitting<'a>,
    pub mail: &'a Mail<'a>,
    pub from: &'a Address,
    /// The sender's, which may be the GM's. `None` for a stranger.
    pub seat: Option<Seat>,
    /// The message's keys for this game.
    pub keys: Vec<&'a KeyRecord>,
    /// What it says, with an attached file's orders if it has none of its own.
    pub lines: Vec<String>,
    pub request: Request,
    pub has_directives: bool,
    pub proof: Option<Proof>,
    pub remarks: Vec<String>,
    /// What was sent back, for the journal.
    pub answer: Option<Paper>,
}

impl<'a> Hearing<'a> {
    pub fn open(sitting: Sitting<'a>, mail: &'a Mail<'a>, from: &'a Address) -> Result<Self> {
        let keys = mail.keys.iter().filter(|(game, _)| *game == sitting.id).map(|(_, key)| key).collect();
        let holds_orders = |lines: &[String]| sitting.has_orders(&Request::parse(lines, sitting.table().ok()));
        let (chosen, mut lines) = (mail.letter.order_lines(holds_orders), mail.lines.clone());
        if chosen != mail.letter.lines {
            lines.splice(..0, take_passwords(chosen).0.into_iter().chain([String::new()]));
        }
        let (request, remarks) = (Request::default(), Vec::new());
        let mut hearing = Self {
            sitting,
            mail,
            from,
            seat: None,
            keys,
            lines,
            request,
            has_directives: false,
            proof: None,
            remarks,
            answer: None,
        };
        hearing.seat = hearing.role();
        (hearing.has_directives, hearing.request) = hearing.sitting.read_as(hearing.seat.as_ref(), &hearing.lines);
        Ok(hearing)
    }

    /// Gives the verdict, and the name of the check that gave it.
    pub fn hear(&mut self) -> Result<(&'static str, Verdict)> {
        for (name, check) in CHECKS {
            if let Some(verdict) = check(self)? {
                return self.minute(name, verdict);
            }
        }
        let (call, lines) = (self.call(), self.lines.clone());
        self.answer = self.sitting.act(&call, &lines)?;
        self.minute("sender", Verdict(InboxStatus::Accepted, self.proof.map_or("it only asks", Proof::as_str).into()))
    }

    /// Puts a player's or GM's message in the game's journal. Mail that may be forged goes in only within its cap.
    fn minute(&mut self, name: &'static str, Verdict(fate, why): Verdict) -> Result<(&'static str, Verdict)> {
        let noteworthy = self.answer.is_some() || self.proof.is_some() && self.sitting.has_orders(&self.request);
        if let Some(seat) = self.seat.clone().filter(|_| noteworthy && fate != InboxStatus::Waiting) {
            let entry = LetterEntry {
                from: self.from.clone(),
                seat,
                received: self.mail.arrival.received,
                lines: std::mem::take(&mut self.lines),
                fate,
                why: why.clone(),
                receipt: self.answer.take().map(|paper| (paper.subject, paper.markdown)),
            };
            self.sitting.journal(EntryKind::Letter, &entry, None)?;
            // It came before whatever it brought about.
            let journal = &mut self.sitting.tray.batch.journal;
            journal.rotate_right(1);
            if let [letter, next, ..] = &mut journal[..] {
                letter.step = letter.step.min(next.step.max(1));
            }
        }
        Ok((name, Verdict(fate, why)))
    }

    pub fn call(&self) -> Call {
        let key = self.keys.iter().find(|key| self.is_senders(key));
        let player = self.seat.as_ref().and_then(|seat| self.sitting.game.player(seat));
        Call {
            seat: self.seat.clone().unwrap_or_else(|| Seat::new("")),
            from: self.from.clone(),
            message: self.mail.letter.id.clone(),
            written: self.mail.written(),
            step: key.map(|key| key.step),
            superseded: key.zip(player).is_some_and(|(key, player)| key.sheets < player.sheets),
            reachable: self.live_key().is_some_and(|key| key.address == *self.from)
                || self.proof == Some(Proof::Server),
            sets_password: self.proof.is_some() && !self.mail.passwords.is_empty(),
            proven: self.proof.is_some(),
            remarks: self.remarks.clone(),
        }
    }

    pub fn says(&self, command: &Command) -> bool {
        self.request.commands.contains(command)
    }

    /// Whether it would change anything, and so needs proof.
    pub fn acts(&self) -> bool {
        let commands = self.request.commands.iter().any(|command| !command.only_asks() && *command != Command::Confirm);
        self.has_directives || commands || self.files()
    }

    pub fn files(&self) -> bool {
        !self.request.draft.check && self.sitting.has_orders(&self.request)
    }

    fn too_long(&mut self) -> Result<Option<Verdict>> {
        if self.lines.iter().map(|line| line.chars().count() + 1).sum::<usize>() <= LONGEST_TEXT {
            return Ok(None);
        }
        self.lines.clear();
        let why = format!("it has over {LONGEST_TEXT} characters of new text");
        if self.seat.is_some() {
            let text = format!("Nothing in your message was filed, because {why}. Send your orders in a shorter one.");
            let paper = self.sitting.notice("Not filed: your message is too long", vec![Block::Text(text)])?;
            self.answer = self.sitting.reply(&self.call(), Kind::Notice, paper, Cap::Unproven(self.from))?;
        }
        verdict(InboxStatus::Refused, why)
    }

    fn prove(&mut self) -> Result<Option<Verdict>> {
        self.revoke_shared_keys();
        self.proof = self.weigh_proof()?;
        let (own, named) = (&self.sitting.game.name, self.request.game.as_ref());
        if let Some(other) = named.filter(|name| !name.eq_ignore_ascii_case(own))
            && self.sitting.office().store.game_named(other)?.is_some()
        {
            self.remarks.push(format!(
                "You named the game {other}, but replied to mail from {own}, so this went to {own}. For {other}, \
                 reply to its own sheet."
            ));
        }
        Ok(None)
    }

    fn no_proof(&mut self) -> Result<Option<Verdict>> {
        let over = self.sitting.live_table().is_err() && self.request.commands.is_empty() && !self.has_directives;
        if self.proof.is_some() || !self.acts() || over {
            return Ok(None);
        }
        if self.mail.letter.authentication == Authentication::Fail {
            let remark = "It failed the mail server's check of who sent it. If that keeps happening, tell the GM.";
            self.remarks.push(remark.into());
        }
        let hold = self.hold_of(Reason::Unproven, self.from, self.lines.clone());
        self.hold_and_ask(hold, Cap::Unproven(self.from), "nothing shows that its sender wrote it")
    }

    pub fn hold_of(&self, reason: Reason, address: &Address, lines: Vec<String>) -> Hold {
        let urgent = self.files() && self.sitting.live_table().is_ok();
        let blank = self.sitting.blank_hold(reason, address, self.seat.as_ref());
        Hold { message: self.mail.id(), lines, written: self.mail.written(), urgent, ..blank }
    }

    /// Past the cap nothing more is held, so that forged mail cannot crowd out what the player has been asked about.
    pub fn hold_and_ask(&mut self, hold: Hold, cap: Cap, why: &str) -> Result<Option<Verdict>> {
        if !self.sitting.tray.spend(cap)? {
            return verdict(InboxStatus::Refused, format!("{why}, and the cap on requests to confirm is spent"));
        }
        let hold = self.sitting.hold(hold);
        let paper = self.sitting.confirmation_paper(&hold, &self.remarks)?;
        self.sitting.send_confirmation(&hold, Kind::Confirm, &paper, self.mail.letter.id.clone());
        self.answer = Some(paper);
        verdict(InboxStatus::Held, format!("{why}, so {} was asked to confirm", hold.address))
    }
}

impl Sitting<'_> {
    pub(super) fn read_as(&self, seat: Option<&Seat>, lines: &[String]) -> (bool, Request) {
        match seat {
            Some(seat) if seat.is_gm() => self.read_as_gms(lines),
            _ => (false, Request::parse(lines, self.table().ok())),
        }
    }

    /// Does all that a message says.
    pub(super) fn act(&mut self, call: &Call, lines: &[String]) -> Result<Option<Paper>> {
        let (has_directives, request) = self.read_as(Some(&call.seat), lines);
        let more = self.has_orders(&request) || !request.commands.is_empty();
        if call.seat.is_gm() && !has_directives && !more {
            return self.offer_help(call, &request);
        }
        // A GM's answers come first, since a directive may run the step that they are for.
        let served = if more || !has_directives { self.serve(call, &request)? } else { None };
        if has_directives { self.serve_gm(call, lines) } else { Ok(served) }
    }
}
