//! Seats whose posts the GM copies in from a forum, and whose mail the GM copies back.

use anyhow::Result;

use super::hearing::Hearing;
use super::{Mail, Source};
use crate::engine::Seat;
use crate::letter::{Address, Incoming, Kind, MessageId};
use crate::office::record::Stage;
use crate::office::{Office, Paper, Sitting, demand, refusal};
use crate::render::Block;
use crate::store::{Arrival, GameId, OutboxId, Time};

/// All that is to be pasted back.
pub struct Bundle {
    pub digest: Option<Paper>,
    /// Each pasted seat, with its forum name and its papers, oldest first.
    pub seats: Vec<(Seat, Address, Vec<Paper>)>,
    /// Those of the papers that were waiting in the outbox.
    pub queued: Vec<OutboxId>,
}

impl Office {
    /// The seat that a pasted post stands under: its own name, or its player's on the forum.
    pub fn author(&self, game: GameId, name: &str) -> Result<Seat> {
        let sitting = self.look(game)?;
        let member = format!("forum:{}", name.trim_start_matches("forum:")).parse().ok();
        let seat = sitting.player_named(name).map(|player| player.seat.clone());
        let seat = seat.or_else(|why| member.and_then(|member| sitting.game.seat_of(&member).cloned()).ok_or(why))?;
        demand!(sitting.game.is_manned(&seat), "Nobody plays {seat} just now.");
        Ok(seat)
    }

    /// Takes a post as its seat's own, on the GM's word, and gives the answers.
    pub fn paste(&self, game: GameId, seat: &Seat, lines: &[String], now: Time) -> Result<Vec<Paper>> {
        self.transact(now, || {
            let mut sitting = Sitting::open(self, game, now)?;
            let from = sitting.readers(seat).pop().ok_or_else(|| refusal(format!("Nobody plays {seat} just now.")))?;
            demand!(
                !sitting.game.turn.dice_seen(),
                "{} is closed to players. Use `turnpost orders set`.",
                sitting.title()
            );
            sitting.tray.uncapped = true;
            let id = Some(MessageId::plain(sitting.tray.domain()));
            let letter = Incoming { from: Some(from.clone()), id, lines: lines.into(), ..Incoming::default() };
            let mail = Mail::new(self, Source::Paste, Arrival { received: sitting.now(), junk: false }, &letter)?;
            let mut hearing = Hearing::open(sitting, &mail, &from)?;
            hearing.hear()?;
            let answers = hearing.sitting.hand_back(&from, &letter)?;
            Ok((hearing.sitting.rise()?, answers))
        })
    }

    /// The digest and the pasted seats' sheets for a step, or else the latest, with whatever else waits for them.
    pub fn bundle(&self, game: GameId, step: Option<u32>) -> Result<Bundle> {
        let sitting = self.look(game)?;
        sitting.table()?;
        let digest = self.store.document(game, None, step)?.filter(|_| step != Some(0)).map(Paper::from);
        let mut bundle = Bundle { digest, seats: Vec::new(), queued: Vec::new() };
        for player in &sitting.game.players {
            let Some(address) = player.addresses.first().filter(|address| sitting.is_pasted(address)) else { continue };
            let mut papers = Vec::new();
            for letter in self.store.queued_for(game, address)? {
                bundle.queued.push(letter.id);
                papers.push(Paper {
                    subject: letter.envelope.subject,
                    markdown: letter.markdown,
                    pictures: letter.pictures,
                });
            }
            papers.extend(self.store.document(game, Some(&player.seat), step)?.map(Paper::from));
            bundle.seats.push((player.seat.clone(), address.clone(), papers));
        }
        demand!(bundle.seats.is_empty() || !sitting.is_blind(None), "The game is blind, so sheets stay private.");
        Ok(bundle)
    }
}

impl Sitting<'_> {
    pub fn is_pasted(&self, address: &Address) -> bool {
        address.forum_name().is_some() && !self.has_thread
    }

    /// The answers to a pasted post. A player who has mail is sent them too.
    fn hand_back(&mut self, from: &Address, post: &Incoming) -> Result<Vec<Paper>> {
        let (pasted, letters) = (self.is_pasted(from), &mut self.tray.batch.letters);
        let answers = letters.iter().filter(|letter| letter.envelope.in_reply_to == post.id).cloned();
        let answers =
            answers.map(|it| Paper { subject: it.envelope.subject, markdown: it.markdown, pictures: it.pictures });
        let answers: Vec<Paper> = answers.collect();
        letters.retain(|letter| !pasted || letter.envelope.in_reply_to != post.id);
        if answers.is_empty() || self.is_blind(None) && !pasted {
            return Ok(vec![self.notice("Done", vec![Block::Text("The post has been acted on.".into())])?]);
        }
        Ok(answers)
    }

    /// Reports are kept as documents, from which the GM copies them. A reminder would be stale by then.
    pub fn drop_pasted_reports(&mut self) {
        let mut letters = std::mem::take(&mut self.tray.batch.letters);
        letters.retain(|letter| {
            let report = matches!(letter.envelope.kind, Kind::Welcome | Kind::Sheet | Kind::Digest | Kind::Reminder);
            !(report && self.is_pasted(&letter.envelope.to))
        });
        self.tray.batch.letters = letters;
    }

    /// At its deadline, a step that awaits a pasted seat closes and waits for the GM. Says whether it does.
    pub fn wait_for_paste(&mut self) -> Result<bool> {
        let pasted = |seat: &Seat| !seat.is_gm() && self.readers(seat).iter().any(|address| self.is_pasted(address));
        if !self.awaited()?.iter().any(pasted) {
            return Ok(false);
        }
        (self.game.turn.stage, self.tray.batch.retake_waiting) = (Stage::Pasting, true);
        let name = &self.game.name;
        let steps = [
            format!("turnpost forum paste {name} FILE"),
            format!("turnpost game resolve {name}"),
            format!("turnpost forum export {name} FOLDER"),
        ];
        let lead = "The deadline has come. Paste in the forum's posts, run the step, and paste the results back:";
        self.tell_gms(
            &format!("{} waits for the forum's posts", self.title()),
            vec![Block::Text(lead.into()), Block::Copy(steps.into())],
        )?;
        Ok(true)
    }
}
