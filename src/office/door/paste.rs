//! Seats whose posts the GM copies in from a forum, and whose mail the GM copies back.

use anyhow::Result;

use super::handling::Handling;
use super::message::{Message, Source};
use crate::engine::Seat;
use crate::letter::{Address, Incoming, MessageId};
use crate::office::forum::is_pasted;
use crate::office::{Actor, Office, Paper, Refusal, Sitting, demand, mailing};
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
        let sitting = self.read(game)?;
        let member = format!("forum:{}", name.trim_start_matches("forum:")).parse().ok();
        let seat = sitting.player_named(name).map(|player| player.seat.clone());
        let seat = seat.or_else(|why| member.and_then(|member| sitting.game.seat_of(&member).cloned()).ok_or(why))?;
        demand!(sitting.game.is_manned(&seat), Refusal::Unmanned(seat));
        Ok(seat)
    }

    /// Takes a post as its seat's own, on the GM's word, and gives the answers.
    pub fn paste(&self, game: GameId, seat: &Seat, lines: &[String], now: Time) -> Result<Vec<Paper>> {
        self.transact(now, || {
            let sitting = Sitting::open(self, game, now)?;
            let from = mailing::readers(&sitting, seat).into_iter().next().ok_or(Refusal::Unmanned(seat.clone()))?;
            demand!(!sitting.game.turn.dice_seen(), Refusal::ClosedToPaste(sitting.title()));
            let id = Some(MessageId::plain(sitting.tray.domain()));
            let letter = Incoming { from: Some(from.clone()), id, lines: lines.into(), ..Incoming::default() };
            let message = Message::new(self, Source::Paste, Arrival { received: sitting.now(), junk: false }, &letter)?;
            let (mut sitting, ..) = Handling::open(sitting, &message, &from, None)?.run()?;
            let answers = hand_back(&mut sitting, &from, &letter)?;
            Ok((sitting.into_batch()?, answers))
        })
    }

    /// The digest and the pasted seats' sheets for a step, or else the latest, with whatever else waits for them.
    pub fn bundle(&self, game: GameId, step: Option<u32>) -> Result<Bundle> {
        let sitting = self.read(game)?;
        sitting.table()?;
        let digest = self.store.document(game, None, step)?.filter(|_| step != Some(0)).map(Paper::from);
        let mut bundle = Bundle { digest, seats: Vec::new(), queued: Vec::new() };
        for player in &sitting.game.players {
            let Some(address) = player.addresses.first().filter(|it| is_pasted(&sitting, it)) else { continue };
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
        demand!(bundle.seats.is_empty() || !Actor::Shell.is_blind(&sitting.game), Refusal::Blind("a seat's sheet"));
        Ok(bundle)
    }
}

/// The answers to a pasted post. A player who has mail is sent them too.
fn hand_back(sitting: &mut Sitting, from: &Address, post: &Incoming) -> Result<Vec<Paper>> {
    let is_pasted = is_pasted(sitting, from);
    let letters = &mut sitting.tray.batch.letters;
    let answers = letters.iter().filter(|letter| letter.envelope.in_reply_to == post.id);
    let answers: Vec<Paper> = answers.cloned().map(Paper::from).collect();
    letters.retain(|letter| !is_pasted || letter.envelope.in_reply_to != post.id);
    if answers.is_empty() || Actor::Shell.is_blind(&sitting.game) && !is_pasted {
        return Ok(vec![mailing::notice(sitting, "Done", vec![Block::Text("The post has been acted on.".into())])?]);
    }
    Ok(answers)
}
