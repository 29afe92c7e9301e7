//! Carries out a player's message, and answers it.

use anyhow::Result;

use super::request::{Command, Request};
use super::{Call, REFUSED, or_refused};
use crate::engine::grammar::Reading;
use crate::engine::{Seat, Viewer};
use crate::games::Rulebook;
use crate::letter::{Address, Envelope, Kind};
use crate::office::desk::words_of;
use crate::office::record::{Phase, Reason};
use crate::office::seating::said;
use crate::office::sitting::Ties;
use crate::office::tray::Cap;
use crate::office::turn::Trigger;
use crate::office::{Paper, Sitting, demand, receipt, refusal};
use crate::render::{Block, Notice};

const MOST_ADDRESSES: usize = 5;

impl Sitting<'_> {
    fn reading(&self, request: &Request) -> Reading {
        match self.table() {
            Ok(table) => table.read(&request.draft.lines),
            Err(_) => self.rules.read(&request.draft.lines),
        }
    }

    /// Whether a request would do anything about the sender's orders.
    pub fn has_orders(&self, request: &Request) -> bool {
        request.draft.has_command() || self.reading(request).has_attempts()
    }

    /// For an answer that is no receipt: the lines that came to nothing.
    pub(super) fn unread(&self, request: &Request) -> Vec<Block> {
        match receipt::ignored(&self.reading(request).ignored) {
            lines if lines.is_empty() => Vec::new(),
            lines => vec![Block::Heading("Not read as orders or commands".into()), Block::Quote(lines.join("\n"))],
        }
    }

    /// Gives the answer that was sent, if one was.
    pub fn serve(&mut self, call: &Call, request: &Request) -> Result<Option<Paper>> {
        let mut answers = Vec::new();
        for command in &request.commands {
            answers.extend(self.carry_out(call, command).transpose().map(or_refused).transpose()?);
        }
        let remarks = call.remarks.iter().cloned().map(Block::Text);
        let notes: Vec<Block> = remarks.chain(answers.iter().flat_map(|answer| answer.blocks.clone())).collect();
        let problem = answers.iter().find(|answer| answer.subject == REFUSED);
        if self.has_orders(request) || request.commands.is_empty() && (call.remarks.is_empty() || !call.sets_password) {
            return self.take_orders(call, request, notes, problem.is_some());
        }
        if notes.is_empty() {
            return Ok(None);
        }
        let (name, notes) = (self.game.name.clone(), [notes, self.unread(request)].concat());
        let paper = self.notice(problem.or(answers.first()).map_or("Done", |answer| &answer.subject), notes)?;
        if !request.commands.is_empty() && request.commands.iter().all(Command::only_asks) {
            return self.reply(call, Kind::Notice, paper, Cap::Questions(&call.from));
        }
        self.reply(call, Kind::Receipt, paper, Cap::Acts(&name, &call.seat))
    }

    fn take_orders(&mut self, call: &Call, request: &Request, notes: Vec<Block>, amiss: bool) -> Result<Option<Paper>> {
        let (seat, draft, name) = (&call.seat, &request.draft, self.game.name.clone());
        if self.live_table().is_err() {
            let blocks = [vec![self.deadline_block(), Block::Text("No orders were filed.".into())], notes].concat();
            let why = if self.game.phase == Phase::Over { "the game is over" } else { "the game has not started" };
            let paper = self.notice(&format!("Not filed: {why}"), blocks)?;
            return self.reply(call, Kind::Notice, paper, Cap::Chatter(&call.from));
        }
        let weighed = self.weigh(seat, draft, call.written)?;
        if !draft.check && call.proven && self.has_orders(request) {
            self.file(seat, weighed.slip.clone(), draft, call.message.clone())?;
            self.welcome_back(seat);
        }
        let mut receipt = self.receipt(seat, draft, &weighed)?;
        let ran = weighed.accepted > 0 || draft.has_command();
        let at_once = ran && !draft.check && self.game.turn.early.is_some() && self.hangs_on(seat)?;
        let only_words = notes.iter().all(|note| matches!(note, Block::Text(_)));
        if at_once && only_words && !seat.is_gm() && !self.game.policy.review {
            let step = self.game.turn.number;
            self.run_for(call, &notes, &weighed.ignored)?;
            if self.game.turn.number > step {
                return Ok(None);
            }
            receipt.lead.push("It could not be run just now. The GM has been told.".into());
        }
        receipt.notes.splice(..0, notes);
        if amiss && weighed.faults.is_empty() {
            receipt.subject.push_str(", but see the problem below");
        }
        let cap = match (ran || !request.commands.is_empty(), weighed.faults.is_empty()) {
            (true, _) => Cap::Acts(&name, seat),
            (false, _) if weighed.overtaken.is_some() => Cap::Acts(&name, seat),
            (false, false) => Cap::Faults(&call.from),
            (false, true) => Cap::Chatter(&call.from),
        };
        let paper = self.receipt_paper(seat, &receipt)?;
        let sent = self.reply(call, Kind::Receipt, paper, cap)?;
        if at_once && self.game.is_ticking() {
            self.close_or_pause(None)?;
        }
        Ok(sent)
    }

    /// Runs the step for the one seat that it awaited. What a receipt would have said goes on the sheet.
    fn run_for(&mut self, call: &Call, notes: &[Block], ignored: &[String]) -> Result<()> {
        let texts =
            notes.iter().filter_map(|note| if let Block::Text(text) = note { Some(text.clone()) } else { None });
        let unread =
            (!ignored.is_empty()).then(|| format!("Not read as orders: {}", receipt::ignored(ignored).join(" / ")));
        self.game
            .player_mut(&call.seat)
            .into_iter()
            .for_each(|player| player.notes.extend(texts.clone().chain(unread.clone())));
        self.close_or_pause(Some(Trigger {
            seat: call.seat.clone(),
            from: call.from.clone(),
            message: call.message.clone(),
        }))
    }

    /// A player who writes again keeps their seat.
    fn welcome_back(&mut self, seat: &Seat) {
        self.game.player_mut(seat).into_iter().for_each(|player| (player.misses, player.bounced) = (0, false));
        self.lapse_holds("the seat's player came back", |hold| hold.reason == Reason::Offer(seat.clone()));
    }

    /// Gives what is to be said in the answer, or nothing if the command has had a mail of its own.
    fn carry_out(&mut self, call: &Call, command: &Command) -> Result<Option<Notice>> {
        let (seat, name) = (&call.seat, &self.game.name);
        Ok(Some(match command {
            Command::Help => self.help(seat),
            Command::Status if seat.is_gm() => {
                Notice { subject: "Status".into(), blocks: self.overview(Some(&call.from))? }
            }
            Command::Status => self.status(seat)?,
            Command::Rules(id) => return self.send_rules(call, id.as_deref()).map(|()| None),
            Command::Report(step) => return self.send_again(call, *step).map(|()| None),
            Command::Resign => return self.ask_to_resign(call).map(|()| None),
            Command::Confirm => said(
                "Nothing was confirmed",
                "'confirm' works only in a reply to the mail that asks for it, and only once. Reply 'status' to see \
                 what is on file.",
            ),
            Command::Join(_) | Command::Subscribe(_) => {
                let named = command.game().unwrap_or(name);
                demand!(
                    named.eq_ignore_ascii_case(name),
                    "You have not joined '{named}'. Check its name, and ask in a message of its own."
                );
                said("You are in already", format!("You are {seat} in {name}."))
            }
            Command::Unsubscribe(_) => {
                said("Not unsubscribed", "Players get every digest. To leave the game, reply 'resign'.")
            }
            Command::Away(typed) => said("Your absence", self.grant_absence(seat, typed)?),
            Command::AddAddress(typed) => self.add_address(seat, &typed.parse().map_err(refusal)?)?,
            Command::RemoveAddress(typed) => self.remove_address(call, &typed.parse().map_err(refusal)?)?,
            Command::Write { to, anonymous, text } => self.pass_on(call, to, *anonymous, &words_of(text)?)?,
        }))
    }

    fn status(&self, seat: &Seat) -> Result<Notice> {
        let mut blocks = vec![Block::Text(format!("You play {seat} in {}.", self.game.name)), self.deadline_block()];
        if let Ok(table) = self.table() {
            let (briefing, orders) = (table.outlook(&Viewer::of(seat)).briefing, self.game.turn.slip(seat).lines());
            blocks.extend([Block::Heading("Your position".into()), Block::List(briefing.position)]);
            if self.game.phase != Phase::Over {
                let on_file = if orders.is_empty() { Block::Text("Nothing.".into()) } else { Block::Copy(orders) };
                blocks.extend([
                    Block::Heading(format!("On file for {}", self.title())),
                    on_file,
                    Block::Text(briefing.wanted),
                ]);
            }
        }
        Ok(Notice { subject: "Where you stand".into(), blocks })
    }

    fn send_rules(&mut self, call: &Call, id: Option<&str>) -> Result<()> {
        let other = id.filter(|id| *id != self.game.rules).and_then(|id| Rulebook::built_in(id).ok()?.open().ok());
        let paper = Paper::manual(other.as_deref().unwrap_or(&*self.rules));
        let paper = Paper { subject: self.subject(&paper.subject), ..paper };
        self.reply(call, Kind::Notice, paper, Cap::Questions(&call.from)).map(drop)
    }

    fn send_again(&mut self, call: &Call, step: Option<u32>) -> Result<()> {
        let store = &self.office().store;
        let secret = call.seat.is_gm() && self.is_blind(Some(&call.from));
        let sheet = store.document(self.id, Some(&call.seat), step)?.filter(|_| !secret);
        let digest = store.document(self.id, None, step)?.filter(|_| step != Some(0));
        demand!(
            sheet.is_some() || digest.is_some(),
            "There is no such report yet. The last step run is {}.",
            self.last_step()
        );
        if !self.tray.spend(if call.proven { Cap::Questions(&call.from) } else { Cap::Unproven(&call.from) })? {
            return Ok(());
        }
        if let Some(digest) = digest {
            let (step, paper) = (Some(digest.step), Paper::from(digest));
            let envelope = self.envelope(&call.from, Kind::Digest, &paper);
            self.tray.send(Envelope { step, ..envelope }, &paper, step);
        }
        if let Some(sheet) = sheet {
            let kind = if sheet.step == 0 { Kind::Welcome } else { Kind::Sheet };
            let ties =
                Ties { answers: call.message.clone(), reports: (sheet.step > 0).then_some(sheet.step), hold: None };
            self.send(&call.from, Some(&call.seat), kind, &sheet.into(), ties);
        }
        Ok(())
    }

    fn ask_to_resign(&mut self, call: &Call) -> Result<()> {
        demand!(!call.seat.is_gm() && self.game.phase != Phase::Over, "There is nothing for you to resign from.");
        if self.tray.spend(Cap::Questions(&call.from))? {
            let hold = self.hold(self.blank_hold(Reason::Resignation, &call.from, Some(&call.seat)));
            self.ask_to_confirm(&hold, Kind::Confirm, call.message.clone())?;
        }
        Ok(())
    }

    fn add_address(&mut self, seat: &Seat, address: &Address) -> Result<Notice> {
        // Whose address it is must not be told to another player.
        let usable = self.vet(address).is_ok() && !self.gms().contains(address) && address.forum_name().is_none();
        let player = self.game.player_mut(seat).ok_or_else(|| refusal("Only a player can add an address."))?;
        demand!(!player.addresses.contains(address), "{address} is one of your addresses already.");
        demand!(usable, "{address} cannot be added. Ask the GM.");
        demand!(player.addresses.len() < MOST_ADDRESSES, "A seat can have {MOST_ADDRESSES} addresses.");
        player.addresses.push(address.clone());
        Ok(said(
            "Address added",
            format!("You can now write from {address} too. Your sheets still go to your first address."),
        ))
    }

    fn remove_address(&mut self, call: &Call, address: &Address) -> Result<Notice> {
        let player = self.game.player_mut(&call.seat).filter(|player| player.addresses.contains(address));
        let player = player.ok_or_else(|| refusal(format!("{address} is not one of your addresses.")))?;
        demand!(player.addresses.len() > 1, "That is your only address. Add another first.");
        if let [first, next, ..] = &player.addresses[..]
            && first == address
        {
            demand!(
                call.reachable && call.from == *next,
                "Your sheets would go to {next}. Write 'status' from there, and send this in reply to the answer."
            );
        }
        player.addresses.retain(|kept| kept != address);
        let first = player.addresses.first().cloned().unwrap_or_else(|| address.clone());
        if let Some(password) = self.game.passwords.remove(address) {
            self.game.passwords.insert(first.clone(), password);
        }
        Ok(said("Address removed", format!("{address} no longer counts as yours. Your sheets go to {first}.")))
    }
}
