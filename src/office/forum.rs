//! What differs for a game that is played on a forum, in a thread that the daemon reads or by paste.

use anyhow::Result;
use chrono::TimeDelta;

use super::record::Stage;
use super::{Office, Refusal, Sitting, Watch, floor, mailing};
use crate::engine::Seat;
use crate::letter::{Address, Kind};
use crate::render::Block;
use crate::store::{GameId, Thread, Time};

impl Office {
    /// A game has none while its forum is not the configured one, and its forum seats are then pasted.
    pub fn thread(&self, game: GameId) -> Result<Option<Thread>> {
        self.config.forum.as_ref().map_or(Ok(None), |forum| self.store.thread(forum.site(), game))
    }

    pub fn live_threads(&self) -> Result<Vec<Thread>> {
        self.config.forum.as_ref().map_or(Ok(Vec::new()), |forum| self.store.live_threads(forum.site()))
    }

    pub fn link(&self, site: &str, game: GameId, number: u64, now: Time) -> Result<()> {
        self.read(game)?.game.not_over()?;
        if let Some(other) = self.live_threads()?.iter().find(|other| other.number == number && other.game != game) {
            return Err(Refusal::ThreadTaken(other.name.clone()).into());
        }
        self.store.link_thread(site, game, number, now)
    }

    /// When a game's open step opened, and whether the posts since then can still be edited.
    pub fn opened(&self, game: GameId) -> Result<(Time, bool)> {
        let sitting = self.read(game)?;
        Ok((sitting.game.turn.opened, floor::table(&sitting).is_none()))
    }

    /// A game with a thread waits for the forum as it does for the mailbox.
    pub(super) fn with_forum(&self, game: GameId, mail: Watch) -> Result<Watch> {
        let Some(thread) = self.thread(game)? else { return Ok(mail) };
        // Times are in whole seconds, so a reading has seen all of only the second before its own.
        let drained = match mail.drained.map(|drained| drained.min(thread.read - TimeDelta::seconds(1))) {
            // The forum may have been read since the inbox was last emptied.
            Some(drained) if self.store.next_untaken(drained, &mail.elsewhere)?.is_none() => Some(drained),
            _ => None,
        };
        let outage = mail.outage.into_iter().chain(thread.outage).max_by_key(|(_, ended)| *ended);
        Ok(Watch { drained, outage, ..mail })
    }
}

/// For the welcome of a seat that is played in a thread.
pub fn advice(sitting: &Sitting, seat: &Seat) -> Option<String> {
    let on_forum = mailing::readers(sitting, seat).iter().any(|address| address.forum_name().is_some());
    if floor::table(sitting).is_some() {
        let advice = "Talk and give public orders, such as votes, in the game's thread. Send all else here in private. \
                      Editing or deleting a post does not change an order: write a new one.";
        return (sitting.has_thread && on_forum).then(|| advice.into());
    }
    let marked = if sitting.rules.is_verbatim() { " under a line that says only 'Orders'" } else { "" };
    (sitting.has_thread && on_forum).then(|| {
        format!(
            "Send your orders here in private, or post them in the game's thread{marked}, where all can read them. \
             Until the deadline, editing a post changes its orders and deleting it withdraws them."
        )
    })
}

/// Whether the GM copies this address's posts in, and its mail back.
pub fn is_pasted(sitting: &Sitting, address: &Address) -> bool {
    address.forum_name().is_some() && !sitting.has_thread
}

/// Reports are kept as documents, from which the GM copies them. A reminder would be stale by then.
pub fn drop_pasted_reports(sitting: &mut Sitting) {
    let mut letters = std::mem::take(&mut sitting.tray.batch.letters);
    letters.retain(|letter| {
        let is_report = matches!(letter.envelope.kind, Kind::Welcome | Kind::Sheet | Kind::Digest | Kind::Reminder);
        !(is_report && is_pasted(sitting, &letter.envelope.to))
    });
    sitting.tray.batch.letters = letters;
}

/// At its deadline, a step that awaits a pasted seat closes and waits for the GM. Says whether it does.
pub fn wait_for_paste(sitting: &mut Sitting) -> Result<bool> {
    let players = sitting.awaited().into_iter().filter(|seat| !seat.is_gm());
    if !players.flat_map(|seat| mailing::readers(sitting, &seat)).any(|address| is_pasted(sitting, &address)) {
        return Ok(false);
    }
    sitting.game.turn.stage = Stage::Pasting;
    sitting.tray.batch.retake_waiting = true;
    let name = &sitting.game.name;
    let steps = vec![
        format!("turnpost forum paste {name} FILE"),
        format!("turnpost game resolve {name}"),
        format!("turnpost forum export {name} FOLDER"),
    ];
    let lead = "The deadline has come. Paste in the forum's posts, run the step, and paste the results back:";
    let subject = format!("{} waits for the forum's posts", sitting.title());
    mailing::tell_gms(sitting, &subject, vec![Block::Text(lead.into()), Block::Copy(steps)])?;
    Ok(true)
}
