//! What follows when the database is put back from a backup.

use anyhow::Result;
use chrono_tz::Tz;

use super::record::{Phase, when};
use super::{Office, Sitting, mailing};
use crate::engine::words;
use crate::letter::{Incoming, Nature};
use crate::render::{Block, Notice};
use crate::store::{GameId, HeldMail, InboxId, Time};

const MOST_LISTED: usize = 100;

impl Office {
    /// If the database has been put back from a copy, pauses the games and tells everyone, once.
    pub fn announce_restoration(&self, now: Time) -> Result<()> {
        let Some(copied) = self.store.unannounced_restoration()? else { return Ok(()) };
        for game in self.store.live_games(u32::MAX)? {
            // A game that cannot be opened cannot run either, and must not keep the others from being paused.
            match self.change(game, now, |sitting| pause(sitting, copied)) {
                Err(error) if !crate::store::is_unavailable(&error) => tracing::warn!("Cannot pause a game: {error:#}"),
                paused => paused?,
            }
        }
        let lead = format!(
            "The database was put back to a copy from {}. Whatever happened after that is forgotten, so the games are \
             paused, and their players have been told.",
            when::tell(copied, Tz::UTC)
        );
        let mail = "Mail that came since then is held, and not acted on. If there is any, a list of it follows. A turn \
                    that had already run will run again when its game goes on, and its results may differ.";
        let blocks = vec![
            Block::Text(lead),
            Block::List(self.where_games_stand()?.into_iter().take(MOST_LISTED).collect()),
            Block::Text(mail.into()),
            Block::Text("When a game is as you want it, run:".into()),
            Block::Copy(vec!["turnpost game resume NAME".into()]),
        ];
        self.tell_gm(Notice { subject: "Restored from a backup: the games are paused".into(), blocks }, now)?;
        self.store.note_restoration_announced()
    }

    /// A line for each game that has not ended.
    pub fn where_games_stand(&self) -> Result<Vec<String>> {
        let line = |id| {
            let game = self.record(id).ok()?;
            Some(format!("{}: {}, at step {}", game.name, game.phase.as_str(), game.turn.number))
        };
        Ok(self.store.live_games(u32::MAX)?.into_iter().rev().filter_map(line).collect())
    }

    /// Holds a message for the GM if it is from the time that a restoration lost, and says whether it did.
    pub fn hold_if_lost(
        &self,
        id: InboxId,
        letter: Option<&Incoming>,
        game: Option<GameId>,
        now: Time,
    ) -> Result<bool> {
        // A robot's mail changes no game, and would only pad the GM's list.
        if letter.is_some_and(|letter| matches!(letter.nature, Nature::Automatic | Nature::Bounce)) {
            return Ok(false);
        }
        let written = letter.and_then(|letter| letter.written);
        let from = letter.and_then(|letter| letter.from.as_ref());
        let subject = letter.map_or("", |letter| &letter.subject);
        let is_held = self.store.hold_if_lost(id, written, from, subject, game)?;
        if is_held {
            self.announce_restoration(now)?;
        }
        Ok(is_held)
    }

    /// Tells the GM of the mail that a restoration has held since the last list.
    pub fn list_held_mail(&self, now: Time) -> Result<()> {
        let held = self.store.unlisted_holds()?;
        let Some(last) = held.iter().map(|mail| mail.id).max() else { return Ok(()) };
        let lead = "This mail came after the backup was made, so it may have been acted on before. Nothing has been done \
                    with it now, and its senders have had no new answer. Releasing a message acts on it again: its \
                    orders are filed, its press is sent and a GM's 'resolve' runs the turn.";
        let mut lines: Vec<String> = held.iter().take(MOST_LISTED).map(|mail| self.describe(mail)).collect();
        if held.len() > MOST_LISTED {
            lines.push(format!("{} more, which `turnpost inbox` lists", held.len() - MOST_LISTED));
        }
        let blocks = vec![
            Block::Text(lead.into()),
            Block::List(lines),
            Block::Text("Give each command the messages' numbers, or --all:".into()),
            Block::Copy(vec![format!("turnpost inbox release {last}"), "turnpost inbox discard --all".into()]),
        ];
        let subject = format!("Held after the restore: {}", words::count(held.len(), "message"));
        self.tell_gm(Notice { subject, blocks }, now)?;
        self.store.note_holds_listed(last)
    }

    fn describe(&self, mail: &HeldMail) -> String {
        let sender = match &mail.from {
            Some(gm) if self.config.gm.contains(gm) => format!("{gm} (a GM)"),
            Some(from) => from.to_string(),
            None => "the forum, or an unknown sender".into(),
        };
        let game = mail.game.as_ref().map(|game| format!(", for {game}")).unwrap_or_default();
        let subject: String = mail.subject.chars().take(100).collect();
        format!("Number {}, {}, from {sender}{game}: {subject}", mail.id, mail.received.format("%F %R UTC"))
    }
}

fn pause(sitting: &mut Sitting, copied: Time) -> Result<()> {
    if sitting.game.phase != Phase::Running {
        return Ok(());
    }
    sitting.game.phase = Phase::Paused;
    sitting.game.turn.frozen = None;
    sitting.tray.batch.retake_waiting = true;
    let title = sitting.title();
    let copied = sitting.game.tell_time(copied);
    sitting.record_event(format!("Paused, as the game was restored from a backup of {copied}."))?;
    sitting.game.bulletin.note(format!("The game was put back to a saved copy during {title}."));
    let what = format!(
        "The game has been put back to a saved copy from {copied}, during {title}. Any results or receipts that you \
         have had since then no longer count."
    );
    let next = "What you have sent since then is with the GM. Reply 'status' to see your orders on file, or send them \
                again. You will be told when the game goes on.";
    mailing::tell_players(sitting, "The game is paused", vec![Block::Text(what), Block::Text(next.into())])
}
