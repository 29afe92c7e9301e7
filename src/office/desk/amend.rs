//! The GM changes orders, facts, the policy or the rules.

use anyhow::Result;

use crate::engine::facts::{self, Change};
use crate::engine::{Table, Viewer, words};
use crate::games::Rulebook;
use crate::letter::{Address, Kind};
use crate::office::letters::Request;
use crate::office::record::{Alteration, Intervention, Phase};
use crate::office::sitting::Ties;
use crate::office::{Paper, Sitting, demand, refusal};
use crate::render::Block;
use crate::store::EntryKind;

impl Sitting<'_> {
    /// Files orders for a seat, which is told, and gives the receipt.
    pub(super) fn file_for(&mut self, seat: &str, lines: &[String], gm: Option<&Address>) -> Result<Paper> {
        let seat = self.seat_named(seat)?;
        let request = Request::parse(lines, Some(self.live_table()?));
        let draft = &request.draft;
        demand!(!draft.check || !self.is_blind(gm), "The game is blind, and a check would show the seat's secrets.");
        let weighed =
            self.weigh(&seat, draft, self.now().max(self.game.turn.slip(&seat).written.unwrap_or_default()))?;
        let changed = !draft.check && (weighed.accepted > 0 || draft.has_command());
        if changed {
            self.file(&seat, weighed.slip.clone(), draft, None)?;
            let what = format!("Filed for {seat}: {}", weighed.slip.lines().join("; "));
            self.journal(
                EntryKind::Intervention,
                &Intervention { by: gm.cloned(), what, secret: true, change: None },
                None,
            )?;
        }
        let mut receipt = self.receipt(&seat, draft, &weighed)?;
        if !request.commands.is_empty() {
            receipt.notes.push(Block::Text("Only orders were taken. Other commands work only by mail.".into()));
        }
        let paper = self.receipt_paper(&seat, &receipt)?;
        if changed && !seat.is_gm() {
            self.game.bulletin.note(format!("The GM filed orders for {seat}."));
            receipt.lead = vec!["The GM has filed orders for you. If that is a surprise, reply 'gm' and ask.".into()];
            let told = self.receipt_paper(&seat, &receipt)?;
            self.send_to_seat(&seat, Kind::Receipt, &told, &Ties::default());
        }
        if self.is_blind(gm) && !self.is_gms_own(&seat) {
            let text = format!("The game is blind, so the receipt goes to {seat} alone.");
            return self.notice("Done", vec![Block::Text(text)]);
        }
        Ok(paper)
    }

    pub(super) fn set_fact(&mut self, fact: &str, value: &str, gm: Option<&Address>) -> Result<Vec<Block>> {
        let mut table = self.live_table()?.fork();
        let known = table.facts(if self.is_blind(gm) { &Viewer::Public } else { &Viewer::Gm });
        let change = Change::typed(&known, fact, value).map_err(refusal)?;
        let was = facts::get(&known, &change.path).map(facts::plain).unwrap_or_default();
        table.set(std::slice::from_ref(&change)).map_err(refusal)?;
        let news = format!("set {} to {} (it was {was}).", change.path, facts::plain(&change.value));
        let (before, path) = (self.table()?.fork(), &change.path);
        let sees = |viewer: Viewer| [&before, &table].iter().all(|it| facts::get(&it.facts(&viewer), path).is_some());
        if sees(Viewer::Public) {
            self.game.bulletin.note(format!("The GM {news}"));
        } else {
            self.game.bulletin.note("The GM set a fact that is not public.");
            let privy = self.game.players.iter_mut().filter(|player| sees(Viewer::of(&player.seat)));
            privy.for_each(|player| player.notes.push(format!("The GM {news}")));
        }
        self.alter(table, Alteration::Set(change), words::capitalised(&news), gm)
    }

    /// Puts a changed table in play, on the record, and checks the orders on file against it.
    pub(super) fn alter(
        &mut self,
        table: Box<dyn Table>,
        change: Alteration,
        what: String,
        gm: Option<&Address>,
    ) -> Result<Vec<Block>> {
        let state = self.lay(table)?;
        let secret = matches!(change, Alteration::Set(_));
        let entry = Intervention { by: gm.cloned(), what: what.clone(), secret, change: Some(change) };
        self.journal(EntryKind::Intervention, &entry, Some(state))?;
        let mut done = vec![Block::Text(what)];
        if self.table()?.winners().is_some() {
            self.conclude()?;
            done.push(Block::Text("That ended the game. The last digest is in the outbox.".into()));
            return Ok(done);
        }
        for (seat, struck) in self.check_again()? {
            let lines = struck.iter().map(|order| format!("{}: {}", order.line, order.note)).collect::<Vec<_>>();
            if !self.is_blind(gm) {
                done.extend([Block::Text(format!("No longer on file for {seat}:")), Block::List(lines.clone())]);
            }
            if self.game.turn.is_open() {
                let lead = "The GM has changed the game, and these orders of yours can no longer be accepted:";
                let rest = "Any others still stand. To replace these, reply 'add' with new orders below it.";
                let blocks =
                    vec![Block::Text(lead.into()), Block::List(lines), Block::Text(rest.into()), self.deadline_block()];
                let subject = format!("Problem: {} dropped", words::count(struck.len(), "order"));
                self.tell(&seat, Kind::Notice, &subject, blocks)?;
            }
        }
        self.reconsider_early()?;
        Ok(done)
    }

    pub(super) fn change_policy(&mut self, wishes: &[(String, String)], gm: Option<&Address>) -> Result<Vec<Block>> {
        let mut policy = self.game.policy.clone();
        let keys: Vec<String> =
            wishes.iter().map(|(key, value)| policy.set(key, value)).collect::<Result<_, _>>().map_err(refusal)?;
        let before = std::mem::replace(&mut self.game.policy, policy);
        let mut done = Vec::new();
        for (key, value, _) in
            self.game.policy.describe().into_iter().filter(|(key, ..)| keys.iter().any(|it| it == key))
        {
            self.record(gm, format!("Set the policy {key} to {value}."))?;
            if self.game.phase != Phase::Forming && !["lists", "join", "seats", "autostart"].contains(&key) {
                self.game.bulletin.note(format!("The GM set the policy '{key}' to {value}."));
            }
            done.push(Block::Text(format!("{key} is now {value}.")));
        }
        if self.live_table().is_ok() {
            self.game.turn.reminded = self.now();
            self.schedule_digest();
            self.reconsider_early()?;
            if (&before.schedule, before.timezone) != (&self.game.policy.schedule, self.game.policy.timezone) {
                done.extend([Block::Text("It applies from the next step on.".into()), self.deadline_block()]);
            }
        }
        Ok(done)
    }

    pub(super) fn change_rules(&mut self, rulebook: &Rulebook, gm: Option<&Address>) -> Result<Vec<Block>> {
        let (name, id) = (&self.game.name, &self.game.rules);
        demand!(self.game.phase != Phase::Over, "{name} is over.");
        demand!(rulebook.id == *id, "{name} plays {id}, but these are the rules of {}.", rulebook.id);
        demand!(rulebook.hash() != self.game.rulebook, "{name} has these very rules already.");
        let rules = rulebook.open().map_err(refusal)?;
        let unfit = |why| refusal(format!("The new rules do not fit the game as it stands. {why}"));
        rules.admit(&self.game.entrants()).map_err(unfit)?;
        let reload = |old: &dyn Table| {
            let mut table = rules.clone().load(&old.save()?)?;
            table.set(&[]).map(|()| table)
        };
        let table = self.table().ok().map(reload).transpose().map_err(unfit)?;
        (self.rules, self.game.rulebook) = (rules, rulebook.hash());
        self.tray.batch.rulebooks.push(rulebook.clone());
        let what = "Updated the rules.".to_owned();
        let Some(table) = table else {
            self.record(gm, &what)?;
            return Ok(vec![Block::Text(what)]);
        };
        self.game.bulletin.note("The GM updated the rules. Write 'rules' for the new ones.");
        self.alter(table, Alteration::Rules(rulebook.hash()), what, gm)
    }
}
