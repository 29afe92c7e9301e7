//! Takes a message whose game is known: finds its sender, parses it, has the checks rule, and does as they say.

use anyhow::Result;

use super::checks::{self, Ruling};
use super::message::{LONGEST_TEXT, Message};
use super::sender::{self, PasswordUse, Proof, Sender};
use super::{Settled, answer, confirm, echo, facts, late, revision, settled, strangers, thread};
use crate::letter::{Address, Authentication, Nature, Topic};
use crate::office::caps::Cap;
use crate::office::clock::deadline;
use crate::office::outcome::{Gist, Outcome};
use crate::office::record::{Echo, LetterEntry, Reason};
use crate::office::request::{Command, Reply, Request, Written};
use crate::office::{Actor, Paper, Sitting, centre, hosting};
use crate::render::Block;
use crate::store::{Batch, EntryKind, InboxStatus};

pub struct Handling<'a> {
    pub sitting: Sitting<'a>,
    pub message: &'a Message<'a>,
    pub sender: Sender,
    pub request: Request,
    /// The name that it gave, if this is only the likeliest game.
    pub game_doubt: Option<String>,
    pub echo: Option<Echo>,
    /// What was sent back, for the journal.
    pub answer: Option<Paper>,
    /// Set once the centre has decided.
    pub gist: Gist,
}

pub fn handle(sitting: Sitting, message: &Message, from: &Address, game_doubt: Option<String>) -> Result<Batch> {
    let office = sitting.office();
    let rules = sitting.rules.clone();
    let is_to_someone = message.keys.first().is_some_and(|(_, key)| matches!(key.topic, Some(Topic::Letter { .. })));
    let opened =
        rules.intake().map(|intake| hosting::orders::open(intake, message.letter, LONGEST_TEXT, is_to_someone));
    let sealed = opened.as_ref().map(|opened| message.with_letter(office, &opened.letter)).transpose()?;
    let message = sealed.as_ref().unwrap_or(message);
    let mut handling = Handling::open(sitting, message, from, game_doubt)?;
    if let Some(opened) = opened.as_ref().filter(|_| handling.request.orders.reading.has_attempts()) {
        handling.request.unread.extend_from_slice(&opened.doubts);
    }
    let (sitting, check, settled) = handling.run()?;
    message.settle(office, sitting.into_batch()?, check, settled)
}

impl<'a> Handling<'a> {
    pub fn open(
        sitting: Sitting<'a>,
        message: &'a Message,
        from: &Address,
        game_doubt: Option<String>,
    ) -> Result<Self> {
        let sender = sender::identify(&sitting, message, from)?;
        let request = facts::request(&sitting, message, &sender)?;
        let echo = echo::of(&sitting, message, &sender, &request);
        Ok(Self { game_doubt, echo, ..Self::of(sitting, message, sender, request) })
    }

    pub fn of(sitting: Sitting<'a>, message: &'a Message, sender: Sender, request: Request) -> Self {
        Self { sitting, message, sender, request, game_doubt: None, echo: None, answer: None, gist: Gist::default() }
    }

    /// Gives the sitting back, with the name of the check that ruled and what became of the message.
    pub fn run(mut self) -> Result<(Sitting<'a>, &'static str, Settled)> {
        let (check, settled) = self.settle()?;
        Ok((self.sitting, check, settled))
    }

    pub fn settle(&mut self) -> Result<(&'static str, Settled)> {
        let (check, ruling) = checks::rule(&facts::gather(self));
        // A message that waits is taken again, and must then find all as it was.
        if ruling != Ruling::Wait {
            self.sitting.tray.batch.revoked_keys.append(&mut self.sender.exposed);
        }
        if !matches!(ruling, Ruling::Wait | Ruling::WaitAndTell) {
            echo::remember(&mut self.sitting, &self.sender.address, self.echo.take());
            self.take_password()?;
            thread::overhear(self)?;
        }
        let had_orders = self.sender.proof.is_some() && self.request.orders.any();
        let lines = self.request.lines.clone();
        let settled = self.follow(ruling)?;
        if settled.0 != InboxStatus::Waiting && (had_orders || self.answer.is_some()) {
            self.put_in_journal(lines, &settled)?;
        }
        Ok((check, settled))
    }

    fn follow(&mut self, ruling: Ruling) -> Result<Settled> {
        match ruling {
            Ruling::Drop(why) => settled(InboxStatus::Dropped, why),
            Ruling::Unsubscribe => self.unsubscribe(),
            Ruling::RefuseLength => self.refuse_length(),
            Ruling::Revise => revision::revise(self),
            Ruling::EndEcho => echo::end(self),
            Ruling::Wait => settled(InboxStatus::Waiting, "it came after the deadline, and waits for the step to run"),
            Ruling::WaitAndTell => self.wait_and_tell(),
            Ruling::Confirm => confirm::confirm(self),
            Ruling::Decline => confirm::decline(self),
            Ruling::Nudge => confirm::nudge(self),
            Ruling::AskOwner => confirm::ask_owner(self),
            Ruling::AskNewcomer => strangers::ask_newcomer(self),
            Ruling::AnswerStranger => strangers::answer_in_game(self),
            Ruling::HoldForProof => self.hold_for_proof(),
            Ruling::HoldForGame => {
                let reason = Reason::GameInDoubt(self.game_doubt.take().unwrap_or_default());
                confirm::hold(self, reason, "it may be for another game")
            }
            Ruling::HoldAsLate => late::hold(self),
            Ruling::Serve => self.serve_as_written(),
        }
    }

