//! Takes a post or private message that the daemon fetched: whose it is, and for which game.

use anyhow::{Context, Result};

use super::message::{Message, Source};
use super::{Settled, handling, strangers};
use crate::engine::grammar::{fold, tidy};
use crate::letter::forum::{Change, Place, Post};
use crate::letter::{Address, Authentication, Incoming, MessageId};
use crate::office::request::{Command, take_passwords};
use crate::office::{Office, Sitting, Tray};
use crate::store::{Arrival, Batch, GameId, InboxId, InboxStatus, Time};

/// What is read of a private post. Its marked-up copy goes to the journal, so that has no password.
pub(super) fn private(written: &Incoming) -> Incoming {
    Incoming { marked: take_passwords(&written.marked).0, ..written.clone() }
}

/// The same for a post in a thread. A password that all have read must never prove anything.
pub(super) fn public(written: &Incoming) -> Incoming {
    Incoming { lines: take_passwords(&written.lines).0, ..private(written) }
}

impl Office {
    /// As [`Self::take`]. `written` has only what the post's author newly wrote.
    pub fn take_post(&self, id: InboxId, post: &Post, written: &Incoming, now: Time) -> Result<()> {
        let addresses = self.store.introduce(&post.author)?;
        let written = match post.place {
            Place::Thread(_) => public(written),
            Place::Conversation(conversation) => {
                self.store.keep_conversation(post.author.id, conversation)?;
                private(written)
            }
        };
        let written = Incoming { lines: written.lines, marked: written.marked, ..Incoming::default() };
        self.take_with(id, now, |arrival| self.consider_post(id, arrival, post, &addresses, &written, now))
    }

    /// As [`Self::game_of_mail`].
    pub fn game_of_post(&self, post: &Post, lines: &[String]) -> Result<Option<GameId>> {
        let games = self.games_for(post, &self.store.introduce(&post.author)?, lines)?;
        Ok(if let [game] = games[..] { Some(game) } else { None })
    }

    fn consider_post(
        &self,
        id: InboxId,
        arrival: Arrival,
        post: &Post,
        addresses: &[Address],
        written: &Incoming,
        now: Time,
    ) -> Result<Batch> {
        let lines = &written.lines[..];
        let games = self.games_for(post, addresses, lines)?;
        let sitting = if let [game] = games[..] { Some(Sitting::open(self, game, now)?) } else { None };
        let known = sitting.as_ref().map(|sitting| sitting.game.members()).unwrap_or_default();
        let from = addresses.iter().find(|address| known.contains(address)).or(addresses.first());
        let from = from.context("Its author has a name that Turnpost cannot use.")?;
        let in_thread = matches!(post.place, Place::Thread(_));
        let tells_story = sitting.as_ref().is_some_and(|it| it.rules.is_verbatim() && it.game.seat_of(from).is_some());
        let letter = Incoming {
            from: Some(from.clone()),
            // Every version has the same one.
            id: MessageId::parse(&format!("{}.{}@forum", post.place.number(), post.id)),
            authentication: Authentication::Pass,
            lines: if in_thread && tells_story { marked_as_orders(lines) } else { lines }.into(),
            ..written.clone()
        };
        let message = Message { post: Some(post), ..Message::new(self, Source::Inbox(id), arrival, &letter)? };
        if let Some(sitting) = sitting {
            let named = message.game_lines.iter().find(|(name, _)| !name.eq_ignore_ascii_case(&sitting.game.name));
            let doubt = named.filter(|(_, is_first)| *is_first && !in_thread).map(|(name, _)| name.clone());
            return handling::handle(sitting, &message, from, doubt);
        }
        let mut tray = Tray::new(self, now);
        let settled = match post.change {
            Change::New | Change::Edited if !in_thread => {
                let is_member = !self.store.games_of(from)?.is_empty();
                let may_ask = is_member && !message.call.as_ref().is_some_and(Command::signs_up);
                strangers::answer_with_no_game(&message, &mut tray, from, if may_ask { &games } else { &[] })?
            }
            _ => Settled(InboxStatus::Dropped, "no game is played there".into()),
        };
        message.settle(self, tray.batch, "no game", settled)
    }

    /// Only ever games with a thread: a pasted one may be on another forum, where the name is someone else's.
    fn games_for(&self, post: &Post, addresses: &[Address], lines: &[String]) -> Result<Vec<GameId>> {
        if let Place::Thread(number) = post.place {
            return Ok(Vec::from_iter(self.store.game_in_thread(number)?));
        }
        let mut named = Vec::new();
        for line in lines {
            let name = Command::read(line).and_then(|command| Some(command.game()?.to_owned()));
            if let Some(name) = name.or_else(|| Command::game_line(line)) {
                named.extend(self.store.game_named(&name)?);
            }
        }
        let mut plays = Vec::new();
        let mut follows = Vec::new();
        for address in addresses {
            for game in self.store.games_of(address)? {
                let is_seated = self.record(game)?.seat_of(address).is_some();
                if is_seated { &mut plays } else { &mut follows }.push(game);
            }
        }
        let earlier = Vec::from_iter(self.store.game_of_post(post)?);
        let live = self.live_threads()?.into_iter().map(|thread| thread.game).collect();
        for games in [earlier, named, plays, follows, live] {
            let threads = games.into_iter().filter_map(|game| self.thread(game).transpose());
            let mut games: Vec<_> = threads.map(|thread| Ok(thread?.game)).collect::<Result<_>>()?;
            games.dedup();
            if !games.is_empty() {
                return Ok(games);
            }
        }
        Ok(Vec::new())
    }
}

/// In a game of free text any remark would pass for orders, so in the thread they stand under a heading.
fn marked_as_orders(lines: &[String]) -> &[String] {
    let heading = lines.iter().position(|line| fold(tidy(line).trim_end_matches(':')) == "orders");
    heading.and_then(|heading| lines.get(heading + 1..)).unwrap_or_default()
}
