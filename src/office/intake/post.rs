//! Taking a post or private message that the daemon fetched: whose it is, for which game, and whether it is for us.

use anyhow::{Context, Result};

use super::hearing::Hearing;
use super::{Mail, Source, Verdict, route, verdict};
use crate::engine::grammar::{fold, tidy};
use crate::letter::forum::{Change, Place, Post};
use crate::letter::{Address, Authentication, Incoming, MessageId};
use crate::office::letters::{Command, Request, take_passwords};
use crate::office::{Office, Sitting, Tray};
use crate::store::{Arrival, Batch, GameId, InboxId, InboxStatus, Time};

/// After "join", these invite others and name no seat.
const INVITATIONS: [&str; 5] = ["us", "me", "in", "the", "them"];

impl Office {
    /// As [`Self::take`]. `lines` are what the post's author newly wrote.
    pub fn take_post(&self, id: InboxId, post: &Post, lines: &[String], now: Time) -> Result<()> {
        let addresses = self.store.introduce(&post.author)?;
        let lines = match post.place {
            // A password that all have read must never prove anything.
            Place::Thread(_) => take_passwords(lines).0,
            Place::Conversation(conversation) => {
                self.store.keep_conversation(post.author.id, conversation)?;
                lines.into()
            }
        };
        self.take_with(id, now, |arrival| self.consider_post(id, arrival, post, &addresses, &lines, now))
    }

    /// As [`Self::game_of_mail`].
    pub fn game_of_post(&self, post: &Post, lines: &[String]) -> Result<Option<GameId>> {
        self.game_for(post, &self.store.introduce(&post.author)?, &Request::parse(lines, None))
    }

    fn consider_post(
        &self,
        id: InboxId,
        arrival: Arrival,
        post: &Post,
        addresses: &[Address],
        lines: &[String],
        now: Time,
    ) -> Result<Batch> {
        let game = self.game_for(post, addresses, &Request::parse(lines, None))?;
        let sitting = game.map(|game| Sitting::open(self, game, now)).transpose()?;
        let known = sitting.as_ref().map(|sitting| sitting.game.members()).unwrap_or_default();
        let from = addresses.iter().find(|address| known.contains(address)).or(addresses.first());
        let from = from.context("Its author has a name that Turnpost cannot use.")?;
        let in_the_open = matches!(post.place, Place::Thread(_));
        let is_story =
            in_the_open && sitting.as_ref().is_some_and(|it| it.rules.is_verbatim() && it.game.seat_of(from).is_some());
        let letter = Incoming {
            from: Some(from.clone()),
            // Every version has the same one.
            id: MessageId::parse(&format!("{}.{}@forum", post.place.number(), post.id)),
            authentication: Authentication::Pass,
            lines: if is_story { marked_as_orders(lines) } else { lines }.into(),
            ..Incoming::default()
        };
        let mail = Mail { post: Some(post), ..Mail::new(self, Source::Inbox(id), arrival, &letter)? };
        let Some(sitting) = sitting else {
            let mut tray = Tray::new(self, now);
            let verdict = match post.change {
                Change::New | Change::Edited if !in_the_open => route::answer_with_no_game(&mail, &mut tray)?,
                _ => Verdict(InboxStatus::Dropped, "no game is played there".into()),
            };
            return Ok(mail.settle(tray.batch, "no game", verdict));
        };
        let mut hearing = Hearing::open(sitting, &mail, from)?;
        let (name, verdict) = hearing.hear()?;
        Ok(mail.settle(hearing.sitting.rise()?, name, verdict))
    }

    /// Only ever a game with a thread: a pasted one may be on another forum, where the name is someone else's.
    fn game_for(&self, post: &Post, addresses: &[Address], request: &Request) -> Result<Option<GameId>> {
        if let Place::Thread(number) = post.place {
            return self.store.game_in_thread(number);
        }
        let mut named = Vec::new();
        for name in request.commands.iter().filter_map(Command::game).chain(request.game.as_deref()) {
            named.extend(self.store.game_named(name)?);
        }
        let (mut plays, mut follows) = (Vec::new(), Vec::new());
        for address in addresses {
            for game in self.store.games_of(address)? {
                if self.look(game)?.game.seat_of(address).is_some() { &mut plays } else { &mut follows }.push(game);
            }
        }
        let earlier = Vec::from_iter(self.store.game_of_post(post)?);
        let live = self.live_threads()?.into_iter().map(|thread| thread.game).collect();
        for games in [earlier, named, plays, follows, live] {
            let threads = games.into_iter().filter_map(|game| self.thread(game).transpose());
            let mut games: Vec<_> = threads.map(|thread| Ok(thread?.game)).collect::<Result<_>>()?;
            games.dedup();
            match games[..] {
                [] => (),
                [only] => return Ok(Some(only)),
                _ => break,
            }
        }
        Ok(None)
    }
}

/// In a game of free text any remark would pass for orders, so in the thread they stand under a heading.
fn marked_as_orders(lines: &[String]) -> &[String] {
    let heading = lines.iter().position(|line| fold(tidy(line).trim_end_matches(':')) == "orders");
    heading.and_then(|heading| lines.get(heading + 1..)).unwrap_or_default()
}

impl Hearing<'_> {
    /// People chat in the thread, and only what is plainly for the game gets an answer.
    pub fn table_talk(&mut self) -> Result<Option<Verdict>> {
        let Some(post) = self.mail.post.filter(|post| matches!(post.place, Place::Thread(_))) else { return Ok(None) };
        let seated = self.seat.is_some();
        self.request.commands.retain(|command| match command {
            Command::Join(_) => command.game().is_none_or(|word| !INVITATIONS.contains(&fold(word).as_str())),
            Command::Subscribe(_) | Command::Unsubscribe(_) | Command::Confirm => true,
            _ => seated,
        });
        let orders = seated && self.sitting.live_table().is_ok() && self.sitting.has_orders(&self.request);
        let revises = seated && post.change != Change::New;
        if orders || revises || self.has_directives || !self.request.commands.is_empty() {
            return Ok(None);
        }
        verdict(InboxStatus::Dropped, "it has no orders and no command")
    }
}
