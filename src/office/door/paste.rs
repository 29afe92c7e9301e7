//! Seats whose posts the GM copies in from a forum, and whose mail the GM copies back.

use anyhow::Result;

use super::forum;
use super::handling::Handling;
use super::message::{Message, Source};
use crate::engine::{Seat, posts};
use crate::letter::{Address, Incoming, MessageId};
use crate::office::floor::{self, count};
use crate::office::forum::is_pasted;
use crate::office::request::{Request, is_for_the_game_alone, split_verb};
use crate::office::{Actor, Office, Paper, Refusal, Sitting, demand, mailing};
use crate::render::Block;
use crate::store::{Arrival, GameId, OutboxId, Time};

/// A post or private message that the GM has copied.
pub struct Pasted {
    pub seat: Seat,
    pub written: Incoming,
    /// It came among others, as the posts of a thread do.
    pub is_one_of_many: bool,
    /// Its web address.
    pub link: Option<String>,
}

pub struct Answers {
    /// For the post's writer.
    pub papers: Vec<Paper>,
    /// The title of the step that it closed, and that step's last count.
    pub closed: Option<String>,
    pub count: Option<Paper>,
}

impl Pasted {
    /// Whether it is taken for a post in the thread of a step that has a count, and not for a private message.
    fn is_public(&self, sitting: &Sitting) -> bool {
        let first = self.written.lines.first().map_or("", String::as_str);
        let opens_letter =
            ["press", "gm", "say"].contains(&&*split_verb(first).0) && first.starts_with(char::is_lowercase);
        let is_private =
            |table| opens_letter || self.written.lines.iter().all(|line| is_for_the_game_alone(table, line));
        self.is_one_of_many
            && floor::table(sitting).is_some_and(|table| !is_private(table))
            && count::tally(sitting).is_some()
    }

    /// Of its writer and its orders, if it is public and has any.
    fn checksum(&self, sitting: &Sitting) -> Option<u32> {
        let address = sitting.game.player(&self.seat)?.addresses.first()?.clone();
        let writer = Actor::Player { seat: self.seat.clone(), address };
        let orders =
            Request::parse_post(sitting, &writer, &self.written.lines, &self.written.marked)?.orders.draft.lines;
        let text = format!("{} {}", self.seat, orders.join(";"));
        (!orders.is_empty() && self.is_public(sitting)).then(|| crc32fast::hash(text.as_bytes()))
    }
}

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

    /// Whether a post is no more than talk in a step that has a count, so that it does not matter who wrote it.
    pub fn is_only_talk(&self, game: GameId, written: &Incoming) -> Result<bool> {
        let sitting = self.read(game)?;
        let table = floor::table(&sitting).filter(|_| count::tally(&sitting).is_some());
        Ok(table.is_some_and(|table| posts::read(table, &written.marked, &[]).attempts.is_empty()))
    }

    /// Takes a post as its seat's own, on the GM's word, and gives the answers.
    pub fn paste(&self, game: GameId, post: &Pasted, now: Time) -> Result<Answers> {
        let seat = &post.seat;
        self.transact(now, || {
            let mut sitting = Sitting::open(self, game, now)?;
            let from = mailing::readers(&sitting, seat).into_iter().next().ok_or(Refusal::Unmanned(seat.clone()))?;
            let turn = &sitting.game.turn;
            demand!(!turn.dice_seen() && !turn.floor.is_decided(), Refusal::ClosedToPaste(sitting.title()));
            let pasted_post = Some(post).filter(|post| post.is_public(&sitting));
            let checksum = post.checksum(&sitting);
            sitting.game.turn.floor.pasted.extend(checksum);
            let id = Some(MessageId::plain(sitting.tray.domain()));
            let letter =
                if pasted_post.is_some() { forum::public(&post.written) } else { forum::private(&post.written) };
            let letter = Incoming { from: Some(from.clone()), id, ..letter };
            let message = Message::new(self, Source::Paste, Arrival { received: sitting.now(), junk: false }, &letter)?;
            let message = Message { pasted_post, ..message };
            let (mut sitting, ..) = Handling::open(sitting, &message, &from, None)?.run()?;
            let mut papers = hand_back(&mut sitting, &from, &letter);
            if papers.is_empty() && pasted_post.is_none() {
                papers.push(mailing::notice(
                    &mut sitting,
                    "Done",
                    vec![Block::Text("The post has been acted on.".into())],
                )?);
            }
            let closed = sitting.game.turn.floor.is_decided().then(|| sitting.title());
            let count =
                if closed.is_some() && !sitting.has_thread { count::for_the_forum(&mut sitting)? } else { None };
            Ok((sitting.into_batch()?, Answers { papers, closed, count }))
        })
    }

    /// How many of these posts, from the first, are the last that were pasted in the open step.
    pub fn pasted_already(&self, game: GameId, posts: &[Pasted]) -> Result<usize> {
        let sitting = self.read(game)?;
        let with_orders = posts.iter().enumerate().filter_map(|(at, post)| Some((at, post.checksum(&sitting)?)));
        let (places, checksums): (Vec<usize>, Vec<u32>) = with_orders.unzip();
        let overlap = (0..checksums.len()).rfind(|last| sitting.game.turn.floor.pasted.ends_with(&checksums[..=*last]));
        Ok(overlap.map_or(0, |last| places[last] + 1))
    }

    /// The count to paste into the thread, if the open step has one.
    pub fn count_to_paste(&self, game: GameId, now: Time) -> Result<Option<Paper>> {
        self.change(game, now, |sitting| if sitting.has_thread { Ok(None) } else { count::for_the_forum(sitting) })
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
fn hand_back(sitting: &mut Sitting, from: &Address, post: &Incoming) -> Vec<Paper> {
    let is_pasted = is_pasted(sitting, from);
    let letters = &mut sitting.tray.batch.letters;
    let answers = letters.iter().filter(|letter| letter.envelope.in_reply_to == post.id);
    let answers: Vec<Paper> = answers.cloned().map(Paper::from).collect();
    letters.retain(|letter| !is_pasted || letter.envelope.in_reply_to != post.id);
    if Actor::Shell.is_blind(&sitting.game) && !is_pasted { Vec::new() } else { answers }
}