    fn take_password(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.sender.password, PasswordUse::Nothing) {
            PasswordUse::Nothing => {}
            PasswordUse::Sets(password) => {
                self.request
                    .commands
                    .push(Written { text: "password".into(), meaning: Command::SetPassword(password) });
            }
            PasswordUse::Wrong => {
                let own = self.sender.actor.addresses(&self.sitting.game);
                Cap::Guesses(own.first().unwrap_or(&self.sender.address)).spend(&mut self.sitting.tray)?;
                let remark = "The password in it was not accepted. To set one, send it in a reply to this message.";
                self.sender.remarks.push(remark.into());
            }
        }
        Ok(())
    }

    fn serve_as_written(&mut self) -> Result<Settled> {
        let mut request = std::mem::take(&mut self.request);
        if request.reply == Some(Reply::Yes) {
            request.commands.insert(0, Written { text: "yes".into(), meaning: Command::Confirm });
        }
        let remarks = &mut self.sender.remarks;
        if let Some(other) = &self.sender.elsewhere {
            remarks.push(format!("This answers a mail from {other}, which is not your address in this game."));
        }
        if let Some(named) = &self.game_doubt {
            remarks.push(format!("You named the game '{named}'. This is about {}.", self.sitting.game.name));
        }
        if let Some(missed) = late::missed_by(&self.sitting, &self.sender, &request) {
            self.sender.remarks.push(format!("Your message came too late for {missed}."));
        }
        self.serve(&request, self.sender.proof.map_or("it only asks", Proof::as_str))
    }

    /// Has the centre decide, and answers.
    pub fn serve(&mut self, request: &Request, why: &str) -> Result<Settled> {
        let outcome = centre::decide(&mut self.sitting, &self.sender.actor, request)?;
        self.deliver(&outcome, why)
    }

    pub fn deliver(&mut self, outcome: &Outcome, why: &str) -> Result<Settled> {
        answer::deliver(self, outcome)?;
        self.gist = outcome.gist();
        let is_newcomer = matches!(self.sender.actor, Actor::Stranger(_));
        match &outcome.suggestion {
            Some(hold) if hold.message.is_some() => {
                settled(InboxStatus::Held, "a letter in it waits for its sender's yes")
            }
            _ if is_newcomer && outcome.is_refused() => settled(InboxStatus::Refused, why),
            _ => settled(InboxStatus::Accepted, why),
        }
    }

    fn unsubscribe(&mut self) -> Result<Settled> {
        let mut request = Request { origin: self.request.origin.clone(), ..Request::default() };
        request.commands.push(Written { text: "unsubscribe".into(), meaning: Command::Unsubscribe(None) });
        let outcome = centre::decide(&mut self.sitting, &self.sender.actor, &request)?;
        if self.message.letter.nature == Nature::Message {
            answer::deliver(self, &outcome)?;
        }
        settled(InboxStatus::Accepted, "its sender was unsubscribed")
    }

    fn refuse_length(&mut self) -> Result<Settled> {
        let why = format!("it has over {LONGEST_TEXT} characters of new text");
        if !matches!(self.sender.actor, Actor::Stranger(_)) {
            let text = format!("Nothing in your message was filed, because {why}. Send your orders in a shorter one.");
            answer::notice(self, "Not filed: your message is too long", vec![Block::Text(text)])?;
        }
        settled(InboxStatus::Refused, why)
    }

    fn wait_and_tell(&mut self) -> Result<Settled> {
        let text = "Nothing has been filed. Your message is kept, and you will get its receipt when the game goes on.";
        let blocks = vec![deadline::block(&self.sitting), Block::Text(text.into())];
        answer::notice(self, &format!("Not filed yet: {} is closed", self.sitting.title()), blocks)?;
        let is_running = self.sitting.game.turn.frozen.is_some();
        settled(InboxStatus::Waiting, if is_running { "the step is running" } else { "the step is with the GM" })
    }

    fn hold_for_proof(&mut self) -> Result<Settled> {
        if let Some(other) = self.sender.elsewhere.clone() {
            return confirm::hold(self, Reason::Elsewhere(other), "it has a seat's key, but is from another address");
        }
        let has_failed = self.message.letter.authentication == Authentication::Fail;
        let reason = if has_failed { Reason::FailedCheck } else { Reason::Unproven };
        confirm::hold(self, reason, "nothing shows that its sender wrote it")
    }

    /// Mail that may be forged goes in only if it was answered, and so within its cap.
    fn put_in_journal(&mut self, lines: Vec<String>, Settled(fate, why): &Settled) -> Result<()> {
        let Some(seat) = self.sender.actor.seat() else { return Ok(()) };
        let entry = LetterEntry {
            from: self.message.letter.from.clone().unwrap_or_else(|| self.sender.address.clone()),
            seat,
            received: self.message.arrival.received,
            lines: hosting::orders::unsealed(&self.sitting, lines),
            fate: *fate,
            why: why.clone(),
            receipt: self.answer.take().map(|paper| (paper.subject, paper.markdown)),
            is_secret: self.sitting.table().is_ok_and(|table| table.actors().is_some() || !table.channels().is_empty()),
        };
        self.sitting.journal(EntryKind::Letter, &entry, None)?;
        // It came before whatever it brought about.
        let journal = &mut self.sitting.tray.batch.journal;
        journal.rotate_right(1);
        if let [letter, next, ..] = &mut journal[..] {
            letter.step = letter.step.min(next.step.max(1));
        }
        Ok(())
    }
}
