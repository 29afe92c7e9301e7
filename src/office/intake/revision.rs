//! Edits and deletions. What is on file becomes what the seat's messages would have led to, had they read so at first.

use anyhow::Result;
use chrono::SubsecRound;

use super::hearing::Hearing;
use super::proof::Proof;
use super::{Verdict, verdict};
use crate::engine::{Seat, words};
use crate::letter::Kind;
use crate::letter::forum::{Change, Post};
use crate::office::letters::{Call, Command};
use crate::office::orders::{Draft, Weighed, without};
use crate::office::record::Slip;
use crate::office::tray::Cap;
use crate::office::{Paper, Sitting};
use crate::render::Block;
use crate::store::InboxStatus;

impl Hearing<'_> {
    pub fn revision(&mut self) -> Result<Option<Verdict>> {
        let Some(post) = self.mail.post.filter(|post| post.change != Change::New) else { return Ok(None) };
        let signs_up = self.request.commands.iter().any(|command| matches!(command, Command::Join(_)));
        let Some(seat) = self.seat.clone().filter(|_| self.sitting.live_table().is_ok()) else {
            let mends_sign_up = self.seat.is_none() && signs_up && post.change == Change::Edited;
            return if mends_sign_up { Ok(None) } else { verdict(InboxStatus::Dropped, "it bears on no orders") };
        };
        self.proof = Some(Proof::Post);
        let turn = &self.sitting.game.turn;
        let filed = turn.slip(&seat).drafts.iter().position(|(message, _)| *message == self.mail.letter.id);
        if filed.is_none() && !self.files() {
            return verdict(InboxStatus::Dropped, "it bears on no orders of the open step");
        }
        if post.change == Change::Altered {
            return self.disregard("someone else has edited your post");
        }
        if filed.is_none() && post.written.trunc_subsecs(0) <= turn.opened {
            return self.disregard(&format!("the post that you edited is from before {}", self.sitting.title()));
        }
        let late = self.sitting.game.is_ticking() && turn.closes().is_some_and(|at| self.mail.arrival.received > at);
        if late || !turn.is_open() {
            return verdict(InboxStatus::Waiting, "the step had closed, so it counts only if the deadline moves");
        }
        // Its commands were carried out when it was new, and press must not go twice.
        if !std::mem::take(&mut self.request.commands).is_empty() {
            self.remarks.push("In an edited post only the orders are read. Put anything else in a new one.".into());
        }
        let (call, draft) = (self.call(), self.files().then(|| self.request.draft.clone()));
        self.answer = match filed {
            Some(at) => self.sitting.revise(&call, post, at, draft)?,
            None => self.sitting.serve(&call, &self.request)?,
        };
        verdict(InboxStatus::Accepted, if post.change == Change::Deleted { "it was deleted" } else { "it was edited" })
    }

    fn disregard(&mut self, why: &str) -> Result<Option<Verdict>> {
        let text = format!("Nothing on file has changed, because {why}. To send orders, write a new post or message.");
        let paper = self.sitting.notice("Not filed: the edit was not read", vec![Block::Text(text)])?;
        self.answer = self.sitting.reply(&self.call(), Kind::Notice, paper, Cap::Faults(self.from))?;
        verdict(InboxStatus::Refused, "the edit is not its author's, or is to an earlier step's post")
    }
}

impl Sitting<'_> {
    /// Puts another draft, or none, in the place of one that was filed, and sends the receipt.
    fn revise(&mut self, call: &Call, post: &Post, at: usize, draft: Option<Draft>) -> Result<Option<Paper>> {
        let (seat, draft) = (&call.seat, draft.unwrap_or_default());
        let earlier = self.game.turn.slip(seat);
        let mut drafts = earlier.drafts.clone();
        drafts.splice(at..=at, [(call.message.clone(), draft.clone())]);
        let followed = drafts.iter().skip(at + 1).any(|(_, later)| *later != Draft::default());
        self.game.turn.slips.remove(seat);
        self.replay(seat, drafts.iter().take(at).map(|(_, draft)| draft), call)?;
        let own = self.weigh(seat, &draft, call.written)?;
        self.replay(seat, drafts.iter().skip(at).map(|(_, draft)| draft), call)?;
        let slip = Slip { drafts, written: earlier.written, ..self.game.turn.slip(seat) };
        self.put_on_file(seat, slip.clone())?;

        let weighed = Weighed { dropped: without(earlier.lines(), &slip.lines()), slip, ..own };
        let mut receipt = self.receipt(seat, &draft, &weighed)?;
        let (deed, lead) = match post.change {
            Change::Deleted => ("deleted", "Your post was deleted, so its orders are withdrawn."),
            _ => ("edited", "You edited your post, so its orders were read afresh."),
        };
        if weighed.faults.is_empty() {
            let on_file = words::count(weighed.slip.orders.len(), "order");
            receipt.subject = self.subject(format!("Post {deed}: {on_file} on file for {}", self.title()));
        }
        let later = followed.then(|| "What you sent after that post still counts after it.".into());
        receipt.lead = [lead.into()].into_iter().chain(later).chain(call.remarks.clone()).collect();
        let (paper, name) = (self.receipt_paper(seat, &receipt)?, self.game.name.clone());
        self.reply(call, Kind::Receipt, paper, Cap::Acts(&name, seat))
    }

    fn replay<'d>(&mut self, seat: &Seat, drafts: impl Iterator<Item = &'d Draft>, call: &Call) -> Result<()> {
        for draft in drafts {
            let slip = self.weigh(seat, draft, call.written)?.slip;
            self.game.turn.slips.insert(seat.clone(), slip);
        }
        Ok(())
    }
}
